package runner

import (
	"time"

	"github.com/robfig/cron/v3"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
)

// Schedule says when a job runs. The zero Schedule has no times.
//
// When daylight saving skips a scheduled time, the job runs once, at the end of the gap. When daylight saving repeats a time, the
// job also runs once, except that an hourly job which is safe to repeat runs in both hours.
type Schedule struct {
	fields  *cron.SpecSchedule
	zone    *time.Location
	repeats bool
}

// ScheduleOf returns the schedule of a valid job.
func ScheduleOf(job spec.Job, zone *time.Location) Schedule {
	fields, err := spec.ParseSchedule(job.Cron())
	if err != nil {
		return Schedule{zone: zone}
	}
	const everyHour = 1<<24 - 1
	// Date parameters use the wall clock, so an append in the repeated hour would add the same rows again.
	repeatable := job.Mode != spec.Append && job.Mode != spec.SQL
	return Schedule{fields: fields, zone: zone, repeats: repeatable && fields.Hour&everyHour == everyHour}
}

// Next returns the first scheduled time after a time, or zero if there is none.
func (s Schedule) Next(after time.Time) time.Time {
	if s.fields == nil {
		return time.Time{}
	}
	// Each iteration searches one period in which the zone's offset from UTC does not change.
	for stretch := after.In(s.zone); ; {
		start, end := stretchAround(stretch)
		wall := s.fields.Next(after.UTC().Add(offset(stretch)))
		next := wall.Add(-offset(stretch)).In(s.zone)
		switch {
		case wall.IsZero():
			return wall
		case !end.IsZero() && !next.Before(end):
			if skipped := offset(end) - offset(stretch); next.Before(end.Add(skipped)) {
				return end
			}
			stretch, after = end, end.Add(-time.Second)
		case !s.repeats && next.Before(start.Add(offset(start.Add(-time.Second))-offset(stretch))):
			after = next
		default:
			return next
		}
	}
}

func (s Schedule) has(at time.Time) bool { return s.Next(at.Add(-time.Second)).Equal(at) }

func stretchAround(at time.Time) (start, end time.Time) {
	start, end = at.ZoneBounds()
	// Beyond the last year in a zone's table of transitions, Go's ZoneBounds ends each year after 365 days, even a leap year.
	if !end.IsZero() && !end.After(at) {
		end = at.Add(24 * time.Hour)
	}
	return start, end
}

func offset(at time.Time) time.Duration {
	_, seconds := at.Zone()
	return time.Duration(seconds) * time.Second
}

// Upcoming returns the next few scheduled times.
func (s Schedule) Upcoming(after time.Time, count int) []time.Time {
	var times []time.Time
	for next := s.Next(after); len(times) < count && !next.IsZero(); next = s.Next(next) {
		times = append(times, next)
	}
	return times
}

// Missed returns the latest scheduled times from due up to now, in order and at most limit, and the number of earlier ones that it
// dropped.
func (s Schedule) Missed(due, now time.Time, limit int) (times []time.Time, dropped int) {
	for at := due.In(s.zone); !at.IsZero() && !at.After(now); at = s.Next(at) {
		if times = append(times, at); len(times) > limit {
			times, dropped = times[1:], dropped+1
		}
	}
	return times, dropped
}

// TimeFor returns the scheduled time of a manual run for a business date: the next day, at the schedule's first time of
// day, or else at midnight.
func (s Schedule) TimeFor(date string) (time.Time, error) {
	midnight, err := params.ScheduledFor(date, s.zone)
	if err != nil || s.fields == nil {
		return midnight, err
	}
	daily := *s.fields
	daily.Dom, daily.Month, daily.Dow = ^uint64(0), ^uint64(0), ^uint64(0)
	s.fields = &daily
	if at := s.Next(midnight.Add(-time.Second)); params.BusinessDate(at) == date {
		return at, nil
	}
	return midnight, nil
}

// DueFor returns a business date's last scheduled time that is not after at, or else the date's first time. It returns zero if the
// schedule leaves the date out.
func (s Schedule) DueFor(date string, at time.Time) time.Time {
	var due time.Time
	midnight, err := params.ScheduledFor(date, s.zone)
	if err != nil {
		return due
	}
	for next := s.Next(midnight.Add(-time.Second)); params.BusinessDate(next) == date; next = s.Next(next) {
		if next.After(at) && !due.IsZero() {
			break
		}
		due = next
	}
	return due
}
