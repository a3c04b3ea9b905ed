package plan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestTheTablesOfSQL(t *testing.T) {
	for _, c := range []struct{ sql, reads, writes string }{
		{"INSERT OVERWRITE TABLE Sales PARTITION (pt='${bizdate}') SELECT a, b FROM `ods`.Orders o LEFT JOIN u ON f(o.a, b) = u.a", "ods.orders u", "sales"},
		{"SELECT 'from x', a.from /* from y */ FROM a, b c, (SELECT 1, 2 FROM d) e, f WHERE a IN (SELECT 1 FROM g) -- join z", "a b d f g", ""},
		{"WITH x AS (SELECT a, b FROM a), y (n) AS (SELECT 1 FROM x) INSERT INTO t SELECT * FROM y; SELECT 1 FROM x;", "a x", "t"},
		{"SELECT EXTRACT(year FROM day), a IS DISTINCT FROM b FROM t LATERAL VIEW explode(l) v AS m, n ORDER BY a, b;", "t", ""},
		{"CREATE TABLE IF NOT EXISTS tmp AS SELECT * FROM a; INSERT INTO TABLE t SELECT * FROM tmp; DROP TABLE IF EXISTS tmp;", "a", "t"},
		{"DROP TABLE t; CREATE TABLE t (a BIGINT, b STRING); CREATE OR REPLACE VIEW v AS SELECT * FROM t;", "", "t v"},
		{"INSERT OVERWRITE TABLE total SELECT * FROM total JOIN (a JOIN b ON 1) USING (id);", "a b total", "total"},
		{"FROM a INSERT INTO x SELECT m, n INSERT OVERWRITE TABLE y SELECT m;", "a", "x y"},
		{"MERGE INTO t USING s ON 1 WHEN MATCHED THEN UPDATE SET a = 1, b = 2; DELETE FROM d; UPDATE u SET a = 1, b = 2; TRUNCATE TABLE e;", "s", "d e t u"},
		{"@v := SELECT * FROM a; SELECT * FROM @v, VALUES (1) x (n); SELECT * FROM my_function(1);", "a", ""},
		{"INSERT INTO ${region}_sales SELECT * FROM day_${bizdate};", "", "east_sales"},
		{"WITH a AS (SELECT * FROM a) SELECT * FROM a, (WITH b AS (SELECT 1) SELECT * FROM b) c, b", "a b", ""},
		{") SELECT * FROM (", "", ""},
	} {
		got := TablesOfJob(spec.Job{SQL: c.sql, Params: map[string]string{"region": "east"}})
		require.Equal(t, [2]string{c.reads, c.writes}, [2]string{strings.Join(got.Reads, " "), strings.Join(got.Writes, " ")}, c.sql)
	}
}
