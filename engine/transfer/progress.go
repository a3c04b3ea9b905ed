package transfer

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/report"
)

const progressInterval = 500 * time.Millisecond

// meter reports the progress of a pass at regular intervals.
type meter struct {
	rows atomic.Int64
	// limited is the time that readers have waited for the rate limit.
	limited atomic.Int64
	upload  atomic.Pointer[maxcompute.Session]

	pass    *Pass
	readers int
	started time.Time
	// stop sends a last report. Call it once.
	stop func()
}

func (r *Reader) startMeter(pass *Pass) *meter {
	m := &meter{pass: pass, readers: r.Readers, started: time.Now()}
	var estimate int64
	for _, task := range pass.Tasks {
		estimate += task.Range.Rows
	}
	stopped := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				r.Log.Progress(m.progress(estimate))
			case <-stopped:
				return
			}
		}
	})
	waited := r.Usage.Waiting.Total()
	m.stop = func() {
		var blocked time.Duration
		if upload := m.upload.Load(); upload != nil {
			blocked = (*upload).Stats().Waited / time.Duration(m.readers)
		}
		r.Usage.Uploading.Add(blocked)
		r.Usage.Reading.Add(time.Since(m.started) - blocked - (r.Usage.Waiting.Total() - waited))
		close(stopped)
		ticking.Wait()
		r.Log.Progress(m.progress(0))
	}
	return m
}

func (m *meter) progress(estimate int64) report.Progress {
	rows, elapsed := m.rows.Load(), time.Since(m.started)
	before := m.pass.Before
	progress := report.Progress{
		Rows: before.Read + rows, Total: before.Read + max(estimate, rows) + m.pass.RowsAfter,
		BytesUploaded: before.BytesUploaded, SlowSide: report.Reading, RowsPerSecond: float64(rows) / max(elapsed.Seconds(), 1e-3),
	}
	if progress.RowsPerSecond > 0 {
		progress.TimeLeft = time.Duration(float64(progress.Total-progress.Rows) / progress.RowsPerSecond * float64(time.Second))
	}
	// The upload or the rate limit is the bottleneck if the readers spend over a third of their time waiting for it.
	muchWaiting := elapsed / 3
	if upload := m.upload.Load(); upload != nil {
		stats := (*upload).Stats()
		progress.BytesUploaded += stats.Bytes
		if stats.Waited > muchWaiting*time.Duration(m.readers) {
			progress.SlowSide = report.Uploading
		}
	}
	if time.Duration(m.limited.Load()) > muchWaiting {
		progress.SlowSide = report.RateLimited
	}
	return progress
}
