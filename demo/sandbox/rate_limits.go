package sandbox

import (
	"net/http"
	"slices"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

// rate is one of the service's rate limits: the most events of one kind that are allowed in a window of time.
type rate struct {
	what   string
	most   int
	window time.Duration
}

type rateKey struct {
	rate
	table catalog.Name
}

var (
	uploadRate   = rate{"upload sessions of a table", 500, 5 * time.Minute}
	blockRate    = rate{"blocks of a table", 500, 5 * time.Minute}
	commitRate   = rate{"commits of a table", 75, 15 * time.Second}
	downloadRate = rate{"download sessions of a table", 200, 5 * time.Minute}
	resultRate   = rate{"result downloads of a project", 200, 5 * time.Minute}
)

// admit counts an event against a rate limit over a sliding window, and returns the error 429 if the limit is exceeded.
func (s *Server) admit(limit rate, table catalog.Name) error {
	if !s.config.RateLimits {
		return nil
	}
	key, now := rateKey{limit, table}, s.config.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rates[key] = slices.DeleteFunc(s.rates[key], func(t time.Time) bool { return now.Sub(t) >= limit.window })
	if len(s.rates[key]) >= limit.most {
		s.stats.Throttled++
		return refusal.New(http.StatusTooManyRequests, "FlowExceeded", "Your flow quota is exceeded: %d %s in %s.",
			limit.most, limit.what, limit.window)
	}
	s.rates[key] = append(s.rates[key], now)
	return nil
}
