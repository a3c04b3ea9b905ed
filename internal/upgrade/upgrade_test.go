package upgrade

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	shopsql "github.com/dolthub/go-mysql-server/sql"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/demo/sample"
	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// release is a data directory restored from an earlier release's dump. Its connections point at ports that no longer exist, so
// tests must not use them.
type release struct {
	*testing.T
	dump  string
	store models.Options
}

func eachRelease(t *testing.T, test func(release)) {
	t.Parallel()
	dumps, err := filepath.Glob("testdata/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, dumps)
	for _, dump := range dumps {
		t.Run(filepath.Base(dump), func(t *testing.T) { test(unpack(t, dump)) })
	}
}

func unpack(t *testing.T, dump string) release {
	r := release{T: t, dump: dump, store: models.Options{Dir: t.TempDir()}}
	statements, err := os.ReadFile(dump)
	require.NoError(t, err)
	file, err := sql.Open("sqlite3", filepath.Join(r.store.Dir, models.DatabaseFile))
	require.NoError(t, err)
	_, err = file.Exec(string(statements))
	require.NoError(t, err)
	require.NoError(t, file.Close())
	require.NoError(t, os.WriteFile(filepath.Join(r.store.Dir, models.KeyFile), []byte(Key), 0o600))
	return r
}

// open returns a runner whose clock stands at the moment of the recording.
func (r release) open() (*models.DB, *runner.Runner) {
	db, err := models.Open(r.Context(), r.store)
	require.NoError(r, err)
	r.Cleanup(func() { require.NoError(r, db.Close()) })
	runs, err := runner.New(r.Context(), db)
	require.NoError(r, err)
	var last models.Run
	require.NoError(r, db.Read(r.Context()).Last(&last).Error)
	runs.Now, runs.Logger = func() time.Time { return last.CreatedAt }, slog.New(slog.DiscardHandler)
	return db, runs
}

func all[Row any](r release, query *gorm.DB) (rows []Row) {
	require.NoError(r, query.Find(&rows).Error)
	require.NotEmpty(r, rows, "%T", rows)
	return rows
}

// The expected values are in testdata/RELEASE.txt. For a new release, this test writes that file, which you must then review.
func TestAReleasesInstallHasItsValues(t *testing.T) {
	eachRelease(t, func(r release) {
		file := strings.TrimSuffix(r.dump, ".sql") + ".txt"
		expected, err := os.ReadFile(file)
		if os.IsNotExist(err) {
			require.NoError(r, os.WriteFile(file, []byte(strings.Join(r.facts(), "\n")+"\n"), 0o600))
			require.FailNow(r, "check the values in "+file)
		}
		pgtest.Each(r.T, func(t *testing.T, url string) {
			r := unpack(t, r.dump)
			if r.store.URL = url; url != "" {
				require.NoError(t, services.MoveToPostgres(app.AsOperator(t.Context()), r.store))
			}
			facts := r.facts()
			wanted := strings.Split(strings.TrimSpace(string(expected)), "\n")
			lost := slices.DeleteFunc(wanted, func(line string) bool { return slices.Contains(facts, line) })
			require.Empty(t, lost)
		})
	})
}

// withJSON lists the model of each database table that has a JSON column.
var withJSON = []any{
	models.AlertChannel{}, models.AlertMark{}, models.AuditEntry{}, models.CatalogRefresh{}, models.CatalogShape{}, models.CatalogTable{},
	models.Connection{}, models.Job{}, models.JobVersion{}, models.LogLine{}, models.Migration{}, models.MigrationDraft{},
	models.MigrationSurvey{}, models.MigrationTable{}, models.PendingAlert{}, models.Query{}, models.Reject{}, models.Run{},
	models.Upload{}, models.UploadState{},
}

func TestNoStoredValueIsLostByReadingAndWritingIt(t *testing.T) {
	eachRelease(t, func(r release) {
		db, _ := r.open()
		for _, model := range withJSON {
			table := &gorm.Statement{DB: db.Read(r.Context())}
			require.NoError(r, table.Parse(model))
			for _, field := range table.Schema.Fields {
				// A job's state is migrated as it is read. TestJobsGoOnFromTheirStoredState shows what is left of it.
				if field.Serializer == nil || field.IndirectFieldType == reflect.TypeFor[engine.State]() {
					continue
				}
				var values []string
				require.NoError(r, table.DB.Table(table.Table).Where(field.DBName+" IS NOT NULL").Pluck(field.DBName, &values).Error)
				for _, stored := range values {
					today := reflect.New(field.FieldType).Interface()
					require.NoError(r, json.Unmarshal([]byte(stored), today))
					written, err := json.Marshal(today)
					require.NoError(r, err)
					requireWithin(r, table.Table+"."+field.DBName, decode(r, stored), decode(r, string(written)))
				}
			}
		}
	})
}

func decode(t require.TestingT, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

// requireWithin checks that re-encoded JSON still has every value of the stored JSON, and may have more keys. A stored message must
// keep its English and have a Chinese translation.
func requireWithin(t require.TestingT, path string, stored, today any) {
	switch stored := stored.(type) {
	case map[string]any:
		require.IsType(t, stored, today, path)
		if english, isSentence := stored["text"]; isSentence {
			require.Equal(t, english, today.(map[string]any)["text"], path)
			require.Regexp(t, `\p{Han}`, today.(map[string]any)["zh"], path)
			return
		}
		for key, value := range stored {
			requireWithin(t, path+"."+key, value, today.(map[string]any)[key])
		}
	case []any:
		require.Len(t, today, len(stored), path)
		for i, value := range stored {
			requireWithin(t, fmt.Sprint(path, ".", i), value, today.([]any)[i])
		}
	default:
		require.Equal(t, stored, today, path)
	}
}

func TestAnInterruptedAppendKeepsItsCounts(t *testing.T) {
	current := func(target string) *load.Load {
		var state engine.State
		require.NoError(t, json.Unmarshal([]byte(`{"target": `+target+`}`), &state))
		require.True(t, state.Target.Journal.Current.Adds)
		return state.Target.Journal.Current
	}
	direct := current(`{"commits": [{"upload_id": "u", "before": 5, "counts": {"written": 2}}]}`)
	require.Equal(t, &publish.Commit{UploadID: "u", Before: 5, After: 7}, direct.Commit)
	staged := current(`{"spread": {"stage": "s", "columns": ["id"], "before": {"a": 5}, "after": {"a": 6, "b": 1}, "counts": {"written": 2}}}`)
	require.Equal(t, []publish.Rewrite{{Name: "a", Before: 5, After: 6}, {Name: "b", After: 1}}, staged.Merge.Partitions)
}

func TestUnfinishedRunsGoOn(t *testing.T) {
	eachRelease(t, func(r release) {
		db, runs := r.open()
		unfinished := all[models.Run](r, db.Read(r.Context()).Where("status IN ?", models.Unfinished))
		runs.Execute = func(context.Context, engine.Request) (engine.Result, error) { return engine.Result{}, nil }
		require.NoError(r, runs.Start(r.Context()))
		defer func() { require.NoError(r, runs.Stop(r.Context())) }()
		for _, before := range unfinished {
			require.Eventually(r, func() bool {
				run, err := models.RunByID(db.Read(r.Context()), before.ID)
				return err == nil && run.Status == models.Succeeded && run.Attempt == before.Attempt+1
			}, time.Minute, 10*time.Millisecond)
		}
	})
}

// Each job of an old install must continue from its stored state. `make upgrade` also tests this against targets that the old
// release wrote.
func TestJobsGoOnFromTheirStoredState(t *testing.T) {
	eachRelease(t, func(r release) {
		db, runs := r.open()
		shop, err := sample.Start(r.Context(), sample.Config{
			Listen: "127.0.0.1:0", Password: Password, Opened: ShopOpened(runs.Now()), Today: runs.Now(),
		})
		require.NoError(r, err)
		defer shop.Close()
		project, err := odpstest.Start(sandbox.Config{Project: "demo"})
		require.NoError(r, err)
		defer project.Close()

		jobs := all[models.Job](r, models.WithConnections(db.Read(r.Context())).Preload("LastRun"))
		modes := map[spec.Mode]bool{}
		// Freeze the sample database's clock too, at the moment of the recording.
		_ = shopsql.RunWithNowFunc(runs.Now, func() error {
			for _, job := range jobs {
				if job.Source == nil || job.Source.Spec.Type != spec.MySQL || job.LastRun == nil || job.LastRun.Status != models.Succeeded {
					continue
				}
				request := engine.Request{
					Job: job.Spec, Source: job.Source.Spec.WithDefaults(), Target: project.Connection(),
					Approvals: job.Approvals, MaskKey: db.MaskKey,
					ScheduledAt: job.LastRun.ScheduledAt.In(job.Zone()), Now: runs.Now,
					Save: func(context.Context, engine.State) error { return nil },
				}
				request.Source.Port, request.Source.Password = shop.Addr.Port, Password
				r.requireNoChange(request, job.State)
				modes[job.Spec.Mode] = true
			}
			return nil
		})
		require.Subset(r, slices.Collect(maps.Keys(modes)), []spec.Mode{spec.Replace, spec.Append, spec.Window, spec.Merge})
	})
}

// requireNoChange checks that a job's stored state needs no reload. The old target no longer exists, so it first recreates the
// target, and puts the new table id into the stored state.
func (r release) requireNoChange(request engine.Request, stored engine.State) {
	name := request.Job.Name
	whole, err := engine.Run(r.Context(), request)
	require.NoError(r, err, name)
	request.State = stored
	request.State.Target.ID = whole.State.Target.ID
	review, err := engine.Preview(r.Context(), request)
	require.NoError(r, err, name)
	// Earlier releases did not apply the connection's protect rules inside the JSON column attributes, so rewriting it is expected.
	if slices.Equal(review.Edit.Rewritten, []string{"attributes"}) {
		require.Len(r, review.Edit.Notes, 1, name)
	} else {
		require.Equal(r, contract.Same, review.Edit.Effect, "%s: %v", name, review.Edit.Notes)
	}
	if request.Job.Mode == spec.Append {
		// Earlier releases recorded the appended dates in the runs table, not in the job's state. Add them as the runner would.
		request.State = request.State.WithAdded(request.ScheduledAt)
		_, err = engine.Run(r.Context(), request)
		require.Equal(r, engine.RepeatAppend, fault.From(err).Code, name)
		return
	}
	again, err := engine.Run(r.Context(), request)
	require.NoError(r, err, name)
	for i, column := range again.State.Target.Contract.Columns {
		// Ignore Screened, which depends on how many rows a run has read.
		whole.State.Target.Contract.Columns[i].Screened = column.Screened
	}
	require.Equal(r, whole.State.Target.Contract, again.State.Target.Contract, name)
	require.Equal(r, whole.State.Target.Partitions, again.State.Target.Partitions, name)
	if request.Job.Mode != spec.Replace {
		require.Zero(r, again.Written+again.Removed, name)
	}
}
