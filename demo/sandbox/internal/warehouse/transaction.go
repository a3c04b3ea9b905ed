package warehouse

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
)

// Tx is a transaction. It changes rows, the catalog and the journal's notes atomically.
type Tx struct {
	w       *Warehouse
	ctx     context.Context
	conn    *sql.Conn                       // opened by the first use of DuckDB
	tables  map[catalog.Name]*catalog.Table // changed copies; nil for a dropped table
	schemas map[string]time.Time            // all of them, once one has changed
	entries []entry
}

// Update runs work in a transaction that may change tables. Only one such transaction runs at a time.
func (w *Warehouse) Update(ctx context.Context, work func(*Tx) error) error {
	select {
	case w.writer <- struct{}{}:
		defer func() { <-w.writer }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := w.spaceCheckpoints(ctx); err != nil {
		return err
	}
	return w.Transact(ctx, work)
}

// Transact runs work in a transaction that may read tables and save notes, but not change tables. It does not wait for Update.
func (w *Warehouse) Transact(ctx context.Context, work func(*Tx) error) error {
	tx := &Tx{w: w, ctx: ctx, tables: map[catalog.Name]*catalog.Table{}}
	defer tx.release()
	if err := work(tx); err != nil {
		return asRefusal(err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// Ignore cancellation during the commit, because a cancelled commit would leave its outcome unknown.
	tx.ctx = context.WithoutCancel(ctx)
	if err := tx.writeJournal(); err != nil {
		return err
	}
	obsolete := tx.obsoleteDeltas()
	if err := tx.commit(); err != nil {
		return err
	}
	for file := range obsolete {
		// If the file cannot be removed now, the next start of the sandbox removes it.
		_ = os.Remove(filepath.Join(w.Files, file))
	}
	return nil
}

func (tx *Tx) commit() error {
	if len(tx.tables) > 0 || tx.schemas != nil {
		tx.w.mu.Lock()
		defer tx.w.mu.Unlock()
	}
	if tx.conn != nil {
		if err := errors.Join(tx.exec("COMMIT"), tx.conn.Close()); err != nil {
			return err
		}
		tx.conn = nil
	}
	for name, table := range tx.tables {
		if tx.w.tables[name] = table; table == nil {
			delete(tx.w.tables, name)
		}
	}
	if tx.schemas != nil {
		tx.w.schemas = tx.schemas
	}
	return nil
}

// release ends the use of the DuckDB connection. If the transaction was not committed, the pool closes the connection, which rolls back.
func (tx *Tx) release() {
	if tx.conn != nil {
		_ = tx.conn.Raw(func(any) error { return driver.ErrBadConn })
	}
}

func (tx *Tx) begin() (err error) {
	if tx.conn != nil {
		return nil
	}
	if tx.conn, err = tx.w.db.Conn(tx.ctx); err != nil {
		return err
	}
	return tx.exec("BEGIN")
}

func (tx *Tx) exec(statement string) error {
	if err := tx.begin(); err != nil {
		return err
	}
	_, err := tx.conn.ExecContext(tx.ctx, statement)
	return err
}

func (tx *Tx) query(query string, each func(row []any) error) error {
	if err := tx.begin(); err != nil {
		return err
	}
	return eachRow(tx.ctx, tx.conn, query, each)
}

func (tx *Tx) appendTo(table string, fill func(add func(...driver.Value) error) error) error {
	if err := tx.begin(); err != nil {
		return err
	}
	return tx.conn.Raw(func(conn any) error {
		appender, err := duckdb.NewAppenderFromConn(conn.(driver.Conn), "", table)
		if err != nil {
			return err
		}
		return errors.Join(fill(appender.AppendRow), appender.Close())
	})
}

// Table returns a table as this transaction sees it, or nil.
func (tx *Tx) Table(name catalog.Name) *catalog.Table {
	if table, changed := tx.tables[name]; changed {
		return table
	}
	return tx.w.Table(name)
}

// edit returns the transaction's own copy of a table.
func (tx *Tx) edit(table *catalog.Table) *catalog.Table {
	if tx.tables[table.Name] == nil {
		tx.tables[table.Name] = table.Clone()
	}
	return tx.tables[table.Name]
}

type queryer interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func eachRow(ctx context.Context, db queryer, query string, each func(row []any) error) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	row, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range row {
		targets[i] = &row[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := each(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
