package records_test

import (
	"bytes"
	"encoding/hex"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// sdkBlock is what the vendor's Go SDK sends for one row of BIGINT 1 and STRING "a".
const sdkBlock = "080212016180c0ff7fea91d2b205f0ffff7f02f8ffff7f97d6b6ae06"

func encode(t require.TestingT, types []value.Type, rows ...[]any) []byte {
	var block bytes.Buffer
	writer := records.NewWriter(&block, types)
	for _, row := range rows {
		require.NoError(t, writer.Write(row))
	}
	require.NoError(t, writer.Close())
	return block.Bytes()
}

func check(block []byte, types ...value.Type) error {
	_, err := records.Read(bytes.NewReader(block), types, func([]any) error { return nil })
	return err
}

func TestAnyDamageIsNoticed(t *testing.T) {
	types := []value.Type{value.Of(value.BigInt), value.Of(value.String)}
	block := encode(t, types, []any{int64(1), []byte("a")})
	require.Equal(t, sdkBlock, hex.EncodeToString(block))
	require.NoError(t, check(block, types...))

	require.Error(t, check(append(bytes.Clone(block), 0), types...))
	for bit := range 8 * len(block) {
		damaged := bytes.Clone(block)
		damaged[bit/8] ^= 1 << (bit % 8)
		require.Error(t, check(damaged, types...), "bit %d", bit)
		require.Error(t, check(block[:bit/8], types...), "cut at %d", bit/8)
	}
}

func TestValuesMustFitTheirColumn(t *testing.T) {
	for column, v := range map[value.Type]any{
		value.Of(value.TinyInt):        int64(128),
		value.Of(value.String):         []byte{0xff},
		value.Of(value.Binary):         make([]byte, records.MaxFieldSize+1),
		value.Of(value.JSON):           []byte("{"),
		value.Of(value.Date):           value.Pow10(21),
		{Kind: value.Varchar, Size: 1}: []byte("订单"),
		value.DecimalOf(3, 1):          big.NewInt(1000),
	} {
		require.Error(t, check(encode(t, []value.Type{column}, []any{v}), column), column.String())
	}
}

func TestFooterCountAgreesWithDecoding(t *testing.T) {
	types := []value.Type{value.Of(value.Binary)}
	rapid.Check(t, func(t *rapid.T) {
		// The range of sizes puts the footer before, across and after the end of Snappy's first chunk.
		rows := [][]any{{make([]byte, rapid.IntRange(65_400, 65_540).Draw(t, "size"))}}
		for _, data := range rapid.SliceOfN(rapid.SliceOf(rapid.Byte()), 0, 3).Draw(t, "rows") {
			rows = append(rows, []any{data})
		}
		encoding := rapid.SampledFrom([]string{records.Deflate, records.Snappy, records.Zstd}).Draw(t, "encoding")
		var body bytes.Buffer
		compressor := records.Compress(&body, encoding)
		_, err := compressor.Write(encode(t, types, rows...))
		require.NoError(t, err)
		require.NoError(t, compressor.Close())

		cut := body.Bytes()[:rapid.IntRange(0, body.Len()-1).Draw(t, "cut")]
		_, err = records.Count(bytes.NewReader(cut), encoding)
		require.Error(t, err)

		count, err := records.Count(&body, encoding)
		require.NoError(t, err)
		require.EqualValues(t, len(rows), count)
	})
}
