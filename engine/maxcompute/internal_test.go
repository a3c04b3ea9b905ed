package maxcompute

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/klauspost/compress/snappy"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

func TestKeysGoOnlyToTheEndpointsOwnDomain(t *testing.T) {
	for _, test := range []struct {
		endpoint, routed string
		want             bool
	}{
		{"service.cn-hangzhou.maxcompute.aliyun.com", "dt.cn-hangzhou.maxcompute.aliyun-inc.com", true},
		{"service.odps.example.com", "DT.odps.example.com", true},
		{"127.0.0.1", "127.0.0.1", true},
		{"127.0.0.1", "128.0.0.1", false},
		{"example.com", "other.com", false},
		{"example.com.cn", "other.com.cn", false},
		{"odps", "other.", false},
		{"service.example.com", "notexample.com", false},
		{"service.example.com", "dt.maxcompute.aliyun.com.example.net", false},
	} {
		require.Equal(t, test.want, mayReceiveKeys(test.endpoint, test.routed), test)
	}
}

func TestBlocksArePacedForEachTable(t *testing.T) {
	pace := rateLimiter{allowance: blockAllowance}
	start := time.Now()
	for i := range blockAllowance {
		_, wait := pace.admit("a", start.Add(time.Duration(i)*time.Millisecond), 1)
		require.Zero(t, wait)
	}
	_, wait := pace.admit("a", start.Add(time.Minute), 1)
	require.Equal(t, 4*time.Minute, wait)
	_, wait = pace.admit("b", start.Add(time.Minute), 1)
	require.Zero(t, wait)
	recent, wait := pace.admit("a", start.Add(blockPeriod+9*time.Millisecond), 1)
	require.Equal(t, []any{blockAllowance - 9, time.Duration(0)}, []any{recent, wait})
	pace.admit("c", start.Add(time.Hour), 1)
	require.Len(t, pace.sent, 1)
}

func TestSnappyCompressesAgainWhenThatPays(t *testing.T) {
	noise := make([]byte, snappyChunkBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	raw := append(noise, make([]byte, 100*snappyChunkBytes)...)
	for alwaysCompress, plainChunks := range map[bool]int{false: 1 + snappySkip, true: 1} {
		var out bytes.Buffer
		_, err := (&snappyWriter{to: &out, alwaysCompress: alwaysCompress}).Write(raw)
		require.NoError(t, err)
		require.InDelta(t, plainChunks, out.Len()/snappyChunkBytes, 5)
		back, err := io.ReadAll(snappy.NewReader(&out))
		require.NoError(t, err)
		require.True(t, bytes.Equal(raw, back))
	}
}

// oneRecord builds a record stream with one record of one column, from the value's wire bytes and its checksummed bytes.
func oneRecord(wire, summed string) []byte {
	sum := crc32.Checksum([]byte("\x01\x00\x00\x00"+summed), castagnoli)
	var end streamTotals
	end.add(binary.LittleEndian.AppendUint32(nil, sum))
	return append(binary.AppendUvarint(binary.AppendUvarint([]byte("\x0a"+wire), endOfRecordTag), uint64(sum)), end.footer()...)
}

func TestNestedValuesAreReadAsJSON(t *testing.T) {
	const one, minusTwo = "\x01\x00\x00\x00\x00\x00\x00\x00", "\xfe\xff\xff\xff\xff\xff\xff\xff"
	for _, test := range []struct{ declared, wire, summed, want string }{
		{"array<bigint>", "\x00", "", `[]`},
		{"array<bigint>", "\x02\x00\x02\x01", one, `[1,null]`},
		{"map<bigint,array<string>>", "\x01\x00\x02\x01\x00\x01\x00\x02<\"", one + "<\"", `{"1":["<\""]}`},
		{"STRUCT<`a,b`:DECIMAL(5,2), on:DATE>", "\x00\x041.25\x00\x02", "1.25" + one, `{"a,b":1.25,"on":"1970-01-02"}`},
		{"interval_day_time", "\x03\x02", minusTwo + "\x01\x00\x00\x00", `-1.999999999`},
	} {
		d := newDecoder(bytes.NewReader(oneRecord(test.wire, test.summed)), []plan.TargetColumn{{Type: value.ParseType(test.declared)}})
		row, err := d.next()
		require.NoError(t, err, test.declared)
		require.Equal(t, test.want, string(row[0].Bytes))
	}
}

func TestACutOrDamagedStreamNeverEndsWell(t *testing.T) {
	whole := oneRecord("\x03abc", "abc")
	read := func(stream []byte) error {
		d := newDecoder(bytes.NewReader(stream), []plan.TargetColumn{{Type: value.Type{Kind: value.String}}})
		for {
			if row, err := d.next(); row == nil {
				return err
			}
		}
	}
	require.NoError(t, read(whole))
	for i := range whole {
		damaged := bytes.Clone(whole)
		damaged[i] ^= 8
		require.True(t, fault.Retryable(read(whole[:i])), "cut at %d", i)
		require.True(t, fault.Retryable(read(damaged)), "damaged at %d", i)
	}
}
