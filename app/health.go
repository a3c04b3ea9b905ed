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

// flawOf says why a target cannot be relied on for a business date, however its runs ended. It is zero if it can.
func flawOf(job *models.Job, date string) i18n.Text {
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

func comparisonsOf(jobs *gorm.DB) (sum Comparisons, err error) {
	partial := jobs.Model(&models.Job{}).Where("partial").Session(&gorm.Session{})
	if err := partial.Count(&sum.Jobs).Error; err != nil || sum.Jobs == 0 {
		return sum, err
	}
	var oldest models.Job
	err = partial.Select("compared_at").Order("compared_at NULLS FIRST").Limit(1).Find(&oldest).Error
	sum.Oldest = oldest.Health.ComparedAt
	return sum, err
}

// targetHealths joins, by target key, the Health of the jobs that fill each of some tables. The worst counts.
func targetHealths(tx *gorm.DB, keys []string) (map[string]models.Health, error) {
	var jobs []models.Job
	err := tx.Select(append([]string{"target_key"}, models.HealthColumns...)).Where("target_key IN ?", keys).Find(&jobs).Error
	healths := map[string]models.Health{}
	for _, job := range jobs {
		own := job.Health
		if other, shared := healths[job.TargetKey]; shared {
			if own.Difference == nil {
				own.Difference, own.DifferenceRunID = other.Difference, other.DifferenceRunID
			}
			if other.ComparedAt == nil || own.ComparedAt != nil && other.ComparedAt.Before(*own.ComparedAt) {
				own.ComparedAt = other.ComparedAt
			}
			own.Partial, own.QuietChanges = own.Partial || other.Partial, own.QuietChanges+other.QuietChanges
			own.Lost = append(own.Lost, other.Lost...)
		}
		healths[job.TargetKey] = own
	}
	return healths, err
}

// Outdated says why a job's result for the last date that it loaded is out of date. It is zero if it is not.
func (s Jobs) Outdated(ctx context.Context, job models.Job) (i18n.Text, error) {
	if err := allow(ctx, models.Viewer); err != nil {
		return i18n.Text{}, err
	}
	return lastOutdated(s.app.db.Read(ctx), job)
}

func lastOutdated(tx *gorm.DB, job models.Job) (i18n.Text, error) {
	var day models.JobDay
	if len(job.Spec.After) == 0 && !job.Spec.AfterPrevious {
		return i18n.Text{}, nil
	}
	err := tx.Where("job_id = ? AND status = ?", job.ID, models.Succeeded).Order("business_date DESC").Limit(1).Find(&day).Error
	if err != nil || day.OutdatedBy == "" {
		return i18n.Text{}, err
	}
	return outdatedBy(day), nil
}
