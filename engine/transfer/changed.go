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

// keysPerTask bounds the keys that a reader holds unpacked.
const keysPerTask = 20_000

// keyList is keys in order, each once. The order of their packed bytes is also that of whole numbers, so rows that lie
// together in a table are asked for together.
type keyList struct {
	packed source.PackedKeys
	places []keyPlace
}

// keyPlace locates a key. Its first bytes decide most comparisons, without a look into the packed keys.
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

// ownKey returns the fields of a plan's key that are the table's own, which is all but the column that names a shard.
func ownKey(p *plan.Plan) []plan.Field {
	return slices.DeleteFunc(slices.Clone(p.Key), func(field plan.Field) bool { return field.Source.Name == p.Job.Source.ShardColumn })
}

// CanLookUp reports whether changes name their rows by the key of a plan.
func CanLookUp(p *plan.Plan, changes *source.Changes) bool {
	isSame := func(name string, field plan.Field) bool { return strings.EqualFold(name, field.Source.Name) }
	return !slices.ContainsFunc(changes.Tables, func(rows source.ChangedRows) bool { return !slices.EqualFunc(rows.KeyColumns, ownKey(p), isSame) })
}

// LookUp returns the tasks that read the rows which have changed. CanLookUp must hold.
func (r *Reader) LookUp(changes *source.Changes) (tasks []Task) {
	query, parts := r.Query(r.Plan, nil), len(ownKey(r.Plan))
	query.KeyColumns = r.Plan.KeyNames()
	// With no column to name its shard, a key stands for a row of any shard.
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

// changedRows are the rows that one task asks for.
type changedRows struct {
	keyList
	shard string
}

// unpack returns the keys as a query takes them.
func (c *changedRows) unpack(p *plan.Plan) [][]string {
	keys, parts := make([][]string, len(c.places)), make([]string, len(c.places)*len(p.Key))
	// One string holds the text of all the parts.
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

// find returns a key's place in the list. Rows mostly come in order, so it tries a guess first.
func (c *changedRows) find(key source.PackedKeys, guess int) (int, bool) {
	if guess < len(c.places) && bytes.Equal(c.key(c.places[guess]), key) {
		return guess, true
	}
	return slices.BinarySearchFunc(c.places, key, func(place keyPlace, key source.PackedKeys) int { return bytes.Compare(c.key(place), key) })
}

// readChanged passes on the rows that have exactly the task's keys, since a source may answer with more, and then tells
// the sink of each key that no row had.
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
		if next = at; !found {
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

// cellOf undoes source.AppendText, for the kinds of column whose keys a log can name.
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
