//go:build release

package upgrade

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
)

var commit = flag.String("release", "794bcae", "the commit whose engine makes the first runs")

const (
	byTime    = "created: {column: made, unit: seconds}"
	byStamp   = "updated: {column: changed, unit: seconds}"
	ofTheDate = `source: {table: events, where: "FROM_UNIXTIME(made, '%Y%m%d') = '${bizdate}'"}`
)

// releasedJobs has a job for each way to load a table. Rows of orders are updated. Rows of events, and of the keyless table lines,
// are only inserted and deleted.
var releasedJobs = map[string]string{
	"replace":           "{mode: replace, source: {table: orders}}",
	"snapshots":         "{mode: replace, source: {table: orders}, target: {partition: 'pt=${bizdate}'}}",
	"append":            "{mode: append, " + ofTheDate + "}",
	"append by time":    "{mode: append, " + ofTheDate + ", " + byTime + "}",
	"files":             "{mode: append, source: {table: '*.csv'}}",
	"files by time":     "{mode: append, source: {table: '*.csv'}, " + byTime + "}",
	"window":            "{mode: window, source: {table: events}, " + byTime + "}",
	"window, no key":    "{mode: window, source: {table: lines}, " + byTime + "}",
	"mirror":            "{mode: merge, deletes: remove, source: {table: orders, mask: {note: hash}}, " + byTime + ", " + byStamp + "}",
	"merge that keeps":  "{mode: merge, deletes: keep, source: {table: orders}, " + byStamp + "}",
	"auto":              "{mode: auto, deletes: keep, source: {table: orders}, updated: changed}",
	"adopted partition": "{mode: replace, overwrite_existing: true, source: {table: orders}, target: {table: theirs, partition: 'pt=all'}}",
}

func buildAttempt(t *testing.T) string {
	dir := t.TempDir()
	build := exec.CommandContext(t.Context(), "sh", "-ec", `git archive "$0" | tar -xC "$1"; cp -r internal/upgrade/attempt "$1/"; cd "$1"; go build -o run ./attempt`, *commit, dir)
	build.Dir = "../.."
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return filepath.Join(dir, "run")
}

// An earlier release makes a job's first runs, and crashes at each step of its last run in turn. The current code then takes over
// without asking for any confirmation, and must end with the same rows as if it had made every run.
func TestTodaysCodeGoesOnFromAnyStepOfAReleases(t *testing.T) {
	defer mysqltest.Stop()
	program := buildAttempt(t)
	for name, job := range releasedJobs {
		t.Run(name, func(t *testing.T) {
			database := mysqltest.NewDatabase(t)
			want := newScenario(t, database, job).finish(0)
			require.NotEmpty(t, want)
			for last := range 2 {
				for dieAt, died := 1, true; died && !t.Failed(); dieAt++ {
					died = false
					t.Run(fmt.Sprintf("day %d step %d", last, dieAt), func(t *testing.T) {
						l := newScenario(t, database, job)
						for day := range last {
							l.runRelease(program, day, 0)
						}
						if died = l.runRelease(program, last, dieAt); died {
							l.run(last)
						}
						require.Equal(t, want, l.finish(last+1))
					})
				}
			}
		})
	}
}

// scenario is one job that runs on three consecutive days, while its source changes.
type scenario struct {
	*testing.T
	database            *mysqltest.Database
	project             *odpstest.Project
	job                 spec.Job
	source              spec.Connection
	stateFile, indexDir string
}

var firstDay = time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -4)

func newScenario(t *testing.T, database *mysqltest.Database, job string) *scenario {
	l := &scenario{
		T: t, database: database, project: odpstest.New(t), source: database.Connection("UTC"),
		stateFile: filepath.Join(t.TempDir(), "state"), indexDir: t.TempDir(),
	}
	l.job = spec.Job{Name: "job", Source: spec.Source{Connection: "source"}, Target: spec.Target{Connection: "warehouse", Table: "target"}}
	require.NoError(t, yaml.Unmarshal([]byte(job), &l.job))
	require.NoError(t, os.WriteFile(l.stateFile, []byte("{}"), 0o600))
	if strings.HasSuffix(l.job.Source.Table, ".csv") {
		l.source = spec.Connection{Name: "source", Type: spec.Folder, Path: t.TempDir(), Timezone: "UTC"}
	}
	database.Exec(t, "DROP TABLE IF EXISTS orders, events, `lines`; CREATE TABLE orders (id INT PRIMARY KEY, note TEXT, made INT, changed INT);"+
		"CREATE TABLE events LIKE orders; CREATE TABLE `lines` AS SELECT * FROM orders")
	if l.job.OverwriteExisting {
		l.project.Exec(t, "CREATE TABLE theirs (id BIGINT, note STRING, made BIGINT, changed BIGINT) PARTITIONED BY (pt STRING)",
			"INSERT INTO theirs PARTITION (pt) VALUES (1, 'a', 1, 1, 'all'), (2, 'b', 2, 2, 'other')")
	}
	return l
}

