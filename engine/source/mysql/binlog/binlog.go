// Package binlog follows a MySQL server's binary log, only to learn which keys have changed. Runs read those rows from
// the tables, so nothing here decodes a value that reaches a target.
//
// A key that is named too often costs a read. A key that is missed would be a wrong result. So whatever cannot be turned
// into keys is reported as a change to all of a table's rows.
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

// maxBatchBytes of keys end a batch, or within one transaction make it give up a table's keys.
const maxBatchBytes = 16 << 20

// reader has the checkpoint of the last batch that was stored.
type reader struct {
	source.LogRequest
	server    *mysql.Source
	collector *collector
}

// lost is the error of a log that cannot be read on from the checkpoint.
type lost struct{ why i18n.Text }

func (l lost) Error() string { return l.why.String() }

// Follow reads until it meets an error. Where the log has a gap, it goes on from the end, with all rows in doubt.
func Follow(ctx context.Context, request source.LogRequest) (err error) {
	r := &reader{LogRequest: request}
	connection := r.Connection
	// One reader serves all of a server's databases, and must outlive any of them.
	connection.Database, connection.Protect, connection.MaxConnections = "", nil, 1
	if r.server, err = mysql.Open(ctx, connection); err != nil {
		return err
	}
	defer func() { _ = r.server.Close() }()
	var gap i18n.Text
	for {
		err := r.followFromCheckpoint(ctx, gap)
		found, isLost := errors.AsType[lost](err)
		switch {
		case !isLost:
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
			r.collector.subscribers[i].doubt(gap)
		} else if wanted.IsNew || r.Checkpoint == (source.Checkpoint{}) {
			r.collector.subscribers[i].doubt(i18n.New("The binlog is followed from now on, so it compares every row once."))
		}
	}
	for err == nil {
		err = r.readBatch(ctx, log)
	}
	return err
}

func errOtherServer() error {
	return lost{i18n.New("Another server or another binlog answers at the source's address, so it compares every row.")}
}

func (r *reader) readBatch(ctx context.Context, log *dump) error {
	var batch source.LogBatch
	var end mysql.LogStatus
	// A table that was described on the way may have been altered further on in the log. Reading on to that statement
	// drops the keys that were decoded by the wrong layout.
	for c := r.collector; batch.Through.IsZero() || c.hasDescribed && !c.isFull(); {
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
	if err := r.server.AwaitCommits(ctx, end); err != nil {
		return err
	}
	batch.Checkpoint, batch.Changes = log.checkpoint, r.collector.take()
	for i, wanted := range r.Subscriptions {
		if !end.Logs(wanted.Table.Database) {
			batch.Changes[i].Fault = mysql.ErrNotLogged(wanted.Table.Database)
		}
	}
	if err := r.Store(batch); err != nil {
		return err
	}
	if r.Checkpoint = batch.Checkpoint; batch.Through.IsZero() {
		return nil
	}
	return retry.Sleep(ctx, r.Interval)
}
