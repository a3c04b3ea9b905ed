package convert

import (
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// convertOne returns the value as text with instants in UTC, "NULL", or "!" and the reason for rejecting it.
func convertOne(field plan.Field, target string, cell any) string {
	zone, _ := spec.LoadZone("America/New_York")
	if text, ok := cell.(string); ok {
		cell = []byte(text)
	}
	field.Source.Name, field.Target.Type = "c", value.ParseType(target)
	out := make([]value.Value, 1)
	converter := New(&plan.Plan{Job: spec.Job{}.WithDefaults(), Zone: zone}, []plan.Field{field}, []byte("key"), false)
	converter.MaxBytes = 100
	if reject := converter.Convert([]any{cell}, out); reject != nil {
		return "!" + reject.Reason.String()
	} else if out[0].Null {
		return "NULL"
	}
	return *field.Target.Type.Text(out[0], time.UTC)
}

func TestValuesFitExactlyOrAreRejected(t *testing.T) {
	for _, c := range []struct {
		kind   plan.SourceKind
		cell   any
		target string
		want   string
	}{
		{plan.Integer, int64(-128), "TINYINT", "-128"},
		{plan.Integer, int64(300), "TINYINT", "!300 is outside the range of TINYINT."},
		{plan.Integer, int64(5), "BOOLEAN", "!5 is not a value of type BOOLEAN."},
		{plan.Integer, int64(1), "BOOLEAN", "true"},
		{plan.Integer, int64(9007199254740993), "DOUBLE", "!9007199254740993 would lose digits as DOUBLE."},
		{plan.Unsigned, "18000000000000000007", "BIGINT", "!18000000000000000007 is outside the range of BIGINT."},
		{plan.Unsigned, uint64(18000000000000000007), "DECIMAL(20,0)", "18000000000000000007"},
		{plan.Decimal, "12.00", "BIGINT", "12"},
		{plan.Decimal, "12.50", "BIGINT", "!12.50 would lose digits as BIGINT."},
		{plan.Decimal, "12.50", "DOUBLE", "12.5"},
		{plan.Decimal, "812345678901234567.89", "DOUBLE", "!812345678901234567.89 would lose digits as DOUBLE."},
		{plan.Decimal, "-0.005", "DECIMAL(5,2)", "!-0.005 would lose digits as DECIMAL(5,2)."},
		{plan.Decimal, "1000.00", "DECIMAL(5,2)", "!1000.00 is outside the range of DECIMAL(5,2)."},
		{plan.Decimal, "00012.50", "DECIMAL", "12.5"},
		{plan.Float, float32(0.1), "DOUBLE", "0.1"},
		{plan.Double, 0.1, "FLOAT", "0.1"},
		{plan.Double, 0.123456789012, "FLOAT", "!0.123456789012 would lose digits as FLOAT."},
		{plan.Text, "", "BIGINT", "! is not a value of type BIGINT."},
		{plan.Text, "NaN", "DOUBLE", "!NaN is not a value of type DOUBLE."},
		{plan.Text, "中文字", "VARCHAR(3)", "中文字"},
		{plan.Text, "中文字符", "VARCHAR(3)", "!The text is longer than VARCHAR(3) allows."},
		{plan.Text, string(make([]byte, 101)), "STRING", "!The value is larger than the 100 bytes that MaxCompute takes in a cell."},
		{plan.Text, "{", "JSON", "!{ is not a value of type JSON."},
		{plan.Text, "soon", "DATE", "!soon is not a value of type DATE."},
		{plan.Binary, "\xff", "STRING", "!The bytes are not UTF-8 text, which STRING needs."},
		{plan.Date, "0000-06-15", "DATE", "NULL"},
		{plan.Date, "0000-00-00", "STRING", "NULL"},
		{plan.Date, "1965-03-02", "DATETIME", "1965-03-02 05:00:00"},
		{plan.WallClock, "2024-03-10 02:30:00", "TIMESTAMP_NTZ", "2024-03-10 02:30:00"},
		{plan.WallClock, "2024-03-10 02:30:00", "DATETIME", "2024-03-10 07:30:00"},
		{plan.WallClock, "2024-11-03 01:30:00", "TIMESTAMP", "2024-11-03 05:30:00"},
		{plan.WallClock, "1958-11-20 08:00:00.25", "DATETIME", "1958-11-20 13:00:00.25"},
		{plan.WallClock, "2024-02-03 04:05:06.000789", "DATETIME", "!2024-02-03 04:05:06.000789 would lose digits as DATETIME."},
		{plan.WallClock, "2024-02-03 04:05:06", "DATE", "!2024-02-03 04:05:06 would lose digits as DATE."},
		{plan.Instant, time.Unix(1721044800, 0), "TIMESTAMP_NTZ", "2024-07-15 08:00:00"},
		{plan.Instant, time.Unix(1721044800, 0), "STRING", "2024-07-15 08:00:00"},
		{plan.Instant, "0000-00-00 00:00:00", "TIMESTAMP", "NULL"},
	} {
		field := plan.Field{Source: plan.SourceColumn{Kind: c.kind}}
		require.Equal(t, c.want, convertOne(field, c.target, c.cell), "%v into %s", c.cell, c.target)
	}
}

func TestUnitsTurnNumbersIntoTimes(t *testing.T) {
	integer := plan.SourceColumn{Kind: plan.Integer}
	millis := plan.Field{Source: integer, Unit: spec.Milliseconds}
	require.Equal(t, "2024-03-09 16:00:00.123", convertOne(millis, "TIMESTAMP", int64(1710000000123)))
	require.Equal(t, "1969-12-31 23:59:59.999", convertOne(plan.Field{Source: integer, Unit: spec.Milliseconds}, "TIMESTAMP", int64(-1)))
	require.Equal(t, "NULL", convertOne(plan.Field{Source: integer, Unit: spec.Seconds}, "TIMESTAMP", int64(0)))
	require.Equal(t, "2024-03-10", convertOne(plan.Field{Source: integer, Unit: "yyyymmdd"}, "DATE", int64(20240310)))
}

func TestMasks(t *testing.T) {
	mask := func(mask spec.Mask, target string, cell any) string {
		return convertOne(plan.Field{Source: plan.SourceColumn{Kind: plan.Text}, Mask: mask}, target, cell)
	}
	require.Equal(t, "138****5678", mask("keep:3,4", "STRING", "13812345678"))
	require.Equal(t, "张*丰", mask("keep:1,1", "STRING", "张三丰"))
	require.Equal(t, "**", mask("keep:1,1", "STRING", "张三"))
	require.Equal(t, "NULL", mask(spec.Hash, "STRING", nil))
	// The HMAC-SHA256 of this sentence under "key" is a published example.
	require.Equal(t, "f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8", mask(spec.Hash, "STRING", "The quick brown fox jumps over the lazy dog"))
	require.Equal(t, mask(spec.Hash, "STRING", "13812345678"), mask(spec.Hash, "STRING", int64(13812345678)))
	require.NotContains(t, mask("keep:1,1", "JSON", "13812345678"), "2345")
}

func TestDecimalsKeepTheirValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{1,12}(\.[0-9]{1,8})?`).Draw(t, "text")
		want, _ := new(big.Rat).SetString(text)
		scaled := new(big.Rat).Mul(want, big.NewRat(10000, 1))
		fits := scaled.IsInt() && new(big.Int).Abs(scaled.Num()).Cmp(big.NewInt(1e12)) < 0
		got, ok := new(big.Rat).SetString(convertOne(plan.Field{Source: plan.SourceColumn{Kind: plan.Decimal}}, "DECIMAL(12,4)", text))
		require.Equal(t, fits, ok)
		require.True(t, !ok || got.Cmp(want) == 0)
	})
}
