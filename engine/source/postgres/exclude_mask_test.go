package postgres_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/pgtest"
)

func TestJobsAreHeldToTheRules(t *testing.T) {
	var file struct {
		Schema map[string]string
		Cases  map[string]struct {
			Job            spec.Source `yaml:",inline"`
			Protect, Trust spec.ColumnPatterns
			Since          string
			// Gives is the columns and then the rows.
			Gives []string
			Fails string
		}
	}
	readCases(t, "rules.yaml", &file)
	db := pgtest.NewDatabase(t)
	for _, since := range []string{"10", "12"} {
		if isAtLeast(t, db, since) {
			db.Exec(t, file.Schema[since])
		}
	}
	for name, c := range file.Cases {
		if !isAtLeast(t, db, c.Since) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			connection := db.Connection(shanghai)
			connection.Protect, connection.Trust, connection.TLS = c.Protect, c.Trust, spec.TLSDisabled
			s, query, err := selectFrom(t, open(t, connection), c.Job)
			got := []string{strings.Join(query.Columns, "|")}
			if err == nil {
				err = s.Read(t.Context(), query, source.Range{}, func(row []any) error {
					got = append(got, sourcetest.Line(row))
					return nil
				})
			}
			if c.Fails != "" {
				require.ErrorContains(t, err, c.Fails)
				require.NotContains(t, err.Error(), "SECRET")
				require.NotEqual(t, fault.Internal, fault.From(err).Kind)
				return
			}
			require.NoError(t, err)
			require.Equal(t, c.Gives, append(got[:1], sorted(got[1:])...))
		})
	}
	require.Equal(t, []string{"2"}, db.Exec(t, "SELECT count(*) FROM users"))
}

func TestHiddenOrMaskedRowsStopARead(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 10); CREATE TABLE other (id int);
		CREATE VIEW v AS SELECT * FROM t; ALTER VIEW v OWNER TO `+db.Name)
	s := open(t, db.Connection(shanghai))
	direct, throughView, filtered := queryOf(t, s, "t"), queryOf(t, s, "v"), queryOf(t, s, "other")
	filtered.Where = "id IN (SELECT id FROM t)"
	db.Exec(t, "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t USING (id <= 3)")
	var err error
	for _, query := range []source.Query{throughView, filtered, direct} {
		_, err = s.Explain(t.Context(), query)
		requireFault(t, err, fault.Permission, "Row-level security")
		err = s.Read(t.Context(), query, source.Range{}, discard)
		requireFault(t, err, fault.Permission, "Row-level security")
	}
	require.Contains(t, steps(t, db.Connection("UTC"))["Permission"].Result.String(), "a copy of t,")
	_, fix, _ := strings.Cut(fault.From(err).Fix.String(), ": ")
	db.Exec(t, fix)
	require.Len(t, sourcetest.Lines(t, s, direct, source.Range{}), 10)

	// This is the row that PostgreSQL Anonymizer's SECURITY LABEL adds.
	db.Exec(t, "INSERT INTO pg_shseclabel VALUES ('"+db.Name+"'::regrole, 'pg_authid'::regclass, 'anon', 'MASKED')")
	err = open(t, db.Connection(shanghai)).Read(t.Context(), direct, source.Range{}, discard)
	requireFault(t, err, fault.Permission, "masks values")
}
