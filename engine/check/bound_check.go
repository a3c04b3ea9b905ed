package check

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// rule is a check, bound to the target's columns, with its result so far.
type rule struct {
	report.CheckResult
	check   spec.Check
	kind    spec.CheckKind
	warns   bool
	columns []column
	// streams is set if the run reads all the check's columns, so that it can be judged as rows go by. byKey is set for a unique
	// check that the job's key already guarantees.
	streams, byKey bool

	allowed *allowed
	fresh   *freshness
	// sql is a person's own SELECT, without its semicolon.
	sql   string
	hints map[string]string
}

// column is one of the target's. Its field has no source unless the run loads it.
type column struct {
	plan.TargetColumn
	field plan.Field
}

// isByRow reports whether the check can be judged for each row alone, without looking at other rows.
func (r *rule) isByRow() bool { return r.kind == spec.NotNullCheck || r.allowed != nil || r.byKey }

// isOfColumns reports whether the check's result depends on the target's rows and on nothing else.
func (r *rule) isOfColumns() bool { return r.isByRow() || r.kind == spec.UniqueCheck }

func (r *rule) counts() bool {
	return r.kind == spec.MinRowsCheck || r.kind == spec.ShrinkCheck || r.kind == spec.ChangeCheck
}

func (s *Suite) newRule(check spec.Check) (r *rule, err error) {
	r = &rule{check: check, kind: check.Kind(), warns: check.Warn || s.Lenient}
	r.ID, r.Kind, r.Title = idOf(check), r.kind, Title(check)
	for _, name := range check.Columns() {
		found, err := s.column(name)
		if err != nil {
			return nil, err
		}
		r.columns = append(r.columns, found)
	}
	r.streams = len(r.columns) > 0 && !slices.ContainsFunc(r.columns, func(c column) bool { return !c.field.HasSource() })
	switch r.kind {
	case spec.UniqueCheck:
		r.byKey = r.streams && s.isKeyAmong(r.columns)
		for _, c := range r.columns {
			if c.Type.Kind == value.JSON || c.Type.Kind == value.Other {
				return nil, errType(c)
			}
		}
	case spec.ValuesCheck, spec.RangeCheck:
		r.allowed, err = newAllowed(check, r.columns[0], s.ScheduledAt.Location())
	case spec.FreshCheck:
		r.fresh, err = s.newFreshness(check, r.columns[0])
	case spec.SQLCheck:
		r.sql, r.hints, err = selectOf(s.Job, check, s.ScheduledAt)
	}
	return r, err
}

// column finds a check's column by name. It tries the loaded columns by target name, then by source name, and only then the
// target's other columns, which may be empty leftovers of a rename.
func (s *Suite) column(name string) (column, error) {
	var fields []plan.Field
	if s.Plan != nil {
		fields = s.Plan.Sourced()
	}
	all := plan.TargetTable{Columns: slices.Concat(s.Table.Columns, s.Table.PartitionColumns)}
	at := all.ColumnIndex(name)
	loaded := s.loaded()
	isLoaded := slices.ContainsFunc(loaded, func(c plan.LoadedColumn) bool { return strings.EqualFold(c.Target, name) })
	from := slices.IndexFunc(loaded, func(c plan.LoadedColumn) bool { return strings.EqualFold(c.Source, name) })
	if !isLoaded && from >= 0 {
		at = all.ColumnIndex(loaded[from].Target)
	}
	if at < 0 {
		return column{}, fault.New(fault.Invalid, "%s has no column %s to check.", s.Table.Name, name)
	}
	found := column{TargetColumn: all.Columns[at]}
	if from := slices.IndexFunc(fields, func(field plan.Field) bool { return field.Target.Name == found.Name }); from >= 0 {
		found.field = fields[from]
	} else if s.Plan != nil && slices.ContainsFunc(s.Plan.Lingering, func(c plan.LoadedColumn) bool { return c.Target == found.Name }) {
		return column{}, fault.New(fault.Invalid, "%s is excluded, so it cannot be checked.", name)
	}
	return found, nil
}

func (s *Suite) loaded() []plan.LoadedColumn {
	if s.Plan != nil {
		return s.Plan.Loads()
	}
	return s.Loaded
}

// isKeyAmong reports whether some columns hold the whole of a key that the job's mode keeps unique.
func (s *Suite) isKeyAmong(columns []column) bool {
	if m := mode.Of(s.Job); !m.Compares() || m.KeyInPartition || len(s.Plan.Key) == 0 {
		return false
	}
	return !slices.ContainsFunc(s.Plan.Key, func(part plan.Field) bool {
		return !slices.ContainsFunc(columns, func(c column) bool { return c.Name == part.Target.Name })
	})
}

