package eventlog

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/fault"
)

func batchOf(id string, texts ...string) *Batch {
	batch := &Batch{Tag: "t"}
	if id != "" {
		batch.ID = NewID([]byte(id))
	}
	for _, text := range texts {
		batch.Add(Event{Text: []byte(text)})
	}
	return batch
}

func store(t *testing.T, spool *Spool, id string, texts ...string) Outcome {
	batch := batchOf(id, texts...)
	require.NoError(t, spool.Append(t.Context(), 0, batch))
	return batch.Outcome
}

func storedSize(texts ...string) int {
	_, frame := batchOf("", texts...).frame(nil, time.Now())
	return len(frame)
}

// drain reads and deletes every event, as a run and the cleanup after it would.
func drain(t *testing.T, spool *Spool) (texts []string) {
	segments, err := spool.Seal(t.Context(), "t")
	require.NoError(t, err)
	for _, segment := range segments {
		require.NoError(t, spool.Read(t.Context(), segment, func(event Event) error {
			texts = append(texts, string(event.Text))
			return nil
		}))
		require.NoError(t, spool.Delete(segment))
	}
	return texts
}

func TestARepeatIsKnownToEveryProcessEvenAfterItsSegmentIsDeleted(t *testing.T) {
	dir := t.TempDir()
	one, other := Open(dir), Open(dir)
	require.Equal(t, Stored, store(t, one, "a", "twin", "twin"))
	require.Equal(t, Repeated, store(t, other, "a", "twin", "twin"))
	require.Equal(t, Stored, store(t, other, "b", "x"))
	require.Equal(t, []string{"twin", "twin", "x"}, drain(t, Open(dir)))
	for _, spool := range []*Spool{one, other, Open(dir)} {
		require.Equal(t, Repeated, store(t, spool, "b", "x"))
		require.Equal(t, Differs, store(t, spool, "a", "another"))
		require.Equal(t, Stored, store(t, spool, "", "unnamed"))
	}
	require.Equal(t, []string{"unnamed", "unnamed", "unnamed"}, drain(t, one))

	require.NoError(t, one.Tidy(t.Context(), "t", time.Now()))
	require.Equal(t, Repeated, store(t, Open(dir), "b", "x"))
	require.Empty(t, drain(t, one))
	require.NoError(t, one.Tidy(t.Context(), "t", time.Now().Add(keepIDs+time.Hour)))
	tags, err := one.Tags()
	require.NoError(t, err)
	require.Empty(t, tags)
	require.Equal(t, Stored, store(t, one, "b", "x"))
}

func TestProcessesThatWriteAndReadAtOnceLoseAndDoubleNothing(t *testing.T) {
	dir := t.TempDir()
	servers, worker := []*Spool{Open(dir), Open(dir)}, Open(dir)
	var senders errgroup.Group
	var want, got []string
	for sender := range 8 {
		for n := range 20 {
			want = append(want, fmt.Sprint(sender, "-", n))
		}
		for _, server := range servers {
			senders.Go(func() (err error) {
				for n := 0; n < 20 && err == nil; n++ {
					err = server.Append(t.Context(), 0, batchOf(fmt.Sprint(sender, "-", n), fmt.Sprint(sender, "-", n)))
				}
				return err
			})
		}
	}
	done := make(chan error, 1)
	go func() { done <- senders.Wait() }()
	for len(done) == 0 {
		got = append(got, drain(t, worker)...)
	}
	require.NoError(t, <-done)
	require.ElementsMatch(t, want, append(got, drain(t, worker)...))
}

func TestABatchThatACrashCutShortIsDroppedWhole(t *testing.T) {
	whole := storedSize("second", "third")
	for _, left := range []int{1, headerBytes, headerBytes + eventHeaderBytes + len("second"), whole - 1} {
		dir := t.TempDir()
		spool := Open(dir)
		store(t, spool, "a", "first")
		store(t, spool, "b", "second", "third")
		segments, err := spool.Segments(t.Context(), "t")
		require.NoError(t, err)
		require.NoError(t, os.Truncate(spool.path(segments[0]), segments[0].Bytes-int64(whole-left)))
		require.Equal(t, Stored, store(t, Open(dir), "b", "second", "third"))
		require.Equal(t, []string{"first", "second", "third"}, drain(t, Open(dir)))
	}
}

func TestADamagedSegmentIsNotTakenForAShorterOne(t *testing.T) {
	spool := Open(t.TempDir())
	store(t, spool, "", "first")
	store(t, spool, "", "second")
	segments, err := spool.Seal(t.Context(), "t")
	require.NoError(t, err)
	require.NoError(t, os.Truncate(spool.path(segments[0]), int64(storedSize("first"))))
	require.ErrorContains(t, spool.Read(t.Context(), segments[0], func(Event) error { return nil }), "is damaged")
}

func TestAFullSpoolTakesEventsAgainOnceSomeAreLoaded(t *testing.T) {
	spool, text := Open(t.TempDir()), strings.Repeat("x", segmentBytes)
	room := int64(storedSize(text) + 1)
	require.NoError(t, spool.Append(t.Context(), room, batchOf("", text)))
	require.NoError(t, spool.Append(t.Context(), room, batchOf("", "x")))
	require.Equal(t, Full, fault.From(spool.Append(t.Context(), room, batchOf("", "x"))).Code)
	segments, err := spool.Segments(t.Context(), "t")
	require.NoError(t, err)
	require.Equal(t, []bool{true, false}, []bool{segments[0].Sealed, segments[1].Sealed})
	require.Len(t, drain(t, spool), 2)
	require.NoError(t, spool.Append(t.Context(), room, batchOf("", "x")))
}

func TestTagsAreLimited(t *testing.T) {
	dir := t.TempDir()
	for n := range MaxTags - 1 {
		require.NoError(t, os.Mkdir(fmt.Sprint(dir, "/", n), 0o700))
	}
	tries := []struct{ tag, refusal string }{{"../up", "A tag has"}, {".locks", "A tag has"}, {"t", ""}, {"u", "1,000 tags"}, {"7", ""}}
	for _, try := range tries {
		batch := batchOf("", "x")
		batch.Tag = try.tag
		if err := Open(dir).Append(t.Context(), 0, batch); try.refusal == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, try.refusal)
		}
	}
}
