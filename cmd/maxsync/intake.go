package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app/intakes"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, intakeCommand) }

func intakeCommand(c *cli) *cobra.Command {
	var cmd *cobra.Command
	summary := i18n.New("Look after the connections that logs are pushed to")
	cmd = c.command("intake", summary, func(context.Context, []string) error { return cmd.Help() })
	cmd.AddCommand(intakeStatusCommand(c), intakeEventsCommand(c), intakeSecretCommand(c), intakeRejectedCommand(c))
	return cmd
}

func intakeStatusCommand(c *cli) *cobra.Command {
	summary := i18n.New("Show the tags of an intake, and what waits in its spool")
	return c.clientCommand("status CONNECTION", summary, func(ctx context.Context, server *client, args []string) error {
		return show(ctx, c, server, route("connections", args[0], "intake"), url.Values{}, func(status intakes.Status) {
			c.say("The spool holds %d of at most %d MiB.", status.SpoolBytes>>20, status.MaxSpoolBytes>>20)
			for _, tag := range status.Tags {
				if len(tag.Jobs) == 0 {
					c.say("%s: %d {event|events}, for no job", tag.Tag, tag.Events)
				} else {
					c.say("%s: %d {event|events}, for %s", tag.Tag, tag.Events, strings.Join(tag.Jobs, ", "))
				}
			}
			for _, rejected := range status.Rejected {
				c.say("%s has rejected %d {event|events}.", rejected.Job, rejected.Events)
			}
		})
	})
}

func intakeEventsCommand(c *cli) *cobra.Command {
	summary := i18n.New("Show the latest events in an intake's spool")
	return c.clientCommand("events CONNECTION", summary, func(ctx context.Context, server *client, args []string) error {
		return show(ctx, c, server, route("connections", args[0], "intake", "events"), url.Values{},
			func(latest api.List[intakes.LatestEvent]) {
				for _, event := range latest.Items {
					c.line(fmt.Sprint(event.Time.Format(time.RFC3339), " ", event.Tag, " ", event.Text))
				}
			})
	})
}

func intakeSecretCommand(c *cli) *cobra.Command {
	var renew, config bool
	summary := i18n.New("Show the secret that an intake's senders must give")
	cmd := c.clientCommand("secret CONNECTION", summary, func(ctx context.Context, server *client, args []string) error {
		senders, err := post[intakes.Senders](ctx, server, route("connections", args[0], "intake", "secret"),
			api.SecretRequest{Renew: renew})
		if err != nil {
			return err
		}
		return c.answer(senders, func() {
			if config {
				c.line(strings.Join([]string{
					"# HTTP", senders.Curl, "\n# Fluentd", senders.Fluentd, "\n# Fluent Bit", senders.FluentBit,
				}, "\n"))
			} else {
				c.line(senders.Secret)
			}
		})
	})
	cmd.Flags().BoolVar(&renew, "renew", false, c.text("make a new secret, which shuts out the senders that have the old one"))
	cmd.Flags().BoolVar(&config, "config", false, c.text("show configurations for curl, Fluentd and Fluent Bit"))
	noEnvFlags{cmd}.only("renew")
	noEnvFlags{cmd}.only("config")
	return cmd
}

func intakeRejectedCommand(c *cli) *cobra.Command {
	summary := i18n.New("Print the events that a job has rejected, as JSON Lines")
	return c.clientCommand("rejected JOB", summary, func(ctx context.Context, server *client, args []string) error {
		events, err := server.open(ctx, http.MethodGet, route("jobs", args[0], "rejected-events"), nil)
		if err != nil {
			return err
		}
		defer events.Close()
		_, err = io.Copy(c.stdout, events)
		return err
	})
}
