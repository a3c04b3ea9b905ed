package jobstore

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// SaveJob stores job.Spec, which must be valid. If job.ID is 0 it creates a job, and otherwise it adds the version after
// job.Version. It also stores MigrationID, and for a new job Approvals and EstimatedRows. It fills in the other fields of job.
//
// SaveJob refuses a name that is taken, an unknown connection or upstream job, and a cycle. If someone else has saved the
// job since job.Version, the error is of kind fault.Conflict.
func (s *Store) SaveJob(tx *gorm.DB, job *models.Job, by string) error {
	if err := resolveConnections(tx, job); err != nil {
		return err
	}
	job.UpdatedAt = s.now()
	old, err := storeJobRow(tx, job)
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return fault.At("name", "There is already a job named %s.", job.Name)
	}
	if err != nil {
		return err
	}
	version := models.JobVersion{JobID: job.ID, Version: job.Version, Spec: job.Spec, Author: by, CreatedAt: job.UpdatedAt}
	if err := errors.Join(tx.Create(&version).Error, storeTargetKey(tx, job)); err != nil {
		return err
	}
	unlinked, err := storeDependencies(tx, old, job)
	if err != nil {
		return err
	}
	if old != nil && old.Name != job.Name {
		if err := renameUpstream(tx, old.Name, job); err != nil {
			return err
		}
	}
	err = s.scheduler.JobSaved(tx, old, job, by)
	if err == nil && unlinked {
		err = s.scheduler.FollowersUnlinked(tx, job.ID)
	}
	for _, hook := range s.jobHooks {
		if err == nil {
			err = hook(tx, *job)
		}
	}
	return err
}

// OnJobSaved adds a hook that is called in the transaction that saves a job. An error of the hook cancels the save.
func (s *Store) OnJobSaved(hook func(tx *gorm.DB, job models.Job) error) {
	s.jobHooks = append(s.jobHooks, hook)
}

// SetPaused pauses or resumes a job, as a new version of the job. Pausing cancels the automatic runs that have not begun.
// Scheduled times that pass during the pause are not run afterwards.
func (s *Store) SetPaused(tx *gorm.DB, jobID int64, paused bool, by string) error {
	job, err := models.JobByID(tx, jobID)
	if err != nil || job.Paused == paused {
		return err
	}
	job.Spec.Paused = paused
	return s.SaveJob(tx, &job, by)
}

// PauseAll pauses every job.
func (s *Store) PauseAll(tx *gorm.DB, by string) error {
	var ids []int64
	if err := tx.Model(&models.Job{}).Order("id").Pluck("id", &ids).Error; err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.SetPaused(tx, id, true, by); err != nil {
			return err
		}
	}
	return nil
}

// DeleteJob cancels a job's runs and deletes the job with its history. The target table stays. The job is hidden immediately,
// and its row is removed after a last run has dropped its staging table. A job that another job names in `after` is refused.
func (s *Store) DeleteJob(tx *gorm.DB, jobID int64, by string) error {
	job, err := models.JobByID(tx, jobID)
	if err != nil {
		return err
	}
	followers, err := followersOfJob(tx, job.ID)
	if err != nil {
		return err
	}
	for _, follower := range followers {
		if follower.NamesUpstream(job.Name) {
			return ErrAwaited(job.Name, follower.Name)
		}
	}
	err = errors.Join(
		jobRow(tx, job.ID).UpdateColumns(map[string]any{"deleted_at": s.now(), "next_due_at": nil}).Error,
		deleteUpstreamLinks(tx, job.ID),
		unlink(tx, job.ID, followers),
	)
	if err == nil {
		err = s.scheduler.JobDeleted(tx, &job, by)
	}
	if err != nil || len(followers) == 0 {
		return err
	}
	return s.scheduler.FollowersUnlinked(tx, job.ID)
}

// jobRow selects a job's row, even if the job is marked as deleted.
func jobRow(tx *gorm.DB, id int64) *gorm.DB {
	return tx.Unscoped().Model(&models.Job{}).Where("id = ?", id)
}

