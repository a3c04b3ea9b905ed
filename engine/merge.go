package engine

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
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
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// merger is a run that compares the source with the row index, and writes only what differs.
type merger struct {
	*run
	index      *rowindex.Index
	comparison *compare.Comparison
	// progress is the job's, as the edit leaves it. It is stored with the first write.
	progress mode.Progress
}

// addedRows tells the index by which an append knows a target's rows from the one by which a comparison does.
const addedRows = " added"

func (r *run) indexDir(target string) string {
	return filepath.Join(r.IndexDir, load.InputID(r.Target.Endpoint, target))
}

func (r *run) dropIndex(target string) error {
	if r.IndexDir == "" {
		return nil
	}
	return cmp.Or(os.RemoveAll(r.indexDir(target)), dropUnlessInUse(r.indexDir(target+addedRows)))
}

// sync first finishes a first load that an earlier run left, whose rows may be stale by now, and then compares afresh.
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
	defer m.target.DropLocalSlices()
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
	// The rows of a load that went on were read over a long time.
	again = resumed || m.comparison.MissedSome()
	if m.state.Target.Progress.Recompare = again; !again {
		m.advance(found)
	}
	return again, m.save(ctx)
}

// openIndex makes the target, and an index that is true for it.
func (m *merger) openIndex(ctx context.Context) (err error) {
	known, isNew := &m.state.Target, !m.plan.Exists
	if err := m.shapeTarget(ctx); err != nil {
		return err
	}
	if m.index, err = compare.OpenIndex(m.indexDir(known.Name), m.plan, known.ID); err != nil {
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

// refreshIndex has every row compared if someone else has rewritten a partition, since they may have changed any row.
func (m *merger) refreshIndex(ctx context.Context, doubted []string) error {
	known := &m.state.Target
	before, knowsLastLoad := maps.Clone(m.index.Stamps), m.index.Load == known.Journal.Last
	if err := compare.Refresh(ctx, m.target, m.plan, m.index, known.Journal.Last, doubted); err != nil {
		return err
	}
	if m.mode.Versions && (!knowsLastLoad || !maps.Equal(before, m.index.Stamps) || known.Restored || known.Contract == nil) {
		if err := (versions{m}).askTarget(ctx); err != nil {
			return err
		}
	}
	// One date's files are read whole in any case.
	if !knowsLastLoad || m.Source.Type.HoldsFiles() && m.Job.FiltersByDate() {
		return nil
	}
	for name, stamp := range before {
		if now, isThere := m.index.Stamps[name]; isThere && now != stamp {
			known.Progress.Recompare = true
			return m.save(ctx)
		}
	}
	return nil
}

func (m *merger) canResume(ctx context.Context) bool {
	current := m.journal().Current
	if current == nil || !current.IsResumable() || m.index.Total() > 0 || m.Now().Sub(current.Checkpoint.Began) > resumeWithin {
		return false
	}
	// The checks have not seen the rows that are staged.
	if m.checks != nil && m.checks.MayStop() {
		return false
	}
	input := m.input()
	if load.InputID(current.Checkpoint.Contract, current.Input.ID, current.Input.Files) != load.InputID(m.wanted, input.ID, input.Files) {
		return false
	}
	_, err := m.target.Table(ctx, current.Merge.Stage.Name)
	return err == nil
}

// selection says what a run reads of a target whose partitions hold some rows.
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
		// They are the values of another table's rows.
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
		// The install that the backup is of may have filled more of the job's own table.
		for name := range held {
			if known.Created && m.mode.Keeps && m.tenures[name] == "" {
				m.tenures[name] = kept
			}
		}
		// The install that the backup is of may have merged the rows of any date up to its last write.
		for _, stamp := range m.index.Stamps {
			if written := time.Unix(min(stamp.Modified, m.Now().Unix()), 0); written.After(m.progress.LatestDate) {
				m.progress.LatestDate = written
			}
		}
	}
	// Rows that went missing may be of any age.
	if gone := m.gonePartitions(); slices.ContainsFunc(gone, func(name string) bool { return !slices.Contains(known.Health.Lost, name) }) {
		m.notice(i18n.New("Someone has dropped or emptied %d {partition|partitions} of the target: %s. This run fills again what the source still has.", len(gone), plan.ListNames(gone)))
		m.progress.Recompare = true
	}
	c := &compare.Comparison{Reader: m.reader, Target: m.target, Index: m.index, Stage: current.Merge.Stage, Mode: m.mode, Edit: m.edit, Repairs: m.Task == Repair, WorkDir: m.WorkDir}
	c.Changed = m.Changes
	c.IsForeign = func(name string) bool { return m.tenures[name] == "" }
	if known.Health.Difference != nil {
		c.Differing = known.Health.Difference.Partitions
	}
	c.Run, c.Selection = m.selection(m.progress, held, fresh.ReadAt)
	if m.mode.Versions {
		if err := c.Run.CheckVersionDate(); err != nil {
			return nil, err
		}
	}
	c.Outcome = compare.Outcome{Losses: map[string]*compare.Loss{}, Unmatched: map[string]int64{}, Unsettled: map[string]int64{}}
	m.comparison = c
	c.Changes, err = m.index.OpenChanges(current.ID, cmp.Or(current.Checkpoint, &load.Checkpoint{}).Changes)
	return current, err
}

