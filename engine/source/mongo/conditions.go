package mongo

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
)

// rangeTypes are the BSON types that a time field might hold. Arrays are not listed, since $type matches their elements.
var rangeTypes = []string{"number", typeString, "object", "binData", "objectId", "bool", "date", "timestamp"}

// addSpans adds a condition for the query's time spans. It also matches values of every other type: MongoDB compares only within
// one type, so it would silently skip "1710000000" among numbers. inSpans checks those values after they are read.
func (q *query) addSpans() {
	var anyOf bson.A
	widened := map[string]bool{}
	for i, span := range q.Spans {
		column := q.columns[len(q.Columns)+i]
		path, own, condition := column.Name, ownType(column), spanCondition(span)
		if column.Type == typeIDTime {
			path, condition = idField, idSpanCondition(span)
		}
		anyOf = append(anyOf, doc(path, condition))
		if widened[path] {
			continue
		}
		widened[path] = true
		otherTypes := slices.DeleteFunc(slices.Clone(rangeTypes), func(name string) bool { return name == own })
		anyOf = append(anyOf, doc(path, doc("$type", otherTypes)))
		if path != idField {
			anyOf = append(anyOf, doc(path, bson.A{}))
		}
		if own == "number" {
			anyOf = append(anyOf, doc(path, math.NaN()))
		}
	}
	if len(anyOf) > 0 {
		q.conditions = append(q.conditions, doc("$or", anyOf))
	}
}

func ownType(column plan.SourceColumn) string {
	switch {
	case column.Type == typeIDTime:
		return "objectId"
	case column.Kind == plan.Instant:
		return "date"
	case column.Kind == plan.Text:
		return typeString
	}
	return "number"
}

func spanCondition(span plan.Span) any {
	var condition bson.D
	if span.From != nil {
		condition = append(condition, bson.E{Key: "$gte", Value: span.From})
	}
	if span.To != nil {
		condition = append(condition, bson.E{Key: "$lt", Value: span.To})
	}
	switch {
	case span.Null:
		return nil
	case condition == nil:
		return doc("$ne", nil)
	}
	return condition
}

// idSpanCondition converts a span of times to a range of ObjectIds, whose first bytes are their creation time in seconds.
func idSpanCondition(span plan.Span) any {
	from, _ := span.From.(time.Time)
	ids := plan.Span{From: firstIDAt(from), Null: span.Null}
	if to, ok := span.To.(time.Time); ok && to.Unix() < math.MaxUint32 {
		ids.To = firstIDAt(to.Add(time.Second - 1))
	}
	return spanCondition(ids)
}

func firstIDAt(at time.Time) (id bson.ObjectID) {
	binary.BigEndian.PutUint32(id[:], uint32(min(max(at.Unix(), 0), math.MaxUint32)))
	return id
}

// inSpans reports whether the current document is in one of the query's time spans. It also returns true for a value that is not
// a valid time, so that the row is rejected and not silently skipped.
func (d *decoder) inSpans() bool {
	for i, span := range d.Spans {
		c := d.cells[len(d.Columns)+i]
		switch number, _ := c.value.(float64); {
		case c.misfit || math.IsNaN(number):
			return true
		case span.Null || c.value == nil:
			if span.Null && c.value == nil {
				return true
			}
		case hasOtherFormat(c.value, cmp.Or(span.From, span.To)):
			return true
		case (span.From == nil || compare(c.value, span.From) >= 0) && (span.To == nil || compare(c.value, span.To) < 0):
			return true
		}
	}
	return len(d.Spans) == 0
}

// hasOtherFormat reports whether a text value has a different format from a span's bound, as 2024/3/1 and 2024-03-01 do. Such
// texts cannot be compared.
func hasOtherFormat(value, bound any) bool {
	text, isText := value.([]byte)
	model, _ := bound.(string)
	if !isText || model == "" || plan.IsBlank(value) {
		return false
	}
	isDigit := func(c byte) bool { return c >= '0' && c <= '9' }
	return !slices.EqualFunc(text, []byte(model), func(a, b byte) bool { return a == b || (isDigit(a) && isDigit(b)) })
}

// compare orders a value and a bound of its column.
func compare(value, bound any) int {
	switch v := value.(type) {
	case time.Time:
		at, _ := bound.(time.Time)
		return v.Compare(at)
	case int64:
		number, _ := bound.(int64)
		return cmp.Compare(v, number)
	case float64:
		number, _ := bound.(int64)
		return cmp.Compare(v, float64(number))
	case []byte:
		if text, ok := bound.(string); ok {
			return cmp.Compare(string(v), text)
		}
		number, _ := strconv.ParseFloat(string(v), 64)
		return compare(number, bound)
	}
	return 0
}

// addKeys adds an $in condition for each key column. For a composite key this matches too many documents, so hasKey checks the
// whole key after each document is read.
func (q *query) addKeys() {
	if len(q.Keys) == 0 {
		return
	}
	for i, column := range q.columns[len(q.Columns)+len(q.Spans):] {
		// MaxSync computes these columns, so the server cannot filter by them. hasKey still does.
		if column.Type == typeIDTime || isRemaining(column) {
			continue
		}
		values, seen := bson.A{}, map[string]bool{}
		for _, key := range q.Keys {
			if !seen[key[i]] {
				seen[key[i]], values = true, append(values, valuesWritten(column, key[i])...)
			}
		}
		q.conditions = append(q.conditions, doc(column.Name, doc("$in", values)))
	}
	q.keys = map[string]bool{}
	for _, key := range q.Keys {
		var joined []byte
		for _, part := range key {
			joined = endPart(append(joined, part...))
		}
		q.keys[string(joined)] = true
	}
}

// endPart appends the length so far after one part of a composite key, so that ("a", "bc") and ("ab", "c") differ.
func endPart(joined []byte) []byte { return binary.BigEndian.AppendUint32(joined, uint32(len(joined))) }

func (d *decoder) hasKey() bool {
	if d.keys == nil {
		return true
	}
	d.joinedKey = d.joinedKey[:0]
	for _, c := range d.cells[len(d.Columns)+len(d.Spans):] {
		d.joinedKey = endPart(source.AppendText(d.joinedKey, c.value))
	}
	return d.keys[string(d.joinedKey)]
}
