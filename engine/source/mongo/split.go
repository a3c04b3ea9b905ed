package mongo

import (
	"bytes"
	"context"
	"encoding/json"
	"math/big"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/source"
)

const (
	// Keep ranges small, because the other readers are idle while the last ranges are read.
	rangeBytes      = 32 << 20
	maxRanges       = 4096
	rangesPerReader = 4
	samplesPerRange = 10
	// If a filter matches more than one document in walkShare, scanning in id order is cheaper than using the filter's index.
	walkShare = 10
)

// bounds are a half-open range of ids, in MongoDB's order of all types. Each is nil (open) or a document {_id: ...}.
type bounds struct {
	From bson.Raw `json:"from,omitempty"`
	To   bson.Raw `json:"to,omitempty"`
	// Walk means to read in the order of the _id index. Otherwise the server chooses an index for the filter.
	Walk bool `json:"walk,omitempty"`
}

func (q *query) parseBounds(part source.Range) (parsed bounds, err error) {
	if part.Bounds == "" {
		return bounds{Walk: q.byID && len(q.conditions) == 0}, nil
	}
	err = json.Unmarshal([]byte(part.Bounds), &parsed)
	return parsed, err
}

// conditions returns the range as filters. They use $expr, which unlike a plain comparison orders values of different types.
func (b bounds) conditions() (conditions []any) {
	for i, bound := range []bson.Raw{b.From, b.To} {
		if bound != nil {
			operands := bson.A{"$" + idField, doc("$literal", bound.Lookup(idField))}
			conditions = append(conditions, doc("$expr", doc([]string{"$gte", "$lt"}[i], operands)))
		}
	}
	return conditions
}

// Split implements source.Source. It never scans: ranges are cut at ids that the server picks at random.
func (s *Source) Split(ctx context.Context, asked source.Query, readers int) ([]source.Range, error) {
	q, err := s.prepare(asked)
	if err != nil {
		return nil, err
	}
	if !q.byID || len(q.Keys) > 0 {
		return []source.Range{{Rows: q.Table.Rows}}, nil
	}
	ranges, err := q.split(ctx, int64(readers))
	return ranges, s.explain(ctx, err, q.Table.Name)
}

func (q *query) split(ctx context.Context, readers int64) ([]source.Range, error) {
	queryPlan, err := q.queryPlan(ctx)
	if err != nil {
		return nil, err
	}
	if queryPlan.counted {
		return []source.Range{{Rows: queryPlan.matches}}, nil
	}
	total, longest := q.Table.Rows, documentsIn(q.Table, rangeBytes, q.source.RangeRows)
	count := min(max(total/min(max(total/(readers*rangesPerReader), longest/10, 1), longest), 1), maxRanges)
	size := max(count*samplesPerRange, min(total/100, thoroughSample))
	if len(queryPlan.indexes) > 0 {
		ids, err := q.sampleIDs(ctx, size, q.where())
		if err != nil {
			return nil, err
		}
		matched := int64(len(ids))
		total = max(total*matched/min(size, max(total, 1)), queryPlan.matches)
		if matched*walkShare < size {
			return rangesAt(spaced(ids, max(count*matched/size, readers)), total, false), nil
		}
	}
	if count == 1 {
		return rangesAt(nil, total, true), nil
	}
	ids, err := q.sampleIDs(ctx, size, doc())
	cuts := spaced(ids, count)
	if err == nil && int64(len(cuts)) >= readers {
		cuts, err = q.cutTail(ctx, cuts, min(count, readers*rangesPerReader))
	}
	return rangesAt(cuts, total, true), err
}

// sampleIDs draws random documents, and returns the sorted ids of those that match a filter.
func (q *query) sampleIDs(ctx context.Context, size int64, filter any) (ids []bson.Raw, err error) {
	stages := []bson.D{
		doc("$sample", doc("size", size)), doc("$match", filter), doc("$project", doc(idField, 1)), doc("$sort", doc(idField, 1)),
	}
	err = q.source.aggregate(ctx, q.Table.Name, draw{stages: stages}, func(id bsoncore.Document) { ids = append(ids, bytes.Clone(id)) })
	return slices.CompactFunc(ids, func(a, b bson.Raw) bool { return bytes.Equal(a, b) }), err
}

// spaced picks the boundaries that divide sorted ids into at most count ranges of equal size.
func spaced(ids []bson.Raw, count int64) (cuts []bson.Raw) {
	count = min(count, int64(len(ids)))
	for i := int64(1); i < count; i++ {
		cuts = append(cuts, ids[i*int64(len(ids))/count])
	}
	return cuts
}

// cutTail splits the last range evenly by id value. $sample tends to miss the newest documents: in a collection of three million,
// the newest fifth fell into one range, and so to one reader.
func (q *query) cutTail(ctx context.Context, cuts []bson.Raw, parts int64) ([]bson.Raw, error) {
	from := idOf(cuts[len(cuts)-1])
	last := draw{stages: []bson.D{doc("$sort", doc(idField, -1)), doc("$limit", 1), doc("$project", doc(idField, 1))}}
	err := q.source.aggregate(ctx, q.Table.Name, last, func(found bsoncore.Document) {
		for _, id := range idsBetween(from, idOf(found), parts) {
			cut, _ := bson.Marshal(doc(idField, id))
			cuts = append(cuts, cut)
		}
	})
	return cuts, err
}

// idsBetween returns evenly spaced ids between two ObjectIds or two integers. It returns nil for other types of id.
func idsBetween(from, to bsoncore.Value, parts int64) (ids []any) {
	isInteger := func(v bsoncore.Value) bool { return v.Type == bsoncore.TypeInt32 || v.Type == bsoncore.TypeInt64 }
	var at, end *big.Int
	switch {
	case from.Type == bsoncore.TypeObjectID && to.Type == bsoncore.TypeObjectID:
		at, end = new(big.Int).SetBytes(from.Data), new(big.Int).SetBytes(to.Data)
	case isInteger(from) && isInteger(to):
		at, end = big.NewInt(from.AsInt64()), big.NewInt(to.AsInt64())
	default:
		return nil
	}
	step := end.Quo(end.Sub(end, at), big.NewInt(parts))
	for i := int64(1); i < parts && step.Sign() > 0; i++ {
		at.Add(at, step)
		if isInteger(from) {
			ids = append(ids, at.Int64())
		} else {
			ids = append(ids, bson.ObjectID(at.FillBytes(make([]byte, len(from.Data)))))
		}
	}
	return ids
}

func rangesAt(cuts []bson.Raw, rows int64, walk bool) []source.Range {
	ranges := make([]source.Range, len(cuts)+1)
	part := bounds{Walk: walk}
	for i := range ranges {
		part.From, part.To = part.To, nil
		if i < len(cuts) {
			part.To = cuts[i]
		}
		stored, _ := json.Marshal(part)
		ranges[i] = source.Range{Bounds: string(stored), Rows: rows / int64(len(ranges))}
	}
	return ranges
}
