package main

import (
	"context"
	"math"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func (c *cli) categoryMake() *cobra.Command {
	summary := i18n.New("Make a category, and any that are missing above it")
	return c.clientCommand("mkdir PATH", summary, func(ctx context.Context, server *client, args []string) error {
		made, err := post[catalog.Category](ctx, server, route("catalog", "category"), api.CategoryPath{Path: args[0]})
		if err != nil {
			return err
		}
		return c.answer(made, func() { c.say("%s has been saved.", made.Path) })
	})
}

func (c *cli) categoryMove() *cobra.Command {
	var flags noEnvFlags
	summary := i18n.New("Rename, move or reorder a category")
	flags.Command = c.clientCommand("mv PATH", summary, func(ctx context.Context, server *client, args []string) error {
		edit := catalog.CategoryEdit{Path: args[0], Name: flags.given("name"), Parent: flags.given("into"), Before: flags.given("before")}
		moved, err := send[catalog.Category](ctx, server, http.MethodPut, route("catalog", "category"), edit)
		if err != nil {
			return err
		}
		return c.answer(moved, func() { c.say("The category is now %s.", moved.Path) })
	})
	flags.text("name", c.text("its new name"))
	flags.text("into", c.text("the path of its new parent; / is the top"))
	flags.text("before", c.text("the name of the sibling that it is to precede; empty puts it last"))
	flags.MarkFlagsOneRequired("name", "into", "before")
	return flags.Command
}

func (c *cli) categoryDelete() *cobra.Command {
	summary := i18n.New("Delete a category; what it holds goes to its parent")
	return c.clientCommand("rm PATH", summary, func(ctx context.Context, server *client, args []string) error {
		return c.change(ctx, server, http.MethodDelete, route("catalog", "category")+"?"+url.Values{"path": args}.Encode(), nil,
			i18n.New("%s has been deleted.", args[0]))
	})
}

func (c *cli) filingCommand(verb string, summary i18n.Text, done i18n.Format) *cobra.Command {
	cmd := c.clientCommand(verb+" PATH TABLE...", summary, func(ctx context.Context, server *client, args []string) error {
		filing := catalog.Filing{Path: args[0], Tables: args[1:]}
		return c.change(ctx, server, http.MethodPost, route("catalog", verb), filing, i18n.New(done, len(filing.Tables), filing.Path))
	})
	cmd.Args = c.arguments(2, math.MaxInt)
	return cmd
}

func (c *cli) categoryFile() *cobra.Command {
	return c.filingCommand("file", i18n.New("File tables in a category, which is made if need be"), "Filed %d {table|tables} in %s.")
}

func (c *cli) categoryUnfile() *cobra.Command {
	return c.filingCommand("unfile", i18n.New("Take tables out of a category and those below it"), "Took %d {table|tables} out of %s.")
}

func (c *cli) categoryRule() *cobra.Command {
	var remove bool
	summary := i18n.New("File the tables whose names fit a pattern, now and later")
	cmd := c.clientCommand("rule PATH PATTERN", summary, func(ctx context.Context, server *client, args []string) error {
		if remove {
			rule := url.Values{"path": args[:1], "pattern": args[1:]}
			return c.change(ctx, server, http.MethodDelete, route("catalog", "rules")+"?"+rule.Encode(), nil,
				i18n.New("%s has been deleted.", args[1]))
		}
		added, err := post[api.RuleAdded](ctx, server, route("catalog", "rules"), catalog.FilingRule{Path: args[0], Pattern: args[1]})
		if err != nil {
			return err
		}
		return c.answer(added, func() { c.say("The rule has filed %d {table|tables}, and will file new ones that fit.", added.Tables) })
	})
	cmd.Flags().BoolVar(&remove, "remove", false, c.text("end the rule, and take out what only it filed"))
	noEnvFlags{cmd}.only("remove")
	return cmd
}
