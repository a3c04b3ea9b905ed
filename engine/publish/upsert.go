package publish

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// A merge into a Delta table stages its rows on this machine, and upserts them with one session for each partition.

const (
	// sessionsPerGroup upsert sessions are sent before any of them is committed, with sessionsAtOnce in parallel.
	sessionsPerGroup = 32
	sessionsAtOnce   = 4
	// maxLocalBytes is the source size above which a first load uses a staging table and SQL after all. That needs no local disk
	// space, and can resume after an interruption.
	maxLocalBytes = 4 << 30
)

// ChooseUpserts sets Upserts if the target is a Delta table and the merge needs nothing that only SQL can do.
func (m *Merge) ChooseUpserts(table plan.TargetTable, isFirstLoad bool, sourceBytes int64) {
	isLarge := isFirstLoad && sourceBytes > maxLocalBytes
	// An upsert replaces a whole row, so only SQL can keep a row's old values in some columns, or mark it as deleted.
	if m.Upserts = table.IsDelta() && len(m.Carried) == 0 && m.MarkedAt == 0 && !isLarge; m.Upserts {
		m.Stage.Packed = ""
	}
}

// localSlice is a local file of rows to upsert. It stands in for one slice of a staging table.
type localSlice struct {
	target  *Target
	changes *maxcompute.Changes
	// places has each staged column's place in the table.
	places    []int
	operation maxcompute.Operation
	rows      atomic.Int64
	committed bool
}

// OpenLocalSlice is OpenSlice for a merge that upserts. What is committed lasts until DropLocalSlices.
func (t *Target) OpenLocalSlice(table plan.TargetTable, stage *Stage, number int) maxcompute.Session {
	slice := &localSlice{target: t, changes: t.Tunnel.NewChanges(table), operation: maxcompute.Put}
	if number < 0 {
		slice.operation = maxcompute.Delete
	}
	for _, column := range stage.Columns {
		slice.places = append(slice.places, table.ColumnIndex(column.Name))
	}
	return slice
}

// DropLocalSlices frees the rows that were staged on this machine.
func (t *Target) DropLocalSlices() {
	for _, changes := range t.local {
		changes.Close()
	}
	t.local = nil
}

func (s *localSlice) MaxFieldSize() int { return maxcompute.DefaultMaxFieldSize }

func (s *localSlice) Stats() maxcompute.UploadStats {
	return maxcompute.UploadStats{Bytes: s.changes.Bytes()}
}

func (s *localSlice) Finish(context.Context) (int64, error) { return s.rows.Load(), nil }

