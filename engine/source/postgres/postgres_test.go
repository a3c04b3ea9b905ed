package postgres_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/postgres"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/pgtest"
)

const shanghai = "Asia/Shanghai"

func TestMain(m *testing.M) { pgtest.Main(m) }

// open returns a source that splits even small tables, and hardly waits between tries.
func open(t *testing.T, connection spec.Connection) *relational.Source {
	t.Helper()
	s, err := postgres.Open(t.Context(), connection)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	s.Backoff, s.MinRangeRows = time.Millisecond, 20
	return s
}

// selectFrom returns the query of a job that copies all that it may.
func selectFrom(t *testing.T, s *relational.Source, job spec.Source) (source.Source, source.Query, error) {
	t.Helper()
	selected, table, err := s.Select(t.Context(), source.Selection{Source: job})
	query := source.Query{Table: table, Hidden: plan.HiddenColumns(job, table), Where: job.Where}
	for _, c := range table.Columns {
		if !plan.IsHidden(job, c) {
			query.Columns = append(query.Columns, c.Name)
		}
	}
	return selected, query, err
}

func queryOf(t *testing.T, s *relational.Source, table string) source.Query {
	t.Helper()
	_, query, err := selectFrom(t, s, spec.Source{Table: table})
	require.NoError(t, err)
	return query
}

func sorted(parts ...[]string) []string { return slices.Sorted(slices.Values(slices.Concat(parts...))) }

func discard([]any) error { return nil }

func requireFault(t *testing.T, err error, kind fault.Kind, words string) {
	t.Helper()
	require.ErrorContains(t, err, words)
	require.Equal(t, kind, fault.From(err).Kind, err)
	require.NotContains(t, err.Error(), pgtest.Password)
}

func readCases(t *testing.T, file string, into any) {
	data, err := os.ReadFile("testdata/" + file)
	require.NoError(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(into))
}

func TestSourceSuite(t *testing.T) {
	db, tables := pgtest.NewDatabase(t), 0
	sourcetest.Run(t, func(t *testing.T, items []sourcetest.Item) (source.Source, spec.TableName) {
		tables++
		name := fmt.Sprintf("s%d.items", tables)
		var script strings.Builder
		fmt.Fprintf(&script, "CREATE SCHEMA s%d; CREATE TABLE %s (id bigint PRIMARY KEY, name text, made int);", tables, name)
		for _, item := range items {
			made := "NULL"
			if item.Made != nil {
				made = fmt.Sprint(*item.Made)
			}
			fmt.Fprintf(&script, "INSERT INTO %s VALUES (%d, $$%s$$, %s);", name, item.ID, item.Name, made)
		}
		db.Exec(t, script.String()+"CREATE INDEX ON "+name+" (made); ANALYZE "+name)
		return open(t, db.Connection(shanghai)), spec.TableName{Table: name}
	})
}

// Each type is read from a table and through a query. If it can be a key, ranges and key lookups are tested with it too.
func TestTypes(t *testing.T) {
	var cases []struct {
		Type, Shape, Since string
		Values, Read       []string
		NoKey              bool `yaml:"no_key"`
	}
	readCases(t, "types.yaml", &cases)
	db := pgtest.NewDatabase(t)
	db.Exec(t, `CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy'); CREATE TYPE person AS (name text, age int);
		CREATE DOMAIN cents AS numeric(8,2); CREATE DOMAIN price AS cents CHECK (VALUE >= 0);
		ALTER DATABASE `+db.Name+` SET DateStyle = 'German'; ALTER DATABASE `+db.Name+` SET extra_float_digits = -3;
		ALTER DATABASE `+db.Name+` SET IntervalStyle = 'sql_standard'; ALTER DATABASE `+db.Name+` SET bytea_output = 'escape'`)
	s := open(t, db.Connection(shanghai))
	s.MinRangeRows, s.MaxRangeRows = 1, 1
	for i, c := range cases {
		if !isAtLeast(t, db, c.Since) {
			continue
		}
		t.Run(c.Type, func(t *testing.T) {
			name, key := fmt.Sprint("t", i), " PRIMARY KEY"
			if c.NoKey {
				key = ""
			}
			values := plan.JoinEach(c.Values, ", ", func(value string) string { return "($v$" + value + "$v$)" })
			db.Exec(t, fmt.Sprintf("CREATE TABLE %[1]s (v %[2]s%[3]s); INSERT INTO %[1]s VALUES %[4]s; ANALYZE %[1]s", name, c.Type, key, values))
			if c.Read == nil {
				c.Read = c.Values
			}
			for _, job := range []spec.Source{{Table: name}, {Query: "SELECT v FROM " + name}} {
				selected, query, err := selectFrom(t, s, job)
				require.NoError(t, err)
				column := query.Table.Columns[0]
				require.Equal(t, c.Shape, strings.TrimSuffix(fmt.Sprintf("%s %d,%d", column.Kind, column.Precision, column.Scale), " 0,0"))
				parts := sourcetest.SplitLines(t, selected, query, 4)
				require.Equal(t, sorted(c.Read), sorted(parts...))
				if c.NoKey || job.Query != "" {
					continue
				}
				require.GreaterOrEqual(t, len(parts), len(c.Read))
				for _, value := range c.Read {
					query.KeyColumns, query.Keys = []string{"v"}, [][]string{{value}}
					require.Equal(t, []string{value}, sourcetest.Lines(t, selected, query, source.Range{}))
				}
			}
		})
	}
}

