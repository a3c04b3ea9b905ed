package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Check is one data quality rule for a job's target table. The fields that are set determine the kind of check.
type Check struct {
	// Name, if set, is shown in results and alerts instead of the check's generated description.
	Name string `json:"name,omitempty" yaml:"name,omitempty"`
	// NotNull lists columns that must never be NULL. Unique lists columns whose combined values must be unique.
	NotNull Names `json:"not_null,omitempty" yaml:"not_null,omitempty,flow"`
	Unique  Names `json:"unique,omitempty" yaml:"unique,omitempty,flow"`

	// Column is the column that Values, Min and Max, or FreshWithin apply to.
	Column string    `json:"column,omitempty" yaml:"column,omitempty"`
	Values []Literal `json:"values,omitempty" yaml:"values,omitempty,flow"`
	Min    Literal   `json:"min,omitempty" yaml:"min,omitempty"`
	Max    Literal   `json:"max,omitempty" yaml:"max,omitempty"`
	// FreshWithin is how old the column's newest time may be. Unit is for times that are kept as numbers or text.
	FreshWithin Duration `json:"fresh_within,omitempty" yaml:"fresh_within,omitempty"`
	Unit        Unit     `json:"unit,omitempty" yaml:"unit,omitempty"`

	MinRows int64 `json:"min_rows,omitempty" yaml:"min_rows,omitempty"`
	// MaxShrinkPercent limits the drop from the previous row count. MaxChangePercent limits the change from the average row count
	// of the previous Days days.
	MaxShrinkPercent *float64 `json:"max_shrink_percent,omitempty" yaml:"max_shrink_percent,omitempty"`
	MaxChangePercent *float64 `json:"max_change_percent,omitempty" yaml:"max_change_percent,omitempty"`
	Days             int      `json:"days,omitempty" yaml:"days,omitempty"`

	// SQL is a SELECT of the rows that are wrong, in which {table} stands for the target.
	SQL string `json:"sql,omitempty" yaml:"sql,omitempty"`
	// Warn lets a run succeed though the check fails.
	Warn bool `json:"warn,omitempty" yaml:"warn,omitempty"`
}

// Literal is a column value written in a check, such as an allowed value or a minimum. In JSON it can be a string, number or
// boolean.
type Literal string

