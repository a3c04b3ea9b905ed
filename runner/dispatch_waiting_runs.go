package runner

import (
	"context"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/models"
)

// dispatch makes the changes to runs of one database transaction.
//
// Every waiting run is in one wait list, named for what the run waits for. A change wakes the lists that it may have unblocked,
// and only those lists are rechecked before the commit. So the cost of a change does not grow with the number of waiting runs.
type dispatch struct {
	runner *Runner
	tx     *gorm.DB
	now    time.Time

	// woken has the wait lists to recheck, in order. isWoken is the same lists as a set.
	woken    []waitList
	isWoken  map[waitList]bool
	finished []models.Run
	made     int

	jobs        map[int64]*models.Job
	connections map[int64]*models.Connection
	// holders caches the queued and running runs. It is nil until it is first needed.
	holders []holder
}

// waitList identifies the runs that wait for the same thing, such as the target table with a given key.
type waitList struct {
	WaitsFor models.Wait
	WaitKey  string
}

func waitListFor(kind models.Wait, id int64) waitList {
	return waitList{kind, strconv.FormatInt(id, 10)}
}

// within makes a change in the caller's transaction, and dispatches the runs that the change unblocks.
func (r *Runner) within(tx *gorm.DB, change func(*dispatch) error) error {
	d := &dispatch{
		runner: r, tx: tx, now: r.Now(), isWoken: map[waitList]bool{}, jobs: map[int64]*models.Job{},
		connections: map[int64]*models.Connection{},
	}
	if err := change(d); err != nil {
		return err
	}
	for len(d.woken) > 0 {
		next := d.woken[0]
		d.woken, d.isWoken[next] = d.woken[1:], false
		if err := d.recheck(next); err != nil {
			return err
		}
	}
	return d.callHooks()
}

func (r *Runner) transact(ctx context.Context, change func(*dispatch) error) error {
	return r.db.Tx(ctx, func(tx *gorm.DB) error { return r.within(tx, change) })
}

// wake marks a wait list to be rechecked before the transaction commits.
func (d *dispatch) wake(l waitList) {
	if !d.isWoken[l] {
		d.woken, d.isWoken[l] = append(d.woken, l), true
	}
}

func (d *dispatch) waitingIn(l waitList) *gorm.DB {
	return d.runs().Where("waits_for = ? AND wait_key = ?", l.WaitsFor, l.WaitKey).Order("priority, id")
}

// recheck tries to admit the runs in a wait list. If they all wait for one limited resource, it stops at the first run that cannot
// have it.
func (d *dispatch) recheck(l waitList) error {
	if l.WaitsFor == models.ForDispatch {
		// Dispatching thousands of runs in one transaction would block every other writer. Advance dispatches the rest.
		return d.admitAll(d.waitingIn(l).Limit(runsPerTransaction))
	}
	if l.WaitsFor != models.ForTarget && l.WaitsFor != models.ForSource && l.WaitsFor != models.ForBackfill {
		return d.admitAll(d.waitingIn(l))
	}
	for {
		head, err := first[models.Run](d.waitingIn(l))
		if head == nil {
			return err
		}
		if err := d.admit(head); err != nil || (waitList{head.WaitsFor, head.WaitKey}) == l {
			return err
		}
	}
}

// dispatchRest dispatches, in several short transactions, the runs that were too many for the transaction that created them.
func (r *Runner) dispatchRest(ctx context.Context) error {
	for {
		head, err := first[waitList](r.db.Read(ctx).Model(&models.Run{}).Where("waits_for = ?", models.ForDispatch))
		if head == nil {
			return err
		}
		if err := r.transact(ctx, func(d *dispatch) error { d.wake(*head); return nil }); err != nil {
			return err
		}
	}
}

func (d *dispatch) admitAll(query *gorm.DB) error {
	return each(query, d.admit)
}

// each calls do for every row of a query, after all have been read.
func each[T any](query *gorm.DB, do func(*T) error) error {
	var rows []T
	if err := query.Find(&rows).Error; err != nil {
		return err
	}
	for i := range rows {
		if err := do(&rows[i]); err != nil {
			return err
		}
	}
	return nil
}

func newRun(job *models.Job, trigger models.Trigger, at time.Time) *models.Run {
	at = at.In(job.Zone())
	return &models.Run{
		JobID: job.ID, JobVersion: job.Version, MigrationID: job.MigrationID, SourceID: job.SourceID, TargetKey: job.TargetKey,
		Task: engine.Sync, Trigger: trigger, BusinessDate: params.BusinessDate(at), ScheduledAt: at, Priority: usualPriority,
	}
}

// add stores a new run, to be dispatched before the transaction commits.
func (d *dispatch) add(run *models.Run) (err error) {
	d.made++
	run.CreatedAt = d.now
	if run.Priority != backfillPriority {
		if run.Priority, err = d.priorityOf(run.JobID); err != nil {
			return err
		}
	}
	d.markForDispatch(run)
	if err := d.tx.Create(run).Error; err != nil || run.BackfillID != nil {
		return err
	}
	return d.markLast(run)
}

