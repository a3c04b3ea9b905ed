package engine

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/file"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// selectFiles adds what a source of files needs to a selection.
func (r *run) selectFiles(selection *source.Selection, target *plan.TargetTable, reviewing bool) {
	selection.Target, selection.Created, selection.Reviewing = target, r.Job.Created, reviewing
	if files, ok := r.source.(*file.Source); ok {
		files.Times, files.Rebuilding = r.state.Target.Times, r.Task == Rebuild
	}
	// A comparison is with all the files, but it too must leave out one that is a copy of another.
	selection.Appending, selection.AddChanged = r.Job.Mode == spec.Append, r.agreed(AddChanged) || r.Task == Scan && r.Source.Type == spec.Upload
	adding := selection.Appending && (r.Task == Sync || r.Task == Scan)
	selection.Account = r.account
	r.repeating = adding && r.agreed(ReloadFiles) && !r.state.Target.Repeated.Equal(r.ScheduledAt)
	if adding && !r.repeating {
		selection.Earlier = r.state.Target.Receipts[r.receiptScope()]
	}
	if r.pairsNumberedColumns() {
		selection.Columns = numberedText(plan.PairedNames(r.Job, target, r.mayAddColumns()))
	}
	selection.Tell = func(deservesLook bool, text i18n.Text) {
		switch {
		case reviewing:
			r.told = append(r.told, text)
		case deservesLook:
			r.notice(text)
		default:
			r.Observer.Log(Info, text)
		}
	}
}

// recordFileColumns notes what these files show of their columns, and the next ones may not.
func (r *run) recordFileColumns() {
	known := &r.state.Target
	known.Nested, known.InnerRules, known.Times = r.nestedColumns(), r.innerRules(), nil
	for _, field := range []*plan.TimeField{r.plan.Created, r.plan.Updated} {
		if field != nil && field.Column.Kind.IsTime() {
			known.Times = append(known.Times, field.Column.Name)
		}
	}
}

// nestedColumns names the target's columns that have JSON from files, or are about to.
func (r *run) nestedColumns() []string {
	names := slices.Clone(r.state.Target.Nested)
	for _, field := range r.plan.Fields {
		if field.Source.Nested && field.Mask == "" && !slices.Contains(names, field.Target.Name) {
			names = append(names, field.Target.Name)
		}
	}
	return names
}

// innerRules lists all the rules, since any of them may match a key in JSON that is no longer at hand.
func (r *run) innerRules() []string {
	rules := slices.Concat([]string(r.Job.Source.Exclude), r.Source.Protect)
	for name, mask := range r.Job.Source.Mask {
		rules = append(rules, name+"="+string(mask))
	}
	slices.Sort(rules)
	return rules
}

func (r *run) noticeNewInnerRules(nested []string) {
	known := r.state.Target
	hasNew := slices.ContainsFunc(r.innerRules(), func(rule string) bool { return !slices.Contains(known.InnerRules, rule) })
	for _, column := range known.Written {
		if hasNew && slices.Contains(nested, column.Target) && !slices.Contains(r.result.Lingering, column.Target) {
			r.notice(earlierJSONNotice(column.Source))
		}
	}
}

// unmakeTable takes back the table that a failed run has just made, if it is empty. Its types were guessed from a file
// that is about to be corrected, and would bind the next try.
func (r *run) unmakeTable(ctx context.Context) {
	name := r.plan.Target.Name
	rows, err := r.rowsOrPartitions(ctx, r.plan.Target)
	if err == nil && rows == 0 {
		r.info("Dropping the empty table %s again.", name)
		err = r.execute(ctx, plan.DropTable(name))
	}
	if err != nil {
		r.warn("The empty table %s could not be dropped. %s", name, fault.From(err).Message)
	}
}

// rowsOrPartitions counts a table's partitions, or its rows if it is not partitioned.
func (r *run) rowsOrPartitions(ctx context.Context, table plan.TargetTable) (int64, error) {
	if len(table.PartitionColumns) == 0 {
		return r.rowsIn(ctx, nil)
	}
	listed, err := r.target.Partitions(ctx, table.Name)
	return int64(len(listed)), err
}

// pairsNumberedColumns reports whether all the columns of a file with no header are paired with the target's by position.
// A job that has come to know them by the target's names keeps those.
func (r *run) pairsNumberedColumns() bool {
	format, known := r.Job.Source.Format, r.state.Baseline
	return format.Header != nil && !*format.Header && len(r.Job.Source.Columns)+len(format.Fields) == 0 && len(r.Job.Target.Columns) > 0 &&
		(len(known) == 0 || slices.Contains(known, spec.NumberedColumn(0)))
}

// numberedText tells a source of files which of the target's columns gives each of its own a type. Until there is one,
// a column is text, as in DataX, so that nothing is guessed or asked.
func numberedText(names []string) []spec.Column {
	columns := make([]spec.Column, spec.MaxColumns)
	for i := range columns {
		columns[i] = spec.Column{Name: spec.NumberedColumn(i), Type: "STRING"}
		if i < len(names) {
			columns[i].As = names[i]
		}
	}
	return columns
}

// namedByTarget reports whether a file with no header has taken its target's names for the c1, c2 and so on that the job
// was saved with, when the target was not looked at. They are the same columns, and not new ones.
func (r *run) namedByTarget() bool {
	_, numbered := r.table.Column(spec.NumberedColumn(0))
	return r.Source.Type.HoldsFiles() && !numbered && slices.Contains(r.Approvals.Baseline, spec.NumberedColumn(0))
}
