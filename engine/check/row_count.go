package check

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// datesKept lets a backfill of the last two months find the days before each of its dates.
const datesKept = 2 * spec.MaxCheckDays

func (s *Suite) date() string { return params.BusinessDate(s.ScheduledAt) }

// CountedPartitions names the partitions that row count checks look at, or nil for the whole target. A table that is only added to
// grows every day, so for such a table only the business date's own partitions are counted.
func (s *Suite) CountedPartitions() (names []string) {
	m := mode.Of(s.Job)
	if !slices.ContainsFunc(s.rules, (*rule).counts) || s.Job.Created.Column == "" || !m.Adds && !m.KeyInPartition {
		return nil
	}
	switch s.Job.PartitionBy.Period {
	case spec.Day:
		names = []string{s.date()}
	case spec.Hour:
		for hour := range 24 {
			names = append(names, fmt.Sprintf("%s%02d", s.date(), hour))
		}
	}
	return names
}

// countsByDate reports whether each business date has rows of its own.
func (s *Suite) countsByDate() bool {
	return params.Varies(s.Job.Target.Partition, s.Job.Params) || len(s.CountedPartitions()) > 0
}

// isDateOpen reports whether more rows of the run's date are to come.
func (s *Suite) isDateOpen() bool {
	today := s.Now.In(s.ScheduledAt.Location()).Format(params.DateLayout)
	return s.countsByDate() && (s.Streams || s.date() >= today)
}

func (s *Suite) countOf(byPartition map[string]int64) (rows int64) {
	names := s.CountedPartitions()
	switch {
	case byPartition == nil:
		return unknown
	case names == nil:
		return total(byPartition)
	}
	for _, name := range names {
		rows += byPartition[name]
	}
	return rows
}

// judgeCount judges a row count check. It gives no verdict if the count is not known yet.
func (s *Suite) judgeCount(r *rule) {
	switch {
	case s.isDateOpen():
		r.skip(i18n.New("The rows of a date are counted by its own run, once it has ended."))
	case s.rows == unknown:
	case r.kind == spec.MinRowsCheck:
		r.decide(s.rows >= r.check.MinRows, s.rows, i18n.New("It has %d {row|rows}.", s.rows))
	case r.kind == spec.ShrinkCheck:
		s.judgeShrinking(r)
	default:
		s.judgeChange(r)
	}
}

func (s *Suite) judgeShrinking(r *rule) {
	last := s.lastCount()
	if last <= 0 {
		s.passFirst(r)
		return
	}
	holds := float64(last-s.rows)*100 <= *r.check.MaxShrinkPercent*float64(last)
	r.decide(holds, s.rows, i18n.New("It has %d {row|rows}, against %d before (%s%%).", s.rows, last, change(s.rows, float64(last))))
}

// lastCount returns the row count to compare with. It never comes from a failed run, or running again would make the check pass.
func (s *Suite) lastCount() int64 {
	dates := slices.Sorted(maps.Keys(s.memory.Counts))
	if s.countsByDate() {
		dates = slices.DeleteFunc(dates, func(date string) bool { return date > s.date() })
	} else if s.before != unknown {
		return s.before
	}
	if len(dates) == 0 {
		return s.before
	}
	return max(s.before, s.memory.Counts[dates[len(dates)-1]])
}

func (s *Suite) judgeChange(r *rule) {
	dates := slices.DeleteFunc(slices.Sorted(maps.Keys(s.memory.Counts)), func(date string) bool { return date >= s.date() })
	dates = dates[max(0, len(dates)-days(r.check)):]
	var sum float64
	for _, date := range dates {
		sum += float64(s.memory.Counts[date])
	}
	if sum == 0 {
		s.passFirst(r)
		return
	}
	average := sum / float64(len(dates))
	holds := math.Abs(float64(s.rows)-average)*100 <= *r.check.MaxChangePercent*average
	finding := i18n.New("It has %d {row|rows}, against an average of %d (%s%%).",
		s.rows, int64(math.Round(average)), change(s.rows, average))
	r.decide(holds, s.rows, finding)
}

func (s *Suite) passFirst(r *rule) {
	r.decide(true, s.rows, i18n.New("It has %d {row|rows}, and no earlier count to compare that with.", s.rows))
}

func change(rows int64, from float64) string {
	percent := math.Round((float64(rows)-from)*1000/from) / 10
	if percent > 0 {
		return "+" + strconv.FormatFloat(percent, 'f', -1, 64)
	}
	return strconv.FormatFloat(percent, 'f', -1, 64)
}

func (s *Suite) recordCount() {
	if s.rows == unknown || s.isDateOpen() {
		return
	}
	// If a person has let the run pass a failed count check, the earlier counts are dropped, so that later runs compare with the
	// new level.
	overruled := s.Lenient && slices.ContainsFunc(s.with(report.Warned), func(r *rule) bool { return r.counts() && !r.check.Warn })
	if s.memory.Counts == nil || overruled && !s.countsByDate() {
		s.memory.Counts = map[string]int64{}
	}
	s.memory.Counts[s.date()] = s.rows
	if dates := slices.Sorted(maps.Keys(s.memory.Counts)); len(dates) > datesKept {
		delete(s.memory.Counts, dates[0])
	}
}
