package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// KnownDataProblem says why a job's target is wrong for a business date even if the date's run succeeded: the target is known to
// differ from the source, or the date's partition is lost. It returns the zero text if there is no such problem.
func KnownDataProblem(job *models.Job, date string) i18n.Text {
	switch health := job.Health; {
	case health.Difference != nil && differsOn(job, date):
		return *health.Difference
	case health.HasLost(date):
		return i18n.New("The partition of business date %s was dropped, and the source no longer has its rows.", date)
	}
	return i18n.Text{}
}

// differsOn reports whether a job's known difference affects a business date. If each date has its own partition, only the dates
// of the differing partitions are affected, so that an old snapshot which cannot be repaired does not block later dates.
func differsOn(job *models.Job, date string) bool {
	if !params.Varies(job.Spec.Target.Partition, job.Spec.Params) {
		return true
	}
	at, err := runner.ScheduleOf(job.Spec, job.Zone()).TimeFor(date)
	if err != nil {
		return true
	}
	filled, _ := params.Expand(job.Spec.Target.Partition, job.Spec.Params, at.In(job.Zone()))
	partition, err := spec.ParsePartition(filled)
	isOfDate := func(name string) bool { return name == publish.NameOf(partition) || strings.Contains(name, date) }
	return err != nil || slices.ContainsFunc(job.Health.Differing, isOfDate)
}

// Comparisons summarises the jobs whose runs can succeed without comparing every row with the source.
type Comparisons struct {
	Jobs int64 `json:"jobs"`
	// Oldest is the earliest of these jobs' last full comparisons. It is nil if one of the jobs has never had a full comparison.
	Oldest *time.Time `json:"oldest,omitempty"`
}

func ComparisonsOf(jobs *gorm.DB) (sum Comparisons, err error) {
	partial := jobs.Model(&models.Job{}).Where("partial").Session(&gorm.Session{})
	if err := partial.Count(&sum.Jobs).Error; err != nil || sum.Jobs == 0 {
		return sum, err
	}
	var oldest models.Job
	err = partial.Select("compared_at").Order("compared_at NULLS FIRST").Limit(1).Find(&oldest).Error
	sum.Oldest = oldest.Health.ComparedAt
	return sum, err
}

// Outdated says why the result of a job's latest loaded date is out of date, for example because an upstream job ran again. It
// returns the zero text if the result is current.
func (s Jobs) Outdated(ctx context.Context, job models.Job) (i18n.Text, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return i18n.Text{}, err
	}
	return LastOutdated(s.app.DB.Read(ctx), job)
}

func LastOutdated(tx *gorm.DB, job models.Job) (i18n.Text, error) {
	var day models.JobDay
	if len(job.Spec.After) == 0 && !job.Spec.AfterPrevious {
		return i18n.Text{}, nil
	}
	err := tx.Where("job_id = ? AND status = ?", job.ID, models.Succeeded).Order("business_date DESC").Limit(1).Find(&day).Error
	if err != nil || day.OutdatedBy == "" {
		return i18n.Text{}, err
	}
	return OutdatedReason(day), nil
}

func OutdatedReason(day models.JobDay) i18n.Text {
	if day.OutdatedBy == models.EarlierDate {
		return i18n.New("Its result for business date %s is out of date, because it has since run an earlier date.", day.BusinessDate)
	}
	return i18n.New("The upstream job %s ran again for business date %s after this job had begun, so this job's result is out of date.", day.OutdatedBy, day.BusinessDate)
}
