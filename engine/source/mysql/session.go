package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
)

// driverConn is what the pool and a session need of the driver's connection.
type driverConn interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.SessionResetter
	driver.Validator
}

// session is a pooled connection.
type session struct {
	driverConn
	wire *relational.Wire
	id   int64
	zone string
	// unprepared is set once the server has refused to prepare a statement.
	unprepared bool
}

// statement is a query and how to run it.
type statement struct {
	sql string
	// zone is the session's time_zone, if it matters.
	zone string
	// binary asks for the binary protocol, which is exact and faster for rows, but costs a round trip.
	binary bool
	// asText, if set, is sent instead of sql when the server cannot prepare statements.
	asText      string
	readTimeout time.Duration
}

func (c *session) exec(ctx context.Context, sql string) error {
	_, err := c.ExecContext(ctx, sql, nil)
	return err
}

func (c *session) query(ctx context.Context, st statement, consume func(driver.Rows) error) error {
	if st.zone != "" && st.zone != c.zone {
		if err := c.exec(ctx, "SET time_zone = "+quoteText(st.zone)); err != nil {
			return err
		}
		c.zone = st.zone
	}
	start := func() (driver.Rows, error) { return c.QueryContext(ctx, cmp.Or(st.asText, st.sql), nil) }
	if st.binary && !c.unprepared {
		prepared, err := c.PrepareContext(ctx, st.sql)
		switch {
		case slices.Contains(codesUnprepared, serverCode(err)):
			c.unprepared = true
		case err != nil:
			return err
		default:
			defer func() { _ = prepared.Close() }()
			start = func() (driver.Rows, error) { return prepared.(driver.StmtQueryContext).QueryContext(ctx, nil) }
		}
	}
	rows, err := start()
	if err != nil {
		return err
	}
	finished := false
	defer func() {
		if !finished {
			_ = c.wire.Close() // otherwise rows.Close would read all the remaining rows
		}
		_ = rows.Close()
	}()
	err = consume(rows)
	finished = err == nil
	return err
}

// record is a row as text, with "" for NULL.
type record struct {
	names, cells []string
}

// get returns a cell by its column's name, or "" if this server's result has no such column.
func (r record) get(name string) string {
	if i := slices.IndexFunc(r.names, func(have string) bool { return strings.EqualFold(have, name) }); i >= 0 {
		return r.cells[i]
	}
	return ""
}

func eachRecord(rows driver.Rows, visit func(record)) error {
	names := rows.Columns()
	var text []byte
	return eachRow(rows, func(cells []any) error {
		row := record{names: names, cells: make([]string, len(cells))}
		for i, cell := range cells {
			text = source.AppendText(text[:0], cell)
			row.cells[i] = string(text)
		}
		visit(row)
		return nil
	})
}

// parseCount parses an integer. It returns 0 for other text, such as the empty row estimate of a view.
func parseCount(text string) int64 {
	count, _ := strconv.ParseInt(text, 10, 64)
	return count
}
