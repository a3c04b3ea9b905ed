package modeltest

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// judge holds a run to the property, and brings the model's target up to date.
func (r *run) judge(err error) {
	var found rows
	r.shape, found = r.readTarget()
	r.inFull = r.mustCompareInFull() || r.result.ComparedInFull || r.request.Changes != nil
	t := r.target()
	switch {
	case r.crashed:
		r.judgeCrash(found)
	case r.failedAfterWrite():
		r.judgeChecks(found)
		r.crashed = true
		r.judgeCrash(found)
	case err != nil:
		r.judgeRefusal(err)
		t.rows = r.expect(t.starts(), found, "a run that failed changed the target")
	case r.request.Task == engine.Verify:
		t.rows = r.expect(t.starts(), found, "Verify changed the target")
		r.judgeVerified(found)
	default:
		r.judgeSuccess(found)
		r.judgeChecks(found)
	}
	t.shape = r.shape
	r.remember(err)
}

func (r *run) expect(tables []rows, found rows, otherwise string) rows {
	c := closest(tables, found)
	if c.differences() > 0 {
		r.fail("%s%v", otherwise, c)
	}
	return c.matched
}

func (r *run) allOutcomes() (all []rows, refusal string) {
	for _, start := range r.target().starts() {
		outcomes, reason := r.outcomes(start)
		all, refusal = append(all, outcomes...), cmp.Or(refusal, reason)
	}
	return all, refusal
}

func (r *run) judgeSuccess(found rows) {
	outcomes, refusal := r.allOutcomes()
	if len(outcomes) == 0 {
		r.fail("the run should have refused: %s", refusal)
	}
	t := r.target()
	t.rows = r.expect(outcomes, found, "green over wrong rows in mode "+string(r.mode()))
	if r.request.Task == engine.Rebuild {
		for _, id := range r.job.Source.Exclude {
			if t.rows.any(func(kept row) bool { return !kept.origin.foreign && kept.cell(id)[0] != null }) {
				r.fail("Rebuild left values of an excluded column: %s", id)
			}
		}
		isClear := func(kept row) bool { return !kept.origin.foreign && strings.HasPrefix(kept.cell("phone")[0], "p1380") }
		if r.masked("phone", "p1380000000") != "p1380000000" && t.rows.any(isClear) {
			r.fail("Rebuild left clear values of a masked column")
		}
		return
	}
	t.unfinished = nil
	t.changeOrigins(func(o *origin) { o.named, o.released = false, o.released && (o.foreign || r.rekeyed) })
	if r.request.Task == engine.Sync {
		r.judgeReport(found)
		r.judgeMarks(found)
	}
}

// judgeReport checks what a successful run says of itself, and the names of the columns.
func (r *run) judgeReport(found rows) {
	if r.result.Read != r.result.Written+r.result.Unchanged+r.result.Rejected {
		r.fail("the counts do not add up: %+v", r.result.Counts)
	}
	if r.result.Rejected > 0 && r.job.MaxRejects == 0 && r.job.MaxRejectPercent == 0 {
		r.fail("green with rejected rows that the job does not tolerate")
	}
	if r.mode() == spec.Merge && !r.readsDatedFiles() && r.inFull && !r.result.ComparedInFull && r.request.Changes == nil {
		r.fail("the run should have compared every row")
	}
	for _, listed := range r.job.Source.Columns {
		c := r.source.column(columnID(listed.Name))
		loaded, isLoaded := columnOf(r.shape, c.id)
		// A first load that crashed may have left an empty column under the earlier name.
		isNamed := slices.ContainsFunc(r.shape.Columns, func(column plan.TargetColumn) bool {
			return columnID(column.Name) == c.id && (listed.As != "") == strings.HasSuffix(column.Name, aliasSuffix)
		})
		if isLoaded && r.copies(c) && r.result.Written > 0 && !isNamed {
			r.fail("a column has not taken the name that the job gives it: %s", loaded.Name)
		}
	}
	if r.mode() != spec.Window || r.keyed() || r.filtersByDate() || r.job.SkipKeyCheck {
		return
	}
	for _, record := range r.selected() {
		want := r.rowOf(record)
		held := found.in(want.partition())
		lacks := r.isDue(record) && !r.rejects(record) && !held.any(withSerial(want.serial()))
		countsDiffer := len(held) != len(r.fresh().in(want.partition()))
		if lacks && countsDiffer && r.result.State.Health().Difference == nil {
			r.fail("a row is missing and no difference is reported: %v", want)
		}
	}
}

