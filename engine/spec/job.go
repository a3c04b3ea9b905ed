package spec

import (
	"cmp"
	"strings"
	"time"
)

// Mode is how a job keeps its target current.
type Mode string

// The sync modes, which say how a run fills its target.
const (
	Replace Mode = "replace" // overwrites the table, or one partition, with a full copy
	Append  Mode = "append"  // adds the rows, once for each run
	Window  Mode = "window"  // rows are only added; partitioned by creation time
	Merge   Mode = "merge"   // rows are added and changed; merged by key
	History Mode = "history" // keeps each version of each row, with its first and last date
	Auto    Mode = "auto"    // chooses merge if the table has a key and an update time, and otherwise replace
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

// IsChosen reports whether d is remove, keep or mark, and not empty or invalid.
func (d Deletes) IsChosen() bool { return d == KeepDeleted || d.AreDetected() }

// AreDetected reports whether a run must detect the rows that were deleted in the source, in order to remove or mark them.
func (d Deletes) AreDetected() bool { return d == RemoveDeleted || d == MarkDeleted }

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

// The ways to compress rows on their way to MaxCompute.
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
	// RereadDays, if set, makes mode merge read only rows with a recent update time, and read the whole table once in this many
	// days. 0 means that the whole table is never read again.
	RereadDays *int `json:"reread_days,omitempty" yaml:"reread_days,omitempty"`
	// SkipKeyCheck turns off the scan of all source keys that finds late or deleted rows. Mode merge then relies on the update
	// time, and mode window on the creation time.
	SkipKeyCheck bool       `json:"skip_key_check,omitempty" yaml:"skip_key_check,omitempty"`
	NewColumns   NewColumns `json:"new_columns,omitempty" yaml:"new_columns,omitempty"`
	// EqualRows says what an append from a folder does with a row that equals a row of the target or of another file.
	EqualRows EqualRows `json:"equal_rows,omitempty" yaml:"equal_rows,omitempty"`

	// Changes makes the job run whenever source rows change. Latency is how long a change or a pushed event may wait to be loaded.
	Changes Changes  `json:"changes,omitempty" yaml:"changes,omitempty"`
	Latency Duration `json:"latency,omitempty" yaml:"latency,omitempty"`

	// AllowEmpty lets a run that reads no rows empty the target. By default such a run stops and asks.
	AllowEmpty bool `json:"allow_empty,omitempty" yaml:"allow_empty,omitempty"`
	// OverwriteExisting lets the job adopt a table or partition that holds rows which it did not write.
	OverwriteExisting bool `json:"overwrite_existing,omitempty" yaml:"overwrite_existing,omitempty"`
	// MaxRejects and MaxRejectPercent let a run succeed with rejected rows. If both are set, both must hold.
	MaxRejects       int64   `json:"max_rejects,omitempty" yaml:"max_rejects,omitempty"`
	MaxRejectPercent float64 `json:"max_reject_percent,omitempty" yaml:"max_reject_percent,omitempty"`
	// Checks are the data quality rules that the target must satisfy after each run.
	Checks []Check `json:"checks,omitempty" yaml:"checks,omitempty"`

	Parallelism int `json:"parallelism,omitempty" yaml:"parallelism,omitempty"`
	// RateLimit is in rows a second, over all readers; 0 is no limit.
	RateLimit   int               `json:"rate_limit,omitempty" yaml:"rate_limit,omitempty"`
	Compression Compression       `json:"compression,omitempty" yaml:"compression,omitempty"`
	Params      map[string]string `json:"params,omitempty" yaml:"params,omitempty"`

	// Schedule is five cron fields, in the zone of the source's connection.
	Schedule string `json:"schedule,omitempty" yaml:"schedule,omitempty"`
	// After lists the upstream jobs that must succeed first. The name of a migration stands for all of its jobs.
	After Names `json:"after,omitempty" yaml:"after,omitempty,flow"`
	// AfterPrevious makes the run for each business date wait until this job's run for the previous date has succeeded.
	AfterPrevious bool `json:"after_previous,omitempty" yaml:"after_previous,omitempty"`
	Paused        bool `json:"paused,omitempty" yaml:"paused,omitempty"`
	// Retries is how many times a run is retried after a transient error.
	Retries *int     `json:"retries,omitempty" yaml:"retries,omitempty"`
	Timeout Duration `json:"timeout,omitempty" yaml:"timeout,omitempty"`
	// Deadline is how long after its scheduled time a run counts as late.
	Deadline Duration `json:"deadline,omitempty" yaml:"deadline,omitempty"`
	Category string   `json:"category,omitempty" yaml:"category,omitempty"`
	// Owner is a user name. The account need not exist yet, because a job file may be applied before its users are created.
	Owner    string   `json:"owner,omitempty" yaml:"owner,omitempty"`
	Priority Priority `json:"priority,omitempty" yaml:"priority,omitempty"`
}

