package main

import (
	"context"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand(c *cli) *cobra.Command {
	var connection string
	var last bool
	var flags noEnvFlags
	summary := i18n.New("Try, on scratch tables, all that MaxSync relies on in a MaxCompute project")
	flags.Command = c.clientCommand("doctor", summary, func(ctx context.Context, server *client, _ []string) error {
		found, err := c.examine(ctx, server, route("connections", connection, "doctor"), !last)
		if err != nil {
			return err
		}
		c.line(found.Summary().In(c.lang))
		if file := flags.given("output"); file != nil {
			if err := os.WriteFile(*file, []byte(found.Text(c.lang)), 0o600); err != nil {
				return errUnwritable(*file, err)
			}
			c.say("%s has been saved.", *file)
		}
		return conclude(c, found, fault.From(found.Err()))
	})
	flags.Flags().StringVar(&connection, "connection", "", c.text("the MaxCompute connection"))
	_ = flags.MarkFlagRequired("connection")
	flags.text("output", c.text("a file to save the report in"))
	flags.Flags().BoolVar(&last, "last", false, c.text("show the latest report, and try nothing"))
	flags.only("last")
	return flags.Command
}

// examine prints each step of maxsync doctor as the server finishes it. It polls, because a proxy would cut a request that lasts
// for minutes.
func (c *cli) examine(ctx context.Context, server *client, path string, start bool) (found app.Examination, err error) {
	if start {
		if _, err := post[app.Examination](ctx, server, path, api.ExaminationRequest{Background: true}); err != nil {
			return found, err
		}
	}
	shown := map[string]bool{}
	for found.FinishedAt == nil {
		if found, err = get[app.Examination](ctx, server, path, url.Values{"wait": {"2"}}); err != nil {
			return found, err
		}
		for _, step := range found.Steps {
			if line := app.StepText(step, c.lang); !shown[line] {
				shown[line] = true
				c.line(line)
			}
		}
	}
	return found, nil
}
