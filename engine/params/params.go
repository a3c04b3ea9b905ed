// Package params expands DataWorks date parameters, such as ${bizdate} and $[yyyymmdd-1].
package params

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/fault"
)

// DateLayout is how a business date is written.
const DateLayout = "20060102"

// BusinessDate returns the day before a scheduled time, in that time's zone.
func BusinessDate(scheduled time.Time) string { return dayBefore(scheduled).Format(DateLayout) }

// ScheduledFor returns the first instant of the day after a business date.
func ScheduledFor(date string, zone *time.Location) (time.Time, error) {
	day, err := time.Parse(DateLayout, date)
	if err != nil {
		return time.Time{}, fault.New(fault.Invalid, "%s is not a date. Write it as YYYYMMDD, such as 20240310.", date)
	}
	return StartOfDay(day.AddDate(0, 0, 1), zone), nil
}

// StartOfDay returns the first instant in zone of day's calendar date, which is 01:00 where clocks skip midnight.
func StartOfDay(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if start.Day() != day.Day() {
		_, start = start.ZoneBounds()
	}
	return start
}

// dayBefore works in UTC, where no day is skipped or shortened.
func dayBefore(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day()-1, 0, 0, 0, 0, time.UTC)
}

var builtIn = map[string]string{
	"bizdate":            "${yyyymmdd}",
	"bdp.system.bizdate": "${yyyymmdd}",
	"bizmonth":           "$[add_months(yyyymm,-1)]",
	"cyctime":            "$[yyyymmddhh24miss]",
	"bdp.system.cyctime": "$[yyyymmddhh24miss]",
	"gmtdate":            "$[yyyymmdd]",
}

var (
	reference = regexp.MustCompile(`\$\{[^}]*\}?|\$\[[^\]]*\]?|\$[A-Za-z_]\w*`)
	// jsonPath is MySQL's and MaxCompute's own use of $[...], as in '$[0]'.
	jsonPath = regexp.MustCompile(`^\$\[\s*(\d|\*|"|'|last)`)
)

// maxGrowth limits how much longer the expanded text may be, so that a long parameter that is used many times cannot fill the
// memory.
const maxGrowth = 2 << 20

// Expand replaces each parameter in text with its value at a scheduled time. own holds the job's own parameters, whose values may
// use the built-in ones.
func Expand(text string, own map[string]string, scheduled time.Time) (string, error) {
	var failure error
	growth := 0
	expanded := reference.ReplaceAllStringFunc(text, func(match string) string {
		if failure != nil {
			return ""
		}
		var value string
		value, failure = resolve(match, own, scheduled)
		if growth += len(value) - len(match); growth > maxGrowth {
			failure = fault.New(fault.Invalid, "With its parameters filled in, this would grow by more than %d MiB.", maxGrowth>>20)
		}
		return value
	})
	return expanded, failure
}

// SameAt reports whether text expands alike at two scheduled times, as pt=${yyyymm} does on two days of one month.
func SameAt(text string, own map[string]string, a, b time.Time) bool {
	first, _ := Expand(text, own, a)
	second, _ := Expand(text, own, b)
	return first == second
}

// Varies reports whether text expands differently from one run to another.
func Varies(text string, own map[string]string) bool {
	return !SameAt(text, own, time.Date(2021, 2, 3, 4, 5, 6, 0, time.UTC), time.Date(2024, 8, 19, 17, 30, 45, 0, time.UTC))
}

func resolve(match string, own map[string]string, scheduled time.Time) (string, error) {
	if jsonPath.MatchString(match) {
		return match, nil
	}
	var value string
	var ok bool
	switch {
	case strings.HasPrefix(match, "$[") && strings.HasSuffix(match, "]"):
		value, ok = fromScheduledTime(match[2:len(match)-1], scheduled)
	case strings.HasPrefix(match, "${") && strings.HasSuffix(match, "}"):
		name := strings.TrimSpace(match[2 : len(match)-1])
		if definition, found := lookUp(name, own); found {
			return Expand(definition, nil, scheduled)
		}
		value, ok = fromBusinessDate(name, dayBefore(scheduled))
	case match[1] != '[' && match[1] != '{':
		// A bare $word is ordinary text, as in 'US$price', unless it names a parameter.
		if definition, found := lookUp(match[1:], own); found {
			return Expand(definition, nil, scheduled)
		}
		return match, nil
	}
	if !ok {
		names := append(slices.Sorted(maps.Keys(own)), slices.Sorted(maps.Keys(builtIn))...)
		return "", fault.New(fault.Invalid, "The parameter %s is not defined.", match).
			WithFix("Use one of %s, or a date such as ${yyyymmdd-1} or $[yyyy-mm-dd-1].", "${"+strings.Join(names, "}, ${")+"}")
	}
	return value, nil
}

func lookUp(name string, own map[string]string) (string, bool) {
	if definition, ok := own[name]; ok {
		return definition, true
	}
	definition, ok := builtIn[name]
	return definition, ok
}
