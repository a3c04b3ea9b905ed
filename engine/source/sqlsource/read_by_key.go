package sqlsource

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
)

const (
	// runKeys is the fewest nearby integer keys that are read with one BETWEEN, and not with IN.
	runKeys = 256
	// runSpread is the most rows that a BETWEEN may read for each wanted key. Beyond that, looking the keys up is cheaper.
	runSpread = 6
	// maxCompositeKeys limits the terms of an OR, because a server evaluates them all on each row that it finds.
	maxCompositeKeys = 1000
)

// lookup is the keys that one statement asks for.
type lookup struct {
	columns []Column
	keys    [][]string
	// between is set if keys holds the two ends of a range, to be read with BETWEEN.
	between bool
}

// keyRange is the integer keys that one reader takes, both ends included.
type keyRange struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

func (q *Query) keyColumns() ([]Column, error) {
	for _, key := range q.Keys {
		if len(key) != len(q.KeyColumns) || len(key) == 0 {
			return nil, fault.From(fmt.Errorf("a key of %d values was given for %d columns", len(key), len(q.KeyColumns)))
		}
	}
	return q.resolve(q.KeyColumns)
}

// BatchKeys is how many of the query's keys one statement holds.
func (q *Query) BatchKeys() int {
	if width := len(q.KeyColumns); width > 1 {
		return min(max(q.MaxKeyValues/width, 1), maxCompositeKeys)
	}
	return q.MaxKeyValues
}

// FirstBatch returns the statement for the query's rows, in any order. If it has keys, only their first batch is asked for.
func (q *Query) FirstBatch() (Select, error) {
	st := Select{Values: true, ReadTimeout: q.ReadTimeout, rowComparison: q.RowComparison}
	if len(q.Keys) == 0 {
		return st, nil
	}
	columns, err := q.keyColumns()
	st.lookup = lookup{columns: columns, keys: q.Keys[:min(len(q.Keys), q.BatchKeys())]}
	return st, err
}

