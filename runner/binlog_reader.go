package runner

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/models"
)

// ticksPerBatch is how many of the runner's ticks pass between two batches of a binlog reader. Each batch stores one record for
// each table that changed.
const ticksPerBatch = 5

// binlogs starts and stops this worker's binlog readers, one for each MySQL server that has streaming jobs. Only one goroutine
// uses it.
type binlogs struct {
	*Runner
	// version is the version of the streams from which servers was computed.
	version streamsVersion
	servers map[string]*logServer
	reading map[string]*logReader
}

// logReader reads one MySQL server's binlog, for as long as it holds the lease on the server's row in binlog_readers.
type logReader struct {
	*Runner
	*logServer
	lease lease
	stop  context.CancelFunc
	done  chan struct{}
}

// lead starts a reader for each server that no worker is reading, and stops the readers whose list of tables has changed.
func (b *binlogs) lead(ctx context.Context) error {
	if err := b.refresh(ctx); err != nil {
		return err
	}
	for name, reader := range b.reading {
		if wanted := b.servers[name]; wanted == nil || wanted.digest != reader.digest {
			reader.stop()
		}
		select {
		case <-reader.done:
			delete(b.reading, name)
		default:
		}
	}
	for name, server := range b.servers {
		if b.reading[name] != nil {
			continue
		}
		if claimed, err := b.claimServer(ctx, name); err != nil {
			return err
		} else if claimed {
			b.start(ctx, server)
		}
	}
	return nil
}

// refresh recomputes the list of servers after a job or connection was edited, and adds and deletes rows of binlog_readers to
// match.
func (b *binlogs) refresh(ctx context.Context) error {
	version, err := versionOfStreams(b.db.Read(ctx))
	if err != nil || version == b.version {
		return err
	}
	var servers map[string]*logServer
	err = b.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		if servers, err = logServers(tx); err != nil {
			return err
		}
		var rows []models.BinlogReader
		for name := range servers {
			rows = append(rows, models.BinlogReader{Server: name})
		}
		names := append(slices.Collect(maps.Keys(servers)), "")
		return errors.Join(insert(tx, rows), tx.Where("server NOT IN ?", names).Delete(&models.BinlogReader{}).Error)
	})
	if err == nil {
		b.version, b.servers = version, servers
	}
	return err
}

func (b *binlogs) claimServer(ctx context.Context, name string) (bool, error) {
	free := func(tx *gorm.DB) *gorm.DB {
		return tx.Model(&models.BinlogReader{}).Where("server = ?", name).
			Where("lease_until IS NULL OR lease_until <= ? OR worker = ?", b.Now(), b.worker.Name)
	}
	if found, err := exists(free(b.db.Read(ctx))); !found {
		return false, err
	}
	return b.acquire(free(b.db.Write(ctx)), nil)
}

func (b *binlogs) start(ctx context.Context, server *logServer) {
	reader := &logReader{Runner: b.Runner, logServer: server, done: make(chan struct{})}
	reader.lease = newLease[models.BinlogReader](b.Runner, "server = ? AND worker = ?", server.name, b.worker.Name)
	ctx, reader.stop = context.WithCancel(ctx)
	b.reading[server.name] = reader
	b.background.Go(func() {
		defer close(reader.done)
		defer reader.stop()
		reader.run(ctx)
	})
}

func (l *logReader) run(ctx context.Context) {
	ctx, stopRenewing := l.lease.keepAlive(ctx, nil)
	for ctx.Err() == nil {
		err := l.catchPanic(func() error { return l.follow(ctx) })
		if ctx.Err() != nil || errors.Is(err, errLeaseLost) {
			break
		}
		l.report(ctx, err)
		// Retry slowly after an error such as a wrong password, because MySQL blocks a host or account that keeps failing to sign
		// in.
		pause := l.RetryDelay
		if fault.Retryable(err) {
			pause = ticksPerBatch * l.Tick
		}
		_ = retry.Sleep(ctx, pause)
	}
	stopRenewing()
	// Release the lease. If that fails, the lease expires by itself.
	_ = l.lease.set(l.db.Write(context.WithoutCancel(ctx)), "lease_until", nil)
}

// report stores, on each of the server's streams, why the binlog cannot be read. It drops the server's own error text, which may
// quote a row that viewers must not see.
func (l *logReader) report(ctx context.Context, cause error) {
	found := fault.From(cause)
	if found.Kind == fault.Internal {
		l.Logger.Error("a binlog could not be read", "connection", l.connection.Name, "error", cause)
	}
	shown := &fault.Error{Kind: found.Kind, Message: found.Message, Fix: found.Fix}
	err := l.db.Tx(ctx, func(tx *gorm.DB) error { return noteFault(tx, shown, l.jobIDs()...) })
	if err != nil && ctx.Err() == nil {
		l.Logger.Error("a binlog's fault could not be stored", "error", err)
	}
}

