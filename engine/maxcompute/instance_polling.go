package maxcompute

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/maxsync/maxsync/fault/retry"
)

// latest holds, for each project, how long its last few SQL instances took.
var latest = struct {
	sync.Mutex
	waits map[string][]time.Duration
}{waits: map[string][]time.Duration{}}

// instancePauses returns the polling interval for an SQL instance, and a function to call when the instance ends. Every statement
// takes some seconds, so it polls rarely until the time that the project's fastest recent instance took.
func (s Instances) instancePauses() (pause retry.Interval, ended func()) {
	const remembered, longestPause = 16, 10 * time.Second
	project, began := s.api.limitKey(""), time.Now()
	latest.Lock()
	defer latest.Unlock()
	var soonest time.Duration
	if waits := latest.waits[project]; len(waits) > 0 {
		soonest = slices.Min(waits) * 9 / 10
	}
	pause = func(waited time.Duration) time.Duration {
		if waited < soonest {
			return min(soonest-waited, longestPause)
		}
		return usualPause(waited - soonest*2/3)
	}
	return pause, func() {
		latest.Lock()
		defer latest.Unlock()
		waits := append(latest.waits[project], time.Since(began))
		latest.waits[project] = waits[max(len(waits)-remembered, 0):]
	}
}

// scanned returns the input bytes from a task's summary. It returns 0 if the task read no table, or if the summary is
// unavailable.
func (s Instances) scanned(ctx context.Context, instanceID, task string) int64 {
	var reply struct{ Instance struct{ JSONSummary string } }
	var summary struct{ Cost struct{ Input json.Number } }
	r := s.request(instanceID, "instancesummary")
	r.query.Set("taskname", task)
	if err := s.api.callOnce(ctx, r, json.Unmarshal, &reply); err == nil {
		_ = json.Unmarshal([]byte(reply.Instance.JSONSummary), &summary)
	}
	bytes, _ := summary.Cost.Input.Float64()
	return int64(bytes)
}
