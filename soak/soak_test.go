// Package soak runs the real server through many faults, on a source that keeps changing, and checks every row.
//
// A round is one business date: every job runs until it has succeeded, as an operator would see to. The first half of
// the faults includes kill -9. The second half has none, so that a leak would show. A last round has no faults and no
// writes, and must leave the targets equal to the source.
package soak

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

var (
	wantedFaults = flag.Int("faults", 20, "how many faults to inject, at least")
	seed         = flag.Uint64("seed", 1, "the seed of the faults and of the changes in the source")
)

// patience bounds each wait. It covers a lapsed lease on a busy machine.
const patience = 5 * time.Minute

const jobs = `
jobs:
- {name: copy, mode: replace, source: {connection: shop, table: orders}, target: {connection: warehouse, table: copy}}
- {name: mirror, mode: merge, deletes: remove, created: made, updated: changed,
   source: {connection: shop, table: orders}, target: {connection: warehouse, table: mirror}}
- {name: archive, mode: merge, deletes: keep, created: made, updated: changed,
   source: {connection: shop, table: orders}, target: {connection: warehouse, table: archive}}
- {name: daily, mode: replace, source: {connection: shop, table: events, where: "day = ${bizdate}"},
   target: {connection: warehouse, table: daily, partition: "pt=${bizdate}"}}
- {name: appended, mode: append, source: {connection: shop, table: events, where: "day = ${bizdate}"},
   target: {connection: warehouse, table: appended}}
- {name: keyed, mode: window, created: made, source: {connection: shop, table: events}, target: {connection: warehouse, table: keyed}}
- {name: keyless, mode: window, created: made, source: {connection: shop, table: clicks}, target: {connection: warehouse, table: keyless}}
- {name: pushed, mode: append, created: at, latency: 1m, source: {connection: logs, table: "soak.*", columns: [id]},
   target: {connection: warehouse, table: pushed}}
- {name: totals, mode: sql, retries: 0, after: [daily, appended], target: {connection: warehouse},
   sql: "INSERT OVERWRITE TABLE totals PARTITION (pt = '${bizdate}') SELECT COUNT(*) FROM daily WHERE pt = '${bizdate}'"}
- {name: marks, mode: sql, retries: 0, target: {connection: warehouse}, sql: "INSERT INTO marks VALUES ('${bizdate}')"}
`

type soak struct {
	t       *testing.T
	shop    *shop
	server  *server
	project *odpstest.Project
	proxy   *faultproxy.HTTP
	jobs    []spec.Job
	faults  *injector
	senders *senders
	// ahead is how far the project's clock is ahead of the real one.
	ahead atomic.Int64
	// calm is held while a mishap lasts, and while the source is read for a check.
	calm sync.Mutex

	want expected
	// marked is the last date that was found in marks.
	marked  string
	rounds  int
	samples []sample
}

func TestSoak(t *testing.T) {
	// Ctrl-C must still stop the server and unmount its disk.
	interrupted, ignore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	t.Cleanup(ignore)
	defer context.AfterFunc(interrupted, func() { t.Error("interrupted") })()
	began, s := time.Now(), start(t)
	stopWriting := s.shop.keepChanging()
	defer stopWriting()
	stopSending := s.senders.keepSending()
	defer stopSending()
	s.faults.begin()
	defer s.faults.end()
	for s.faults.total() < *wantedFaults/2 || !s.faults.hasDealt(kill) {
		s.round()
	}
	s.faults.spare(kill)
	for s.measure(); !s.faults.areEnough(); s.measure() {
		s.round()
	}
	s.faults.end()
	stopWriting()
	stopSending()
	s.round()
	s.measure()

	s.endStream()
	s.checkNothingIsLeft()
	fmt.Print(s.summary(time.Since(began)))
	s.checkFlat()
}

func start(t *testing.T) *soak {
	s := &soak{t: t, shop: newShop(t), want: newExpected()}
	// The project comes first, since the server may get its keys from the environment.
	s.project = odpstest.Chosen(t, sandbox.Config{Now: func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }})
	require.False(t, s.project.IsReal(), "the soak's tables are not scratch tables")
	s.server = newServer(t)
	s.project.Exec(t, "CREATE TABLE totals (n BIGINT) PARTITIONED BY (pt STRING);", "CREATE TABLE marks (day STRING);")

	file, err := spec.ReadFile(strings.NewReader(jobs))
	require.NoError(t, err)
	var warehouse spec.Connection
	s.proxy, warehouse = s.project.Proxy(t)
	file.Connections, s.jobs = []spec.Connection{s.shop.connection(), warehouse, intakeConnection}, file.Jobs
	file.Connections, file.Jobs = append(file.Connections, s.shop.followerConnection()), append(slices.Clip(file.Jobs), liveJob)
	s.senders = &senders{server: s.server}
	require.NoError(t, s.server.post("/apply", file))
	s.faults = newInjector(s)
	return s
}

