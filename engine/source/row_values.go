package source

import (
	"bytes"
	"time"
	"unsafe"
)

// Slot converts a value to an `any` without allocating, which would otherwise be most of the cost of decoding a row. The result
// points into the slot, so it changes with the next row, as Source.Read allows. A Slot must not be copied after use.
type Slot[T int64 | float32 | float64 | []byte | time.Time] struct {
	value T
	boxed any
}

// Of stores a value in the slot, and returns it as a cell.
func (s *Slot[T]) Of(value T) any {
	s.value = value
	if s.boxed == nil {
		s.box()
	}
	return s.boxed
}

func (s *Slot[T]) box() {
	s.boxed = s.value
	(*[2]unsafe.Pointer)(unsafe.Pointer(&s.boxed))[1] = unsafe.Pointer(&s.value) //nolint:gosec // an interface is a type and a pointer
}

// CopyRow makes a deep copy of a row, so that it can be kept after the callback that received it has returned.
func CopyRow(row []any) []any {
	copied := make([]any, len(row))
	for i, cell := range row {
		switch v := cell.(type) {
		case []byte:
			copied[i] = bytes.Clone(v)
		case int64:
			copied[i] = new(Slot[int64]).Of(v)
		case float32:
			copied[i] = new(Slot[float32]).Of(v)
		case float64:
			copied[i] = new(Slot[float64]).Of(v)
		case time.Time:
			copied[i] = new(Slot[time.Time]).Of(v)
		default:
			copied[i] = cell
		}
	}
	return copied
}
