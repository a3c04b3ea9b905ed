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

// picker decides which of the source's columns are copied, and which changes in the source wait for a person.
type picker struct {
	*Input
	decisions map[string]Decision
	problems  fault.Fields
	// These become the plan's fields of the same names.
	hidden           []string
	changes          []ColumnChange
	notices, remarks []i18n.Text
}

func (p *picker) pickColumns() []pick {
	p.hidden = HiddenColumns(p.Job.Source, p.Source)
	var picks []pick
	for i, declared := range p.Job.Source.Columns {
		if picked, ok := p.pickDeclared(fmt.Sprintf("source.columns[%d]", i), declared); ok {
			picks = append(picks, picked)
		}
	}
	for _, name := range p.expectedByTarget() {
		if _, found := p.Approvals.Resolve(p.Source, name); !found && len(p.Job.Source.Columns) == 0 {
			p.reportGone(name)
		}
	}
	p.checkRenames()
	picks = p.pickUndeclared(picks)
	p.pairByPosition(picks)
	for i := range picks {
		picks[i].mask = p.maskOf(picks[i])
	}
	for _, name := range p.Approvals.Baseline {
		if _, found := p.Source.Column(name); !found && matches(p.Job.Source, p.Job.Source.Exclude, name) {
			p.remarks = append(p.remarks, i18n.New("The source no longer has the excluded column %s.", name))
		}
	}
	if p.Reviewing || len(p.Approvals.Baseline) == 0 {
		p.checkRules(picks)
	}
	if len(picks) == 0 && len(p.problems) == 0 {
		p.explainNoColumns()
	}
	return picks
}

// expectedByTarget names the source columns that the target has columns for. It includes columns that are not loaded yet, because a
// run can stop after it creates the table and before it writes any rows.
func (p *picker) expectedByTarget() (names []string) {
	for _, loaded := range p.Loaded {
		names = append(names, loaded.Source)
	}
	for _, name := range p.Approvals.Baseline {
		if p.Target != nil && !p.Source.Inferred && p.loaded(name) == nil && p.Target.ColumnIndex(name) >= 0 {
			names = append(names, name)
		}
	}
	return names
}

func (p *picker) explainNoColumns() {
	if slices.ContainsFunc(p.changes, func(change ColumnChange) bool { return change.Kind == Added }) {
		p.problems.Add("source.columns", "Every column that could be copied is new and held back. Approve at least one on the job's page.")
		return
	}
	if slices.ContainsFunc(p.Source.Columns, func(column SourceColumn) bool { return column.Untraced }) {
		p.problems.Add("source.columns", "MaxSync cannot tell whether the columns of %s come from protected ones, so it reads none. For a view, the MySQL user needs SHOW VIEW on it, and SELECT on its tables. Or an admin can list them under %s in the connection.", p.Source.Name, i18n.Setting("trust"))
		return
	}
	p.problems.Add("source.columns", "Every column is excluded or protected, so there is nothing to copy.")
}

func (p *picker) pickDeclared(path string, declared spec.Column) (pick, bool) {
	column, found := p.Approvals.Resolve(p.Source, declared.Name)
	switch {
	case !found && p.wasKnown(declared.Name):
		p.reportGone(declared.Name)
	case !found:
		p.problems.Add(path+".name", "%s has no column %s.", p.Source.Name, declared.Name)
	case column.Untraced:
		p.problems.Add(path+".name", "MaxSync cannot tell whether %s comes from a protected column. An admin can list it under %s in the connection.", column.Name, i18n.Setting("trust"))
	case column.Protected && (p.Reviewing || !p.wasKnown(column.Name)):
		p.problems.Add(path+".name", "The connection protects %s, so no job can read it. Take it out of the job.", column.Name)
	case !IsHidden(p.Job.Source, column):
		return pick{column: column, declared: declared, path: path}, true
	}
	return pick{}, false
}

// firstName returns a source column's original name, if people have confirmed that it was renamed. Otherwise it returns the current
// name.
func (p *picker) firstName(column SourceColumn) string {
	for _, decision := range p.Approvals.Decisions {
		if decision.Action != FollowRename {
			continue
		}
		now, ok := p.Approvals.Resolve(p.Source, decision.Column)
		if ok && now.Name == column.Name && !strings.EqualFold(decision.Column, now.Name) {
			return decision.Column
		}
	}
	return column.Name
}

