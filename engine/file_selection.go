package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// errNothingNew ends a run, as a success, before it is planned.
var errNothingNew = errors.New("nothing new")

// fileSelection is what the file source has reported about the files of this run.
type fileSelection struct {
	// delivery lists the files that the target will hold after this run, and is nil unless the source is files. nothingNew is set
	// if all of them are loaded already.
	delivery   *load.Files
	nothingNew bool
	// newRows has the files that an append is about to add rows from.
	newRows []source.NewRows
	// told collects the source's messages for a preview.
	told      []i18n.Text
	bytesRead atomic.Int64
}

// files is the part of a run that only a source of files needs.
type files struct{ *run }

// scope names the list of loaded files that this run is checked against. A folder job has one list, so that a file is not added
// again under the next day's partition. Uploads have one list for each partition, since a person who uploads a file to two
// partitions wants it in both.
func (r files) scope() string {
	if !r.Source.Driver().Uploads {
		return ""
	}
	partition, _ := r.Job.PartitionAt(r.ScheduledAt)
	slices.SortFunc(partition, func(a, b spec.Level) int { return strings.Compare(a.Column, b.Column) })
	return partition.String()
}

// complete gives the file source what it needs to know of the run: which files are loaded, and where to report what it finds.
func (r files) complete(selection *source.Selection, target *plan.TargetTable, reviewing bool) {
	selection.Target, selection.Created, selection.Reviewing = target, r.Job.Created, reviewing
	selection.Files = source.FileOptions{
		Times: r.state.Target.Times, Rebuilding: r.Task == Rebuild, WorkDir: r.WorkDir, BytesRead: &r.files.bytesRead,
		OwnTable:  r.state.Target.Created,
		Rereading: r.Task == Repair || r.Task == Sync && !reviewing && mode.RereadsFiles(r.declared),
	}
	if mode.IsLastToRead(r.Job, r.ScheduledAt) {
		selection.Files.FinishedBy = r.ScheduledAt
	}
	selection.Saved = r.Approvals.Format
	selection.Saved.Spellings = plan.JoinSpellings(selection.Saved.Spellings, r.state.Target.Spellings)
	// Only an append skips loaded files. The other modes read every file, but they too leave out one that is a copy of another.
	selection.Appending = mode.Of(r.Job).Adds
	adding := selection.Appending && (r.Task == Sync || r.Task == Scan)
	addedAgain := slices.ContainsFunc(direct(r).addedFromFiles(), func(done *load.Load) bool { return done.Input.Files.Again })
	again, held := adding && r.agreed(ReloadFiles) && !addedAgain, r.journal().Ledger.Receipts[r.scope()]
	partition, _ := r.Job.PartitionAt(r.ScheduledAt)
	if selection.Partition = partition.String(); adding && !again {
		selection.Earlier = held
	}
	if !selection.Appending && len(partition) > 0 {
		// The files of the other partitions stay loaded.
		isReplaced := func(old source.Receipt) bool { return old.Partition == selection.Partition }
		again, held = true, slices.DeleteFunc(slices.Clone(held), isReplaced)
	}
	if r.files.newRows = nil; adding {
		selection.Adding = func(rows source.NewRows) { r.files.newRows = append(r.files.newRows, rows) }
	}
	selection.Account = func(receipts []source.Receipt, fresh bool) {
		if again {
			// The source was not given the earlier files, so that it would read them again. They are still in the target, and stay
			// on the list.
			receipts = slices.Concat(held, receipts)
		}
		r.files.delivery = &load.Files{Scope: r.scope(), Receipts: receipts, Again: again && adding}
		r.files.nothingNew = !fresh && selection.Appending && r.Task != Rebuild
	}
	if r.pairsNumberedColumns() {
		selection.Columns = numberedText(plan.PairedNames(r.Job, target, r.mayAddColumns()))
	}
	selection.Tell = func(deservesLook bool, text i18n.Text) {
		switch {
		case reviewing:
			r.files.told = append(r.files.told, text)
		case deservesLook:
			r.notice(text)
		default:
			r.log.Log(Info, text)
		}
	}
}

// record remembers what these files prove about their columns, such as the order of day and month, since the next files may be
// ambiguous.
func (r files) record() {
	known := &r.state.Target
	if r.Source.Driver().Uploads {
		r.state.UploadRules = uploadRules{r.Job.Source.Exclude, r.Job.Source.Mask}
		known.Spellings = plan.JoinSpellings(known.Spellings, r.table.Format.Declared(r.Job.Source.Format))
	}
	known.Times, known.Spellings = nil, plan.JoinSpellings(known.Spellings, r.table.Format.Spellings)
	for _, field := range []*plan.TimeField{r.plan.Created, r.plan.Updated} {
		if field != nil && field.Column.Kind.IsTime() && r.Source.Type.HoldsFiles() {
			known.Times = append(known.Times, field.Column.Name)
		}
	}
}

// forgetEmptied lets files be added again to the partition that they filled, if someone has dropped or emptied it.
func (r files) forgetEmptied(ctx context.Context, target plan.TargetTable) error {
	partition, _ := r.Job.PartitionAt(r.ScheduledAt)
	receipts := r.journal().Ledger.Receipts
	filled := func(receipt source.Receipt) bool { return receipt.Rows > 0 && receipt.Partition == partition.String() }
	if len(partition) == 0 || len(partition) != len(target.PartitionColumns) || !slices.ContainsFunc(receipts[r.scope()], filled) {
		return nil
	}
	rows, err := r.target.RowsIn(ctx, partition)
	if err == nil && rows == 0 {
		receipts[r.scope()] = slices.DeleteFunc(receipts[r.scope()], filled)
	}
	return err
}

// dropNewTable drops the table that a failed run has just created, if it is empty. Its column types were inferred from a faulty
// file, and would otherwise be forced on the corrected file.
func (r files) dropNewTable(ctx context.Context) {
	name := r.plan.Target.Name
	empty, err := r.target.IsEmpty(ctx, r.plan.Target)
	if err == nil && empty {
		r.log.Info("Dropping the empty table %s again.", name)
		err = r.target.Execute(ctx, plan.DropTable(name))
	}
	if err != nil {
		r.log.Warn("The empty table %s could not be dropped. %s", name, fault.From(err).Message)
	}
}

// pairsNumberedColumns reports whether the job reads files with no header, and pairs their columns c1, c2 and so on with
// target.columns by position.
func (r files) pairsNumberedColumns() bool {
	format, known := r.Job.Source.Format, r.state.Baseline
	return format.Header != nil && !*format.Header && len(r.Job.Source.Columns)+len(format.Fields) == 0 && len(r.Job.Target.Columns) > 0 &&
		(len(known) == 0 || slices.Contains(known, spec.NumberedColumn(0)))
}

// numberedText declares the columns c1, c2 and so on of a file with no header. Each takes the type of the target column that it is
// paired with. If there is none, it is STRING, as in DataX, so that nothing is guessed.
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

// namedByTarget reports whether a file with no header now has the target's column names, while the job was saved with c1, c2 and so
// on. Those are the same columns, and must not be announced as new ones.
func (r files) namedByTarget() bool {
	_, numbered := r.table.Column(spec.NumberedColumn(0))
	return r.Source.Type.HoldsFiles() && !numbered && slices.Contains(r.Approvals.Baseline, spec.NumberedColumn(0))
}
