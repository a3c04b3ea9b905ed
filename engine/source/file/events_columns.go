package file

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// maxEventFields bounds the fields of an event, and the columns that events can give a job. It leaves room in a table
// for the job's own.
const maxEventFields = 1000

// eventParser divides one goroutine's events into fields.
type eventParser struct {
	*parser
	// envelope reads the JSON around a line.
	envelope *parser
}

func (e *Events) newParser() eventParser {
	return eventParser{newParser(e.layout, e.selection.Format), newParser(layout{kind: spec.JSONLines}, spec.Format{})}
}

func (p eventParser) parseEvent(event eventlog.Event) i18n.Text {
	switch event.Flaw {
	case eventlog.TooLong:
		return i18n.New("The event was longer than %d MiB, so its text was not stored.", eventlog.MaxEventBytes>>20)
	case eventlog.TooDeep:
		return i18n.New("The event was nested more than %d levels deep, so its text was not stored.", eventlog.MaxDepth)
	case eventlog.Unreadable:
		return i18n.New("The event was not well formed. Protected fields could not be taken out of it, so its text was not stored.")
	case eventlog.Malformed:
		return i18n.New("The event has no usable time, or holds a value that JSON has no form for.")
	}
	text := event.Text
	if p.kind != spec.JSONLines {
		text = p.lineOf(text)
	}
	var problem i18n.Text
	if !utf8.Valid(event.Text) {
		problem = i18n.New("The event is not UTF-8.")
	} else if problem = p.parse(text); problem.IsZero() && len(p.fields) > maxEventFields {
		problem = i18n.New("The event has more than %d fields.", maxEventFields)
	}
	return problem
}

// lineOf returns the line that a shipper has wrapped in a record, or else the event itself.
func (p eventParser) lineOf(event []byte) []byte {
	if !policy.MayBeJSON(event) || !p.envelope.parse(event).IsZero() {
		return event
	}
	for _, f := range p.envelope.fields {
		if f.form == jsonString && slices.Contains(lineKeys, string(f.key)) {
			return bytes.TrimRight(f.text, "\r\n")
		}
	}
	return event
}

// layOut settles the format: the job's own, or the one that it has loaded by, or else the one that most of the first events have.
func (e *Events) layOut(ctx context.Context) error {
	format, saved := e.selection.Format, e.selection.Saved
	e.layout = layout{kind: format.Type, isUTF8: true, separator: unescape(format.Separator), keySeparator: unescape(format.KeySeparator)}
	l := &e.layout
	switch {
	case format.Pattern != "":
		l.kind = spec.Pattern
	case format.Separator+format.KeySeparator != "":
		l.kind = cmp.Or(l.kind, spec.KeyValue)
	}
	if l.kind = cmp.Or(l.kind, saved.Type); l.kind == saved.Type {
		l.separator = []byte(cmp.Or(string(l.separator), saved.Separator))
		l.keySeparator = []byte(cmp.Or(string(l.keySeparator), saved.KeySeparator))
	}
	if l.kind == "" || l.kind == spec.KeyValue && (len(l.separator) == 0 || len(l.keySeparator) == 0) {
		if err := e.guessFormat(ctx); err != nil {
			return err
		}
	}
	switch l.kind {
	case spec.Nginx:
		l.names = nginxColumns
	case spec.Pattern:
		l.names = slices.DeleteFunc(regexp.MustCompile(format.Pattern).SubexpNames(), func(name string) bool { return name == "" })
	}
	for _, segment := range e.segments {
		e.files = append(e.files, &file{name: segment.Path(), layout: *l})
	}
	return nil
}

func (e *Events) guessFormat(ctx context.Context) error {
	l, format, p := &e.layout, e.selection.Format, e.newParser()
	var lines []headRecord
	for _, segment := range e.segments {
		err := e.spool.Read(ctx, segment, func(event eventlog.Event) error {
			if len(lines) == headRecords {
				return errEnough
			} else if l.kind == spec.KeyValue {
				event.Text = p.lineOf(event.Text)
			}
			lines = append(lines, headRecord{text: bytes.Clone(event.Text)})
			return nil
		})
		if errors.Is(err, errEnough) {
			break
		} else if err != nil {
			return err
		}
	}
	if l.kind == "" {
		if l.kind = guessKindOfLines(*l, format, lines); l.kind.IsTable() {
			l.kind = spec.JSONLines
		}
	}
	if l.kind == spec.KeyValue {
		l.settlePairs(format, lines)
	}
	return nil
}

// surveyEvents tallies the values of every selected event.
func (e *Events) surveyEvents(ctx context.Context) (*survey, error) {
	var mu sync.Mutex
	all := e.newSurvey()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(e.cores())
	for i, segment := range e.segments {
		group.Go(func() error {
			part, err := e.surveySegment(ctx, segment, e.files[i])
			mu.Lock()
			defer mu.Unlock()
			for key, t := range part.tallies {
				if known := all.tallies[key]; known != nil {
					known.merge(t)
				} else if len(all.tallies) < 4*maxEventFields {
					all.tallies[key] = t
				}
			}
			// merge would stop at a table's width, and so lose fields that most events have to those that few do.
			part.tallies = nil
			all.merge(part)
			return err
		})
	}
	return all, group.Wait()
}

