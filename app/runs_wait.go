package app

import (
	"context"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/models"
)

const (
	// MaxWait is the longest that one long-polling request waits. It is shorter than the timeout of common proxies.
	MaxWait = 25 * time.Second
	// MaxPollInterval is the longest pause between two polls of the database. It limits how late a waiting request sees a new log
	// line, or a run that another process has finished.
	MaxPollInterval = 200 * time.Millisecond
)

// signal wakes every goroutine that is waiting on the channel from next.
type signal struct {
	mu    sync.Mutex
	fired chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fired == nil {
		s.fired = make(chan struct{})
	}
	return s.fired
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fired != nil {
		close(s.fired)
		s.fired = nil
	}
}

func (a *App) wakeWaiters(*gorm.DB, models.Run) error {
	a.runFinished.fire()
	return nil
}

// await calls look until it reports news, or until the timeout passes. runFinished fires just before the run's transaction
// commits, so after each signal await polls quickly at first.
func (a *App) await(ctx context.Context, timeout time.Duration, look func() (news bool, err error)) error {
	end := time.Now().Add(min(timeout, MaxWait))
	interval, signalledAt := retry.Between(time.Millisecond, MaxPollInterval), time.Now()
	for {
		finished := a.runFinished.next()
		if news, err := look(); news || err != nil || !time.Now().Before(end) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-finished:
			signalledAt = time.Now()
		case <-time.After(interval(time.Since(signalledAt))):
		}
	}
}

// Wait returns a run as soon as it has finished, or its current state when the timeout passes.
func (s Runs) Wait(ctx context.Context, id int64, timeout time.Duration) (models.Run, error) {
	if err := s.awaitChange(ctx, id, timeout, func(run models.Run) (bool, error) { return false, nil }); err != nil {
		return models.Run{}, err
	}
	return s.Get(ctx, id)
}

// Follow is Log with long polling. It first waits until there are lines after q.After, a new attempt has begun, the reason why
// the run waits has changed, or the run has finished.
func (s Runs) Follow(ctx context.Context, id int64, q LogQuery, timeout time.Duration) (Log, error) {
	var first *models.Run
	err := s.awaitChange(ctx, id, timeout, func(run models.Run) (bool, error) {
		if first == nil {
			first = &run
		}
		length, err := models.LogLength(s.app.DB.Read(ctx), id, run.Attempt)
		newAttempt := q.Attempt > 0 && run.Attempt > q.Attempt
		return length > q.After || newAttempt || run.WaitsFor != first.WaitsFor, err
	})
	if err != nil {
		return Log{}, err
	}
	return s.Log(ctx, id, q)
}

func (s Runs) awaitChange(ctx context.Context, id int64, timeout time.Duration, changed func(models.Run) (bool, error)) error {
	if err := Require(ctx, models.Viewer); err != nil {
		return err
	}
	return s.app.await(ctx, timeout, func() (bool, error) {
		run, err := models.RunByID(s.app.DB.Read(ctx).Select("status", "attempt", "waits_for"), id)
		if err != nil || run.Status.Finished() {
			return true, err
		}
		return changed(run)
	})
}
