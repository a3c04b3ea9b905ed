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

// FileFormat is what files have shown of their format. Unlike a job's own spec.Format, it gives way to a file that
// shows an ordinary variant of it.
type FileFormat struct {
	// Type is empty if the files are of several kinds.
	Type         spec.FormatType `json:"type,omitempty"`
	Separator    string          `json:"separator,omitempty"`
	KeySeparator string          `json:"key_separator,omitempty"`
	Spellings    []Spelling      `json:"spellings,omitempty"`
	// Grows is set if they look like logs, which gain lines. It is only proposed: the job says whether they do.
	Grows bool `json:"-"`
}

// Spelling is a way to write dates or numbers that some value has proved, such as dd/MM/yyyy by 13/01/2024. It holds
// only for files with the same separator, since another is the sign of another country's settings.
type Spelling struct {
	Separator string `json:"separator,omitempty"`
	Pattern   string `json:"pattern"`
}

// NumberPatterns has the point as the decimal mark, and then the comma.
var NumberPatterns = [2]string{"1,234.5", "1.234,5"}

// DatePatterns has the day first and then the month first, with the punctuation of a date such as 01/02/2024.
func DatePatterns(date string) [2]string {
	mark, _ := utf8.DecodeRuneInString(strings.TrimLeft(date, "0123456789"))
	return [2]string{fmt.Sprintf("dd%cMM%[1]cyyyy", mark), fmt.Sprintf("MM%cdd%[1]cyyyy", mark)}
}

// JoinSpellings returns each spelling of two lists once.
func JoinSpellings(known, more []Spelling) []Spelling {
	for _, spelling := range more {
		if !slices.Contains(known, spelling) {
			known = append(slices.Clip(known), spelling)
		}
	}
	return known
}

// Declared returns the spellings that a job's own format gave to such files.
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

// Describe is zero if no format was found.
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
