package views

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/manual"
)

// JobForm is all that the job form shows.
type JobForm struct {
	*Form
	// URL is where the form is posted. Its parameter "do" names the action: draw, check, review, save or run.
	URL string
	// Saved and ID are the name and id of the job that is being edited. Both are zero for a new job.
	Saved string
	ID    int64
	// Job is the form, decoded.
	Job                    spec.Job
	Sources, Targets, Jobs []Option
	SourceType             spec.ConnectionType
	// Table is the source table's columns. It is zero until a table is chosen, and when SourceFault says why the table cannot be
	// read.
	Table       plan.SourceTable
	SourceFault *fault.Error
	Proposal    plan.Proposal
	// Findings lists the columns of Table that look sensitive, whether or not the form excludes or masks them.
	Findings []sensitive.Finding
	Zone     *time.Location
	Edition  spec.Edition
	// ExistingTarget is the target table, if it exists. It is looked up only for a real-time job.
	ExistingTarget *plan.TargetTable
}

func (f JobForm) to(do string) string { return WithQuery(f.URL, "do", do) }

func (f JobForm) merges() bool { return f.Job.Mode == spec.Merge || f.Job.Mode == spec.Auto }

func (f JobForm) incremental() bool { return f.merges() || f.Job.Mode == spec.Window }

func (f JobForm) matchesByKey() bool { return f.incremental() || f.Job.Mode == spec.History }

// largeTable is the number of rows from which a full copy costs enough for merge to be worth offering.
const largeTable = 1_000_000

// couldMerge reports whether a table that is proposed for a full copy is large, and has a key to merge it by.
func couldMerge(proposal plan.Proposal, table plan.SourceTable) bool {
	return proposal.Mode == spec.Replace && len(proposal.Key) > 0 && table.Rows >= largeTable
}

func (f JobForm) suggestsMerge() bool {
	if f.Saved != "" {
		return false
	}
	wouldMerge := f.Job.Mode == spec.Replace && f.Proposal.Mode == spec.Merge
	mayCopyWhole := f.Job.Mode == spec.Replace || f.Job.Mode == spec.Auto
	worthMerging := mayCopyWhole && couldMerge(f.Proposal, f.Table)
	return wouldMerge || worthMerging
}

func (f JobForm) header(ctx context.Context) Header {
	header := Header{Title: T(ctx, "New job"), Section: "/jobs", Crumbs: []Link{{T(ctx, "Jobs"), "/jobs"}}}
	if f.Saved == "" {
		header.Help = manual.GettingStarted
	} else {
		header.Title, header.Crumbs = T(ctx, "Edit %s", f.Saved), append(header.Crumbs, Link{f.Saved, JobURL(f.Saved)})
	}
	return header
}

func tablesURL(connection string) string {
	if connection == "" {
		return ""
	}
	return ConnectionURL(connection, "tables")
}

var modes = []struct {
	mode spec.Mode
	hint i18n.Format
}{
	{spec.Replace, "Each run replaces the table, or one partition for a daily snapshot."},
	{spec.Merge, "Compares the rows with what it loaded, and uploads only what changed. For users and orders."},
	{spec.Window, "For logs and events, whose rows never change. Loads the history once, then the rows created since."},
	{spec.History, "Keeps every version of each row, with its first and last date. For users, products and other dimensions."},
	{spec.Auto, "Merges changes if the table has a key and an update time, and else copies it whole."},
	{spec.Append, "Each run adds what it reads, and changes no loaded row. For files, or a filter by date."},
	{spec.SQL, "Runs your own MaxCompute statements, often after other jobs."},
}

// ModeOptions offers the modes in plain words.
func ModeOptions(ctx context.Context) []Option {
	options := make([]Option, len(modes))
	for i, mode := range modes {
		options[i] = explained(ctx, mode.mode, mode.hint)
	}
	return options
}

// ModeName is what every page calls a mode.
func ModeName(ctx context.Context, mode spec.Mode) string { return Say(ctx, mode.Setting().Label()) }

func labelOf(options []Option, value string) string {
	for _, option := range options {
		if option.Value == value {
			return option.Label
		}
	}
	return value
}

// DeletesOptions explains the choice about deleted rows.
func DeletesOptions(ctx context.Context) []Option {
	return []Option{
		explained(ctx, spec.RemoveDeleted, "The target is a mirror: it always holds just the rows that the source holds."),
		explained(ctx, spec.KeepDeleted, "The target is an archive: it also holds the rows that the source has deleted or purged."),
		explained(ctx, spec.MarkDeleted, "A deleted row stays, and the column deleted_at says when it was found gone."),
	}
}

// MaskOptions offers the usual masks.
func MaskOptions(ctx context.Context) []Option {
	return []Option{
		{Label: T(ctx, "No mask")},
		optionOf(ctx, spec.Hash.Setting()),
		{Value: "keep:3,4", Label: T(ctx, "Keep first %d, last %d", 3, 4)},
		{Value: "keep:0,4", Label: T(ctx, "Keep first %d, last %d", 0, 4)},
		{Value: "keep:1,0", Label: T(ctx, "Keep first %d, last %d", 1, 0)},
	}
}

