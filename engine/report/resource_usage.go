package report

import (
	"sync/atomic"
	"time"
)

// Usage is the time and the MaxCompute resources that an attempt used. Reading and uploading overlap, and that time is counted for
// the slower side.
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

// Stopwatch adds up durations from any number of goroutines.
type Stopwatch struct{ total atomic.Int64 }

// Add adds a duration.
func (s *Stopwatch) Add(spell time.Duration) { s.total.Add(int64(spell)) }

// Since adds the time that has passed since began.
func (s *Stopwatch) Since(began time.Time) { s.Add(time.Since(began)) }

// Total returns the sum.
func (s *Stopwatch) Total() time.Duration { return time.Duration(s.total.Load()) }
