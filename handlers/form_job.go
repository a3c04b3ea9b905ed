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

// jobDraft is the state of the job form during one request. Hidden fields named drawn.* record what the form showed when it was
// last rendered, so that the next request can tell what the person changed.
type jobDraft struct {
	job spec.Job
	// opened is the saved or copied job that the form started from.
	opened models.Job
	// values holds the saved job's fields, overlaid with what was typed, whether valid or not.
	values url.Values
	// posted is the form exactly as it was posted. Its fields show which sections the person has seen.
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

// markDrawn records in hidden fields which source table the form's columns, key and time columns belong to.
func (d *jobDraft) markDrawn() {
	d.values.Set("drawn.connection", d.job.Source.Connection)
	d.values.Set("drawn.table", drawnTable(d.job.Source))
	d.values.Set("drawn.computed", drawnComputed(d.job.Source))
}

// readDraft applies a posted form to the job that the form was opened with.
func readDraft(opened models.Job, posted url.Values, driver *spec.Driver) *jobDraft {
	d, saved := openDraft(opened), opened.Spec
	d.values, d.posted = withCheckRows(overlay(d.values, posted), posted), posted
	var columnsErr, scheduleErr error
	fieldsErr := decodeForm(posted, &d.job)
	shardsErr := decodeShards(posted, &d.job.Source, driver)
	d.rowIDs, columnsErr = decodeColumns(posted, &d.job.Source, saved.Source.Exclude, len(d.job.Target.Columns) > 0)
	d.applyQueryAndComputed()
	d.dropSuggestedExclusions()
	if slices.Equal([]string(d.job.Key), posted["drawn.key"]) {
		d.job.Key = nil
	}
	d.job.Schedule, scheduleErr = decodeSchedule(d.values)
	d.reconcileRealTime()
	checksErr := decodeChecks(posted, &d.job.Checks)
	if d.job.Mode != saved.Mode {
		dropUnused(&d.job)
	}
	if d.job.Mode == spec.Append && d.job.Created.Column != "" {
		d.job.Target.Partition = ""
	}
	if d.job.Mode != spec.Append || driver != nil && !driver.Folder {
		d.job.EqualRows = ""
	}
	if d.job.Mode == spec.SQL {
		columnsErr = nil
	}
	d.err = allProblems(fieldsErr, shardsErr, columnsErr, scheduleErr, checksErr)
	return d
}

// dropUnused clears the settings that the job's new mode does not use, because the form no longer shows their fields.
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
	appendsWithoutTime := job.Mode == spec.Append && job.Created.Column == ""
	if job.Mode == spec.Replace || job.Mode == spec.History || job.Mode == spec.SQL || appendsWithoutTime {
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

// tableChanged reports whether the person has chosen another source table, or a first one, since the form was rendered.
func (d *jobDraft) tableChanged() bool {
	return d.posted.Has("drawn.table") && d.posted.Get("drawn.table") != drawnTable(d.job.Source)
}

// columnsUnseen reports whether the form has not yet shown the columns of the chosen source: its table, connection or computed
// columns have changed.
func (d *jobDraft) columnsUnseen() bool {
	source := d.job.Source
	moved := d.posted.Has("drawn.connection") && d.posted.Get("drawn.connection") != source.Connection
	sourceChanged := moved || d.tableChanged() || d.computedChanged()
	return sourceChanged && source.Connection != "" && source.Tables()[0].Table != ""
}

// notInNames matches what is dropped from a table name or file path to suggest a job's name: date parameters, and characters
// other than a-z, 0-9 and _.
var notInNames = regexp.MustCompile(`(\$\{.*?\}|\$\[.*?\]|[^a-z0-9_])+`)

func suggestedName(table string) string {
	return strings.Trim(notInNames.ReplaceAllString(strings.ToLower(table), "_"), "_")
}

// show updates the form for the source's table. The person's exclusions and masks are kept when the table changes, so that nothing is
// exposed by accident. It returns the table with the column names that the form uses.
func (d *jobDraft) show(table plan.SourceTable) plan.SourceTable {
	saved := d.opened
	was, is := saved.Spec.Source, d.job.Source
	if drawnTable(was) != drawnTable(is) || !strings.EqualFold(was.Connection, is.Connection) {
		saved = models.Job{Approvals: plan.Approvals{Decisions: saved.Approvals.Decisions}}
	}
	table = withOldColumnNames(saved, table)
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

// keepChoices is for a saved job whose source table changes, which is often the same table under a new name. The target was
// created from the job's key, time columns and column list, so each is kept if the new table has its columns. If a listed column
// is missing, the table is a different one, and its other columns are added to the list.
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

// suggest fills the field at path with a name made from the source table, unless the person has typed a name there.
func (d *jobDraft) suggest(path, prefix string) {
	name, former := suggestedName(d.job.Source.Table), prefix+suggestedName(d.posted.Get("drawn.table"))
	typed := d.values.Get(path)
	untouched := typed == "" || typed == former
	if name != "" && untouched {
		d.values.Set(path, prefix+name)
	}
}

// propose fills in the key and time columns that the person has not yet seen, and the unit of a newly chosen column.
func (d *jobDraft) propose(proposal plan.Proposal) {
	// The table's primary key is the default, so it is shown as ticked but is not written into the job.
	if len(d.job.Key) == 0 {
		d.values["key"], d.values["drawn.key"] = proposal.Key, proposal.Key
	}
	needsNoTime := d.job.Mode != spec.Window && d.job.Mode != spec.Merge
	if d.posted == nil || needsNoTime {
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

// refill sets the form's fields at paths from the job, replacing what was typed.
func (d *jobDraft) refill(paths ...string) {
	encoded := encodeForm(d.job)
	for _, path := range paths {
		d.values[path] = encoded[path]
	}
}
