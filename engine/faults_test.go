package engine_test

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

// filled makes a table of rows created an hour apart, from 2020-09-13.
func filled(key string, rows int) string {
	return "CREATE TABLE t (id INT " + key + ", v VARCHAR(40), made INT); INSERT INTO t SELECT n, MD5(n), 1600000000 + n * 3600 FROM " + mysqltest.Numbers(rows)
}

const (
	allRows        = "SELECT CONCAT_WS('|', id, v, made) FROM t"
	allRowsByDay   = "SELECT CONCAT_WS('|', id, v, made, DATE_FORMAT(FROM_UNIXTIME(made + 28800), '%Y%m%d')) FROM t"
	mergeByDay     = "{mode: merge, created: made, updated: made, deletes: remove}"
	allRowsByMonth = "SELECT CONCAT_WS('|', id, v, made, DATE_FORMAT(FROM_UNIXTIME(made + 28800), '%Y%m')) FROM t"
	deltaByMonth   = "{mode: merge, created: made, partition_by: {period: month}, deletes: remove, target: {delta: true}}"
	smallBlocks    = 64 << 10
	attemptsLimit  = 5
)

func TestEveryModeOutlastsAFaultyService(t *testing.T) {
	t.Parallel()
	jobs := map[string]string{"{mode: replace}": allRows, "{mode: append}": allRows, mergeByDay: allRowsByDay, deltaByMonth: allRowsByMonth}
	for job, want := range jobs {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, filled("PRIMARY KEY", 8000), job).on("20240310")
			b.request.Tuning.BlockBytes = smallBlocks
			proxy := b.proxy()
			proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Times: 1, Fault: faultproxy.DropReply()},
				faultproxy.Rule{Kind: faultproxy.Block, Times: 1, Fault: faultproxy.CutRequest(1000)},
				faultproxy.Rule{Kind: faultproxy.Block, Times: 1, Fault: faultproxy.Throttle()},
				faultproxy.Rule{Kind: faultproxy.Block, Times: 1, Fault: faultproxy.ServerError()},
				faultproxy.Rule{Kind: faultproxy.Submit, Times: 1, Fault: faultproxy.DropReply()})
			proxy.AddRandom(1, 0.1, faultproxy.Any)
			_, err := b.attempt(t.Context())
			for attempt := 1; fault.Retryable(err) && attempt < attemptsLimit; attempt++ {
				_, err = b.attempt(t.Context())
			}
			require.NoError(t, err)
			require.GreaterOrEqual(t, proxy.Faults(), 5)
			require.Equal(t, b.sourceRows(want), b.rows())
		})
	}
}

func TestAnAppendWhoseOutcomeIsUnknownIsSettledByTheNextRun(t *testing.T) {
	t.Parallel()
	forgotten := faultproxy.Refuse(http.StatusNotFound, "NoSuchUpload", "gone")
	for name, c := range map[string]struct{ commit, askedLater faultproxy.Fault }{
		"it landed":               {commit: faultproxy.DropReply()},
		"it never arrived":        {commit: faultproxy.ServerError()},
		"it landed, then expired": {commit: faultproxy.DropReply(), askedLater: forgotten},
		"it expired":              {commit: faultproxy.ServerError(), askedLater: forgotten},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, filled("", 3), "{mode: append}").on("20240310")
			proxy := b.proxy()
			ctx, die := context.WithCancel(t.Context())
			proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Fault: func(exchange faultproxy.Exchange) {
				defer die()
				proxy.Add(faultproxy.Rule{Kind: faultproxy.Status, Fault: faultproxy.ServerError()})
				c.commit(exchange)
			}})
			_, err := b.attempt(ctx)
			require.Error(t, err)
			if proxy.Clear(); c.askedLater != nil {
				proxy.Add(faultproxy.Rule{Kind: faultproxy.Status, Times: 1, Fault: c.askedLater})
			}
			require.EqualValues(t, 3, b.mustRun().Written)
			require.Equal(t, b.sourceRows(allRows), b.rows())
		})
	}
}

func TestACutReadNeverCountsAsTheEnd(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"PRIMARY KEY", ""} {
		b := newBed(t, filled(key, 8000), "")
		proxy := b.proxySource()
		proxy.CutAfter(200_000)
		require.EqualValues(t, 8000, b.mustRun().Read)
		require.Equal(t, 1, proxy.Cuts())
		require.Equal(t, b.sourceRows(allRows), b.rows())
	}
}

func TestReadersSeeTheOldRowsUntilTheCommitAndAfterACancel(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 3), "")
	b.mustRun()
	old := b.rows()
	b.db.Exec(t, "UPDATE t SET v = 'new'")
	ctx, cancel := context.WithCancel(t.Context())
	var during []string
	b.proxy().Add(faultproxy.Rule{Kind: faultproxy.Block, Times: 1, Fault: faultproxy.After(func(*http.Request) {
		during = b.rows()
		cancel()
	})})
	_, err := b.attempt(ctx)
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, old, during)
	require.Equal(t, old, b.rows())
}

func TestACountThatDisagreesFailsTheRun(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 3), "")
	proxy := b.proxy()
	proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Fault: faultproxy.After(func(*http.Request) {
		b.box.Exec(t, "TRUNCATE TABLE ods;")
	})})
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "ods holds 0 rows, but should hold 3.")

	b = newBed(t, filled("PRIMARY KEY", 3), mergeByDay)
	b.onStep = func(name string) {
		if name == "Check" {
			b.box.Exec(t, "ALTER TABLE ods DROP PARTITION (pt='20200913');")
		}
	}
	_, err = b.attempt(t.Context())
	require.ErrorContains(t, err, "ods (pt=20200913) holds 0 rows, but should hold 3.")
}

