package main

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, runsCommand) }

func runsCommand(c *cli) *cobra.Command {
	var status, task, migration, from, to string
	var limit, number int
	summary := i18n.New("List runs, the newest first")
	cmd := c.clientCommand("runs [NAME]", summary, func(ctx context.Context, server *client, args []string) error {
		query := url.Values{
			"job": args, "migration": {migration}, "status": {status}, "task": {task}, "from": {from}, "to": {to},
			"size": {fmt.Sprint(limit)}, "page": {fmt.Sprint(number)},
		}
		if len(args) > 0 && migration == "" {
			if collection, err := collectionOf(ctx, server, args[0]); err != nil {
				return err
			} else if collection == migrationsCollection {
				query["job"], query["migration"] = nil, args
			}
		}
		return show(ctx, c, server, route("runs"), query, func(page app.Page[api.Run]) { c.describeRuns(page.Items) })
	})
	c.rangeFlags(cmd, &from, &to)
	cmd.Flags().StringVar(&status, "status", "", c.text("keep only runs with this status, such as failed"))
	cmd.Flags().StringVar(&task, "task", "", c.text("keep only runs of this task, such as verify or stream"))
	cmd.Flags().StringVar(&migration, "migration", "", c.text("keep only the runs of this migration"))
	cmd.Flags().IntVar(&limit, "limit", app.DefaultPageSize, c.text("how many to show"))
	cmd.Flags().IntVar(&number, "page", 1, c.text("which page to show"))
	return cmd
}

func (c *cli) describeRuns(runs []api.Run) {
	var rows [][]string
	for _, run := range runs {
		counts, took := make([]string, 5), ""
		if result := run.Result; result != nil {
			counts[0] = i18n.Count(result.Written)
			// Runs stored by earlier releases did not count added and changed rows separately.
			if result.Added+result.Changed == result.Written && run.Task != engine.Verify {
				copy(counts[1:], []string{
					i18n.Count(result.Added), i18n.Count(result.Changed), i18n.Count(result.Removed),
					i18n.Count(result.Unchanged),
				})
			}
		}
		if run.StartedAt != nil && run.FinishedAt != nil {
			took = run.FinishedAt.Sub(*run.StartedAt).Round(time.Millisecond).String()
		}
		rows = append(rows, append([]string{
			fmt.Sprint(run.ID), run.Job, string(run.Task), run.BusinessDate, string(run.Status), counts[0], took,
		}, counts[1:]...))
	}
	c.table([]i18n.Format{
		"RUN", "JOB", "TASK", "DATE", "STATUS", "ROWS", "TOOK", "ROWS ADDED", "ROWS CHANGED", "REMOVED", "UNCHANGED",
	}, rows)
}
