package runner

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

func realTime(j *spec.Job) {
	j.Mode, j.Deletes, j.Changes, j.Latency = spec.Merge, spec.RemoveDeleted, spec.Binlog, spec.MinLatency
}

// startWithNoLog lets a test note the changes itself.
func (w *world) startWithNoLog() {
	w.r.FollowLog = func(ctx context.Context, _ source.LogRequest) error { <-ctx.Done(); return nil }
	w.start()
}

func (w *world) change(job models.Job, key string) {
	sealed := w.db.Seal(source.PackedKeys{}.AppendPart([]byte(key)), keysPurpose)
	w.do(func(tx *gorm.DB) error {
		change := models.StreamChange{
			JobID: job.ID, Changes: 1, Since: w.r.Now(), Table: &spec.TableName{Table: job.Name}, SealedKeys: sealed,
		}
		if err := w.r.NoteChanges(tx, change); err != nil {
			return err
		}
		return w.r.NoteReadThrough(tx, w.r.Now(), job.ID)
	})
}

// after moves the clock on, and returns how many attempts began.
func (w *world) after(pause time.Duration) int {
	w.clock.Add(int64(pause))
	require.NoError(w, w.r.Advance(w.Context()))
	return len(w.drain())
}

func (w *world) stream(job models.Job) (stream models.Stream) {
	require.NoError(w, w.read().Take(&stream, job.ID).Error)
	return stream
}

func TestAStreamRunsOnceInEachLatencyAndOnlyForChanges(t *testing.T) {
	onBoth(t, func(w *world) {
		busy := w.job("busy", realTime)
		w.job("idle", realTime)
		w.startWithNoLog()
		w.change(busy, "1")
		require.Equal(w, 1, w.after(0), "the first load does not wait")

		runs := 0
		for range 2 * (StreamRunsKept + 2) {
			w.change(busy, "1")
			runs += w.after(30 * time.Second)
			require.LessOrEqual(w, w.stream(busy).Lag(w.r.Now()), time.Minute)
		}
		require.Equal(w, StreamRunsKept+2, runs)
		require.Equal(w, StreamRunsKept, w.count("1 = 1"))
		w.after(time.Minute)
		require.Zero(w, w.after(time.Hour))
		require.Zero(w, w.stream(busy).Waiting)
		w.do(func(tx *gorm.DB) error { return w.r.WakeStream(tx, busy.ID) })
		require.Equal(w, 1, w.after(0))

		require.ElementsMatch(w, []string{"busy 20240309", "idle 20240309"}, w.at("03-10 00:30:00"), "each is compared once a day")
		var days int64
		require.NoError(w, w.read().Model(&models.JobDay{}).Count(&days).Error)
		require.EqualValues(w, 2, days, "a stream's runs count as no date's sync")
	})
}

func TestChangesStayUntilARunHasLoadedThem(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders", realTime)
		var given []string
		failure := os.ErrInvalid
		w.on(func(_ context.Context, request engine.Request) (engine.Result, error) {
			given = nil
			for _, rows := range request.Changes.Tables {
				key, _ := rows.Keys.CutPart()
				given = append(given, string(key))
			}
			if len(given) == 2 && failure == nil {
				w.change(job, "during the run")
			}
			return engine.Result{}, failure
		})
		w.startWithNoLog()
		w.change(job, "first")
		failures := w.after(0)
		for range 60 {
			failures += w.after(time.Minute)
		}
		require.LessOrEqual(w, failures, 6, "it must wait longer after each failure")
		require.Zero(w, w.stream(job).LoadedThrough())
		stored, err := models.JobByID(w.read().Preload("LastRun"), job.ID)
		require.NoError(w, err)
		require.Equal(w, models.Failed, stored.LastRun.Status)

		w.pause(job, true)
		w.change(job, "while paused")
		require.Zero(w, w.after(2*time.Hour))
		failure = nil
		w.pause(job, false)
		require.Equal(w, 1, w.after(0))
		require.Equal(w, []string{"first", "while paused"}, given)
		require.Equal(w, 1, w.after(time.Minute))
		require.Equal(w, []string{"during the run"}, given)
	})
}

