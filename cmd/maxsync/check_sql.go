package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, checkSQLCommand) }

type checkedSQL struct {
	app.SQLLineage
	Statements []engine.StatementCheck `json:"statements"`
}

func checkSQLCommand(c *cli) *cobra.Command {
	var date string
	summary := i18n.New("Show the tables of a SQL job, and have MaxCompute check it without running it")
	cmd := c.clientCommand("check-sql NAME", summary, func(ctx context.Context, server *client, args []string) error {
		job, err := get[api.Job](ctx, server, route(jobsCollection, args[0]), nil)
		if err != nil {
			return err
		}
		draft := map[string]any{"saved": job.Name, "definition": job.Definition, "date": date}
		lineage, err := post[app.SQLLineage](ctx, server, route("drafts", "job", "tables"), draft)
		if err != nil {
			return err
		}
		checks, err := post[api.List[engine.StatementCheck]](ctx, server, route("drafts", "job", "check-sql"), draft)
		if err != nil {
			return err
		}
		c.describeSQLLineage(lineage)
		return conclude(c, checkedSQL{lineage, checks.Items}, c.describeStatements(checks.Items))
	})
	c.dateFlag(cmd, &date)
	return cmd
}

func (c *cli) describeSQLLineage(lineage app.SQLLineage) {
	for _, input := range lineage.Reads {
		filler := c.text("no other job fills it")
		if len(input.Jobs) > 0 {
			filler = c.text("filled by %s", strings.Join(input.Jobs, ", "))
		}
		c.say("Reads %s: %s.", input.Table, filler)
	}
	for _, table := range lineage.Writes {
		c.say("Writes %s.", table)
	}
	if len(lineage.Proposed) > 0 {
		c.notices(i18n.New("It does not wait for %s, so it could read rows that are not there yet.", strings.Join(lineage.Proposed, ", ")))
	}
	if lineage.ReadsItself {
		c.notices(i18n.New("It reads a table that it writes. If each date builds on the one before, it should wait for that."))
	}
}

// describeStatements prints the verdict on each SQL statement, and returns a fault for the first one that MaxCompute refused.
func (c *cli) describeStatements(checks []engine.StatementCheck) (failure *fault.Error) {
	for _, check := range checks {
		verdict := strings.TrimSpace(strings.Join([]string{string(check.Verdict), check.Reason.In(c.lang), check.Detail}, " "))
		c.line(c.text("Statement %d of %d", check.Number, len(checks)) + ": " + verdict)
		if check.Verdict == engine.StatementRefused && failure == nil {
			failure = fault.New(fault.Invalid, "MaxCompute refuses statement %d.", check.Number)
		}
	}
	return failure
}
