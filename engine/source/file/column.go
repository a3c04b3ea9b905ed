package file

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// column is a column of the selected files, and how its text is read.
type column struct {
	plan.SourceColumn
	key string
	// ruled is set if the Kind comes from the job, the target or earlier runs, whatever the values are.
	ruled bool
	// anyTime is set if all that is ruled is that the column holds times, and its values say of which Kind.
	anyTime bool
	// unseen is set if the values must not be looked at, or shown in a message.
	unseen bool
	// unread is set if the job leaves the column out.
	unread bool
	mark   byte
	// layout is the Go layout of the date format, if the job gives one.
	layout     string
	monthFirst bool
	// unsure is set if nothing says how to read a date such as 01/02/2024, which then counts as none.
	unsure bool
}

// keyOf gives one key to the spellings of a name that people take for the same: Order ID, order-id and order_id.
func keyOf(name string) string { return policy.HeaderKey(name) }

// heading is what a file calls one of its columns.
type heading struct {
	name string
	// repeats is the name that was already taken, for a column that had to be numbered.
	repeats string
	// optional marks a column that is left out if it is empty, such as the one after a trailing separator.
	optional bool
}

// headings names each position of a layout once.
func (l *layout) headings() []heading {
	headings, taken := make([]heading, len(l.names)), map[string]bool{}
	for i, name := range l.names {
		h := heading{name: cmp.Or(strings.Join(strings.Fields(name), " "), spec.NumberedColumn(i)), optional: name == "" || l.kind == spec.Nginx && i == len(l.names)-1}
		for n, first := 2, h.name; taken[keyOf(h.name)]; n++ {
			h.name, h.repeats = fmt.Sprintf("%s_%d", first, n), first
		}
		headings[i], taken[keyOf(h.name)] = h, true
	}
	return headings
}

// newColumn settles what can be known of a column before its values are seen.
func (s *Source) newColumn(h heading) column {
	selection := s.selection
	c := column{key: keyOf(h.name), mark: '.', SourceColumn: plan.SourceColumn{Name: s.knownName(h.name), Kind: plan.Text, Nullable: true}}
	first := cmp.Or(h.repeats, h.name)
	// A rule holds under any spelling of a name, and for a second column of that name.
	for _, name := range append(s.ruledSpellings(first), c.Name, h.name, c.key, plan.ColumnName(h.name), first, keyOf(first)) {
		other := plan.SourceColumn{Name: name}
		excluded := plan.IsHidden(selection.Source, other) && !plan.IsHidden(selection.Source, c.SourceColumn)
		masked := plan.MaskOf(selection.Source, name) != "" && plan.MaskOf(selection.Source, c.Name) == ""
		c.Protected = c.Protected || excluded || masked || s.isProtected(name)
	}
	c.unseen = plan.IsHidden(selection.Source, c.SourceColumn) || plan.MaskOf(selection.Source, c.Name) != ""
	c.ruled = c.unseen
	declared := findByKey(selection.Columns, c.key, func(declared spec.Column) string { return declared.Name })
	given := findByKey(selection.Format.Fields, c.key, func(given spec.FileField) string { return given.Name })
	c.unread = len(selection.Columns) > 0 && declared.Name == ""
	if format := cmp.Or(given.DateFormat, selection.Format.DateFormat); format != "" {
		c.layout, _ = spec.DateLayout(format)
		month := max(strings.Index(c.layout, "Jan"), strings.IndexByte(strings.ReplaceAll(c.layout, "15", "--"), '1'))
		c.monthFirst = month < strings.IndexByte(strings.ReplaceAll(c.layout, "2006", "----"), '2')
	}
	if !c.unseen {
		s.rule(&c, declared, given)
	}
	return c
}

func findByKey[T any](items []T, key string, nameOf func(T) string) (found T) {
	if at := slices.IndexFunc(items, func(item T) bool { return keyOf(nameOf(item)) == key }); at >= 0 {
		return items[at]
	}
	return found
}

