package main

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, importCommand) }

var outcomeLines = map[datax.Outcome]i18n.Format{
	datax.Refused:  "refused: %s: %s",
	datax.Differs:  "differs: %s: %s",
	datax.NoEffect: "no effect: %s: %s",
	datax.Honoured: "honoured: %s: %s",
}

// dataxOptions holds the flags for reading a DataX or DataWorks file.
type dataxOptions struct {
	params      []string
	datasources map[string]string
}

func (c *cli) dataxFlags(cmd *cobra.Command, options *dataxOptions) {
	cmd.Flags().StringArrayVarP(&options.params, "params", "p", nil, c.text("parameters for a DataX file, as \"-Dname=value -Dother=value\""))
	cmd.Flags().StringToStringVar(&options.datasources, "datasource", nil, c.text("the connection that a DataWorks datasource means, as DATASOURCE=CONNECTION"))
}

func importCommand(c *cli) *cobra.Command {
	var options dataxOptions
	var dryRun, verbose bool
	summary := i18n.New("Save jobs written for DataX or DataWorks, each named after its file")
	cmd := c.clientCommand("import FILE.json...", summary, func(ctx context.Context, server *client, paths []string) error {
		request := jobfile.ImportRequest{Params: strings.Join(options.params, " "), Datasources: options.datasources}
		for _, path := range paths {
			text, err := readText(path)
			if err != nil {
				return err
			}
			request.Files = append(request.Files, datax.File{Name: path, Text: text})
		}
		target := route("import")
		if dryRun {
			target = route("import", "check")
		}
		imported, err := post[jobfile.Imported](ctx, server, target, request)
		if err != nil {
			return err
		}
		return c.describeImported(imported, dryRun, verbose)
	})
	cmd.Args = c.arguments(1, math.MaxInt)
	c.dataxFlags(cmd, &options)
	c.dryRunFlag(cmd, &dryRun)
	cmd.Flags().BoolVar(&verbose, "verbose", false, c.text("say what became of every key of every file"))
	return cmd
}

// describeImported prints a line for each imported job and each refusal. A difference from DataX that many files share is printed
// once.
func (c *cli) describeImported(result jobfile.Imported, dryRun, verbose bool) error {
	var refused []string
	for _, file := range result.Files {
		shown := slices.DeleteFunc(slices.Clone(file.Report), func(entry datax.Entry) bool {
			return !verbose && entry.Outcome != datax.Refused
		})
		if len(shown) > 0 {
			c.line(file.File)
			c.describeEntries(shown)
		}
		c.describeApplied(jobfile.Applied{Items: file.Items}, false)
		if len(file.Jobs) == 0 {
			refused = append(refused, file.File)
		}
	}
	if !verbose {
		c.describeDifferences(result)
		c.say("%d of %d {file|files} became jobs. To see what became of every key, add --verbose.", len(result.Files)-len(refused), len(result.Files))
	}
	if jobs := result.ToResume(); len(jobs) > 0 {
		c.say("The import leaves %d {job|jobs} paused. Stop the {node|nodes} in DataWorks, and then resume the {job|jobs}.", len(jobs))
		c.line("  maxsync bulk resume --yes " + strings.Join(jobs, " "))
	}
	c.describeApplied(jobfile.Applied{}, dryRun)
	if len(refused) == 0 {
		return conclude(c, result, nil)
	}
	return conclude(c, result, fault.New(fault.Invalid, "%d of %d {file was|files were} refused: %s.", len(refused), len(result.Files),
		strings.Join(refused, ", ")))
}

func (c *cli) describeDifferences(result jobfile.Imported) {
	var lines []string
	files := map[string][]string{}
	for _, file := range result.Files {
		for _, entry := range file.Report {
			if entry.Outcome != datax.Differs || len(file.Jobs) == 0 {
				continue
			}
			// Name a key by the last part of its path, because the same key has different paths in different files.
			place := entry.Place().In(c.lang)
			line := c.text(outcomeLines[entry.Outcome], place[strings.LastIndex(place, ".")+1:], entry.Message)
			if files[line] == nil {
				lines = append(lines, line)
			}
			files[line] = append(files[line], file.File)
		}
	}
	for _, line := range lines {
		c.line(line + "\n  " + c.text("Files: %s", app.Listed(slices.Compact(files[line]))))
	}
}

func (c *cli) describeEntries(report datax.Report) {
	for _, entry := range report {
		c.line("  " + c.text(outcomeLines[entry.Outcome], entry.Place(), entry.Message))
	}
}
