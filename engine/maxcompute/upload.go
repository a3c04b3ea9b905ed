package maxcompute

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

const (
	defaultBlockBytes = 64 << 20
	// DefaultMaxFieldSize is the most bytes in a cell, unless a session says otherwise.
	DefaultMaxFieldSize = 8 << 20
)

// Session accepts rows, none of which is visible until Commit. See Upload for what each method does.
type Session interface {
	NewWriter() RowWriter
	MaxFieldSize() int
	Stats() UploadStats
	Finish(ctx context.Context) (rows int64, err error)
	Commit(ctx context.Context) error
	Close()
}

// RowWriter adds rows to a Session. Each goroutine needs its own.
type RowWriter interface {
	Write(row []value.Value) error
	Close() error
}

// ErrTableChanged is the fault of a table whose columns are not those that the run planned with.
func ErrTableChanged(table string) error {
	return fault.New(fault.Conflict, "Someone changed the columns of %s during the run.", table).WithFix("Run the job again.")
}

// Destination is the table or partition that an upload fills.
type Destination struct {
	Table     string         `json:"table"`
	Partition spec.Partition `json:"partition,omitempty"`
	// Overwrite replaces the old rows at the commit.
	Overwrite bool `json:"overwrite,omitempty"`
}

// UploadOptions tune an upload. The zero value is right for production.
type UploadOptions struct {
	// Compression defaults to snappy.
	Compression spec.Compression
	// BlockBytes is the size, before compression, at which a block is ended. The default is 64 MiB.
	BlockBytes int
	// Writers is how many writers are expected. It limits how many blocks are open at the same time; 0 allows the maximum.
	Writers int
}

// UploadStats tell how an upload is going.
type UploadStats struct {
	// Bytes counts the bytes sent so far, after compression and not counting resends.
	Bytes int64
	// Waited is the total time that writers were blocked because sending was behind.
	Waited time.Duration
	// Blocks counts the blocks opened so far.
	Blocks int
}

// Upload is one Tunnel session. Nothing is visible in the table until Commit.
//
// Writers put batches of encoded rows in one queue. The service accepts only 10 MB/s for each block, so several blocks take
// batches from the queue at the same time, and another block is opened whenever the queue grows.
type Upload struct {
	tunnel       Tunnel
	destination  Destination
	id           string
	columns      []plan.TargetColumn
	maxFieldSize int
	codec        *codec
	blockBytes   int

	// ctx ends when the upload fails or is closed.
	ctx     context.Context
	cancel  context.CancelFunc
	senders sync.WaitGroup
	writers atomic.Int32
	failed  atomic.Bool
	sent    atomic.Int64
	waited  atomic.Int64

	mu sync.Mutex
	queue
	err error
	// stored is the record count of each block that the service has accepted.
	stored   map[int]int64
	verified bool
}

type uploadReply struct {
	UploadID, Status  string
	Schema            tableSchema
	MaxFieldSize      int
	IsOverwrite       *bool
	UploadedBlockList []struct {
		BlockID     int
		RecordCount *int64
	}
}

// StartUpload opens a session on a table, or on a partition, which it creates if need be. The upload ends when ctx does.
func (t Tunnel) StartUpload(ctx context.Context, destination Destination, options UploadOptions) (*Upload, error) {
	codec, ok := codecs[cmp.Or(options.Compression, spec.Snappy)]
	if !ok {
		return nil, fmt.Errorf("unknown compression %q", options.Compression)
	}
	r := t.request(http.MethodPost, destination.Table, destination.Partition, "uploads", "")
	if destination.Overwrite {
		r.query.Set("overwrite", "true")
	}
	if len(destination.Partition) > 0 {
		r.query.Set("create_partition", "true")
	}
	var session uploadReply
	if err := t.api.call(ctx, r, json.Unmarshal, &session); err != nil { // safe to retry: an unused session just expires
		return nil, err
	}
	if session.UploadID == "" || len(session.Schema.Columns) == 0 {
		return nil, oddReply(errors.New("the session has no id or no columns"))
	}
	if session.IsOverwrite != nil && *session.IsOverwrite != destination.Overwrite {
		return nil, fault.New(fault.Invalid, "MaxCompute will not overwrite table %s through Tunnel.", destination.Table).
			WithFix("Choose an ordinary table as the target.")
	}
	u := &Upload{
		tunnel: t, destination: destination, id: session.UploadID, columns: targetColumns(session.Schema.Columns), codec: codec,
		maxFieldSize: cmp.Or(session.MaxFieldSize, DefaultMaxFieldSize), blockBytes: cmp.Or(options.BlockBytes, defaultBlockBytes),
		stored: map[int]int64{},
	}
	u.queue = newQueue(&u.mu, u.blockBytes, options)
	u.ctx, u.cancel = context.WithCancel(ctx)
	context.AfterFunc(u.ctx, func() { u.fail(u.ctx.Err()) })
	return u, nil
}

