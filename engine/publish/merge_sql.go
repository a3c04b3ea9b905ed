package publish

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
)

// stageChanged is what a statement fails with if the staging table does not hold what was uploaded.
const stageChanged = "maxsync_stage_changed"

var partitionName = plan.Name(partitionColumn)

func list(alias string, columns []string) string {
	return plan.JoinEach(columns, ", ", func(column string) string { return plan.Name(alias) + "." + plan.Name(column) })
}

func withPartition(columns []string) []string { return append(slices.Clip(columns), partitionColumn) }

func subquery(query, alias string) string {
	return "(\n  " + strings.ReplaceAll(query, "\n", "\n  ") + "\n) " + plan.Name(alias)
}

// equal is the condition that joins the aliases a and b.
func equal(columns []string) string {
	return plan.JoinEach(columns, " AND ", func(column string) string { return "`a`." + plan.Name(column) + " = `b`." + plan.Name(column) })
}

func antiJoin(columns []string, keep, drop string, on []string) string {
	return "SELECT " + list("a", withPartition(columns)) + "\nFROM " + subquery(keep, "a") +
		"\nLEFT ANTI JOIN " + subquery(drop, "b") + " ON " + equal(on)
}

func isIn(column string, names []string) string {
	return column + " IN (" + plan.JoinEach(names, ", ", plan.Literal) + ")"
}

func null(column plan.TargetColumn) string {
	return "CAST(NULL AS " + column.Type.String() + ") AS " + plan.Name(column.Name)
}

// selectPresent selects the target's rows, each with its partition. The table is filtered by literals in a query of its
// own, so that MaxCompute reads and bills only those partitions.
func selectPresent(table plan.TargetTable, columns, names []string) string {
	selected := "SELECT " + plan.JoinEach(columns, ", ", plan.Name) + ", "
	if len(table.PartitionColumns) == 0 {
		return selected + "'' AS " + partitionName + " FROM " + plan.Name(table.Name)
	}
	level := plan.Name(table.PartitionColumns[0].Name)
	return selected + level + " AS " + partitionName + " FROM " + plan.Name(table.Name) + " WHERE " + isIn(level, names)
}

func countPresent(table plan.TargetTable, names []string) string {
	if len(table.PartitionColumns) == 0 {
		return "SELECT COUNT(*) AS `total` FROM " + plan.Name(table.Name)
	}
	level := plan.Name(table.PartitionColumns[0].Name)
	return "SELECT " + level + " AS " + partitionName + ", COUNT(*) AS `total` FROM " + plan.Name(table.Name) +
		" WHERE " + isIn(level, names) + " GROUP BY " + level
}

func (m *Merge) movedFrom() []string {
	return namesOf(m.Partitions, func(r Rewrite) bool { return r.MovedFrom })
}

// Overwrite returns the statement that rewrites a group of partitions, with or without taking out the deleted keys.
func (m *Merge) Overwrite(table plan.TargetTable, group []Rewrite, deletes bool) string {
	columns := plan.ColumnNames(table.Columns)
	parts := []string{m.arrivals(table, namesOf(group, nil)), m.stageGuard(table)}
	kept := slices.DeleteFunc(slices.Clone(group), func(r Rewrite) bool { return r.Whole })
	if len(kept) > 0 {
		parts = append(parts, m.survivors(table, namesOf(kept, nil), deletes))
	}
	if m.MarkedAt != 0 && deletes {
		parts = append(parts, m.marked(table, namesOf(kept, nil)))
	}
	if len(m.closedNames()) > 0 {
		parts = append(parts, m.closed(table))
	}
	rows := strings.Join(parts, "\nUNION ALL\n")
	if len(m.Key) == 0 && len(kept) > 0 {
		rows = antiJoin(columns, rows, writtenAlready(table, kept), []string{partitionColumn})
	}
	insert, selected := "INSERT OVERWRITE TABLE "+plan.Name(table.Name), plan.JoinEach(columns, ", ", plan.Name)
	if len(table.PartitionColumns) > 0 {
		level := plan.Name(table.PartitionColumns[0].Name)
		insert, selected = insert+" PARTITION ("+level+")", selected+", "+partitionName+" AS "+level
	}
	return insert + "\nSELECT " + selected + "\nFROM " + subquery(rows, "m") + ";"
}

