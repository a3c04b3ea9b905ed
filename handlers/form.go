package handlers

import (
	"encoding"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// A form names its fields by their paths in a job file, such as source.table. A list of strings is one entry on each line, or one
// checkbox for each entry. A map is lines of name=value. A list of structs has no generic form, so its page handles it.

// encodeForm returns the form values that show a struct. A zero value becomes an empty field, so that the field's placeholder can
// show the default.
func encodeForm(from any) url.Values {
	values := url.Values{}
	eachField(reflect.ValueOf(from), "", func(path string, field reflect.Value) { values[path] = fieldText(field) })
	return values
}

// decodeForm sets the fields of the struct that into points to from a posted form, trimming text. A field that the form lacks or
// has not changed keeps its exact value, so an edit loses nothing.
func decodeForm(values url.Values, into any) error {
	var problems fault.Fields
	eachField(reflect.ValueOf(into).Elem(), "", func(path string, field reflect.Value) {
		if posted, ok := values[path]; ok && !slices.Equal(lines(posted), lines(fieldText(field))) {
			problems.Include(path, setField(field, posted))
		}
	})
	return problems.Err()
}

func eachField(parent reflect.Value, prefix string, visit func(path string, field reflect.Value)) {
	for declared, field := range parent.Fields() {
		name, _, _ := strings.Cut(declared.Tag.Get("json"), ",")
		isScalar := field.Kind() != reflect.Slice && field.Kind() != reflect.Map
		switch {
		case declared.Anonymous && field.Kind() == reflect.Struct:
			eachField(field, prefix, visit)
		case name == "" || name == "-":
		case field.Kind() == reflect.Struct:
			eachField(field, prefix+name+".", visit)
		case isScalar || field.Type().Elem().Kind() == reflect.String:
			visit(prefix+name, field)
		}
	}
}

func fieldText(field reflect.Value) []string {
	var entries []string
	switch {
	case field.IsZero():
		return []string{""}
	case field.Kind() == reflect.Slice:
		for _, entry := range field.Seq2() {
			entries = append(entries, entry.String())
		}
		return entries
	case field.Kind() == reflect.Map:
		for name, entry := range field.Seq2() {
			entries = append(entries, name.String()+"="+entry.String())
		}
		return slices.Sorted(slices.Values(entries))
	}
	return []string{fmt.Sprint(reflect.Indirect(field).Interface())}
}

// lines returns the trimmed lines of a field, without the empty ones.
func lines(values []string) []string {
	var found []string
	for line := range strings.Lines(strings.Join(values, "\n")) {
		line = strings.TrimSpace(line)
		if line != "" {
			found = append(found, line)
		}
	}
	return found
}

func setField(field reflect.Value, posted []string) error {
	field.SetZero()
	if len(lines(posted)) == 0 {
		return nil
	}
	switch field.Kind() {
	case reflect.Slice:
		for _, line := range lines(posted) {
			field.Set(reflect.Append(field, reflect.ValueOf(line).Convert(field.Type().Elem())))
		}
		return nil
	case reflect.Map:
		return setMap(field, lines(posted))
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	return setScalar(field, strings.TrimSpace(strings.ReplaceAll(posted[len(posted)-1], "\r\n", "\n")))
}

func setMap(field reflect.Value, entries []string) error {
	field.Set(reflect.MakeMap(field.Type()))
	for _, entry := range entries {
		name, value, ok := strings.Cut(entry, "=")
		key := reflect.ValueOf(strings.TrimSpace(name))
		if !ok || field.MapIndex(key).IsValid() {
			return fault.New(fault.Invalid, "Write name=value on each line, and each name once. Look at: %s", entry)
		}
		field.SetMapIndex(key, reflect.ValueOf(strings.TrimSpace(value)).Convert(field.Type().Elem()))
	}
	return nil
}

func setScalar(field reflect.Value, text string) error {
	if parser, ok := field.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return parser.UnmarshalText([]byte(text))
	}
	switch {
	case field.Kind() == reflect.Bool:
		field.SetBool(text == "true")
	case field.CanInt():
		number, err := strconv.ParseInt(text, 10, field.Type().Bits())
		if err != nil {
			return fault.New(fault.Invalid, "Give a whole number, in digits only.")
		}
		field.SetInt(number)
	case field.CanFloat():
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fault.New(fault.Invalid, "Give a number, such as 0.5.")
		}
		field.SetFloat(number)
	default:
		field.SetString(text)
	}
	return nil
}

// overlay returns base with the fields of top in place of its own.
func overlay(base, top url.Values) url.Values {
	merged := maps.Clone(base)
	maps.Copy(merged, top)
	return merged
}

// allProblems merges the errors of several validations of one form. If two errors are at the same field, only the first is kept.
func allProblems(errs ...error) error {
	var all fault.Fields
	for _, err := range errs {
		if err == nil {
			continue
		}
		if len(fault.From(err).Fields) == 0 {
			return err
		}
		earlier := all
		for _, field := range fault.From(err).Fields {
			if !slices.ContainsFunc(earlier, func(f fault.Field) bool { return f.Path == field.Path }) {
				all = append(all, field)
			}
		}
	}
	return all.Err()
}
