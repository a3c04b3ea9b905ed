// Package modeltest plays random histories against engine.Run, as a black box, and holds every run to one property: it
// either refuses and leaves the target as it was, or succeeds and leaves the target equal to a model, with nothing lost
// that only the target held.
//
// To replay a failure: go test ./engine/modeltest -args -histories 1 -seed SEED
package modeltest

import (
	"flag"
	"fmt"
	"maps"
	"net"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/pgtest"
)

var (
	histories = flag.Int("histories", 80, "how many random histories to play")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first history; the others count up from it")
	trace     = flag.Bool("trace", false, "put each run's log and SQL in the history that a failure prints")
)

func TestMain(m *testing.M) {
	mysqltest.SharedFlags = mysqltest.BinlogFlags
	code := m.Run()
	mysqltest.Stop()
	mongotest.Stop()
	pgtest.Stop()
	os.Exit(code)
}

// lane is a sandbox and three source databases, which one history at a time uses.
type lane struct {
	mysql     *mysqltest.Database
	mongo     *mongotest.Database
	postgres  *pgtest.Database
	warehouse spec.Connection
	client    *maxcompute.Client
	// hangsUp is a port on which every connection is closed immediately.
	hangsUp int
	// mysqlShape is the definition of the MySQL tables, which are slow to make and so are kept while it stays the same.
	mysqlShape string
	// secondsAhead is how far the sandbox's clock has been moved on.
	secondsAhead atomic.Int64
}

func newLane(t *testing.T) *lane {
	l := &lane{mysql: mysqltest.NewDatabase(t), mongo: mongotest.NewDatabase(t), postgres: pgtest.NewDatabase(t)}
	l.mysql.AllowBinlog(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	l.hangsUp = listener.Addr().(*net.TCPAddr).Port
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	// The service's rate limits are off, since a lane does days of work in a minute.
	server, err := sandbox.Start(sandbox.Config{
		Project: "ods", AccessKeyID: "id", AccessKeySecret: "secret",
		Now: func() time.Time { return time.Now().Add(time.Duration(l.secondsAhead.Load()) * time.Second) },
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	l.warehouse = spec.Connection{
		Name: "warehouse", Type: spec.MaxCompute, Endpoint: server.Endpoint(),
		Project: "ods", AccessKeyID: "id", AccessKeySecret: "secret",
	}.WithDefaults()
	l.client, err = maxcompute.Open(l.warehouse, maxcompute.Options{RetryDelay: time.Millisecond})
	require.NoError(t, err)
	return l
}

// tick comes between two writers. MaxCompute stamps a table in whole seconds, and real runs are further apart than that.
func (l *lane) tick() { l.secondsAhead.Add(2) }

// tally counts how runs ended, over all histories.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[name]++
}

func TestARunRefusesOrEqualsTheModelAfterAnyHistory(t *testing.T) {
	// A run often waits for a server, so one lane more than the cores keeps them busy.
	lanes := min(*histories, runtime.GOMAXPROCS(0)+1, 6)
	counted := &tally{counts: map[string]int{}}
	var played atomic.Uint64
	var group sync.WaitGroup
	for range lanes {
		l := newLane(t)
		group.Go(func() {
			for n := played.Add(1); n <= uint64(*histories); n = played.Add(1) {
				seed := *firstSeed + n - 1
				t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { newHistory(t, l, seed, counted).play() })
			}
		})
	}
	group.Wait()

	var summary strings.Builder
	for _, name := range slices.Sorted(maps.Keys(counted.counts)) {
		fmt.Fprintf(&summary, "\n%7d %s", counted.counts[name], name)
	}
	runs, succeeded := counted.counts["runs"], counted.counts["succeeded"]
	fmt.Printf("%d histories; %d%% of %d runs succeeded:%s\n", *histories, 100*succeeded/max(runs, 1), runs, &summary)
	// Some themes are all about runs that must refuse.
	if runs >= 200 && *onlyTheme == "" {
		require.Greater(t, succeeded, runs/2, "an engine that refuses most runs would pass for the wrong reason")
	}
}
