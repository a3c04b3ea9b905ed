package main

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, bulkCommand) }

var bulkFlagNames = strings.NewReplacer("schedule", "--schedule", "owner", "--owner", "priority", "--priority", "date", "--date")

func bulkCommand(c *cli) *cobra.Command {
	var flags noEnvFlags
	var request app.BulkRequest
	var yes bool
	summary := i18n.New("Do one thing to many jobs: run, pause, resume, reschedule, reassign, prioritize or delete")
	flags.Command = c.clientCommand("bulk ACTION PATTERN...", summary, func(ctx context.Context, server *client, args []string) error {
		request.Action, request.Jobs = app.BulkAction(args[0]), args[1:]
		request.Schedule, request.Owner = flags.given("schedule"), flags.given("owner")
		request.Priority = (*spec.Priority)(flags.given("priority"))
		path := route("bulk", "preview")
		if yes {
			path = route("bulk")
		}
		result, err := post[app.BulkResult](ctx, server, path, request)
		if err != nil {
			return withFlagNames(err, bulkFlagNames)
		}
		return c.describeBulk(result, yes)
	})
	flags.Args = c.arguments(2, math.MaxInt)
	flags.text("schedule", c.text("for reschedule: five cron fields, or empty for none"))
	flags.text("owner", c.text("for reassign: the new owner, or empty for none"))
	flags.text("priority", c.text("for prioritize: high, normal or low"))
	flags.Flags().StringVar(&request.OwnedBy, "owned-by", "", c.text("only the jobs of this owner"))
	flags.Flags().BoolVar(&yes, "yes", false, c.text("do it; without this, the command only says what it would do"))
	c.dateFlag(flags.Command, &request.Date)
	for _, name := range []string{"owned-by", "yes", "date"} {
		flags.only(name)
	}
	return flags.Command
}

// describeBulk prints the result of a bulk edit: every job in a preview, and only the refused jobs once the edit is done.
func (c *cli) describeBulk(result app.BulkResult, done bool) error {
	var rows [][]string
	for _, item := range result.Items {
		if !done || item.Outcome == app.BulkRefused {
			rows = append(rows, []string{item.Job, string(item.Outcome), item.Was, item.Reason.In(c.lang)})
		}
	}
	if len(rows) > 0 {
		c.table([]i18n.Format{"JOB", "STATUS", "NOW", "CAUSE"}, rows)
	}
	if c.say("%s", result.Summary); !done {
		c.say("Nothing was changed. To do it, add --yes.")
	}
	if refused := result.Counts[app.BulkRefused]; done && refused > 0 {
		return conclude(c, result, fault.New(fault.Conflict, "%d {job is|jobs are} left out.", refused))
	}
	return conclude(c, result, nil)
}