// survivors selects the target's rows that are neither replaced nor deleted.
func (m *Merge) survivors(table plan.TargetTable, names []string, deletes bool) string {
	columns := plan.ColumnNames(table.Columns)
	present, slices := selectPresent(table, columns, names), "<"
	if len(m.Key) == 0 {
		return present
	}
	if deletes {
		slices = "<="
	}
	rows := antiJoin(columns, present, m.Stage.selectRows(m.Key, slices), withPartition(m.Key))
	if m.DropsNullKeys && deletes {
		rows += "\nWHERE " + plan.JoinEach(m.Key, " AND ", func(column string) string {
			return "`a`." + plan.Name(column) + " IS NOT NULL"
		})
	}
	return rows
}

// arrivals selects the staged rows that are bound for some partitions, in the target's columns.
func (m *Merge) arrivals(table plan.TargetTable, names []string) string {
	staged := plan.ColumnNames(m.Stage.Columns)
	selected := plan.JoinEach(table.Columns, ", ", func(column plan.TargetColumn) string {
		switch name := strings.ToLower(column.Name); {
		case slices.Contains(staged, name):
			return "`a`." + plan.Name(name)
		case m.Versions != nil && name == plan.StartDate:
			return plan.Literal(m.Versions.Date) + " AS " + plan.Name(name)
		case slices.Contains(m.Carried, name):
			return "`b`." + plan.Name(name)
		}
		return null(column)
	})
	rows := "SELECT " + selected + ", `a`." + partitionName + "\nFROM " + subquery(m.Stage.selectRows(staged, "<"), "a")
	if len(m.Carried) > 0 {
		rows += "\nLEFT OUTER JOIN " + subquery(m.predecessors(table, names), "b") + " ON " + equal(withPartition(m.Key))
	}
	return rows + "\nWHERE " + isIn("`a`."+partitionName, names)
}

// predecessors selects the carried values for the rows that arrive in some partitions. A row takes those of the loaded row with its
// key in its own partition, or else those of the row with its key that leaves another partition.
func (m *Merge) predecessors(table plan.TargetTable, names []string) string {
	columns, moved := slices.Concat(m.Key, m.Carried), m.movedFrom()
	candidates := "SELECT " + list("a", withPartition(columns)) + ", 0 AS `maxsync_moves`\nFROM " +
		subquery(selectPresent(table, columns, names), "a")
	if len(moved) > 0 {
		leaving := "SELECT " + list("a", columns) + "\nFROM " + subquery(selectPresent(table, columns, moved), "a") +
			"\nLEFT SEMI JOIN " + subquery(m.Stage.selectRows(m.Key, "="), "b") + " ON " + equal(withPartition(m.Key))
		candidates += "\nUNION ALL\nSELECT " + list("a", columns) + ", `b`." + partitionName + ", 1 AS `maxsync_moves`\nFROM " +
			subquery(leaving, "a") + "\nJOIN " + subquery(m.Stage.selectRows(m.Key, "<"), "b") + " ON " + equal(m.Key)
	}
	numbered := "SELECT " + list("p", withPartition(columns)) + ", ROW_NUMBER() OVER (PARTITION BY " + list("p", withPartition(m.Key)) +
		" ORDER BY `p`.`maxsync_moves`) AS `maxsync_copy`\nFROM " + subquery(candidates, "p")
	return "SELECT * FROM " + subquery(numbered, "n") + " WHERE `maxsync_copy` = 1"
}

// stageGuard is a SELECT that returns no row, but fails the whole statement unless the staging table holds exactly as many rows as
// were uploaded.
func (m *Merge) stageGuard(table plan.TargetTable) string {
	return "SELECT " + plan.JoinEach(table.Columns, ", ", null) + ", '' AS " + partitionName +
		"\nFROM (SELECT COUNT(*) AS `total` " + m.Stage.from("<=") + ") `c`" +
		"\nWHERE NOT FAILIF(`total` <> " + strconv.FormatInt(m.Rows, 10) + ", " + plan.Literal(stageChanged) + ")"
}

// writtenAlready selects the partitions whose row count has changed since the append was planned. The statement skips those, which
// makes it safe to repeat, even if an earlier copy of it is still running. A plain INSERT INTO would add the rows twice.
func writtenAlready(table plan.TargetTable, partitions []Rewrite) string {
	asBefore := plan.JoinEach(partitions, ", ", func(r Rewrite) string {
		return plan.Literal(r.Name + ":" + strconv.FormatInt(r.Before, 10))
	})
	return "SELECT " + partitionName + " FROM " + subquery(countPresent(table, namesOf(partitions, nil)), "c") +
		"\nWHERE CONCAT(" + partitionName + ", ':', CAST(`total` AS STRING)) NOT IN (" + asBefore + ")"
}
