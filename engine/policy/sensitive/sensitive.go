// Package sensitive judges whether a column holds personal data or secrets, by its name, its comment and a sample of its
// values. It does no I/O, and a finding never holds a value.
package sensitive

import (
	"slices"

	"github.com/maxsync/maxsync/i18n"
)

// Kind is the kind of sensitive data that a column seems to hold.
type Kind string

// The kinds of sensitive data.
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
	// Mention is free text in which some values contain a phone number or similar personal data.
	Mention Kind = "mention"
)

// Kinds lists every kind of sensitive data, the most serious first.
var Kinds = []Kind{Credential, Identity, Bank, Phone, Email, Address, Name, Birthday, Account, Location, Mention}

var labels = map[Kind]i18n.Format{
	Credential: "Password or secret", Identity: "Identity document", Bank: "Bank card or account", Phone: "Phone number",
	Email: "E-mail address", Address: "Postal address", Name: "Person's name", Birthday: "Date of birth",
	Account: "Third-party account", Location: "Person's coordinates", Mention: "Text with personal details",
}

// Label names the kind for a person.
func (k Kind) Label() i18n.Text { return i18n.New(labels[k]) }

// StartsExcluded reports whether columns of this kind are excluded by default, until a person chooses to copy them. That holds for
// credentials and identifiers. Other kinds, such as names, are often needed for analysis and are only flagged.
func (k Kind) StartsExcluded() bool {
	return slices.Contains(Kinds[:slices.Index(Kinds, Name)], k)
}

// Evidence is the reason why a column was judged sensitive.
type Evidence string

// What can make a column look sensitive.
const (
	ByName    Evidence = "name"
	ByComment Evidence = "comment"
	// ByOrigin means that the column belongs to a view, or is generated, and is derived from a column with a sensitive name.
	ByOrigin Evidence = "origin"
	ByValues Evidence = "values"
)

// Finding says that a column, or a key inside its JSON, looks sensitive. The zero Finding says that it does not.
type Finding struct {
	Column string   `json:"column"`
	Kind   Kind     `json:"kind"`
	By     Evidence `json:"by"`
	// For a ByValues finding, Sampled is the number of values that were examined, and Matched is how many of them looked sensitive.
	Matched int `json:"matched,omitempty"`
	Sampled int `json:"sampled,omitempty"`
	// Keyword is the part of the column's name, in lower case, that would look sensitive in any table: phone in contact.phone.
	Keyword string `json:"-"`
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

// Merge returns the fresh findings, plus the earlier findings for all other columns. An excluded column is not sampled again, so
// without its earlier finding nothing would say why it was excluded.
func Merge(earlier, fresh []Finding) []Finding {
	merged := slices.Clone(fresh)
	for _, finding := range earlier {
		if !slices.ContainsFunc(fresh, func(other Finding) bool { return other.Column == finding.Column }) {
			merged = append(merged, finding)
		}
	}
	return merged
}
