package spec

import (
	"cmp"
	"time"

	"github.com/maxsync/maxsync/fault"
)

// Changes is how a job learns, between its scheduled runs, which source rows have changed (change data capture).
type Changes string

// Binlog follows a MySQL server's binary log.
const Binlog Changes = "binlog"

// Defaults and limits of a real-time job, which follows the binlog or loads pushed events.
const (
	DefaultLatency = Duration(3 * time.Minute)
	// MinLatency is the shortest interval between writes to one partition that MaxCompute advises.
	MinLatency = Duration(time.Minute)
	MaxLatency = Duration(12 * time.Hour)
	// dailyComparison is the default schedule on which a binlog job compares every row, to find changes that the binlog did not
	// show.
	dailyComparison = "30 0 * * *"
)

// Cron returns the job's effective schedule, or "" if it has none. A binlog job with no schedule and no upstream jobs runs a full
// comparison at 00:30 every day.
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

// CheckChangesFrom returns an error if the job is set to follow the binlog, but its source is of a type that has no binlog.
func (j Job) CheckChangesFrom(source Connection) error {
	if j.Changes == "" || source.Driver().Binlog {
		return nil
	}
	return fault.At("changes", "%s has no binlog. Only %s has one.", source.Name, titlesOf(func(d Driver) bool { return d.Binlog }))
}
