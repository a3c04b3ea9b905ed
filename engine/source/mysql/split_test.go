package mysql_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

// keyCases describe tables with different kinds of key. Each has one row for each number n, with key values computed from n.
var keyCases = []struct {
	name, columns, values string
	only                  mysqltest.Flavor
	// whole is set if the table cannot be split into ranges, and keyless if it has no usable key.
	whole, keyless bool
}{
	{name: "dense", columns: "k INT PRIMARY KEY", values: "n + 100"},
	{name: "negative", columns: "k BIGINT PRIMARY KEY", values: "n - 9223372036854775807"},
	{name: "unsigned", columns: "k BIGINT UNSIGNED PRIMARY KEY", values: "18446744073709551615 - n"},
	{name: "across the sign bit", columns: "k BIGINT UNSIGNED PRIMARY KEY", values: "9223372036854775000 + CAST(n * 3 AS UNSIGNED)"},
	{name: "skewed", columns: "k BIGINT PRIMARY KEY", values: "IF(n = 1, 1700000000000000000, n)"},
	{name: "decimal", columns: "k DECIMAL(30,5) ZEROFILL PRIMARY KEY", values: "1000000000000000000000 + n * 0.00001"},
	{name: "composite", columns: "a INT, b VARCHAR(9), c INT, PRIMARY KEY (a, b, c)", values: "n % 2, ELT(1 + n % 3, 'x', 'Y', 'z'), n"},
	{name: "text without case", columns: "k VARCHAR(20) PRIMARY KEY", values: "CONCAT(ELT(1 + n % 6, 'apple', 'Mango', 'zebra', '1x', 'É', '🦊'), n)"},
	{
		name: "binary text", columns: "k VARCHAR(20) COLLATE utf8mb4_bin PRIMARY KEY",
		values: `CONCAT(ELT(1 + n % 4, 'a', 'B', '\\', ''''), n, ' \t')`,
	},
	{name: "gbk", columns: "k VARCHAR(20) CHARSET gbk PRIMARY KEY", values: "CONCAT(ELT(1 + n % 4, _gbk X'B0A1', _gbk X'955C', _gbk X'AAA1', _gbk 'q'), n)"},
	{name: "latin1", columns: "k CHAR(20) CHARSET latin1 PRIMARY KEY", values: "CONCAT(ELT(1 + n % 3, 'å', 'Z', 'b'), n)"},
	{name: "utf16", columns: "k VARCHAR(20) CHARSET utf16 PRIMARY KEY", values: "CONCAT(ELT(1 + n % 3, '字', 'Z', 'b'), n)"},
	{name: "binary", columns: "k BINARY(16) PRIMARY KEY", values: "UNHEX(MD5(n))"},
	{name: "enum", columns: "e ENUM('z','a','m'), k INT, PRIMARY KEY (e, k)", values: "1 + n % 3, n"},
	{name: "bit", columns: "k BIT(64) PRIMARY KEY", values: "CAST(n AS UNSIGNED) * 9000000000000000"},
	{name: "year", columns: "y YEAR, k INT, PRIMARY KEY (y, k)", values: "IF(n % 2, 0, 2000), n"},
	{name: "time", columns: "k TIME(3) PRIMARY KEY", values: "SEC_TO_TIME((n - 900) * 1000.5)"},
	{
		name: "zero dates", columns: "d DATE, k INT, PRIMARY KEY (d, k)",
		values: "ELT(1 + n % 3, '0000-00-00', '2023-04-00', '2024-01-01'), n",
	},
	{name: "repeated hour", columns: "k TIMESTAMP(6) NOT NULL DEFAULT 0 PRIMARY KEY", values: "FROM_UNIXTIME(1730610000 + n * 4.5)"},
	{name: "descending", columns: "k INT, PRIMARY KEY (k DESC)", values: "n * 7"},
	{name: "uuid", columns: "k UUID PRIMARY KEY", values: "CONCAT(LEFT(MD5(n), 12), '1abc8', RIGHT(MD5(n), 15))", only: mysqltest.MariaDB},
	{name: "unique index", columns: "k INT NOT NULL UNIQUE", values: "n * 5"},
	{name: "nulls", columns: "a INT, b INT, KEY (a, b)", values: "NULLIF(n % 3, 0), IF(n % 50, n, NULL)", whole: true, keyless: true},
	{name: "repeats", columns: "k INT, KEY (k)", values: "ELT(1 + n % 3, 3, 40, NULL)", whole: true, keyless: true},
	{name: "prefix", columns: "k TEXT, PRIMARY KEY (k(9))", values: "n", whole: true, keyless: true},
	{name: "float", columns: "k FLOAT PRIMARY KEY", values: "n / 7", whole: true, keyless: true},
	{name: "no index", columns: "k INT", values: "n", whole: true, keyless: true},
}

const keyRows = 1800

