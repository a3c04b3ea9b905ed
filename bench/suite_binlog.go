package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

func init() {
	register(suite{name: "binlog", title: "following MySQL's binlog into Delta tables", run: runBinlog})
}

const (
	backlogChanges = 1_000_000
	// loggedTable creates a table of eight columns. seq increases with each write, so MAX(seq) shows how far a target has caught
	// up.
	loggedTable = `CREATE TABLE %s (id BIGINT PRIMARY KEY, seq BIGINT NOT NULL, user_id BIGINT NOT NULL, status TINYINT NOT NULL,
		amount DECIMAL(12, 2) NOT NULL, note VARCHAR(64) NOT NULL, created DATETIME NOT NULL, updated DATETIME NOT NULL)`
	loggedValues = "%[1]s, %[2]d, %[1]s * 7919 %% 100000, 1, %[1]s %% 99991 / 100, CONCAT('订单 ', MD5(%[1]s)), NOW(), NOW()"
)

func runBinlog(ctx context.Context, b *bench) error {
	var err error
	if b.wants("backlog") {
		err = b.withLoggedShop(func(shop *loggedShop) error { return shop.backlog(ctx) })
	}
	if b.wants("steady") && err == nil {
		err = b.withLoggedShop(func(shop *loggedShop) error { return shop.steady(ctx) })
	}
	return err
}

// loggedShop is a new MySQL server with a binlog, a sandbox that stores rows, and a data directory.
type loggedShop struct {
	*bench
	database *mysqltest.Database
	mysqld   running
	sink     project
	data     string
}

func (b *bench) withLoggedShop(work func(*loggedShop) error) error {
	own := *b
	own.cleanups = nil
	defer own.finish()
	flags := []string{
		"--innodb-buffer-pool-size=2G", "--loose-innodb-redo-log-capacity=1G",
		"--loose-gtid-mode=ON", "--loose-enforce-gtid-consistency=ON",
	}
	server, err := mysqltest.Start(mysqltest.Options{Flags: append(flags, mysqltest.BinlogFlags...)})
	if err != nil {
		return err
	}
	own.cleanup(server.Stop)
	shop := &loggedShop{bench: &own, mysqld: running(server.PID())}
	if shop.database, err = server.Database("shop"); err != nil {
		return err
	}
	own.cleanup(func() { _ = shop.database.DB.Close() })
	_, grantErr := shop.database.DB.Exec("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO shop")
	var sinkErr error
	shop.sink, sinkErr = own.sandbox(storing)
	shop.data, err = os.MkdirTemp(b.dir, "server-")
	if err := errors.Join(grantErr, sinkErr, err); err != nil {
		return err
	}
	return work(shop)
}

// create creates tables and fills them with initial rows, which are not written to the binlog.
func (s *loggedShop) create(ctx context.Context, names []string, rows int) error {
	for _, name := range names {
		values := fmt.Sprintf(loggedValues, "n", 0)
		fill := "SET sql_log_bin = 0; INSERT INTO " + name + " SELECT " + values + " FROM " + mysqltest.Numbers(rows)
		if _, err := s.database.DB.ExecContext(ctx, fmt.Sprintf(loggedTable, name)+"; "+fill+"; SET sql_log_bin = 1"); err != nil {
			return err
		}
	}
	return nil
}

// follow starts a server that migrates every table in real time, and waits for the first loads.
func (s *loggedShop) follow(ctx context.Context) (*server, error) {
	serving, err := s.serve(ctx, s.data)
	if err != nil {
		return nil, err
	}
	file := migrationFile(s.database, s.sink)
	all := &file.Migrations[0]
	all.Changes, all.Latency, all.Target.Delta, all.Source.Exclude = spec.Binlog, spec.MinLatency, true, nil
	if err := s.apply(ctx, serving, file); err != nil {
		return nil, err
	}
	return serving, serving.awaitStreams(ctx, time.Time{}, time.Second)
}

// awaitStreams returns once every stream has loaded all changes up to a time.
func (s *server) awaitStreams(ctx context.Context, through time.Time, pause time.Duration) error {
	for ; ctx.Err() == nil; time.Sleep(pause) {
		answer, _, err := s.send(api.Prefix+"/streams?sort=-lag&size="+strconv.Itoa(app.MaxPageSize), nil)
		var page app.Page[app.Stream]
		if err = errors.Join(err, json.Unmarshal([]byte(answer), &page)); err != nil {
			return err
		}
		if at := slices.IndexFunc(page.Items, func(one app.Stream) bool { return one.State == app.StreamFailing }); at >= 0 {
			return fmt.Errorf("%s is failing: %s", page.Items[at].Job, page.Items[at].Cause)
		}
		isBehind := func(one app.Stream) bool { return one.LoadedThrough == nil || one.LoadedThrough.Before(through) }
		if len(page.Items) > 0 && !slices.ContainsFunc(page.Items, isBehind) {
			return nil
		}
	}
	return ctx.Err()
}

