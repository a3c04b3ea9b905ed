package binlog

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"math/rand/v2"
	"net"
	"time"

	protocol "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// firstOffset is the offset of the first event in a binlog file.
	firstOffset = 4
	heartbeat   = 15 * time.Second
	// eventsAhead is small, because one event can have many megabytes.
	eventsAhead = 32
)

// dump is the connection on which the server sends its log.
type dump struct {
	next   func(context.Context) (*replication.BinlogEvent, error)
	close  func()
	server *mysql.Log
	// position is the end of the last event read. created is the creation time of the current binlog file.
	position mysql.LogStatus
	created  uint32
	// checkpoint is the end of the last complete transaction, from which reading can resume.
	checkpoint source.Checkpoint
}

func openDump(
	ctx context.Context, connection spec.Connection, server *mysql.Log, status mysql.LogStatus, from source.Checkpoint,
) (*dump, error) {
	config, err := syncerConfig(ctx, connection.WithDefaults(), status)
	if err != nil {
		return nil, err
	}
	syncer := replication.NewBinlogSyncer(config)
	position := mysql.LogStatus{File: from.File, Offset: uint64(from.Offset)}
	d := &dump{close: syncer.Close, server: server, position: position, checkpoint: from}
	events, err := syncer.StartSync(protocol.Position{Name: from.File, Pos: from.Offset})
	if err == nil {
		d.next = events.GetEvent
		err = d.checkFile(ctx)
	}
	if err != nil {
		d.close()
		return nil, d.explain(ctx, err)
	}
	return d, nil
}

func syncerConfig(ctx context.Context, connection spec.Connection, status mysql.LogStatus) (replication.BinlogSyncerConfig, error) {
	config := replication.BinlogSyncerConfig{
		// Use a random, large id. A server drops a replica when another connects with the same id, and real ids are usually
		// small.
		ServerID: 1<<31 + rand.Uint32N(1<<31), //nolint:gosec // not a secret
		Flavor:   protocol.MySQLFlavor, Localhost: "maxsync",
		Host: connection.Host, Port: uint16(connection.Port), //nolint:gosec // a valid port
		User: connection.User, Password: connection.Password,
		HeartbeatPeriod: heartbeat, ReadTimeout: 4 * heartbeat, DisableRetrySync: true, VerifyChecksum: true, DiscardGTIDSet: true,
		EventCacheCount: eventsAhead, PayloadDecoderConcurrency: 1, Logger: slog.New(slog.DiscardHandler),
		RowsEventDecodeFunc: keepRowsEncoded, TableMapOptionalMetaDecodeFunc: func([]byte) error { return nil },
	}
	hasDialled := false
	config.Dialer = func(_ context.Context, _, address string) (net.Conn, error) {
		// Refuse a second connection. On close, the library reconnects to kill its thread by id, which after a failover belongs
		// to someone else.
		if hasDialled {
			return nil, net.ErrClosed
		}
		hasDialled = true
		return source.Dial(ctx, connection, address)
	}
	if status.MariaDB {
		config.Flavor = protocol.MariaDBFlavor
	}
	var err error
	if status.Encrypted || connection.TLS != spec.TLSPreferred {
		config.TLSConfig, err = source.TLSConfig(connection)
	}
	return config, err
}

// keepRowsEncoded stops the library from decoding an event's rows. It stores their raw bytes in Rows[0][0], for rowReader.
func keepRowsEncoded(event *replication.RowsEvent, data []byte) error {
	start, err := event.DecodeHeader(data)
	event.Rows = [][]any{{data[start:]}}
	return err
}

// checkFile reads the first event of the requested binlog file, and checks by its creation time that it is the checkpoint's file.
func (d *dump) checkFile(ctx context.Context) error {
	for {
		event, err := d.next(ctx)
		if err != nil {
			return err
		}
		if event.Header.EventType != replication.FORMAT_DESCRIPTION_EVENT {
			continue
		}
		d.created = event.Header.Timestamp
		if d.checkpoint.Created != 0 && d.checkpoint.Created != d.created {
			return errOtherServer()
		}
		d.checkpoint.Created = d.created
		d.pass(event)
		return nil
	}
}

// readTo passes events to a collector up to a binlog position. It stops early, at a transaction's end, if the collector is full.
func (d *dump) readTo(ctx context.Context, end mysql.LogStatus, into *collector) error {
	for !d.position.HasReached(end) {
		event, err := d.next(ctx)
		if err != nil {
			return d.explain(ctx, err)
		}
		if err := into.collect(ctx, event); err != nil {
			return err
		}
		d.pass(event)
		if kind := event.Header.EventType; kind == replication.XID_EVENT || kind == replication.TRANSACTION_PAYLOAD_EVENT {
			d.markCheckpoint()
			if into.isFull() {
				return nil
			}
		}
	}
	d.markCheckpoint()
	return nil
}

func (d *dump) pass(event *replication.BinlogEvent) {
	switch body := event.Event.(type) {
	case *replication.RotateEvent:
		if name := string(body.NextLogName); name != d.position.File {
			d.position, d.created = mysql.LogStatus{File: name, Offset: body.Position}, 0
		}
		return
	case *replication.HeartbeatEvent:
		return
	case *replication.FormatDescriptionEvent:
		d.created = event.Header.Timestamp
	}
	if logged := event.Header.LogPos; logged != 0 {
		// An event gives only the low 32 bits of its end, and one transaction can take a file past 4 GiB.
		d.position.Offset += uint64(logged - uint32(d.position.Offset)) //nolint:gosec // the wrap is meant
	}
}

func (d *dump) markCheckpoint() {
	if d.position.Offset <= math.MaxUint32 && d.created != 0 {
		d.checkpoint.File, d.checkpoint.Offset, d.checkpoint.Created = d.position.File, uint32(d.position.Offset), d.created
	}
}

// explain converts a replication error to a fault. It drops the library's message about an event, which quotes the event's bytes.
func (d *dump) explain(ctx context.Context, err error) error {
	refusal, isRefusal := errors.AsType[*protocol.MyError](err)
	_, isUnreadable := errors.AsType[*replication.EventError](err)
	_, isGap := errors.AsType[gapError](err)
	known, isKnown := errors.AsType[*fault.Error](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isGap:
		return err
	case isKnown:
		return known
	case isUnreadable:
		return gapError{i18n.New("A part of the binlog cannot be decoded, so it compares every row.")}
	case !isRefusal:
		return fault.New(fault.Transient, "The connection on which MySQL sends its binlog was cut.")
	case refusal.Code == protocol.ER_MASTER_FATAL_ERROR_READING_BINLOG:
		return gapError{i18n.New("The server no longer has the binlog from where it was last read, so it compares every row.")}
	case refusal.Code == protocol.ER_ACCESS_DENIED_ERROR || refusal.Code == protocol.ER_SPECIFIC_ACCESS_DENIED_ERROR:
		return d.server.ErrMayNotReplicate()
	}
	return fault.New(fault.Transient, "MySQL refused to send its binlog, with error %s.", refusal.Code)
}
