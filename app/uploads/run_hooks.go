package uploads

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// attachFile runs before each attempt of an upload job. It puts the run's own file and definition in the request, because the job
// may by now have the definition of a later upload.
func (s Service) attachFile(ctx context.Context, run models.Run, request *engine.Request) (err error) {
	if !request.Source.Type.Driver().Uploads {
		return nil
	}
	var upload models.Upload
	if err := s.app.DB.Read(ctx).Where("run_id = ?", run.ID).Limit(1).Find(&upload).Error; err != nil || upload.ID == 0 {
		return err
	}
	request.Job = upload.Spec
	if request.Source.Path, err = s.locate(upload); err != nil {
		return err
	}
	return s.confirmAfterRestore(ctx, run, request)
}

// confirmAfterRestore asks for consent before the first append to a table that existed when the install was restored from a
// backup. The runner does this for the jobs in the backup. But an upload job that was created after the backup is lost in the
// restore, with its record of loaded files.
func (s Service) confirmAfterRestore(ctx context.Context, run models.Run, request *engine.Request) error {
	if run.Task != engine.Sync || request.Job.Mode != spec.Append || slices.Contains(run.Agreed, app.AfterRestore) {
		return nil
	}
	restored, err := runner.RestoredAt(s.app.DB.Read(ctx))
	if restored.IsZero() {
		return err
	}
	var loads int64
	targetKey := models.TargetKey(request.Target, request.Job.Target.Table)
	jobs := app.UploadJobs(s.app.DB.Read(ctx)).Unscoped().Select("id").Where("target_key = ?", targetKey)
	since := s.app.DB.Read(ctx).Model(&models.Run{}).Where("job_id IN (?) AND task = ? AND status = ? AND finished_at > ?", jobs, engine.Sync, models.Succeeded, restored)
	if err := since.Count(&loads).Error; err != nil || loads > 0 {
		return err
	}
	client, err := s.app.OpenTarget(request.Target)
	if err != nil {
		return err
	}
	table, err := client.Metadata.Table(ctx, request.Job.Target.Table)
	createdSince := err == nil && table.Created.After(restored)
	if fault.Is(err, fault.NotFound) || createdSince {
		return nil
	} else if err != nil {
		return err
	}
	return fault.New(fault.Consent, "MaxSync was restored from a backup, so it does not know which files were uploaded to %s since then.", table.Name).
		WithFix("Look at the table, and agree only if this file's rows are not there.").WithCode(app.AfterRestore)
}

// onRunFinished copies an upload job's state to upload_states, where it survives the job's deletion. After a successful load it
// also deletes the file.
func (s Service) onRunFinished(tx *gorm.DB, run models.Run) error {
	if !run.Job.LoadsUploads() || run.Task == engine.CleanUp {
		return nil
	}
	err := tx.Exec("INSERT INTO upload_states (target_key, state) SELECT target_key, state FROM jobs WHERE id = ? "+
		"ON CONFLICT (target_key) DO UPDATE SET state = excluded.state", run.JobID).Error
	if err != nil || run.Task != engine.Sync || run.Status != models.Succeeded {
		return err
	}
	if err := tx.Where("run_id = ?", run.ID).Delete(&models.Upload{}).Error; err != nil {
		return err
	}
	return s.app.Runner.Later(tx, sweepUploads, "", 0)
}
