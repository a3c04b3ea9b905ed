package runner

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// standing is what an upstream job has done for a run's business date, from best to worst.
type standing int

const (
	// notDue is a date that the upstream's schedule leaves out, as a weekly one does.
	notDue standing = iota
	done
	// coming will be settled without anyone's help.
	coming
	// absent has not run, and nothing will start it.
	absent
	// failedBefore had failed by the time that the run was made, and failedSince failed while the run waited.
	failedBefore
	failedSince
)

// checkUpstreams holds a run until its upstream jobs have succeeded, and skips it if one will not. A run that a person
// asked for waits only for runs that exist, and goes ahead with a note despite what was already so when they asked.
func (d *dispatch) checkUpstreams(job *models.Job, run *models.Run) (*obstacle, error) {
	if run.Task != engine.Sync || run.Attempt > 0 {
		return nil, nil
	}
	upstreams, err := d.upstreams(job)
	if err != nil {
		return nil, err
	}
	var wait *obstacle
	known := map[int64]standing{}
	for _, upstream := range upstreams {
		state, err := d.standingOf(upstream, run, known)
		switch {
		case err != nil:
			return nil, err
		case state == coming:
			// The last is likely to end last, which spares a look at all the others each time that one of them ends.
			wait = &obstacle{
				line:   lineFor(models.ForUpstream, upstream.ID),
				reason: i18n.New("Waiting for %s to succeed for business date %s.", upstream.Name, run.BusinessDate),
			}
		case state > coming && automatic(run):
			return &obstacle{line: lineFor(models.ForRecovery, upstream.ID), skip: true,
				reason: i18n.New("%s This run goes ahead as soon as it succeeds.", lack(upstream, run, state))}, nil
		case state == failedSince:
			return &obstacle{skip: true, reason: lack(upstream, run, state)}, nil
		}
	}
	if wait == nil {
		noteLacks(run, upstreams, known)
	}
	return wait, nil
}

// maxLackNotes keeps a run after a large migration from listing every table.
const maxLackNotes = 20

func noteLacks(run *models.Run, upstreams []*models.Job, known map[int64]standing) {
	for _, upstream := range upstreams {
		if len(run.Notes) >= maxLackNotes {
			return
		}
		note := i18n.New("%s This run was asked for by hand, so it goes ahead.", lack(upstream, run, known[upstream.ID]))
		if known[upstream.ID] > coming && !slices.ContainsFunc(run.Notes, func(t i18n.Text) bool { return t.String() == note.String() }) {
			run.Notes = append(run.Notes, note)
		}
	}
}

func lack(upstream *models.Job, run *models.Run, state standing) i18n.Text {
	switch {
	case state != absent:
		return i18n.New("The upstream job %s did not succeed for business date %s.", upstream.Name, run.BusinessDate)
	case upstream.Paused:
		return i18n.New("The upstream job %s is paused, and has not run for business date %s.", upstream.Name, run.BusinessDate)
	}
	return i18n.New("The upstream job %s has not run for business date %s, and nothing is due to start it.", upstream.Name, run.BusinessDate)
}

// standingOf remembers its answers in known, since paths through the dependencies may join.
func (d *dispatch) standingOf(upstream *models.Job, run *models.Run, known map[int64]standing) (standing, error) {
	if state, ok := known[upstream.ID]; ok {
		return state, nil
	}
	state, err := d.standingByRuns(upstream, run)
	if err == nil && follows(upstream) && automatic(run) && state != coming {
		state, err = d.standingOfFollower(upstream, run, state, known)
	}
	if err == nil && state == done {
		var isBroken bool
		if isBroken, err = d.streamFailsCheck(upstream); isBroken {
			state = failedBefore
		}
	}
	known[upstream.ID] = state
	return state, err
}