func (s *soak) round() {
	began := time.Now()
	s.calm.Lock()
	date := s.shop.closeDay()
	s.want.addDay(s.shop, date)
	before, acknowledged := s.shop.orders(), s.senders.acknowledged()
	s.calm.Unlock()
	read := time.Now()

	for runs := s.server.runs(date); !s.attend(date, runs); runs = s.server.runs(date) {
		require.False(s.t, s.t.Failed() || time.Since(began) > patience, "the runs of %s did not end:\n%s", date, describe(runs))
		time.Sleep(100 * time.Millisecond)
	}
	s.awaitStream(read)

	s.calm.Lock()
	defer s.calm.Unlock()
	defer func() {
		if s.t.Failed() {
			s.t.Logf("the runs of %s:\n%s", date, describe(s.server.runs(date)))
		}
	}()
	s.checkOrders(before)
	s.checkDays()
	s.checkPushed(acknowledged)
	s.rounds++
	s.t.Logf("%s is right after %.1f s, and %d faults so far", date, time.Since(began).Seconds(), s.faults.total())
}

// attend does what an operator would about a date's runs, and reports whether every job is done. A request that fails
// is made again at the next look, if it is still needed.
func (s *soak) attend(date string, runs []api.Run) bool {
	done := map[string]bool{}
	for _, job := range s.jobs {
		own := slices.DeleteFunc(slices.Clone(runs), func(run api.Run) bool { return run.Job != job.Name })
		has := func(match func(api.Run) bool) bool { return slices.ContainsFunc(own, match) }
		for _, run := range own {
			require.False(s.t, run.Error != nil && run.Error.Kind == fault.Data, "a run's own check failed:\n%s", describe(own))
			if run.Error != nil && strings.Contains(run.Error.Error(), "GRANT Download") {
				s.project.GrantDownload()
			}
		}
		switch {
		case has(func(run api.Run) bool { return run.WaitsFor == models.ForRetry }):
			// Asking again spares the wait, which is worth it only once the mishap is over.
			if s.calm.TryLock() {
				s.server.startRun(job.Name, date)
				s.calm.Unlock()
			}
		case has(func(run api.Run) bool { return !run.Status.Finished() }):
		case has(func(run api.Run) bool { return run.Status == models.Succeeded }):
			done[job.Name] = true
		case len(job.After) > 0 && (len(own) == 0 || slices.ContainsFunc(job.After, func(name string) bool { return !done[name] })):
			// The runner must start it.
		case job.Name == "marks" && len(own) > 0 && own[0].Status == models.Failed && s.isMarked(date):
			// A SQL job that has failed starts from the top, so its owner looks first.
			done[job.Name] = true
		default:
			s.server.startRun(job.Name, date)
		}
	}
	return len(done) == len(s.jobs)
}

// isMarked remembers a yes. Asking at every look of a slow round would use up the project's result downloads.
func (s *soak) isMarked(date string) bool {
	if s.marked != date && slices.Contains(s.target("SELECT day FROM marks"), date) {
		s.marked = date
	}
	return s.marked == date
}

func describe(runs []api.Run) (text string) {
	for _, run := range runs {
		text += fmt.Sprintln(run.ID, run.Job, run.Status, run.Attempt, run.Reason, run.Error)
	}
	return text
}

func (s *soak) checkNothingIsLeft() {
	s.awaitEmptySpool()
	for _, run := range s.server.runs("") {
		require.True(s.t, run.Status.Finished(), describe([]api.Run{run}))
	}
	require.NoError(s.t, s.project.Client.Metadata.Tables(s.t.Context(), plan.StagePrefix, func(table plan.TargetTable) error {
		return fmt.Errorf("the staging table %s is left", table.Name)
	}))
	require.Empty(s.t, s.server.workFiles())
	require.NotRegexp(s.t, `panic|fatal error`, s.server.log.String())
}
