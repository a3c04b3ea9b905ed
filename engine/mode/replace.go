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

var replace = Mode{Overwrites: true, Advice: repairAdvice}

// TakesSnapshots reports whether a job makes snapshots: its partition is named by a date, but no date picks its rows, so each
// partition holds the source as it was when the run read it.
func TakesSnapshots(job spec.Job) bool {
	return params.Varies(job.Target.Partition, job.Params) && !picksByDate(job)
}

// IsPastSnapshot reports whether a run would write today's rows into the snapshot partition of a time that has passed.
func IsPastSnapshot(job spec.Job, scheduledAt, now time.Time) bool {
	if !TakesSnapshots(job) {
		return false
	}
	now = now.In(scheduledAt.Location())
	namesIt := func(at time.Time) bool { return params.SameAt(job.Target.Partition, job.Params, scheduledAt, at) }
	// If a job is started only from outside, nothing says that it will write a month's partition again.
	isOnDemand := job.Schedule == "" && len(job.After) == 0
	if IsPast(scheduledAt, now) && (isOnDemand || !namesIt(now)) {
		return true
	}
	schedule, err := spec.ParseSchedule(job.Schedule)
	if err != nil {
		return false
	}
	// An hour's partition is past once the schedule has gone on to another.
	next := schedule.Next(scheduledAt)
	hasMovedOn := !next.After(now) && !namesIt(next)
	// A month's partition is past once the schedule will not write it again.
	lastNight := params.StartOfDay(now, now.Location()).Add(-time.Second)
	isFinished := namesIt(lastNight) && !namesIt(schedule.Next(lastNight))
	return hasMovedOn || isFinished
}

// MayBeFinalSnapshot is for a job that only follows other jobs, and so has no schedule that says whether it will write its
// partition again. If its last copy was on an earlier day, that copy may be the final one, as for a monthly pt=${bizmonth}.
func MayBeFinalSnapshot(job spec.Job, copiedAt, now time.Time) bool {
	onlyFollows := job.Schedule == "" && len(job.After) > 0
	return onlyFollows && TakesSnapshots(job) && copiedAt.Before(params.StartOfDay(now, now.Location()))
}

// KeepsSnapshots reports whether a merge makes snapshots: the business date is part of its key, but its filter has no date.
func KeepsSnapshots(p *plan.Plan) bool {
	job := p.Job
	return !picksByDate(job) && slices.ContainsFunc(p.Key, func(field plan.Field) bool {
		isOfQuery := len(field.Source.Origins) == 0 && params.Varies(job.Source.Query, job.Params)
		return isOfQuery || params.Varies(job.Source.Computed[field.Source.Name], job.Params)
	})
}

// picksByDate reports whether a date parameter chooses the job's rows. Unlike Job.FiltersByDate, it ignores a date that only labels
// them, as in SELECT '${bizdate}' AS day, or only cuts a copy off, as in made <= '${bizdate}'.
func picksByDate(job spec.Job) bool {
	job.Source.Where, job.Source.Query = withoutUpperBounds(job.Source.Where), withoutUpperBounds(withoutSelectLists(job.Source.Query))
	return job.FiltersByDate()
}

// IsCutOff reports whether a job's date only cuts its copy off, as in made <= '${bizdate}'.
func IsCutOff(job spec.Job) bool { return filtersByDate(job) && !picksByDate(job) }

// filtersByDate is Job.FiltersByDate, but ignores a date that only labels the rows.
func filtersByDate(job spec.Job) bool {
	job.Source.Query = withoutSelectLists(job.Source.Query)
	return job.FiltersByDate()
}

var queryToken = regexp.MustCompile(`(?is)` + quotedSQL.String() + `|\$\{[^}]*\}|\$\[[^\]]*\]|<>|<=>|->>?|\w+|.`)

// withoutSelectLists cuts what stands between each SELECT of a query and its FROM.
func withoutSelectLists(query string) string {
	var kept strings.Builder
	// isListing has an entry for the query, and one for each parenthesis that is open.
	isListing := []bool{false}
	for _, token := range queryToken.FindAllString(query, -1) {
		switch word, last := strings.ToUpper(token), len(isListing)-1; {
		case word == "(":
			isListing = append(isListing, false)
		case word == ")" && last > 0:
			isListing = isListing[:last]
		case word == "SELECT" || word == "FROM" || word == "UNION":
			isListing[last] = word == "SELECT"
		}
		if !slices.Contains(isListing, true) {
			kept.WriteString(token)
		}
	}
	return kept.String()
}

// withoutUpperBounds cuts the larger side of each comparison in SQL: what follows <, <= or BETWEEN ... AND, and what precedes > or >=.
func withoutUpperBounds(sql string) string {
	type condition struct {
		start              int
		isBound, isBetween bool
	}
	var kept []string
	// open has the condition that is being read at each depth of parentheses.
	open := []condition{{}}
	for _, token := range queryToken.FindAllString(sql, -1) {
		switch word, last := strings.ToUpper(token), len(open)-1; word {
		case "(":
			open = append(open, condition{start: len(kept)})
		case ")":
			open = open[:max(last, 1)]
		case "<":
			open[last].isBound = true
		case ">":
			kept = kept[:open[last].start]
		case "BETWEEN":
			open[last].isBetween = true
		case "AND", "OR", "XOR", "&", "|", ",", "WHERE", "JOIN", "ON", "HAVING", "UNION", "WHEN", "THEN":
			open[last] = condition{start: len(kept), isBound: word == "AND" && open[last].isBetween}
		}
		if !slices.ContainsFunc(open, func(c condition) bool { return c.isBound }) {
			kept = append(kept, token)
		}
	}
	return strings.Join(kept, "")
}
