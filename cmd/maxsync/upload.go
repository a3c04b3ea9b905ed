package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, uploadCommand) }

// uploadFlags are the flags of maxsync upload that do not map directly to a field of the request.
type uploadFlags struct {
	preview, replace, addColumns, header bool
	types, masks                         []string
}

func uploadCommand(c *cli) *cobra.Command {
	var order uploads.Order
	var flags uploadFlags
	var cmd *cobra.Command
	var agreed func() []string
	cmd = c.clientCommand("upload FILE", i18n.New("Load a data or log file into a table, which is created if it is missing"), func(ctx context.Context, server *client, args []string) error {
		if order.Agreed = agreed(); cmd.Flags().Changed("header") {
			order.Definition.Source.Format.Header = &flags.header
		}
		if order.Definition.Target.Connection == "" || order.Definition.Target.Table == "" {
			return fault.New(fault.Invalid, "Write the command as: %s.", "maxsync upload FILE --connection C --table T")
		}
		flags.apply(&order.Definition)
		return withUploadFlags(c.upload(ctx, server, args[0], order, flags.preview))
	})
	c.targetFlags(cmd, &order, &flags)
	c.formatFlags(cmd, &order.Definition.Source, &flags)
	agreed = c.consentFlags(cmd)
	// --replace empties the table, so it must not come from an environment variable, which would apply to every upload.
	noEnvFlags{cmd}.only("replace")
	return cmd
}

func (c *cli) targetFlags(cmd *cobra.Command, order *uploads.Order, own *uploadFlags) {
	flags, job := cmd.Flags(), &order.Definition
	flags.StringVar(&job.Target.Connection, "connection", "", c.text("the MaxCompute connection"))
	flags.StringVar(&job.Target.Table, "table", "", c.text("the target table"))
	flags.StringVar(&job.Target.Partition, "partition", "", c.text("the partition that takes every row, such as pt=20240310"))
	flags.StringVar(&job.Created.Column, "partition-by", "", c.text("the time column that decides each row's partition"))
	flags.StringVar((*string)(&job.Created.Unit), "unit", "", c.text("that column's unit, such as seconds; by default found from its values"))
	flags.StringVar((*string)(&job.PartitionBy.Period), "period", "", c.text("one partition for each hour, day (the default) or month"))
	flags.StringVar(&job.PartitionBy.Column, "partition-column", "", c.text("the name of the partition column; by default pt"))
	flags.Int64Var(&job.MaxRejects, "max-rejects", 0, c.text("how many bad rows to leave out before failing"))
	flags.BoolVar(&own.replace, "replace", false, c.text("replace the rows of the table or partition, rather than add to them"))
	flags.BoolVar(&own.addColumns, "add-columns", false, c.text("add the file's columns that the table lacks"))
	flags.BoolVar(&own.preview, "preview", false, c.text("show the columns, their types and a row, and load nothing"))
	flags.BoolVar(&order.Scan, "scan", false, c.text("check every row, and load nothing"))
}

func (c *cli) formatFlags(cmd *cobra.Command, source *spec.Source, own *uploadFlags) {
	flags, format := cmd.Flags(), &source.Format
	flags.StringVar((*string)(&format.Type), "format", "", c.text("csv, tsv, xlsx, jsonl, kv, pattern or nginx; by default found from the file"))
	flags.StringVar(&format.Charset, "charset", "", c.text("the charset, such as GB18030; by default UTF-8"))
	flags.StringVar(&format.Separator, "separator", "", c.text(`what divides fields or pairs, such as ; or \t or \u0001`))
	flags.StringVar(&format.LineSeparator, "line-separator", "", c.text("what ends a row, if not a line break"))
	flags.StringVar(&format.KeySeparator, "key-separator", "", c.text("what divides a key from its value"))
	flags.StringVar(&format.Quote, "quote", "", c.text("the quotation mark, or none"))
	flags.BoolVar(&own.header, "header", false, c.text("whether a row names the columns; write --header=false if none does"))
	flags.IntVar(&format.SkipLines, "skip-lines", 0, c.text("how many lines to leave out at the top"))
	flags.StringVar(&format.NullMarker, "null-marker", "", c.text("the text that stands for NULL; by default the empty cell"))
	flags.BoolVar(&format.NullPlaceholders, "null-placeholders", false, c.text("take n/a, NaN, #DIV/0! and their like for NULL, outside columns of text"))
	flags.BoolVar(&format.KeepSpaces, "keep-spaces", false, c.text("keep the spaces around text"))
	flags.StringVar(&format.DecimalMark, "decimal-mark", "", c.text("a point or a comma"))
	flags.StringVar(&format.DateFormat, "date-format", "", c.text("how dates are written, such as dd/MM/yyyy"))
	flags.StringVar(&format.Timezone, "timezone", "", c.text("the zone of the file's times; by default the connection's"))
	flags.StringVar(&format.Sheet, "sheet", "", c.text("the sheet of a workbook"))
	flags.StringVar(&format.Pattern, "pattern", "", c.text("a regular expression with a named group for each column"))
	flags.BoolVar(&format.URLDecode, "url-decode", false, c.text("undo URL encoding in the values"))
	flags.StringArrayVar(&own.types, "type", nil, c.text("a new column's type, as in zip=STRING; may be repeated"))
	flags.StringSliceVar((*[]string)(&source.Exclude), "exclude", nil, c.text("columns or patterns to leave out"))
	flags.StringArrayVar(&own.masks, "mask", nil, c.text("a column's mask, as in email=hash; masks and exclusions hold for later uploads until ended, as in email=none; may be repeated"))
}

