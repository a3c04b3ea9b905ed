package mode

import (
	"regexp"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

var (
	quotedSQL   = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`")
	whereClause = regexp.MustCompile(`(?is)\bWHERE\b.*`)
	// Some of these functions need no parentheses. UNIX_TIMESTAMP reads the clock only if it is given nothing.
	clockCall = regexp.MustCompile(`(?i)\b(?:(?:now|curdate|curtime|sysdate|get(?:utc)?date|sys(?:utc)?datetime(?:offset)?|` +
		`(?:statement|transaction)_timestamp)\s*\(|unix_timestamp\s*\(\s*\)|` +
		`(?:current|utc)_(?:date|timestamp|time)\b|localtime(?:stamp)?\b)`)
	// clockWord matches 'now', 'today' and 'yesterday', which PostgreSQL reads as times. After a plain = they are not matched,
	// since they may be a status.
	clockWord = regexp.MustCompile(`(?i)(?:[<>]=?\s*|\b(?:date|timestamp|timestamptz)\s+)('(?:now|today|yesterday)')|('(?:now|today|yesterday)')::`)
)

// ClockInFilter returns the clock function, such as NOW, in the filter of a job that should load one business date in each run but
// uses no date parameter. A past date of that job would get today's rows. It returns "" for any other job.
func ClockInFilter(job spec.Job) string {
	isDated := TakesSnapshots(job) || job.Mode == spec.Append && !picksByDate(job)
	if !isDated {
		return ""
	}
	return clockIn(job)
}

// ReadsClock reports whether a job's filter uses the clock, and so picks other rows each time.
func ReadsClock(job spec.Job) bool { return clockIn(job) != "" }

func clockIn(job spec.Job) string {
	// MongoDB's filter is JSON, where the clock is a string.
	if strings.Contains(job.Source.Where, `"$$NOW"`) {
		return "$$NOW"
	}
	if word := clockWord.FindStringSubmatch(job.Source.Where + " " + whereClause.FindString(job.Source.Query)); word != nil {
		return word[1] + word[2]
	}
	// A query may well select NOW() as the time of the load, which picks no rows. Quoted text leaves a mark, so that a function which
	// is given some does not look like one that is given nothing.
	queryFilter := whereClause.FindString(quotedSQL.ReplaceAllString(job.Source.Query, "?"))
	filter := quotedSQL.ReplaceAllString(job.Source.Where, "?") + " " + queryFilter
	return strings.ToUpper(strings.TrimRight(clockCall.FindString(filter), "() \t\r\n"))
}

// ClockWarning is the warning for a job that has a ClockInFilter, shown when it is saved or previewed. It is empty for other jobs.
func ClockWarning(job spec.Job) i18n.Text {
	call := ClockInFilter(job)
	if call == "" {
		return i18n.Text{}
	}
	return i18n.New("The filter uses %s, so a run for a past date, as in a backfill, would load today's rows. Use a date parameter such as ${bizdate} instead.", call)
}

// IsPast reports whether a run is for a business date before the one that a run started now would have.
func IsPast(scheduledAt, now time.Time) bool {
	return params.BusinessDate(scheduledAt) < params.BusinessDate(now.In(scheduledAt.Location()))
}
