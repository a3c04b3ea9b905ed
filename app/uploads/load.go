package uploads

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// MaxSync creates one job for each table that is uploaded to, on a connection of type upload, which it also creates. Through that
// job, uploads get runs and logs, and write the table one at a time. The job's state records which files the table holds.

// Order says how to load a file.
type Order struct {
	// Definition is a job without a name, source connection, source table or schedule. Its mode is append (the default) or
	// replace. The masks and exclusions of earlier uploads to the table are added to it, except for columns that it names itself.
	// The mask "none" removes an earlier mask.
	Definition spec.Job `json:"definition"`
	// Scan validates every row without writing anything.
	Scan   bool     `json:"scan,omitempty"`
	Agreed []string `json:"agreed,omitempty"`
}

const uploadsConnection = "uploads"

// uploadJob completes and validates an order's definition.
func uploadJob(tx *gorm.DB, upload models.Upload, job spec.Job) (spec.Job, models.Connection, error) {
	job.Name, job.Source.Connection, job.Source.Table, job.Source.Shards = "upload", uploadsConnection, upload.Name, nil
	job.Schedule, job.After, job.Paused = "", nil, false
	job.Mode = cmp.Or(job.Mode, spec.Append)
	// A person who chooses to replace a table's rows already knows that the table has rows, so the run need not ask.
	job.OverwriteExisting = job.Mode == spec.Replace
	if job.Mode != spec.Append && job.Mode != spec.Replace {
		return job, models.Connection{}, fault.At("mode", "Choose one of: %s.", "append, replace")
	}
	own := job
	own.Source = engine.State{}.WithEarlierRules(job.Source)
	if err := own.Validate(); err != nil {
		return job, models.Connection{}, err
	}
	target, err := models.ConnectionByName(tx, job.Target.Connection)
	if err != nil {
		return job, target, app.AtPath("target.connection", err)
	}
	job.Name, job.Target.Connection = "upload."+strings.ToLower(job.Target.Table), target.Name
	// A table that is partitioned by a time column needs that column for every append, so copy it from the last upload.
	last, err := lastUpload(tx, target, job.Target.Table)
	if job.Mode == spec.Append && job.Created.Column == "" && job.Target.Partition == "" {
		job.Created, job.PartitionBy = last.Created, last.PartitionBy
	}
	job.Source.Format.Timezone = cmp.Or(job.Source.Format.Timezone, target.Spec.WithDefaults().Timezone)
	return job, target, err
}

func uploadState(tx *gorm.DB, targetKey string) (saved models.UploadState, err error) {
	err = tx.Where("target_key = ?", targetKey).Limit(1).Find(&saved).Error
	return saved, err
}

// Preview reads the whole file, and shows its columns, their types and its first rows as they would arrive.
func (s Service) Preview(ctx context.Context, id int64, order Order) (review engine.Review, err error) {
	upload, err := s.Get(ctx, id)
	if err != nil {
		return review, err
	}
	job, target, err := uploadJob(s.app.DB.Read(ctx), upload, order.Definition)
	if err != nil {
		return review, err
	}
	to, err := s.app.DB.Decrypt(target)
	if err != nil {
		return review, err
	}
	saved, err := uploadState(s.app.DB.Read(ctx), models.TargetKey(to, job.Target.Table))
	if err != nil {
		return review, err
	}
	request := s.app.EngineRequest(job, models.Job{State: saved.State}, spec.Connection{Name: uploadsConnection, Type: spec.Upload}, to)
	request.Agreed, request.IndexDir = order.Agreed, s.app.DB.IndexDir()
	if request.Source.Path, err = s.locate(upload); err != nil {
		return review, err
	}
	warning, err := sharedTarget(s.app.DB.Read(ctx), to, job)
	if err != nil {
		return review, err
	}
	if review, err = s.app.AskReview(ctx, request); !warning.IsZero() {
		review.Notices = slices.Insert(review.Notices, 0, warning)
	}
	return review, err
}

