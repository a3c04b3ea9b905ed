package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/intake"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
)

// push makes the source an intake, and sends it some lines.
func (b *bed) push(tag, lines string) {
	if b.request.Source.Type != spec.Intake {
		b.request.Source = spec.Connection{Name: "shop", Type: spec.Intake, Spool: b.t.TempDir()}
	}
	inlet := intake.Inlet{Connection: b.request.Source, Store: eventlog.Open(b.request.Source.Spool)}
	_, err := inlet.Receive(b.t.Context(), intake.Post{Tag: tag, Body: strings.NewReader(lines)})
	require.NoError(b.t, err)
}

func (b *bed) kept() []string {
	texts := []string{}
	rejects := eventlog.Open(b.request.Source.Spool).Rejects()
	require.NoError(b.t, rejects.Each(b.t.Context(), b.request.Job.Name, func(event eventlog.Rejected) error {
		texts = append(texts, string(event.Text))
		return nil
	}))
	return texts
}

const eventsByDay = "{mode: append, created: day, source: {columns: [n]}}"

func threeDays(n int) string {
	const day = `{"n":%[1]d,"day":"2024-03-`
	return fmt.Sprintf(day+`10"}`+"\n"+day+`11"}`+"\nbad %[1]d\n"+day+`12"}`, n)
}

func TestAnEventIsAddedOnceWhereverItsRunCrashes(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", eventsByDay).on("20240310")
	for crashAt := 1; ; crashAt++ {
		b.push("t", threeDays(crashAt))
		b.savesLeft.Store(int64(crashAt))
		_, err := b.attempt(t.Context())
		b.on(fmt.Sprintf("202404%02d", crashAt)).mustRun()
		require.Len(t, b.rows(), 3*crashAt, "after a crash at save %d", crashAt)
		require.Len(t, b.kept(), crashAt)
		if err == nil {
			break
		}
		require.ErrorIs(t, err, errCrash)
	}
	b.push("t", threeDays(0))
	b.savesLeft.Store(2)
	_, err := b.attempt(t.Context())
	require.ErrorIs(t, err, errCrash)
	var state engine.State
	require.NoError(t, json.Unmarshal(b.state, &state))
	before := len(state.LoadedSegments())
	require.Len(t, b.mustRun().State.LoadedSegments(), before+1, "a segment may be deleted only once its load is known to have landed")
}

func TestALoadThatReachedSomePartitionsIsFinishedEvenAfterItsSessionsExpire(t *testing.T) {
	t.Parallel()
	for _, outage := range []time.Duration{0, 48 * time.Hour} {
		var later atomic.Int64
		box, err := odpstest.Start(sandbox.Config{Now: func() time.Time { return time.Now().Add(time.Duration(later.Load())) }})
		require.NoError(t, err)
		t.Cleanup(func() { _ = box.Close() })
		b := newBedOn(t, box, "", eventsByDay)
		b.push("t", threeDays(1))
		proxy := b.proxy()
		proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Skip: 1, Fault: faultproxy.Refuse(http.StatusForbidden, "NoPermission", "no")})
		_, err = b.attempt(t.Context())
		require.Error(t, err)
		require.Equal(t, []string{"1|20240310"}, b.rows())

		proxy.Clear()
		later.Store(int64(outage))
		b.push("t", threeDays(2))
		b.mustRun()
		want := []string{"1|20240310", "1|20240311", "1|20240312", "2|20240310", "2|20240311", "2|20240312"}
		require.Equal(t, want, b.rows(), b.seen.String())
		require.Equal(t, []string{"bad 1", "bad 2"}, b.kept())
		require.Zero(t, b.mustRun().Written)
	}
}

func TestABacklogOfManyPartitionsIsAddedWithoutRewritingAny(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: append, created: at, partition_by: {period: minute}, source: {table: 't*', columns: [n]}}")
	var want []string
	for _, tag := range []string{"t1", "t2", "t3"} {
		var lines strings.Builder
		for minute := range 20 {
			minute += 10 * int(tag[1]-'1')
			fmt.Fprintf(&lines, "{\"n\":%c,\"at\":\"2024-03-10 08:%02d:30\"}\n", tag[1], minute)
			want = append(want, fmt.Sprintf("%c|2024031008%02d", tag[1], minute))
		}
		b.push(tag, lines.String()+"bad")
	}
	result := b.mustRun()
	require.EqualValues(t, []int64{60, 3, 40}, []int64{result.Written, result.Rejected, int64(result.PartitionsWritten)})
	require.Equal(t, 40, b.box.Stats().Tables["ods"].Commits)
	for _, statement := range b.box.Stats().Statements {
		require.Empty(t, statement.Writes, statement.SQL)
	}
	require.Equal(t, want, b.rows())
	require.Len(t, b.kept(), 3)
}

func TestEventsThatMayHaveArrivedAreNeitherAddedNorSkippedUnasked(t *testing.T) {
	t.Parallel()
	commits := map[string]faultproxy.Fault{engine.SkipUnconfirmed: faultproxy.DropReply(), engine.AddUnconfirmed: faultproxy.ServerError()}
	for answer, commit := range commits {
		t.Run(answer, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "", eventsByDay)
			b.push("t", `{"n":1,"day":"2024-03-10"}`)
			proxy := b.proxy()
			ctx, die := context.WithCancel(t.Context())
			proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Fault: func(exchange faultproxy.Exchange) {
				defer die()
				proxy.Add(faultproxy.Rule{Kind: faultproxy.Status, Fault: faultproxy.ServerError()})
				commit(exchange)
			}})
			_, err := b.attempt(ctx)
			require.Error(t, err)
			proxy.Clear()
			proxy.Add(faultproxy.Rule{Kind: faultproxy.Status, Fault: faultproxy.Refuse(http.StatusNotFound, "NoSuchUpload", "gone")})
			b.box.Exec(t, "INSERT INTO ods PARTITION (pt = '20240310') VALUES (8), (9);")
			for range 2 {
				_, err = b.attempt(t.Context())
				require.ErrorContains(t, err, "it is unknown whether they arrived")
			}

			proxy.Clear()
			proxy.Add(faultproxy.Rule{
				Kind: faultproxy.Status, Times: 1, Fault: faultproxy.Refuse(http.StatusNotFound, "NoSuchUpload", "gone"),
			})
			b.request.Agreed = []string{answer}
			b.mustRun()
			require.Equal(t, []string{"1|20240310", "8|20240310", "9|20240310"}, b.rows())
		})
	}
}