// changeSource simulates one day of the application: it inserts that day's rows, and updates and deletes some earlier rows.
func (l *scenario) changeSource(day int) {
	noon, file := firstDay.AddDate(0, 0, day).Unix()+12*3600, "id,note,made\n"
	for id := day * 10; id < day*10+4; id++ {
		file += fmt.Sprintf("%d,new,%d\n", id, noon-int64(id%2*day)*86400)
		for _, table := range []string{"orders", "events", "`lines`"} {
			l.database.Exec(l, fmt.Sprintf("INSERT INTO %s VALUES (%d, 'new', %d, %[3]d)", table, id, noon))
		}
	}
	l.database.Exec(l, fmt.Sprintf("UPDATE orders SET note = 'paid', changed = %d WHERE id = %d; DELETE FROM orders WHERE id = %d", noon, day*10-10, day*10-9))
	if day == 2 {
		l.database.Exec(l, "UPDATE orders SET note = 'quiet' WHERE id = 2; DELETE FROM events WHERE id < 10; DELETE FROM `lines` WHERE id < 10")
	}
	if l.source.Path != "" {
		path := filepath.Join(l.source.Path, strconv.Itoa(day)+".csv")
		require.NoError(l, os.WriteFile(path, []byte(file), 0o600))
		require.NoError(l, os.Chtimes(path, firstDay, time.Unix(noon, 0)))
	}
}

func (l *scenario) request(day int) engine.Request {
	return engine.Request{
		Job: l.job, Source: l.source, Target: l.project.Connection(), MaskKey: []byte(Key),
		ScheduledAt: firstDay.AddDate(0, 0, day+1).Add(2 * time.Hour), Scheduled: true,
	}
}

func (l *scenario) runRelease(program string, day, dieAt int) (died bool) {
	l.changeSource(day)
	r := l.request(day)
	input, err := json.Marshal(map[string]any{
		"Job": r.Job, "Source": r.Source, "Target": r.Target, "MaskKey": r.MaskKey, "ScheduledAt": r.ScheduledAt, "Scheduled": true,
	})
	require.NoError(l, err)
	attempt := exec.CommandContext(l.Context(), program, l.stateFile, strconv.Itoa(dieAt))
	attempt.Stdin = bytes.NewReader(input)
	output, err := attempt.CombinedOutput()
	if died = attempt.ProcessState.ExitCode() == 3; !died {
		require.NoError(l, err, "%s", output)
	}
	return died
}

func (l *scenario) run(day int) {
	request := l.request(day)
	stored, err := os.ReadFile(l.stateFile)
	require.NoError(l, err)
	require.NoError(l, json.Unmarshal(stored, &request.State))
	request.IndexDir, request.Now = l.indexDir, func() time.Time { return request.ScheduledAt }
	request.Save = func(context.Context, engine.State) error { return nil }
	result, err := engine.Run(l.Context(), request)
	require.NoError(l, err, "day %d, from the state %s", day, stored)
	require.NoError(l, os.WriteFile(l.stateFile, must(json.Marshal(result.State)), 0o600))
}

// finish makes the remaining runs with today's code, and returns the names of all tables and the target's rows.
func (l *scenario) finish(from int) (found []string) {
	for day := from; day < 3; day++ {
		l.changeSource(day)
		l.run(day)
	}
	require.NoError(l, l.project.Client.Metadata.Tables(l.Context(), "", func(table plan.TargetTable) error {
		found = append(found, table.Name)
		return nil
	}))
	for _, row := range l.project.Query(l, "SELECT * FROM "+l.job.Target.Table) {
		found = append(found, strings.Join(row, " "))
	}
	slices.Sort(found)
	return found
}
