package handlers

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// backfillSubject is the job or migration that a backfill page is about, with the functions that preview and start its backfill.
type backfillSubject struct {
	name    string
	zone    *time.Location
	preview func(context.Context, string, app.BackfillRequest) ([]app.PlannedRun, error)
	start   func(context.Context, string, app.BackfillRequest) (app.Backfill, error)
	page    func(views.BackfillForm) templ.Component
}

func (r request) backfillJob(job models.Job) error {
	page := func(form views.BackfillForm) templ.Component { return views.BackfillPage(job, form) }
	return r.backfill(backfillSubject{job.Name, job.Zone(), r.app.Backfills().Preview, r.app.Backfills().Start, page})
}

func (r request) backfillMigration(m migration.Summary) error {
	page := func(form views.BackfillForm) templ.Component { return views.MigrationBackfillPage(m, form) }
	return r.backfill(backfillSubject{m.Name, m.Source.Spec.Zone(), r.app.Migrations().PreviewBackfill, r.app.Migrations().Backfill, page})
}

// backfill serves the backfill page. A plain GET shows the form with last week filled in, a GET with a range previews that range,
// and a POST starts the backfill.
func (r request) backfill(of backfillSubject) error {
	values := overlay(lastWeek(of.zone), r.Request.Form)
	if r.Request.Method == get && !r.Request.Form.Has("from") {
		return r.render(of.page(views.BackfillForm{Form: r.formOf(values, nil)}))
	}
	var wanted app.BackfillRequest
	var planned []app.PlannedRun
	err := decodeForm(values, &wanted)
	wanted.From, wanted.To = r.date("from"), r.date("to")
	switch {
	case err != nil:
	case r.Request.Method == get:
		planned, err = of.preview(r.ctx(), of.name, wanted)
	default:
		var started app.Backfill
		if started, err = of.start(r.ctx(), of.name, wanted); err == nil && started.Total > 0 {
			return r.goTo(backfillURL(started.ID))
		}
	}
	return r.renderAfter(err, of.page(views.BackfillForm{Form: r.formOf(values, err), Planned: planned, Previewed: err == nil}))
}

func lastWeek(zone *time.Location) url.Values {
	daysAgo := func(days int) []string {
		return []string{time.Now().In(zone).AddDate(0, 0, -days).Format(time.DateOnly)}
	}
	return url.Values{"from": daysAgo(7), "to": daysAgo(1), "dates": {string(models.MissingDates)}, "with_followers": {"true"}}
}

func backfillURL(id int64) string {
	return views.WithQuery("/runs", "backfill", strconv.FormatInt(id, 10))
}

func (r request) cancelBackfill() error {
	if err := r.app.Backfills().Cancel(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.goTo(backfillURL(r.id()))
}
