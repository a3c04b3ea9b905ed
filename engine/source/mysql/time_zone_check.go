package mysql

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
)

// checksumTimeoutFactor multiplies the read timeout for a checksum query, which sends nothing until it has read every row.
const checksumTimeoutFactor = 12

// checkTimes refuses a query whose values would be wrong because the session has a fixed offset. tail is "" or a LIMIT clause.
func (s *Source) checkTimes(ctx context.Context, q *selection, tail string) error {
	zoned, dependsOnZone := s.zones.zoned[q.Table.Name]
	if !dependsOnZone || zoned.clock != nil {
		return nil
	}
	digest, err := s.zones.digester(ctx, q.columns, zoned.inputs, tail != "")
	if err != nil {
		return q.explain(ctx, err)
	}
	wrong, err := s.offsetDependent(ctx, q, digest, tail)
	if err != nil || len(wrong) == 0 {
		return q.explain(ctx, err)
	}
	problem := fault.New(fault.Invalid, "MySQL works out %s of %s from a time, and would do so at %s even where %s has another offset, as in summer.",
		plan.ListNames(wrong), q.Table.Name, q.scope.clock.session, q.scope.clock.zone)
	if zoned.needsInstants {
		return problem.WithFix("A session that reads a TIMESTAMP exactly cannot follow the zone. Exclude what MySQL works out, and have the job's computed columns or query work it out instead.")
	}
	return problem.WithFix("The server lacks that zone. Ask the database's administrator to load its zone tables (mysql_tzinfo_to_sql), or have the job's computed columns or query work the times out.")
}

// offsetDependent lists the columns whose checksums change when the session uses another of the zone's offsets.
func (s *Source) offsetDependent(ctx context.Context, q *selection, digest func(column) string, tail string) ([]string, error) {
	if !slices.ContainsFunc(q.columns, func(c column) bool { return digest(c) != "NULL" }) {
		return nil, nil
	}
	var checks []statement
	for _, clock := range append([]*clock{q.scope.clock}, q.scope.clock.offsetClocks()...) {
		other, err := s.rewrittenFor(ctx, q, clock)
		if err != nil {
			return nil, err
		}
		check, err := other.checksums(digest, tail)
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	var wrong []string
	err := s.client.withSession(ctx, checksumTimeoutFactor*s.ReadTimeout, func(c *session) error {
		defer func() { _ = c.Close() }() // this also ends the session's snapshot transaction
		differs, err := c.differences(ctx, checks[0], checks[1:])
		for _, at := range differs {
			wrong = append(wrong, q.columns[at].Name)
		}
		return err
	})
	return wrong, err
}

// digester returns a function that gives the SQL expression to checksum for a column, or "NULL" to skip the column.
//
// If the zone's offset no longer changes, as in China, only dates from the years in which it did are compared. A value that is
// not a date is compared if its inputs hold a time from those years. With glance set, that slow search of the inputs is skipped.
func (z zones) digester(ctx context.Context, columns []column, inputs []timeInput, glance bool) (func(column) string, error) {
	var err error
	first, last, past := z.clock.shiftedDays(time.Now())
	fromBefore, beside := false, z.clock.shiftedInstants(columns)
	if past && !glance && slices.ContainsFunc(columns, func(c column) bool { return !c.Kind.IsTime() }) {
		fromBefore, err = z.holdShiftedTimes(ctx, inputs)
	}
	return func(c column) string {
		var when []string
		switch {
		case !past && c.Kind == plan.Instant:
			return "UNIX_TIMESTAMP(" + c.quoted() + ")"
		case !past, fromBefore && !c.Kind.IsTime():
			return c.selected()
		case c.Kind == plan.Date, c.Kind == plan.WallClock, c.Kind == plan.Text:
			when = append(when, fmt.Sprintf("LEFT(%s, 10) BETWEEN '%s' AND '%s'", c.quoted(), first, last))
		}
		if c.Opaque && !c.Kind.IsTime() {
			when = append(when, beside...)
		}
		if len(when) == 0 {
			return "NULL"
		}
		return fmt.Sprintf("IF(%s, %s, NULL)", strings.Join(when, " OR "), c.quoted())
	}, err
}

// rewrittenFor returns the selection with the job's filter, query and computed columns rewritten for a session at another offset.
func (s *Source) rewrittenFor(ctx context.Context, q *selection, at *clock) (*selection, error) {
	if at == q.scope.clock {
		return q, nil
	}
	other := s.forJob(s.job.Selection, s.job.computed)
	other.zones.clock = at
	if other.job.Query != "" {
		if _, err := other.describeQuery(ctx); err != nil {
			return nil, err
		}
	}
	return other.selection(q.Query)
}

// checksums builds a statement that returns one row, with a checksum for each column.
func (q *selection) checksums(digest func(column) string, tail string) (statement, error) {
	var fields, sums []string
	for i, c := range q.columns {
		fields, sums = append(fields, fmt.Sprintf("CRC32(%s) AS c%d", digest(c), i)), append(sums, fmt.Sprintf("SUM(c%d)", i))
	}
	where := q.where()
	if len(q.Keys) <= q.shared().BatchKeys() {
		keys, err := q.firstKeys()
		if err != nil {
			return statement{}, err
		}
		where = append(where, keys...)
	}
	st := q.statement(clauses{fields: fields, where: where, tail: tail})
	st.sql = "SELECT " + strings.Join(sums, ", ") + " FROM (" + st.sql + ") AS checked"
	return st, nil
}

// differences runs one-row statements in the same snapshot, and returns the positions of the fields in which any of others
// differs from first.
func (c *session) differences(ctx context.Context, first statement, others []statement) (places []int, err error) {
	answer := func(st statement) (cells []string) {
		if err == nil {
			err = c.query(ctx, st, func(rows driver.Rows) error { return eachRecord(rows, func(row record) { cells = row.cells }) })
		}
		return cells
	}
	if err = c.exec(ctx, "START TRANSACTION WITH CONSISTENT SNAPSHOT"); err == nil {
		_ = c.exec(ctx, "SET timestamp = UNIX_TIMESTAMP()") // some servers do not allow this
	}
	want := answer(first)
	if strings.Join(want, "") == "" {
		return nil, err
	}
	for _, other := range others {
		for at, cell := range answer(other) {
			if cell != want[at] && !slices.Contains(places, at) {
				places = append(places, at)
			}
		}
	}
	if len(places) == 0 {
		return nil, err
	}
	// Ignore a field that differs on every run, such as RAND(), since that says nothing about the zone.
	again := answer(first)
	return slices.DeleteFunc(places, func(at int) bool { return err != nil || again[at] != want[at] }), err
}
