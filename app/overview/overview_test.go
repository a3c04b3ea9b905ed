package overview_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestTheOverviewSaysWhatKeepsYesterdayFromBeingComplete(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		for _, name := range []string{"fine", "a", "b", "rows", "noted", "busy", "resumed"} {
			w.AddJob(name, apptest.Nightly)
		}
		w.AddJob("slow", apptest.Nightly+", deadline: 1h")
		w.AddJob("follower", "after: a")
		w.AddJob("evening", `schedule: "0 20 * * *"`)
		w.AddJob("sunday", `schedule: "0 2 * * 0"`)
		w.AddJob("by-hand", "")
		w.Ends("a", engine.Result{}, apptest.Refused("a"))
		w.Ends("b", engine.Result{}, apptest.Refused("b"))
		w.Ends("rows", engine.Result{}, fault.New(fault.Data, "No job writes the table %s.", "row-marker"))
		w.Ends("noted", engine.Result{
			Notices:      []i18n.Text{i18n.Raw("look")},
			ChangesKnown: true,
			Changes:      []plan.ColumnChange{{Column: "age", Kind: plan.Added}},
		}, nil)
		w.Hangs("slow")
		w.Hangs("busy")
		require.NoError(t, w.Jobs().SetPaused(w.Ctx, "resumed", true))
		w.Advance(9 * time.Hour)
		require.NoError(t, w.Jobs().SetPaused(w.Ctx, "resumed", false))
		w.WaitIdle(2)

		summary, groups := w.Groups("")
		require.Equal(t, []string{
			"failed: a b", "failed: rows", "late: slow", "missing: resumed",
			"waiting: follower", "running: busy", "upcoming: evening", "notices: noted",
		}, groups)
		due, loaded := summary.Due()
		require.Equal(t, []any{"20240310", false, 10, 2, 2}, []any{
			summary.Date, summary.Complete, due, loaded, summary.Counts[overview.NotDue],
		})
		require.Equal(t, "Its deadline was 2024-03-11 03:00 +00:00, and it is still running.", summary.Groups[2].Jobs[0].Cause.String())
		require.Contains(t, summary.Groups[4].Jobs[0].Cause.String(), "The upstream job a did not succeed")
		require.Contains(t, summary.Undecided[0].Cause.String(), "age")

		require.Contains(t, summary.Groups[1].Jobs[0].Cause.String(), "row-marker")
		viewed, err := w.Days().Overview(app.WithPerson(t.Context(), models.Person{Role: models.Viewer}), "")
		require.NoError(t, err)
		require.NotContains(t, viewed.Groups[1].Jobs[0].Cause.String(), "row-marker")

		w.Outcomes.Clear()
		for _, group := range []int{0, 1, 3} {
			started, err := w.Days().RunGroup(w.Ctx, overview.GroupOfDate{Key: summary.Groups[group].Key})
			require.NoError(t, err)
			require.Len(t, summary.Groups[group].Jobs, started)
		}
		w.WaitIdle(2)
		_, groups = w.Groups("20240310")
		require.Equal(t, []string{"late: slow", "running: busy", "upcoming: evening", "notices: noted"}, groups)
		_, err = w.Days().RunGroup(w.Ctx, overview.GroupOfDate{Key: summary.Groups[0].Key})
		apptest.RequireKind(t, fault.NotFound, err)

		before, _ := w.Groups("20240301")
		require.Equal(t, map[overview.DateStatus]int{overview.Loaded: 0, overview.NotDue: 12}, before.Counts)
	})
}

