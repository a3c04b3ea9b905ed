package plan

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadOnlyQueryTakesOneSelect(t *testing.T) {
	for sql, want := range map[string]string{
		"select 1":                        "select 1;",
		"-- why\nSELECT 1 /* ; */ ; ; \n": "      \nSELECT 1;",
		"SELECT 'insert; into', `insert`, 'a\\'; b' FROM t":                   "",
		"(SELECT 1) UNION ALL (SELECT 2)":                                     "",
		"WITH a (x) AS (SELECT (1) AS y), b AS (SELECT 2) SELECT * FROM a, b": "",
		"SELECT /*+ MAPJOIN(b) */ a.update FROM a JOIN b USING (id)":          "",
	} {
		if want == "" {
			want = sql + ";"
		}
		sent, err := ReadOnlyQuery(sql)
		require.NoError(t, err, sql)
		require.Equal(t, want, sent)
	}
}

func TestReadOnlyQueryRefusesTheRest(t *testing.T) {
	for _, sql := range []string{
		"", " -- nothing", "DROP TABLE t", "/* SELECT */ TRUNCATE TABLE t", "selected", "SET a=b", "SET a=b; SELECT 1",
		"SELECT 1; SELECT 2",
		"SELECT 1 -- x\r; DROP TABLE t", "SELECT 'a", "SELECT 1 /* a", `SELECT R"(")"; DROP TABLE t; --"`,
		"WITH a AS (SELECT 1) INSERT OVERWRITE TABLE t SELECT * FROM a",
		"WITH a AS (SELECT 1) DELETE FROM t WHERE id IN (SELECT * FROM a)",
		"WITH a AS (SELECT 1), b AS (SELECT 2) UPDATE t SET x = 1",
		"WITH a AS (SELECT 1",
		"FROM s INSERT INTO TABLE t SELECT x",
		"SELECT x INTO t FROM s",
		"SELECT TRANSFORM(x) USING 'cat' FROM s",
		"CREATE TABLE t AS SELECT 1",
	} {
		_, err := ReadOnlyQuery(sql)
		require.Error(t, err, sql)
	}
}
