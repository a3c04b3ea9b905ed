package mysql_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

const unionTable = `CREATE TABLE t (small INT, big BIGINT, huge BIGINT UNSIGNED, f FLOAT, d DOUBLE, price DECIMAL(6,3), wide DECIMAL(65,0),
	fine DECIMAL(40,30), word VARCHAR(5), line VARCHAR(50), gbk VARCHAR(5) CHARSET gbk, doc JSON, choice ENUM('x'),
	bits BIT(8), year YEAR,
	day DATE, wall DATETIME, micro DATETIME(6), at TIMESTAMP NULL, hour TIME, tick TIME(3),
	two BINARY(2), four BINARY(4), filled INT(5) ZEROFILL,
		plus INT UNSIGNED, minus INT, fee DECIMAL(6,3) UNSIGNED, loss DECIMAL(6,3));
	INSERT INTO t VALUES (16777217, 9007199254740993, 18446744073709551615, 1.1, 0.1e0 + 0.2e0, 2.125, REPEAT('9', 65),
		0.5, '007', '😀 ', '中', '[1]', 'x', 65, 2024,
		'2024-03-10', '2024-03-10 01:02:03', '2024-03-10 01:02:03.000004', '2024-07-01 12:00:00', '01:02:03', '01:02:03.5', 'ab', 'abcd', 7,
		4000000000, -5, 1.5, -1.5)`

func TestJoinedQueriesGiveTheValuesOfEachOrAreRefused(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, unionTable)
	connection := db.Connection(newYork)
	read := func(t *testing.T, query string) []string { return jobLines(t, connection, spec.Source{Query: query}) }
	mustWork := []string{
		"small big", "big huge", "word line", "gbk line", "NULL big", "f NULL", "NULL two", "NULL NULL", "NULL at",
		"small price", "price fine", "wide fine",
		"big word", "price word", "day wall", "wall micro", "hour tick", "two four", "at at", "small d",
		"choice small", "doc word", "bits bits", "year small", "day word",
		"0 d", "0 price", "plus minus", "huge minus", "NULL huge", "fee loss", "fee minus",
	}
	fields := strings.Fields("NULL 0 '😀' filled minus small big huge f d price wide fine word line gbk doc choice bits year day wall micro at hour tick two four")
	alone := map[string][]string{}
	for _, field := range append(fields, "plus", "fee", "loss") {
		alone[field] = read(t, "SELECT "+field+" FROM t")
	}
	joined := func(a, b string) string { return "(SELECT " + a + " AS v FROM t) UNION ALL (SELECT " + b + " FROM t)" }
	check := func(t *testing.T, a, b string) {
		require.Equal(t, sorted(alone[a], alone[b]), read(t, joined(a, b)))
	}
	for _, pair := range mustWork {
		a, b, _ := strings.Cut(pair, " ")
		t.Run(pair, func(t *testing.T) { check(t, a, b) })
	}
	s := open(t, connection)
	for i, a := range fields {
		for _, b := range fields[i:] {
			t.Run(a+" beside "+b, func(t *testing.T) {
				_, _, err := s.Select(t.Context(), source.Selection{Source: spec.Source{Query: joined(a, b)}})
				if err == nil {
					check(t, a, b)
				} else if !strings.Contains(err.Error(), "Illegal mix of collations") {
					require.ErrorContains(t, err, "The column v is")
				}
			})
		}
	}
	t.Run("queries with clauses of their own", func(t *testing.T) {
		if db.Server.Flavor == mysqltest.MySQL57 { // 5.7 has no WITH, and no UNION inside parentheses
			require.Equal(t, []string{"2.125", "3"}, read(t, "(SELECT price FROM t) UNION ALL (SELECT 3 FROM t ORDER BY small LIMIT 1)"))
			return
		}
		require.Equal(t, []string{"10", "2.125", "3"}, read(t, `(SELECT 9 AS text_1 UNION SELECT 10 ORDER BY 1 DESC LIMIT 1)
		UNION ALL (SELECT * FROM (WITH p AS (SELECT price FROM t) SELECT * FROM p) x)
		UNION ALL (SELECT 3 FROM t ORDER BY small LIMIT 1)`))
	})
}
