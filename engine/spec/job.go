package spec

import (
	"cmp"
	"strings"
	"time"
)

// Mode is how a job keeps its target current.
type Mode string

// The modes.
const (
	Replace Mode = "replace" // a full copy over the table or one partition
	Append  Mode = "append"  // adds the rows, once for each run
	Window  Mode = "window"  // rows are only added; partitioned by creation time
	Merge   Mode = "merge"   // rows are added and changed; merged by key
	History Mode = "history" // keeps each version of each row, with its first and last date
	Auto    Mode = "auto"    // merge given a key and an update time, else replace
	SQL     Mode = "sql"     // the analyst's own MaxCompute statements
)

// Deletes is what merge does with a row that has left the source.
type Deletes string

// The choices for deleted rows.
const (
	RemoveDeleted Deletes = "remove"
	KeepDeleted   Deletes = "keep"
	MarkDeleted   Deletes = "mark"
)

// IsChosen reports whether it is one of the choices.
func (d Deletes) IsChosen() bool { return d == KeepDeleted || d.AreSought() }

// AreSought reports whether a run must find the rows that have left the source.
func (d Deletes) AreSought() bool { return d == RemoveDeleted || d == MarkDeleted }

// NewColumns is what happens to a column that appears in the source.
type NewColumns string

// The choices for new columns.
const (
	HoldNewColumns   NewColumns = "hold"
	FollowNewColumns NewColumns = "follow"
)

// ZeroDates is what becomes of dates such as 0000-00-00 and 2023-04-00.
type ZeroDates string

// The choices for zero dates.
const (
	ZeroDatesNull   ZeroDates = "null"
	ZeroDatesText   ZeroDates = "text" // DATE, DATETIME and TIMESTAMP columns of a new target are STRING
	ZeroDatesReject ZeroDates = "reject"
)

// Compression is the codec of uploaded blocks.
type Compression string

// The codecs.
const (
	NoCompression Compression = "none"
	Snappy        Compression = "snappy"
	Zstd          Compression = "zstd"
	Deflate       Compression = "deflate"
)

