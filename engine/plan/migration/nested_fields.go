package migration

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

func isInner(field plan.SourceColumn) bool {
	return field.Type == plan.InnerField || field.Type == plan.StrayField
}

// carries reports whether a nested field would reach the target unchanged if no rule matched the field itself.
func (t *Table) carries(field plan.SourceColumn) bool {
	isHolder := func(column plan.SourceColumn) bool { return strings.HasPrefix(field.Name, column.Name+".") }
	at := slices.IndexFunc(t.Shape.Columns, isHolder)
	if at < 0 || field.Type == plan.StrayField {
		return true
	}
	fate := t.fate(t.Shape.Columns[at])
	goesToRemainingColumn := fate == HeldBack && t.Job.Source.RemainingColumn != ""
	return fate == Copied || goesToRemainingColumn
}

// innerFate says whether a nested field is copied, masked or excluded. It returns "" if the whole enclosing column is not copied
// unchanged.
func (t *Table) innerFate(field plan.SourceColumn) Fate {
	switch {
	case !t.carries(field):
		return ""
	case plan.IsHidden(t.Job.Source, field):
		return Excluded
	case plan.MaskOf(t.Job.Source, field.Name) != "":
		return Masked
	case field.Type == plan.StrayField && t.Job.Source.RemainingColumn == "":
		return HeldBack
	}
	return Copied
}

// strayProblem warns if documents will be rejected because they have a field whose name cannot be a column, such as "a.b" or "$x".
func (t *Table) strayProblem() i18n.Text {
	job := t.Job
	readsListedOnly := len(job.Source.Columns) > 0 && job.NewColumns != spec.FollowNewColumns
	if job.Source.RemainingColumn != "" || readsListedOnly {
		return i18n.Text{}
	}
	for _, field := range t.Shape.Inner {
		if field.Type == plan.StrayField && !plan.IsHidden(job.Source, field) {
			return i18n.New("Documents with the field \"%s\" will be rejected, since no column can hold a field whose name is empty, has a dot or starts with $. Exclude it by a rule, or give the table's job a column for the remaining fields.", field.Name)
		}
	}
	return i18n.Text{}
}

// hiddenInKey returns an excluded or masked field that is nested inside a key column, or "". With such a field, the column cannot
// serve as a key.
func (t *Table) hiddenInKey(key []string) string {
	for _, field := range t.Shape.Inner {
		if column, _, _ := strings.Cut(field.Name, "."); slices.Contains(key, column) && !t.inTheClear(field) {
			return field.Name
		}
	}
	return ""
}
