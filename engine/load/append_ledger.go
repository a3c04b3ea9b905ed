package load

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// Ledger says what appends have added to a target.
type Ledger struct {
	Added []Entry `json:"added,omitempty"`
	// Receipts lists the files that the target holds, under the Files.Scope of their loads.
	Receipts map[string][]source.Receipt `json:"receipts,omitempty"`
}

// Entry records one append from a database.
type Entry struct {
	ScheduledAt int64  `json:"at"`
	Input       string `json:"input,omitempty"`
	// Offset is the UTC offset of the job's zone at that time, in seconds. It is nil in entries made by earlier releases.
	Offset *int `json:"offset,omitempty"`
}

// wallIn returns the entry's local time in another zone, such as 02:00 for 02:00. Date parameters depend on local time, so a change
// of the job's zone must not move an entry to another date.
func (e Entry) wallIn(zone *time.Location) time.Time {
	at := time.Unix(e.ScheduledAt, 0).In(zone)
	if _, offset := at.Zone(); e.Offset != nil {
		return at.Add(time.Duration(*e.Offset-offset) * time.Second)
	}
	return at
}

// KeepFiles replaces the list of files that the target holds. It does nothing if files is nil.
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

// HasAddedInput reports whether the same dated filter, as it was filled in, was already added at any scheduled time. That happens
// after an edit such as changing ${bizdate} to ${yyyymmdd-1}, or if the schedule runs more often than the filter changes. Rows that
// a computed column labels with their run's time are other rows.
func (l Ledger) HasAddedInput(job spec.Job, input Input) bool {
	labels := strings.Join(slices.Collect(maps.Values(job.Source.Computed)), "\n")
	return job.FiltersByDate() && slices.ContainsFunc(l.Added, func(entry Entry) bool {
		return entry.Input == input.ID && params.SameAt(labels, job.Params, input.ScheduledAt, entry.wallIn(input.ScheduledAt.Location()))
	})
}

// LatestDate returns the latest business date that has been added, or nothing.
func (l Ledger) LatestDate(zone *time.Location) (date string) {
	for _, entry := range l.Added {
		date = max(date, params.BusinessDate(entry.wallIn(zone)))
	}
	return date
}

// Repeats reports whether a run at one time would add the same rows as a run at an earlier time. Each time of an hourly schedule
// counts as different work, even if the filter never changes. A run by hand or a daily schedule stands for a whole business date,
// whatever its time of day.
func Repeats(job spec.Job, at time.Time, scheduled bool, earlier time.Time) bool {
	earlier = earlier.In(at.Location())
	switch {
	case scheduled && !isDaily(job, at):
		return at.Unix() == earlier.Unix()
	case params.BusinessDate(at) == params.BusinessDate(earlier):
		return isSameWork(job, at, earlier)
	}
	// With a monthly filter, such as month = ${bizmonth}, different business dates do the same work.
	return job.FiltersByDate() && isSameWork(job, at, earlier) && (!scheduled || !firesAt(job, earlier))
}

// firesAt reports whether the job's schedule fires at a time. A job with no schedule may be started at any time.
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
