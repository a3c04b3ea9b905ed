package runner

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

func TestRunsThatWaitForMaxComputeHoldNoSlotAndNoConnection(t *testing.T) {
	onBoth(t, func(w *world) {
		source, target := mysqltest.NewDatabase(w), odpstest.New(w)
		w.editConnection("shop", func(c *spec.Connection) {
			*c = source.Connection("Asia/Shanghai")
			c.Name, c.MaxConnections = "shop", 1
		})
		w.editConnection("warehouse", func(c *spec.Connection) { *c = target.Connection() })
		w.clock.Store(time.Now().UnixNano())
		var ids []int64
		for _, name := range []string{"a", "b", "c"} {
			source.Exec(w, fmt.Sprintf("CREATE TABLE %s (id INT PRIMARY KEY, v INT); INSERT INTO %[1]s VALUES (1, 0)", name))
			ids = append(ids, w.job(name, mode(spec.Merge), func(j *spec.Job) { j.Source.Table, j.Deletes = name, spec.RemoveDeleted }).ID)
		}
		w.on(engine.Run)
		w.r.Slots = 1
		w.start()
		// Each run steps aside while its table is created, and then needs the only connection again to read.
		target.DelayInstances(3, time.Second)
		for _, run := range w.order(Request{}, ids...) {
			require.EqualValues(w, 4, w.await(run, models.Succeeded).Result.Usage.Instances)
		}

		source.Exec(w, "UPDATE a SET v = 1; UPDATE b SET v = 1; UPDATE c SET v = 1")
		source.DB.SetMaxIdleConns(0)
		target.DelayInstances(3, time.Hour)
		runs := w.order(Request{}, ids...)
		w.until(func() bool { return w.count("status = ? AND aside AND connections = 0", models.Running) == 3 })
		w.until(func() (closed bool) {
			require.NoError(w, source.DB.QueryRow("SELECT COUNT(*) = 1 FROM information_schema.processlist WHERE db = DATABASE()").Scan(&closed))
			return closed
		})

		w.do(func(tx *gorm.DB) error { return w.r.Cancel(tx, runs[0].ID, "li") })
		w.await(runs[0], models.Cancelled)
		require.NoError(w, w.r.Stop(w.Context()))
		require.NoError(w, w.newRunner().Start(w.Context()))
		require.Positive(w, w.await(runs[1], models.Succeeded).Result.Usage.BytesScanned)
		w.await(runs[2], models.Succeeded)
		require.Equal(w, [][]string{{"1"}}, target.Query(w, "SELECT v FROM c"))
		day, err := models.UsageOn(w.read(), runs[0].BusinessDate)
		require.NoError(w, err)
		require.GreaterOrEqual(w, day.Instances, int64(3*4+3+2*3))
	})
}

func TestCapsHoldOverProcessesWhileRunsStepAside(t *testing.T) {
	onBoth(t, func(w *world) {
		const jobs, instances, connections = 24, 5, 2
		w.editConnection("shop", func(c *spec.Connection) { c.MaxConnections = connections + 1 })
		w.editConnection("warehouse", func(c *spec.Connection) { c.MaxInstances = instances })
		var reading, inFlight, mostInFlight atomic.Int64
		w.on(func(ctx context.Context, request engine.Request) (engine.Result, error) {
			for range 2 {
				if err := request.Host.Resume(ctx, true); err != nil {
					return engine.Result{}, err
				}
				own := int64(request.Source.MaxConnections)
				if reading.Add(own) > connections {
					return engine.Result{}, fmt.Errorf("over %d connections", connections)
				}
				time.Sleep(2 * time.Millisecond)
				reading.Add(-own)
				request.Host.StepAside(ctx)
				leave, err := request.Host.Admit(ctx)
				if err != nil {
					return engine.Result{}, err
				}
				if inFlight.Add(1) > instances {
					return engine.Result{}, fmt.Errorf("over %d instances", instances)
				}
				// The first runs stay until the limit of instances is reached, which takes more runs than there are slots.
				for mostInFlight.Load() < instances && ctx.Err() == nil {
					mostInFlight.CompareAndSwap(0, inFlight.Load()/instances*instances)
					time.Sleep(time.Millisecond)
				}
				time.Sleep(20 * time.Millisecond)
				inFlight.Add(-1)
				leave()
			}
			return engine.Result{}, nil
		})
		var ids []int64
		for i := range jobs {
			ids = append(ids, w.job(fmt.Sprint("job", i)).ID)
		}
		w.r.Slots = 1
		w.start()
		if w.db.IsPostgres() {
			other := w.newRunner()
			other.Slots = 1
			require.NoError(w, other.Start(w.Context()))
		}
		for _, run := range w.order(Request{}, ids...) {
			w.await(run, models.Succeeded)
		}
	})
}

func TestAJobThatOthersRunAfterStartsFirst(t *testing.T) {
	onBoth(t, func(w *world) {
		w.editConnection("shop", func(c *spec.Connection) { c.MaxConnections = 1 })
		alone, awaited := w.job("alone"), w.job("awaited")
		w.job("totals", func(j *spec.Job) { j.After, j.Paused = spec.Names{"awaited"}, true })
		w.order(Request{}, alone.ID, awaited.ID)
		w.start()
		require.Equal(w, []string{"awaited 20240308", "alone 20240308"}, w.drain()[:2])
	})
}
