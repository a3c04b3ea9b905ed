package plan

import (
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Input is all that a plan depends on.
type Input struct {
	// Job must already have its defaults, a concrete mode instead of auto, and the units of its time columns.
	Job spec.Job
	// ScheduledAt is in the job's zone.
	ScheduledAt time.Time
	Edition     spec.Edition
	// Protect is the source connection's protect rules.
	Protect spec.ColumnPatterns
	Source  SourceTable
	// Target is nil if the table does not exist yet.
	Target *TargetTable
	// Owned is set if the job created its target, and so may add columns to it.
	Owned     bool
	Approvals Approvals
	// SpentNulls counts, by source column in lower case, the choices of NULL that were made before the column was last loaded. Those
	// were about an earlier disappearance, and do not answer another.
	SpentNulls map[string]int
	// Loaded lists the columns that earlier runs wrote.
	Loaded []LoadedColumn
	// Written is like Loaded, but also includes columns that the job no longer loads, and columns written by runs that did not
	// finish.
	Written []LoadedColumn
	// Reviewing is set when a person is reviewing the job before saving it. Likely typos in exclude and mask rules are then errors.
	Reviewing bool
	// Rebuilding is set when the plan is for rebuilding the target with wider column types, which reads no source rows.
	Rebuilding bool
	// Uploaded is set if the source is one file that a person has sent.
	Uploaded bool
}

// LoadedColumn records that a source column has been written to a target column.
type LoadedColumn struct {
	Source string     `json:"source"`
	Kind   SourceKind `json:"kind"`
	Target string     `json:"target"`
	Mask   spec.Mask  `json:"mask,omitempty"`
	// Form records the other settings that determine the written values, such as the target type and the time unit.
	Form string `json:"form"`
}

// Rename gives a column of the target another name.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Field is one column of the target, and where its values come from.
type Field struct {
	Target TargetColumn
	// Source is the source column. Its Name is empty if no source column fills the target column.
	Source SourceColumn
	// Read is the index of the source column in each row that is read.
	Read int
	Mask spec.Mask
	// Unit, if it is set, turns the source's numbers or text into times.
	Unit spec.Unit
	// IsOwn is set for a column that MaxSync fills itself, such as start_date or deleted_at.
	IsOwn bool
}

// HasSource reports whether a source column fills the field.
func (f Field) HasSource() bool { return f.Source.Name != "" }

// Plan is how a job maps onto its tables as they are now.
type Plan struct {
	Job     spec.Job
	Zone    *time.Location
	Edition spec.Edition
	// Where is the filter with its parameters filled in.
	Where string
	// Reads lists the source columns to select, in row order. Hidden lists the excluded and protected columns, which no query may
	// mention.
	Reads, Hidden []string
	// Fields are in the target's order.
	Fields []Field
	// Key holds the fields that identify a row. It is empty if the job has no usable key.
	Key              []Field
	Created, Updated *TimeField
	// Target is the schema that the target table must have. Exists says whether the table exists, and Missing lists the columns to
	// add.
	Target  TargetTable
	Exists  bool
	Missing []TargetColumn
	// Renames are loaded columns that the job now calls by another name. Target has the new names.
	Renames []Rename
	// Partition is the partition that modes replace and append write.
	Partition spec.Partition
	Changes   []ColumnChange
	// Lingering lists target columns that still hold loaded values of source columns which are now excluded, protected or masked.
	Lingering []LoadedColumn
	// Unmaskable names loaded columns that have a new mask, but are not text. The target must be rebuilt before they can hold
	// masked values.
	Unmaskable []string
	// Widened lists the target columns that have become too narrow for the source, each with the type that a rebuild would give it.
	Widened []TargetColumn
	// Notices are warnings that every run reports. Remarks are shown only to a person who reviews the job.
	Notices, Remarks []i18n.Text

	source SourceTable
}

// builder maps the columns that a picker has chosen onto the target, and finds the target's partitions and key.
type builder struct {
	Input
	plan     *Plan
	problems fault.Fields
	types    targetTypes
}

// Build makes a job's plan. Even with an error it returns the partial plan, so that the caller can show the schema changes in
// Plan.Changes.
func Build(input Input) (*Plan, error) {
	b := builder{Input: input, plan: &Plan{
		Job: input.Job, Zone: input.ScheduledAt.Location(), Edition: input.Edition, Exists: input.Target != nil, source: input.Source,
	}}
	var err error
	b.plan.Where, err = params.Expand(b.Job.Source.Where, b.Job.Params, b.ScheduledAt)
	b.problems.Include("source.where", err)
	b.layOutPartitions()
	b.checkDeltaMode()
	p := picker{Input: &input, decisions: input.Approvals.latest(), problems: b.problems}
	picks := p.pickColumns()
	b.problems, b.plan.Hidden, b.plan.Changes = p.problems, p.hidden, p.changes
	b.plan.Notices, b.plan.Remarks = append(b.plan.Notices, p.notices...), append(b.plan.Remarks, p.remarks...)
	if err := p.goneColumns(); err != nil {
		return b.plan, err
	}
	if len(b.problems) == 0 {
		b.mapFields(picks)
	}
	if len(b.problems) == 0 {
		b.resolveKey()
		b.keyDeltaTable()
		b.plan.Created = b.timeField("created", b.Job.Created)
		b.plan.Updated = b.timeField("updated", b.Job.Updated)
	}
	return b.plan, b.problems.Err()
}

// read returns the index of a source column in p.Reads, and appends the column if it is not there yet.
func (p *Plan) read(name string) int {
	if i := slices.Index(p.Reads, name); i >= 0 {
		return i
	}
	p.Reads = append(p.Reads, name)
	return len(p.Reads) - 1
}

// Sourced returns the fields that get values from the source.
func (p *Plan) Sourced() []Field {
	return slices.DeleteFunc(slices.Clone(p.Fields), func(field Field) bool { return !field.HasSource() })
}

// Uncopied names the source columns that are read but not copied: time columns that are needed only for partitioning or incremental
// reads.
func (p *Plan) Uncopied() []string {
	return slices.DeleteFunc(slices.Clone(p.Reads), func(name string) bool {
		return slices.ContainsFunc(p.Fields, func(field Field) bool { return field.Source.Name == name })
	})
}

// Loads describes each column that a run of this plan writes, for the job's stored state.
func (p *Plan) Loads() []LoadedColumn {
	var loads []LoadedColumn
	for _, field := range p.Sourced() {
		form := field.Target.Type.String() + " " + string(field.Unit) + field.Source.Form
		loads = append(loads, LoadedColumn{
			Source: field.Source.Name, Kind: field.Source.Kind, Target: field.Target.Name, Mask: field.Mask, Form: form,
		})
	}
	return loads
}

// ByTime reports whether the target is partitioned by creation time.
func (p *Plan) ByTime() bool { return p.Created != nil }

// KeysOnly returns the plan for reading just enough to tell each row's key, partition and update time.
func (p *Plan) KeysOnly() *Plan {
	keys := *p
	keys.Reads, keys.Key = nil, slices.Clone(p.Key)
	for i := range keys.Key {
		keys.Key[i].Read = keys.read(keys.Key[i].Source.Name)
	}
	keys.Fields = keys.Key
	for _, field := range []**TimeField{&keys.Created, &keys.Updated} {
		if *field != nil {
			*field = new(**field)
			(*field).Read = keys.read((*field).Column.Name)
		}
	}
	return &keys
}
