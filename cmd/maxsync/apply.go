package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, applyCommand) }

var effects = map[app.Effect]i18n.Format{
	app.Created:   "%s %s: created",
	app.Updated:   "%s %s: updated",
	app.Unchanged: "%s %s: unchanged",
}

func applyCommand(c *cli) *cobra.Command {
	var path string
	var dryRun bool
	summary := i18n.New("Save all of a job file, or none of it; nothing is deleted")
	var cmd *cobra.Command
	cmd = c.clientCommand("apply", summary, func(ctx context.Context, server *client, _ []string) error {
		file, err := readJobFile(path)
		if err != nil {
			return err
		}
		target := route("apply")
		if dryRun {
			target = route("apply", "check")
		} else if repoint, _ := cmd.Flags().GetBool(app.Repoint); repoint {
			target += "?agreed=" + app.Repoint
		}
		applied, err := post[jobfile.Applied](ctx, server, target, file)
		if err != nil {
			return err
		}
		return c.answer(applied, func() { c.describeApplied(applied, dryRun) })
	})
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if path == "" || len(args) > 0 {
			return fault.New(fault.Invalid, "Write the command as: %s.", "maxsync apply -f FILE")
		}
		return nil
	}
	cmd.Flags().StringVarP(&path, "file", "f", "", c.text("the job file, or - for standard input"))
	noEnvFlags{cmd}.toggle(app.Repoint, c.text("agree to give another address to a connection that has loaded tables"))
	c.dryRunFlag(cmd, &dryRun)
	return cmd
}

func (c *cli) describeApplied(applied jobfile.Applied, dryRun bool) {
	for _, item := range applied.Items {
		c.say(effects[item.Effect], item.Kind, item.Name)
		for _, change := range item.Changes {
			c.line("  " + change.Text().In(c.lang))
		}
		c.describeEdit(item.Edit)
		c.describeTablesEdits(item.Edits)
		c.notices(item.Notice)
	}
	if dryRun {
		c.say("This was a dry run: nothing was changed.")
	}
}