// gonePartitions names the job's partitions that hold no rows any more, unless a lifecycle is meant to remove them.
func (m *merger) gonePartitions() (names []string) {
	if days := m.plan.Target.Lifecycle; days > 0 && days < spec.KeepForever || !m.plan.ByTime() {
		return nil
	}
	for name, held := range m.tenures {
		if held == own && m.index.Rows[name] == 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// stage uploads the rows that differ. A first load goes in slices, after each of which it can be interrupted.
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
	m.log.Step(i18n.New("Copy rows to staging"))
	if len(c.Run.Held) > 0 {
		return m.stageSlice(ctx, 0, func() *transfer.Pass {
			c.Changes.Rewind(0)
			return c.NewPass(tasks)
		})
	}
	if !resumed {
		current.Checkpoint = &load.Checkpoint{Began: m.Now(), Contract: m.wanted, Window: c.Selection.Window, Slices: slice(tasks, m.Tuning.SliceRows)}
	}
	if err := m.expectToStage(ctx, tasks); err != nil {
		return found, err
	}
	at := current.Checkpoint
	query := m.reader.Query(m.plan, c.Selection.Spans(m.plan, at.Began))
	for at.Staged < len(at.Slices) {
		tasks = nil
		for _, part := range at.Slices[at.Staged] {
			tasks = append(tasks, transfer.Task{Query: query, Range: part})
		}
		more, err := m.stageSlice(ctx, at.Staged, func() *transfer.Pass {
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

// publish takes the staged rows into the target. Everything that can refuse them comes first.
func (m *merger) publish(ctx context.Context, current *load.Load) error {
	c, before := m.comparison, total(m.comparison.Run.Held)
	deleted := m.sliceUpload(ctx, -1)
	defer deleted.Close()
	if err := c.Conclude(ctx, current.Merge, deleted); err != nil {
		return err
	}
	after := m.index.Total()
	// A run that reads little has its rejected rows weighed against the table.
	err := cmp.Or(m.reader.CheckRejectShare(Counts{Read: max(current.Counts.Read, before), Rejected: current.Counts.Rejected}), checkPeriods(len(m.index.Rows)))
	if err == nil {
		err = checker{m.run}.gateMerge(ctx, c, current.Counts)
	}
	// A source that is empty by mistake does not name each of its rows as deleted.
	if err == nil && (after == 0 || c.HasMarkedAll(current.Counts.Read)) && !c.Selection.ByKey {
		err = consent{m.run}.toEmpty(m.target.Name, before)
	}
	if err == nil && m.mode.Versions {
		err = versions{m}.date(current.Merge)
	} else if err == nil {
		err = consent{m.run}.toMerge(ctx, c.Outcome, c.Run.Held, current.Counts.Written)
	}
	if err != nil {
		return err
	}
	counts := &current.Counts
	counts.Read, counts.Unchanged = counts.Read+c.Equal, counts.Unchanged+c.Equal
	for _, loss := range c.Losses {
		counts.Removed += loss.Deleted + loss.Marked
	}
	if len(c.Losses) == 0 {
		m.log.Info("No partition needs to change.")
		m.journal().Discard(&m.state.Pending)
		m.claim(current.Merge)
	} else if err := m.write(ctx, current, deleted); err != nil {
		return err
	}
	m.result.Counts, m.result.PartitionsWritten = *counts, m.result.PartitionsWritten+len(c.Losses)
	m.noticeShrinking(before, after)
	return nil
}

// claim stores the contract, and takes for the job the partitions that it is the first to fill, or has been let into.
func (m *merger) claim(merge *publish.Merge) {
	mayAdopt := m.state.Target.Adopted || consent{m.run}.mayAdopt()
	for _, partition := range merge.Partitions {
		if held := m.tenures[partition.Name]; partition.After == 0 && partition.Name != "" {
			delete(m.tenures, partition.Name)
		} else if partition.Before == 0 || partition.Whole || held == "" && mayAdopt || held == snapshot && m.agreed(AcceptLoss) {
			m.tenures[partition.Name] = own
		}
	}
	if !m.plan.ByTime() && m.tenures[""] == "" && mayAdopt {
		m.tenures[""] = own
	}
	m.recordWrite()
	m.state.Target.Restored, m.progress.LastVersions = false, m.comparison.Selection.Next.LastVersions
	m.progress.Reached, m.progress.LatestDate = max(m.progress.Reached, m.comparison.Reached), m.comparison.Selection.Next.LatestDate
	m.state.Target.Progress, m.edit = m.progress, contract.Edit{Effect: contract.Same}
}

func (m *merger) write(ctx context.Context, current *load.Load, deleted *transfer.Upload) error {
	if upload := deleted.Session(); upload != nil {
		if err := m.commit(ctx, upload); err != nil {
			return err
		}
	}
	stamps, err := m.target.Stamps(ctx, m.plan.Target)
	if err != nil {
		return err
	}
	if !maps.Equal(stamps, m.index.Stamps) {
		return fault.New(fault.Passing, "Something else wrote to %s during the run, so nothing was written.", m.target.Name).WithFix("Run the job again.")
	}
	m.prepareToUnclaim(current.Merge)
	m.claim(current.Merge)
	if err := m.journal().Publish(ctx, m.target); err != nil {
		return err
	}
	var written map[string]rowindex.Stamp
	m.result.TargetRows, err = m.journal().Merge(ctx, m.target, m.plan.Target, func() (err error) {
		written, err = m.target.Stamps(ctx, m.plan.Target)
		return err
	})
	if err == nil {
		err = m.save(ctx)
	}
	if err != nil {
		return err
	}
	// The other partitions keep the stamps that their rows were known under, so that a write to them shows next time.
	for _, partition := range current.Merge.Partitions {
		if stamps[partition.Name] = written[partition.Name]; partition.After == 0 && partition.Name != "" {
			delete(stamps, partition.Name)
		}
	}
	return m.index.Commit(current.ID, stamps)
}

// advance records how far the job has now read, and what is known of its target.
func (m *merger) advance(found transfer.Findings) {
	c, known := m.comparison, &m.state.Target
	next, full := c.Selection.Next, c.Selection.Full
	next.Recompare, next.Filter, next.Reached = false, c.Run.Filter, m.progress.Reached
	if !c.Selection.ByKey {
		next.Rejected = found.Rejected
	}
	m.comparedFor, next.ComparedFor = next.ComparedFor, m.progress.ComparedFor
	if updated := m.plan.Updated; updated != nil && !found.Newest.IsZero() && !c.Selection.ByKey {
		// A row that changed just as the read began can have the newest stamp that the read saw.
		next.NextStamp = found.Newest.Add(min(time.Second, c.Run.ReadAt.Sub(found.Newest)-updated.Grain()))
	}
	if full {
		next.ComparedAt = m.Now()
	}
	known.Progress, m.result.ComparedInFull = next, full
	m.result.Mended += c.LookedUp
	known.Health.QuietChanges += m.result.QuietChanges
	if quiet := m.result.QuietChanges; quiet > 0 {
		m.log.Info("%d {row|rows} had changed without a new value in %s.", quiet, m.plan.Updated.Column.Name)
	}
	if known.Health.Lost = nil; m.mode.Keeps {
		known.Health.Lost = m.gonePartitions()
	}
	maps.DeleteFunc(m.tenures, func(name string, _ tenure) bool {
		return name != "" && m.index.Rows[name] == 0 && !slices.Contains(known.Health.Lost, name)
	})
	if c.Spared > 0 {
		m.notice(i18n.New("The key of %s cannot be read, so %d {row that seems|rows that seem} deleted will stay until it is corrected.", c.Unreadable, c.Spared))
	} else if full && !m.mode.Keeps {
		// A mirror that equals its source holds nothing else.
		for name := range m.index.Rows {
			m.tenures[name] = own
		}
	}
	m.recordDifference(full)
}

func (m *merger) recordDifference(full bool) {
	health, unsettled := &m.state.Target.Health, m.comparison.Unsettled
	if known := health.Difference; known != nil && (full || len(m.plan.Key) == 0) {
		// A run for one date says nothing of another's rows.
		known.Filters = slices.DeleteFunc(known.Filters, func(filter string) bool { return filter == m.filter() || !m.Job.FiltersByDate() })
		if len(known.Filters) == 0 {
			health.Difference = nil
		}
	}
	if names := slices.Sorted(maps.Keys(unsettled)); len(names) > 0 {
		health.add(m.Now(), m.filter(), names, total(unsettled))
		m.notice(i18n.New("%d {partition differs|partitions differ} from the source (%s). The table has no key to tell which rows are late, so what was loaded is kept. Verify shows the difference.", len(names), plan.ListNames(names)))
	}
}
