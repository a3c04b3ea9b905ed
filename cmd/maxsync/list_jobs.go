package main

import (
	"context"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, jobsCommand) }

func jobsCommand(c *cli) *cobra.Command {
	var owner string
	cmd := c.clientCommand("jobs [SEARCH]", i18n.New("List jobs"), func(ctx context.Context, server *client, args []string) error {
		jobs, err := getAll[api.Job](ctx, server, route("jobs"), url.Values{"search": args, "owner": {owner}})
		if err != nil {
			return err
		}
		return c.answer(api.List[api.Job]{Items: jobs}, func() { c.describeJobs(jobs) })
	})
	c.ownerFlag(cmd, &owner)
	return cmd
}

func (c *cli) describeJobs(jobs []api.Job) {
	var rows [][]string
	for _, job := range jobs {
		schedule, last := job.Definition.Cron(), ""
		if job.Definition.Paused {
			schedule = c.text("paused")
		}
		if job.LastRun != nil {
			last = job.LastRun.BusinessDate + " " + string(job.LastRun.Status)
		}
		if job.Health.Difference != nil {
			last += ", " + string(overview.Differs)
		}
		rows = append(rows, []string{
			job.Name, string(job.Definition.Mode), job.Definition.Target.Table, schedule, last,
			localTime(job.Health.ComparedAt), job.Definition.Owner,
		})
	}
	c.table([]i18n.Format{"JOB", "MODE", "TARGET", "SCHEDULE", "LAST RUN", "COMPARED IN FULL", "OWNER"}, rows)
}
