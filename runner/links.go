package runner

import (
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// The table of dependencies has a link for each pair of jobs, even where a job names a whole migration. So dispatch
// knows only of jobs, and this file keeps the links in step as jobs join and leave migrations.

const linksPerInsert = 500

func (d *dispatch) forgetUpstreams(job *models.Job) error {
	return errors.Join(
		d.tx.Where("job_id = ?", job.ID).Delete(&models.Dependency{}).Error,
		d.tx.Where("job_id = ?", job.ID).Delete(&models.MigrationDependency{}).Error)
}

func (d *dispatch) link(links []models.Dependency) error {
	if len(links) == 0 {
		return nil
	}
	return d.tx.Clauses(clause.OnConflict{DoNothing: true}).CreateInBatches(links, linksPerInsert).Error
}

// storeLinks follows an edit of a job's after, or of its migration. old is nil for a new job.
func (d *dispatch) storeLinks(old, job *models.Job) error {
	stays := old != nil && migrationOf(old) == migrationOf(job)
	if stays && slices.Equal(old.Spec.After, job.Spec.After) {
		return nil
	}
	if !stays {
		if err := d.followMembership(old, job); err != nil {
			return err
		}
	}
	return d.storeUpstreams(job)
}

// migrationOf returns the id of a job's migration, or 0.
func migrationOf(job *models.Job) int64 {
	if job == nil || job.MigrationID == nil {
		return 0
	}
	return *job.MigrationID
}

func (d *dispatch) storeUpstreams(job *models.Job) error {
	if err := d.forgetUpstreams(job); err != nil || len(job.Spec.After) == 0 {
		return err
	}
	below, err := d.withDownstreams([]*models.Job{job}, func(*models.Job) bool { return true })
	if err != nil {
		return err
	}
	isBelow := map[int64]bool{}
	for _, other := range below {
		isBelow[other.ID] = true
	}
	var links []models.Dependency
	for _, name := range job.Spec.After {
		upstreams, err := d.resolveUpstream(job, name)
		if err != nil {
			return err
		}
		for _, upstream := range upstreams {
			if isBelow[upstream.ID] {
				return fault.At("after", "%s already runs after %s, so this would make a cycle.", upstream.Name, job.Name)
			}
			links = append(links, models.Dependency{JobID: job.ID, UpstreamID: upstream.ID})
		}
	}
	return d.link(links)
}

// resolveUpstream returns the ids and names of the jobs that a name in a job's after stands for. If the name is a
// migration's, it records that the job awaits it.
func (d *dispatch) resolveUpstream(job *models.Job, name string) (upstreams []models.Job, err error) {
	name = models.Storable(name)
	if err := d.tx.Select("id", "name").Where("lower(name) = lower(?)", name).Find(&upstreams).Error; err != nil || len(upstreams) > 0 {
		return upstreams, err
	}
	migration, err := first[models.Migration](d.tx.Select("id").Where("lower(name) = lower(?)", name))
	switch {
	case err != nil:
		return nil, err
	case migration == nil:
		return nil, ErrNoUpstream(name)
	case migrationOf(job) == migration.ID:
		return nil, fault.At("after", "A job cannot run after its own migration.")
	}
	err = errors.Join(
		d.tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&models.MigrationDependency{JobID: job.ID, MigrationID: migration.ID}).Error,
		d.tx.Select("id", "name").Where("migration_id = ?", migration.ID).Find(&upstreams).Error)
	return upstreams, err
}

// ErrNoUpstream is the fault of a name in after that is of neither a job nor a migration.
func ErrNoUpstream(name string) error { return fault.At("after", "There is no job named %s.", name) }

// awaiting returns the jobs that run after a migration, which is 0 for none.
func (d *dispatch) awaiting(migrationID int64) ([]*models.Job, error) {
	if migrationID == 0 {
		return nil, nil
	}
	var ids []int64
	if err := d.tx.Model(&models.MigrationDependency{}).Where("migration_id = ?", migrationID).Pluck("job_id", &ids).Error; err != nil {
		return nil, err
	}
	return d.allJobs(ids)
}

// followMembership has the jobs that run after a migration wait for a job that joins it, and not for one that leaves.
func (d *dispatch) followMembership(old, job *models.Job) error {
	former, formerErr := d.awaiting(migrationOf(old))
	former = slices.DeleteFunc(former, func(other *models.Job) bool { return other.NamesUpstream(old.Name) })
	if err := errors.Join(formerErr, d.unlink(job, former)); err != nil {
		return err
	}
	followers, err := d.awaiting(migrationOf(job))
	var links []models.Dependency
	for _, follower := range followers {
		if follower.ID != job.ID {
			links = append(links, models.Dependency{JobID: follower.ID, UpstreamID: job.ID})
		}
	}
	return errors.Join(err, d.link(links))
}

// unlink stops some jobs from waiting for one, and lets go the runs that it held back.
func (d *dispatch) unlink(upstream *models.Job, followers []*models.Job) error {
	for _, follower := range followers {
		if err := d.tx.Delete(&models.Dependency{JobID: follower.ID, UpstreamID: upstream.ID}).Error; err != nil {
			return err
		}
	}
	if len(followers) == 0 {
		return nil
	}
	d.stir(lineFor(models.ForUpstream, upstream.ID))
	return each(d.standingIn(lineFor(models.ForRecovery, upstream.ID)), d.revive)
}

// CheckUnawaited refuses a migration that a job runs after.
func (r *Runner) CheckUnawaited(tx *gorm.DB, migration models.Migration) error {
	return r.within(tx, func(d *dispatch) error {
		followers, err := d.awaiting(migration.ID)
		if len(followers) > 0 {
			return ErrAwaited(migration.Name, followers[0].Name)
		}
		return err
	})
}

func (d *dispatch) renameUpstream(from string, job *models.Job) error {
	followers, err := d.downstreams(job)
	for _, follower := range followers {
		for i, name := range follower.Spec.After {
			if strings.EqualFold(name, from) {
				follower.Spec.After[i] = job.Name
			}
		}
		err = errors.Join(err, d.storeSpec(follower))
	}
	return errors.Join(err, renameInVersions(d.tx, from, job.Name, upstreamNames))
}

func upstreamNames(job *spec.Job) (names []*string) {
	for i := range job.After {
		names = append(names, &job.After[i])
	}
	return names
}
