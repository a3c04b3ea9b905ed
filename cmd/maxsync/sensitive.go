package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, sensitiveCommand) }

func sensitiveCommand(c *cli) *cobra.Command {
	var flags noEnvFlags
	summary := i18n.New("List what looks sensitive in MaxCompute, and who allowed it")
	flags.Command = c.clientCommand("sensitive [SEARCH]", summary, func(ctx context.Context, server *client, args []string) error {
		query := flags.values("kind", "arrival", "format")
		query["search"] = args
		if file := flags.given("file"); file != nil {
			return c.saveDownload(ctx, server, route("sensitive-columns", "download"), query, *file)
		}
		query.Del("format")
		columns, err := getAll[app.SensitiveColumn](ctx, server, route("sensitive-columns"), query)
		if err != nil {
			return err
		}
		return c.answer(api.List[app.SensitiveColumn]{Items: columns}, func() { c.describeSensitive(columns) })
	})
	flags.text("kind", c.text("only one kind, such as phone or credential"))
	flags.text("arrival", c.text("only what arrives in one form: clear, old_values or masked"))
	flags.text("file", c.text("save the list in this file, as CSV or xlsx"))
	c.formatFlag(flags)
	return flags.Command
}

func (c *cli) describeSensitive(columns []app.SensitiveColumn) {
	if len(columns) == 0 {
		c.say("Nothing that looks sensitive has reached MaxCompute")
		return
	}
	var rows [][]string
	for _, column := range columns {
		arrival := strings.TrimSpace(c.text(app.ArrivalNames[column.Arrival]) + " " + string(column.Mask))
		rows = append(rows, []string{
			column.Job, column.Column, column.TargetTable + "." + column.TargetColumn, column.Reason().In(c.lang), arrival,
			column.AllowedBy,
		})
	}
	c.table([]i18n.Format{"JOB", "SOURCE", "TARGET", "LOOKS LIKE", "IN MAXCOMPUTE", "ALLOWED BY"}, rows)
}
