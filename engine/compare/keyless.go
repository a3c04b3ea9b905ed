package compare

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/i18n"
)

// keylessPlan says what becomes of the partitions of a table with no key, whose rows are known by their values alone.
type keylessPlan struct {
	// copied are read for the rows that they lack. nil is all.
	copied map[string]bool
	// whole are replaced, and the unsettled gain only rows created from newFrom on.
	whole, unsettled map[string]bool
	newFrom          int64
}

// tally is how one partition of the source and of the target differ.
type tally struct {
	// Of the source's rows, lacking are not in the target, and old are those of them that earlier runs should have met.
	rows, lacking, old int64
	// surplus counts the target's rows that the source lacks, and suspects the lacking rows that it holds the like of.
	surplus, suspects int64
}

type tallies map[string]*tally

func (t tallies) of(partition []byte) *tally {
	if t[string(partition)] == nil {
		t[string(partition)] = &tally{}
	}
	return t[string(partition)]
}

func (t tallies) add(other tallies) error {
	for name, more := range other {
		sum := t.of([]byte(name))
		sum.rows, sum.lacking, sum.old, sum.suspects = sum.rows+more.rows, sum.lacking+more.lacking, sum.old+more.old, sum.suspects+more.suspects
	}
	return nil
}

func (c *Comparison) prepareKeyless(ctx context.Context) ([]transfer.Task, error) {
	known, k := c.Run.Progress, &c.keyless
	*k = keylessPlan{copied: map[string]bool{}, whole: map[string]bool{}, unsettled: map[string]bool{}, newFrom: max(known.Reached, known.PlacedSince)}
	candidates, err := c.candidates(ctx)
	if err != nil {
		return nil, err
	}
	holdsSome := candidates == nil || c.Selection.Recent.From < known.PlacedSince
	for name := range candidates {
		holdsSome = holdsSome || c.Run.Held[name] > 0
	}
	if !holdsSome {
		k.copied = candidates
	} else if err := c.judgePartitions(ctx, candidates); err != nil || len(k.copied) == 0 {
		return nil, err
	}
	return c.Reader.Split(ctx, c.plan(), c.spansOf(k.copied))
}

// candidates returns the partitions to compare: the recent ones, and those whose count differs. nil is all.
func (c *Comparison) candidates(ctx context.Context) (names map[string]bool, err error) {
	s, period := c.Selection, c.plan().Job.PartitionBy.Period
	if s.Full {
		return nil, nil
	}
	names = map[string]bool{plan.StrayPartition: true}
	for wall := s.Recent.From; wall < s.Recent.To; {
		name := plan.PartitionName(period, wall)
		names[name] = true
		_, wall, _ = plan.PeriodOf(period, name)
	}
	for _, name := range c.Differing {
		names[name] = true
	}
	if !s.ChecksKeys {
		return names, nil
	}
	counted, err := c.countRows(ctx, s.Window)
	for name, rows := range counted {
		if rows != c.Run.Held[name] {
			names[name] = true
		}
	}
	return names, err
}

// countRows counts the source's rows by partition.
func (c *Comparison) countRows(ctx context.Context, window plan.Window) (map[string]int64, error) {
	c.Reader.Log.Step(i18n.New("Count rows"))
	var counted tallies
	times := c.plan().KeysOnly()
	_, err := c.Reader.Look(ctx, times, window.Spans(*times.Created, c.Run.Now), func(pass *transfer.Pass) {
		counted, pass.Window = tallies{}, window
		pass.Open = func(row *transfer.Row) transfer.Sink {
			own := tallies{}
			take := func() error {
				// A line that is rejected says nothing of whose partition it is.
				if row.Rejected == nil || !c.Run.DatedFiles {
					own.of(row.Partition).rows++
				}
				return nil
			}
			return transfer.Sink{Take: take, Close: func() error { return counted.add(own) }}
		}
	})
	rows := map[string]int64{}
	for name, count := range counted {
		rows[name] = count.rows
	}
	return rows, err
}