func (r *run) mustCompareInFull() bool {
	days := r.job.RereadDays
	switch {
	case r.job.Updated.Column == "" || r.request.Task != engine.Sync:
		return true
	case days != nil && *days > 0:
		return r.now.Sub(r.lastInFull) > time.Duration(*days+1)*24*time.Hour
	case days != nil || r.job.SkipKeyCheck:
		return false
	}
	return !r.request.Scheduled || !r.scheduledDates[r.date()]
}

// judgeVerified checks that a Verify which passed had nothing to find: a run would have had nothing to change.
func (r *run) judgeVerified(found rows) {
	if r.edited() || r.columnsChanged || r.mode() == spec.Append || len(r.target().unfinished) > 0 {
		return
	}
	r.request.Agreed = []string{engine.ReplaceSnapshot}
	if outcomes, _ := r.allOutcomes(); len(outcomes) > 0 {
		r.expect(outcomes, found, "Verify passed over wrong rows")
	}
}

// judgeCrash checks that each partition holds its old rows or its new rows.
func (r *run) judgeCrash(found rows) {
	t := r.target()
	var outcomes []rows
	if r.request.Task != engine.Verify {
		outcomes, _ = r.allOutcomes()
	}
	tables := slices.Concat(t.starts(), outcomes)
	var now rows
	for _, partition := range union(found.partitions(), t.rows.partitions()) {
		var versions []rows
		for _, table := range tables {
			versions = append(versions, table.in(partition))
		}
		now = append(now, r.expect(versions, found.in(partition), "a crash left a partition neither old nor new")...)
	}
	t.rows, t.unfinished = now, append(t.unfinished, outcomes...)
}

// judgeRefusal keeps the engine from passing by refusing: a run needs a reason to fail.
func (r *run) judgeRefusal(err error) {
	problem := fault.From(err)
	switch {
	case r.peerIsDown && problem.Kind == fault.Network, misfitCheck(err), failedCheck(err) && r.mayStopWrite():
	case problem.Kind == fault.Internal || fault.Retryable(err) || strings.Contains(err.Error(), "ODPS-"):
		r.fail("the run failed for a reason that no person can act on: %v", err)
	case problem.Kind == fault.Consent && r.agreed(problem.Code) && r.asked == problem.Code && r.unchangedSinceRun:
		r.fail("the run asked again what had just been agreed: %v", err)
	case !r.mayRefuse(problem):
		r.fail("the run refused with no cause: %v", err)
	}
}

