package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// execFile runs a MaxSync job file, or converts and runs a DataX or DataWorks file.
func (c *cli) execFile(ctx context.Context, path string, options execOptions) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	var file spec.File
	switch {
	case datax.Recognise(text):
		file, err = c.convert(datax.File{Name: path, Text: text}, &options)
	case len(options.params)+len(options.datasources)+len(options.connections) > 0:
		err = fault.New(fault.Invalid, "-p, --datasource and --connections are for a DataX or DataWorks file, and this is not one.")
	default:
		file, err = parseJobFile(text)
	}
	if err != nil {
		return err
	}
	return c.exec(ctx, file, options)
}

// convert turns a DataX or DataWorks file into a job file. It also sets the report in options, and the date if the parameters give
// one.
func (c *cli) convert(given datax.File, options *execOptions) (file spec.File, err error) {
	if given.Name == "-" {
		given.Name = "stdin"
	}
	if options.connections != "" {
		if file, err = readJobFile(options.connections); err != nil {
			return file, err
		}
	}
	values, err := datax.ParseParams(options.params...)
	if err != nil {
		return file, err
	}
	if options.date, err = businessDate(options.date, values); err != nil {
		return file, err
	}
	converted := datax.Convert(given, datax.Options{
		Params: values, Connections: file.Connections, Datasources: options.datasources, MayAdd: true, IsFolder: datax.OnDisk, Once: true,
	})
	if err := converted.Report.Err(); err != nil {
		if len(converted.Unmapped) > 0 {
			err = fault.From(err).WithFix("Define the connections in a job file, and give it with --connections.")
		}
		return file, err
	}
	c.describeEntries(slices.DeleteFunc(slices.Clone(converted.Report), func(entry datax.Entry) bool {
		return entry.Outcome == datax.Honoured
	}))
	options.report = converted.Report
	return spec.File{Connections: append(file.Connections, converted.Added...), Jobs: converted.Jobs}, nil
}

// businessDate returns the business date from --date or from a literal bizdate parameter, or "" if there is neither.
func businessDate(date string, values map[string]string) (string, error) {
	for _, name := range []string{"bizdate", "bdp.system.bizdate"} {
		fixed := strings.ReplaceAll(values[name], "-", "")
		if _, err := time.Parse(params.DateLayout, fixed); err != nil {
			continue
		}
		if date = cmp.Or(date, fixed); date != fixed {
			return "", fault.New(fault.Invalid, "The business date is given both as %s and, by the parameter %s, as %s.", date, name, fixed).WithFix("Give it once.")
		}
	}
	return date, nil
}
