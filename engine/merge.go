package engine

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/compare"
	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// merger is a run that compares the source with the row index, and writes only what differs.
type merger struct {
	*run
	index      *rowindex.Index
	comparison *compare.Comparison
	// progress is a working copy of the job's progress, adjusted for any edit. It is stored with the first write.
	progress mode.Progress
	// wasIntact is set if no partition has changed since the last successful run.
	wasIntact bool
	// unfilled names the dropped partitions that this run can fill only in part.
	unfilled []string
}

// sync makes the target equal to the source. If it resumes an interrupted first load, whose staged rows may be stale by now, it
// compares a second time afterwards.
func (m *merger) sync(ctx context.Context) (err error) {
	if m.IndexDir == "" {
		if m.IndexDir, err = os.MkdirTemp(m.WorkDir, "maxsync-index-"); err != nil {
			return err
		}
		defer func() {
			_ = os.RemoveAll(m.IndexDir)
			m.IndexDir = ""
		}()
	}
	if err := (consent{m.run}).toAdopt(ctx); err != nil {
		return err
	}
	// A filter that the source refuses must not leave a table behind.
	if _, err := m.source.Explain(ctx, m.reader.Query(m.plan, nil)); err != nil {
		return err
	}
	var earlier Counts
	again, err := m.round(ctx)
	if err == nil && again {
		earlier = m.result.Counts
		_, err = m.round(ctx)
	}
	m.result.Add(earlier)
	return err
}

// round compares once and publishes, and reports whether a full comparison must follow.
func (m *merger) round(ctx context.Context) (again bool, err error) {
	if err := m.openIndex(ctx); err != nil {
		return false, err
	}
	defer m.index.Close()
	defer m.target.Local.Drop()
	resumed := m.canResume(ctx)
	if !resumed {
		m.journal().Discard(&m.state.Pending)
	}
	current, err := m.begin(ctx)
	if err != nil {
		return false, err
	}
	defer m.comparison.Close()
	found, err := m.stage(ctx, current, resumed)
	if err == nil && m.comparison.Selection.Full {
		err = found.CheckUnits()
	}
	if err == nil {
		err = m.publish(ctx, current)
	}
	if err != nil {
		return false, err
	}
	// A resumed load read its rows over a long time, and a look-up by key may have missed some. Either calls for a full comparison.
	again = resumed || m.comparison.MissedSome()
	if m.state.Target.Progress.Recompare = again; !again {
		m.advance(found)
	}
	return again, m.save(ctx)
}

// openIndex creates or alters the target, and opens a row index that matches what the target holds now.
func (m *merger) openIndex(ctx context.Context) (err error) {
	known, isNew := &m.state.Target, !m.plan.Exists
	if err := m.createOrAlterTarget(ctx); err != nil {
		return err
	}
	if m.index, err = compare.OpenIndex(m.indexes().of(known.Name), m.plan, known.ID); err != nil {
		return err
	}
	var doubted []string
	if known.Health.Difference != nil && known.Progress.Recompare {
		doubted = known.Health.Difference.Partitions
	}
	if created := m.plan.Target; isNew && len(created.PartitionColumns) == 0 && created.Bytes == 0 {
		err = m.index.Commit(known.Journal.Last, map[string]rowindex.Stamp{"": publish.StampOf(created)})
	} else {
		err = m.refreshIndex(ctx, doubted)
	}
	if err != nil {
		m.index.Close()
	}
	return err
}

// refreshIndex downloads the partitions that have changed since the index was written.
func (m *merger) refreshIndex(ctx context.Context, doubted []string) error {
	// The stamps are taken before the download, so that the next run notices a write that happens during it.
	stamps, err := m.target.Stamps(ctx, m.plan.Target)
	if err != nil {
		return err
	}
	// What the stamps show is saved first, since a refreshed index no longer shows it to the next attempt.
	if err := m.noteOtherWrites(ctx, stamps); err != nil {
		return err
	}
	return compare.Refresh(ctx, m.target, m.plan, m.index, m.journal().Last, stamps, doubted)
}

// noteOtherWrites has the run compare every row if someone else has rewritten a partition, since any row may have been changed.
func (m *merger) noteOtherWrites(ctx context.Context, stamps map[string]rowindex.Stamp) error {
	known := &m.state.Target
	knowsLastLoad := m.index.Load == known.Journal.Last
	if m.mode.Versions && (!knowsLastLoad || !maps.Equal(stamps, m.index.Stamps) || known.Restored || known.Contract == nil) {
		if err := (versions{m}).askTarget(ctx); err != nil {
			return err
		}
	}
	// A run of dated files reads all of its rows anyway.
	if m.Source.Type.HoldsFiles() && m.Job.FiltersByDate() {
		return nil
	}
	// An index from before the last load cannot show which partition was rewritten, but a merge's digest shows whether any may be.
	isRewritten := !knowsLastLoad && !m.mode.KeyInPartition && known.Progress.Intact != load.InputID(stamps)
	for name, stamp := range m.index.Stamps {
		now, isThere := stamps[name]
		isRewritten = isRewritten || knowsLastLoad && isThere && now != stamp
	}
	if !isRewritten || known.Progress.Recompare {
		return nil
	}
	known.Progress.Recompare = true
	return m.save(ctx)
}