func TestVeryManyWaitingKeysBecomeOneComparison(t *testing.T) {
	onBoth(t, func(w *world) {
		job := w.job("orders", realTime)
		w.change(job, string(make([]byte, maxWaitingBytes)))
		require.NoError(w, w.r.foldChanges(w.Context()))
		var changes []models.StreamChange
		require.NoError(w, w.read().Find(&changes).Error)
		require.Len(w, changes, 1)
		require.Empty(w, changes[0].SealedKeys)
		require.NotNil(w, changes[0].AllBecause)
	})
}

func TestOneReaderServesAServersJobsAndMovesToAnotherWorker(t *testing.T) {
	onBoth(t, func(w *world) {
		shop, crm, target := mysqltest.NewDatabase(w), mysqltest.NewDatabase(w), odpstest.New(w)
		const table = "CREATE TABLE t (id VARCHAR(20) PRIMARY KEY); INSERT INTO t VALUES ('a')"
		shop.Exec(w, table+"; GRANT SELECT ON "+crm.Name+".* TO "+shop.Name)
		crm.Exec(w, table)
		w.editConnection("shop", func(c *spec.Connection) { *c = shop.Connection("UTC"); c.Name = "shop" })
		other := shop.Connection("UTC")
		other.Name, other.Database = "crm", crm.Name
		w.connect(other)
		w.editConnection("warehouse", func(c *spec.Connection) { *c = target.Connection() })
		jobs := []models.Job{
			w.job("ods_shop", realTime, func(j *spec.Job) { j.Source.Table, j.Target.Delta = "t", true }),
			w.job("ods_crm", realTime, func(j *spec.Job) { j.Source = spec.Source{Connection: "crm", Table: "t"} }),
		}
		w.on(engine.Run)
		newWorker := func() *Runner {
			r := w.newRunner()
			r.Now, r.Latency, r.RetryDelay = time.Now, 50*time.Millisecond, 50*time.Millisecond
			require.NoError(w, r.Start(w.Context()))
			return r
		}
		catchUp := func() {
			now := time.Now()
			w.until(func() bool {
				return !slices.ContainsFunc(jobs, func(job models.Job) bool { return w.stream(job).LoadedThrough().Before(now) })
			})
		}
		first := newWorker()
		w.until(func() bool { return w.stream(jobs[0]).Fault != nil })
		require.Equal(w, fault.Permission, w.stream(jobs[0]).Fault.Kind)
		shop.AllowBinlog(w)
		catchUp()
		require.Nil(w, w.stream(jobs[0]).Fault)
		var readers []models.BinlogReader
		require.NoError(w, w.read().Find(&readers).Error)
		require.Len(w, readers, 1)

		require.NoError(w, first.Stop(w.Context()))
		// Make the row look as if its worker had died, with a lease that is about to expire.
		require.NoError(w, w.db.Write(w.Context()).Model(&readers[0]).
			UpdateColumn("lease_until", time.Now().Add(200*time.Millisecond)).Error)
		shop.Exec(w, "UPDATE t SET id = 'b'")
		crm.Exec(w, "INSERT INTO t VALUES ('c')")
		before := w.count("task = ?", engine.Stream)
		newWorker()
		catchUp()
		require.Equal(w, [][]string{{"b"}}, target.Query(w, "SELECT id FROM ods_shop"))
		require.Equal(w, [][]string{{"a"}, {"c"}}, target.Query(w, "SELECT id FROM ods_crm ORDER BY id LIMIT 9"))
		require.Equal(w, before+2, w.count("task = ?", engine.Stream))
		for _, job := range jobs {
			var last models.Run
			require.NoError(w, w.read().Where("job_id = ? AND task = ?", job.ID, engine.Stream).Last(&last).Error)
			require.False(w, last.Result.ComparedInFull, "it must go on from the checkpoint")
		}
	})
}
