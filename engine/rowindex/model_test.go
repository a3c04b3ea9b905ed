package rowindex

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/maxsync/maxsync/engine/value"
)

// row is an Entry without its Count, and model counts the rows that an index should hold.
type (
	row struct {
		key, partition string
		hash           uint64
	}
	model map[row]int64
)

func rowOf(entry Entry) row { return row{string(entry.Key), string(entry.Partition), entry.Hash} }

func (r row) entry(count int64) Entry {
	return Entry{Key: []byte(r.key), Partition: []byte(r.partition), Hash: r.hash, Count: count}
}

func (m model) add(r row, count int64) {
	if m[r] += count; m[r] == 0 {
		delete(m, r)
	}
}

// shuffled returns the rows in an order that depends only on random.
func (m model) shuffled(random *rand.Rand) []row {
	rows := slices.SortedFunc(maps.Keys(m), func(a, b row) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.partition, b.partition), cmp.Compare(a.hash, b.hash))
	})
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *Index {
	t.Helper()
	x, err := Open(dir, "shape")
	must(t, err)
	t.Cleanup(x.Close)
	return x
}

// changesOf writes entries from three goroutines.
func changesOf(t testing.TB, x *Index, entries []Entry) *Changes {
	t.Helper()
	changes, err := x.OpenChanges("test", 0)
	must(t, err)
	var writers sync.WaitGroup
	for part := range slices.Chunk(entries, len(entries)/3+1) {
		writers.Go(func() {
			var err error
			w := changes.NewWriter()
			for _, entry := range part {
				err = cmp.Or(err, w.Add(entry))
			}
			if err = cmp.Or(err, w.Close()); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	return changes
}

func unmarked(t testing.TB, marks *Marks) (model, error) {
	found := model{}
	return found, marks.Unmarked(t.Context(), func(entry Entry) error {
		found.add(rowOf(entry), entry.Count)
		return nil
	})
}

// check looks up every row and some absent keys, takes some of the rows, and expects the others to be left unmarked.
func (m model) check(t *testing.T, x *Index, random *rand.Rand, newKey func() string) {
	t.Helper()
	byPartition, byKey := map[string]int64{}, map[string]int{}
	for r, count := range m {
		byPartition[r.partition] += count
		byKey[r.key]++
	}
	if !maps.Equal(x.Rows, byPartition) {
		t.Fatalf("rows by partition are %v, want %v", x.Rows, byPartition)
	}
	rows := m.shuffled(random)
	if random.IntN(2) == 0 {
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.key, b.key) })
	}
	marks, left := x.NewMarks(), maps.Clone(m)
	cursor := marks.NewCursor()
	for _, r := range rows {
		if other := newKey(); random.IntN(8) == 0 {
			if found, err := cursor.Find([]byte(other)); err != nil || len(found) != byKey[other] {
				t.Fatalf("key %q has %d entries (%v), want %d", other, len(found), err, byKey[other])
			}
		}
		found, err := cursor.Find([]byte(r.key))
		at := slices.IndexFunc(found, r.entry(0).Same)
		if err != nil || len(found) != byKey[r.key] || at < 0 || found[at].Count != m[r] {
			t.Fatalf("key %q has %v (%v), want %d entries with %d of %v", r.key, found, err, byKey[r.key], m[r], r)
		}
		for range random.IntN(4) {
			took := cursor.Take(at)
			if took != (left[r] > 0) {
				t.Fatalf("Take gave %v with %d left of %v", took, left[r], r)
			} else if took {
				left.add(r, -1)
			}
		}
	}
	if got, err := unmarked(t, marks); err != nil || !maps.Equal(got, left) {
		t.Fatalf("%d entries are unmarked (%v), which are not the %d that were left", len(got), err, len(left))
	}
}

func randomText(random *rand.Rand) value.Value {
	text := make([]byte, random.IntN(9))
	for i := range text {
		text[i] = "\x00\x01\xffab "[random.IntN(6)]
	}
	return value.Value{Bytes: text}
}

func randomValue(random *rand.Rand, kind value.Kind) value.Value {
	switch {
	case random.IntN(200) == 0:
		return value.Null
	case holdsBytes(kind):
		return randomText(random)
	case kind >= value.Timestamp:
		return value.Value{Int: random.Int64N(60) - 30, Nanos: random.Int32N(1e9)}
	}
	return value.Value{Int: random.Int64N(20_000) - 10_000}
}

func keyCodec(kinds ...value.Kind) *Codec {
	codec := &Codec{}
	for at, kind := range kinds {
		codec.Types, codec.Key, codec.Hashed = append(codec.Types, value.Type{Kind: kind}), append(codec.Key, at), append(codec.Hashed, at)
	}
	return codec
}

func randomRow(random *rand.Rand, codec *Codec) (values []value.Value) {
	for _, column := range codec.Types {
		values = append(values, randomValue(random, column.Kind))
	}
	return values
}

var keyKinds = map[string][]value.Kind{
	"integer":  {value.BigInt},
	"text":     {value.String},
	"compound": {value.Binary, value.Timestamp, value.Int},
}

// history makes random changes to an index and its model.
type history struct {
	*rand.Rand
	codec *Codec
}

func (h history) key() string { return string(h.codec.Entry(randomRow(h.Rand, h.codec), nil).Key) }

func (h history) partition() string { return []string{"", "20260101", "20260102", "202601"}[h.IntN(4)] }

// step returns the changes that it has made to a model, and the partitions that it emptied first.
func (h history) step(m model, size int) (entries []Entry, forget map[string]bool) {
	if h.IntN(10) == 0 {
		forget = map[string]bool{h.partition(): true, "never filled": true}
		maps.DeleteFunc(m, func(r row, _ int64) bool { return forget[r.partition] })
	}
	change := func(r row, count int64) {
		m.add(r, count)
		entries = append(entries, r.entry(count))
	}
	held := m.shuffled(h.Rand)
	for _, old := range held[:min(len(held), size/2)] {
		if change(old, -1-h.Int64N(m[old])); h.IntN(2) == 0 {
			change(row{old.key, h.partition(), h.Uint64N(3)}, 1)
		}
	}
	for range size {
		added := row{h.key(), h.partition(), h.Uint64N(3)}
		for change(added, 1); h.IntN(10) == 0; {
			change(added, 1)
		}
	}
	h.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	return entries, forget
}

func TestAnIndexEqualsItsModelAfterAnyHistory(t *testing.T) {
	for name, kinds := range keyKinds {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				h, dir := history{rand.New(rand.NewPCG(seed, 0)), keyCodec(kinds...)}, t.TempDir()
				x, committed := open(t, dir), model{}
				deltas, folds := 0, 0
				for step := range 30 {
					size := []int{0, 1, 20, 60, 60, 400}[h.IntN(6)]
					if step == 0 {
						size = 3000
					}
					m, hadDelta := maps.Clone(committed), x.Delta.Entries > 0
					entries, forget := h.step(m, size)
					must(t, x.Apply(t.Context(), changesOf(t, x, entries), forget, nil))
					m.check(t, x, h.Rand, h.key)
					if x.Delta.Entries > 0 {
						deltas++
					} else if hadDelta {
						folds++
					}
					crashes := step > 0 && h.IntN(6) == 0
					if !crashes {
						must(t, x.Commit("load", nil))
						committed = m
					}
					if crashes || h.IntN(3) == 0 {
						x.Close()
						x = open(t, dir)
						committed.check(t, x, h.Rand, h.key)
					}
				}
				if deltas == 0 || folds == 0 {
					t.Errorf("the history had %d deltas and %d folds, and needs both", deltas, folds)
				}
			})
		}
	}
}
