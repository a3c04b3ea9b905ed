package engine

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/maxsync/maxsync/engine/compare"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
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

// overlap is the part of an append that keeps a file's rows from being added twice.
type overlap struct {
	*run
	// counter compares the files' rows with the target's. It is nil if there is nothing to compare, or if the target cannot be
	// downloaded.
	counter *compare.Overlap
	// loaded counts the leading rows of these files that earlier runs loaded, as when a file has grown since.
	loaded int64
	// isKnown is set if one of the files was loaded before, in this or an earlier version.
	isKnown bool
	names   []string
	// isNew is set if the run makes the table.
	isNew bool
	// related files replace a loaded file, or may. unrelated files have new names, and a few of their rows may equal loaded rows by
	// chance.
	related   map[string]bool
	unrelated map[string]source.Doubt
	// repeats is nil unless several unrelated files are added in one run.
	repeats *compare.Repeats
	free    func()
}

// openOverlap prepares the comparison of this run's files with the target. If the target cannot be compared, unknown says why.
func (r *run) openOverlap(ctx context.Context, adds bool) (o *overlap, unknown error, err error) {
	o = &overlap{run: r, isNew: !r.plan.Exists, free: func() {}, related: map[string]bool{}, unrelated: map[string]source.Doubt{}}
	files := map[string]bool{}
	for _, doubt := range r.files.doubts {
		if doubt.Unrelated {
			if o.unrelated[doubt.File] = doubt; doubt.LatestRows > 0 {
				files[doubt.File] = true
			}
			continue
		}
		files[doubt.File], o.related[doubt.File], o.loaded = true, true, o.loaded+doubt.Loaded
		o.isKnown = o.isKnown || doubt.Changed || doubt.Loaded > 0 || r.state.Target.Covered != ""
	}
	o.names = slices.Sorted(maps.Keys(files))
	if len(files) == 0 || !r.plan.Exists || !o.canCompare() {
		return o, nil, nil
	}
	if stored := r.state.Target.Contract; stored != nil && stored.Compares() && r.edit.NewPlaces {
		return o, fault.New(fault.Invalid, "Its rows were partitioned in another way."), nil
	}
	switch err = o.openCounter(ctx, adds); {
	case errors.Is(err, compare.ErrTooLarge):
		return o, fault.New(fault.TooMany, "It is too large to download for that."), nil
	case fault.Is(err, fault.Permission):
		return o, err, nil
	case o.counter != nil:
		o.counter.Files, o.counter.Skips = files, o.loaded > 0 || r.agreed(OnlyNewRows)
	}
	return o, nil, err
}

func (o *overlap) canCompare() bool {
	return len(o.comparableFields()) > 0 && !o.agreed(AddChanged) && !o.agreed(ReloadFiles)
}

// openCounter sets the counter. For an empty target it does so only if the index is worth keeping for the next file.
func (o *overlap) openCounter(ctx context.Context, adds bool) error {
	dir, err := o.takeDir()
	if err != nil {
		return err
	}
	mostBytes := int64(maxPreviewOverlapBytes)
	if adds {
		mostBytes = maxOverlapBytes
	}
	counter, err := compare.OpenOverlap(ctx, o.target, o.plan, o.comparableFields(), dir, o.journal().Last, mostBytes)
	if err == nil && (!counter.IsEmpty() || adds && o.keepsIndex()) {
		if err = counter.Expect(ctx, o.table.Rows, adds); err == nil {
			o.counter = counter
			return nil
		}
	}
	counter.Close()
	return err
}

func (o *overlap) keepsIndex() bool {
	return o.IndexDir != "" && (o.Source.Driver().Uploads || len(o.unrelated) > 0)
}

// beginIndex starts the row index of a table that this run has just created. An error is ignored: it only makes the next load
// download the table.
func (o *overlap) beginIndex(ctx context.Context) {
	if o.isNew && o.keepsIndex() && o.canCompare() {
		_ = o.openCounter(ctx, true)
	}
}

