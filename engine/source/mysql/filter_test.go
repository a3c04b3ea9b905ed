package mysql_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

func requireFilterFault(t *testing.T, err error, words string) {
	t.Helper()
	requireFault(t, err, fault.Invalid, words)
	require.Equal(t, "source.where", fault.From(err).Fields[0].Path)
}

func TestFiltersThatAreRefused(t *testing.T) {
	for where, words := range map[string]string{
		"a = 1; SELECT 2":                   "one condition",
		"a = 1 UNION SELECT 2":              "one condition",
		"a = 1 ORDER BY b":                  "one condition",
		"a = 1 LIMIT 1":                     "one condition",
		"a = 1 GROUP BY a HAVING b":         "one condition",
		"a = 1 FOR UPDATE":                  "one condition",
		"a = 1 INTO OUTFILE 'rows.txt'":     "one condition",
		"where a = 1":                       "one condition",
		"a = 1) OR (b = 2":                  "near: ) OR (b = 2",
		"a = 'open":                         "near: 'open",
		"a = 1 AND":                         "ends too soon",
		"-- only a comment":                 "ends too soon",
		"a = ${bizdat}":                     "near:",
		"a IN (SELECT b FROM other)":        "subquery",
		"EXISTS (SELECT 1)":                 "subquery",
		"a > ALL (SELECT 1)":                "subquery",
		"a = @b":                            "variables",
		"(@b := 1)":                         "variables",
		"a = @@hostname":                    "variables",
		"a = ?":                             "placeholder",
		"a = 1 /*! OR 1 */":                 "comment",
		"a = '/*' /*M!100000 OR 1 */":       "comment",
		"SLEEP(1)":                          "SLEEP()",
		"BENCHMARK(9, 1)":                   "BENCHMARK()",
		"LENGTH(LOAD_FILE('rows.txt'))":     "LOAD_FILE()",
		"GET_LOCK('a', 1)":                  "GET_LOCK()",
		"RAND() < 0.5":                      "RAND()",
		"shop.upper(a)":                     "shop.upper()",
		"my_function(a)":                    "my_function()",
		"COUNT(*) > 1":                      "COUNT",
		"DEFAULT(a)":                        "DEFAULT",
		"CONVERT_TZ(a, 'UTC', '+08:00')":    "offsets",
		"a = '\xff'":                        "UTF-8",
		"a = " + strings.Repeat("9", 90):    "",
		strings.Repeat("NOT ", 100) + "a":   "nested",
		strings.Repeat("NOT ", 500) + "a":   "nested",
		strings.Repeat("a OR ", 60_000):     "bytes long",
		"a" + strings.Repeat(" + 1", 5_000): "nested",
	} {
		t.Run(where[:min(len(where), 40)], func(t *testing.T) { requireFilterFault(t, mysql.CheckFilter(where), words) })
	}
	require.NoError(t, mysql.CheckFilter(" "))
}

