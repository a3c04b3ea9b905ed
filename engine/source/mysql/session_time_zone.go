package mysql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
)

const (
	wallLayout = "2006-01-02 15:04:05.999999"
	lastYear   = 2100
	// fewShifts is the most offset changes that are written as a CASE. More need INTERVAL(), which some compatible servers lack.
	fewShifts = 16
)

// clock converts between the connection's time zone and the time zone of a MySQL session.
//
// A session normally uses a fixed offset. That needs no zone tables on the server, and keeps every TIMESTAMP distinct, even in
// the hour that daylight saving repeats. Filters are then rewritten to allow for the zone's changes of offset.
type clock struct {
	zone *time.Location
	// session is the value for time_zone, and offset its seconds east of UTC.
	session string
	offset  int
	// shifts lists the zone's changes of offset. It is empty if the zone always equals the session. The first entry has no start.
	shifts []shift
}

// shift records that, from a unix time on, the zone is ahead of the session by some seconds.
type shift struct {
	from  int64
	ahead int
}

func newClock(zone *time.Location, now time.Time) *clock {
	_, january := time.Date(now.Year(), time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(now.Year(), time.July, 1, 0, 0, 0, 0, zone).Zone()
	return clockAt(zone, min(january, july))
}

// sessionOffset rounds an offset to whole minutes, and limits it to the range that every server accepts.
func sessionOffset(offset int) int { return min(max(offset/60*60, -12*3600), 13*3600) }

func clockAt(zone *time.Location, offset int) *clock {
	c := &clock{zone: zone, offset: sessionOffset(offset)}
	c.session = time.Unix(0, 0).In(time.FixedZone("", c.offset)).Format("-07:00")
	for at := time.Unix(0, 0).In(zone); at.Year() < lastYear; {
		_, offset := at.Zone()
		if len(c.shifts) == 0 || c.shifts[len(c.shifts)-1].ahead != offset-c.offset {
			c.shifts = append(c.shifts, shift{from: at.Unix(), ahead: offset - c.offset})
		}
		_, end := at.ZoneBounds()
		if end.IsZero() {
			break
		}
		// ZoneBounds fails to advance on the last day of a leap year.
		if !end.After(at) {
			end = at.Add(24 * time.Hour)
		}
		at = end
	}
	if len(c.shifts) == 1 && c.shifts[0].ahead == 0 {
		c.shifts = nil
	}
	return c
}

// literal returns an instant as a quoted SQL time, at the session's offset.
func (c *clock) literal(at time.Time) string {
	return quoteText(at.In(time.FixedZone("", c.offset)).Format(wallLayout))
}

// instant converts a local time in the zone, passed as if in UTC, to an instant. Like MySQL, it takes the first occurrence of a
// time that daylight saving repeats, and the moment of the change for a time that it skips.
func (c *clock) instant(wall time.Time) time.Time {
	at := wall.Add(-time.Duration(c.offset) * time.Second)
	for i, current := range c.shifts {
		candidate := at.Add(-time.Duration(current.ahead) * time.Second)
		if i > 0 && candidate.Unix() < current.from {
			return time.Unix(current.from, 0)
		}
		if i == len(c.shifts)-1 || candidate.Unix() < c.shifts[i+1].from {
			return candidate
		}
	}
	return at
}

// parseWall reads the usual ways to write a date or time. Any layout's seconds may have a fraction.
func parseWall(text string) (time.Time, bool) {
	for _, layout := range []string{"2006-1-2 15:4:5", "2006-1-2T15:4:5", "2006-1-2 15:4", "2006-1-2", "20060102150405", "20060102"} {
		if wall, err := time.Parse(layout, text); err == nil && wall.Year() > 0 {
			return wall, true
		}
	}
	return time.Time{}, false
}

// toZone returns SQL that converts a time from the session's offset to the connection's zone.
func (c *clock) toZone(expression string) string {
	steps := slices.Clone(c.shifts)
	for i := range steps {
		steps[i].from += int64(c.offset)
	}
	return "DATE_ADD(" + expression + ", INTERVAL " + lookUp(expression, steps) + " SECOND)"
}

// toSession is the inverse of toZone. A time that daylight saving repeats or skips gets the offset from before the change.
func (c *clock) toSession(expression string) string {
	steps := slices.Clone(c.shifts)
	for i := 1; i < len(steps); i++ {
		steps[i].from += int64(c.offset + max(steps[i].ahead, steps[i-1].ahead))
	}
	return "DATE_SUB(" + expression + ", INTERVAL " + lookUp(expression, steps) + " SECOND)"
}

// lookUp returns SQL that finds the shift in force at a time, and gives that shift's seconds.
func lookUp(wall string, steps []shift) string {
	if len(steps) == 1 {
		return strconv.Itoa(steps[0].ahead)
	}
	seconds := "TIMESTAMPDIFF(SECOND, '1970-01-01', " + wall + ")"
	if len(steps) > fewShifts {
		return fmt.Sprintf("CAST(ELT(INTERVAL(%s, %s) + 1, %s) AS SIGNED)", seconds,
			plan.JoinEach(steps[1:], ",", func(step shift) string { return strconv.FormatInt(step.from, 10) }),
			plan.JoinEach(steps, ",", func(step shift) string { return strconv.Itoa(step.ahead) }))
	}
	var cases strings.Builder
	for _, step := range slices.Backward(steps[1:]) {
		fmt.Fprintf(&cases, "WHEN %s >= %d THEN %d ", seconds, step.from, step.ahead)
	}
	return fmt.Sprintf("CASE %sELSE %d END", cases.String(), steps[0].ahead)
}

// offsetClocks returns a clock for each of the zone's offsets other than the session's.
func (c *clock) offsetClocks() []*clock {
	var clocks []*clock
	seen := map[int]bool{0: true}
	for _, step := range c.shifts {
		if seen[step.ahead] {
			continue
		}
		offset := c.offset + step.ahead
		seen[step.ahead] = true
		if offset != sessionOffset(offset) {
			offset = c.offset - step.ahead
		}
		clocks = append(clocks, clockAt(c.zone, offset))
	}
	return clocks
}

// shiftedDays returns the first and last day on which the zone differs from the session, and whether the last is in the past.
// Days around unix time 0 are ignored, since 0 usually means "no time".
func (c *clock) shiftedDays(now time.Time) (first, last string, past bool) {
	day := func(unix int64) string { return time.Unix(max(unix, 2*86400), 0).In(c.zone).Format(time.DateOnly) }
	began, final := c.shifts[slices.IndexFunc(c.shifts, func(step shift) bool { return step.ahead != 0 })], c.shifts[len(c.shifts)-1]
	return day(began.from), day(final.from), final.ahead == 0 && final.from < now.Unix()
}

// weeks returns one time in each week of a year.
func weeks(year int) []time.Time {
	moments := make([]time.Time, 52)
	for week := range moments {
		moments[week] = time.Date(year, time.January, 1+7*week, 12, 0, 0, 0, time.UTC)
	}
	return moments
}

// pastPeriods returns a time from the middle of each past period between two changes of the zone's offset.
func (c *clock) pastPeriods(now time.Time) []time.Time {
	var moments []time.Time
	for i := 1; i < len(c.shifts) && c.shifts[i].from < now.Unix(); i++ {
		moments = append(moments, time.Unix((c.shifts[i-1].from+c.shifts[i].from)/2, 0).UTC())
	}
	return moments
}
