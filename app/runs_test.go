package app_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestHistoryIsNotCountedToItsEnd(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("job", "")
		runs := make([]models.Run, 550)
		for i := range runs {
			runs[i] = models.Run{JobID: 1, Status: models.Succeeded, Task: engine.Sync, BusinessDate: fmt.Sprint(20240310 - i%2)}
		}
		require.NoError(t, w.DB.Write(context.Background()).Create(&runs).Error)
		for page, want := range map[int][]any{1: {int64(500), true}, 2: {int64(550), false}} {
			found, err := w.Runs().List(w.Ctx, app.RunQuery{Query: app.Query{Page: page}, From: "20240309"})
			require.NoError(t, err)
			require.Equal(t, want, []any{found.Total, found.More})
			require.Equal(t, "20240310", found.Items[0].BusinessDate)
		}
	})
}

func TestATableIsNotReadyForWhatItsJobWroteElsewhere(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("daily", "")
		w.Run("daily", "20240310")
		job, err := w.Jobs().Get(w.Ctx, "daily")
		require.NoError(t, err)
		job.Spec.Target.Table = "other"
		require.NoError(t, w.DB.Tx(w.Ctx, func(tx *gorm.DB) error { return w.Store.SaveJob(tx, &job, "test") }))
		for _, want := range []bool{false, true} {
			answer, err := w.Runs().Ready(w.Ctx, app.TableDate{Connection: "warehouse", Table: "other", Date: "20240310"})
			require.NoError(t, err)
			require.Equal(t, want, answer.Ready)
			w.Run("daily", "20240310")
		}
	})
}

func TestAnUploadNeedsADecisionForAsLongAsItsFileWaits(t *testing.T) {
	w := apptest.New(t, "")
	w.Ends("upload.t", engine.Result{}, fault.New(fault.Consent, "No job writes the table %s.", "t").WithCode(engine.ReloadFiles))
	load := func() (uploadID, runID int64) {
		upload, err := w.Uploads().Receive(w.Ctx, "t.csv", strings.NewReader("id\n1\n"))
		require.NoError(t, err)
		runs, err := w.Uploads().Load(w.Ctx, upload.ID, uploads.Order{
			Definition: spec.Job{Target: spec.Target{Connection: "warehouse", Table: "t"}},
		})
		require.NoError(t, err)
		w.WaitIdle(0)
		return upload.ID, runs[0].ID
	}
	file, first := load()
	w.Advance(time.Minute)
	load()
	run, err := w.Runs().Get(w.Ctx, first)
	require.NoError(t, err)
	require.True(t, run.NeedsDecision(), "another file's run answers nothing")
	require.NoError(t, w.Uploads().Delete(w.Ctx, file))
	run, err = w.Runs().Get(w.Ctx, first)
	require.NoError(t, err)
	require.True(t, run.Decided && run.LacksFile)
}
