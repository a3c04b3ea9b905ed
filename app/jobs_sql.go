package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// SQLLineage is the tables that a SQL job reads and writes, and the upstream jobs that it should therefore have.
type SQLLineage struct {
	Reads  []SQLInput `json:"reads"`
	Writes []string   `json:"writes"`
	// Proposed names the jobs that fill the tables which the SQL reads, and that are not yet in the job's `after`.
	Proposed []string `json:"proposed"`
	// ReadsItself is true if the SQL reads a table that it also writes, and the job does not set after_previous.
	ReadsItself bool `json:"reads_itself,omitempty"`
}

// SQLInput is a table that SQL reads, with the other jobs that fill it.
type SQLInput struct {
	Table string   `json:"table"`
	Jobs  []string `json:"jobs"`
}

func checkIsSQL(definition spec.Job) error {
	switch {
	case definition.Mode != spec.SQL:
		return fault.At("mode", "This is only for a SQL job.")
	case definition.Target.Connection == "":
		return fault.At("target.connection", "This is required.")
	}
	return nil
}

// SQLLineage finds the tables in a job's SQL, which may be incomplete. It calls no server.
func (s Jobs) SQLLineage(ctx context.Context, edit JobEdit) (lineage SQLLineage, err error) {
	definition, tx := edit.Definition, s.app.DB.Read(ctx)
	if err := cmp.Or(Require(ctx, models.Editor), checkIsSQL(definition)); err != nil {
		return lineage, err
	}
	target, err := models.ConnectionByName(tx, definition.Target.Connection)
	if err != nil {
		return lineage, err
	}
	awaited, err := upstreamAndDownstreamIDs(tx, edit)
	tables := models.SQLTablesOf(definition, target.Spec)
	for _, table := range tables {
		if table.Written {
			lineage.Writes = append(lineage.Writes, table.Name)
			continue
		}
		var fillers []models.Job
		query := tx.Select("id", "name", "source_id").Preload("Source").Scopes(models.Filling(table.TableKey))
		err = cmp.Or(err, query.Where("lower(name) <> lower(?)", edit.Name).Order("lower(name)").Find(&fillers).Error)
		input := SQLInput{Table: table.Name}
		// An upload job has no run for each business date, so no job can run after it.
		for _, job := range slices.DeleteFunc(fillers, models.Job.LoadsUploads) {
			input.Jobs = append(input.Jobs, job.Name)
			if !slices.Contains(awaited, job.ID) {
				lineage.Proposed, awaited = append(lineage.Proposed, job.Name), append(awaited, job.ID)
			}
		}
		lineage.Reads = append(lineage.Reads, input)
		writesIt := func(other models.SQLTable) bool { return other.Written && other.TableKey == table.TableKey }
		readsOwnOutput := !definition.AfterPrevious && slices.ContainsFunc(tables, writesIt)
		lineage.ReadsItself = lineage.ReadsItself || readsOwnOutput
	}
	return lineage, err
}

// upstreamAndDownstreamIDs returns the ids of the jobs that must not be proposed as upstream jobs: those already in `after`, and the job's
// own downstream jobs, which would make a cycle.
func upstreamAndDownstreamIDs(tx *gorm.DB, edit JobEdit) (ids []int64, err error) {
	names := []string{""}
	for _, name := range edit.Definition.After {
		names = append(names, strings.ToLower(models.Storable(name)))
	}
	err = tx.Raw(`WITH RECURSIVE below (id) AS (
			SELECT id FROM jobs WHERE lower(name) = lower(@own) UNION SELECT job_id FROM dependencies JOIN below ON upstream_id = below.id)
		SELECT id FROM below UNION SELECT id FROM jobs
		WHERE lower(name) IN @names OR migration_id IN (SELECT id FROM migrations WHERE lower(name) IN @names)`,
		map[string]any{"own": models.Storable(edit.Name), "names": names}).Scan(&ids).Error
	return ids, err
}

// CheckSQL has MaxCompute compile a job's SQL for a business date, which is empty for yesterday. Nothing is run.
func (s Jobs) CheckSQL(ctx context.Context, definition spec.Job, date string) (checks []engine.StatementCheck, err error) {
	if err := cmp.Or(Require(ctx, models.Editor), checkIsSQL(definition)); err != nil {
		return nil, err
	}
	// Validate only the fields that the SQL needs, because the rest of the form may still be empty.
	definition = spec.Job{
		Name: "check", Mode: spec.SQL, SQL: definition.SQL, Params: definition.Params,
		Target: spec.Target{Connection: definition.Target.Connection},
	}
	target, err := s.app.DecryptConnection(ctx, definition.Target.Connection)
	if err := cmp.Or(definition.Validate(), err); err != nil {
		return nil, err
	}
	request := s.app.EngineRequest(definition, models.Job{}, spec.Connection{}, target)
	if date != "" {
		if request.ScheduledAt, err = params.ScheduledFor(date, target.Zone()); err != nil {
			return nil, AtPath("date", err)
		}
	}
	err = s.app.Ask(ctx, target, func(ctx context.Context, _ spec.Connection) error {
		checks, err = engine.CheckSQL(ctx, request)
		return err
	})
	return checks, err
}

// ranSQLFor reports whether a SQL job has succeeded for a business date in a version whose SQL writes the table.
func ranSQLFor(tx *gorm.DB, job models.Job, tableKey, date string) (bool, error) {
	var runs int64
	err := SyncsOf(tx.Model(&models.Run{}), job).Where("business_date = ? AND status = ?", date, models.Succeeded).
		Where("job_version >= (SELECT since FROM sql_tables WHERE job_id = ? AND table_key = ? AND written)", job.ID, tableKey).Count(&runs).Error
	return runs > 0, err
}
