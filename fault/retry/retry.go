// Package retry repeats work that failed with a transient error, and polls work that has not finished yet.
package retry

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Backoff gives the delay before each retry. The delay starts at First, and doubles with each further failure.
type Backoff struct {
	First time.Duration
	// Max is the longest delay. Zero means no limit.
	Max time.Duration
	// Jitter shortens each delay by up to a half at random, so that requests that failed together are not retried together.
	Jitter bool
	// Min is the shortest delay, such as the one that a server asked for in a Retry-After header. It wins over Max.
	Min time.Duration
}

// Delay returns how long to wait after the given number of failures in a row, counted from 1.
func (b Backoff) Delay(failures int) time.Duration {
	longest := b.Max
	if longest == 0 {
		longest = math.MaxInt64
	}
	delay, doublings := longest, max(failures-1, 0)
	if b.First <= longest>>doublings {
		delay = b.First << doublings
	}
	if b.Jitter {
		delay -= rand.N(delay/2 + 1)
	}
	return max(delay, b.Min)
}

// Policy says which errors are retried, how often, and after what delay.
type Policy struct {
	Backoff Backoff
	// Attempts is the largest number of tries, including the first. Zero means no limit.
	Attempts int
	// If reports whether an error is worth a retry. The default is fault.Retryable.
	If func(error) bool
	// OnRetry, if set, is called before each delay, usually to log the error.
	OnRetry func(err error, delay time.Duration)
}

// Do calls step until it succeeds or the policy gives up, and returns the last error.
func (p Policy) Do(ctx context.Context, step func() error) error {
	for failures := 1; ; failures++ {
		if err := step(); err == nil {
			return nil
		} else if err := p.Wait(ctx, failures, err); err != nil {
			return err
		}
	}
}

// Wait sleeps after a failed try, and returns nil if the caller should try again. Otherwise it returns the error to give up
// with. It is for loops that count their own failures, such as a read that counts from 1 again whenever it has made progress.
func (p Policy) Wait(ctx context.Context, failures int, err error) error {
	retryable := p.If
	if retryable == nil {
		retryable = fault.Retryable
	}
	exhausted := p.Attempts > 0 && failures >= p.Attempts
	if exhausted || ctx.Err() != nil || !retryable(err) {
		return err
	}
	delay := p.Backoff.Delay(failures)
	if p.OnRetry != nil {
		p.OnRetry(err, delay)
	}
	if stopped := Sleep(ctx, delay); stopped != nil {
		return errors.Join(err, stopped)
	}
	return nil
}

// Step tries one step of a run up to four times while it fails with a transient error, and logs each retry with warn.
// The step must be safe to repeat. A server that cannot be reached at all is left to the retry of the whole run.
func Step(ctx context.Context, firstDelay time.Duration, warn func(i18n.Format, ...any), step func() error) error {
	return Policy{
		Backoff:  Backoff{First: firstDelay},
		Attempts: 4,
		If:       fault.IsTransient,
		OnRetry:  func(err error, _ time.Duration) { warn("Trying this step again. %s", fault.From(err).Message) },
	}.Do(ctx, step)
}

// Interval gives the time between two polls, from how long the polling has lasted so far.
type Interval func(waited time.Duration) time.Duration

// Between returns an Interval of a quarter of the time waited so far, within the given limits. The end of short work is
// then noticed immediately, and long work costs few polls.
func Between(shortest, longest time.Duration) Interval {
	return func(waited time.Duration) time.Duration { return min(max(waited/4, shortest), longest) }
}

// Poll calls check until it reports that the work is done, it returns an error, or the context ends.
func Poll(ctx context.Context, interval Interval, check func() (done bool, err error)) error {
	start := time.Now()
	for {
		if done, err := check(); done || err != nil {
			return err
		}
		if err := Sleep(ctx, interval(time.Since(start))); err != nil {
			return err
		}
	}
}

// Sleep waits for the delay. If the context ends first, Sleep returns the context's error.
func Sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(delay):
		return nil
	}
}
