package handlers

import (
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

func (r request) streamsPage() error {
	all, err := r.app.Streams().All(r.ctx())
	if err != nil {
		return err
	}
	query := app.StreamQuery{Query: r.listQuery(), State: app.StreamState(r.Query("state"))}
	picked, err := query.Pick(all)
	if err != nil {
		return err
	}
	history, err := r.app.Streams().History(r.ctx(), app.StreamPeriod{Hours: r.number("hours")})
	if err != nil {
		return err
	}
	return r.render(views.StreamsPage(all, picked, app.PageOf(picked, query.Query), history))
}

func (r request) pauseStreams() error {
	jobs := lines(r.PostFormArray("jobs"))
	if err := r.app.Streams().SetPaused(r.ctx(), jobs, true); err != nil {
		return err
	}
	return r.done(r.back(), "Paused %s. Changes wait until the sync is resumed.", app.Listed(jobs))
}

func (r request) resumeStreams() error {
	jobs := lines(r.PostFormArray("jobs"))
	if err := r.app.Streams().SetPaused(r.ctx(), jobs, false); err != nil {
		return err
	}
	return r.done(r.back(), "Resumed %s.", app.Listed(jobs))
}

// jobStream returns what a job's page shows of its real-time sync, or the zero value for a job that is not real-time.
func (r request) jobStream(job models.Job) (stream views.JobStream, err error) {
	if !job.Streams() {
		return stream, nil
	}
	if stream.Stream, err = r.app.Streams().Of(r.ctx(), job); err != nil {
		return stream, err
	}
	stream.History, err = r.app.Streams().History(r.ctx(), app.StreamPeriod{Job: job.Name, Hours: r.number("hours")})
	return stream, err
}
