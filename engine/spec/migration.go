package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Migration syncs a whole database: it generates one job for each selected table. Its settings have the same meaning as in a Job.
type Migration struct {
	Name        string          `json:"name" yaml:"name"`
	Description string          `json:"description,omitempty" yaml:"description,omitempty"`
	Source      MigrationSource `json:"source" yaml:"source"`
	// Target.Table is a name pattern such as ods_{database}_{table}. Target.Partition applies only to tables that are copied in
	// full.
	Target Target `json:"target" yaml:"target"`
	// Mode is auto (the default) or replace. Other modes can be set only for single tables, in Overrides.
	Mode              Mode        `json:"mode,omitempty" yaml:"mode,omitempty"`
	Deletes           Deletes     `json:"deletes,omitempty" yaml:"deletes,omitempty"`
	PartitionBy       PartitionBy `json:"partition_by,omitzero" yaml:"partition_by,omitempty,flow"`
	Overlap           Duration    `json:"overlap,omitempty" yaml:"overlap,omitempty"`
	RereadDays        *int        `json:"reread_days,omitempty" yaml:"reread_days,omitempty"`
	NewColumns        NewColumns  `json:"new_columns,omitempty" yaml:"new_columns,omitempty"`
	Changes           Changes     `json:"changes,omitempty" yaml:"changes,omitempty"`
	Latency           Duration    `json:"latency,omitempty" yaml:"latency,omitempty"`
	AllowEmpty        bool        `json:"allow_empty,omitempty" yaml:"allow_empty,omitempty"`
	OverwriteExisting bool        `json:"overwrite_existing,omitempty" yaml:"overwrite_existing,omitempty"`
	MaxRejects        int64       `json:"max_rejects,omitempty" yaml:"max_rejects,omitempty"`
	Parallelism       int         `json:"parallelism,omitempty" yaml:"parallelism,omitempty"`
	RateLimit         int         `json:"rate_limit,omitempty" yaml:"rate_limit,omitempty"`
	Schedule          string      `json:"schedule,omitempty" yaml:"schedule,omitempty"`
	After             Names       `json:"after,omitempty" yaml:"after,omitempty,flow"`
	AfterPrevious     bool        `json:"after_previous,omitempty" yaml:"after_previous,omitempty"`
	Retries           *int        `json:"retries,omitempty" yaml:"retries,omitempty"`
	Timeout           Duration    `json:"timeout,omitempty" yaml:"timeout,omitempty"`
	Deadline          Duration    `json:"deadline,omitempty" yaml:"deadline,omitempty"`
	Paused            bool        `json:"paused,omitempty" yaml:"paused,omitempty"`
	Category          string      `json:"category,omitempty" yaml:"category,omitempty"`
	Owner             string      `json:"owner,omitempty" yaml:"owner,omitempty"`
	Priority          Priority    `json:"priority,omitempty" yaml:"priority,omitempty"`
	// Checks are data quality rules. Each is added to the job of every table that has the columns which it tests.
	Checks []Check `json:"checks,omitempty" yaml:"checks,omitempty"`
	// Overrides holds per-table settings, keyed by the name of a table or of a shard group.
	Overrides map[string]Override `json:"overrides,omitempty" yaml:"overrides,omitempty"`
}

// MigrationSource is what a migration reads.
type MigrationSource struct {
	Connection string `json:"connection" yaml:"connection"`
	// Tables and Skip select tables by name or pattern. Skip wins, except that a pattern in Skip does not skip a table that Tables
	// names exactly.
	Tables    Names              `json:"tables,omitempty" yaml:"tables,omitempty,flow"`
	Skip      Names              `json:"skip,omitempty" yaml:"skip,omitempty,flow"`
	Shards    []ShardGroup       `json:"shards,omitempty" yaml:"shards,omitempty"`
	Exclude   ColumnPatterns     `json:"exclude,omitempty" yaml:"exclude,omitempty,flow"`
	Mask      map[string]Mask    `json:"mask,omitempty" yaml:"mask,omitempty"`
	Except    Exceptions         `json:"except,omitempty" yaml:"except,omitempty"`
	ZeroDates ZeroDates          `json:"zero_dates,omitempty" yaml:"zero_dates,omitempty"`
	Computed  map[string]string  `json:"computed,omitempty" yaml:"computed,omitempty"`
	Charsets  map[string]Charset `json:"charsets,omitempty" yaml:"charsets,omitempty"`
}

// ShardGroup is a set of tables with the same columns that fill one target. Other migration rules treat the group as one table called Name.
type ShardGroup struct {
	Name   string `json:"name" yaml:"name"`
	Tables Names  `json:"tables" yaml:"tables,flow"`
	// Databases lists the databases that hold the shards, each as "database" or "connection:database". The default is the
	// connection's own database.
	Databases Names `json:"databases,omitempty" yaml:"databases,omitempty,flow"`
	// Column is the target column that records which shard each row came from.
	Column string `json:"column,omitempty" yaml:"column,omitempty"`
}

