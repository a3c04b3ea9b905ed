package mongo

import (
	"bytes"
	"context"
	"crypto/sha256"
	"time"

	driver "go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

const (
	// batchBytes is the target size of one reply from the server. MongoDB's own limit is 16 MB.
	batchBytes = 2 << 20
	maxBatch   = 50_000
	firstBatch = 100
	// maxTries is how many times in a row a read may fail without returning a new document.
	maxTries = 6
)

type opener func(context.Context, *driver.Collection) (*driver.Cursor, error)

// each calls take for each document of a cursor, until take returns false. It sizes each batch from the previous batch's bytes.
func (s *Source) each(ctx context.Context, name spec.TableName, open opener, take func(bsoncore.Document) bool) error {
	collection, err := s.collection(name)
	if err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, s.ReplyTimeout)
	cursor, err := open(waiting, collection)
	cancel()
	if err != nil {
		return err
	}
	defer func() {
		// This stops the query on the server, even after a cancel.
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
		defer cancel()
		_ = cursor.Close(closing)
	}()
	for count, size := 0, 0; ; count, size = count+1, size+len(cursor.Current) {
		var more bool
		if cursor.RemainingBatchLength() > 0 {
			more = cursor.Next(ctx)
		} else {
			cursor.SetBatchSize(int32(min(max(batchBytes*count/max(size, 1), 1), maxBatch)))
			waiting, cancel := context.WithTimeout(ctx, s.ReplyTimeout)
			more, count, size = cursor.Next(waiting), 0, 0
			cancel()
		}
		if !more || !take(bsoncore.Document(cursor.Current)) {
			return cursor.Err()
		}
	}
}

// find opens a cursor on the query's paths.
func (q *query) find(filter any, settings *options.FindOptionsBuilder) opener {
	settings.SetBatchSize(int32(documentsIn(q.Table, batchBytes, firstBatch)))
	if len(q.projection) > 0 {
		settings.SetProjection(q.projection)
	}
	return func(ctx context.Context, collection *driver.Collection) (*driver.Cursor, error) {
		return collection.Find(ctx, filter, settings)
	}
}

// reader reads one range of a collection, and remembers enough to skip documents that it has already emitted.
type reader struct {
	*decoder
	bounds bounds
	count  int64
	// last is the latest id of a read in id order. Several shards may hold the same id, so atLast counts the documents seen with
	// that id, and again counts how many of them a reopened cursor must still skip.
	last          bsoncore.Value
	atLast, again int
	// met holds the ids already seen, for a read that is not in id order.
	met idSet
}

// idSet is a set of document ids. It stores a 16-byte digest of each, however long the id is.
type idSet map[[16]byte]struct{}

// add inserts an id, and reports whether it was new.
func (s idSet) add(id bsoncore.Value) bool {
	var digest [16]byte
	if len(id.Data) < len(digest) {
		copy(digest[1:], id.Data)
	} else {
		sum := sha256.Sum256(id.Data)
		copy(digest[1:], sum[:])
	}
	digest[0] = byte(id.Type)
	before := len(s)
	s[digest] = struct{}{}
	return len(s) > before
}

// Read implements source.Source.
func (s *Source) Read(ctx context.Context, asked source.Query, part source.Range, emit func(row []any) error) error {
	q, err := s.prepare(asked)
	if err != nil {
		return err
	}
	r := &reader{decoder: q.newDecoder(), met: idSet{}}
	if r.bounds, err = q.parseBounds(part); err != nil {
		return err
	}
	policy := retry.Policy{Backoff: retry.Backoff{First: s.Backoff}, Attempts: maxTries, If: fault.IsTransient}
	policy.OnRetry = func(err error, _ time.Duration) {
		q.log("%s Going on after %d {document|documents}.", fault.From(err).Message, r.count)
	}
	for tries := 1; ; tries++ {
		var stop error
		before := r.count
		err := s.each(ctx, q.Table.Name, r.open(), func(document bsoncore.Document) bool {
			if r.isNew(document) {
				if row := r.decode(document); row != nil {
					stop = emit(row)
				}
			}
			return stop == nil
		})
		if stop != nil {
			return stop
		}
		if r.count > before {
			tries = 1
		}
		err = s.explain(ctx, err, q.Table.Name)
		canResume := r.count == 0 || q.byID
		if err == nil || !canResume {
			return err
		}
		if err := policy.Wait(ctx, tries, err); err != nil {
			return err
		}
	}
}

func (r *reader) open() opener {
	if !r.bounds.Walk {
		return r.find(r.where(r.bounds.conditions()...), options.Find())
	}
	// Use min and max, which follow the index across BSON types. $gte and $lt match only values of the same type.
	byID := doc(idField, 1)
	settings := options.Find().SetHint(byID).SetSort(byID)
	r.again = r.atLast
	if r.count > 0 {
		settings.SetMin(doc(idField, rawValue(r.last)))
	} else if r.bounds.From != nil {
		settings.SetMin(r.bounds.From)
	}
	if r.bounds.To != nil {
		settings.SetMax(r.bounds.To)
	}
	return r.find(r.where(), settings)
}

// isNew returns false for a document that was already read: before a lost connection, or before an update moved it ahead in the
// index.
func (r *reader) isNew(document bsoncore.Document) bool {
	switch id := idOf(document); {
	case !r.byID:
	case !r.bounds.Walk:
		if !r.met.add(id) {
			return false
		}
	case id.Type != r.last.Type || !bytes.Equal(id.Data, r.last.Data):
		r.last, r.atLast, r.again = bsoncore.Value{Type: id.Type, Data: append(r.last.Data[:0], id.Data...)}, 1, 0
	case r.again > 0:
		r.again--
		return false
	default:
		r.atLast++
	}
	r.count++
	return true
}
