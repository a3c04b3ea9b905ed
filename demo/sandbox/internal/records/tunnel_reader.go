package records

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"math/big"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// MaxFieldSize is the most bytes in one STRING or BINARY value.
const MaxFieldSize = 8 << 20

// The range of valid times in unix seconds: the years 0001 to 9999, with one more day at each end to allow for time zones.
const (
	firstSecond = -62135596800 - secondsPerDay
	lastSecond  = 253402300799 + secondsPerDay
)

var errCut = errors.New("the stream ends before its footer")

type reader struct {
	in    *bufio.Reader
	types []value.Type
	// Comparing a column's Kind for every value would be slow. So each column's wire type, and the unused bits of each integer column,
	// are computed once.
	wire     []uint64
	unused   []int
	summed   []byte // what the record's checksum covers
	count    int64
	checksum uint32
	err      error
}

// Read validates a whole record stream, calls each for every row, and returns the row count. A row is valid only during the call.
func Read(in io.Reader, types []value.Type, each func(row []any) error) (int64, error) {
	r := &reader{in: bufio.NewReaderSize(in, 32<<10), types: types}
	for _, t := range types {
		r.wire, r.unused = append(r.wire, wireType(t)), append(r.unused, -1)
		if t.IsInteger() {
			r.unused[len(r.unused)-1] = 64 - 8*t.Width()
		}
	}
	row := make([]any, len(types))
	for r.record(row) {
		if err := each(row); err != nil {
			return r.count, err
		}
	}
	return r.count, r.err
}

// record reads one row, and reports false at the footer or at an error.
func (r *reader) record(row []any) bool {
	clear(row)
	r.summed = r.summed[:0]
	for last := uint64(0); r.err == nil; {
		tag := r.unsigned()
		switch field := tag >> 3; {
		case tag == endOfRecord<<3:
			return r.endRecord()
		case tag == recordCount<<3 && last == 0:
			r.footer()
			return false
		case field <= last || field > uint64(len(row)):
			r.fail("unexpected field %d in a table of %d columns", field, len(row))
		case tag&7 != r.wire[field-1]:
			r.fail("column %d is not encoded as %s", field, r.types[field-1])
		default:
			r.summed = little.AppendUint32(r.summed, uint32(field))
			row[field-1], last = r.field(int(field-1)), field
		}
	}
	return false
}

func (r *reader) endRecord() bool {
	sum := crc32.Checksum(r.summed, castagnoli)
	if !r.matches(sum) {
		r.fail("the record's checksum is wrong")
	}
	r.summed = little.AppendUint32(r.summed, sum)
	r.checksum = crc32.Update(r.checksum, castagnoli, r.summed[len(r.summed)-4:])
	r.count++
	return r.err == nil
}

// matches reads a checksum and compares it with sum. PyODPS sign-extends the 32-bit checksum to 64 bits, so that form is accepted too.
func (r *reader) matches(sum uint32) bool {
	sent := r.unsigned()
	return sent == uint64(sum) || int64(sent) == int64(int32(sum))
}

func (r *reader) footer() {
	if count := r.signed(); count != r.count {
		r.fail("the footer counts %d records", count)
	}
	if r.unsigned() != streamChecksum<<3 || !r.matches(r.checksum) {
		r.fail("the stream's checksum is wrong")
	}
	if _, err := r.in.ReadByte(); !errors.Is(err, io.EOF) {
		r.fail("the stream does not end after its footer")
	}
}

func (r *reader) field(column int) any {
	switch t, unused := &r.types[column], r.unused[column]; {
	case unused >= 0:
		n := r.integer()
		if n<<unused>>unused != n {
			r.fail("%d does not fit %s", n, t)
		}
		return n
	case t.Kind == value.String:
	case t.IsTime():
		return r.time(t.Kind)
	case t.Kind == value.Boolean:
		return r.fixed(1)[0] != 0
	case t.Kind == value.Float:
		return math.Float32frombits(little.Uint32(r.fixed(4)))
	case t.Kind == value.Double:
		return math.Float64frombits(little.Uint64(r.fixed(8)))
	case t.Kind == value.Complex:
		r.fail("the sandbox stores only NULL in a column of type %s", t)
		return nil
	}
	return r.sized(r.types[column])
}

func (r *reader) sized(t value.Type) any {
	size := r.unsigned()
	if size > MaxFieldSize {
		r.fail("a value of %d bytes exceeds the maximum field size %d", size, MaxFieldSize)
		return nil
	}
	data := r.fixed(int(size))
	switch {
	case t.Kind == value.Decimal:
		unscaled, err := value.ParseDecimal(string(data), t)
		if err != nil {
			r.fail("%v", err)
		}
		return unscaled
	case t.Kind == value.Binary:
	case !utf8.Valid(data):
		r.fail("a %s value is not UTF-8", t)
	case t.Size > 0 && utf8.RuneCount(data) > t.Size:
		r.fail("a value is too long for %s", t)
	case t.Kind == value.JSON && !json.Valid(data):
		r.fail("a value is not JSON")
	}
	return data
}

func (r *reader) time(kind value.Kind) *big.Int {
	n := r.integer()
	seconds, nanos := n, int64(0)
	switch kind {
	case value.Date:
		seconds = max(min(n, math.MaxInt32), math.MinInt32) * secondsPerDay
	case value.DateTime:
		seconds, nanos = n/1000, n%1000*1e6
	default:
		nanos = r.signed()
		r.summed = little.AppendUint32(r.summed, uint32(nanos))
		if nanos < 0 || nanos >= 1e9 {
			r.fail("%d is not a count of nanoseconds within a second", nanos)
		}
	}
	first := int64(firstSecond)
	if kind == value.TimestampNTZ {
		// Only this type allows the year 0000.
		first -= 366 * secondsPerDay
	}
	if seconds <= first || seconds >= lastSecond {
		r.fail("%d is out of range for %s", n, kind)
	}
	return value.Nanos(time.Unix(seconds, nanos))
}

func (r *reader) fixed(size int) []byte {
	start := len(r.summed)
	r.summed = slices.Grow(r.summed, size)[:start+size]
	_, err := io.ReadFull(r.in, r.summed[start:])
	r.check(err)
	return r.summed[start:]
}

func (r *reader) integer() int64 {
	n := r.signed()
	r.summed = little.AppendUint64(r.summed, uint64(n))
	return n
}

func (r *reader) signed() int64 {
	n, err := binary.ReadVarint(r.in)
	r.check(err)
	return n
}

func (r *reader) unsigned() uint64 {
	n, err := binary.ReadUvarint(r.in)
	r.check(err)
	return n
}

func (r *reader) check(err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("%w: %w", errCut, err)
	}
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("record %d: %s", r.count+1, fmt.Sprintf(format, args...))
	}
}
