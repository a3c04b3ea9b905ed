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

// batchBytes is how much a writer encodes before it hands the rows over. Buffers leave room for the row that crosses it.
const (
	batchBytes    = 248 << 10
	batchCapacity = 256 << 10
)

// batch is whole encoded records, which any block can take.
type batch struct {
	records []byte
	// sums holds each record's checksum, for the footer of whichever block that is.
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

// Write adds a row with one value for each of the upload's columns, and keeps no hold on it. It blocks while the upload
// is behind. Once the upload has failed, it returns the cause.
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
	// Only a writer that has filled one batch gets whole buffers, so a tiny table stays tiny.
	if cap(w.batch.records) < w.flushAt {
		w.batch.records, w.batch.sums = make([]byte, 0, w.flushAt+batchCapacity-batchBytes), make([]byte, 0, cap(full.sums))
	}
	// Giving way lets a block take the batch while it is in the core's cache. Otherwise busy writers keep the blocks from
	// running, and the backlog opens more of them than the network needs.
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
