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

// KnownDataProblem says why a target cannot be relied on for a business date, however its runs ended. It is zero if it can.
func KnownDataProblem(job *models.Job, date string) i18n.Text {
	switch health := job.Health; {
	case health.Difference != nil && differsOn(job, date):
		return *health.Difference
	case health.HasLost(date):
		return i18n.New("The partition of business date %s was dropped, and the source no longer has its rows.", date)
	}
	return i18n.Text{}
}

// differsOn reports whether a known difference bears on a date. Where each date has a partition of its own, an old
// snapshot that can no longer be repaired must not hold up the dates after it.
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

// Comparisons sums up the jobs whose runs can succeed without comparing every row.
type Comparisons struct {
	Jobs int64 `json:"jobs"`
	// Oldest is the time since which each of them has been compared in full. It is nil if one never has.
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

// Outdated says why a job's result for the last date that it loaded is out of date. It is zero if it is not.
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
