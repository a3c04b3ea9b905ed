package sandbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aliyun/aliyun-odps-go-sdk/odps"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/data"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
)

// TestSQL runs the files in testdata. Each paragraph is the SQL of one job. It is followed by the expected rows, on lines that start with
// "= ", or by a part of the expected error, on a line that starts with "! ".
func TestSQL(t *testing.T) {
	files, err := filepath.Glob("testdata/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			c := start(t, sandbox.Config{})
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
				checkParagraph(c, paragraph)
			}
		})
	}
}

func checkParagraph(c client, paragraph string) {
	if sql, want, fails := strings.Cut(paragraph, "\n! "); fails {
		result, succeeded := c.try(sql)
		assert.False(c, succeeded, sql)
		assert.Contains(c, result, want, sql)
		return
	}
	sql, want, _ := strings.Cut(paragraph, "\n= ")
	result, succeeded := c.try(sql)
	if assert.True(c, succeeded, "%s\n%s", sql, result) {
		_, rows, _ := strings.Cut(result, "\n")
		assert.Equal(c, strings.ReplaceAll(want, "\n= ", "\n"), rows, sql)
	}
}

func TestSizeLimits(t *testing.T) {
	c := start(t, sandbox.Config{})
	doubling := "WITH t0 AS (SELECT 1 AS n)"
	for i := range 40 {
		doubling += fmt.Sprintf(", t%d AS (SELECT * FROM t%d UNION ALL SELECT * FROM t%[2]d)", i+1, i)
	}
	for want, sql := range map[string]string{
		"longer than 1024 bytes": "CREATE TABLE x (n BIGINT COMMENT '" + strings.Repeat("订", 342) + "');",
		"invalid name":           "CREATE TABLE " + strings.Repeat("x", 129) + " (n BIGINT);",
		"at most 1200 columns":   "CREATE TABLE x AS SELECT 1" + strings.Repeat(", 1", 1200) + ";",
		"longer than 2097152":    "SELECT '" + strings.Repeat("x", 2<<20) + "';",
		"more than 256 inputs":   "SELECT 1" + strings.Repeat(" UNION ALL SELECT 1", 256) + ";",
		"nested too deeply":      "SELECT " + strings.Repeat("(", 100_000) + "1;",
		"invalid token '/* /*":   "SELECT 1 " + strings.Repeat("/* ", 600_000) + ";",
		"the plan is too large":  doubling + " SELECT * FROM t40;",
	} {
		result, succeeded := c.try(sql)
		require.False(t, succeeded, want)
		require.Contains(t, result, want)
	}
	require.Equal(t, "1200,2399", c.run(fmt.Sprintf("SELECT LENGTH(CONCAT(s%s)), LENGTH(CONCAT_WS('|', s%[1]s)) FROM VALUES ('a') v (s);",
		strings.Repeat(", s", 1199))))
	require.Equal(t, "256", c.run("SELECT COUNT(*) FROM (SELECT 1"+strings.Repeat(" UNION ALL SELECT 1", 255)+") u;"))
}

func TestOnlyPrunedPartitionsAndUsedColumnsAreBilled(t *testing.T) {
	c := start(t, sandbox.Config{})
	c.run(`CREATE TABLE p (id BIGINT, name STRING, unused STRING) PARTITIONED BY (pt STRING);
		INSERT INTO p PARTITION (pt) VALUES (1, 'abc', 'x', 'a'), (2, NULL, 'x', 'b'), (3, 'z', 'x', 'c');`)
	c.run(`INSERT OVERWRITE TABLE p PARTITION (pt) SELECT id, '', '', pt FROM (SELECT * FROM p) x
		WHERE pt IN (SELECT 'a' UNION ALL SELECT 'b') AND name IS NOT NULL;`)

	statement := c.server.Stats().Statements[1]
	require.Equal(t, []sandbox.Read{
		{Table: "p", Partitions: []string{"pt=a", "pt=b"}, Columns: []string{"id", "name"}, Rows: 2, Bytes: 8 + 8 + 3},
	}, statement.Reads)
	require.Equal(t, []sandbox.Write{{Table: "p", Partitions: []string{"pt=a"}, Rows: 1}}, statement.Writes)
}

func TestResultsComeThroughTunnelWithMaxComputeTypes(t *testing.T) {
	c := start(t, sandbox.Config{})
	c.run("CREATE TABLE t (n BIGINT);")
	c.upload("t", numbered(1, 10_001))
	instance := c.submit("SELECT n, SUM(n) OVER () AS total, CAST(n AS DECIMAL(20,0)), 1, NULL FROM t ORDER BY n LIMIT 20000;")
	require.NoError(t, instance.WaitForSuccess())

	session, err := c.tunnel.CreateInstanceResultDownloadSession(project, instance.Id())
	require.NoError(t, err)
	var types []string
	for _, column := range session.Schema().Columns {
		types = append(types, column.Type.Name())
	}
	require.Equal(t, []string{"BIGINT", "BIGINT", "DECIMAL(20,0)", "INT", "STRING"}, types)
	require.Equal(t, []any{data.BigInt(10_001), data.BigInt(50_015_001), "10001", data.Int(1), nil},
		plain(c.readAll(session.OpenRecordReader(10_000, 5, 0, nil))))
	require.Len(t, strings.Fields(c.run("SELECT n FROM t;")), 10_000)
}

func TestCancelledJobChangesNothing(t *testing.T) {
	c := start(t, sandbox.Config{})
	c.run("CREATE TABLE t (n BIGINT);")
	c.upload("t", numbered(1, 3000))
	c.server.DelayInstances(1, time.Hour)
	for _, sql := range []string{
		"DROP TABLE t;",
		`SET odps.sql.allow.cartesian=true; INSERT INTO t VALUES (0);
		INSERT INTO t SELECT MAX(a.n + b.n + c.n + d.n) FROM t a, t b, t c, t d;`,
	} {
		instance := c.submit(sql)
		require.NoError(t, instance.Terminate())
		tasks, err := instance.GetTasks()
		require.NoError(t, err)
		require.EqualValues(t, odps.TaskCancelled, tasks[0].Status)
		require.Equal(t, "3000", c.run("SELECT COUNT(*) FROM t;"))
	}
	require.Equal(t, "1", c.run("INSERT OVERWRITE TABLE t VALUES (1); SELECT n FROM t;"))
}
