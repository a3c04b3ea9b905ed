package views

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// DatasourceField is the prefix of the form fields that choose a connection for a DataWorks datasource, as in datasource.shop.
const DatasourceField = "datasource."

// ImportOutcome is what an import did, or would do.
type ImportOutcome struct {
	jobfile.Imported
	// Form holds the error that stopped the whole import, if there was one.
	Form  *Form
	Saved bool
	// Datasources maps each DataWorks datasource to the connection that the person chose for it.
	Datasources map[string]string
	Connections []models.Connection
}

type mark struct {
	tone  Tone
	label i18n.Format
}

var (
	outcomeMarks = map[datax.Outcome]mark{
		datax.Refused: {Bad, "Refused"}, datax.Differs: {Warning, "Differs"},
		datax.NoEffect: {Neutral, "No effect"}, datax.Honoured: {Good, "Honoured"},
	}
	plannedMarks = map[app.Effect]mark{
		app.Created: {Info, "Will be created"}, app.Updated: {Warning, "Will be updated"}, app.Unchanged: {Neutral, "Already up to date"},
	}
	savedMarks = map[app.Effect]mark{
		app.Created: {Good, "Has been created"}, app.Updated: {Good, "Has been updated"}, app.Unchanged: {Neutral, "Already up to date"},
	}
)

func (o ImportOutcome) markOf(item app.AppliedItem) mark {
	if o.Saved {
		return savedMarks[item.Effect]
	}
	return plannedMarks[item.Effect]
}

func (o ImportOutcome) accepted() int { return len(o.Files) - o.Refused }

// resumeURL leads to the preview of resuming some jobs.
func resumeURL(jobs []string) string {
	return "/bulk?" + url.Values{"action": {string(app.BulkResume)}, "jobs": jobs}.Encode()
}

// refusedFirst returns the files with the refused ones first, so that they are at the top of a long list.
func (o ImportOutcome) refusedFirst() []jobfile.ImportedFile {
	return slices.SortedStableFunc(slices.Values(o.Files), func(a, b jobfile.ImportedFile) int {
		return min(len(a.Jobs), 1) - min(len(b.Jobs), 1)
	})
}

// datasources returns the names of the DataWorks datasources that need a connection or have been given one.
func (o ImportOutcome) datasources() []string {
	names := slices.Collect(maps.Keys(o.Datasources))
	for _, file := range o.Files {
		names = append(names, file.Unmapped...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (o ImportOutcome) connectionOptions(ctx context.Context) []Option {
	var options []Option
	for _, connection := range o.Connections {
		if !connection.Type.Driver().Uploads {
			options = append(options, Option{Value: connection.Name, Label: joined(connection.Name, string(connection.Type))})
		}
	}
	return choose(ctx, options)
}

// splitReport splits a file's sorted report into the entries that need attention (refused or different) and the rest.
func splitReport(report datax.Report) (notable, rest datax.Report) {
	at := slices.IndexFunc(report, func(entry datax.Entry) bool {
		return entry.Outcome == datax.NoEffect || entry.Outcome == datax.Honoured
	})
	if at < 0 {
		return report, nil
	}
	return report[:at], report[at:]
}

// shortKey removes the prefixes, such as job.content[0]., that every key of a DataX reader or writer has.
var shortKey = strings.NewReplacer("job.content[0].", "", "configuration.", "", ".parameter.", ".").Replace

func importedRoute(ctx context.Context, file jobfile.ImportedFile, name string) string {
	for _, job := range file.Jobs {
		if job.Name == name && job.Mode == spec.SQL {
			return ModeName(ctx, job.Mode)
		} else if job.Name == name {
			return sourceName(ctx, job) + " → " + joined(job.Target.Connection, job.Target.Table, job.Target.Partition)
		}
	}
	return ""
}

func jobsAsYAML(jobs []spec.Job) string {
	text, _ := spec.YAML(spec.File{Jobs: jobs}) // it holds only what was just read
	return text
}
