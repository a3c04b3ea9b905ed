package jobstore

import (
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// SaveConnection stores a valid definition, and fills in connection. If connection.ID is 0 it creates a connection, and
// otherwise it adds the version after connection.Version. A secret that is left empty keeps its saved value, where
// DB.KeepSecrets allows that. The jobs that use the connection are updated for its new name, project or time zone.
func (s *Store) SaveConnection(tx *gorm.DB, connection *models.Connection, definition spec.Connection) error {
	old, err := editedConnection(tx, *connection, definition)
	if err != nil {
		return err
	}
	saved := old
	if err := s.db.Define(&saved, definition); err != nil {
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
	if old.ID != 0 {
		if err := updateJobsUsing(tx, old.Name, saved); err != nil {
			return err
		}
	}
	return s.scheduler.ConnectionSaved(tx, old, saved)
}

// DeleteConnection deletes a connection. It refuses if a job uses the connection.
func (s *Store) DeleteConnection(tx *gorm.DB, id int64) error {
	connection, err := connectionByID(tx, id)
	if err != nil {
		return err
	}
	var names []string
	if err := jobsUsing(tx, id).Order("name").Limit(1).Pluck("name", &names).Error; err != nil {
		return err
	}
	if len(names) > 0 {
		return fault.New(fault.Conflict, "%s cannot be deleted, because the job %s uses it.", connection.Name, names[0]).
			WithFix("Change or delete that job first.")
	}
	return errors.Join(s.scheduler.PurgeDeletedJobs(tx, id), tx.Delete(&connection).Error)
}

func connectionByID(tx *gorm.DB, id int64) (models.Connection, error) {
	return models.Take[models.Connection](tx.Where("id = ?", id), "This connection does not exist, or has been deleted.")
}

func jobsUsing(tx *gorm.DB, connectionID int64) *gorm.DB {
	return tx.Model(&models.Job{}).Where("? OR target_id = ?", models.Reading(connectionID), connectionID)
}

// editedConnection returns the stored connection that an edit applies to. For a new connection it returns opened unchanged.
func editedConnection(tx *gorm.DB, opened models.Connection, definition spec.Connection) (models.Connection, error) {
	if opened.ID == 0 {
		return opened, nil
	}
	stored, err := connectionByID(tx, opened.ID)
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

// updateJobsUsing updates the definitions and target keys of the jobs that use a connection which has just been saved.
func updateJobsUsing(tx *gorm.DB, oldName string, saved models.Connection) error {
	var jobs []*models.Job
	if err := jobsUsing(tx, saved.ID).Omit("state").Preload("Target").Find(&jobs).Error; err != nil {
		return err
	}
	renamed := oldName != saved.Name
	for _, job := range jobs {
		if renamed {
			if err := checkShardsAllowRename(tx, job, oldName); err != nil {
				return err
			}
			rename(connectionNames(&job.Spec), oldName, saved.Name)
			if err := storeSpec(tx, job); err != nil {
				return err
			}
		}
		if err := storeTargetKey(tx, job); err != nil {
			return err
		}
	}
	if !renamed {
		return nil
	}
	return renameInVersions(tx, oldName, saved.Name, connectionNames)
}

// checkShardsAllowRename refuses to rename a connection whose name is in the shard column of rows that the job never writes
// again. A job whose runs make the whole target equal to the source is safe, because its next run writes the new name.
func checkShardsAllowRename(tx *gorm.DB, job *models.Job, old string) error {
	isOnConnection := func(shard spec.TableName) bool { return strings.EqualFold(shard.Connection, old) }
	if !slices.ContainsFunc(job.Spec.Source.Shards, isOnConnection) {
		return nil
	}
	var stored models.Job
	if err := jobRow(tx, job.ID).Select("state").Take(&stored).Error; err != nil || !stored.State.HoldsOldRows() {
		return err
	}
	return fault.At("name", "%s must keep its name. The job %s knows its shards by it, and has loaded rows that it does not write again.", old, job.Name)
}

func connectionNames(job *spec.Job) []*string {
	names := []*string{&job.Source.Connection, &job.Target.Connection}
	for i := range job.Source.Shards {
		names = append(names, &job.Source.Shards[i].Connection)
	}
	return names
}
