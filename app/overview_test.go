package app

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const nightly = `schedule: "0 2 * * *"`

func refused(table string) error {
	return fault.New(fault.Permission, "No job writes the table %s.", table)
}

// groups writes each group of an overview as its standing and its jobs.
func (w *team) groups(date string) (Overview, []string) {
	overview, err := w.Days().Overview(w.ctx, date)
	require.NoError(w.t, err)
	var groups []string
	for _, group := range overview.Groups {
		line := string(group.Standing) + ":"
		for _, job := range group.Jobs {
			line += " " + job.Job
		}
		groups = append(groups, line)
	}
	return overview, groups
}

func TestTheOverviewSaysWhatKeepsYesterdayFromBeingComplete(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		for _, name := range []string{"fine", "a", "b", "rows", "noted", "busy", "resumed"} {
			w.add(name, nightly)
		}
		w.add("slow", nightly+", deadline: 1h")
		w.add("follower", "after: a")
		w.add("evening", `schedule: "0 20 * * *"`)
		w.add("sunday", `schedule: "0 2 * * 0"`)
		w.add("by-hand", "")
		w.ends("a", engine.Result{}, refused("a"))
		w.ends("b", engine.Result{}, refused("b"))
		w.ends("rows", engine.Result{}, fault.New(fault.Data, "No job writes the table %s.", "row-marker"))
		w.ends("noted", engine.Result{Notices: []i18n.Text{i18n.Raw("look")}, ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "age", Kind: plan.Added}}}, nil)
		w.hangs("slow")
		w.hangs("busy")
		require.NoError(t, w.Jobs().SetPaused(w.ctx, "resumed", true))
		w.pass(9 * time.Hour)
		require.NoError(t, w.Jobs().SetPaused(w.ctx, "resumed", false))
		w.settle(2)

		overview, groups := w.groups("")
		require.Equal(t, []string{"failed: a b", "failed: rows", "late: slow", "missing: resumed", "waiting: follower", "running: busy", "upcoming: evening", "notices: noted"}, groups)
		due, loaded := overview.Due()
		require.Equal(t, []any{"20240310", false, 10, 2, 2}, []any{overview.Date, overview.Complete, due, loaded, overview.Counts[NotDue]})
		require.Equal(t, "Its deadline was 2024-03-11 03:00 +00:00, and it is still running.", overview.Groups[2].Jobs[0].Cause.String())
		require.Contains(t, overview.Groups[4].Jobs[0].Cause.String(), "The upstream job a did not succeed")
		require.Contains(t, overview.Undecided[0].Cause.String(), "age")

		require.Contains(t, overview.Groups[1].Jobs[0].Cause.String(), "row-marker")
		viewed, err := w.Days().Overview(WithPerson(t.Context(), models.Person{Role: models.Viewer}), "")
		require.NoError(t, err)
		require.NotContains(t, viewed.Groups[1].Jobs[0].Cause.String(), "row-marker")

		w.outcomes.Clear()
		for _, group := range []int{0, 1, 3} {
			started, err := w.Days().RunGroup(w.ctx, GroupOfDate{Key: overview.Groups[group].Key})
			require.NoError(t, err)
			require.Len(t, overview.Groups[group].Jobs, started)
		}
		w.settle(2)
		_, groups = w.groups("20240310")
		require.Equal(t, []string{"late: slow", "running: busy", "upcoming: evening", "notices: noted"}, groups)
		_, err = w.Days().RunGroup(w.ctx, GroupOfDate{Key: overview.Groups[0].Key})
		requireKind(t, fault.NotFound, err)

		before, _ := w.groups("20240301")
		require.Equal(t, map[Standing]int{Loaded: 0, NotDue: 12}, before.Counts)
	})
}

