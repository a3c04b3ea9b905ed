// Package odpstest gives tests a MaxCompute project: a sandbox with the service's rate limits on.
package odpstest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

// Null is how Query shows NULL. It is not UTF-8, so no STRING can equal it.
const Null = "\xffNULL"

const defaultSecret = "test-key-secret-marker" //nolint:gosec // Tests look for it in all that is shown or stored.

// Project is a MaxCompute project for a test: a running sandbox, or a real project (see IsReal), in which case Server is nil.
type Project struct {
	*sandbox.Server
	// Zone is the zone that Exec and Query run in and show instants in. It starts as UTC.
	Zone *time.Location
	// Client reaches the sandbox directly, as the project's owner.
	Client *maxcompute.Client

	connection spec.Connection
	profile    sandbox.Profile
}

// Start starts a project, which the caller must close. Names and keys that config leaves out are filled in.
func Start(config sandbox.Config) (*Project, error) {
	config.Project = cmp.Or(config.Project, "ods")
	config.AccessKeyID = cmp.Or(config.AccessKeyID, "test-key-id")
	config.AccessKeySecret = cmp.Or(config.AccessKeySecret, defaultSecret)
	config.RateLimits = true
	observe := config.OnStatement
	config.OnStatement = func(sql string) {
		record(sql)
		if observe != nil {
			observe(sql)
		}
	}
	server, err := sandbox.Start(config)
	if err != nil {
		return nil, err
	}
	p := &Project{Server: server, Zone: time.UTC, profile: config.Profile, connection: spec.Connection{
		Name: "warehouse", Type: spec.MaxCompute, Endpoint: server.Endpoint(), Project: config.Project,
		AccessKeyID: config.AccessKeyID, AccessKeySecret: config.AccessKeySecret, STSToken: config.STSToken,
	}.WithDefaults()}
	owner := p.Connection()
	owner.AccessKeyID = sandbox.OwnerKeyID
	p.Client, err = maxcompute.Open(owner, maxcompute.Options{RetryDelay: time.Millisecond})
	return p, err
}

// New starts a project that ends with the test.
func New(t testing.TB) *Project {
	t.Helper()
	return NewOf(t, sandbox.Profile{})
}

// NewOf starts a sandbox project with a given profile, such as another type edition. It ends with the test.
func NewOf(t testing.TB, profile sandbox.Profile) *Project {
	t.Helper()
	return startFor(t, sandbox.Config{Profile: profile})
}

func startFor(t testing.TB, config sandbox.Config) *Project {
	t.Helper()
	p, err := Start(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p
}

// Connection returns the connection to the project, named "warehouse".
func (p *Project) Connection() spec.Connection { return p.connection }

// Proxy starts a fault proxy that ends with the test, and returns a connection through it.
func (p *Project) Proxy(t testing.TB) (*faultproxy.HTTP, spec.Connection) {
	proxy := faultproxy.New(p.Endpoint())
	t.Cleanup(proxy.Close)
	connection := p.Connection()
	connection.Endpoint = proxy.Endpoint()
	return proxy, connection
}

// Exec runs statements one after the other, with full scans allowed.
func (p *Project) Exec(t testing.TB, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		p.run(t, sql)
	}
}

func (p *Project) run(t testing.TB, sql string) (instanceID string) {
	t.Helper()
	// Do not use t.Context(): it is already canceled when cleanup functions run SQL.
	instanceID, err := p.Client.SQL.Exec(context.Background(), maxcompute.Statement{SQL: sql, Zone: p.Zone.String(), FullScan: true})
	require.NoError(t, err, sql)
	return instanceID
}

// Query returns a query's rows as the exact text of value.Type.Append. Each call spends one of the 200 result downloads
// that a project has in 5 minutes.
func (p *Project) Query(t testing.TB, sql string) (rows [][]string) {
	t.Helper()
	result, err := p.openResult(p.run(t, sql))
	require.NoError(t, err, sql)
	require.False(t, result.CutOff, sql)
	require.NoError(t, result.Read(context.Background(), 0, result.Rows, func(row []value.Value) error {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = *cmp.Or(result.Columns[i].Type.Text(cell, p.Zone), new(Null))
		}
		rows = append(rows, cells)
		return nil
	}), sql)
	return rows
}

// openResult waits while the project limits the rate of downloads. A long test's own queries can reach that limit.
func (p *Project) openResult(instance string) (result *maxcompute.Download, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 6*time.Minute)
	defer cancel()
	eachSecond := retry.Policy{Backoff: retry.Backoff{First: time.Second, Max: time.Second}, If: fault.IsTransient}
	err = eachSecond.Do(ctx, func() error {
		result, err = p.Client.Results.Open(ctx, instance)
		return err
	})
	return result, err
}

var recording sync.Mutex

// record appends a SQL statement to a file in $MAXSYNC_TEST_SQL_DIR, if that is set, so that Alibaba Cloud's grammar can later
// check all SQL that the tests generate.
func record(sql string) {
	dir := os.Getenv("MAXSYNC_TEST_SQL_DIR")
	if dir == "" {
		return
	}
	recording.Lock()
	defer recording.Unlock()
	file, err := os.OpenFile(filepath.Join(dir, fmt.Sprintf("%d.sql", os.Getpid())), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = file.WriteString(sql + "\x00")
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		panic(fmt.Errorf("record a statement: %w", err))
	}
}
