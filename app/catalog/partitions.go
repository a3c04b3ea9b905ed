package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func (s Tables) liveShape(ctx context.Context, table models.CatalogTable) (shape plan.TargetTable, err error) {
	err = s.app.AskProject(ctx, *table.Connection, func(ctx context.Context, client *maxcompute.Client) error {
		shape, err = client.Metadata.Table(ctx, table.Name)
		return err
	})
	return shape, err
}

// Definition returns the DDL that would recreate a table. For a table that MaxCompute no longer has, it uses the last details
// that were fetched.
func (s Tables) Definition(ctx context.Context, name string) (string, error) {
	table, err := s.table(ctx, models.Viewer, name)
	if err != nil {
		return "", err
	}
	if table.GoneAt != nil && table.DescribedAt != nil {
		detail, err := s.Get(ctx, name)
		return plan.Definition(detail.Shape), err
	}
	shape, err := s.liveShape(ctx, table)
	if err != nil {
		return "", err
	}
	return plan.Definition(shape), nil
}

// Partition is a partition's metadata in MaxCompute.
type Partition struct {
	Name string `json:"name"`
	// Rows is -1 if MaxCompute has not counted the partition's rows.
	Rows       int64     `json:"rows"`
	Bytes      int64     `json:"bytes"`
	ModifiedAt time.Time `json:"modified_at,omitzero"`
}

// DayTotal sums the partitions of one date.
type DayTotal struct {
	Date       string `json:"date"`
	Partitions int    `json:"partitions"`
	// Rows is -1 if MaxCompute has not counted the rows of any one of the partitions.
	Rows  int64 `json:"rows"`
	Bytes int64 `json:"bytes"`
}

// Partitions is a page of a table's partitions, in descending order of their values.
type Partitions struct {
	app.Page[Partition]
	// Days has one entry for each of the last 90 dates in the table's range of dated partitions, including dates that have no
	// partition.
	Days []DayTotal `json:"days"`
}

// compareValues compares two partition values as numbers if both are integers, and otherwise as text.
func compareValues(a, b string) int {
	x, errA := strconv.ParseInt(a, 10, 64)
	y, errB := strconv.ParseInt(b, 10, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(x, y)
	}
	return strings.Compare(a, b)
}

// partitionsOf asks MaxCompute for a table's partitions, and sorts them by value.
func (s Tables) partitionsOf(
	ctx context.Context, table models.CatalogTable, shape plan.TargetTable,
) (all []maxcompute.PartitionInfo, err error) {
	if len(shape.PartitionColumns) == 0 || shape.View {
		return nil, nil
	}
	err = s.app.AskProject(ctx, *table.Connection, func(ctx context.Context, client *maxcompute.Client) error {
		all, err = client.Metadata.Partitions(ctx, table.Name)
		return err
	})
	slices.SortFunc(all, func(a, b maxcompute.PartitionInfo) int {
		return slices.CompareFunc(a.Partition, b.Partition, func(a, b spec.Level) int { return compareValues(a.Value, b.Value) })
	})
	return all, err
}

// Partitions asks MaxCompute for a table's partitions, and returns a page of those whose name contains the search text.
func (s Tables) Partitions(ctx context.Context, name string, q app.Query) (Partitions, error) {
	table, err := s.table(ctx, models.Viewer, name)
	if err != nil {
		return Partitions{}, err
	}
	shape, err := s.liveShape(ctx, table)
	if err != nil {
		return Partitions{}, err
	}
	all, err := s.partitionsOf(ctx, table, shape)
	var found []Partition
	for _, info := range slices.Backward(all) {
		if name := info.Partition.String(); strings.Contains(name, strings.TrimSpace(q.Search)) {
			found = append(found, Partition{Name: name, Rows: info.Rows, Bytes: info.Bytes, ModifiedAt: info.Modified})
		}
	}
	return Partitions{Page: app.PageOf(found, q), Days: dayTotals(all, s.app.Now().In(table.Connection.Spec.Zone()))}, err
}

// dateOf returns the date in the first partition level that begins with one, such as 20240310, 2024-03-10 or the hour 2024031023.
func dateOf(partition spec.Partition) (time.Time, bool) {
	for _, level := range partition {
		digits := strings.ReplaceAll(level.Value, "-", "")
		if day, err := time.Parse("20060102", digits[:min(8, len(digits))]); err == nil {
			return day, true
		}
	}
	return time.Time{}, false
}

// dayTotals sums partitions by date. If the table has a partition within the last 30 days, the list continues to yesterday, so
// that a missing yesterday shows as a gap.
func dayTotals(partitions []maxcompute.PartitionInfo, now time.Time) (days []DayTotal) {
	const shownDays, lately = 90, 30
	totals := map[time.Time]DayTotal{}
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	for _, info := range partitions {
		if day, ok := dateOf(info.Partition); ok && day.Before(today.AddDate(0, 0, lately)) {
			totals[day] = totals[day].with(info)
		}
	}
	dates := slices.SortedFunc(maps.Keys(totals), time.Time.Compare)
	if len(dates) == 0 {
		return nil
	}
	first, last := dates[0], dates[len(dates)-1]
	if last.Before(today) && last.After(today.AddDate(0, 0, -lately)) {
		last = today.AddDate(0, 0, -1)
	}
	for day := last.AddDate(0, 0, 1-shownDays); !day.After(last); day = day.AddDate(0, 0, 1) {
		if total := totals[day]; !day.Before(first) {
			total.Date = day.Format(time.DateOnly)
			days = append(days, total)
		}
	}
	return days
}

func (d DayTotal) with(info maxcompute.PartitionInfo) DayTotal {
	sum := DayTotal{Partitions: d.Partitions + 1, Rows: d.Rows + info.Rows, Bytes: d.Bytes + info.Bytes}
	if d.Rows < 0 || info.Rows < 0 {
		sum.Rows = -1
	}
	return sum
}
