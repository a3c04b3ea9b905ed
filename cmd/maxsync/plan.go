package main

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, planCommand) }

func planCommand(c *cli) *cobra.Command {
	var date string
	summary := i18n.New("Show what a run would do, and change nothing")
	cmd := c.clientCommand("plan NAME", summary, func(ctx context.Context, server *client, args []string) error {
		collection, err := collectionOf(ctx, server, args[0])
		if err != nil {
			return err
		}
		if collection == migrationsCollection {
			return show(ctx, c, server, route(migrationsCollection, args[0], "plan"), nil, c.describeMigration)
		}
		return show(ctx, c, server, route(jobsCollection, args[0], "plan"), url.Values{"date": {date}}, c.describeReview)
	})
	c.dateFlag(cmd, &date)
	return cmd
}

func (c *cli) describeReview(review engine.Review) {
	c.say("Job %s, mode %s, business date %s. %s", review.Job.Name, review.Job.Mode, review.BusinessDate, review.Reason)
	c.say("About %d {row|rows} to read.", review.EstimatedRows)
	if review.FirstLoad {
		c.say("The next run loads all history. The window, query and merge below are those of the run after it.")
	}
	for _, bound := range review.Window {
		if bound.To == "" {
			c.say("Window on %s: from %s on, which is from %s on.", bound.Column, bound.From, bound.RawFrom)
		} else {
			c.say("Window on %s: from %s to before %s, which is from %s to before %s.", bound.Column, bound.From, bound.To, bound.RawFrom, bound.RawTo)
		}
	}
	c.describeColumns(review)
	c.section("Never read", strings.Join(review.Excluded, ", "))
	c.section("Partition", review.Partition)
	c.section("Query", review.Select)
	c.section("Index", review.Index)
	c.section("Index to ask for", review.IndexAdvice)
	c.section("Target table", review.DDL)
	c.section("Merge", review.MergeSQL)
	c.describeChanges(review.Changes)
	for _, reject := range review.SampleRejects {
		c.describeReject(reject)
	}
	c.describeEdit(review.Edit)
	c.notices(review.Notices...)
	c.notices(exposureNotices(review.Findings)...)
}

func (c *cli) describeColumns(review engine.Review) {
	var rows [][]string
	for i, column := range review.Columns {
		sample := ""
		if len(review.Sample) > 0 && i < len(review.Sample[0]) {
			sample = *cmp.Or(review.Sample[0][i], new("NULL"))
		}
		rows = append(rows, []string{column.Source, column.SourceType, column.Target, column.TargetType, string(column.Mask), sample})
	}
	if len(rows) > 0 {
		c.line("")
		c.table([]i18n.Format{"SOURCE", "TYPE", "TARGET", "TYPE", "MASK", "SAMPLE"}, rows)
	}
}

func (c *cli) section(title i18n.Format, body string) {
	if body != "" {
		c.line("\n" + c.text(title) + ":\n" + body)
	}
}