func (c *Comparison) judgePartitions(ctx context.Context, candidates map[string]bool) error {
	all, err := c.tallyPartitions(ctx, candidates)
	if err != nil {
		return err
	}
	k, p := &c.keyless, c.plan()
	for name, t := range all {
		held := c.Run.Held[name]
		// A row that changed looks just like one that was purged and another that came late.
		isAmbiguous := t.surplus > 0 && t.old > 0
		switch {
		case t.suspects > 0 && t.surplus > 0:
			return contract.ErrOtherPlaces()
		case t.rows == 0:
			continue
		case held > 0 && (len(c.Edit.Rewritten) > 0 || isAmbiguous && c.Repairs || t.surplus > 0 && t.lacking > 0 && c.IsForeign(name)):
			k.whole[name], c.Losses[name] = true, &Loss{Deleted: t.surplus}
			if len(carried(p)) > 0 {
				c.Losses[name].Deleted = held
			}
		case isAmbiguous:
			k.unsettled[name], c.Unsettled[name] = true, t.old
		}
		if k.whole[name] || t.lacking > c.Unsettled[name] {
			k.copied[name] = true
		} else {
			c.Equal += t.rows - t.lacking
		}
	}
	return nil
}

// tallyPartitions compares by the columns whose values an edit has left alone.
func (c *Comparison) tallyPartitions(ctx context.Context, candidates map[string]bool) (all tallies, err error) {
	p, index := c.plan(), c.Index
	steady := codecOf(p, p.Sourced(), nil)
	steady.Hashed = slices.DeleteFunc(steady.Hashed, func(at int) bool { return slices.Contains(c.Edit.Rewritten, p.Sourced()[at].Target.Name) })
	if len(c.Edit.Rewritten) > 0 {
		if index, err = scratchIndex(ctx, c.Target, p, p.Sourced(), slices.Sorted(maps.Keys(c.Run.Held)), c.WorkDir, new(steady).Entry); err != nil {
			return nil, err
		}
		defer index.Close()
	}
	spans := c.Selection.Spans(p, c.Run.Now)
	if candidates != nil {
		spans = c.spansOf(candidates)
	}
	c.Reader.Log.Step(i18n.New("Compare with the target"))
	var marks *rowindex.Marks
	_, err = c.Reader.Look(ctx, p, spans, func(pass *transfer.Pass) {
		all, marks, pass.Window, pass.Partitions = tallies{}, index.NewMarks(), c.Selection.Window, candidates
		pass.Open = func(row *transfer.Row) transfer.Sink { return c.tallySink(row, steady, marks.NewCursor(), all) }
	})
	if err != nil {
		return nil, err
	}
	return all, marks.Unmarked(ctx, func(entry rowindex.Entry) error {
		all.of(entry.Partition).surplus += entry.Count
		return nil
	})
}

func (c *Comparison) tallySink(row *transfer.Row, codec rowindex.Codec, cursor *rowindex.Cursor, all tallies) transfer.Sink {
	own := tallies{}
	return transfer.Sink{Close: func() error { return all.add(own) }, Take: func() error {
		t := own.of(row.Partition)
		// The copy must meet a rejected row, to report it.
		if t.rows++; row.Rejected != nil {
			t.lacking++
			return nil
		}
		entry := codec.Entry(row.Values, row.Partition)
		found, err := cursor.Find(entry.Key)
		if err != nil || takeEqual(cursor, found, entry) {
			return err
		}
		if t.lacking++; row.Created < c.keyless.newFrom {
			t.old++
		}
		for _, like := range found {
			if row.Created < c.Run.Progress.PlacedSince && !bytes.Equal(like.Partition, row.Partition) {
				own.of(like.Partition).suspects++
			}
		}
		return nil
	}}
}

func (c *Comparison) keylessSink(row *transfer.Row) transfer.Sink {
	p, k := c.plan(), c.keyless
	codec, cursor, changes := codecOf(p, p.Sourced(), nil), c.marks.NewCursor(), c.Changes.NewWriter()
	var reached int64
	finish := func() error {
		c.Reached = max(c.Reached, reached)
		return changes.Close()
	}
	return transfer.Sink{Close: finish, Take: func() error {
		if row.Rejected != nil {
			return nil
		}
		entry := codec.Entry(row.Values, row.Partition)
		found, err := cursor.Find(entry.Key)
		switch {
		case err != nil:
			return err
		case k.whole[string(row.Partition)]:
			row.Counts.Changed++
		case takeEqual(cursor, found, entry):
			row.Counts.Unchanged++
			return nil
		case k.unsettled[string(row.Partition)] && row.Created < k.newFrom:
			row.Counts.Read--
			return nil
		default:
			row.Counts.Added++
		}
		reached = max(reached, row.Created+1)
		return c.stage(row, changes, entry)
	}}
}
