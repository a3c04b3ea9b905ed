// Command maxsync syncs databases, files and logs into MaxCompute. The one program is the server, the worker and the command-line
// client.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// commands holds a constructor for each subcommand. Each subcommand's file adds its constructor in an init function.
var commands []func(*cli) *cobra.Command

// cli holds the output streams and global options of one invocation of maxsync.
type cli struct {
	stdout, stderr io.Writer
	lang           i18n.Lang
	json           bool
	// answered is set once the command's JSON output has been written, so that an error does not add a second document.
	answered bool
	// commandName is the command that was run, such as "verify". concluded is set once the command has reached a result.
	commandName string
	concluded   bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop. A second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) (exitCode int) {
	c := &cli{stdout: stdout, stderr: stderr, lang: i18n.OfEnvironment()}
	root := c.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(i18n.WithLang(ctx, c.lang))
	if err == nil {
		return 0
	}
	// Look for --json directly, because a mistake earlier on the command line stops the parser before that flag.
	c.json = c.json || slices.Contains(args, "--json")
	c.commandName = command.Name()
	c.fail(err)
	return 1
}

func (c *cli) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "maxsync",
		Short:             c.text("Keep MySQL tables in MaxCompute, exact and checked"),
		Version:           version,
		Args:              c.arguments(0, 0),
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readFlags(cmd) },
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd).WithCause(err) })
	root.PersistentFlags().BoolVar(&c.json, "json", false, c.text("write the result, or the failure, as one JSON document"))
	for _, build := range commands {
		root.AddCommand(build(c))
	}
	return root
}

// command makes a subcommand. usage is its name and arguments, such as "runs [NAME]", where an argument in brackets is optional.
func (c *cli) command(usage string, summary i18n.Text, run func(ctx context.Context, args []string) error) *cobra.Command {
	most := len(strings.Fields(usage)) - 1
	return &cobra.Command{
		Use:   usage,
		Short: summary.In(c.lang),
		Args:  c.arguments(most-strings.Count(usage, "["), most),
		RunE:  func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) },
	}
}

func (c *cli) arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > most && cmd.HasSubCommands():
			return fault.New(fault.Invalid, "There is no command %s.", args[0]).WithFix("See %s --help.", cmd.CommandPath())
		case len(args) < least || len(args) > most:
			return usageError(cmd)
		}
		return nil
	}
}

func usageError(cmd *cobra.Command) *fault.Error {
	return fault.New(fault.Invalid, "Write the command as: %s.", cmd.UseLine()).WithFix("See %s --help.", cmd.CommandPath())
}
