package file

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// column describes one column of the selected files, and how to parse its text.
type column struct {
	plan.SourceColumn
	key string
	// typeFixed is set if the Kind comes from the job, the target table or earlier runs, and is not inferred from values.
	typeFixed bool
	// guessed is set if the type was inferred from earlier files. A code such as 00501 then does not pass for a number.
	guessed bool
	// anyTime is set if the column is only known to hold times. Its values decide between date, local time and instant.
	anyTime bool
	// sensitive is set for an excluded or masked column, whose values must not be inspected or quoted in a message.
	sensitive bool
	// unselected is set if the job lists its columns, and this column is not in the list.
	unselected bool
	mark       byte
	// layout is the Go layout of the date format, if the job gives one.
	layout     string
	monthFirst bool
	// ambiguousDates is set if the order of day and month is unknown. A date such as 01/02/2024 is then rejected.
	ambiguousDates bool
}

// keyOf normalises a column name, so that "Order ID", "order-id" and "order_id" count as the same column.
func keyOf(name string) string { return policy.HeaderKey(name) }

// heading is what a file calls one of its columns.
type heading struct {
	name string
	// repeats is the original name of a duplicate column. For example, a second "id" has the name "id_2" and repeats "id".
	repeats string
	// optional marks a column that is left out if it is empty, such as the one after a trailing separator.
	optional bool
}

// headings returns a unique name for each column. A blank name becomes c1, c2 and so on, and a duplicate gets a suffix.
func (l *layout) headings() []heading {
	headings, taken := make([]heading, len(l.names)), map[string]bool{}
	for i, name := range l.names {
		isNginxExtra := l.kind == spec.Nginx && i == len(l.names)-1
		h := heading{name: cmp.Or(strings.Join(strings.Fields(name), " "), spec.NumberedColumn(i)), optional: name == "" || isNginxExtra}
		for n, first := 2, h.name; taken[keyOf(h.name)]; n++ {
			h.name, h.repeats = fmt.Sprintf("%s_%d", first, n), first
		}
		headings[i], taken[keyOf(h.name)] = h, true
	}
	return headings
}

// declared is what a job, its target and its earlier runs say of the columns, before any value is read.
type declared struct {
	*source.Selection
	rules *columnRules
}

// isAdded reports whether a column is computed or holds the file's name, and so does not come from the files.
func (d declared) isAdded(name string) bool {
	return strings.EqualFold(name, d.ShardColumn) || d.Computed[name] != ""
}

// names lists the columns that the job has loaded or names.
func (d declared) names() (names []string) {
	for _, loaded := range d.Loaded {
		names = append(names, loaded.Source)
	}
	for _, listed := range d.Columns {
		names = append(names, listed.Name)
	}
	return append(names, d.Relied...)
}

// targetNames returns the target's columns, to name those of a file with no header. It returns nil if the job names them itself, or
// if its masks and exclusions would not apply under those names.
func (d declared) targetNames() (names []string) {
	if d.Target == nil || d.Target.ColumnIndex(spec.NumberedColumn(0)) >= 0 || len(d.Columns)+len(d.Exclude) > 0 {
		return nil
	}
	for rule := range d.Mask {
		if d.rules.connection.Type != spec.Upload || d.Target.ColumnIndex(plan.ColumnName(rule)) < 0 {
			return nil
		}
	}
	for _, column := range d.Target.Columns {
		if !d.isAdded(column.Name) {
			names = append(names, column.Name)
		}
	}
	return names
}

