package modeltest

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func cloneJob(job spec.Job) (clone spec.Job) {
	if err := json.Unmarshal([]byte(describe(job)), &clone); err != nil {
		panic(err)
	}
	return clone
}

func describe(job spec.Job) string {
	text, err := json.Marshal(job)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// drawJob makes a job that has no cause to refuse its first run.
func (h *history) drawJob() {
	job := spec.Job{
		Name: "job", Params: map[string]string{"limit": "70"},
		Source: spec.Source{Connection: "shop", Table: h.path("t0")},
		Target: spec.Target{Connection: "warehouse", Table: fmt.Sprint("ods_", h.seed)},
	}
	switch roll := h.random.IntN(10); {
	case roll < 2:
		edits["source.shards"](h, &job)
	case roll < 4 && h.source.speaksSQL():
		edits["source.query"](h, &job)
	}
	h.drawMode(&job)
	if h.theme.setUp != nil {
		h.theme.setUp(h, &job)
	}
	job.Target.Delta = h.mayUseDelta() && h.source.key != noKey && (job.Mode == spec.Merge || job.Mode == spec.Window)
	// These change what a later edit means, so some jobs have them from the start.
	for _, path := range []string{"source.columns.name", "source.mask", "source.where", "new_columns", "partition_by.period"} {
		if h.chance(12) && (path != "source.where" || !h.source.holdsFiles()) {
			edits[path](h, &job)
		}
	}
	if h.source.key != noKey && h.mayFollowLog(job) && h.chance(50) {
		job.Changes = spec.Binlog
	}
	if h.chance(35) {
		h.drawChecks(&job)
	}
	h.job, h.greenJob = cloneJob(job), cloneJob(job)
	h.insertsOnly = job.Mode == spec.Append || job.Mode == spec.Window
	h.say("job: %s", describe(job))
}

// mayUseDelta is true of the histories whose text keys are ASCII, as those of a Delta table must be.
func (h *history) mayUseDelta() bool { return h.seed%2 == 0 }

// drawMode chooses a mode, with the settings that go with it.
func (h *history) drawMode(job *spec.Job) {
	job.Created, job.Updated, job.Deletes, job.Target.Partition = spec.TimeColumn{}, spec.TimeColumn{}, "", ""
	job.RereadDays, job.SkipKeyCheck = nil, false
	job.Mode = pick(h, spec.Replace, spec.Replace, spec.Append, spec.Append, spec.Window, spec.Window, spec.Window,
		spec.Merge, spec.Merge, spec.Merge, spec.Merge, spec.Merge, spec.Auto)
	if h.source.key == noKey && job.Mode == spec.Merge {
		job.Mode = spec.Window
	}
	if h.source.key != noKey && (h.source.holdsFiles() || job.Source.Query != "") {
		job.Key = h.source.keyNames()
	}
	// Most jobs are partitioned, and most edits keep a target's layout, or the run would refuse them all alike.
	partitioned := h.chance(65)
	if shape := h.target().shape; shape.Name != "" && h.chance(85) {
		partitioned = len(shape.PartitionColumns) > 0
	}
	switch {
	case job.Mode == spec.Window:
		job.Created = h.timeColumn("born")
	case !partitioned:
	case job.Mode == spec.Replace, job.Mode == spec.Append && h.chance(40):
		job.Target.Partition = pick(h, "pt=${bizdate}", "pt=${bizdate}", "pt=all")
	default:
		job.Created = h.timeColumn("born")
	}
	if job.Mode != spec.Merge && job.Mode != spec.Auto {
		return
	}
	if job.Deletes = pick(h, spec.RemoveDeleted, spec.RemoveDeleted, spec.KeepDeleted, spec.MarkDeleted); h.readsDatedFiles() {
		job.Deletes = spec.KeepDeleted
	}
	if h.chance(70) {
		job.Updated = h.timeColumn("touched")
	}
	if job.Updated.Column != "" && h.chance(30) {
		job.RereadDays, job.SkipKeyCheck = pick(h, nil, new(0), new(2)), job.Deletes == spec.KeepDeleted && h.chance(60)
	}
}

func (h *history) timeColumn(name string) spec.TimeColumn {
	if h.source.times == unixSeconds {
		return spec.TimeColumn{Column: name, Unit: spec.Seconds}
	}
	return spec.TimeColumn{Column: name}
}

// path returns what a job calls one of the source's tables.
func (h *history) path(table string) string {
	switch h.source.store {
	case inFolder:
		return table + "/*." + h.source.extension
	case inDatedFiles:
		return table + "/${bizdate}." + h.source.extension
	}
	return table
}

// toggle sets a setting, or clears it if it has that value already.
func toggle[T any](setting *T, value T) {
	if reflect.DeepEqual(*setting, value) {
		value = *new(T)
	}
	*setting = value
}

// listed returns a column's entry in the job's list, which it makes if need be.
func (h *history) listed(job *spec.Job, id string) *spec.Column {
	if len(job.Source.Columns) == 0 {
		for _, c := range h.source.present() {
			if !c.held {
				job.Source.Columns = append(job.Source.Columns, spec.Column{Name: strings.TrimSuffix(c.name, renamedSuffix)})
			}
		}
	}
	at := slices.IndexFunc(job.Source.Columns, func(c spec.Column) bool { return c.Name == id })
	if at < 0 {
		at, job.Source.Columns = len(job.Source.Columns), append(job.Source.Columns, spec.Column{Name: id})
	}
	return &job.Source.Columns[at]
}

func (h *history) formatField(job *spec.Job) *spec.FileField {
	if len(job.Source.Format.Fields) == 0 {
		job.Source.Format.Fields = []spec.FileField{{Name: "amount"}}
	}
	return &job.Source.Format.Fields[0]
}

// edits has an edit for each field of a job, by its path in a job file. An edit need not leave the job valid.
var edits = map[string]func(h *history, job *spec.Job){
	"mode": (*history).drawMode,
	"sql":  func(_ *history, job *spec.Job) { toggle(&job.SQL, "SELECT 1;") },
	"key": func(h *history, job *spec.Job) {
		job.Key = pick(h, nil, spec.Names{"serial"}, h.source.keyNames(), append(h.source.keyNames(), "serial"))
	},
	"created.column": func(h *history, job *spec.Job) {
		job.Created = pick(h, spec.TimeColumn{}, h.timeColumn("born"), h.timeColumn("paid"))
	},
	"created.unit": func(h *history, job *spec.Job) {
		if h.source.times == unixSeconds && job.Created.Column != "" {
			job.Created.Unit = pick(h, "", spec.Seconds, spec.Milliseconds)
		}
	},
	"updated.column": func(h *history, job *spec.Job) { toggle(&job.Updated, h.timeColumn("touched")) },
	"updated.unit": func(h *history, job *spec.Job) {
		if h.source.times == unixSeconds && job.Updated.Column != "" {
			toggle(&job.Updated.Unit, spec.Seconds)
		}
	},
	"deletes": func(h *history, job *spec.Job) {
		if job.Deletes != "" {
			job.Deletes = pick(h, slices.DeleteFunc([]spec.Deletes{spec.KeepDeleted, spec.RemoveDeleted, spec.MarkDeleted},
				func(choice spec.Deletes) bool { return choice == job.Deletes })...)
		}
	},
	"equal_rows": func(h *history, job *spec.Job) {
		if job.Mode == spec.Append && h.source.holdsFiles() {
			toggle(&job.EqualRows, pick(h, spec.AskEqualRows, spec.SkipEqualRows))
		}
	},
	"partition_by.column": func(_ *history, job *spec.Job) { toggle(&job.PartitionBy.Column, "ds") },
	"partition_by.period": func(h *history, job *spec.Job) { toggle(&job.PartitionBy.Period, pick(h, spec.Hour, spec.Month)) },
	"overlap":             func(_ *history, job *spec.Job) { toggle(&job.Overlap, spec.Duration(30*time.Minute)) },
	"reread_days":         func(h *history, job *spec.Job) { toggle(&job.RereadDays, new(pick(h, 0, 2))) },
	"skip_key_check":      func(_ *history, job *spec.Job) { toggle(&job.SkipKeyCheck, true) },
	"new_columns":         func(_ *history, job *spec.Job) { toggle(&job.NewColumns, spec.FollowNewColumns) },
	"allow_empty":         func(_ *history, job *spec.Job) { toggle(&job.AllowEmpty, true) },
	"overwrite_existing":  func(_ *history, job *spec.Job) { toggle(&job.OverwriteExisting, true) },
	"max_rejects":         func(_ *history, job *spec.Job) { toggle(&job.MaxRejects, 100) },
	"after_previous":      func(_ *history, job *spec.Job) { toggle(&job.AfterPrevious, true) },
	"max_reject_percent":  func(_ *history, job *spec.Job) { toggle(&job.MaxRejectPercent, 100) },
	"params":              func(h *history, job *spec.Job) { job.Params["limit"] = pick(h, "40", "70", "90") },

	"name":        func(_ *history, job *spec.Job) { job.Name += "x" },
	"description": func(_ *history, job *spec.Job) { job.Description += "x" },
	"parallelism": func(_ *history, job *spec.Job) { toggle(&job.Parallelism, 1) },
	"rate_limit":  func(_ *history, job *spec.Job) { toggle(&job.RateLimit, 100_000) },
	"compression": func(h *history, job *spec.Job) { toggle(&job.Compression, pick(h, spec.NoCompression, spec.Deflate)) },
	"schedule":    func(h *history, job *spec.Job) { toggle(&job.Schedule, pick(h, dailySchedule, "0 * * * *")) },
	"after":       func(_ *history, job *spec.Job) { toggle(&job.After, spec.Names{"other"}) },
	"owner":       func(_ *history, job *spec.Job) { toggle(&job.Owner, "li") },
	"priority":    func(_ *history, job *spec.Job) { toggle(&job.Priority, spec.HighPriority) },
	"paused":      func(_ *history, job *spec.Job) { toggle(&job.Paused, true) },
	"retries":     func(_ *history, job *spec.Job) { toggle(&job.Retries, new(1)) },
	"timeout":     func(_ *history, job *spec.Job) { toggle(&job.Timeout, spec.Duration(time.Hour)) },
	"deadline":    func(_ *history, job *spec.Job) { toggle(&job.Deadline, spec.Duration(time.Hour)) },
	"latency":     func(_ *history, job *spec.Job) { toggle(&job.Latency, spec.Duration(time.Hour)) },
	"changes":     func(_ *history, job *spec.Job) { toggle(&job.Changes, spec.Binlog) },
	"checks":      (*history).drawChecks,
	"category":    func(_ *history, job *spec.Job) { toggle(&job.Category, "Shop") },

	"source.connection": func(h *history, job *spec.Job) {
		if job.Source.Connection = pick(h, "shop", "renamed", tokyoConnection); h.readsDatedFiles() {
			job.Source.Connection = "renamed"
		}
	},
	"source.table": func(h *history, job *spec.Job) {
		job.Source.Table, job.Source.Shards, job.Source.Query = h.path(pick(h, sourceTables...)), nil, ""
	},
	"source.shards": func(h *history, job *spec.Job) {
		job.Source.Table, job.Source.Query = "", ""
		job.Source.Shards = []spec.TableName{{Table: h.path("t0")}, {Table: h.path("t1")}}
		if !h.source.holdsFiles() && h.seed%3 != 0 {
			job.Source.Shards[1].Connection = peerConnection
		}
	},
	"source.query": func(h *history, job *spec.Job) {
		job.Source.Table, job.Source.Shards = "", nil
		job.Source.Query = pick(h, "SELECT * FROM t0", "SELECT * FROM t0 UNION ALL SELECT * FROM t1")
	},
	"source.computed": func(h *history, job *spec.Job) {
		toggle(&job.Source.Computed, map[string]string{"country": pick(h, "'cn'", "'sg'")})
	},
	"source.shard_column": func(_ *history, job *spec.Job) { toggle(&job.Source.ShardColumn, "shard") },
	"source.where": func(h *history, job *spec.Job) {
		filters := []string{"amount < ${limit}", "day = ${bizdate}"}
		if h.source.store == inMongo {
			filters = []string{`{"amount": {"$lt": ${limit}}}`, `{"day": ${bizdate}}`}
		}
		if job.Deletes.AreDetected() {
			filters = filters[:1]
		}
		toggle(&job.Source.Where, pick(h, filters...))
	},
	"source.columns.name": func(h *history, job *spec.Job) {
		id := pick(h, "note", "phone")
		if h.listed(job, "serial"); h.chance(25) {
			job.Source.Columns = nil
		} else if others := slices.DeleteFunc(slices.Clone(job.Source.Columns), func(c spec.Column) bool {
			return c.Name == id
		}); len(others) < len(job.Source.Columns) {
			job.Source.Columns = others
		} else {
			h.listed(job, id)
		}
	},
	"source.columns.as": func(h *history, job *spec.Job) {
		id := pick(h, "note", "phone")
		toggle(&h.listed(job, id).As, id+aliasSuffix)
	},
	"source.columns.type": func(h *history, job *spec.Job) {
		toggle(&h.listed(job, "amount").Type, pick(h, "STRING", "DECIMAL(20,4)"))
	},
	"source.columns.unit": func(h *history, job *spec.Job) {
		if h.source.times == unixSeconds {
			toggle(&h.listed(job, "paid").Unit, spec.Seconds)
		}
	},
	"source.columns.join":     func(h *history, job *spec.Job) { toggle(&h.listed(job, "note").Join, ",") },
	"source.columns.optional": func(h *history, job *spec.Job) { toggle(&h.listed(job, "note").Optional, true) },
	"source.exclude": func(_ *history, job *spec.Job) {
		toggle(&job.Source.Exclude, spec.ColumnPatterns{"phone"})
		job.Source.Except = nil
	},
	"source.mask": func(h *history, job *spec.Job) {
		toggle(&job.Source.Mask, pick(h,
			map[string]spec.Mask{"phone": spec.Hash}, map[string]spec.Mask{"phone": "keep:3,4"},
			map[string]spec.Mask{h.source.column("id").name: spec.Hash}))
	},
	// An exception for a column that the source lacks spares nothing.
	"source.except": func(_ *history, job *spec.Job) {
		if job.Source.Except = nil; len(job.Source.Exclude) > 0 {
			job.Source.Except = spec.Exceptions{"phone": {"shops.phone"}}
		}
	},
	"source.zero_dates": func(_ *history, job *spec.Job) { toggle(&job.Source.ZeroDates, spec.ZeroDatesReject) },
	// The rows are stored in their real charset, which naming it must not harm.
	"source.charsets":         func(_ *history, job *spec.Job) { toggle(&job.Source.Charsets, map[string]spec.Charset{"*": spec.UTF8}) },
	"source.remaining_column": func(_ *history, job *spec.Job) { toggle(&job.Source.RemainingColumn, "rest") },

	// The files stay as they are, so these either say what was guessed before or do not apply to them.
	"source.format.type": func(h *history, job *spec.Job) {
		toggle(&job.Source.Format.Type, spec.FormatType(h.source.extension))
	},
	"source.format.growing":           func(h *history, job *spec.Job) { toggle(&job.Source.Format.Growing, new(h.chance(50))) },
	"source.format.null_placeholders": func(_ *history, job *spec.Job) { toggle(&job.Source.Format.NullPlaceholders, true) },
	"source.format.charset":           func(_ *history, job *spec.Job) { toggle(&job.Source.Format.Charset, "UTF-8") },
	"source.format.separator":         func(_ *history, job *spec.Job) { toggle(&job.Source.Format.Separator, ",") },
	"source.format.line_separator":    func(_ *history, job *spec.Job) { toggle(&job.Source.Format.LineSeparator, `\n`) },
	"source.format.quote":             func(_ *history, job *spec.Job) { toggle(&job.Source.Format.Quote, "'") },
	"source.format.skip_lines":        func(_ *history, job *spec.Job) { toggle(&job.Source.Format.SkipLines, -1) },
	"source.format.header":            func(_ *history, job *spec.Job) { toggle(&job.Source.Format.Header, new(true)) },
	"source.format.null_marker":       func(_ *history, job *spec.Job) { toggle(&job.Source.Format.NullMarker, "none") },
	"source.format.keep_spaces":       func(_ *history, job *spec.Job) { toggle(&job.Source.Format.KeepSpaces, true) },
	"source.format.decimal_mark":      func(_ *history, job *spec.Job) { toggle(&job.Source.Format.DecimalMark, ".") },
	"source.format.date_format":       func(_ *history, job *spec.Job) { toggle(&job.Source.Format.DateFormat, "yyyy-MM-dd HH:mm:ss") },
	"source.format.sheet":             func(_ *history, job *spec.Job) { toggle(&job.Source.Format.Sheet, "Sheet1") },
	"source.format.key_separator": func(h *history, job *spec.Job) {
		job.Source.Format.Type = spec.FormatType(h.source.extension)
		toggle(&job.Source.Format.KeySeparator, ":")
	},
	"source.format.url_decode":         func(_ *history, job *spec.Job) { toggle(&job.Source.Format.URLDecode, true) },
	"source.format.pattern":            func(_ *history, job *spec.Job) { toggle(&job.Source.Format.Pattern, "no groups") },
	"source.format.fields.name":        func(h *history, job *spec.Job) { h.formatField(job).Name = pick(h, "amount", "region") },
	"source.format.fields.type":        func(h *history, job *spec.Job) { toggle(&h.formatField(job).Type, "STRING") },
	"source.format.fields.date_format": func(h *history, job *spec.Job) { toggle(&h.formatField(job).DateFormat, "yyyy-MM-dd") },
	"source.format.timezone": func(h *history, job *spec.Job) {
		if !h.readsDatedFiles() {
			toggle(&job.Source.Format.Timezone, "Asia/Tokyo")
		}
	},

	"target.connection": func(h *history, job *spec.Job) { job.Target.Connection = pick(h, "warehouse", "lake") },
	"target.table": func(h *history, job *spec.Job) {
		if job.Target.Table = fmt.Sprint(pick(h, "ods_", "other_"), h.seed); len(h.target().rows) > 0 && h.chance(50) {
			job.Target.Table = h.makeStrangersTable()
		}
	},
	"target.partition": func(h *history, job *spec.Job) { job.Target.Partition = pick(h, "", "pt=${bizdate}", "pt=all") },
	"target.columns": func(h *history, job *spec.Job) {
		h.listed(job, "serial")
		var names spec.Names
		for _, c := range job.Source.Columns {
			names = append(names, c.Name)
		}
		toggle(&job.Target.Columns, names)
	},
	"target.empty_as_null": func(_ *history, job *spec.Job) { toggle(&job.Target.EmptyAsNull, true) },
	"target.delta":         func(h *history, job *spec.Job) { toggle(&job.Target.Delta, h.mayUseDelta()) },
	"target.lifecycle":     func(_ *history, job *spec.Job) { toggle(&job.Target.Lifecycle, 400) },
}

// riskyEdits decide which rows the target holds, so half of all edits are drawn from them.
var riskyEdits = []string{
	"mode", "mode", "mode", "mode", "deletes", "deletes", "key", "created.column", "partition_by.period", "target.table", "target.table",
	"target.partition", "source.table", "source.where", "source.columns.name", "source.columns.as", "source.exclude", "source.mask",
}

func (h *history) edit() {
	paths := slices.Sorted(maps.Keys(edits))
	if !h.source.holdsFiles() {
		paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(path, "source.format.") })
	}
	h.editSetting(pick(h, pick(h, paths, riskyEdits)...))
}

