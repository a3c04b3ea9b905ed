package publish

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// Edits maps a column's name to a function that rewrites its values, as a mask does. The function is not called for NULL, and its
// result is valid until its next call.
type Edits map[string]func(value.Value) (text []byte, changed bool)

// partitionGroups divides a table among statements. An unpartitioned table is one group with no partitions.
func (r Rebuild) partitionGroups(ctx context.Context) ([][]spec.Partition, error) {
	if len(r.Old.PartitionColumns) == 0 {
		return [][]spec.Partition{nil}, nil
	}
	listed, err := r.Target.Metadata.Partitions(ctx, r.Old.Name)
	var partitions []spec.Partition
	for _, info := range listed {
		partitions = append(partitions, info.Partition)
	}
	return slices.Collect(slices.Chunk(partitions, partitionsPerCopy)), err
}

func (r Rebuild) openRows(ctx context.Context, columns []plan.TargetColumn, group []spec.Partition) (*maxcompute.Download, error) {
	id, err := r.Target.Select(ctx, maxcompute.Statement{SQL: plan.SelectRows(r.Old.Name, plan.ColumnNames(columns), group...)})
	if err != nil {
		return nil, err
	}
	result, err := r.Target.Results.Open(ctx, id)
	if err != nil {
		return nil, err
	}
	return result, result.CheckExact(r.Old.Name, columns)
}

var errChanged = errors.New("a value has changed")

// WouldChange reports whether the edits change any value of some text columns.
func (r Rebuild) WouldChange(ctx context.Context, names []string) (bool, error) {
	columns := slices.DeleteFunc(slices.Clone(r.Old.Columns), func(column plan.TargetColumn) bool {
		return !slices.Contains(names, column.Name)
	})
	groups, err := r.partitionGroups(ctx)
	if err != nil {
		return false, err
	}
	for _, group := range groups {
		rows, err := r.openRows(ctx, columns, group)
		if err != nil {
			return false, err
		}
		err = rows.Read(ctx, 0, rows.Rows, func(row []value.Value) error {
			for i, column := range columns {
				if text, changed := r.Edits[column.Name](row[i]); changed && !bytes.Equal(text, row[i].Bytes) {
					return errChanged
				}
			}
			return nil
		})
		if errors.Is(err, errChanged) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}

// editedShape describes a staging table for a table's edited rows, in which their partitions are ordinary columns.
func editedShape(from, to plan.TargetTable, edits Edits) plan.TargetTable {
	edited := plan.TargetTable{Name: scratchName(from.Name), Comment: "MaxSync's staging table for " + from.Name, Lifecycle: plan.StageDays}
	for _, column := range slices.Concat(from.Columns, from.PartitionColumns) {
		if edits[column.Name] != nil {
			column = to.Columns[to.ColumnIndex(column.Name)]
		}
		edited.Columns = append(edited.Columns, plan.TargetColumn{Name: column.Name, Type: column.Type})
	}
	return edited
}

// stageEdited downloads some partitions, and uploads their edited rows in place of what a staging table holds.
func (r Rebuild) stageEdited(ctx context.Context, edited plan.TargetTable, group []spec.Partition) error {
	columns := slices.Concat(r.Old.Columns, r.Old.PartitionColumns)
	rows, err := r.openRows(ctx, columns, group)
	if err != nil || rows.Rows == 0 {
		return err // the rows that are staged are of other partitions
	}
	upload, err := r.Target.OpenUpload(ctx, maxcompute.Destination{Table: edited.Name, Overwrite: true}, edited.Columns)
	if err != nil {
		return err
	}
	defer upload.Close()
	writer, out := upload.NewWriter(), make([]value.Value, len(columns))
	err = rows.Read(ctx, 0, rows.Rows, func(row []value.Value) error {
		for i, column := range columns {
			if out[i] = row[i]; !row[i].Null && r.Edits[column.Name] != nil {
				text, _ := r.Edits[column.Name](row[i])
				out[i] = value.Value{Bytes: text}
			}
		}
		return writer.Write(out)
	})
	if err = cmp.Or(err, writer.Close()); err != nil {
		return err
	}
	if _, err := upload.Finish(ctx); err != nil {
		return err
	}
	return upload.Commit(ctx)
}
