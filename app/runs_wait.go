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
	// MaxWait is the longest that one request waits for news. It is below the time-out of common proxies.
	MaxWait = 25 * time.Second
	// MaxPollInterval bounds how late news from another process, or a new line of a log, is seen.
	MaxPollInterval = 200 * time.Millisecond
)

// signal wakes all who wait for it.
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

// await calls look until it has news, or patience runs out. A run's end is signalled just before it is committed,
// so the looks after a signal come quickly at first.
func (a *App) await(ctx context.Context, timeout time.Duration, look func() (news bool, err error)) error {
	end := time.Now().Add(min(timeout, MaxWait))
	interval, signalledAt := retry.Between(time.Millisecond, MaxPollInterval), time.Now()
	for {
		settled := a.runFinished.next()
		if news, err := look(); news || err != nil || !time.Now().Before(end) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-settled:
			signalledAt = time.Now()
		case <-time.After(interval(time.Since(signalledAt))):
		}
	}
}

// Wait returns a run as soon as it has finished, or else as it is when patience runs out.
func (s Runs) Wait(ctx context.Context, id int64, timeout time.Duration) (models.Run, error) {
	if err := s.awaitChange(ctx, id, timeout, func(run models.Run) (bool, error) { return false, nil }); err != nil {
		return models.Run{}, err
	}
	return s.Get(ctx, id)
}

// Follow is Log, but first waits until there are lines after q.After, the run's attempt or wait has changed,
// or it has finished.
func (s Runs) Follow(ctx context.Context, id int64, q LogQuery, timeout time.Duration) (Log, error) {
	var first *models.Run
	err := s.awaitChange(ctx, id, timeout, func(run models.Run) (bool, error) {
		if first == nil {
			first = &run
		}
		length, err := models.LogLength(s.app.DB.Read(ctx), id, run.Attempt)
		return length > q.After || q.Attempt > 0 && run.Attempt > q.Attempt || run.WaitsFor != first.WaitsFor, err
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
