package transfer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
)

// keysPerTask limits how many keys a reader unpacks at a time.
const keysPerTask = 20_000

// keyList holds sorted, distinct keys. Packed positive integers sort in numeric order, so neighbouring rows are read together.
type keyList struct {
	packed source.PackedKeys
	places []keyPlace
}

// keyPlace locates a key in keyList.packed. head holds the key's first 8 bytes, which decide most comparisons.
type keyPlace struct {
	head       uint64
	start, end uint32
}

func headOf(key []byte) uint64 {
	var head [8]byte
	copy(head[:], key)
	return binary.BigEndian.Uint64(head[:])
}

func (l keyList) key(place keyPlace) source.PackedKeys { return l.packed[place.start:place.end] }

func (l keyList) compare(a, b keyPlace) int {
	if a.head != b.head {
		return cmp.Compare(a.head, b.head)
	}
	return bytes.Compare(l.key(a), l.key(b))
}

// ownKey returns the fields of a plan's key, without the added column that names the shard.
func ownKey(p *plan.Plan) []plan.Field {
	return slices.DeleteFunc(slices.Clone(p.Key), func(field plan.Field) bool { return field.Source.Name == p.Job.Source.ShardColumn })
}

// CanLookUp reports whether the changed rows are identified by the same key columns as the plan uses.
func CanLookUp(p *plan.Plan, changes *source.Changes) bool {
	isSame := func(name string, field plan.Field) bool { return strings.EqualFold(name, field.Source.Name) }
	hasOtherKey := func(rows source.ChangedRows) bool { return !slices.EqualFunc(rows.KeyColumns, ownKey(p), isSame) }
	return !slices.ContainsFunc(changes.Tables, hasOtherKey)
}

// LookUp returns the tasks that read the changed rows by key. Call it only if CanLookUp returns true.
func (r *Reader) LookUp(changes *source.Changes) (tasks []Task) {
	query, parts := r.Query(r.Plan, nil), len(ownKey(r.Plan))
	query.KeyColumns = r.Plan.KeyNames()
	// If the key has no shard column, each key is looked up in every shard.
	byShard := map[string]source.PackedKeys{}
	for _, rows := range changes.Tables {
		shard := ""
		if parts < len(r.Plan.Key) {
			shard = rows.Table.ShardValue()
		}
		if byShard[shard] == nil {
			byShard[shard] = slices.Clip(rows.Keys)
		} else {
			byShard[shard] = append(byShard[shard], rows.Keys...)
		}
	}
	for shard, packed := range byShard {
		list := sortKeys(packed, parts)
		for places := range slices.Chunk(list.places, keysPerTask) {
			changed := &changedRows{keyList: keyList{packed, places}, shard: shard}
			tasks = append(tasks, Task{Query: query, Range: source.Range{Rows: int64(len(places))}, changed: changed})
		}
	}
	return tasks
}

func sortKeys(packed source.PackedKeys, parts int) keyList {
	count := 0
	for range packed.Each(parts) {
		count++
	}
	list, start := keyList{packed, make([]keyPlace, 0, count)}, uint32(0)
	for key := range packed.Each(parts) {
		list.places = append(list.places, keyPlace{headOf(key), start, start + uint32(len(key))})
		start += uint32(len(key))
	}
	slices.SortFunc(list.places, list.compare)
	list.places = slices.CompactFunc(list.places, func(a, b keyPlace) bool { return list.compare(a, b) == 0 })
	return list
}

// changedRows holds the keys that one task reads.
type changedRows struct {
	keyList
	shard string
}

// unpack returns the keys in the form of source.Query.Keys.
func (c *changedRows) unpack(p *plan.Plan) [][]string {
	keys, parts := make([][]string, len(c.places)), make([]string, len(c.places)*len(p.Key))
	// Slice all the key parts from one string, to save allocations.
	var all strings.Builder
	for i, place := range c.places {
		keys[i], parts = parts[:len(p.Key)], parts[len(p.Key):]
		rest := c.key(place)
		for at := range p.Key {
			if p.Key[at].Source.Name == p.Job.Source.ShardColumn {
				keys[i][at] = c.shard
				continue
			}
			var text []byte
			text, rest = rest.CutPart()
			all.Write(text)
			keys[i][at] = all.String()[all.Len()-len(text):]
		}
	}
	return keys
}

// find returns a key's index in the list. Rows mostly arrive in key order, so it tries the index guess first.
func (c *changedRows) find(key source.PackedKeys, guess int) (int, bool) {
	if guess < len(c.places) && bytes.Equal(c.key(c.places[guess]), key) {
		return guess, true
	}
	compare := func(place keyPlace, key source.PackedKeys) int { return bytes.Compare(c.key(place), key) }
	return slices.BinarySearchFunc(c.places, key, compare)
}

// readChanged emits the rows that have exactly the task's keys, and skips any extra rows that the source returns. It then calls
// the sink's Absent for each key that had no row.
func (w *worker) readChanged(ctx context.Context, task Task, emit func(cells []any) error) error {
	changed, fields := task.changed, ownKey(w.pass.Plan)
	task.Query.Keys = changed.unpack(w.pass.Plan)
	met, next := make([]bool, len(changed.places)), 0
	var key source.PackedKeys
	var text []byte
	err := w.reader.Source.Read(ctx, task.Query, source.Range{}, func(cells []any) error {
		key = key[:0]
		for i := range fields {
			text = source.AppendText(text[:0], cells[fields[i].Read])
			key = key.AppendPart(text)
		}
		at, found := changed.find(key, next)
		next = at
		if !found {
			return nil
		}
		met[at], next = true, at+1
		return emit(cells)
	})
	cells := make([]any, len(w.pass.Plan.Reads))
	for at := 0; at < len(met) && err == nil; at++ {
		if !met[at] {
			err = w.takeAbsent(cells, task.Query.Keys[at])
		}
	}
	return err
}

func (w *worker) takeAbsent(cells []any, key []string) error {
	for at, field := range w.pass.Plan.Key {
		cells[field.Read] = cellOf(field.Source.Kind, key[at])
	}
	w.open().cells = cells
	return w.sink.Absent()
}

// cellOf reverses source.AppendText, for the kinds of key column that a change log supports.
func cellOf(kind plan.SourceKind, text string) any {
	switch kind {
	case plan.Integer, plan.Unsigned:
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	case plan.Instant:
		if at, err := time.Parse(time.RFC3339Nano, text); err == nil {
			return at
		}
	}
	return []byte(text)
}
