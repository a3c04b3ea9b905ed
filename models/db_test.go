package models

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func openForTest(t *testing.T, options Options) *DB {
	db, err := Open(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func storeRun(t *testing.T, db *DB) Run {
	connection := Connection{Name: "warehouse"}
	require.NoError(t, db.Write(t.Context()).Create(&connection).Error)
	job := Job{Name: "orders", TargetID: connection.ID}
	require.NoError(t, db.Write(t.Context()).Create(&job).Error)
	run := Run{ID: 7, JobID: job.ID, Status: Waiting, Reason: i18n.New("There is no run %s.", 1)}
	require.NoError(t, db.Write(t.Context()).Create(&run).Error)
	require.NoError(t, db.Write(t.Context()).Model(&job).Update("last_run_id", run.ID).Error)
	return run
}

func TestOpeningAgainNeedsTheSameKeyAndRelease(t *testing.T) {
	pgtest.Each(t, func(t *testing.T, url string) {
		options := Options{Dir: filepath.Join(t.TempDir(), "my data?#"), URL: url}
		first := openForTest(t, options)
		require.NoError(t, first.Close())
		info, err := os.Stat(options.Dir)
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o700), info.Mode().Perm())

		keyFile := filepath.Join(options.Dir, KeyFile)
		key, err := os.ReadFile(keyFile)
		require.NoError(t, err)
		require.NoError(t, os.Remove(keyFile))
		for given, want := range map[string]string{"": "is missing", "short": "at least 32", strings.Repeat("x", 40): "is not the one"} {
			options.SecretKey = given
			_, err = Open(t.Context(), options)
			require.ErrorContains(t, err, want)
		}
		options.SecretKey = string(key)
		second := openForTest(t, options)
		require.Equal(t, first.MaskKey, second.MaskKey)

		require.NoError(t, second.Write(t.Context()).Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999999, true)").Error)
		require.NoError(t, second.Close())
		_, err = Open(t.Context(), options)
		require.ErrorContains(t, err, "newer release")
	})
}

func TestOneProcessHoldsTheDataDirectory(t *testing.T) {
	dir := t.TempDir()
	require.True(t, openForTest(t, Options{Dir: dir}).Exclusive())
	_, err := Open(t.Context(), Options{Dir: dir})
	require.ErrorContains(t, err, "Another MaxSync")
	require.False(t, openForTest(t, Options{Dir: dir, Unlocked: true}).Exclusive())
}

func TestABadAddressDoesNotShowItsPassword(t *testing.T) {
	_, err := Open(t.Context(), Options{Dir: t.TempDir(), URL: "postgres://me:hunter2@[bad"})
	require.True(t, fault.Is(err, fault.Invalid))
	require.NotContains(t, err.Error(), "hunter2")
}

func TestAFullDiskIsExplained(t *testing.T) {
	db := openForTest(t, Options{Dir: t.TempDir()})
	require.NoError(t, db.Write(t.Context()).Exec("PRAGMA max_page_count = 1").Error)
	err := db.Tx(t.Context(), func(tx *gorm.DB) error { return tx.Create(&Setting{Name: "large", Value: make([]byte, 1<<20)}).Error })
	require.ErrorContains(t, err, "own data is full")
}

func TestTimesCompareAcrossZones(t *testing.T) {
	pgtest.Each(t, func(t *testing.T, url string) {
		db := openForTest(t, Options{Dir: t.TempDir(), URL: url})
		noon := time.Date(2024, 3, 10, 12, 0, 0, 0, time.UTC)
		east, west := time.FixedZone("", 8*3600), time.FixedZone("", -8*3600)
		require.NoError(t, db.Write(t.Context()).Create([]Worker{
			{Name: "c", SeenAt: noon.Add(time.Second).In(west)},
			{Name: "b", SeenAt: noon.Add(time.Millisecond)},
			{Name: "a", SeenAt: noon.In(east)},
		}).Error)
		var workers []Worker
		require.NoError(t, db.Read(t.Context()).Where("seen_at < ?", new(noon.Add(time.Second).In(east))).
			Order("seen_at").Find(&workers).Error)
		require.Len(t, workers, 2)
		require.Equal(t, noon, workers[0].SeenAt)
	})
}

func TestJobsAndRunsLoadEachOther(t *testing.T) {
	db := openForTest(t, Options{Dir: t.TempDir()})
	run := storeRun(t, db)
	job, err := JobByName(db.Read(t.Context()).Preload("LastRun"), "ORDERS")
	require.NoError(t, err)
	require.Equal(t, "warehouse", job.Target.Name)
	require.Nil(t, job.Source)
	require.Equal(t, run.Reason.Searchable(), job.LastRun.Reason.Searchable())
	job, err = JobByName(db.Read(t.Context()).Joins("LastRun"), "ORDERS")
	require.NoError(t, err)
	require.Equal(t, run.ID, job.LastRun.ID)
	run, err = RunByID(db.Read(t.Context()).Preload("Job"), run.ID)
	require.NoError(t, err)
	require.Equal(t, "orders", run.Job.Name)
	_, err = JobByName(db.Read(t.Context()), "other")
	require.True(t, fault.Is(err, fault.NotFound))
}

func TestSecretsStayWithTheirHost(t *testing.T) {
	db := openForTest(t, Options{Dir: t.TempDir()})
	edit := spec.Connection{Name: "shop", Type: spec.MySQL, Host: "db.example", Password: "hunter2"}
	var row Connection
	require.NoError(t, db.Define(&row, edit))
	require.Empty(t, row.Spec.Password)
	require.NotContains(t, string(row.Secrets), "hunter2")

	edit.Password, edit.User = "", "other"
	require.NoError(t, db.Define(&row, edit))
	decrypted, err := db.Decrypt(row)
	require.NoError(t, err)
	require.Equal(t, "hunter2", decrypted.Password)

	edit.Port = 3307
	require.ErrorContains(t, db.Define(&row, edit), "password: The address has changed")
	row.Spec.Host = "elsewhere.example"
	_, err = db.Decrypt(row)
	require.ErrorContains(t, err, "cannot be read")
}

func TestLogPages(t *testing.T) {
	pgtest.Each(t, func(t *testing.T, url string) {
		db := openForTest(t, Options{Dir: t.TempDir(), URL: url})
		run := storeRun(t, db)
		messages := []i18n.Text{i18n.Raw("100% \x00\xff"), i18n.New("There is no job named %s.", "x"), i18n.Raw("1000"), i18n.Raw("end")}
		for i, message := range messages {
			require.NoError(t, db.Write(t.Context()).Create(&LogLine{
				RunID: run.ID, Attempt: 1, Line: int64(i + 1), Level: LogLevels[i], Message: message,
			}).Error)
		}
		for query, want := range map[LogQuery][]int64{
			{After: 1, Limit: 2}:              {2, 3},
			{Last: true, Before: 4, Limit: 2}: {2, 3},
			{Level: engine.Warn}:              {3, 4},
			{Search: "100%"}:                  {1},
			{Search: "NO JOB"}:                {2},
			{Search: "任务"}:                    {2},
		} {
			query.RunID, query.Attempt = run.ID, 1
			lines, err := LogLines(db.Read(t.Context()), query)
			require.NoError(t, err)
			var numbers []int64
			for _, line := range lines {
				numbers = append(numbers, line.Line)
			}
			require.Equal(t, want, numbers, "%+v", query)
		}
		length, err := LogLength(db.Read(t.Context()), run.ID, 1)
		require.NoError(t, err)
		require.EqualValues(t, 4, length)
	})
}