// checkRenames stops the job if column a was renamed to b, and the source now has a new column a as well. Column b would otherwise
// lose its target column, and the exclusions and masks that still refer to it as a.
func (p *picker) checkRenames() {
	for _, name := range slices.Sorted(maps.Keys(p.decisions)) {
		decision := p.decisions[name]
		again, isBack := p.Source.Column(name)
		renamed, found := p.Approvals.Resolve(p.Source, decision.NewName)
		if decision.Action != FollowRename || !isBack || !found || renamed.Name == again.Name || IsHidden(p.Job.Source, renamed) {
			continue
		}
		if !listsColumn(p.Job.Source, renamed.Name) {
			p.problems.Add("source.columns", "The source has a column %s again, though the job followed that name to %s. List the second in the job's columns or exclude it, and give any mask by today's names.", again.Name, renamed.Name)
		}
	}
}

func (p *picker) maskOf(picked pick) spec.Mask {
	if mask := MaskOf(p.Job.Source, picked.declared.Name); mask != "" {
		return mask
	}
	return MaskOf(p.Job.Source, picked.column.Name)
}

func (p *picker) pickUndeclared(picks []pick) []pick {
	// If a sensitive column has disappeared, a new column may be the same data renamed, so new columns are not copied
	// automatically.
	gone := p.sensitiveColumnGone()
	follow := p.Job.NewColumns == spec.FollowNewColumns && gone == ""
	var screen sensitive.Screen
	taken := map[string]bool{}
	for _, picked := range picks {
		taken[picked.column.Name] = true
	}
	for _, column := range p.Source.Columns {
		name := p.firstName(column)
		isExcludedByOldName := name != column.Name && matches(p.Job.Source, p.Job.Source.Exclude, name)
		if taken[column.Name] || slices.Contains(p.hidden, column.Name) || isExcludedByOldName {
			continue
		}
		picked := pick{column: column, declared: spec.Column{Name: name}, path: "source.columns"}
		decision := p.decisions[strings.ToLower(column.Name)]
		action := decision.Action
		hasLostMask := action == Approve && decision.Mask != "" && p.maskOf(picked) == ""
		switch {
		case p.Job.Source.Computed[column.Name] != "":
			picks = append(picks, picked)
		case action == Ignore:
		case column.Name == p.Job.Source.ShardColumn || column.Name == p.Job.Source.RemainingColumn:
			picks = append(picks, picked)
		case len(p.Approvals.Baseline) == 0 || containsFold(p.Approvals.Baseline, name):
			if len(p.Job.Source.Columns) == 0 {
				picks = append(picks, picked)
			}
		case !hasLostMask && (action == Approve || follow || name != column.Name || p.loaded(column.Name) != nil):
			picked.approved = true
			picks = append(picks, picked)
		default:
			change := ColumnChange{Column: column.Name, Kind: Added, Type: column.Type, Comment: column.Comment}
			// A new column that a rule already masks needs no warning about sensitive data.
			if p.maskOf(picked) == "" {
				change.Finding, change.Succeeds = Judge(&screen, p.Source.Name.Table, column), gone
			}
			p.changes = append(p.changes, change)
			p.notices = append(p.notices, HeldBack(column.Name))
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
func (p *picker) sensitiveColumnGone() string {
	for _, name := range p.Approvals.Baseline {
		isLeftOut := len(p.Job.Source.Columns) > 0 && !listsColumn(p.Job.Source, name)
		if _, found := p.Approvals.Resolve(p.Source, name); !found && (isLeftOut || p.isSensitive(name)) {
			return name
		}
	}
	return ""
}

func (p *picker) wasKnown(name string) bool {
	return containsFold(p.Approvals.Baseline, name) || p.loaded(name) != nil
}

func (in *Input) loaded(source string) *LoadedColumn {
	// In MongoDB, names that differ only in case are different columns.
	isSame := func(loaded LoadedColumn) bool {
		if in.Source.Inferred {
			return loaded.Source == source
		}
		return strings.EqualFold(loaded.Source, source)
	}
	if i := slices.IndexFunc(in.Loaded, isSame); i >= 0 {
		return &in.Loaded[i]
	}
	return nil
}

func (p *picker) reportGone(name string) {
	source := p.Job.Source
	inFilter := regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(name) + `($|[^\pL\pN_])`).MatchString(source.Where)
	needed := inFilter || containsFold(p.Job.Key, name) || strings.EqualFold(p.Job.Created.Column, name)
	answered := !needed && p.Approvals.GivesNull(name) && p.Approvals.Nulls(name) > p.SpentNulls[strings.ToLower(name)]
	if !matches(source, source.Exclude, name) && !matches(source, p.Protect, name) && !answered {
		p.changes = append(p.changes, ColumnChange{Column: name, Kind: Gone, Needed: needed})
	}
}

// goneColumns stops the run before it writes NULL over the values of a column that has left the source.
func (p *picker) goneColumns() error {
	var gone []string
	for _, change := range p.changes {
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
