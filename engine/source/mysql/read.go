package mysql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
)

const (
	// maxTries is how often in a row a read may fail without bringing a row.
	maxTries  = 6
	batchKeys = 1000
)

// errEmit stands in for emit's own error, which must not be mistaken for the driver's.
var errEmit = errors.New("the reader of the rows failed")

// Read implements source.Source.
func (s *Source) Read(ctx context.Context, query source.Query, part source.Range, emit func(row []any) error) error {
	q, err := s.selection(query)
	if err != nil {
		return err
	}
	r, err := q.readerOf(part)
	if err != nil {
		return err
	}
	r.emit = emit
	if len(query.Keys) > 0 {
		return r.readKeys(ctx)
	}
	return r.read(ctx)
}

// reader reads one range, and knows how far it has come.
type reader struct {
	*selection
	order       order
	indexes     []string
	after, upTo position
	keys        []string
	emit        func([]any) error

	emitErr error
	emitted int64
	// last holds the order's cells of the last row, which are only turned into a position after a cut.
	last []heldCell
}

// heldCell outlives the driver's buffer.
type heldCell struct {
	number any
	text   []byte
}

// readKeys reads in batches. A row can match keys of two batches, such as a and A, and is emitted for the first.
func (r *reader) readKeys(ctx context.Context) error {
	width, emit := len(r.columns), r.emit
	batch, batchOf := 0, map[string]int{}
	if len(r.Keys) > batchKeys {
		r.columns = append(r.columns, r.keyColumns...)
		r.emit = func(row []any) error {
			key := plan.JoinEach(row[width:], ",", func(cell any) string { return fmt.Sprintf("%q", textOf(cell)) })
			if first, seen := batchOf[key]; seen && first != batch {
				return nil
			}
			batchOf[key] = batch
			return emit(row[:width])
		}
	}
	for keys := range slices.Chunk(r.Keys, batchKeys) {
		condition, err := r.keysCondition(keys)
		if err != nil {
			return err
		}
		part := *r
		part.keys = []string{condition}
		if err := part.read(ctx); err != nil {
			return err
		}
		batch++
	}
	return nil
}

func (r *reader) read(ctx context.Context) error {
	patience := r.source.Patience
	for tries := 1; ; tries++ {
		before := r.emitted
		err := r.withTypesChecked(ctx, func() error { return r.attempt(ctx, patience) })
		if r.emitErr != nil {
			return r.emitErr
		}
		if r.simplify(err) {
			continue
		}
		if errors.Is(err, errStalled) {
			patience *= 2
		}
		if err = r.explain(ctx, err); ctx.Err() != nil || !fault.MayPass(err) {
			return err
		}
		if r.emitted > before {
			if !r.order.unique {
				return err
			}
			tries, r.after = 1, r.lastPosition()
		}
		if tries >= maxTries {
			return err
		}
		r.log("Reading %s goes on after %d {row|rows}. %s", r.Table.Name, r.emitted, fault.From(err).Message)
		if err := fault.Pause(ctx, r.source.Backoff<<(tries-1)); err != nil {
			return err
		}
	}
}

// simplify gives up a part of the statement that the server cannot do, and reports whether there was one.
func (r *reader) simplify(err error) bool {
	switch code := serverCode(err); {
	case code == codeUnknownIndex && len(r.indexes) > 0:
		r.indexes = nil
	case code == codeSortMemory && r.order.unique && r.emitted == 0: // large JSON values do not fit the sort buffer
		r.order.unique = false
	default:
		return false
	}
	return true
}

func (r *reader) attempt(ctx context.Context, patience time.Duration) error {
	bounds, err := r.order.between(r.after, r.upTo)
	if err != nil {
		return err
	}
	parts := clauses{fields: r.fields(), indexes: r.indexes, where: slices.Concat(bounds, r.keys, r.where())}
	var orderAt []int
	if r.order.unique {
		parts.tail = r.order.by("")
		parts.fields, orderAt = include(parts.fields, r.order.fields())
	}
	st := r.statement(parts)
	st.patience, r.last = patience, make([]heldCell, len(orderAt))
	return r.source.run(ctx, st, func(rows driver.Rows) error {
		decoder, err := r.newDecoder(rows)
		if err != nil {
			return err
		}
		return eachRow(rows, func(cells []driver.Value) error {
			row, err := decoder.decode(cells)
			if err != nil {
				return err
			}
			r.hold(cells, orderAt)
			if r.emitErr = r.emit(row); r.emitErr != nil {
				return errEmit
			}
			r.emitted++
			return nil
		})
	})
}

// include adds the wanted fields that are missing, and says where each is.
func include(fields, wanted []string) (all []string, at []int) {
	for _, field := range wanted {
		if !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
		at = append(at, slices.Index(fields, field))
	}
	return fields, at
}

func (r *reader) hold(cells []driver.Value, orderAt []int) {
	for i, at := range orderAt {
		if text, ok := cells[at].([]byte); ok {
			r.last[i].number, r.last[i].text = nil, append(r.last[i].text[:0], text...)
		} else {
			r.last[i].number = cells[at]
		}
	}
}

func (r *reader) lastPosition() position {
	cells := make([]driver.Value, len(r.last))
	for i, held := range r.last {
		if cells[i] = held.number; held.number == nil {
			cells[i] = held.text
		}
	}
	return positionOf(cells)
}
