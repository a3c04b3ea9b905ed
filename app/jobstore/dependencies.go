package jobstore

import (
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// The table dependencies has one row, called a link, for each pair of jobs, even where a job's `after` names a whole
// migration. So the runner needs to know only about jobs. This file updates the links as jobs join and leave migrations.

const linksPerInsert = 500

// ErrNoUpstream is the error for a name in `after` that belongs to neither a job nor a migration.
func ErrNoUpstream(name string) error { return fault.At("after", "There is no job named %s.", name) }

// ErrAwaited is the error for deleting a job or migration while another job, the follower, runs after it.
func ErrAwaited(name, follower string) error {
	return fault.New(fault.Conflict, "%s cannot be deleted, because %s runs after it.", name, follower).
		WithFix("Change or delete that job first.")
}

// CheckUnawaited returns ErrAwaited if any job runs after a migration.
func CheckUnawaited(tx *gorm.DB, migration models.Migration) error {
	followers, err := followersOfMigration(tx, migration.ID)
	if len(followers) > 0 {
		return ErrAwaited(migration.Name, followers[0].Name)
	}
	return err
}

// storeDependencies updates the links after an edit of a job's `after`, or of the migration that the job belongs to.
// old is nil for a new job. unlinked reports whether some jobs have stopped running after this job.
func storeDependencies(tx *gorm.DB, old, job *models.Job) (unlinked bool, err error) {
	sameMigration := old != nil && migrationOf(old) == migrationOf(job)
	if sameMigration && slices.Equal(old.Spec.After, job.Spec.After) {
		return false, nil
	}
	if !sameMigration {
		if unlinked, err = relinkMigrationFollowers(tx, old, job); err != nil {
			return false, err
		}
	}
	return unlinked, storeUpstreamLinks(tx, job)
}

// migrationOf returns the id of a job's migration, or 0.
func migrationOf(job *models.Job) int64 {
	if job == nil || job.MigrationID == nil {
		return 0
	}
	return *job.MigrationID
}

// downstreamIDs selects a job and every job that runs after it, directly or through other jobs.
const downstreamIDs = `WITH RECURSIVE downstream (id) AS (
	SELECT CAST(? AS BIGINT) UNION SELECT job_id FROM dependencies JOIN downstream ON upstream_id = downstream.id)
	SELECT id FROM downstream`

// storeUpstreamLinks replaces the links from a job to the jobs that it runs after. It refuses a cycle.
func storeUpstreamLinks(tx *gorm.DB, job *models.Job) error {
	if err := deleteUpstreamLinks(tx, job.ID); err != nil || len(job.Spec.After) == 0 {
		return err
	}
	var downstream []int64
	if err := tx.Raw(downstreamIDs, job.ID).Scan(&downstream).Error; err != nil {
		return err
	}
	isDownstream := map[int64]bool{}
	for _, id := range downstream {
		isDownstream[id] = true
	}
	var links []models.Dependency
	for _, name := range job.Spec.After {
		upstreams, err := resolveUpstream(tx, job, name)
		if err != nil {
			return err
		}
		for _, upstream := range upstreams {
			if isDownstream[upstream.ID] {
				return fault.At("after", "%s already runs after %s, so this would make a cycle.", upstream.Name, job.Name)
			}
			links = append(links, models.Dependency{JobID: job.ID, UpstreamID: upstream.ID})
		}
	}
	return link(tx, links)
}

// resolveUpstream returns the ids and names of the jobs that one name in a job's `after` stands for. If the name is a
// migration's, resolveUpstream also records that the job runs after that migration.
func resolveUpstream(tx *gorm.DB, job *models.Job, name string) (upstreams []models.Job, err error) {
	name = models.Storable(name)
	if err := tx.Select("id", "name").Where("lower(name) = lower(?)", name).Find(&upstreams).Error; err != nil || len(upstreams) > 0 {
		return upstreams, err
	}
	var migration models.Migration
	err = tx.Select("id").Where("lower(name) = lower(?)", name).Limit(1).Find(&migration).Error
	switch {
	case err != nil:
		return nil, err
	case migration.ID == 0:
		return nil, ErrNoUpstream(name)
	case migrationOf(job) == migration.ID:
		return nil, fault.At("after", "A job cannot run after its own migration.")
	}
	err = errors.Join(
		tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&models.MigrationDependency{JobID: job.ID, MigrationID: migration.ID}).Error,
		tx.Select("id", "name").Where("migration_id = ?", migration.ID).Find(&upstreams).Error)
	return upstreams, err
}