func (s *localSlice) Commit(context.Context) error {
	s.committed, s.target.local = true, append(s.target.local, s.changes)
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

// Upsert takes the local slices into the target, and returns the rows that the changed partitions then hold. It takes
// SQL only to add a partition, or to drop one that is left empty.
func (t *Target) Upsert(ctx context.Context, table plan.TargetTable, m *Merge) (rows int64, err error) {
	t.Log.Step(i18n.New("Write partitions"))
	if err := t.addPartitions(ctx, table, m); err != nil {
		return 0, err
	}
	var plain, left []*Rewrite
	for i := range m.Partitions {
		partition := &m.Partitions[i]
		if rows += partition.After; partition.isDropped() {
			continue
		} else if partition.MovedFrom {
			left = append(left, partition)
		} else {
			plain = append(plain, partition)
		}
	}
	// A row that moves must not leave its old partition before its arrival in the new one is certain. So the partitions
	// that rows leave come last, and their sessions are all stored before the first is committed.
	groups := slices.Collect(slices.Chunk(plain, sessionsPerGroup))
	if len(left) > 0 {
		groups = append(groups, left)
	}
	for _, group := range groups {
		if err := t.sendGroup(ctx, table, group); err != nil {
			return 0, err
		}
		if err := t.Save(ctx); err != nil {
			return 0, err
		}
		if err := t.commitGroup(ctx, table, group); err != nil {
			return 0, err
		}
	}
	return rows, t.drop(ctx, table, namesOf(m.Partitions, Rewrite.isDropped))
}

func (t *Target) addPartitions(ctx context.Context, table plan.TargetTable, m *Merge) error {
	for names := range slices.Chunk(namesOf(m.Partitions, Rewrite.isNew), t.PartitionsPerStatement) {
		t.Log.Info("Adding %d {partition|partitions}: %s.", len(names), plan.ListNames(names))
		if err := t.Execute(ctx, plan.AddPartitions(t.Name, allNamed(table, names)...)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Target) drop(ctx context.Context, table plan.TargetTable, names []string) error {
	for _, sql := range t.dropStatements(table, names) {
		if err := t.Execute(ctx, sql); err != nil {
			return err
		}
	}
	return nil
}

// sendGroup uploads one upsert session for each partition. It records their ids only if all succeeded, since a later run commits
// every session that it finds recorded.
func (t *Target) sendGroup(ctx context.Context, table plan.TargetTable, group []*Rewrite) error {
	if err := t.work(ctx); err != nil {
		return err
	}
	sessions := make([]*maxcompute.Upsert, len(group))
	err := inParallel(ctx, len(group), func(ctx context.Context, i int) error {
		return retry.Step(ctx, t.RetryDelay, t.Log.Warn, func() (err error) {
			sessions[i], err = t.Tunnel.SendUpsert(ctx, named(table, group[i].Name), t.Uploads.Compression, t.local...)
			return err
		})
	})
	if err != nil {
		return err
	}
	var records int64
	for i, session := range sessions {
		group[i].Session, records = session.ID, records+session.Records
	}
	t.Log.Info("Upserting %d {change|changes} into %d {partition|partitions}.", records, len(group))
	return nil
}

func (t *Target) commitGroup(ctx context.Context, table plan.TargetTable, group []*Rewrite) error {
	return inParallel(ctx, len(group), func(ctx context.Context, i int) error {
		landed, err := t.commitUpsert(ctx, table, group[i])
		if err == nil && !landed {
			return maxcompute.ErrCommitUnknown()
		}
		return err
	})
}

func (t *Target) commitUpsert(ctx context.Context, table plan.TargetTable, partition *Rewrite) (landed bool, err error) {
	to := maxcompute.Destination{Table: t.Name, Partition: named(table, partition.Name)}
	outcome, err := t.Tunnel.CommitUpsert(ctx, to, partition.Session)
	return outcome == maxcompute.Committed, err
}

// RecoverUpserts commits the recorded sessions of an interrupted upsert, so that none can be committed later, over newer rows. Rows
// that were never sent are lost with their run, and the next comparison finds them again.
func (t *Target) RecoverUpserts(ctx context.Context, table plan.TargetTable, m *Merge) error {
	if err := t.StopRunning(ctx); err != nil {
		return err
	}
	if err := t.Save(ctx); err != nil {
		return err
	}
	landed := make([]bool, len(m.Partitions))
	err := inParallel(ctx, len(m.Partitions), func(ctx context.Context, i int) (err error) {
		if partition := &m.Partitions[i]; partition.Session != "" {
			landed[i], err = t.commitUpsert(ctx, table, partition)
		}
		return err
	})
	if err != nil {
		return err
	}
	var unfilled []string
	isWhole := true
	for i, partition := range m.Partitions {
		if isWhole = isWhole && (landed[i] || partition.isDropped()); !landed[i] && partition.isNew() {
			unfilled = append(unfilled, partition.Name)
		}
	}
	if isWhole {
		return t.drop(ctx, table, namesOf(m.Partitions, Rewrite.isDropped))
	}
	// Jobs downstream would take an empty partition for a finished day.
	counts, err := t.CountPartitions(ctx, table, unfilled)
	if err != nil {
		return err
	}
	if err := t.drop(ctx, table, slices.DeleteFunc(unfilled, func(name string) bool { return counts[name] > 0 })); err != nil {
		return err
	}
	for i, partition := range m.Partitions {
		if !landed[i] && counts[partition.Name] == 0 {
			t.Unclaim(partition)
		}
	}
	return nil
}

func inParallel(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	all, ctx := errgroup.WithContext(ctx)
	all.SetLimit(sessionsAtOnce)
	for i := range count {
		all.Go(func() error { return work(ctx, i) })
	}
	return all.Wait()
}

func allNamed(table plan.TargetTable, names []string) (partitions []spec.Partition) {
	for _, name := range names {
		partitions = append(partitions, named(table, name))
	}
	return partitions
}
