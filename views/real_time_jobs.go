package views

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/i18n"
)

// StreamsURL is the list of real-time jobs.
const StreamsURL = "/streams"

// JobStream is what a job's page shows of its stream. It is zero if the job has none.
type JobStream struct {
	app.Stream
	History []app.StreamPoint
}

var streamStates = map[app.StreamState]struct {
	name i18n.Format
	tone Tone
}{
	app.StreamFailing: {"Failing", Bad}, app.StreamBehind: {"Behind", Warning}, app.StreamStarting: {"First load to come", Info},
	app.StreamCurrent: {"Keeping up", Good}, app.StreamPaused: {"Paused", Neutral}, app.StreamDiffers: {"Differs from the source", Bad},
}

func streamStateOptions(ctx context.Context) []Option {
	options := []Option{{Label: T(ctx, "Any")}}
	for _, state := range app.StreamStates {
		options = append(options, Option{Value: string(state), Label: T(ctx, streamStates[state].name)})
	}
	return options
}

// streamTotals adds up all real-time jobs. longest is the greatest lag of the jobs that are not paused.
type streamTotals struct {
	byState   map[app.StreamState]int
	longest   time.Duration
	waiting   int64
	perMinute float64
}

func totalsOf(streams []app.Stream) streamTotals {
	totals := streamTotals{byState: map[app.StreamState]int{}}
	for _, s := range streams {
		totals.byState[s.State]++
		totals.waiting, totals.perMinute = totals.waiting+s.Waiting, totals.perMinute+s.PerMinute
		if s.State != app.StreamPaused {
			totals.longest = max(totals.longest, s.Lag())
		}
	}
	return totals
}

// namesWherePaused names the streams that are paused, or those that are not.
func namesWherePaused(streams []app.Stream, paused bool) (names []string) {
	for _, s := range streams {
		if (s.State == app.StreamPaused) == paused {
			names = append(names, s.Job)
		}
	}
	return names
}

func isAnyStarting(streams []app.Stream) bool {
	return slices.ContainsFunc(streams, func(s app.Stream) bool { return s.State == app.StreamStarting && s.Lag() < time.Minute })
}

// lagText formats a stream's lag. It shows no fraction of a second, because the lag is not measured that precisely.
func lagText(ctx context.Context, lag time.Duration) string {
	if lag < time.Minute {
		return T(ctx, "%s s", int64(lag.Seconds()))
	}
	return Say(ctx, Span(lag))
}

func rateText(perMinute float64) string {
	if perMinute >= 10 {
		return i18n.Count(int64(perMinute + 0.5))
	}
	return strings.TrimSuffix(strconv.FormatFloat(perMinute, 'f', 1, 64), ".0")
}
