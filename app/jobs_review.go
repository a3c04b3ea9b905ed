package app

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// Review shows what a job that is being edited would do, for a business date or, if that is empty, today's run.
// It refuses all that Save would, and changes nothing.
func (s Jobs) Review(ctx context.Context, edit JobEdit, date string) (engine.Review, error) {
	saved, err := s.opened(ctx, edit)
	if err != nil {
		return engine.Review{}, err
	}
	draft := batch{jobs: []*jobChange{{saved: saved, definition: edit.Definition}}}
	if _, err := draft.inOrder(s.app.db.Read(ctx)); err != nil {
		return engine.Review{}, err
	}
	return s.preview(ctx, edit.Definition, saved, date)
}

// Plan is Review for a job as it is saved.
func (s Jobs) Plan(ctx context.Context, name, date string) (engine.Review, error) {
	if err := allow(ctx, models.Editor); err != nil {
		return engine.Review{}, err
	}
	job, err := models.JobByName(s.app.db.Read(ctx), name)
	if err != nil {
		return engine.Review{}, err
	}
	return s.preview(ctx, job.Spec, job, date)
}

func (s Jobs) preview(ctx context.Context, definition spec.Job, saved models.Job, date string) (review engine.Review, err error) {
	var from, to spec.Connection
	if to, err = s.app.reveal(ctx, definition.Target.Connection); err != nil {
		return review, err
	}
	if definition.Mode != spec.SQL {
		if from, err = s.app.revealSource(ctx, definition.Source); err != nil {
			return review, err
		}
	}
	request := s.app.request(definition, saved, from, to)
	if err := saved.BindToMigration(s.app.db.Read(ctx), &request); err != nil {
		return review, err
	}
	if date != "" {
		if request.ScheduledAt, err = params.ScheduledFor(date, definition.Zone(from, to)); err != nil {
			return review, placed("date", err)
		}
	}
	review, err = s.app.askReview(ctx, request)
	if err != nil || len(review.Sample) == 0 {
		return review, err
	}
	for _, server := range from.Servers() {
		if tables := definition.Source.TablesOn(server.Name); len(tables) > 0 && err == nil {
			err = s.app.record(s.app.db.Write(ctx), AreaConnection, server.Name, "Previewed rows of %s.", tables[0])
		}
	}
	return review, err
}

// Propose suggests a mode, key and time columns for a selection, from the table's names and real values.
func (s Jobs) Propose(ctx context.Context, selection spec.Source) (proposal plan.Proposal, err error) {
	err = s.app.withSelection(ctx, selection, func(ctx context.Context, from source.Source, connection spec.Connection) error {
		table, err := from.Describe(ctx, selection.Tables()[0])
		if table.Name = selection.Tables()[0]; err == nil {
			proposal, err = engine.Propose(ctx, from, connection, selection, table)
		}
		return err
	})
	return proposal, err
}

// NextTimes returns the next five times of a schedule, in the zone of a connection: a job's source, or a SQL job's target.
func (s Jobs) NextTimes(ctx context.Context, schedule, connection string) ([]time.Time, error) {
	saved, err := s.app.Connections().Get(ctx, connection)
	if err != nil {
		return nil, err
	}
	if _, err := spec.ParseSchedule(schedule); err != nil {
		return nil, placed("schedule", err)
	}
	return runner.ScheduleOf(spec.Job{Schedule: schedule}, saved.Spec.Zone()).Upcoming(s.app.now(), 5), nil
}

// Decide answers changes in a job's source columns. The next run acts on the answers.
func (s Jobs) Decide(ctx context.Context, name string, decisions ...plan.Decision) error {
	return s.app.changeJob(ctx, name, func(tx *gorm.DB, job models.Job) error {
		if len(decisions) == 0 {
			return fault.At("decisions", "This is required.")
		}
		for _, decision := range decisions {
			if err := checkDecision(job, decision); err != nil {
				return err
			}
			decision.By = actor(ctx).Login
			if decision.Mask != "" {
				if err := s.app.maskDecided(tx, &job, decision); err != nil {
					return err
				}
			}
			decision.At = s.app.now()
			job.Approvals.Decisions = append(job.Approvals.Decisions, decision)
			job.Changes = slices.DeleteFunc(job.Changes, func(change plan.ColumnChange) bool {
				return change.Column == decision.Column || change.Column == decision.NewName
			})
			answer := map[plan.Action]i18n.Text{
				plan.Approve: i18n.New("approve"), plan.Ignore: i18n.New("ignore"), plan.FillWithNull: i18n.New("null"),
				plan.FollowRename: i18n.New("follow %s", decision.NewName),
			}[decision.Action]
			if decision.Mask != "" {
				answer = i18n.New("%s, masked by %s", answer, decision.Mask)
			}
			if err := s.app.record(tx, AreaJob, job.Name, "Decided on the column %s: %s.", decision.Column, answer); err != nil {
				return err
			}
		}
		if len(job.Changes) == 0 {
			job.Changes = nil
		}
		if err := tx.Model(&job).Select("approvals", "changes").UpdateColumns(&job).Error; err != nil {
			return err
		}
		if err := s.app.runner.WakeStream(tx, job.ID); err != nil {
			return err
		}
		// A column that is followed to a masked name has clear values under its old one.
		return noteLingering(tx, &job, plan.SourceTable{})
	})
}

// checkDecision lets nobody approve a column before it has appeared and been announced.
func checkDecision(job models.Job, decision plan.Decision) error {
	waiting := slices.IndexFunc(job.Changes, func(change plan.ColumnChange) bool { return change.Column == decision.Column })
	ignored := slices.ContainsFunc(job.Approvals.Decisions, func(earlier plan.Decision) bool {
		return earlier.Column == decision.Column && earlier.Action == plan.Ignore
	})
	switch {
	case waiting < 0 && !ignored:
		return fault.At("column", "No change to the column %s waits for a decision.", decision.Column)
	case waiting >= 0 && job.Changes[waiting].Kind == plan.Wider:
		return fault.At("column", "%s has become wider. Rebuild the target to follow it.", decision.Column)
	case waiting >= 0 && job.Changes[waiting].Kind == plan.Gone:
		if decision.Action != plan.FollowRename && decision.Action != plan.FillWithNull {
			return fault.At("action", "Choose one of: %s.", "follow, null")
		}
		if decision.Action == plan.FillWithNull && job.Changes[waiting].Needed {
			return fault.At("action", "The job's key, filter or partitions rest on this column, so it cannot go on with NULL.")
		}
	case decision.Action != plan.Approve && decision.Action != plan.Ignore:
		return fault.At("action", "Choose one of: %s.", "approve, ignore")
	}
	if decision.Mask != "" && decision.Action != plan.Approve && decision.Action != plan.FollowRename {
		return fault.At("mask", "Give a mask only with approve or follow.")
	}
	if err := decision.Mask.Check(); decision.Mask != "" && err != nil {
		return placed("mask", err)
	}
	if (decision.Action == plan.FollowRename) != (decision.NewName != "") {
		return fault.At("new_name", "Give the column's new name with follow, and only then.")
	}
	return nil
}
