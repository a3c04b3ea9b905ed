package plan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// ColumnGone is the fault.Error code of a run that stops because a loaded column has disappeared from the source.
const ColumnGone = "column_gone"

// pick is a source column that the job copies.
type pick struct {
	column SourceColumn
	// declared holds the job's settings for the column. Its Name is the name that the job uses, which may precede a rename in the
	// source.
	declared spec.Column
	path     string
	mask     spec.Mask
	// approved is set for a column that was added to the source after the job was created, and was approved by a person or by
	// new_columns: follow.
	approved bool
}

// pickColumns decides which columns are copied, and which changes wait for a person.
func (b *builder) pickColumns() []pick {
	b.plan.Hidden = HiddenColumns(b.Job.Source, b.Source)
	var picks []pick
	for i, declared := range b.Job.Source.Columns {
		if picked, ok := b.pickDeclared(fmt.Sprintf("source.columns[%d]", i), declared); ok {
			picks = append(picks, picked)
		}
	}
	for _, name := range b.expectedByTarget() {
		if _, found := b.Approvals.Resolve(b.Source, name); !found && len(b.Job.Source.Columns) == 0 {
			b.reportGone(name)
		}
	}
	b.checkRenames()
	picks = b.pickUndeclared(picks)
	b.pairByPosition(picks)
	for i := range picks {
		picks[i].mask = b.maskOf(picks[i])
	}
	for _, name := range b.Approvals.Baseline {
		if _, found := b.Source.Column(name); !found && matches(b.Job.Source, b.Job.Source.Exclude, name) {
			b.plan.Remarks = append(b.plan.Remarks, i18n.New("The source no longer has the excluded column %s.", name))
		}
	}
	if b.Reviewing || len(b.Approvals.Baseline) == 0 {
		b.checkRules(picks)
	}
	if len(picks) == 0 && len(b.problems) == 0 {
		b.explainNoColumns()
	}
	return picks
}

// expectedByTarget names the source columns that the target has columns for. It includes columns that are not loaded yet, because a
// run can stop after it creates the table and before it writes any rows.
func (b *builder) expectedByTarget() (names []string) {
	for _, loaded := range b.Loaded {
		names = append(names, loaded.Source)
	}
	for _, name := range b.Approvals.Baseline {
		if b.Target != nil && !b.Source.Inferred && b.loaded(name) == nil && b.Target.ColumnIndex(name) >= 0 {
			names = append(names, name)
		}
	}
	return names
}

func (b *builder) explainNoColumns() {
	if slices.ContainsFunc(b.plan.Changes, func(change ColumnChange) bool { return change.Kind == Added }) {
		b.problems.Add("source.columns", "Every column that could be copied is new and held back. Approve at least one on the job's page.")
		return
	}
	if slices.ContainsFunc(b.Source.Columns, func(column SourceColumn) bool { return column.Untraced }) {
		b.problems.Add("source.columns", "MaxSync cannot tell whether the columns of %s come from protected ones, so it reads none. For a view, the MySQL user needs SHOW VIEW on it, and SELECT on its tables. Or an admin can list them under %s in the connection.", b.Source.Name, i18n.Setting("trust"))
		return
	}
	b.problems.Add("source.columns", "Every column is excluded or protected, so there is nothing to copy.")
}

func (b *builder) pickDeclared(path string, declared spec.Column) (pick, bool) {
	column, found := b.Approvals.Resolve(b.Source, declared.Name)
	switch {
	case !found && b.wasKnown(declared.Name):
		b.reportGone(declared.Name)
	case !found:
		b.problems.Add(path+".name", "%s has no column %s.", b.Source.Name, declared.Name)
	case column.Untraced:
		b.problems.Add(path+".name", "MaxSync cannot tell whether %s comes from a protected column. An admin can list it under %s in the connection.", column.Name, i18n.Setting("trust"))
	case column.Protected && (b.Reviewing || !b.wasKnown(column.Name)):
		b.problems.Add(path+".name", "The connection protects %s, so no job can read it. Take it out of the job.", column.Name)
	case !IsHidden(b.Job.Source, column):
		return pick{column: column, declared: declared, path: path}, true
	}
	return pick{}, false
}

// firstName returns a source column's original name, if people have confirmed that it was renamed. Otherwise it returns the current
// name.
func (b *builder) firstName(column SourceColumn) string {
	for _, decision := range b.Approvals.Decisions {
		if decision.Action != FollowRename {
			continue
		}
		now, ok := b.Approvals.Resolve(b.Source, decision.Column)
		if ok && now.Name == column.Name && !strings.EqualFold(decision.Column, now.Name) {
			return decision.Column
		}
	}
	return column.Name
}

// checkRenames stops the job if column a was renamed to b, and the source now has a new column a as well. Column b would otherwise
// lose its target column, and the exclusions and masks that still refer to it as a.
func (b *builder) checkRenames() {
	for _, name := range slices.Sorted(maps.Keys(b.decisions)) {
		decision := b.decisions[name]
		again, isBack := b.Source.Column(name)
		renamed, found := b.Approvals.Resolve(b.Source, decision.NewName)
		if decision.Action != FollowRename || !isBack || !found || renamed.Name == again.Name || IsHidden(b.Job.Source, renamed) {
			continue
		}
		if !listsColumn(b.Job.Source, renamed.Name) {
			b.problems.Add("source.columns", "The source has a column %s again, though the job followed that name to %s. List the second in the job's columns or exclude it, and give any mask by today's names.", again.Name, renamed.Name)
		}
	}
}

