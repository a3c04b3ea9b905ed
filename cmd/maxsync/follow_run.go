package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/models"
)

// A command that waits for a run keeps retrying while the server restarts, because the run survives the restart.
const (
	outageTimeout    = 2 * time.Minute
	outageRetryDelay = 250 * time.Millisecond
)

// poll makes one long-polling GET request. If the server stops responding, poll retries for up to outageTimeout.
func poll[Out any](ctx context.Context, c *cli, server *client, path string, query url.Values) (out Out, err error) {
	if !query.Has("wait") {
		query.Set("wait", fmt.Sprint(app.MaxWait.Seconds()))
	}
	var lostAt time.Time
	err = retry.Policy{
		Backoff: retry.Backoff{First: outageRetryDelay, Max: outageRetryDelay},
		If: func(err error) bool {
			return fault.Retryable(err) && (lostAt.IsZero() || time.Since(lostAt) <= outageTimeout)
		},
		OnRetry: func(error, time.Duration) {
			if lostAt.IsZero() {
				lostAt = time.Now()
				c.say("The server has stopped answering. Waiting for it to come back.")
			}
		},
	}.Do(ctx, func() (err error) {
		out, err = get[Out](ctx, server, path, query)
		return err
	})
	return out, err
}

// follow passes each page of a run's log to show, starting at the given attempt, and returns the run once it has finished.
func (c *cli) follow(ctx context.Context, server *client, run api.Run, attempt int, show func([]api.LogLine)) (api.Run, error) {
	var after int64
	var waitsFor models.Wait
	for {
		query := url.Values{"attempt": {fmt.Sprint(attempt)}, "after": {fmt.Sprint(after)}, "limit": {fmt.Sprint(models.MaxLogPage)}}
		log, err := poll[api.Log](ctx, c, server, route("runs", fmt.Sprint(run.ID), "log"), query)
		if ctx.Err() != nil {
			return run, fault.New(fault.Transient, "Stopped waiting. Run %s goes on.", run.ID).
				WithFix("To stop it: maxsync cancel %s", run.ID)
		}
		if err != nil {
			return run, err
		}
		run, attempt = log.Run, log.Attempt
		if len(log.Lines) > 0 {
			after = log.Lines[len(log.Lines)-1].Line
			show(log.Lines)
		}
		// Say what the run is waiting for, except for a retry, which the log already reports.
		if run.Status == models.Waiting && run.WaitsFor != waitsFor && run.WaitsFor != models.ForRetry && !run.Reason.IsZero() {
			c.logLine(time.Now(), engine.Info, run.Reason)
		}
		switch waitsFor = run.WaitsFor; {
		case log.More:
		case attempt < run.Attempt:
			attempt, after = attempt+1, 0
		case run.Status.Finished():
			return run, nil
		}
	}
}

// await streams a run's log, and then says how it ended.
func (c *cli) await(ctx context.Context, server *client, run api.Run) (api.Run, error) {
	run, err := c.follow(ctx, server, run, run.Attempt, func(lines []api.LogLine) {
		c.logLines(slices.DeleteFunc(lines, func(line api.LogLine) bool { return line.Level == engine.Debug }))
	})
	if err != nil {
		return run, err
	}
	c.describeFoundRows(run.Result)
	if run.Result != nil && (run.Status == models.Succeeded || run.Result.Verification != nil) {
		c.describeResult(*run.Result)
	}
	if run.Status == models.Succeeded {
		c.say("Run %s of %s succeeded.", run.ID, run.Job)
	}
	return run, nil
}

// failureOf returns why a finished run did not succeed, or nil.
func failureOf(run api.Run) *fault.Error {
	switch {
	case run.Status == models.Succeeded:
		return nil
	case run.Status == models.Failed && run.Error != nil:
		return run.Error
	}
	return fault.New(fault.Conflict, "Run %s of %s did not succeed. %s", run.ID, run.Job, cmp.Or(run.Reason.String(), string(run.Status)))
}
