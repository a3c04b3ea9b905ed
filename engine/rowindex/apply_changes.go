package rowindex

import (
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"slices"
)

// The delta segment is merged into the base once it reaches a sixteenth of the base's size.
const baseToDelta = 16

// Apply applies changes to the index, after removing all entries of the partitions in forget. If changed is set, it is called with
// the changes of each key in turn, and its error stops Apply. Nothing is durable until Commit.
func (x *Index) Apply(ctx context.Context, changes *Changes, forget map[string]bool, changed func([]Entry) error) error {
	runs, err := changes.runs()
	if err != nil {
		return err
	}
	a := &applying{index: x, forget: forget, changed: changed, base: seeker{segment: x.Base}}
	a.rewrites = (x.Delta.Size+changes.size)*baseToDelta > x.Base.Size
	for name := range forget {
		a.rewrites = a.rewrites || x.Rows[name] > 0
		delete(x.Rows, name)
	}
	if len(runs) == 0 && (!a.rewrites || len(forget) == 0) {
		return nil
	}
	inputs := []input{{stream: &stream{file: x.Delta.file, end: x.Delta.DirectoryAt}, into: &a.inDelta}}
	if a.rewrites {
		inputs = append(inputs, input{stream: &stream{file: x.Base.file, end: x.Base.DirectoryAt}, into: &a.inBase})
	}
	for _, run := range runs {
		inputs = append(inputs, input{stream: run, into: &a.changes})
	}
	written, err := writeSegment(x.dir, func(add func(Entry) error) error { return a.merge(ctx, inputs, add) })
	if written != nil {
		x.files = append(x.files, written.file)
	}
	if x.Delta = written; a.rewrites {
		x.Base, x.Delta = written, &segment{}
	}
	return err
}

type applying struct {
	index   *Index
	forget  map[string]bool
	changed func([]Entry) error
	// rewrites is set if a new base is written, and not a new delta.
	rewrites bool
	base     seeker

	// These are the entries of one key, whose bytes are in key and partitions.
	inBase, inDelta, changes, sum []Entry
	key, partitions               []byte
}

// input is a sorted stream, and where its entries are gathered.
type input struct {
	*stream
	head *Entry
	into *[]Entry
}

type inputHeap []input

func (h inputHeap) Len() int           { return len(h) }
func (h inputHeap) Less(i, j int) bool { return bytes.Compare(h[i].head.Key, h[j].head.Key) < 0 }
func (h inputHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *inputHeap) Push(x any)        { *h = append(*h, x.(input)) }
func (h *inputHeap) Pop() any          { *h = (*h)[:len(*h)-1]; return nil }

func (a *applying) merge(ctx context.Context, all []input, add func(Entry) error) (err error) {
	var inputs inputHeap
	for _, in := range all {
		if in.head, err = in.next(); err != nil {
			return err
		} else if in.head != nil {
			heap.Push(&inputs, in)
		}
	}
	for keys := 0; len(inputs) > 0 && err == nil; keys++ {
		if keys%(64<<10) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err = a.gather(&inputs); err == nil {
			err = a.write(add)
		}
	}
	return err
}

// gather takes the entries of the least key from all inputs.
func (a *applying) gather(inputs *inputHeap) (err error) {
	a.key, a.partitions = append(a.key[:0], (*inputs)[0].head.Key...), a.partitions[:0]
	a.inBase, a.inDelta, a.changes = a.inBase[:0], a.inDelta[:0], a.changes[:0]
	for len(*inputs) > 0 && bytes.Equal((*inputs)[0].head.Key, a.key) {
		in, start := &(*inputs)[0], len(a.partitions)
		a.partitions = append(a.partitions, in.head.Partition...)
		entry := Entry{Key: a.key, Partition: a.partitions[start:], Hash: in.head.Hash, Count: in.head.Count}
		// Equal rows of a table with no key can be millions.
		if last := len(*in.into) - 1; last >= 0 && (*in.into)[last].Same(entry) && (*in.into)[last].Count*entry.Count > 0 {
			(*in.into)[last].Count, a.partitions = (*in.into)[last].Count+entry.Count, a.partitions[:start]
		} else {
			*in.into = append(*in.into, entry)
		}
		if in.head, err = in.next(); err != nil {
			return err
		} else if in.head == nil {
			heap.Pop(inputs)
		} else {
			heap.Fix(inputs, 0)
		}
	}
	return nil
}

func (a *applying) write(add func(Entry) error) (err error) {
	held := a.inDelta
	if len(held) == 0 && a.rewrites {
		held = a.inBase
	} else if len(held) == 0 {
		held, _, err = a.base.find(a.key)
	}
	if err == nil && len(a.changes) > 0 && a.changed != nil {
		err = a.changed(a.changes)
	}
	a.sum = a.sum[:0]
	for _, entry := range held {
		if !a.forget[string(entry.Partition)] {
			a.sum = append(a.sum, entry)
		}
	}
	for _, change := range a.changes {
		a.index.count(change)
	}
	a.sum = addUp(append(a.sum, a.changes...))
	if len(a.sum) == 0 && !a.rewrites {
		// This tombstone hides what the base has of the key.
		a.sum = append(a.sum, Entry{Key: a.key})
	}
	for i := 0; i < len(a.sum) && err == nil; i++ {
		err = add(a.sum[i])
	}
	return err
}

// addUp sums the counts of a key's equal entries, and drops those that cancel out. It sorts the entries, and does not compare each
// pair, because one key can have millions: a key column that is new to the target is NULL in every row.
func addUp(entries []Entry) []Entry {
	if len(entries) == 0 || len(entries) == 1 && entries[0].Count != 0 {
		return entries
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Hash, b.Hash), bytes.Compare(a.Partition, b.Partition))
	})
	sums := entries[:1]
	for _, entry := range entries[1:] {
		if last := &sums[len(sums)-1]; last.Same(entry) {
			last.Count += entry.Count
		} else {
			sums = append(sums, entry)
		}
	}
	return slices.DeleteFunc(sums, func(sum Entry) bool { return sum.Count == 0 })
}
