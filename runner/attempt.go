package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// attempt is one try at a run, by the worker that holds the run's lease. run and job are snapshots from when the attempt began.
type attempt struct {
	runner   *Runner
	run      models.Run
	job      models.Job
	recorder *recorder
	// lease is fenced by the attempt number, which rises each time that a worker claims the run.
	lease lease
	// lastChange is the id of the newest models.StreamChange that this attempt loads. It is nil if the attempt loads no stream
	// changes.
	lastChange *int64
	// interrupt ends the attempt's context.
	interrupt context.CancelCauseFunc
}

var (
	errTimeLimit = errors.New("time limit reached")
	errCancelled = errors.New("cancelled")
)

// work starts a run that the queue delivered to this process. It returns when the attempt has ended, or has given up its slot to
// wait for MaxCompute. Until then, cancelling the run ends the delivery context, which interrupts the attempt.
func (r *Runner) work(delivery context.Context, runID, deliveryID int64) error {
	ctx, interrupt := context.WithCancelCause(r.working)
	a, err := r.claim(context.WithoutCancel(ctx), runID, deliveryID, interrupt)
	if a == nil {
		interrupt(nil)
		return err
	}
	defer context.AfterFunc(delivery, func() { interrupt(context.Cause(delivery)) })()
	host, ended := &attemptHost{attempt: a, hasSource: true, detached: make(chan struct{})}, make(chan struct{})
	r.background.Go(func() {
		defer close(ended)
		defer interrupt(nil)
		defer r.held.CompareAndDelete(runID, a)
		defer host.releaseAll()
		if err := a.executeAndStore(ctx, host); err != nil {
			r.Logger.Error("the end of an attempt could not be stored, so its lease will expire", "run", runID, "error", err)
		}
	})
	select {
	case <-ended:
	case <-host.detached:
	}
	return nil
}

func (a *attempt) executeAndStore(ctx context.Context, host *attemptHost) error {
	r := a.runner
	ctx, stopRenewing := a.lease.keepAlive(ctx, a.interruptIfCancelled)
	defer stopRenewing()
	limited, cancel := context.WithTimeoutCause(ctx, time.Duration(a.job.Spec.WithDefaults().Timeout), errTimeLimit)
	defer cancel()

	stopFlushing := a.flushOften(context.WithoutCancel(ctx))
	var end outcome
	end.err = r.catchPanic(func() (err error) {
		if err = host.Resume(limited, true); err == nil {
			end.result, err = a.execute(limited, host)
		}
		return err
	})
	end.stopped = context.Cause(limited)
	stopFlushing()
	return a.finish(context.WithoutCancel(ctx), end)
}

// claim takes the lease of a queued run. It returns nil if the delivery is out of date, such as after the run was cancelled.
func (r *Runner) claim(ctx context.Context, runID, deliveryID int64, interrupt context.CancelCauseFunc) (*attempt, error) {
	var a *attempt
	err := r.transact(ctx, func(d *dispatch) error {
		run, err := first[models.Run](d.runs().Where("id = ? AND status = ? AND delivery_id = ?", runID, models.Queued, deliveryID))
		if run == nil {
			return err
		}
		job, err := d.job(run.JobID)
		if err != nil {
			return err
		}
		if job.TargetKey != run.TargetKey || !slices.Equal(sourcesOf(job.SourceID, job.PeerIDs), sourcesOf(run.SourceID, run.PeerIDs)) {
			// The job's source or target was edited while the run was queued, so the run has reserved the wrong ones.
			return d.requeue(run)
		}
		if err := errors.Join(d.begin(run, job), d.jobRow(job.ID).Select("state").Take(job).Error); err != nil {
			return err
		}
		a = &attempt{runner: r, run: *run, job: *job, recorder: newRecorder(*run, r.Now), interrupt: interrupt}
		a.lease = newLease[models.Run](r, "id = ? AND attempt = ? AND status = ?", run.ID, run.Attempt, models.Running)
		r.held.Store(runID, a)
		return nil
	})
	if err != nil {
		r.held.CompareAndDelete(runID, a)
		return nil, err
	}
	return a, nil
}

