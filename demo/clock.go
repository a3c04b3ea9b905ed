package demo

import (
	"sync/atomic"
	"time"
)

// Clock is the time that the demo's runner and sandbox see. The demo sets it back to run past days' schedules.
// It always ticks at the usual speed, so the durations of runs are real. The zero Clock shows the real time.
type Clock struct{ behind atomic.Int64 }

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return time.Now().Add(-time.Duration(c.behind.Load())) }

// Set moves the clock to a time in the past. A time in the future moves the clock to the real time.
func (c *Clock) Set(to time.Time) { c.behind.Store(int64(max(time.Since(to), 0))) }

// Reset moves the clock to the real time.
func (c *Clock) Reset() { c.behind.Store(0) }
