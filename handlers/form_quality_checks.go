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

// The form has one row for each check. Every row has the fields of all kinds of check, such as checks[0].min, and the row's kind
// says which fields are used. The single field "columns" stands for the keys not_null, unique and column.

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

// checkRows returns the posted rows in which a kind of check is chosen. Each row's field names have no prefix: "min" instead of
// "checks[0].min".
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

// withCheckRows replaces the check rows in values with the posted rows. It renumbers the rows without gaps, so that an error at
// checks[N] shows at the right row.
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

// decodeChecks sets checks from the posted rows. It leaves checks unchanged if the form has no section for checks.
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
		// Keep the saved check if its row is unchanged. The form cannot show everything that a job file can say, such as an empty
		// allowed value.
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