// UnmarshalJSON keeps a number's digits as they are written.
func (l *Literal) UnmarshalJSON(data []byte) error {
	if strings.ContainsAny(string(data[:1]), `"[{n`) {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = Literal(data)
	return nil
}

// MarshalYAML writes a plain whole number without quotes.
func (l Literal) MarshalYAML() (any, error) {
	if number, err := strconv.ParseInt(string(l), 10, 64); err == nil && strconv.FormatInt(number, 10) == string(l) {
		return number, nil
	}
	return string(l), nil
}

// CheckKind is the kind of a data quality check, such as not_null or unique.
type CheckKind string

// The kinds of check.
const (
	NotNullCheck CheckKind = "not_null"
	UniqueCheck  CheckKind = "unique"
	ValuesCheck  CheckKind = "values"
	RangeCheck   CheckKind = "range"
	FreshCheck   CheckKind = "fresh_within"
	MinRowsCheck CheckKind = "min_rows"
	ShrinkCheck  CheckKind = "max_shrink_percent"
	ChangeCheck  CheckKind = "max_change_percent"
	SQLCheck     CheckKind = "sql"
)

// CheckKinds lists every kind of data quality check.
var CheckKinds = []CheckKind{
	NotNullCheck, UniqueCheck, ValuesCheck, RangeCheck, FreshCheck, MinRowsCheck, ShrinkCheck, ChangeCheck, SQLCheck,
}

// Defaults and limits of checks.
const (
	DefaultCheckDays = 7
	MaxCheckDays     = 60
	MaxChecks        = 100
	maxCheckValues   = 1000
	maxCheckName     = 100
)

func (c Check) kinds() []CheckKind {
	given := map[CheckKind]bool{
		NotNullCheck: len(c.NotNull) > 0, UniqueCheck: len(c.Unique) > 0, ValuesCheck: len(c.Values) > 0,
		RangeCheck: c.Min != "" || c.Max != "", FreshCheck: c.FreshWithin != 0, MinRowsCheck: c.MinRows != 0,
		ShrinkCheck: c.MaxShrinkPercent != nil, ChangeCheck: c.MaxChangePercent != nil, SQLCheck: strings.TrimSpace(c.SQL) != "",
	}
	return slices.DeleteFunc(slices.Clone(CheckKinds), func(kind CheckKind) bool { return !given[kind] })
}

// Kind returns the kind of the check, or "" if none of the fields that define a check is set.
func (c Check) Kind() CheckKind { return cmp.Or(c.kinds()...) }

// Columns returns the names of the columns that the check tests.
func (c Check) Columns() []string {
	if c.Column != "" {
		return []string{c.Column}
	}
	return slices.Concat(c.NotNull, c.Unique)
}

// CheckPath returns the field path of a job's check for validation errors, such as checks[0].
func CheckPath(at int) string { return fmt.Sprintf("checks[%d]", at) }

func (j Job) validateChecks(problems *fault.Fields) {
	if len(j.Checks) > MaxChecks {
		problems.Add("checks", "There can be at most %d of these.", MaxChecks)
		return
	}
	for at, check := range j.Checks {
		path := CheckPath(at)
		check.validate(problems, path)
		j.checkTemplate(problems, path, check.SQL, maxFilterBytes)
		needsTable := check.Kind() != SQLCheck || strings.Contains(check.SQL, "{table}")
		if needsTable && j.Mode == SQL && j.Target.Table == "" {
			problems.Add("target.table", "Name the table that the statements fill, so that the checks can look at it.")
		}
	}
	if j.Mode == SQL && len(j.Checks) > 0 {
		_, err := j.PartitionAt(anyTime)
		problems.Include("target.partition", err)
	}
}

func (c Check) validate(problems *fault.Fields, path string) {
	kind := c.Kind()
	takesColumn := kind == ValuesCheck || kind == RangeCheck || kind == FreshCheck
	lacksColumn := takesColumn && c.Column == ""
	isPercent := func(number *float64, most float64) bool {
		if number == nil {
			return true
		}
		return *number >= 0 && *number <= most
	}
	switch kinds := c.kinds(); {
	case len(kinds) == 0:
		problems.Add(path, "This check is not complete: it does not say what the rows must be like.")
	case len(kinds) > 1:
		problems.Add(path, "%s and %s are two checks. List each one by itself.", kinds[0], kinds[1])
	case lacksColumn || slices.Contains(c.Columns(), ""):
		problems.Add(path, "Name the column to check.")
	case c.Column != "" && !takesColumn:
		problems.Add(path+".column", "This kind of check does not use this. Leave it out.")
	case c.Unit != "" && kind != FreshCheck:
		problems.Add(path+".unit", "This kind of check does not use this. Leave it out.")
	case c.Days != 0 && kind != ChangeCheck:
		problems.Add(path+".days", "This kind of check does not use this. Leave it out.")
	case len(c.Values) > maxCheckValues || len(c.Columns()) > maxCheckValues:
		problems.Add(path, "There can be at most %d of these.", maxCheckValues)
	case len([]rune(c.Name)) > maxCheckName:
		problems.Add(path, "Use at most %d characters.", maxCheckName)
	case !isPercent(c.MaxShrinkPercent, 100):
		problems.Add(path, "Give a number from %d to %d.", 0, 100)
	case !isPercent(c.MaxChangePercent, 100_000):
		problems.Add(path, "Give a number from %d to %d.", 0, 100_000)
	}
	checkRange(problems, path, cmp.Or(c.Days, DefaultCheckDays), 1, MaxCheckDays)
	checkRange(problems, path, cmp.Or(c.MinRows, 1), 1, 1e15)
	checkDuration(problems, path, c.FreshWithin)
	checkUnit(problems, path, c.Unit)
}