func filterTable(t *testing.T) (*mysqltest.Database, source.Source, source.Query) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id INT PRIMARY KEY, a INT, b BIGINT, s VARCHAR(20), d DATETIME, j JSON, 名 INT, secret INT);
		INSERT INTO t SELECT n, NULLIF(n % 7, 6), 9007199254740990 + n % 5,
			ELT(1 + n % 9, 'a?', 'a%', 'a\\b', 'it''s', '/*! x */', '🦊', ' A ', '', 'a\nb'),
			'2024-03-01' + INTERVAL n * 7 HOUR, JSON_OBJECT('k', n % 3), n % 2, 0 FROM `+mysqltest.Numbers(63))
	s := open(t, db.Connection("UTC"))
	return db, s, queryOf(t, s, "t", "id")
}

// direct runs a filter on the server exactly as written, and returns the matching ids.
func direct(t require.TestingT, db *mysqltest.Database, where string) string {
	var ids string
	require.NoError(t, db.DB.QueryRow("SELECT IFNULL(GROUP_CONCAT(id ORDER BY id SEPARATOR ' '), '') FROM t WHERE "+where+"\n").Scan(&ids), where)
	return ids
}

func TestAFilterMeansWhatMySQLWouldTakeItFor(t *testing.T) {
	db, s, query := filterTable(t)
	for _, where := range []string{
		`s = 'a?'`, `s = "it's"`, `s = 'a\\b'`, `s = 'a\nb'`, `s = '/*! x */'`,
		`s LIKE 'a\%'`, `s LIKE 'a|%' ESCAPE '|'`, `s LIKE '%\\\\%'`,
		`s = 'it' '''s'`, `s = '🦊' COLLATE utf8mb4_bin`, `BINARY s = ' A '`, `s = X'613F'`,
		`s REGEXP '^a.$'`, `TRIM(BOTH ' ' FROM s) = 'a'`,
		`b = 9007199254740993`, `b IN (9007199254740993, 1)`, `a = 1 OR a = 2 AND 名 = 1`, `a = 1 || a = 2 && 名`, `a XOR 名 AND a > 2`,
		`NOT a = 1`, `!a = 0`, `a - -1 = 2`, `a--1 = 2`, `MOD(a + 1, 1 + 2) = 0`, `10 * MOD(a, 3) = 10`, `-MOD(a, 3) = -1`, `a DIV 2 = 1`,
		`a <=> NULL`, `a IS NOT TRUE`, `a NOT BETWEEN 1 AND 3 AND 名`, `(a, 名) IN ((1, 0), (2, 1))`, `a & 3 = 0b01`, `a < 2.50e0`, `a < .5`,
		`CASE a WHEN 1 THEN TRUE ELSE 名 END`,
		`d >= DATE '2024-03-10'`, `d - INTERVAL '1 2' DAY_HOUR > '2024-03-09'`, `ADDDATE(d, 3) > 20240310`,
		`EXTRACT(DAY FROM d) = 3`, `TIMESTAMPDIFF(DAY, d, '2024-03-10') = 2`, `CAST(d AS DATE) = '2024-03-02'`, `CONVERT(a, CHAR) = '1'`,
		`SUBSTRING(s FROM 2 FOR 1) = '?'`, `POSITION('b' IN s)`, `CHAR_LENGTH(CONVERT(s USING utf8mb4)) = 1`, `JSON_EXTRACT(j, '$.k') = 1`,
		`CONVERT_TZ(d, '+00:00', '+08:00') < '2024-03-03'`, `t.A = 1 -- why`, "a = 1 # it's\nOR a = 2 /* so */", `d < CURRENT_DATE AND 名`,
		"id = 0" + strings.Repeat(" OR id = 5", 3000),
	} {
		t.Run(where[:min(len(where), 40)], func(t *testing.T) {
			query.Where = where
			want := direct(t, db, where)
			require.NotEmpty(t, want)
			require.Equal(t, want, strings.Join(lines(t, s, query), " "))
		})
	}
}

func TestAnyMixOfOperatorsKeepsItsMeaning(t *testing.T) {
	db, s, query := filterTable(t)
	var expression func(r *rapid.T, depth int) string
	expression = func(r *rapid.T, depth int) string {
		if depth == 0 {
			return rapid.SampledFrom([]string{"a", "名", "id", "2", "-1", "NULL"}).Draw(r, "value")
		}
		form := rapid.SampledFrom([]string{
			"_", "(_)", "_ + _", "_ - _", "_ * _", "_ % _", "MOD(_, _)", "_ DIV _", "_ = _", "_ < _", "_ AND _", "_ OR _", "_ XOR _",
			"(NOT _)", "-(_)", "(_ IS NULL)", "((_) BETWEEN 1 AND (_))", "((_) IN (1, _))", "IF(_, _, 0)",
		}).Draw(r, "form")
		pieces := strings.Split(form, "_")
		for i := range pieces[1:] {
			pieces[i] += expression(r, depth-1)
		}
		return strings.Join(pieces, "")
	}
	rapid.Check(t, func(r *rapid.T) {
		query.Where = expression(r, 3)
		require.Equal(r, direct(r, db, query.Where), strings.Join(lines(t, s, query), " "), query.Where)
	})
}

func TestAFilterNamesOnlyItsTablesVisibleColumns(t *testing.T) {
	_, s, query := filterTable(t)
	query.Hidden = []string{"secret"}
	for where, words := range map[string]string{
		"statsu = 1":                     "no column named statsu",
		"_rowid = 1":                     "no column named _rowid",
		"a = 1 AND ABS(`SECRET`) > 0":    "secret is excluded",
		"MATCH (secret) AGAINST ('x')":   "secret is excluded",
		"users.a = 1":                    "not users.a",
		"other.t.a = 1":                  "not other.t.a",
		"ABS(a, b)":                      "MySQL refused the filter",
		"(a, b) = 1":                     "MySQL refused the filter",
		"s COLLATE latin1_bin = 'a'":     "MySQL refused the filter",
		"UNIX_TIMESTAMP(d, d) OR 1 OR 2": "MySQL refused the filter",
	} {
		query.Where = where
		_, err := s.Explain(t.Context(), query)
		requireFilterFault(t, err, words)
	}
}

func TestExplainShowsTheStatementAndItsIndex(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id INT PRIMARY KEY, paid TIMESTAMP NULL, made INT, state INT, KEY by_paid (paid));
		INSERT INTO t SELECT n, '2024-07-01' + INTERVAL n HOUR, n, n FROM `+mysqltest.Numbers(2000)+`;
		ANALYZE TABLE t; CREATE VIEW v AS SELECT * FROM t`)
	s := open(t, db.Connection(newYork))
	query := queryOf(t, s, "t", "id", "state")
	query.Where = "state<>9 and (date(paid) < '2025-01-01' or made=1)"
	query.Spans = []plan.Span{{Column: "paid", From: instant("2024-07-02T04:00:00Z"), To: instant("2024-07-03T04:00:00Z")}}
	explanation, err := s.Explain(t.Context(), query)
	require.NoError(t, err)
	require.Equal(t, "SELECT `id`, `state`\nFROM `"+db.Name+"`.`t`\nWHERE `paid` >= '2024-07-02 00:00:00' AND `paid` < '2024-07-03 00:00:00'\n"+
		"  AND `state` != 9\n  AND (DATE(`paid`) < '2025-01-01' OR `made` = 1)", explanation.Statement)
	require.Equal(t, "by_paid", explanation.Index)
	require.InDelta(t, 24, explanation.Rows, 5)
	require.Empty(t, explanation.Advice)

	query.Spans = nil
	advice := "CREATE INDEX `idx_made` ON `" + db.Name + "`.`t` (`made`);"
	for where, want := range map[string]source.Explanation{
		"paid < '2024-07-02'":                                {Index: "by_paid"},
		"paid > NOW() - INTERVAL 1 DAY":                      {Index: "by_paid"},
		"paid BETWEEN CURDATE() AND NOW()":                   {Index: "by_paid"},
		"state <> 9 AND made > UNIX_TIMESTAMP('2024-03-10')": {Advice: advice},
		"ABS(made) = 1":                                      {},
		"":                                                   {},
	} {
		query.Where = where
		explanation, err := s.Explain(t.Context(), query)
		require.NoError(t, err)
		require.Equal(t, want, source.Explanation{Index: explanation.Index, Advice: explanation.Advice}, where)
	}

	db.Exec(t, "REVOKE SHOW VIEW ON "+db.Name+".* FROM "+db.Name)
	s = open(t, db.Connection(newYork))
	explanation, err = s.Explain(t.Context(), queryOf(t, s, "v"))
	require.NoError(t, err, "a view that the server will not explain")
	require.NotEmpty(t, explanation.Statement)
}
