package app_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestAFailingStreamComesFirstAndQuotesNoRow(t *testing.T) {
	w := apptest.New(t, "")
	for n := range 60 {
		w.AddJob(fmt.Sprintf("t%02d", n), apptest.RealTime)
	}
	w.AddJob("nightly", apptest.Nightly)
	w.Ends("t42", engine.Result{}, fault.New(fault.Data, "No job writes the table %s.", "row-marker"))
	w.AddChanges("t42", 3)
	w.StreamBecomes("t42", app.StreamFailing, 3)
	page, err := w.Streams().List(app.WithPerson(t.Context(), models.Person{Login: "v", Role: models.Viewer}), app.StreamQuery{})
	require.NoError(t, err)
	require.Equal(t, []any{int64(60), app.DefaultPageSize, "t42"}, []any{page.Total, len(page.Items), page.Items[0].Job})
	require.Equal(t, "Rows were rejected, or a check of the result failed.", page.Items[0].Cause.String())
	require.NotZero(t, page.Items[0].RunID)
	_, err = w.Streams().List(w.Ctx, app.StreamQuery{State: "slow"})
	apptest.RequireKind(t, fault.Invalid, err)
}

func TestAStreamInTroubleSaysWhyWhereverItShows(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("orders", apptest.RealTime)
		w.AddJob("users", apptest.RealTime)
		w.Ends("orders", engine.Result{}, fault.New(fault.Invalid, "No job writes the table %s.", "marker"))
		w.AddChanges("orders", 3)
		w.AddChanges("users", 1)
		w.StreamBecomes("orders", app.StreamFailing, 3)
		w.StreamBecomes("users", app.StreamCurrent, 0)

		overview, err := w.Days().Overview(w.Ctx, "")
		require.NoError(t, err)
		require.Len(t, overview.FailingStreams, 1)
		failing := overview.FailingStreams[0]
		require.Contains(t, failing.Cause.String(), "marker")
		others, err := w.Days().OwnedBy("nobody").Overview(w.Ctx, "")
		require.NoError(t, err)
		require.Empty(t, others.FailingStreams)
		readiness, err := w.Runs().Ready(w.Ctx, app.TableDate{Connection: "warehouse", Table: failing.Target, Date: overview.Date})
		require.NoError(t, err)
		require.Regexp(t, "first load.*marker", readiness.Jobs[0].Reason.String())

		latest, err := w.Runs().Latest(w.Ctx, "users", 5)
		require.NoError(t, err)
		require.Equal(t, []any{engine.Stream, models.Succeeded}, []any{latest[0].Task, latest[0].Status})
		differs := models.Job{Health: models.Health{Difference: &failing.Cause}}
		require.NoError(t, w.DB.Tx(w.Ctx, func(tx *gorm.DB) error {
			return tx.Model(&models.Job{}).Where("name = ?", "users").Select("difference").Updates(&differs).Error
		}))
		require.Contains(t, w.StreamBecomes("users", app.StreamDiffers, 0).Cause.String(), "marker")
	})
}

func TestADateIsReadyOnceItsStreamHasPassedItsEnd(t *testing.T) {
	w := apptest.New(t, "")
	w.AddJob("orders", apptest.RealTime)
	job, err := w.Jobs().Get(w.Ctx, "orders")
	require.NoError(t, err)
	ended, today := params.BusinessDate(w.Now().In(job.Zone())), w.Now().In(job.Zone()).Format(params.DateLayout)
	require.False(t, w.Ready(job.Spec.Target.Table, ended))
	w.AddChanges("orders", 1)
	w.StreamBecomes("orders", app.StreamCurrent, 0)
	require.True(t, w.Ready(job.Spec.Target.Table, ended))
	require.False(t, w.Ready(job.Spec.Target.Table, today))
}
