package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, checksCommand) }

func checksCommand(c *cli) *cobra.Command {
	summary := i18n.New("Show how each of a job's quality checks last came out")
	return c.clientCommand("checks JOB", summary, func(ctx context.Context, server *client, args []string) error {
		return show(ctx, c, server, route("jobs", args[0], "checks"), nil, func(checks api.List[overview.CheckHistory]) {
			var rows [][]string
			for _, history := range checks.Items {
				last := history.Last()
				rows = append(rows, []string{history.Title.In(c.lang), last.Date, string(last.Verdict), last.Finding.In(c.lang)})
			}
			c.table([]i18n.Format{"CHECK", "DATE", "VERDICT", "FINDING"}, rows)
		})
	})
}

// describeFoundRows prints the sample rows that failed a run's quality checks, and the results of its SELECT statements.
func (c *cli) describeFoundRows(result *engine.Result) {
	if result == nil {
		return
	}
	for _, found := range result.Checks {
		if found.Sample != nil {
			c.say("Some of the wrong rows of “%s”:", found.Title)
			c.grid(found.Sample.Columns, found.Sample.Rows)
		}
	}
	for _, output := range result.Outputs {
		c.say("Result of statement %s", output.Statement)
		c.grid(output.Columns, output.Rows.Rows)
		c.say("%d of %d {row|rows}", len(output.Rows.Rows), output.Total)
	}
}
