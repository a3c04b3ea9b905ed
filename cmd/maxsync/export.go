package main

import (
	"context"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, exportCommand) }

func exportCommand(c *cli) *cobra.Command {
	summary := i18n.New("Write everything, or one job or migration, as a job file with no secret")
	return c.clientCommand("export [NAME]", summary, func(ctx context.Context, server *client, args []string) error {
		file, err := get[spec.File](ctx, server, route("export"), url.Values{"job": args})
		if err != nil {
			return err
		}
		if c.json {
			return c.answer(file, nil)
		}
		// Print the YAML as it is. It has escaped its control characters already, and escaping it again would change the values.
		text, err := spec.YAML(file)
		if err == nil {
			_, err = fmt.Fprint(c.stdout, text)
		}
		return err
	})
}
