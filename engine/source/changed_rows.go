package source

import (
	"encoding/binary"
	"iter"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// Changes lists the rows of a job's tables that a change log, such as the binlog, reports as changed. It holds only keys: a run
// then reads the rows from the source.
type Changes struct {
	// All, if set, means that any row may have changed, and gives the reason.
	All    i18n.Text
	Tables []ChangedRows
}

// ChangedRows holds the keys of one table's inserted, updated and deleted rows. A key may appear more than once.
type ChangedRows struct {
	// Table is the table's name as the job writes it.
	Table      spec.TableName
	KeyColumns []string
	Keys       PackedKeys
}

// PackedKeys holds keys end to end, in a tenth of the memory of a slice of strings. Each part of each key is its length,
// as a varint, and then its text as AppendText writes it.
type PackedKeys []byte

// AppendPart adds the next part of a key.
func (k PackedKeys) AppendPart(text []byte) PackedKeys {
	return append(binary.AppendUvarint(k, uint64(len(text))), text...)
}

// CutPart returns the text of the first part, and what follows it.
func (k PackedKeys) CutPart() (text []byte, rest PackedKeys) {
	length, size := binary.Uvarint(k)
	return k[size : size+int(length)], k[size+int(length):]
}

// Each iterates over the keys. parts is the number of columns in a key.
func (k PackedKeys) Each(parts int) iter.Seq[PackedKeys] {
	return func(yield func(PackedKeys) bool) {
		for len(k) > 0 {
			rest := k
			for range parts {
				_, rest = rest.CutPart()
			}
			if !yield(k[:len(k)-len(rest)]) {
				return
			}
			k = rest
		}
	}
}
