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

// Printable spells out each control character but newline and tab, so that a name or a server's words cannot drive a
// terminal. It writes them as JSON does, so JSON stays JSON.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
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

// JoinText puts one sentence after another. Either may be empty.
func JoinText(first, second i18n.Text) i18n.Text {
	switch {
	case first.IsZero():
		return second
	case second.IsZero():
		return first
	}
	return i18n.New("%s %s", first, second)
}

// HashOf needs no salt or stretching where the secret is random and long.
func HashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Listed shortens a list of names for a sentence.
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
