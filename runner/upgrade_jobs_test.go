package runner

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

func TestWhatAnEarlierReleaseAppendedIsNotAddedAgain(t *testing.T) {
	onBoth(t, func(w *world) {
		log, orders := w.job("log", mode(spec.Append)), w.job("orders", mode(spec.Merge))
		// Earlier releases did not record appends in the job's state.
		w.on(func(_ context.Context, request engine.Request) (engine.Result, error) {
			return engine.Result{Mode: request.Job.Mode, ComparedInFull: true}, nil
		})
		w.start()
		w.await(w.run(log, "20240307"), models.Succeeded)
		w.await(w.run(orders, "20240307"), models.Succeeded)
		w.do(func(tx *gorm.DB) error { return models.WriteSetting(tx, upgradedSetting, "") })

		w.newRunner()
		w.newRunner()
		_, err := w.tryOrder(Request{Date: "20240307"}, log.ID)
		require.Error(w, err)
		require.Equal(w, engine.RepeatAppend, fault.From(err).Code)
		log, err = models.JobByID(w.read(), log.ID)
		require.NoError(w, err)
		require.Len(w, log.State.Target.Journal.Ledger.Added, 1)
		orders, err = models.JobByID(w.read(), orders.ID)
		require.NoError(w, err)
		require.True(w, orders.Health.Partial)
		w.await(w.run(log, "20240308"), models.Succeeded)
	})
}
