package models

import (
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// SQLTable is a table that a SQL job's statements read or write.
type SQLTable struct {
	JobID int64 `gorm:"primaryKey"`
	// TableKey identifies the table, in the form that the function TargetKey returns.
	TableKey string `gorm:"primaryKey"`
	Written  bool   `gorm:"primaryKey"`
	// Name is the table's name as it is written in the SQL.
	Name string
	// Since is the version of the job from which its SQL has named the table.
	Since int
}

// SQLTablesOf returns the tables that a job's SQL reads and writes. It leaves JobID and Since unset.
func SQLTablesOf(job spec.Job, target spec.Connection) (tables []SQLTable) {
	named, seen := plan.TablesOfJob(job), map[SQLTable]bool{}
	add := func(names []string, written bool) {
		for _, name := range names {
			table := SQLTable{TableKey: QualifiedKey(target, name), Written: written}
			if !seen[table] {
				seen[table], table.Name = true, name
				tables = append(tables, table)
			}
		}
	}
	add(named.Reads, false)
	add(named.Writes, true)
	return tables
}

// QualifiedKey is TargetKey for a name as SQL writes it. It reads a name of two parts as MaxCompute does: as schema.table where schemas
// are in use, and else project.table.
func QualifiedKey(target spec.Connection, name string) string {
	parts := strings.Split(name, ".")
	switch {
	case len(parts) > 2:
		target.Project, target.Schema = parts[0], parts[1]
	case len(parts) == 2 && target.Schema != "":
		target.Schema = parts[0]
	case len(parts) == 2:
		target.Project = parts[0]
	}
	return TargetKey(target, parts[len(parts)-1])
}

// Filling is a scope for the jobs that fill a table: the jobs that have it as their target, or if there are none, the jobs whose
// SQL writes it. So a SQL job that only corrects another job's table does not decide whether that table is ready.
func Filling(tableKey string) func(*gorm.DB) *gorm.DB {
	return func(tx *gorm.DB) *gorm.DB {
		return tx.Where(`id IN (SELECT id FROM jobs WHERE target_key = @key UNION SELECT job_id FROM sql_tables
			WHERE table_key = @key AND written AND NOT EXISTS (SELECT 1 FROM jobs WHERE target_key = @key AND deleted_at IS NULL))`,
			map[string]any{"key": tableKey})
	}
}

// StoreSQLTables records the tables that a job's SQL reads and writes. A table that the SQL did not name before is recorded
// as used since the given version of the job. The job must have its Target loaded.
func StoreSQLTables(tx *gorm.DB, job *Job, since int) error {
	var before []SQLTable
	tables := SQLTablesOf(job.Spec, job.Target.Spec)
	if err := tx.Clauses(clause.Returning{}).Where("job_id = ?", job.ID).Delete(&before).Error; err != nil || len(tables) == 0 {
		return err
	}
	for i := range tables {
		table := &tables[i]
		table.JobID, table.Since = job.ID, since
		for _, old := range before {
			if old.Name == table.Name && old.Written == table.Written {
				table.Since = old.Since
			}
		}
	}
	return tx.CreateInBatches(tables, 500).Error
}
