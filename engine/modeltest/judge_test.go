package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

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
	r.judgeLoss(found)
	r.judgeSoleValues(found)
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
	t.rows = t.rows.changed(func(held *row) {
		held.origin.named, held.origin.released = false, held.origin.released && (held.origin.foreign || r.isDisplaced(*held))
	})
	if r.request.Task == engine.Sync {
		r.judgeReport(found)
		r.judgeMarks(found)
		r.judgeRejects(found)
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
	if r.mode() == spec.Window && !r.keyed() {
		r.judgeKeylessDifferences(found)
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
	if r.editedRows() || r.columnsChanged || r.mode() == spec.Append || len(r.target().unfinished) > 0 {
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

// remember notes what later runs are judged by.
func (r *run) remember(err error) {
	t := r.target()
	isSync, wrote := r.request.Task == engine.Sync, err == nil || errors.Is(err, errCrash) || r.crashed
	for _, c := range r.shape.Columns {
		r.everCopied[columnID(c.Name)] = true
	}
	if wrote && r.request.Task != engine.Verify {
		t.reached = r.now
		r.disturbed = r.disturbed || r.editedRows()
		for _, c := range r.source.columns {
			_, isLoaded := columnOf(r.shape, c.id)
			t.leftOut[c.id] = t.leftOut[c.id] || isLoaded && !r.copies(c)
		}
	}
	switch {
	case wrote && isSync && r.mode() == spec.Append:
		r.rememberAppend(err == nil)
	case wrote && r.mode() != spec.Append, r.shape.Name == "":
		clear(t.addedFiles)
	}
	r.asked, r.equal, r.unchangedSinceRun = "", false, true
	if fault.Is(err, fault.Consent) {
		r.asked = fault.From(err).Code
	}
	for _, c := range r.source.columns {
		if isSync && (err == nil || c.dropped && r.asked == plan.ColumnGone) {
			c.seenGone = c.dropped
		}
	}
	// A question is stored just before it is asked, and a crash may come in between.
	if r.asked == engine.AcceptLoss || r.crashed && r.agreed(engine.AcceptLoss) {
		r.rememberNamedLoss()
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
	r.justRestored = false
	r.equal = !r.filtersByDate() && (r.mode() == spec.Replace || r.mode() == spec.Merge && r.inFull)
	if r.request.Scheduled {
		r.scheduledDates[r.date()] = true
	}
	if r.mode() == spec.Window && r.endOfDate().After(r.loadedUntil) && !r.filtersByDate() && r.request.Changes == nil {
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

// rememberNamedLoss notes which rows a person may agree to lose: those of the partitions that the stored question names.
func (r *run) rememberNamedLoss() {
	var state engine.State
	require.NoError(r.t, json.Unmarshal(r.state, &state))
	if state.Target.Asked == nil {
		return
	}
	t, named := r.target(), map[string]bool{}
	t.lossNamed = 0
	for partition, count := range state.Target.Asked.Rows {
		t.lossNamed += count
		// A full copy names its partition as column=value.
		named[partition[strings.LastIndex(partition, "=")+1:]] = true
	}
	t.changeRows(func(held *row) {
		held.origin.named = slices.ContainsFunc(held.partitions, func(partition string) bool { return named[partition] })
	})
}

// judgeLoss checks that a run which was allowed a loss gave up no more rows than its question had counted.
func (r *run) judgeLoss(found rows) {
	t := r.target()
	lost := t.rows.where(func(old row) bool {
		return old.origin.named && old.origin.kept && !old.origin.foreign && !found.any(withSerial(old.serial()))
	})
	if r.agreed(engine.AcceptLoss) && len(t.unfinished) == 0 && int64(len(lost)) > t.lossNamed {
		r.fail("the question named %d rows, and the run lost:%v", t.lossNamed, lost)
	}
}
