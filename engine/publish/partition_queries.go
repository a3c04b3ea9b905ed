package publish

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// partitionsPerQuery keeps a query's list of partitions within what MaxCompute advises.
const partitionsPerQuery = 1000

// NameOf names a partition by its values alone, such as 20240310. An unpartitioned table is the one with an empty name.
func NameOf(partition spec.Partition) string {
	return plan.JoinEach(partition, "/", func(level spec.Level) string { return level.Value })
}

// StampOf returns the creation time, modification time and size of an unpartitioned table.
func StampOf(table plan.TargetTable) rowindex.Stamp {
	return stamp(table, table.Created, table.Modified, table.Bytes)
}

func stamp(table plan.TargetTable, created, modified time.Time, bytes int64) rowindex.Stamp {
	// The service compacts a Delta table by itself, which changes its size and none of its rows.
	if table.IsDelta() {
		bytes = 0
	}
	return rowindex.Stamp{Created: created.Unix(), Modified: modified.Unix(), Bytes: bytes}
}

// Stamps returns each partition's creation time, modification time and size, which show whether it was written. It costs no SQL.
func (t *Target) Stamps(ctx context.Context, table plan.TargetTable) (map[string]rowindex.Stamp, error) {
	if len(table.PartitionColumns) == 0 {
		now, err := t.Metadata.Table(ctx, t.Name)
		return map[string]rowindex.Stamp{"": StampOf(now)}, err
	}
	listed, err := t.Metadata.Partitions(ctx, t.Name)
	stamps := make(map[string]rowindex.Stamp, len(listed))
	for _, info := range listed {
		if name := NameOf(info.Partition); t.SolePartition == "" || name == t.SolePartition {
			stamps[name] = stamp(table, info.Created, info.Modified, info.Bytes)
		}
	}
	return stamps, err
}

// CheckUnwritten fails if the target has been written since some stamps were taken.
func (t *Target) CheckUnwritten(ctx context.Context, table plan.TargetTable, since map[string]rowindex.Stamp) error {
	stamps, err := t.Stamps(ctx, table)
	if err == nil && !maps.Equal(stamps, since) {
		return fault.New(fault.Transient, "Something else wrote to %s during the run, so nothing was written.", t.Name).WithFix("Run the job again.")
	}
	return err
}

// Download calls each with the given columns of every row in the named partitions, and the row's partition. It reads many
// partitions through one query result, since MaxCompute allows a table only 200 download sessions in 5 minutes.
func (t *Target) Download(
	ctx context.Context, p *plan.Plan, columns []plan.TargetColumn, names []string, each func([]value.Value, []byte) error,
) error {
	sole := []byte(t.SolePartition)
	for chunk := range slices.Chunk(names, partitionsPerQuery) {
		sql := plan.SelectRows(t.Name, plan.ColumnNames(columns), p.Partition)
		if p.ByTime() {
			sql = selectPresent(p.Target, plan.ColumnNames(columns), chunk) + ";"
		}
		id, err := t.Select(ctx, maxcompute.Statement{SQL: sql})
		if err == nil {
			err = t.work(ctx)
		}
		if err != nil {
			return err
		}
		result, err := t.Results.Open(ctx, id)
		if err == nil {
			err = result.CheckExact(t.Name, columns)
		}
		if err != nil {
			return err
		}
		err = result.Read(ctx, 0, result.Rows, func(row []value.Value) error {
			if p.ByTime() {
				return each(row, row[len(columns)].Bytes)
			}
			return each(row, sole)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// RowsIn counts the rows of the table, or of one partition, which need not exist. It uses SQL only if the project refuses a Tunnel
// download session.
func (t *Target) RowsIn(ctx context.Context, partition spec.Partition) (int64, error) {
	if rows, ok := t.Tunnel.CountRows(ctx, t.Name, partition); ok {
		return rows, nil
	}
	if len(partition) > 0 {
		if exists, err := t.Metadata.HasPartition(ctx, t.Name, partition); err != nil || !exists {
			return 0, err
		}
	}
	counts, err := t.counts(ctx, plan.CountRows(t.Name, partition))
	return counts[""], err
}

// RowsWithValues counts the rows of a partition, or with nil of the whole table, in which any of some columns is not NULL.
func (t *Target) RowsWithValues(ctx context.Context, partition spec.Partition, columns []string) (int64, error) {
	id, err := t.Select(ctx, maxcompute.Statement{SQL: plan.CountValues(t.Name, partition, columns), FullScan: true})
	if err != nil {
		return 0, err
	}
	counts, err := t.readCounts(ctx, id)
	return counts[""], err
}

// IsEmpty reports whether the table has no partition or, if it is not partitioned, no row.
func (t *Target) IsEmpty(ctx context.Context, table plan.TargetTable) (bool, error) {
	if len(table.PartitionColumns) == 0 {
		rows, err := t.RowsIn(ctx, nil)
		return rows == 0, err
	}
	listed, err := t.Metadata.Partitions(ctx, t.Name)
	return !slices.ContainsFunc(listed, func(info maxcompute.PartitionInfo) bool { return info.Rows != 0 || info.Bytes != 0 }), err
}

// CountPartitions counts the rows in each of the named partitions of a table that is laid out by time.
func (t *Target) CountPartitions(ctx context.Context, table plan.TargetTable, names []string) (map[string]int64, error) {
	all := map[string]int64{}
	for chunk := range slices.Chunk(names, partitionsPerQuery) {
		counts, err := t.counts(ctx, countPresent(table, chunk)+";")
		if err != nil {
			return nil, err
		}
		maps.Copy(all, counts)
	}
	return all, nil
}

func (t *Target) counts(ctx context.Context, sql string) (map[string]int64, error) {
	id, err := t.Select(ctx, maxcompute.Statement{SQL: sql})
	if err != nil {
		return nil, err
	}
	return t.readCounts(ctx, id)
}

// readCounts reads a query result in which each row is a count, or a name and a count. It uses the instance's summary, which does
// not count against the project's download limits.
func (t *Target) readCounts(ctx context.Context, instanceID string) (map[string]int64, error) {
	rows, err := t.Results.ReadSummary(ctx, instanceID)
	counts := map[string]int64{}
	for _, row := range rows {
		name, cell := strings.Join(row[:len(row)-1], ""), row[len(row)-1]
		if counts[name], err = strconv.ParseInt(cell, 10, 64); err != nil {
			return nil, fault.New(fault.Internal, "MaxCompute answered a count with something else: %s", row)
		}
	}
	return counts, err
}
