package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func init() { commands = append(commands, backupCommand, restoreCommand, moveCommand) }

func backupCommand(c *cli) *cobra.Command {
	var store models.Options
	var noKey bool
	cmd := c.command("backup FILE", i18n.New("Copy the install to a file, even while it runs; run it on the server"), func(ctx context.Context, args []string) error {
		backup, err := models.WriteBackup(ctx, store, args[0], !noKey)
		if err != nil {
			return err
		}
		return c.answer(backup, func() {
			c.say("The backup is in %s (%d bytes).", backup.File, backup.Bytes)
			if backup.KeyFile == "" {
				c.say("It does not hold the secret key, and cannot be restored without it.")
			} else {
				c.say("Its secret key is in %s. A restore needs both; keep them apart, since together they give away the saved passwords.", backup.KeyFile)
			}
		})
	})
	c.storeFlags(cmd, &store)
	cmd.Flags().BoolVar(&noKey, "no-key", false, c.text("do not copy the secret key to FILE.key"))
	return cmd
}

func restoreCommand(c *cli) *cobra.Command {
	var store models.Options
	var pause bool
	cmd := c.command("restore FILE", i18n.New("Make a new install from a backup"), func(ctx context.Context, args []string) error {
		if err := services.Restore(app.AsOperator(ctx), args[0], store, pause); err != nil {
			return err
		}
		return c.answer(map[string]bool{"restored": true}, func() {
			c.say("The backup has been restored. Make sure that the old install has stopped, and then start maxsync serve.")
			c.say("Changes made after the backup are lost: check people, tokens and excluded columns.")
		})
	})
	c.storeFlags(cmd, &store)
	cmd.Flags().BoolVar(&pause, "pause", false, c.text("pause every job, so that the restored install writes nothing until you say so"))
	return cmd
}

func moveCommand(c *cli) *cobra.Command {
	var store models.Options
	cmd := c.command("move-to-postgres", i18n.New("Move a stopped install from SQLite to an empty PostgreSQL database"), func(ctx context.Context, _ []string) error {
		if store.URL == "" {
			return fault.At("--database", "This is required.")
		}
		if err := services.MoveToPostgres(app.AsOperator(ctx), store); err != nil {
			return err
		}
		return c.answer(map[string]bool{"moved": true}, func() {
			c.say("The install has moved. Start maxsync serve with the same --data and --database.")
			if store.SecretKey == "" {
				c.say("On other machines, set MAXSYNC_SECRET_KEY to the content of %s.", filepath.Join(store.Dir, models.KeyFile))
			}
		})
	})
	c.storeFlags(cmd, &store)
	return cmd
}
