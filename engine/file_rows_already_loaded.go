package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/maxsync/maxsync/engine/compare"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// The most bytes of a target, as MaxCompute stores it, that a run and a preview will download to find out which of a file's rows it
// holds.
const (
	maxOverlapBytes        = 2 << 30
	maxPreviewOverlapBytes = 64 << 20
)

// Overlap is how many of the rows of some files their target holds already.
type Overlap struct {
	Rows int64 `json:"rows"`
	Held int64 `json:"held"`
}

// overlap keeps an append from adding a file's rows twice. It compares every new row with the target and with the run's other
// files. No sample or share decides what equal rows are, since a copy of a row cannot be told from a second event with the same
// values: a person or the job says so.
type overlap struct {
	*run
	// isNew is set if the run makes the table.
	isNew     bool
	mostBytes int64
	// found is nil if the run compares nothing.
	found *compare.Overlap
	// unknown says why the rows could not be compared with all of the target.
	unknown error
	// isReadAnew is set if the settings have changed so that a row may not look like its loaded copy.
	isReadAnew bool
	// isSkipping is set if the rows were compared before their upload, which leaves out the equal ones.
	isSkipping bool
	free       func()
}

// openOverlap prepares the comparison of this run's files, if it has any, with the target.
func (r *run) openOverlap(ctx context.Context, mostBytes int64) (*overlap, error) {
	o := &overlap{run: r, isNew: !r.plan.Exists, mostBytes: mostBytes, free: func() {}}
	if o.isNew {
		return o, nil
	}
	stored := r.state.Target.Contract
	if err := o.openIndex(ctx); err != nil || o.found == nil || stored == nil {
		return o, err
	}
	// Each upload has settings of its own, so a difference from the last upload matters only if this is the same file.
	hasSameSource := r.Source.Driver().Folder || o.isUploadedAgain()
	o.isReadAnew = hasSameSource && !o.found.IsTargetEmpty() && (r.edit.NewPlaces || r.edit.NewSpelling)
	o.isReadAnew = o.isReadAnew || stored.Compares() && r.edit.NewPlaces
	return o, nil
}

func (o *overlap) openIndex(ctx context.Context) error {
	fields := o.comparableFields()
	if len(o.files.newRows) == 0 || len(fields) == 0 || o.Job.EqualRows == spec.AddEqualRows && !o.agreed(OnlyNewRows) {
		return nil
	}
	dir, err := o.takeDir()
	if err != nil {
		return err
	}
	held, err := compare.OpenValueIndex(ctx, o.target, o.plan, fields, dir, o.journal().Last)
	if err == nil {
		o.found, err = compare.NewOverlap(held, o.files.newRows, o.WorkDir)
	}
	return err
}

// comparableFields returns the columns by which rows can be compared. It leaves out new and renamed columns. Unless that would
// leave none, it also leaves out those that older rows lack, or hold under another mask.
func (o *overlap) comparableFields() []plan.Field {
	present := slices.DeleteFunc(o.plan.Sourced(), func(field plan.Field) bool {
		isRenamed := slices.ContainsFunc(o.plan.Renames, func(rename plan.Rename) bool { return rename.To == field.Target.Name })
		return isRenamed || slices.Contains(plan.ColumnNames(o.plan.Missing), field.Target.Name)
	})
	steady := slices.DeleteFunc(slices.Clone(present), func(field plan.Field) bool {
		column, _ := o.wanted.Column(field.Target.Name)
		return column.Late || len(column.Masks)+len(column.Unmet) > 0
	})
	if len(steady) == 0 {
		return present
	}
	return steady
}

// takeDir locks and returns the directory of the target's index. If a preview or a run is using it, it returns a temporary
// directory instead.
func (o *overlap) takeDir() (string, error) {
	if o.IndexDir != "" {
		dir := o.indexes().of(o.state.Target.Name + addedRows)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", err
		}
		lock := flock.New(filepath.Join(dir, "lock"))
		if locked, _ := lock.TryLock(); locked {
			o.free = func() { _ = lock.Close() }
			return filepath.Join(dir, "index"), nil
		}
	}
	dir, err := os.MkdirTemp(o.WorkDir, "maxsync-index-")
	o.free = func() { _ = os.RemoveAll(dir) }
	return dir, err
}

// dropUnlessInUse removes an index directory, unless a preview is reading it. Leaving it is safe, since the next reader checks
// whether it is stale.
func dropUnlessInUse(dir string) error {
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	if locked, err := lock.TryLock(); err == nil && !locked {
		return nil
	}
	return os.RemoveAll(dir)
}

func (o *overlap) close() {
	o.found.Close()
	o.free()
}

func (o *overlap) addsAll() bool {
	return o.agreed(AddChanged) || o.agreed(AddUncompared) || o.agreed(ReloadFiles)
}

func (o *overlap) addsOnlyNew() bool {
	return !o.addsAll() && (o.agreed(OnlyNewRows) || o.Job.EqualRows == spec.SkipEqualRows)
}

