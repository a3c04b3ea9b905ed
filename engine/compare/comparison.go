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
	// Changes take the index to what the target will hold.
	Changes *rowindex.Changes
	Mode    mode.Mode
	Run     mode.Run
	// Selection may be widened by Prepare.
	Selection mode.Selection
	// Changed names the rows to read, if the selection is by key.
	Changed *source.Changes
	Edit    contract.Edit
	// Differing names partitions that are known to differ, and Repairs lets them be replaced where there is no key.
	Differing []string
	Repairs   bool
	// IsForeign tells of a partition that the job did not fill.
	IsForeign func(name string) bool
	WorkDir   string
	Outcome

	// marks are of the rows that the copy met, and checked of those that the look at all keys did.
	marks, checked *rowindex.Marks
	// stamps has each loaded row's update time, if the source is behind the target.
	stamps  *rowindex.Index
	keyless keylessPlan
	// copied are the partitions whose rows the copy takes. nil is all.
	copied map[string]bool
	// misspelt is set if a row that is wanted has a creation time which no range of times is sure to hold.
	misspelt atomic.Bool
	// keysRecur is set once the source has given a key that the target holds in another period's partition.
	keysRecur atomic.Bool
	// found counts the rows that came when they were asked for by key.
	found atomic.Int64
	// unreadable names a line whose key is unknown.
	unreadable atomic.Pointer[string]
}

// Outcome is what a comparison has found.
type Outcome struct {
	// Losses has an entry for each partition that changes.
	Losses map[string]*Loss
	// Unmatched counts, by partition, the kept rows that the source lacks, if the edit makes that matter.
	Unmatched map[string]int64
	// MayGoBack is set if a row that is replaced may be newer than the source's version of it.
	MayGoBack bool
	// Spared counts the rows that seem deleted, and stay because the key of the line Unreadable is unknown.
	Spared     int64
	Unreadable string
	// LookedUp counts the rows that only their keys showed to be missing or misplaced.
	LookedUp int64
	// Equal counts rows that were compared before the copy, and needed none.
	Equal int64
	// Reached is a wall clock after that of every row with no key that was staged.
	Reached int64
	// Unsettled counts, by partition, the rows with no key that cannot be told from changed ones, and are not loaded.
	Unsettled map[string]int64
}

// Loss counts the rows that a partition gives up.
type Loss struct {
	// Deleted rows have left the source, and Copies repeat a key.
	Deleted, Copies int64
	// Marked rows have left the source too, but stay.
	Marked int64
	// Moved and Replaced rows have a new version, in another partition or in the same.
	Moved, Replaced int64
	// Reused counts those of the Replaced whose successor has another creation time, and so may be another row.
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

// Prepare takes the looks that decide what the copy must read, and returns that.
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
	if c.misspelt.Load() {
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
	if c.misspelt.Load() {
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

func (c *Comparison) noteMisspelt(row *transfer.Row) {
	if row.IsMisspelt() {
		c.misspelt.Store(true)
	}
}

// isExpired reports whether a row belongs in a partition that the table's lifecycle has removed.
func (c *Comparison) isExpired(row *transfer.Row) bool {
	return row.Created != 0 && row.Created < c.Selection.ExpiresBefore && c.Run.Held[string(row.Partition)] == 0
}

// MissedSome reports whether the source did not answer with every row that it was asked for by key.
func (c *Comparison) MissedSome() bool { return c.found.Load() < c.LookedUp }

// NewPass begins the copy of some tasks, or begins it again. It uploads the rows that differ.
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
