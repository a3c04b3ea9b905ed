// Package sensitive judges whether a column holds personal data or secrets, by its name, its comment and a sample of its
// values. It does no I/O, and a finding never holds a value.
package sensitive

import (
	"slices"

	"github.com/maxsync/maxsync/i18n"
)

// Kind is what a column seems to hold.
type Kind string

// The kinds.
const (
	Credential Kind = "credential"
	Identity   Kind = "identity"
	Bank       Kind = "bank"
	Phone      Kind = "phone"
	Email      Kind = "email"
	Address    Kind = "address"

	Name     Kind = "name"
	Birthday Kind = "birthday"
	Account  Kind = "account"
	Location Kind = "location"
	// Mention is free text, some of which has a phone number or the like in it.
	Mention Kind = "mention"
)

// Kinds lists them all, the gravest first.
var Kinds = []Kind{Credential, Identity, Bank, Phone, Email, Address, Name, Birthday, Account, Location, Mention}

var labels = map[Kind]i18n.Format{
	Credential: "Password or secret", Identity: "Identity document", Bank: "Bank card or account", Phone: "Phone number",
	Email: "E-mail address", Address: "Postal address", Name: "Person's name", Birthday: "Date of birth",
	Account: "Third-party account", Location: "Person's coordinates", Mention: "Text with personal details",
}

// Label names the kind for a person.
func (k Kind) Label() i18n.Text { return i18n.New(labels[k]) }

// StartsExcluded reports whether the kind is a credential or an identifier, which stays behind until someone lets it
// through. The other kinds are often wanted for analysis, and are only pointed out.
func (k Kind) StartsExcluded() bool {
	return slices.Contains(Kinds[:slices.Index(Kinds, Name)], k)
}

// Evidence is what a finding rests on.
type Evidence string

// The kinds of evidence.
const (
	ByName    Evidence = "name"
	ByComment Evidence = "comment"
	// ByOrigin is the name of a column that a view's or a generated column is made from.
	ByOrigin Evidence = "origin"
	ByValues Evidence = "values"
)

// Finding says that a column, or a key inside its JSON, looks sensitive. The zero Finding says that it does not.
type Finding struct {
	Column string   `json:"column"`
	Kind   Kind     `json:"kind"`
	By     Evidence `json:"by"`
	// Matched of Sampled values were of the kind, if the finding is ByValues.
	Matched int `json:"matched,omitempty"`
	Sampled int `json:"sampled,omitempty"`
	// Telling is, in lower case, the part of the name that would look sensitive in any table.
	Telling string `json:"-"`
}

// Found reports whether there is a finding.
func (f Finding) Found() bool { return f.Kind != "" }

// Reason gives the kind and the evidence, as in "Phone number, by its name".
func (f Finding) Reason() i18n.Text {
	switch f.By {
	case ByName:
		return i18n.New("%s, by its name", f.Kind.Label())
	case ByComment:
		return i18n.New("%s, by its comment", f.Kind.Label())
	case ByOrigin:
		return i18n.New("%s, by the column that it comes from", f.Kind.Label())
	case ByValues:
		return i18n.New("%s, in %d of %d sampled values", f.Kind.Label(), f.Matched, f.Sampled)
	}
	return i18n.Text{}
}

// Merge adds to a new sample's findings those of an earlier one. A column that has been excluded since is not sampled
// again, and would otherwise lose the reason.
func Merge(earlier, fresh []Finding) []Finding {
	merged := slices.Clone(fresh)
	for _, finding := range earlier {
		if !slices.ContainsFunc(fresh, func(other Finding) bool { return other.Column == finding.Column }) {
			merged = append(merged, finding)
		}
	}
	return merged
}
