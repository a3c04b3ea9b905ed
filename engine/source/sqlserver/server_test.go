//go:build sqlserver

package sqlserver

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// scratch is a database and a login that are created for one test, on the server that MAXSYNC_TEST_SQLSERVER names.
type scratch struct {
	t          *testing.T
	admin      *sql.Conn
	connection spec.Connection
}

func newScratch(t *testing.T) *scratch {
	address, err := url.Parse(os.Getenv("MAXSYNC_TEST_SQLSERVER"))
	require.True(t, err == nil && address.Port() != "", "set MAXSYNC_TEST_SQLSERVER to sqlserver://sa:PASSWORD@HOST:1433")
	pool, err := sql.Open("sqlserver", address.String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = pool.Close() })
	s := &scratch{t: t}
	s.admin, err = pool.Conn(t.Context())
	require.NoError(t, err)
	name := "maxsync_test_" + strings.ToLower(rand.Text()[:8])
	port, _ := strconv.Atoi(address.Port())
	s.connection = spec.Connection{
		Name: name, Type: spec.SQLServer, Timezone: "UTC", Host: address.Hostname(), Port: port,
		User: name, Password: "a1-" + rand.Text(), Database: name,
	}
	s.exec("CREATE DATABASE "+name+" COLLATE SQL_Latin1_General_CP1_CI_AS",
		"CREATE LOGIN "+name+" WITH PASSWORD = '"+s.connection.Password+"'")
	t.Cleanup(func() {
		_ = s.admin.Close()
		_, err := pool.Exec(fmt.Sprintf(
			"USE master; ALTER DATABASE %[1]s SET SINGLE_USER WITH ROLLBACK IMMEDIATE; DROP DATABASE %[1]s; DROP LOGIN %[1]s", name))
		require.NoError(t, err)
	})
	// Run the GRANT that the connection test suggests. Every test here then proves that this grant is enough.
	steps := Test(t.Context(), s.connection).Steps
	require.Contains(t, steps[len(steps)-1].Statement, "GRANT")
	s.exec(steps[len(steps)-1].Statement)
	require.NoError(t, Test(t.Context(), s.connection).Err())
	return s
}

func (s *scratch) exec(batches ...string) {
	for _, batch := range batches {
		_, err := s.admin.ExecContext(s.t.Context(), batch)
		require.NoError(s.t, err, "%.300s", batch)
	}
}

func (s *scratch) open(rangeRows int64) *relational.Source {
	opened, err := Open(s.t.Context(), s.connection)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = opened.Close() })
	opened.MinRangeRows, opened.MaxRangeRows = rangeRows, rangeRows
	return opened
}

// read returns the rows of a source, with every column that the rules allow. It reads each row as a key range of its own.
func (s *scratch) read(job spec.Source, keys ...string) (lines []string, err error) {
	selected, table, err := s.open(1).Select(s.t.Context(), source.Selection{Source: job})
	if err != nil {
		return nil, err
	}
	query := source.Query{Table: table, Hidden: plan.HiddenColumns(job, table), Where: job.Where, KeyColumns: table.Key}
	for _, c := range table.Columns {
		if !plan.IsHidden(job, c) {
			query.Columns = append(query.Columns, c.Name)
		}
	}
	for _, key := range keys {
		query.Keys = append(query.Keys, []string{key})
	}
	ranges, err := selected.Split(s.t.Context(), query, 4)
	for i := 0; i < len(ranges) && err == nil; i++ {
		err = selected.Read(s.t.Context(), query, ranges[i], func(row []any) error {
			lines = append(lines, sourcetest.Line(row))
			return nil
		})
	}
	slices.Sort(lines)
	return lines, err
}

func TestSourceSuiteOnAServer(t *testing.T) {
	s, tables := newScratch(t), 0
	s.exec("CREATE SCHEMA sales")
	sourcetest.Run(t, func(_ *testing.T, items []sourcetest.Item) (source.Source, spec.TableName) {
		tables++
		name := fmt.Sprint("sales.items", tables)
		script := "CREATE TABLE " + name + " (id bigint PRIMARY KEY, name nvarchar(50), made int);"
		for _, item := range items {
			made := "NULL"
			if item.Made != nil {
				made = fmt.Sprint(*item.Made)
			}
			script += fmt.Sprintf("INSERT INTO %s VALUES (%d, %s, %s);", name, item.ID, quoteText(item.Name), made)
		}
		s.exec(script)
		return s.open(50), spec.TableName{Table: name}
	})
}

func TestTypesOnAServer(t *testing.T) {
	var cases []typeCase
	readCases(t, "types.yaml", &cases)
	s := newScratch(t)
	for i, c := range cases {
		if len(c.Values) == 0 {
			continue
		}
		name, key := fmt.Sprint("t", i), " PRIMARY KEY"
		if c.NoKey {
			key = ""
		}
		s.exec("CREATE TABLE "+name+" (v "+c.Type+key+")", "INSERT INTO "+name+" VALUES ("+strings.Join(c.Values, "), (")+")")
		for _, job := range []spec.Source{{Table: name}, {Query: "SELECT v FROM " + name}} {
			lines, err := s.read(job)
			require.NoError(t, err, c.Type)
			require.ElementsMatch(t, c.Read, lines, c.Type)
		}
		if !c.NoKey {
			lines, err := s.read(spec.Source{Table: name}, c.Read[0])
			require.NoError(t, err, c.Type)
			require.Equal(t, c.Read[:1], lines, c.Type)
		}
	}
}

func TestRulesAndSecurityOnAServer(t *testing.T) {
	s := newScratch(t)
	s.exec("CREATE TABLE users (id int PRIMARY KEY, phone varchar(20), head AS left(phone, 3))",
		"INSERT INTO users VALUES (1, '138'), (2, '139')",
		"CREATE VIEW renamed AS SELECT id, phone AS p, upper(phone) AS u FROM users")
	hidden := spec.ColumnPatterns{"users.phone"}
	for _, job := range []spec.Source{{Table: "users", Where: "id > 0"}, {Table: "dbo.renamed"}, {Query: "SELECT id FROM users"}} {
		job.Exclude = hidden
		lines, err := s.read(job)
		require.NoError(t, err)
		require.Equal(t, []string{"1", "2"}, lines)
	}
	_, err := s.read(spec.Source{Query: "SELECT id FROM renamed WHERE p > ''", Exclude: hidden})
	require.ErrorContains(t, err, "phone is excluded")

	s.exec("CREATE TABLE cards (id int, number varchar(20) MASKED WITH (FUNCTION = 'default()'))")
	_, err = s.read(spec.Source{Table: "cards"})
	require.ErrorContains(t, err, "masks values")
	_, err = s.read(spec.Source{Table: "cards", Exclude: spec.ColumnPatterns{"number"}})
	require.NoError(t, err)

	s.exec("CREATE FUNCTION first_only(@id int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS shown WHERE @id = 1",
		"CREATE SECURITY POLICY few ADD FILTER PREDICATE dbo.first_only(id) ON dbo.users")
	for _, table := range []string{"users", "renamed"} {
		_, err = s.read(spec.Source{Table: table})
		require.ErrorContains(t, err, "Row-level security")
		require.Equal(t, fault.Permission, fault.From(err).Kind)
	}
}