func TestTheOverviewCountsAsNotDueWhatTheGridDoes(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		for _, job := range [][2]string{
			{"evening", `schedule: "0 20 * * *"`}, {"child", "after: evening"}, {"grandchild", "after: child"},
			{"paused", nightly + ", paused: true"}, {"below-paused", "after: paused"}, {"paused-child", "after: evening, paused: true"},
			{"idle", ""}, {"below-idle", "after: idle"}, {"below-both", "after: [idle, grandchild]"}, {"failed", ""}, {"busy", ""},
		} {
			w.add(job[0], job[1])
		}
		w.ends("failed", engine.Result{}, refused("f"))
		w.run("failed", "")
		w.hangs("busy")
		_, err := w.Runs().Start(w.ctx, "busy", RunRequest{})
		require.NoError(t, err)
		w.settle(1)

		overview, groups := w.groups("")
		require.Equal(t, []string{"failed: failed", "running: busy", "upcoming: below-both child evening grandchild"}, groups)
		grid, err := w.Days().Grid(w.ctx, GridQuery{DateRange: DateRange{Days: 1}})
		require.NoError(t, err)
		counts := map[Standing]int{Loaded: 0}
		for _, row := range grid.Items {
			counts[row.Cells[0].Standing]++
		}
		require.Equal(t, counts, overview.Counts)
	})
}

func TestOneFailedHourKeepsItsDateIncomplete(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("hourly", `schedule: "0 1-3 * * *", mode: append, target: {partition: "h=$[yyyymmddhh24]"}`)
		w.add("mirror", `schedule: "0 1-3 * * *", mode: replace`)
		for hour := 1; hour <= 3; hour++ {
			if w.outcomes.Clear(); hour == 2 {
				w.ends("hourly", engine.Result{}, refused("h"))
				w.ends("mirror", engine.Result{}, refused("m"))
			}
			w.pass(time.Hour)
			w.settle(0)
		}
		overview, groups := w.groups("")
		require.Equal(t, []string{"failed: hourly"}, groups)
		_, err := w.Days().RunGroup(w.ctx, GroupOfDate{Key: overview.Groups[0].Key})
		require.NoError(t, err)
		w.settle(0)
		overview, _ = w.groups("")
		require.True(t, overview.Complete)
		volumes, err := w.Days().Volumes(w.ctx, "hourly", DateRange{Days: 1})
		require.NoError(t, err)
		require.EqualValues(t, 300, volumes[0].RowsWritten)
	})
}

func TestYesterdayIsEachZonesOwn(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("west", "")
		w.add("west2", "")
		w.add("east", "source: {connection: shanghai}")
		w.pass(20 * time.Hour)
		w.ends("east", engine.Result{}, refused("e"))
		w.run("east", "")
		w.run("west", "")
		overview, groups := w.groups("")
		require.Equal(t, []string{"failed: east"}, groups)
		require.Equal(t, []any{"20240310", "20240311", 1}, []any{overview.Date, overview.Groups[0].Jobs[0].Date, overview.Counts[Loaded]})
	})
}

func TestTheGridTellsNeverRanFromFailed(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("daily", nightly)
		w.add("mirror", nightly+", mode: replace")
		w.add("quiet", "")
		w.ends("daily", engine.Result{}, refused("d"))
		w.pass(9 * time.Hour)
		w.settle(0)
		w.outcomes.Clear()
		require.NoError(t, w.Jobs().SetPaused(w.ctx, "daily", true))
		w.pass(24 * time.Hour)
		w.settle(0)
		require.NoError(t, w.Jobs().SetPaused(w.ctx, "daily", false))
		w.pass(48 * time.Hour)
		w.settle(0)
		w.run("daily", "20240313")

		grid, err := w.Days().Grid(w.ctx, GridQuery{DateRange: DateRange{Days: 5}})
		require.NoError(t, err)
		rows := map[string]string{}
		for _, row := range grid.Items {
			for _, cell := range row.Cells {
				rows[row.Job] += " " + string(cell.Standing)
			}
		}
		require.Equal(t, []string{"20240309", "20240310", "20240311", "20240312", "20240313"}, grid.Dates)
		require.Equal(t, map[string]string{
			"daily":  " not_due failed missing loaded loaded",
			"mirror": " not_due loaded loaded covered loaded",
			"quiet":  " not_due not_due not_due not_due not_due",
		}, rows)
		grid, err = w.Days().Grid(w.ctx, GridQuery{Migration: "another"})
		require.NoError(t, err)
		require.Empty(t, grid.Items)
		grid, err = w.Days().Grid(w.ctx, GridQuery{Troubled: true})
		require.NoError(t, err)
		require.Len(t, grid.Items, 1)

		totals, err := w.Days().Totals(w.ctx, DateRange{Days: 2})
		require.NoError(t, err)
		require.Equal(t, []int64{100, 200}, []int64{totals[0].RowsWritten, totals[1].RowsWritten}, "a date that is run again counts once")
		_, err = w.Days().Grid(w.ctx, GridQuery{DateRange: DateRange{Days: MaxDays + 1}})
		requireKind(t, fault.Invalid, err)
	})
}

