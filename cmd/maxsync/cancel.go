package main

import (
	"context"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, cancelCommand) }

func cancelCommand(c *cli) *cobra.Command {
	var backfill, migration bool
	summary := i18n.New("Cancel a run, and wait until it has stopped")
	cmd := c.clientCommand("cancel RUN", summary, func(ctx context.Context, server *client, args []string) error {
		if migration {
			return c.change(ctx, server, http.MethodPost, route(migrationsCollection, args[0], "cancel"), nil,
				i18n.New("Cancelled the runs of %s.", args[0]))
		}
		if backfill {
			return c.change(ctx, server, http.MethodPost, route("backfills", args[0], "cancel"), nil,
				i18n.New("Cancelled backfill %s.", args[0]))
		}
		run, err := post[api.Run](ctx, server, route("runs", args[0], "cancel"), nil)
		for err == nil && !run.Status.Finished() {
			run, err = poll[api.Run](ctx, c, server, route("runs", args[0]), url.Values{})
		}
		if err != nil {
			return err
		}
		return c.answer(run, func() { c.describeRuns([]api.Run{run}) })
	})
	cmd.Flags().BoolVar(&backfill, "backfill", false, c.text("the number is that of a backfill"))
	cmd.Flags().BoolVar(&migration, "migration", false, c.text("cancel all the runs of the migration of this name"))
	cmd.MarkFlagsMutuallyExclusive("backfill", "migration")
	return cmd
}
