package retry

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/fault"
)

func TestDelaysDoubleWithinTheirLimits(t *testing.T) {
	backoff := Backoff{First: time.Second, Max: time.Minute}
	for failures, want := range map[int]time.Duration{1: time.Second, 2: 2 * time.Second, 7: time.Minute, 1000: time.Minute} {
		require.Equal(t, want, backoff.Delay(failures), "after %d failures", failures)
	}
	require.Positive(t, Backoff{First: time.Second}.Delay(1000), "a delay with no limit must not overflow")
	require.Equal(t, time.Hour, Backoff{First: time.Second, Max: time.Minute, Min: time.Hour}.Delay(1))
	require.InDelta(t, 3*time.Second, Backoff{First: time.Second, Jitter: true}.Delay(3), float64(time.Second))
}

func TestDoStopsAtSuccessAtAPermanentErrorOrAtTheLastAttempt(t *testing.T) {
	transient, permanent := &fault.Error{Kind: fault.Transient}, errors.New("permanent")
	for _, results := range [][]error{{nil}, {transient, nil}, {transient, permanent}, {transient, transient, transient}} {
		tries := 0
		err := Policy{Attempts: 3}.Do(t.Context(), func() error {
			tries++
			return results[tries-1]
		})
		require.Len(t, results, tries)
		require.Equal(t, results[tries-1], err)
	}
}

func TestAnEndedContextStopsRetriesAndPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		err := Policy{Backoff: Backoff{First: time.Hour}}.Do(ctx, func() error { return &fault.Error{Kind: fault.Network} })
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.True(t, fault.Is(err, fault.Network), "the last failure is kept too")

		err = Poll(ctx, Between(time.Second, time.Minute), func() (bool, error) { return false, nil })
		require.ErrorIs(t, err, context.DeadlineExceeded)
	})
}
