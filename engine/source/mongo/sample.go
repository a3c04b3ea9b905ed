package mongo

import (
	"context"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/source"
)

// sampleTimeout is how long a sample or a row estimate may run on the server.
const sampleTimeout = 10 * time.Second

// Sample implements source.Source.
func (s *Source) Sample(ctx context.Context, asked source.Query, limit int) ([][]any, error) {
	q, err := s.prepare(asked)
	if err != nil || limit <= 0 {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, sampleTimeout)
	defer cancel()
	r := &reader{decoder: q.newDecoder(), met: idSet{}}
	// Do not sort when there is a filter, because sorting would read every matching document.
	if !q.byID || len(q.conditions) > 0 {
		settings := options.Find()
		if len(q.Spans)+len(q.Keys) == 0 {
			settings.SetLimit(int64(limit))
		}
		rows, err := r.copyRows(limited, settings, limit)
		if timedOut(ctx, err) {
			err = nil
		}
		return rows, s.explain(ctx, err, q.Table.Name)
	}
	half := (limit + 1) / 2
	head, err := r.copyRows(limited, options.Find().SetSort(doc(idField, 1)).SetLimit(int64(half)), half)
	if err != nil || len(head) < half || half == limit {
		return head, s.explain(ctx, err, q.Table.Name)
	}
	tail, err := r.copyRows(limited, options.Find().SetSort(doc(idField, -1)).SetLimit(int64(limit-half)), limit-half)
	slices.Reverse(tail)
	return append(head, tail...), s.explain(ctx, err, q.Table.Name)
}

func (r *reader) copyRows(ctx context.Context, settings *options.FindOptionsBuilder, limit int) (rows [][]any, err error) {
	err = r.source.each(ctx, r.Table.Name, r.find(r.where(), settings), func(document bsoncore.Document) bool {
		if !r.isNew(document) {
			return true
		}
		if decoded := r.decode(document); decoded != nil {
			row := source.CopyRow(decoded)
			if len(row) > len(r.Columns) {
				row[len(r.Columns)] = new(r.origin)
			}
			rows = append(rows, row)
		}
		return len(rows) < limit
	})
	return rows, err
}
