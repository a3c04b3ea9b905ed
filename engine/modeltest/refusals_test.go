package modeltest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// judgeRefusal keeps the engine from passing by refusing: a run needs a reason to fail.
func (r *run) judgeRefusal(err error) {
	problem := fault.From(err)
	switch {
	case r.peerIsDown && problem.Kind == fault.Network, failedCheck(err) && r.mayStopWrite():
	case misfitCheck(err) && !r.copies(r.source.column("note")):
	case problem.Kind == fault.Internal || fault.Retryable(err) || strings.Contains(err.Error(), "ODPS-"):
		r.fail("the run failed for a reason that no person can act on: %v", err)
	case problem.Kind == fault.Consent && r.agreed(problem.Code) && r.asked == problem.Code && r.unchangedSinceRun:
		r.fail("the run asked again what had just been agreed: %v", err)
	case r.asksOfNothing(problem), !r.mayRefuse(problem):
		r.fail("the run refused with no cause: %v", err)
	}
}

// asksOfNothing reports whether a question is about something that is not so, which no edit or disturbance excuses.
func (r *run) asksOfNothing(problem *fault.Error) bool {
	isEmpty := len(slices.Concat(r.target().starts()...)) == 0
	switch problem.Code {
	case engine.AllowEmpty:
		return isEmpty || len(r.fresh()) > 0
	case engine.AcceptLoss, engine.OverwriteExisting:
		return isEmpty
	case engine.ReplaceSnapshot:
		return isEmpty || !r.isPast()
	}
	return false
}

// mayRefuse does not predict how a run takes an edit or a disturbance, so those excuse any refusal until a run has succeeded.
func (r *run) mayRefuse(problem *fault.Error) bool {
	hasForeignRows := r.target().rows.any(func(held row) bool { return held.origin.foreign })
	hasOpenColumn := slices.ContainsFunc(r.source.columns, func(c *column) bool { return c.undecided })
	switch {
	case r.disturbed || r.editedRows():
		return true
	case hasForeignRows && problem.Kind == fault.Consent, hasOpenColumn && problem.Code == plan.ColumnGone:
		return true
	case problem.Code == engine.AcceptLoss && r.target().rows.any(r.holdsSoleValues):
		return true
	case problem.Kind == fault.Data && slices.ContainsFunc(r.selected(), r.rejects):
		return true
	case problem.Code == engine.AllowEmpty, len(r.selected()) == 0 && !r.source.speaksSQL():
		return true
	case problem.Kind == fault.NotFound && r.source.holdsFiles() && len(r.job.Source.Shards) > 0:
		// One of the paths may have no file.
		tables := map[string]bool{}
		for _, record := range r.selected() {
			tables[record.table] = true
		}
		return len(tables) < len(sourceTables)
	case r.source.key == noKey && len(r.job.Key) > 0 && strings.Contains(problem.Error(), "the same key"):
		return len(r.fresh()) > len(slices.CompactFunc(r.fresh(), func(a, b row) bool { return a.serial() == b.serial() }))
	// A backup does not know of the partitions that were filled after it.
	case r.restored && problem.Code == engine.OverwriteExisting:
		return true
	case r.request.Task == engine.Sync:
		return r.modeMayRefuse(problem)
	case r.request.Task == engine.Rebuild, r.shape.Name == "", r.isPast() && r.origin().snapshot:
		return true
	case r.request.Task == engine.Verify:
		return !r.equal || !r.unchangedSinceRun
	}
	replacesKeyless := r.mode() == spec.Window && !r.keyed() && problem.Code == engine.AcceptLoss
	return r.mode() == spec.Append || replacesKeyless || r.modeMayRefuse(problem)
}

func (r *run) modeMayRefuse(problem *fault.Error) bool {
	held := r.target().rows
	if problem.Code == engine.AcceptLoss && r.mayAskOfReusedKeys() {
		return true
	}
	switch r.mode() {
	case spec.Replace:
		isKept := func(old row) bool { return old.origin.mode != spec.Replace || r.holdsGoneValues(old) }
		replacesKept := held.in(r.partitionFor("")).any(isKept)
		return problem.Code == engine.ReplaceSnapshot && r.origin().snapshot || problem.Code == engine.AcceptLoss && replacesKept
	case spec.Append:
		repeats := problem.Code == engine.RepeatAppend && (r.repeatsAnAppend() || r.everEdited)
		// An interrupted run may have added the date from another table or filter.
		wasOtherInput := problem.Kind == fault.Data && r.target().interrupted[r.date()] && r.everEdited
		return repeats || wasOtherInput || r.endOfDate().After(r.now) || problem.Code == engine.AddChanged && r.filesEdited
	case spec.Merge:
		return problem.Code == engine.AcceptLoss && r.mayAskOfVersions()
	}
	if r.keyed() {
		// A query does not promise that its key is unique, so an earlier date may have an older version of a row.
		isBehind := r.job.Source.Query != "" && r.filtersByDate() && r.isPast() && strings.Contains(problem.Error(), "later date")
		return problem.Code == engine.AcceptLoss && (r.keysMayBeReused() || isBehind)
	}
	// With no key, each partition must come from the files of one date.
	return problem.Kind == fault.Data && r.readsDatedFiles() && (r.job.Created.Column != "born" || r.job.PartitionBy.Period == spec.Month)
}

// keysMayBeReused reports whether a window would replace a row by one with another creation time, which may be another row.
func (r *run) keysMayBeReused() bool {
	held, created := r.target().rows, r.job.Created.Column
	hasNewTime := func(old row) bool {
		return r.fresh().in(old.partition()).where(withSerial(old.serial())).any(func(fresh row) bool {
			return !slices.Equal(fresh.cell(created), old.cell(created))
		})
	}
	// A row that leaves the stray partition is in doubt only if some other key is in two partitions.
	movesAway := func(old row) bool {
		return r.fresh().where(withSerial(old.serial())).any(func(fresh row) bool { return fresh.partition() != old.partition() })
	}
	isStray := func(old row) bool { return old.partition() == plan.StrayPartition }
	keysRecur := held.any(func(old row) bool { return !isStray(old) && movesAway(old) })
	return held.any(hasNewTime) || (keysRecur && held.where(isStray).any(movesAway))
}

func (h *history) edited() bool { return !reflect.DeepEqual(h.job, h.greenJob) }

// editedRows is like edited, but leaves out the settings that only say when and how fast a job runs.
func (h *history) editedRows() bool { return !decideSameRows(h.job, h.greenJob) }

func decideSameRows(a, b spec.Job) bool {
	if a.Validate() != nil || b.Validate() != nil {
		return reflect.DeepEqual(a, b)
	}
	a.Name, a.Description, a.Category, a.Owner, a.Priority = b.Name, b.Description, b.Category, b.Owner, b.Priority
	a.Schedule, a.After, a.AfterPrevious, a.Paused, a.Retries = b.Schedule, b.After, b.AfterPrevious, b.Paused, b.Retries
	a.Timeout, a.Deadline, a.Latency = b.Timeout, b.Deadline, b.Latency
	a.Parallelism, a.RateLimit, a.Compression = b.Parallelism, b.RateLimit, b.Compression
	a.Overlap, a.RereadDays, a.SkipKeyCheck = b.Overlap, b.RereadDays, b.SkipKeyCheck
	return reflect.DeepEqual(a, b)
}
