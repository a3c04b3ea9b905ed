package main

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func tableRoute(name string, below ...string) string {
	return route(append([]string{"catalog", "tables", name}, below...)...)
}

func (c *cli) tableShow() *cobra.Command {
	var ddl bool
	summary := i18n.New("Show a table's columns, notes and lineage")
	cmd := c.clientCommand("show TABLE", summary, func(ctx context.Context, server *client, args []string) error {
		if ddl {
			return show(ctx, c, server, tableRoute(args[0], "ddl"), nil, func(definition api.Definition) { c.line(definition.SQL) })
		}
		return show(ctx, c, server, tableRoute(args[0]), nil, c.describeTable)
	})
	cmd.Flags().BoolVar(&ddl, "ddl", false, c.text("show the statement that would make it again"))
	return cmd
}

func (c *cli) describeTable(table catalog.TableDetail) {
	c.line(strings.TrimSpace(table.FullName() + "  " + table.Comment))
	fact := func(name i18n.Format, value string) {
		if value != "" {
			c.say("%s: %s", i18n.New(name), value)
		}
	}
	fact("Vanished", localTime(table.GoneAt))
	fact("Description", table.Description)
	fact("Owner", table.Owner)
	fact("Tags", strings.Join(table.Tags, ", "))
	fact("Last got data", localTime(table.ModifiedAt))
	if difference := table.Health.Difference; difference != nil {
		fact("Differs from the source", difference.In(c.lang))
	} else {
		fact("Last agreed with its source", localTime(table.CheckedAt))
	}
	fact("Last compared in full", localTime(table.Health.ComparedAt))
	fact("Size", c.text("%d {byte|bytes}", table.Bytes))
	if days := table.Shape.Lifecycle; days > 0 {
		fact("Lifecycle", c.text("%d {day|days}", days))
	}
	for _, category := range table.Categories {
		fact("Category", category.Path)
	}
	sources := map[string]string{}
	for _, lineage := range table.Lineage {
		fact("Filled by", lineage.Job)
		fact("Source", strings.Join(lineage.SourceTables, ", "))
		maps.Copy(sources, lineage.Columns)
	}
	var rows [][]string
	for _, column := range slices.Concat(table.Shape.Columns, table.Shape.PartitionColumns) {
		rows = append(rows, []string{column.Name, column.Type.String(), sources[column.Name], column.Comment})
	}
	c.line("")
	c.table([]i18n.Format{"COLUMN", "TYPE", "SOURCE", "COMMENT"}, rows)
}

func (c *cli) tableNote() *cobra.Command {
	var flags noEnvFlags
	summary := i18n.New("Change a table's owner, description or tags")
	flags.Command = c.clientCommand("note TABLE", summary, func(ctx context.Context, server *client, args []string) error {
		notes := catalog.Notes{Owner: flags.given("owner"), Description: flags.given("description")}
		if tags := flags.given("tags"); tags != nil {
			notes.Tags = &[]string{*tags}
		}
		return c.change(ctx, server, http.MethodPut, tableRoute(args[0]), notes, i18n.New("%s has been saved.", args[0]))
	})
	flags.text("owner", c.text("whom to ask about it"))
	flags.text("description", c.text("what it holds"))
	flags.text("tags", c.text("all its tags, divided by commas"))
	flags.MarkFlagsOneRequired("owner", "description", "tags")
	return flags.Command
}

func (c *cli) tableStar() *cobra.Command {
	var remove bool
	summary := i18n.New("Add a table to your favourites")
	cmd := c.clientCommand("star TABLE", summary, func(ctx context.Context, server *client, args []string) error {
		method := http.MethodPut
		if remove {
			method = http.MethodDelete
		}
		return c.change(ctx, server, method, tableRoute(args[0], "favourite"), nil, i18n.New("%s has been saved.", args[0]))
	})
	cmd.Flags().BoolVar(&remove, "remove", false, c.text("take it out instead"))
	noEnvFlags{cmd}.only("remove")
	return cmd
}

func (c *cli) tableForget() *cobra.Command {
	summary := i18n.New("Remove a table that has vanished from the catalog")
	return c.clientCommand("forget TABLE", summary, func(ctx context.Context, server *client, args []string) error {
		return c.change(ctx, server, http.MethodDelete, tableRoute(args[0]), nil,
			i18n.New("%s has been removed from the catalog.", args[0]))
	})
}

func (c *cli) tablePartitions() *cobra.Command {
	summary := i18n.New("List a table's partitions")
	return c.clientCommand("partitions TABLE", summary, func(ctx context.Context, server *client, args []string) error {
		partitions, err := getAll[catalog.Partition](ctx, server, tableRoute(args[0], "partitions"), url.Values{})
		if err != nil {
			return err
		}
		var rows [][]string
		for _, partition := range partitions {
			count := ""
			if partition.Rows >= 0 {
				count = strconv.FormatInt(partition.Rows, 10)
			}
			rows = append(rows, []string{partition.Name, count, localTime(&partition.ModifiedAt)})
		}
		return c.answer(api.List[catalog.Partition]{Items: partitions}, func() {
			c.table([]i18n.Format{"PARTITION", "ROWS", "LAST GOT DATA"}, rows)
		})
	})
}

func (c *cli) tablePreview() *cobra.Command {
	summary := i18n.New("Show the first rows of a table or partition")
	return c.clientCommand("preview TABLE [PARTITION]", summary, func(ctx context.Context, server *client, args []string) error {
		return show(ctx, c, server, tableRoute(args[0], "preview"), url.Values{"partition": args[1:]}, func(preview catalog.Preview) {
			c.describeRows(preview.Rows)
		})
	})
}

func (c *cli) describeRows(rows catalog.Rows) {
	c.grid(plan.ColumnNames(rows.Columns), rows.Items)
	c.say("%d of %d {row|rows}", len(rows.Items), rows.Total)
}

// grid prints rows of values. It prints a null as NULL, and quotes any text that could be mistaken for a null or for no value.
func (c *cli) grid(columns []string, rows [][]*string) {
	lines := [][]string{columns}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = "NULL"; cell != nil && (*cell == "" || *cell == "NULL") {
				cells[i] = strconv.Quote(*cell)
			} else if cell != nil {
				cells[i] = *cell
			}
		}
		lines = append(lines, cells)
	}
	c.align(lines)
}

func (c *cli) tableDownload() *cobra.Command {
	var flags noEnvFlags
	var partitions []string
	summary := i18n.New("Save a table or some partitions as CSV or xlsx")
	flags.Command = c.clientCommand("download TABLE FILE", summary, func(ctx context.Context, server *client, args []string) error {
		query := flags.values("from", "to", "format")
		query["partition"] = partitions
		return c.saveDownload(ctx, server, tableRoute(args[0], "download"), query, args[1])
	})
	flags.Flags().StringArrayVar(&partitions, "partition", nil, c.text("a partition, such as pt=20240310; it may be repeated"))
	flags.only("partition")
	flags.text("from", c.text("the first value of the first partition column"))
	flags.text("to", c.text("the last value of the first partition column"))
	c.formatFlag(flags)
	return flags.Command
}
