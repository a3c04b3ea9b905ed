// Package contract says what a target table is, and what an edit of its job does to the rows that it holds. It does no I/O.
package contract

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// Class says which aspect of the loaded rows a job setting affects.
type Class int

// The classes. Values is the zero value, so that a setting which nobody has classified is never taken for harmless.
const (
	// Values settings decide what is written in a row's columns.
	Values Class = iota
	// Harmless settings decide when and how fast a job runs, and what it tolerates.
	Harmless
	// Resolved settings are not compared themselves. Their outcome is: the contract's Mode, Key and Columns, or another target
	// table.
	Resolved
	// Tables settings decide where the rows come from, and Filter settings which of them.
	Tables
	Filter
	// Placement settings decide each row's partition.
	Placement
)

// Classes has the class of each of a job's settings, by its path in a job file.
var Classes = map[string]Class{
	"name": Harmless, "description": Harmless, "category": Harmless, "schedule": Harmless, "after": Harmless, "paused": Harmless,
	"retries": Harmless, "timeout": Harmless, "deadline": Harmless, "parallelism": Harmless, "rate_limit": Harmless,
	"compression": Harmless, "max_rejects": Harmless, "max_reject_percent": Harmless, "allow_empty": Harmless,
	"overwrite_existing": Harmless, "overlap": Harmless, "reread_days": Harmless, "skip_key_check": Harmless,
	"changes": Harmless, "latency": Harmless, "target.lifecycle": Harmless, "sql": Harmless,
	"owner": Harmless, "priority": Harmless, "after_previous": Harmless, "checks": Harmless, "equal_rows": Harmless,

	"mode": Resolved, "deletes": Resolved, "key": Resolved, "new_columns": Resolved, "source.connection": Resolved,
	"source.columns": Resolved, "source.exclude": Resolved, "source.mask": Resolved, "source.except": Resolved, "source.computed": Resolved,
	"source.shard_column": Resolved, "source.remaining_column": Resolved, "source.charsets": Resolved,
	"target.connection": Resolved, "target.table": Resolved, "target.columns": Resolved, "target.delta": Resolved,

	"source.table": Tables, "source.shards": Tables,
	"source.where": Filter, "source.query": Filter, "params": Filter, "updated": Filter,
	"created": Placement, "partition_by": Placement, "target.partition": Placement,
	"source.format": Values, "source.zero_dates": Values, "target.empty_as_null": Values,
}

// Contract records the settings under which a job last wrote its target. Comparing it with the edited job shows what the edit does
// to loaded rows.
type Contract struct {
	Mode    spec.Mode    `json:"mode"`
	Deletes spec.Deletes `json:"deletes,omitempty"`
	// Settings holds, as JSON by path, the job's settings that are neither harmless nor resolved.
	Settings map[string]string `json:"settings"`
	// Server holds only the name and address of the source connection, and no secret.
	Server spec.Connection `json:"server"`
	Zone   string          `json:"zone"`
	// Peers are like Server, with their zones, for shards on other servers.
	Peers []spec.Connection `json:"peers,omitempty"`
	// Key names the target's columns by which rows are matched.
	Key     []string `json:"key,omitempty"`
	Columns []Column `json:"columns"`
	// UniqueKey is set if the source promises that no two of its rows share the key, and View if the source is a view.
	UniqueKey bool `json:"unique_key,omitempty"`
	View      bool `json:"view,omitempty"`
	// NamesShards is set if each row names its shard, so that two shards cannot share a key.
	NamesShards bool `json:"names_shards,omitempty"`
	// ByTime is set if rows go to partitions by their time, and Partitioned if a run's rows all go to a named one.
	ByTime      bool `json:"by_time,omitempty"`
	Partitioned bool `json:"partitioned,omitempty"`
	// Created records the other facts that decide a row's creation time: whether the column is an instant, and its expression if it
	// is computed. It is empty if unknown.
	Created string `json:"created,omitempty"`
	// Hourly is set if the job's filter changes within a day.
	Hourly bool `json:"hourly,omitempty"`
	// Snapshots is empty unless the job makes daily snapshots. It then holds the partition name for one fixed date, so that a
	// change to the naming can be detected.
	Snapshots string `json:"snapshots,omitempty"`
	// Rules (exclude, mask and protect) decide which keys inside JSON may leave. With Columns, they are the job's allow-list.
	Rules []string `json:"rules,omitempty"`
}