// Defaults and limits of a migration.
const (
	DefaultShardColumn = "shard"
	MaxMigrationTables = 10_000
	maxShardDatabases  = 256
	// maxMigrationName leaves room for a table's name in the names of the jobs.
	maxMigrationName = 100
)

// Template returns a job with the settings that all of the migration's jobs share. It has no name, table, exclusions or masks.
func (m Migration) Template() Job {
	target := m.Target
	target.Table = ""
	return Job{
		Source: Source{
			Connection: m.Source.Connection, ZeroDates: m.Source.ZeroDates,
			Computed: maps.Clone(m.Source.Computed), Charsets: maps.Clone(m.Source.Charsets),
		},
		Target: target,
		Mode:   cmp.Or(m.Mode, Auto), Deletes: m.Deletes, PartitionBy: m.PartitionBy, NewColumns: m.NewColumns,
		Changes: m.Changes, Latency: m.Latency,
		AllowEmpty: m.AllowEmpty, OverwriteExisting: m.OverwriteExisting, Parallelism: m.Parallelism, RateLimit: m.RateLimit,
		Schedule: m.Schedule, Deadline: m.Deadline, Paused: m.Paused, Category: m.Category,
		Owner: m.Owner, Priority: m.Priority, AfterPrevious: m.AfterPrevious,
		Overlap: m.Overlap, RereadDays: m.RereadDays, MaxRejects: m.MaxRejects,
		After: slices.Clone(m.After), Retries: m.Retries, Timeout: m.Timeout,
		Checks: slices.Clone(m.Checks),
	}
}

// TargetTable expands the migration's name pattern, such as ods_{table}, for one source table.
func (m Migration) TargetTable(database, table string) string {
	return strings.ToLower(strings.NewReplacer("{database}", database, "{table}", table).Replace(m.Target.Table))
}

// OtherDatabases lists, sorted and without duplicates, the databases that the migration's shard groups name.
func (m Migration) OtherDatabases() []string {
	var databases []string
	for _, group := range m.Source.Shards {
		databases = append(databases, group.Databases...)
	}
	return slices.Compact(slices.Sorted(slices.Values(databases)))
}

// Validate checks everything about the migration that needs no server. The error lists each problem with its field path.
func (m Migration) Validate() error {
	var problems fault.Fields
	// Validate the settings that the jobs share by validating one sample job.
	sample := m.Template()
	sample.Target.Delta = false
	sample.Name, sample.Mode, sample.Source.Table, sample.Target.Table = m.Name, Replace, "t", "t"
	sample.Source.Exclude, sample.Source.Mask, sample.Source.Except = m.Source.Exclude, m.Source.Mask, m.Source.Except
	sample.Changes = ""
	problems.Include("", sample.Validate())
	if m.Changes != "" {
		checkChoice(&problems, "changes", m.Changes, Binlog)
		if m.Mode == Replace {
			problems.Add("changes", "The binlog names changed rows by their keys, which mode %s does not use. Choose %s.", m.Mode, Auto)
		}
	}
	if len([]rune(m.Name)) > maxMigrationName {
		problems.Add("name", "Use at most %d characters.", maxMigrationName)
	}
	checkChoice(&problems, "mode", cmp.Or(m.Mode, Auto), Auto, Replace)
	if m.Deletes != "" && !m.Deletes.IsChosen() {
		problems.Include("deletes", ErrDeletesUndecided())
	}
	example := m.TargetTable("d", "t")
	if !strings.Contains(m.Target.Table, "{table}") || !identifierPattern.MatchString(example) || len(example) > MaxIdentifierBytes/2 {
		problems.Add("target.table", "Write a pattern such as ods_{table}: up to 64 letters, digits and _, with {table} and perhaps {database}.")
	}
	checkPatterns(&problems, "source.tables", m.Source.Tables)
	checkPatterns(&problems, "source.skip", m.Source.Skip)
	m.validateShards(&problems)
	for _, table := range slices.Sorted(maps.Keys(m.Overrides)) {
		problems.Include("overrides."+table, m.Overrides[table].validate())
	}
	return problems.Err()
}

func (m Migration) validateShards(problems *fault.Fields) {
	if len(m.OtherDatabases()) > maxShardDatabases {
		problems.Add("source.shards", "Shards can be in at most %d databases.", maxShardDatabases)
	}
	seen := map[string]bool{}
	for i, group := range m.Source.Shards {
		path := fmt.Sprintf("source.shards[%d]", i)
		checkName(problems, path+".name", group.Name)
		if seen[strings.ToLower(group.Name)] {
			problems.Add(path+".name", "%s is listed twice.", group.Name)
		}
		seen[strings.ToLower(group.Name)] = true
		checkRequired(problems, path+".tables", strings.Join(group.Tables, ""))
		checkPatterns(problems, path+".tables", group.Tables)
		checkPatterns(problems, path+".databases", group.Databases)
		checkIdentifier(problems, path+".column", cmp.Or(group.Column, DefaultShardColumn))
	}
}
