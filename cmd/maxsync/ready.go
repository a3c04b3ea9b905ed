package main

import (
	"context"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, readyCommand) }

func readyCommand(c *cli) *cobra.Command {
	summary := i18n.New("Succeed only if a target table has loaded a business date")
	return c.clientCommand("ready CONNECTION TABLE YYYYMMDD", summary, func(ctx context.Context, server *client, args []string) error {
		readiness, err := get[app.Readiness](ctx, server, route("ready"), url.Values{
			"connection": args[:1], "table": args[1:2], "date": args[2:],
		})
		if err != nil {
			return err
		}
		for _, job := range readiness.Jobs {
			if !job.Reason.IsZero() {
				c.say("%s: %s", job.Job, job.Reason)
			}
		}
		return conclude(c, readiness, incomplete(readiness.Ready, args[2]))
	})
}

// incomplete returns the fault with which maxsync ready and maxsync status fail if a business date is not complete, or else nil.
func incomplete(complete bool, date string) *fault.Error {
	if complete {
		return nil
	}
	return fault.New(fault.Data, "Business date %s is not complete.", date)
}
