package uploads

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// lastUpload returns the definition of the latest upload to a table, which is zero if there was none.
func lastUpload(tx *gorm.DB, target models.Connection, table string) (spec.Job, error) {
	var job models.Job
	targetKey := models.TargetKey(target.Spec, table)
	err := app.UploadJobs(tx).Unscoped().Where("target_key = ?", targetKey).Order("id DESC").Limit(1).Find(&job).Error
	return job.Spec, err
}

// LastOfName returns the target to which a file with this name was recently uploaded, or the zero target if there is none.
func (s Service) LastOfName(ctx context.Context, name string) (target spec.Target, err error) {
	const recent = 200
	var versions []models.JobVersion
	jobIDs := app.UploadJobs(s.app.DB.Read(ctx)).Select("id")
	err = s.app.DB.Read(ctx).Where("job_id IN (?)", jobIDs).Order("created_at DESC").Limit(recent).Find(&versions).Error
	for _, version := range versions {
		if version.Spec.Source.Table == name {
			return version.Spec.Target, err
		}
	}
	return target, err
}

// WithLastSettings fills the empty settings of an upload's definition from the latest upload to the same table.
func (s Service) WithLastSettings(ctx context.Context, job spec.Job) (spec.Job, error) {
	target, err := models.ConnectionByName(s.app.DB.Read(ctx), job.Target.Connection)
	if err != nil {
		return job, app.AtPath("target.connection", err)
	}
	last, err := lastUpload(s.app.DB.Read(ctx), target, job.Target.Table)
	if job.Created.Column == "" && job.Target.Partition == "" {
		job.Created, job.PartitionBy = last.Created, last.PartitionBy
	}
	// The file type, separators, sheet and charset are not copied, because each file may have been saved differently. For
	// example, reading UTF-8 as GB18030 gives wrong characters and no error.
	own, earlier := &job.Source.Format, last.Source.Format
	own.NullMarker, own.DecimalMark = cmp.Or(own.NullMarker, earlier.NullMarker), cmp.Or(own.DecimalMark, earlier.DecimalMark)
	own.DateFormat, own.Timezone = cmp.Or(own.DateFormat, earlier.DateFormat), cmp.Or(own.Timezone, earlier.Timezone)
	own.Header = cmp.Or(own.Header, earlier.Header)
	own.NullPlaceholders, own.URLDecode = own.NullPlaceholders || earlier.NullPlaceholders, own.URLDecode || earlier.URLDecode
	if own.Type == "" && earlier.Pattern != "" {
		own.Type, own.Pattern = spec.Pattern, earlier.Pattern
	}
	job.MaxRejects = cmp.Or(job.MaxRejects, last.MaxRejects)
	return job, err
}