// comparableFields returns the columns by which rows can be compared. It leaves out new and renamed columns, and those whose mask has
// changed, unless that would leave none.
func (o *overlap) comparableFields() []plan.Field {
	present := slices.DeleteFunc(o.plan.Sourced(), func(field plan.Field) bool {
		isRenamed := slices.ContainsFunc(o.plan.Renames, func(rename plan.Rename) bool { return rename.To == field.Target.Name })
		return isRenamed || slices.Contains(plan.ColumnNames(o.plan.Missing), field.Target.Name)
	})
	steady := slices.DeleteFunc(slices.Clone(present), func(field plan.Field) bool {
		column, _ := o.wanted.Column(field.Target.Name)
		return len(column.Masks)+len(column.Unmet) > 0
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

// openRepeats prepares to find rows that this run's files share with each other. A preview skips this, since it would have to read
// every file.
func (o *overlap) openRepeats() (err error) {
	if !o.agreed(AddChanged) && !o.agreed(ReloadFiles) {
		o.repeats, err = compare.OpenRepeats(o.plan, slices.Sorted(maps.Keys(o.unrelated)), o.WorkDir)
	}
	return err
}

// watchPass adds both comparisons to a read. The search for rows shared between files sees only rows that were not skipped as
// already loaded.
func (o *overlap) watchPass(pass *transfer.Pass) *transfer.Pass {
	return o.counter.Watch(o.repeats.Watch(pass))
}

func (o *overlap) close() {
	o.repeats.Close()
	o.counter.Close()
	o.free()
}

// proceedUncompared decides what to do when the target cannot be compared. It asks if a file is known to have been loaded before, and
// otherwise warns and goes on.
func (o *overlap) proceedUncompared(why error) error {
	reason := fault.From(why).Message
	if fault.Is(why, fault.Permission) {
		reason = i18n.New("%s %s", reason, fault.From(why).Fix) // which names the missing grant
	}
	if o.isKnown {
		return fault.New(fault.Consent, "%s may hold rows of %s, and could not be compared with it, so nothing was added. %s", o.target.Name, plan.ListNames(o.names), reason).
			WithFix("If all of the file's rows are new, agree to add it whole (%s).", i18n.Setting("add_changed_files")).WithCode(AddChanged)
	}
	o.notice(i18n.New("%s could not be compared with the file, so any rows that it held already are there twice. %s", o.target.Name, reason))
	return nil
}

// isExpected reports whether the rows found in the target are exactly those that earlier runs loaded from these files, so that no
// question is needed.
func (o *overlap) isExpected() bool {
	c := o.counter
	return c.Held <= o.loaded && o.loaded <= c.Held+c.Rejected
}

func (o *overlap) tell() i18n.Text {
	c, names := o.counter, plan.ListNames(o.names)
	if c.Held+c.Rejected >= c.Rows && o.isExpected() {
		return i18n.New("The rows of %s are already loaded, so nothing of it is added.", names)
	}
	return i18n.New("%s holds %d of the %d {row|rows} of %s already.", o.target.Place(o.plan.Partition), c.Held, c.Rows, names)
}

// judge decides, after the upload and before its commit, whether the rows that the target already holds call for a question.
func (o *overlap) judge(ctx context.Context) error {
	if err := o.judgeRepeats(ctx); err != nil {
		return err
	}
	switch {
	case o.counter == nil || o.counter.Held == 0:
		return nil
	case o.isExpected() || o.agreed(OnlyNewRows):
		o.notice(o.tell())
		return nil
	case o.isChance():
		o.notice(i18n.New("%s They are few, so they were taken for new rows with the same values, and added.", o.tell()))
		return nil
	}
	return fault.New(fault.Consent, "%s Adding all would double those, so nothing was added.", o.tell()).
		WithFix("Add only the new rows (%s), or all of them (%s). To correct loaded rows, replace the table's rows instead.", i18n.Setting("only_new_rows"), i18n.Setting("add_changed_files")).WithCode(AddChanged)
}

// isCopy reports whether two files share at least half of the smaller file's rows. One is then taken for an edited copy or an
// extract of the other, and not for a file with a few equal rows by chance.
func isCopy(shared, rows, otherRows int64) bool { return 2*shared >= min(rows, otherRows) }

// isChance reports whether the rows found in the target all belong to files that are not copies of a loaded file.
func (o *overlap) isChance() bool {
	for name, held := range o.counter.HeldOf {
		if doubt := o.unrelated[name]; o.related[name] || isCopy(held, doubt.Rows, doubt.LatestRows) {
			return false
		}
	}
	return true
}

func (o *overlap) judgeRepeats(ctx context.Context) error {
	shared, err := o.repeats.Count(ctx)
	var rows int64
	names := map[string]bool{}
	for _, pair := range slices.SortedFunc(maps.Keys(shared), compare.FilePair.Compare) {
		if isCopy(shared[pair], o.unrelated[pair.First].Rows, o.unrelated[pair.Second].Rows) {
			return fault.New(fault.Consent, "%s and %s have %d {row|rows} in common, so one may be an edited copy or an extract of the other. Nothing was added.", pair.First, pair.Second, shared[pair]).
				WithFix("Take one of them away. If the rows of both belong in the table, agree to add changed files.").WithCode(AddChanged)
		}
		rows, names[pair.First], names[pair.Second] = rows+shared[pair], true, true
	}
	if rows > 0 {
		o.notice(i18n.New("%s have %d {row|rows} in common. They are few, so they were taken for new rows with the same values, and added.", plan.ListNames(slices.Sorted(maps.Keys(names))), rows))
	}
	return err
}

// remember adds the loaded rows to the index. An error is ignored: it only makes the next load download more.
func (o *overlap) remember(ctx context.Context) {
	if o.counter != nil && o.result.Written > 0 {
		_ = o.counter.Added(ctx, o.journal().Last, o.result.TargetRows)
	}
}

func (r reviewer) reviewOverlap(ctx context.Context, review *Review) error {
	o, unknown, err := r.openOverlap(ctx, false)
	defer o.close()
	if unknown != nil {
		review.Notices = append(review.Notices, i18n.New("This preview cannot say whether %s holds rows of the file already. %s", r.target.Name, fault.From(unknown).Message))
	}
	if err != nil || o.counter == nil {
		return err
	}
	_, err = r.reader.Look(ctx, r.plan, nil, func(pass *transfer.Pass) {
		pass.Open = func(*transfer.Row) transfer.Sink { return transfer.Sink{Take: func() error { return nil }} }
		o.counter.Watch(pass)
	})
	if review.Overlap = (&Overlap{Rows: o.counter.Rows, Held: o.counter.Held}); o.counter.Held > 0 {
		review.Notices = append(review.Notices, o.tell())
	}
	return err
}