// eachKey runs a test on a table of each kind of key, whose last columns are n and some padding.
func eachKey(t *testing.T, db *mysqltest.Database, test func(t *testing.T, table string, at int)) {
	for i, c := range keyCases {
		if c.only != "" && c.only != db.Server.Flavor {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			table := fmt.Sprintf("t%d", i)
			db.Exec(t, fmt.Sprintf("CREATE TABLE %[1]s (%[2]s, n INT, pad TEXT); INSERT INTO %[1]s SELECT %[3]s, n, REPEAT('x', 100) FROM %[4]s; ANALYZE TABLE %[1]s",
				table, c.columns, c.values, mysqltest.Numbers(keyRows)))
			test(t, table, i)
		})
	}
}

func numbers(from, to int) []string {
	var all []string
	for n := from; n <= to; n++ {
		all = append(all, fmt.Sprint(n))
	}
	return sorted(all)
}

func requireComparable(t *testing.T, parts [][]string, readers int) {
	t.Helper()
	require.GreaterOrEqual(t, len(parts), readers)
	for _, part := range parts {
		require.LessOrEqual(t, len(part), 2*len(slices.Concat(parts...))/len(parts))
	}
}

func TestRangesHoldEachRowOnceForAnyKey(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	s := open(t, db.Connection(newYork))
	eachKey(t, db, func(t *testing.T, table string, at int) {
		parts := sourcetest.SplitLines(t, s, queryOf(t, s, table, "n"), 3)
		require.Equal(t, numbers(1, keyRows), sorted(parts...))
		if keyCases[at].whole {
			require.Len(t, parts, 1)
		} else {
			requireComparable(t, parts, 3)
		}
	})
}

func TestTinyTablesSplitRightWhenForced(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE buckets (k INT, KEY (k)); INSERT INTO buckets VALUES (3), (40), (NULL);
		CREATE TABLE twelve (k INT PRIMARY KEY); INSERT INTO twelve SELECT 100 + n FROM `+mysqltest.Numbers(12)+`;
		CREATE TABLE codes (k CHAR(2) PRIMARY KEY); INSERT INTO codes VALUES ('1x'), ('b2'), ('D7'), ('k9');
		CREATE TABLE emptied (k INT PRIMARY KEY); CREATE VIEW seen AS SELECT k FROM twelve`)
	s := open(t, db.Connection(shanghai))
	s.MinRangeRows = 1
	for table, want := range map[string][]string{
		"buckets": {"3", "40", "<null>"}, "twelve": numbers(101, 112), "codes": {"1x", "D7", "b2", "k9"},
		"emptied": nil, "seen": numbers(101, 112),
	} {
		query := queryOf(t, s, table)
		query.Table.Rows = 12
		require.Equal(t, want, sorted(sourcetest.SplitLines(t, s, query, 4)...), table)
	}
}

func TestASmallTableCostsOneStatement(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t")
	log := logOf(t, db, func() { require.Equal(t, [][]string{{"1", "2"}}, sourcetest.SplitLines(t, s, query, 8)) })
	require.Equal(t, 1, strings.Count(log, "Execute\t"), log)
	require.NotContains(t, log, "Query\tSELECT")
	require.NotContains(t, log, "EXPLAIN")
}

// rowsTouched counts the rows and index entries that the server reads while do runs.
func rowsTouched(t *testing.T, db *mysqltest.Database, do func()) int {
	count := func() (total int) {
		for _, name := range []string{"Handler_read_next", "Handler_read_prev", "Handler_read_rnd_next"} {
			var reads int
			require.NoError(t, db.DB.QueryRow("SHOW GLOBAL STATUS LIKE '"+name+"'").Scan(&name, &reads))
			total += reads
		}
		return total
	}
	first := count()
	before := count()
	do()
	return count() - before - (before - first) // subtract the rows that counting itself reads
}

func TestCostFollowsTheRowsThatAreWanted(t *testing.T) {
	const rows = 50_000
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id BIGINT PRIMARY KEY, made INT, changed INT, note CHAR(20), KEY (made), KEY (changed));
		INSERT INTO t SELECT n, n, n * 7919 % 50000, 'x' FROM `+mysqltest.Numbers(rows)+`; ANALYZE TABLE t`)
	s := open(t, db.Connection(shanghai))
	s.MinRangeRows = 100
	query := queryOf(t, s, "t", "id", "note")

	require.Less(t, rowsTouched(t, db, func() {
		ranges, err := s.Split(t.Context(), query, 4)
		require.NoError(t, err)
		require.Greater(t, len(ranges), 8)
	}), 1000, "a dense key is divided without reading it")

	for name, c := range map[string]struct {
		where       string
		spans       []plan.Span
		rows, parts int
	}{
		"a short span":  {spans: []plan.Span{{Column: "changed", From: int64(100), To: int64(120)}}, rows: 20, parts: 1},
		"a longer span": {spans: []plan.Span{{Column: "changed", From: int64(49_000)}}, rows: 1000, parts: 3},
		"two columns":   {spans: []plan.Span{{Column: "changed", From: int64(49_990)}, {Column: "made", To: int64(4)}}, rows: 13, parts: 1},
		"no rows":       {spans: []plan.Span{{Column: "changed", From: int64(rows)}}, parts: 1},
		"a filter":      {where: "changed < 20", rows: 20, parts: 1},
		"the key":       {where: "id > 49000 AND note = 'x'", rows: 1000, parts: 3},
	} {
		t.Run(name, func(t *testing.T) {
			query.Where, query.Spans = c.where, c.spans
			var parts [][]string
			touched := rowsTouched(t, db, func() { parts = sourcetest.SplitLines(t, s, query, 4) })
			require.Len(t, slices.Compact(sorted(parts...)), c.rows)
			require.Len(t, sorted(parts...), c.rows)
			require.GreaterOrEqual(t, len(parts), c.parts)
			require.Less(t, touched, 6*c.rows+500)
		})
	}

	t.Run("one far id does not skew the ranges", func(t *testing.T) {
		db.Exec(t, "INSERT INTO t (id) VALUES (1700000000000000000)")
		requireComparable(t, sourcetest.SplitLines(t, s, queryOf(t, s, "t", "id"), 4), 4)
	})
}

