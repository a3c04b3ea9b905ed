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
func (f Fates) carries(field plan.SourceColumn) bool {
	isHolder := func(column plan.SourceColumn) bool { return strings.HasPrefix(field.Name, column.Name+".") }
	at := slices.IndexFunc(f.shape.Columns, isHolder)
	if at < 0 || field.Type == plan.StrayField {
		return true
	}
	fate := f.of(f.shape.Columns[at])
	goesToRemainingColumn := fate == HeldBack && f.job.Source.RemainingColumn != ""
	return fate == Copied || goesToRemainingColumn
}

// ofInner says whether a nested field is copied, masked or excluded. It returns "" if the whole enclosing column is not copied
// unchanged.
func (f Fates) ofInner(field plan.SourceColumn) Fate {
	switch {
	case !f.carries(field):
		return ""
	case plan.IsHidden(f.job.Source, field):
		return Excluded
	case plan.MaskOf(f.job.Source, field.Name) != "":
		return Masked
	case field.Type == plan.StrayField && f.job.Source.RemainingColumn == "":
		return HeldBack
	}
	return Copied
}

// strayProblem warns if documents will be rejected because they have a field whose name cannot be a column, such as "a.b" or "$x".
func (f Fates) strayProblem() i18n.Text {
	job := f.job
	readsListedOnly := len(job.Source.Columns) > 0 && job.NewColumns != spec.FollowNewColumns
	if job.Source.RemainingColumn != "" || readsListedOnly {
		return i18n.Text{}
	}
	for _, field := range f.shape.Inner {
		if field.Type == plan.StrayField && !plan.IsHidden(job.Source, field) {
			return i18n.New("Documents with the field \"%s\" will be rejected, since no column can hold a field whose name is empty, has a dot or starts with $. Exclude it by a rule, or give the table's job a column for the remaining fields.", field.Name)
		}
	}
	return i18n.Text{}
}
