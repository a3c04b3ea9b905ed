package plan

import (
	"fmt"
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// A staging table holds a batch: the fields that have a source, then these two columns. It is partitioned into slices,
// each committed on its own.
const (
	stagePartition = "maxsync_partition"
	stageDeleted   = "maxsync_deleted"
	stageSlice     = "maxsync_slice"
	// StagePrefix begins the name of every table that MaxSync makes for its own use.
	StagePrefix = "maxsync_stage_"
	// StageDays is a staging table's lifecycle, after which MaxCompute drops one that no run came back for.
	StageDays = 7
	mendSlice = "mend"
)

// StageName names a staging table for a target. unique tells it from those of other runs.
func StageName(target, unique string) string {
	return StagePrefix + cutBytes(target, 80) + "_" + unique
}

// StageTable returns the shape of a staging table.
func (p *Plan) StageTable(name string) TargetTable {
	stage := TargetTable{
		Name: name, Comment: "MaxSync's staging table for " + p.Target.Name, Lifecycle: StageDays,
		PartitionColumns: []TargetColumn{{Name: stageSlice, Type: value.Type{Kind: value.String}}},
	}
	for _, field := range p.Sourced() {
		stage.Columns = append(stage.Columns, TargetColumn{Name: field.Target.Name, Type: field.Target.Type})
	}
	stage.Columns = append(stage.Columns,
		TargetColumn{Name: stagePartition, Type: value.Type{Kind: value.String}},
		TargetColumn{Name: stageDeleted, Type: value.Type{Kind: value.Boolean}})
	return stage
}

// Slice names a slice of rows as they were read.
func Slice(n int) spec.Partition {
	return spec.Partition{{Column: stageSlice, Value: fmt.Sprintf("%05d", n)}}
}

// MendSlice names the slice of rows that a check read again or marked deleted. They win over those of other slices.
func MendSlice() spec.Partition { return spec.Partition{{Column: stageSlice, Value: mendSlice}} }

// CheckStage returns the query for the rows in a staging table's ordinary slices, and how many of them repeat a key.
func (p *Plan) CheckStage(stage string) string {
	staged := "FROM " + Name(stage) + " WHERE " + Name(stageSlice) + " < " + Literal(mendSlice)
	if len(p.Key) == 0 {
		return "SELECT COUNT(*) AS `total`, 0 AS `repeats` " + staged + ";"
	}
	return "SELECT SUM(`copies`) AS `total`, SUM(`copies` - 1) AS `repeats`\n" +
		"FROM (SELECT COUNT(*) AS `copies` " + staged + " GROUP BY " + fieldList("", p.Key) + ") `k`;"
}

// UnstageOlder returns the statement that rewrites a slice without the rows that scope holds with a later update time.
func (m Merge) UnstageOlder(slice spec.Partition, updated Field, scope Scope) string {
	compared := m.Key
	if !slices.ContainsFunc(m.Key, func(field Field) bool { return field.Target.Name == updated.Target.Name }) {
		compared = append(slices.Clone(m.Key), updated)
	}
	columns := ColumnNames(m.StageTable(m.Stage).Columns)
	staged := "SELECT " + JoinEach(columns, ", ", Name) + " " + from(m.Stage, []spec.Partition{slice})
	own, held := qualified("a", updated.Target.Name), qualified("b", updated.Target.Name)
	older := "SELECT " + fieldList("a", m.Key) + "\nFROM " + subquery(staged, "a") + "\nJOIN " + subquery(m.present(compared, scope), "b") + " ON " + m.sameRow() +
		"\nWHERE " + own + " < " + held + " OR " + own + " IS NULL AND " + held + " IS NOT NULL"
	return "INSERT OVERWRITE TABLE " + Name(m.Stage) + " " + partitionClause(slice) +
		"\nSELECT " + JoinEach(columns, ", ", func(column string) string { return qualified("a", column) }) +
		"\nFROM " + subquery(staged, "a") + "\nLEFT ANTI JOIN " + subquery(older, "b") + " ON " + m.sameRow() + ";"
}
