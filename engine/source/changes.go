package source

import (
	"encoding/binary"
	"iter"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// Changes is what a log has said of a job's tables. It only names rows, which a run then reads from the source.
type Changes struct {
	// All, if it is set, is why any row may have changed.
	All    i18n.Text
	Tables []ChangedRows
}

// ChangedRows are rows of one table that were added, changed or deleted. A key may be there more than once.
type ChangedRows struct {
	// Table is as the job names it.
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

// Each gives the keys, of so many parts each, one at a time.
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
