package warehouse

import (
	"context"
	"fmt"
	"math/bits"
)

const (
	leastLogBytes    = 16 << 20
	logBytesPerTable = 64 << 10
	// rowGroup is the number of rows in a DuckDB row group, the unit in which DuckDB divides a table among threads.
	rowGroup = 122_880
)

// spaceCheckpoints makes DuckDB's checkpoints rarer as the project gets more tables. A checkpoint rewrites the definition and statistics
// of every table. At a fixed interval, the time to fill a project would grow with the square of the number of tables.
func (w *Warehouse) spaceCheckpoints(ctx context.Context) error {
	w.mu.RLock()
	logBytes := max(leastLogBytes, int64(logBytesPerTable)<<bits.Len(uint(len(w.tables))))
	w.mu.RUnlock()
	if logBytes == w.logBytes {
		return nil
	}
	if _, err := w.db.ExecContext(ctx, fmt.Sprintf("SET checkpoint_threshold = '%dB'", logBytes)); err != nil {
		return err
	}
	w.logBytes = logBytes
	return nil
}

// widenFor lets DuckDB use every core once a query reads enough rows to divide among threads. Until then, each query runs only on its
// caller's thread, because a caller busy-waits for other threads, and that costs more than a small query does.
func (w *Warehouse) widenFor(ctx context.Context, rows int64) (err error) {
	if rows > rowGroup {
		w.widen.Do(func() { _, err = w.db.ExecContext(context.WithoutCancel(ctx), "RESET threads") })
	}
	return err
}