func TestRandomKeysAreDividedWithoutReadingThem(t *testing.T) {
	const rows = 12_000
	db := mysqltest.NewDatabase(t)
	s := open(t, db.Connection(shanghai))
	s.MinRangeRows = 2500
	for i, c := range []struct {
		column, value string
		random        bool
	}{
		{"CHAR(32)", "MD5(n)", true},
		{"VARCHAR(36) CHARSET latin1 COLLATE latin1_bin", "UPPER(INSERT(MD5(n), 9, 0, '-'))", true},
		{"CHAR(32) COLLATE utf8mb4_danish_ci", "MD5(n)", false}, // Danish sorts aa after z
		{"CHAR(32)", "IF(n % 20, CONCAT('7', LEFT(MD5(n), 31)), MD5(n))", false},
	} {
		table := fmt.Sprint("t", i)
		db.Exec(t, fmt.Sprintf("CREATE TABLE %[1]s (k %[2]s PRIMARY KEY, n INT); INSERT INTO %[1]s SELECT %[3]s, n FROM %[4]s ORDER BY 1",
			table, c.column, c.value, mysqltest.Numbers(rows)))
		query := queryOf(t, s, table, "n")
		query.Table.Rows, query.Table.Bytes = rows, 0
		var parts [][]string
		touched := rowsTouched(t, db, func() { parts = sourcetest.SplitLines(t, s, query, 4) })
		require.Equal(t, numbers(1, rows), sorted(parts...), c.column)
		requireComparable(t, parts, 4)
		if c.random {
			require.Less(t, touched, rows*5/4, c.column)
		}
	}
}

func TestRangesOutliveChangesToTheTable(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT NOT NULL, UNIQUE KEY by_k (k)); INSERT INTO t SELECT n FROM "+mysqltest.Numbers(200)+"; ANALYZE TABLE t")
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t")
	ranges, err := s.Split(t.Context(), query, 2)
	require.NoError(t, err)
	db.Exec(t, "INSERT INTO t VALUES (0), (201); ALTER TABLE t DROP INDEX by_k")

	var all []string
	for _, part := range ranges {
		all = append(all, sourcetest.Lines(t, open(t, db.Connection(shanghai)), query, part)...)
	}
	require.Equal(t, numbers(0, 201), sorted(all))
	require.ErrorContains(t, s.Read(t.Context(), query, source.Range{Bounds: "{"}, discard), "damaged")
}

func TestAHiddenKeyIsNeverNamed(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id_card INT PRIMARY KEY, phone INT NOT NULL UNIQUE, n INT, KEY a (n, phone));
		INSERT INTO t SELECT n, n, n FROM `+mysqltest.Numbers(300)+"; ANALYZE TABLE t")
	connection := db.Connection(shanghai)
	connection.Protect = []string{"T.ID_*"}
	log := logOf(t, db, func() {
		s := open(t, connection)
		query := queryOf(t, s, "t", "n")
		query.Hidden = []string{"Phone"}
		parts := sourcetest.SplitLines(t, s, query, 3)
		require.Equal(t, numbers(1, 300), sorted(parts...))
		require.Len(t, parts, 1)
		_, err := s.Sample(t.Context(), query, 4)
		require.NoError(t, err)
		_, err = s.Explain(t.Context(), query)
		require.NoError(t, err)
	})
	require.NotContains(t, log, "id_card")
	require.NotContains(t, log, "phone")
}
