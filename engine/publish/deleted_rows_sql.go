package publish

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
)

// Versions makes a merge into a history table close the rows that it replaces or removes, by moving them to the partition of their
// last valid date. A version that began on this same business date was never valid for a whole day, and is removed.
type Versions struct {
	// Date is the business date on which the staged rows begin.
	Date string `json:"date"`
	// Closed is how many versions the merge closes. IsRepeat is set if an earlier run had the same date, and Closed is then only an
	// upper bound.
	Closed   int64 `json:"closed"`
	IsRepeat bool  `json:"is_repeat,omitempty"`
}

func addDays(date string, days int) string {
	day, _ := time.Parse(params.DateLayout, date)
	return day.AddDate(0, 0, days).Format(params.DateLayout)
}

func (v *Versions) endDate() string { return addDays(v.Date, -1) }

// leaving selects the rows of present whose keys are in keys, with one column, or the partition, replaced by an expression.
func (m *Merge) leaving(table plan.TargetTable, present, keys string, on []string, column, expression string) string {
	selected := "SELECT " + plan.JoinEach(withPartition(plan.ColumnNames(table.Columns)), ", ", func(name string) string {
		if name == column {
			return expression + " AS " + plan.Name(name)
		}
		return "`a`." + plan.Name(name)
	}) + "\nFROM " + subquery(present, "a")
	rows := selected + "\nLEFT SEMI JOIN " + subquery(keys, "b") + " ON " + equal(on)
	if m.DropsNullKeys {
		hasNullKey := plan.JoinEach(m.Key, " OR ", func(name string) string { return "`a`." + plan.Name(name) + " IS NULL" })
		rows += "\nUNION ALL\n" + selected + "\nWHERE " + hasNullKey
	}
	return rows
}

// marked selects the deleted rows of some partitions, with deleted_at set. A row that only moves to another partition is not
// deleted, and a row that is marked already keeps its time.
func (m *Merge) marked(table plan.TargetTable, names []string) string {
	gone := antiJoin(m.Key, m.Stage.selectRows(m.Key, "="), m.Stage.selectRows(m.Key, "<"), m.Key)
	// FROM_UNIXTIME gives text in a Hive-compatible project.
	mark := "COALESCE(`a`." + plan.Name(plan.DeletedAt) + ", CAST(FROM_UNIXTIME(" + strconv.FormatInt(m.MarkedAt, 10) + ") AS DATETIME))"
	return m.leaving(table, selectPresent(table, plan.ColumnNames(table.Columns), names), gone, withPartition(m.Key), plan.DeletedAt, mark)
}

// closed selects the whole new content of the partition that holds the versions which end on the day before this business date.
func (m *Merge) closed(table plan.TargetTable) string {
	columns, end := plan.ColumnNames(table.Columns), m.Versions.endDate()
	older := selectPresent(table, columns, []string{plan.CurrentVersions}) +
		" AND COALESCE(" + plan.Name(plan.StartDate) + ", '') < " + plan.Literal(m.Versions.Date)
	closing := m.leaving(table, older, m.Stage.selectRows(m.Key, "<="), m.Key, partitionColumn, plan.Literal(end))
	already := selectPresent(table, columns, []string{end})
	if m.Partitions[0].isDropped() {
		// If no current version remains, the old rows stay in their partition until a later statement drops it. A retry in between
		// would close them twice, so rows that are closed already are left out.
		already = antiJoin(columns, already, closing, append([]string{plan.StartDate}, m.Key...))
	}
	return closing + "\nUNION ALL\n" + already
}

// checkClosed compares the number of closed versions with the expected number. That is not known when a date is run again.
func (t *Target) checkClosed(table plan.TargetTable, v *Versions, counts map[string]int64) error {
	if v == nil || v.IsRepeat || counts[v.endDate()] == v.Closed {
		return nil
	}
	return ErrCountDiffers(t.Place(named(table, v.endDate())), counts[v.endDate()], v.Closed)
}

// LastVersions returns the latest business date on which a version in the target began or had ended, or "".
func (t *Target) LastVersions(ctx context.Context, table plan.TargetTable) (last string, err error) {
	listed, err := t.Metadata.Partitions(ctx, t.Name)
	for _, info := range listed {
		if name := NameOf(info.Partition); name != plan.CurrentVersions {
			last = max(last, addDays(name, 1))
			continue
		}
		sql := "SELECT COALESCE(MAX(" + plan.Name(plan.StartDate) + "), '') AS `last`, COUNT(*) AS `total` FROM " + plan.Name(table.Name) +
			" WHERE " + isIn(plan.Name(plan.EndDate), []string{plan.CurrentVersions}) + ";"
		counts, countErr := t.counts(ctx, sql)
		for date := range counts {
			last = max(last, strings.ReplaceAll(date, "-", ""))
		}
		err = cmp.Or(err, countErr)
	}
	return last, err
}