func errType(c column) error {
	return fault.New(fault.Invalid, "%s is of type %s, which this kind of check cannot judge.", c.Name, c.Type)
}

// idOf returns a stable id for a check. It ignores the name and the warn flag, so that the check's chart continues when those are
// edited.
func idOf(check spec.Check) string {
	check.Name, check.Warn = "", false
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(check)
	return string(check.Kind()) + "-" + strconv.FormatUint(hash.Sum64(), 36)
}

// Title says what a check demands.
func Title(check spec.Check) i18n.Text {
	const mostShown = 60
	brief := func(text string) string {
		if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > mostShown {
			return string(runes[:mostShown]) + "…"
		}
		return strings.Join(strings.Fields(text), " ")
	}
	columns := strings.Join(check.Columns(), ", ")
	switch kind := check.Kind(); {
	case check.Name != "":
		return i18n.Raw(check.Name)
	case kind == spec.NotNullCheck:
		return i18n.New("%s is never NULL", columns)
	case kind == spec.UniqueCheck:
		return i18n.New("%s is unique", columns)
	case kind == spec.ValuesCheck:
		values := plan.JoinEach(check.Values, ", ", func(l spec.Literal) string { return string(l) })
		return i18n.New("%s is one of %s", columns, brief(values))
	case kind == spec.RangeCheck && check.Max == "":
		return i18n.New("%s is at least %s", columns, check.Min)
	case kind == spec.RangeCheck && check.Min == "":
		return i18n.New("%s is at most %s", columns, check.Max)
	case kind == spec.RangeCheck:
		return i18n.New("%s is from %s to %s", columns, check.Min, check.Max)
	case kind == spec.FreshCheck:
		return i18n.New("The newest %s is at most %s old", columns, check.FreshWithin)
	case kind == spec.MinRowsCheck:
		return i18n.New("At least %d {row|rows}", check.MinRows)
	case kind == spec.ShrinkCheck:
		return i18n.New("The row count falls by at most %s%%", *check.MaxShrinkPercent)
	case kind == spec.ChangeCheck:
		return i18n.New("The row count is within %s%% of the average of %d earlier {day|days}", *check.MaxChangePercent, days(check))
	}
	return i18n.Raw(brief(check.SQL))
}

// Validate makes sure that each SQL check is a single read-only query. It contacts no server.
func Validate(job spec.Job, scheduledAt time.Time) error {
	var problems fault.Fields
	for at, check := range job.Checks {
		if check.Kind() == spec.SQLCheck {
			_, _, err := selectOf(job, check, scheduledAt)
			problems.Include(spec.CheckPath(at), err)
		}
	}
	return problems.Err()
}

// selectOf returns a check's own SELECT, filled in and without its semicolon, and the settings that stood before it.
func selectOf(job spec.Job, check spec.Check, scheduledAt time.Time) (sql string, hints map[string]string, err error) {
	if sql, err = params.Expand(check.SQL, job.Params, scheduledAt); err != nil {
		return "", nil, err
	}
	hints, sql = plan.EditionSettings(strings.ReplaceAll(sql, "{table}", strings.ToLower(job.Target.Table)))
	sql, err = plan.ReadOnlyQuery(sql)
	return strings.TrimSpace(strings.TrimSuffix(sql, ";")), hints, err
}

func (r *rule) reset() { r.CheckResult = report.CheckResult{ID: r.ID, Kind: r.Kind, Title: r.Title} }

func (r *rule) skip(why i18n.Text) { r.Verdict, r.Finding = report.Skipped, why }

func (r *rule) decide(holds bool, count int64, finding i18n.Text) {
	switch r.Count, r.Finding = count, finding; {
	case holds:
		r.Verdict = report.Passed
	case r.warns:
		r.Verdict = report.Warned
	default:
		r.Verdict = report.Failed
	}
}

// judgeRows gives a verdict from the number of wrong rows. ofAll is false if only some of the target's rows were examined.
func (r *rule) judgeRows(wrong int64, ofAll bool) {
	switch {
	case wrong == 0:
		r.decide(true, 0, i18n.New("No row is wrong."))
	case ofAll:
		r.decide(false, wrong, i18n.New("%d {row is|rows are} wrong.", wrong))
	default:
		r.decide(false, wrong, i18n.New("At least %d {row is|rows are} wrong.", wrong))
	}
}
