package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func init() { commands = append(commands, logsCommand) }

// logsResult is the JSON output of maxsync logs.
type logsResult struct {
	Run   api.Run       `json:"run"`
	Lines []api.LogLine `json:"lines"`
}

func logsCommand(c *cli) *cobra.Command {
	var attempt int
	var follow bool
	var level, search string
	cmd := c.clientCommand("logs RUN", i18n.New("Show a run's log"), func(ctx context.Context, server *client, args []string) (err error) {
		if _, err := strconv.ParseInt(args[0], 10, 64); err != nil {
			return fault.New(fault.Invalid, "%s is not the number of a run.", args[0]).
				WithFix("To list a job's runs, use: %s", "maxsync runs NAME")
		}
		var result logsResult
		show := c.logLines
		if c.json {
			show = func(lines []api.LogLine) { result.Lines = append(result.Lines, lines...) }
		}
		if follow {
			if result.Run, err = get[api.Run](ctx, server, route("runs", args[0]), nil); err == nil {
				result.Run, err = c.follow(ctx, server, result.Run, attempt, show)
			}
		} else {
			result.Run, err = readLog(ctx, server, args[0], url.Values{
				"attempt": {fmt.Sprint(attempt)}, "level": {level}, "search": {search},
			}, show)
		}
		if err != nil {
			return err
		}
		return c.answer(result, func() {})
	})
	cmd.Flags().IntVar(&attempt, "attempt", 0, c.text("which attempt; by default the latest"))
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, c.text("go on until the run ends"))
	cmd.Flags().StringVar(&level, "level", "", c.text("the lightest level to show: debug, info, warn or error"))
	cmd.Flags().StringVar(&search, "search", "", c.text("show only the lines that hold this text"))
	cmd.MarkFlagsMutuallyExclusive("follow", "level")
	cmd.MarkFlagsMutuallyExclusive("follow", "search")
	return cmd
}

func readLog(ctx context.Context, server *client, id string, query url.Values, show func([]api.LogLine)) (api.Run, error) {
	query.Set("limit", fmt.Sprint(models.MaxLogPage))
	for {
		log, err := get[api.Log](ctx, server, route("runs", id, "log"), query)
		if show(log.Lines); err != nil || !log.More {
			return log.Run, err
		}
		query.Set("attempt", fmt.Sprint(log.Attempt))
		query.Set("after", fmt.Sprint(log.Lines[len(log.Lines)-1].Line))
	}
}
