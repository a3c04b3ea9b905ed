package maxcompute

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

// Download is a snapshot of a table, a partition or a query's result, with its rows in a fixed order. It is safe for concurrent
// use, and needs no closing.
type Download struct {
	Columns []plan.TargetColumn
	Rows    int64
	// CutOff is set if the result may have more rows than the project lets anyone download.
	CutOff bool

	api *api
	// read is the request for rows, without their range. It is unset if the rows are already in memory, in held.
	read request
	held [][]value.Value
}

// OpenTable starts a download of a table or one partition, with the named columns in that order, or with all. Partition columns
// are never included. The service allows 200 downloads of a table in 5 minutes.
func (t Tunnel) OpenTable(ctx context.Context, table string, partition spec.Partition, columns ...string) (*Download, error) {
	d, err := t.openDownload(ctx, t.request(http.MethodGet, table, partition), t.api.call, asynchronously...)
	if err != nil || len(columns) == 0 {
		return d, err
	}
	all := plan.TargetTable{Columns: d.Columns}
	d.Columns = nil
	var names []string
	for _, name := range columns {
		i := all.ColumnIndex(name)
		if i < 0 {
			return nil, fault.New(fault.Invalid, "MaxCompute table %s has no column %s.", table, name)
		}
		d.Columns, names = append(d.Columns, all.Columns[i]), append(names, all.Columns[i].Name)
	}
	d.read.query.Set("columns", strings.Join(names, ","))
	return d, nil
}

// CountRows counts the rows of a table or partition without SQL, by opening a download and reading nothing. It tries only once,
// and ok is false on any error.
func (t Tunnel) CountRows(ctx context.Context, table string, partition spec.Partition) (rows int64, ok bool) {
	d, err := t.openDownload(ctx, t.request(http.MethodGet, table, partition), t.api.callOnce, asynchronously...)
	if err != nil {
		return 0, false
	}
	return d.Rows, true
}

// CheckWhole refuses a result that is cut off.
func (d *Download) CheckWhole() error {
	if !d.CutOff {
		return nil
	}
	return d.errCutOff().WithFix("Ask the project's owner to grant Download, or to make an exception to the project's protection.")
}

func (d *Download) errCutOff() *fault.Error {
	return fault.New(fault.Permission, "The result was cut off at %d rows, because the project does not allow it to be downloaded.", d.Rows)
}

func (r request) with(method string, pairs ...string) request {
	r.method, r.query = method, maps.Clone(r.query)
	maps.Copy(r.query, query(pairs...))
	return r
}

// asynchronously makes the service reply immediately, to be polled. Otherwise opening a table with many files would time out.
var asynchronously = []string{"asyncmode", "true"}

type caller func(ctx context.Context, r request, decode func([]byte, any) error, into any) error

func (t Tunnel) openDownload(ctx context.Context, of request, call caller, options ...string) (*Download, error) {
	var session struct {
		DownloadID, Status string
		RecordCount        *int64
		Schema             tableSchema
	}
	ask := of.with(http.MethodPost, "downloads", "").with(http.MethodPost, options...)
	err := retry.Poll(ctx, usualPause, func() (bool, error) {
		session.RecordCount = nil
		err := call(ctx, ask, json.Unmarshal, &session)
		ask = of.with(http.MethodGet, "downloadid", session.DownloadID)
		return !strings.EqualFold(session.Status, "initiating"), err
	})
	if err != nil {
		return nil, err
	}
	if session.DownloadID == "" || session.RecordCount == nil || !strings.EqualFold(session.Status, "normal") {
		return nil, oddReply(errors.New("the download's status is " + session.Status))
	}
	read := ask.with(http.MethodGet, "data", "")
	read.header = http.Header{"Accept-Encoding": {snappyEncoding}}
	return &Download{Columns: targetColumns(session.Schema.Columns), Rows: *session.RecordCount, api: t.api, read: read}, nil
}

// Read calls each for up to count rows, from row number start (the first is 0). A row is valid only during the call. After a lost
// connection, Read resumes at the next row.
func (d *Download) Read(ctx context.Context, start, count int64, each func(row []value.Value) error) error {
	start = min(max(start, 0), d.Rows)
	end := start + min(max(count, 0), d.Rows-start)
	if d.held != nil {
		for _, row := range d.held[start:end] {
			if err := each(row); err != nil {
				return err
			}
		}
		return nil
	}
	pauses := backoff{api: d.api}
	for start < end {
		var stopped error
		err := d.stream(ctx, start, end-start, func(row []value.Value) bool {
			start, pauses.failures, stopped = start+1, 0, each(row)
			return stopped == nil
		})
		if err == nil || sessionIsOver(err) {
			return cmp.Or(stopped, err)
		}
		if err := pauses.pause(ctx, err); err != nil {
			return err
		}
	}
	return nil
}

// stream reads a range in one request, until yield returns false.
func (d *Download) stream(ctx context.Context, start, count int64, yield func([]value.Value) bool) error {
	response, err := d.api.send(ctx, d.read.with(http.MethodGet, "rowrange", fmt.Sprintf("(%d,%d)", start, count)))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := decompress(response.Body, response.Header.Get("Content-Encoding"))
	if err != nil {
		return err
	}
	records := newDecoder(body, d.Columns)
	for read := int64(0); ; read++ {
		row, err := records.next()
		switch {
		case err != nil:
			return err
		case row == nil && read < count:
			return oddReply(fmt.Errorf("%d rows came in place of %d", read, count))
		case row == nil:
			_, _ = io.CopyN(io.Discard, response.Body, 1) // read to EOF, so that the connection can be reused
			return nil
		case read == count:
			return fault.New(fault.Internal, "MaxCompute sent more rows than were asked for.")
		case !yield(row):
			return nil
		}
	}
}

// CheckExact fails if a result is truncated, or if it came as CSV and its first columns may differ from the table's stored
// values.
func (d *Download) CheckExact(table string, columns []plan.TargetColumn) error {
	if d.CutOff {
		return d.api.advisor.askForDownload(d.errCutOff(), table)
	}
	for _, row := range d.held {
		for i, column := range columns {
			if d.Columns[i].Type.Kind != column.Type.Kind || !survivesAsText(column.Type, row[i]) {
				problem := fault.New(fault.Permission, "The values of %s cannot be read back exactly, because the project does not allow them to be downloaded.", column.Name)
				return d.api.advisor.askForDownload(problem, table)
			}
		}
	}
	return nil
}
