package handlers

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// jobDraft is a job as far as its form has got.
type jobDraft struct {
	job spec.Job
	// opened is the job that the form began with.
	opened models.Job
	// values holds what was typed, valid or not, over the saved job's fields.
	values url.Values
	// posted is the form as it came, and so tells which sections the person has seen.
	posted url.Values
	rowIDs []string
	err    error
}

func openDraft(opened models.Job) *jobDraft {
	job := opened.Spec
	d := &jobDraft{job: job, opened: opened, values: overlay(encodeForm(job), views.ScheduleValues(job.Schedule))}
	d.values = overlay(overlay(d.values, encodeShards(job.Source.Shards)), encodeChecks(job.Checks))
	d.markDrawn()
	return d
}

// markDrawn records in the form which table its columns, key and time columns are those of.
func (d *jobDraft) markDrawn() {
	d.values.Set("drawn.connection", d.job.Source.Connection)
	d.values.Set("drawn.table", drawnTable(d.job.Source))
	d.values.Set("drawn.computed", drawnComputed(d.job.Source))
}

// readDraft lays a posted form over the job that it was opened with.
func readDraft(opened models.Job, posted url.Values, driver *spec.Driver) *jobDraft {
	d, saved := openDraft(opened), opened.Spec
	d.values, d.posted = withCheckRows(overlay(d.values, posted), posted), posted
	var columnsErr, scheduleErr error
	fieldsErr := decodeForm(posted, &d.job)
	shardsErr := decodeShards(posted, &d.job.Source, driver)
	d.rowIDs, columnsErr = decodeColumns(posted, &d.job.Source, saved.Source.Exclude, len(d.job.Target.Columns) > 0)
	d.settleDerived()
	if slices.Equal([]string(d.job.Key), posted["drawn.key"]) {
		d.job.Key = nil
	}
	d.job.Schedule, scheduleErr = decodeSchedule(d.values)
	d.settleRealTime()
	checksErr := decodeChecks(posted, &d.job.Checks)
	if d.job.Mode != saved.Mode {
		dropUnused(&d.job)
	}
	if d.job.Mode == spec.Append && d.job.Created.Column != "" {
		d.job.Target.Partition = ""
	}
	if d.job.Mode == spec.SQL {
		columnsErr = nil
	}
	d.err = allProblems(fieldsErr, shardsErr, columnsErr, scheduleErr, checksErr)
	return d
}

// dropUnused clears what only the job's former mode needed, which the form no longer shows.
func dropUnused(job *spec.Job) {
	merges := job.Mode == spec.Merge || job.Mode == spec.Auto
	if !merges {
		job.Updated, job.Deletes, job.SkipKeyCheck, job.RereadDays = spec.TimeColumn{}, "", false, nil
	}
	if !merges && job.Mode != spec.Window {
		job.Overlap = 0
	}
	if job.Mode == spec.History {
		job.Target.Lifecycle = 0
	} else if !merges && job.Mode != spec.Window {
		job.Key = nil
	}
	if job.Mode == spec.Replace || job.Mode == spec.History || job.Mode == spec.SQL || job.Mode == spec.Append && job.Created.Column == "" {
		job.Created, job.PartitionBy = spec.TimeColumn{}, spec.PartitionBy{}
	}
	checksPartition := job.Mode == spec.SQL && len(job.Checks) > 0
	if job.Mode != spec.Replace && job.Mode != spec.Append && !checksPartition {
		job.Target.Partition = ""
	}
	if job.Mode == spec.SQL {
		job.Source = spec.Source{}
	} else {
		job.SQL = ""
	}
}

// tableChanged reports whether the columns in the form are those of another table, or none have been shown.
func (d *jobDraft) tableChanged() bool {
	return d.posted.Has("drawn.table") && d.posted.Get("drawn.table") != drawnTable(d.job.Source)
}

// columnsUnseen also counts a table of the same name on another connection, which keeps the key and time columns.
func (d *jobDraft) columnsUnseen() bool {
	source := d.job.Source
	moved := d.posted.Has("drawn.connection") && d.posted.Get("drawn.connection") != source.Connection
	return (moved || d.tableChanged() || d.computedChanged()) && source.Connection != "" && source.Tables()[0].Table != ""
}

// notInNames includes the date parameters of a path.
var notInNames = regexp.MustCompile(`(\$\{.*?\}|\$\[.*?\]|[^a-z0-9_])+`)

