package file

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// bounds is a stored range. Its positions carry hashes, so a file that has changed since cannot pass for the old one.
type bounds struct {
	File string   `json:"file"`
	From position `json:"from"`
	To   position `json:"to"`
}

// Split implements source.Source. A packed file is one range, since it can only be read from its start.
func (s *Source) Split(_ context.Context, query source.Query, _ int) ([]source.Range, error) {
	var ranges []source.Range
	for _, c := range s.chunks() {
		stored, err := json.Marshal(bounds{File: s.files[c.file].name, From: c.from, To: c.to})
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, source.Range{Bounds: string(stored), Rows: c.to.Rows - c.from.Rows})
	}
	_, err := s.pick(query)
	return ranges, err
}

// Read implements source.Source. Each row ends with its source.Origin.
func (s *Source) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	r, err := s.newReader(query)
	if err != nil {
		return err
	}
	chunks := s.chunks
	if part.Bounds != "" {
		var stored bounds
		if err := json.Unmarshal([]byte(part.Bounds), &stored); err != nil {
			return err
		}
		at, found := slices.BinarySearchFunc(s.files, stored.File, func(f *file, name string) int { return strings.Compare(f.name, name) })
		if !found {
			return errChangedMeanwhile(stored.File)
		}
		chunks = func() []chunk { return []chunk{{at, stored.From, stored.To}} }
	}
	for _, c := range chunks() {
		if err := r.read(ctx, c, emit); err != nil {
			return err
		}
	}
	return ctx.Err()
}

var errEnough = errors.New("enough")

// Sample returns the first rows.
func (s *Source) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	var rows [][]any
	err := s.Read(ctx, query, source.Range{}, func(row []any) error {
		if len(rows) == limit {
			return errEnough
		}
		row = slices.Clone(row)
		for i, cell := range row {
			switch v := cell.(type) {
			case []byte:
				row[i] = bytes.Clone(v)
			case *source.Origin:
				row[i] = new(*v)
			}
		}
		rows = append(rows, row)
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return rows, err
}

// pick returns the columns that a query reads, followed by those that only its filter needs.
func (s *Source) pick(query source.Query) ([]column, error) {
	if query.Where != "" {
		return nil, errFilter("source.where")
	}
	names := slices.Clone(query.Columns)
	for _, name := range filterColumns(query) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	picked := make([]column, len(names))
	for i, name := range names {
		at := s.columnIndex(name)
		switch {
		case at < 0:
			return nil, fault.New(fault.Invalid, "%s has no column %s.", query.Table.Name, name)
		case s.columns[at].Protected || slices.ContainsFunc(query.Hidden, func(hidden string) bool { return strings.EqualFold(hidden, name) }):
			return nil, fault.New(fault.Invalid, "The column %s is excluded or protected, so it cannot be read.", name)
		}
		picked[i] = s.columns[at]
	}
	return picked, nil
}

// reader makes rows for one goroutine.
type reader struct {
	*Source
	cells []cellReader
	// values has one for each of cells, of which the first width make the row.
	values, row []any
	width       int
	// filled holds the line on which each value was last set, to find a key that comes twice.
	filled []int64
	keeps  func(values []any) bool
	origin source.Origin
}

func (s *Source) newReader(query source.Query) (*reader, error) {
	picked, err := s.pick(query)
	r := &reader{Source: s, values: make([]any, len(picked)), filled: make([]int64, len(picked)), width: len(query.Columns)}
	for _, c := range picked {
		r.cells = append(r.cells, cellReader{
			column: c, nullMarker: s.selection.Format.NullMarker, nullPlaceholders: s.selection.Format.NullPlaceholders,
			clock: value.Clock{Zone: s.zone}, json: s.newJSONFilter(c.Name, nil),
		})
	}
	r.keeps = newFilter(query, r.cellIndex)
	return r, err
}

func (r *reader) cellIndex(name string) int {
	key := keyOf(name)
	return slices.IndexFunc(r.cells, func(c cellReader) bool { return c.key == key })
}

func (r *reader) read(ctx context.Context, c chunk, emit func([]any) error) error {
	f := r.files[c.file]
	p := newParser(f.layout, r.selection.Format)
	slots := newSlots(f, func(h heading) int { return r.cellIndex(h.name) })
	fileAt, fileName := r.cellIndex(r.selection.ShardColumn), any([]byte(f.name))
	clear(r.filled)
	return r.each(ctx, f, c.from, c.to, func(record *records) error {
		clear(r.values)
		r.origin = source.Origin{File: f.name, Line: record.first, Problem: p.parse(record.text)}
		// A bad cell does not end the row, since its key and times say which row was rejected.
		for i, parsed := 0, r.origin.Problem.IsZero(); parsed && i < len(p.fields); i++ {
			if at := slots.of(i, p.fields[i]); at >= 0 {
				if problem := r.fill(at, p.fields[i]); !problem.IsZero() && r.origin.Problem.IsZero() {
					r.origin.Column, r.origin.Problem = r.cells[at].Name, problem
				}
			}
		}
		if fileAt >= 0 {
			r.values[fileAt] = fileName
		}
		if r.origin.Problem.IsZero() && !r.keeps(r.values) {
			return nil
		}
		r.row = append(append(r.row[:0], r.values[:r.width]...), &r.origin)
		return emit(r.row)
	})
}

func (r *reader) fill(at int, f field) (problem i18n.Text) {
	cell := &r.cells[at]
	if r.filled[at] == r.origin.Line {
		return i18n.New("The line has this key twice.")
	}
	r.filled[at] = r.origin.Line
	if cell.json != nil && policy.MayBeJSON(f.text) {
		f.text, _ = cell.json.Apply(f.text)
	}
	var ok bool
	if r.values[at], ok = cell.read(f); ok {
		return i18n.Text{}
	}
	shown := string(bytes.ToValidUTF8(f.text[:min(len(f.text), 80)], nil))
	switch {
	case cell.Kind.IsTime() && cell.layout == "":
		return i18n.New("%s is not a date that MaxSync can read. Correct it, or give the date format (%s).", shown, i18n.Setting("date_format"))
	case cell.Kind == plan.Decimal && parseNumber(nil, bytes.TrimSpace(f.text), cell.mark).ok:
		return i18n.New("%s would lose digits as %s.", shown, cell.Type)
	}
	return i18n.New("%s is not a value of type %s.", shown, cell.Type)
}
