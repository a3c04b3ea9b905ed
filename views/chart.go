package views

import (
	"context"
	"math"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/i18n"
)

// chart is an SVG bar chart. Horizontal positions are percentages and vertical positions are pixels, so the chart fits any width
// without shrinking its text.
type chart struct {
	title string
	// summary describes the chart for screen readers.
	summary string
	bars    []bar
	write   func(int64) string
	top     int64
}

type bar struct {
	// label goes on the axis, and description shows on hover.
	label, description string
	value              int64
	drawn, unusual     bool
}

const (
	chartTop    = 20
	chartFloor  = 140
	chartLabels = 4
)

func countChart(title string) chart { return chart{title: title, write: i18n.Count} }

// spanChart returns an empty chart whose values are durations in milliseconds.
func spanChart(ctx context.Context, title string) chart {
	return chart{title: title, write: func(millis int64) string { return Say(ctx, Span(time.Duration(millis)*time.Millisecond)) }}
}

// scaled sets the top of the chart's axis to a round number. It rounds in the largest of units that the highest bar exceeds, so a
// chart of durations ends at whole minutes or hours.
func (c chart) scaled(units ...int64) chart {
	unit := int64(1)
	for _, larger := range units {
		if c.largest() > larger {
			unit = larger
		}
	}
	c.top = unit * roundUp((c.largest()+unit-1)/unit)
	return c
}

var spanUnits = []int64{time.Minute.Milliseconds(), time.Hour.Milliseconds()}

func rowsChart(ctx context.Context, days []overview.DayVolume) chart {
	return countChart(T(ctx, "Rows written")).
		ofDays(ctx, days, true, func(day overview.DayVolume) int64 { return day.RowsWritten }).scaled()
}

func timeChart(ctx context.Context, title string, days []overview.DayVolume) chart {
	return spanChart(ctx, title).ofDays(ctx, days, false, func(day overview.DayVolume) int64 { return day.Millis }).scaled(spanUnits...)
}

// ofDays adds a bar for each day. If marks is true, unusual days are highlighted.
func (c chart) ofDays(ctx context.Context, days []overview.DayVolume, marks bool, value func(overview.DayVolume) int64) chart {
	for _, day := range days {
		b := bar{label: monthAndDay(day.Date), value: value(day), drawn: day.Loaded, unusual: marks && day.Unusual}
		b.description = joined(Day(day.Date), c.write(b.value))
		switch {
		case !b.drawn:
			b.description = joined(Day(day.Date), T(ctx, "Nothing was loaded"))
		case b.unusual:
			b.description = joined(b.description, T(ctx, "Unusual: about %d is usual.", day.Usual))
		}
		c.bars = append(c.bars, b)
	}
	c.summary = T(ctx, "%s for each of %d days, at most %s. The last: %s", c.title,
		len(days), c.write(c.largest()), c.bars[len(days)-1].description)
	return c
}

func lagChart(ctx context.Context, title string, points []app.StreamPoint, zone *time.Location) chart {
	return spanChart(ctx, title).ofPoints(ctx, points, zone, func(p app.StreamPoint) int64 { return p.LagSeconds * 1000 }).
		scaled(spanUnits...)
}

func loadedChart(ctx context.Context, points []app.StreamPoint, zone *time.Location) chart {
	return countChart(T(ctx, "Changes loaded")).ofPoints(ctx, points, zone, func(p app.StreamPoint) int64 { return p.Loaded }).scaled()
}

func (c chart) ofPoints(ctx context.Context, points []app.StreamPoint, zone *time.Location, value func(app.StreamPoint) int64) chart {
	for _, point := range points {
		b := bar{label: point.From.In(zone).Format("15:04"), value: value(point), drawn: value(point) > 0}
		b.description = b.label
		if point.Sampled {
			b.description = joined(b.label, c.write(b.value))
		}
		c.bars = append(c.bars, b)
	}
	c.summary = T(ctx, "%s since %s, at most %s.", c.title, c.bars[0].label, c.write(c.largest()))
	return c
}

func (c chart) largest() (largest int64) {
	for _, b := range c.bars {
		largest = max(largest, b.value)
	}
	return largest
}

// roundUp returns a round, even number that is at least n.
func roundUp(n int64) int64 {
	step := max(2, int64(math.Pow(10, math.Floor(math.Log10(float64(max(n, 1)))))))
	return max(step, (n+step-1)/step*step)
}

// at returns the horizontal position, as a percentage, that is the fraction into of the way through a bar's slot.
func (c chart) at(slot int, into float64) string {
	return percent((float64(slot) + into) / float64(len(c.bars)))
}

func (c chart) height(value int64) int {
	return max(2, int(float64(value)/float64(c.top)*(chartFloor-chartTop)))
}

// labelled reports whether a bar gets a label on the axis. A few evenly spaced bars do, away from both edges.
func (c chart) labelled(slot int) bool {
	gap := max(1, (len(c.bars)+chartLabels-1)/chartLabels)
	return (len(c.bars)-1-slot)%gap == gap/3 && slot >= gap/3
}
