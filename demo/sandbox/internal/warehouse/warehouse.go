// Package warehouse keeps a project's tables in DuckDB and runs jobs on them.
package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
	"github.com/maxsync/maxsync/demo/sandbox/internal/udf"
)

// Options say where and how a project is kept.
type Options struct {
	// File is the database, or "" to keep it in memory. Scratch is a directory for what does not fit in memory.
	File, Scratch string
	// Files is the directory of delta files.
	Files   string
	Project string
	Discard bool
	Now     func() time.Time
	// Allow checks a privilege on a table.
	Allow func(privilege string, table catalog.Name) error
}

// Warehouse stores the tables of one MaxCompute project, and runs SQL on them.
type Warehouse struct {
	Options
	db     *sql.DB
	lastID atomic.Int64
	// writer is the write lock. It is held by the one transaction that may change tables.
	writer chan struct{}
	// logBytes is the size of DuckDB's write-ahead log at which a checkpoint starts. It is guarded by the write lock.
	logBytes int64
	widen    sync.Once

	mu      sync.RWMutex
	tables  map[catalog.Name]*catalog.Table
	schemas map[string]time.Time
}

// Open opens or creates a project. It also returns the values that Tx.Note has saved, by key.
func Open(ctx context.Context, options Options) (*Warehouse, map[string][]byte, error) {
	connector, err := duckdb.NewConnector(options.File, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("open DuckDB: %w", err)
	}
	w := &Warehouse{
		Options: options, db: sql.OpenDB(connector), writer: make(chan struct{}, 1),
		tables: map[catalog.Name]*catalog.Table{}, schemas: map[string]time.Time{catalog.DefaultSchema: options.Now()},
	}
	w.lastID.Store(time.Now().UnixMicro())
	if err := w.confine(ctx); err != nil {
		return nil, nil, errors.Join(fmt.Errorf("set up DuckDB: %w", err), w.Close())
	}
	notes, err := w.replay(ctx)
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("read the journal: %w", err), w.Close())
	}
	return w, notes, nil
}

func (w *Warehouse) confine(ctx context.Context) error {
	conn, err := w.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.ExecContext(ctx, "SET temp_directory = "+translate.Quote(w.Scratch)+`;
		SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
		SET enable_external_access = false; SET threads = 1;
		SET allowed_configs = ['checkpoint_threshold', 'threads']; SET lock_configuration = true`)
	return errors.Join(err, udf.Register(conn))
}

// Close releases the database.
func (w *Warehouse) Close() error { return w.db.Close() }

// NewID returns a number that is greater than every number it has returned before.
func (w *Warehouse) NewID() int64 { return w.lastID.Add(1) }

// Schemas returns the creation time of each schema.
func (w *Warehouse) Schemas() map[string]time.Time {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return maps.Clone(w.schemas)
}

// Table returns a table or a view, or nil.
func (w *Warehouse) Table(name catalog.Name) *catalog.Table {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.tables[name]
}

// Tables returns the tables and views for which wanted is true, sorted by name.
func (w *Warehouse) Tables(wanted func(*catalog.Table) bool) []*catalog.Table {
	var tables []*catalog.Table
	w.mu.RLock()
	for _, table := range w.tables {
		if wanted(table) {
			tables = append(tables, table)
		}
	}
	w.mu.RUnlock()
	slices.SortFunc(tables, func(a, b *catalog.Table) int { return strings.Compare(a.Name.Table, b.Name.Table) })
	return tables
}

// asRefusal converts an error from DuckDB to the error that MaxCompute would give.
func asRefusal(err error) error {
	var cause *duckdb.Error
	if !errors.As(err, &cause) {
		return err
	}
	if refused, ok := refusal.InText(cause.Msg); ok {
		return refused
	}
	message, _, _ := strings.Cut(cause.Msg, "\n")
	switch {
	case strings.Contains(message, "must appear in the GROUP BY"):
		return refusal.SQL(refusal.Semantic, "a column reference should appear in GROUP BY key")
	case cause.Type == duckdb.ErrorTypeConversion:
		return refusal.SQL(refusal.Cast, "%s", message)
	case cause.Type == duckdb.ErrorTypeOutOfRange:
		return refusal.SQL(refusal.Overflow, "%s", message)
	case cause.Type == duckdb.ErrorTypeInvalidInput:
		return refusal.SQL(refusal.Argument, "%s", message)
	case cause.Type == duckdb.ErrorTypeBinder, cause.Type == duckdb.ErrorTypeParser:
		return refusal.SQL(refusal.Semantic, "%s", message)
	}
	return refusal.SQL(refusal.Internal, "%s", message)
}
