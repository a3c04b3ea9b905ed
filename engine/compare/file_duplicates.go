package compare

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
)

// Repeats finds the rows that two files of the same run have in common. Rows are matched by all of their values.
type Repeats struct {
	files []string
	plan  *plan.Plan
	dir   string
	// The index is temporary. Each entry stores its file's name in place of a partition.
	index   *rowindex.Index
	changes *rowindex.Changes
}

// FilePair is two files, in order of name.
type FilePair struct{ First, Second string }

// OpenRepeats prepares to compare files, which must be sorted by name. It returns nil if there are fewer than two.
func OpenRepeats(p *plan.Plan, files []string, workDir string) (r *Repeats, err error) {
	if len(files) < 2 {
		return nil, nil
	}
	r = &Repeats{files: files, plan: p}
	if r.dir, err = os.MkdirTemp(workDir, "maxsync-index-"); err != nil {
		return nil, err
	}
	if r.index, err = rowindex.Open(r.dir, ""); err == nil {
		r.changes, err = r.index.OpenChanges("rows", 0)
	}
	return r, err
}

// Watch forgets any earlier read, and makes this read record its rows. r may be nil.
func (r *Repeats) Watch(pass *transfer.Pass) *transfer.Pass {
	if r == nil {
		return pass
	}
	r.changes.Rewind(0)
	open := pass.Open
	pass.Open = func(row *transfer.Row) transfer.Sink { return r.sink(row, pass.Fields, open(row)) }
	return pass
}

func (r *Repeats) sink(row *transfer.Row, fields []plan.Field, next transfer.Sink) transfer.Sink {
	codec, changes := codecOf(r.plan, fields, nil), r.changes.NewWriter()
	var file, key []byte
	var isWatched bool
	take := func() error {
		if name := row.File(); name != string(file) {
			file = []byte(name)
			_, isWatched = slices.BinarySearch(r.files, name)
		}
		if row.Rejected != nil || !isWatched {
			return next.Take()
		}
		key = append(append(key[:0], codec.Entry(row.Values, nil).Key...), row.Partition...)
		return cmp.Or(changes.Add(rowindex.Entry{Key: key, Partition: file, Count: 1}), next.Take())
	}
	return transfer.Sink{Take: take, Close: func() (err error) {
		if next.Close != nil {
			err = next.Close()
		}
		return cmp.Or(err, changes.Close())
	}}
}

// Count returns, after the pass, how many rows each file shares with the first that has them. r may be nil.
func (r *Repeats) Count(ctx context.Context) (map[FilePair]int64, error) {
	if r == nil {
		return nil, nil
	}
	shared := map[FilePair]int64{}
	err := r.index.Apply(ctx, r.changes, nil, func(equal []rowindex.Entry) error {
		if len(equal) == 1 {
			return nil
		}
		counts, first := map[string]int64{}, string(equal[0].Partition)
		for _, entry := range equal {
			counts[string(entry.Partition)] += entry.Count
			first = min(first, string(entry.Partition))
		}
		for name, count := range counts {
			if name != first {
				shared[FilePair{first, name}] += min(count, counts[first])
			}
		}
		return nil
	})
	return shared, err
}

// Compare orders pairs by name.
func (p FilePair) Compare(other FilePair) int {
	return cmp.Or(strings.Compare(p.First, other.First), strings.Compare(p.Second, other.Second))
}

// Close may be called on nil.
func (r *Repeats) Close() {
	if r == nil {
		return
	}
	if r.index != nil {
		r.index.Close()
	}
	_ = os.RemoveAll(r.dir)
}