// UnitOptions offers the usual units of a time column.
func UnitOptions(ctx context.Context) []Option {
	units := optionsOf(ctx, spec.Seconds, spec.Milliseconds, spec.Microseconds,
		"yyyymmdd", "yyyymmddhhmiss", "yyyy-mm-dd", "yyyy-mm-dd hh:mi:ss")
	return append([]Option{{Label: T(ctx, "A date or time type")}}, units...)
}

// readableColumns offers the columns that a job may read, those that hold times first if timesFirst is set.
func (f JobForm) readableColumns(timesFirst bool) []Option {
	var options []Option
	var times []string
	for _, column := range f.Table.Columns {
		if !column.Protected && !column.Untraced {
			options = append(options, Option{Value: column.Name, Label: column.Name})
		}
	}
	if timesFirst {
		for _, candidate := range f.Proposal.TimeColumns {
			times = append(times, candidate.Column)
		}
	}
	return pickedFirst(options, times)
}

// sampleDate returns a sentence that shows a real value of the time column at path, and the date that it means in the chosen
// unit.
func (f JobForm) sampleDate(ctx context.Context, path string) string {
	unit := spec.Unit(f.Get(path + ".unit"))
	for _, candidate := range f.Proposal.TimeColumns {
		if candidate.Column != f.Get(path+".column") || candidate.Sample == "" {
			continue
		}
		date := candidate.SampleDate
		if unit == "" && candidate.Unit == "" {
			return T(ctx, "A real value is %s in %s. Check that this looks right.", date, f.Zone)
		}
		if unit != candidate.Unit {
			number, err := strconv.ParseInt(candidate.Sample, 10, 64)
			if err != nil || unit.PerSecond() == 0 {
				return T(ctx, "A real value is %s, which does not look like this unit.", candidate.Sample)
			}
			date = time.Unix(number/unit.PerSecond(), 0).In(f.Zone).Format(time.DateTime)
		}
		return T(ctx, "The real value %s means %s in %s. Check that this looks right.", candidate.Sample, date, f.Zone)
	}
	return ""
}

// columnRow is one line of the list of columns. handlers/form_columns.go tells what its fields mean.
type columnRow struct {
	id, name string
	source   plan.SourceColumn
	// lock says why the column cannot be ticked.
	lock i18n.Text
}

func (r columnRow) path(field string) string { return "rows[" + r.id + "]." + field }

func (f JobForm) columnRows() []columnRow {
	rows := make([]columnRow, len(f.Values["row"]))
	for i, id := range f.Values["row"] {
		row := columnRow{id: id}
		row.name = f.Get(row.path("name"))
		row.source, _ = f.Table.Column(row.name)
		// An exclusion of the column's exact name is shown as its unticked box. The same exclusion locks the box of a nested
		// field with that name.
		byRule := func(pattern string) bool {
			ruleShownInRow := pattern == row.name && f.Job.Source.Except[pattern] == nil
			return !ruleShownInRow && policy.For(f.Job.Source).In(f.Table.Name.Table).Names(pattern, row.name)
		}
		switch {
		case row.source.Protected:
			row.lock = i18n.New("Protected")
		case row.source.Untraced:
			row.lock = i18n.New("Needs an admin's trust")
		case slices.ContainsFunc(f.Job.Source.Exclude, byRule):
			row.lock = i18n.New("Left out by a rule")
		}
		rows[i] = row
	}
	return rows
}

// maskOptions returns the mask choices of a column's row. If a pattern rule masks the column, the first choice names that mask
// instead of "No mask".
func (f JobForm) maskOptions(ctx context.Context, row columnRow) []Option {
	options := MaskOptions(ctx)
	if mask := policy.For(f.Job.Source).In(f.Table.Name.Table).Of(row.name).Mask; mask != "" && f.Get(row.path("mask")) == "" {
		options[0].Label = T(ctx, "By a rule: %s", mask)
	}
	return options
}

// SourceTableOptions offers a source's tables and views.
func SourceTableOptions(ctx context.Context, tables []plan.SourceTable) []Option {
	options := make([]Option, len(tables))
	for i, table := range tables {
		size := T(ctx, "%d {row|rows}", table.Rows)
		if table.View {
			size = T(ctx, "A view")
		} else if table.Rows == 0 && table.Bytes > 0 {
			size = Bytes(table.Bytes)
		}
		options[i] = Option{Value: table.Name.Table, Hint: joined(table.Comment, size)}
	}
	return options
}

// TargetTableOptions offers the tables that a job can write.
func TargetTableOptions(tables []plan.TargetTable) []Option {
	var options []Option
	for _, table := range tables {
		if !table.View {
			options = append(options, Option{Value: table.Name, Hint: table.Comment})
		}
	}
	return options
}
