package views

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/sheet"
)

// expires reports whether a lifecycle is short enough to deserve a warning: under ten years.
func expires(shape plan.TargetTable) bool { return shape.Lifecycle > 0 && shape.Lifecycle < 3650 }

func keepForeverSQL(shape plan.TargetTable) string {
	return fmt.Sprintf("ALTER TABLE %s SET LIFECYCLE %d;", plan.Name(shape.Name), spec.KeepForever)
}

func lifecycleName(ctx context.Context, days int) string {
	if days == 0 || days >= spec.KeepForever {
		return T(ctx, "Kept for good")
	}
	return T(ctx, "%d {day|days}", days)
}

// FirstLevels returns the values of partitions' first level, each once.
func FirstLevels(partitions []catalog.Partition) (values []string) {
	for _, partition := range partitions {
		level, _, _ := strings.Cut(partition.Name, ",")
		_, value, _ := strings.Cut(level, "=")
		values = append(values, value)
	}
	return slices.Compact(values)
}

func downloadHint(ctx context.Context, table catalog.TableDetail) string {
	if len(table.Shape.PartitionColumns) == 0 {
		return T(ctx, "Every row is included, and times are in %s.", table.TimeZone)
	}
	return T(ctx, "Only the partitions in this range are included. Empty both fields for the whole table. Times are in %s.", table.TimeZone)
}

func formatOptions(ctx context.Context) []Option {
	return []Option{
		{string(sheet.XLSX), "Excel (.xlsx)", T(ctx, "Best for Excel: every value stays as it is.")},
		{string(sheet.CSV), "CSV", T(ctx, "Safe in a spreadsheet: text that could run as a formula, such as +86…, gets an apostrophe before it.")},
		{string(sheet.ExcelCSV), T(ctx, "CSV for Excel"), T(ctx, "A tab after long numbers and codes keeps Excel from changing them.")},
		{string(sheet.ExactCSV), T(ctx, "Exact CSV"), T(ctx, "For programs: no value is changed. Do not open it in a spreadsheet, which may run its text as formulas.")},
	}
}

func rowCount(rows int64) string {
	if rows < 0 {
		return "–"
	}
	return i18n.Count(rows)
}

// dayChart shows rows, or bytes where MaxCompute has not counted some day's rows.
type dayChart struct {
	days    []catalog.DayTotal
	inBytes bool
	most    int64
	// gaps lists the ranges of consecutive days that have no partition, each as its first and last date.
	gaps    [][2]string
	missing int
}

func chartOf(days []catalog.DayTotal) dayChart {
	chart := dayChart{days: days, inBytes: slices.ContainsFunc(days, func(day catalog.DayTotal) bool { return day.Rows < 0 })}
	for i, day := range days {
		chart.most = max(chart.most, chart.size(day))
		if day.Partitions > 0 {
			continue
		}
		chart.missing++
		if i == 0 || days[i-1].Partitions > 0 {
			chart.gaps = append(chart.gaps, [2]string{day.Date})
		}
		chart.gaps[len(chart.gaps)-1][1] = day.Date
	}
	return chart
}

func (c dayChart) size(day catalog.DayTotal) int64 {
	if c.inBytes {
		return day.Bytes
	}
	return day.Rows
}

// height returns a day's bar height, from 1 to 100. An empty partition still gets a bar, to tell it from a missing partition.
func (c dayChart) height(day catalog.DayTotal) float64 {
	return max(100*float64(c.size(day))/float64(max(c.most, 1)), 1)
}

func (c dayChart) amount(ctx context.Context, size int64) string {
	if c.inBytes {
		return Bytes(size)
	}
	return T(ctx, "%d {row|rows}", size)
}

func (c dayChart) gapNames() string {
	names := make([]string, len(c.gaps))
	for i, gap := range c.gaps {
		names[i] = strings.Join(slices.Compact(gap[:]), " – ")
	}
	return strings.Join(names, ", ")
}
