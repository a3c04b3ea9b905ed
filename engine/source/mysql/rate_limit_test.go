package mysql_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

func TestARateLimitedReadKeepsNoAlterWaiting(t *testing.T) {
	const rows = 1500
	for name, key := range map[string]string{"with a key": "PRIMARY KEY", "with none": ""} {
		t.Run(name, func(t *testing.T) {
			db := mysqltest.NewDatabase(t)
			// The result is larger than the sockets' buffers, so a query that streamed it would still be running at the first rows.
			db.Exec(t, "CREATE TABLE t (n INT "+key+", pad TEXT AS (REPEAT('x', 20000))); INSERT INTO t (n) SELECT n FROM "+mysqltest.Numbers(rows))
			proxy, connection := throughProxy(t, db)
			s := open(t, connection)
			query := queryOf(t, s, "t")
			query.RateLimit, query.SpoolDir = 1000, t.TempDir()
			proxy.CutAfter(100_000)
			var got []string
			require.NoError(t, s.Read(t.Context(), query, source.Range{}, func(row []any) error {
				got = append(got, sourcetest.Line(row[:1]))
				if len(got) == 20 {
					db.Exec(t, "SET lock_wait_timeout = 3; ALTER TABLE t COMMENT 'altered'")
				}
				return nil
			}))
			require.Equal(t, numbers(1, rows), sorted(got))
			require.EqualValues(t, 1, proxy.Cuts())
		})
	}
}

func TestARateLimitedReadAsksForASecondsRowsAtATime(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (n INT PRIMARY KEY, f FLOAT, d DOUBLE, at TIMESTAMP(6) NULL, name VARCHAR(9), huge BIGINT UNSIGNED);
		INSERT INTO t SELECT n, n / 7, -n / 7e0, FROM_UNIXTIME(n * 1000.25), ELT(n % 3, '', '名'), ~n FROM `+mysqltest.Numbers(1000))
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t")
	want := lines(t, s, query)
	query.RateLimit = 300
	log := logOf(t, db, func() { require.Equal(t, want, lines(t, s, query)) })
	require.Equal(t, 4, strings.Count(log, "Execute\t"))

	query.KeyColumns = []string{"n"}
	for n := 1; n <= 600; n++ {
		query.Keys = append(query.Keys, []string{fmt.Sprint(n)})
	}
	require.Equal(t, want[:600], lines(t, s, query))

	query.SpoolDir = t.TempDir() + "/missing"
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Transient, "temporary file")
}
