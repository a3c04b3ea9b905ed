package app

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Printable replaces each control character except newline and tab with an escape such as \u001b, so that a name or a server's
// message cannot control a terminal. The escapes are JSON's, so valid JSON stays valid.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		isControl := unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		if r != '\n' && r != '\t' && isControl {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func ContainsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// JoinText joins two sentences with a space. Either sentence may be empty.
func JoinText(first, second i18n.Text) i18n.Text {
	switch {
	case first.IsZero():
		return second
	case second.IsZero():
		return first
	}
	return i18n.New("%s %s", first, second)
}

// HashOf returns the SHA-256 of a text, in hex. A long random secret, such as a token, needs no salt or slow hash.
func HashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Listed joins names for use in a sentence, and shortens a long list.
func Listed(names []string) i18n.Text { return i18n.Raw(plan.ListNames(names)) }

const MaxLabelLength = 100

func NormalLogin(login string) string {
	return strings.ToLower(strings.TrimSpace(models.Storable(login)))
}

func ValidateLabel(problems *fault.Fields, path, label string) {
	switch {
	case label == "":
		problems.Add(path, "This is required.")
	case utf8.RuneCountInString(label) > MaxLabelLength || label != models.Storable(label):
		problems.Add(path, "Use up to %d characters of plain text.", MaxLabelLength)
	}
}

func FormatMinute(at time.Time) string { return at.Format("2006-01-02 15:04 -07:00") }
