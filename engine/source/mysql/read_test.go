package mysql_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

const deadline = time.Minute

func throughProxy(t *testing.T, db *mysqltest.Database) (*faultproxy.TCP, spec.Connection) {
	proxy := faultproxy.NewTCP(db.Server.Addr())
	t.Cleanup(proxy.Close)
	connection := db.Connection(newYork)
	connection.Port = int(netip.MustParseAddrPort(proxy.Addr()).Port())
	return proxy, connection
}

func TestACutReadGoesOnAfterItsLastRow(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	proxy, connection := throughProxy(t, db)
	s := open(t, connection)
	eachKey(t, db, func(t *testing.T, table string, at int) {
		query := queryOf(t, s, table, "n", "pad")
		var notices []string
		query.Log = func(text i18n.Text) { notices = append(notices, text.String()) }
		var got []string
		cuts := proxy.Cuts()
		proxy.CutAfter(100_000)
		err := s.Read(t.Context(), query, source.Range{}, func(row []any) error {
			got = append(got, sourcetest.Line(row[:1]))
			return nil
		})
		require.Equal(t, cuts+1, proxy.Cuts())
		if keyCases[at].keyless {
			requireFault(t, err, fault.Transient, "was cut")
			return
		}
		require.NoError(t, err)
		require.Equal(t, numbers(1, keyRows), sorted(got))
		require.Len(t, notices, 1)
	})
}

func TestAReadGivesUpOnAServerThatStaysAway(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT PRIMARY KEY)")
	proxy, connection := throughProxy(t, db)
	s := open(t, connection)
	query := queryOf(t, s, "t")
	retries := 0
	query.Log = func(i18n.Text) { retries++ }
	proxy.Close()
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Network, "Nothing answers")
	require.Equal(t, 5, retries)
}

// lock keeps every reader of the table t waiting until the returned function is called.
func lock(t *testing.T, db *mysqltest.Database) (unlock func()) {
	holder, err := db.DB.Conn(t.Context())
	require.NoError(t, err)
	_, err = holder.ExecContext(t.Context(), "LOCK TABLES t WRITE")
	require.NoError(t, err)
	return func() {
		_, _ = holder.ExecContext(context.Background(), "UNLOCK TABLES")
		_ = holder.Close()
	}
}

func TestSilenceIsNoticed(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT PRIMARY KEY); INSERT INTO t VALUES (1)")
	query := queryOf(t, open(t, db.Connection(shanghai)), "t")
	s := open(t, db.Connection(shanghai))
	s.ReadTimeout = 300 * time.Millisecond
	unlock := lock(t, db)
	defer unlock()
	var notices []string
	query.Log = func(text i18n.Text) {
		notices = append(notices, text.String())
		unlock()
	}
	require.Equal(t, []string{"1"}, lines(t, s, query))
	require.Contains(t, notices[0], "sent nothing")
}

func running(t *testing.T, db *mysqltest.Database, condition string) (count int) {
	require.NoError(t, db.DB.QueryRow("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = ? AND "+condition, db.Name).Scan(&count))
	return count
}

func TestCancelStopsTheQueryOnTheServer(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT); INSERT INTO t SELECT n FROM "+mysqltest.Numbers(1000)+
		"; CREATE VIEW endless AS SELECT SUM(a.k * b.k * c.k * d.k) total FROM t a, t b, t c, t d")
	connection := db.Connection(shanghai)
	connection.MaxConnections = 1
	s := open(t, connection)
	query := queryOf(t, s, "endless")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() { done <- s.Read(ctx, query, source.Range{}, discard) }()

	require.Eventually(t, func() bool { return running(t, db, "COMMAND = 'Execute'") == 1 }, deadline, 10*time.Millisecond)
	cancel()
	require.Equal(t, context.Canceled, <-done)
	require.Eventually(t, func() bool { return running(t, db, "COMMAND = 'Execute'") == 0 }, deadline, 10*time.Millisecond)
}

func TestAReadGoesOnAfterTheServerEndsItsQuery(t *testing.T) {
	const rows = 3000
	db := mysqltest.NewDatabase(t)
	// The result is larger than the sockets' buffers, so the query is still running at the first row.
	db.Exec(t, "CREATE TABLE t (n INT PRIMARY KEY, pad TEXT AS (REPEAT('x', 20000))); INSERT INTO t (n) SELECT n FROM "+mysqltest.Numbers(rows))
	for _, kill := range []string{"KILL QUERY", "KILL CONNECTION"} {
		s := open(t, db.Connection(shanghai))
		query := queryOf(t, s, "t")
		retries := 0
		query.Log = func(i18n.Text) { retries++ }
		var got []string
		require.NoError(t, s.Read(t.Context(), query, source.Range{}, func(row []any) error {
			got = append(got, sourcetest.Line(row[:1]))
			if len(got) == 1 {
				var id int
				require.NoError(t, db.DB.QueryRow("SELECT MAX(ID) FROM information_schema.PROCESSLIST WHERE USER = ?", db.Name).Scan(&id))
				db.Exec(t, fmt.Sprintf("%s %d", kill, id))
			}
			return nil
		}))
		require.Equal(t, numbers(1, rows), sorted(got), kill)
		require.Equal(t, 1, retries, kill)
	}
}

