package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, catalogCommand) }

func catalogCommand(c *cli) *cobra.Command {
	cmd := &cobra.Command{
		Use: "catalog", Short: c.text("Browse, search, file and download the tables of MaxCompute"), Args: c.arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(c.catalogList(), c.catalogSearch(), c.catalogRefresh(), c.categoryMake(), c.categoryMove(), c.categoryDelete(),
		c.categoryFile(), c.categoryUnfile(), c.categoryRule(),
		c.tableShow(), c.tableNote(), c.tableStar(), c.tableForget(), c.tablePartitions(), c.tablePreview(), c.tableDownload())
	return cmd
}

// tableFilters adds the flags that filter a list of tables, and returns a function that turns them into query parameters.
func (c *cli) tableFilters(cmd *cobra.Command) func() url.Values {
	flags := noEnvFlags{cmd}
	flags.text("connection", c.text("only the tables of this connection"))
	flags.text("owner", c.text("only the tables of this owner"))
	flags.text("tag", c.text("only the tables with this tag"))
	flags.text("freshness", c.text("when they last got data: day, week, older or gone"))
	flags.toggle("unfiled", c.text("only the tables in no category"))
	flags.toggle("favourites", c.text("only your favourites"))
	return func() url.Values {
		return flags.values("connection", "owner", "tag", "freshness", "unfiled", "favourites")
	}
}

type categoryListing struct {
	catalog.CategoryDetail
	Tables []catalog.Table `json:"tables"`
}

func (c *cli) catalogList() *cobra.Command {
	var filters func() url.Values
	summary := i18n.New("List a category's children, and the tables in and below it")
	cmd := c.clientCommand("ls [PATH]", summary, func(ctx context.Context, server *client, args []string) (err error) {
		var listing categoryListing
		listing.CategoryDetail, err = get[catalog.CategoryDetail](ctx, server, route("catalog", "category"), url.Values{"path": args})
		if err != nil {
			return err
		}
		query := filters()
		query.Set("category", listing.Path)
		if listing.Tables, err = getAll[catalog.Table](ctx, server, route("catalog", "tables"), query); err != nil {
			return err
		}
		return c.answer(listing, func() { c.describeListing(listing) })
	})
	filters = c.tableFilters(cmd)
	return cmd
}

func (c *cli) describeListing(listing categoryListing) {
	if len(listing.Children) > 0 {
		var rows [][]string
		for _, child := range listing.Children {
			rows = append(rows, []string{child.Path, i18n.Count(child.Tables)})
		}
		c.table([]i18n.Format{"CATEGORY", "TABLES"}, rows)
		c.line("")
	}
	if len(listing.Rules) > 0 {
		c.say("Rules: %s", strings.Join(listing.Rules, ", "))
	}
	c.describeTables(listing.Tables)
}

func (c *cli) describeTables(tables []catalog.Table) {
	if len(tables) == 0 {
		c.say("%d {table|tables}", 0)
		return
	}
	var rows [][]string
	for _, table := range tables {
		fresh, about := localTime(table.ModifiedAt), table.Comment
		if table.GoneAt != nil {
			fresh = c.text("Vanished")
		}
		for _, column := range table.Matches {
			about += fmt.Sprintf(" [%s]", strings.TrimSpace(column.Name+" "+column.Comment))
		}
		rows = append(rows, []string{table.Name, table.Connection, fresh, strings.TrimSpace(about)})
	}
	c.table([]i18n.Format{"TABLE", "CONNECTION", "LAST GOT DATA", "COMMENT"}, rows)
}

func (c *cli) catalogSearch() *cobra.Command {
	var filters func() url.Values
	var limit int
	summary := i18n.New("Find tables by name, column, comment, description or tag")
	cmd := c.clientCommand("search WORDS [PATH]", summary, func(ctx context.Context, server *client, args []string) error {
		query := filters()
		query["search"], query["category"], query["size"] = args[:1], args[1:], []string{strconv.Itoa(limit)}
		return show(ctx, c, server, route("catalog", "tables"), query, func(page catalog.TablePage) {
			if c.describeTables(page.Items); page.More {
				c.say("There are more. Add a word, or raise --limit.")
			}
		})
	})
	filters = c.tableFilters(cmd)
	cmd.Flags().IntVar(&limit, "limit", app.DefaultPageSize, c.text("the most to show, up to 1000"))
	return cmd
}

func (c *cli) catalogRefresh() *cobra.Command {
	var cancel bool
	summary := i18n.New("List the tables of MaxCompute again, and wait until that is done")
	cmd := c.clientCommand("refresh [CONNECTION]", summary, func(ctx context.Context, server *client, args []string) error {
		wanted := api.RefreshRequest{Connection: strings.Join(args, "")}
		if cancel {
			done := i18n.New("Any refresh that was under way has been cancelled.")
			return c.change(ctx, server, http.MethodPost, route("catalog", "refreshes", "cancel"), wanted, done)
		}
		if _, err := post[struct{}](ctx, server, route("catalog", "refreshes"), wanted); err != nil {
			return err
		}
		refreshes, err := awaitRefreshes(ctx, server, wanted.Connection)
		if err != nil {
			return err
		}
		for _, refresh := range refreshes {
			if refresh.Error != nil {
				return refresh.Error
			}
		}
		return c.answer(api.List[catalog.Refresh]{Items: refreshes}, func() { c.say("The catalog is up to date.") })
	})
	cmd.Flags().BoolVar(&cancel, "cancel", false, c.text("stop the refresh that is under way"))
	return cmd
}

func awaitRefreshes(ctx context.Context, server *client, connection string) (wanted []catalog.Refresh, err error) {
	ofOtherConnection := func(r catalog.Refresh) bool { return connection != "" && !strings.EqualFold(r.Connection, connection) }
	err = retry.Poll(ctx, retry.Between(300*time.Millisecond, time.Second), func() (bool, error) {
		all, err := get[api.List[catalog.Refresh]](ctx, server, route("catalog", "refreshes"), nil)
		wanted = slices.DeleteFunc(all.Items, ofOtherConnection)
		return !slices.ContainsFunc(wanted, func(r catalog.Refresh) bool { return r.Pending }), err
	})
	return wanted, err
}
