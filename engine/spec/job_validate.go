package spec

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

const maxFilterBytes = 64 << 10

// anyTime is an arbitrary scheduled time, used to expand date parameters when only their syntax is being validated.
var anyTime = time.Date(2024, 3, 11, 2, 0, 0, 0, time.UTC)

var paramName = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)

// Validate checks everything about the job that needs no server. The error lists each problem with its field path.
func (j Job) Validate() error {
	var problems fault.Fields
	checkName(&problems, "name", j.Name)
	checkChoice(&problems, "mode", j.Mode, Replace, Window, Merge, History, Append, Auto, SQL)
	checkRequired(&problems, "target.connection", j.Target.Connection)
	if j.Mode != SQL || j.Target.Table != "" {
		checkIdentifier(&problems, "target.table", j.Target.Table)
	}
	if j.Mode == SQL {
		j.validateSQL(&problems)
	} else {
		j.validateSource(&problems)
		j.validateMode(&problems)
	}
	j.validateChanges(&problems)
	j.validateParams(&problems)
	j.validateChecks(&problems)
	j.WithDefaults().validateSettings(&problems)
	return problems.Err()
}

func (j Job) validateSQL(problems *fault.Fields) {
	if checkRequired(problems, "sql", j.SQL) {
		j.checkTemplate(problems, "sql", j.SQL, MaxSQLBytes)
	}
	if j.Target.Delta {
		problems.Add("target.delta", "Mode %s does not use this. Leave it out.", j.Mode)
	}
	if j.Source.Connection != "" || j.Source.Table != "" {
		problems.Add("source", "Mode %s does not use this. Leave it out.", j.Mode)
	}
}

func (j Job) validateSource(problems *fault.Fields) {
	source := j.Source
	checkRequired(problems, "source.connection", source.Connection)
	switch {
	case source.Query != "":
	case len(source.Shards) == 0:
		checkRequired(problems, "source.table", source.Table)
	case source.Table != "":
		problems.Add("source.shards", "Give either a table or shards, not both.")
	case len(source.Shards) > MaxShards:
		problems.Add("source.shards", "There can be at most %d of these.", MaxShards)
	}
	seen := map[TableName]bool{}
	for i, shard := range source.Shards {
		path := fmt.Sprintf("source.shards[%d]", i)
		if checkRequired(problems, path, shard.Table) && seen[shard] {
			problems.Add(path, "%s is listed twice.", shard)
		}
		seen[shard] = true
	}
	if source.ShardColumn != "" {
		checkIdentifier(problems, "source.shard_column", source.ShardColumn)
	}
	j.checkTemplate(problems, "source.where", source.Where, maxFilterBytes)
	checkPatterns(problems, "source.exclude", source.Exclude)
	patterns := slices.Sorted(maps.Keys(source.Mask))
	checkPatterns(problems, "source.mask", patterns)
	for _, pattern := range patterns {
		problems.Include("source.mask."+pattern, source.Mask[pattern].Check())
	}
	source.validateExceptions(problems)
	source.validateCharsets(problems)
	problems.Include("source.format", source.Format.Validate())
	source.validateColumns(problems)
	j.validateQueryAndColumns(problems)
}

func (s Source) validateColumns(problems *fault.Fields) {
	if len(s.Columns) > MaxColumns {
		problems.Add("source.columns", "There can be at most %d of these.", MaxColumns)
		return
	}
	for i, column := range s.Columns {
		path := fmt.Sprintf("source.columns[%d]", i)
		checkRequired(problems, path+".name", column.Name)
		if column.As != "" {
			checkColumnName(problems, path+".as", column.As)
		}
		checkUnit(problems, path+".unit", column.Unit)
		if column.Type != "" && value.ParseType(column.Type).Kind == value.Other {
			problems.Add(path+".type", "%s is not a MaxCompute type that MaxSync can write.", column.Type)
		}
	}
}

func (j Job) validateMode(problems *fault.Fields) {
	unused := func(path string, isSet bool) {
		if isSet {
			problems.Add(path, "Mode %s does not use this. Leave it out.", j.Mode)
		}
	}
	unused("sql", j.SQL != "")
	switch j.Mode {
	case Replace, Append:
		// Reject time columns that the mode would ignore. Otherwise a job could look incremental, and yet copy everything in each
		// run.
		unused("created", j.Created.Column != "" && j.Mode == Replace)
		if j.Created.Column != "" && j.Mode == Append && j.Target.Partition != "" {
			problems.Add("target.partition", "Give either one partition, or the time column that rows are partitioned by, not both.")
		}
		checkUnit(problems, "created.unit", j.Created.Unit)
		unused("updated", j.Updated.Column != "")
		unused("target.delta", j.Target.Delta)
		_, err := j.PartitionAt(anyTime)
		problems.Include("target.partition", err)
		return
	case Window:
		if j.Created.Column == "" {
			problems.Add("created.column", "Mode %s needs the column that holds each row's creation time.", Window)
		}
		unused("updated", j.Updated.Column != "")
		unused("deletes", j.Deletes.AreDetected())
	case History:
		unused("created", j.Created.Column != "")
		unused("updated", j.Updated.Column != "")
		unused("deletes", j.Deletes != "")
		unused("skip_key_check", j.SkipKeyCheck)
		unused("reread_days", j.RereadDays != nil)
		// A lifecycle is not allowed: if the table rarely changes, MaxCompute would also delete the partition with the current
		// versions.
		unused("target.lifecycle", j.Target.Lifecycle != 0 && j.Target.Lifecycle != KeepForever)
		if j.FiltersByDate() {
			problems.Add("source.where", "With a date parameter in the filter, each run would remove the rows of every other date. Take the date out: %s finds the changed rows by itself.", History)
		}
	case Merge, Auto:
		if !j.Deletes.IsChosen() && (j.Mode == Merge || j.Deletes != "") {
			problems.Include("deletes", ErrDeletesUndecided())
		}
		if j.SkipKeyCheck && j.Deletes.AreDetected() {
			problems.Add("skip_key_check", "Deleted rows are found by the key check, so it cannot be skipped while they are removed.")
		}
		if j.Deletes.AreDetected() && j.FiltersByDate() {
			problems.Add("source.where", "With a date parameter in the filter, each run would remove the rows of every other date. Take the date out: %s finds the changed rows by itself.", Merge)
		}
	}
	unused("target.partition", j.Target.Partition != "")
	checkUnit(problems, "created.unit", j.Created.Unit)
	checkUnit(problems, "updated.unit", j.Updated.Unit)
}

