package load

import (
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// Ledger says what appends have added to a target.
type Ledger struct {
	Added []Entry `json:"added,omitempty"`
	// Receipts say which files the target holds, by their Scope.
	Receipts map[string][]source.Receipt `json:"receipts,omitempty"`
}

// Entry is a run that added rows of a table.
type Entry struct {
	ScheduledAt int64  `json:"at"`
	Input       string `json:"input,omitempty"`
}

// KeepFiles records what the target now holds of files, if the source is files.
func (l *Ledger) KeepFiles(files *Files) {
	if files == nil {
		return
	}
	if l.Receipts == nil {
		l.Receipts = map[string][]source.Receipt{}
	}
	l.Receipts[files.Scope] = files.Receipts
}

// enter records a load that has added rows, or may have.
func (l *Ledger) enter(added *Load) {
	if l.KeepFiles(added.Input.Files); added.Input.Files == nil {
		l.Added = append(l.Added, Entry{ScheduledAt: added.Input.ScheduledAt.Unix(), Input: added.Input.ID})
	}
}

// HasAdded reports whether a run would add rows that an earlier one has added.
func (l Ledger) HasAdded(job spec.Job, at time.Time, scheduled bool) bool {
	return slices.ContainsFunc(l.Added, func(entry Entry) bool { return Repeats(job, at, scheduled, time.Unix(entry.ScheduledAt, 0)) })
}

// Repeats reports whether a run at one time does the work of a run at an earlier one. Each time of a schedule adds its
// own rows, even under a filter that never changes. But a person, or a daily schedule, names only a date, whose time
// moves with the schedule.
func Repeats(job spec.Job, at time.Time, scheduled bool, earlier time.Time) bool {
	earlier = earlier.In(at.Location())
	if scheduled && !isDaily(job, at) || params.BusinessDate(at) != params.BusinessDate(earlier) {
		return at.Unix() == earlier.Unix()
	}
	template := job.Source.Template() + "\n" + job.Target.Partition
	own, _ := params.Expand(template, job.Params, at)
	other, _ := params.Expand(template, job.Params, earlier)
	return own == other
}

// isDaily reports whether a job's schedule has just one time on a day.
func isDaily(job spec.Job, day time.Time) bool {
	schedule, err := spec.ParseSchedule(job.Schedule)
	if err != nil {
		return false
	}
	first := schedule.Next(params.StartOfDay(day, day.Location()).Add(-time.Second))
	return params.BusinessDate(schedule.Next(first)) != params.BusinessDate(day)
}
