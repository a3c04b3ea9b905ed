package handlers

import (
	"cmp"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// chartDays is how many dates a job's charts show.
const chartDays = 30

func (r request) overviewPage() error {
	summary, err := r.app.Days().OwnedBy(r.Query("owner")).Overview(r.ctx(), r.date("date"))
	if err != nil {
		return err
	}
	metrics, metricsErr := r.app.Metrics(r.ctx())
	totals, totalsErr := r.app.Days().Totals(r.ctx(), overview.DateRange{To: summary.Date})
	runningQuery := app.RunQuery{Query: app.Query{Size: recentRuns}, Status: models.Running, Owner: r.Query("owner")}
	running, runningErr := r.app.Runs().List(r.ctx(), runningQuery)
	if err := cmp.Or(metricsErr, totalsErr, runningErr); err != nil {
		return err
	}
	return r.render(views.OverviewPage(views.OverviewData{Summary: summary, Metrics: metrics, Totals: totals, Running: running.Items}))
}

func (r request) group() overview.GroupOfDate {
	return overview.GroupOfDate{Date: r.date("date"), Owner: r.Request.FormValue("owner"), Key: r.Param("key")}
}

func (r request) groupPage() error {
	group, err := r.app.Days().Group(r.ctx(), r.group())
	if err != nil {
		return err
	}
	return r.render(views.GroupPage(group, min(max(r.number("page"), 1), len(group.Jobs))))
}

func (r request) runGroup() error {
	started, err := r.app.Days().RunGroup(r.ctx(), r.group())
	if err != nil {
		return err
	}
	return r.done(views.WithQuery("/", "date", r.PostForm("date"), "owner", r.PostForm("owner")), "Started %d {run|runs}.", started)
}

func (r request) gridPage() error {
	grid, err := r.app.Days().Grid(r.ctx(), overview.GridQuery{
		Query: r.listQuery(), DateRange: overview.DateRange{To: r.date("to"), Days: r.number("days")},
		Migration: r.Query("migration"), Troubled: r.Query("troubled") == "true",
	})
	if err != nil {
		return err
	}
	migrations, err := r.app.Migrations().Names(r.ctx())
	if err != nil {
		return err
	}
	return r.render(views.GridPage(grid, migrations))
}
