package mongo

import (
	"math"
	"math/big"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// decoderFor returns a decoder for all the columns that would be proposed for a document.
func decoderFor(t require.TestingT, document []byte) *decoder {
	s := &Source{connection: spec.Connection{Protect: spec.ColumnPatterns{"*password*"}}}
	seen := newProfile(s, s.rulesFor(plan.SourceTable{}))
	seen.add(seen.root, document)
	columns, err := newProposal(seen, source.Selection{}).columns()
	require.NoError(t, err)
	asked := source.Query{Table: plan.SourceTable{Columns: columns}}
	for _, column := range columns {
		asked.Columns = append(asked.Columns, column.Name)
	}
	q, err := s.prepare(asked)
	require.NoError(t, err)
	return q.newDecoder()
}

func TestDecodingAllocatesNothing(t *testing.T) {
	price, _ := bson.ParseDecimal128("19.90")
	document, err := bson.Marshal(doc(
		"_id", bson.NewObjectID(), "n", int64(1)<<40, "x", 0.5, "ok", true, "at", time.Now(), "price", price, "user", doc("name", "a"),
		"items", bson.A{doc("sku", "a\n", "n", 2, "x", 1.5, "price", price, "at", time.Now(), "of", bson.NewObjectID())},
	))
	require.NoError(t, err)
	d := decoderFor(t, document)
	require.NotContains(t, d.decode(document), nil)
	require.Zero(t, testing.AllocsPerRun(10, func() { d.decode(document) }))
}

func anyDecimal(t *rapid.T) bson.Decimal128 {
	number, err := bson.ParseDecimal128(rapid.StringMatching(`-?[0-9]{1,34}(E-?[0-9]{1,2})?`).Draw(t, "decimal"))
	require.NoError(t, err)
	return number
}

func anyValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.String().AsAny(), rapid.Int32().AsAny(), rapid.Int64().AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny(),
		rapid.Custom(anyDecimal).AsAny(), rapid.Map(rapid.Int64(), func(ms int64) any { return bson.DateTime(ms) }),
		rapid.SampledFrom([]any{nil, bson.ObjectID{1}, bson.Regex{Pattern: `"`}, bson.Binary{Data: []byte{0}}, bson.MinKey{}}),
	}
	if depth > 0 {
		inner := anyValue(depth - 1)
		keys := rapid.StringMatching(`[a-c."\\\n名]{0,3}`)
		choices = append(choices, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(keys, inner, 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestJSONReadsBackAsTheDriversOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document, err := bson.Marshal(doc("v", bson.A{anyValue(2).Draw(t, "value")}))
		require.NoError(t, err)
		theirs, err := bson.MarshalExtJSON(bson.Raw(document), false, false)
		require.NoError(t, err)
		ours := `{"v":` + string(decoderFor(t, document).decode(document)[0].([]byte)) + `}`
		var want, got bson.Raw
		require.NoError(t, bson.UnmarshalExtJSON(theirs, false, &want))
		require.NoError(t, bson.UnmarshalExtJSON([]byte(ours), false, &got), ours)
		require.Equal(t, want, got, ours)
	})
}

func TestDecimalsAreWrittenExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := anyDecimal(t)
		high, low := number.GetBytes()
		text, ok := appendNumber(nil, bsoncore.Value{Type: bsoncore.TypeDecimal128, Data: bsoncore.AppendDecimal128(nil, high, low)})
		require.True(t, ok)
		require.Regexp(t, plainNumber, string(text))
		want, _ := new(big.Rat).SetString(number.String())
		got, _ := new(big.Rat).SetString(string(text))
		require.Zero(t, want.Cmp(got), "%s as %s", number, text)
	})
}

func TestDoublesAreWrittenAsTheirShortestText(t *testing.T) {
	amounts := rapid.Custom(func(t *rapid.T) float64 {
		amount, err := strconv.ParseFloat(rapid.StringMatching(`-?[0-9]{1,11}\.[0-9]{0,8}`).Draw(t, "amount"), 64)
		require.NoError(t, err)
		return amount
	})
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.OneOf(amounts, rapid.Float64Range(-1<<53, 1<<53)).Draw(t, "number")
		for _, near := range []float64{number, math.Nextafter(number, 0), math.Nextafter(number, 1<<53)} {
			require.Equal(t, strconv.FormatFloat(near, 'f', -1, 64), string(appendDouble(nil, near)))
		}
	})
}

func TestQuotingEscapesEachByteAlikeWhereverItStands(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		buffer := rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("a\"#\\]\x00\x1f \xa2\xdc"))), 0, 40).Draw(t, "buffer")
		text, want := buffer[:rapid.IntRange(0, len(buffer)).Draw(t, "length")], []byte(`["`)
		for _, c := range text {
			if c < ' ' || c == '"' || c == '\\' {
				want = appendEscaped(want, c)
			} else {
				want = append(want, c)
			}
		}
		require.Equal(t, string(want)+`"`, string(appendQuoted([]byte("["), text)))
	})
}

func TestFieldsThatSwapPlacesKeepTheirColumns(t *testing.T) {
	pairs := [][2]string{{"a", "b"}, {"a", "ab"}, {"address1", "address2"}, {"shipping", "shipping_"}, {"shipping_a", "shipping_b"}}
	for _, keys := range pairs {
		first, _ := bson.Marshal(doc(keys[0], "x", keys[1], "y"))
		second, _ := bson.Marshal(doc(keys[1], "y", keys[0], "x"))
		d := decoderFor(t, first)
		for _, document := range [][]byte{first, second, first} {
			require.Equal(t, []any{[]byte("x"), []byte("y")}, d.decode(document), keys)
		}
	}
}
