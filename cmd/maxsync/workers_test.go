package main

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

const (
	fleetJobs     = 300
	sharingJobs   = 20
	connectionCap = 6
)

// fleet is an installation on PostgreSQL whose runs are executed only by separate worker processes.
type fleet struct {
	*world
	ctx context.Context
	app *services.Set
	db  *models.DB
	// tables has, for each target, the ids that it must hold.
	tables map[string][]int
}

// newFleet gives job n the rows n to n+2. Most jobs append, so that a repeated run shows as duplicates, and some share one target
// table.
func newFleet(t *testing.T, store models.Options) *fleet {
	f := &fleet{world: newWorld(t, ""), ctx: app.AsOperator(t.Context()), tables: map[string][]int{}}
	f.source.Exec(t, "INSERT INTO orders SELECT n + 3, '', 1710000000, 1710000000 FROM "+mysqltest.Numbers(fleetJobs))
	store.Dir = filepath.Join(f.dir, "data")
	install, err := web.Open(f.ctx, web.Config{Store: store})
	require.NoError(t, err)
	f.app = install.App
	f.db, err = models.Open(f.ctx, store)
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = install.Close(), f.db.Close() })

	shop, warehouse := f.source.Connection("UTC"), f.project.Connection()
	shop.MaxConnections, warehouse.Endpoint = connectionCap, f.proxy.Endpoint()
	file := spec.File{Connections: []spec.Connection{shop, warehouse}}
	for n := 1; n <= fleetJobs; n++ {
		job := spec.Job{Name: fmt.Sprint("t", n), Mode: spec.Append}
		job.Source = spec.Source{Connection: shop.Name, Table: "orders", Where: fmt.Sprintf("id BETWEEN %d AND %d", n, n+2)}
		job.Target = spec.Target{Connection: warehouse.Name, Table: job.Name}
		switch {
		case n <= sharingJobs:
			job.Target.Table, job.Target.Partition = "shared", "pt="+job.Name
		case n%60 == 0:
			job.Mode, job.Deletes, job.Updated = spec.Merge, spec.RemoveDeleted, spec.TimeColumn{Column: "updated_at", Unit: "seconds"}
		case n%3 == 0:
			job.Mode = spec.Replace
		}
		file.Jobs, f.tables[job.Target.Table] = append(file.Jobs, job), append(f.tables[job.Target.Table], n, n+1, n+2)
	}
	_, err = f.app.Files().Apply(f.ctx, file)
	require.NoError(t, err)
	return f
}

func (f *fleet) count(query string, args ...any) (count int) {
	assert.NoError(f.t, f.db.Read(context.Background()).Raw(query, args...).Scan(&count).Error)
	return count
}

func (f *fleet) until(query string, args ...any) {
	f.t.Helper()
	require.Eventually(f.t, func() bool { return f.count(query, args...) > 0 }, 2*patience, 50*time.Millisecond, query)
}

// keepChecking calls check until stop.
func keepChecking(t *testing.T, check func()) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var checking sync.WaitGroup
	checking.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			check()
		}
	})
	stop = func() { cancel(); checking.Wait() }
	t.Cleanup(stop)
	return stop
}

func (f *fleet) checkGrants() {
	const holding = " FROM runs WHERE status IN ('queued', 'running')"
	assert.LessOrEqual(f.t, f.count("SELECT coalesce(sum(connections), 0)"+holding), connectionCap)
	assert.Zero(f.t, f.count("SELECT count(*) - count(DISTINCT target_key)"+holding), "two runs hold one target")
}

// checkSource checks the source's connection limit. It counts only the connections that MySQL lists twice in a row, because a
// closed connection stays listed for a moment.
func (f *fleet) checkSource() {
	const reader = " FROM information_schema.processlist WHERE user = ?"
	var newest, open int
	assert.NoError(f.t, f.source.DB.QueryRow("SELECT coalesce(max(id), 0)"+reader, f.source.Name).Scan(&newest))
	time.Sleep(100 * time.Millisecond)
	assert.NoError(f.t, f.source.DB.QueryRow("SELECT count(*)"+reader+" AND id <= ?", f.source.Name, newest).Scan(&open))
	assert.LessOrEqual(f.t, open, connectionCap)
}

