package spec

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Override holds the settings of one table in a migration, written as in a job. Its exclusions and masks are added to the
// migration's.
type Override struct {
	Job `yaml:",inline"`
	// Unset lists settings, such as schedule, that the table's job must not inherit from the migration.
	Unset Names `json:"unset,omitempty" yaml:"unset,omitempty,flow"`
}

// Setting is a key of a job that one table can have its own value for, such as "mode" or "target.table".
type Setting string

// fixedKeys are the job keys that an override cannot replace. They either identify the job's table, or (like source.exclude) add to
// the migration's value.
var fixedKeys = []Setting{
	"sql", "source.connection", "source.table", "source.shards", "source.shard_column", "source.exclude", "source.mask", "source.except",
}

var (
	settingFields = fieldsOfJob()
	settings      = slices.DeleteFunc(slices.Sorted(maps.Keys(settingFields)), isFixed)
)

func isFixed(key Setting) bool { return slices.Contains(fixedKeys, key) }

func fieldsOfJob() map[Setting][]int {
	keyOf := func(field reflect.StructField) Setting {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		return Setting(key)
	}
	fields := map[Setting][]int{}
	for field := range reflect.TypeFor[Job]().Fields() {
		if field.Name != "Source" && field.Name != "Target" {
			fields[keyOf(field)] = field.Index
			continue
		}
		for inner := range field.Type.Fields() {
			fields[keyOf(field)+"."+keyOf(inner)] = slices.Concat(field.Index, inner.Index)
		}
	}
	return fields
}

func (j *Job) field(key Setting) reflect.Value {
	return reflect.ValueOf(j).Elem().FieldByIndex(settingFields[key])
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}

// Differences lists the settings in which two jobs differ.
func (j Job) Differences(other Job) []Setting {
	var differing []Setting
	for _, key := range settings {
		mine, theirs := j.field(key), other.field(key)
		bothEmpty := isEmpty(mine) && isEmpty(theirs)
		if !bothEmpty && !reflect.DeepEqual(mine.Interface(), theirs.Interface()) {
			differing = append(differing, key)
		}
	}
	return differing
}

// Take copies settings from another job.
func (j *Job) Take(from Job, keys ...Setting) {
	for _, key := range keys {
		j.field(key).Set(from.field(key))
	}
}

// Settings lists the job keys that the override sets or unsets.
func (o Override) Settings() []Setting {
	keys := o.Differences(Job{})
	for _, key := range o.Unset {
		keys = append(keys, Setting(key))
	}
	return keys
}

// Set copies the given settings from a job into the override. A setting that is empty in the job is recorded in Unset.
func (o *Override) Set(from Job, keys ...Setting) {
	o.Clear(keys...)
	o.Take(from, keys...)
	for _, key := range keys {
		if isEmpty(from.field(key)) {
			o.Unset = append(o.Unset, string(key))
		}
	}
}

// Clear removes the given settings from the override, so that the table inherits them from the migration again.
func (o *Override) Clear(keys ...Setting) {
	o.Take(Job{}, keys...)
	o.Unset = slices.DeleteFunc(slices.Clone(o.Unset), func(key string) bool { return slices.Contains(keys, Setting(key)) })
}

// IsZero reports whether the override changes nothing.
func (o Override) IsZero() bool {
	return len(o.Settings())+len(o.Source.Exclude)+len(o.Source.Mask) == 0
}

// validate checks which keys the override uses. Their values are validated later, as part of the table's generated job.
func (o Override) validate() error {
	var problems fault.Fields
	for _, key := range fixedKeys {
		if key != "source.exclude" && key != "source.mask" && !isEmpty(o.field(key)) {
			problems.Add(string(key), "The migration decides this. Leave it out.")
		}
	}
	for _, key := range o.Unset {
		if !slices.Contains(settings, Setting(key)) {
			problems.Add("unset", "%s is not a setting that a table can be without.", key)
		}
	}
	if o.Mode != "" {
		checkChoice(&problems, "mode", o.Mode, Replace, Window, Merge, History, Append, Auto)
	}
	return problems.Err()
}
