package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

const zone = "Asia/Shanghai"

// mysql returns the benchmarks' database, whose server starts on first use. Its tables stay in the cache.
func (b *bench) mysql(ctx context.Context) (*mysqltest.Database, error) {
	if b.database != nil {
		return b.database, nil
	}
	dir := filepath.Join(b.cache, "bench"+os.Getenv("MAXSYNC_TEST_FLAVOR"))
	if err := b.lock(ctx, dir+".lock"); err != nil {
		return nil, err
	}
	server, err := mysqltest.Start(mysqltest.Options{Dir: dir, Flags: []string{
		"--innodb-buffer-pool-size=4G", "--innodb-buffer-pool-load-at-startup=OFF", "--loose-innodb-redo-log-capacity=1G",
		"--local-infile=ON",
	}})
	if err != nil {
		return nil, err
	}
	b.cleanup(server.Stop)
	if b.database, err = server.Database("bench"); err != nil {
		return nil, err
	}
	b.cleanup(func() { _ = b.database.DB.Close() })
	return b.database, nil
}

func (b *bench) lock(ctx context.Context, path string) error {
	lock := flock.New(path)
	b.cleanup(func() { _ = lock.Unlock() })
	if locked, err := lock.TryLock(); locked || err != nil {
		return err
	}
	log.Print("waiting for another benchmark to finish with the cached tables")
	_, err := lock.TryLockContext(ctx, time.Second)
	return err
}

// table is a generated source table.
type table struct {
	shape
	source spec.Connection
}

// generated returns a MySQL table of a shape with exactly this many rows. It creates the table unless it is cached, and warms the
// buffer pool with it.
func (b *bench) generated(ctx context.Context, s shape, rows int) (table, error) {
	database, err := b.mysql(ctx)
	if err != nil {
		return table{}, err
	}
	t := table{s, database.Connection(zone)}
	t.name, t.rows, t.source.TLS = fmt.Sprintf("%s_%d", s.name, rows), rows, spec.TLSDisabled
	var cached int
	err = database.DB.QueryRowContext(ctx, "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?", t.name).Scan(&cached)
	if err == nil && cached == 0 {
		err = t.generate(ctx, database)
	}
	if err == nil {
		_, err = database.DB.ExecContext(ctx, fmt.Sprintf("SELECT COUNT(*) FROM %s FORCE INDEX (PRIMARY) WHERE LENGTH(id) > 0", t.name))
	}
	return t, err
}

// generate fills a table named draft and then renames it, so that an interrupted load never leaves a partial table in the cache.
func (t table) generate(ctx context.Context, database *mysqltest.Database) error {
	log.Printf("generating %s", t.name)
	exec := func(statements string) error {
		_, err := database.DB.ExecContext(ctx, statements)
		return err
	}
	columns := t.definitions(func(k kind) string { return k.mysql + " NOT NULL" })
	err := exec("DROP TABLE IF EXISTS draft; CREATE TABLE draft (" + columns + ", PRIMARY KEY (id))")
	if err == nil {
		err = t.load(ctx, database)
	}
	if err == nil {
		err = exec("ALTER TABLE draft " + t.indexes + "; ANALYZE TABLE draft; RENAME TABLE draft TO " + t.name)
	}
	if err != nil {
		return fmt.Errorf("generate %s: %w", t.name, err)
	}
	return nil
}

// load fills the draft in two halves in parallel, since MySQL gives each LOAD DATA one thread.
func (t table) load(ctx context.Context, database *mysqltest.Database) error {
	const parts = 2
	group, ctx := errgroup.WithContext(ctx)
	for part := range parts {
		group.Go(func() error {
			reader, writer := io.Pipe()
			defer reader.Close()
			go func() { writer.CloseWithError(t.write(writer, t.rows*part/parts+1, t.rows*(part+1)/parts)) }()
			name := fmt.Sprint("rows", part)
			mysql.RegisterReaderHandler(name, func() io.Reader { return reader })
			_, err := database.DB.ExecContext(ctx, "LOAD DATA LOCAL INFILE 'Reader::"+name+"' INTO TABLE draft CHARACTER SET utf8mb4")
			return err
		})
	}
	return group.Wait()
}

func (s shape) definitions(typeOf func(kind) string) string {
	definitions := make([]string, len(s.columns))
	for i, column := range s.columns {
		definitions[i] = column.name + " " + typeOf(column.kind)
	}
	return strings.Join(definitions, ", ")
}

// write writes rows first to last, counting from 1, as tab-separated text.
func (s shape) write(to io.Writer, first, last int) error {
	out, source := bufio.NewWriterSize(to, mib), new(rand.PCG)
	g := &generator{Rand: rand.New(source)}
	for g.row = first; g.row <= last; g.row++ {
		source.Seed(uint64(g.row), uint64(g.row))
		line := out.AvailableBuffer()
		for _, column := range s.columns {
			line = append(column.cell(line, g), '\t')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}
