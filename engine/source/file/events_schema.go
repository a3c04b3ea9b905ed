package file

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"unicode/utf8"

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

// eventParser splits events into fields. It is not safe for concurrent use.
type eventParser struct {
	*parser
	// envelope parses the JSON record in which a log shipper wraps a line of text.
	envelope *parser
}

func (e *Events) newParser() eventParser {
	return eventParser{newParser(e.layout, e.schema.declared.Format), newParser(layout{kind: spec.JSONLines}, spec.Format{})}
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

// detectLayout chooses the events' format: the format that the job gives, else the format saved by earlier runs, else a guess
// from the first events.
func (e *Events) detectLayout(ctx context.Context) error {
	format, saved := e.schema.declared.Format, e.schema.declared.Saved
	e.layout = layout{kind: format.Type, separator: unescape(format.Separator), keySeparator: unescape(format.KeySeparator)}
	l := &e.layout
	switch {
	case format.Pattern != "":
		l.kind = spec.Pattern
	case format.Separator+format.KeySeparator != "":
		l.kind = cmp.Or(l.kind, spec.KeyValue)
	}
	l.kind = cmp.Or(l.kind, saved.Type)
	if l.kind == saved.Type {
		l.separator = []byte(cmp.Or(string(l.separator), saved.Separator))
		l.keySeparator = []byte(cmp.Or(string(l.keySeparator), saved.KeySeparator))
	}
	lacksSeparators := l.kind == spec.KeyValue && (len(l.separator) == 0 || len(l.keySeparator) == 0)
	if l.kind == "" || lacksSeparators {
		if err := e.guessFormat(ctx); err != nil {
			return err
		}
	}
	l.names = fixedNames(l.kind, format)
	for _, segment := range e.segments {
		e.files = append(e.files, &file{name: segment.Path(), layout: *l})
	}
	return nil
}

func (e *Events) guessFormat(ctx context.Context) error {
	l, format, p := &e.layout, e.schema.declared.Format, e.newParser()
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
		l.kind = guessKindOfLines(*l, format, lines)
		if l.kind.IsTable() {
			l.kind = spec.JSONLines
		}
	}
	if l.kind == spec.KeyValue {
		l.choosePairSeparators(format, lines)
	}
	return nil
}

func (e *Events) profileSegment(ctx context.Context, at int) (*profile, error) {
	c, p := newScanner(e.schema.declared, e.files[at]), e.newParser()
	return c.profile, e.spool.Read(ctx, e.segments[at], func(event eventlog.Event) error {
		c.at.line++
		if problem := p.parseEvent(event); problem.IsZero() {
			c.addRow(p.fields)
		} else {
			c.noteProblem(record{first: c.at.line}, problem)
		}
		return nil
	})
}

// inferColumns builds the list of columns: first the columns that the job already knows, then new fields of these events. It
// returns the number of events that could be parsed.
func (e *Events) inferColumns(ctx context.Context) (int64, error) {
	values, err := profileAll(ctx, e.schema.declared, len(e.segments), e.profileSegment)
	if err != nil {
		return 0, err
	}
	s, d := e.schema, e.schema.declared
	if len(e.segments) > 0 && values.readable == 0 && len(d.Loaded) == 0 {
		// A table created now would have no columns. The events stay in the spool until a readable event or the right format
		// comes.
		problem := i18n.New("None of the events can be read as %s. %s", e.layout.kind, fault.From(values.problem.err).Message)
		if !d.Reviewing {
			return 0, fault.New(fault.Data, "%s", problem).WithFix("Give the job the events' format (%s). They wait in the spool until then.", i18n.Setting("type"))
		}
		messages(d.Tell).notice("%s", problem)
	}
	values.listed.reportHiddenKeys(d.Tell)
	if d.ShardColumn != "" {
		if d.Reviewing && values.stats[keyOf(d.ShardColumn)] != nil {
			return 0, errShardColumn(d.ShardColumn)
		}
		delete(values.stats, keyOf(d.ShardColumn))
	}
	delete(values.stats, spec.EventTime)
	stats := values.inOrder()
	types := newInference(d, e.files, stats)
	for _, known := range knownColumns(d) {
		if !s.has(known.Name) && !d.isAdded(known.Name) && keyOf(known.Name) != spec.EventTime {
			s.addKnown(known, values.stats[keyOf(known.Name)], types)
		}
	}
	s.addNew(stats, types)
	s.spellings = types.spellings
	// The event's time is left out if the target was created without it and the job does not name it, since the extra column would
	// stop the job.
	isNamed := slices.ContainsFunc(d.names(), func(name string) bool { return keyOf(name) == spec.EventTime })
	if d.Target == nil || d.Target.ColumnIndex(spec.EventTime) >= 0 || isNamed {
		s.add(column{key: spec.EventTime, SourceColumn: plan.SourceColumn{Name: spec.EventTime, Kind: plan.Instant, Scale: 9}})
	}
	s.addShardColumn()
	return values.readable, nil
}

// knownColumns lists the columns that the job has seen, loaded or named. They remain columns even if the current events lack them.
func knownColumns(d declared) []plan.SourceColumn {
	known := slices.Clone(d.Known)
	for _, name := range d.names() {
		known = append(known, plan.SourceColumn{Name: name})
	}
	for _, given := range d.Format.Fields {
		known = append(known, plan.SourceColumn{Name: given.Name})
	}
	return known
}

func (s *schema) addKnown(known plan.SourceColumn, t *columnStats, types *inference) {
	c := s.declared.newColumn(heading{name: known.Name})
	if t != nil && t.values > 0 {
		t.Name = c.Name
		c = types.inferTypeOrWarn(t)
	} else if !c.typeFixed && known.Type != "" {
		c.Kind, c.Precision, c.Scale = known.Kind, known.Precision, known.Scale
	}
	c.Nested = c.Nested || known.Nested
	s.add(c)
}

func (s *schema) addNew(stats []*columnStats, types *inference) {
	fresh := slices.DeleteFunc(slices.Clone(stats), func(t *columnStats) bool {
		isEmptyOptional := t.optional && t.values == 0
		return isEmptyOptional || s.has(t.Name)
	})
	if room := max(maxEventFields-len(s.columns), 0); len(fresh) > room {
		slices.SortStableFunc(fresh, func(a, b *columnStats) int { return cmp.Compare(b.values, a.values) })
		types.to.notice("The events have more than %d different fields, so %d of the rarest {was|were} left out. Keep ids out of the names of fields.", maxEventFields, len(fresh)-room)
		fresh = fresh[:room]
	}
	for _, t := range fresh {
		s.add(types.inferTypeOrWarn(t))
	}
}

// inferTypeOrWarn is like inferType, but warns of an ambiguous value instead of failing. A new column with ambiguous dates
// becomes text. In an existing date column, an event with an ambiguous date is rejected.
func (n *inference) inferTypeOrWarn(t *columnStats) column {
	if err := n.inferType(t); err != nil && !t.unselected {
		t.ambiguousDates = true
		n.to.notice("%s", fault.From(err).Message)
	}
	n.noteSpelling(t)
	return t.column
}
