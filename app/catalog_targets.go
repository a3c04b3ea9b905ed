package app

import (
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// noteRun lists and files the target of a run that has succeeded, at once. Its details follow in the background.
func (s Catalog) noteRun(tx *gorm.DB, run models.Run) error {
	job := run.Job
	if run.Status != models.Succeeded || run.Task == engine.CleanUp || job.Spec.Target.Table == "" || job.DeletedAt.Valid {
		return nil
	}
	tables, err := models.EnsureTables(tx, job.TargetID, strings.ToLower(job.Spec.Target.Table))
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
	return errors.Join(
		tx.Model(&models.CatalogTable{ID: tables[0].ID}).UpdateColumns(changes).Error,
		models.FileJobTarget(tx, *job, tables[0].ID),
		s.app.runner.Later(tx, describeChore, fmt.Sprint(job.TargetID), describeDelay))
}

// refileTarget follows an edit of a job's category. A table that is not listed yet waits for the job's first run.
func refileTarget(tx *gorm.DB, job models.Job) error {
	var table models.CatalogTable
	err := tx.Where("name = ? AND connection_id = ?", strings.ToLower(job.Spec.Target.Table), job.TargetID).Limit(1).Find(&table).Error
	if table.ID == 0 {
		return err
	}
	return models.FileJobTarget(tx, job, table.ID)
}
