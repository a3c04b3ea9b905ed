package main

import (
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/demo"
	"github.com/maxsync/maxsync/demo/sample"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

const (
	// maxHistoryDays keeps the history well within the age of the sample shop.
	maxHistoryDays = 45
	// scheduledTime is the time of day in the schedules of demo/examples.yaml.
	scheduledTime = 2 * time.Hour
	// rerunTime is the time of day at which the demo's user reruns the night's failed runs. The shop has corrected its data by then.
	rerunTime = sample.CorrectionHour*time.Hour + 20*time.Minute
)

// history gives a new demo its past runs. It moves the clock and the sample shop forward one day at a time, and lets the real
// scheduler and engine do each night's work. Nothing is written to the runs table in any other way.
type history struct {
	servers *demo.Servers
	runner  *runner.Runner
	runs    app.Runs
}

// historyStart returns the midnight at which a history of some days begins. The first night loads every table in full, which would
// dwarf the other days in a chart, so that night comes before the days that are asked for.
func historyStart(days int) time.Time {
	return sample.Midnight(time.Now().Add(-scheduledTime)).AddDate(0, 0, -days)
}

// play runs every night from the clock's date up to the present.
func (h history) play(ctx context.Context) error {
	for day := sample.Midnight(h.servers.Clock.Now()); day.Add(scheduledTime).Before(time.Now()); day = day.AddDate(0, 0, 1) {
		failed, err := h.runSchedule(ctx, day.Add(scheduledTime))
		if err != nil {
			return err
		}
		if len(failed) > 0 {
			if err := h.rerun(ctx, day.Add(rerunTime), failed); err != nil {
				return err
			}
		}
	}
	return nil
}

// runSchedule moves to a scheduled time, waits for the runs that are due then, and returns the runs that failed.
func (h history) runSchedule(ctx context.Context, at time.Time) (failed []models.Run, err error) {
	if err := h.servers.MoveTo(ctx, at); err != nil {
		return nil, err
	}
	if err := h.runner.Advance(ctx); err != nil {
		return nil, err
	}
	latest, err := h.waitUntilIdle(ctx)
	for _, run := range latest {
		if run.Status == models.Failed && run.ScheduledAt.Equal(at) {
			failed = append(failed, run)
		}
	}
	return failed, err
}

func (h history) rerun(ctx context.Context, at time.Time, failed []models.Run) error {
	if err := h.servers.MoveTo(ctx, at); err != nil {
		return err
	}
	for _, run := range failed {
		if _, err := h.runs.Again(ctx, run.ID, app.Extras{}); err != nil {
			return err
		}
	}
	_, err := h.waitUntilIdle(ctx)
	return err
}

// waitUntilIdle returns the latest runs once none is in progress, so that the clock never jumps in the middle of a run.
// A run that waits for its upstream job is not in progress: the upstream run may have failed.
func (h history) waitUntilIdle(ctx context.Context) ([]models.Run, error) {
	inProgress := func(run models.Run) bool { return !run.Status.Finished() && run.WaitsFor != models.ForUpstream }
	for {
		latest, err := h.runs.List(ctx, app.RunQuery{Query: app.Query{Size: 20}})
		if err != nil || !slices.ContainsFunc(latest.Items, inProgress) {
			return latest.Items, err
		}
		if err := retry.Sleep(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
	}
}
