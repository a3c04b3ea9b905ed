package migration

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

func TestATickLeavesTheRuleWholeForLaterColumns(t *testing.T) {
	for _, rule := range []string{"phone", "*phone"} {
		w := newWorld(t, shape("shops", "phone"), shape("users", "phone"), shape("orders", "fee"))
		definition := w.plan(all+`, exclude: ["`+rule+`"]`, mirror).Definition
		w.planOf(definition).Table("shops").Rules.SetColumn(&definition.Source, "phone", true, "")
		require.Equal(t, spec.ColumnPatterns{rule}, definition.Source.Exclude)

		later := newWorld(t, shape("shops", "phone"), shape("users", "phone"), shape("orders", "fee", "phone"), shape("calls", "phone"))
		p := later.planOf(definition)
		require.NoError(t, p.Check())
		require.Equal(t, []string{"phone"}, p.Table("shops").Screening.Sensitive())
		require.Equal(t, []string{"calls.phone", "orders.phone", "users.phone"}, p.Rules()[0].Columns)

		p.Table("shops").Rules.SetColumn(&definition.Source, "phone", false, "")
		require.Equal(t, spec.ColumnPatterns{rule}, definition.Source.Exclude)
		require.Empty(t, later.planOf(definition).Table("shops").Screening.Sensitive())
	}
}

func TestAGroupsExceptionDoesNotLiftItsOwnMask(t *testing.T) {
	w := newWorld(t, shape("order_0", "phone"), shape("order_1", "phone"))
	p := w.plan(`tables: ["*"], shards: [{name: order, tables: ["order_?"]}], exclude: [phone]`, mirror)
	p.Table("order").Rules.SetColumn(&p.Definition.Source, "phone", true, spec.Hash)
	p = w.planOf(p.Definition)
	require.Equal(t, []string{"phone"}, p.Table("order").Fates.Named(Masked))

	Ungroup(&p.Definition, p.Table("order").Candidate)
	require.Equal(t, []string{"phone"}, w.planOf(p.Definition).Table("order_1").Fates.Named(Masked))
}

func TestATickInsideAnExcludedDocumentLetsNoSiblingThrough(t *testing.T) {
	w := newWorld(t, collection(shape("users", "contact.city", "contact.street"), plan.InnerField))
	p := w.plan(all+`, exclude: [contact]`, mirror)
	p.Table("users").Rules.SetColumn(&p.Definition.Source, "contact.city", true, "")
	require.Equal(t, []string{"contact.street"}, w.planOf(p.Definition).Table("users").Fates.Named(Excluded))
}
