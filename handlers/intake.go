package handlers

import (
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

func (r request) intakePage(connection models.Connection) (err error) {
	var page views.Intake
	var secret string
	intakes := r.app.Intakes()
	if r.Query("secret") != "" && app.Can(r.ctx(), models.Admin) {
		if secret, err = intakes.Secret(r.ctx(), connection.Name, false); err != nil {
			return err
		}
	}
	if page.Senders, err = intakes.Senders(r.ctx(), connection.Name, secret); err != nil {
		return err
	}
	if page.Status, err = intakes.Status(r.ctx(), connection.Name); err == nil && app.Can(r.ctx(), models.Editor) {
		page.Latest, err = intakes.Latest(r.ctx(), connection.Name)
	}
	page.Fault = r.shown(err)
	return r.render(views.IntakePage(connection, page))
}

func (r request) renewSecret() error {
	if _, err := r.app.Intakes().Secret(r.ctx(), r.Param("name"), true); err != nil {
		return err
	}
	return r.done(views.SendersURL(r.Param("name")), "The secret has been replaced. Give each sender the new one.")
}

func (r request) sendRejectedEvents(job models.Job) error {
	write, err := r.app.Intakes().Rejected(r.ctx(), job.Name)
	if err == nil {
		api.SendRejectedEvents(r.Context, job.Name, write)
	}
	return err
}

// fitToEvents sets the mode of a job on an intake to append, the only mode that can load events.
func (d *jobDraft) fitToEvents() {
	if d.job.Mode != spec.SQL && d.job.Mode != spec.Append {
		d.job.Mode = spec.Append
		dropUnused(&d.job)
		d.refill("mode")
	}
	// The form may have set this while a folder was chosen, and an intake's form has no field to clear it.
	d.job.Source.Format.Growing = nil
}

// proposeEventTime partitions a new job's rows by the time of each event.
func (d *jobDraft) proposeEventTime() {
	d.job.Created = spec.TimeColumn{Column: spec.EventTime}
	d.refill("created.column", "created.unit")
}
