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
	// Offset is that of the job's zone at the time, in seconds. It is nil in entries of earlier releases.
	Offset *int `json:"offset,omitempty"`
}

// wallIn returns the time at which a zone's clocks show what the entry's did, since parameters go by the clock.
func (e Entry) wallIn(zone *time.Location) time.Time {
	at := time.Unix(e.ScheduledAt, 0).In(zone)
	if _, offset := at.Zone(); e.Offset != nil {
		return at.Add(time.Duration(*e.Offset-offset) * time.Second)
	}
	return at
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
		_, offset := added.Input.ScheduledAt.Zone()
		l.Added = append(l.Added, Entry{ScheduledAt: added.Input.ScheduledAt.Unix(), Input: added.Input.ID, Offset: &offset})
	}
}

// HasAdded reports whether a run would add rows that an earlier one has added.
func (l Ledger) HasAdded(job spec.Job, at time.Time, scheduled bool) bool {
	return slices.ContainsFunc(l.Added, func(entry Entry) bool { return Repeats(job, at, scheduled, entry.wallIn(at.Location())) })
}

// HasAddedInput reports whether the job, before an edit, added the rows of the very same dated filter for another time.
func (l Ledger) HasAddedInput(job spec.Job, input Input) bool {
	return job.FiltersByDate() && slices.ContainsFunc(l.Added, func(entry Entry) bool {
		return entry.Input == input.ID && !isSameWork(job, input.ScheduledAt, entry.wallIn(input.ScheduledAt.Location()))
	})
}

// LatestDate returns the latest business date that has been added, or nothing.
func (l Ledger) LatestDate(zone *time.Location) (date string) {
	for _, entry := range l.Added {
		date = max(date, params.BusinessDate(entry.wallIn(zone)))
	}
	return date
}

// Repeats reports whether a run at one time does the work of a run at an earlier one. Each time of a schedule adds its
// own rows, even under a filter that never changes. But a person, or a daily schedule, names only a date, whose time
// moves with the schedule.
func Repeats(job spec.Job, at time.Time, scheduled bool, earlier time.Time) bool {
	earlier = earlier.In(at.Location())
	switch {
	case scheduled && !isDaily(job, at):
		return at.Unix() == earlier.Unix()
	case params.BusinessDate(at) == params.BusinessDate(earlier):
		return isSameWork(job, at, earlier)
	}
	// Many dates share a filter that goes by the month.
	return job.FiltersByDate() && isSameWork(job, at, earlier) && (!scheduled || !firesAt(job, earlier))
}

// firesAt reports whether a job's schedule has a time. One that follows other jobs may be started at any.
func firesAt(job spec.Job, at time.Time) bool {
	schedule, err := spec.ParseSchedule(job.Schedule)
	return err != nil || schedule.Next(at.Add(-time.Second)).Equal(at)
}

func isSameWork(job spec.Job, at, earlier time.Time) bool {
	return params.SameAt(job.Source.Template()+"\n"+job.Target.Partition, job.Params, at, earlier)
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
