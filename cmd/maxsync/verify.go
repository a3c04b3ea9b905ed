package main

import (
	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, verifyCommand) }

func verifyCommand(c *cli) *cobra.Command {
	request := app.RunRequest{Task: engine.Verify}
	var repair bool
	cmd := c.startCommand("verify NAME", i18n.New("Compare every value of a job's target with its source"), true, func() app.RunRequest {
		if repair {
			request.Task = engine.Repair
		}
		return request
	})
	c.dateFlag(cmd, &request.Date)
	c.rangeFlags(cmd, &request.From, &request.To)
	cmd.Flags().BoolVar(&repair, "repair", false, c.text("repair the rows that differ"))
	return cmd
}