func TestTenYearsLoadWithinTheLimitsAndGoOnAfterACrash(t *testing.T) {
	t.Parallel()
	const rows = 88_000
	b := newBed(t, filled("PRIMARY KEY", rows)+"; UPDATE t SET made = made - 200000000; ANALYZE TABLE t", mergeByDay)
	b.request.Tuning.SliceRows = 1
	b.proxy().Add(faultproxy.Rule{
		Kind: faultproxy.Commit, Skip: 1, Times: 1, Fault: faultproxy.Before(func(*http.Request) { b.crashed.Store(true) }),
	})
	_, err := b.attempt(t.Context())
	require.ErrorIs(t, err, errCrash)
	b.db.Exec(t, "DELETE FROM t WHERE id = 1")

	b.mustRun()
	require.Contains(t, b.seen.String(), "Going on with an interrupted load")
	var uploaded int64
	for _, table := range b.box.Stats().Tables {
		uploaded += table.RowsUploaded
	}
	require.Less(t, uploaded, int64(rows*3/2), "the first slice went up again")
	require.Greater(t, len(b.partitions()), 3650)
	require.Equal(t, b.sourceRows(allRowsByDay), b.rows())
	require.Zero(t, b.box.Stats().Throttled)
}

func TestWritesInTheSourceDoNotFailARun(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 500)+"; ALTER TABLE t ADD changed INT", "{mode: merge, created: made, updated: changed, deletes: remove, source: {columns: [id, v, made]}}")
	ctx, stop := context.WithCancel(t.Context())
	var writing sync.WaitGroup
	writing.Go(func() {
		for i := 1; i < 400 && ctx.Err() == nil; i++ {
			b.db.Exec(t, strings.ReplaceAll("INSERT INTO t VALUES (1000 + $, 'new', UNIX_TIMESTAMP(), NULL); DELETE FROM t WHERE id = $; "+
				"UPDATE t SET v = '$', made = made + 86400, changed = UNIX_TIMESTAMP() WHERE id = 500 - $ % 50", "$", strconv.Itoa(i)))
			time.Sleep(3 * time.Millisecond)
		}
	})
	for range 3 {
		b.mustRun()
	}
	stop()
	writing.Wait()
	b.mustRun()
	require.Equal(t, b.sourceRows(allRowsByDay), b.rows())
}

func TestAMergeReadsOnlyKeysOfThePartitionsThatItLeavesAlone(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 2400), mergeByDay)
	b.mustRun()
	b.db.Exec(t, "UPDATE t SET v = 'new' WHERE id = 2400")
	before := len(b.box.Stats().Statements)
	require.Equal(t, 1, b.mustRun().PartitionsWritten)
	for _, statement := range b.box.Stats().Statements[before:] {
		for _, read := range statement.Reads {
			if read.Table == "ods" && len(read.Partitions) > 1 {
				require.Equal(t, []string{"id"}, read.Columns, statement.SQL)
			}
		}
	}
}

func TestTheRateLimitIsReportedAsTheSlowSide(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 100), "{rate_limit: 100}")
	started := time.Now()
	b.mustRun()
	require.GreaterOrEqual(t, time.Since(started), 900*time.Millisecond)
	require.EqualValues(t, 100, b.seen.progress[len(b.seen.progress)-1].Rows)
	require.NotEqual(t, engine.Uploading, b.seen.progress[0].SlowSide)
}

func TestASQLJobIsStoppedOnCancelAndNeverRunsAStatementTwice(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: sql, source: {connection: '', table: ''}, sql: 'INSERT INTO ods VALUES (1); INSERT INTO ods VALUES (2)'}").on("20240310")
	b.box.Exec(t, "CREATE TABLE ods (n BIGINT);")
	ctx, cancel := context.WithCancel(t.Context())
	proxy := b.proxy()
	b.onStep = func(name string) {
		if name == "Statement 2 of 2" {
			b.box.DelayInstances(1, time.Hour)
			proxy.Add(faultproxy.Rule{Kind: faultproxy.Poll, Times: 1, Fault: faultproxy.After(func(*http.Request) { cancel() })})
		}
	}
	_, err := b.attempt(ctx)
	require.ErrorIs(t, err, context.Canceled)
	statements := b.box.Stats().Statements
	require.Equal(t, "Cancelled", statements[len(statements)-1].Status)

	b.onStep = nil
	b.mustRun()
	require.Equal(t, []string{"1", "2"}, b.rows())
}

func (b *bed) proxySource() *faultproxy.TCP {
	proxy := faultproxy.NewTCP(b.db.Server.Addr())
	b.t.Cleanup(proxy.Close)
	_, port, _ := net.SplitHostPort(proxy.Addr())
	b.request.Source.Port, _ = strconv.Atoi(port)
	return proxy
}

func TestAConnectionThatLeadsElsewhereHasEveryRowReadAgain(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, v TEXT, changed INT); INSERT INTO t VALUES (1, 'trial', 1600000000), (2, 'b', 1710000000)",
		"{mode: merge, updated: changed, reread_days: 0, deletes: remove, source: {columns: [id, v]}}")
	b.mustRun()
	b.db.Exec(t, "UPDATE t SET v = 'real' WHERE id = 1")
	b.proxySource()
	b.mustRun()
	require.Equal(t, []string{"1|real", "2|b"}, b.rows())
	require.EqualValues(t, 1, b.mustRun().Read)
}
