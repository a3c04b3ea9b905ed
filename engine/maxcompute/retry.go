package maxcompute

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// How often a request is tried. With the default delay, these take about 3 seconds, 1 minute and 7 minutes; the
// service counts its rate limits over 5 minutes.
const (
	unreachedTries = 4
	usualTries     = 10
	patientTries   = 36
)

// backoff spaces out the tries of one piece of work.
type backoff struct {
	client *Client
	// Throttling is counted apart, so that a long spell of it does not use up the tries for other faults.
	failures, throttles int
	// patient is for work that is costly to give up, such as watching a running instance.
	patient bool
}

// retry calls try until it works or fails for good.
func (c *Client) retry(ctx context.Context, try func() error) error {
	return (&backoff{client: c}).retry(ctx, try)
}

func (b *backoff) retry(ctx context.Context, try func() error) error {
	for {
		err := try()
		if err == nil {
			return nil
		}
		if err := b.pause(ctx, err); err != nil {
			return err
		}
	}
}

// pause waits before the next try, or returns the error to give up with.
func (b *backoff) pause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	count := &b.failures
	if isThrottled(err) {
		count = &b.throttles
	}
	if *count++; !fault.MayPass(err) || *count >= b.tries(err) {
		return err
	}
	delay := b.client.options.RetryDelay << min(*count-1, 5)
	delay -= rand.N(delay/2 + 1) // so that blocks which failed together do not return together
	delay = max(delay, refusalOf(err).retryAfter)
	b.client.options.Log(i18n.New("%s Trying again in %s.", fault.From(err).Message, delay.Round(time.Millisecond)))
	return fault.Pause(ctx, delay)
}

func (b *backoff) tries(err error) int {
	switch {
	case b.client.impatient:
		return 1
	case b.patient || isThrottled(err) || fault.From(err).Code == projectBusy:
		return patientTries
	case neverLeft(err) && !b.client.reached.Load():
		return unreachedTries
	}
	return usualTries
}

// usualPause is a quarter of the time spent so far, so short work is noticed within milliseconds and long work costs few
// requests.
func usualPause(waited time.Duration) time.Duration {
	return min(max(waited/4, time.Millisecond), 3*time.Second)
}

// poll asks until the answer is done.
func poll(ctx context.Context, ask func() (done bool, err error)) error {
	return pollWith(ctx, usualPause, ask)
}

func pollWith(ctx context.Context, pause func(waited time.Duration) time.Duration, ask func() (done bool, err error)) error {
	start := time.Now()
	for {
		if done, err := ask(); done || err != nil {
			return err
		}
		if err := fault.Pause(ctx, pause(time.Since(start))); err != nil {
			return err
		}
	}
}
