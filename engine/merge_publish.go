package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/i18n"
)

// publish merges the staged rows into the target. Every check and question that can stop the write comes first.
func (m *merger) publish(ctx context.Context, current *load.Load) error {
	c, before := m.comparison, total(m.comparison.Run.Held)
	deleted := m.stager().upload(ctx, -1)
	defer deleted.Close()
	if err := c.Conclude(ctx, current.Merge, deleted); err != nil {
		return err
	}
	after := m.index.Total()
	// An incremental run may read very few rows, so the share of rejected rows is taken of the whole table.
	weighed := Counts{Read: max(current.Counts.Read, before), Rejected: current.Counts.Rejected}
	err := cmp.Or(m.reader.CheckRejectShare(weighed), checkPeriods(len(m.index.Rows)))
	if err == nil {
		err = checker{m.run}.gateMerge(ctx, c, current.Counts)
	}
	if err == nil && (after == 0 || c.HasMarkedAll(current.Counts.Read)) {
		err = consent{m.run}.toEmpty(m.target.Name, before)
	}
	if err == nil && m.mode.Versions {
		err = versions{m}.date(current.Merge)
	} else if err == nil {
		err = consent{m.run}.toMerge(&c.Outcome, c.Run.Held, current.Counts)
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

// claim records the contract and the progress just before the write. The job becomes the owner of each partition that it is the
// first to fill, replaces whole, or was allowed to adopt.
func (m *merger) claim(merge *publish.Merge) {
	mayAdopt := m.state.Target.Adopted || consent{m.run}.mayAdopt()
	for _, partition := range merge.Partitions {
		if held := m.owners[partition.Name]; partition.After == 0 && partition.Name != "" {
			delete(m.owners, partition.Name)
		} else if partition.Before == 0 || partition.Whole || held == "" && mayAdopt || held == snapshot && m.agreed(AcceptLoss) {
			m.owners[partition.Name] = own
		}
	}
	if !m.plan.ByTime() && m.owners[""] == "" && mayAdopt {
		m.owners[""] = own
	}
	m.recordWrite()
	m.state.Target.Restored, m.progress.LastVersions = false, m.comparison.Selection.Next.LastVersions
	m.progress.Reached, m.progress.LatestDate = max(m.progress.Reached, m.comparison.Reached), m.comparison.Selection.Next.LatestDate
	m.state.Target.Progress, m.edit = m.progress, contract.Edit{Effect: contract.Same}
}

func (m *merger) write(ctx context.Context, current *load.Load, deleted *transfer.Upload) error {
	if upload := deleted.Session(); upload != nil {
		if err := commitUpload(ctx, upload, m.slot.usage); err != nil {
			return err
		}
	}
	stamps := map[string]rowindex.Stamp{}
	maps.Copy(stamps, m.index.Stamps)
	if err := m.target.CheckUnwritten(ctx, m.plan.Target, stamps); err != nil {
		return err
	}
	m.prepareToUnclaim(current.Merge)
	m.claim(current.Merge)
	if err := m.journal().Publish(ctx, m.target); err != nil {
		return err
	}
	var written map[string]rowindex.Stamp
	var err error
	m.result.Upserted = current.Merge.Upserts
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
	// Only the written partitions get new stamps in the index. If someone wrote to another partition meanwhile, its old stamp makes
	// the next run notice.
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
	if next.Rejected = found.Rejected; c.Selection.ByKey && m.progress.Rejected > 0 {
		next.Rejected += m.progress.Rejected
		m.notice(i18n.New("Earlier runs rejected %d {row|rows}, which the target may lack or hold with old values. A run by hand names those that are still wrong.", m.progress.Rejected))
	}
	if next.Intact = ""; m.wasIntact || full && c.Selection.Window == (plan.Window{}) {
		next.Intact = load.InputID(m.index.Stamps)
	}
	m.comparedFor, next.ComparedFor = next.ComparedFor, m.progress.ComparedFor
	if updated := m.plan.Updated; updated != nil && !found.Newest.IsZero() && !c.Selection.ByKey {
		// A row that changed just as the read began may share the newest update time that the read saw, so allow for the column's
		// precision.
		next.NextStamp = found.Newest.Add(min(time.Second, c.Run.ReadAt.Sub(found.Newest)-updated.Grain()))
	}
	next.Purged = slices.Compact(slices.Sorted(slices.Values(slices.Concat(next.Purged, c.Purged))))
	next.Purged = slices.DeleteFunc(next.Purged, func(name string) bool { return m.index.Rows[name] == 0 })
	if full {
		next.ComparedAt = m.Now()
	}
	known.Progress, m.result.ComparedInFull = next, full
	m.result.Refetched += c.LookedUp
	known.Health.QuietChanges += m.result.QuietChanges
	if quiet := m.result.QuietChanges; quiet > 0 {
		m.log.Info("%d {row|rows} had changed without a new value in %s.", quiet, m.plan.Updated.Column.Name)
	}
	if known.Health.Lost = nil; m.mode.Keeps {
		known.Health.Lost = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.gonePartitions(), m.unfilled))))
	}
	maps.DeleteFunc(m.owners, func(name string, _ owner) bool {
		return name != "" && m.index.Rows[name] == 0 && !slices.Contains(known.Health.Lost, name)
	})
	if c.Spared > 0 {
		m.notice(i18n.New("The key of %s cannot be read, so %d {row that seems|rows that seem} deleted will stay until it is corrected.", c.Unreadable, c.Spared))
	} else if full && !m.mode.Keeps {
		// After a full comparison, a job that removes deleted rows leaves only the source's rows, so it owns every partition.
		for name := range m.index.Rows {
			m.owners[name] = own
		}
	}
	m.recordDifference(full)
}

func (m *merger) recordDifference(full bool) {
	health, ambiguous := &m.state.Target.Health, m.comparison.Ambiguous
	if known := health.Difference; known != nil && (full || len(m.plan.Key) == 0) {
		// With a date in the filter, this run clears only the differences that were found for its own date.
		known.Filters = slices.DeleteFunc(known.Filters, func(filter string) bool { return filter == m.filter() || !m.Job.FiltersByDate() })
		if len(known.Filters) == 0 {
			health.Difference = nil
		}
	}
	if names := slices.Sorted(maps.Keys(ambiguous)); len(names) > 0 {
		health.add(m.Now(), m.filter(), names, total(ambiguous))
		m.notice(i18n.New("%d {partition differs|partitions differ} from the source (%s). The table has no key to tell which rows are late, so what was loaded is kept. Verify shows the difference.", len(names), plan.ListNames(names)))
	}
}
