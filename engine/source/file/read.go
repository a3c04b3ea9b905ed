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
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// chunk is the range of a file that one reader reads. Its positions include hashes, so the reader notices if the file has
// changed.
type chunk struct {
	File string   `json:"file"`
	From position `json:"from"`
	To   position `json:"to"`
}

func (c chunk) asRange() source.Range {
	stored, _ := json.Marshal(c) // text and integers cannot fail
	return source.Range{Bounds: string(stored), Rows: c.To.Rows - c.From.Rows}
}

func chunksOf(files []*file) (chunks []chunk) {
	for _, f := range files {
		for at := range len(f.cuts) - 1 {
			chunks = append(chunks, chunk{f.name, f.cuts[at], f.cuts[at+1]})
		}
	}
	return chunks
}

// Split implements source.Source. A compressed file is one range, since it can only be read from its start.
func (s *Source) Split(_ context.Context, query source.Query, _ int) ([]source.Range, error) {
	var ranges []source.Range
	for _, c := range chunksOf(s.files) {
		ranges = append(ranges, c.asRange())
	}
	_, err := s.schema.pick(query)
	return ranges, err
}

// Read implements source.Source. Each row ends with its source.Origin.
func (s *Source) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	r, err := s.schema.newReader(query)
	if err != nil {
		return err
	}
	chunks := make([]chunk, 1)
	if part.Bounds == "" {
		chunks = chunksOf(s.files)
	} else if err := json.Unmarshal([]byte(part.Bounds), &chunks[0]); err != nil {
		return err
	}
	for _, c := range chunks {
		if err := s.readChunk(ctx, r, c, emit); err != nil {
			return err
		}
	}
	return ctx.Err()
}

var errEnough = errors.New("enough")

// Sample returns the first rows.
func (s *Source) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	sampled := new(*s)
	// A run samples the first rows, which are in memory, even if they are already loaded. This avoids decompressing the file
	// again.
	if len(s.files) > 0 && !s.schema.declared.Reviewing {
		sampled.files = slices.Concat([]*file{new(*s.files[0])}, s.files[1:])
		sampled.files[0].cuts = []position{s.files[0].start, s.files[0].end()}
	}
	return firstRows(ctx, sampled, query, limit)
}

func firstRows(ctx context.Context, from source.Source, query source.Query, limit int) (rows [][]any, err error) {
	err = from.Read(ctx, query, source.Range{}, func(row []any) error {
		if len(rows) == limit {
			return errEnough
		}
		row = source.CopyRow(row)
		row[len(row)-1] = new(*row[len(row)-1].(*source.Origin))
		rows = append(rows, row)
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return rows, err
}

// reader converts records to rows. It is not safe for concurrent use.
type reader struct {
	cells []cellReader
	// row has a value for each of cells, and then the origin.
	row []any
	// filled holds the line on which each value was last set, to find a key that comes twice.
	filled []int64
	origin source.Origin
}

func (s *schema) newReader(query source.Query) (*reader, error) {
	picked, err := s.pick(query)
	d, r := s.declared, &reader{filled: make([]int64, len(picked))}
	zone := spec.Job{Source: d.Source}.Zone(d.rules.connection, spec.Connection{})
	for _, c := range picked {
		r.cells = append(r.cells, cellReader{
			column: c, nullMarker: d.Format.NullMarker, nullPlaceholders: d.Format.NullPlaceholders,
			clock: value.Clock{Zone: zone}, json: d.rules.newJSONFilter(c.Name, nil),
		})
	}
	r.row = append(make([]any, len(picked)), &r.origin)
	return r, err
}

func (r *reader) cellIndex(name string) int {
	key := keyOf(name)
	return slices.IndexFunc(r.cells, func(c cellReader) bool { return c.key == key })
}

func (s *Source) readChunk(ctx context.Context, r *reader, c chunk, emit func([]any) error) error {
	at, found := slices.BinarySearchFunc(s.files, c.File, func(f *file, name string) int { return strings.Compare(f.name, name) })
	if !found {
		return errChangedMeanwhile(c.File)
	}
	f := s.files[at]
	p := newParser(f.layout, s.schema.declared.Format)
	slots := newSlots(f, func(h heading) int { return r.cellIndex(h.name) })
	fileAt, fileName := r.cellIndex(s.schema.declared.ShardColumn), any([]byte(f.name))
	clear(r.filled)
	return s.opener.eachRecord(ctx, f, c.From, c.To, func(record *records) error {
		clear(r.row[:len(r.cells)])
		r.origin = source.Origin{File: f.name, Line: record.first, Problem: p.parse(record.text)}
		r.fillRow(p.fields, slots)
		if fileAt >= 0 {
			r.row[fileAt] = fileName
		}
		return emit(r.row)
	})
}

// fillRow converts a record's fields. It continues after a bad cell, because the row's key and times identify the rejected row.
func (r *reader) fillRow(fields []field, slots *slots[int]) {
	for i, parsed := 0, r.origin.Problem.IsZero(); parsed && i < len(fields); i++ {
		if at := slots.of(i, fields[i]); at >= 0 {
			if problem := r.fill(at, fields[i]); !problem.IsZero() && r.origin.Problem.IsZero() {
				r.origin.Column, r.origin.Problem = r.cells[at].Name, problem
			}
		}
	}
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
	if r.row[at], ok = cell.read(f); ok {
		return i18n.Text{}
	}
	shown := string(bytes.ToValidUTF8(f.text[:min(len(f.text), 80)], nil))
	switch {
	case cell.Kind.IsTime() && cell.layout == "":
		return i18n.New("%s is not a date that MaxSync can read. Correct it, or give the date format (%s).", shown, i18n.Setting("date_format"))
	case cell.isCode(parseNumber(nil, tidy(f.text), cell.mark)):
		return i18n.New("%s would change as %s, the type that earlier files suggested. If it is a number, give the field that type. Otherwise load a new table, with the type STRING.", shown, cell.Type)
	case cell.Kind == plan.Decimal && parseNumber(nil, bytes.TrimSpace(f.text), cell.mark).ok:
		return i18n.New("%s would lose digits as %s.", shown, cell.Type)
	}
	return i18n.New("%s is not a value of type %s.", shown, cell.Type)
}
