package maxcompute

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// The service accepts 500 blocks for a table in 5 minutes. MaxSync uses 480, and leaves the rest for other writers.
const (
	blockAllowance = 480
	blockPeriod    = 5 * time.Minute
)

// downloadAllowance is how many of a table's 200 downloads in 5 minutes the console's users may make. The rest are left for runs.
const downloadAllowance = 150

var blockLimiter, downloadLimiter = &rateLimiter{allowance: blockAllowance}, &rateLimiter{allowance: downloadAllowance}

// rateLimiter counts this process's requests for each table in a sliding window. A token bucket would have to halve either the
// burst or the rate to guarantee the same limit.
type rateLimiter struct {
	allowance int
	mu        sync.Mutex
	sent      map[string][]time.Time
	swept     time.Time
}

// admit counts some requests, either all of them or none, and returns the table's count in the current window. If the limit is
// reached, it returns how long to wait.
func (p *rateLimiter) admit(table string, now time.Time, count int) (recent int, wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	expired := func(sent time.Time) bool { return now.Sub(sent) >= blockPeriod }
	if expired(p.swept) {
		live := map[string][]time.Time{}
		for other, times := range p.sent {
			if !expired(times[len(times)-1]) {
				live[other] = times
			}
		}
		p.sent, p.swept = live, now
	}
	times := p.sent[table]
	for len(times) > 0 && expired(times[0]) {
		times = times[1:]
	}
	if excess := len(times) + count - p.allowance; excess > 0 {
		return len(times), times[excess-1].Add(blockPeriod).Sub(now)
	}
	p.sent[table] = append(times, slices.Repeat([]time.Time{now}, count)...)
	return len(times) + count, 0
}

func (a *api) limitKey(table string) string {
	return a.connection.Endpoint + strings.ToLower(a.projectPath(a.connection.Schema, table))
}

// ReserveDownloads reserves count calls of OpenTable for a console user, and reports whether the limit allows them now.
func (t Tunnel) ReserveDownloads(table string, count int) bool {
	if count == 0 || count > downloadAllowance {
		return count == 0
	}
	_, wait := downloadLimiter.admit(t.api.limitKey(table), time.Now(), count)
	return wait <= 0
}

// awaitBlockLimit waits until a table may have another block.
func (t Tunnel) awaitBlockLimit(ctx context.Context, table string) (recent int, err error) {
	for {
		recent, wait := blockLimiter.admit(t.api.limitKey(table), time.Now(), 1)
		if wait <= 0 {
			return recent, nil
		}
		if wait >= time.Second {
			t.api.options.Log(i18n.New("Waiting %s, because MaxCompute takes 500 blocks for a table in 5 minutes.", wait.Round(time.Second)))
		}
		if err := retry.Sleep(ctx, wait); err != nil {
			return 0, err
		}
	}
}