func TestSessionsAreReadOnlyAndPatient(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (k INT);
		CREATE FUNCTION writes() RETURNS INT BEGIN INSERT INTO t VALUES (1); RETURN 1; END;
		CREATE FUNCTION timeout() RETURNS INT RETURN @@session.net_write_timeout;
		CREATE VIEW writing AS SELECT writes() a; CREATE VIEW waiting AS SELECT timeout() a;
		GRANT EXECUTE ON `+db.Name+".* TO "+db.Name)
	setGlobal(t, db, "net_write_timeout", "2")
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "waiting")
	require.Equal(t, []string{"3600"}, lines(t, s, query))
	query.Table.Name.Table = "writing"
	require.ErrorContains(t, s.Read(t.Context(), query, source.Range{}, discard), "READ ONLY")
}

func TestConnectionsAreCapped(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT); INSERT INTO t VALUES (1); ALTER USER "+db.Name+" WITH MAX_USER_CONNECTIONS 2")
	connection := db.Connection(shanghai)
	connection.MaxConnections = 2
	s := open(t, connection)
	query := queryOf(t, s, "t")
	var retries atomic.Int64
	query.Log = func(i18n.Text) { retries.Add(1) }
	var group errgroup.Group
	for range 30 {
		group.Go(func() error { return s.Read(t.Context(), query, source.Range{}, discard) })
	}
	require.NoError(t, group.Wait())
	require.Zero(t, retries.Load())
}

func TestManyKeysGoInBatchesAndGiveEachRowOnce(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (a VARCHAR(9), b BIGINT, n INT, PRIMARY KEY (a, b)); INSERT INTO t SELECT 'x', 9007199254740992 + n, n FROM "+mysqltest.Numbers(3000))
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t", "n")
	query.KeyColumns = []string{"a", "b"}
	for _, letter := range []string{"x", "X"} {
		for n := 2; n <= 1500; n++ {
			query.Keys = append(query.Keys, []string{letter, fmt.Sprint(9007199254740992 + n)})
		}
	}
	log := logOf(t, db, func() { require.Equal(t, numbers(2, 1500), sorted(lines(t, s, query))) })
	require.Equal(t, 3, strings.Count(log, "Execute\t"))

	query.Keys = [][]string{{"x", "1 OR 1"}}
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Invalid, "holds numbers")
}

func TestLargeJSONIsReadThroughAnotherIndex(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, made INT, doc JSON, KEY (made));"+
		"INSERT INTO t SELECT n, -n, JSON_ARRAY(REPEAT('x', IF(n < 3, 2000000, 1))) FROM "+mysqltest.Numbers(500)+"; ANALYZE TABLE t")
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t")
	query.Table.Bytes, query.Spans = 0, []plan.Span{{Column: "made", From: int64(-3)}}
	require.Len(t, sorted(sourcetest.SplitLines(t, s, query, 2)...), 3)
}

func TestSpansOfTimes(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, day DATE NOT NULL, unix VARCHAR(20), KEY (at));
		INSERT INTO t VALUES (1, '2024-11-03 05:30:00', 0, '999'), (2, '2024-11-03 06:30:00', '2024-11-03', '1000'),
			(3, 0, '2024-11-04', ''), (4, NULL, 0, NULL)`)
	s := open(t, db.Connection(newYork))
	query := queryOf(t, s, "t", "id")
	for _, c := range []struct {
		want string
		span plan.Span
	}{
		{"1", plan.Span{Column: "at", From: instant("2024-11-03T05:00:00Z"), To: instant("2024-11-03T06:30:00Z")}},
		{"2", plan.Span{Column: "at", From: instant("2024-11-03T06:00:00Z"), To: instant("9999-01-01T00:00:00Z")}},
		{"3", plan.Span{Column: "at", To: instant("1971-01-01T00:00:00Z")}},
		{"3", plan.Span{Column: "at", To: instant("1900-01-01T00:00:00Z")}},
		{"1 2", plan.Span{Column: "at", From: instant("1900-01-01T00:00:00Z")}},
		{"", plan.Span{Column: "at", From: instant("2200-01-01T00:00:00Z")}},
		{"1 2 3", plan.Span{Column: "at", To: instant("2200-01-01T00:00:00Z")}},
		{"4", plan.Span{Column: "at", Null: true}},
		{"", plan.Span{Column: "day", Null: true}},
		{"1 2 4", plan.Span{Column: "day", To: "2024-11-04"}},
		{"1 3", plan.Span{Column: "unix", To: int64(1000)}},
	} {
		query.Spans = []plan.Span{c.span}
		require.Equal(t, c.want, strings.Join(lines(t, s, query), " "), "%+v", c.span)
	}
}

