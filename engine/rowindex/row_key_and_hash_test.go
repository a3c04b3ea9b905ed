package rowindex

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/maxsync/maxsync/engine/value"
)

func compareValues(a, b value.Value) int {
	rank := map[bool]int{true: 0, false: 1}
	return cmp.Or(rank[a.Null]-rank[b.Null], cmp.Compare(a.Int, b.Int), cmp.Compare(a.Nanos, b.Nanos), bytes.Compare(a.Bytes, b.Bytes))
}

func TestKeysSortAsTheirValuesAndDecodeToThem(t *testing.T) {
	for name, kinds := range keyKinds {
		random, codec := rand.New(rand.NewPCG(1, 0)), keyCodec(kinds...)
		var last []value.Value
		var lastEntry row
		for range 20_000 {
			values, decoded := randomRow(random, codec), make([]value.Value, len(kinds))
			entry := rowOf(codec.Entry(values, nil))
			hasNull := codec.DecodeKey([]byte(entry.key), decoded)
			wantsNull := slices.ContainsFunc(values, func(v value.Value) bool { return v.Null })
			if slices.CompareFunc(values, decoded, compareValues) != 0 || hasNull != wantsNull {
				t.Fatalf("%s: %v is decoded as %v", name, values, decoded)
			}
			order := slices.CompareFunc(values, last, compareValues)
			if cmp.Compare(entry.key, lastEntry.key) != order || (entry.hash == lastEntry.hash) != (order == 0) {
				t.Fatalf("%s: %v and %v give %q and %q", name, values, last, entry.key, lastEntry.key)
			}
			last, lastEntry = values, entry
		}
	}
}

func TestRowsAreEqualWhenMaxComputeStoresThemAlike(t *testing.T) {
	text := func(texts ...string) (values []value.Value) {
		for _, one := range texts {
			values = append(values, value.Value{Bytes: []byte(one)})
		}
		return values
	}
	one := func(v value.Value) []value.Value { return []value.Value{v} }
	cases := []struct {
		name  string
		kind  value.Kind
		a, b  []value.Value
		equal bool
	}{
		{"a decimal's last zeros", value.Decimal, text("1.50"), text("1.5"), true},
		{"a whole decimal", value.Decimal, text("10.00"), text("10"), true},
		{"a decimal's whole zeros", value.Decimal, text("10"), text("1"), false},
		{"a CHAR's padding", value.Char, text("a  "), text("a"), true},
		{"a STRING's spaces", value.String, text("a "), text("a"), false},
		{"letter case", value.String, text("a"), text("A"), false},
		{"NULL and empty", value.String, one(value.Null), text(""), false},
		{"NULL and zero", value.BigInt, one(value.Null), one(value.Value{}), false},
		{"text in the next column", value.String, text("ab", "c"), text("a", "bc"), false},
		{"a FLOAT's precision", value.Float, one(value.OfFloat(0.1)), one(value.OfFloat(float64(float32(0.1)))), true},
		{"a DOUBLE's precision", value.Double, one(value.OfFloat(0.1)), one(value.OfFloat(float64(float32(0.1)))), false},
		{"a nanosecond", value.TimestampNTZ, one(value.Value{Nanos: 1}), one(value.Value{}), false},
	}
	for _, c := range cases {
		keyed := keyCodec(slices.Repeat([]value.Kind{c.kind}, len(c.a))...)
		for _, codec := range []*Codec{keyed, {Types: keyed.Types, Hashed: keyed.Hashed, ByValue: true}} {
			a, b := rowOf(codec.Entry(c.a, nil)), rowOf(codec.Entry(c.b, nil))
			if (a.key == b.key) != c.equal || (a.hash == b.hash) != c.equal {
				t.Errorf("%s: got %v and %v", c.name, a, b)
			}
		}
	}
}