func (b *builder) maskOf(picked pick) spec.Mask {
	if mask := MaskOf(b.Job.Source, picked.declared.Name); mask != "" {
		return mask
	}
	return MaskOf(b.Job.Source, picked.column.Name)
}

func (b *builder) pickUndeclared(picks []pick) []pick {
	// If a sensitive column has disappeared, a new column may be the same data renamed, so new columns are not copied
	// automatically.
	gone := b.sensitiveColumnGone()
	follow := b.Job.NewColumns == spec.FollowNewColumns && gone == ""
	var screen sensitive.Screen
	taken := map[string]bool{}
	for _, picked := range picks {
		taken[picked.column.Name] = true
	}
	for _, column := range b.Source.Columns {
		name := b.firstName(column)
		isExcludedByOldName := name != column.Name && matches(b.Job.Source, b.Job.Source.Exclude, name)
		if taken[column.Name] || slices.Contains(b.plan.Hidden, column.Name) || isExcludedByOldName {
			continue
		}
		picked := pick{column: column, declared: spec.Column{Name: name}, path: "source.columns"}
		decision := b.decisions[strings.ToLower(column.Name)]
		action := decision.Action
		hasLostMask := action == Approve && decision.Mask != "" && b.maskOf(picked) == ""
		switch {
		case b.Job.Source.Computed[column.Name] != "":
			picks = append(picks, picked)
		case action == Ignore:
		case column.Name == b.Job.Source.ShardColumn || column.Name == b.Job.Source.RemainingColumn:
			picks = append(picks, picked)
		case len(b.Approvals.Baseline) == 0 || containsFold(b.Approvals.Baseline, name):
			if len(b.Job.Source.Columns) == 0 {
				picks = append(picks, picked)
			}
		case !hasLostMask && (action == Approve || follow || name != column.Name || b.loaded(column.Name) != nil):
			picked.approved = true
			picks = append(picks, picked)
		default:
			change := ColumnChange{Column: column.Name, Kind: Added, Type: column.Type, Comment: column.Comment}
			// A new column that a rule already masks needs no warning about sensitive data.
			if b.maskOf(picked) == "" {
				change.Finding, change.Succeeds = Judge(&screen, b.Source.Name.Table, column), gone
			}
			b.plan.Changes = append(b.plan.Changes, change)
			b.plan.Notices = append(b.plan.Notices, HeldBack(column.Name))
		}
	}
	return picks
}

// HeldBack returns the notice that a new source column is not being copied until someone approves it.
func HeldBack(column string) i18n.Text {
	return i18n.New("The source has a new column, %s. It is held back until someone approves it.", column)
}

// sensitiveColumnGone returns a column that has disappeared from the source, and that the job excluded, masked or did not list. It
// returns "" if there is none.
func (b *builder) sensitiveColumnGone() string {
	for _, name := range b.Approvals.Baseline {
		isLeftOut := len(b.Job.Source.Columns) > 0 && !listsColumn(b.Job.Source, name)
		if _, found := b.Approvals.Resolve(b.Source, name); !found && (isLeftOut || b.isSensitive(name)) {
			return name
		}
	}
	return ""
}

func (b *builder) wasKnown(name string) bool {
	return containsFold(b.Approvals.Baseline, name) || b.loaded(name) != nil
}

func (b *builder) loaded(source string) *LoadedColumn {
	// In MongoDB, names that differ only in case are different columns.
	isSame := func(loaded LoadedColumn) bool {
		if b.Source.Inferred {
			return loaded.Source == source
		}
		return strings.EqualFold(loaded.Source, source)
	}
	if i := slices.IndexFunc(b.Loaded, isSame); i >= 0 {
		return &b.Loaded[i]
	}
	return nil
}

func (b *builder) reportGone(name string) {
	source := b.Job.Source
	inFilter := regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(name) + `($|[^\pL\pN_])`).MatchString(source.Where)
	needed := inFilter || containsFold(b.Job.Key, name) || strings.EqualFold(b.Job.Created.Column, name)
	answered := !needed && b.Approvals.GivesNull(name)
	if !matches(source, source.Exclude, name) && !matches(source, b.Protect, name) && !answered {
		b.plan.Changes = append(b.plan.Changes, ColumnChange{Column: name, Kind: Gone, Needed: needed})
	}
}

// goneColumns stops the run before it writes NULL over the values of a column that has left the source.
func (b *builder) goneColumns() error {
	var gone []string
	for _, change := range b.plan.Changes {
		if change.Kind == Gone {
			gone = append(gone, change.Column)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	return fault.New(fault.Consent, "The source no longer has the column %s, so nothing was written.", strings.Join(gone, ", ")).
		WithFix("On the job's page, say whether to follow it to a new name or to go on with NULL.").WithCode(ColumnGone)
}

func listsColumn(source spec.Source, name string) bool {
	return slices.ContainsFunc(source.Columns, func(column spec.Column) bool { return strings.EqualFold(column.Name, name) })
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
