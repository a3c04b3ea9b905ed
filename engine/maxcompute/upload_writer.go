package maxcompute

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// batchBytes is how much a writer encodes before it queues the batch. batchCapacity leaves room for the row that crosses that
// limit.
const (
	batchBytes    = 248 << 10
	batchCapacity = 256 << 10
)

// batch holds whole encoded records. It can be sent in any block.
type batch struct {
	records []byte
	// sums holds each record's checksum, from which the block's footer is computed.
	sums []byte
}

var batches = sync.Pool{New: func() any { return new(batch) }}

func (b *batch) size() int { return len(b.records) + len(b.sums) }

func (b *batch) release() {
	if cap(b.records) <= 2*batchCapacity {
		b.records, b.sums = b.records[:0], b.sums[:0]
		batches.Put(b)
	}
}

// Writer adds rows to an upload. Each goroutine needs its own.
type Writer struct {
	upload  *Upload
	encoder encoder
	batch   *batch
	flushAt int
}

// NewWriter makes a writer, which must be closed before Finish.
func (u *Upload) NewWriter() RowWriter {
	u.writers.Add(1)
	return &Writer{upload: u, encoder: newEncoder(u.columns), batch: batches.Get().(*batch), flushAt: min(batchBytes, u.blockBytes)}
}

// Write encodes a row, which must have one value for each of the upload's columns. The caller may reuse the row afterwards. Write
// blocks while the queue is full, and returns the upload's error once the upload has failed.
func (w *Writer) Write(row []value.Value) error {
	if w.batch == nil {
		return errors.New("write to a closed writer")
	}
	if len(row) != len(w.encoder.fields) {
		return fmt.Errorf("a row has %d values for %d columns", len(row), len(w.encoder.fields))
	}
	if i := w.encoder.encode(w.batch, row); i >= 0 {
		return errUnwritable(w.upload.columns[i])
	}
	if len(w.batch.records) < w.flushAt && !w.upload.failed.Load() {
		return nil
	}
	full := w.batch
	w.batch = batches.Get().(*batch)
	// Allocate full-size buffers only after the first batch fills, so that a tiny table uses little memory.
	if cap(w.batch.records) < w.flushAt {
		w.batch.records, w.batch.sums = make([]byte, 0, w.flushAt+batchCapacity-batchBytes), make([]byte, 0, cap(full.sums))
	}
	// Yield, so that a block sends the batch while it is still in the CPU cache. Otherwise busy writers starve the blocks, and
	// the backlog opens more blocks than the network needs.
	defer runtime.Gosched()
	return w.upload.enqueue(full)
}

func errUnwritable(column plan.TargetColumn) error {
	return fault.New(fault.Invalid, "Column %s is of type %s, which MaxSync cannot write.", column.Name, column.Type)
}

// Close hands over the last rows. Calling it again does nothing.
func (w *Writer) Close() error {
	if w.batch == nil {
		return nil
	}
	last := w.batch
	w.batch = nil
	defer w.upload.writers.Add(-1)
	return w.upload.enqueue(last)
}
