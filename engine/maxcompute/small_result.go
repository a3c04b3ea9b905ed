package maxcompute

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/value"
)

// ReadSummary returns a small result of names and numbers as text, with "" for NULL. Below 10,000 rows it takes one request, and
// does not use any of the project's 200 result downloads in 5 minutes.
func (c *Client) ReadSummary(ctx context.Context, instanceID string) (rows [][]string, err error) {
	d, err := c.openPlainResult(ctx, instanceID)
	if err != nil {
		return nil, err
	}
	if d.CutOff {
		if d, err = c.openWholeResult(ctx, instanceID); err != nil {
			return nil, err
		}
	}
	err = d.Read(ctx, 0, d.Rows, func(row []value.Value) error {
		cells := make([]string, len(row))
		for i, cell := range row {
			if !cell.Null {
				cells[i] = string(d.Columns[i].Type.Append(nil, cell, time.UTC))
			}
		}
		rows = append(rows, cells)
		return nil
	})
	return rows, err
}
