package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// SaveJob stores job.Spec, which must be valid, as a new job if job.ID is 0 and else as the version after job.Version.
// It also stores MigrationID, and for a new job Approvals and EstimatedRows; it fills in the rest.
//
// It refuses a name that is taken, an unknown connection or upstream job, and a cycle. If someone else has saved since
// job.Version, the fault is of kind Conflict.
func (r *Runner) SaveJob(tx *gorm.DB, job *models.Job, by string) error {
	err := r.within(tx, func(d *dispatch) error { return d.saveJob(job, by) })
	for _, hook := range r.saveHooks {
		if err == nil {
			err = hook(tx, *job)
		}
	}
	return err
}

// OnJobSaved adds a hook that is called in the transaction that saves a job, and whose error fails the save.
func (r *Runner) OnJobSaved(hook func(tx *gorm.DB, job models.Job) error) {
	r.saveHooks = append(r.saveHooks, hook)
}

// SetPaused pauses or resumes a job, as a new version. Automatic runs that have not begun are cancelled, and the times
// that pass during a pause are not made up.
func (r *Runner) SetPaused(tx *gorm.DB, jobID int64, paused bool, by string) error {
	job, err := models.JobByID(tx, jobID)
	if err != nil || job.Paused == paused {
		return err
	}
	job.Spec.Paused = paused
	return r.SaveJob(tx, &job, by)
}

func (d *dispatch) saveJob(job *models.Job, by string) error {
	if err := d.connect(job); err != nil {
		return err
	}
	old, err := d.storeJob(job)
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return fault.At("name", "There is already a job named %s.", job.Name)
	}
	if err != nil {
		return err
	}
	d.jobs[job.ID] = job
	if err := d.tx.Create(&models.JobVersion{JobID: job.ID, Version: job.Version, Spec: job.Spec, Author: by, CreatedAt: d.now}).Error; err != nil {
		return err
	}
	if err := errors.Join(d.storeTargetKey(job), d.storeLinks(old, job), d.keepStream(old, job)); err != nil {
		return err
	}
	if old == nil {
		return d.setDue(job)
	}
	return d.applyEdit(old, job, by)
}

// connect finds the connections that a job names.
func (d *dispatch) connect(job *models.Job) error {
	var problems fault.Fields
	find := func(path, name string, isTarget bool) (*models.Connection, error) {
		connection, err := models.ConnectionByName(d.tx, name)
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
		if job.SourceID = &job.Source.ID; len(problems) == 0 {
			problems.Include("", job.Spec.CheckChangesFrom(job.Source.Spec))
			if err := d.connectPeers(job); err != nil {
				return err
			}
		}
	}
	job.Target, err = find("target.connection", job.Spec.Target.Connection, true)
	job.TargetID = job.Target.ID
	return cmp.Or(err, problems.Err())
}

// connectPeers finds the connections of a job's shards on other servers.
func (d *dispatch) connectPeers(job *models.Job) error {
	var peers []spec.Connection
	for _, name := range job.Spec.Source.Connections()[1:] {
		peer, err := models.ConnectionByName(d.tx, name)
		if err == nil {
			peers, job.PeerIDs = append(peers, peer.Spec), append(job.PeerIDs, peer.ID)
		} else if !fault.Is(err, fault.NotFound) {
			return err
		}
	}
	_, err := job.Source.Spec.Reading(job.Spec.Source, peers)
	return err
}

// storeJob returns the job as it was before, or nil for a new one.
func (d *dispatch) storeJob(job *models.Job) (*models.Job, error) {
	job.Name, job.Paused, job.UpdatedAt = job.Spec.Name, job.Spec.Paused, d.now
	job.Owner, job.Priority = strings.ToLower(job.Spec.Owner), job.Spec.Priority
	if job.ID == 0 {
		job.Version, job.CreatedAt = 1, d.now
		return nil, d.tx.Create(job).Error
	}
	old, err := models.JobByID(d.tx, job.ID)
	if err != nil {
		return nil, err
	}
	if old.Version != job.Version {
		return nil, ErrEditedMeanwhile(old.Name)
	}
	job.Version, job.NextDueAt = job.Version+1, old.NextDueAt
	return &old, d.jobRow(job.ID).
		Select("name", "spec", "version", "paused", "owner", "priority", "source_id", "peer_ids", "target_id", "migration_id", "updated_at").
		UpdateColumns(job).Error
}

// ErrEditedMeanwhile is the fault of an edit of a version that is no longer the latest.
func ErrEditedMeanwhile(name string) error {
	return fault.New(fault.Conflict, "Someone else has changed %s since you opened it.", name).WithFix("Open it again, and make your change to the new version.")
}

// storeTargetKey gives a SQL job that names no table a key of its own, so that its runs too go one at a time.
func (d *dispatch) storeTargetKey(job *models.Job) error {
	job.TargetKey = cmp.Or(models.TargetKey(job.Target.Spec, job.Spec.Target.Table), fmt.Sprint("job ", job.ID))
	return errors.Join(d.jobRow(job.ID).UpdateColumn("target_key", job.TargetKey).Error, storeSQLTables(d.tx, job, job.Version))
}