func noteFault(tx *gorm.DB, found *fault.Error, jobIDs ...int64) error {
	for some := range slices.Chunk(jobIDs, runsPerTransaction) {
		if err := streamRows(tx, some...).Select("fault").UpdateColumns(&models.Stream{Fault: found}).Error; err != nil {
			return err
		}
	}
	return nil
}

func (l *logReader) follow(ctx context.Context) error {
	row, err := first[models.BinlogReader](l.lease.row(l.db.Read(ctx)))
	if row == nil {
		return cmp.Or(err, errLeaseLost)
	}
	request := source.LogRequest{Checkpoint: row.Checkpoint, Interval: ticksPerBatch * l.Tick, Now: l.Now}
	if request.Connection, err = l.db.Decrypt(l.connection); err != nil {
		return err
	}
	followed, columns := map[string]bool{}, []string{"checkpoint", "read_through", "followed"}
	for _, digest := range row.Followed {
		followed[digest] = true
	}
	row.Followed = nil
	for _, table := range l.tables {
		wanted := table.Subscription
		wanted.IsNew = !followed[table.digest]
		request.Subscriptions, row.Followed = append(request.Subscriptions, wanted), append(row.Followed, table.digest)
	}
	request.Store = func(batch source.LogBatch) error {
		since := *cmp.Or(row.ReadThrough, new(l.Now()))
		row.Checkpoint = batch.Checkpoint
		if !batch.Through.IsZero() {
			row.ReadThrough = &batch.Through
		}
		changes := l.seal(batch, since)
		err := l.db.Tx(ctx, func(tx *gorm.DB) error {
			if err := l.lease.update(tx, row, columns...); err != nil {
				return err
			}
			return errors.Join(l.NoteChanges(tx, changes...), l.noteProgress(tx, batch))
		})
		columns = []string{"checkpoint", "read_through"} // the list of followed tables is stored only with the first batch
		if err != nil {
			return err
		}
		// Start the streams that are now due, without waiting for the next tick.
		return l.startStreams(ctx)
	}
	return l.FollowLog(ctx, request)
}

func (l *logReader) seal(batch source.LogBatch, since time.Time) (changes []models.StreamChange) {
	for i, found := range batch.Changes {
		change := models.StreamChange{JobID: l.tables[i].jobID, Changes: found.Rows, Since: since}
		switch {
		case !found.All.IsZero():
			change.AllBecause = &found.All
		case len(found.Keys) > 0:
			change.Table, change.KeyColumns, change.SealedKeys = &l.tables[i].named, found.KeyColumns, l.db.Seal(found.Keys, keysPurpose)
		default:
			continue
		}
		changes = append(changes, change)
	}
	return changes
}

// noteProgress advances each stream's read-through time to the time up to which all of its servers' binlogs have been read.
func (l *logReader) noteProgress(tx *gorm.DB, batch source.LogBatch) error {
	if batch.Through.IsZero() {
		return nil
	}
	var faulty, plain []int64
	for i, found := range batch.Changes {
		if found.Fault != nil {
			faulty = append(faulty, l.tables[i].jobID)
			if err := noteFault(tx, found.Fault, l.tables[i].jobID); err != nil {
				return err
			}
		}
	}
	for _, id := range l.jobIDs() {
		switch {
		case slices.Contains(faulty, id):
		case len(l.serversOf[id]) == 1:
			plain = append(plain, id)
		default:
			if err := l.noteProgressOfShards(tx, id); err != nil {
				return err
			}
		}
	}
	return l.NoteReadThrough(tx, batch.Through, plain...)
}

// noteProgressOfShards advances a stream that reads several servers only as far as its slowest server. So a stream's fault is
// cleared only when the slowest server makes progress.
func (l *logReader) noteProgressOfShards(tx *gorm.DB, jobID int64) error {
	slowest, err := first[models.BinlogReader](tx.Select("read_through").
		Where("server IN ?", l.serversOf[jobID]).Order("read_through NULLS FIRST"))
	if slowest == nil || slowest.ReadThrough == nil {
		return err
	}
	if known, err := exists(streamRows(tx, jobID).Where("read_through >= ?", slowest.ReadThrough)); known || err != nil {
		return err
	}
	return l.NoteReadThrough(tx, *slowest.ReadThrough, jobID)
}
