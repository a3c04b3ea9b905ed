package runner

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// beVictim is a worker process that says when its run has committed, and then waits to be killed.
func beVictim(options models.Options) {
	ctx := context.Background()
	db, err := models.Open(ctx, options)
	if err != nil {
		panic(err)
	}
	r, err := New(ctx, db)
	if err != nil {
		panic(err)
	}
	r.Execute = func(ctx context.Context, request engine.Request) (engine.Result, error) {
		fmt.Println("committed", request.Save(ctx, request.State))
		select {}
	}
	if err := r.Start(ctx); err != nil {
		panic(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(1)
}

func TestARunIsFinishedAfterItsProcessIsKilled(t *testing.T) {
	onBoth(t, func(w *world) {
		run := w.run(w.job("log", mode(spec.Append)), "")
		require.NoError(w, w.db.Close())

		victim := exec.CommandContext(w.Context(), os.Args[0])
		victim.Env = append(os.Environ(), "RUNNER_TEST_VICTIM="+w.options.Dir, "RUNNER_TEST_URL="+w.options.URL)
		victim.Stderr = os.Stderr
		_, inErr := victim.StdinPipe()
		out, outErr := victim.StdoutPipe()
		require.NoError(w, errors.Join(inErr, outErr, victim.Start()))
		said, _ := bufio.NewReader(out).ReadString('\n')
		require.Equal(w, "committed <nil>\n", said)
		require.NoError(w, victim.Process.Kill())
		require.Error(w, victim.Wait())

		w.open()
		w.start()
		if w.db.IsPostgres() {
			require.NoError(w, w.r.Advance(w.Context()))
			require.Equal(w, 1, w.await(run, models.Running).Attempt, "the lease has not lapsed")
			w.clock.Store(time.Now().Add(2 * DefaultLease).UnixNano())
		}
		require.Equal(w, 2, w.await(run, models.Succeeded).Attempt)
		require.Contains(w, w.log(run, 1), "stopped without finishing this attempt")
		require.Equal(w, 1, w.count("true"))
	})
}

func TestAFrozenWorkerCanWriteNothing(t *testing.T) {
	onBoth(t, func(w *world) {
		thaw, saved := make(chan struct{}), make(chan error, 1)
		w.r.Slots, w.r.Lease, w.r.Grace = 1, time.Hour, patience
		w.r.Execute = func(ctx context.Context, request engine.Request) (engine.Result, error) {
			<-thaw
			request.Observer.Log(engine.Info, i18n.Raw("too late"))
			saved <- request.Save(context.WithoutCancel(ctx), request.State)
			return engine.Result{Counts: engine.Counts{Written: 99}}, nil
		}
		w.start()
		run := w.await(w.run(w.job("orders"), ""), models.Running)
		// Storing the log renews the lease, so wait for the log to be stored before moving the clock.
		w.until(func() bool { return w.log(run, 1) != "" })

		release, other := w.block(), w.newRunner()
		w.setClock("03-09 13:00:01")
		require.NoError(w, other.Start(w.Context()))
		w.until(func() bool { return w.reload(run).Attempt == 2 })
		close(thaw)
		require.ErrorIs(w, <-saved, errLeaseLost)
		require.NoError(w, w.r.Stop(w.Context()))
		require.Equal(w, models.Running, w.reload(run).Status)
		release()
		require.Zero(w, w.await(run, models.Succeeded).RowsWritten)
		require.NotContains(w, w.log(run, 1)+w.log(run, 2), "too late")
	})
}

func TestAWorkerThatCannotRenewStopsItself(t *testing.T) {
	onBoth(t, func(w *world) {
		w.r.Lease = 60 * time.Millisecond
		unrenewable := newLease[models.Run](w.r, "no_such_column = 1")
		ctx, stop := unrenewable.keepAlive(w.Context(), nil)
		defer stop()
		<-ctx.Done()
		require.ErrorIs(w, context.Cause(ctx), errLeaseLost)
	})
}

func TestAGracefulStopHandsRunsBack(t *testing.T) {
	onBoth(t, func(w *world) {
		release := w.block()
		w.start()
		run := w.await(w.run(w.job("orders", func(j *spec.Job) { j.Retries = new(0) }), ""), models.Running)
		require.NoError(w, w.r.Stop(w.Context()))
		require.Equal(w, models.Queued, w.reload(run).Status)
		release()
		require.NoError(w, w.newRunner().Start(w.Context()))
		require.Equal(w, 2, w.await(run, models.Succeeded).Attempt)
	})
}

func TestALostDeliveryIsSentAgain(t *testing.T) {
	onBoth(t, func(w *world) {
		w.start()
		job := w.job("orders")
		var runs []models.Run
		w.do(func(tx *gorm.DB) (err error) {
			runs, err = w.r.Enqueue(tx, Request{}, job.ID)
			return errors.Join(err, tx.Exec("DELETE FROM river_job").Error)
		})
		require.NoError(w, w.r.sweep(w.Context()))
		w.await(runs[0], models.Succeeded)
	})
}

func TestARunThatFillsTheDiskIsTriedAgain(t *testing.T) {
	onBoth(t, func(w *world) {
		w.on(func(context.Context, engine.Request) (engine.Result, error) {
			return engine.Result{}, &os.PathError{Op: "write", Path: "keys", Err: syscall.EDQUOT}
		})
		w.start()
		run := w.run(w.job("orders"), "")
		w.until(func() bool { return w.reload(run).Error != nil })
		require.Equal(w, models.ForRetry, w.reload(run).WaitsFor)
		require.ErrorContains(w, w.reload(run).Error, "own data is full")
	})
}
