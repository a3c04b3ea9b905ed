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
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/spool"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Source is a folder or one upload. The one that Select returns also has the files and columns of a job.
type Source struct {
	folder folder
	copies *textCopies
	// chunkBytes is about how much of a file one range covers.
	chunkBytes int64

	// files are the selected files that have rows to read.
	files  []*file
	schema *schema
	opener *opener
}

// textCopies is what a Source and those that Select returns keep of the files' text, so as not to read it again.
type textCopies struct {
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
	s := None(connection)
	s.folder.root = root
	return s, nil
}

// None returns a source with no file. It describes the columns that were loaded, which is all that a rebuild needs.
func None(connection spec.Connection) *Source {
	empty := newSchema(connection, source.Selection{})
	return &Source{folder: folder{connection: connection}, copies: &textCopies{}, chunkBytes: 8 << 20, schema: empty}
}

// Test tests a folder connection: it opens the folder, and counts its files.
func Test(ctx context.Context, connection spec.Connection) probe.Report {
	step := probe.Step{Name: i18n.New("Open the folder")}
	s, err := Open(connection)
	if err == nil {
		defer s.Close()
		var files []*file
		files, err = s.folder.list(ctx)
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
	s.copies.spool.Close()
	if s.folder.root == nil {
		return nil
	}
	return s.folder.root.Close()
}

// Now implements source.Source.
func (s *Source) Now(context.Context) (time.Time, error) { return time.Now(), nil }

// Tables lists the first files of the folder. Only the small ones that need no format come with their columns.
func (s *Source) Tables(ctx context.Context, _ string) ([]plan.SourceTable, error) {
	const small = 64 << 10
	files, err := s.folder.list(ctx)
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
	table := plan.SourceTable{Name: selection.Tables()[0]}
	if selection.Where != "" {
		return nil, table, errFilter("source.where")
	} else if selection.Query != "" {
		return nil, table, errFilter("source.query")
	}
	selected := s.under(selection)
	found, err := s.folder.find(&selection)
	var values *profile
	if err == nil {
		values, err = selected.selectNewRows(ctx, found)
	}
	if err == nil && len(selected.files) > 0 {
		err = selected.schema.infer(selected.files, values)
		table.Format = foundFormat(selected.files, selected.schema.spellings)
	} else if len(found) == 0 && selection.Files.Rebuilding {
		selected.schema.recall()
	}
	if err != nil {
		return nil, table, err
	}
	for _, f := range selected.files {
		table.Rows, table.Bytes = table.Rows+f.end().Rows-f.cuts[0].Rows, table.Bytes+f.size
	}
	table.Columns = selected.schema.sourceColumns()
	return selected, table, nil
}

// under returns a copy of the source that reads as a selection says, and has no files yet.
func (s *Source) under(selection source.Selection) *Source {
	selected, format := *s, selection.Format
	selected.files, selected.schema = nil, newSchema(s.folder.connection, selection)
	selected.opener = &opener{s.folder.root, format.Charset, format.Sheet, selected.schema.declared.Files.BytesRead}
	return &selected
}

// selectNewRows indexes the files, and selects the parts of them that are not yet loaded. It returns the profile of their values.
func (s *Source) selectNewRows(ctx context.Context, found []*file) (*profile, error) {
	d, cores := s.schema.declared, coresFor(s.folder.connection)
	loaded := &ledger{folder: s.folder, selection: d.Selection, receipts: slices.Clone(d.Earlier)}
	first := &indexer{
		opener: s.opener, ledger: loaded, declared: d, copies: s.copies, chunkBytes: s.chunkBytes,
		detector: detector{format: d.Format, saved: d.Saved, rules: d.rules, targetNames: d.targetNames(), wasDivided: len(d.Loaded) > 1},
		stops:    slices.SortedFunc(slices.Values(d.Earlier), func(a, b source.Receipt) int { return cmp.Compare(a.Rows, b.Rows) }),
	}
	touched := loaded.touched(found)
	values, err := first.indexAll(ctx, touched, cores)
	if err != nil {
		return nil, err
	}
	for _, f := range touched {
		loaded.admit(f)
	}
	s.files = loaded.files
	if d.Account != nil {
		d.Account(loaded.receipts, len(s.files) > 0)
	}
	if len(s.files) > 0 || !d.Reviewing || len(found) == 0 {
		return values, nil
	}
	// With nothing left to load, a preview uses the last file, so that it has columns to show.
	s.files = found[len(found)-1:]
	return first.buildIndex(ctx, s.files[0], cores, true)
}

func coresFor(connection spec.Connection) int {
	return min(max(connection.MaxConnections, 1), runtime.GOMAXPROCS(0))
}

func errFilter(path string) error {
	return fault.At(path, "Files cannot be filtered. Choose them by their path, such as logs/${bizdate}*.log.")
}

// Explain implements source.Source.
func (s *Source) Explain(_ context.Context, query source.Query) (source.Explanation, error) {
	var lines []string
	for _, f := range s.files {
		lines = append(lines, fmt.Sprintf("%s:%d-%d (%s)", f.name, f.cuts[0].Line+1, max(f.end().Line, f.cuts[0].Line+1), f.kind))
	}
	return s.schema.explain(query, lines)
}

// DecideKey implements source.KeyDecider.
func (s *Source) DecideKey(column, path string) policy.Verdict {
	return s.schema.declared.rules.decideKey(column, path)
}

// messages is a selection's Tell, which may be nil.
type messages func(deservesLook bool, text i18n.Text)

func (m messages) notice(format i18n.Format, args ...any) { m.send(true, i18n.New(format, args...)) }

func (m messages) remark(format i18n.Format, args ...any) { m.send(false, i18n.New(format, args...)) }

func (m messages) send(deservesLook bool, text i18n.Text) {
	if m != nil {
		m(deservesLook, text)
	}
}