// Source is what a job reads.
type Source struct {
	Connection string `json:"connection,omitempty" yaml:"connection,omitempty"`
	Table      string `json:"table,omitempty" yaml:"table,omitempty"`
	// Shards, instead of Table, lists tables with the same columns whose rows all go into one target.
	Shards []TableName `json:"shards,omitempty" yaml:"shards,omitempty"`
	// Query, in place of Table, is one read-only SELECT.
	Query string `json:"query,omitempty" yaml:"query,omitempty"`
	// Computed adds columns to the source's. Each key is a column name, and each value is a constant or a SQL expression.
	Computed map[string]string `json:"computed,omitempty" yaml:"computed,omitempty"`
	// ShardColumn names an extra target column that records which shard each row came from. It becomes part of the key.
	ShardColumn string `json:"shard_column,omitempty" yaml:"shard_column,omitempty"`
	Where       string `json:"where,omitempty" yaml:"where,omitempty"`
	// Columns selects, orders and renames the source columns to copy. If it is empty, every column is copied.
	Columns []Column `json:"columns,omitempty" yaml:"columns,omitempty"`
	// Exclude lists columns that are never read, not even by the filter.
	Exclude ColumnPatterns `json:"exclude,omitempty" yaml:"exclude,omitempty,flow"`
	// Mask maps column patterns, such as "*phone*", to the mask for those columns.
	Mask      map[string]Mask `json:"mask,omitempty" yaml:"mask,omitempty"`
	Except    Exceptions      `json:"except,omitempty" yaml:"except,omitempty"`
	ZeroDates ZeroDates       `json:"zero_dates,omitempty" yaml:"zero_dates,omitempty"`
	// Charsets maps MySQL column patterns to the real encoding of columns that are declared as latin1.
	Charsets map[string]Charset `json:"charsets,omitempty" yaml:"charsets,omitempty"`
	// RemainingColumn, for MongoDB, names an extra target column that holds, as JSON, all fields that have no column of their own.
	RemainingColumn string `json:"remaining_column,omitempty" yaml:"remaining_column,omitempty"`
	// Format says how to parse the files of a folder, upload or intake connection.
	Format Format `json:"format,omitzero" yaml:"format,omitempty"`
}

// Template concatenates the parts of a source that can contain date parameters: the filter, the query and the file paths.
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
	// Unit, if set, converts the column's numbers or text to times. Examples are seconds (a unix timestamp) and yyyymmdd.
	Unit Unit `json:"unit,omitempty" yaml:"unit,omitempty"`
	// Join, for a MongoDB array, is a separator. If it is set, the elements are joined into one string instead of being written as
	// JSON.
	Join string `json:"join,omitempty" yaml:"join,omitempty"`
	// Optional allows a MongoDB field that no document has yet. Without it, such a name is rejected as a likely typo.
	Optional bool `json:"optional,omitempty" yaml:"optional,omitempty"`
}

// Target is what a job writes.
type Target struct {
	Connection string `json:"connection,omitempty" yaml:"connection,omitempty"`
	Table      string `json:"table,omitempty" yaml:"table,omitempty"`
	// Partition is the partition that modes replace and append write, with every level: "pt=${bizdate},region=east".
	Partition string `json:"partition,omitempty" yaml:"partition,omitempty"`
	// Columns lists the target columns that receive the source's columns by position, not by name. ["*"] means all columns of the
	// existing table.
	Columns Names `json:"columns,omitempty" yaml:"columns,omitempty,flow"`
	// Delta creates the target as a Delta table, into which changed rows are upserted by key without running SQL.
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
	// KeepForever is MaxCompute's longest lifecycle, in days. It stands for "never expire", because some projects require every
	// table to have a lifecycle.
	KeepForever = 37231
	MaxColumns  = 1200
	MaxShards   = 4096
	MaxSQLBytes = 2 << 20
)

// WithDefaults returns the job with a default in each optional field that is empty.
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