// relinkMigrationFollowers is for a job that joins or leaves a migration. The jobs that run after the migration start or
// stop running after this job. unlinked reports whether any job has stopped.
func relinkMigrationFollowers(tx *gorm.DB, old, job *models.Job) (unlinked bool, err error) {
	former, err := followersOfMigration(tx, migrationOf(old))
	// A follower that also names the job itself keeps its link.
	former = slices.DeleteFunc(former, func(follower *models.Job) bool { return follower.NamesUpstream(old.Name) })
	if err := errors.Join(err, unlink(tx, job.ID, former)); err != nil {
		return false, err
	}
	followers, err := followersOfMigration(tx, migrationOf(job))
	var links []models.Dependency
	for _, follower := range followers {
		if follower.ID != job.ID {
			links = append(links, models.Dependency{JobID: follower.ID, UpstreamID: job.ID})
		}
	}
	return len(former) > 0, errors.Join(err, link(tx, links))
}

// followersOfJob returns the id, name and definition of each job that runs directly after a job.
func followersOfJob(tx *gorm.DB, jobID int64) ([]*models.Job, error) {
	return findDefinitions(tx.Where("id IN (SELECT job_id FROM dependencies WHERE upstream_id = ?)", jobID))
}

// followersOfMigration returns the id, name and definition of each job that runs after a migration. Migration 0 has none.
func followersOfMigration(tx *gorm.DB, migrationID int64) ([]*models.Job, error) {
	if migrationID == 0 {
		return nil, nil
	}
	ids := tx.Model(&models.MigrationDependency{}).Select("job_id").Where("migration_id = ?", migrationID)
	return findDefinitions(tx.Where("id IN (?)", ids))
}

func findDefinitions(query *gorm.DB) (jobs []*models.Job, err error) {
	err = query.Select("id", "name", "spec").Order("id").Find(&jobs).Error
	return jobs, err
}

func link(tx *gorm.DB, links []models.Dependency) error {
	if len(links) == 0 {
		return nil
	}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).CreateInBatches(links, linksPerInsert).Error
}

func unlink(tx *gorm.DB, upstreamID int64, followers []*models.Job) error {
	for _, follower := range followers {
		if err := tx.Delete(&models.Dependency{JobID: follower.ID, UpstreamID: upstreamID}).Error; err != nil {
			return err
		}
	}
	return nil
}

func deleteUpstreamLinks(tx *gorm.DB, jobID int64) error {
	return errors.Join(
		tx.Where("job_id = ?", jobID).Delete(&models.Dependency{}).Error,
		tx.Where("job_id = ?", jobID).Delete(&models.MigrationDependency{}).Error)
}

// renameUpstream writes a job's new name into the `after` of the jobs that run after it.
func renameUpstream(tx *gorm.DB, oldName string, job *models.Job) error {
	followers, err := followersOfJob(tx, job.ID)
	for _, follower := range followers {
		rename(upstreamNames(&follower.Spec), oldName, job.Name)
		err = errors.Join(err, storeSpec(tx, follower))
	}
	return errors.Join(err, renameInVersions(tx, oldName, job.Name, upstreamNames))
}

func upstreamNames(job *spec.Job) (names []*string) {
	for i := range job.After {
		names = append(names, &job.After[i])
	}
	return names
}