// newColumn fills in what is known of a column before its values are read: its name, privacy rules, date format and any fixed
// type.
func (d declared) newColumn(h heading) column {
	c := column{key: keyOf(h.name), mark: '.', SourceColumn: plan.SourceColumn{Name: d.knownName(h.name), Kind: plan.Text, Nullable: true}}
	first := cmp.Or(h.repeats, h.name)
	// An exclude, mask or protect rule applies to every spelling of the column's name, and to a duplicate of the column.
	for _, name := range append(d.rules.ruledSpellings(first), c.Name, h.name, c.key, plan.ColumnName(h.name), first, keyOf(first)) {
		other := plan.SourceColumn{Name: name}
		excluded := plan.IsHidden(d.Source, other) && !plan.IsHidden(d.Source, c.SourceColumn)
		masked := plan.MaskOf(d.Source, name) != "" && plan.MaskOf(d.Source, c.Name) == ""
		c.Protected = c.Protected || excluded || masked || d.rules.isProtected(name)
	}
	c.sensitive = plan.IsHidden(d.Source, c.SourceColumn) || plan.MaskOf(d.Source, c.Name) != ""
	c.typeFixed = c.sensitive
	listed := findByKey(d.Columns, c.key, func(listed spec.Column) string { return listed.Name })
	given := findByKey(d.Format.Fields, c.key, func(given spec.FileField) string { return given.Name })
	c.unselected = len(d.Columns) > 0 && listed.Name == ""
	if format := cmp.Or(given.DateFormat, d.Format.DateFormat); format != "" {
		c.layout, _ = spec.DateLayout(format)
		month := max(strings.Index(c.layout, "Jan"), strings.IndexByte(strings.ReplaceAll(c.layout, "15", "--"), '1'))
		c.monthFirst = month < strings.IndexByte(strings.ReplaceAll(c.layout, "2006", "----"), '2')
	}
	if !c.sensitive {
		d.fixType(&c, listed, given)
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
func (d declared) knownName(name string) string {
	key := keyOf(name)
	respelt := slices.DeleteFunc(d.rules.ruledSpellings(name), func(rule string) bool { return keyOf(rule) != key })
	for _, mask := range slices.Concat([]string{name, key}, respelt, []string{plan.ColumnName(name)}) {
		if plan.MaskOf(d.Source, mask) != "" {
			name = mask
			break
		}
	}
	return cmp.Or(
		findByKey(d.Columns, key, func(c spec.Column) string { return c.Name }).Name,
		findByKey(d.Loaded, key, func(c plan.LoadedColumn) string { return c.Source }).Source,
		name)
}

// fixType sets the column's type from earlier runs, the target table or the job. Such a type takes priority over inference.
func (d declared) fixType(c *column, listed spec.Column, given spec.FileField) {
	loaded := findByKey(d.Loaded, c.key, func(c plan.LoadedColumn) string { return c.Source })
	wanted := cmp.Or(listed.Type, given.Type)
	c.guessed = wanted == "" && loaded.Kind != "" && d.Files.OwnTable
	if target := d.Target; target != nil {
		if at := target.ColumnIndex(cmp.Or(listed.As, loaded.Target, plan.ColumnName(c.Name))); at >= 0 {
			// A text column in the target holds any value, so a type that the job gives the field still decides how it is parsed.
			if existing := target.Columns[at].Type; given.Type == "" || !existing.IsText() {
				wanted = existing.String()
			}
		} else {
			loaded.Kind = ""
		}
	}
	if wanted != "" {
		c.setType(value.ParseType(wanted))
	}
	if !c.typeFixed && loaded.Kind == "" && slices.ContainsFunc(d.Files.Times, func(name string) bool { return keyOf(name) == c.key }) {
		c.Kind, c.typeFixed, c.anyTime = plan.WallClock, true, true
		return
	}
	// With a unit, the value is a unix timestamp. It is passed on as text, and the engine converts it to a time.
	isCreatedWithUnit := strings.EqualFold(d.Created.Column, c.Name) && d.Created.Unit != ""
	if c.Kind.IsTime() && (listed.Unit != "" || isCreatedWithUnit) {
		c.Kind = plan.Text
	}
	if loaded.Kind != "" && (wanted == "" || !isExact(loaded.Kind) || !isExact(c.Kind)) {
		c.Kind, c.typeFixed = loaded.Kind, true
	}
}

func isExact(kind plan.SourceKind) bool { return kind == plan.Integer || kind == plan.Decimal }

// setType fixes the column's kind to the one that suits a MaxCompute type.
func (c *column) setType(t value.Type) {
	c.typeFixed, c.Type = true, t.String()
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

// readDate parses a date by the job's date format. If that fails, it tries the common formats, with the same order of day and
// month.
func (c *column) readDate(text []byte) (date, bool) {
	if c.layout != "" {
		if d, ok := parseLayout(text, c.layout); ok {
			return d, true
		}
	}
	d, ok := parseDate(text)
	if !ok && c.typeFixed && len(text) == len("20060102") {
		return parseLayout(text, "20060102")
	}
	isAmbiguous := d.shortYear || (d.eitherWay && d.day != d.month)
	if c.ambiguousDates && isAmbiguous {
		return d, false
	}
	if d.eitherWay && c.monthFirst {
		d = d.swapped()
	}
	return d, ok
}
