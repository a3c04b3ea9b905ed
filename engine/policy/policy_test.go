package policy

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestARuleNamesAnyStretchOfAPath(t *testing.T) {
	for _, c := range []struct {
		rule, column string
		want         bool
	}{
		{"Users.ID_*", "id_card", true}, {"orders.id_card", "id_card", false}, {"a[1]", "a[1]", true},
		{"phone", "contact.phone.area", true}, {"contact.phone", "doc.contact.phone", true}, {"users.contact", "contact.phone", true},
		{"contact.area", "contact.phone.area", false}, {"*_token", "auth.token", false},
	} {
		require.Equal(t, c.want, Names(c.rule, "users", c.column), c)
	}
}

func TestTheMostParticularMaskDecides(t *testing.T) {
	for _, c := range []struct{ column, winner, loser string }{
		{"phone", "phone", "*phone*"},
		{"phone", "users.phone", "phone"},
		{"home_phone", "*_phone", "home*"},
		{"profile.phone", "phone", "profile"},
		{"profile.phone", "ph*", "users.profile"},
		{"profile.phone", "phone", "profile*"},
		{"profile.phone", "profile.phone", "phone"},
		{"profile.name", "profile", "phone_number"},
	} {
		rules := For(spec.Source{Table: "users", Mask: map[string]spec.Mask{c.winner: spec.Hash, c.loser: "keep:3,4"}})
		require.Equal(t, Verdict{Mask: spec.Hash, Rule: c.winner}, rules.Of(c.column), c)
		require.True(t, rules.Of("id").Clear(), c)
	}
}

func TestAColumnAnswersForItsOrigins(t *testing.T) {
	rules := For(spec.Source{Table: "v", Exclude: []string{"users.phone"}, Mask: map[string]spec.Mask{"mail": spec.Hash}})
	from := func(name, origin string) Column { return Column{Name: name, Origins: []Origin{{"users", origin}}} }
	require.Equal(t, Verdict{Excluded: true, Rule: "users.phone", Derived: true}, rules.Decide(from("contact", "phone")))
	require.Equal(t, Verdict{Excluded: true, Rule: "mail", Derived: true}, rules.Decide(from("contact", "mail")))
	require.Equal(t, Verdict{Mask: spec.Hash, Rule: "mail"}, rules.Decide(from("mail", "mail")))
	require.True(t, rules.Inside(from("copy", "doc"), "copy.kin.phone").Excluded)
	require.Equal(t, spec.Hash, rules.Inside(from("copy", "doc"), "copy.0.Mail").Mask)
}

func TestADigestIsTheOneThatReleasedJobsHaveStored(t *testing.T) {
	rules := For(spec.Source{Exclude: []string{"b"}, Mask: map[string]spec.Mask{"c": spec.Hash}}).Protecting([]string{"a"})
	require.Equal(t, "dcd718032de4987b", rules.Digest(","))
	require.Empty(t, For(spec.Source{}).Digest(""))
}

func TestAnExceptionSparesOneColumnFromOneRule(t *testing.T) {
	source := spec.Source{Table: "shops", Exclude: spec.ColumnPatterns{"*phone*"}, Except: spec.Exceptions{"*phone*": {"shops.phone"}}}
	rules := For(source)
	require.True(t, rules.Of("phone").Clear())
	require.True(t, rules.Of("phone.city").Clear())
	require.True(t, rules.Of("phone.owner_phone").Excluded)
	require.True(t, rules.Of("extra.phone").Excluded)
	require.True(t, rules.In("users").Of("phone").Excluded)
	require.True(t, rules.Protecting(source.Exclude).Of("phone").Protected)
}

func TestAColumnThatIsTakenFromAKeyGoesByEachOfItsSpellings(t *testing.T) {
	rules := For(spec.Source{Table: "contacts", Exclude: spec.ColumnPatterns{"id_card"}})
	require.True(t, rules.Decide(Column{Name: "document", Origins: []Origin{{Table: "users", Column: "profile.idCard"}}}).Excluded)
}
