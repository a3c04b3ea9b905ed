package main

import (
	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, rebuildCommand) }

func rebuildCommand(c *cli) *cobra.Command {
	summary := i18n.New("Rewrite a job's target without excluded columns, with its masks applied to old values, and with wider columns where the source's have grown")
	return c.startCommand("rebuild NAME", summary, true, func() app.RunRequest { return app.RunRequest{Task: engine.Rebuild} })
}
