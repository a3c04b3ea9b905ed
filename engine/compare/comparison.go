package compare

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/transfer"
)

// Comparison is one run's comparison of its source with the row index. Call Prepare, then copy with NewPass, and then
// Conclude.
type Comparison struct {
	Reader *transfer.Reader
	Target *publish.Target
	Index  *rowindex.Index
	Stage  *publish.Stage
	// Changes collects the updates that make the row index match the target after this run's merge.
	Changes *rowindex.Changes
	Mode    mode.Mode
	Run     mode.Run
	// Selection may be widened by Prepare.
	Selection mode.Selection
	// Changed names the rows to read, if the selection is by key.
	Changed *source.Changes
	Edit    contract.Edit
	// Differing names the partitions that are known to differ from the source. Repairs allows them to be replaced whole if the
	// table has no key.
	Differing []string
	Repairs   bool
	// UpdatedIsLate is set if older rows were loaded before the update time was copied.
	UpdatedIsLate bool
	// IsForeign reports whether a partition was filled by someone other than this job.
	IsForeign func(name string) bool
	WorkDir   string
	Outcome

	// marks records which indexed rows the copy met in the source, and checked which rows the earlier read of all keys met. A row
	// that neither met has been deleted.
	marks, checked *rowindex.Marks
	// stamps holds each loaded row's update time. It is set only for a run of an earlier date than the last one merged.
	stamps  *rowindex.Index
	keyless keylessPlan
	// copied are the partitions whose rows the copy takes. nil is all.
	copied map[string]bool
	// hasMalformedTime is set if a wanted row has a malformed creation time, such as 2024-02-30. No time range is sure to select that row,
	// so the whole table is read.
	hasMalformedTime atomic.Bool
	// keysRecur is set once the source has given a key that the target holds in another period's partition.
	keysRecur atomic.Bool
	// foundInPlace is set once the source has given a key that the target holds in the same partition.
	foundInPlace atomic.Bool
	// found counts the rows that came when they were asked for by key.
	found atomic.Int64
	// unreadable names a damaged line of a file, whose key cannot be read.
	unreadable atomic.Pointer[string]
}

// Outcome is what a comparison has found.
type Outcome struct {
	// Losses has an entry for each partition that changes.
	Losses map[string]*Loss
	// Unmatched counts, by partition, the loaded rows that match no source row. It is filled only after an edit that may have
	// changed their keys.
	Unmatched map[string]int64
	// MayGoBack is set if a row that is replaced may be newer than the source's version of it.
	MayGoBack atomic.Bool
	// Spared counts the rows that seem deleted but are kept, because the damaged line named in Unreadable could be any of them.
	Spared     int64
	Unreadable string
	// LookedUp counts the rows that the read of all keys found missing or in the wrong partition, and that were then fetched by
	// key.
	LookedUp int64
	// Equal counts the rows of a table with no key that were found equal before the copy, and were not read again.
	Equal int64
	// Reached is later than the creation time of every staged row of a table with no key. See mode.Progress.Reached.
	Reached int64
	// Purged names partitions of a table with no key that were found to hold rows which have left the source.
	Purged []string
	// Ambiguous counts, by partition, the rows of a table with no key that could be either late rows or changed ones. They are not
	// loaded.
	Ambiguous map[string]int64
}

// Loss counts the rows that a partition gives up.
type Loss struct {
	// Deleted rows have left the source. Copies are second rows with the same key, which are removed.
	Deleted, Copies int64
	// Marked rows have left the source too, but stay.
	Marked int64
	// Moved and Replaced rows have a new version, in another partition or in the same.
	Moved, Replaced int64
	// Reused counts the target rows whose key now has another creation time in the source, suggesting a reused id.
	Reused int64
}

func (c *Comparison) plan() *plan.Plan { return c.Reader.Plan }

func (c *Comparison) isKeyed() bool { return len(c.plan().Key) > 0 }

func (c *Comparison) lossIn(partition []byte) *Loss {
	loss := c.Losses[string(partition)]
	if loss == nil {
		loss = &Loss{}
		c.Losses[string(partition)] = loss
	}
	return loss
}

// Close frees what Prepare downloaded.
func (c *Comparison) Close() {
	if c.stamps != nil {
		c.stamps.Close()
	}
}

