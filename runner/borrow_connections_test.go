package runner

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

func (w *world) shopAllowing(connections int) models.Connection {
	w.editConnection("shop", func(c *spec.Connection) { c.MaxConnections = connections })
	shop, err := models.ConnectionByName(w.read(), "shop")
	require.NoError(w, err)
	return shop
}

func TestRunsAndBorrowersOfAllWorkersShareOneCap(t *testing.T) {
	onBoth(t, func(w *world) {
		shop := w.shopAllowing(5)
		var open atomic.Int64
		hold := func(connections int, work func() error) error {
			defer open.Add(-int64(connections))
			if open.Add(int64(connections)) > 5 || connections < 1 {
				return errors.New("over the cap")
			}
			return work()
		}
		w.on(func(ctx context.Context, request engine.Request) (engine.Result, error) {
			return engine.Result{}, hold(request.Source.MaxConnections, func() error { return request.Save(ctx, request.State) })
		})
		workers := []*Runner{w.r, w.newRunner()}
		for _, worker := range workers {
			require.NoError(w, worker.Start(w.Context()))
		}
		var pages sync.WaitGroup
		for i, id := range w.jobs(30) {
			pages.Go(func() {
				_, err := w.tryOrder(Request{}, id)
				assert.NoError(w,
					errors.Join(err, workers[i%2].Borrow(w.Context(), shop, 1+i%3, func(_ context.Context, connections int) error {
						return hold(connections, func() error { return w.read().Preload("Job").Find(&[]models.Run{}).Error })
					})))
			})
		}
		pages.Wait()
		w.drain()
		require.Equal(w, 30, w.count("status = ?", models.Succeeded))
	})
}

func TestRunsLeaveAConnectionToBorrow(t *testing.T) {
	onBoth(t, func(w *world) {
		shop := w.shopAllowing(3)
		w.order(Request{}, w.jobs(4)...)
		require.Equal(w, 2, w.count("status = ?", models.Queued))
		lent := 0
		require.NoError(w, w.r.Borrow(w.Context(), shop, 3, func(_ context.Context, connections int) error {
			lent = connections
			return nil
		}))
		require.Equal(w, 1, lent)
	})
}

func TestWithACapOfOneABorrowerGoesNextOrGivesUp(t *testing.T) {
	onBoth(t, func(w *world) {
		shop := w.shopAllowing(1)
		runs := w.order(Request{}, w.jobs(2)...)
		w.r.BorrowTimeout = 0
		require.Equal(w, SourceBusy, fault.From(w.r.Borrow(w.Context(), shop, 1, nil)).Code)

		w.r.BorrowTimeout = time.Hour
		var borrower sync.WaitGroup
		var behind models.Wait
		borrower.Go(func() {
			assert.NoError(w, w.r.Borrow(w.Context(), shop, 1, func(context.Context, int) error {
				behind = w.reload(runs[1]).WaitsFor
				return nil
			}))
		})
		w.until(func() bool { waits, _ := exists(w.read().Model(&models.Reservation{})); return waits })
		w.cancel(runs[0])
		borrower.Wait()
		require.Equal(w, models.ForSource, behind)
		require.Equal(w, models.Queued, w.reload(runs[1]).Status)
	})
}

func TestTheReservationOfAVanishedProcessExpires(t *testing.T) {
	onBoth(t, func(w *world) {
		left := models.Reservation{SourceID: w.shopAllowing(1).ID, Connections: 1, LeaseUntil: w.r.Now().Add(time.Minute)}
		require.NoError(w, w.db.Write(w.Context()).Create(&left).Error)
		run := w.run(w.job("orders"), "")
		require.Equal(w, models.ForSource, run.WaitsFor)
		w.setClock("03-09 12:01:00")
		require.NoError(w, w.r.sweep(w.Context()))
		require.Equal(w, models.Queued, w.reload(run).Status)
	})
}
