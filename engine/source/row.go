package source

import "bytes"

// CopyRow returns a row that stays valid after the call that it was given to.
func CopyRow(row []any) []any {
	copied := make([]any, len(row))
	for i, cell := range row {
		if text, ok := cell.([]byte); ok {
			cell = bytes.Clone(text)
		}
		copied[i] = cell
	}
	return copied
}