func (e *Events) surveySegment(ctx context.Context, segment eventlog.Segment, f *file) (*survey, error) {
	c, p := &scanner{survey: e.newSurvey(), file: f, at: place{file: f}, scratch: make([]byte, 0, 64)}, e.newParser()
	c.slots = newSlots(f, func(h heading) *tally {
		if len(c.tallies) >= 4*maxEventFields {
			return c.tallies[keyOf(h.name)]
		}
		return c.tallyAt(h)
	})
	err := e.spool.Read(ctx, segment, func(event eventlog.Event) error {
		c.at.line++
		if problem := p.parseEvent(event); !problem.IsZero() {
			if c.problem.err == nil {
				c.problem = placedError{c.at, errAtLine(f.name, c.at.line, problem)}
			}
			return nil
		}
		c.readable++
		for i, cell := range p.fields {
			c.at.field = i
			if t := c.slots.of(i, cell); t != nil {
				c.addCell(t, cell)
			}
		}
		return nil
	})
	return c.survey, err
}

// inferColumns gives the job the columns that it has met before, and those that these events add. It returns how many
// events could be read.
func (e *Events) inferColumns(ctx context.Context) (int64, error) {
	values, err := e.surveyEvents(ctx)
	if err != nil {
		return 0, err
	}
	if len(e.segments) > 0 && values.readable == 0 && len(e.selection.Loaded) == 0 {
		// A table that was made now would have no columns. The events wait for a better one, or for the right format.
		problem := i18n.New("None of the events can be read as %s. %s", e.layout.kind, fault.From(values.problem.err).Message)
		if !e.selection.Reviewing {
			return 0, fault.New(fault.Data, "%s", problem).WithFix("Give the job the events' format (%s). They wait in the spool until then.", i18n.Setting("type"))
		}
		e.notice("%s", problem)
	}
	values.listed.tellOfRuled()
	own := slices.DeleteFunc([]string{spec.EventTime, e.selection.ShardColumn}, func(name string) bool { return name == "" })
	if name := e.selection.ShardColumn; name != "" && e.selection.Reviewing && values.tallies[keyOf(name)] != nil {
		return 0, fault.At("source.shard_column", "Another column, or the partition, is already called %s.", name)
	}
	for _, name := range own {
		delete(values.tallies, keyOf(name))
	}
	tallies := slices.SortedFunc(maps.Values(values.tallies), func(a, b *tally) int { return a.first.compare(b.first) })
	habits := habitsOf(tallies)
	for _, known := range e.knownColumns() {
		if e.columnIndex(known.Name) < 0 && !e.isAdded(known.Name) && keyOf(known.Name) != spec.EventTime {
			e.addKnown(known, values.tallies[keyOf(known.Name)], habits)
		}
	}
	e.addNew(tallies, habits)
	if e.hasRoomForTime() {
		e.addColumn(column{key: spec.EventTime, SourceColumn: plan.SourceColumn{Name: spec.EventTime, Kind: plan.Instant, Scale: 9}})
	}
	if name := e.selection.ShardColumn; name != "" {
		e.addColumn(column{key: keyOf(name), SourceColumn: plan.SourceColumn{Name: name, Kind: plan.Text}})
	}
	return values.readable, nil
}

// knownColumns are those that the job has met or names. A field that today's events lack has not left the log.
func (e *Events) knownColumns() []plan.SourceColumn {
	known := slices.Clone(e.selection.Known)
	for _, loaded := range e.selection.Loaded {
		known = append(known, plan.SourceColumn{Name: loaded.Source})
	}
	for _, declared := range e.selection.Columns {
		known = append(known, plan.SourceColumn{Name: declared.Name})
	}
	for _, name := range e.selection.Relied {
		known = append(known, plan.SourceColumn{Name: name})
	}
	for _, given := range e.selection.Format.Fields {
		known = append(known, plan.SourceColumn{Name: given.Name})
	}
	return known
}

func (e *Events) addKnown(known plan.SourceColumn, t *tally, h habits) {
	c := e.newColumn(heading{name: known.Name})
	if t != nil && t.values > 0 {
		t.Name = c.Name
		c = e.decideAnyhow(t, h)
	} else if !c.ruled && known.Type != "" {
		c.Kind, c.Precision, c.Scale = known.Kind, known.Precision, known.Scale
	}
	c.Nested = c.Nested || known.Nested
	e.addColumn(c)
}

func (e *Events) addNew(tallies []*tally, h habits) {
	fresh := slices.DeleteFunc(slices.Clone(tallies), func(t *tally) bool { return t.optional && t.values == 0 || e.columnIndex(t.Name) >= 0 })
	if room := max(maxEventFields-len(e.columns), 0); len(fresh) > room {
		slices.SortStableFunc(fresh, func(a, b *tally) int { return cmp.Compare(b.values, a.values) })
		e.notice("The events have more than %d different fields, so %d of the rarest {was|were} left out. Keep ids out of the names of fields.", maxEventFields, len(fresh)-room)
		fresh = fresh[:room]
	}
	for _, t := range fresh {
		e.addColumn(e.decideAnyhow(t, h))
	}
}

// decideAnyhow is decide without its questions. A column of dates that can be read in two ways is text if it is new,
// and otherwise rejects the events that have such a date.
func (e *Events) decideAnyhow(t *tally, h habits) column {
	if err := e.decide(t, h); err != nil && !t.unread {
		t.unsure = true
		e.notice("%s", fault.From(err).Message)
	}
	e.noteSpelling(t)
	return t.column
}

// hasRoomForTime keeps the column of times from stopping a job whose target was made without it.
func (e *Events) hasRoomForTime() bool {
	target := e.selection.Target
	isNamed := func(name string) bool { return keyOf(name) == spec.EventTime }
	return target == nil || target.ColumnIndex(spec.EventTime) >= 0 || slices.ContainsFunc(e.selection.Relied, isNamed) ||
		slices.ContainsFunc(e.selection.Columns, func(c spec.Column) bool { return isNamed(c.Name) }) ||
		slices.ContainsFunc(e.selection.Loaded, func(c plan.LoadedColumn) bool { return isNamed(c.Source) })
}
