package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// partitionsPerStatement is how many partitions one INSERT may write. It is below each limit that MaxCompute documents for dynamic
// partitions.
const partitionsPerStatement = 500

// run holds everything about one attempt to run a job. Only one goroutine at a time touches its state and result.
type run struct {
	Request
	state  State
	result Result
	log    report.Log
	// declared is the job with its defaults, before its mode and units are resolved.
	declared spec.Job

	slot   *slot
	target *publish.Target
	source source.Source
	table  plan.SourceTable
	plan   *plan.Plan
	mode   mode.Mode
	reader *transfer.Reader
	// wanted is the contract (see package contract) that this run writes under, and edit says how it differs from the stored
	// contract. owners says who owns each partition after that edit. The contract and the owners are stored with the run's first
	// write.
	wanted contract.Contract
	edit   contract.Edit
	owners owners
	// edits counts the marker tables that editMarkers has made for this target, including the one that this run makes.
	edits int
	// reason says why mode auto chose as it did.
	reason   i18n.Text
	files    fileSelection
	found    foundColumns
	profiler *profiler
	// checks is nil if the job has no quality checks. streams is set if the run's task was Stream, which is otherwise run as Sync.
	checks  *check.Suite
	streams bool
	// comparedFor is set to the business date once this run has compared every row for that date.
	comparedFor string
}

func newRun(request Request) (*run, error) {
	if request.Source.Driver().Uploads {
		request.Job.Source = request.State.WithEarlierRules(request.Job.Source)
	}
	if err := request.Job.Validate(); err != nil {
		return nil, err
	}
	state, err := request.State.clone()
	if err != nil {
		return nil, err
	}
	r := &run{Request: request, state: state, log: report.Log{Observer: cmp.Or(request.Observer, report.Silent)}}
	r.slot = &slot{Host: request.Host, usage: &report.Meter{}}
	r.Job, r.Source, r.Target = r.Job.WithDefaults(), r.Source.WithDefaults(), r.Target.WithDefaults()
	r.streams = r.Task == Stream
	if r.Task == "" || r.Task == Stream {
		r.Task = Sync
	}
	r.Tuning.RetryDelay = cmp.Or(r.Tuning.RetryDelay, time.Second)
	if r.Now == nil {
		r.Now = time.Now
	}
	if r.ScheduledAt.IsZero() {
		r.ScheduledAt = r.Now()
	}
	r.ScheduledAt = r.ScheduledAt.In(r.Job.Zone(r.Source, r.Target))
	if err := r.Job.ValidateOn(r.Source); err != nil && r.Task != CleanUp {
		return nil, err
	}
	if r.Source.Driver().Events {
		if err := (events{r}).admit(); err != nil {
			return nil, err
		}
	}
	r.result.Mode, r.declared = r.Job.Mode, r.Job
	r.Job.Overlap = overlapForPeers(r.Job.Overlap, r.Source, r.ScheduledAt.Year())
	r.state.bind(r.Job, r.Source, r.ScheduledAt.Location())
	return r, check.Validate(r.Job, r.ScheduledAt)
}

// Run carries out one attempt at a run. Repeating it after any failure or crash is safe.
func Run(ctx context.Context, request Request) (Result, error) {
	r, err := newRun(request)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	if err = r.openTarget(); err == nil {
		err = r.execute(ctx)
	}
	checker{r}.announce()
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	if err == nil {
		r.recordSuccess()
	}
	r.result.MustStore = err == nil || load.Acknowledge(err)
	r.result.State, r.result.Usage, r.result.FileBytes = r.state, r.slot.usage.Usage(), r.files.bytesRead.Load()
	return r.result, err
}

// recordSuccess makes the changes to the state that the caller stores together with the run's success, and that no earlier save may
// have.
func (r *run) recordSuccess() {
	// A finished append stays "unreported" until now, so that a retry does not add its rows again.
	if r.Task == Sync || r.Task == Repair {
		r.journal().Report(r.ScheduledAt)
	}
	// If the date's full comparison were recorded earlier, a retry could read only recent changes, and the date's first green run
	// would not have compared every row.
	r.state.Target.Progress.ComparedFor = cmp.Or(r.comparedFor, r.state.Target.Progress.ComparedFor)
}

func (r *run) execute(ctx context.Context) error {
	if r.Job.Mode == spec.SQL {
		return script{r}.execute(ctx)
	}
	if err := r.stopEarlierRuns(ctx); err != nil {
		return err
	}
	if r.Task == CleanUp {
		r.journal().Discard(&r.state.Pending)
		return cmp.Or(r.indexes().drop(r.state.Target.Name), r.target.DropLeftovers(ctx))
	}
	r.log.Step(i18n.New("Plan"))
	err := r.prepare(ctx, false)
	if errors.Is(err, errNothingNew) {
		err = direct{r}.finishNothingNew(ctx)
	} else if err == nil {
		err = r.executeTask(ctx)
	}
	r.cleanUp(ctx, err)
	if err == nil && r.Task == Sync {
		err = checker{r}.conclude(ctx)
	}
	if err == nil {
		r.notice(countNotices(r.result.Counts, r.Source.Driver().Events)...)
		r.notice(lingeringNotices(r.wanted, r.result.Lingering)...)
	}
	return err
}

