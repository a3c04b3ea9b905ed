package engine

import (
	"maps"
	"slices"
	"sync"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// These limits guard against documents that use data, such as user ids, as field names, and so have endless new columns.
const (
	maxFoundInRun = 100
	maxInferred   = 4 * spec.MaxColumns
)

// foundColumns collects the fields that a read of documents or events meets, and that were not in the sample from which the plan
// was made.
type foundColumns struct {
	mu      sync.Mutex
	columns map[string]plan.SourceColumn
	// more is set if there were more new fields than the limits allow.
	more bool
}

// KnownColumns lists the source columns that a job has seen so far. Those whose type is known come first.
func KnownColumns(state State, approvals plan.Approvals, selection spec.Source) []plan.SourceColumn {
	known := slices.Clone(state.Inferred)
	for _, name := range approvals.Baseline {
		known = append(known, plan.SourceColumn{Name: name})
	}
	for _, decision := range approvals.Decisions {
		known = append(known, plan.SourceColumn{Name: decision.Column})
	}
	return slices.DeleteFunc(known, func(column plan.SourceColumn) bool {
		return column.Name == "" || column.Name == selection.ShardColumn || column.Name == selection.RemainingColumn
	})
}

// knownColumns is KnownColumns, plus the listed columns of a job that pairs columns by position. As in DataX, such a column is NULL
// if no row has it.
func knownColumns(state State, r Request) []plan.SourceColumn {
	known := KnownColumns(state, r.Approvals, r.Job.Source)
	for _, column := range r.Job.Source.Columns {
		if len(r.Job.Target.Columns) > 0 {
			known = append(known, plan.SourceColumn{Name: column.Name})
		}
	}
	return known
}

func reliedOn(job spec.Job) []string {
	names := slices.Concat(job.Key, []string{job.Created.Column, job.Updated.Column})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// finder returns the callback through which a source reports new fields, or nil if the job does not want to know of them.
func (found *foundColumns) finder(job spec.Job, table plan.SourceTable) func(plan.SourceColumn) {
	if !table.Inferred || len(job.Source.Columns) > 0 && job.NewColumns != spec.FollowNewColumns {
		return nil
	}
	return func(column plan.SourceColumn) {
		found.mu.Lock()
		defer found.mu.Unlock()
		if found.columns == nil {
			found.columns = map[string]plan.SourceColumn{}
		}
		if _, again := found.columns[column.Name]; again {
			return
		}
		if len(found.columns) >= maxFoundInRun || len(found.columns)+len(table.Columns) >= maxInferred {
			found.more = found.more || !column.Protected
			return
		}
		found.columns[column.Name] = column
	}
}

// announceFound remembers the new fields for later runs, and warns that this run did not copy them.
func (r *run) announceFound() {
	for _, name := range slices.Sorted(maps.Keys(r.found.columns)) {
		column := r.found.columns[name]
		r.state.Inferred = append(r.state.Inferred, column)
		switch {
		case column.Protected:
		case r.Job.NewColumns == spec.FollowNewColumns:
			r.notice(i18n.New("The read met a new column, %s. The next run will copy it.", name))
		default:
			r.result.Changes = append(r.result.Changes, plan.ColumnChange{Column: name, Kind: plan.Added, Type: column.Type})
			r.notice(plan.HeldBack(name))
		}
	}
	if r.found.more {
		r.notice(i18n.New("The source has more new fields than can be listed, and they were not copied. Set %s to keep them.", i18n.Setting("remaining_column")))
	}
}
