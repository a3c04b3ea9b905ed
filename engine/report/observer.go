// Package report defines what a run reports to its caller: log lines, progress, counts and the results of checks.
package report

import (
	"time"

	"github.com/maxsync/maxsync/i18n"
)

// Level is the weight of a log line.
type Level string

// The levels of a run's log lines, from the least to the most serious.
const (
	Debug Level = "debug"
	Info  Level = "info"
	Warn  Level = "warn"
	Error Level = "error"
)

// Observer is told what a run is doing. Its methods are called from several goroutines, and must not block for long.
type Observer interface {
	Log(level Level, message i18n.Text)
	// Step begins a named step, and so ends the one before.
	Step(name i18n.Text)
	Statement(Statement)
	// Progress is called about twice a second while rows are read.
	Progress(Progress)
	// Reject is called for each of the first MaxReportedRejects rejected rows.
	Reject(Reject)
}

// MaxReportedRejects is how many of a run's rejected rows are described. All are counted.
const MaxReportedRejects = 1000

// Statement is SQL that a run sent.
type Statement struct {
	// OnSource is false for MaxCompute's statements.
	OnSource   bool   `json:"on_source,omitempty"`
	SQL        string `json:"sql"`
	InstanceID string `json:"instance_id,omitempty"`
}

// Side names the bottleneck of a copy.
type Side string

// What can limit the speed of a copy: the source, the upload or the job's rate limit.
const (
	Reading     Side = "reading"
	Uploading   Side = "uploading"
	RateLimited Side = "rate_limit"
)

// Progress is how far the present step has got.
type Progress struct {
	Rows int64 `json:"rows"`
	// Total is an estimate, and never less than Rows.
	Total         int64         `json:"total"`
	BytesUploaded int64         `json:"bytes_uploaded"`
	RowsPerSecond float64       `json:"rows_per_second"`
	TimeLeft      time.Duration `json:"time_left"`
	SlowSide      Side          `json:"slow_side,omitempty"`
}

// Reject is a row that could not be written.
type Reject struct {
	// Key is as in "id=7", or for a table with no key the row's first values.
	Key    string    `json:"key"`
	Column string    `json:"column"`
	Reason i18n.Text `json:"reason"`
}

// Place names the row, and the column if the fault lies in one.
func (r Reject) Place() i18n.Text {
	if r.Column == "" {
		return i18n.Raw(r.Key)
	}
	return i18n.New("%s at column %s", r.Key, r.Column)
}

// Log adds shorthand methods to an Observer, for log lines that can be translated.
type Log struct{ Observer }

// Info logs what the run does.
func (l Log) Info(format i18n.Format, args ...any) { l.Log(Info, i18n.New(format, args...)) }

// Warn logs what went wrong.
func (l Log) Warn(format i18n.Format, args ...any) { l.Log(Warn, i18n.New(format, args...)) }

// Silent is the Observer that ignores all.
var Silent Observer = silentObserver{}

type silentObserver struct{}

func (silentObserver) Log(Level, i18n.Text) {}
func (silentObserver) Step(i18n.Text)       {}
func (silentObserver) Statement(Statement)  {}
func (silentObserver) Progress(Progress)    {}
func (silentObserver) Reject(Reject)        {}
