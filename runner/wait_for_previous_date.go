package runner

import (
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// longestCycle is how many days back to search for a job's previous date. A schedule for 29 February is due every four years.
const longestCycle = 4*365 + 1

func previousDateList(job *models.Job) waitList {
	return waitList{models.ForRecovery, fmt.Sprint("previous ", job.ID)}
}

// checkPrevious holds a run of a job with after_previous until the job's previous date has succeeded. This applies to manual runs
// too, because a running total that misses one day is wrong from then on.
func (d *dispatch) checkPrevious(job *models.Job, run *models.Run) (*blocker, error) {
	if !job.Spec.AfterPrevious || run.Task != engine.Sync || run.Attempt > 0 {
		return nil, nil
	}
	date, err := d.previousDate(job, run.BusinessDate)
	if err != nil {
		return nil, err
	}
	open, err := first[models.Run](d.syncs(job.ID).Select("id", "business_date").
		Where("business_date = ? AND status IN ?", date, models.Unfinished).Order("id DESC"))
	if open != nil || err != nil {
		return behind(open), err
	}
	// If the job has never succeeded, and has not tried the previous date, this run is its first and may go ahead.
	last, err := first[models.JobDay](d.tx.Where("job_id = ? AND business_date <= ?", job.ID, date).
		Where("business_date = ? OR status = ?", date, models.Succeeded).Order("business_date DESC"))
	previousSucceeded := last != nil && last.BusinessDate == date && last.Status == models.Succeeded
	if last == nil || previousSucceeded {
		return nil, err
	}
	reason := i18n.New("This job has not succeeded for its previous business date, %s.", date)
	return &blocker{
		waitList: previousDateList(job), skip: true, reason: i18n.New("%s This run goes ahead as soon as it succeeds.", reason),
	}, nil
}

// previousDate returns the last business date before the given one on which the job is due.
func (d *dispatch) previousDate(job *models.Job, date string) (string, error) {
	day, err := time.Parse(params.DateLayout, date)
	for due, tries := false, 0; !due && err == nil && tries < longestCycle; tries++ {
		day = day.AddDate(0, 0, -1)
		due, err = d.isDue(job, day.Format(params.DateLayout), map[int64]bool{})
	}
	return day.Format(params.DateLayout), err
}

// isDue reports whether a job is due on a business date, by its own schedule or else by those of its upstream jobs. A job with
// neither is due every day.
func (d *dispatch) isDue(job *models.Job, date string, seen map[int64]bool) (bool, error) {
	seen[job.ID] = true
	if job.Spec.Cron() != "" {
		return !scheduleOf(job).DueFor(date, time.Time{}).IsZero(), nil
	}
	upstreams, err := d.upstreams(job)
	for _, upstream := range upstreams {
		if seen[upstream.ID] {
			continue
		}
		if due, err := d.isDue(upstream, date, seen); due || err != nil {
			return due, err
		}
	}
	return len(upstreams) == 0, err
}

// notifyNextDate follows a success of a job with after_previous. It revives the next date's skipped run, and marks the later dates
// that have already succeeded as out of date.
func (d *dispatch) notifyNextDate(job *models.Job, run *models.Run) error {
	if !job.Spec.AfterPrevious || run.Status != models.Succeeded {
		return nil
	}
	var later []string
	err := d.tx.Model(&models.JobDay{}).Where("job_id = ? AND business_date > ?", job.ID, run.BusinessDate).
		Where("status = ? AND outdated_by = ''", models.Succeeded).Pluck("business_date", &later).Error
	for _, date := range later {
		err = errors.Join(err, d.updateDailyStatus(job, date))
	}
	held := func() *gorm.DB {
		return d.runs().Where("waits_for = ? AND wait_key = ?", models.ForRecovery, previousDateList(job).WaitKey)
	}
	next := held().Select("min(business_date)").Where("business_date > ?", run.BusinessDate)
	return errors.Join(err, d.reviveAll(held().Where("business_date = (?)", next)))
}

// reviveAll revives skipped runs. It takes each date's newest run first, so that the older runs of that date see it and stay
// skipped.
func (d *dispatch) reviveAll(skipped *gorm.DB) error {
	return each(skipped.Order("business_date, id DESC"), d.revive)
}

// earlierRanSince reports whether a job with after_previous has succeeded for an earlier date since a run began.
func (d *dispatch) earlierRanSince(job *models.Job, date string, run *models.Run) (bool, error) {
	if !job.Spec.AfterPrevious {
		return false, nil
	}
	return exists(d.syncs(job.ID).Where("business_date < ? AND status = ? AND finished_at > ?", date, models.Succeeded, run.StartedAt))
}