func (f uploadFlags) apply(job *spec.Job) {
	if f.replace {
		job.Mode = spec.Replace
	}
	if f.addColumns {
		job.NewColumns = spec.FollowNewColumns
	}
	for _, given := range f.types {
		name, kind, _ := strings.Cut(given, "=")
		job.Source.Format.Fields = append(job.Source.Format.Fields, spec.FileField{Name: name, Type: cmp.Or(kind, given)})
	}
	job.Source.Mask = map[string]spec.Mask{}
	for _, given := range f.masks {
		pattern, mask, _ := strings.Cut(given, "=")
		job.Source.Mask[pattern] = spec.Mask(mask)
	}
}

func (c *cli) upload(ctx context.Context, server *client, name string, order uploads.Order, preview bool) error {
	upload, err := sendFile(ctx, server, name)
	if err != nil {
		return err
	}
	path := route("uploads", fmt.Sprint(upload.ID))
	// Delete the server's copy afterwards, because the user still has the file. The server refuses while a run is reading it.
	defer func() { _ = server.cleanUp(ctx, http.MethodDelete, path) }()
	if preview {
		review, err := post[engine.Review](ctx, server, path+"/preview", order)
		if err != nil {
			return err
		}
		return c.answer(review, func() { c.describeReview(review) })
	}
	started, err := post[api.Started](ctx, server, path+"/load", order)
	if err != nil {
		return err
	}
	if started.Run, err = c.await(ctx, server, started.Run); err != nil {
		return err
	}
	if err := c.describeRejects(ctx, server, started.Run); err != nil {
		return err
	}
	return conclude(c, started, failureOf(started.Run))
}

func sendFile(ctx context.Context, server *client, name string) (upload api.Upload, err error) {
	file, err := os.Open(name)
	if err != nil {
		return upload, fault.New(fault.NotFound, "%s cannot be read.", name).WithCause(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return upload, fault.New(fault.Invalid, "%s is not a file.", name)
	} else if info.Size() > uploads.MaxUploadBytes {
		return upload, uploads.ErrUploadTooLarge()
	}
	return exchange[api.Upload](ctx, server, http.MethodPost, api.UploadsPath+"?name="+url.QueryEscape(filepath.Base(name)), file)
}

func (c *cli) describeRejects(ctx context.Context, server *client, run api.Run) error {
	if run.Result == nil || run.Result.Rejected == 0 {
		return nil
	}
	rejects, err := getAll[engine.Reject](ctx, server, route("runs", fmt.Sprint(run.ID), "rejects"), url.Values{})
	for _, reject := range rejects {
		c.describeReject(reject)
	}
	return err
}

// repeatedFlag matches the field path of one value of a repeatable flag, such as source.mask.phone for --mask.
var repeatedFlag = regexp.MustCompile(`^(source\.(?:mask|exclude|format\.fields))[.[].*`)

// withUploadFlags rewrites the field paths in a validation error as the names of the upload flags.
func withUploadFlags(err error) error {
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		for i, field := range problem.Fields {
			problem.Fields[i].Path = repeatedFlag.ReplaceAllString(field.Path, "$1")
		}
	}
	return withFlagNames(err, uploadFlagNames)
}

var uploadFlagNames = strings.NewReplacer(
	"source.format.type", "--format", "source.format.fields", "--type", "source.format.", "--",
	"source.columns", "columns", "source.", "--", "target.", "--",
	"created.column", "--partition-by", "created.", "--", "created", "--partition-by",
	"partition_by.column", "--partition-column", "partition_by.", "--", "_", "-")