func TestTheOverviewCountsAsNotDueWhatTheGridDoes(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		for _, job := range [][2]string{
			{"evening", `schedule: "0 20 * * *"`}, {"child", "after: evening"}, {"grandchild", "after: child"},
			{"paused", apptest.Nightly + ", paused: true"},
			{"below-paused", "after: paused"},
			{"paused-child", "after: evening, paused: true"},
			{"idle", ""}, {"below-idle", "after: idle"}, {"below-both", "after: [idle, grandchild]"}, {"failed", ""}, {"busy", ""},
		} {
			w.AddJob(job[0], job[1])
		}
		w.Ends("failed", engine.Result{}, apptest.Refused("f"))
		w.Run("failed", "")
		w.Hangs("busy")
		_, err := w.Runs().Start(w.Ctx, "busy", app.RunRequest{})
		require.NoError(t, err)
		w.WaitIdle(1)

		summary, groups := w.Groups("")
		require.Equal(t, []string{"failed: failed", "running: busy", "upcoming: below-both child evening grandchild"}, groups)
		grid, err := w.Days().Grid(w.Ctx, overview.GridQuery{DateRange: overview.DateRange{Days: 1}})
		require.NoError(t, err)
		counts := map[overview.DateStatus]int{overview.Loaded: 0}
		for _, row := range grid.Items {
			counts[row.Cells[0].Status]++
		}
		require.Equal(t, counts, summary.Counts)
	})
}

func TestOneFailedHourKeepsItsDateIncomplete(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("hourly", `schedule: "0 1-3 * * *", mode: append, target: {partition: "h=$[yyyymmddhh24]"}`)
		w.AddJob("mirror", `schedule: "0 1-3 * * *", mode: replace`)
		for hour := 1; hour <= 3; hour++ {
			w.Outcomes.Clear()
			if hour == 2 {
				w.Ends("hourly", engine.Result{}, apptest.Refused("h"))
				w.Ends("mirror", engine.Result{}, apptest.Refused("m"))
			}
			w.Advance(time.Hour)
			w.WaitIdle(0)
		}
		summary, groups := w.Groups("")
		require.Equal(t, []string{"failed: hourly"}, groups)
		_, err := w.Days().RunGroup(w.Ctx, overview.GroupOfDate{Key: summary.Groups[0].Key})
		require.NoError(t, err)
		w.WaitIdle(0)
		summary, _ = w.Groups("")
		require.True(t, summary.Complete)
		volumes, err := w.Days().Volumes(w.Ctx, "hourly", overview.DateRange{Days: 1})
		require.NoError(t, err)
		require.EqualValues(t, 300, volumes[0].RowsWritten)
	})
}

func TestYesterdayIsEachZonesOwn(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("west", "")
		w.AddJob("west2", "")
		w.AddJob("east", "source: {connection: shanghai}")
		w.Advance(20 * time.Hour)
		w.Ends("east", engine.Result{}, apptest.Refused("e"))
		w.Run("east", "")
		w.Run("west", "")
		summary, groups := w.Groups("")
		require.Equal(t, []string{"failed: east"}, groups)
		require.Equal(t, []any{"20240310", "20240311", 1}, []any{
			summary.Date, summary.Groups[0].Jobs[0].Date, summary.Counts[overview.Loaded],
		})
	})
}

