package maxcompute

import (
	"cmp"
	"context"
	"time"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// How many times a request is tried. With the default delay, these take about 3 seconds, 1 minute and 7 minutes. The last is
// longer than the 5 minutes over which the service counts its rate limits.
const (
	unreachedTries = 4
	usualTries     = 10
	patientTries   = 36
)

// backoff spaces out the tries of one piece of work.
type backoff struct {
	api *api
	// Throttling is counted separately, so that a long period of it does not use up the tries for other errors.
	failures, throttles int
	// patient allows more tries. It is for work that is costly to give up, such as waiting for a running instance.
	patient bool
}

// retry calls try until it succeeds, fails permanently, or runs out of tries.
func (a *api) retry(ctx context.Context, try func() error) error {
	return (&backoff{api: a}).retry(ctx, try)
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
	count := &b.failures
	if isThrottled(err) {
		count = &b.throttles
	}
	*count++
	options := b.api.options
	err = retry.Policy{
		Backoff:  retry.Backoff{First: options.RetryDelay, Max: 32 * options.RetryDelay, Jitter: true, Min: refusalOf(err).retryAfter},
		Attempts: b.tries(err),
		OnRetry: func(err error, delay time.Duration) {
			options.Log(i18n.New("%s Trying again in %s.", fault.From(err).Message, delay.Round(time.Millisecond)))
		},
	}.Wait(ctx, *count, err)
	return cmp.Or(ctx.Err(), err)
}

func (b *backoff) tries(err error) int {
	switch {
	case b.api.noRetries:
		return 1
	case b.patient || isThrottled(err) || fault.From(err).Code == projectBusy:
		return patientTries
	case neverLeft(err) && !b.api.reached.Load():
		return unreachedTries
	}
	return usualTries
}

// usualPause is the interval at which work on the service, such as an instance or a commit, is polled.
var usualPause = retry.Between(time.Millisecond, 3*time.Second)
