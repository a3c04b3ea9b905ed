package spool

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// A cell is stored as a tag byte and an 8-byte number. For the last three tags, the number is the length of the data that
// follows.
const (
	tagNull byte = iota
	tagBool
	tagInt64
	tagUint64
	tagFloat32
	tagFloat64
	tagBytes
	tagTime
	tagOrigin
)

// rejection holds the only fields of source.Origin that a database's rows use.
type rejection struct {
	Column  string
	Problem i18n.Text
}

// Rows buffers database rows in an encrypted temporary file. It is not safe for concurrent use.
type Rows struct {
	dir     string
	spool   Spool
	copy    *Copy
	bytes   int64
	scratch []byte
}

// NewRows makes no file until the first row. An empty dir is the system's temporary directory.
func NewRows(dir string) *Rows { return &Rows{dir: dir} }

// Close frees the file.
func (r *Rows) Close() { r.spool.Close() }

// Add copies a row to the file.
func (r *Rows) Add(row []any) (err error) {
	if r.copy == nil {
		r.copy = r.spool.NewCopy(r.dir)
	}
	r.scratch = binary.AppendUvarint(r.scratch[:0], uint64(len(row)))
	for _, cell := range row {
		if r.scratch, err = appendCell(r.scratch, cell); err != nil {
			return fault.From(err)
		}
	}
	r.bytes += int64(len(r.scratch))
	_, _ = r.copy.Write(r.scratch)
	if r.copy.failed {
		return errNoRoom()
	}
	return nil
}

func errNoRoom() *fault.Error {
	return fault.New(fault.Transient, "Rows had to wait in a temporary file, which could not be written.").
		WithFix("Whoever runs MaxSync must make room in its data directory.")
}

func appendCell(dst []byte, cell any) ([]byte, error) {
	head := func(tag byte, number uint64) []byte {
		return binary.LittleEndian.AppendUint64(append(dst, tag), number)
	}
	switch v := cell.(type) {
	case nil:
		return head(tagNull, 0), nil
	case bool:
		if v {
			return head(tagBool, 1), nil
		}
		return head(tagBool, 0), nil
	case int64:
		return head(tagInt64, uint64(v)), nil
	case uint64:
		return head(tagUint64, v), nil
	case float32:
		return head(tagFloat32, uint64(math.Float32bits(v))), nil
	case float64:
		return head(tagFloat64, math.Float64bits(v)), nil
	case []byte:
		return append(head(tagBytes, uint64(len(v))), v...), nil
	case time.Time:
		text, err := v.MarshalBinary()
		return append(head(tagTime, uint64(len(text))), text...), err
	case *source.Origin:
		text, err := json.Marshal(rejection{v.Column, v.Problem})
		return append(head(tagOrigin, uint64(len(text))), text...), err
	}
	return dst, fmt.Errorf("a row holds a %T", cell)
}

// Each calls emit for each row in order, and returns emit's error unchanged. A row is valid only during the call. Add must not be
// called after Each.
func (r *Rows) Each(emit func(row []any) error) error {
	if r.copy == nil {
		return nil
	}
	if r.copy.Finish() == nil {
		return errNoRoom()
	}
	in := rowReader{in: bufio.NewReader(r.copy.Section(0, r.bytes))}
	for {
		width, err := binary.ReadUvarint(in.in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		in.row, in.text = in.row[:0], in.text[:0]
		for ; err == nil && width > 0; width-- {
			err = in.readCell()
		}
		if err != nil {
			return fault.From(err)
		}
		if err := emit(in.row); err != nil {
			return err
		}
	}
}

type rowReader struct {
	in   *bufio.Reader
	row  []any
	head [9]byte
	text []byte
}

func (r *rowReader) readCell() error {
	if _, err := io.ReadFull(r.in, r.head[:]); err != nil {
		return err
	}
	tag, number, start := r.head[0], binary.LittleEndian.Uint64(r.head[1:]), len(r.text)
	if tag >= tagBytes {
		r.text = slices.Grow(r.text, int(number)+1)[:start+int(number)] // +1, so that an empty value is not a nil slice
	}
	text := slices.Clip(r.text[start:])
	_, err := io.ReadFull(r.in, text)
	var cell any
	switch tag {
	case tagBool:
		cell = number != 0
	case tagInt64:
		cell = int64(number)
	case tagUint64:
		cell = number
	case tagFloat32:
		cell = math.Float32frombits(uint32(number))
	case tagFloat64:
		cell = math.Float64frombits(number)
	case tagBytes:
		cell = text
	case tagTime:
		var at time.Time
		err = errors.Join(err, at.UnmarshalBinary(text))
		cell = at
	case tagOrigin:
		var stored rejection
		err = errors.Join(err, json.Unmarshal(text, &stored))
		cell = &source.Origin{Column: stored.Column, Problem: stored.Problem}
	}
	r.row = append(r.row, cell)
	return err
}