// ID names the session, for UploadOutcome and CommitUpload.
func (u *Upload) ID() string { return u.id }

// Columns are what each row must hold, in order. Partition columns are not among them.
func (u *Upload) Columns() []plan.TargetColumn { return u.columns }

// MaxFieldSize is the most bytes that one text or binary value may have.
func (u *Upload) MaxFieldSize() int { return u.maxFieldSize }

// Stats can be called at any time, from any goroutine.
func (u *Upload) Stats() UploadStats {
	u.mu.Lock()
	defer u.mu.Unlock()
	return UploadStats{Bytes: u.sent.Load(), Waited: time.Duration(u.waited.Load()), Blocks: u.opened}
}

// Finish sends what is left, and checks that the service holds exactly the blocks and rows that were written.
// With no rows it sends no block.
func (u *Upload) Finish(ctx context.Context) (rows int64, err error) {
	if u.writers.Load() != 0 {
		return 0, errors.New("finish with a writer still open")
	}
	defer context.AfterFunc(ctx, func() { u.fail(ctx.Err()) })()
	if rows, err = u.drain(); err != nil {
		return 0, err
	}
	session, err := u.tunnel.uploadSession(ctx, u.destination, u.id)
	if err != nil {
		return 0, err
	}
	if err := u.compare(session, rows); err != nil {
		return 0, err
	}
	u.verified = true
	return rows, nil
}

// compare checks that the service holds exactly the blocks and rows that were sent. A commit takes whatever blocks the service
// holds.
func (u *Upload) compare(session uploadReply, rows int64) error {
	if !session.is("normal") {
		return u.tunnel.api.advisor.explain(&refusal{Code: "StatusConflict", Message: "the upload's status is " + session.Status})
	}
	held, same := int64(0), len(session.UploadedBlockList) == len(u.stored)
	for _, block := range session.UploadedBlockList {
		ours, ok := u.stored[block.BlockID]
		theirs := *cmp.Or(block.RecordCount, &ours)
		held, same = held+theirs, same && ok && theirs == ours
	}
	if !same || held != rows {
		return fault.New(fault.Transient, "MaxSync sent %d {row|rows} in %d {block|blocks}, but MaxCompute holds %d in %d. Nothing was committed.",
			rows, len(u.stored), held, len(session.UploadedBlockList)).WithFix("Run the job again.")
	}
	return nil
}

// Commit makes the rows visible, after Finish. It returns nil only when the service says that the session is closed.
func (u *Upload) Commit(ctx context.Context) error {
	if !u.verified {
		return errors.New("commit of an upload that has not finished")
	}
	return u.tunnel.CommitUpload(ctx, u.destination, u.id)
}

// Close abandons whatever is not committed, and frees the upload's memory, files and connections. It is always safe.
func (u *Upload) Close() {
	if u == nil {
		return
	}
	u.fail(context.Canceled)
	u.senders.Wait()
	u.mu.Lock()
	defer u.mu.Unlock()
	discard(u.spare...)
	u.spare = nil
}

// fail aborts the upload. Only the first cause is kept.
func (u *Upload) fail(cause error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.err == nil {
		u.err = cause
		u.failed.Store(true)
		u.cancel()
		for len(u.waiting) > 0 {
			u.pop().release()
		}
		u.taken.Broadcast()
		u.arrived.Broadcast()
	}
}
