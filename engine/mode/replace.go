package mode

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

var replace = Mode{Overwrites: true, Advice: nextRunMends}

// TakesSnapshots reports whether a job's partitions are named for dates, while its rows are those of when it runs.
func TakesSnapshots(job spec.Job) bool {
	return params.Varies(job.Target.Partition, job.Params) && !picksByDate(job)
}

// IsPastSnapshot reports whether a run's partition is named for a time that has gone, while the rows are today's.
func IsPastSnapshot(job spec.Job, scheduledAt, now time.Time) bool {
	return TakesSnapshots(job) && (IsPast(scheduledAt, now) || hasScheduleMovedOn(job, scheduledAt, now))
}

// hasScheduleMovedOn is for a partition that many dates name, such as a month's. Once the schedule will not write it
// again, it holds the rows as they were on an earlier day.
func hasScheduleMovedOn(job spec.Job, scheduledAt, now time.Time) bool {
	schedule, err := spec.ParseSchedule(job.Schedule)
	if err != nil {
		return false
	}
	partitionAt := func(at time.Time) string {
		partition, _ := params.Expand(job.Target.Partition, job.Params, at)
		return partition
	}
	today := params.StartOfDay(now.In(scheduledAt.Location()), scheduledAt.Location())
	lastNight, own := today.Add(-time.Second), partitionAt(scheduledAt)
	return own == partitionAt(lastNight) && own != partitionAt(schedule.Next(lastNight))
}

// KeepsSnapshots reports whether the date is part of a job's key, while its rows are those of when it runs.
func KeepsSnapshots(p *plan.Plan) bool {
	job := p.Job
	return !picksByDate(job) && slices.ContainsFunc(p.Key, func(field plan.Field) bool {
		isOfQuery := len(field.Source.Origins) == 0 && params.Varies(job.Source.Query, job.Params)
		return isOfQuery || params.Varies(job.Source.Computed[field.Source.Name], job.Params)
	})
}

// picksByDate is like FiltersByDate, but leaves out a date that only labels the rows, as in SELECT '${bizdate}' AS day.
func picksByDate(job spec.Job) bool {
	job.Source.Query = withoutSelectLists(job.Source.Query)
	return job.FiltersByDate()
}

var queryToken = regexp.MustCompile(`(?is)` + quotedSQL.String() + `|\$\{[^}]*\}|\w+|.`)

// withoutSelectLists cuts what stands between SELECT and FROM, outside parentheses.
func withoutSelectLists(query string) string {
	var kept strings.Builder
	depth, isListing := 0, false
	for _, token := range queryToken.FindAllString(query, -1) {
		switch word := strings.ToUpper(token); {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth == 0 && (word == "SELECT" || word == "FROM"):
			isListing = word == "SELECT"
		}
		if !isListing {
			kept.WriteString(token)
		}
	}
	return kept.String()
}
