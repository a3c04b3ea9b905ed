package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/pgtest"
)

// postgresTypes turns a column's MySQL type into PostgreSQL's.
var postgresTypes = strings.NewReplacer("TINYINT", "smallint", "DOUBLE", "float8", "DATETIME", "timestamp(0)", "utf8mb4_bin", `"C"`)

func init() {
	register(suite{name: "postgres", title: "PostgreSQL against DataX", onRequest: os.Getenv("DATAX_HOME") == "", run: runPostgres})
}

func runPostgres(ctx context.Context, b *bench) error {
	if os.Getenv("DATAX_HOME") == "" {
		return errors.New("set DATAX_HOME to an installed DataX that has postgresqlreader and odpswriter")
	}
	b.cleanup(pgtest.Stop)
	database, err := pgtest.Create()
	if err != nil {
		return err
	}
	generate := func(ctx context.Context, s shape, rows int) (table, error) {
		return generateInPostgres(ctx, database, s, rows)
	}
	var shapes []shape
	// There is no table with a text key, because DataX fails on it: it puts unescaped quotes in the bounds of its ranges.
	for _, s := range []shape{narrow, wide, orders} {
		if b.wants(s.name) {
			shapes = append(shapes, s)
		}
	}
	if err := compareRows(ctx, b, generate, shapes); err != nil {
		return err
	}
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	for _, s := range shapes {
		t, err := generate(ctx, s, b.scaled(s.rows))
		if err != nil {
			return err
		}
		free, err := raceFreely(ctx, b, t, sink)
		if err != nil {
			return err
		}
		b.targets(atLeast("Rows a second", "%.2fx", free[1].Seconds/free[0].Seconds, 4))
	}
	return nil
}

// generateInPostgres creates and fills a table in PostgreSQL. Unlike the MySQL tables it is not cached, because the server is
// temporary.
func generateInPostgres(ctx context.Context, database *pgtest.Database, s shape, rows int) (table, error) {
	t := table{s, database.Connection(zone)}
	t.name, t.rows, t.source.TLS = fmt.Sprintf("%s_%d", s.name, rows), rows, spec.TLSDisabled
	log.Printf("generating %s", t.name)
	columns := t.definitions(func(k kind) string { return postgresTypes.Replace(k.mysql) + " NOT NULL" })
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(t.write(writer, 1, rows)) }()
	create := fmt.Sprintf("DROP TABLE IF EXISTS %[1]s; CREATE UNLOGGED TABLE %[1]s (%[2]s); COPY %[1]s FROM STDIN (FREEZE)", t.name, columns)
	if err := database.Copy(ctx, create, reader); err != nil {
		return t, err
	}
	_, err := database.Run(ctx, fmt.Sprintf("ALTER TABLE %[1]s ADD PRIMARY KEY (id); ANALYZE %[1]s", t.name))
	return t, err
}
