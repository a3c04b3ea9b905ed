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

// The service takes 500 blocks for a table in 5 minutes. A few are left for other writers.
const (
	blockAllowance = 480
	blockPeriod    = 5 * time.Minute
)

// downloadAllowance is what people may use of a table's 200 downloads in the same period. The rest are left for runs.
const downloadAllowance = 150

var blockPace, downloadPace pacer

// pacer is a sliding window over the blocks that this process has sent to each table. A token bucket would have to
// halve either the burst or the rate to keep the same promise.
type pacer struct {
	mu    sync.Mutex
	sent  map[string][]time.Time
	swept time.Time
}

// admit counts a block and returns how many the table has had of late, or else how long to wait before asking again.
func (p *pacer) admit(table string, now time.Time) (recent int, wait time.Duration) {
	return p.admitMany(table, now, 1, blockAllowance)
}

// admitMany counts all of count events, or none.
func (p *pacer) admitMany(table string, now time.Time, count, allowance int) (recent int, wait time.Duration) {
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
	if excess := len(times) + count - allowance; excess > 0 {
		return len(times), times[excess-1].Add(blockPeriod).Sub(now)
	}
	p.sent[table] = append(times, slices.Repeat([]time.Time{now}, count)...)
	return len(times) + count, 0
}

func (c *Client) paceKey(table string) string {
	return c.connection.Endpoint + strings.ToLower(c.projectPath(c.connection.Schema, table))
}

// ReserveDownloads reports whether a person may call OpenTable so many times now, and if so counts the calls.
func (c *Client) ReserveDownloads(table string, count int) bool {
	if count == 0 || count > downloadAllowance {
		return count == 0
	}
	_, wait := downloadPace.admitMany(c.paceKey(table), time.Now(), count, downloadAllowance)
	return wait <= 0
}

// paceBlock waits until a table may have another block.
func (c *Client) paceBlock(ctx context.Context, table string) (recent int, err error) {
	for {
		recent, wait := blockPace.admit(c.paceKey(table), time.Now())
		if wait <= 0 {
			return recent, nil
		}
		if wait >= time.Second {
			c.options.Log(i18n.New("Waiting %s, because MaxCompute takes 500 blocks for a table in 5 minutes.", wait.Round(time.Second)))
		}
		if err := retry.Sleep(ctx, wait); err != nil {
			return 0, err
		}
	}
}