func TestASampleComesFromBothEnds(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT PRIMARY KEY, n INT); INSERT INTO t SELECT n, n FROM "+mysqltest.Numbers(100))
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t", "n")
	query.Where = "n <> 100"
	rows, err := s.Sample(t.Context(), query, 3)
	require.NoError(t, err)
	require.Equal(t, [][]any{{int64(1)}, {int64(2)}, {int64(99)}}, rows)
}

func TestAChangedTableIsNeverMisread(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (n INT); INSERT INTO t VALUES (1)")
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t")
	db.Exec(t, "ALTER TABLE t MODIFY n DECIMAL(5,2); UPDATE t SET n = 1.5")
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Conflict, "has changed")
	db.Exec(t, "ALTER TABLE t CHANGE n m INT")
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.Invalid, "is gone")
	db.Exec(t, "DROP TABLE t")
	requireFault(t, s.Read(t.Context(), query, source.Range{}, discard), fault.NotFound, "no table")
}

func TestAReadStopsAtAColumnWhoseTypeHasChanged(t *testing.T) {
	for _, c := range []struct{ before, after, value string }{
		{"DECIMAL(10,2)", "DECIMAL(12,4)", "1.2399"},
		{"DECIMAL(10,2)", "DECIMAL(12,2)", "1234567890.12"},
		{"VARCHAR(10)", "VARBINARY(10)", "X'ff'"},
		{"DATETIME", "DATETIME(3)", "'2024-03-10 01:02:03.456'"},
		{"DATETIME", "TIMESTAMP NULL", "'2024-03-10 01:02:03'"},
		{"FLOAT", "DOUBLE", "0.5"},
	} {
		db := mysqltest.NewDatabase(t)
		db.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, c "+c.before+"); CREATE VIEW v AS SELECT * FROM t")
		connection := db.Connection(shanghai)
		connection.MaxConnections = 1
		var reads []func() error
		jobs := []spec.Source{
			{Table: "t"}, {Table: "v"}, {Query: "SELECT id, c FROM t"}, {Shards: []spec.TableName{{Table: "t"}}, ShardColumn: "shard"},
		}
		for _, job := range jobs {
			s, query := selectFrom(t, connection, job)
			reads = append(reads, func() error {
				return s.Read(t.Context(), query, source.Range{}, func([]any) error { return errors.New("a row was read") })
			}, func() error {
				_, err := s.Sample(t.Context(), query, 5)
				return err
			})
		}
		db.Exec(t, "ALTER TABLE t MODIFY c "+c.after+"; INSERT INTO t VALUES (1, "+c.value+")")
		for _, read := range reads {
			requireFault(t, read(), fault.Conflict, "has changed")
		}
	}
}

func TestIntegerKeysThatLieCloseAreScanned(t *testing.T) {
	const rows = 40_000
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (id BIGINT PRIMARY KEY, plain INT UNSIGNED); INSERT INTO t SELECT n, n FROM "+mysqltest.Numbers(rows))
	proxy, connection := throughProxy(t, db)
	s := open(t, connection)
	query := queryOf(t, s, "t")
	query.Keys = [][]string{{"-9223372036854775808"}, {"9223372036854775807"}, {"3"}, {"003"}}
	var want []string
	for n := rows; n > 0; n-- {
		if n%97 == 0 || (n < 20_000 && n%3 == 0) {
			query.Keys, want = append(query.Keys, []string{fmt.Sprint(n)}), append(want, sourcetest.Line([]any{int64(n), int64(n)}))
		}
	}
	query.KeyColumns = []string{"id"}
	log := logOf(t, db, func() { require.Equal(t, sorted(want), sorted(lines(t, s, query))) })
	require.Equal(t, 2, strings.Count(log, "Execute\t"), "one run, and one batch of the rest")

	proxy.CutAfter(100_000)
	parts := sourcetest.SplitLines(t, s, query, 3)
	require.Equal(t, sorted(want), sorted(parts...))
	require.Len(t, parts, 3)
	require.EqualValues(t, 1, proxy.Cuts())

	query.KeyColumns = []string{"plain"}
	touched := rowsTouched(t, db, func() { require.Equal(t, sorted(want), sorted(sourcetest.SplitLines(t, s, query, 3)...)) })
	require.Less(t, touched, rows*3/2, "a key with no index costs one scan")
}

func TestRowsAreReadWithoutAllocating(t *testing.T) {
	const rows = 20_000
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id BIGINT PRIMARY KEY, name VARCHAR(9), price DECIMAL(9,2), d DOUBLE,
			made DATETIME(3), at TIMESTAMP NULL, took TIME);
		INSERT INTO t SELECT n, n, n, n, NOW(), NOW(), 100 FROM `+mysqltest.Numbers(rows))
	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "t")
	allocations := testing.AllocsPerRun(1, func() { require.NoError(t, s.Read(t.Context(), query, source.Range{}, discard)) })
	require.Less(t, allocations, rows/10.0)
}