// knownName returns the spelling by which earlier runs or the job know a column.
func (s *Source) knownName(name string) string {
	selection, key := s.selection, keyOf(name)
	respelt := slices.DeleteFunc(s.ruledSpellings(name), func(rule string) bool { return keyOf(rule) != key })
	for _, mask := range slices.Concat([]string{name, key}, respelt, []string{plan.ColumnName(name)}) {
		if plan.MaskOf(selection.Source, mask) != "" {
			name = mask
			break
		}
	}
	return cmp.Or(
		findByKey(selection.Columns, key, func(c spec.Column) string { return c.Name }).Name,
		findByKey(selection.Loaded, key, func(c plan.LoadedColumn) string { return c.Source }).Source,
		name)
}

// rule applies what goes before the values: earlier runs, then the target, then the job.
func (s *Source) rule(c *column, declared spec.Column, given spec.FileField) {
	loaded := findByKey(s.selection.Loaded, c.key, func(c plan.LoadedColumn) string { return c.Source })
	wanted := cmp.Or(declared.Type, given.Type)
	if target := s.selection.Target; target != nil {
		if at := target.ColumnIndex(cmp.Or(declared.As, loaded.Target, plan.ColumnName(c.Name))); at >= 0 {
			// Text holds any value, so it takes a field that the job gives a type as that type is written.
			if existing := target.Columns[at].Type; given.Type == "" || !existing.IsText() {
				wanted = existing.String()
			}
		} else {
			loaded.Kind = ""
		}
	}
	if wanted != "" {
		c.take(value.ParseType(wanted))
	}
	if !c.ruled && loaded.Kind == "" && slices.ContainsFunc(s.Times, func(name string) bool { return keyOf(name) == c.key }) {
		c.Kind, c.ruled, c.anyTime = plan.WallClock, true, true
		return
	}
	// With a unit, it is the engine that makes a time of the number or text.
	if c.Kind.IsTime() && (declared.Unit != "" || strings.EqualFold(s.selection.Created.Column, c.Name) && s.selection.Created.Unit != "") {
		c.Kind = plan.Text
	}
	if loaded.Kind != "" && (wanted == "" || !isExact(loaded.Kind) || !isExact(c.Kind)) {
		c.Kind, c.ruled = loaded.Kind, true
	}
}

func isExact(kind plan.SourceKind) bool { return kind == plan.Integer || kind == plan.Decimal }

// take makes a column give the values that a type wants.
func (c *column) take(t value.Type) {
	c.ruled, c.Type = true, t.String()
	switch {
	case t.IsInteger():
		c.Kind = plan.Integer
	case t.Kind == value.Decimal:
		c.Kind, c.Precision, c.Scale = plan.Decimal, value.MaxPrecision, value.MaxScale
		if t.Size > 0 {
			c.Precision, c.Scale = t.Size, t.Scale
		}
	case t.Kind == value.Float || t.Kind == value.Double:
		c.Kind = plan.Double
	case t.Kind == value.Boolean:
		c.Kind = plan.Boolean
	case t.Kind == value.Date:
		c.Kind = plan.Date
	case t.Kind == value.TimestampNTZ:
		c.Kind = plan.WallClock
	case t.Kind == value.DateTime || t.Kind == value.Timestamp:
		c.Kind = plan.Instant
	}
}

func (c *column) isNumeric() bool { return isExact(c.Kind) || c.Kind == plan.Double }

// readDate tries the job's format, and then the usual spellings in that format's order of day and month.
func (c *column) readDate(text []byte) (date, bool) {
	if c.layout != "" {
		if d, ok := parseLayout(text, c.layout); ok {
			return d, true
		}
	}
	d, ok := parseDate(text)
	if !ok && c.ruled && len(text) == len("20060102") {
		return parseLayout(text, "20060102")
	}
	if c.unsure && (d.shortYear || d.eitherWay && d.day != d.month) {
		return d, false
	}
	if d.eitherWay && c.monthFirst {
		d = d.swapped()
	}
	return d, ok
}
