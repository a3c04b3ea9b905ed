package catalog

import (
	"cmp"
	"context"
	"io"
	"time"
	"unicode/utf8"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
)

// Export is a download of a table or query result that is ready to be written. It can be written only once.
type Export struct {
	Filename, ContentType string

	format  sheet.Format
	columns []plan.TargetColumn
	zone    *time.Location
	read    func(each func(row []*string) error) error
}

func newExport(name string, format sheet.Format, columns []plan.TargetColumn, connection models.Connection) (*Export, error) {
	format = cmp.Or(format, sheet.CSV)
	return &Export{
		Filename: name + format.Extension(), ContentType: format.ContentType(),
		format: format, columns: columns, zone: connection.Spec.Zone(),
	}, format.Check()
}

func (e *Export) fromResult(ctx context.Context, result *maxcompute.Download) error {
	e.read = func(each func([]*string) error) error { return readText(ctx, result, e.zone, nil, each) }
	return result.CheckWhole()
}

// Write streams the file to out. After an error the caller must also abort the HTTP connection, because only then does a browser
// treat the download as failed.
func (e *Export) Write(out io.Writer, lang i18n.Lang) error {
	headings := make([]sheet.Column, len(e.columns))
	for i, column := range e.columns {
		headings[i] = sheet.Column{Name: column.Name, Kind: kindOf(column.Type)}
	}
	file, err := sheet.New(out, e.format, headings)
	if err != nil {
		return err
	}
	if err := e.read(file.Write); err != nil {
		file.Abandon(i18n.New("The download failed here, so this file is incomplete.").In(lang))
		return err
	}
	return file.Close()
}

func kindOf(t value.Type) sheet.Kind {
	switch {
	case t.IsNumber():
		return sheet.Number
	case t.Kind >= value.Date:
		return sheet.Time
	}
	return sheet.Text
}

// readText calls each with every row of a download as exact text, followed by the values of the partition.
func readText(
	ctx context.Context, download *maxcompute.Download, zone *time.Location,
	partition spec.Partition, each func([]*string) error,
) error {
	cells := make([]*string, len(download.Columns))
	for _, level := range partition {
		cells = append(cells, &level.Value)
	}
	return download.Read(ctx, 0, download.Rows, func(row []value.Value) error {
		for i, cell := range row {
			cells[i] = download.Columns[i].Type.Text(cell, zone)
		}
		return each(cells)
	})
}

// maxCellShown is the most bytes of one value that a page shows. A download always has the whole value.
const maxCellShown = 2000

// Rows is a page of rows with each value as exact text. A nil value is NULL.
type Rows struct {
	app.Page[[]*string]
	Columns []plan.TargetColumn `json:"columns"`
	// Shortened is set if a long value was cut, and ends in "…".
	Shortened bool `json:"shortened,omitempty"`
	// CutOff is true if the project's limit on result size has cut off the rest of the result.
	CutOff bool `json:"cut_off,omitempty"`
}

func readRows(ctx context.Context, download *maxcompute.Download, zone *time.Location, q app.Query) (Rows, error) {
	rows := Rows{Page: app.EmptyPage[[]*string](q), Columns: download.Columns, CutOff: download.CutOff}
	rows.Total = download.Rows
	err := download.Read(ctx, int64((rows.Page.Page-1)*rows.Size), int64(rows.Size), func(row []value.Value) error {
		cells := make([]*string, len(row))
		for i, cell := range row {
			cells[i] = download.Columns[i].Type.Text(cell, zone)
			if cells[i] != nil && len(*cells[i]) > maxCellShown {
				cells[i], rows.Shortened = new(shortened(*cells[i])), true
			}
		}
		rows.Items = append(rows.Items, cells)
		return nil
	})
	return rows, err
}

func shortened(text string) string {
	end := maxCellShown
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}
