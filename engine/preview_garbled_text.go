package engine

import (
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// noteGarbled adds to garbled each column whose text in this row looks like mojibake, under the charset that the text is probably
// in.
func noteGarbled(garbled map[spec.Charset][]string, fields []plan.Field, row []value.Value) {
	for i, field := range fields {
		if field.Source.Kind != plan.Text || row[i].Null {
			continue
		}
		if charset := source.GuessCharset(row[i].Bytes); charset != "" && !slices.Contains(garbled[charset], field.Source.Name) {
			garbled[charset] = append(garbled[charset], field.Source.Name)
		}
	}
}

func garbledNotices(garbled map[spec.Charset][]string) (notices []i18n.Text) {
	for _, charset := range slices.Sorted(maps.Keys(garbled)) {
		notices = append(notices, i18n.New("The text of %s looks garbled, as %s does when MySQL takes it for latin1. If it is, name that charset under %s.",
			plan.ListNames(garbled[charset]), charset, i18n.Setting("source.charsets")))
	}
	return notices
}
