package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

const (
	maxCommentBytes = 1024
	// EditMarkPrefix begins the name of an empty table that records an edit of a job for a restored MaxSync to find.
	EditMarkPrefix = "maxsync_edit_"
	// StagePrefix begins the name of a staging table, which holds uploaded rows until they are merged into the target.
	StagePrefix = "maxsync_stage_"
	// StageDays is the lifecycle of a staging table, after which MaxCompute drops a table that a crashed run left behind.
	StageDays = 7
)

// IsInternal reports whether MaxSync has made a table for its own use.
func IsInternal(table string) bool {
	return strings.HasPrefix(table, StagePrefix) || strings.HasPrefix(table, EditMarkPrefix)
}

// StageName returns the name of a staging table for a target. unique distinguishes it from the staging tables of other runs.
func StageName(target, unique string) string {
	return StagePrefix + cutBytes(target, 80) + "_" + unique
}

// EditMarkName returns the name of the empty marker table that records the n-th edit of a target's job, counting from 1.
func EditMarkName(target string, number int) string {
	return fmt.Sprintf("%s%s_%d", EditMarkPrefix, cutBytes(target, 100), number)
}

// Name quotes an identifier for MaxCompute.
func Name(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// literalEscapes escapes text for a MaxCompute string literal. Quotes get a backslash, because MaxCompute reads 'a”b' as two
// adjacent literals. Semicolons are escaped because SQL consoles split scripts at them, and control characters because the request
// is XML.
var literalEscapes = func() *strings.Replacer {
	pairs := []string{`\`, `\\`, `'`, `\'`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, ";", `\;`}
	for control := range rune(' ') {
		pairs = append(pairs, string(control), fmt.Sprintf(`\%03o`, control))
	}
	return strings.NewReplacer(pairs...)
}()

// Literal quotes text for MaxCompute.
func Literal(text string) string { return "'" + literalEscapes.Replace(text) + "'" }

// JoinEach formats each item with write and joins the results, for example to build a column list in SQL.
func JoinEach[T any](items []T, separator string, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, separator)
}

func commentClause(comment string) string {
	return "COMMENT " + Literal(cutBytes(comment, maxCommentBytes))
}

func columnDefinition(column TargetColumn) string {
	definition := Name(column.Name) + " " + column.Type.String()
	if column.NotNull {
		definition += " NOT NULL"
	}
	if column.Comment != "" {
		definition += " " + commentClause(column.Comment)
	}
	return definition
}

// CreateTable returns the CREATE TABLE statement for a MaxCompute table.
func CreateTable(table TargetTable) string {
	columns := JoinEach(table.Columns, ",\n  ", columnDefinition)
	lines := []string{"CREATE TABLE IF NOT EXISTS " + Name(table.Name) + " (", "  " + columns, ")"}
	if len(table.PrimaryKey) > 0 {
		lines[1] += ",\n  PRIMARY KEY (" + JoinEach(table.PrimaryKey, ", ", Name) + ")"
	}
	if table.Comment != "" {
		lines = append(lines, commentClause(table.Comment))
	}
	if len(table.PartitionColumns) > 0 {
		lines = append(lines, "PARTITIONED BY ("+JoinEach(table.PartitionColumns, ", ", columnDefinition)+")")
	}
	var properties []string
	if table.Transactional {
		properties = append(properties, "'transactional' = 'true'")
	}
	if table.Buckets > 0 {
		properties = append(properties, fmt.Sprintf("'write.bucket.num' = '%d'", table.Buckets))
	}
	if table.Temporary && len(table.PartitionColumns) > 0 {
		properties = append(properties, "'lifecycle.deletemeta' = 'true'")
	}
	if len(properties) > 0 {
		lines = append(lines, "TBLPROPERTIES ("+strings.Join(properties, ", ")+")")
	}
	if table.Lifecycle > 0 {
		lines = append(lines, fmt.Sprintf("LIFECYCLE %d", table.Lifecycle))
	}
	return strings.Join(lines, "\n") + ";"
}

// DDL returns the statements that create the target, or add and rename its columns, to match the plan. It is empty if nothing must
// change.
func (p *Plan) DDL() (statements []string) {
	if !p.Exists {
		return []string{CreateTable(p.Target)}
	}
	alter := "ALTER TABLE " + Name(p.Target.Name)
	for _, rename := range p.Renames {
		statements = append(statements, alter+" CHANGE COLUMN "+Name(rename.From)+" RENAME TO "+Name(rename.To)+";")
	}
	if len(p.Missing) > 0 {
		statements = append(statements, alter+" ADD COLUMNS ("+JoinEach(p.Missing, ", ", columnDefinition)+");")
	}
	return statements
}

func partitionClause(partition spec.Partition) string {
	return "PARTITION (" + JoinEach(partition, ", ", levelEquals) + ")"
}

func levelEquals(level spec.Level) string { return Name(level.Column) + " = " + Literal(level.Value) }

// AddPartitions returns the statement that makes partitions that may exist already.
func AddPartitions(table string, partitions ...spec.Partition) string {
	return "ALTER TABLE " + Name(table) + " ADD IF NOT EXISTS " + JoinEach(partitions, " ", partitionClause) + ";"
}

// DropPartitions returns the statement that drops partitions that may be gone already.
func DropPartitions(table string, partitions ...spec.Partition) string {
	return "ALTER TABLE " + Name(table) + " DROP IF EXISTS " + JoinEach(partitions, ", ", partitionClause) + ";"
}

// DropTable returns the statement that drops a table that may be gone already.
func DropTable(table string) string { return "DROP TABLE IF EXISTS " + Name(table) + ";" }

// RenameTable returns the statement that renames a table.
func RenameTable(table, to string) string {
	return "ALTER TABLE " + Name(table) + " RENAME TO " + Name(to) + ";"
}

// Truncate returns the statement that empties a table or one partition.
func Truncate(table string, partition spec.Partition) string {
	if len(partition) == 0 {
		return "TRUNCATE TABLE " + Name(table) + ";"
	}
	return "TRUNCATE TABLE " + Name(table) + " " + partitionClause(partition) + ";"
}

// from returns the FROM and WHERE clauses that select some partitions of a table. For an unpartitioned table, partitions is empty
// or holds one empty Partition.
func from(table string, partitions []spec.Partition) string {
	if len(partitions) == 0 || len(partitions[0]) == 0 {
		return "FROM " + Name(table)
	}
	return "FROM " + Name(table) + " WHERE " + JoinEach(partitions, " OR ", func(partition spec.Partition) string {
		return JoinEach(partition, " AND ", levelEquals)
	})
}

// CountRows returns the query that counts a table or some partitions.
func CountRows(table string, partitions ...spec.Partition) string {
	return "SELECT COUNT(*) AS `total` " + from(table, partitions) + ";"
}

// CountValues returns the query for how many of a partition's rows have a value in any of some columns.
func CountValues(table string, partition spec.Partition, columns []string) string {
	hasValue := JoinEach(columns, " OR ", func(column string) string { return Name(column) + " IS NOT NULL" })
	return "SELECT COUNT(CASE WHEN " + hasValue + " THEN 1 END) AS `total` " + from(table, []spec.Partition{partition}) + ";"
}

// SelectRows returns the query for columns of a table or some partitions.
func SelectRows(table string, columns []string, partitions ...spec.Partition) string {
	return "SELECT " + JoinEach(columns, ", ", Name) + " " + from(table, partitions) + ";"
}

// CopyRows returns the INSERT OVERWRITE statement that copies table, or some of its partitions, into the table to. It casts columns
// whose types differ.
func CopyRows(table, to TargetTable, partitions []spec.Partition) string {
	insert := "INSERT OVERWRITE TABLE " + Name(to.Name)
	if len(to.PartitionColumns) > 0 {
		insert += " PARTITION (" + JoinEach(ColumnNames(to.PartitionColumns), ", ", Name) + ")"
	}
	columns := JoinEach(slices.Concat(to.Columns, to.PartitionColumns), ", ", func(column TargetColumn) string {
		switch at := table.ColumnIndex(column.Name); {
		case at < 0 || table.Columns[at].Type == column.Type:
			return Name(column.Name)
		case table.Columns[at].Type.Kind == value.DateTime && column.Type.IsText():
			// A CAST would leave out the milliseconds, and TO_CHAR fails on NULL.
			text := "TO_CHAR(COALESCE(" + Name(column.Name) + ", FROM_UNIXTIME(0)), 'yyyy-mm-dd hh:mi:ss.ff3')"
			return "IF(" + Name(column.Name) + " IS NULL, CAST(NULL AS STRING), " + text + ")"
		}
		return "CAST(" + Name(column.Name) + " AS " + column.Type.String() + ")"
	})
	return insert + "\nSELECT " + columns + "\n" + from(table.Name, partitions) + ";"
}