// standingOfFollower looks further up, because a job without a schedule has no run until its own upstreams succeed.
func (d *dispatch) standingOfFollower(follower *models.Job, run *models.Run, own standing, known map[int64]standing) (standing, error) {
	upstreams, err := d.upstreams(follower)
	if err != nil {
		return own, err
	}
	worst := notDue
	for _, upstream := range upstreams {
		state, err := d.standingOf(upstream, run, known)
		if err != nil {
			return own, err
		}
		worst = max(worst, state)
	}
	if worst == coming || worst == notDue && own == absent {
		return worst, nil
	}
	return own, nil
}

// standingByRuns goes by the upstream's last run for the date. Of an upstream that runs many times a day, only the times
// up to the run's own count, or else the day's first.
func (d *dispatch) standingByRuns(upstream *models.Job, run *models.Run) (standing, error) {
	due := scheduleOf(upstream).DueFor(run.BusinessDate, run.ScheduledAt)
	counted := d.syncsFor(run, upstream).Scopes(dueBy(due)).Select("status", "triggered_by", "backfill_id", "scheduled_at", "finished_at").
		Where("business_date = ?", run.BusinessDate)
	var runs []models.Run
	if err := counted.Order("id").Find(&runs).Error; err != nil {
		return absent, err
	}
	if slices.ContainsFunc(runs, func(r models.Run) bool { return !r.Status.Finished() }) {
		return coming, nil
	}
	last := decisive(runs)
	if last != nil && breaksChain(runs[len(runs)-1], run) {
		return failedSince, nil
	}
	current := last != nil && !last.ScheduledAt.Before(due)
	switch {
	case current && last.Status == models.Succeeded:
		return done, nil
	case !due.IsZero() && upstream.NextDueAt != nil && !upstream.NextDueAt.After(due) && automatic(run):
		return coming, nil
	case last != nil && last.Status == models.Succeeded && !upstream.Paused:
		return done, nil
	case last == nil && due.IsZero() && upstream.Spec.Cron() != "":
		return notDue, nil
	}
	if state, err := d.standingByLaterRuns(upstream, run, due); state != absent || err != nil {
		return state, err
	}
	switch {
	case last == nil || last.Status == models.Succeeded:
		return absent, nil
	case endedSince(*last, run):
		return failedSince, nil
	}
	return failedBefore, nil
}

// dueBy makes a query of runs leave out those that the schedule made for a time after due, unless that is zero.
func dueBy(due time.Time) func(*gorm.DB) *gorm.DB {
	return func(tx *gorm.DB) *gorm.DB {
		if due.IsZero() {
			return tx
		}
		return tx.Where("triggered_by <> ? OR scheduled_at <= ?", models.BySchedule, due)
	}
}

// breaksChain reports whether an upstream run has come to nothing, where both runs were asked for or are of one backfill.
// What succeeded before it then does not count.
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
	return upstream.FinishedAt.After(run.CreatedAt) || upstream.FinishedAt.Equal(run.CreatedAt) && run.WaitsFor == models.ForUpstream
}

// decisive returns the last run, passing over one that was skipped or cancelled as a repeat of a success.
func decisive(runs []models.Run) *models.Run {
	var last *models.Run
	for i, run := range runs {
		unneeded := run.Status == models.Skipped || run.Status == models.Cancelled
		if !unneeded || last == nil || last.Status != models.Succeeded || last.ScheduledAt.Before(run.ScheduledAt) {
			last = &runs[i]
		}
	}
	return last
}

// standingByLaterRuns lets a later run stand for the date's own, where one run catches up.
func (d *dispatch) standingByLaterRuns(upstream *models.Job, run *models.Run, due time.Time) (standing, error) {
	if !catchesUp(upstream.Spec) {
		return absent, nil
	}
	later := func(statuses ...models.Status) *gorm.DB {
		if due.IsZero() {
			return d.syncsFor(run, upstream).Where("status IN ? AND business_date > ?", statuses, run.BusinessDate)
		}
		return d.syncsFor(run, upstream).Where("status IN ? AND scheduled_at > ?", statuses, due)
	}
	if found, err := exists(later(models.Succeeded)); found || err != nil {
		return done, err
	}
	if found, err := exists(later(models.Unfinished...)); found || err != nil {
		return coming, err
	}
	return absent, nil
}
