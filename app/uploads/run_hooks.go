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

// attachFile gives a run the file that it was made for, and that load's own definition: the job's may be a later one's.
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

// confirmAfterRestore asks before the first append to a table that is older than a restore. The runner asks for the jobs
// that the backup held, but a table's job may have been made, and lost, after the backup.
func (s Service) confirmAfterRestore(ctx context.Context, run models.Run, request *engine.Request) error {
	if run.Task != engine.Sync || request.Job.Mode != spec.Append || slices.Contains(run.Agreed, app.AfterRestore) {
		return nil
	}
	restored, err := runner.RestoredAt(s.app.DB.Read(ctx))
	if restored.IsZero() {
		return err
	}
	var loads int64
	jobs := app.UploadJobs(s.app.DB.Read(ctx)).Unscoped().Select("id").Where("target_key = ?", models.TargetKey(request.Target, request.Job.Target.Table))
	since := s.app.DB.Read(ctx).Model(&models.Run{}).Where("job_id IN (?) AND task = ? AND status = ? AND finished_at > ?", jobs, engine.Sync, models.Succeeded, restored)
	if err := since.Count(&loads).Error; err != nil || loads > 0 {
		return err
	}
	client, err := s.app.OpenTarget(request.Target)
	if err != nil {
		return err
	}
	table, err := client.Table(ctx, request.Job.Target.Table)
	if fault.Is(err, fault.NotFound) || err == nil && table.Created.After(restored) {
		return nil
	} else if err != nil {
		return err
	}
	return fault.New(fault.Consent, "MaxSync was restored from a backup, so it does not know which files were uploaded to %s since then.", table.Name).
		WithFix("Look at the table, and agree only if this file's rows are not there.").WithCode(app.AfterRestore)
}

// onRunFinished keeps a copy of the job's state, and lets go of a file that is loaded.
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
