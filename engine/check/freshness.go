package check

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// clockSlack is how far in the future a time may be and still count as the newest. One row dated 9999 must not keep a table fresh
// for ever.
const clockSlack = 24 * time.Hour

// freshness finds a column's newest time, and says how old that is.
type freshness struct {
	column
	// layout is for text, and perSecond for a unix time. A number such as 20240310 has a layout too.
	layout    string
	perSecond int64
	// asOf is when the age is taken, in the job's zone.
	asOf   time.Time
	within time.Duration
	// first and last bound the values that count as times.
	first, last value.Value
}

func (s *Suite) newFreshness(check spec.Check, c column) (*freshness, error) {
	f := &freshness{column: c, asOf: s.Now.In(s.ScheduledAt.Location()), within: time.Duration(check.FreshWithin)}
	now, unit := f.asOf, check.Unit
	if mode.IsPast(s.ScheduledAt, s.Now) {
		f.asOf = s.ScheduledAt
	}
	for _, declared := range []spec.TimeColumn{s.Job.Created, s.Job.Updated} {
		if strings.EqualFold(declared.Column, cmp.Or(c.field.Source.Name, c.Name)) {
			unit = cmp.Or(unit, declared.Unit)
		}
	}
	layout, isFormat := unit.Layout()
	_, errDigits := strconv.ParseInt(now.Format(layout), 10, 64)
	switch isText := c.Type.IsText() && c.Type.Kind != value.JSON; {
	case c.field.Mask != "":
		return nil, errMasked(c)
	case c.isTime():
	case isText && unit == "":
		f.layout = time.DateTime
	case isFormat && (isText || c.Type.IsInteger() && errDigits == nil):
		f.layout = layout
	case unit.PerSecond() > 0 && (isText || c.Type.IsInteger()):
		f.perSecond = unit.PerSecond()
	case c.Type.IsInteger():
		return nil, fault.New(fault.Invalid, "%s holds numbers. Give the check their unit, such as seconds or yyyymmdd.", c.Name)
	default:
		return nil, errType(c)
	}
	// Unix times have had ten digits since 2001, so from 2002 on they sort correctly even as text.
	f.first, f.last = f.of(time.Date(2002, 1, 1, 0, 0, 0, 0, now.Location())), f.of(now.Add(clockSlack).Truncate(time.Second))
	return f, nil
}

func (f *freshness) of(at time.Time) value.Value {
	text := at.Format(f.layout)
	switch {
	case f.isTime():
		return f.ofTime(at)
	case f.perSecond > 0:
		text = strconv.FormatInt(at.Unix()*f.perSecond, 10)
	}
	number, _ := strconv.ParseInt(text, 10, 64)
	return value.Value{Int: number, Bytes: []byte(text)}
}

// isNewer reports whether a value counts as a time, and is after the newest so far, which may be NULL.
func (f *freshness) isNewer(v, newest *value.Value) bool {
	kind := f.Type.Kind
	return !v.Null && (newest.Null || compare(kind, v, newest) > 0) && compare(kind, v, &f.last) <= 0 && compare(kind, v, &f.first) >= 0
}

// timeOf parses a value as MaxCompute prints it. instants is the zone in which DATETIME and TIMESTAMP are printed. A date with no
// time counts as the end of that day.
func (f *freshness) timeOf(text string, instants *time.Location) (at time.Time, ok bool) {
	zone := f.asOf.Location()
	if kind := f.Type.Kind; kind == value.DateTime || kind == value.Timestamp {
		zone = instants
	}
	if f.perSecond > 0 {
		number, err := strconv.ParseInt(text, 10, 64)
		return time.Unix(number/f.perSecond, 0), err == nil
	}
	for _, layout := range []string{cmp.Or(f.layout, time.DateTime), time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil && strings.Contains(layout, "15") {
			return at, true
		} else if err == nil {
			return at.AddDate(0, 0, 1), true
		}
	}
	return at, false
}

func (f *freshness) text(v value.Value) string {
	if v.Null {
		return ""
	}
	return string(f.Type.Append(nil, v, time.UTC))
}

func (f *freshness) holds(newest value.Value) bool {
	at, ok := f.timeOf(f.text(newest), time.UTC)
	return ok && f.asOf.Sub(at) <= f.within
}

func (r *rule) judgeNewest(newest value.Value) {
	r.judgeTime(r.fresh.timeOf(r.fresh.text(newest), time.UTC))
}

func (r *rule) judgeTime(newest time.Time, found bool) {
	if !found {
		r.decide(false, 0, i18n.New("No row has a time there."))
		return
	}
	age := max(0, r.fresh.asOf.Sub(newest))
	r.decide(age <= r.fresh.within, int64(age/time.Second), i18n.New("The newest time is %s old.", spec.Duration(age.Round(time.Minute))))
}
