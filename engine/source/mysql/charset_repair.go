package mysql

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// charsetOf returns the charset that the job declares for a column's stored bytes, or "".
//
// Key and time columns are never recoded, because rows are looked up by the values that the server and its binlog use. A pattern
// skips such a column, and naming it exactly is an error.
func (j *job) charsetOf(table plan.SourceTable, c plan.SourceColumn) (spec.Charset, error) {
	if len(j.Charsets) == 0 || c.Kind != plan.Text {
		return "", nil
	}
	rule := j.rules.In(table.Name.Table).MostParticular(maps.Keys(j.Charsets), c.Name)
	isKey := slices.ContainsFunc(slices.Concat(table.Key, j.Relied), func(name string) bool { return strings.EqualFold(name, c.Name) })
	switch charset := j.Charsets[rule]; {
	case rule == "" || charset == spec.Latin1 || (isKey && spec.IsPattern(rule)):
		return "", nil
	case isKey:
		return "", fault.At("source.charsets", "%s is a key or a time column, so it is read as MySQL prints it. Copy it to a computed column, and give that the charset.", c.Name)
	default:
		return charset, nil
	}
}

// recoding repairs a text column whose bytes are stored in another charset than the column declares.
type recoding struct {
	*source.Recoder
	at int
	// rejection is appended to a row whose bytes are not valid in the charset, so that the engine rejects the row.
	rejection *source.Origin
	slot      source.Slot[[]byte]
}

func (q *selection) recodings() (all []*recoding, err error) {
	for at, c := range q.columns {
		charset, err := q.source.job.charsetOf(q.Table, c.SourceColumn)
		if err != nil {
			return nil, err
		}
		if charset != "" {
			problem := i18n.New("The stored bytes are not %s text. They may have been cut short, or be in another charset.", charset)
			rejection := &source.Origin{Column: c.Name, Problem: problem}
			all = append(all, &recoding{Recoder: source.NewRecoder(charset), at: at, rejection: rejection})
		}
	}
	return all, nil
}

// recode repairs the text columns of a row. It returns the rejection of the first invalid value, or nil. An invalid value is
// dropped, because exclude rules could not match the garbled keys of JSON inside it.
func recode(recodings []*recoding, row []any) (rejection *source.Origin) {
	for _, r := range recodings {
		printed, ok := row[r.at].([]byte)
		if !ok {
			continue
		}
		if text, valid := r.Recode(printed); valid {
			row[r.at] = r.slot.Of(text)
		} else {
			row[r.at], rejection = nil, cmp.Or(rejection, r.rejection)
		}
	}
	return rejection
}
