package transfer

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/fault/retry"
)

// maxStride is the most rows that a reader handles between updates of the shared counters and the rate limiter.
const maxStride = 1024

// newLimiter returns a rate limiter whose burst, which is also the readers' stride, is a twentieth of a second's rows.
func newLimiter(rowsPerSecond int) *rate.Limiter {
	if rowsPerSecond == 0 {
		return rate.NewLimiter(rate.Inf, maxStride)
	}
	limiter := rate.NewLimiter(rate.Limit(rowsPerSecond), min(max(rowsPerSecond/20, 1), maxStride))
	limiter.AllowN(time.Now(), limiter.Burst())
	return limiter
}

// worker is one of the goroutines of a pass.
type worker struct {
	reader  *Reader
	pass    *Pass
	meter   *meter
	limiter *rate.Limiter
	// lookedUp holds the keys that the pass's tasks look up, if any. Those rows are taken only from the lookup task, and no other
	// rows are, even if a case-insensitive source returns them.
	lookedUp map[string]bool
	isLookUp bool
	task     Task

	row       *Row
	sink      Sink
	writer    maxcompute.RowWriter
	uncounted int
}

func (w *worker) work(ctx context.Context, tasks <-chan Task) error {
	stride := w.limiter.Burst()
	emit := func(cells []any) error {
		w.uncounted++
		if w.uncounted >= stride {
			if err := w.count(ctx); err != nil {
				return err
			}
		}
		return w.take(cells)
	}
	for task := range tasks {
		w.task = task
		var err error
		w.isLookUp = len(task.Query.Keys) > 0
		if task.changed != nil {
			err = w.readChanged(ctx, task, emit)
		} else {
			err = w.reader.Source.Read(ctx, task.Query, task.Range, emit)
		}
		if err != nil {
			return err
		}
	}
	if err := w.count(ctx); err != nil || w.writer == nil {
		return err
	}
	return w.writer.Close()
}

func (w *worker) open() *Row {
	if w.row == nil {
		w.row = w.newRow()
		w.sink = w.pass.Open(w.row)
	}
	return w.row
}

func (w *worker) take(cells []any) error {
	row := w.open()
	if !row.place(cells) {
		return nil
	}
	belongsToOtherTask := w.lookedUp != nil && w.lookedUp[joinKey(row.SourceKey())] != w.isLookUp
	if belongsToOtherTask {
		return nil
	}
	row.Counts.Read++
	if w.reader.Watch != nil && w.pass.Plan == w.reader.Plan {
		w.reader.Watch(cells)
	}
	row.convert()
	if row.Rejected == nil {
		return w.sink.Take()
	}
	// Open the session and try again, because only a session reports whether the project allows larger cells.
	if row.Rejected.TooBig && w.writer == nil && w.pass.Upload != nil {
		if err := row.openWriter(); err != nil {
			return err
		}
		row.convert()
		if row.Rejected == nil {
			return w.sink.Take()
		}
	}
	row.Counts.Rejected++
	if w.pass.rejects != nil {
		if err := w.pass.rejects.add(row); err != nil {
			return err
		}
	}
	return w.sink.Take()
}

func (w *worker) count(ctx context.Context) error {
	w.meter.rows.Add(int64(w.uncounted))
	delay := w.limiter.ReserveN(time.Now(), w.uncounted).Delay()
	w.uncounted = 0
	if delay <= 0 {
		return ctx.Err()
	}
	w.meter.limited.Add(int64(delay))
	return retry.Sleep(ctx, delay)
}
