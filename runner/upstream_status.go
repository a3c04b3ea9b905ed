package runner

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// upstreamStatus is how an upstream job stands for a run's business date. The values are ordered from best to worst.
type upstreamStatus int

const (
	// upstreamNotDue means that the upstream job's schedule leaves the date out, as a weekly schedule does.
	upstreamNotDue upstreamStatus = iota
	upstreamSucceeded
	// upstreamPending means that the upstream run is unfinished, or that the schedule is still going to start it.
	upstreamPending
	// upstreamNotRun means that the upstream job has not run for the date, and nothing will start it.
	upstreamNotRun
	// upstreamFailedBefore means that the upstream run had failed before the downstream run was created. upstreamFailedSince means
	// that it failed while the downstream run waited.
	upstreamFailedBefore
	upstreamFailedSince
)

// checkUpstreams holds a run until its upstream jobs have succeeded, and skips the run if one of them will not. A manual run waits
// only for upstream runs that exist. If an upstream job had already failed or not run when the person asked, the manual run goes
// ahead with a note.
func (d *dispatch) checkUpstreams(job *models.Job, run *models.Run) (*blocker, error) {
	if run.Task != engine.Sync || run.Attempt > 0 {
		return nil, nil
	}
	upstreams, err := d.upstreams(job)
	if err != nil {
		return nil, err
	}
	var wait *blocker
	known := map[int64]upstreamStatus{}
	for _, upstream := range upstreams {
		state, err := d.statusOf(upstream, run, known)
		switch {
		case err != nil:
			return nil, err
		case state == upstreamPending:
			// Wait for the last pending job, which is likely to finish last. This saves rechecking all the upstream jobs each time
			// that one of them finishes.
			wait = &blocker{
				waitList: waitListFor(models.ForUpstream, upstream.ID),
				reason:   i18n.New("Waiting for %s to succeed for business date %s.", upstream.Name, run.BusinessDate),
			}
		case state > upstreamPending && automatic(run):
			return &blocker{waitList: waitListFor(models.ForRecovery, upstream.ID), skip: true,
				reason: i18n.New("%s This run goes ahead as soon as it succeeds.", upstreamProblem(upstream, run, state))}, nil
		case state == upstreamFailedSince:
			return &blocker{skip: true, reason: upstreamProblem(upstream, run, state)}, nil
		}
	}
	if wait == nil {
		noteUpstreamProblems(run, upstreams, known)
	}
	return wait, nil
}

// maxUpstreamNotes keeps a run that depends on a large migration from getting a note for every table.
const maxUpstreamNotes = 20

func noteUpstreamProblems(run *models.Run, upstreams []*models.Job, known map[int64]upstreamStatus) {
	for _, upstream := range upstreams {
		if len(run.Notes) >= maxUpstreamNotes {
			return
		}
		note := i18n.New("%s This run was asked for by hand, so it goes ahead.", upstreamProblem(upstream, run, known[upstream.ID]))
		noted := slices.ContainsFunc(run.Notes, func(t i18n.Text) bool { return t.String() == note.String() })
		if known[upstream.ID] > upstreamPending && !noted {
			run.Notes = append(run.Notes, note)
		}
	}
}

func upstreamProblem(upstream *models.Job, run *models.Run, state upstreamStatus) i18n.Text {
	switch {
	case state != upstreamNotRun:
		return i18n.New("The upstream job %s did not succeed for business date %s.", upstream.Name, run.BusinessDate)
	case upstream.Paused:
		return i18n.New("The upstream job %s is paused, and has not run for business date %s.", upstream.Name, run.BusinessDate)
	}
	return i18n.New("The upstream job %s has not run for business date %s, and nothing is due to start it.", upstream.Name, run.BusinessDate)
}

// statusOf returns how an upstream job stands for a run. It caches its answers in known, because several paths through the
// dependencies may lead to the same job.
func (d *dispatch) statusOf(upstream *models.Job, run *models.Run, known map[int64]upstreamStatus) (upstreamStatus, error) {
	if state, ok := known[upstream.ID]; ok {
		return state, nil
	}
	state, err := d.statusByRuns(upstream, run)
	if err == nil && follows(upstream) && automatic(run) && state != upstreamPending {
		state, err = d.statusOfFollower(upstream, run, state, known)
	}
	if err == nil && state == upstreamSucceeded {
		var isBroken bool
		if isBroken, err = d.streamFailsCheck(upstream); isBroken {
			state = upstreamFailedBefore
		}
	}
	known[upstream.ID] = state
	return state, err
}