func TestUnusualDays(t *testing.T) {
	for name, c := range map[string]struct {
		rows []int64
		want []int
	}{
		"a drop and a spike":  {[]int64{100, 110, 90, 100, 105, 0, 100, 950}, []int{5, 7}},
		"too little history":  {[]int64{100, 100, 100, 100, 0}, nil},
		"a first load":        {[]int64{1e6, 100, 100, 100, 100, 100}, nil},
		"a tiny table":        {[]int64{1, 2, 1, 2, 1, 12}, nil},
		"a weekly re-read":    {[]int64{1e6, 100, 100, 100, 100, 100, 100, 1e6}, nil},
		"days with no load":   {[]int64{100, 100, -1, 100, 100, 100, -1, 100}, nil},
		"rows where none are": {[]int64{0, 0, 0, 0, 0, 500}, []int{5}},
	} {
		days := make([]DayVolume, len(c.rows))
		for i, rows := range c.rows {
			days[i] = DayVolume{Loaded: rows >= 0, Volume: models.Volume{RowsWritten: rows}}
		}
		markUnusual(days)
		var got []int
		for i, day := range days {
			if day.Unusual {
				got = append(got, i)
			}
		}
		require.Equal(t, c.want, got, name)
	}
}

func TestHistoryIsNotCountedToItsEnd(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("job", "")
		runs := make([]models.Run, 550)
		for i := range runs {
			runs[i] = models.Run{JobID: 1, Status: models.Succeeded, Task: engine.Sync, BusinessDate: fmt.Sprint(20240310 - i%2)}
		}
		require.NoError(t, w.db.Write(context.Background()).Create(&runs).Error)
		for page, want := range map[int][]any{1: {int64(500), true}, 2: {int64(550), false}} {
			found, err := w.Runs().List(w.ctx, RunQuery{Query: Query{Page: page}, From: "20240309"})
			require.NoError(t, err)
			require.Equal(t, want, []any{found.Total, found.More})
			require.Equal(t, "20240310", found.Items[0].BusinessDate)
		}
	})
}

func TestAFailedRerunLeavesItsDateInTheCharts(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("daily", "")
		w.run("daily", "20240310")
		w.ends("daily", engine.Result{}, refused("d"))
		w.run("daily", "20240310")
		w.run("daily", "20240309")
		volumes, err := w.Days().Volumes(w.ctx, "daily", DateRange{Days: 2})
		require.NoError(t, err)
		require.Equal(t, []DayVolume{{Date: "20240309"}, {Date: "20240310", Loaded: true, Volume: models.Volume{RowsWritten: 100}, RunID: 1}}, volumes)
	})
}

func TestATableIsNotReadyForWhatItsJobWroteElsewhere(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("daily", "")
		w.run("daily", "20240310")
		job, err := w.Jobs().Get(w.ctx, "daily")
		require.NoError(t, err)
		job.Spec.Target.Table = "other"
		require.NoError(t, w.db.Tx(w.ctx, func(tx *gorm.DB) error { return w.runner.SaveJob(tx, &job, "test") }))
		for _, want := range []bool{false, true} {
			answer, err := w.Runs().Ready(w.ctx, TableDate{Connection: "warehouse", Table: "other", Date: "20240310"})
			require.NoError(t, err)
			require.Equal(t, want, answer.Ready)
			w.run("daily", "20240310")
		}
	})
}

func TestTheGridCountsADateThatDidNotRunAsTrouble(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		w.add("paused_once", nightly)
		w.add("well", nightly)
		require.NoError(t, w.Jobs().SetPaused(w.ctx, "paused_once", true))
		w.pass(9 * time.Hour)
		w.settle(0)
		require.NoError(t, w.Jobs().SetPaused(w.ctx, "paused_once", false))
		grid, err := w.Days().Grid(w.ctx, GridQuery{Troubled: true})
		require.NoError(t, err)
		require.Len(t, grid.Items, 1)
		require.Equal(t, Missing, grid.Items[0].Cells[DefaultDays-1].Standing)
	})
}

