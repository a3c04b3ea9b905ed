package runner

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// plannedTimes has, by job and date, the scheduled times of a backfill's runs.
type plannedTimes map[int64]map[string][]time.Time

func (p plannedTimes) add(jobID int64, date string, at ...time.Time) {
	if p[jobID] == nil {
		p[jobID] = map[string][]time.Time{}
	}
	p[jobID][date] = append(p[jobID][date], at...)
}

// planFollowers adds runs of the downstream jobs that are not paused, for the dates on which their upstream jobs are backfilled.
func (d *dispatch) planFollowers(jobs []*models.Job, planned []PlannedRun) ([]PlannedRun, error) {
	all, err := d.withDownstreams(slices.Clone(jobs), func(job *models.Job) bool { return !job.Paused })
	depths, depthsErr := Depths(d.tx)
	if err := cmp.Or(err, depthsErr); err != nil {
		return nil, err
	}
	slices.SortStableFunc(all, func(a, b *models.Job) int { return depths[a.ID] - depths[b.ID] })
	times := plannedTimes{}
	for _, run := range planned {
		times.add(run.JobID, run.BusinessDate, run.ScheduledAt)
	}
	for _, job := range slices.DeleteFunc(all, func(job *models.Job) bool { return job.Paused }) {
		own, err := d.planFollower(job, times)
		if err != nil {
			return nil, err
		}
		if planned = append(planned, own...); len(planned) > MaxBackfillRuns {
			return nil, errTooManyRuns()
		}
	}
	return planned, nil
}

// planFollower returns the runs of one downstream job, and adds their scheduled times to times.
func (d *dispatch) planFollower(job *models.Job, times plannedTimes) (planned []PlannedRun, err error) {
	upstreams, err := d.upstreams(job)
	if err != nil {
		return nil, err
	}
	above := map[string][]time.Time{}
	for _, upstream := range upstreams {
		for date, at := range times[upstream.ID] {
			above[date] = append(above[date], at...)
		}
	}
	for _, date := range slices.Sorted(maps.Keys(above)) {
		candidates, err := d.followerRuns(job, date, above[date])
		if err != nil {
			return nil, err
		}
		for _, run := range candidates {
			if slices.ContainsFunc(times[job.ID][date], func(at time.Time) bool { return sameDataSlice(job, at, run.ScheduledAt) }) {
				continue
			}
			wanted, err := d.canFollow(job, upstreams, run, times)
			if err != nil {
				return nil, err
			}
			if wanted {
				run.Follower = true
				planned = append(planned, run)
				times.add(job.ID, date, run.ScheduledAt)
			}
		}
	}
	return planned, nil
}

// followerRuns returns a downstream job's candidate runs for one date. A job with a schedule runs at those of its own times that
// have passed. A job without one runs at its upstream jobs' times, which are given in above.
func (d *dispatch) followerRuns(job *models.Job, date string, above []time.Time) ([]PlannedRun, error) {
	own, err := d.planDates(job, []string{date}, models.AllDates)
	if err != nil || len(own) == 0 {
		return nil, err
	}
	if !follows(job) {
		return slices.DeleteFunc(own, func(run PlannedRun) bool {
			return !scheduleOf(job).has(run.ScheduledAt) || run.ScheduledAt.After(d.now)
		}), nil
	}
	runs := slices.Repeat(own[:1], len(above))
	slices.SortFunc(above, time.Time.Compare)
	for i := 0; i < len(above) && err == nil; i++ {
		runs[i].ScheduledAt, err = timeAfter(job, date, above[i])
	}
	return runs, err
}

// canFollow rejects a downstream run that would append rows twice, overwrite newer rows with older ones, or wait for an upstream
// job that is not going to succeed.
func (d *dispatch) canFollow(job *models.Job, upstreams []*models.Job, plan PlannedRun, times plannedTimes) (bool, error) {
	run := newRun(job, models.ByUpstream, plan.ScheduledAt)
	run.CreatedAt, run.Early = d.now, !d.hasEnded(job, run.BusinessDate)
	repeats, repeatsErr := d.repeatsAppend(job, run)
	stale, staleErr := d.isSuperseded(job, run)
	appendsTooEarly := run.Early && duplicatesOnRerun(job)
	if err := cmp.Or(repeatsErr, staleErr); repeats || stale || appendsTooEarly || err != nil {
		return false, err
	}
	if job.Spec.Mode == spec.History {
		// A history table cannot go back in time, so the engine refuses a date before the last one that was loaded.
		later := d.syncs(job.ID).Where("status = ? AND business_date > ?", models.Succeeded, run.BusinessDate)
		if passed, err := exists(later); passed || err != nil {
			return false, err
		}
	}
	known := map[int64]upstreamStatus{}
	for _, upstream := range upstreams {
		if len(times[upstream.ID][run.BusinessDate]) > 0 {
			continue
		}
		if state, err := d.statusOf(upstream, run, known); state > upstreamPending || err != nil {
			return false, err
		}
	}
	return true, nil
}