// Job fills one target table.
type Job struct {
	Name        string `json:"name,omitempty" yaml:"name,omitempty"`
	Description string `json:"description,omitempty" yaml:"description,omitempty"`
	Source      Source `json:"source,omitzero" yaml:"source,omitempty"`
	Target      Target `json:"target,omitzero" yaml:"target,omitempty"`
	Mode        Mode   `json:"mode,omitempty" yaml:"mode,omitempty"`
	SQL         string `json:"sql,omitempty" yaml:"sql,omitempty"`

	// Key names source columns. It defaults to the primary key.
	Key         Names       `json:"key,omitempty" yaml:"key,omitempty,flow"`
	Created     TimeColumn  `json:"created,omitzero" yaml:"created,omitempty,flow"`
	Updated     TimeColumn  `json:"updated,omitzero" yaml:"updated,omitempty,flow"`
	Deletes     Deletes     `json:"deletes,omitempty" yaml:"deletes,omitempty"`
	PartitionBy PartitionBy `json:"partition_by,omitzero" yaml:"partition_by,omitempty,flow"`
	// Overlap is how far each increment looks back. It should exceed the source's longest transaction.
	Overlap Duration `json:"overlap,omitempty" yaml:"overlap,omitempty"`
	// RereadDays, if it is set, has merge trust the update time, and read every row only this often; 0 is never.
	RereadDays *int `json:"reread_days,omitempty" yaml:"reread_days,omitempty"`
	// SkipKeyCheck has merge trust the update time and window the creation time, with no look at older rows' keys.
	SkipKeyCheck bool       `json:"skip_key_check,omitempty" yaml:"skip_key_check,omitempty"`
	NewColumns   NewColumns `json:"new_columns,omitempty" yaml:"new_columns,omitempty"`

	// Changes has the job run whenever rows have changed. Latency is how long a change or a pushed event may wait for that.
	Changes Changes  `json:"changes,omitempty" yaml:"changes,omitempty"`
	Latency Duration `json:"latency,omitempty" yaml:"latency,omitempty"`

	// AllowEmpty lets a run that read nothing empty the target.
	AllowEmpty bool `json:"allow_empty,omitempty" yaml:"allow_empty,omitempty"`
	// OverwriteExisting lets the job adopt a table or partition that holds rows which it did not write.
	OverwriteExisting bool `json:"overwrite_existing,omitempty" yaml:"overwrite_existing,omitempty"`
	// MaxRejects and MaxRejectPercent let a run succeed with rejected rows. If both are set, both must hold.
	MaxRejects       int64   `json:"max_rejects,omitempty" yaml:"max_rejects,omitempty"`
	MaxRejectPercent float64 `json:"max_reject_percent,omitempty" yaml:"max_reject_percent,omitempty"`
	// Checks are what the target must be like after each run.
	Checks []Check `json:"checks,omitempty" yaml:"checks,omitempty"`

	Parallelism int `json:"parallelism,omitempty" yaml:"parallelism,omitempty"`
	// RateLimit is in rows a second, over all readers; 0 is no limit.
	RateLimit   int               `json:"rate_limit,omitempty" yaml:"rate_limit,omitempty"`
	Compression Compression       `json:"compression,omitempty" yaml:"compression,omitempty"`
	Params      map[string]string `json:"params,omitempty" yaml:"params,omitempty"`

	// Schedule is five cron fields, in the zone of the source's connection.
	Schedule string `json:"schedule,omitempty" yaml:"schedule,omitempty"`
	// After names jobs, and migrations, each of which stands for all its jobs.
	After Names `json:"after,omitempty" yaml:"after,omitempty,flow"`
	// AfterPrevious holds each date until the job's own previous date has succeeded.
	AfterPrevious bool `json:"after_previous,omitempty" yaml:"after_previous,omitempty"`
	Paused        bool `json:"paused,omitempty" yaml:"paused,omitempty"`
	// Retries is how often a run is tried again after a passing fault.
	Retries *int     `json:"retries,omitempty" yaml:"retries,omitempty"`
	Timeout Duration `json:"timeout,omitempty" yaml:"timeout,omitempty"`
	// Deadline is how long after its scheduled time a run counts as late.
	Deadline Duration `json:"deadline,omitempty" yaml:"deadline,omitempty"`
	Category string   `json:"category,omitempty" yaml:"category,omitempty"`
	// Owner is a user name. It needs no account, since a job file may arrive before its people do.
	Owner    string   `json:"owner,omitempty" yaml:"owner,omitempty"`
	Priority Priority `json:"priority,omitempty" yaml:"priority,omitempty"`
}

// Source is what a job reads.
type Source struct {
	Connection string `json:"connection,omitempty" yaml:"connection,omitempty"`
	Table      string `json:"table,omitempty" yaml:"table,omitempty"`
	// Shards, in place of Table, are tables of one shape that fill one target.
	Shards []TableName `json:"shards,omitempty" yaml:"shards,omitempty"`
	// Query, in place of Table, is one read-only SELECT.
	Query string `json:"query,omitempty" yaml:"query,omitempty"`
	// Computed adds columns, each a constant or an expression by its name.
	Computed map[string]string `json:"computed,omitempty" yaml:"computed,omitempty"`
	// ShardColumn is added to the target to name each row's shard. It becomes part of the key.
	ShardColumn string `json:"shard_column,omitempty" yaml:"shard_column,omitempty"`
	Where       string `json:"where,omitempty" yaml:"where,omitempty"`
	// Columns picks, orders and renames. If it is empty, every column is copied.
	Columns []Column `json:"columns,omitempty" yaml:"columns,omitempty"`
	// Exclude lists columns that are never read, not even by the filter.
	Exclude ColumnPatterns `json:"exclude,omitempty" yaml:"exclude,omitempty,flow"`
	// Mask is keyed by column pattern.
	Mask      map[string]Mask `json:"mask,omitempty" yaml:"mask,omitempty"`
	Except    Exceptions      `json:"except,omitempty" yaml:"except,omitempty"`
	ZeroDates ZeroDates       `json:"zero_dates,omitempty" yaml:"zero_dates,omitempty"`
	// Charsets, for MySQL, is keyed by column pattern.
	Charsets map[string]Charset `json:"charsets,omitempty" yaml:"charsets,omitempty"`
	// RemainingColumn, for MongoDB, is added to the target to hold as JSON the fields that no other column does.
	RemainingColumn string `json:"remaining_column,omitempty" yaml:"remaining_column,omitempty"`
	// Format is for a connection that holds files.
	Format Format `json:"format,omitzero" yaml:"format,omitempty"`
}

