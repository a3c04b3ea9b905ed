package maxcompute

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// maxValueBytes is the largest cell that a project can allow.
const maxValueBytes = 256 << 20

// decoder reads a Tunnel record stream and verifies its checksums. After the first error, every read returns zero.
type decoder struct {
	in      *bufio.Reader
	columns []plan.TargetColumn
	layouts []layout
	// nested holds the readers for ARRAY, MAP and STRUCT columns. Each is created when its first value is read.
	nested []jsonReader
	row    []value.Value
	// summed holds the bytes that the record's checksum covers, and text the JSON of nested values. The row points into both.
	summed, text []byte
	totals       streamTotals
	err          error
}

func newDecoder(in io.Reader, columns []plan.TargetColumn) *decoder {
	d := &decoder{
		in: bufio.NewReader(in), columns: columns,
		row: make([]value.Value, len(columns)), nested: make([]jsonReader, len(columns)),
	}
	for _, column := range columns {
		d.layouts = append(d.layouts, layoutOf(column.Type))
	}
	return d
}

// next returns the next row, which is valid until the following call. It returns nil at the end, once the footer has been
// verified.
func (d *decoder) next() ([]value.Value, error) {
	d.summed, d.text = d.summed[:0], d.text[:0]
	for i := range d.row {
		d.row[i] = value.Null
	}
	for d.err == nil {
		switch tag := d.unsigned(); {
		case tag == endOfRecordTag:
			sum := crc32.Checksum(d.summed, castagnoli)
			d.expect(uint32(d.unsigned()) == sum, "a record's checksum is wrong")
			d.summed = binary.LittleEndian.AppendUint32(d.summed, sum)
			d.totals.add(d.summed[len(d.summed)-4:])
			if d.err == nil {
				return d.row, nil
			}
		case tag == recordCountTag:
			isRight := d.signed() == d.totals.records && d.unsigned() == streamSumTag && uint32(d.unsigned()) == d.totals.sum
			d.expect(isRight, "the footer is wrong")
			return nil, d.failure()
		case tag>>3 == 0 || tag>>3 > uint64(len(d.row)):
			d.expect(false, "a value has no column")
		default:
			d.summed = binary.LittleEndian.AppendUint32(d.summed, uint32(tag>>3))
			d.row[tag>>3-1] = d.cell(int(tag>>3 - 1))
		}
	}
	return nil, d.failure()
}

// failure returns the decoder's error as a fault. An error that is not already a fault means that the stream was cut or damaged.
func (d *decoder) failure() error {
	if _, explained := errors.AsType[*fault.Error](d.err); explained || d.err == nil {
		return d.err
	}
	return fault.New(fault.Transient, "The rows from MaxCompute arrived cut or damaged.").WithCause(d.err)
}

func (d *decoder) expect(ok bool, otherwise string) {
	if !ok && d.err == nil {
		d.err = errors.New(otherwise)
	}
}

func (d *decoder) cell(i int) value.Value {
	if d.layouts[i] != layoutUnknown {
		return d.scalar(d.layouts[i])
	}
	if d.nested[i] == nil {
		d.nested[i] = parseNested(d.columns[i].Type.Declared)
		if d.nested[i] == nil {
			d.err = fault.New(fault.Invalid, "Column %s is of type %s, which MaxSync cannot read.", d.columns[i].Name, d.columns[i].Type).
				WithFix("Leave the column out, or cast it to STRING.")
			return value.Null
		}
	}
	start := len(d.text)
	d.text = d.nested[i](d, d.text)
	return value.Value{Bytes: slices.Clip(d.text[start:])}
}

func (d *decoder) scalar(l layout) (v value.Value) {
	switch l {
	case layoutInteger, layoutTimestamp:
		v.Int = d.signed()
		d.summed = binary.LittleEndian.AppendUint64(d.summed, uint64(v.Int))
		if l == layoutTimestamp {
			v.Nanos = int32(d.signed())
			d.summed = binary.LittleEndian.AppendUint32(d.summed, uint32(v.Nanos))
		}
	case layoutBytes:
		v.Bytes = d.bytes(d.length())
	case layoutDouble:
		v.Int = int64(binary.LittleEndian.Uint64(d.bytes(8)))
	case layoutFloat:
		v = value.OfFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(d.bytes(4)))))
	case layoutBoolean:
		v.Int = int64(d.bytes(1)[0])
	}
	return v
}

// bytes reads n raw bytes, and adds them to the checksum.
func (d *decoder) bytes(n int) []byte {
	start := len(d.summed)
	d.summed = slices.Grow(d.summed, n)[:start+n]
	if d.err == nil {
		_, d.err = io.ReadFull(d.in, d.summed[start:])
	}
	return slices.Clip(d.summed[start:])
}

func (d *decoder) length() int {
	n := d.unsigned()
	d.expect(n <= maxValueBytes, "a value is impossibly long")
	if d.err != nil {
		return 0
	}
	return int(n)
}

func (d *decoder) unsigned() (n uint64) {
	if d.err == nil {
		n, d.err = binary.ReadUvarint(d.in)
	}
	return n
}

func (d *decoder) signed() int64 {
	n := d.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}
