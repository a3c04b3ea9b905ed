package sandbox

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

// controls are the hardships that a test has asked for.
type controls struct {
	denials []*denial
	delayed int
	delay   time.Duration
	// submitted counts the instances that Profile.FailEvery applies to.
	submitted int
}

type denial struct{ privilege, table string }

// Deny takes a privilege away until restore is called: Describe, Select, Download, Update, Alter, Drop or CreateTable on
// a table, or List or CreateInstance on the project. The table "" stands for all, and for the project. A table outside
// the default schema is written schema.table.
func (s *Server) Deny(privilege, table string) (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	added := &denial{privilege, strings.ToLower(table)}
	s.controls.denials = append(s.controls.denials, added)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.controls.denials = slices.DeleteFunc(s.controls.denials, func(d *denial) bool { return d == added })
	}
}

func (s *Server) allow(privilege string, table catalog.Name) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, d := range s.controls.denials {
		if strings.EqualFold(d.privilege, privilege) && (d.table == "" || d.table == table.String()) {
			return s.lacks(privilege, strings.TrimSuffix("/tables/"+table.String(), "/tables/"))
		}
	}
	return nil
}

// DelayInstances keeps each of the next count SQL instances running for so long before it starts work, unless it is
// cancelled.
func (s *Server) DelayInstances(count int, delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.controls.delayed, s.controls.delay = count, delay
}

func (c *controls) takeDelay() time.Duration {
	if c.delayed <= 0 {
		return 0
	}
	c.delayed--
	return c.delay
}

// rate is a limit on how often something may happen.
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

// admit counts an event against its limit, over a sliding window.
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
