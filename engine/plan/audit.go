package plan

import (
	"strconv"

	"github.com/maxsync/maxsync/engine/value"
)

// AuditKeys returns the query for how many of the target's rows have a NULL in the key, and how many repeat a key where
// the policy would take them for one row.
func (m Merge) AuditKeys(scope Scope) string {
	sameRow := fieldList("", m.Key)
	if m.Policy != Upsert {
		sameRow = rowList("", m.Key)
	}
	lacksKey := JoinEach(m.Key, " OR ", func(field Field) string { return Name(field.Target.Name) + " IS NULL" })
	keys := "SELECT " + sameRow + ", COUNT(*) AS `maxsync_copies` FROM " + subquery(m.present(m.Key, scope), "a") + " GROUP BY " + sameRow
	return "SELECT SUM(IF(" + lacksKey + ", `maxsync_copies`, CAST(0 AS BIGINT))) AS `keyless`, SUM(`maxsync_copies` - 1) AS `repeats`\n" +
		"FROM " + subquery(keys, "k") + ";"
}

// KeysElsewhere returns the query for the keys in scope that the batch has for another partition.
func (m Merge) KeysElsewhere(scope Scope) string {
	m.Policy = Upsert
	return "SELECT " + fieldList("a", m.Key) + "\nFROM " + subquery(m.present(m.Key, scope), "a") +
		"\nJOIN " + subquery(m.batch(m.Key, ""), "b") + " ON " + m.sameRow() +
		"\nWHERE " + qualified("a", stagePartition) + " <> " + qualified("b", stagePartition) + ";"
}

// NewKeys returns the query for the staged keys that are new to their partition, which is in scope.
func (m Merge) NewKeys(scope Scope) string {
	m.Policy = AddMissing
	return "SELECT " + fieldList("", m.Key) + "\nFROM " + subquery(m.arrivals(m.Key, scope), "n") + ";"
}

// DependsOnZone reports whether the field's values pass between an instant and a wall clock on their way.
func (f Field) DependsOnZone() bool {
	times, target := TimeField{Column: f.Source, Unit: f.Unit}, f.Target.Type.Kind
	return f.Mask == "" && times.IsInstant() != (target == value.DateTime || target == value.Timestamp)
}

// Spelling stands for what in a column's type decides how its values are written as text, hashed or not: a date gains
// a time, and a time or a number gains zeros. It is empty if the values are text already, or do not become text.
func (f Field) Spelling() string {
	switch {
	case !f.Target.Type.IsText() || f.Source.Kind == Text:
		return ""
	case f.Source.Kind == Date:
		return string(Date)
	}
	return strconv.Itoa(f.Source.Scale)
}
