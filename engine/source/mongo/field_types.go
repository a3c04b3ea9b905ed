package mongo

import (
	"math"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
)

// Values of SourceColumn.Type for the two columns that MaxSync computes, and for a field that holds only strings.
const (
	typeIDTime    = "objectId time"
	typeRemaining = "remaining fields"
	typeString    = "string"
)

// typeNames are the names that MongoDB's $type uses.
var typeNames = map[bsoncore.Type]string{
	bsoncore.TypeDouble: "double", bsoncore.TypeString: typeString, bsoncore.TypeEmbeddedDocument: "object", bsoncore.TypeArray: "array",
	bsoncore.TypeBinary: "binData", bsoncore.TypeObjectID: "objectId", bsoncore.TypeBoolean: "bool", bsoncore.TypeDateTime: "date",
	bsoncore.TypeRegex: "regex", bsoncore.TypeDBPointer: "dbPointer", bsoncore.TypeJavaScript: "javascript", bsoncore.TypeSymbol: "symbol",
	bsoncore.TypeCodeWithScope: "javascriptWithScope", bsoncore.TypeInt32: "int", bsoncore.TypeTimestamp: "timestamp",
	bsoncore.TypeInt64: "long", bsoncore.TypeDecimal128: "decimal", bsoncore.TypeMinKey: "minKey", bsoncore.TypeMaxKey: "maxKey",
	bsoncore.TypeNull: "null",
}

// field is what a sample shows of one path.
type field struct {
	path     string
	hidden   bool
	children []*field
	// types lists the BSON types seen, sorted by code. Null is listed only for _id.
	types []bsoncore.Type
	// notInteger, notDouble and notDecimal are set if some value does not fit that kind. oddNames is set if a child's name cannot
	// be part of a path, such as "a.b".
	notInteger, notDouble, notDecimal, hasUUID, oddNames bool
}

func (f *field) hasValues() bool { return f != nil && len(f.types) > 0 }

func (f *field) has(kind bsoncore.Type) bool { return f != nil && slices.Contains(f.types, kind) }

func (f *field) only(kinds ...bsoncore.Type) bool {
	return f.hasValues() && !slices.ContainsFunc(f.types, func(kind bsoncore.Type) bool { return !slices.Contains(kinds, kind) })
}

func (f *field) count(v bsoncore.Value) {
	if isNull(v) && (f.path != idField || v.Type != bsoncore.TypeNull) {
		return
	}
	if at, found := slices.BinarySearch(f.types, v.Type); !found {
		f.types = slices.Insert(f.types, at, v.Type)
	}
	switch v.Type {
	case bsoncore.TypeInt64:
		f.notDouble = f.notDouble || v.Int64() > 1<<53 || v.Int64() < -1<<53
	case bsoncore.TypeDouble:
		f.notInteger = f.notInteger || v.Double() != math.Trunc(v.Double()) || math.Abs(v.Double()) > 1<<53
	case bsoncore.TypeDecimal128:
		text, ok := appendNumber(nil, v)
		f.notDecimal = f.notDecimal || !ok || !fitsDecimal(text)
	case bsoncore.TypeBinary:
		f.hasUUID = f.hasUUID || isUUID(v)
	}
}

// column proposes the narrowest kind that holds every sampled value exactly. Text holds any.
func (f *field) column() plan.SourceColumn {
	const int32s, int64s = bsoncore.TypeInt32, bsoncore.TypeInt64
	kind := plan.Text
	switch isID := f.path == idField; {
	// The legacy mongo shell stores every number as a double, so ids that are whole doubles count as integers.
	case f.only(int32s, int64s), isID && f.only(int32s, int64s, bsoncore.TypeDouble) && !f.notInteger:
		kind = plan.Integer
	case f.only(bsoncore.TypeDateTime):
		kind = plan.Instant
	case isID:
	case f.only(int32s, int64s, bsoncore.TypeDouble) && !f.notDouble:
		kind = plan.Double
	case f.only(int32s, int64s, bsoncore.TypeDecimal128) && !f.notDecimal:
		kind = plan.Decimal
	case f.only(bsoncore.TypeBoolean):
		kind = plan.Boolean
	case f.only(bsoncore.TypeBinary) && !f.hasUUID:
		kind = plan.Binary
	}
	var names []string
	for _, code := range f.types {
		names = append(names, typeNames[code])
	}
	return withKind(plan.SourceColumn{Name: f.path, Type: strings.Join(names, " | ")}, kind)
}

func withKind(column plan.SourceColumn, kind plan.SourceKind) plan.SourceColumn {
	column.Kind, column.Precision, column.Scale = kind, 0, 0
	switch kind {
	case plan.Decimal:
		column.Precision, column.Scale = value.MaxPrecision, value.MaxScale
	case plan.Instant:
		column.Scale = 3
	}
	return column
}