// catchAtCommit holds up the commit of an append, and signals the worker that sent it.
func (f *fleet) catchAtCommit(
	when func(func(*http.Request)) faultproxy.Fault, workers map[int]*process, signal syscall.Signal,
) (worker *process, runID int, release func()) {
	var table string
	senderOf := func(table string) *process {
		return workers[f.count("SELECT pid FROM workers JOIN runs ON runs.worker = workers.name JOIN jobs ON jobs.last_run_id = runs.id WHERE jobs.name = ?", table)]
	}
	// A commit that a worker sent just before it was killed may still be on its way.
	appends := func(r *http.Request) bool {
		table := path.Base(r.URL.Path)
		return len(f.tables[table]) == 3 && f.count("SELECT count(*) FROM jobs WHERE name = ? AND spec LIKE '%append%'", table) > 0 && senderOf(table) != nil
	}
	reached, released := make(chan struct{}), make(chan struct{})
	release = sync.OnceFunc(func() { close(released) })
	f.t.Cleanup(release)
	f.proxy.Add(faultproxy.Rule{Kind: faultproxy.Commit, Times: 1, Match: appends, Fault: when(func(r *http.Request) {
		table = path.Base(r.URL.Path)
		close(reached)
		<-released
	})})
	f.await(reached)
	runID = f.count("SELECT last_run_id FROM jobs WHERE name = ?", table)
	worker = senderOf(table)
	require.NoError(f.t, worker.Process.Signal(signal))
	return worker, runID, release
}

func (f *fleet) requireExactTargets() {
	var selects []string
	want := map[string]string{}
	for table, ids := range f.tables {
		selects = append(selects, fmt.Sprintf("SELECT '%s' AS t, id FROM %[1]s", table))
		want[table] = strings.Trim(fmt.Sprint(slices.Sorted(slices.Values(ids))), "[]")
	}
	got := map[string]string{}
	for some := range slices.Chunk(selects, 50) {
		for _, row := range f.project.Query(f.t, "SELECT t, id FROM ("+strings.Join(some, " UNION ALL ")+") u ORDER BY id LIMIT 5000") {
			got[row[0]] = strings.TrimSpace(got[row[0]] + " " + row[1])
		}
	}
	require.Equal(f.t, want, got)
}

func TestThreeWorkersOutlastOneKilledAndOneFrozen(t *testing.T) {
	store := models.Options{URL: pgtest.URL(t)}
	f := newFleet(t, store)
	for n := 1; n <= fleetJobs; n++ {
		_, err := f.app.Runs().Start(f.ctx, fmt.Sprint("t", n), app.RunRequest{})
		require.NoError(t, err)
	}
	stopCheckingGrants, stopCheckingSource := keepChecking(t, f.checkGrants), keepChecking(t, f.checkSource)
	workers := map[int]*process{}
	for range 3 {
		worker := f.startFor(3*patience, "worker --slots 2 --lease 5s --database "+store.URL)
		workers[worker.Process.Pid] = worker
	}
	const succeeded = "SELECT count(*) / ? FROM runs WHERE status = 'succeeded'"
	f.until("SELECT count(DISTINCT worker) / 3 FROM runs WHERE status = 'succeeded'")

	killed, killedRun, release := f.catchAtCommit(faultproxy.After, maps.Clone(workers), syscall.SIGKILL)
	delete(workers, killed.Process.Pid)
	release()
	f.until(succeeded, fleetJobs/3)

	// Nobody can close a frozen process's connections, so the source may now see more than the cap for a while.
	stopCheckingSource()
	frozen, frozenRun, release := f.catchAtCommit(faultproxy.Before, workers, syscall.SIGSTOP)
	f.until("SELECT count(*) FROM runs WHERE id = ? AND status = 'succeeded'", frozenRun)
	listed, err := f.app.Workers(f.ctx)
	require.NoError(t, err)
	require.Len(t, listed, 3)
	release()
	require.NoError(t, frozen.Process.Signal(syscall.SIGCONT))

	f.until("SELECT count(*) / ? FROM runs WHERE finished_at IS NOT NULL", fleetJobs)
	stopCheckingGrants()
	require.NoError(t, frozen.Process.Signal(syscall.SIGTERM))
	require.Contains(t, frozen.exits(0), "handed to another worker")
	require.Equal(t, fleetJobs, f.count(succeeded, 1))
	require.Equal(t, 2, f.count("SELECT count(*) FROM runs WHERE id IN (?, ?) AND interruptions > 0", killedRun, frozenRun))
	f.requireExactTargets()
	overview, err := f.app.Days().Overview(f.ctx, "")
	require.NoError(t, err)
	require.True(t, overview.Complete)
}