// expectEqual checks that a table and its target have the same row count and column sums. A lost or stale change would make them
// differ.
func (s *loggedShop) expectEqual(ctx context.Context, table string) error {
	const sums = "SELECT COUNT(*), SUM(id), SUM(seq), SUM(status) FROM "
	var want [4]int64
	if err := s.database.DB.QueryRowContext(ctx, sums+table).Scan(&want[0], &want[1], &want[2], &want[3]); err != nil {
		return err
	}
	return s.sink.sql(ctx, sums+"ods_"+table, func(row []value.Value) error {
		if got := [4]int64{row[0].Int, row[1].Int, row[2].Int, row[3].Int}; got != want {
			return fmt.Errorf("the sums of %s are %v, and those of its target %v", table, want, got)
		}
		return nil
	})
}

// writeBacklog makes transactions of 60 inserts, 30 updates and 10 deletes. The old rows are picked all over the table.
func (s *loggedShop) writeBacklog(ctx context.Context, transactions, oldRows int) error {
	// A prime stride visits each old row once.
	const stride = 1_000_003
	next := 0
	oldIDs := func(count int) string {
		var ids []string
		for range count {
			ids, next = append(ids, strconv.Itoa(1+next*stride%oldRows)), next+1
		}
		return strings.Join(ids, ",")
	}
	for i := range transactions {
		added := fmt.Sprintf(loggedValues, fmt.Sprintf("(n + %d)", oldRows+60*i), i+1)
		_, err := s.database.DB.ExecContext(ctx, fmt.Sprintf(`BEGIN; INSERT INTO orders SELECT %s FROM %s;
			UPDATE orders SET seq = %d, status = 2 WHERE id IN (%s); DELETE FROM orders WHERE id IN (%s); COMMIT`,
			added, mysqltest.Numbers(60), i+1, oldIDs(30), oldIDs(10)))
		if err != nil {
			return err
		}
	}
	return nil
}

// backlog times a server from its start until the changes that were made while it was down are in the sandbox.
func (s *loggedShop) backlog(ctx context.Context) error {
	transactions := s.scaled(backlogChanges / 100)
	changes, oldRows := 100*transactions, 100*transactions
	if err := s.create(ctx, []string{"orders"}, oldRows); err != nil {
		return err
	}
	first, err := s.follow(ctx)
	if err != nil {
		return err
	}
	stopped := time.Now()
	log.Print("writing the backlog")
	if err := errors.Join(syscall.Kill(int(first.process), syscall.SIGTERM), s.writeBacklog(ctx, transactions, oldRows)); err != nil {
		return err
	}
	// Wait out the job's latency. Otherwise the restarted server would first sit idle, and that would be timed.
	time.Sleep(time.Duration(spec.MinLatency) - time.Since(stopped))

	began := time.Now()
	var ours usage
	source, err := s.mysqld.during(func() error {
		again, _, err := s.start(s.maxsync, s.data)
		if err != nil {
			return err
		}
		again.token = first.token
		ours, err = again.process.during(func() error { return again.awaitStreams(ctx, began, 50*time.Millisecond) })
		return err
	})
	ours.Seconds = time.Since(began).Seconds()
	if err = errors.Join(err, s.expectEqual(ctx, "orders")); err != nil {
		return err
	}
	results, rate := []result{{"MaxSync, into the sandbox", ours, ours.Seconds, ours.Seconds}}, float64(changes)/ours.Seconds
	targets := []target{atLeast("Changes a second", "%.0f", rate, 250_000), atMost("Peak memory", "%.0f MiB", ours.PeakMiB, 256)}
	if counter := os.Getenv("DEBEZIUM_COUNTER"); counter != "" {
		from := s.database.Connection(zone)
		command := []string{counter, from.Host, strconv.Itoa(from.Port), from.User, from.Password, "shop.orders", strconv.Itoa(changes)}
		rival, err := race(ctx, 1, contender{name: "Debezium, only reading", command: command})
		if err != nil {
			return err
		}
		results = append(results, rival...)
		targets = append(targets, atLeast("Against Debezium's rate", "%.1fx", rival[0].Seconds/ours.Seconds, 2))
	}
	s.say("A backlog of %d changes to a table of %d rows. One round. MySQL took %.1f s of CPU for MaxSync.", changes, oldRows, source.CPUSeconds)
	s.speeds("Reader", changes, results)
	s.targets(targets...)
	return nil
}