func (m *merger) canResume(ctx context.Context) bool {
	current := m.journal().Current
	if current == nil || !current.IsResumable() || m.index.Total() > 0 || m.Now().Sub(current.Checkpoint.Began) > resumeWithin {
		return false
	}
	// Quality checks that can stop the write must see every row, and they have not seen those that an earlier run staged.
	if m.checks != nil && m.checks.MayStop() {
		return false
	}
	input := m.input()
	if load.InputID(current.Checkpoint.Contract, current.Input.ID, current.Input.Files) != load.InputID(m.wanted, input.ID, input.Files) {
		return false
	}
	_, err := m.target.Metadata.Table(ctx, current.Merge.Stage.Name)
	return err == nil
}

// selection asks the job's mode which rows this run must read. held counts the rows in each partition of the target.
func (r *run) selection(progress mode.Progress, held map[string]int64, readAt time.Time) (mode.Run, mode.Selection) {
	situation := mode.Run{
		Plan: r.plan, Progress: progress, ScheduledAt: r.ScheduledAt, Scheduled: r.Scheduled, Now: r.Now(), ReadAt: readAt,
		Filter: r.filter(), Files: r.Source.Type.HoldsFiles(), DatedFiles: r.Source.Driver().Folder && r.Job.FiltersByDate(), Held: held,
	}
	if r.Changes == nil {
		return situation, r.mode.Select(situation)
	}
	why := r.Changes.All
	if why.IsZero() && !transfer.CanLookUp(r.plan, r.Changes) {
		why = i18n.New("The binlog names rows by another key than the job's, so it compares every row.")
	}
	return situation, r.mode.SelectChanged(situation, why)
}

func (m *merger) begin(ctx context.Context) (*load.Load, error) {
	fresh, err := m.newLoad(ctx)
	if err != nil {
		return nil, err
	}
	if skew := time.Since(fresh.ReadAt).Round(time.Second); skew.Abs() > time.Minute {
		m.log.Warn("The source's clock differs from this machine's by %s. No row is lost by that, but schedules run by this machine's.", skew.Abs())
	}
	stage, err := publish.NewStage(m.plan)
	if err != nil {
		return nil, err
	}
	fresh.Merge = compare.NewMerge(m.plan, stage)
	if m.mode.Marks {
		fresh.Merge.MarkedAt = m.Now().Unix()
	}
	fresh.Merge.ChooseUpserts(m.plan.Target, len(m.index.Rows) == 0, m.table.Bytes)
	if m.edit.NewOrigin && m.edit.RisksValues {
		// The job now reads another table, so a replaced row must not keep the values of its dropped columns: they belong to a
		// different row.
		fresh.Merge.Carried = nil
	}
	known, held := &m.state.Target, maps.Clone(m.index.Rows)
	current := cmp.Or(m.journal().Current, fresh)
	m.journal().Current, m.progress = current, known.Progress
	isAdopting := known.Contract == nil && len(held) > 0
	m.progress.Recompare = m.progress.Recompare || m.edit.Recompare || isAdopting
	if len(held) > 0 && (isAdopting || m.edit.NewPlaces || known.Restored) {
		m.progress.PlacedSince = (&value.Clock{Zone: m.plan.Zone}).Wall(m.Now().Unix())
	}
	if len(held) > 0 && (m.progress.Reached == 0 || m.edit.NewKey) {
		m.progress.Reached = (&value.Clock{Zone: m.plan.Zone}).Wall(m.Now().Unix())
	}
	if known.Restored {
		// After a restore, partitions that the state does not know were probably filled by this job after the backup was taken.
		for name := range held {
			if known.Created && m.mode.Keeps && m.owners[name] == "" {
				m.owners[name] = kept
			}
		}
	}
	if known.Restored || isAdopting {
		// The state does not say which dates were merged, so it may be any up to the target's last write.
		for _, stamp := range m.index.Stamps {
			if written := time.Unix(min(stamp.Modified, m.Now().Unix()), 0); written.After(m.progress.LatestDate) {
				m.progress.LatestDate = written
			}
		}
	}
	// A dropped partition may be of any age, so reading only recent changes would not fill it again.
	gone := m.gonePartitions()
	if slices.ContainsFunc(gone, func(name string) bool { return !slices.Contains(known.Health.Lost, name) }) {
		m.notice(i18n.New("Someone has dropped or emptied %d {partition|partitions} of the target: %s. This run fills again what the source still has.", len(gone), plan.ListNames(gone)))
		m.progress.Recompare = true
	}
	m.unfilled = m.stillPartial(slices.Concat(gone, known.Health.Lost))
	c := &compare.Comparison{
		Reader: m.reader, Target: m.target, Index: m.index, Stage: current.Merge.Stage,
		Mode: m.mode, Edit: m.edit, Repairs: m.Task == Repair, WorkDir: m.WorkDir,
	}
	c.Changed = m.Changes
	c.UpdatedIsLate = slices.ContainsFunc(m.wanted.Columns, func(column contract.Column) bool {
		return column.Late && m.plan.Updated != nil && column.Source == m.plan.Updated.Column.Name
	})
	c.IsForeign = func(name string) bool { return m.owners[name] == "" }
	if known.Health.Difference != nil {
		c.Differing = known.Health.Difference.Partitions
	}
	m.wasIntact = m.progress.Intact == load.InputID(m.index.Stamps)
	if m.Changes != nil && !m.wasIntact {
		m.progress.Recompare = true
	}
	c.Run, c.Selection = m.selection(m.progress, held, fresh.ReadAt)
	if m.mode.Versions {
		if err := c.Run.CheckVersionDate(); err != nil {
			return nil, err
		}
	}
	c.Outcome = compare.Outcome{Losses: map[string]*compare.Loss{}, Unmatched: map[string]int64{}, Ambiguous: map[string]int64{}}
	m.comparison = c
	c.Changes, err = m.index.OpenChanges(current.ID, cmp.Or(current.Checkpoint, &load.Checkpoint{}).Changes)
	return current, err
}

