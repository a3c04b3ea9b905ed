package runner

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

// queue delivers run ids to workers through River, a job queue in the database. A delivery may come twice or not at all, so a
// worker always checks the runs table before it starts.
type queue struct {
	driver           riverdriver.Driver[*sql.Tx]
	sender, receiver *river.Client[*sql.Tx]
}

type delivery struct {
	RunID int64 `json:"run_id"`
}

func (delivery) Kind() string { return "run" }

// noticeGap is the shortest fetch cooldown that River allows. River sends no notification for an insert within the cooldown of
// another, so with its default the last runs of a burst would wait for the next poll.
const noticeGap = river.FetchCooldownMin

func openQueue(ctx context.Context, db *models.DB) (*queue, error) {
	pool, listener := db.Pools()
	q := &queue{driver: riversqlite.New(pool)}
	if db.IsPostgres() {
		q.driver = riverdatabasesql.NewWithPgxListener(pool, listener)
		// River does not keep two processes from migrating its tables at the same time, so take an advisory lock. Closing the connection
		// releases it.
		pooled, err := listener.Acquire(ctx)
		if err != nil {
			return nil, err
		}
		conn := pooled.Hijack()
		defer conn.Close(ctx)
		if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext('maxsync.river'))"); err != nil {
			return nil, err
		}
	}
	quiet := slog.New(slog.DiscardHandler)
	migrator, err := rivermigrate.New(q.driver, &rivermigrate.Config{Logger: quiet})
	if err != nil {
		return nil, err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return nil, models.Explain(err)
	}
	q.sender, err = river.NewClient(q.driver, &river.Config{Logger: quiet, FetchCooldown: noticeGap, MaxAttempts: 1})
	return q, err
}

func (q *queue) start(ctx context.Context, r *Runner) (err error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[delivery]) error {
		if r.working.Err() != nil {
			// A stopping worker may receive the run that it has just requeued. Leave that run to another worker.
			return river.JobSnooze(0)
		}
		return r.work(ctx, job.Args.RunID, job.ID)
	}))
	q.receiver, err = river.NewClient(q.driver, &river.Config{
		Logger:                      slog.New(warningsOnly{r.Logger.Handler()}),
		Workers:                     workers,
		Queues:                      map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: r.Slots}},
		FetchCooldown:               noticeGap,
		JobTimeout:                  -1, // the runner applies each job's own timeout
		SoftStopTimeout:             max(r.Grace, time.Millisecond),
		CompletedJobRetentionPeriod: time.Hour,
	})
	if err != nil {
		return err
	}
	return q.receiver.Start(ctx)
}

func (q *queue) stop(ctx context.Context) error { return q.receiver.Stop(ctx) }

func sqlTx(tx *gorm.DB) *sql.Tx {
	inner, ok := tx.Statement.ConnPool.(*sql.Tx)
	if !ok {
		panic("runner: called outside models.DB.Tx")
	}
	return inner
}

// send queues a run for delivery to a worker, and returns the delivery's id.
func (q *queue) send(tx *gorm.DB, run *models.Run) (int64, error) {
	inserted, err := q.sender.InsertTx(tx.Statement.Context, sqlTx(tx), delivery{RunID: run.ID},
		&river.InsertOpts{Priority: queuePriority(run)})
	if err != nil {
		return 0, err
	}
	return inserted.Job.ID, nil
}

// cancel withdraws a delivery. If a worker in any process has already received it, that worker's context ends.
func (q *queue) cancel(tx *gorm.DB, id int64) error {
	_, err := q.sender.JobCancelTx(tx.Statement.Context, sqlTx(tx), id)
	if errors.Is(err, river.ErrNotFound) {
		return nil
	}
	return err
}

// lost reports whether a delivery has ended, or was picked up by a worker before the given time.
func (q *queue) lost(tx *gorm.DB, id int64, before time.Time) (bool, error) {
	job, err := q.sender.JobGetTx(tx.Statement.Context, sqlTx(tx), id)
	switch {
	case errors.Is(err, river.ErrNotFound):
		return true, nil
	case err != nil:
		return false, err
	case job.State == rivertype.JobStateRunning:
		return job.AttemptedAt.Before(before), nil
	}
	return job.State != rivertype.JobStateAvailable, nil
}

// warningsOnly drops River's routine messages.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
