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
	// Job has its defaults, and its mode and units resolved.
	Job spec.Job
	// ScheduledAt is in the job's zone.
	ScheduledAt time.Time
	Edition     spec.Edition
	// Protect is the source connection's rules.
	Protect spec.ColumnPatterns
	Source  SourceTable
	// Target is nil if the table does not exist yet.
	Target *TargetTable
	// Owned is set if the job created its target, and so may add columns to it.
	Owned     bool
	Approvals Approvals
	// Loaded is what earlier runs wrote.
	Loaded []LoadedColumn
	// Written also has the columns that the job no longer loads, and those of runs that never ended.
	Written []LoadedColumn
	// Reviewing is set when a person is looking, and can be stopped over a likely slip.
	Reviewing bool
	// Rebuilding is set if the target is to be widened, and no row read.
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
	// Form is everything else that decides the column's values.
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
	// Source has no name if the column gets NULL.
	Source SourceColumn
	// Read is the source column's place in a row.
	Read int
	Mask spec.Mask
	// Unit, if it is set, turns the source's numbers or text into times.
	Unit spec.Unit
	// IsOwn is set for a column with no source that the job's mode fills.
	IsOwn bool
}

// HasSource reports whether the field gets anything but NULL.
func (f Field) HasSource() bool { return f.Source.Name != "" }

// Plan is how a job maps onto its tables as they are now.
type Plan struct {
	Job     spec.Job
	Zone    *time.Location
	Edition spec.Edition
	// Where is the filter with its parameters filled in.
	Where string
	// Reads names the source columns of a row. Hidden names those that must not be named to the source.
	Reads, Hidden []string
	// Fields are in the target's order.
	Fields []Field
	// Key is empty if rows cannot be told apart.
	Key              []Field
	Created, Updated *TimeField
	// Target is the table as it must be. Exists says if it is there, and Missing which of its columns are not.
	Target  TargetTable
	Exists  bool
	Missing []TargetColumn
	// Renames are loaded columns that the job now calls by another name. Target has the new names.
	Renames []Rename
	// Partition is the one that replace or append writes.
	Partition spec.Partition
	Changes   []ColumnChange
	// Lingering are target columns that hold values of source columns that are now hidden.
	Lingering []LoadedColumn
	// Unmaskable names loaded columns that have a mask now, and that are not text until the target is rebuilt.
	Unmaskable []string
	// Widened are the target's columns that the source's have outgrown, with the types that a rebuild gives them.
	Widened []TargetColumn
	// Notices are for every run; Remarks only for a person who reviews the job.
	Notices, Remarks []i18n.Text

	source SourceTable
}

type builder struct {
	Input
	plan         *Plan
	problems     fault.Fields
	decisions    map[string]Decision
	decimalIsOld bool
}

// Build makes a plan. With an error it still returns as much as it had worked out, Changes above all.
func Build(input Input) (*Plan, error) {
	b := builder{Input: input, decisions: input.Approvals.latest(), plan: &Plan{
		Job: input.Job, Zone: input.ScheduledAt.Location(), Edition: input.Edition, Exists: input.Target != nil, source: input.Source,
	}}
	var err error
	b.plan.Where, err = params.Expand(b.Job.Source.Where, b.Job.Params, b.ScheduledAt)
	b.problems.Include("source.where", err)
	b.layOutPartitions()
	b.checkDeltaMode()
	picks := b.pickColumns()
	if err := b.goneColumns(); err != nil {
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

// read returns a source column's place in a row, adding it if need be.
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

// Uncopied names the columns that are read only for their times.
func (p *Plan) Uncopied() []string {
	return slices.DeleteFunc(slices.Clone(p.Reads), func(name string) bool {
		return slices.ContainsFunc(p.Fields, func(field Field) bool { return field.Source.Name == name })
	})
}

// Loads returns what a run of this plan writes.
func (p *Plan) Loads() []LoadedColumn {
	var loads []LoadedColumn
	for _, field := range p.Sourced() {
		form := field.Target.Type.String() + " " + string(field.Unit) + field.Source.Form
		loads = append(loads, LoadedColumn{Source: field.Source.Name, Kind: field.Source.Kind, Target: field.Target.Name, Mask: field.Mask, Form: form})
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