// resolveConnections sets a job's Source, Target and their ids from the names in its definition.
func resolveConnections(tx *gorm.DB, job *models.Job) error {
	var problems fault.Fields
	find := func(path, name string, isTarget bool) (*models.Connection, error) {
		connection, err := models.ConnectionByName(tx, name)
		switch {
		case fault.Is(err, fault.NotFound):
			problems.Include(path, err)
			return &connection, nil
		case err == nil && isTarget && !connection.Type.Driver().Target:
			problems.Add(path, "%s is not a MaxCompute connection.", name)
		case err == nil && !isTarget && connection.Type.Driver().Target:
			problems.Add(path, "%s is a MaxCompute connection, so it cannot be a source.", name)
		}
		return &connection, err
	}
	var err error
	job.Source, job.SourceID, job.PeerIDs = nil, nil, nil
	if job.Spec.Mode != spec.SQL {
		if job.Source, err = find("source.connection", job.Spec.Source.Connection, false); err != nil {
			return err
		}
		job.SourceID = &job.Source.ID
		if len(problems) == 0 {
			problems.Include("", job.Spec.CheckChangesFrom(job.Source.Spec))
			if err := resolveShardConnections(tx, job); err != nil {
				return err
			}
		}
	}
	job.Target, err = find("target.connection", job.Spec.Target.Connection, true)
	job.TargetID = job.Target.ID
	return cmp.Or(err, problems.Err())
}

// resolveShardConnections sets a job's PeerIDs to the connections of its shards on other servers, and validates those connections.
func resolveShardConnections(tx *gorm.DB, job *models.Job) error {
	var peers []spec.Connection
	for _, name := range job.Spec.Source.Connections()[1:] {
		peer, err := models.ConnectionByName(tx, name)
		if err == nil {
			peers, job.PeerIDs = append(peers, peer.Spec), append(job.PeerIDs, peer.ID)
		} else if !fault.Is(err, fault.NotFound) {
			return err
		}
	}
	_, err := job.Source.Spec.Reading(job.Spec.Source, peers)
	return err
}

// storeJobRow inserts or updates the job's own row. It returns the job as it was before, or nil for a new job.
func storeJobRow(tx *gorm.DB, job *models.Job) (*models.Job, error) {
	job.Name, job.Paused = job.Spec.Name, job.Spec.Paused
	job.Owner, job.Priority = strings.ToLower(job.Spec.Owner), job.Spec.Priority
	if job.ID == 0 {
		job.Version, job.CreatedAt = 1, job.UpdatedAt
		return nil, tx.Create(job).Error
	}
	old, err := models.JobByID(tx, job.ID)
	if err != nil {
		return nil, err
	}
	if old.Version != job.Version {
		return nil, ErrEditedMeanwhile(old.Name)
	}
	job.Version, job.NextDueAt = job.Version+1, old.NextDueAt
	return &old, jobRow(tx, job.ID).
		Select("name", "spec", "version", "paused", "owner", "priority", "source_id",
			"peer_ids", "target_id", "migration_id", "updated_at").
		UpdateColumns(job).Error
}

// storeTargetKey stores the key of the job's target table, and the tables that its SQL names. Runs with one key execute one
// at a time, so a SQL job that names no target table is given a key of its own.
func storeTargetKey(tx *gorm.DB, job *models.Job) error {
	job.TargetKey = cmp.Or(models.TargetKey(job.Target.Spec, job.Spec.Target.Table), fmt.Sprint("job ", job.ID))
	return errors.Join(jobRow(tx, job.ID).UpdateColumn("target_key", job.TargetKey).Error, models.StoreSQLTables(tx, job, job.Version))
}

// storeSpec stores a job's definition without making a new version. It is for when a job or connection that the
// definition refers to has been renamed.
func storeSpec(tx *gorm.DB, job *models.Job) error {
	return jobRow(tx, job.ID).Select("spec").UpdateColumns(job).Error
}
