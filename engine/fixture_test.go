package engine_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/internal/pgtest"
)

func TestMain(m *testing.M) {
	code := m.Run()
	mysqltest.Stop()
	mongotest.Stop()
	pgtest.Stop()
	os.Exit(code)
}

// bed is one job between a database and a sandbox of its own. The source table is t, and the target ods.
type bed struct {
	t       *testing.T
	db      *mysqltest.Database
	mongo   *mongotest.Database
	pg      *pgtest.Database
	box     *odpstest.Project
	table   string
	request engine.Request
	seen    *recorder

	state []byte
	// savesLeft, if positive, counts down to a crash: from then on nothing is stored, and so nothing more is written.
	savesLeft atomic.Int64
	crashed   atomic.Bool
	// unreported drops the state that is stored with a run's outcome.
	unreported bool
	later      time.Duration
	onStep     func(name string)
}

var errCrash = errors.New("crashed")

func newBed(t *testing.T, schema, job string) *bed { return newBedOn(t, odpstest.New(t), schema, job) }

func newBedOn(t *testing.T, box *odpstest.Project, schema, job string) *bed {
	b := &bed{t: t, db: mysqltest.NewDatabase(t), box: box, table: "ods", state: []byte("{}")}
	b.request = engine.Request{
		Job: spec.Job{
			Name: "job", Mode: spec.Replace,
			Source: spec.Source{Connection: "shop", Table: "t"}, Target: spec.Target{Connection: "warehouse", Table: "ods"},
		},
		Source: b.db.Connection("Asia/Shanghai"), Target: b.box.Connection(),
		Save: b.save, MaskKey: []byte("key"), WorkDir: t.TempDir(), IndexDir: t.TempDir(),
		Tuning: engine.Tuning{RetryDelay: time.Millisecond},
		Now:    func() time.Time { return time.Now().Add(b.later) },
	}
	if schema != "" {
		b.db.Exec(t, schema)
	}
	b.edit(job)
	return b
}

func (b *bed) edit(job string) { require.NoError(b.t, yaml.Unmarshal([]byte(job), &b.request.Job)) }

func (b *bed) proxy() *faultproxy.HTTP {
	proxy, connection := b.box.Proxy(b.t)
	b.request.Target = connection
	return proxy
}

func (b *bed) save(ctx context.Context, state engine.State) (err error) {
	if b.savesLeft.Add(-1) == 0 || b.crashed.Load() {
		b.crashed.Store(true)
		return errCrash
	}
	b.state, err = json.Marshal(state)
	return errors.Join(err, ctx.Err())
}

func (b *bed) on(date string) *bed {
	var err error
	b.request.ScheduledAt, err = params.ScheduledFor(date, b.request.Source.Zone())
	require.NoError(b.t, err)
	return b
}

func (b *bed) attempt(ctx context.Context) (engine.Result, error) {
	b.crashed.Store(false)
	b.seen = &recorder{onStep: b.onStep}
	request := b.request
	request.Observer = b.seen
	require.NoError(b.t, json.Unmarshal(b.state, &request.State))
	result, err := engine.Run(ctx, request)
	if result.MustStore && !b.unreported {
		err = cmp.Or(b.save(ctx, result.State), err)
	}
	b.savesLeft.Store(0)
	return result, err
}

// persist is attempt, with what a hard project makes people do: grant Download when a run asks for it, and run again
// after a fault of the service.
func (b *bed) persist() (result engine.Result, err error) {
	for tries := 1; ; tries++ {
		result, err = b.attempt(b.t.Context())
		switch {
		case err == nil || tries == 4 || b.box.IsGentle():
			return result, err
		case b.box.ControlsDownloads() && strings.Contains(err.Error(), "GRANT Download ON TABLE"):
			defer b.box.GrantDownload()()
		case !fault.Retryable(err):
			return result, err
		}
	}
}

// crashAt makes an attempt that dies when it reaches a step.
func (b *bed) crashAt(step string) {
	b.t.Helper()
	b.onStep = func(name string) { b.crashed.CompareAndSwap(false, name == step) }
	_, err := b.persist()
	require.ErrorIs(b.t, err, errCrash)
	b.onStep = nil
}

func (b *bed) mustRun() engine.Result {
	b.t.Helper()
	result, err := b.attempt(b.t.Context())
	require.NoError(b.t, err, b.seen.String())
	if b.request.Task == "" {
		require.Equal(b.t, result.Read, result.Written+result.Unchanged+result.Rejected)
	}
	require.Empty(b.t, b.stages())
	return result
}

// instances counts the SQL instances that have ended.
func (b *bed) instances() int {
	seen := map[string]bool{}
	for _, statement := range b.box.Stats().Statements {
		seen[statement.Instance] = true
	}
	return len(seen)
}

// stagePrefix leaves out the staging tables of others who use a real project.
func (b *bed) stagePrefix() string {
	if b.box.IsReal() {
		return plan.StagePrefix + b.table
	}
	return plan.StagePrefix
}

func (b *bed) stages() (names []string) {
	require.NoError(b.t, b.box.Client.Metadata.Tables(b.t.Context(), b.stagePrefix(), func(table plan.TargetTable) error {
		names = append(names, table.Name)
		return nil
	}))
	return names
}

// rows returns the target's rows in order, as cells between bars, with ~ for NULL and instants in the job's zone.
func (b *bed) rows() []string {
	rows := []string{}
	if _, err := b.box.Client.Metadata.Table(b.t.Context(), b.table); fault.Is(err, fault.NotFound) {
		return rows
	}
	b.box.Zone = b.request.Source.Zone()
	for _, row := range b.box.Query(b.t, "SELECT * FROM "+b.table+";") {
		rows = append(rows, strings.ReplaceAll(strings.Join(row, "|"), odpstest.Null, "~"))
	}
	slices.Sort(rows)
	return rows
}

func (b *bed) partitions() []string {
	listed, err := b.box.Client.Metadata.Partitions(b.t.Context(), b.table)
	require.NoError(b.t, err)
	names := []string{}
	for _, info := range listed {
		names = append(names, info.Partition.String())
	}
	slices.Sort(names)
	return names
}

// sourceRows returns a query's single column, in the order of rows.
func (b *bed) sourceRows(query string) []string {
	result, err := b.db.DB.QueryContext(b.t.Context(), query)
	require.NoError(b.t, err)
	defer result.Close()
	rows := []string{}
	for result.Next() {
		var row string
		require.NoError(b.t, result.Scan(&row))
		rows = append(rows, row)
	}
	require.NoError(b.t, result.Err())
	slices.Sort(rows)
	return rows
}

type recorder struct {
	mu       sync.Mutex
	text     strings.Builder
	progress []engine.Progress
	onStep   func(name string)
}

func (r *recorder) note(values ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintln(&r.text, values...)
}

func (r *recorder) Log(level engine.Level, message i18n.Text) { r.note(level, message) }
func (r *recorder) Statement(statement engine.Statement)      { r.note(statement.SQL) }
func (r *recorder) Reject(reject engine.Reject)               { r.note("reject", reject) }

func (r *recorder) Step(name i18n.Text) {
	if r.note("step", name); r.onStep != nil {
		r.onStep(name.String())
	}
}

func (r *recorder) Progress(progress engine.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress = append(r.progress, progress)
}

func (r *recorder) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}