func (r *run) executeTask(ctx context.Context) (err error) {
	if r.Task != Rebuild {
		r.notice(r.plan.Notices...)
	}
	for _, remark := range r.plan.Remarks {
		r.log.Log(Info, remark)
	}
	if err := checkMasksFit(r.plan, r.Task); err != nil {
		return err
	}
	if r.Task == Sync {
		r.notice(r.profiler.followedNotices(r.table, r.Approvals)...)
	}
	existed := r.plan.Exists
	switch r.Task {
	case Verify, Repair:
		err = verifier{r}.verify(ctx)
	case Scan:
		err = r.scan(ctx)
	case Rebuild:
		err = rebuild(ctx, r)
	default:
		err = r.write(ctx)
	}
	if !existed && r.plan.Exists && r.Source.Type.HoldsFiles() && fault.Is(err, fault.Data) {
		files{r}.dropNewTable(ctx)
	}
	r.announceFound()
	return err
}

// write makes the target hold the source's rows, in the way of the job's mode.
func (r *run) write(ctx context.Context) error {
	r.notice(r.edit.Warnings...)
	err := cmp.Or(checker{r}.watch(), consent{r}.toDate(), consent{r}.toEdit(ctx))
	if err == nil {
		err = editMarkers{r}.update(ctx)
	}
	if err == nil {
		err = r.load(ctx)
	}
	if errors.Is(err, rowindex.ErrDamaged) {
		r.log.Warn("The row index is damaged, so it is made again from the target.")
		r.journal().Discard(&r.state.Pending)
		if err = r.indexes().drop(r.state.Target.Name); err == nil {
			err = r.load(ctx)
		}
	}
	if err == nil {
		r.profiler.record(&r.wanted, r.state.Target.Contract)
		r.noteReplaced(ctx)
		r.recordWrite()
		r.result.Lingering = r.state.lingering(r.wanted, r.plan)
		if r.Source.Driver().Uploads {
			logExposed(r.log, r.state.Exposures(&r.profiler.screen, r.Job.Source, r.Source.Protect))
		}
		// A column that is excluded now, but whose old values are still in the target, stays on the list so that Rebuild can find
		// it.
		r.state.Target.Loaded = slices.Concat(r.plan.Loads(), r.plan.Lingering)
	}
	return err
}

func (r *run) load(ctx context.Context) error {
	switch {
	case r.mode.Compares():
		return (&merger{run: r}).sync(ctx)
	case r.Source.Driver().Events:
		return events{r}.append(ctx)
	case r.mode.Adds:
		return direct{r}.append(ctx)
	}
	return direct{r}.overwrite(ctx)
}

// recordWrite puts the new contract and partition owners into the state. It is called just before the first write: a run that fails
// earlier has changed nothing, and a run that fails later may have left rows under the new contract.
func (r *run) recordWrite() {
	known := &r.state.Target
	r.profiler.record(&r.wanted, known.Contract)
	known.Contract, known.Partitions, known.Edits, known.Asked = new(r.wanted), r.owners, max(known.Edits, r.edits), nil
	known.Adopted = known.Adopted || !known.Created && consent{r}.mayAdopt()
	known.Covered = max(r.covered(), r.coveredDate())
	for _, column := range r.plan.Loads() {
		if times := r.Approvals.Nulls(column.Source); times > 0 && r.Source.Driver().Declared {
			if known.SpentNulls == nil {
				known.SpentNulls = map[string]int{}
			}
			known.SpentNulls[strings.ToLower(column.Source)] = times
		}
		// The first write fixes a column's type.
		if !slices.ContainsFunc(known.Loaded, func(old plan.LoadedColumn) bool { return old.Target == column.Target }) {
			known.Loaded = append(known.Loaded, column)
		}
	}
	files{r}.record()
}

// covered returns the latest business date whose rows may be in the target although the ledger of appends does not list that date.
// For example, after an append's filter is edited, the old filter may already have picked the rows of any date up to the last run.
func (r *run) covered() string {
	known := r.state.Target
	latest := known.Journal.Ledger.LatestDate(r.plan.Zone)
	if next, err := params.ScheduledFor(latest, r.plan.Zone); r.edit.NewHours && err == nil {
		// The last hours that were added may belong to the next date.
		return max(known.Covered, next.Format(params.DateLayout))
	}
	if r.edit.NewFilter {
		return max(known.Covered, latest)
	}
	return known.Covered
}

