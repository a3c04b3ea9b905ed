// Package binlog follows a MySQL server's binary log, only to learn which keys have changed. Runs then read those rows from the
// tables, so no value decoded here reaches a target.
//
// Reporting an unchanged key only costs a read, but missing a changed key would give a wrong result. So any event that cannot be
// turned into keys is reported as a change to all rows of the table.
package binlog

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// maxBatchBytes is the size of the collected keys at which a batch ends. If one transaction collects twice as much for a table,
// the keys are dropped and the whole table is marked as changed.
const maxBatchBytes = 16 << 20

// reader follows one server's binlog. Its Checkpoint is that of the last committed batch.
type reader struct {
	source.LogRequest
	server    *mysql.Log
	collector *collector
}

// gapError means that the binlog cannot be read from the checkpoint, as after a purge or a failover.
type gapError struct{ why i18n.Text }

func (l gapError) Error() string { return l.why.String() }

// Follow reads the binlog until an error occurs. After a gap, it resumes at the log's end, and marks every table for a full
// comparison.
func Follow(ctx context.Context, request source.LogRequest) (err error) {
	r := &reader{LogRequest: request}
	connection := r.Connection
	// Connect with no database: one reader serves all of a server's databases, and must keep working if one is dropped.
	connection.Database, connection.Protect, connection.MaxConnections = "", nil, 1
	if r.server, err = mysql.OpenLog(connection); err != nil {
		return err
	}
	defer func() { _ = r.server.Close() }()
	var gap i18n.Text
	for {
		err := r.followFromCheckpoint(ctx, gap)
		found, isGap := errors.AsType[gapError](err)
		switch {
		case !isGap:
			return err
		case r.Checkpoint == source.Checkpoint{}:
			return fault.New(fault.Transient, "The binlog cannot be read from its end.").WithCause(err)
		}
		r.Checkpoint, gap = source.Checkpoint{}, found.why
	}
}

func (r *reader) followFromCheckpoint(ctx context.Context, gap i18n.Text) error {
	end, err := r.server.LogStatus(ctx)
	if err != nil {
		return err
	}
	from := r.Checkpoint
	if from == (source.Checkpoint{}) {
		from = source.Checkpoint{Server: end.Server, File: end.File, Offset: uint32(end.Offset)} //nolint:gosec // checked below
		if end.Offset > math.MaxUint32 {
			from.Offset = firstOffset
		}
	}
	if from.Server != end.Server {
		return errOtherServer()
	}
	log, err := openDump(ctx, r.Connection, r.server, end, from)
	if err != nil {
		return err
	}
	defer log.close()
	if r.collector, err = newCollector(ctx, r.server, r.Subscriptions, end.FoldsNames); err != nil {
		return err
	}
	for i, wanted := range r.Subscriptions {
		if !gap.IsZero() {
			r.collector.subscribers[i].markAllRows(gap)
		} else if wanted.IsNew || r.Checkpoint == (source.Checkpoint{}) {
			r.collector.subscribers[i].markAllRows(i18n.New("The binlog is followed from now on, so it compares every row once."))
		}
	}
	queue := &commitQueue{store: r.Store, checkpoint: r.Checkpoint}
	for err == nil {
		err = r.readBatch(ctx, log, queue)
	}
	r.Checkpoint = queue.checkpoint
	return err
}

func errOtherServer() error {
	return gapError{i18n.New("Another server or another binlog answers at the source's address, so it compares every row.")}
}

func (r *reader) readBatch(ctx context.Context, log *dump, queue *commitQueue) error {
	var batch source.LogBatch
	var end mysql.LogStatus
	// A table's columns are fetched from the live server, so they may reflect an ALTER later in the log. After fetching them,
	// read on to the log's end. That ALTER then discards any keys that were decoded with the wrong columns.
	for c := r.collector; batch.Through.IsZero() || (c.hasDescribed && !c.isFull()); {
		var err error
		batch.Through, c.hasDescribed = r.Now(), false
		if end, err = r.server.LogStatus(ctx); err != nil {
			return err
		}
		if end.Server != log.checkpoint.Server || !end.HasReached(log.position) {
			return errOtherServer()
		}
		if err := log.readTo(ctx, end, c); err != nil {
			return err
		}
	}
	if !log.position.HasReached(end) {
		batch.Through = time.Time{}
	}
	running, err := r.server.AwaitCommits(ctx, end)
	if err != nil {
		return err
	}
	batch.Checkpoint, batch.Changes = log.checkpoint, r.collector.take()
	for i, wanted := range r.Subscriptions {
		if !end.Logs(wanted.Table.Database) {
			batch.Changes[i].Fault = mysql.ErrNotLogged(wanted.Table.Database)
		}
	}
	queue.add(batch, r.collector.logged, r.Now())
	if err := queue.release(running, end.CommitsInOrder, r.Now()); err != nil || batch.Through.IsZero() {
		return err
	}
	return retry.Sleep(ctx, r.Interval)
}
