package value

import (
	"slices"
	"unicode/utf8"
)

// The client computes each row's bucket in a Delta table from a hash of its key, and a row sent to the wrong bucket may be
// duplicated. The service's hash is not published, so MaxSync allows only keys on whose hash the vendor's SDKs agree.

// IsBucketKey reports whether a type can be part of a Delta table's key. The SDKs differ over BINARY, TIMESTAMP_NTZ and a
// DECIMAL with no fraction. Whether a CHAR is hashed with its padding is unknown.
func (t Type) IsBucketKey() bool {
	switch t.Kind {
	case Boolean, TinyInt, SmallInt, Int, BigInt, String, Varchar, Date, DateTime, Timestamp:
		return true
	}
	return t.Kind == Decimal && t.Scale > 0 && t.Size <= 18
}

// HasOneBucket reports whether the vendor's SDKs agree on the hash of a key value. They differ on non-ASCII text, and on a
// TIMESTAMP before 1970 with a fraction of a second.
func (t Type) HasOneBucket(v *Value) bool {
	switch {
	case v.Null:
		return false
	case t.IsText():
		return !slices.ContainsFunc(v.Bytes, func(b byte) bool { return b >= utf8.RuneSelf })
	}
	return t.Kind != Timestamp || v.Int >= 0 || v.Nanos == 0
}
