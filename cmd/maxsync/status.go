package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, statusCommand, gridCommand, volumesCommand) }

func statusCommand(c *cli) *cobra.Command {
	var date, owner string
	summary := i18n.New("Say whether yesterday is complete, and fail if it is not")
	cmd := c.clientCommand("status", summary, func(ctx context.Context, server *client, _ []string) error {
		summary, err := get[overview.Summary](ctx, server, route("overview"), url.Values{"date": {date}, "owner": {owner}})
		if err != nil {
			return err
		}
		c.describeOverview(summary)
		return conclude(c, summary, incomplete(summary.Complete, summary.Date))
	})
	c.dateFlag(cmd, &date)
	c.ownerFlag(cmd, &owner)
	return cmd
}

func (c *cli) describeOverview(summary overview.Summary) {
	due, loaded := summary.Due()
	c.say("Business date %s: %d of %d {job|jobs} loaded.", summary.Date, loaded, due)
	c.describeUsage(summary.Usage)
	if partial := summary.Partial; partial.Jobs > 0 {
		c.say("%d {table is|tables are} not compared in full by every run.", partial.Jobs)
		c.line(c.text("The oldest full comparison:") + " " + cmp.Or(localTime(partial.Oldest), c.text("Not yet")))
	}
	var rows [][]string
	for _, stream := range summary.FailingStreams {
		rows = append(rows, []string{string(stream.State), stream.Job, runNumber(stream.RunID), stream.Cause.In(c.lang)})
	}
	for _, group := range append(summary.Groups, overview.Group{Jobs: summary.Undecided}) {
		for _, job := range group.Jobs {
			rows = append(rows, []string{string(job.Status), job.Job, runNumber(job.RunID), job.Cause.In(c.lang)})
		}
	}
	if len(rows) > 0 {
		c.table([]i18n.Format{"STATUS", "JOB", "RUN", "CAUSE"}, rows)
	}
}

func runNumber(id int64) string {
	if id == 0 {
		return ""
	}
	return fmt.Sprint(id)
}

// daysFlags adds the flags --to and --days, and returns a function that turns them into query parameters.
func (c *cli) daysFlags(cmd *cobra.Command, days int) func() url.Values {
	var to string
	cmd.Flags().StringVar(&to, "to", "", c.text("the last business date, as YYYYMMDD; yesterday by default"))
	cmd.Flags().IntVar(&days, "days", days, c.text("how many dates to show"))
	return func() url.Values { return url.Values{"to": {to}, "days": {fmt.Sprint(days)}} }
}

func gridCommand(c *cli) *cobra.Command {
	var dates func() url.Values
	summary := i18n.New("Show how each job stands for each business date")
	cmd := c.clientCommand("grid [SEARCH]", summary, func(ctx context.Context, server *client, args []string) error {
		query := dates()
		query["search"] = args
		jobs, err := getAll[overview.GridRow](ctx, server, route("grid"), query)
		if err != nil {
			return err
		}
		return c.answer(api.List[overview.GridRow]{Items: jobs}, func() { c.describeGrid(jobs) })
	})
	dates = c.daysFlags(cmd, 7)
	return cmd
}

func (c *cli) describeGrid(jobs []overview.GridRow) {
	rows := [][]string{{c.text("JOB")}}
	for i, job := range jobs {
		row := []string{job.Job}
		for _, cell := range job.Cells {
			if row = append(row, string(cell.Status)); i == 0 {
				rows[0] = append(rows[0], cell.Date)
			}
		}
		rows = append(rows, row)
	}
	c.align(rows)
}

func volumesCommand(c *cli) *cobra.Command {
	var dates func() url.Values
	cmd := c.clientCommand("volumes [NAME]", i18n.New("Show the rows and time of each business date, for one job or all"), func(ctx context.Context, server *client, args []string) error {
		path := route("volumes")
		if len(args) > 0 {
			path = route("jobs", args[0], "volumes")
		}
		return show(ctx, c, server, path, dates(), c.describeVolumes)
	})
	dates = c.daysFlags(cmd, overview.DefaultDays)
	return cmd
}

func (c *cli) describeVolumes(days api.List[overview.DayVolume]) {
	var rows [][]string
	for _, day := range days.Items {
		row := []string{day.Date, "", "", ""}
		if day.Loaded {
			row[1], row[2] = i18n.Count(day.RowsWritten), (time.Duration(day.Millis) * time.Millisecond).String()
		}
		if day.Unusual {
			row[3] = c.text("Unusual: about %d is usual.", day.Usual)
		}
		rows = append(rows, row)
	}
	c.table([]i18n.Format{"DATE", "ROWS", "TOOK", "NOTE"}, rows)
}