// statusOfFollower is for an upstream job without a schedule. Such a job has no run until its own upstream jobs succeed, so their
// status counts too.
func (d *dispatch) statusOfFollower(
	follower *models.Job, run *models.Run, own upstreamStatus, known map[int64]upstreamStatus,
) (upstreamStatus, error) {
	upstreams, err := d.upstreams(follower)
	if err != nil {
		return own, err
	}
	worst := upstreamNotDue
	for _, upstream := range upstreams {
		state, err := d.statusOf(upstream, run, known)
		if err != nil {
			return own, err
		}
		worst = max(worst, state)
	}
	neverStarted := worst == upstreamNotDue && own == upstreamNotRun
	if worst == upstreamPending || neverStarted {
		return worst, nil
	}
	return own, nil
}

// statusByRuns judges an upstream job by its last run for the business date. If the upstream job runs many times a day, only its
// scheduled times up to the downstream run's time count, or else its first time of the day.
func (d *dispatch) statusByRuns(upstream *models.Job, run *models.Run) (upstreamStatus, error) {
	due := scheduleOf(upstream).DueFor(run.BusinessDate, run.ScheduledAt)
	counted := d.syncsFor(run, upstream).Scopes(dueBy(due)).Select("status", "triggered_by", "backfill_id", "scheduled_at", "finished_at").
		Where("business_date = ?", run.BusinessDate)
	var runs []models.Run
	if err := counted.Order("id").Find(&runs).Error; err != nil {
		return upstreamNotRun, err
	}
	if slices.ContainsFunc(runs, func(r models.Run) bool { return !r.Status.Finished() }) {
		return upstreamPending, nil
	}
	last := decidingRun(runs)
	if last != nil && breaksChain(runs[len(runs)-1], run) {
		return upstreamFailedSince, nil
	}
	current := last != nil && !last.ScheduledAt.Before(due)
	switch {
	case current && last.Status == models.Succeeded:
		return upstreamSucceeded, nil
	case !due.IsZero() && upstream.NextDueAt != nil && !upstream.NextDueAt.After(due) && automatic(run):
		return upstreamPending, nil
	case last != nil && last.Status == models.Succeeded && !upstream.Paused:
		return upstreamSucceeded, nil
	case last == nil && due.IsZero() && upstream.Spec.Cron() != "":
		return upstreamNotDue, nil
	}
	if state, err := d.statusByLaterRuns(upstream, run, due); state != upstreamNotRun || err != nil {
		return state, err
	}
	switch {
	case last == nil || last.Status == models.Succeeded:
		return upstreamNotRun, nil
	case endedSince(*last, run):
		return upstreamFailedSince, nil
	}
	return upstreamFailedBefore, nil
}

// dueBy returns a scope that leaves out the scheduled runs for times after due. If due is zero, it leaves out nothing.
func dueBy(due time.Time) func(*gorm.DB) *gorm.DB {
	return func(tx *gorm.DB) *gorm.DB {
		if due.IsZero() {
			return tx
		}
		return tx.Where("triggered_by <> ? OR scheduled_at <= ?", models.BySchedule, due)
	}
}

// breaksChain reports whether an upstream run has ended without success, where it and the downstream run were both started by hand
// or belong to one backfill. An earlier success of the upstream job then does not count.
func breaksChain(upstream models.Run, run *models.Run) bool {
	if upstream.Status == models.Succeeded {
		return false
	}
	if automatic(run) {
		return run.BackfillID != nil && upstream.BackfillID != nil && *run.BackfillID == *upstream.BackfillID
	}
	return !automatic(&upstream) && endedSince(upstream, run)
}

func endedSince(upstream models.Run, run *models.Run) bool {
	if upstream.FinishedAt.Equal(run.CreatedAt) {
		return run.WaitsFor == models.ForUpstream
	}
	return upstream.FinishedAt.After(run.CreatedAt)
}

// decidingRun returns the last of the runs, but ignores a skipped or cancelled run that would only have repeated a success.
func decidingRun(runs []models.Run) *models.Run {
	var last *models.Run
	for i, run := range runs {
		unneeded := run.Status == models.Skipped || run.Status == models.Cancelled
		if !unneeded || last == nil || last.Status != models.Succeeded || last.ScheduledAt.Before(run.ScheduledAt) {
			last = &runs[i]
		}
	}
	return last
}

// statusByLaterRuns lets a run for a later date stand in for a missing one, if the upstream job catches up in one run, as a merge
// does.
func (d *dispatch) statusByLaterRuns(upstream *models.Job, run *models.Run, due time.Time) (upstreamStatus, error) {
	if !catchesUp(upstream.Spec) {
		return upstreamNotRun, nil
	}
	later := func(statuses ...models.Status) *gorm.DB {
		if due.IsZero() {
			return d.syncsFor(run, upstream).Where("status IN ? AND business_date > ?", statuses, run.BusinessDate)
		}
		return d.syncsFor(run, upstream).Where("status IN ? AND scheduled_at > ?", statuses, due)
	}
	if found, err := exists(later(models.Succeeded)); found || err != nil {
		return upstreamSucceeded, err
	}
	if found, err := exists(later(models.Unfinished...)); found || err != nil {
		return upstreamPending, err
	}
	return upstreamNotRun, nil
}
