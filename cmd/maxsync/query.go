package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
)

func init() { commands = append(commands, queryCommand) }

func queryCommand(c *cli) *cobra.Command {
	var flags noEnvFlags
	var request catalog.QueryRequest
	summary := i18n.New("Run one read-only SELECT in MaxCompute")
	flags.Command = c.clientCommand("query SQL", summary, func(ctx context.Context, server *client, args []string) error {
		request.SQL = args[0]
		id, err := runQuery(ctx, server, request)
		if err != nil {
			return err
		}
		if file := flags.given("output"); file != nil {
			return c.saveDownload(ctx, server, route("queries", id, "download"), flags.values("format"), *file)
		}
		return show(ctx, c, server, route("queries", id, "rows"), url.Values{"size": {strconv.Itoa(app.MaxPageSize)}}, c.describeRows)
	})
	flags.Flags().StringVar(&request.Connection, "connection", "", c.text("the MaxCompute connection, if there are several"))
	flags.Flags().BoolVar(&request.FullScan, "full-scan", false, c.text("allow reading every partition"))
	flags.only("full-scan")
	flags.text("output", c.text("save every row in this file, in place of showing the first 1000"))
	c.formatFlag(flags)
	return flags.Command
}

// runQuery runs a SELECT, and returns the query's id once it has succeeded. Ctrl-C cancels the query in MaxCompute.
func runQuery(ctx context.Context, server *client, request catalog.QueryRequest) (id string, err error) {
	query, err := post[catalog.QueryRun](ctx, server, route("queries"), request)
	if err != nil {
		return "", err
	}
	for id = fmt.Sprint(query.ID); err == nil && query.Status == models.Running; {
		query, err = get[catalog.QueryRun](ctx, server, route("queries", id), url.Values{"wait": {"20"}})
	}
	switch {
	case ctx.Err() != nil:
		return "", cmp.Or(server.cleanUp(ctx, http.MethodPost, route("queries", id, "cancel")), ctx.Err())
	case err == nil && query.Error != nil:
		return "", query.Error
	}
	return id, err
}

func (c *cli) formatFlag(flags noEnvFlags) {
	flags.text("format", c.text("csv, excel-csv, exact-csv or xlsx; the default follows the file's name"))
}

type savedFile struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

// saveDownload downloads to a temporary file, and renames that only when it is complete.
func (c *cli) saveDownload(ctx context.Context, server *client, path string, query url.Values, name string) error {
	if !query.Has("format") && strings.EqualFold(filepath.Ext(name), sheet.XLSX.Extension()) {
		query.Set("format", string(sheet.XLSX))
	}
	part, err := os.CreateTemp(filepath.Dir(name), filepath.Base(name)+".*.part")
	if err != nil {
		return errUnwritable(name, err)
	}
	defer os.Remove(part.Name())
	defer part.Close()
	body, err := server.open(ctx, http.MethodGet, path+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	defer body.Close()
	size, err := io.Copy(part, body)
	if err = errors.Join(err, part.Close()); err != nil {
		return fault.New(fault.Transient, "The download failed part-way, so %s was not saved.", name).WithFix("Try again. If it fails again, an admin will find the cause in the server's log.").WithCause(err)
	}
	if existing, err := os.Lstat(name); err == nil && !existing.Mode().IsRegular() {
		return errUnwritable(name, os.ErrExist)
	}
	if err := os.Rename(part.Name(), name); err != nil {
		return errUnwritable(name, err)
	}
	return c.answer(savedFile{name, size}, func() { c.say("%s has been saved.", name) })
}

func errUnwritable(name string, cause error) error {
	return fault.New(fault.Invalid, "%s cannot be written as a plain file.", name).WithCause(cause)
}
