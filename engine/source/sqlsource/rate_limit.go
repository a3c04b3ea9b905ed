package sqlsource

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/source/spool"
)

// minPageRows keeps a very low rate limit from costing a statement for every few rows.
const minPageRows = 100

// readRateLimited finishes each statement before emitting its rows. A SELECT that waited for the rate limit would keep its
// metadata lock: an ALTER would queue behind it, and the application's writes behind the ALTER.
//
// A read in key order fetches one second's rows with each statement. Any other read fetches all its rows at full speed, because
// it must see one snapshot, or would have to sort again for each page.
func (r *reader) readRateLimited(ctx context.Context) error {
	isAlongKey := len(r.indexes) == 0 || slices.Equal(r.indexes, []string{r.Query.order().index})
	if r.order.unique && isAlongKey && len(r.lookup.keys) == 0 {
		r.pageRows = int64(max(r.RateLimit, minPageRows))
	}
	for {
		if err := r.readPage(ctx); err != nil || r.pageRows == 0 || r.statementRows < r.pageRows {
			return err
		}
		r.after = heldPosition(r.last)
	}
}

func (r *reader) readPage(ctx context.Context) error {
	emit, waiting := r.emit, spool.NewRows(r.SpoolDir)
	defer func() {
		r.emit, r.startOver = emit, nil
		waiting.Close()
	}()
	r.emit = func(row []any) error { return waiting.Add(row) }
	r.startOver = func() {
		waiting.Close()
		waiting = spool.NewRows(r.SpoolDir)
	}
	if err := r.stream(ctx); err != nil {
		return err
	}
	if err := waiting.Each(emit); err != nil {
		return err
	}
	return ctx.Err()
}
