package spec

import (
	"cmp"
	"time"

	"github.com/maxsync/maxsync/fault"
)

// Changes is how a job hears, between its scheduled runs, which rows have changed.
type Changes string

// Binlog follows a MySQL server's binary log.
const Binlog Changes = "binlog"

// Defaults and limits of a stream.
const (
	DefaultLatency = Duration(3 * time.Minute)
	// MinLatency is how often MaxCompute advises writing to a partition at most.
	MinLatency = Duration(time.Minute)
	MaxLatency = Duration(12 * time.Hour)
	// dailyComparison is when a stream with no schedule compares every row, to find what no log shows.
	dailyComparison = "30 0 * * *"
)

// Cron returns the job's schedule, or the one that it has by following a log. It is empty if there is neither.
func (j Job) Cron() string {
	if j.Changes != "" && len(j.After) == 0 {
		return cmp.Or(j.Schedule, dailyComparison)
	}
	return j.Schedule
}

func (j Job) validateChanges(problems *fault.Fields) {
	if j.Latency != 0 && (j.Latency < MinLatency || j.Latency > MaxLatency) {
		problems.Add("latency", "Give a length of time from %s to %s.", MinLatency, MaxLatency)
	}
	if j.Changes == "" {
		return
	}
	checkChoice(problems, "changes", j.Changes, Binlog)
	switch {
	case j.Mode != Merge && j.Mode != Window && j.Mode != Auto:
		problems.Add("changes", "The binlog names changed rows by their keys, which mode %s does not use. Choose %s or %s.", j.Mode, Merge, Window)
	case j.Source.Query != "":
		problems.Add("changes", "The binlog names the rows of tables, not those of a query. Choose a table.")
	case j.FiltersByDate():
		problems.Add("changes", "The binlog brings changes of every date, so the filter cannot have a date parameter.")
	}
}

// CheckChangesFrom refuses to follow the log of a source that has none.
func (j Job) CheckChangesFrom(source Connection) error {
	if j.Changes == "" || source.Driver().Binlog {
		return nil
	}
	return fault.At("changes", "%s has no binlog. Only %s has one.", source.Name, titlesOf(func(d Driver) bool { return d.Binlog }))
}
