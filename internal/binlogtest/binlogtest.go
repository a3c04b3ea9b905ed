// Package binlogtest follows a real server's binlog for a test, and keeps the changes as the runner would.
package binlogtest

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

const (
	interval = 10 * time.Millisecond
	timeout  = 2 * time.Minute
)

// Reader follows the tables of one job. It begins at the first call of Waiting, and starts again after each error.
type Reader struct {
	Connection spec.Connection
	Job        spec.Job

	stop func()

	mu         sync.Mutex
	checkpoint source.Checkpoint
	through    time.Time
	changes    source.Changes
	failure    error
}

// Stop ends the binlog reader as a crash would. The next call of Waiting resumes from the stored checkpoint.
func (r *Reader) Stop() {
	if r.stop != nil {
		r.stop()
		r.stop = nil
	}
}

func (r *Reader) start() {
	request := source.LogRequest{Connection: r.Connection, Interval: interval, Now: time.Now, Store: r.store}
	for _, table := range r.Job.Source.Tables() {
		request.Subscriptions = append(request.Subscriptions, source.Subscribe(r.Job, table, r.Connection))
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for retry.Sleep(ctx, interval) == nil {
			r.locked(func() { request.Checkpoint = r.checkpoint })
			if err := drivers.FollowLog(ctx, request); !fault.Retryable(err) && ctx.Err() == nil {
				r.locked(func() { r.failure = err })
				return
			}
		}
	})
	r.stop = func() {
		cancel()
		running.Wait()
	}
}

func (r *Reader) locked(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	work()
}

func (r *Reader) store(batch source.LogBatch) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, found := range batch.Changes {
		switch {
		case found.Fault != nil:
			return found.Fault
		case !found.All.IsZero():
			r.changes.All = found.All
		case len(found.Keys) > 0:
			rows := source.ChangedRows{Table: r.Job.Source.Tables()[i], KeyColumns: found.KeyColumns, Keys: found.Keys}
			r.changes.Tables = append(r.changes.Tables, rows)
		}
	}
	r.checkpoint, r.through = batch.Checkpoint, batch.Through
	return nil
}

// Waiting reads the binlog to its end, and returns the changes since the last call of Loaded, or the error that stopped the reader.
func (r *Reader) Waiting(t testing.TB) (changes *source.Changes, err error) {
	t.Helper()
	began := time.Now()
	if r.stop == nil {
		r.start()
	}
	for changes == nil && err == nil {
		require.Less(t, time.Since(began), timeout, "the reader has not reached the end of the log")
		time.Sleep(interval / 2)
		r.locked(func() {
			if err, r.failure = r.failure, nil; r.through.After(began) {
				changes = new(r.changes)
			}
		})
	}
	if err != nil {
		r.Stop()
	}
	return changes, err
}

// HasChanges reports whether any change is waiting, even if the reader has not reached the end of the log.
func (r *Reader) HasChanges() (has bool) {
	r.locked(func() { has = !r.changes.All.IsZero() || len(r.changes.Tables) > 0 })
	return has
}

// Loaded forgets the changes that are waiting. The source must not have changed since Waiting returned them.
func (r *Reader) Loaded() { r.locked(func() { r.changes = source.Changes{} }) }

// Checkpoint returns the binlog position that the reader stored last.
func (r *Reader) Checkpoint() (last source.Checkpoint) {
	r.locked(func() { last = r.checkpoint })
	return last
}

// FailOver simulates a database failover: it stops the reader, and makes its checkpoint look as if it came from another server.
func (r *Reader) FailOver() {
	r.Stop()
	r.locked(func() { r.checkpoint.Server = "the former primary" })
}
