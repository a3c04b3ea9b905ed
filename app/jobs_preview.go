package app

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// Review shows what a run of an edited job would do for a business date, or now if date is empty. It returns the same errors as
// Save, and changes nothing.
func (s Jobs) Review(ctx context.Context, edit JobEdit, date string) (engine.Review, error) {
	saved, err := s.opened(ctx, edit)
	if err != nil {
		return engine.Review{}, err
	}
	draft := Batch{Jobs: []*JobChange{{Saved: saved, Definition: edit.Definition}}}
	if _, err := s.app.validateAndOrder(s.app.DB.Read(ctx), &draft); err != nil {
		return engine.Review{}, err
	}
	return s.preview(ctx, edit.Definition, saved, date)
}

// Plan is Review for a job as it is saved.
func (s Jobs) Plan(ctx context.Context, name, date string) (engine.Review, error) {
	if err := Require(ctx, models.Editor); err != nil {
		return engine.Review{}, err
	}
	job, err := models.JobByName(s.app.DB.Read(ctx), name)
	if err != nil {
		return engine.Review{}, err
	}
	return s.preview(ctx, job.Spec, job, date)
}

func (s Jobs) preview(ctx context.Context, definition spec.Job, saved models.Job, date string) (review engine.Review, err error) {
	var from, to spec.Connection
	if to, err = s.app.DecryptConnection(ctx, definition.Target.Connection); err != nil {
		return review, err
	}
	if definition.Mode != spec.SQL {
		if from, err = s.app.decryptSource(ctx, definition.Source); err != nil {
			return review, err
		}
	}
	request := s.app.EngineRequest(definition, saved, from, to)
	if err := saved.BindToMigration(s.app.DB.Read(ctx), &request); err != nil {
		return review, err
	}
	if date != "" {
		if request.ScheduledAt, err = params.ScheduledFor(date, definition.Zone(from, to)); err != nil {
			return review, AtPath("date", err)
		}
	}
	review, err = s.app.AskReview(ctx, request)
	if err != nil || len(review.Sample) == 0 {
		return review, err
	}
	for _, server := range from.Servers() {
		if tables := definition.Source.TablesOn(server.Name); len(tables) > 0 && err == nil {
			err = s.app.Record(s.app.DB.Write(ctx), AreaConnection, server.Name, "Previewed rows of %s.", tables[0])
		}
	}
	return review, err
}

// Propose suggests a mode, key and time columns for a source table, from the names of its columns and a sample of their values.
func (s Jobs) Propose(ctx context.Context, selection spec.Source) (proposal plan.Proposal, err error) {
	err = s.app.withSelection(ctx, selection, func(ctx context.Context, from source.Source, connection spec.Connection) error {
		table, err := from.Describe(ctx, selection.Tables()[0])
		table.Name = selection.Tables()[0]
		if err == nil {
			proposal, err = engine.Propose(ctx, from, connection, selection, table)
		}
		return err
	})
	return proposal, err
}

// NextTimes returns the next five times of a cron schedule, in the time zone of the named connection. That is a job's source
// connection, or the target connection of a SQL job.
func (s Jobs) NextTimes(ctx context.Context, schedule, connection string) ([]time.Time, error) {
	saved, err := s.app.Connections().Get(ctx, connection)
	if err != nil {
		return nil, err
	}
	if _, err := spec.ParseSchedule(schedule); err != nil {
		return nil, AtPath("schedule", err)
	}
	return runner.ScheduleOf(spec.Job{Schedule: schedule}, saved.Spec.Zone()).Upcoming(s.app.Now(), 5), nil
}
