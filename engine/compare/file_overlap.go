package compare

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"os"
	"slices"

	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/transfer"
)

// Overlap finds the rows of a run's files that equal a row of the target, or a row of another of those files. Rows are matched one
// to one, by all of their values. Equal rows of one file do not match each other.
//
// A first read is given to Record. Compare then merges its sorted hashes with the index, so a usual load looks nothing up. Only if
// some rows match can further reads be needed, which are given to Discount and Match.
type Overlap struct {
	// Files are in order of name.
	Files []FileOverlap

	held *ValueIndex
	// recorded has an entry for each row, with its file's place in Files as its Hash. skipped takes back those that Match left out.
	recorded, skipped *rowindex.Changes
	// partitions are those that the rows go to. Each is true if the index had it up to date.
	partitions map[string]bool
	// matches is a temporary index. For a file and a row of it, it counts the equal rows that are elsewhere.
	matches *rowindex.Index
	filter  rowindex.Filter
	dir     string
}

// FileOverlap is what the comparison has found of one file.
type FileOverlap struct {
	source.NewRows
	// Rows counts the file's new rows. Rejected of them are not valid, and Equal of them match a row elsewhere.
	Rows, Rejected, Equal int64
	// Shared of the Equal rows are not in the target, but in other files of this run, such as the one named With.
	Shared int64
	With   string
}

// NewOverlap prepares to compare files, which must be sorted by name.
func NewOverlap(held *ValueIndex, files []source.NewRows, workDir string) (o *Overlap, err error) {
	o = &Overlap{held: held}
	for _, file := range files {
		o.Files = append(o.Files, FileOverlap{NewRows: file})
	}
	if o.recorded, err = held.index.OpenChanges("added", 0); err != nil {
		return o, err
	}
	if o.skipped, err = held.index.OpenChanges("skipped", 0); err != nil {
		return o, err
	}
	if o.dir, err = os.MkdirTemp(workDir, "maxsync-index-"); err != nil {
		return o, err
	}
	o.matches, err = rowindex.Open(o.dir, "")
	return o, err
}

// IsTargetEmpty reports whether the target has no rows to compare with.
func (o *Overlap) IsTargetEmpty() bool { return len(o.held.stamps) == 0 }

// visitor handles the rows of one reader. visit gets each row's file and entry, which is empty for a rejected row. It reports whether
// the row is to be left out. done runs at the end, and never at the same time as another reader's.
type visitor struct {
	visit func(file int, entry rowindex.Entry) (leaveOut bool, err error)
	done  func() error
}

// watch puts a visitor in front of each of a read's sinks, if it has any.
func (o *Overlap) watch(pass *transfer.Pass, newVisitor func() visitor) {
	// Readers look their file up in a list of their own, since one that has finished adds its counts to Files.
	open, names := pass.Open, make([]string, len(o.Files))
	for i, file := range o.Files {
		names[i] = file.File
	}
	pass.Open = func(row *transfer.Row) transfer.Sink {
		v, entryOf, file := newVisitor(), o.held.entries(pass.Fields), 0
		next := transfer.Sink{Take: func() error { return nil }}
		if open != nil {
			next = open(row)
		}
		take := func() error {
			if name := row.File(); name != names[file] {
				file, _ = slices.BinarySearch(names, name)
			}
			var entry rowindex.Entry
			if row.Rejected == nil {
				entry = entryOf(row.Values, row.Partition)
			}
			leaveOut, err := v.visit(file, entry)
			if err != nil || leaveOut {
				row.Counts.Unchanged++
				return err
			}
			return next.Take()
		}
		return transfer.Sink{Take: take, Close: func() (err error) {
			if next.Close != nil {
				err = next.Close()
			}
			return cmp.Or(err, v.done())
		}}
	}
}

// Record makes a read of the files' new rows note their hashes. It forgets any earlier read.
func (o *Overlap) Record(pass *transfer.Pass) {
	o.recorded.Rewind(0)
	o.partitions = map[string]bool{}
	for i, file := range o.Files {
		o.Files[i] = FileOverlap{NewRows: file.NewRows}
	}
	o.watch(pass, func() visitor {
		writer, partitions := o.recorded.NewWriter(), map[string]bool{}
		rows, rejected := make([]int64, len(o.Files)), make([]int64, len(o.Files))
		visit := func(file int, entry rowindex.Entry) (bool, error) {
			rows[file]++
			if entry.Key == nil {
				rejected[file]++
				return false, nil
			}
			if !partitions[string(entry.Partition)] {
				partitions[string(entry.Partition)] = true
			}
			entry.Hash = uint64(file)
			return false, writer.Add(entry)
		}
		return visitor{visit, func() error {
			maps.Copy(o.partitions, partitions)
			for i := range o.Files {
				o.Files[i].Rows += rows[i]
				o.Files[i].Rejected += rejected[i]
			}
			return writer.Close()
		}}
	})
}

// Refresh brings the index up to date for the partitions of the recorded rows. It downloads at most mostBytes.
func (o *Overlap) Refresh(ctx context.Context, mostBytes int64) error {
	return o.held.refresh(ctx, slices.Sorted(maps.Keys(o.partitions)), mostBytes)
}

