package migration

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// collection turns a table into a MongoDB collection, and adds nested fields of fieldType (plan.InnerField or plan.StrayField).
func collection(table plan.SourceTable, fieldType string, fields ...string) plan.SourceTable {
	table.Inferred = true
	for _, name := range fields {
		table.Inner = append(table.Inner, plan.SourceColumn{Name: name, Type: fieldType, Kind: plan.Text})
	}
	return table
}

var carts = collection(shape("carts", "user.phone", "email.home", "items", "by_user"), plan.InnerField,
	"items.k", "items.phone", "items.bank", "items.bank.card", "by_user.*.idCard")

func TestTheScreenSeesInsideJSON(t *testing.T) {
	w := newWorld(t, carts)
	p := w.plan(`tables: [carts]`, mirror)
	sensitive := []string{"user.phone", "email.home", "items.phone", "items.bank.card", "by_user.*.idCard"}
	require.Equal(t, sensitive, p.Table("carts").Screening.Sensitive())
	require.Equal(t, []string{"bank.card", "email", "idcard", "phone"}, p.Screen(nil))

	Exclude(&p.Definition.Source, p.Screen(nil)...)
	p = w.save(w.planOf(p.Definition))
	table := p.Table("carts")
	require.Empty(t, table.Screening.Sensitive())
	require.Equal(t, sensitive, table.Screening.SensitiveExcluded())
	require.True(t, policy.For(table.Job.Source).Of("by_user.unsampled.idCard").Excluded)
	require.Equal(t, []string{"carts.user.phone", "carts.items.phone"}, p.Rules()[3].Columns)
	require.Equal(t, []string{"id", "items", "by_user"}, table.Fates.Named(Copied))
	require.NotContains(t, table.DDL(), "items_k")
}

func TestARuleForAPathAsTheTargetSpellsItIsRefused(t *testing.T) {
	w := newWorld(t, collection(shape("carts", "user.home.door"), plan.InnerField))
	for _, rule := range []string{"user_home_door", "carts.user_home_door"} {
		require.ErrorContains(t, w.plan(`tables: [carts], exclude: [`+rule+`]`, mirror).Check(), "user.home.door, correct it")
	}
}

func TestARuleForAPathThatBeginsAsACollectionDoesCoversFutureFields(t *testing.T) {
	w := newWorld(t, collection(shape("user", "phone"), plan.InnerField), collection(shape("orders", "items"), plan.InnerField))
	p := w.plan(`tables: ["*"], exclude: [user.phone], mask: {user.mail: hash}`, mirror)
	job := p.Table("orders").Job.Source
	require.True(t, policy.For(job).Of("items.user.phone").Excluded)
	require.Equal(t, spec.Hash, plan.MaskOf(job, "user.mail"))
}

func TestAFieldGoesTheWayOfItsColumn(t *testing.T) {
	p := newWorld(t, carts).plan(`tables: [carts], exclude: [items, user, email], mask: {by_user: hash}`, mirror)
	require.Empty(t, p.Screen(nil))
}

func TestTickingAColumnLetsNoOtherFieldThrough(t *testing.T) {
	w := newWorld(t, carts, collection(shape("calls", "legs"), plan.InnerField, "legs.phone"))
	p := w.plan(`tables: ["*"], exclude: [phone, email, idcard, bank.card]`, mirror)
	p.Table("carts").Rules.SetColumn(&p.Definition.Source, "user.phone", true, "")
	p = w.planOf(p.Definition)
	require.Equal(t, []string{"user.phone"}, p.Table("carts").Screening.Sensitive())
	require.Empty(t, p.Table("calls").Screening.Sensitive())
}

func TestShardsMayDifferInsideTheirJSON(t *testing.T) {
	w := newWorld(t,
		collection(shape("log_0", "a"), plan.InnerField, "a.x"),
		collection(shape("log_1", "a"), plan.InnerField, "a.x", "a.pwd"))
	p := w.plan(`tables: ["*"], shards: [{name: log, tables: ["log_?"]}]`, mirror)
	require.NoError(t, p.Check())
	require.Equal(t, []string{"pwd"}, p.Screen(nil))
}

func TestAKeyWithAnExcludedFieldInsideIsNoKey(t *testing.T) {
	w := newWorld(t, collection(shape("visits", "updated_at"), plan.InnerField, "id.phone"))
	require.Equal(t, spec.Merge, w.plan(`tables: [visits]`, mirror).Table("visits").Job.Mode)
	require.Equal(t, spec.Replace, w.plan(`tables: [visits], exclude: [phone]`, mirror).Table("visits").Job.Mode)
}

func TestReviewTellsOfAFieldThatNoColumnCanHold(t *testing.T) {
	w := newWorld(t, collection(shape("odd"), plan.StrayField, "x.y"), shape("x"))
	p := w.plan(`tables: [odd]`, mirror)
	require.NoError(t, p.Check())
	require.Contains(t, p.Table("odd").Problem.String(), `"x.y" will be rejected`)
	require.False(t, w.plan(`tables: [odd], exclude: [x.y]`, mirror).Table("odd").Failing())
	require.False(t, w.plan(`tables: [odd]`, "overrides: {odd: {source: {remaining_column: rest}}}").Table("odd").Failing())
}

func TestTheReportListsWhatRulesDoInsideJSON(t *testing.T) {
	w := newWorld(t, collection(shape("carts", "items", "gone"), plan.InnerField, "items.k", "items.phone", "items.mail", "gone.phone"))
	var lines []string
	for _, column := range w.plan(`tables: [carts], exclude: [phone, gone], mask: {mail: hash}`, mirror).Table("carts").Report.Lines() {
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%s", column.Name, column.Fate, column.Rule, column.Mask, column.Target))
	}
	require.Equal(t, []string{
		"id|copied|||id", "items|trimmed|||items", "items.phone|excluded|phone||", "items.mail|masked|mail|hash|items",
		"gone|excluded|gone||",
	}, lines)
}
