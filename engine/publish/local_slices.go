package publish

import (
	"context"
	"sync/atomic"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
)

// LocalSlices holds the changes that an attempt has staged in local files, for an upsert.
type LocalSlices struct{ committed []*maxcompute.Changes }

// localSlice is a local file of rows to upsert. It stands in for one slice of a staging table.
type localSlice struct {
	all     *LocalSlices
	changes *maxcompute.Changes
	// places has each staged column's place in the table.
	places    []int
	operation maxcompute.Operation
	rows      atomic.Int64
	committed bool
}

// Open is Target.OpenSlice for a merge that upserts. What is committed lasts until Drop.
func (l *LocalSlices) Open(tunnel maxcompute.Tunnel, table plan.TargetTable, stage *Stage, number int) maxcompute.Session {
	slice := &localSlice{all: l, changes: tunnel.NewChanges(table), operation: maxcompute.Put}
	if number < 0 {
		slice.operation = maxcompute.Delete
	}
	for _, column := range stage.Columns {
		slice.places = append(slice.places, table.ColumnIndex(column.Name))
	}
	return slice
}

// Drop frees the staged rows.
func (l *LocalSlices) Drop() {
	for _, changes := range l.committed {
		changes.Close()
	}
	l.committed = nil
}

func (s *localSlice) MaxFieldSize() int { return maxcompute.DefaultMaxFieldSize }

func (s *localSlice) Stats() maxcompute.UploadStats {
	return maxcompute.UploadStats{Bytes: s.changes.Bytes()}
}

func (s *localSlice) Finish(context.Context) (int64, error) { return s.rows.Load(), nil }

func (s *localSlice) Commit(context.Context) error {
	s.committed, s.all.committed = true, append(s.all.committed, s.changes)
	return nil
}

func (s *localSlice) Close() {
	if !s.committed {
		s.changes.Close()
	}
}

func (s *localSlice) NewWriter() maxcompute.RowWriter {
	return &localWriter{slice: s, changes: s.changes.NewWriter()}
}

type localWriter struct {
	slice   *localSlice
	changes *maxcompute.ChangeWriter
	rows    int64
}

// Write takes a row as Stage.Row gives it.
func (w *localWriter) Write(staged []value.Value) error {
	row := w.changes.Row()
	for i, place := range w.slice.places {
		row[place] = staged[i]
	}
	w.rows++
	return w.changes.Write(staged[len(staged)-1].Bytes, w.slice.operation)
}

func (w *localWriter) Close() error {
	w.slice.rows.Add(w.rows)
	w.rows = 0
	return w.changes.Close()
}