// Column is a column of the target that the job has written.
type Column struct {
	plan.LoadedColumn
	// Expression is set for a computed column.
	Expression string `json:"expression,omitempty"`
	// Spelling and Zoned say how values are written as text, and whether they depend on the time zone. See plan.Field.
	Spelling string `json:"spelling,omitempty"`
	Zoned    bool   `json:"zoned,omitempty"`
	// Nested is set once the column has had JSON with fields inside it.
	Nested bool `json:"nested,omitempty"`
	// Late is set if the job began to load or compute the column in this way after its first write, so that older rows may lack
	// those values. An append of files clears it once new files have ceased to overlap the loaded rows.
	Late bool `json:"late,omitempty"`
	// Left is set if the job no longer loads the column, which may still hold old values. Gone is set if the source has dropped the
	// column too, so that those values exist nowhere else.
	Left bool `json:"left,omitempty"`
	Gone bool `json:"gone,omitempty"`
	plan.History
	// Watched is set once a run has judged whether the column looks sensitive, and Screened once a run has sampled enough values to
	// be sure.
	Watched  bool                `json:"watched,omitempty"`
	Screened bool                `json:"screened,omitempty"`
	Findings []sensitive.Finding `json:"findings,omitempty"`
}

// OfJob returns the part of a contract that comes from the job's settings alone. The job must have its defaults, mode and units
// filled in.
func OfJob(job spec.Job, source spec.Connection, zone *time.Location) Contract {
	c := Contract{
		Mode: job.Mode, Deletes: job.Deletes, Settings: map[string]string{}, Zone: zone.String(),
		Server: addressOf(source),
		ByTime: job.Created.Column != "", Partitioned: job.Target.Partition != "", NamesShards: job.Source.ShardColumn != "",
	}
	for _, peer := range source.Peers {
		address := addressOf(peer.WithDefaults())
		address.Timezone = peer.Zone().String()
		c.Peers = append(c.Peers, address)
	}
	if !c.ByTime {
		job.PartitionBy = spec.PartitionBy{}
	}
	c.Hourly = !params.SameAt(job.Source.Template(), job.Params, fixedDate, fixedDate.Add(12*time.Hour))
	fill := func(template string) string { return onFixedDate(template, job) }
	if mode.Of(job).Overwrites && mode.TakesSnapshots(job) {
		c.Snapshots = fill(job.Target.Partition)
	}
	job.Source.Table, job.Source.Query, job.Source.Shards = fill(job.Source.Table), fill(job.Source.Query), slices.Clone(job.Source.Shards)
	if source.Driver().Uploads {
		// Each upload has a name of its own.
		job.Source.Table = ""
	}
	for i, shard := range job.Source.Shards {
		job.Source.Shards[i].Table = fill(shard.Table)
	}
	job.Created.Column, job.Updated.Column = strings.ToLower(job.Created.Column), strings.ToLower(job.Updated.Column)
	data, _ := json.Marshal(job)
	c.addSettings("", data)
	c.Rules = policy.For(job.Source).Protecting(source.Protect).List()
	return c
}

func addressOf(c spec.Connection) spec.Connection {
	return spec.Connection{
		Name: c.Name, Type: c.Type, Host: c.Host, Port: c.Port, Hosts: c.Hosts, Database: c.Database, Path: c.Path,
		SSH: spec.SSH{Host: c.SSH.Host},
	}
}

var fixedDate = time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)

// onFixedDate expands a template for one fixed date, so that two templates can be compared by meaning, whatever parameters they
// use.
func onFixedDate(template string, job spec.Job) string {
	filled, _ := params.Expand(template, job.Params, fixedDate)
	return cmp.Or(filled, template)
}

// expressionOf returns what a column's values are worked out from, if they are not just copied.
func expressionOf(p *plan.Plan, name string) string {
	if name == p.Job.Source.RemainingColumn {
		// The column of remaining fields holds every field that has no column of its own, so it depends on the list of those
		// columns.
		var others []string
		for _, field := range p.Sourced() {
			others = append(others, field.Source.Name)
		}
		return strings.Join(slices.Sorted(slices.Values(others)), ",")
	}
	return onFixedDate(p.Job.Source.Computed[name], p.Job)
}

func (c Contract) addSettings(prefix string, data []byte) {
	var settings map[string]json.RawMessage
	_ = json.Unmarshal(data, &settings)
	for name, setting := range settings {
		if path := prefix + name; path == "source" || path == "target" {
			c.addSettings(path+".", setting)
		} else if Classes[path] != Harmless && Classes[path] != Resolved {
			c.Settings[path] = string(setting)
		}
	}
}

// holdsJSON matches the types of a collection's columns that have fields inside them.
var holdsJSON = regexp.MustCompile(`array|object( |$)|remaining`)

