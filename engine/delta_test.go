package engine_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/faultproxy"
)

const deltaByDay = "{mode: merge, created: made, deletes: keep, target: {delta: true}}"

// dieAtCommit makes an attempt that dies at its first commit, which meets a fault.
func (b *bed) dieAtCommit(proxy *faultproxy.HTTP, commit faultproxy.Fault) {
	ctx, die := context.WithCancel(b.t.Context())
	defer die()
	proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Fault: func(exchange faultproxy.Exchange) {
		defer die()
		commit(exchange)
	}})
	_, err := b.attempt(ctx)
	require.Error(b.t, err)
	proxy.Clear()
}

func TestAnUpsertFollowsBucketsThatMove(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 100), "{mode: merge, deletes: remove, target: {delta: true}}")
	move := faultproxy.Before(func(*http.Request) { b.box.MoveBuckets() })
	b.proxy().Add(faultproxy.Rule{Kind: faultproxy.Block, Skip: 3, Times: 1, Fault: move},
		faultproxy.Rule{Kind: faultproxy.Commit, Times: 1, Fault: move})
	b.mustRun()
	require.Contains(t, b.seen.String(), "moved a bucket")
	require.Equal(t, b.sourceRows(allRows), b.rows())
}

func TestACommitThatArrivesLateCannotUndoALaterRun(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 3), "{mode: merge, deletes: remove, target: {delta: true}}")
	b.mustRun()
	b.db.Exec(t, "UPDATE t SET v = 'older'")
	var late faultproxy.Exchange
	b.dieAtCommit(b.proxy(), func(exchange faultproxy.Exchange) {
		late = exchange
		late.Request = exchange.Request.Clone(context.Background())
		faultproxy.ServerError()(exchange)
	})
	b.db.Exec(t, "UPDATE t SET v = 'newer'")
	b.mustRun()
	require.Equal(t, http.StatusOK, late.Record().Code)
	require.Equal(t, b.sourceRows(allRows), b.rows())
}

func TestAnArchiveLosesNoRowThatWasMovingWhenItsRunDied(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301), (2, 20240302)", deltaByDay)
	b.mustRun()
	b.db.Exec(t, "UPDATE t SET made = IF(id = 1, 20240302, 20240301)")
	proxy := b.proxy()
	proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Skip: 1, Fault: faultproxy.ServerError()})
	b.dieAtCommit(proxy, faultproxy.DropReply())
	b.db.Exec(t, "DELETE FROM t; INSERT INTO t VALUES (3, 20240301)")
	b.mustRun()
	require.Equal(t, []string{"1|20240302|20240302", "2|20240301|20240301", "3|20240301|20240301"}, b.rows())
}

func TestASessionThatIsGoneProvesNothing(t *testing.T) {
	t.Parallel()
	commits := map[string]faultproxy.Fault{"it landed": faultproxy.DropReply(), "it never arrived": faultproxy.ServerError()}
	for name, commit := range commits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301)", deltaByDay)
			b.mustRun()
			b.db.Exec(t, "INSERT INTO t VALUES (2, 20240302)")
			proxy := b.proxy()
			b.dieAtCommit(proxy, commit)
			gone := faultproxy.Refuse(http.StatusNotFound, "UpsertSessionNotFound", "gone")
			proxy.Add(faultproxy.Rule{Kind: faultproxy.Status, Times: 1, Fault: gone})
			b.mustRun()
			require.Equal(t, []string{"1|20240301|20240301", "2|20240302|20240302"}, b.rows())
		})
	}
}

func TestAWindowIsNotDoubledByACrashWhileARowMoves(t *testing.T) {
	t.Parallel()
	for save, crashed := int64(1), true; crashed; save++ {
		b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, paid DATE); INSERT INTO t VALUES (1, NULL), (2, NULL)",
			"{mode: window, created: paid, source: {columns: [id]}, target: {delta: true}}")
		b.on("20240309").mustRun()
		b.db.Exec(t, "UPDATE t SET paid = '2024-03-10' WHERE id = 1")
		b.on("20240310").savesLeft.Store(save)
		_, _ = b.attempt(t.Context())
		crashed = b.crashed.Load()
		b.mustRun()
		require.Equal(t, []string{"1|20240310", "2|00000000"}, b.rows(), "after a crash at save %d", save)
	}
}
