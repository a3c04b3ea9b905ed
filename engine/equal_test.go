package engine_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

// A replica that catches up during a read gives a row that was read an old stamp, and one that was not a new stamp.
func TestAnUpdateBehindTheReaderArrivesInAJobThatTrustsItsUpdateTime(t *testing.T) {
	t.Parallel()
	const hour = 3600
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, v TEXT, changed INT); INSERT INTO t VALUES (1, 'a', 1710000000), (2, 'b', 1710000000)",
		"{mode: merge, updated: changed, deletes: remove, reread_days: 0, source: {columns: [id, v]}}")
	b.mustRun()
	b.onStep = func(name string) {
		if name == "Copy rows to staging" {
			b.db.Exec(t, "UPDATE t SET v = 'B', changed = ? WHERE id = 2", 1710000000+6*hour)
		}
	}
	require.EqualValues(t, 1, b.mustRun().Changed)
	b.onStep = nil
	b.db.Exec(t, "UPDATE t SET v = 'A', changed = ? WHERE id = 1", 1710000000+hour)
	require.False(t, b.mustRun().ComparedInFull)
	require.Equal(t, []string{"1|A", "2|B"}, b.rows())
}

func TestStagedRowsThatVanishFailTheRun(t *testing.T) {
	t.Parallel()
	for _, job := range []string{mergeByDay, "{mode: window, created: made}", "{mode: append, created: made}"} {
		b := newBed(t, filled("PRIMARY KEY", 30), job).on("20240310")
		b.onStep = func(name string) {
			if name == "Write partitions" {
				b.box.Exec(t, "ALTER TABLE "+b.stages()[0]+" DROP PARTITION (maxsync_slice='00000');")
			}
		}
		_, err := b.attempt(t.Context())
		require.ErrorContains(t, err, "Someone changed the staging table", job)
		require.Empty(t, b.rows())
		b.onStep = nil
		b.mustRun()
		require.Equal(t, b.sourceRows(allRowsByDay), b.rows())
	}
}

func TestASQLJobGoesOnAtAStatementThatWasNeverDelivered(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: sql, source: {connection: '', table: ''}, sql: 'INSERT INTO ods VALUES (1); INSERT INTO ods VALUES (2)'}").on("20240310")
	b.box.Exec(t, "CREATE TABLE ods (n BIGINT);")
	proxy := b.proxy()
	proxy.Add(faultproxy.Rule{
		Kind: faultproxy.Submit, Skip: 1, Fault: faultproxy.Refuse(http.StatusInternalServerError, "InternalServerError", "down"),
	})
	_, err := b.attempt(t.Context())
	require.Error(t, err)
	require.Equal(t, []string{"1"}, b.rows())
	proxy.Clear()
	b.mustRun()
	require.Equal(t, []string{"1", "2"}, b.rows())
}

// The general log is the whole server's, so this runs alone.
func TestMissingRowsCostNoScanForEachThousandKeys(t *testing.T) {
	b := newBed(t, "CREATE TABLE t (id INT, changed INT); INSERT INTO t VALUES (0, 1710000000)", "{mode: merge, key: id, updated: changed, deletes: remove, reread_days: 0}")
	b.mustRun()
	b.db.Exec(t, "INSERT INTO t SELECT n, 1600000000 FROM "+mysqltest.Numbers(20_000))
	queries, err := b.db.Server.LogQueries()
	require.NoError(t, err)
	require.EqualValues(t, 20_000, b.mustRun().Added)
	sent, err := queries()
	require.NoError(t, err)
	reads := strings.Count(sent, "FROM `"+b.db.Name+"`.`t`")
	require.Positive(t, reads)
	require.Less(t, reads, 15)
}

func TestAMergeTakesAsManyColumnsAsATableCanHave(t *testing.T) {
	t.Parallel()
	names, cells := []string{"id"}, []string{}
	for i := 1; i < spec.MaxColumns; i++ {
		names, cells = append(names, fmt.Sprint("v", i)), append(cells, "x")
	}
	header, rest := strings.Join(names, ",")+"\n", ","+strings.Join(cells, ",")+"\n"
	b := newBed(t, "", "{mode: merge, key: id, deletes: remove, source: {table: a.csv}}")
	b.putFiles(map[string]string{"a.csv": header + "1" + rest + "2" + rest + "3" + rest})
	b.mustRun()
	changed := strings.ReplaceAll(rest, "x", "y")
	b.putFiles(map[string]string{"a.csv": header + "1" + rest + "2" + changed})
	b.mustRun()
	row := strings.NewReplacer(",", "|", "\n", "").Replace
	require.Equal(t, []string{row("1" + rest), row("2" + changed)}, b.rows())
}

func TestAPeersCorrectedZoneDoesNotDoubleAWindowWithAComputedTime(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, at INT)",
		"{mode: window, created: made, source: {table: '', computed: {made: 'FROM_UNIXTIME(at)'}}}").on("20240311")
	far := mysqltest.NewDatabase(t)
	far.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, at INT); INSERT INTO t VALUES (1, 1710000000)")
	peer := far.Connection("UTC")
	peer.Name = "far"
	b.request.Source.Peers = []spec.Connection{peer}
	b.request.Job.Source.Shards = []spec.TableName{{Table: "t"}, {Connection: "far", Table: "t"}}
	b.mustRun()
	b.request.Source.Peers[0].Timezone = "Asia/Shanghai"
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, engine.AcceptLoss)
	require.Len(t, b.rows(), 1)
}

func TestAnAppendDoesNotAddTheRowsOfTodayThatAWindowsStreamHasLoaded(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-11')",
		"{mode: window, created: made, changes: binlog, source: {columns: [id]}}").on("20240310")
	b.request.Task, b.request.Changes = engine.Stream, &source.Changes{All: i18n.New("Comparing every row with what was loaded.")}
	b.mustRun()
	require.Equal(t, []string{"1|20240311"}, b.rows())
	b.edit(`{mode: append, changes: "", source: {where: "made = '${bizdate}'"}}`)
	b.request.Task, b.request.Changes = "", nil
	_, err := b.on("20240311").attempt(t.Context())
	require.ErrorContains(t, err, engine.RepeatAppend)
}

func TestASnapshotThatIsCutOffAtItsDateIsNotReplacedUnasked(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'then', '2024-03-01')",
		`{source: {columns: [v], where: "made <= '${bizdate}'"}, target: {partition: "pt=${bizdate}"}}`)
	b.on("20240310").mustRun()
	b.mustRun() // it was filled late, so it is no day's snapshot

	b.request.ScheduledAt = time.Now().Add(time.Minute)
	b.mustRun()
	b.later = 30 * 24 * time.Hour
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "past day's snapshot")
}