func (r *run) mayRefuse(problem *fault.Error) bool {
	t := r.target()
	hasForeignRows := t.rows.any(func(held row) bool { return held.origin.foreign })
	hasOpenColumn := slices.ContainsFunc(r.source.columns, func(c *column) bool { return c.undecided })
	hasFraction := slices.ContainsFunc(r.selected(), r.rejects)
	if r.disturbed || r.edited() || hasForeignRows || hasOpenColumn || hasFraction || len(r.selected()) == 0 {
		return true
	}
	if problem.Kind == fault.NotFound && r.source.holdsFiles() && len(r.job.Source.Shards) > 0 {
		// One of the paths may have no file.
		tables := map[string]bool{}
		for _, record := range r.selected() {
			tables[record.table] = true
		}
		return len(tables) < len(sourceTables)
	}
	if r.source.key == noKey && len(r.job.Key) > 0 && strings.Contains(problem.Error(), "the same key") {
		return len(r.fresh()) > len(slices.CompactFunc(r.fresh(), func(a, b row) bool { return a.serial() == b.serial() }))
	}
	// A backup does not know of the partitions that were filled after it.
	if r.restored && problem.Code == engine.OverwriteExisting {
		return true
	}
	isPast := r.date() < r.now.In(r.zone()).AddDate(0, 0, -1).Format(dateLayout)
	switch r.request.Task {
	case engine.Verify:
		return !r.equal || !r.unchangedSinceRun || isPast && r.origin().snapshot
	case engine.Repair, engine.Rebuild:
		return true
	}
	switch r.mode() {
	case spec.Replace:
		replacesKept := t.rows.in(r.partitionFor("")).any(func(held row) bool { return held.origin.mode != spec.Replace })
		return problem.Code == engine.ReplaceSnapshot && isPast && r.origin().snapshot || problem.Code == engine.AcceptLoss && replacesKept
	case spec.Append:
		repeats := problem.Code == engine.RepeatAppend && (len(r.appendIDsOfDate()) > 0 || r.epoch > 0)
		return repeats || r.endOfDate().After(r.now) || problem.Code == engine.AddChanged && r.filesEdited
	case spec.Merge:
		// Only an update time tells whether an earlier date's files are older than what is loaded.
		return r.readsDatedFiles() && r.job.Updated.Column == ""
	case spec.Window:
		hasNewTime := func(held row) bool {
			return r.fresh().in(held.partition()).where(withSerial(held.serial())).any(func(fresh row) bool {
				return !slices.Equal(fresh.cell("born"), held.cell("born"))
			})
		}
		// A row that leaves the stray partition may be another row, if some key is in two partitions.
		movesAway := func(held row) bool {
			return r.fresh().where(withSerial(held.serial())).any(func(fresh row) bool { return fresh.partition() != held.partition() })
		}
		isStray := func(held row) bool { return held.partition() == plan.StrayPartition }
		keysRecur := t.rows.any(func(held row) bool { return !isStray(held) && movesAway(held) })
		mayBeReused := t.rows.any(hasNewTime) || (keysRecur && t.rows.where(isStray).any(movesAway))
		if problem.Code == engine.AcceptLoss && r.keyed() && mayBeReused {
			return true
		}
		// With no key, each partition must come from the files of one date.
		return r.readsDatedFiles() && !r.keyed() && (r.job.Created.Column != "born" || r.job.PartitionBy.Period == spec.Month)
	}
	return false
}

func (h *history) edited() bool { return !reflect.DeepEqual(h.job, h.greenJob) }

// remember notes what later runs are judged by.
func (r *run) remember(err error) {
	t := r.target()
	isSync, wrote := r.request.Task == engine.Sync, err == nil || errors.Is(err, errCrash) || r.crashed
	for _, c := range r.shape.Columns {
		r.everCopied[columnID(c.Name)] = true
	}
	if wrote && r.request.Task != engine.Verify {
		t.reached = r.now
		r.disturbed = r.disturbed || r.edited()
	}
	if wrote && isSync && r.mode() == spec.Append {
		r.attempted[r.appendID()] = true
		t.appended[r.date()] = t.appended[r.date()] || err == nil || len(r.fresh()) == 0
		for _, held := range t.rows {
			t.addedRows[held.serial()], t.appended[held.origin.appendedFor] = true, true
		}
	}
	r.asked, r.equal, r.unchangedSinceRun = "", false, true
	if fault.Is(err, fault.Consent) {
		r.asked = fault.From(err).Code
	}
	// A question is stored just before it is asked, and a crash may come in between.
	if r.asked == engine.AcceptLoss || r.crashed && r.agreed(engine.AcceptLoss) {
		t.changeOrigins(func(o *origin) { o.named = true })
	}
	if err == nil && (r.request.Task == engine.Verify || r.request.Task == engine.Repair) {
		r.lastInFull = r.now
	}
	if err != nil || !isSync {
		return
	}
	// A run that finds no new file has not tried the edits.
	isUntried := r.mode() == spec.Append && r.source.holdsFiles() && r.result.Read == 0 && r.disturbed
	r.greenJob, r.disturbed, r.columnsChanged = cloneJob(r.job), isUntried, false
	r.equal = !r.filtersByDate() && (r.mode() == spec.Replace || r.mode() == spec.Merge && r.inFull)
	if r.request.Scheduled {
		r.scheduledDates[r.date()] = true
	}
	if r.mode() == spec.Window && r.endOfDate().After(r.loadedUntil) && !r.filtersByDate() {
		r.loadedUntil = r.endOfDate()
	}
	if r.mode() != spec.Merge || !r.inFull || r.filtersByDate() {
		return
	}
	if r.result.ComparedInFull {
		r.lastInFull = r.now
	}
	clear(r.unstamped)
	for _, record := range r.source.records {
		r.unstamped[record.serial] = r.rejects(record)
	}
}