func TestAJobThatWaitsToRetrySaysWhy(t *testing.T) {
	w := newTeam(t, "")
	w.add("orders", nightly)
	w.ends("orders", engine.Result{}, fault.New(fault.Transient, "%s did not answer in time.", "shop"))
	w.pass(2 * time.Hour)
	var cause string
	w.until(func() bool {
		overview, _ := w.groups("")
		if len(overview.Groups) > 0 {
			cause = overview.Groups[0].Jobs[0].Cause.String()
		}
		return strings.Contains(cause, "retry 1 of")
	})
	require.Contains(t, cause, "shop did not answer in time.")
}

func TestAGoneColumnNeedsADecisionOnlyUntilItHasOne(t *testing.T) {
	w := newTeam(t, "")
	w.add("orders", "")
	gone := engine.Result{ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "note", Kind: plan.Gone}}}
	w.ends("orders", gone, fault.New(fault.Consent, "No job writes the table %s.", "t").WithCode(engine.ColumnGone))
	w.run("orders", "")
	overview, _ := w.groups("")
	require.False(t, overview.Groups[0].Runnable())
	require.NoError(t, w.Jobs().Decide(w.ctx, "orders", plan.Decision{Column: "note", Action: plan.FillWithNull}))
	overview, _ = w.groups("")
	require.True(t, overview.Groups[0].Runnable())
}

func TestAnUploadNeedsADecisionForAsLongAsItsFileWaits(t *testing.T) {
	w := newTeam(t, "")
	w.ends("upload.t", engine.Result{}, fault.New(fault.Consent, "No job writes the table %s.", "t").WithCode(engine.ReloadFiles))
	load := func() (uploadID, runID int64) {
		upload, err := w.Uploads().Receive(w.ctx, "t.csv", strings.NewReader("id\n1\n"))
		require.NoError(t, err)
		runs, err := w.Uploads().Load(w.ctx, upload.ID, UploadOrder{Definition: spec.Job{Target: spec.Target{Connection: "warehouse", Table: "t"}}})
		require.NoError(t, err)
		w.settle(0)
		return upload.ID, runs[0].ID
	}
	file, first := load()
	w.pass(time.Minute)
	load()
	run, err := w.Runs().Get(w.ctx, first)
	require.NoError(t, err)
	require.True(t, run.NeedsDecision(), "another file's run answers nothing")
	require.NoError(t, w.Uploads().Delete(w.ctx, file))
	run, err = w.Runs().Get(w.ctx, first)
	require.NoError(t, err)
	require.True(t, run.Decided && run.LacksFile)
}

func TestAMigrationRunsAgainTheHourThatFailed(t *testing.T) {
	c := newConnected(t)
	_, err := c.apply(shopMigration("[t]"))
	require.NoError(t, err)
	job, err := models.JobByID(c.db.Read(c.ctx), 1)
	require.NoError(t, err)
	job.Spec.Mode, job.Spec.Schedule, job.Spec.Target.Partition = spec.Replace, "0 1,2 * * *", "h=$[yyyymmddhh24]"
	require.NoError(t, c.db.Tx(c.ctx, func(tx *gorm.DB) error { return c.runner.SaveJob(tx, &job, "test") }))
	for range 2 {
		c.pass(time.Hour)
		c.settle(0)
		c.ends(job.Name, engine.Result{}, refused("t"))
	}
	c.outcomes.Clear()
	_, err = c.Migrations().Start(c.ctx, "all", MigrationRunRequest{Failed: true})
	require.NoError(t, err)
	c.settle(0)
	overview, _ := c.groups("")
	require.True(t, overview.Complete)
}

func TestCancellingALargeMigrationLeavesNoRun(t *testing.T) {
	c := newConnected(t)
	for i := range jobsPerTransaction {
		c.shop.Exec(t, fmt.Sprintf("CREATE TABLE t%d LIKE t", i))
	}
	_, err := c.apply(shopMigration(`["*"]`))
	require.NoError(t, err)
	names, err := c.Jobs().Names(c.ctx)
	require.NoError(t, err)
	for _, name := range names {
		c.hangs(name)
	}
	started, err := c.Migrations().Start(c.ctx, "all", MigrationRunRequest{})
	require.NoError(t, err)
	require.NoError(t, c.Migrations().Cancel(c.ctx, "all"))
	c.settle(0)
	cancelled, err := c.Runs().List(c.ctx, RunQuery{Status: models.Cancelled})
	require.NoError(t, err)
	require.EqualValues(t, []int{jobsPerTransaction + 2, jobsPerTransaction + 2}, []int{started.Total, int(cancelled.Total)})
}