// storeSQLTables records the tables that a job's SQL names. Those that it did not name before count from a version on.
func storeSQLTables(tx *gorm.DB, job *models.Job, since int) error {
	var before []models.SQLTable
	tables := models.SQLTablesOf(job.Spec, job.Target.Spec)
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
	return tx.CreateInBatches(tables, linksPerInsert).Error
}

// applyEdit brings the schedule, the waiting runs and the jobs downstream in step with an edit.
func (d *dispatch) applyEdit(old, job *models.Job, by string) error {
	if old.Spec.Cron() != job.Spec.Cron() || old.Paused != job.Paused || old.Zone().String() != job.Zone().String() {
		if err := d.moveDue(job, nextDate(old)); err != nil {
			return err
		}
	}
	if old.Paused && !job.Paused {
		if err := d.markPausedHours(job, by); err != nil {
			return err
		}
	}
	if !slices.Equal(old.Spec.After, job.Spec.After) || old.Spec.AfterPrevious != job.Spec.AfterPrevious {
		if err := d.reviveAll(d.syncs(job.ID).Where("status = ? AND waits_for = ?", models.Skipped, models.ForRecovery)); err != nil {
			return err
		}
	}
	if old.Priority != job.Priority {
		if err := d.reprioritize(job); err != nil {
			return err
		}
	}
	if old.Name != job.Name {
		if err := d.renameUpstream(old.Name, job); err != nil {
			return err
		}
	}
	if job.Paused && !old.Paused {
		unbegun := d.runs().Where("job_id = ? AND attempt = 0", job.ID).
			Where("triggered_by IN ?", []models.Trigger{models.BySchedule, models.ByUpstream, models.ByChanges})
		if err := d.cancelAll(unbegun, by); err != nil {
			return err
		}
	}
	d.stir(lineFor(models.ForUpstream, job.ID))
	return d.admitAll(d.runs().Where("job_id = ? AND status = ? AND waits_for NOT IN ?", job.ID, models.Waiting, []models.Wait{models.ForEarlierRun, models.ForRetry}))
}

// storeSpec stores a new name for something that a job refers to, which is no new version of the job.
func (d *dispatch) storeSpec(job *models.Job) error {
	return d.jobRow(job.ID).Select("spec").UpdateColumns(job).Error
}

// DeleteJob cancels a job's runs and deletes it with its history. The target table stays. The job is hidden at once, and
// its row goes when a last run has dropped its staging table. A job that another names in its after is refused.
func (r *Runner) DeleteJob(tx *gorm.DB, jobID int64, by string) error {
	return r.within(tx, func(d *dispatch) error {
		job, err := models.JobByID(tx, jobID)
		if err != nil {
			return err
		}
		downstreams, err := d.downstreams(&job)
		if err != nil {
			return err
		}
		for _, downstream := range downstreams {
			if downstream.NamesUpstream(job.Name) {
				return ErrAwaited(job.Name, downstream.Name)
			}
		}
		return errors.Join(d.deleteJob(&job, by), d.unlink(&job, downstreams))
	})
}

// ErrAwaited is the fault of deleting a job or migration that a job runs after.
func ErrAwaited(name, follower string) error {
	return fault.New(fault.Conflict, "%s cannot be deleted, because %s runs after it.", name, follower).
		WithFix("Change or delete that job first.")
}

func (d *dispatch) deleteJob(job *models.Job, by string) error {
	err := errors.Join(
		d.jobRow(job.ID).UpdateColumns(map[string]any{"deleted_at": d.now, "next_due_at": nil}).Error,
		d.forgetUpstreams(job),
		d.tx.Where("job_id = ?", job.ID).Delete(&models.Stream{}).Error,
		d.cancelAll(d.runs().Where("job_id = ?", job.ID), by),
		d.tx.Where("job_id = ? AND status NOT IN ? AND attempt = 0", job.ID, models.Unfinished).Delete(&models.Run{}).Error,
	)
	if err != nil {
		return err
	}
	begun, err := exists(d.runs().Where("job_id = ?", job.ID))
	if err != nil {
		return err
	}
	if err := d.tx.Where("job_id = ? AND status NOT IN ?", job.ID, models.Unfinished).Delete(&models.Run{}).Error; err != nil {
		return err
	}
	if !begun || job.Spec.Mode == spec.SQL {
		return d.purge(job.ID)
	}
	run := newRun(job, models.ByHand, d.now)
	run.Task, run.StartedBy = engine.CleanUp, by
	return d.add(run)
}

// purge removes a deleted job, unless one of its runs is still to end.
func (d *dispatch) purge(jobID int64) error {
	if busy, err := exists(d.runs().Where("job_id = ? AND status IN ?", jobID, models.Unfinished)); busy || err != nil {
		return err
	}
	return d.jobRow(jobID).Delete(&models.Job{}).Error
}
