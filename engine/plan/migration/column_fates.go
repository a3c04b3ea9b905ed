package migration

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// Fate is what a migration does with a column.
type Fate string

// The fates of a column. Only Copied, Trimmed and Masked columns reach the target.
const (
	Copied Fate = "copied"
	// Trimmed is a JSON column that is copied with some keys excluded or masked. Only Report.Lines uses this fate.
	Trimmed   Fate = "trimmed"
	Masked    Fate = "masked"
	Excluded  Fate = "excluded"
	Protected Fate = "protected"
	// HeldBack is a column that is not copied because it is new and not yet approved, or because the job lists its columns without
	// it.
	HeldBack Fate = "held_back"
)

// Leaves reports whether anything of the column reaches the target.
func (f Fate) Leaves() bool { return f == Copied || f == Trimmed || f == Masked }

// Fates says what a job does with each column of its table.
type Fates struct {
	job   *spec.Job
	shape *plan.SourceTable
	// member is nil for a table that has never had a job.
	member *Member
	// build plans the job. That is slow, and only needed to find the columns that are held back.
	build func() (*plan.Plan, error)
}

func (f Fates) of(column plan.SourceColumn) Fate {
	switch verdict := f.decide(column); {
	case isInner(column):
		return f.ofInner(column)
	case column.Protected || column.Untraced:
		return Protected
	case verdict.Excluded:
		return Excluded
	case (f.member != nil || len(f.job.Source.Columns) > 0) && f.isHeldBack(column):
		return HeldBack
	case verdict.Mask != "":
		return Masked
	}
	return Copied
}

func (f Fates) isHeldBack(column plan.SourceColumn) bool {
	if len(f.job.Source.Columns) == 0 && slices.Contains(f.member.Approvals.Baseline, column.Name) {
		return false
	}
	built, err := f.build()
	awaitsDecision := slices.ContainsFunc(built.Changes, func(change plan.ColumnChange) bool {
		return change.Column == column.Name && change.Kind != plan.Wider
	})
	isUnread := err == nil && !slices.Contains(built.Reads, column.Name)
	return awaitsDecision || isUnread
}

// Named lists the names of the table's columns that have any of the given fates, such as Excluded or Masked.
func (f Fates) Named(fates ...Fate) []string {
	var names []string
	for _, column := range f.shape.Columns {
		if slices.Contains(fates, f.of(column)) {
			names = append(names, column.Name)
		}
	}
	return names
}

// Count counts the table's columns by what becomes of them.
func (f Fates) Count() map[Fate]int {
	counts := map[Fate]int{}
	for _, column := range f.shape.Columns {
		counts[f.of(column)]++
	}
	return counts
}

func (f Fates) decide(column plan.SourceColumn) policy.Verdict {
	var approvals plan.Approvals
	if f.member != nil {
		approvals = f.member.Approvals
	}
	return approvals.Decide(policy.For(f.job.Source), *f.shape, column)
}

func (f Fates) inTheClear(column plan.SourceColumn) bool {
	return f.decide(column).Clear()
}

// SampleOf returns a hash of the columns that sampling may read, and of whether the key is usable. A stored sample with another
// hash is stale.
func (f Fates) SampleOf() string {
	names := []string{plan.UnusableKeyColumn(f.job.Source, *f.shape, f.shape.Key)}
	for _, column := range f.shape.Columns {
		if column.Kind.CanHoldTime() && f.inTheClear(column) {
			names = append(names, column.Name)
		}
	}
	return fingerprint(strings.Join(names, "\x00"))
}

// Samplable returns the job's source for sampling values. It adds exclusions for columns that no rule matches but that must not be
// read unmasked: new columns that await approval, and renamed columns that keep their old mask.
func (f Fates) Samplable() spec.Source {
	source := f.job.Source
	source.Exclude = slices.Clip(source.Exclude)
	for _, column := range f.shape.Columns {
		if f.of(column) != Copied && policy.For(f.job.Source).Decide(column.Lineage()).Clear() {
			source.Exclude = append(source.Exclude, policy.AsRule(column.Name))
		}
	}
	return source
}

// lostColumn returns a time or key column that the job needs, but that is excluded or masked. It returns "" if there is none.
func (f Fates) lostColumn() string {
	job := f.job
	var needed []string
	if job.Mode != spec.History {
		needed = append(needed, job.Created.Column)
	}
	if job.Mode == spec.Merge {
		needed = append(needed, job.Updated.Column)
	}
	for _, name := range needed {
		if column, found := f.shape.Column(name); found && !f.inTheClear(column) {
			return column.Name
		}
	}
	key := []string(job.Key)
	if len(key) == 0 && job.Mode != spec.Window {
		key = f.shape.Key
	}
	if unusable := plan.UnusableKeyColumn(job.Source, *f.shape, key); unusable != "" {
		return unusable
	}
	// A column cannot serve as a key either if a field inside it is excluded or masked.
	for _, field := range f.shape.Inner {
		if column, _, _ := strings.Cut(field.Name, "."); slices.Contains(key, column) && !f.inTheClear(field) {
			return field.Name
		}
	}
	return ""
}
