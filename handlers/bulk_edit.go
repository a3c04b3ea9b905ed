package handlers

import (
	"net/url"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/views"
)

// bulk serves the bulk edit page. A GET previews the action in the URL, and a POST applies it.
func (r request) bulk() error {
	values := overlay(overlay(views.ScheduleValues("0 2 * * *"), url.Values{"action": {string(app.BulkRun)}}), r.Request.Form)
	wanted, err := r.bulkRequest(values)
	// A link from a list of jobs names only the jobs. The person has yet to choose an action.
	if !r.Request.Form.Has("action") {
		return r.render(views.BulkPage(r.formOf(values, nil), nil))
	}
	var result app.BulkResult
	if err == nil && r.Request.Method == post {
		if result, err = r.app.Bulk().Apply(r.ctx(), wanted); err == nil {
			return r.bulkDone(result)
		}
	} else if err == nil {
		if result, err = r.app.Bulk().Preview(r.ctx(), wanted); err == nil {
			return r.render(views.BulkPage(r.formOf(values, nil), &result))
		}
	}
	return r.renderAfter(err, views.BulkPage(r.formOf(values, err), nil))
}

// bulkRequest reads only the fields of the chosen action, because the form posts the fields of every action.
func (r request) bulkRequest(values url.Values) (wanted app.BulkRequest, err error) {
	wanted = app.BulkRequest{
		Action: app.BulkAction(values.Get("action")), Jobs: lines(values["jobs"]),
		OwnedBy: values.Get("owned_by"), Revision: values.Get("revision"),
	}
	switch wanted.Action {
	case app.BulkRun:
		wanted.Date = r.date("date")
	case app.BulkReschedule:
		wanted.Schedule = new(string)
		*wanted.Schedule, err = decodeSchedule(values)
	case app.BulkReassign:
		wanted.Owner = new(values.Get("owner"))
	case app.BulkPrioritize:
		wanted.Priority = new(spec.Priority(values.Get("priority")))
	}
	return wanted, err
}

func (r request) bulkDone(result app.BulkResult) error {
	var refused []string
	for _, item := range result.Items {
		if item.Outcome == app.BulkRefused {
			refused = append(refused, item.Job)
		}
	}
	if len(refused) == 0 {
		return r.done("/jobs", "%s", result.Summary)
	}
	return r.flash("/jobs", views.Flash{Tone: views.Warning, Message: i18n.New("%s Left out: %s.", result.Summary, app.Listed(refused))})
}
