package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func init() { commands = append(commands, backfillCommand) }

// backfillResult is the JSON output for a finished backfill.
type backfillResult struct {
	api.Backfill
	Runs []api.Run `json:"runs"`
}

func backfillCommand(c *cli) *cobra.Command {
	var request app.BackfillRequest
	var wait, dryRun bool
	var agreed func() []string
	summary := i18n.New("Run a job or a migration over a range of business dates")
	cmd := c.clientCommand("backfill NAME", summary, func(ctx context.Context, server *client, args []string) error {
		if request.From == "" || request.To == "" {
			return fault.New(fault.Invalid, "Write the command as: %s.", "maxsync backfill NAME --from YYYYMMDD --to YYYYMMDD")
		}
		collection, err := collectionOf(ctx, server, args[0])
		if err != nil {
			return err
		}
		path := route(collection, args[0], "backfills")
		request.Agreed = agreed()
		planned, err := post[api.List[app.PlannedRun]](ctx, server, path+route("preview"), request)
		if err != nil {
			return err
		}
		if followers := app.FollowersIn(planned.Items); len(followers) > 0 {
			c.say("It also runs %d {job|jobs} downstream: %s.", len(followers), app.Listed(followers))
		}
		if dryRun {
			return c.describeBackfill(planned)
		}
		backfill, err := post[api.Backfill](ctx, server, path, request)
		if err != nil {
			return err
		}
		if backfill.Total == 0 {
			return c.answer(backfillResult{Backfill: backfill}, func() { c.say("No date needs a run. To run them all again, add --dates all.") })
		}
		if c.say("Started backfill %s, with %d {run|runs}.", backfill.ID, backfill.Total); !wait {
			return c.answer(backfill, func() {})
		}
		return c.awaitBackfill(ctx, server, backfill)
	})
	c.rangeFlags(cmd, &request.From, &request.To)
	agreed = c.consentFlags(cmd)
	cmd.Flags().StringVar((*string)(&request.Dates), "dates", string(models.MissingDates),
		c.text("which dates to run: missing, failed or all"))
	cmd.Flags().IntVar(&request.Concurrency, "concurrency", app.DefaultBackfillConcurrency,
		c.text("for a migration, how many jobs may run at once"))
	cmd.Flags().BoolVar(&wait, "wait", true, c.text("wait for the end, and fail unless all succeeded"))
	request.WithFollowers = cmd.Flags().Bool("with-followers", true, c.text("also run the jobs downstream, for the same dates"))
	c.dryRunFlag(cmd, &dryRun)
	return cmd
}

func (c *cli) describeBackfill(planned api.List[app.PlannedRun]) error {
	return c.answer(planned, func() {
		var rows [][]string
		for _, run := range planned.Items {
			rows = append(rows, []string{run.Job, run.BusinessDate, string(run.Last)})
		}
		c.table([]i18n.Format{"JOB", "DATE", "LAST RUN"}, rows)
		c.say("This was a dry run: nothing was changed.")
	})
}

func (c *cli) awaitBackfill(ctx context.Context, server *client, backfill api.Backfill) (err error) {
	id := fmt.Sprint(backfill.ID)
	for !backfill.Finished {
		backfill, err = poll[api.Backfill](ctx, c, server, route("backfills", id), url.Values{})
		if ctx.Err() != nil {
			return fault.New(fault.Transient, "Stopped waiting. Backfill %s goes on.", id).
				WithFix("To stop it: maxsync cancel %s", "--backfill "+id)
		}
		if err != nil {
			return err
		}
		c.say("%d of %d succeeded.", backfill.Counts[models.Succeeded], backfill.Total)
	}
	result := backfillResult{Backfill: backfill}
	if result.Runs, err = getAll[api.Run](ctx, server, route("runs"), url.Values{"backfill": {id}, "sort": {"date"}}); err != nil {
		return err
	}
	c.describeRuns(result.Runs)
	var first *fault.Error
	told := map[string]bool{}
	for _, run := range result.Runs {
		failure := failureOf(run)
		if first = cmp.Or(first, failure); run.Status == models.Failed && !told[run.Job] {
			told[run.Job] = true
			c.say("Run %s of %s did not succeed. %s", run.ID, run.Job, failure.In(c.lang))
		}
	}
	return conclude(c, result, first)
}
