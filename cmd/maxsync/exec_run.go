package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// executor runs the jobs of maxsync exec, with no server. It provides the locking, state and retries that the runner provides in a
// server.
type executor struct {
	cli         *cli
	connections []spec.Connection
	date        string
	agreed      []string
	decisions   []plan.Decision
	state       stateDir
	maskKey     []byte
	// indexDir is empty without --state, because row indexes can be large and are written only to a directory that the user chose.
	indexDir string
	// began is the time from which every job's business date is computed, so all the jobs get the same date even across midnight.
	began time.Time
	// converted is set for a DataX file. Its parameters, not the business date, decide which rows a run appends.
	converted bool
}

func (c *cli) newExecutor(ctx context.Context, connections []spec.Connection, options execOptions) (e *executor, err error) {
	e = &executor{
		cli: c, connections: connections, date: options.date, agreed: options.agreed(), began: time.Now(),
		converted: options.report != nil,
	}
	for i := range connections {
		connections[i].AllowedHosts = options.credentialsHosts
	}
	if e.date != "" {
		if _, err := params.ScheduledFor(e.date, time.UTC); err != nil {
			return nil, err
		}
	}
	if e.decisions, err = parseDecisions(options.decisions); err != nil {
		return nil, err
	}
	if e.state, err = openStateDir(options.state); err != nil {
		return nil, err
	}
	if options.state != "" {
		e.indexDir = filepath.Join(options.state, "index")
	}
	e.maskKey, err = e.state.maskKey(ctx)
	return e, err
}

func (e *executor) run(ctx context.Context, job spec.Job) execRun {
	run := execRun{Job: job.Name, Status: models.Succeeded}
	request, err := e.request(job)
	if err == nil {
		run.BusinessDate = params.BusinessDate(request.ScheduledAt)
		e.cli.say("Running %s for business date %s.", job.Name, run.BusinessDate)
		run.Result, err = e.runLocked(ctx, request)
	}
	e.cli.describeFoundRows(run.Result)
	switch {
	case err == nil:
		e.cli.describeResult(*run.Result)
		e.cli.say("%s succeeded.", job.Name)
	case ctx.Err() != nil:
		run.Status, run.Error = models.Cancelled, asFault(context.Canceled)
	default:
		run.Status, run.Error = models.Failed, fault.From(err)
	}
	return run
}

func (e *executor) request(job spec.Job) (engine.Request, error) {
	source, target, err := job.Connections(e.connections)
	if err != nil {
		return engine.Request{}, err
	}
	request := engine.Request{
		Job: job, Source: source.WithDefaults(), Target: target.WithDefaults(), Agreed: e.agreed, MaskKey: e.maskKey,
		IndexDir: e.indexDir, Observer: &terminalObserver{cli: e.cli, shownAt: time.Now()},
	}
	date := cmp.Or(e.date, params.BusinessDate(e.began.In(job.Zone(source, target))))
	request.ScheduledAt, err = runner.ScheduleOf(job, job.Zone(source, target)).TimeFor(date)
	return request, err
}

// runLocked runs one job while holding its target table's lock, from before the job's state is read until the last state is saved.
func (e *executor) runLocked(ctx context.Context, request engine.Request) (*engine.Result, error) {
	file, err := e.state.open(ctx, request.Job, request.Target, func() {
		e.cli.say("Waiting for another maxsync exec that writes %s.", request.Job.Target.Table)
	})
	if err != nil {
		return nil, err
	}
	defer file.lock.Close()
	if err := file.enterAppended(runner.ScheduleOf(request.Job, request.ScheduledAt.Location())); err != nil {
		return nil, err
	}
	if e.converted {
		// Allow a repeated append. A DataX job that does not truncate often runs many times a day, with a filter based on the
		// current time.
		request.Agreed = append(slices.Clip(request.Agreed), engine.RepeatAppend)
	}
	file.Approvals.Decisions = append(file.Approvals.Decisions, e.decisions...)
	request.Approvals, request.Save = file.Approvals, file.save
	result, err := e.runWithRetries(ctx, request, file)
	if !result.MustStore {
		return &result, err
	}
	if result.Repeated && e.converted {
		result.Notices = append(result.Notices, i18n.New("%s has run before with the same parameters. As truncate is false, this run's rows were added to that run's.", request.Job.Name))
	}
	return &result, errors.Join(err, file.save(ctx, result.State))
}

func (e *executor) runWithRetries(ctx context.Context, request engine.Request, file *stateFile) (result engine.Result, err error) {
	settings := request.Job.WithDefaults()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(settings.Timeout))
	defer cancel()
	err = retry.Policy{
		Backoff:  retry.Backoff{First: time.Second, Max: time.Minute},
		Attempts: 1 + *settings.Retries,
		OnRetry: func(err error, delay time.Duration) {
			e.cli.logLine(time.Now(), engine.Warn, i18n.New("%s Trying again in %s.", fault.From(err).Message, delay))
		},
	}.Do(ctx, func() (err error) {
		request.State = file.State
		result, err = engine.Run(ctx, request)
		return err
	})
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return result, fault.New(fault.Invalid, "The run was stopped at its time limit of %s.", settings.Timeout)
	}
	return result, err
}

const (
	progressEvery = 5 * time.Second
	rejectsShown  = 20
)

// terminalObserver prints a run's log and progress to the terminal.
type terminalObserver struct {
	mu      sync.Mutex
	cli     *cli
	shownAt time.Time
	rejects int
}

func (o *terminalObserver) Log(level engine.Level, message i18n.Text) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if level != engine.Debug {
		o.cli.logLine(time.Now(), level, message)
	}
}

func (o *terminalObserver) Step(name i18n.Text) { o.Log(engine.Info, name) }

func (o *terminalObserver) Statement(engine.Statement) {}

func (o *terminalObserver) Progress(progress engine.Progress) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Since(o.shownAt) >= progressEvery {
		o.shownAt = time.Now()
		o.cli.logLine(o.shownAt, engine.Info,
			i18n.New("%d of about %d rows, at %d a second.", progress.Rows, progress.Total, int64(progress.RowsPerSecond)))
	}
}

func (o *terminalObserver) Reject(reject engine.Reject) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.rejects++; o.rejects <= rejectsShown {
		o.cli.describeReject(reject)
	}
}
