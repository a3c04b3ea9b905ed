package main

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
	"github.com/maxsync/maxsync/web"
)

func init() { commands = append(commands, serveCommand) }

func serveCommand(c *cli) *cobra.Command {
	var config web.Config
	cmd := c.runnerCommand("serve", i18n.New("Start the console, the API and a runner"), &config, func(ctx context.Context) error {
		return web.Run(ctx, config, func(server *web.Server) error {
			link, err := server.SetupLink(ctx)
			if err != nil {
				return err
			}
			started := map[string]string{"url": server.URL, "address": server.Addr.String(), "setup_link": link}
			if server.ForwardAddr != nil {
				started["forward_address"] = server.ForwardAddr.String()
			}
			return c.answer(started, func() {
				c.say("MaxSync is running at %s", server.URL)
				if server.ForwardAddr != nil {
					c.say("It takes logs by the Forward protocol at %s", started["forward_address"])
				}
				if link != "" {
					c.say("Open this link to make the first account. It works once: %s", link)
				}
			})
		})
	})
	flags := cmd.Flags()
	flags.StringVar(&config.Listen, "listen", web.DefaultListen, c.text("the address to listen on; port 0 picks a free one"))
	flags.StringVar(&config.ForwardListen, "forward-listen", "", c.text("an address on which to take logs by Fluentd's Forward protocol"))
	flags.StringVar(&config.PublicURL, "public-url", "", c.text("the address by which people reach the console"))
	flags.StringVar(&config.TLSCert, "tls-cert", "", c.text("a PEM certificate, to serve HTTPS"))
	flags.StringVar(&config.TLSKey, "tls-key", "", c.text("the certificate's key"))
	flags.StringSliceVar(&config.TrustedProxies, "trusted-proxies", nil, c.text("the proxies whose X-Forwarded-For is believed"))
	return cmd
}

// storeFlags adds the flags --data and --database, which say where MaxSync keeps its data.
func (c *cli) storeFlags(cmd *cobra.Command, store *models.Options) {
	store.SecretKey = os.Getenv("MAXSYNC_SECRET_KEY")
	cmd.Flags().StringVar(&store.Dir, "data", "data", c.text("the data directory"))
	cmd.Flags().StringVar(&store.URL, "database", "", c.text("a postgres:// address, in place of SQLite in the data directory"))
}

const (
	day         = 24 * time.Hour
	maxSlots    = 256
	maxKeepDays = 36500
	minLease    = 5 * time.Second
	maxLease    = time.Hour
)

// runnerCommand makes a command that executes runs. Its flags fill config before run is called.
func (c *cli) runnerCommand(name string, summary i18n.Text, config *web.Config, run func(context.Context) error) *cobra.Command {
	var level slog.Level
	var slots, keepDays int
	var lease time.Duration
	cmd := c.command(name, summary, func(ctx context.Context, _ []string) error {
		if slots < 1 || slots > maxSlots {
			return fault.At("--slots", "Give a number from %d to %d.", 1, maxSlots)
		}
		if keepDays < 1 || keepDays > maxKeepDays {
			return fault.At("--keep-logs-days", "Give a number from %d to %d.", 1, maxKeepDays)
		}
		if lease < minLease || lease > maxLease {
			return fault.At("--lease", "Give a length of time from %s to %s.", minLease, maxLease)
		}
		config.Logger = slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: level}))
		config.Tune = func(r *runner.Runner) { r.Slots, r.KeepLogs, r.Lease = slots, time.Duration(keepDays)*day, lease }
		return run(ctx)
	})
	c.storeFlags(cmd, &config.Store)
	c.credentialsHostsFlag(cmd, &config.Store.CredentialsHosts)
	cmd.Flags().IntVar(&slots, "slots", runner.DefaultSlots, c.text("how many runs this process executes at once"))
	cmd.Flags().IntVar(&keepDays, "keep-logs-days", int(runner.DefaultKeepLogs/day), c.text("how long the logs of runs are kept"))
	cmd.Flags().DurationVar(&lease, "lease", runner.DefaultLease, c.text("how long a silent process keeps its runs; give every process the same"))
	cmd.Flags().TextVar(&level, "log-level", slog.LevelInfo, c.text("debug, info, warn or error; debug shows every request"))
	return cmd
}