// markForDispatch puts a run in the wait list of runs to be dispatched. There is one such list for each source, so that the first
// of many new runs can count the others with which it must share the source's connections.
func (d *dispatch) markForDispatch(run *models.Run) {
	l := waitList{WaitsFor: models.ForDispatch}
	if run.SourceID != nil {
		l = waitListFor(models.ForDispatch, *run.SourceID)
	}
	run.Status, run.WaitsFor, run.WaitKey, run.RetryAt, run.FinishedAt = models.Waiting, l.WaitsFor, l.WaitKey, nil, nil
	d.wake(l)
}

// save stores a run's status and what it waits for or holds, and any further columns that are named.
func (d *dispatch) save(run *models.Run, more ...string) error {
	columns := append(more, "status", "waits_for", "wait_key", "reason", "notes", "retry_at", "target_key", "source_id", "peer_ids",
		"connections", "delivery_id", "lease_until", "finished_at")
	return d.tx.Model(run).Select(columns).UpdateColumns(run).Error
}

func (d *dispatch) markLast(run *models.Run) error {
	if run.Task != engine.Sync {
		return nil
	}
	return d.jobRow(run.JobID).UpdateColumn("last_run_id", run.ID).Error
}

func (d *dispatch) runs() *gorm.DB { return d.tx.Model(&models.Run{}) }

func (d *dispatch) syncs(jobID int64) *gorm.DB {
	return d.runs().Where("job_id = ? AND task = ?", jobID, engine.Sync)
}

// syncsFor selects the syncs of a job that the given run may depend on. An early sync, which ran before its business date had
// ended, counts only if the given run is early too.
func (d *dispatch) syncsFor(run *models.Run, job *models.Job) *gorm.DB {
	if run.Early {
		return d.syncs(job.ID)
	}
	return d.syncs(job.ID).Scopes(models.StandingForTheirDates(job))
}

func (d *dispatch) jobRow(id int64) *gorm.DB {
	return d.tx.Unscoped().Model(&models.Job{}).Where("id = ?", id)
}

// job returns a job with its connections, even if the job is being deleted. The job's state is not loaded, because it can be
// large.
func (d *dispatch) job(id int64) (*models.Job, error) {
	if job, ok := d.jobs[id]; ok {
		return job, nil
	}
	job, err := models.Take[models.Job](d.jobRow(id).Omit("state"), "This job does not exist, or has been deleted.")
	if err == nil && job.SourceID != nil {
		job.Source, err = d.connection(*job.SourceID)
	}
	if err == nil {
		job.Target, err = d.connection(job.TargetID)
	}
	if err != nil {
		return nil, err
	}
	d.jobs[id] = &job
	return &job, nil
}

func (d *dispatch) connection(id int64) (*models.Connection, error) {
	if connection, ok := d.connections[id]; ok {
		return connection, nil
	}
	var connection models.Connection
	if err := d.tx.Take(&connection, id).Error; err != nil {
		return nil, err
	}
	d.connections[id] = &connection
	return &connection, nil
}

// upstreams returns the jobs that a job runs after.
func (d *dispatch) upstreams(job *models.Job) ([]*models.Job, error) {
	if len(job.Spec.After) == 0 {
		return nil, nil
	}
	return d.linked("job_id", "upstream_id", job.ID)
}

// downstreams returns the jobs that run after a job.
func (d *dispatch) downstreams(job *models.Job) ([]*models.Job, error) {
	return d.linked("upstream_id", "job_id", job.ID)
}

func (d *dispatch) linked(from, to string, id int64) ([]*models.Job, error) {
	var ids []int64
	if err := d.tx.Model(&models.Dependency{}).Where(from+" = ?", id).Order(to).Pluck(to, &ids).Error; err != nil {
		return nil, err
	}
	return d.allJobs(ids)
}

// allJobs returns the jobs with the given ids, without duplicates or deleted jobs.
func (d *dispatch) allJobs(ids []int64) ([]*models.Job, error) {
	var jobs []*models.Job
	seen := map[int64]bool{}
	for _, id := range ids {
		job, err := d.job(id)
		if err != nil {
			return nil, err
		}
		if !seen[id] && !job.DeletedAt.Valid {
			jobs, seen[id] = append(jobs, job), true
		}
	}
	return jobs, nil
}

// withDownstreams returns the given jobs and all their direct and indirect downstream jobs. It does not go past a job for which
// keep is false.
func (d *dispatch) withDownstreams(jobs []*models.Job, keep func(*models.Job) bool) ([]*models.Job, error) {
	seen := map[int64]bool{}
	for _, job := range jobs {
		seen[job.ID] = true
	}
	for i := 0; i < len(jobs); i++ {
		next, err := d.downstreams(jobs[i])
		if err != nil {
			return nil, err
		}
		for _, job := range next {
			if !seen[job.ID] && keep(job) {
				jobs, seen[job.ID] = append(jobs, job), true
			}
		}
	}
	return jobs, nil
}