// gonePartitions names the job's partitions that hold no rows any more, unless a lifecycle is meant to remove them.
func (m *merger) gonePartitions() (names []string) {
	if days := m.plan.Target.Lifecycle; days > 0 && days < spec.KeepForever || !m.plan.ByTime() && !m.mode.Versions {
		return nil
	}
	for name, held := range m.owners {
		if held == own && m.index.Rows[name] == 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// stillPartial picks the dropped partitions that this run cannot fill whole. With a date in the filter, it takes a run of the
// partition's own date to do that.
func (m *merger) stillPartial(dropped []string) []string {
	period := m.Job.PartitionBy.Period
	own := plan.OwnPeriod(period, m.ScheduledAt, m.Scheduled)
	return slices.DeleteFunc(dropped, func(name string) bool { return !m.Job.FiltersByDate() || own.Reaches(period, name) })
}

// stage uploads the rows that differ into the staging table. A first load is committed in slices, so that it can resume after an
// interruption.
func (m *merger) stage(ctx context.Context, current *load.Load, resumed bool) (found transfer.Findings, err error) {
	c := m.comparison
	var tasks []transfer.Task
	if resumed {
		m.log.Info("Going on with an interrupted load, of which %d {row was|rows were} already uploaded.", current.Counts.Written)
		c.Selection.Window, c.Reached = current.Checkpoint.Window, current.Checkpoint.Window.To
	} else {
		m.log.Log(Info, c.Selection.Why)
		if tasks, err = c.Prepare(ctx); err != nil {
			return found, err
		}
	}
	if current.Merge.Upserts {
		m.log.Step(i18n.New("Read the source"))
	} else {
		m.log.Step(i18n.New("Copy rows to staging"))
	}
	if len(c.Run.Held) > 0 {
		return m.stager().stage(ctx, 0, func() *transfer.Pass {
			c.Changes.Rewind(0)
			return c.NewPass(tasks)
		})
	}
	if !resumed {
		current.Checkpoint = &load.Checkpoint{
			Began: m.Now(), Contract: m.wanted, Window: c.Selection.Window, Slices: slice(tasks, m.Tuning.SliceRows),
		}
	}
	if err := m.stager().expect(ctx, tasks); err != nil {
		return found, err
	}
	at := current.Checkpoint
	query := m.reader.Query(m.plan, c.Selection.Spans(m.plan, at.Began))
	for at.Staged < len(at.Slices) {
		tasks = nil
		for _, part := range at.Slices[at.Staged] {
			tasks = append(tasks, transfer.Task{Query: query, Range: part})
		}
		more, err := m.stager().stage(ctx, at.Staged, func() *transfer.Pass {
			c.Changes.Rewind(at.Changes)
			pass := c.NewPass(tasks)
			pass.RowsAfter = estimate(slices.Concat(at.Slices[at.Staged+1:]...))
			return pass
		})
		if found.Include(more); err != nil {
			return found, err
		}
		at.Staged, at.Changes = at.Staged+1, c.Changes.Size()
		if err := m.save(ctx); err != nil {
			return found, err
		}
	}
	return found, nil
}
