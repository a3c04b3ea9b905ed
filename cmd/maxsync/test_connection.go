package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, testCommand) }

func testCommand(c *cli) *cobra.Command {
	summary := i18n.New("Try a saved connection from the server")
	return c.clientCommand("test CONNECTION", summary, func(ctx context.Context, server *client, args []string) error {
		test, err := post[api.ConnectionTest](ctx, server, route("connections", args[0], "test"), nil)
		if err != nil {
			return err
		}
		for _, step := range test.Steps {
			c.line(app.StepText(step, c.lang))
		}
		return conclude(c, test, fault.From(test.Err()))
	})
}
