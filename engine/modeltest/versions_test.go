package modeltest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

const historyDays = 30

// TestAHistoryTableEqualsEachDaysSource plays a month of one job in mode history. Its promise is about every date, and
// not just the last, so it has a judge of its own.
func TestAHistoryTableEqualsEachDaysSource(t *testing.T) {
	l := newLane(t)
	for n := range uint64(max(*histories/40, 1)) {
		seed := *firstSeed + n
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			h := newHistory(t, l, seed, &tally{counts: map[string]int{}})
			defer h.dropTables()
			for h.source == nil || h.source.key == noKey || h.readsDatedFiles() {
				h.approvals = plan.Approvals{}
				h.drawSource()
			}
			h.playVersions()
		})
	}
}

func (h *history) playVersions() {
	h.job = spec.Job{
		Name: "job", Mode: spec.History, Key: h.source.keyNames(), AllowEmpty: true, OverwriteExisting: true,
		Source: spec.Source{Connection: "shop", Table: h.path("t0")}, Target: spec.Target{Connection: "warehouse", Table: "ods"},
	}
	h.greenJob = cloneJob(h.job)
	// asOf has the source's rows as the last green run of each date read them.
	asOf := map[string]rows{}
	for range historyDays {
		h.takeBackups()
		h.now = h.now.Add(pick(h, time.Hour, 24*time.Hour, 24*time.Hour, 24*time.Hour, 48*time.Hour))
		for range h.random.IntN(5) {
			h.changeRows()
		}
		// Files and collections have no columns unless they have a row.
		if !h.source.speaksSQL() {
			h.insert("t0", h.now.Add(-time.Hour)).cells["note"] = "some"
		}
		switch h.random.IntN(12) {
		case 0:
			h.restoreBackup()
		case 1:
			h.harmIndex()
		}
		r := h.runVersions(h.now)
		for h.crashed {
			if h.chance(30) {
				h.changeRows()
				h.insert("t0", h.now.Add(-time.Hour)).cells["note"] = "some"
			}
			r = h.runVersions(h.now)
		}
		require.NoError(h.t, r.err, "%v", h.story.lines)
		asOf[r.date()] = r.fresh()
		if dates := slices.Sorted(maps.Keys(asOf)); h.chance(15) && len(r.found) > 0 && dates[0] < r.found.lastStart() {
			first, _ := time.ParseInLocation(dateLayout, dates[0], h.zone())
			if r = h.runVersions(first.AddDate(0, 0, 1)); !h.crashed && !fault.Is(r.err, fault.Invalid) {
				h.fail("an earlier date was not refused: %v", r.err)
			}
		}
		h.judgeVersions(asOf, r.found)
	}
}

type versionsRun struct {
	*run
	err   error
	found rows
}

func (h *history) runVersions(at time.Time) versionsRun {
	r := versionsRun{run: &run{history: h, request: h.complete(engine.Request{Task: engine.Sync, ScheduledAt: at})}}
	h.say("RUN for %s", r.date())
	r.result, r.err = h.execute(r.request)
	h.say("  %v", r.err)
	r.shape, r.found = h.readTarget()
	return r
}

func (all rows) lastStart() (last string) {
	for _, version := range all {
		last = max(last, version.cell(plan.StartDate)[0])
	}
	return last
}

func (h *history) judgeVersions(asOf map[string]rows, versions rows) {
	for _, version := range versions {
		if version.cell(plan.StartDate)[0] > version.partition() {
			h.fail("a version ends before it begins: %v", version)
		}
	}
	for date, want := range asOf {
		var then rows
		for _, version := range versions {
			if version.cell(plan.StartDate)[0] <= date && date <= version.partition() {
				version.cells, version.partitions = maps.Clone(version.cells), []string{""}
				delete(version.cells, plan.StartDate)
				then = append(then, version)
			}
		}
		if c := compare(want, then); c.differences() > 0 {
			h.fail("the table as of %s is not that day's source%v", date, c)
		}
	}
}

// judgeMarks checks that a merge which succeeded has marked just the rows that the source lacks.
func (r *run) judgeMarks(found rows) {
	if r.job.Deletes != spec.MarkDeleted || r.mode() != spec.Merge {
		return
	}
	key := r.source.keyNames()
	if len(r.job.Key) > 0 {
		key = r.job.Key
	}
	for _, held := range found {
		at := slices.IndexFunc(r.selected(), func(one record) bool {
			return !slices.ContainsFunc(key, func(name string) bool { return r.value(one, columnID(name)) != held.cell(columnID(name))[0] })
		})
		isExempt := r.source.holdsFiles() && r.result.Rejected > 0 || at >= 0 && r.rejects(r.selected()[at])
		if held.isMarked != (at < 0) && !isExempt {
			text, _ := json.Marshal(r.selected())
			r.fail("a row's mark is %t: %v; the source has %s", held.isMarked, held, text)
		}
	}
}
