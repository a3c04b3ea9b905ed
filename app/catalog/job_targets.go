package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// onRunFinished adds the tables that a successful run wrote to the catalog, and files its target in the job's category. Their
// details are fetched in the background.
func (s Tables) onRunFinished(tx *gorm.DB, run models.Run) error {
	if run.Status != models.Succeeded || run.Task == engine.CleanUp || run.Job.DeletedAt.Valid {
		return nil
	}
	return app.ForEach(tx, tablesFilledBy(run.Job), func(tx *gorm.DB, table string) error { return s.recordLoad(tx, run, table) })
}

func (s Tables) recordLoad(tx *gorm.DB, run models.Run, table string) error {
	job := run.Job
	tables, err := models.EnsureTables(tx, job.TargetID, table)
	if err != nil {
		return err
	}
	changes := map[string]any{"gone_at": nil}
	wasCompared := job.Spec.Mode != spec.SQL && run.Task != engine.Rebuild && run.Task != engine.Scan
	if wasCompared && job.Health.Difference == nil {
		changes["checked_at"], changes["checked_run_id"] = run.FinishedAt, run.ID
	}
	if run.Task != engine.Verify {
		changes["loaded_at"], changes["stale"] = run.FinishedAt, gorm.Expr("stale + 1")
	}
	if strings.EqualFold(table, job.Spec.Target.Table) {
		err = models.FileJobTarget(tx, *job, tables[0].ID)
	}
	return errors.Join(err,
		tx.Model(&models.CatalogTable{ID: tables[0].ID}).UpdateColumns(changes).Error,
		s.app.Runner.Later(tx, describeTask, fmt.Sprint(job.TargetID), describeDelay))
}

// refileTarget files a job's target table in the job's category when the job is saved. A table that is not in the catalog yet is
// filed after the job's first run.
func refileTarget(tx *gorm.DB, job models.Job) error {
	var table models.CatalogTable
	err := tx.Where("name = ? AND connection_id = ?", strings.ToLower(job.Spec.Target.Table), job.TargetID).Limit(1).Find(&table).Error
	if table.ID == 0 {
		return err
	}
	return models.FileJobTarget(tx, job, table.ID)
}

// tablesFilledBy returns a job's target, and the tables of its own project and schema that its SQL writes.
func tablesFilledBy(job *models.Job) (names []string) {
	if job.Spec.Target.Table != "" {
		names = append(names, strings.ToLower(job.Spec.Target.Table))
	}
	for _, table := range models.SQLTablesOf(job.Spec, job.Target.Spec) {
		name := table.Name[strings.LastIndex(table.Name, ".")+1:]
		if table.Written && table.TableKey == models.TargetKey(job.Target.Spec, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
