package spec

import (
	"regexp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/maxsync/maxsync/fault"
)

// Unit is how a number or text stands for a time: one of the unix units, or a format such as yyyymmdd.
type Unit string

// The units in which a column can hold a unix timestamp.
const (
	Seconds      Unit = "seconds"
	Milliseconds Unit = "milliseconds"
	Microseconds Unit = "microseconds"
)

// formatPattern allows only date formats whose text sorts in time order, because range queries compare the source column directly.
var formatPattern = regexp.MustCompile(`^yyyy[-/.]?mm[-/.]?dd([ t_-]?hh(24)?([:-]?mi([:-]?ss)?)?)?$`)

// Layout returns the Go layout of a format, and false for a unix unit or an unknown one.
func (u Unit) Layout() (string, bool) {
	format := strings.ToLower(string(u))
	layout := strings.NewReplacer("yyyy", "2006", "mm", "01", "dd", "02", "hh24", "15", "hh", "15", "mi", "04", "ss", "05", "t", "T")
	return layout.Replace(format), formatPattern.MatchString(format)
}

// PerSecond returns how many of a unix unit make a second, or 0 for a format.
func (u Unit) PerSecond() int64 {
	switch u {
	case Seconds:
		return 1
	case Milliseconds:
		return 1e3
	case Microseconds:
		return 1e6
	}
	return 0
}

// TimeColumn is a source column that tells when a row was created or changed. DATE, DATETIME and TIMESTAMP need no unit.
type TimeColumn struct {
	Column string `json:"column" yaml:"column"`
	Unit   Unit   `json:"unit,omitempty" yaml:"unit,omitempty"`
}

// Period is the time that one partition covers.
type Period string

// How much time one partition of the target can cover.
const (
	Minute Period = "minute"
	Hour   Period = "hour"
	Day    Period = "day"
	Month  Period = "month"
)

// PartitionBy says how a target is partitioned by each row's creation time: the partition column's name, and the period of one
// partition.
type PartitionBy struct {
	Column string `json:"column,omitempty" yaml:"column,omitempty"`
	Period Period `json:"period,omitempty" yaml:"period,omitempty"`
}

// Duration is a time.Duration that is written in YAML and JSON as text, such as "90m" or "2h".
type Duration time.Duration

func (d Duration) String() string {
	text := time.Duration(d).String()
	for _, zero := range []string{"m0s", "h0m"} {
		if strings.HasSuffix(text, zero) {
			text = text[:len(text)-2]
		}
	}
	return text
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return fault.New(fault.Invalid, "%s is not a length of time. Write it as 90s, 15m or 2h.", string(text))
	}
	*d = Duration(parsed)
	return nil
}

// ParseSchedule reads five cron fields, or a word such as @daily. The result has no zone of its own.
func ParseSchedule(text string) (*cron.SpecSchedule, error) {
	problem := fault.New(fault.Invalid, "Write five cron fields: minute, hour, day, month and weekday, such as 0 2 * * *.")
	if strings.Contains(text, "TZ=") {
		return nil, problem
	}
	parsed, err := cron.ParseStandard(strings.TrimSpace(text))
	schedule, ok := parsed.(*cron.SpecSchedule)
	if err != nil || !ok {
		return nil, problem
	}
	if schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return nil, fault.New(fault.Invalid, "This schedule names a day that never comes.")
	}
	return schedule, nil
}
