package maxcompute

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// Operation is what a record of an upsert does to the row with its key.
type Operation byte

// The kinds of Operation.
const (
	Put    Operation = 'U'
	Delete Operation = 'D'
)

// upsertColumns are the hidden columns after the table's own in each upsert record: __version, __app_version, __operation,
// __key_cols and __value_cols. The last is an empty array when the whole row is written, which is encoded like an empty string.
var upsertColumns = []plan.TargetColumn{{}, {}, {Type: value.Type{Kind: value.TinyInt}}, {}, {Type: value.Type{Kind: value.String}}}

const (
	// changeHeader is the size of the header before each record in the temporary file: its length, key hash and checksum.
	changeHeader = 12
	// changeBufferBytes is what a writer holds, over all partitions, before it writes to the file.
	changeBufferBytes = 2 << 20
)

// Changes holds encoded upsert records for a Delta table, by partition, in a temporary file. They cannot be sent immediately, because
// a session needs an existing partition, and only the session reports the number of buckets.
type Changes struct {
	table plan.TargetTable
	key   []int
	types []value.Type
	dir   string

	mu         sync.Mutex
	file       *os.File
	size       int64
	partitions map[string][]extent
}

// extent is a range of the temporary file that holds whole records.
type extent struct {
	file         *os.File
	offset, size int64
}

// NewChanges starts an empty set of changes to a Delta table. The caller must close it.
func (t Tunnel) NewChanges(table plan.TargetTable) *Changes {
	changes := &Changes{table: table, dir: t.api.options.TempDir, partitions: map[string][]extent{}}
	for _, column := range table.Columns {
		changes.types = append(changes.types, column.Type)
	}
	for _, name := range table.PrimaryKey {
		changes.key = append(changes.key, table.ColumnIndex(name))
	}
	return changes
}

// Bytes is the size of the records so far.
func (c *Changes) Bytes() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size
}

// Close frees the file.
func (c *Changes) Close() {
	if c.file != nil {
		_ = c.file.Close()
	}
}

func (c *Changes) store(partition string, records []byte) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file == nil {
		if c.file, err = os.CreateTemp(c.dir, "maxsync-changes-"); err != nil {
			return errNoRoom(err)
		}
		_ = os.Remove(c.file.Name())
	}
	if _, err := c.file.WriteAt(records, c.size); err != nil {
		return errNoRoom(err)
	}
	c.partitions[partition] = append(c.partitions[partition], extent{c.file, c.size, int64(len(records))})
	c.size += int64(len(records))
	return nil
}

func errNoRoom(cause error) error {
	return fault.New(fault.Transient, "The changed rows could not be written to a temporary file.").WithCause(cause).
		WithFix("Whoever runs MaxSync must make room in its temporary directory, or set TMPDIR.")
}

// ChangeWriter adds records to Changes. Each goroutine needs its own.
type ChangeWriter struct {
	changes *Changes
	encoder encoder
	row     []value.Value
	buffers map[string]*batch
	held    int
}

// NewWriter makes a writer, which must be closed.
func (c *Changes) NewWriter() *ChangeWriter {
	columns := slices.Concat(c.table.Columns, upsertColumns)
	row := slices.Repeat([]value.Value{value.Null}, len(columns))
	row[len(row)-1] = value.Value{}
	return &ChangeWriter{changes: c, encoder: newEncoder(columns), row: row, buffers: map[string]*batch{}}
}

// Row returns the values that the next Write will add, one for each of the table's columns. They start as NULL.
func (w *ChangeWriter) Row() []value.Value { return w.row[:len(w.changes.types)] }

// Write adds the current Row to a partition, given by its value. Records are sent in any order, so write each key at most once
// for a partition.
func (w *ChangeWriter) Write(partition []byte, operation Operation) error {
	c := w.changes
	hash, ok := keyHash(w.row, c.types, c.key)
	if !ok {
		return fault.New(fault.Data, "%s has a key (%s) whose bucket is not certain, such as text beyond ASCII, so nothing was written.",
			c.table.Name, strings.Join(c.table.PrimaryKey, ", ")).WithFix("Choose an ordinary table as the target.")
	}
	buffer := w.buffers[string(partition)]
	if buffer == nil {
		buffer = &batch{}
		w.buffers[string(partition)] = buffer
	}
	w.row[len(c.types)+2] = value.Value{Int: int64(operation)}
	start := len(buffer.records)
	// Double the buffer. append would grow a large one by only a quarter, and so copy it many times.
	if start > cap(buffer.records)*7/8 {
		buffer.records = slices.Grow(buffer.records, start)
	}
	buffer.records, buffer.sums = append(buffer.records, make([]byte, changeHeader)...), buffer.sums[:0]
	if at := w.encoder.encode(buffer, w.row); at >= 0 {
		return errUnwritable(c.table.Columns[at])
	}
	record := buffer.records[start:]
	binary.LittleEndian.PutUint32(record, uint32(len(record)))
	binary.LittleEndian.PutUint32(record[4:], hash)
	copy(record[8:], buffer.sums)
	w.held += len(record)
	if w.held < changeBufferBytes {
		return nil
	}
	return w.Close()
}

// Close writes the buffered records to the temporary file. The writer can still be used afterwards.
func (w *ChangeWriter) Close() error {
	for partition, buffer := range w.buffers {
		if len(buffer.records) > 0 {
			if err := w.changes.store(partition, buffer.records); err != nil {
				return err
			}
		}
		// Free a mostly empty buffer. Rows tend to arrive one partition at a time, so it will probably not be needed again.
		if len(buffer.records) < cap(buffer.records)/4 {
			delete(w.buffers, partition)
		}
		buffer.records = buffer.records[:0]
	}
	w.held = 0
	return nil
}

// eachRecord calls take for each record in some extents, with its key's hash and its checksum.
func eachRecord(extents []extent, take func(hash uint32, sum, record []byte) error) error {
	var buffer []byte
	for _, e := range extents {
		buffer = slices.Grow(buffer[:0], int(e.size))[:e.size]
		if _, err := e.file.ReadAt(buffer, e.offset); err != nil {
			return err
		}
		for rest := buffer; len(rest) > 0; {
			size := binary.LittleEndian.Uint32(rest)
			if err := take(binary.LittleEndian.Uint32(rest[4:]), rest[8:changeHeader], rest[changeHeader:size]); err != nil {
				return err
			}
			rest = rest[size:]
		}
	}
	return nil
}
