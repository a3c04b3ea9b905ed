// Package records reads and writes Tunnel's record stream.
package records

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"math/big"

	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// The protobuf field numbers that mark the end of a record and the footer of a stream.
const (
	endOfRecord    = 33553408
	recordCount    = 33554430
	streamChecksum = 33554431
)

const secondsPerDay = 86400

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	little     = binary.LittleEndian
)

func wireType(t value.Type) uint64 {
	switch {
	case t.Kind == value.Double:
		return 1
	case t.Kind == value.Float:
		return 5
	case t.IsInteger(), t.Kind == value.Boolean, t.Kind == value.Date, t.Kind == value.DateTime:
		return 0
	}
	return 2
}

// Writer encodes rows in Tunnel's record format.
type Writer struct {
	out      *bufio.Writer
	types    []value.Type
	record   []byte
	summed   []byte // what the record's checksum covers
	count    int64
	checksum uint32
}

// NewWriter starts a stream of rows with the given types.
func NewWriter(out io.Writer, types []value.Type) *Writer {
	return &Writer{out: bufio.NewWriter(out), types: types}
}

// Write adds a row.
func (w *Writer) Write(row []any) error {
	w.record, w.summed = w.record[:0], w.summed[:0]
	for i, v := range row {
		if v == nil {
			continue
		}
		w.record = binary.AppendUvarint(w.record, uint64(i+1)<<3|wireType(w.types[i]))
		w.summed = little.AppendUint32(w.summed, uint32(i+1))
		w.field(v, w.types[i])
	}
	sum := crc32.Checksum(w.summed, castagnoli)
	w.record = binary.AppendUvarint(binary.AppendUvarint(w.record, endOfRecord<<3), uint64(sum))
	w.checksum = crc32.Update(w.checksum, castagnoli, little.AppendUint32(w.summed[:0], sum))
	w.count++
	_, err := w.out.Write(w.record)
	return err
}

func (w *Writer) field(v any, t value.Type) {
	switch v := v.(type) {
	case bool:
		if v {
			w.fixed([]byte{1})
		} else {
			w.fixed([]byte{0})
		}
	case int64:
		w.integer(v)
	case float32:
		w.fixed(little.AppendUint32(nil, math.Float32bits(v)))
	case float64:
		w.fixed(little.AppendUint64(nil, math.Float64bits(v)))
	case []byte:
		w.record = binary.AppendUvarint(w.record, uint64(len(v)))
		w.fixed(v)
	case *big.Int:
		if t.Kind == value.Decimal {
			w.field([]byte(value.FormatDecimal(v, t.Scale)), t)
		} else {
			w.time(v, t.Kind)
		}
	}
}

func (w *Writer) time(nanos *big.Int, kind value.Kind) {
	switch t := value.Time(nanos); kind {
	case value.Date:
		w.integer(t.Unix() / secondsPerDay)
	case value.DateTime:
		w.integer(t.UnixMilli())
	default:
		w.integer(t.Unix())
		w.record = binary.AppendVarint(w.record, int64(t.Nanosecond()))
		w.summed = little.AppendUint32(w.summed, uint32(t.Nanosecond()))
	}
}

func (w *Writer) fixed(data []byte) {
	w.record, w.summed = append(w.record, data...), append(w.summed, data...)
}

func (w *Writer) integer(n int64) {
	w.record, w.summed = binary.AppendVarint(w.record, n), little.AppendUint64(w.summed, uint64(n))
}

// Close writes the footer.
func (w *Writer) Close() error {
	footer := binary.AppendVarint(binary.AppendUvarint(nil, recordCount<<3), w.count)
	footer = binary.AppendUvarint(binary.AppendUvarint(footer, streamChecksum<<3), uint64(w.checksum))
	if _, err := w.out.Write(footer); err != nil {
		return err
	}
	return w.out.Flush()
}
