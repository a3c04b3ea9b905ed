package transfer

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/maxsync/maxsync/engine/value"
)

// maxSpoolBytes limits the rows buffered until a read ends. Beyond that, uploading during the read saves time.
const maxSpoolBytes = 64 << 20

// spool buffers converted rows in an unlinked temporary file. Each value is stored as its byte length plus one, or 0 for NULL,
// and then its Int, Nanos and Bytes.
type spool struct {
	mu      sync.Mutex
	file    *os.File
	writer  *bufio.Writer
	scratch []byte
	columns int
	rows    int64
	bytes   int
}

// add appends a row. It returns false if the spool is full.
func (s *spool) add(dir string, row []value.Value) (added bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bytes >= maxSpoolBytes {
		return false, nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(dir, "maxsync-rows-"); err != nil {
			return false, err
		}
		_ = os.Remove(s.file.Name())
		s.writer, s.columns = bufio.NewWriterSize(s.file, 32<<10), len(row)
	}
	data := s.scratch[:0]
	for _, v := range row {
		if v.Null {
			data = append(data, 0)
			continue
		}
		data = binary.AppendVarint(data, int64(len(v.Bytes))+1)
		data = append(binary.AppendVarint(binary.AppendVarint(data, v.Int), int64(v.Nanos)), v.Bytes...)
	}
	s.scratch, s.rows, s.bytes = data, s.rows+1, s.bytes+len(data)
	_, err = s.writer.Write(data)
	return true, err
}

// each calls take for every row in order. A row is valid only during the call.
func (s *spool) each(take func([]value.Value) error) error {
	err := s.writer.Flush()
	reader, row := bufio.NewReader(io.NewSectionReader(s.file, 0, int64(s.bytes))), make([]value.Value, s.columns)
	for left := s.rows; left > 0 && err == nil; left-- {
		for i := range row {
			if err := readValue(reader, &row[i]); err != nil {
				return err
			}
		}
		err = take(row)
	}
	return err
}

func readValue(reader *bufio.Reader, v *value.Value) error {
	length, err := binary.ReadVarint(reader)
	v.Null = length == 0
	if v.Null || err != nil {
		return err
	}
	whole, wholeErr := binary.ReadVarint(reader)
	nanos, nanosErr := binary.ReadVarint(reader)
	v.Int, v.Nanos, v.Bytes = whole, int32(nanos), slices.Grow(v.Bytes[:0], int(length-1))[:length-1]
	_, err = io.ReadFull(reader, v.Bytes)
	return errors.Join(wholeErr, nanosErr, err)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
	s.file, s.rows = nil, 0
}