// Of returns the contract of a plan. It carries over what stored, the previous contract, knows about the values in each column.
func Of(p *plan.Plan, source spec.Connection, stored *Contract) Contract {
	c := OfJob(p.Job, source, p.Zone)
	if mode.Of(p.Job).Compares() {
		for _, field := range p.Key {
			c.Key = append(c.Key, field.Target.Name)
		}
	}
	c.UniqueKey, c.View = p.IsKeyUnique(), p.ReadsView()
	if created := p.Created; created != nil {
		c.Created = fmt.Sprint("instant:", created.IsInstant(), " ", expressionOf(p, created.Column.Name))
	}
	stored = stored.Renamed(p.Renames)
	loads, rules := p.Loads(), policy.For(p.Job.Source).Protecting(source.Protect)
	for i, field := range p.Sourced() {
		before, loaded := stored.Column(field.Target.Name)
		column := Column{LoadedColumn: loads[i], Expression: expressionOf(p, field.Source.Name), Zoned: field.DependsOnZone()}
		column.Nested = before.Nested || field.Mask == "" && (field.Source.Nested || holdsJSON.MatchString(field.Source.Type))
		isRecomputed := loaded && before.Expression != column.Expression
		column.Late = before.Late || before.Left || isRecomputed || (!loaded && len(stored.Columns) > 0)
		if column.Origins = field.Source.Origins; loaded {
			column.inherit(before, stored.Rules, rules)
		}
		// A source with no schema keeps writing values as it did at the first load, so only a declared type can change the
		// spelling.
		if source.Driver().Declared {
			column.Spelling = field.Spelling()
		}
		c.Columns = append(c.Columns, column)
	}
	for _, column := range stored.Columns {
		if _, loaded := c.Column(column.Target); !loaded {
			column.Left, column.Gone = true, p.HasLost(column.LoadedColumn)
			column.inherit(column, stored.Rules, rules)
			c.Columns = append(c.Columns, column)
		}
	}
	return c
}

// Column finds a column by its name in the target.
func (c *Contract) Column(name string) (Column, bool) {
	if at := slices.IndexFunc(c.Columns, func(column Column) bool { return column.Target == name }); at >= 0 {
		return c.Columns[at], true
	}
	return Column{}, false
}

// Written returns what was last written to each of the target's columns. The contract may be nil.
func (c *Contract) Written() (written []plan.LoadedColumn) {
	for _, column := range cmp.Or(c, &Contract{}).Columns {
		written = append(written, column.LoadedColumn)
	}
	return written
}

// Renamed returns the contract as it is once some columns have new names. For nil, it returns an empty one.
func (c *Contract) Renamed(renames []plan.Rename) *Contract {
	renamed := *cmp.Or(c, &Contract{})
	renamed.Columns, renamed.Key = slices.Clone(renamed.Columns), slices.Clone(renamed.Key)
	for _, rename := range renames {
		if at := slices.IndexFunc(renamed.Columns, func(column Column) bool { return column.Target == rename.From }); at >= 0 {
			renamed.Columns[at].Target = rename.To
		}
		if at := slices.Index(renamed.Key, rename.From); at >= 0 {
			renamed.Key[at] = rename.To
		}
	}
	return &renamed
}

func (c *Contract) mode() mode.Mode { return mode.Of(spec.Job{Mode: c.Mode, Deletes: c.Deletes}) }

// Compares reports whether the job wrote only what differed.
func (c *Contract) Compares() bool { return c.mode().Compares() }

// Under returns the contract of an edited job, assuming that its columns and key are unchanged. It is for callers that have no
// plan.
func (c *Contract) Under(job spec.Job, source spec.Connection, zone *time.Location) Contract {
	wanted := OfJob(job, source, zone)
	wanted.UniqueKey, wanted.View = c.UniqueKey, c.View
	if wanted.Columns, wanted.Created = c.Columns, c.Created; wanted.Compares() {
		wanted.Key = c.Key
	}
	return wanted
}

// Foresee completes a plan that was made without describing the target. It takes the target's column types, and the renames that a
// run would make, from the contract.
func (c *Contract) Foresee(p *plan.Plan) *plan.Plan {
	foreseen := *p
	foreseen.Fields = slices.Clone(p.Fields)
	for i, field := range foreseen.Fields {
		column, found := c.Column(field.Target.Name)
		for _, old := range c.Columns {
			isSame := !old.Left && old.Source == field.Source.Name && old.Mask == field.Mask && old.Kind == field.Source.Kind
			if !found && isSame && p.Target.ColumnIndex(old.Target) < 0 {
				column, found, foreseen.Renames = old, true, append(foreseen.Renames, plan.Rename{From: old.Target, To: field.Target.Name})
			}
		}
		if typeName, _, _ := strings.Cut(column.Form, " "); found {
			foreseen.Fields[i].Target.Type = value.ParseType(typeName)
		}
	}
	return &foreseen
}

// Lose records that the source has dropped a column, even if no run writes until the column is back.
func (c *Contract) Lose(source string) {
	for i, column := range c.Columns {
		c.Columns[i].Gone = column.Gone || strings.EqualFold(column.Source, source)
	}
}

// Keeps reports whether the target may hold rows that have left the source.
func (c *Contract) Keeps() bool { return c.mode().Keeps }

// Adds reports whether each run only added its rows.
func (c *Contract) Adds() bool { return c.mode().Adds }
