package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

func init() {
	register(suite{name: "migration", title: "a whole database through the server", run: runMigration})
}

const (
	fewTables, manyTables = 300, 3000
	migratedRows          = 100
)

// migrationTimes are the pairs of time columns that the generated tables get in rotation. The last pair are not times, so those
// tables are copied in full.
var migrationTimes = []struct{ columns, value string }{
	{"created_at INT, updated_at INT", "1710000000 + n"},
	{"create_time BIGINT, update_time BIGINT", "1710000000000 + n"},
	{"gmt_create DATETIME, gmt_modified DATETIME", "TIMESTAMP '2024-03-10 00:00:00' + INTERVAL n SECOND"},
	{"stock INT, sold INT", "n"},
}

// migrated holds the measurements for one size of migration: metadata queries, and each round's seconds for `apply` and `run`.
type migrated struct {
	tables, metadataQueries int
	apply, run              []float64
}

func (m migrated) total() float64 { return median(m.apply) + median(m.run) }

func runMigration(ctx context.Context, b *bench) error {
	var targets []target
	if b.wants("tables") {
		sizes, err := b.migrateBothSizes(ctx)
		if err != nil {
			return err
		}
		few, many := sizes[0], sizes[1]
		targets = append(targets,
			atMost(format("Metadata queries to plan %d tables, against %d", many.tables, few.tables),
				"%.0f", float64(many.metadataQueries), float64(few.metadataQueries)),
			atMost(format("Time for %d tables, against %d", many.tables, few.tables), "%.1fx", many.total()/few.total(), 12))
	}
	if b.wants("wizard") {
		slowest, err := b.timeWizard(ctx)
		if err != nil {
			return err
		}
		targets = append(targets, atMost("The wizard's slowest page", "%.2f s", slowest, 1))
	}
	b.targets(targets...)
	return nil
}

func (b *bench) migrateBothSizes(ctx context.Context) ([]migrated, error) {
	sizes := []migrated{{tables: b.scaled(fewTables)}, {tables: b.scaled(manyTables)}}
	for range b.rounds {
		for i := range sizes {
			if err := b.migrate(ctx, &sizes[i]); err != nil {
				return nil, err
			}
		}
	}
	var rows [][]string
	for _, m := range sizes {
		rows = append(rows, []string{format("%d", m.tables), format("%d", m.metadataQueries),
			format("%.2f", median(m.apply)), format("%.2f", median(m.run)), format("%.1f", float64(m.tables)/m.total())})
	}
	b.say("Tables of %d rows, three in four of them merged, into a sandbox that stores them.", migratedRows)
	b.table([]string{"Tables", "Metadata queries", "apply, seconds", "run --wait, seconds", "Tables a second"}, rows)
	return sizes, nil
}

// manyTablesOf returns a cached database of tables that have a key, a phone, two times and some more columns.
func (b *bench) manyTablesOf(ctx context.Context, tables, moreColumns, rows int) (*mysqltest.Database, error) {
	home, err := b.mysql(ctx)
	if err != nil {
		return nil, err
	}
	database, err := home.Server.Database(fmt.Sprintf("tables_%d_%d", tables, moreColumns))
	if err != nil {
		return nil, err
	}
	b.cleanup(func() { _ = database.DB.Close() })
	var made int
	err = database.DB.QueryRowContext(ctx, "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE()").Scan(&made)
	var columns, values strings.Builder
	for i := range moreColumns {
		fmt.Fprintf(&columns, ", field_%d %s COMMENT '第 %[1]d 个字段'", i, []string{"VARCHAR(40)", "INT", "DECIMAL(12,2)"}[i%3])
		values.WriteString(", n")
	}
	if made < tables {
		log.Printf("generating %s", database.Name)
	}
	// Start again at the last existing table, which an interrupted benchmark may have left empty.
	for i := max(made-1, 0); i < tables && err == nil; i++ {
		times := migrationTimes[i%len(migrationTimes)]
		_, err = database.DB.ExecContext(ctx, fmt.Sprintf(`CREATE TABLE IF NOT EXISTS t%04d_data (id INT PRIMARY KEY, phone CHAR(11), %s%s);
			INSERT IGNORE INTO t%04[1]d_data SELECT n, '13812345678', %[4]s, %[4]s%[5]s FROM %[6]s`,
			i, times.columns, &columns, times.value, &values, mysqltest.Numbers(rows)))
	}
	return database, err
}

// migrate takes a database from a job file to checked targets, with a new server and a new sandbox.
func (b *bench) migrate(ctx context.Context, m *migrated) error {
	database, err := b.manyTablesOf(ctx, m.tables, 6, migratedRows)
	if err != nil {
		return err
	}
	round := *b
	round.cleanups = nil
	defer round.finish()
	sink, err := round.sandbox(storing)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(b.dir, "server-")
	if err != nil {
		return err
	}
	server, err := round.serve(ctx, dir)
	if err != nil {
		return err
	}
	file, err := b.writeJSON(migrationFile(database, sink))
	if err != nil {
		return err
	}
	if m.metadataQueries, err = countMetadataQueries(ctx, database.Server, server.command("apply", "--dry-run", "-f", file)); err != nil {
		return err
	}
	applied, err := contender{name: format("apply, %d tables", m.tables), command: server.command("apply", "-f", file)}.run(ctx)
	if err != nil {
		return err
	}
	ran, err := contender{name: format("run, %d tables", m.tables), command: server.command("run", "all", "--wait")}.run(ctx)
	if err != nil {
		return err
	}
	m.apply, m.run = append(m.apply, applied.Seconds), append(m.run, ran.Seconds)
	last := fmt.Sprintf("ods_t%04d_data", m.tables-1)
	return errors.Join(sink.expectRows(ctx, "ods_t0000_data", migratedRows), sink.expectRows(ctx, last, migratedRows))
}

func migrationFile(database *mysqltest.Database, sink project) spec.File {
	source := database.Connection(zone)
	source.TLS = spec.TLSDisabled
	return spec.File{Connections: []spec.Connection{source, sink.Connection}, Migrations: []spec.Migration{{
		Name: "all", Mode: spec.Auto, Deletes: spec.RemoveDeleted,
		Source: spec.MigrationSource{Connection: source.Name, Tables: spec.Names{"*"}, Exclude: spec.ColumnPatterns{"phone"}},
		Target: spec.Target{Connection: sink.Name, Table: "ods_{table}"},
	}}}
}

var metadataQuery = regexp.MustCompile(`(?m)\t *\d+ (Query|Execute)\t(.*FROM information_schema|SHOW )`)

// countMetadataQueries runs a command, and counts the information_schema and SHOW queries that it causes in MySQL's general log.
func countMetadataQueries(ctx context.Context, server *mysqltest.Server, command []string) (int, error) {
	sent, err := server.LogQueries()
	if err != nil {
		return 0, err
	}
	_, _, runErr := measure(ctx, command)
	text, readErr := sent()
	_, stopErr := server.DB.ExecContext(ctx, "SET GLOBAL general_log = OFF")
	return len(metadataQuery.FindAllString(text, -1)), errors.Join(runErr, readErr, stopErr)
}
