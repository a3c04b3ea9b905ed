package main

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, streamsCommand) }

func streamsCommand(c *cli) *cobra.Command {
	var search, state string
	summary := i18n.New("List real-time jobs, with their lag")
	cmd := c.clientCommand("streams", summary, func(ctx context.Context, server *client, _ []string) error {
		streams, err := getAll[app.Stream](ctx, server, route("streams"), url.Values{"search": {search}, "state": {state}})
		if err != nil {
			return err
		}
		return c.answer(api.List[app.Stream]{Items: streams}, func() { c.describeStreams(streams) })
	})
	cmd.Flags().StringVar(&search, "search", "", c.text("only those with this in the name of the job, its source or its target"))
	cmd.Flags().StringVar(&state, "state", "", c.text("only those that are failing, differs, behind, starting, current or paused"))
	cmd.AddCommand(
		c.clientCommand("pause JOB", i18n.New("Pause a real-time job; its changes wait"),
			func(ctx context.Context, server *client, args []string) error {
				return c.change(ctx, server, http.MethodPost, route("jobs", args[0], "pause"), nil, i18n.New("Paused %s.", args[0]))
			}),
		c.clientCommand("resume JOB", i18n.New("Resume a real-time job"), func(ctx context.Context, server *client, args []string) error {
			return c.change(ctx, server, http.MethodPost, route("jobs", args[0], "resume"), nil, i18n.New("Resumed %s.", args[0]))
		}),
	)
	return cmd
}

func (c *cli) describeStreams(streams []app.Stream) {
	var rows [][]string
	for _, s := range streams {
		rate := strconv.FormatFloat(s.PerMinute, 'f', -1, 64)
		rows = append(rows, []string{s.Job, string(s.State), s.Lag().String(), i18n.Count(s.Waiting), rate, s.Target, s.Cause.In(c.lang)})
	}
	c.table([]i18n.Format{"JOB", "STATUS", "LAG", "CHANGES WAITING", "PER MINUTE", "TARGET", "CAUSE"}, rows)
}
