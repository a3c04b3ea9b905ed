package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/web"
)

func init() { commands = append(commands, workerCommand) }

func workerCommand(c *cli) *cobra.Command {
	var config web.Config
	summary := i18n.New("Execute runs for an install on PostgreSQL, with no console")
	return c.runnerCommand("worker", summary, &config, func(ctx context.Context) error {
		if config.Store.URL == "" {
			return fault.New(fault.Invalid, "A worker needs --database, the PostgreSQL address that maxsync serve uses.").
				WithFix("On SQLite, maxsync serve executes the runs itself.")
		}
		return web.Work(ctx, config, func() error {
			return c.answer(map[string]bool{"ready": true}, func() { c.say("The worker is ready.") })
		})
	})
}
