package sourcetest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
)

// Line writes a row as text, with | between its values and <null> for NULL.
func Line(row []any) string {
	if _, isOrigin := row[len(row)-1].(*source.Origin); isOrigin {
		row = row[:len(row)-1]
	}
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = string(source.AppendText(nil, cell))
		if cell == nil {
			cells[i] = "<null>"
		}
	}
	return strings.Join(cells, "|")
}

// Lines reads one range, and returns a Line for each row.
func Lines(t testing.TB, from source.Source, query source.Query, part source.Range) []string {
	t.Helper()
	var lines []string
	require.NoError(t, from.Read(t.Context(), query, part, func(row []any) error {
		lines = append(lines, Line(row))
		return nil
	}))
	return lines
}

// SplitLines splits a query and reads each range, after storing it as a run would.
func SplitLines(t testing.TB, from source.Source, query source.Query, readers int) [][]string {
	t.Helper()
	ranges, err := from.Split(t.Context(), query, readers)
	require.NoError(t, err)
	stored, err := json.Marshal(ranges)
	require.NoError(t, err)
	var loaded []source.Range
	require.NoError(t, json.Unmarshal(stored, &loaded))
	require.Equal(t, ranges, loaded)

	parts := make([][]string, len(loaded))
	for i, part := range loaded {
		parts[i] = Lines(t, from, query, part)
	}
	return parts
}
