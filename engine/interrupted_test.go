package engine_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

// dieAfterSubmit makes an attempt whose first statement in a step starts, and of which nothing more is ever heard.
func (b *bed) dieAfterSubmit(step string, delay time.Duration) {
	proxy := b.proxy()
	b.onStep = func(name string) {
		if name != step {
			return
		}
		b.box.DelayInstances(1, delay)
		proxy.Add(faultproxy.Rule{Kind: faultproxy.Submit, Times: 1, Fault: faultproxy.After(func(*http.Request) {
			b.crashed.Store(true)
			proxy.Add(faultproxy.Rule{Fault: faultproxy.Refuse(http.StatusForbidden, "AccessDenied", "dead")})
		})})
	}
	_, err := b.attempt(b.t.Context())
	require.Error(b.t, err)
	b.request.Target, b.onStep = b.box.Connection(), nil
}

func TestAStatementWhoseIDWasNeverStoredIsStopped(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 3), mergeByDay)
	b.dieAfterSubmit("Write partitions", time.Hour)
	ended := len(b.box.Stats().Statements)
	b.mustRun()
	first := b.box.Stats().Statements[ended]
	require.Equal(t, "Cancelled", first.Status, first.SQL)
	require.Equal(t, b.sourceRows(allRowsByDay), b.rows())
}

func TestASQLJobFindsAStatementWhoseIDWasNeverStored(t *testing.T) {
	t.Parallel()
	const job = "{mode: sql, source: {connection: '', table: ''}, sql: 'INSERT INTO ods VALUES (1)'}"
	b := newBed(t, "", job).on("20240310")
	b.box.Exec(t, "CREATE TABLE ods (n BIGINT);")
	b.dieAfterSubmit("Statement 1 of 1", 0)
	b.mustRun()
	require.Equal(t, []string{"1"}, b.rows())

	// A server that is shutting down cancels the attempt, here just as the statement has done its work.
	ctx, cancel := context.WithCancel(t.Context())
	b.proxy().Add(faultproxy.Rule{Kind: faultproxy.Submit, Times: 1, Fault: faultproxy.After(func(*http.Request) {
		for len(b.rows()) < 2 {
			time.Sleep(20 * time.Millisecond)
		}
		cancel()
	})})
	_, err := b.on("20240311").attempt(ctx)
	require.ErrorIs(t, err, context.Canceled)
	b.mustRun()
	require.Equal(t, []string{"1", "1"}, b.rows())
}

func TestTheCommitOfAFrozenWorkerCannotUndoALaterOne(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 3), "").on("20240310")
	var uploadID string
	ctx, freeze := context.WithCancel(t.Context())
	b.proxy().Add(faultproxy.Rule{Kind: faultproxy.Commit, Times: 1, Fault: func(exchange faultproxy.Exchange) {
		uploadID = exchange.Request.URL.Query().Get("uploadid")
		freeze()
		faultproxy.ServerError()(exchange)
	}})
	_, err := b.attempt(ctx)
	require.Error(t, err)
	b.db.Exec(t, "UPDATE t SET v = 'new'")
	b.mustRun()
	require.NoError(t, b.box.Client.Tunnel.CommitUpload(t.Context(), maxcompute.Destination{Table: "ods", Overwrite: true}, uploadID))
	require.Equal(t, b.sourceRows(allRows), b.rows())
}

func TestATableThatTheJobFailedToCreateIsNotItsOwn(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)", "")
	restore := b.box.Deny("CreateTable", "")
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "lacks the permission")
	restore()
	b.box.Exec(t, "CREATE TABLE ods (id BIGINT);", "INSERT INTO ods VALUES (9);")
	_, err = b.attempt(t.Context())
	require.ErrorContains(t, err, engine.OverwriteExisting)
	require.Equal(t, []string{"9"}, b.rows())
}

func TestARebuildThatCouldNotBeginItsSwapIsGivenUp(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]func(b *bed) (want []string){
		"it is still refused": func(*bed) []string { return []string{"1|a", "1|~"} },
		"the target is dropped": func(b *bed) []string {
			b.box.Exec(b.t, "DROP TABLE ods;")
			return []string{"1"}
		},
		"the copy is dropped": func(b *bed) []string {
			for _, stage := range b.stages() {
				b.box.Exec(b.t, "DROP TABLE "+stage+";")
			}
			return []string{"1|a", "1|~"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'a')", "{mode: append}")
			b.on("20240310").mustRun()
			b.edit("{source: {exclude: [phone]}}")
			b.box.Deny("Alter", "ods")
			b.request.Task = engine.Rebuild
			_, err := b.attempt(t.Context())
			require.ErrorContains(t, err, "lacks the permission")
			want := meanwhile(b)
			b.request.Task = ""
			b.on("20240311").mustRun()
			require.Equal(t, want, b.rows())
		})
	}
}

