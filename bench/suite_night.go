package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

func init() {
	register(suite{name: "night", title: "many small tables, and a project that takes its time", run: runNight})
}

const (
	nightTables, manyNightTables = 100, 1000
	instanceTime                 = 10 * time.Second
	requestTime                  = 30 * time.Millisecond
	// dataxAtOnce is how many DataX processes copy at a time.
	dataxAtOnce = 8
)

// nightly holds the measurements of one run of all the tables in a migration.
type nightly struct {
	name                        string
	seconds                     float64
	instances, polls, throttled int
}

// slowProject is a sandbox that imitates real MaxCompute: it has the same rate limits, and slow SQL instances and requests.
type slowProject struct {
	project
	server *sandbox.Server
	proxy  *faultproxy.HTTP
}

func (b *bench) slowProject() (*slowProject, error) {
	settings, err := b.sandboxSettings(storing)
	if err != nil {
		return nil, err
	}
	config := settings.config()
	config.RateLimits = true
	server, err := sandbox.Start(config)
	if err != nil {
		return nil, err
	}
	proxy := faultproxy.New(server.Endpoint())
	proxy.Limit(faultproxy.Limits{BlockBytesPerSecond: faultproxy.ServiceLimits.BlockBytesPerSecond, RoundTrip: requestTime})
	b.cleanup(func() {
		proxy.Close()
		_ = server.Close()
	})
	return &slowProject{settings.at(proxy.Endpoint()), server, proxy}, nil
}

// time measures some work, during which each SQL instance takes the given time.
func (p *slowProject) time(name string, instance time.Duration, work func() error) (nightly, error) {
	log.Print(name)
	p.server.DelayInstances(math.MaxInt, instance)
	defer p.server.DelayInstances(0, 0)
	before, polls, began := p.server.Stats(), p.proxy.Seen(faultproxy.Poll), time.Now()
	err := work()
	after := p.server.Stats()
	return nightly{
		name:      name,
		seconds:   time.Since(began).Seconds(),
		instances: len(after.Statements) - len(before.Statements),
		polls:     p.proxy.Seen(faultproxy.Poll) - polls,
		throttled: after.Throttled - before.Throttled,
	}, err
}

func runNight(ctx context.Context, b *bench) error {
	// With -scale below 1, shorten the SQL instances too, so that a trial run is quick.
	instance := time.Duration(float64(instanceTime) * min(b.scale, 1))
	few, err := b.nights(ctx, b.scaled(nightTables), instance, instance)
	if err != nil {
		return err
	}
	all, first, night := few, few[0], few[1]
	targets := []target{atMost("The first load", "%.0f s", first.seconds, 200), atMost("The night", "%.0f s", night.seconds, 80)}
	if b.wants("rival") && os.Getenv("DATAX_HOME") != "" {
		rival, err := b.dataxNight(ctx, b.scaled(nightTables), instance)
		if err != nil {
			return err
		}
		all = append(all, rival)
		targets = append(targets, atMost("The night, against DataX's", "%.0f%%", 100*night.seconds/rival.seconds, 50))
	}
	if b.wants("many") {
		many, err := b.nights(ctx, b.scaled(manyNightTables), 0, instance)
		if err != nil {
			return err
		}
		all = append(all, many[1])
		targets = append(targets, atMost("Time for ten times the tables", "%.1fx", many[1].seconds/night.seconds, 10))
	}
	var rows [][]string
	throttled := 0
	for _, n := range all {
		rows = append(rows, []string{n.name, format("%.1f", n.seconds), format("%d", n.instances), format("%d", n.polls)})
		throttled += n.throttled
	}
	b.say("Tables of %d rows, all merged, of which half change. An instance takes %s, and a request %s. One round.", migratedRows, instance, requestTime)
	b.table([]string{"Work", "Seconds", "SQL instances", "Requests for their status"}, rows)
	b.targets(append(targets, atMost("Requests that a limit of the service refused", "%.0f", float64(throttled), 0))...)
	return nil
}

func nightTable(i int) string { return fmt.Sprintf("t%04d_data", i) }

// nights times the first load of a database, and then a night on which a row has changed in every other table.
func (b *bench) nights(ctx context.Context, tables int, firstInstance, instance time.Duration) ([]nightly, error) {
	database, err := b.manyTablesOf(ctx, tables, 2, migratedRows)
	if err != nil {
		return nil, err
	}
	round := *b
	round.cleanups = nil
	defer round.finish()
	sink, err := round.slowProject()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(b.dir, "server-")
	if err != nil {
		return nil, err
	}
	server, err := round.serve(ctx, dir)
	if err != nil {
		return nil, err
	}
	file := migrationFile(database, sink.project)
	file.Migrations[0].Overrides = map[string]spec.Override{}
	for i := range tables {
		file.Migrations[0].Overrides[nightTable(i)] = spec.Override{Job: spec.Job{Mode: spec.Merge}}
	}
	if err := b.apply(ctx, server, file); err != nil {
		return nil, err
	}
	runAll := func() error {
		_, _, err := measure(ctx, server.command("run", "all", "--wait"))
		return err
	}
	first, err := sink.time(format("First load of %d tables", tables), firstInstance, runAll)
	mark := strconv.FormatInt(time.Now().UnixNano(), 10)
	for i := 0; i < tables && err == nil; i += 2 {
		_, err = database.DB.ExecContext(ctx, "UPDATE "+nightTable(i)+" SET field_0 = ? WHERE id = 1", mark)
	}
	if err != nil {
		return nil, err
	}
	night, err := sink.time(format("A night of %d tables", tables), instance, runAll)
	changed := "ods_" + nightTable((tables-1)/2*2) + " WHERE field_0 = '" + mark + "'"
	return []nightly{first, night}, errors.Join(err, sink.expectRows(ctx, changed, 1))
}

// dataxNight times DataX's full copies of the same tables, into targets that exist.
func (b *bench) dataxNight(ctx context.Context, tables int, instance time.Duration) (nightly, error) {
	database, err := b.manyTablesOf(ctx, tables, 2, migratedRows)
	if err != nil {
		return nightly{}, err
	}
	sink, err := b.slowProject()
	if err != nil {
		return nightly{}, err
	}
	var jobs []string
	for i := range tables {
		job, err := b.dataxFile(table{shape{name: nightTable(i)}, database.Connection(zone)}, sink.project, 1)
		create := "CREATE TABLE " + nightTable(i) + " (id BIGINT, phone STRING, created STRING, updated STRING, field_0 STRING, field_1 BIGINT)"
		if err = errors.Join(err, sink.sql(ctx, create, nil)); err != nil {
			return nightly{}, err
		}
		jobs = append(jobs, job)
	}
	night, err := sink.time(format("DataX, %d at a time", dataxAtOnce), instance, func() error {
		_, _, err := measure(ctx, forEach(jobs, dataxAtOnce, dataxCommand()...))
		return err
	})
	return night, errors.Join(err, sink.expectRows(ctx, nightTable(tables-1), migratedRows))
}