// Load starts the run that loads a file, or with Scan checks it.
func (s Service) Load(ctx context.Context, id int64, order Order) (runs []models.Run, err error) {
	err = s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		upload, err := idleUpload(tx, id)
		if err != nil {
			return err
		}
		job, asked, err := s.saveJob(tx, upload, order.Definition)
		if err != nil {
			return err
		}
		warning, err := checkSharedTarget(tx, job, order)
		if err != nil {
			return err
		}
		wanted := runner.Request{By: app.Actor(ctx).Login, Note: warning}
		if order.Scan {
			wanted.Task = engine.Scan
		}
		if runs, err = s.app.Runs().Enqueue(tx, wanted, app.Extras{Agreed: order.Agreed}, job.ID); err != nil {
			return err
		}
		if err := tx.Model(&upload).Select("spec", "run_id").Updates(&models.Upload{Spec: asked, RunID: &runs[0].ID}).Error; err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaJob, job.Name, "Uploaded %s (%d {byte|bytes}).", upload.Name, upload.Bytes)
	})
	return runs, err
}

// saveJob creates the upload job of the target table, or updates it with this upload's definition. It also returns that
// definition without the masks and exclusions of earlier uploads, because those may change before this upload's run starts.
func (s Service) saveJob(tx *gorm.DB, upload models.Upload, wanted spec.Job) (job models.Job, definition spec.Job, err error) {
	definition, target, err := uploadJob(tx, upload, wanted)
	if err != nil {
		return job, definition, err
	}
	if definition.Source.Connection, err = s.connection(tx); err != nil {
		return job, definition, err
	}
	key := models.TargetKey(target.Spec, definition.Target.Table)
	if err := app.UploadJobs(tx).Unscoped().Where("target_key = ?", key).Order("id DESC").Limit(1).Find(&job).Error; err != nil {
		return job, definition, err
	}
	if job.DeletedAt.Valid {
		if err := checkStopped(tx, job); err != nil {
			return job, definition, err
		}
		job = models.Job{}
	}
	if job.ID != 0 {
		definition.Name, definition.Category = job.Name, cmp.Or(definition.Category, job.Spec.Category)
	} else {
		saved, err := uploadState(tx, key)
		job.State = saved.State
		if err != nil {
			return job, definition, err
		}
		if definition.Name, err = freeName[models.Job](tx, definition.Name); err != nil {
			return job, definition, err
		}
	}
	job.Spec = definition
	job.Spec.Source = job.State.WithEarlierRules(definition.Source)
	return job, definition, s.app.Store.SaveJob(tx, &job, app.Actor(tx.Statement.Context).Login)
}

// checkStopped returns an error while a deleted upload job still has an unfinished load, because that load may yet commit and
// change what the table holds.
func checkStopped(tx *gorm.DB, deleted models.Job) error {
	var loading int64
	err := tx.Model(&models.Run{}).Where("job_id = ? AND task = ? AND status IN ?", deleted.ID, engine.Sync, models.Unfinished).
		Count(&loading).Error
	if err == nil && loading > 0 {
		return fault.New(fault.Conflict, "%s is still being deleted.", deleted.Name).WithFix("Try again in a moment.")
	}
	return err
}

// connection returns the name of the connection of type upload, and creates that connection if needed.
func (s Service) connection(tx *gorm.DB) (name string, err error) {
	var connection models.Connection
	if err := tx.Where("type = ?", spec.Upload).Order("id").Limit(1).Find(&connection).Error; err != nil || connection.ID != 0 {
		return connection.Name, err
	}
	if name, err = freeName[models.Connection](tx, uploadsConnection); err != nil {
		return "", err
	}
	return name, s.app.Store.SaveConnection(tx, &connection, spec.Connection{Name: name, Type: spec.Upload})
}

func freeName[Row any](tx *gorm.DB, wanted string) (string, error) {
	for n, name := 2, wanted; ; n, name = n+1, fmt.Sprint(wanted, "-", n) {
		var taken int64
		if err := tx.Model(new(Row)).Where("lower(name) = ?", name).Count(&taken).Error; err != nil || taken == 0 {
			return name, err
		}
	}
}

// locate returns the path of an uploaded file, or an error if the file is not on this machine.
func (s Service) locate(upload models.Upload) (string, error) {
	if _, err := os.Stat(s.path(upload)); err != nil {
		here, _ := os.Hostname()
		return "", fault.New(fault.NotFound, "%s was uploaded to the machine %s, and is not in the data directory of this process on %s.", upload.Name, upload.Host, here).
			WithFix("With several servers or workers, an admin must give them one shared folder as uploads in each data directory.")
	}
	return s.path(upload), nil
}