// isAtLeast reports whether the server has a major version or later, so that an older server can run the cases that it supports.
func isAtLeast(t *testing.T, db *pgtest.Database, major string) bool {
	return major == "" || db.Exec(t, "SELECT current_setting('server_version_num')::int >= "+major+"0000")[0] == "t"
}

func TestTheCatalog(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, `CREATE SCHEMA sales; CREATE SCHEMA "a.b"; CREATE TABLE "a.b"."c""d" ("x y" int); CREATE TABLE "e.f" (k int);
		CREATE TABLE sales."Orders" (gone int, region int NOT NULL, id int NOT NULL, note text, UNIQUE (note), UNIQUE (region, id));
		ALTER TABLE sales."Orders" DROP gone; CREATE INDEX partial ON sales."Orders" (id) WHERE id > 0;
		CREATE INDEX lowered ON sales."Orders" (id, lower(note));
		COMMENT ON TABLE sales."Orders" IS '订单'; COMMENT ON COLUMN sales."Orders".note IS '备注';
		CREATE VIEW v AS SELECT id FROM sales."Orders"; CREATE MATERIALIZED VIEW m AS SELECT 1 AS one; CREATE SEQUENCE counter;
		CREATE TABLE events (id int) PARTITION BY RANGE (id); CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (1000);
		INSERT INTO events SELECT generate_series(1, 500); ANALYZE events_1;
		CREATE TABLE some_columns (id int PRIMARY KEY, note text); CREATE TABLE locked (id int);
		REVOKE SELECT ON some_columns, locked FROM `+db.Name+`; GRANT SELECT (note) ON some_columns TO `+db.Name)
	s := open(t, db.Connection(shanghai))
	tables, err := s.Tables(t.Context(), "")
	require.NoError(t, err)
	names, err := s.Names(t.Context(), "")
	require.NoError(t, err)
	byName := map[string]plan.SourceTable{}
	for i, table := range tables {
		byName[table.Name.Table] = table
		require.Equal(t, names[i], table.Name)
		query := queryOf(t, s, table.Name.Table)
		require.Equal(t, table.Columns, query.Table.Columns)
		require.NoError(t, s.Read(t.Context(), query, source.Range{}, discard))
	}
	require.Equal(t, `["a.b"."c""d" "e.f" events m sales.Orders some_columns v]`, fmt.Sprint(names))

	orders := byName["sales.Orders"]
	require.Equal(t, []string{"订单", "备注"}, []string{orders.Comment, orders.Columns[2].Comment})
	require.Equal(t, []string{"region", "id"}, orders.Key, "a unique index that may hold NULL is no key")
	require.Equal(t, "[{Orders_note_key [note] true} {Orders_region_id_key [region id] true} {lowered [id] false}]",
		fmt.Sprint(orders.Indexes))
	require.Equal(t, []plan.Origin{{Table: "sales.Orders", Column: "id"}}, byName["v"].Columns[0].Origins)
	require.True(t, byName["m"].View)
	require.EqualValues(t, 500, byName["events"].Rows)
	require.Empty(t, byName["some_columns"].Key)
	require.Len(t, sourcetest.Lines(t, s, queryOf(t, s, "public.events_1"), source.Range{}), 500)

	for _, name := range []string{"Orders", "sales.orders", "counter", "pg_catalog.pg_stats", "pg_authid", "a\x00"} {
		_, err = s.Describe(t.Context(), spec.TableName{Table: name})
		requireFault(t, err, fault.NotFound, "no table named")
	}
	_, err = s.Describe(t.Context(), spec.TableName{Table: "locked"})
	requireFault(t, err, fault.Permission, `GRANT SELECT ON "public"."locked" TO "`+db.Name)
}

func TestShardsInTwoDatabasesShareOneConnection(t *testing.T) {
	first, second := pgtest.NewDatabase(t), pgtest.NewDatabase(t)
	first.Exec(t, "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)")
	second.Exec(t, "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (2); GRANT SELECT ON t TO "+first.Name)
	connection := first.Connection(shanghai)
	connection.MaxConnections = 1
	shards := []spec.TableName{{Table: "t"}, {Database: second.Name, Table: "t"}}
	job := spec.Source{Shards: shards, Where: "id > 0", Computed: map[string]string{"twice": "id * 2"}}
	s, query, err := selectFrom(t, open(t, connection), job)
	require.NoError(t, err)
	require.Equal(t, []string{"1|2", "2|4"}, sorted(sourcetest.SplitLines(t, s, query, 2)...))
}