// Template joins all that date parameters can change about which rows are read: the filter, the query and the paths of files.
func (s Source) Template() string {
	template := s.Where + "\n" + s.Query
	for _, name := range s.Tables() {
		if strings.Contains(name.Table, "$") {
			template += "\n" + name.Table
		}
	}
	return template
}

// Column is one source column to copy. A file may give just its name.
type Column struct {
	Name string `json:"name" yaml:"name"`
	As   string `json:"as,omitempty" yaml:"as,omitempty"`
	// Type is a MaxCompute type to create the column with, in place of the lossless one.
	Type string `json:"type,omitempty" yaml:"type,omitempty"`
	// Unit turns a number or text into the time that it stands for.
	Unit Unit `json:"unit,omitempty" yaml:"unit,omitempty"`
	// Join, for a MongoDB array, gives its elements with this between them, in place of JSON.
	Join string `json:"join,omitempty" yaml:"join,omitempty"`
	// Optional lets a MongoDB field be one that no document has yet, and not a slip in its name.
	Optional bool `json:"optional,omitempty" yaml:"optional,omitempty"`
}

// Target is what a job writes.
type Target struct {
	Connection string `json:"connection,omitempty" yaml:"connection,omitempty"`
	Table      string `json:"table,omitempty" yaml:"table,omitempty"`
	// Partition, for replace and append, gives every level: "pt=${bizdate},region=east".
	Partition string `json:"partition,omitempty" yaml:"partition,omitempty"`
	// Columns pairs the source's columns with these by position, not by name. A lone * stands for the table's own.
	Columns Names `json:"columns,omitempty" yaml:"columns,omitempty,flow"`
	// Delta has a new table made as a Delta table, which takes changed rows by their key, with no SQL.
	Delta bool `json:"delta,omitempty" yaml:"delta,omitempty"`
	// EmptyAsNull writes NULL for empty text.
	EmptyAsNull bool `json:"empty_as_null,omitempty" yaml:"empty_as_null,omitempty"`
	// Lifecycle is the days after which MaxCompute deletes an unchanged partition. It applies when the table is created.
	Lifecycle int `json:"lifecycle,omitempty" yaml:"lifecycle,omitempty"`
}

// Defaults and limits of a job.
const (
	DefaultParallelism = 4
	MaxParallelism     = 64
	DefaultRetries     = 3
	DefaultRereadDays  = 7
	DefaultOverlap     = Duration(time.Hour)
	DefaultTimeout     = Duration(12 * time.Hour)
	// KeepForever is the longest lifecycle, and the only way to say "never" that every project setting accepts.
	KeepForever = 37231
	MaxColumns  = 1200
	MaxShards   = 4096
	MaxSQLBytes = 2 << 20
)

// WithDefaults fills in what was left out.
func (j Job) WithDefaults() Job {
	j.Source.ZeroDates = cmp.Or(j.Source.ZeroDates, ZeroDatesNull)
	j.Target.Lifecycle = cmp.Or(j.Target.Lifecycle, KeepForever)
	j.PartitionBy.Column = cmp.Or(j.PartitionBy.Column, "pt")
	j.PartitionBy.Period = cmp.Or(j.PartitionBy.Period, Day)
	j.Overlap = cmp.Or(j.Overlap, DefaultOverlap)
	if j.SkipKeyCheck {
		j.RereadDays = cmp.Or(j.RereadDays, new(DefaultRereadDays))
	}
	j.NewColumns = cmp.Or(j.NewColumns, HoldNewColumns)
	j.Parallelism = cmp.Or(j.Parallelism, DefaultParallelism)
	j.Compression = cmp.Or(j.Compression, Snappy)
	j.Retries = cmp.Or(j.Retries, new(DefaultRetries))
	j.Timeout = cmp.Or(j.Timeout, DefaultTimeout)
	return j
}

// Zone returns the zone of a job's schedule, dates and partitions.
func (j Job) Zone(source, target Connection) *time.Location {
	if j.Mode == SQL {
		return target.Zone()
	}
	source.Timezone = cmp.Or(j.Source.Format.Timezone, source.Timezone)
	return source.Zone()
}
