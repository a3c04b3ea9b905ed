package report

import (
	"sync/atomic"
	"time"
)

// Usage is what an attempt took of the clock and of MaxCompute. Rows are uploaded while others are read, and that time
// counts for the side that held the copy back.
type Usage struct {
	Reading   time.Duration `json:"reading"`
	Uploading time.Duration `json:"uploading"`
	// Waiting is for SQL instances, and for a turn to start them.
	Waiting   time.Duration `json:"waiting"`
	Instances int64         `json:"instances"`
	// BytesScanned is the instances' input as MaxCompute reports it, by which SQL is billed.
	BytesScanned int64 `json:"bytes_scanned"`
}

// Meter adds up a Usage, from any goroutine.
type Meter struct {
	Reading, Uploading, Waiting Stopwatch
	Instances, BytesScanned     atomic.Int64
}

// Usage returns the sums so far.
func (m *Meter) Usage() Usage {
	return Usage{m.Reading.Total(), m.Uploading.Total(), m.Waiting.Total(), m.Instances.Load(), m.BytesScanned.Load()}
}

// Stopwatch adds up spells of time.
type Stopwatch struct{ total atomic.Int64 }

// Add adds a spell.
func (s *Stopwatch) Add(spell time.Duration) { s.total.Add(int64(spell)) }

// Since adds the time since a spell began.
func (s *Stopwatch) Since(began time.Time) { s.Add(time.Since(began)) }

// Total returns the sum.
func (s *Stopwatch) Total() time.Duration { return time.Duration(s.total.Load()) }