func TestASQLJobDoesNotRepeatAStatementThatItCannotAskAbout(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: sql, source: {connection: '', table: ''}, sql: 'INSERT INTO ods VALUES (1)'}").on("20240310")
	b.box.Exec(t, "CREATE TABLE ods (n BIGINT);")
	proxy := b.proxy()
	proxy.Add(faultproxy.Rule{Kind: faultproxy.Poll, Times: 1, Fault: faultproxy.Before(func(*http.Request) { b.crashed.Store(true) })})
	_, err := b.attempt(t.Context())
	require.ErrorIs(t, err, errCrash)
	proxy.Add(faultproxy.Rule{
		Kind: faultproxy.Poll, Times: 1, Fault: faultproxy.Refuse(http.StatusNotFound, "NoSuchInstance", "forgotten"),
	})
	_, err = b.attempt(t.Context())
	require.ErrorContains(t, err, "it is unknown whether MaxCompute ran it")
	require.Equal(t, []string{"1"}, b.rows())
}

func TestASQLJobGoesOnAfterAFailureThatIsNotItsStatements(t *testing.T) {
	t.Parallel()
	failSave := func(number int) func(*bed) {
		return func(b *bed) {
			save, saves := b.request.Save, 0
			b.request.Save = func(ctx context.Context, state engine.State) error {
				if saves++; saves == number {
					return errors.New("the disk is full")
				}
				return save(ctx, state)
			}
		}
	}
	mishaps := map[string]func(*bed){
		"its instance is not saved": failSave(2),
		"its end is not saved":      failSave(3),
		"the next is not saved":     failSave(4),
		"a poll is refused": func(b *bed) {
			refusal := faultproxy.Refuse(http.StatusForbidden, "NoPermission", "no")
			b.proxy().Add(faultproxy.Rule{Kind: faultproxy.Poll, Times: 1, Fault: refusal})
		},
	}
	for name, arrange := range mishaps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "", "{mode: sql, source: {connection: '', table: ''}, sql: 'INSERT INTO ods VALUES (1); INSERT INTO ods VALUES (2)'}")
			b.box.Exec(t, "CREATE TABLE ods (n BIGINT);")
			arrange(b.on("20240310"))
			_, err := b.attempt(t.Context())
			require.Error(t, err)
			b.mustRun()
			require.Equal(t, []string{"1", "2"}, b.rows())
		})
	}
}

func TestASQLJobStartsOverAfterAnErrorInItsSQL(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: sql, source: {connection: '', table: ''}, sql: 'INSERT INTO ods VALUES (1); INSERT INTO ods_new VALUES (2)'}")
	b.box.Exec(t, "CREATE TABLE ods (n BIGINT);")
	_, err := b.on("20240310").attempt(t.Context())
	require.ErrorContains(t, err, "ods_new")
	b.box.Exec(t, "CREATE TABLE ods_new (n BIGINT);")
	b.mustRun()
	require.Equal(t, []string{"1", "1"}, b.rows())
}

func TestADateThatCannotBeStoredDoesNotWipeTheState(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 3), "")
	b.on("20240310").mustRun()
	b.request.ScheduledAt = time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
	_, err := b.attempt(t.Context())
	require.Error(t, err)
	b.on("20240311").mustRun()
}

func TestAVerifyLeavesAHalfPublishedBatchToTheNextRun(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, made INT); INSERT INTO t VALUES (1, 20240301)",
		"{mode: window, created: made, source: {columns: [id]}}").on("20240310")
	b.box.Exec(t, "CREATE TABLE ods (id BIGINT) PARTITIONED BY (pt STRING);", "INSERT INTO ods PARTITION (pt = '20240305') VALUES (1);")
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, engine.AcceptLoss)
	b.request.Agreed = []string{engine.AcceptLoss}
	restore := b.box.Deny("Alter", "ods")
	_, err = b.attempt(t.Context())
	require.ErrorContains(t, err, "lacks the permission")
	require.Equal(t, []string{"1|20240301", "1|20240305"}, b.rows())
	restore()

	b.db.Exec(t, "INSERT INTO t VALUES (2, 20240310)")
	b.request.Task = engine.Verify
	_, err = b.attempt(t.Context())
	require.ErrorContains(t, err, "differs from the source")
	b.request.Task = ""
	b.mustRun()
	require.Equal(t, []string{"1|20240301", "2|20240310"}, b.rows())
}
