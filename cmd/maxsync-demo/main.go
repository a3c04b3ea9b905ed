// Command maxsync-demo is the console, with a sample shop to read and a sandbox in place of MaxCompute.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/demo"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/web"
)

// version is set by the build.
var version = "dev"

type options struct {
	demo.Options
	dir, listen string
	historyDays int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop. A second signal ends the process.
	context.AfterFunc(ctx, stop)
	if err := command().ExecuteContext(ctx); err != nil {
		say(os.Stderr, "Error: %s", fault.From(err).In(i18n.OfEnvironment()))
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var o options
	misuse := func(_ *cobra.Command, err error) error {
		return fault.New(fault.Invalid, "See %s --help.", "maxsync-demo").WithCause(err)
	}
	cmd := &cobra.Command{
		Use:     "maxsync-demo",
		Short:   text("Try MaxSync on a sample shop, with a local stand-in for MaxCompute"),
		Version: version,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cobra.NoArgs(cmd, args); err != nil {
				return misuse(cmd, err)
			}
			if o.historyDays < 0 || o.historyDays > maxHistoryDays {
				return fault.New(fault.Invalid, "Give --history-days a number from 0 to %d.", maxHistoryDays)
			}
			return run(cmd.Context(), o)
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cmd.SetFlagErrorFunc(misuse)
	cmd.Flags().StringVar(&o.dir, "data", ".demo", text("where the demo keeps its data"))
	cmd.Flags().StringVar(&o.listen, "listen", web.DefaultListen, text("the console's address; port 0 picks a free one"))
	cmd.Flags().IntVar(&o.historyDays, "history-days", 14, text("how many past days a new demo runs its example jobs for"))
	cmd.Flags().BoolVar(&o.Discard, "discard", false, text("count uploaded rows without storing them, for benchmarks"))
	cmd.Flags().BoolVar(&o.RateLimits, "rate-limits", false, text("apply the rate limits of the real service"))
	return cmd
}

func text(format i18n.Format, args ...any) string {
	return i18n.New(format, args...).In(i18n.OfEnvironment())
}

func say(to io.Writer, format i18n.Format, args ...any) { fmt.Fprintln(to, text(format, args...)) }
