package mysql_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

const (
	shanghai = "Asia/Shanghai"
	newYork  = "America/New_York"
)

func TestMain(m *testing.M) { mysqltest.Main(m) }

// open returns a source that splits even small tables, and hardly waits between tries.
func open(t *testing.T, connection spec.Connection) *mysql.Source {
	t.Helper()
	s, err := mysql.Open(t.Context(), connection)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	s.Backoff, s.MinRangeRows = time.Millisecond, 20
	return s
}

func describe(t *testing.T, s source.Source, table string) plan.SourceTable {
	t.Helper()
	shape, err := s.Describe(t.Context(), spec.TableName{Table: table})
	require.NoError(t, err)
	return shape
}

// queryOf reads the named columns, or all.
func queryOf(t *testing.T, s source.Source, table string, columns ...string) source.Query {
	t.Helper()
	query := source.Query{Table: describe(t, s, table), Columns: columns}
	for _, c := range query.Table.Columns {
		if len(columns) == 0 {
			query.Columns = append(query.Columns, c.Name)
		}
	}
	return query
}

// selectFrom returns the source and query of a job that copies every column that its rules allow.
func selectFrom(t *testing.T, connection spec.Connection, job spec.Source) (source.Source, source.Query) {
	t.Helper()
	s, table, err := open(t, connection).Select(t.Context(), source.Selection{Source: job})
	require.NoError(t, err)
	query := source.Query{Table: table, Hidden: plan.HiddenColumns(job, table), Where: job.Where}
	for _, c := range table.Columns {
		if !plan.IsHidden(job, c) {
			query.Columns = append(query.Columns, c.Name)
		}
	}
	return s, query
}

func jobLines(t *testing.T, connection spec.Connection, job spec.Source) []string {
	t.Helper()
	s, query := selectFrom(t, connection, job)
	return sorted(sourcetest.SplitLines(t, s, query, 1)...)
}

func lines(t *testing.T, s source.Source, query source.Query) []string {
	t.Helper()
	return sourcetest.Lines(t, s, query, source.Range{})
}

func sorted(parts ...[]string) []string { return slices.Sorted(slices.Values(slices.Concat(parts...))) }

func discard([]any) error { return nil }

func requireFault(t *testing.T, err error, kind fault.Kind, words string) {
	t.Helper()
	require.ErrorContains(t, err, words)
	require.Equal(t, kind, fault.From(err).Kind, err)
	require.NotContains(t, err.Error(), mysqltest.Password)
}

// logOf returns what the server is sent while do runs.
func logOf(t *testing.T, db *mysqltest.Database, do func()) string {
	t.Helper()
	logged, err := db.Server.LogQueries()
	require.NoError(t, err)
	defer db.Exec(t, "SET GLOBAL general_log = OFF")
	do()
	log, err := logged()
	require.NoError(t, err)
	return log
}

// setGlobal changes a server variable for one test.
func setGlobal(t *testing.T, db *mysqltest.Database, name, value string) {
	t.Helper()
	var before string
	require.NoError(t, db.DB.QueryRow("SELECT @@global."+name).Scan(&before))
	if before == "" || before[0] < '0' || before[0] > '9' {
		before = "'" + before + "'"
	}
	db.Exec(t, "SET GLOBAL "+name+" = "+value)
	t.Cleanup(func() { db.Exec(t, "SET GLOBAL "+name+" = "+before) })
}

func TestSourceSuite(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T, items []sourcetest.Item) (source.Source, spec.TableName) {
		db := mysqltest.NewDatabase(t)
		db.Exec(t, "CREATE TABLE items (id BIGINT PRIMARY KEY, name VARCHAR(50), made INT, KEY (made))")
		for _, item := range items {
			db.Exec(t, "INSERT INTO items VALUES (?, ?, ?)", item.ID, item.Name, item.Made)
		}
		return open(t, db.Connection(shanghai)), spec.TableName{Table: "items"}
	})
}