func (d *dispatch) begin(run *models.Run, job *models.Job) error {
	if run.Attempt == 0 && len(run.Notes) == 0 && d.now.Sub(run.CreatedAt) > lateAfter {
		run.Notes = append(run.Notes, i18n.New("This run was held up. %s", run.Reason))
	}
	run.Attempt++
	run.Status, run.WaitsFor, run.Reason = models.Running, "", i18n.Text{}
	run.JobVersion, run.StartedAt = job.Version, new(d.now)
	run.Worker, run.LeaseUntil = d.runner.worker.Name, new(d.runner.leaseExpiry())
	run.Progress, run.Steps, run.Result, run.Error = engine.Progress{}, nil, nil, nil
	run.Aside, run.WantedConnections, run.InstanceOn = false, 0, nil
	err := d.save(run, "attempt", "job_version", "worker", "started_at", "progress", "steps", "result", "error",
		"aside", "wanted_connections", "instance_on")
	return errors.Join(err, d.markLast(run))
}

// requeue sends a queued or running run to be dispatched again.
func (d *dispatch) requeue(run *models.Run, more ...string) error {
	d.releaseResources(run)
	d.markForDispatch(run)
	return d.save(run, more...)
}

func (a *attempt) execute(ctx context.Context, host engine.Host) (engine.Result, error) {
	r, run := a.runner, a.run
	a.recorder.Log(engine.Info, i18n.New("Attempt %d for business date %s begins on %s, with version %s of the job.", run.Attempt, run.BusinessDate, r.worker.Host, run.JobVersion))
	for _, note := range run.Notes {
		a.recorder.Log(engine.Warn, note)
	}
	request := engine.Request{
		Task: run.Task, Job: a.job.Spec, ScheduledAt: run.ScheduledAt.In(a.job.Zone()), Scheduled: run.Trigger == models.BySchedule,
		From: run.FromDate, To: run.ToDate, Agreed: run.Agreed, Approvals: a.job.Approvals, State: a.job.State,
		Save: a.saveState, Observer: a.recorder, Host: host, Now: r.Now, Tuning: r.Tuning,
		MaskKey: r.db.MaskKey, WorkDir: r.db.WorkDir(), IndexDir: r.db.IndexDir(),
	}
	request.Manual = run.Trigger == models.ByHand
	err := a.checkAfterRestore(r.db.Read(ctx))
	if err != nil {
		return engine.Result{}, err
	}
	if err := a.takeChanges(r.db.Read(ctx), &request); err != nil {
		return engine.Result{}, err
	}
	if err := a.job.BindToMigration(r.db.Read(ctx), &request); err != nil {
		return engine.Result{}, err
	}
	if request.Target, err = r.db.Decrypt(*a.job.Target); err != nil {
		return engine.Result{}, err
	}
	if a.job.Source != nil {
		if request.Source, err = r.db.DecryptSource(r.db.Read(ctx), *a.job.Source, a.job.Spec.Source); err != nil {
			return engine.Result{}, err
		}
		request.Source.MaxConnections = run.Connections
		for i := range request.Source.Peers {
			request.Source.Peers[i].MaxConnections = run.Connections
		}
	}
	a.recorder.hide(secretsOf(append(request.Source.Servers(), request.Target)...))
	for _, prepare := range r.preparers {
		if err := prepare(ctx, run, &request); err != nil {
			return engine.Result{}, err
		}
	}
	result, err := r.Execute(ctx, request)
	// Explain a full disk: the engine's temporary files are on the same disk as the database.
	return result, models.Explain(err)
}

// catchPanic turns a panic into an error.
func (r *Runner) catchPanic(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			r.Logger.Error("recovered from a panic", "stack", string(debug.Stack()))
			err = fault.From(fmt.Errorf("panic: %v", value))
		}
	}()
	return work()
}

// leased runs work in a transaction that first renews the run's lease, and fails if the lease is lost. The renewal locks the run's
// row until the commit, so the global lock that DB.Tx takes is not needed.
func (a *attempt) leased(ctx context.Context, work func(tx *gorm.DB) error) error {
	return models.Explain(a.runner.db.Write(ctx).Transaction(func(tx *gorm.DB) error {
		if err := a.lease.renew(tx); err != nil {
			return err
		}
		return work(tx.Session(&gorm.Session{SkipDefaultTransaction: true}))
	}))
}

// interruptIfCancelled catches a cancellation whose notification through the queue was lost.
func (a *attempt) interruptIfCancelled(ctx context.Context) {
	// After an error, the next renewal of the lease asks again.
	if cancelled, _ := exists(a.lease.row(a.runner.db.Read(ctx)).Where("cancelled_by IS NOT NULL")); cancelled {
		a.interrupt(errCancelled)
	}
}

func (a *attempt) saveState(ctx context.Context, state engine.State) error {
	return a.runner.transact(ctx, func(d *dispatch) error {
		if err := a.lease.renew(d.tx); err != nil {
			return err
		}
		return a.storeState(d, state, nil)
	})
}
