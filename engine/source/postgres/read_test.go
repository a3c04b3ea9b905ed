package postgres_test

import (
	"context"
	"fmt"
	"net/netip"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/internal/sshtest"
)

func proxied(t *testing.T, db *pgtest.Database) (*faultproxy.TCP, spec.Connection) {
	connection := db.Connection(shanghai)
	proxy := faultproxy.NewTCP(connection.Host + ":" + strconv.Itoa(connection.Port))
	t.Cleanup(proxy.Close)
	connection.Port = int(netip.MustParseAddrPort(proxy.Addr()).Port())
	return proxy, connection
}

func TestAReadGoesOnAfterItsLastRow(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (a text, b timestamptz, pad text, PRIMARY KEY (a, b)); CREATE VIEW keyless AS SELECT * FROM t;
		INSERT INTO t SELECT chr(65 + n % 58), to_timestamp(n + 0.5), repeat('x', 1000) FROM generate_series(1, 20000) n`)
	proxy, connection := proxied(t, db)
	s := open(t, connection)
	query := queryOf(t, s, "t")
	want := sourcetest.Lines(t, s, query, source.Range{})
	for name, interrupt := range map[string]func(){
		"a cut":     func() { proxy.CutAll() },
		"a silence": func() { proxy.Stall() },
		// A standby ends a read in the same way, when the read holds up its replay.
		"a cancel": func() {
			db.Exec(t, "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE usename = '"+db.Name+"'")
		},
		"a shutdown": func() {
			db.Exec(t, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '"+db.Name+"'")
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got, logged []string
			s.ReadTimeout = time.Minute
			if name == "a silence" {
				s.ReadTimeout = 200 * time.Millisecond
			}
			query.Log = func(text i18n.Text) {
				logged = append(logged, text.String())
				proxy.Resume()
			}
			require.NoError(t, s.Read(t.Context(), query, source.Range{}, func(row []any) error {
				got = append(got, sourcetest.Line(row))
				if len(got) == 100 {
					interrupt()
				}
				return nil
			}))
			require.Contains(t, fmt.Sprint(logged), "goes on after")
			require.Equal(t, want, got)
		})
	}

	s.ReadTimeout = time.Minute
	query = queryOf(t, s, "keyless")
	proxy.CutAfter(100_000)
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Transient, "was cut")
	queryOf(t, s, "t")
	proxy.CutAll()
	queryOf(t, s, "t") // a dead pooled session must not cause an error
}

// The request to cancel must go through the bastion too.
func TestACancelledReadEndsOnTheServer(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, "CREATE VIEW slow AS SELECT pg_sleep(600)::text AS x")
	connection := db.Connection(shanghai)
	connection.SSH = sshtest.New(t, connection.Host+":"+strconv.Itoa(connection.Port)).Settings
	s := open(t, connection)
	query := queryOf(t, s, "slow")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- s.Read(ctx, query, source.Range{}, discard) }()
	sleeping := func(count string) func() bool {
		return func() bool {
			return db.Exec(t, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")[0] == count
		}
	}
	require.Eventually(t, sleeping("1"), time.Minute, 10*time.Millisecond)
	cancel()
	require.ErrorIs(t, <-ended, context.Canceled)
	require.Eventually(t, sleeping("0"), time.Minute, 10*time.Millisecond)
}

func TestRangesOutliveOldEstimatesAndARewrite(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id int PRIMARY KEY) WITH (autovacuum_enabled = off);
		INSERT INTO t SELECT generate_series(1, 100); ANALYZE t;
		INSERT INTO t SELECT generate_series(101, 50100); DELETE FROM t WHERE id BETWEEN 101 AND 40100`)
	s := open(t, db.Connection(shanghai))
	s.MinRangeRows = 1000
	want := sorted(db.Exec(t, "SELECT id FROM t"))
	require.Len(t, want, 10_100)
	require.Equal(t, want, sorted(sourcetest.SplitLines(t, s, queryOf(t, s, "t"), 4)...))

	db.Exec(t, "VACUUM t")
	query := queryOf(t, s, "t")
	ranges, err := s.Split(t.Context(), query, 4)
	require.NoError(t, err)
	require.Greater(t, len(ranges), 2)
	var got []string
	for i, part := range ranges {
		got = append(got, sourcetest.Lines(t, s, query, part)...)
		if i == 0 {
			db.Exec(t, "VACUUM FULL t")
		}
	}
	require.Equal(t, want, sorted(got))
}

func TestAChangedTableStopsARead(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (amount numeric(10,2))")
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t")
	db.Exec(t, "ALTER TABLE t ALTER amount TYPE numeric(12,4); INSERT INTO t VALUES (1.2399)")
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Conflict, "type of the column amount has changed")
	db.Exec(t, "ALTER TABLE t RENAME amount TO total")
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Invalid, "gone or has been renamed")
}

func TestExplainNamesTheIndexOrAdvisesOne(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, `CREATE SCHEMA sales; CREATE TABLE sales.t (id int PRIMARY KEY, at timestamptz);
		INSERT INTO sales.t SELECT n, to_timestamp(n) FROM generate_series(1, 5000) n; ANALYZE sales.t`)
	s := open(t, db.Connection("-03:30"))
	query := queryOf(t, s, "sales.t")
	query.Spans, query.Where = []plan.Span{{Column: "at", From: time.Unix(4990, 0)}}, "at < '1969-12-31 21:53:11'"
	explained, err := s.Explain(t.Context(), query)
	require.NoError(t, err)
	require.Empty(t, explained.Index)
	db.Exec(t, explained.Advice)
	explained, err = s.Explain(t.Context(), query)
	require.NoError(t, err)
	require.Equal(t, []string{"idx_sales_t_at", ""}, []string{explained.Index, explained.Advice})
	require.Equal(t, []string{"4990|1970-01-01T01:23:10Z"}, sorted(sourcetest.SplitLines(t, s, query, 4)...))
}

func TestReadingAllocatesNothingForARow(t *testing.T) {
	const rows = 20_000
	db := pgtest.NewDatabase(t)
	db.Exec(t, fmt.Sprintf(`CREATE TABLE t AS SELECT n AS id, md5(n::text) AS name, n / 7.0 AS amount, n / 7::float8 AS ratio,
		now() AS at, now()::timestamp AS wall FROM generate_series(1, %d) n; ALTER TABLE t ADD PRIMARY KEY (id)`, rows))
	connection := db.Connection(shanghai)
	connection.TLS = spec.TLSDisabled
	s := open(t, connection)
	query := queryOf(t, s, "t")
	allocations := testing.AllocsPerRun(1, func() { require.NoError(t, s.Read(t.Context(), query, source.Range{}, discard)) })
	require.Less(t, allocations, rows/20.0)
}