func (h *history) editSetting(path string) {
	job := cloneJob(h.job)
	edits[path](h, &job)
	if path != "target.columns" && !reflect.DeepEqual(job.Source, h.job.Source) {
		// Pairing by position would now put values under other names, which the model does not follow.
		job.Target.Columns = nil
	}
	h.say("edit %s: %s", path, describe(job))
	h.setJob(cloneJob(job))
}

func (h *history) setJob(job spec.Job) {
	left, moves := h.target(), job.Target.Table != h.job.Target.Table
	// A restored job would load a renamed column under its old name again, and the model knows a column by one name.
	isRenamed := func(column spec.Column) bool { return column.As != "" }
	if slices.ContainsFunc(slices.Concat(job.Source.Columns, h.job.Source.Columns), isRenamed) {
		h.backup = nil
	}
	if !decideSameRows(job, h.job) {
		h.loadedUntil, h.everEdited = time.Time{}, true
	}
	h.job = job
	if !moves {
		return
	}
	// The job need not remember that a table which it has left was its own.
	adoptable := func(o *origin) { o.foreign, o.adopted = true, true }
	// But it does if it comes back before it has written elsewhere, and then replaces its own copies as before.
	left.changeOrigins(func(o *origin) { o.released = o.released || !o.kept && !o.foreign })
	left.changeOrigins(adoptable)
	h.noticeStranger("", origin{})
	h.target().changeOrigins(adoptable)
}

func TestEveryFieldOfAJobHasAnEdit(t *testing.T) {
	var paths []string
	var walk func(path string, field reflect.Type)
	walk = func(path string, field reflect.Type) {
		if field.Kind() == reflect.Slice && path != "source.shards" && path != "checks" {
			field = field.Elem()
		}
		if field.Kind() != reflect.Struct {
			paths = append(paths, path)
			return
		}
		for inner := range field.Fields() {
			name, _, _ := strings.Cut(inner.Tag.Get("json"), ",")
			walk(strings.TrimPrefix(path+"."+name, "."), inner.Type)
		}
	}
	walk("", reflect.TypeFor[spec.Job]())
	require.ElementsMatch(t, paths, slices.Collect(maps.Keys(edits)),
		"give each new field an edit in this file, and teach the oracle what the field means")
}
