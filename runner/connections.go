package runner

import (
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// SaveConnection stores a valid definition, as a new connection if connection.ID is 0 and else as the version after
// connection.Version, and fills in connection. Secrets that are left empty are kept, as DB.KeepSecrets allows. The jobs that
// use the connection follow a change of its name, zone, project or cap.
func (r *Runner) SaveConnection(tx *gorm.DB, connection *models.Connection, definition spec.Connection) error {
	return r.within(tx, func(d *dispatch) error {
		old, err := d.editedConnection(*connection, definition)
		if err != nil {
			return err
		}
		saved := old
		if err := r.db.Define(&saved, definition); err != nil {
			return err
		}
		saved.Version++
		err = tx.Save(&saved).Error
		if errors.Is(err, gorm.ErrDuplicatedKey) {
			return fault.At("name", "There is already a connection named %s.", saved.Name)
		}
		if err != nil {
			return err
		}
		*connection = saved
		if old.ID != 0 && old.Name != saved.Name {
			if err := renameInVersions(tx, old.Name, saved.Name, connectionNames); err != nil {
				return err
			}
		}
		d.stir(lineFor(models.ForSource, saved.ID))
		return each(usersOf(tx, saved.ID).Select("id"), func(user *models.Job) error { return d.followConnection(user.ID, old, saved) })
	})
}

func connectionByID(tx *gorm.DB, id int64) (models.Connection, error) {
	return models.Take[models.Connection](tx.Where("id = ?", id), "This connection does not exist, or has been deleted.")
}

func usersOf(tx *gorm.DB, connectionID int64) *gorm.DB {
	return tx.Model(&models.Job{}).Where("? OR target_id = ?", models.Reading(connectionID), connectionID)
}

// editedConnection returns the stored connection that an edit applies to, or a new one as it is.
func (d *dispatch) editedConnection(opened models.Connection, definition spec.Connection) (models.Connection, error) {
	if opened.ID == 0 {
		return opened, nil
	}
	stored, err := connectionByID(d.tx, opened.ID)
	switch {
	case err != nil:
		return stored, err
	case stored.Version != opened.Version:
		return stored, ErrEditedMeanwhile(stored.Name)
	case stored.Type != definition.Type:
		return stored, fault.At("type", "The type of a saved connection cannot change. Add a new connection instead.")
	}
	return stored, nil
}

func (d *dispatch) followConnection(jobID int64, old, saved models.Connection) error {
	job, err := d.job(jobID)
	if err != nil {
		return err
	}
	if old.Name != saved.Name {
		if err := d.checkShardsRenamed(job, old.Name); err != nil {
			return err
		}
		rename(connectionNames(&job.Spec), old.Name, saved.Name)
		err = d.storeSpec(job)
	}
	setsZone := job.Source == nil || job.Source.ID == saved.ID
	if setsZone && old.Spec.Zone().String() != saved.Spec.Zone().String() {
		before := *job
		before.Source, before.Target = &old, &old
		err = errors.Join(err, d.moveDue(job, nextDate(&before)))
	}
	return errors.Join(err, d.storeTargetKey(job))
}

// checkShardsRenamed refuses a new name for a connection by which a target's rows are known for good. Where each run
// makes the target equal to the source, the next one just writes the new name.
func (d *dispatch) checkShardsRenamed(job *models.Job, old string) error {
	if !slices.ContainsFunc(job.Spec.Source.Shards, func(shard spec.TableName) bool { return strings.EqualFold(shard.Connection, old) }) {
		return nil
	}
	var stored models.Job
	if err := d.jobRow(job.ID).Select("state").Take(&stored).Error; err != nil || !stored.State.HoldsOldRows() {
		return err
	}
	return fault.At("name", "%s must keep its name. The job %s knows its shards by it, and has loaded rows that it does not write again.", old, job.Name)
}

func rename(names []*string, old, renamed string) (found bool) {
	for _, name := range names {
		if strings.EqualFold(*name, old) {
			*name, found = renamed, true
		}
	}
	return found
}

// renameInVersions keeps a version that is restored from meaning whichever job or connection takes the old name.
// names returns the places in a definition that may hold it.
func renameInVersions(tx *gorm.DB, old, renamed string, names func(*spec.Job) []*string) error {
	return each(tx.Model(&models.JobVersion{}), func(version *models.JobVersion) error {
		if !rename(names(&version.Spec), old, renamed) {
			return nil
		}
		return tx.Model(version).Select("spec").UpdateColumns(version).Error
	})
}

func connectionNames(job *spec.Job) []*string {
	names := []*string{&job.Source.Connection, &job.Target.Connection}
	for i := range job.Source.Shards {
		names = append(names, &job.Source.Shards[i].Connection)
	}
	return names
}

// DeleteConnection deletes a connection that no job uses.
func (r *Runner) DeleteConnection(tx *gorm.DB, id int64) error {
	return r.within(tx, func(d *dispatch) error {
		connection, err := connectionByID(tx, id)
		if err != nil {
			return err
		}
		user, err := first[models.Job](usersOf(tx, id).Order("name"))
		if err != nil {
			return err
		}
		if user != nil {
			return fault.New(fault.Conflict, "%s cannot be deleted, because the job %s uses it.", connection.Name, user.Name).
				WithFix("Change or delete that job first.")
		}
		// Deleted jobs that have not yet cleaned up cannot do so without it.
		deleted := usersOf(tx, id).Unscoped().Select("id")
		err = each(d.runs().Where("job_id IN (?)", deleted), func(run *models.Run) error { d.vacate(run); return nil })
		return errors.Join(err, usersOf(tx, id).Unscoped().Delete(&models.Job{}).Error, tx.Delete(&connection).Error)
	})
}