// Compare counts each file's Equal rows. For a file that has grown, the count includes the rows that match only its own earlier rows.
func (o *Overlap) Compare(ctx context.Context) error {
	for name := range o.partitions {
		o.partitions[name] = o.held.isCurrent(name)
	}
	found, err := o.matches.OpenChanges("found", 0)
	if err != nil {
		return err
	}
	cursor, writer := o.held.index.NewMarks().NewCursor(), found.NewWriter()
	err = o.held.index.Apply(ctx, o.recorded, nil, func(equal []rowindex.Entry) error {
		held, err := cursor.Find(equal[0].Key)
		if err != nil || len(held) == 0 && len(equal) == 1 {
			return err
		}
		return o.count(held, equal, writer)
	})
	if err = cmp.Or(err, writer.Close()); err == nil {
		err = o.matches.Apply(ctx, found, nil, nil)
	}
	if err == nil {
		o.filter, err = o.matches.NewFilter(ctx)
	}
	return err
}

// count matches the files' rows of one value with the target's rows of that value, and then with those of earlier files.
func (o *Overlap) count(held, equal []rowindex.Entry, matches *rowindex.Writer) error {
	var inTarget int64
	for _, entry := range held {
		inTarget += entry.Count
	}
	counts := map[int]int64{}
	for _, entry := range equal {
		counts[int(entry.Hash)] += entry.Count
	}
	elsewhere, with := inTarget, ""
	for _, at := range slices.Sorted(maps.Keys(counts)) {
		file, rows := &o.Files[at], counts[at]
		if elsewhere > 0 {
			match := matchOf(nil, at, equal[0].Key)
			match.Count = elsewhere
			if err := matches.Add(match); err != nil {
				return err
			}
		}
		matched := min(rows, elsewhere)
		file.Equal += matched
		if matched > inTarget {
			file.Shared, file.With = file.Shared+matched-inTarget, with
		}
		if rows > elsewhere {
			elsewhere, with = rows, file.File
		}
	}
	return nil
}

// matchOf returns the entry in Overlap.matches for a file and the key of a row, which ends with the row's hash.
func matchOf(buffer []byte, file int, key []byte) rowindex.Entry {
	const hashBytes = 8
	hash := binary.BigEndian.Uint64(key[len(key)-hashBytes:])
	return rowindex.Entry{Key: binary.BigEndian.AppendUint32(append(buffer[:0], key...), uint32(file)), Hash: hash, Count: 1}
}

// finder returns a function, for one goroutine, that takes one of the rows that match a row, and returns it if any was left.
func (o *Overlap) finder(marks *rowindex.Marks) func(file int, entry rowindex.Entry) (rowindex.Entry, bool, error) {
	cursor := marks.NewCursor()
	var match rowindex.Entry
	return func(file int, entry rowindex.Entry) (rowindex.Entry, bool, error) {
		if entry.Key == nil {
			return match, false, nil
		}
		match = matchOf(match.Key, file, entry.Key)
		if !o.filter.MayHold(match.Hash) {
			return match, false, nil
		}
		found, err := cursor.Find(match.Key)
		return match, err == nil && takeEqual(cursor, found, match), err
	}
}

// Discount stops the new rows of a file that has grown from matching the rows that this same file had before. read must read those
// earlier rows, and call begin on each attempt.
func (o *Overlap) Discount(ctx context.Context, read func(begin func(*transfer.Pass)) error) error {
	own, err := o.matches.OpenChanges("own", 0)
	if err != nil {
		return err
	}
	err = read(func(pass *transfer.Pass) {
		own.Rewind(0)
		marks := o.matches.NewMarks()
		o.watch(pass, func() visitor {
			find, writer := o.finder(marks), own.NewWriter()
			return visitor{done: writer.Close, visit: func(file int, entry rowindex.Entry) (bool, error) {
				match, found, err := find(file, entry)
				if found {
					err = writer.Remove(match)
				}
				return false, err
			}}
		})
	})
	if err != nil {
		return err
	}
	return o.matches.Apply(ctx, own, nil, nil)
}

// Match makes a read of the files' new rows count the Equal ones again. If leaveOut is set, they do not reach the read's sinks.
func (o *Overlap) Match(pass *transfer.Pass, leaveOut bool) {
	o.skipped.Rewind(0)
	for i := range o.Files {
		o.Files[i].Equal = 0
	}
	marks := o.matches.NewMarks()
	o.watch(pass, func() visitor {
		find, writer, equal := o.finder(marks), o.skipped.NewWriter(), make([]int64, len(o.Files))
		visit := func(file int, entry rowindex.Entry) (bool, error) {
			_, found, err := find(file, entry)
			if found {
				equal[file]++
			}
			if !found || !leaveOut {
				return false, err
			}
			entry.Hash = uint64(file)
			return true, writer.Remove(entry)
		}
		return visitor{visit, func() error {
			for i := range o.Files {
				o.Files[i].Equal += equal[i]
			}
			return writer.Close()
		}}
	})
}

// Added saves the rows that a load has added in the index, so that the next load need not download them. written has MaxCompute's count
// of each partition that the load added to.
func (o *Overlap) Added(ctx context.Context, load string, written map[string]int64) error {
	return o.held.commit(ctx, load, o.skipped, written, o.partitions)
}

// Close also closes the ValueIndex. It may be called on nil.
func (o *Overlap) Close() {
	if o == nil {
		return
	}
	o.held.Close()
	if o.matches != nil {
		o.matches.Close()
	}
	_ = os.RemoveAll(o.dir)
}
