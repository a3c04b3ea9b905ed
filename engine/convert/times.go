package convert

import (
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// MaxCompute's times lie in the years 0001 to 9999.
const (
	firstSecond = -62_135_596_800
	lastSecond  = 253_402_300_799
)

func (c *Converter) toTime(field plan.Field) cellFunc {
	column := field.Source
	if column.Kind == plan.Text && field.Unit == "" {
		column.Kind = plan.WallClock
	}
	times := plan.NewTimeField(column, field.Unit, c.plan.Zone)
	target, fromInstant := field.Target.Type.Kind, times.IsInstant()
	toInstant := target == value.DateTime || target == value.Timestamp
	return func(cell any, out *value.Value) misfit {
		seconds, nanos, ok := times.Parse(cell)
		// A unix time of 0 is how applications write "never".
		if !ok || (seconds == 0 && nanos == 0 && field.Unit.PerSecond() > 0) {
			return c.noTime(field, cell, out)
		}
		if fromInstant && !toInstant {
			seconds = c.clock.Wall(seconds)
		} else if toInstant && !fromInstant {
			var skipped bool
			if seconds, skipped = c.clock.Instant(seconds); skipped {
				c.SkippedHours++
			}
		}
		return storeTime(target, seconds, nanos, out)
	}
}

func storeTime(target value.Kind, seconds int64, nanos int32, out *value.Value) misfit {
	switch {
	case seconds < firstSecond || seconds > lastSecond:
		return outOfRange
	case target == value.Date && (seconds%86400 != 0 || nanos != 0), target == value.DateTime && nanos%1e6 != 0:
		return losesDigits
	case target == value.Date:
		out.Int = seconds / 86400
	case target == value.DateTime:
		out.Int = seconds*1000 + int64(nanos/1e6)
	default:
		out.Int, out.Nanos = seconds, nanos
	}
	return fits
}

// noTime handles a cell that does not hold a valid time. A zero date follows the job's zero_dates rule, and other text is
// rejected.
func (c *Converter) noTime(field plan.Field, cell any, out *value.Value) misfit {
	text, _ := cell.([]byte)
	_, _, looksLikeDate, _ := value.ParseWall(text)
	switch {
	case !looksLikeDate && (field.Unit == "" || !plan.IsBlank(cell)):
		return wrongForm
	case c.plan.Job.Source.ZeroDates != spec.ZeroDatesNull:
		return zeroDate
	}
	c.ZeroDates++
	out.Null = true
	return fits
}