func TestTheGridTellsNeverRanFromFailed(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("daily", apptest.Nightly)
		w.AddJob("mirror", apptest.Nightly+", mode: replace")
		w.AddJob("quiet", "")
		w.Ends("daily", engine.Result{}, apptest.Refused("d"))
		w.Advance(9 * time.Hour)
		w.WaitIdle(0)
		w.Outcomes.Clear()
		require.NoError(t, w.Jobs().SetPaused(w.Ctx, "daily", true))
		w.Advance(24 * time.Hour)
		w.WaitIdle(0)
		require.NoError(t, w.Jobs().SetPaused(w.Ctx, "daily", false))
		w.Advance(48 * time.Hour)
		w.WaitIdle(0)
		w.Run("daily", "20240313")

		grid, err := w.Days().Grid(w.Ctx, overview.GridQuery{DateRange: overview.DateRange{Days: 5}})
		require.NoError(t, err)
		rows := map[string]string{}
		for _, row := range grid.Items {
			for _, cell := range row.Cells {
				rows[row.Job] += " " + string(cell.Status)
			}
		}
		require.Equal(t, []string{"20240309", "20240310", "20240311", "20240312", "20240313"}, grid.Dates)
		require.Equal(t, map[string]string{
			"daily":  " not_due failed missing loaded loaded",
			"mirror": " not_due loaded loaded covered loaded",
			"quiet":  " not_due not_due not_due not_due not_due",
		}, rows)
		grid, err = w.Days().Grid(w.Ctx, overview.GridQuery{Migration: "another"})
		require.NoError(t, err)
		require.Empty(t, grid.Items)
		grid, err = w.Days().Grid(w.Ctx, overview.GridQuery{Troubled: true})
		require.NoError(t, err)
		require.Len(t, grid.Items, 1)

		totals, err := w.Days().Totals(w.Ctx, overview.DateRange{Days: 2})
		require.NoError(t, err)
		require.Equal(t, []int64{100, 200}, []int64{totals[0].RowsWritten, totals[1].RowsWritten}, "a date that is run again counts once")
		_, err = w.Days().Grid(w.Ctx, overview.GridQuery{DateRange: overview.DateRange{Days: overview.MaxDays + 1}})
		apptest.RequireKind(t, fault.Invalid, err)
	})
}

func TestAFailedRerunLeavesItsDateInTheCharts(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("daily", "")
		w.Run("daily", "20240310")
		w.Ends("daily", engine.Result{}, apptest.Refused("d"))
		w.Run("daily", "20240310")
		w.Run("daily", "20240309")
		volumes, err := w.Days().Volumes(w.Ctx, "daily", overview.DateRange{Days: 2})
		require.NoError(t, err)
		require.Equal(t, []overview.DayVolume{
			{Date: "20240309"}, {Date: "20240310", Loaded: true, Volume: models.Volume{RowsWritten: 100}, RunID: 1},
		}, volumes)
	})
}

func TestTheGridCountsADateThatDidNotRunAsTrouble(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("paused_once", apptest.Nightly)
		w.AddJob("well", apptest.Nightly)
		require.NoError(t, w.Jobs().SetPaused(w.Ctx, "paused_once", true))
		w.Advance(9 * time.Hour)
		w.WaitIdle(0)
		require.NoError(t, w.Jobs().SetPaused(w.Ctx, "paused_once", false))
		grid, err := w.Days().Grid(w.Ctx, overview.GridQuery{Troubled: true})
		require.NoError(t, err)
		require.Len(t, grid.Items, 1)
		require.Equal(t, overview.Missing, grid.Items[0].Cells[overview.DefaultDays-1].Status)
	})
}

func TestAJobThatWaitsToRetrySaysWhy(t *testing.T) {
	w := apptest.New(t, "")
	w.AddJob("orders", apptest.Nightly)
	w.Ends("orders", engine.Result{}, fault.New(fault.Transient, "%s did not answer in time.", "shop"))
	w.Advance(2 * time.Hour)
	var cause string
	w.Until(func() bool {
		overview, _ := w.Groups("")
		if len(overview.Groups) > 0 {
			cause = overview.Groups[0].Jobs[0].Cause.String()
		}
		return strings.Contains(cause, "retry 1 of")
	})
	require.Contains(t, cause, "shop did not answer in time.")
}

func TestAGoneColumnNeedsADecisionOnlyUntilItHasOne(t *testing.T) {
	w := apptest.New(t, "")
	w.AddJob("orders", "")
	gone := engine.Result{ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "note", Kind: plan.Gone}}}
	w.Ends("orders", gone, fault.New(fault.Consent, "No job writes the table %s.", "t").WithCode(engine.ColumnGone))
	w.Run("orders", "")
	overview, _ := w.Groups("")
	require.False(t, overview.Groups[0].Runnable())
	require.NoError(t, w.Jobs().Decide(w.Ctx, "orders", plan.Decision{Column: "note", Action: plan.FillWithNull}))
	overview, _ = w.Groups("")
	require.True(t, overview.Groups[0].Runnable())
}