func (o *overlap) isUploadedAgain() bool {
	return slices.ContainsFunc(o.files.newRows, func(file source.NewRows) bool { return file.Uploaded > 0 })
}

// prepare runs once the table exists. If some rows are to be left out, it finds them, which takes a read of its own.
func (o *overlap) prepare(ctx context.Context) error {
	if o.isNew {
		if err := o.openIndex(ctx); err != nil {
			return err
		}
	}
	o.isSkipping = o.found != nil && (o.addsOnlyNew() || o.isUploadedAgain() && !o.addsAll())
	if !o.isSkipping {
		return nil
	}
	if _, err := o.reader.Look(ctx, o.plan, nil, o.found.Record); err != nil {
		return err
	}
	return o.decide(ctx)
}

// watchPass adds the comparison to the read that uploads the rows.
func (o *overlap) watchPass(pass *transfer.Pass) *transfer.Pass {
	if o.isSkipping {
		o.found.Match(pass, true)
	} else if o.found != nil {
		o.found.Record(pass)
	}
	return pass
}

// judge runs after the upload and before its commit, unless prepare has decided already.
func (o *overlap) judge(ctx context.Context) error {
	if o.found == nil || o.isSkipping {
		return nil
	}
	return o.decide(ctx)
}

// compare counts the equal rows among those that were recorded.
func (o *overlap) compare(ctx context.Context) error {
	if o.addsAll() {
		o.mostBytes = 0
	}
	switch err := o.found.Refresh(ctx, o.mostBytes); {
	case errors.Is(err, compare.ErrTooLarge):
		o.unknown = fault.New(fault.TooMany, "It is too large to download for that.")
	case fault.Is(err, fault.Permission):
		o.unknown = err
	case err != nil:
		return err
	}
	if err := o.found.Compare(ctx); err != nil || o.addsAll() {
		return err
	}
	if o.isReadAnew && o.unknown == nil && !isUploadedBefore(o.found.Files[0]) {
		o.unknown = fault.New(fault.Invalid, "Its rows were read or partitioned in another way.")
	}
	// A log may repeat its own lines, so find out which of the equal rows came from the same file.
	var earlier []transfer.Task
	for _, file := range o.found.Files {
		if file.Equal > 0 && file.Earlier.Rows > 0 {
			earlier = append(earlier, transfer.Task{Query: o.reader.Query(o.plan, nil), Range: file.Earlier})
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	err := o.found.Discount(ctx, func(begin func(*transfer.Pass)) error {
		_, err := o.reader.Look(ctx, o.plan, nil, func(pass *transfer.Pass) {
			pass.Tasks = earlier
			begin(pass)
		})
		return err
	})
	if err == nil {
		_, err = o.reader.Look(ctx, o.plan, nil, func(pass *transfer.Pass) { o.found.Match(pass, false) })
	}
	return err
}

// decide compares the recorded rows, and asks unless it is known what to do with the equal ones.
func (o *overlap) decide(ctx context.Context) error {
	if err := o.compare(ctx); err != nil || o.addsAll() {
		return err
	}
	equal := o.describe()
	if o.unknown != nil {
		reason := fault.From(o.unknown).Message
		if fault.Is(o.unknown, fault.Permission) {
			reason = i18n.New("%s %s", reason, fault.From(o.unknown).Fix) // which names the missing grant
		}
		if slices.ContainsFunc(o.found.Files, o.needsComparison) {
			var names []string
			for _, file := range o.found.Files {
				names = append(names, file.File)
			}
			return o.ask(AddUncompared, fault.New(fault.Consent, "%s may hold rows of %s, and could not be compared with it, so nothing was added. %s", o.target.Name, plan.ListNames(names), reason).
				WithFix("If all of the file's rows are new, agree to add it whole (%s).", i18n.Setting(AddUncompared)))
		}
		o.notice(i18n.New("%s could not be compared with the file, so any rows that it held already are there twice. %s", o.target.Name, reason))
	}
	switch {
	case equal.IsZero():
		// These files share no row with the older ones, so later files are compared by the late columns too.
		for i := range o.wanted.Columns {
			o.wanted.Columns[i].Late = false
		}
	case isUploadedBefore(o.found.Files[0]):
		o.notice(equal)
	case o.addsOnlyNew():
		o.notice(i18n.New("%s Such rows were left out.", equal))
	case !slices.ContainsFunc(o.found.Files, o.mayBeCopy):
		added := i18n.New("%s They were added, since logs and dated files may have equal rows. Say what the job is to do with such rows (%s).", equal, i18n.Setting("equal_rows"))
		if o.Job.FiltersByDate() {
			o.log.Log(Info, added)
		} else {
			o.notice(added)
		}
	default:
		return o.ask(AddChanged, fault.New(fault.Consent, "%s Adding all would double those, so nothing was added.", equal).
			WithFix("Add only the new rows (%s), or all of them (%s). To correct loaded rows, replace the table's rows instead.", i18n.Setting("only_new_rows"), i18n.Setting("add_changed_files")))
	}
	return nil
}

// ask completes a question. For a folder's job it adds how to answer once for all runs.
func (o *overlap) ask(code string, question *fault.Error) error {
	if o.Source.Driver().Folder && o.Job.EqualRows == "" {
		question = question.WithFix("%s To answer for every run, set %s in the job.", question.Fix, i18n.Setting("equal_rows"))
	}
	return question.WithCode(code)
}

// asksAlways reports whether any equal row of a file needs an answer, whatever kind of file it is. One cause is that the job has
// appended nothing yet to a table with rows, which another mode or tool may have loaded from these very files.
func (o *overlap) asksAlways(file compare.FileOverlap) bool {
	stored := o.state.Target.Contract
	hasAppended := (stored != nil && stored.Adds()) || (stored == nil && o.state.Target.Unhashed)
	takesOver := !hasAppended && !o.found.IsTargetEmpty()
	return o.Job.EqualRows != "" || !o.Source.Driver().Folder || o.isSkipping || file.Replaces || takesOver
}

// mayBeCopy reports whether a file's equal rows need an answer. A job that has given none is taken at its word: logs, and files with a
// date in their path, share rows by chance, unless all the new rows of one are in another. A dated file belongs to its date, so only
// the run's other files count for it.
func (o *overlap) mayBeCopy(file compare.FileOverlap) bool {
	isDated := o.Job.FiltersByDate()
	if o.asksAlways(file) || !file.Grows && !isDated {
		return file.Equal > 0
	}
	equal := file.Equal
	if isDated {
		equal = file.Shared
	}
	isInside := func(other compare.FileOverlap) bool {
		return other.File == file.With && file.Shared >= other.Rows-other.Rejected
	}
	return equal > 0 && (equal >= file.Rows-file.Rejected || slices.ContainsFunc(o.found.Files, isInside))
}

// needsComparison reports whether a file may be added only once it has been compared with all of the target.
func (o *overlap) needsComparison(file compare.FileOverlap) bool {
	return o.asksAlways(file) || !file.Grows && !o.Job.FiltersByDate() && !o.state.Target.Unhashed
}

// isUploadedBefore reports whether the rows found in the target are exactly those of the earlier upload that this file begins with.
func isUploadedBefore(file compare.FileOverlap) bool {
	return file.Uploaded > 0 && file.Equal <= file.Uploaded && file.Uploaded <= file.Equal+file.Rejected
}

// describe says which rows are equal to others. It returns the zero Text if none is.
func (o *overlap) describe() (text i18n.Text) {
	var held, rows int64
	var names []string
	for _, file := range o.found.Files {
		if isUploadedBefore(file) && file.Equal > 0 && file.Equal+file.Rejected >= file.Rows {
			return i18n.New("The rows of %s are already loaded, so nothing of it is added.", file.File)
		}
		if file.Equal > file.Shared {
			held, rows, names = held+file.Equal-file.Shared, rows+file.Rows, append(names, file.File)
		}
		if file.Shared > 0 && text.IsZero() {
			text = i18n.New("%s and %s have %d {row|rows} in common.", file.With, file.File, file.Shared)
		}
	}
	if held == 0 {
		return text
	}
	place := o.target.Place(o.plan.Partition)
	inTarget := i18n.New("%s holds %d of the %d {row|rows} of %s already.", place, held, rows, plan.ListNames(names))
	if text.IsZero() {
		return inTarget
	}
	return i18n.New("%s %s", inTarget, text)
}

// remember adds the loaded rows to the index. An error is ignored: it only makes the next load download more.
func (o *overlap) remember(ctx context.Context, done *load.Load) {
	if o.found == nil {
		return
	}
	written := map[string]int64{}
	if done.Merge != nil {
		for _, partition := range done.Merge.Partitions {
			written[partition.Name] = partition.After
		}
	} else if o.result.Written > 0 {
		written[""] = o.result.TargetRows
	}
	_ = o.found.Added(ctx, o.journal().Last, written)
}

// reviewOverlap counts the rows of an upload that its target holds. A folder's preview does not, since it would convert every file.
func (r reviewer) reviewOverlap(ctx context.Context, review *Review) error {
	if !r.Source.Driver().Uploads || !r.plan.Exists || r.agreed(AddChanged) || r.agreed(ReloadFiles) {
		return nil
	}
	o, err := r.openOverlap(ctx, maxPreviewOverlapBytes)
	defer o.close()
	if err != nil || o.found == nil || o.found.IsTargetEmpty() {
		return err
	}
	if _, err = r.reader.Look(ctx, r.plan, nil, o.found.Record); err == nil {
		err = o.compare(ctx)
	}
	if o.unknown != nil {
		review.Notices = append(review.Notices, i18n.New("This preview cannot say whether %s holds rows of the file already. %s", r.target.Name, fault.From(o.unknown).Message))
		return err
	}
	review.Overlap = &Overlap{Rows: o.found.Files[0].Rows, Held: o.found.Files[0].Equal}
	if review.Overlap.Held > 0 {
		review.Notices = append(review.Notices, o.describe())
	}
	return err
}