// integerKeys returns the keys in a range, sorted and without repeats. ok is false unless each key is one int64.
func (q *Query) integerKeys(columns []Column, within *keyRange) (keys []int64, ok bool) {
	if len(columns) > 1 || !columns[0].Integer {
		return nil, false
	}
	keys = make([]int64, 0, len(q.Keys))
	for _, key := range q.Keys {
		number, err := strconv.ParseInt(key[0], 10, 64)
		if err != nil {
			return nil, false
		}
		if within == nil || (within.First <= number && number <= within.Last) {
			keys = append(keys, number)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), true
}

func (q *Query) isIndexed(c Column) bool {
	return slices.ContainsFunc(q.Table.Indexes, func(index plan.Index) bool { return index.Columns[0] == c.Name })
}

// splitKeys divides a long list of integer keys among the readers. Other keys stay in one range, since two of them, such as a and
// A, may match the same row.
func (q *Query) splitKeys(readers int64) ([]source.Range, error) {
	columns, err := q.keyColumns()
	if err != nil {
		return nil, err
	}
	keys, _ := q.integerKeys(columns, nil)
	parts := min(readers, int64(len(keys))/q.MinRangeRows)
	if parts < 2 || !q.isIndexed(columns[0]) {
		return []source.Range{{Rows: int64(len(q.Keys))}}, nil
	}
	var ranges []source.Range
	for part := range slices.Chunk(keys, len(keys)/int(parts)+1) {
		ranges = append(ranges, bounds{Keys: &keyRange{First: part[0], Last: part[len(part)-1]}}.asRange(int64(len(part))))
	}
	return ranges, nil
}

func (r *reader) readKeys(ctx context.Context, within *keyRange) error {
	columns, err := r.keyColumns()
	if err != nil {
		return err
	}
	if keys, ok := r.integerKeys(columns, within); ok {
		return r.readIntegers(ctx, columns, keys)
	}
	batch := 0
	var wanted func([]any) bool
	if len(r.Keys) > r.BatchKeys() {
		wanted = inFirstBatchOnly(&batch)
	}
	for keys := range slices.Chunk(r.Keys, r.BatchKeys()) {
		if err := r.readLookup(ctx, lookup{columns: columns, keys: keys}, wanted); err != nil {
			return err
		}
		batch++
	}
	return nil
}

func (r *reader) readLookup(ctx context.Context, l lookup, wanted func([]any) bool) error {
	part := *r
	part.lookup, part.wanted = l, wanted
	return part.read(ctx)
}

// inFirstBatchOnly returns a filter that drops a row which an earlier batch of keys has returned. With a case-insensitive
// collation, the keys a and A match the same row.
func inFirstBatchOnly(batch *int) func(marks []any) bool {
	batchOf := map[string]int{}
	var key []byte
	return func(marks []any) bool {
		key = key[:0]
		for _, mark := range marks {
			key = source.AppendText(key, mark)
			key = binary.LittleEndian.AppendUint32(key, uint32(len(key)))
		}
		first, seen := batchOf[string(key)]
		if !seen {
			batchOf[string(key)] = *batch
		}
		return !seen || first == *batch
	}
}

// readIntegers scans each run of keys that lie close together, and looks the others up in batches.
func (r *reader) readIntegers(ctx context.Context, columns []Column, keys []int64) error {
	runs, scattered := findRuns(keys, r.MaxRangeRows)
	// Without an index each statement scans the table, so use only one.
	if len(keys) > r.BatchKeys() && !r.isIndexed(columns[0]) && !r.Table.View {
		runs, scattered = [][]int64{keys}, nil
	}
	for _, run := range runs {
		ends := lookup{columns: columns, keys: keysOf([]int64{run[0], run[len(run)-1]}), between: true}
		if err := r.readLookup(ctx, ends, among(run)); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(scattered, r.BatchKeys()) {
		if err := r.readLookup(ctx, lookup{columns: columns, keys: keysOf(batch)}, nil); err != nil {
			return err
		}
	}
	return nil
}

// findRuns divides sorted keys into dense runs, which are cheaper to scan, and scattered keys. No run is much wider than
// maxWidth.
func findRuns(keys []int64, maxWidth int64) (runs [][]int64, scattered []int64) {
	width := func(from, to int) uint64 { return uint64(keys[to-1]) - uint64(keys[from]) }
	for start := 0; start < len(keys); {
		end := start
		for end < len(keys) && (end == start || width(start, end) < uint64(maxWidth)) {
			next := min(end+runKeys, len(keys))
			if width(max(end-1, start), next) > uint64(next-end)*runSpread {
				break
			}
			end = next
		}
		if end-start >= runKeys {
			runs = append(runs, keys[start:end])
		} else {
			end = min(start+runKeys/4, len(keys))
			scattered = append(scattered, keys[start:end]...)
		}
		start = end
	}
	return runs, scattered
}

func keysOf(numbers []int64) [][]string {
	keys, texts := make([][]string, len(numbers)), make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.FormatInt(number, 10)
		keys[i] = texts[i : i+1]
	}
	return keys
}

// among returns a filter that keeps the rows whose key is in a sorted list. It is fastest when the rows arrive in key order.
func among(keys []int64) func(marks []any) bool {
	next := 0
	return func(marks []any) bool {
		key, ok := marks[0].(int64)
		if !ok { // the key lies between two int64 values, so it parses
			key, _ = strconv.ParseInt(string(source.AppendText(nil, marks[0])), 10, 64)
		}
		inOrder := next < len(keys) && key <= keys[next] && (next == 0 || keys[next-1] < key)
		if !inOrder {
			next, _ = slices.BinarySearch(keys, key)
		}
		found := next < len(keys) && keys[next] == key
		if found {
			next++
		}
		return found
	}
}
