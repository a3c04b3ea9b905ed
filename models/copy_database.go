package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// The copies between SQLite and PostgreSQL read the list of tables from PostgreSQL's system catalog, so a new table needs no code
// here. River's queue tables are left out, because the runner redelivers the queued runs from the runs table.
const tablesQuery = `
	SELECT c.relname::text, array_agg(a.attname::text ORDER BY a.attnum),
		coalesce(max(pg_get_serial_sequence(quote_ident(c.relname), a.attname)), '')
	FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
	WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND a.attnum > 0 AND NOT a.attisdropped
		AND c.relname NOT LIKE 'river\_%' AND c.relname <> 'goose_db_version'
	GROUP BY c.relname ORDER BY c.relname`

const foreignKeysQuery = `
	SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
		format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
	FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`

type table struct {
	Name    string
	Columns []string
	// Sequence is the PostgreSQL sequence that generates the table's ids, if it has one.
	Sequence string
}

func (t table) quoted() string { return pgx.Identifier{t.Name}.Sanitize() }

func (t table) columnList() string { return `"` + strings.Join(t.Columns, `", "`) + `"` }

func (t table) selectAll() string { return "SELECT " + t.columnList() + " FROM " + t.quoted() }

func collect[T any](ctx context.Context, tx pgx.Tx, query string) ([]T, error) {
	rows, _ := tx.Query(ctx, query)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// copyToPostgres replaces every row of a PostgreSQL database with those of a SQLite one, all or nothing.
func copyToPostgres(ctx context.Context, from, to *DB) error {
	return pgx.BeginFunc(ctx, to.listener, func(tx pgx.Tx) error {
		tables, tablesErr := collect[table](ctx, tx, tablesQuery)
		keys, keysErr := collect[struct{ Drop, Add string }](ctx, tx, foreignKeysQuery)
		if err := errors.Join(tablesErr, keysErr); err != nil {
			return err
		}
		// Drop the foreign keys during the copy, so that tables and rows can be copied in any order.
		drop, add := "SET LOCAL idle_in_transaction_session_timeout = 0;", ""
		for _, key := range keys {
			drop, add = drop+key.Drop+";", add+key.Add+";"
		}
		if _, err := tx.Exec(ctx, drop); err != nil {
			return err
		}
		for _, t := range tables {
			if err := t.toPostgres(ctx, from.pool, tx); err != nil {
				return fmt.Errorf("copy %s: %w", t.Name, err)
			}
		}
		_, err := tx.Exec(ctx, add+"ANALYZE")
		return err
	})
}

func (t table) toPostgres(ctx context.Context, from *sql.DB, to pgx.Tx) error {
	if _, err := to.Exec(ctx, "DELETE FROM "+t.quoted()); err != nil {
		return err
	}
	rows, err := from.QueryContext(ctx, t.selectAll())
	if err != nil {
		return err
	}
	_, err = to.CopyFrom(ctx, pgx.Identifier{t.Name}, t.Columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return storableRow(rows, len(t.Columns))
	}))
	if err := errors.Join(err, rows.Close()); err != nil || t.Sequence == "" {
		return err
	}
	// Continue from the last id that was ever issued, not the highest that remains, so that a deleted job's id is not reused.
	var last int64
	if err := from.QueryRowContext(ctx, "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", t.Name).Scan(&last); err != nil {
		return err
	}
	_, err = to.Exec(ctx, "SELECT setval($1, $2, false)", t.Sequence, last+1)
	return err
}

func storableRow(rows *sql.Rows, width int) ([]any, error) {
	values, into := make([]any, width), make([]any, width)
	for i := range values {
		into[i] = &values[i]
	}
	err := rows.Scan(into...)
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = Storable(text)
		}
	}
	return values, err
}

// copyToSQLite replaces every row of a SQLite database with those of a PostgreSQL one, as they are at one moment.
func copyToSQLite(ctx context.Context, from, to *DB) error {
	// Turn off foreign keys, or emptying one table would cascade into the tables that are already copied.
	if _, err := to.pool.ExecContext(ctx, "PRAGMA foreign_keys = off"); err != nil {
		return err
	}
	into, err := to.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer into.Rollback()
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return pgx.BeginTxFunc(ctx, from.listener, snapshot, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = 0"); err != nil {
			return err
		}
		tables, err := collect[table](ctx, tx, tablesQuery)
		if err != nil {
			return err
		}
		for _, t := range tables {
			if err := t.toSQLite(ctx, tx, into); err != nil {
				return fmt.Errorf("copy %s: %w", t.Name, err)
			}
		}
		return into.Commit()
	})
}

func (t table) toSQLite(ctx context.Context, from pgx.Tx, to *sql.Tx) error {
	if _, err := to.ExecContext(ctx, "DELETE FROM "+t.quoted()); err != nil {
		return err
	}
	marks := strings.Join(slices.Repeat([]string{"?"}, len(t.Columns)), ", ")
	insert, err := to.PrepareContext(ctx, "INSERT INTO "+t.quoted()+" ("+t.columnList()+") VALUES ("+marks+")")
	if err != nil {
		return err
	}
	defer insert.Close()
	rows, _ := from.Query(ctx, t.selectAll())
	defer rows.Close()
	for rows.Next() {
		values, err := rows.Values()
		if err == nil {
			_, err = insert.ExecContext(ctx, values...)
		}
		if err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil || t.Sequence == "" {
		return err
	}
	var last int64
	if err := from.QueryRow(ctx, "SELECT coalesce(pg_sequence_last_value($1), 0)", t.Sequence).Scan(&last); err != nil {
		return err
	}
	_, err = to.ExecContext(ctx, "DELETE FROM sqlite_sequence WHERE name = ?; INSERT INTO sqlite_sequence VALUES (?, ?)", t.Name, t.Name, last)
	return err
}
