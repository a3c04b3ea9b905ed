package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// FileFormat is the format that was detected from a job's files. Unlike the spec.Format that a user sets, it is not binding: a
// later file may use a common variant of it.
type FileFormat struct {
	// Type is empty if the files are of several kinds.
	Type         spec.FormatType `json:"type,omitempty"`
	Separator    string          `json:"separator,omitempty"`
	KeySeparator string          `json:"key_separator,omitempty"`
	Spellings    []Spelling      `json:"spellings,omitempty"`
	// Grows is set if the files look like logs, which keep gaining lines. It is only a suggestion for the job's format.growing.
	Grows bool `json:"-"`
}

// Spelling is a date or number format that an unambiguous value has confirmed, as 13/01/2024 confirms dd/MM/yyyy. It applies only
// to files with the same field separator, because a different separator suggests a different locale.
type Spelling struct {
	Separator string `json:"separator,omitempty"`
	Pattern   string `json:"pattern"`
}

// NumberPatterns are the two ways to write a number: with a decimal point, and with a decimal comma.
var NumberPatterns = [2]string{"1,234.5", "1.234,5"}

// DatePatterns returns the two readings of a date such as 01/02/2024, with its own punctuation: dd/MM/yyyy, and MM/dd/yyyy.
func DatePatterns(date string) [2]string {
	mark, _ := utf8.DecodeRuneInString(strings.TrimLeft(date, "0123456789"))
	return [2]string{fmt.Sprintf("dd%cMM%[1]cyyyy", mark), fmt.Sprintf("MM%cdd%[1]cyyyy", mark)}
}

// JoinSpellings returns the union of two lists of date and number formats.
func JoinSpellings(known, more []Spelling) []Spelling {
	for _, spelling := range more {
		if !slices.Contains(known, spelling) {
			known = append(slices.Clip(known), spelling)
		}
	}
	return known
}

// Declared converts a job's explicit date_format and decimal_mark to Spellings for files with f's separator.
func (f FileFormat) Declared(format spec.Format) (spellings []Spelling) {
	for _, pattern := range DatePatterns(strings.TrimLeft(format.DateFormat, "dM")) {
		if strings.HasPrefix(format.DateFormat, pattern) {
			spellings = append(spellings, Spelling{f.Separator, pattern})
		}
	}
	if mark := slices.Index([]string{".", ","}, format.DecimalMark); mark >= 0 {
		spellings = append(spellings, Spelling{f.Separator, NumberPatterns[mark]})
	}
	return spellings
}

// ShowSeparator writes a separator in quotes, as it can be typed.
func ShowSeparator(separator string) string { return strconv.Quote(separator) }

// Describe summarizes the detected format for a person, such as `csv, divided by ";"`. It is empty if no format was detected.
func (f FileFormat) Describe() i18n.Text {
	if f.Type == "" {
		return i18n.Text{}
	}
	text := i18n.New("%s", f.Type)
	if f.Separator != "" {
		text = i18n.New("%s, divided by %s", text, ShowSeparator(f.Separator))
	}
	var patterns []string
	for _, spelling := range f.Spellings {
		if spelling.Separator == f.Separator {
			patterns = append(patterns, spelling.Pattern)
		}
	}
	if len(patterns) > 0 {
		text = i18n.New("%s, with values written as %s", text, strings.Join(patterns, " · "))
	}
	return text
}
