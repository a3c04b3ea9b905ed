package engine_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
)

const sqlJob = "{mode: sql, source: {connection: '', table: ''}, sql: %q}"

func TestASQLJobRunsInItsProjectsEdition(t *testing.T) {
	t.Parallel()
	for edition, want := range map[sandbox.Edition]string{sandbox.EditionHive: "a-b", sandbox.Edition2: "~"} {
		job := fmt.Sprintf(sqlJob, "CREATE TABLE ods AS SELECT CONCAT_WS('-', 'a', CAST(NULL AS STRING), 'b') AS joined")
		b := newBedOn(t, odpstest.NewOf(t, sandbox.Profile{Edition: edition}), "", job).on("20240310")
		b.mustRun()
		require.Equal(t, []string{want}, b.rows(), edition)
	}
}

func TestARunOutlastsTheServicesOwnFaults(t *testing.T) {
	t.Parallel()
	box := odpstest.NewOf(t, sandbox.Profile{FailEvery: 2})
	b := newBedOn(t, box, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)", "{mode: merge, deletes: remove}").on("20240310")
	b.mustRun()
	require.Equal(t, []string{"1", "2"}, b.rows())
	box.Exec(t, "DROP TABLE ods")
	b.mustRun()
	require.Equal(t, []string{"1", "2"}, b.rows())
}

func TestARebuildSpellsDecimalsAlikeInEveryProject(t *testing.T) {
	t.Parallel()
	box := odpstest.NewOf(t, sandbox.Profile{Settings: map[string]string{"odps.sql.decimal.tostring.trimzero": "false"}})
	b := newBedOn(t, box, "CREATE TABLE t (price DECIMAL(6,2)); INSERT INTO t VALUES (2.5)", "{}").on("20240310")
	b.mustRun()
	b.db.Exec(t, "ALTER TABLE t MODIFY price TEXT")
	b.request.Task = engine.Rebuild
	b.mustRun()
	require.Equal(t, []string{"2.5"}, b.rows())
}

func TestAStagingTableThatNoRunComesBackForIsReclaimed(t *testing.T) {
	t.Parallel()
	var ahead atomic.Int64
	box, err := odpstest.Start(sandbox.Config{Now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, box.Close()) })
	b := newBedOn(t, box, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)", "{mode: merge, deletes: remove}").on("20240310")
	b.proxy().Add(faultproxy.Rule{Kind: faultproxy.Commit, Fault: faultproxy.After(func(*http.Request) { b.crashed.Store(true) })})
	_, err = b.attempt(t.Context())
	require.ErrorIs(t, err, errCrash)
	require.NoError(t, box.Reclaim())
	require.Len(t, b.stages(), 1)

	ahead.Store(int64(8 * 24 * time.Hour))
	require.NoError(t, box.Reclaim())
	require.Empty(t, b.stages())
	_, err = box.Client.Metadata.Table(t.Context(), "ods")
	require.NoError(t, err)
}

func TestDownloadControlGivesRightResultsOrNamesTheGrant(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		keyType, first, second string
		exact                  bool
	}{
		{"INT", "1", "2", true},
		{"VARCHAR(9)", "'007'", "'订单'", true},
		{"DATE", "'2024-03-09'", "'2024-03-10'", false},
		{"DOUBLE", "0.1", "0.30000000000000004", false},
		{"VARCHAR(9)", "'a'", `'\\N'`, false},
		{"VARCHAR(9)", "'a'", `'b\r\nc'`, false},
	} {
		t.Run(test.second, func(t *testing.T) {
			box := odpstest.NewOf(t, sandbox.Profile{DownloadControl: true})
			schema := fmt.Sprintf("CREATE TABLE t (id INT PRIMARY KEY, v %s); INSERT INTO t VALUES (1, %s), (2, %s)", test.keyType, test.first, test.second)
			b := newBedOn(t, box, schema, "{mode: merge, deletes: remove}").on("20240310")
			b.mustRun()
			b.db.Exec(t, "DELETE FROM t WHERE id = 1")
			b.request.IndexDir = t.TempDir()
			if !test.exact {
				_, err := b.attempt(t.Context())
				require.ErrorContains(t, err, "GRANT Download ON TABLE ods TO USER")
				require.True(t, fault.Is(err, fault.Permission))
				require.Len(t, b.rows(), 2)
				box.GrantDownload()
			}
			result := b.mustRun()
			require.EqualValues(t, []int64{1, 1}, []int64{result.Unchanged, int64(len(b.rows()))})
			b.request.Task = engine.Verify
			b.mustRun()
		})
	}
}

func TestUnderDownloadControlALargeMergeNeedsNoGrantButItsVerifyDoes(t *testing.T) {
	t.Parallel()
	box := odpstest.NewOf(t, sandbox.Profile{DownloadControl: true})
	schema := "CREATE TABLE t (id INT, day DATE, PRIMARY KEY (id, day)); INSERT INTO t SELECT n, '2024-03-09' FROM " + mysqltest.Numbers(12_000)
	b := newBedOn(t, box, schema, "{mode: merge, deletes: remove}").on("20240310")
	b.mustRun()
	b.db.Exec(t, "DELETE FROM t WHERE id = 7")
	b.mustRun()
	require.Equal(t, [][]string{{"11999", "0"}}, box.Query(t, "SELECT COUNT(*), SUM(IF(id = 7, 1, 0)) FROM ods"))

	b.request.Task = engine.Verify
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "GRANT Download ON TABLE ods TO USER")
	box.GrantDownload()
	b.mustRun()
}

// `make projects` runs every scenario in each kind of project. This is a sample, in one that has all their hardships.
func TestAHarshProjectChangesNoResult(t *testing.T) {
	t.Parallel()
	output := runScenarios(t, "^(editions|merge|rebuild|values|window)$", "harsh")
	require.Contains(t, output, "--- PASS: TestScenarios/merge/")
}

func TestARealProjectIsLeftAsItWasFound(t *testing.T) {
	t.Parallel()
	box := odpstest.New(t)
	box.Exec(t, "CREATE TABLE ods AS SELECT 'theirs' AS note")
	require.Contains(t, runScenarios(t, "writing", "real", box.AsReal()...), "--- PASS: TestScenarios/writing/")
	require.Equal(t, [][]string{{"theirs"}}, box.Query(t, "SELECT * FROM ods"))
	require.NoError(t, box.Client.Metadata.Tables(t.Context(), "", func(table plan.TargetTable) error {
		require.Equal(t, "ods", table.Name)
		return nil
	}))
}
