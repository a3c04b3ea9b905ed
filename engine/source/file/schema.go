package file

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// schema lists the columns of the selected files or events.
type schema struct {
	declared declared
	columns  []column
	// spellings say how the values write dates and numbers, where they prove it.
	spellings []plan.Spelling
}

func newSchema(connection spec.Connection, selection source.Selection) *schema {
	selection.Files.BytesRead = cmp.Or(selection.Files.BytesRead, &atomic.Int64{})
	return &schema{declared: declared{&selection, &columnRules{connection, selection.Source, selection.NewMasker}}}
}

func (s *schema) add(c column) {
	c.Type = cmp.Or(c.Type, plan.LosslessType(c.SourceColumn, spec.Types2, "").String())
	s.columns = append(s.columns, c)
}

// addAbsent adds a column that no value was seen of, unless it is there already.
func (s *schema) addAbsent(name string) {
	if !s.has(name) {
		s.add(s.declared.newColumn(heading{name: name}))
	}
}

// addShardColumn adds the column for each row's file name or tag, if the job has one.
func (s *schema) addShardColumn() {
	if name := s.declared.ShardColumn; name != "" {
		s.add(column{key: keyOf(name), SourceColumn: plan.SourceColumn{Name: name, Kind: plan.Text}})
	}
}

func errShardColumn(name string) error {
	return fault.At("source.shard_column", "Another column, or the partition, is already called %s.", name)
}

func (s *schema) index(name string) int {
	key := keyOf(name)
	return slices.IndexFunc(s.columns, func(c column) bool { return c.key == key })
}

func (s *schema) has(name string) bool { return s.index(name) >= 0 }

func (s *schema) sourceColumns() (columns []plan.SourceColumn) {
	for _, c := range s.columns {
		columns = append(columns, c.SourceColumn)
	}
	return columns
}

// pick returns the columns that a query reads.
func (s *schema) pick(query source.Query) ([]column, error) {
	picked := make([]column, len(query.Columns))
	for i, name := range query.Columns {
		at := s.index(name)
		isHidden := slices.ContainsFunc(query.Hidden, func(hidden string) bool { return strings.EqualFold(hidden, name) })
		switch {
		case at < 0:
			return nil, fault.New(fault.Invalid, "%s has no column %s.", query.Table.Name, name)
		case s.columns[at].Protected || isHidden:
			return nil, fault.New(fault.Invalid, "The column %s is excluded or protected, so it cannot be read.", name)
		}
		picked[i] = s.columns[at]
	}
	return picked, nil
}

// explain checks a query, and shows the first of some lines that say what it reads.
func (s *schema) explain(query source.Query, lines []string) (source.Explanation, error) {
	const most = 20
	if len(lines) > most {
		lines = append(lines[:most], "…")
	}
	_, err := s.pick(query)
	return source.Explanation{Statement: strings.Join(lines, "\n"), Rows: query.Table.Rows}, err
}

// infer lists the columns of some files, with types that fit their values.
func (s *schema) infer(files []*file, values *profile) error {
	stats, err := values.finish(files)
	if err != nil {
		return err
	}
	d, first, types := s.declared, files[0], newInference(s.declared, files, stats)
	for _, t := range stats {
		if err := types.inferType(t); err != nil && !t.unselected {
			return err
		}
		if at := t.rounded; at.exists() && !t.unselected && at.file.isDelimited() {
			types.to.notice("%s, line %s: %s holds a long number that a spreadsheet seems to have rounded. If it is an id, make the file again with that column as text.", at.file.name, at.line, t.Name)
		}
		s.add(t.column)
		types.noteSpelling(t)
	}
	s.spellings = types.spellings
	for _, loaded := range d.Loaded {
		// Keep a loaded column that the current lines of a log lack, or that an empty file cannot show.
		mayLack := first.isKeyed() || len(stats) == 0 || first.kind == spec.Nginx
		if mayLack && !d.isAdded(loaded.Source) {
			s.addAbsent(loaded.Source)
		}
	}
	if len(s.columns) == 0 {
		return fault.New(fault.Invalid, "%s is empty.", first.name)
	}
	guessed := slices.ContainsFunc(s.columns, func(c column) bool { return !c.typeFixed && !c.unselected })
	if guessed && len(chunksOf(files)) == 0 && d.Target == nil && d.Account != nil && !d.Reviewing {
		return fault.New(fault.Invalid, "%s has no rows to find the types of a new table by.", first.name)
	}
	if err := s.checkNames(files); err != nil {
		return err
	}
	s.addShardColumn()
	return values.checkRequired(s.columns, first.name)
}

// recall lists the columns when no file is left.
func (s *schema) recall() {
	for _, name := range s.declared.names() {
		if s.declared.Computed[name] == "" {
			s.addAbsent(name)
		}
	}
}

// checkNames checks the names that the job gives against those in the files.
func (s *schema) checkNames(files []*file) error {
	d, first := s.declared, files[0]
	for _, given := range d.Format.Fields {
		if !s.has(given.Name) && !first.isKeyed() {
			return fault.At("source.format.fields", "%s has no column %s.", first.name, given.Name)
		}
	}
	for _, f := range files[1:] {
		// Warn, because a column that is named differently in this file's header would silently become NULL.
		if len(f.names) > 0 && len(first.names) > 0 && !slices.Equal(f.requiredKeys(), first.requiredKeys()) {
			messages(d.Tell).notice("%s has other columns than %s. Each row gets NULL in those that its file lacks.", f.name, first.name)
			break
		}
	}
	if d.ShardColumn != "" && s.has(d.ShardColumn) {
		return errShardColumn(d.ShardColumn)
	}
	return nil
}

func (f *file) requiredKeys() (keys []string) {
	for _, h := range f.headings() {
		if !h.optional {
			keys = append(keys, keyOf(h.name))
		}
	}
	slices.Sort(keys)
	return keys
}
