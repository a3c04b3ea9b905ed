package constants_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/constants"
	"github.com/maxsync/maxsync/engine/source/file"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
)

// recorder is a source that records the last query passed to Split.
type recorder struct {
	source.Source
	asked source.Query
}

func (r *recorder) Select(ctx context.Context, selection source.Selection) (_ source.Source, table plan.SourceTable, err error) {
	r.Source, table, err = r.Source.(source.Selector).Select(ctx, selection)
	return r, table, err
}

func (r *recorder) Split(ctx context.Context, query source.Query, parts int) ([]source.Range, error) {
	r.asked = query
	return r.Source.Split(ctx, query, parts)
}

func TestAConstantCanBePartOfAKey(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.csv"), []byte("id,name\n1,tea\n2,cup\n"), 0o600))
	folder, err := file.Open(spec.Connection{Type: spec.Folder, Path: dir}.WithDefaults())
	require.NoError(t, err)
	t.Cleanup(func() { _ = folder.Close() })
	job := spec.Source{Table: "a.csv", Computed: map[string]string{"region": "'east'", "rate": "1.50"}}
	inner := &recorder{Source: folder}
	s, table, err := constants.Select(t.Context(), inner, source.Selection{Source: job})
	require.NoError(t, err)

	query := source.Query{Table: table, Columns: []string{"region", "id", "rate", "name"}, KeyColumns: []string{"region", "id"}}
	require.Equal(t, []string{"east|1|1.50|tea", "east|2|1.50|cup"}, sourcetest.Lines(t, s, query, source.Range{}))
	query.Keys = [][]string{{"west", "1"}, {"east", "2"}}
	sourcetest.SplitLines(t, s, query, 1)
	require.Equal(t, []string{"id"}, inner.asked.KeyColumns)
	require.Equal(t, [][]string{{"2"}}, inner.asked.Keys)
	query.Keys = query.Keys[:1]
	require.Empty(t, sourcetest.Lines(t, s, query, source.Range{}))
	sample, err := s.Sample(t.Context(), query, 5)
	require.NoError(t, err)
	require.Empty(t, sample)
}
