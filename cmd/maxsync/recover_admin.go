package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

func init() { commands = append(commands, recoverCommand) }

func recoverCommand(c *cli) *cobra.Command {
	config := web.Config{Store: models.Options{Unlocked: true}}
	summary := i18n.New("Make someone an admin and print a link that sets their password; run it on the server")
	cmd := c.command("recover-admin USER", summary, func(ctx context.Context, args []string) error {
		address, err := web.CheckPublicURL(config.PublicURL)
		if err != nil {
			return err
		}
		link, err := recoverAdmin(app.AsOperator(ctx), config, args[0])
		if err != nil {
			return err
		}
		return c.answer(map[string]string{"link": address + link.Path}, func() {
			c.say("Open this link to set a new password. It works once: %s", address+link.Path)
		})
	})
	c.storeFlags(cmd, &config.Store)
	cmd.Flags().StringVar(&config.PublicURL, "public-url", "http://"+web.DefaultListen,
		c.text("the address by which people reach the console"))
	return cmd
}

func recoverAdmin(ctx context.Context, config web.Config, login string) (link access.NewLink, err error) {
	if err := models.RequireExisting(config.Store); err != nil {
		return link, err
	}
	install, err := web.Open(ctx, config)
	if err != nil {
		return link, err
	}
	defer func() { err = errors.Join(err, install.Close()) }()
	if _, err := install.App.People().Ensure(ctx, login, "", models.Admin); err != nil {
		return link, err
	}
	if err := install.App.People().SetRole(ctx, login, models.Admin); err != nil {
		return link, err
	}
	return install.App.Links().Reset(ctx, login)
}
