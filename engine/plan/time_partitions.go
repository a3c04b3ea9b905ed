package plan

import (
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// StrayPartition is the partition for rows whose creation time is NULL or implausible. Its name sorts first, so that MAX_PT never
// selects it.
const StrayPartition = "00000000"

var periodLayouts = map[spec.Period]string{spec.Minute: "200601021504", spec.Hour: "2006010215", spec.Day: "20060102", spec.Month: "200601"}

// PartitionName returns the partition, such as 20240310, for a wall-clock time (local time, counted in seconds as if it were UTC).
func PartitionName(period spec.Period, wall int64) string {
	return time.Unix(wall, 0).UTC().Format(periodLayouts[period])
}

// PeriodStart returns the start of the period that holds a wall-clock time.
func PeriodStart(period spec.Period, wall int64) int64 {
	start, _, _ := PeriodOf(period, PartitionName(period, wall))
	return start
}

// PeriodOf returns the start and end of a time partition such as 20240310, as wall-clock seconds. ok is false if name is not a date
// in the period's format.
func PeriodOf(period spec.Period, name string) (start, end int64, ok bool) {
	at, err := time.Parse(periodLayouts[period], name)
	next := at.AddDate(0, 0, 1)
	switch period {
	case spec.Minute:
		next = at.Add(time.Minute)
	case spec.Hour:
		next = at.Add(time.Hour)
	case spec.Month:
		next = at.AddDate(0, 1, 0)
	}
	return at.Unix(), next.Unix(), err == nil
}

// Partitioner converts row times to partition names, with a cache so that it does not allocate for each row. It is not safe for
// concurrent use.
type Partitioner struct {
	period spec.Period
	names  map[int64][]byte
	// last caches the previous result, because rows in key order usually fall into the same partition as the row before.
	last       []byte
	lastBucket int64
}

// NewPartitioner makes a Partitioner.
func NewPartitioner(period spec.Period) Partitioner {
	return Partitioner{period: period, names: map[int64][]byte{}}
}

// Name returns the partition name for a wall-clock time. The result is shared, so the caller must not modify it.
func (p *Partitioner) Name(wall int64) []byte {
	bucket := (wall - firstWall + 86400) / 86400
	switch p.period {
	case spec.Minute:
		bucket = (wall - firstWall + 86400) / 60
	case spec.Hour:
		bucket = (wall - firstWall + 86400) / 3600
	}
	if p.last != nil && bucket == p.lastBucket {
		return p.last
	}
	name, ok := p.names[bucket]
	if !ok {
		name = []byte(PartitionName(p.period, wall))
		p.names[bucket] = name
	}
	p.last, p.lastBucket = name, bucket
	return name
}

// Window is a half-open range of creation times on the wall clock. A zero From reaches back through all history,
// and a zero To has no end.
type Window struct {
	From int64 `json:"from,omitempty"`
	To   int64 `json:"to,omitempty"`
	// NoStrays leaves out the rows with no usable creation time.
	NoStrays bool `json:"no_strays,omitempty"`
}

// Holds reports whether a wall-clock time is in the window.
func (w Window) Holds(wall int64) bool {
	return (w.From == 0 || wall >= w.From) && (w.To == 0 || wall < w.To)
}

// Spans returns the ranges of the creation time column to query for the window. They may match a few rows outside it. nil means all
// rows.
func (w Window) Spans(created TimeField, now time.Time) []Span {
	if w == (Window{}) {
		return nil
	}
	to := w.To
	if to == 0 {
		to = pastLast
	}
	spans := []Span{created.Between(w.From, to)}
	if w.NoStrays {
		return spans
	}
	spans = append(spans, created.Strays()...)
	if created.layout == "" && created.Column.Kind != Text {
		return spans
	}
	// In a text or formatted column, a malformed time can sort anywhere. So an open window reads everything, and any other window
	// also reads the values that sort after the present, which no window would otherwise cover.
	if w.From == 0 {
		return nil
	}
	return append(spans, created.Since(now))
}

// OwnPeriod returns the creation times that one run of a window job covers. That is normally its business date. With hourly
// partitions, a scheduled run covers the previous hour, and a manual run covers from the start of the business date to the current
// hour.
func OwnPeriod(period spec.Period, scheduledAt time.Time, scheduled bool) Window {
	clock := value.Clock{Zone: scheduledAt.Location()}
	wall := clock.Wall(scheduledAt.Unix())
	midnight := PeriodStart(spec.Day, wall)
	if period != spec.Hour {
		return Window{From: midnight - 86400, To: midnight}
	}
	hour := PeriodStart(spec.Hour, wall)
	if scheduled {
		return Window{From: hour - 3600, To: hour}
	}
	return Window{From: midnight - 86400, To: hour}
}

// Reaches reports whether the window overlaps a time partition. A partition whose name is not a date counts as overlapping unless
// NoStrays is set.
func (w Window) Reaches(period spec.Period, name string) bool {
	start, end, isPeriod := PeriodOf(period, name)
	if !isPeriod {
		return !w.NoStrays
	}
	return (w.From == 0 || end > w.From) && (w.To == 0 || start < w.To)
}

// maxSpans limits the time ranges in one source query. If more are needed, a single range from the first to the last is used.
const maxSpans = 50

// SpansOf returns the ranges of the creation time column to query for the rows of some partitions. names must be sorted.
func SpansOf(period spec.Period, names []string, created TimeField, now time.Time) (spans []Span) {
	var windows []Window
	for _, name := range names {
		start, end, isPeriod := PeriodOf(period, name)
		if last := len(windows) - 1; isPeriod && last >= 0 && windows[last].To == start {
			windows[last].To = end
		} else if isPeriod {
			windows = append(windows, Window{From: start, To: end, NoStrays: true})
		}
	}
	if len(windows) > maxSpans {
		windows = []Window{{From: windows[0].From, To: windows[len(windows)-1].To, NoStrays: true}}
	}
	if slices.Contains(names, StrayPartition) {
		if len(windows) == 0 {
			windows = []Window{{From: pastLast - 1, To: pastLast}}
		}
		windows[0].NoStrays = false
	}
	for _, window := range windows {
		spans = append(spans, window.Spans(created, now)...)
	}
	return spans
}