func suggestedName(table string) string {
	return strings.Trim(notInNames.ReplaceAllString(strings.ToLower(table), "_"), "_")
}

// show fits the form to the source's table. Exclusions and masks carry over to another table, to be safe.
// It returns the table with the names that the form uses.
func (d *jobDraft) show(table plan.SourceTable) plan.SourceTable {
	saved := d.opened
	if was, is := saved.Spec.Source, d.job.Source; drawnTable(was) != drawnTable(is) || !strings.EqualFold(was.Connection, is.Connection) {
		saved = models.Job{Approvals: plan.Approvals{Decisions: saved.Approvals.Decisions}}
	}
	table = asKnownTo(saved, table)
	if d.tableChanged() {
		if d.opened.ID == 0 {
			d.job.Source.Columns, d.job.Key, d.job.Created, d.job.Updated = nil, nil, spec.TimeColumn{}, spec.TimeColumn{}
			d.suggest("name", "")
			d.suggest("target.table", "ods_")
		} else {
			keepChoices(&d.job, table)
		}
		d.refill("key", "created.column", "created.unit", "updated.column", "updated.unit")
	}
	if d.columnsUnseen() || !d.posted.Has("row") {
		d.values = overlay(d.values, encodeColumns(saved, d.job.Source, table))
	}
	d.markDrawn()
	return table
}

// keepChoices is for a saved job that turns to another table, which is often the same one under a new name. Its target
// was laid out by its choices, so it keeps each one whose column is there. If the table lacks a listed column it is not
// the same one, and all its other columns are offered.
func keepChoices(job *spec.Job, table plan.SourceTable) {
	lacks := func(name string) bool {
		_, found := table.Column(name)
		return !found
	}
	if slices.ContainsFunc(job.Key, lacks) {
		job.Key = nil
	}
	for _, chosen := range []*spec.TimeColumn{&job.Created, &job.Updated} {
		if lacks(chosen.Column) {
			*chosen = spec.TimeColumn{}
		}
	}
	listed := job.Source.Columns
	kept := slices.DeleteFunc(slices.Clone(listed), func(column spec.Column) bool { return !column.Optional && lacks(column.Name) })
	switch len(kept) {
	case 0:
		job.Source.Columns = nil
	case len(listed):
	default:
		for _, column := range table.Columns {
			if !slices.ContainsFunc(kept, func(other spec.Column) bool { return strings.EqualFold(other.Name, column.Name) }) {
				kept = append(kept, spec.Column{Name: column.Name})
			}
		}
		job.Source.Columns = kept
	}
}

// suggest names something after the source table, unless the person has named it.
func (d *jobDraft) suggest(path, prefix string) {
	name, former := suggestedName(d.job.Source.Table), prefix+suggestedName(d.posted.Get("drawn.table"))
	if typed := d.values.Get(path); name != "" && (typed == "" || typed == former) {
		d.values.Set(path, prefix+name)
	}
}

// propose fills in the key and time columns that the person has not yet seen, and the unit of a newly chosen column.
func (d *jobDraft) propose(proposal plan.Proposal) {
	// The table's own key is the default, so it shows ticked but is not written into the job.
	if len(d.job.Key) == 0 {
		d.values["key"], d.values["drawn.key"] = proposal.Key, proposal.Key
	}
	if d.posted == nil || (d.job.Mode != spec.Window && d.job.Mode != spec.Merge) {
		return
	}
	d.proposeTime("created", &d.job.Created, cmp.Or(proposal.Created, proposal.Logged), proposal.TimeColumns)
	if d.job.Mode == spec.Merge {
		d.proposeTime("updated", &d.job.Updated, proposal.Updated, proposal.TimeColumns)
	}
}

func (d *jobDraft) proposeTime(path string, chosen *spec.TimeColumn, proposed spec.TimeColumn, candidates []plan.TimeCandidate) {
	if d.tableChanged() || !d.posted.Has(path+".column") {
		*chosen = cmp.Or(*chosen, proposed)
	} else if chosen.Column != d.posted.Get("drawn."+path) {
		chosen.Unit = ""
		for _, candidate := range candidates {
			if candidate.Column == chosen.Column {
				chosen.Unit = candidate.Unit
			}
		}
	}
	d.refill(path+".column", path+".unit")
}

// refill shows the job's own values in place of what was typed.
func (d *jobDraft) refill(paths ...string) {
	encoded := encodeForm(d.job)
	for _, path := range paths {
		d.values[path] = encoded[path]
	}
}
