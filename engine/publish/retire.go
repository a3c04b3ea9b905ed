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

// Versions has a merge close the rows that it replaces or removes, by moving them to the partition of their last date.
// One that began on the same date has no such date, and goes.
type Versions struct {
	// Date is the business date on which the staged rows begin.
	Date string `json:"date"`
	// Closed is how many rows are closed. IsRepeat is set if an earlier run had the same date, and then at most so many are.
	Closed   int64 `json:"closed"`
	IsRepeat bool  `json:"is_repeat,omitempty"`
}

func addDays(date string, days int) string {
	day, _ := time.Parse(params.DateLayout, date)
	return day.AddDate(0, 0, days).Format(params.DateLayout)
}

func (v *Versions) endDate() string { return addDays(v.Date, -1) }

// leaving selects those of the target's rows whose keys are among some others, with one column or the partition changed.
func (m *Merge) leaving(table plan.TargetTable, present, keys string, on []string, column, expression string) string {
	selected := "SELECT " + plan.JoinEach(withPartition(plan.ColumnNames(table.Columns)), ", ", func(name string) string {
		if name == column {
			return expression + " AS " + plan.Name(name)
		}
		return "`a`." + plan.Name(name)
	}) + "\nFROM " + subquery(present, "a")
	rows := selected + "\nLEFT SEMI JOIN " + subquery(keys, "b") + " ON " + equal(on)
	if m.DropsNullKeys {
		rows += "\nUNION ALL\n" + selected + "\nWHERE " + plan.JoinEach(m.Key, " OR ", func(name string) string { return "`a`." + plan.Name(name) + " IS NULL" })
	}
	return rows
}

// marked selects the rows whose keys leave some partitions and arrive in none. One that has a mark keeps it.
func (m *Merge) marked(table plan.TargetTable, names []string) string {
	gone := antiJoin(m.Key, m.Stage.selectRows(m.Key, "="), m.Stage.selectRows(m.Key, "<"), m.Key)
	// FROM_UNIXTIME gives text in a Hive-compatible project.
	mark := "COALESCE(`a`." + plan.Name(plan.DeletedAt) + ", CAST(FROM_UNIXTIME(" + strconv.FormatInt(m.MarkedAt, 10) + ") AS DATETIME))"
	return m.leaving(table, selectPresent(table, plan.ColumnNames(table.Columns), names), gone, withPartition(m.Key), plan.DeletedAt, mark)
}

// closed selects all that the partition of the versions which end now must hold.
func (m *Merge) closed(table plan.TargetTable) string {
	columns, end := plan.ColumnNames(table.Columns), m.Versions.endDate()
	older := selectPresent(table, columns, []string{plan.CurrentVersions}) +
		" AND COALESCE(" + plan.Name(plan.StartDate) + ", '') < " + plan.Literal(m.Versions.Date)
	closing := m.leaving(table, older, m.Stage.selectRows(m.Key, "<="), m.Key, partitionColumn, plan.Literal(end))
	already := selectPresent(table, columns, []string{end})
	if m.Partitions[0].isDropped() {
		// The rows stay among the current ones until that partition is dropped, so a repeat would close them again.
		already = antiJoin(columns, already, closing, append([]string{plan.StartDate}, m.Key...))
	}
	return closing + "\nUNION ALL\n" + already
}

// checkClosed holds the count of the closed versions to what it should be, where that is known.
func (t *Target) checkClosed(table plan.TargetTable, v *Versions, counts map[string]int64) error {
	if v == nil || v.IsRepeat || counts[v.endDate()] == v.Closed {
		return nil
	}
	return ErrCountDiffers(t.Place(named(table, v.endDate())), counts[v.endDate()], v.Closed)
}

// LastVersions returns the latest business date on which a version in the target began or had ended, or "".
func (t *Target) LastVersions(ctx context.Context, table plan.TargetTable) (last string, err error) {
	listed, err := t.Partitions(ctx, t.Name)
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