// ErrDeletesUndecided returns the error for a merge job that does not say what happens to rows that are deleted in the source.
func ErrDeletesUndecided() error {
	return fault.New(fault.Invalid, "Say what happens to rows that are deleted in the source: %s (a mirror), %s (an archive) or %s (an archive that says when each row went).",
		RemoveDeleted, KeepDeleted, MarkDeleted)
}

func checkUnit(problems *fault.Fields, path string, unit Unit) {
	if _, isFormat := unit.Layout(); unit != "" && !isFormat && unit.PerSecond() == 0 {
		problems.Add(path, "Write seconds, milliseconds, microseconds, or a format that starts with the year, such as yyyymmdd or yyyy-mm-dd hh:mi:ss.")
	}
}

func (j Job) validateParams(problems *fault.Fields) {
	for _, name := range slices.Sorted(maps.Keys(j.Params)) {
		if !paramName.MatchString(name) {
			problems.Add("params."+name, "Name a parameter with letters, digits and _.")
		}
		if len(j.Params[name]) > 1024 {
			problems.Add("params."+name, "This can be at most %d bytes long.", 1024)
			continue
		}
		_, err := params.Expand(j.Params[name], nil, anyTime)
		problems.Include("params."+name, err)
	}
}

func (j Job) checkTemplate(problems *fault.Fields, path, text string, maxBytes int) {
	if len(text) > maxBytes {
		problems.Add(path, "This can be at most %d bytes long.", maxBytes)
		return
	}
	_, err := params.Expand(text, j.Params, anyTime)
	problems.Include(path, err)
}

func (j Job) validateSettings(problems *fault.Fields) {
	checkChoice(problems, "source.zero_dates", j.Source.ZeroDates, ZeroDatesNull, ZeroDatesText, ZeroDatesReject)
	checkRange(problems, "target.lifecycle", j.Target.Lifecycle, 1, KeepForever)
	checkIdentifier(problems, "partition_by.column", j.PartitionBy.Column)
	// Only jobs on an intake may partition by minute. That depends on the source's type, so ValidateOn checks it.
	if j.PartitionBy.Period != Minute {
		checkChoice(problems, "partition_by.period", j.PartitionBy.Period, Hour, Day, Month)
	}
	if j.RereadDays != nil {
		checkRange(problems, "reread_days", *j.RereadDays, 0, 3650)
	}
	checkChoice(problems, "new_columns", j.NewColumns, HoldNewColumns, FollowNewColumns)
	checkRange(problems, "max_rejects", j.MaxRejects, 0, math.MaxInt64)
	if !(j.MaxRejectPercent >= 0 && j.MaxRejectPercent <= 100) {
		problems.Add("max_reject_percent", "Give a number from %d to %d.", 0, 100)
	}
	checkRange(problems, "parallelism", j.Parallelism, 1, MaxParallelism)
	checkRange(problems, "rate_limit", j.RateLimit, 0, 1_000_000_000)
	checkChoice(problems, "compression", j.Compression, NoCompression, Snappy, Zstd, Deflate)
	checkRange(problems, "retries", *j.Retries, 0, 20)
	checkDuration(problems, "overlap", j.Overlap)
	checkDuration(problems, "timeout", j.Timeout)
	checkDuration(problems, "deadline", j.Deadline)
	_, err := ParseCategoryPath(j.Category)
	problems.Include("category", err)
	problems.Include("", j.ValidateOwnership())
	if j.Schedule != "" {
		_, err := ParseSchedule(j.Schedule)
		problems.Include("schedule", err)
	}
	if slices.ContainsFunc(j.After, func(name string) bool { return strings.EqualFold(name, j.Name) }) {
		problems.Add("after", "A job cannot run after itself.")
	}
}

func checkDuration(problems *fault.Fields, path string, duration Duration) {
	if duration < 0 || duration > Duration(366*24*time.Hour) {
		problems.Add(path, "Give a length of time of up to a year.")
	}
}
