package main

import (
	"context"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

const wizardTables, wizardColumns = 2000, 50

// visitor goes through the console as a browser would, and notes how long each answer takes.
type visitor struct {
	server  *server
	page    string
	rows    [][]string
	slowest float64
	err     error
}

// timeWizard takes a large database through the wizard, and returns the seconds of its slowest page.
func (b *bench) timeWizard(ctx context.Context) (float64, error) {
	tables := b.scaled(wizardTables)
	database, err := b.manyTablesOf(ctx, tables, wizardColumns-4, 2)
	if err != nil {
		return 0, err
	}
	sink, err := b.sandbox(discarding)
	if err != nil {
		return 0, err
	}
	connections := migrationFile(database, sink).Connections
	server, err := b.serve(ctx, filepath.Join(b.dir, "wizard"))
	if err != nil {
		return 0, err
	}
	v := &visitor{server: server, err: b.apply(ctx, server, spec.File{Connections: connections})}
	v.makeMigration(connections[0].Name, connections[1].Name)
	b.table([]string{format("The wizard, %d tables of %d columns", tables, wizardColumns), "Seconds"}, v.rows)
	return v.slowest, v.err
}

var revisionField = regexp.MustCompile(`name="revision" value="(\w+)"`)

func (v *visitor) makeMigration(source, target string) {
	const draft = "/migration-drafts/1/"
	v.time("Reading the database, once", func() {
		v.send("/new/migration", url.Values{"source.connection": {source}, "target.connection": {target}})
	})
	v.visit("Tables", draft+"tables", nil)
	v.visit("Tables, searched", draft+"tables?search=t00", nil)
	v.visit("Unticking a table", draft+"tables", url.Values{"do": {"tick"}, "table": {"t0001_data"}})
	v.visit("Columns, excluding the sensitive ones", draft+"columns", nil)
	v.visit("Adding a rule", draft+"columns", url.Values{"rule": {"*_45"}})
	v.visit("Columns by table, searched", draft+"columns/tables?search=field_7", nil)
	v.time("Sampling, in the background", func() {
		for v.send(draft+"strategy", nil); v.err == nil && strings.Contains(v.page, `id="sampling"`); v.send(draft+"strategy", nil) {
			time.Sleep(time.Second)
		}
	})
	v.visit("Strategy", draft+"strategy", nil)
	v.visit("Saving the strategy, and Target", draft+"strategy", url.Values{"deletes": {"remove"}})
	v.visit("Review", draft+"review", nil)
	revision := append(revisionField.FindStringSubmatch(v.page), "", "")[1]
	v.time("The column list", func() { v.send(draft+"columns.xlsx", nil) })
	v.time("Saving all the jobs", func() { v.send(draft+"review", url.Values{"revision": {revision}}) })
	v.visit("The migration's page", "/migrations/"+source+"-all", nil)
}

func (v *visitor) visit(name, path string, form url.Values) {
	v.slowest = max(v.slowest, v.time(name, func() { v.send(path, form) }))
}

func (v *visitor) time(name string, do func()) float64 {
	start := time.Now()
	do()
	seconds := time.Since(start).Seconds()
	v.rows = append(v.rows, []string{name, format("%.2f", seconds)})
	return seconds
}

// send requests a page and keeps it in v.page. After one request has failed, it does nothing.
func (v *visitor) send(path string, form url.Values) {
	if v.err == nil {
		v.page, _, v.err = v.server.send(path, form)
	}
}
