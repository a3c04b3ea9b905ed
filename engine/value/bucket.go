package value

import (
	"slices"
	"unicode/utf8"
)

// A client works out each row's bucket in a Delta table from a hash of its key, and a row that is sent to the wrong one
// may be there twice. The service's own hash is not published, so only keys that the vendor's SDKs hash alike are used.

// IsBucketKey reports whether a type can be part of a Delta table's key. The SDKs differ over BINARY, TIMESTAMP_NTZ and a
// DECIMAL with no fraction. Whether a CHAR is hashed with its padding is unknown.
func (t Type) IsBucketKey() bool {
	switch t.Kind {
	case Boolean, TinyInt, SmallInt, Int, BigInt, String, Varchar, Date, DateTime, Timestamp:
		return true
	}
	return t.Kind == Decimal && t.Scale > 0 && t.Size <= 18
}

// HasOneBucket reports whether the SDKs agree on a value of such a type. They differ over the sign of a byte beyond
// ASCII, and over the second in which a TIMESTAMP before 1970 falls.
func (t Type) HasOneBucket(v *Value) bool {
	switch {
	case v.Null:
		return false
	case t.IsText():
		return !slices.ContainsFunc(v.Bytes, func(b byte) bool { return b >= utf8.RuneSelf })
	}
	return t.Kind != Timestamp || v.Int >= 0 || v.Nanos == 0
}
