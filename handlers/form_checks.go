package handlers

import (
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/views"
)

// A form has a row for each check, with the fields of every kind, such as checks[0].min. The row's kind says which count.
// One field, columns, stands for not_null, unique and column.

var checkFields = map[spec.CheckKind][]string{
	spec.ValuesCheck: {"values"}, spec.RangeCheck: {"min", "max"}, spec.FreshCheck: {"fresh_within", "unit"},
	spec.MinRowsCheck: {"min_rows"}, spec.ShrinkCheck: {"max_shrink_percent"}, spec.ChangeCheck: {"max_change_percent", "days"},
	spec.SQLCheck: {"sql"},
}

func encodeChecks(checks []spec.Check) url.Values {
	values := url.Values{}
	for at, check := range checks {
		row := encodeForm(check)
		maps.DeleteFunc(row, func(name string, _ []string) bool { return name == "not_null" || name == "unique" || name == "column" })
		row["kind"], row["columns"] = []string{string(check.Kind())}, []string{strings.Join(check.Columns(), ", ")}
		for name, value := range row {
			values[spec.CheckPath(at)+"."+name] = value
		}
	}
	return values
}

// checkRows returns the rows that have a kind, each with its fields by their own names.
func checkRows(posted url.Values) []url.Values {
	var rows []url.Values
	for at := range spec.MaxChecks + views.SpareChecks {
		prefix, row := spec.CheckPath(at)+".", url.Values{}
		if posted.Get(prefix+"kind") == "" {
			continue
		}
		for name, value := range posted {
			if own, ok := strings.CutPrefix(name, prefix); ok {
				row[own] = value
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// withCheckRows numbers the posted rows afresh, so that each has the path of its check, and puts them in place of a form's.
func withCheckRows(values, posted url.Values) url.Values {
	if !posted.Has("checks[0].kind") {
		return values
	}
	maps.DeleteFunc(values, func(name string, _ []string) bool { return strings.HasPrefix(name, "checks[") })
	for at, row := range checkRows(posted) {
		for name, value := range row {
			values[spec.CheckPath(at)+"."+name] = value
		}
	}
	return values
}

// decodeChecks leaves the checks alone if the form does not show them.
func decodeChecks(posted url.Values, checks *[]spec.Check) error {
	if !posted.Has("checks[0].kind") {
		return nil
	}
	var problems fault.Fields
	saved := *checks
	*checks = nil
	for at, row := range checkRows(posted) {
		check, err := decodeCheck(row)
		problems.Include(spec.CheckPath(at), err)
		// A form cannot show all that a file can say, such as an allowed value that is empty.
		isUnchanged := func(old spec.Check) bool {
			shown, _ := decodeCheck(checkRows(encodeChecks([]spec.Check{old}))[0])
			return reflect.DeepEqual(shown, check)
		}
		if was := slices.IndexFunc(saved, isUnchanged); was >= 0 {
			check = saved[was]
		}
		*checks = append(*checks, check)
	}
	return problems.Err()
}

func decodeCheck(row url.Values) (check spec.Check, err error) {
	kind, own := spec.CheckKind(row.Get("kind")), url.Values{}
	for _, name := range slices.Concat(checkFields[kind], []string{"name", "warn"}) {
		own[name] = row[name]
	}
	err = decodeForm(own, &check)
	columns := lines(strings.FieldsFunc(row.Get("columns"), func(r rune) bool { return r == ',' || r == '，' }))
	switch kind {
	case spec.NotNullCheck:
		check.NotNull = columns
	case spec.UniqueCheck:
		check.Unique = columns
	case spec.ValuesCheck, spec.RangeCheck, spec.FreshCheck:
		check.Column = strings.TrimSpace(row.Get("columns"))
	default:
		return check, err
	}
	if len(columns) == 0 {
		return check, fault.New(fault.Invalid, "Name the column to check.")
	}
	return check, err
}
