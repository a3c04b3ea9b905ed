package app

import (
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// UpdateLingering updates a job's Lingering: the target columns that still hold old values of a source column which is now
// excluded, protected or masked. A run also does so, but a person should see it as soon as the rule is saved. The job must have
// its Source loaded. shape may be zero.
func UpdateLingering(tx *gorm.DB, job *models.Job, shape plan.SourceTable) error {
	if job.Source == nil {
		return nil
	}
	protect, err := job.Protect(tx)
	if err != nil {
		return err
	}
	lingering := job.State.Lingering(job.Spec.Source, protect, job.Approvals, shape)
	if len(shape.Columns) == 0 {
		lingering = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lingering, job.Lingering))))
	}
	if slices.Equal(lingering, job.Lingering) {
		return nil
	}
	job.Lingering = lingering
	return tx.Model(job).Select("lingering").UpdateColumns(job).Error
}

// updateLingeringOfConnection is UpdateLingering for each job of a connection whose protect rules have changed.
func updateLingeringOfConnection(tx *gorm.DB, before spec.Connection, after models.Connection) error {
	if slices.Equal(before.Protect, after.Spec.Protect) {
		return nil
	}
	var jobs []models.Job
	err := tx.Preload("Source").Where(models.Reading(after.ID)).Find(&jobs).Error
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = UpdateLingering(tx, &jobs[i], plan.SourceTable{})
	}
	return err
}
