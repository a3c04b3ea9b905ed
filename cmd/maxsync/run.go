package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, runCommand) }

func runCommand(c *cli) *cobra.Command {
	var request app.RunRequest
	cmd := c.startCommand("run NAME", i18n.New("Run a job or a migration"), false, func() app.RunRequest { return request })
	c.dateFlag(cmd, &request.Date)
	cmd.Flags().BoolVar(&request.WithFollowers, "with-followers", false, c.text("also run every job that comes after it"))
	return cmd
}

// startCommand makes a command that starts a run, and with --wait follows it.
func (c *cli) startCommand(usage string, summary i18n.Text, wait bool, request func() app.RunRequest) *cobra.Command {
	var agreed func() []string
	var failed bool
	cmd := c.clientCommand(usage, summary, func(ctx context.Context, server *client, args []string) error {
		body := request()
		body.Agreed = agreed()
		collection, err := collectionOf(ctx, server, args[0])
		switch {
		case err != nil:
			return err
		case collection == migrationsCollection:
			return c.startMigration(ctx, server, args[0], migration.RunRequest{RunRequest: body, Failed: failed}, wait)
		case failed:
			return fault.New(fault.Invalid, "There is no migration named %s.", args[0])
		}
		started, err := post[api.Started](ctx, server, route("jobs", args[0], "runs"), body)
		if err != nil {
			return err
		}
		for _, run := range append([]api.Run{started.Run}, started.Followers...) {
			c.say("Started run %s of %s for business date %s.", run.ID, run.Job, run.BusinessDate)
		}
		if !wait {
			return c.answer(started, func() {})
		}
		return c.awaitAll(ctx, server, started)
	})
	agreed = c.consentFlags(cmd)
	cmd.Flags().BoolVar(&failed, "failed", false, c.text("of a migration, only the tables whose last sync did not succeed"))
	cmd.Flags().BoolVar(&wait, "wait", wait, c.text("wait for the end, and fail unless all succeeded"))
	return cmd
}

func (c *cli) awaitAll(ctx context.Context, server *client, started api.Started) (err error) {
	if started.Run, err = c.await(ctx, server, started.Run); err != nil {
		return err
	}
	failure := failureOf(started.Run)
	for i := range started.Followers {
		if started.Followers[i], err = c.await(ctx, server, started.Followers[i]); err != nil {
			return err
		}
		failure = cmp.Or(failure, failureOf(started.Followers[i]))
	}
	return conclude(c, started, failure)
}
