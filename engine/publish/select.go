package publish

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault/retry"
)

// maxHeadCells bounds the rows that Head returns of a wide result.
const maxHeadCells = 1000

// Select runs a query to its end, and returns its instance.
func (t *Target) Select(ctx context.Context, statement maxcompute.Statement) (id string, err error) {
	statement.Repeatable = true
	err = retry.Step(ctx, t.RetryDelay, t.Log.Warn, func() error {
		return t.await(ctx, func() error {
			if id, err = t.Start(ctx, statement); err != nil {
				return err
			}
			return t.SQL.Wait(ctx, id)
		})
	})
	return id, err
}

// Head returns the first rows of an instance's result, with times as they read in a zone.
func (t *Target) Head(ctx context.Context, instanceID string, most int64, zone *time.Location) (*report.Rows, error) {
	result, err := t.Results.Open(ctx, instanceID)
	if err != nil {
		return nil, err
	}
	head := &report.Rows{Columns: plan.ColumnNames(result.Columns), Rows: [][]*string{}, Total: result.Rows, AtLeast: result.CutOff}
	most = min(most, max(1, maxHeadCells/int64(max(1, len(result.Columns)))))
	return head, result.Read(ctx, 0, most, func(row []value.Value) error {
		cells := make([]*string, len(row))
		for i, cell := range row {
			cells[i] = report.Cell(result.Columns[i].Type, cell, zone)
		}
		head.Rows = append(head.Rows, cells)
		return nil
	})
}
