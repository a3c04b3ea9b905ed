package maxcompute

import (
	"context"
	"net/http"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// Results reads what queries have returned.
type Results struct {
	api       *api
	instances Instances
	tunnel    Tunnel
}

// Open starts a download of a successful instance's result. If the project forbids Tunnel downloads, it falls back to the
// first 10,000 rows as CSV, in which every column that is not a number or boolean is STRING.
func (r Results) Open(ctx context.Context, instanceID string) (*Download, error) {
	d, err := r.openByTunnel(ctx, instanceID)
	if fault.Is(err, fault.Permission) || refusalOf(err).is("InstanceTypeNotSupported", "InvalidArgument", "InvalidProjectTable") {
		return r.openPlain(ctx, instanceID)
	}
	return d, err
}

// Read calls each for every row of an instance's result. A row is valid only during the call. A truncated result is an
// error.
func (r Results) Read(ctx context.Context, instanceID string, each func(row []value.Value) error) ([]plan.TargetColumn, error) {
	d, err := r.openWhole(ctx, instanceID)
	if err != nil {
		return nil, err
	}
	return d.Columns, d.Read(ctx, 0, d.Rows, each)
}

func (r Results) openWhole(ctx context.Context, instanceID string) (*Download, error) {
	d, err := r.Open(ctx, instanceID)
	if err != nil {
		return nil, err
	}
	return d, d.CheckWhole()
}

func (r Results) openByTunnel(ctx context.Context, instanceID string) (*Download, error) {
	result := request{method: http.MethodGet, tunnel: true, path: r.api.projectPath("instances", instanceID), query: query()}
	return r.tunnel.openDownload(ctx, result, r.api.call)
}

// ReadSummary returns a small result of names and numbers as text, with "" for NULL. Below 10,000 rows it takes one request, and
// does not use any of the project's 200 result downloads in 5 minutes.
func (r Results) ReadSummary(ctx context.Context, instanceID string) (rows [][]string, err error) {
	d, err := r.openPlain(ctx, instanceID)
	if err != nil {
		return nil, err
	}
	if d.CutOff {
		if d, err = r.openWhole(ctx, instanceID); err != nil {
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
