// Package file reads data and log files, from a folder or an upload.
//
// A file is read twice. Select fingerprints its records, so that what is already loaded can be left out, notes where
// readers can share the work, and finds the columns, with types that fit every value. Read then gives the rows.
package file

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/spool"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Source is a folder or one upload. The one that Select returns also has the files and columns of a job.
type Source struct {
	// FileOptions are copied from the selection.
	source.FileOptions

	connection spec.Connection
	root       *os.Root
	// chunkBytes is about how much of a file one range covers.
	chunkBytes int64

	selection source.Selection
	zone      *time.Location
	// files are the selected files that have rows to read.
	files    []*file
	columns  []column
	receipts []source.Receipt
	// stops are the receipts of all earlier loads, sorted by row count.
	stops     []source.Receipt
	spellings []plan.Spelling
	shared    *shared
}

// shared is the state that a Source shares with the copies that Select returns.
type shared struct {
	spool spool.Spool
	// headBytes is the total size of the files' first bytes that have been read, to compare with keptHeadBytes.
	headBytes atomic.Int64
}

var _ source.Selector = (*Source)(nil)

// Open opens a connection's folder. The Path of an upload is its file.
func Open(connection spec.Connection) (*Source, error) {
	folder := connection.Path
	if connection.Type == spec.Upload {
		if folder == "" {
			return nil, fault.New(fault.Invalid, "This job loads the files that people upload, and has none of its own.").WithFix("Upload a file to run it.")
		}
		folder = filepath.Dir(folder)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, fault.New(fault.Permission, "The folder %s cannot be opened.", folder).WithCause(err).
			WithFix("An admin can correct the connection's %s, or let MaxSync read it on every machine that executes runs.", i18n.Setting("path"))
	}
	options := source.FileOptions{BytesRead: &atomic.Int64{}}
	return &Source{connection: connection, shared: &shared{}, FileOptions: options, root: root, chunkBytes: 8 << 20}, nil
}

// None returns a source with no file. It describes the columns that were loaded, which is all that a rebuild needs.
func None(connection spec.Connection) *Source {
	return &Source{connection: connection, shared: &shared{}}
}

// Test tests a folder connection: it opens the folder, and counts its files.
func Test(ctx context.Context, connection spec.Connection) probe.Report {
	step := probe.Step{Name: i18n.New("Open the folder")}
	s, err := Open(connection)
	if err == nil {
		defer s.Close()
		var files []*file
		files, err = s.list(ctx)
		step.Result, step.Warning = i18n.New("It holds %d {file|files}.", len(files)), len(files) == 0
		if len(files) == maxListed {
			step.Result = i18n.New("It holds %d files or more.", len(files))
		}
	}
	step.Fault = fault.From(err)
	return probe.Report{Steps: []probe.Step{step}}
}

// Close implements source.Source.
func (s *Source) Close() error {
	s.shared.spool.Close()
	if s.root == nil {
		return nil
	}
	return s.root.Close()
}

// Now implements source.Source.
func (s *Source) Now(context.Context) (time.Time, error) { return time.Now(), nil }

// Tables lists the first files of the folder. Only the small ones that need no format come with their columns.
func (s *Source) Tables(ctx context.Context, _ string) ([]plan.SourceTable, error) {
	const small = 64 << 10
	files, err := s.list(ctx)
	tables := make([]plan.SourceTable, len(files))
	for i, f := range files {
		if f.size <= small {
			tables[i], _ = s.Describe(ctx, spec.TableName{Table: f.name})
		}
		tables[i].Name, tables[i].Bytes = spec.TableName{Table: f.name}, f.size
	}
	return tables, err
}

// Describe infers the columns of the files that match a pattern, and guesses their format.
func (s *Source) Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	_, table, err := s.Select(ctx, source.Selection{Source: spec.Source{Table: name.Table}, Reviewing: true})
	return table, err
}

// Select implements source.Selector.
func (s *Source) Select(ctx context.Context, selection source.Selection) (source.Source, plan.SourceTable, error) {
	selected := new(*s)
	selected.selection, selected.files, selected.columns, selected.spellings = selection, nil, nil, nil
	selected.FileOptions = selection.Files
	selected.BytesRead = cmp.Or(selected.BytesRead, s.BytesRead)
	selected.zone = spec.Job{Source: selection.Source}.Zone(s.connection, spec.Connection{})
	table := plan.SourceTable{Name: selection.Tables()[0]}
	if selection.Where != "" {
		return nil, table, errFilter("source.where")
	} else if selection.Query != "" {
		return nil, table, errFilter("source.query")
	}
	found, err := selected.find()
	var values *profile
	if err == nil {
		values, err = selected.selectNewRows(ctx, found)
	}
	if err == nil && len(selected.files) > 0 {
		err = selected.inferColumns(values)
		table.Format = selected.foundFormat()
	} else if len(found) == 0 && selected.Rebuilding {
		selected.recallColumns()
	}
	if err != nil {
		return nil, table, err
	}
	for _, f := range selected.files {
		table.Rows, table.Bytes = table.Rows+f.end().Rows-f.cuts[0].Rows, table.Bytes+f.size
	}
	for _, c := range selected.columns {
		table.Columns = append(table.Columns, c.SourceColumn)
	}
	return selected, table, nil
}

func errFilter(path string) error {
	return fault.At(path, "Files cannot be filtered. Choose them by their path, such as logs/${bizdate}*.log.")
}

// Explain implements source.Source.
func (s *Source) Explain(_ context.Context, query source.Query) (source.Explanation, error) {
	const most = 20
	var lines []string
	for _, f := range s.files[:min(len(s.files), most)] {
		lines = append(lines, fmt.Sprintf("%s:%d-%d (%s)", f.name, f.cuts[0].Line+1, max(f.end().Line, f.cuts[0].Line+1), f.kind))
	}
	if len(s.files) > most {
		lines = append(lines, "…")
	}
	_, err := s.pick(query)
	return source.Explanation{Statement: strings.Join(lines, "\n"), Rows: query.Table.Rows}, err
}

func (s *Source) notice(format i18n.Format, args ...any) {
	s.tell(true, i18n.New(format, args...))
}

func (s *Source) remark(format i18n.Format, args ...any) {
	s.tell(false, i18n.New(format, args...))
}

func (s *Source) tell(deservesLook bool, text i18n.Text) {
	if s.selection.Tell != nil {
		s.selection.Tell(deservesLook, text)
	}
}
