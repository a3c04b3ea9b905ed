package runner

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

const upgradedSetting = "job_states_upgraded"

// upgradeJobs runs the data migrations that need Go code. They fill in each job's append ledger, health and SQL tables, which
// earlier releases did not store.
func (r *Runner) upgradeJobs(ctx context.Context) error {
	return errors.Join(r.upgradeOnce(ctx, upgradedSetting, upgradeJob), r.upgradeOnce(ctx, "sql_tables_found", findSQLTables))
}

// upgradeOnce applies a step to every job, and then writes a setting so that the step is never applied again.
func (r *Runner) upgradeOnce(ctx context.Context, setting string, step func(tx *gorm.DB, jobID int64) error) error {
	if done, err := models.ReadSetting(r.db.Read(ctx), setting); done != "" || err != nil {
		return err
	}
	return r.db.Tx(ctx, func(tx *gorm.DB) error {
		if done, err := models.ReadSetting(tx, setting); done != "" || err != nil {
			return err
		}
		if err := each(tx.Select("id"), func(job *models.Job) error { return step(tx, job.ID) }); err != nil {
			return err
		}
		return models.WriteSetting(tx, setting, "true")
	})
}

func findSQLTables(tx *gorm.DB, id int64) error {
	job, err := models.JobByID(tx, id)
	if err != nil {
		return err
	}
	return models.StoreSQLTables(tx, &job, 0)
}

func upgradeJob(tx *gorm.DB, id int64) error {
	job, err := models.JobByID(tx, id)
	if err != nil {
		return err
	}
	succeeded := tx.Where("job_id = ? AND task = ? AND status = ?", id, engine.Sync, models.Succeeded)
	if duplicatesOnRerun(&job) {
		var times []time.Time
		err := each(succeeded.Select("id", "scheduled_at"), func(run *models.Run) error {
			times = append(times, run.ScheduledAt)
			return nil
		})
		if err != nil {
			return err
		}
		return tx.Model(&job).Select("state").UpdateColumns(&models.Job{State: job.State.WithAdded(times...)}).Error
	}
	last, err := first[models.Run](succeeded.Select("id", "result").Order("id DESC"))
	if last == nil || last.Result == nil {
		return err
	}
	// In earlier releases, merges and windows relied on the time columns, and never compared every row.
	health := healthOf(job.State, job.Health, 0)
	health.Partial = last.Result.Mode == spec.Merge || last.Result.Mode == spec.Window
	return tx.Model(&job).Select(models.HealthColumns).UpdateColumns(&models.Job{Health: health}).Error
}