// coveredDate returns the latest business date whose rows this run may load without entering the date in the ledger. If the job
// later becomes an append, it must ask before it adds a date up to this one. The result is empty if the ledger records everything.
func (r *run) coveredDate() string {
	switch {
	case r.Source.Driver().Uploads, r.mode.Adds && (r.Source.Type.HoldsFiles() || r.Job.FiltersByDate()):
		return ""
	case r.mode.KeyInPartition && r.Job.Changes == "" && (r.Source.Type.HoldsFiles() || !r.Job.FiltersByDate()):
		end := plan.OwnPeriod(r.Job.PartitionBy.Period, r.ScheduledAt, r.Scheduled).To
		return time.Unix(end-1, 0).UTC().Format(params.DateLayout)
	case r.Job.FiltersByDate() && (r.Source.Type.HoldsFiles() || r.mode.Overwrites):
		return params.BusinessDate(r.ScheduledAt)
	}
	return r.Now().In(r.plan.Zone).Format(params.DateLayout)
}

// scan converts every row as a run would, and reports all that would be rejected rather than stopping at the first.
func (r *run) scan(ctx context.Context) error {
	tasks, err := r.reader.Split(ctx, r.plan, nil)
	if err != nil {
		return err
	}
	r.log.Step(i18n.New("Read the source"))
	if r.result.Counts, err = r.reader.Scan(ctx, tasks); err == nil {
		r.log.Info("%d {row|rows} can be loaded. Nothing was written.", r.result.Read-r.result.Rejected)
	}
	return err
}

// stopEarlierRuns makes sure that no statement of an interrupted run can still change the target.
func (r *run) stopEarlierRuns(ctx context.Context) error {
	if err := (script{r}).setAside(ctx); err != nil || r.state.Pending.Swap == nil {
		return err
	}
	return finishSwap(ctx, r)
}

// cleanUp drops the staging tables that no later run will need. It does so even if this run was cancelled.
func (r *run) cleanUp(ctx context.Context, outcome error) {
	// A first load that has staged some slices is kept for the next run to resume, unless the error would only come again.
	isFinal := fault.Is(outcome, fault.Data) || fault.Is(outcome, fault.Consent) || fault.Is(outcome, fault.Invalid)
	current := r.journal().Current
	isStaging := current != nil && current.Phase == load.Staging
	if isStaging && r.Task.writes() && (isFinal || !current.IsResumable()) {
		r.journal().Discard(&r.state.Pending)
	}
	ctx, cancel := publish.CleanupContext(ctx)
	defer cancel()
	if err := r.target.DropLeftovers(ctx); err != nil {
		r.notice(i18n.New("A staging table could not be dropped; the next run will try again. %s", fault.From(err).Message))
	} else if r.state.Target.Scrubbed != nil {
		if r.state.Target.Scrubbed = nil; r.profiler != nil && r.Task != Rebuild {
			r.result.Lingering = r.state.lingering(r.wanted, r.plan)
		}
	}
}

func (r *run) journal() *load.Journal { return &r.state.Target.Journal }

func (r *run) close() {
	if r.checks != nil {
		r.checks.Close()
	}
	if r.source != nil {
		_ = r.source.Close()
	}
}

// save stores the state. It fails if the attempt has lost its lease, so a successful save proves that it may still write.
func (r *run) save(ctx context.Context) error {
	if r.Save == nil {
		return ctx.Err()
	}
	state, err := r.state.clone()
	if err != nil {
		return err
	}
	return r.Save(ctx, state)
}

// newLoad makes the record of this run's write, and notes the source's clock as the time of reading.
func (r *run) newLoad(ctx context.Context) (*load.Load, error) {
	readAt, err := r.source.Now(ctx)
	r.result.ReadAt = readAt
	return load.New(r.input(), readAt), err
}

func (r *run) input() load.Input {
	id := load.InputID(r.Source.Database, r.Job.Source.Tables(), r.filter(), r.plan.Partition, r.Job.Params)
	return load.Input{ScheduledAt: r.ScheduledAt, ID: id, Files: r.files.delivery}
}

func (r *run) notice(texts ...i18n.Text) {
	for _, text := range texts {
		r.result.Notices = append(r.result.Notices, text)
		r.log.Log(Warn, text)
	}
}

// noticeShrinking warns when the target loses over half of its rows in one run. That may be right, but it more often means that the
// source is incomplete, as during a restore.
func (r *run) noticeShrinking(before, after int64) {
	if after*2 < before {
		r.result.Shrank = true
		r.notice(i18n.New("%s went from %d rows to %d in this run. Check that the source is complete.", r.target.Place(r.plan.Partition), before, after))
	}
}
