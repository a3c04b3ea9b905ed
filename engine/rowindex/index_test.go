package rowindex

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func numbered(n int) row {
	partition := []string{"20260101", "20260102"}[n/50%2]
	return row{string(binary.BigEndian.AppendUint64(nil, uint64(n))), partition, uint64(n) * 0x9e3779b97f4a7c15}
}

// filled returns a committed index of some rows, of which the last is in the delta.
func filled(t *testing.T, rows int) (*Index, model) {
	t.Helper()
	x, m := open(t, t.TempDir()), model{}
	var entries []Entry
	for n := range rows {
		m[numbered(n)], entries = 1, append(entries, numbered(n).entry(1))
	}
	must(t, x.Apply(t.Context(), changesOf(t, x, entries[:rows-1]), nil, nil))
	must(t, x.Apply(t.Context(), changesOf(t, x, entries[rows-1:]), nil, nil))
	must(t, x.Commit("load", map[string]Stamp{"20260101": {1, 2, 3}}))
	return x, m
}

func filesIn(t *testing.T, dir string) (names []string) {
	files, err := os.ReadDir(dir)
	must(t, err)
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

func TestAFewChangesLeaveTheBaseAlone(t *testing.T) {
	x, _ := filled(t, 50_000)
	base := x.Base.Name
	var entries []Entry
	for n := 0; n < 50_000; n += 1000 {
		changed := numbered(n)
		changed.hash++
		entries = append(entries, numbered(n).entry(-1), changed.entry(1))
	}
	must(t, x.Apply(t.Context(), changesOf(t, x, entries), map[string]bool{"never filled": true}, nil))
	must(t, x.Commit("next", nil))
	if x.Base.Name != base || x.Delta.Size*200 > x.Base.Size {
		t.Errorf("base %s became %s, beside a delta of %d bytes", base, x.Base.Name, x.Delta.Size)
	}
	if files := filesIn(t, x.dir); len(files) != 3 {
		t.Errorf("the directory holds %v, want a manifest and two segments", files)
	}
	if perRow := x.Base.Size / x.Base.Entries; perRow > 16 {
		t.Errorf("a row with an integer key takes %d bytes", perRow)
	}
}

func TestAnIndexSaysWhatItIsTrueFor(t *testing.T) {
	x, _ := filled(t, 100)
	if again := open(t, x.dir); again.Load != "load" || again.Stamps["20260101"] != (Stamp{1, 2, 3}) || again.Total() != 100 {
		t.Errorf("reopened: %+v", again)
	}
	other, err := Open(x.dir, "another shape")
	must(t, err)
	defer other.Close()
	if other.Load != "" || len(other.Stamps) > 0 || other.Total() > 0 {
		t.Errorf("opened with another shape: %+v", other)
	}
}

func TestADamagedFileIsNeverTrusted(t *testing.T) {
	x, m := filled(t, 1000)
	x.Close()
	intact := map[string][]byte{}
	for _, name := range filesIn(t, x.dir) {
		intact[name], _ = os.ReadFile(filepath.Join(x.dir, name))
	}
	damages := map[string]func(data []byte, at int) []byte{
		"cut":     func(data []byte, at int) []byte { return data[:at] },
		"flipped": func(data []byte, at int) []byte { data[at] ^= 1 << (at % 8); return data },
		"zeroed":  func(data []byte, at int) []byte { clear(data[at/2:]); return data },
		"removed": func([]byte, int) []byte { return nil },
	}
	random := rand.New(rand.NewPCG(1, 0))
	for _, name := range []string{manifestName, x.Base.Name, x.Delta.Name} {
		for _, how := range slices.Sorted(maps.Keys(damages)) {
			for range 20 {
				for other, data := range intact {
					must(t, os.WriteFile(filepath.Join(x.dir, other), data, 0o600))
				}
				at, path := random.IntN(len(intact[name])), filepath.Join(x.dir, name)
				if data := damages[how](slices.Clone(intact[name]), at); data == nil {
					must(t, os.Remove(path))
				} else {
					must(t, os.WriteFile(path, data, 0o600))
				}
				if problem := misleads(t, open(t, x.dir), m); problem != "" {
					t.Fatalf("%s %s at %d: %s", name, how, at, problem)
				}
			}
		}
	}
}

// misleads says how a damaged index passes for a whole one. It may be empty, or else must fail wherever it is wrong.
func misleads(t *testing.T, x *Index, m model) string {
	defer x.Close()
	if x.Total() == 0 && x.Load == "" && len(x.Stamps) == 0 {
		return ""
	}
	cursor := x.NewMarks().NewCursor()
	for r := range m {
		found, err := cursor.Find([]byte(r.key))
		if !errors.Is(err, ErrDamaged) && (len(found) != 1 || rowOf(found[0]) != r) {
			return "a key has the wrong entries"
		}
	}
	if _, err := unmarked(t, x.NewMarks()); !errors.Is(err, ErrDamaged) {
		return "all of it can be read"
	}
	if err := x.Apply(t.Context(), changesOf(t, x, nil), map[string]bool{"20260101": true}, nil); !errors.Is(err, ErrDamaged) {
		return "a new base is made of it"
	}
	return ""
}

func TestADamagedBlockSpoilsNoOther(t *testing.T) {
	x, _ := filled(t, (cachedBlocks+2)*blockEntries)
	file, err := os.OpenFile(filepath.Join(x.dir, x.Base.Name), os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	_, err = file.WriteAt(make([]byte, 200), x.Base.blocks[cachedBlocks].offset+headerBytes)
	must(t, err)
	cursor := x.NewMarks().NewCursor()
	for _, n := range []int{0, cachedBlocks * blockEntries, 1, 0} {
		found, err := cursor.Find([]byte(numbered(n).key))
		if n > 1 && !errors.Is(err, ErrDamaged) || n <= 1 && (len(found) != 1 || rowOf(found[0]) != numbered(n)) {
			t.Errorf("row %d is %v, %v", n, found, err)
		}
	}
}

func TestChangesGoOnFromTheirLastSize(t *testing.T) {
	begin := func(t *testing.T) (x *Index, kept int64) {
		x = open(t, t.TempDir())
		changes := changesOf(t, x, []Entry{numbered(1).entry(1)})
		kept, w := changes.Size(), changes.NewWriter()
		must(t, cmp.Or(w.Add(numbered(2).entry(1)), w.Close()))
		x.Close()
		return open(t, x.dir), kept
	}
	t.Run("without what came later", func(t *testing.T) {
		x, kept := begin(t)
		changes, err := x.OpenChanges("test", kept)
		must(t, err)
		for _, n := range []int{3, 4} {
			changes.Rewind(kept)
			w := changes.NewWriter()
			must(t, cmp.Or(w.Add(numbered(n).entry(1)), w.Close()))
		}
		must(t, x.Apply(t.Context(), changes, nil, nil))
		if got, err := unmarked(t, x.NewMarks()); err != nil || !maps.Equal(got, model{numbered(1): 1, numbered(4): 1}) {
			t.Errorf("got %v, %v", got, err)
		}
	})
	t.Run("unless any byte is damaged or missing", func(t *testing.T) {
		x, kept := begin(t)
		path := filepath.Join(x.dir, changesPrefix+"test")
		intact, _ := os.ReadFile(path)
		for at := range kept {
			flipped := slices.Clone(intact)
			flipped[at] ^= 0x10
			for _, data := range [][]byte{flipped, intact[:at]} {
				must(t, os.WriteFile(path, data, 0o600))
				x = open(t, x.dir)
				changes, err := x.OpenChanges("test", kept)
				if err == nil {
					err = x.Apply(t.Context(), changes, nil, nil)
				}
				if !errors.Is(err, ErrDamaged) {
					t.Errorf("byte %d of %d: %v", at, len(data), err)
				}
			}
		}
	})
}

func TestApplyShowsEachKeysChangesAndCanBeStopped(t *testing.T) {
	x, _ := filled(t, 100)
	moved := row{numbered(7).key, "20270101", 1}
	entries := []Entry{numbered(9).entry(-1), moved.entry(1), numbered(7).entry(-1)}
	var seen []int
	refusal := errors.New("refused")
	err := x.Apply(t.Context(), changesOf(t, x, entries), nil, func(changes []Entry) error {
		if seen = append(seen, len(changes)); len(changes) == 1 {
			return refusal
		}
		return nil
	})
	if !errors.Is(err, refusal) || !slices.Equal(seen, []int{2, 1}) {
		t.Errorf("saw %v, and got %v", seen, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	x = open(t, x.dir)
	if err := x.Apply(ctx, changesOf(t, x, entries), nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// A key column that is new to the target is NULL in all of its rows.
func TestManyRowsOfOneKeyTakeLittleTime(t *testing.T) {
	x, entries := open(t, t.TempDir()), make([]Entry, 200_000)
	for n := range entries {
		entries[n] = row{"\x00", "20260101", numbered(n).hash}.entry(1)
	}
	began := time.Now()
	must(t, x.Apply(t.Context(), changesOf(t, x, entries), nil, nil))
	if took := time.Since(began); took > 10*time.Second || x.Base.Entries != 200_000 {
		t.Errorf("%d entries took %s", x.Base.Entries, took)
	}
}

func TestEachRowIsTakenOnceAmongGoroutines(t *testing.T) {
	x, entries := open(t, t.TempDir()), make([]Entry, 3000)
	for n := range entries {
		entries[n] = numbered(n).entry(int64(n%3 + 1))
	}
	must(t, x.Apply(t.Context(), changesOf(t, x, entries), nil, nil))
	marks := x.NewMarks()
	var taken atomic.Int64
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			cursor := marks.NewCursor()
			for _, entry := range entries {
				if found, _ := cursor.Find(entry.Key); len(found) == 1 && cursor.Take(0) {
					taken.Add(1)
				}
			}
		})
	}
	readers.Wait()
	other := x.NewMarks()
	other.Include(marks)
	if left, err := unmarked(t, other); taken.Load() != x.Total() || len(left) > 0 || err != nil {
		t.Errorf("took %d of %d rows, and left %d entries (%v)", taken.Load(), x.Total(), len(left), err)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryIsAboutAByteARow(t *testing.T) {
	const rows = 1 << 20
	x, before := open(t, t.TempDir()), liveBytes()
	within := func(step string, limit int64) {
		if used := liveBytes() - before; used > limit {
			t.Errorf("%s holds %d bytes, want at most %d", step, used, limit)
		}
	}
	changes, err := x.OpenChanges("test", 0)
	must(t, err)
	w := changes.NewWriter()
	for n := range rows {
		must(t, w.Add(numbered(n*7919%rows).entry(1)))
	}
	within("writing changes", 5<<20)
	must(t, w.Close())
	keys := 0
	must(t, x.Apply(t.Context(), changes, nil, func([]Entry) error {
		if keys++; keys == rows {
			within("applying them", rows*3/2)
		}
		return nil
	}))
	cursor := x.NewMarks().NewCursor()
	for n := range rows {
		if found, err := cursor.Find([]byte(numbered(n).key)); len(found) != 1 {
			t.Fatalf("row %d is %v, %v", n, found, err)
		}
	}
	within("looking them up", rows+2<<20)
	runtime.KeepAlive(cursor)
}