// Prepare makes the preliminary reads, of keys or counts, that decide which rows the copy must read. It returns the copy's tasks.
func (c *Comparison) Prepare(ctx context.Context) ([]transfer.Task, error) {
	if c.Selection.ByKey {
		return c.Reader.LookUp(c.Changed), nil
	}
	if !c.isKeyed() && c.Run.DatedFiles {
		rows, err := c.countRows(ctx, plan.Window{})
		if err = cmp.Or(err, c.Run.CheckOwnFiles(rows)); err != nil {
			return nil, err
		}
	}
	if !c.isKeyed() && len(c.Run.Held) > 0 {
		return c.prepareKeyless(ctx)
	}
	missing := missingRows{partitions: map[string]bool{}}
	err := c.checkKeys(ctx, &missing)
	if err == nil && c.Selection.Behind {
		err = c.downloadStamps(ctx)
	}
	if err != nil {
		return nil, err
	}
	p := c.plan()
	spans := c.Selection.Spans(p, c.Run.Now)
	if c.hasMalformedTime.Load() {
		spans = nil
	} else if len(missing.partitions) > 0 && !c.Selection.Full {
		spans = append(spans, c.spansOf(missing.partitions)...)
	}
	if c.Mode.KeyInPartition && !c.Selection.Full {
		c.copied = missing.partitions
		c.addRecent(c.copied)
	}
	tasks, err := c.Reader.Split(ctx, p, spans)
	if len(missing.keys) > 0 && !c.Selection.Full {
		query := c.Reader.Query(p, nil)
		query.KeyColumns, query.Keys, c.LookedUp = p.KeyNames(), missing.keys, int64(len(missing.keys))
		tasks = append(tasks, transfer.Task{Query: query})
	}
	return tasks, err
}

func (c *Comparison) spansOf(partitions map[string]bool) []plan.Span {
	if c.hasMalformedTime.Load() {
		return nil
	}
	p := c.plan()
	return plan.SpansOf(p.Job.PartitionBy.Period, slices.Sorted(maps.Keys(partitions)), *p.Created, c.Run.Now)
}

// addRecent adds the partitions that every run of a window compares.
func (c *Comparison) addRecent(names map[string]bool) {
	period, recent := c.plan().Job.PartitionBy.Period, c.Selection.Recent
	names[plan.StrayPartition] = true
	for wall := recent.From; wall < recent.To; {
		name := plan.PartitionName(period, wall)
		names[name] = true
		_, wall, _ = plan.PeriodOf(period, name)
	}
}

func (c *Comparison) noteMalformedTime(row *transfer.Row) {
	if row.IsMisspelt() {
		c.hasMalformedTime.Store(true)
	}
}

// isExpired reports whether a row belongs in a partition that the table's lifecycle has removed.
func (c *Comparison) isExpired(row *transfer.Row) bool {
	return row.Created != 0 && row.Created < c.Selection.ExpiresBefore && c.Run.Held[string(row.Partition)] == 0
}

// MissedSome reports whether the source did not answer with every row that it was asked for by key.
func (c *Comparison) MissedSome() bool { return c.found.Load() < c.LookedUp }

// NewPass starts a read of the tasks that uploads each row which differs from the index. Calling it again, for a retry, starts
// afresh.
func (c *Comparison) NewPass(tasks []transfer.Task) *transfer.Pass {
	p := c.plan()
	c.marks, c.keyless.met = c.Index.NewMarks(), tallies{}
	c.found.Store(0)
	pass := &transfer.Pass{
		Plan: p, Fields: p.Sourced(), Tasks: tasks, ReadAt: c.Run.ReadAt,
		Window: c.Selection.Window, Own: c.Selection.Recent, Rejected: c.Run.Progress.Rejected, Partitions: c.copied, Open: c.keyedSink,
	}
	if !c.isKeyed() {
		pass.Open = c.keylessSink
	}
	return pass
}

// stage uploads a row, and adds its entry to the index's changes.
func (c *Comparison) stage(row *transfer.Row, changes *rowindex.Writer, entry rowindex.Entry) error {
	if err := changes.Add(entry); err != nil {
		return err
	}
	return row.Upload(c.Stage.Row(row.Values, row.Partition))
}
