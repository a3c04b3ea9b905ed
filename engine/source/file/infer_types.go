package file

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// conventions records which decimal mark, and which order of day and month, the files' unambiguous columns use.
type conventions struct {
	point, comma, dayFirst, monthFirst bool
}

func conventionsOf(stats []*columnStats) (h conventions) {
	for _, t := range stats {
		h.point = h.point || (t.point.proof.exists() && t.fits(t.point.count))
		h.comma = h.comma || (t.comma.proof.exists() && t.fits(t.comma.count))
		h.dayFirst = h.dayFirst || (t.proofs[0].exists() && t.fits(t.dates[0]))
		h.monthFirst = h.monthFirst || (t.proofs[1].exists() && t.fits(t.dates[1]))
	}
	return h
}

// fits reports whether a column can take a type that count of its values match. An inferred type must match all values. A fixed
// type need match only one, since the other values are rejected.
func (t *columnStats) fits(count int64) bool { return count > 0 && (t.typeFixed || count == t.values) }

func (s *Source) inferColumns(values *profile) error {
	stats, err := values.finish(s.files)
	if err != nil {
		return err
	}
	conventions := conventionsOf(stats)
	for _, t := range stats {
		if err := s.inferType(t, conventions); err != nil && !t.unselected {
			return err
		}
		if at := t.rounded; at.exists() && !t.unselected && at.file.isDelimited() {
			s.notice("%s, line %s: %s holds a long number that a spreadsheet seems to have rounded. If it is an id, make the file again with that column as text.", at.file.name, at.line, t.Name)
		}
		s.addColumn(t.column)
		s.noteSpelling(t)
	}
	for _, loaded := range s.selection.Loaded {
		// Keep a loaded column that the current lines of a log lack, or that an empty file cannot show.
		mayLack := s.files[0].isKeyed() || len(stats) == 0 || s.files[0].kind == spec.Nginx
		if mayLack && !s.isAdded(loaded.Source) && s.columnIndex(loaded.Source) < 0 {
			s.addColumn(s.newColumn(heading{name: loaded.Source}))
		}
	}
	if len(s.columns) == 0 {
		return fault.New(fault.Invalid, "%s is empty.", s.files[0].name)
	}
	guessed := slices.ContainsFunc(s.columns, func(c column) bool { return !c.typeFixed && !c.unselected })
	if guessed && len(s.chunks()) == 0 && s.selection.Target == nil && s.selection.Account != nil && !s.selection.Reviewing {
		return fault.New(fault.Invalid, "%s has no rows to find the types of a new table by.", s.files[0].name)
	}
	if err := s.checkNames(); err != nil {
		return err
	}
	return values.checkRequired()
}

// recallColumns lists the columns when no file is left, from what the job has loaded and the columns that it names.
func (s *Source) recallColumns() {
	var names []string
	for _, loaded := range s.selection.Loaded {
		names = append(names, loaded.Source)
	}
	for _, declared := range s.selection.Columns {
		names = append(names, declared.Name)
	}
	for _, name := range append(names, s.selection.Relied...) {
		if s.selection.Computed[name] == "" && s.columnIndex(name) < 0 {
			s.addColumn(s.newColumn(heading{name: name}))
		}
	}
}

// isAdded reports whether a column is computed or holds the file's name, and so does not come from the files.
func (s *Source) isAdded(name string) bool {
	return strings.EqualFold(name, s.selection.ShardColumn) || s.selection.Computed[name] != ""
}

func (s *Source) addColumn(c column) {
	c.Type = cmp.Or(c.Type, plan.LosslessType(c.SourceColumn, spec.Types2, "").String())
	s.columns = append(s.columns, c)
}

func (s *Source) columnIndex(name string) int {
	key := keyOf(name)
	return slices.IndexFunc(s.columns, func(c column) bool { return c.key == key })
}

// checkNames checks that the fields named in the job exist in the files, and adds the column for each row's file name.
func (s *Source) checkNames() error {
	for _, given := range s.selection.Format.Fields {
		if s.columnIndex(given.Name) < 0 && !s.files[0].isKeyed() {
			return fault.At("source.format.fields", "%s has no column %s.", s.files[0].name, given.Name)
		}
	}
	for _, f := range s.files[1:] {
		// Warn, because a column that is named differently in this file's header would silently become NULL.
		if len(f.names) > 0 && len(s.files[0].names) > 0 && !slices.Equal(f.requiredKeys(), s.files[0].requiredKeys()) {
			s.notice("%s has other columns than %s. Each row gets NULL in those that its file lacks.", f.name, s.files[0].name)
			break
		}
	}
	if name := s.selection.ShardColumn; name != "" && s.columnIndex(name) >= 0 {
		return fault.At("source.shard_column", "Another column, or the partition, is already called %s.", name)
	} else if name != "" {
		s.addColumn(column{key: keyOf(name), SourceColumn: plan.SourceColumn{Name: name, Kind: plan.Text}})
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

// inferType gives a column the narrowest kind that holds all its values, and chooses its date order or decimal mark.
func (s *Source) inferType(t *columnStats, h conventions) error {
	isDates := t.fits(t.dates[0]) || t.fits(t.dates[1])
	isNumbers := t.fits(t.point.count) || t.fits(t.comma.count)
	if !t.typeFixed && isNumbers && t.phonesOrIDs*2 > t.values {
		if !t.unselected {
			s.remark("%s is loaded as text, since its values look like mobile or identity-card numbers. To load numbers, give it the type BIGINT.", t.Name)
		}
		return nil
	}
	wouldBeTyped := t.Kind != plan.Text || (!t.typeFixed && (isDates || isNumbers))
	t.Placeholders = t.placeholders > 0 && !s.selection.Format.NullPlaceholders && !t.unselected && wouldBeTyped
	switch at := t.placeholder; {
	case t.Placeholders && !t.typeFixed:
		s.notice("%s is loaded as text, since %d of its values {is a placeholder|are placeholders}, such as %s on line %s of %s. They can be taken for NULL (%s).", t.Name, t.placeholders, at.text, at.line, at.file.name, i18n.Setting("null_placeholders"))
	case !t.typeFixed && t.percentages > t.others && t.others <= fewOthers && !t.unselected:
		s.notice("%s is loaded as text, since its numbers have a percent sign. To load numbers, save the file without it.", t.Name)
	case !t.typeFixed && t.placeholders > 0 && !s.selection.Format.NullPlaceholders:
	case (t.typeFixed && t.Kind.IsTime()) || (!t.typeFixed && isDates):
		return s.decideDates(t, h)
	case t.isNumeric() || (!t.typeFixed && isNumbers):
		return s.decideNumbers(t, h)
	case !t.typeFixed && t.fits(t.booleans):
		t.Kind = plan.Boolean
	case !t.typeFixed && t.priced > 0 && t.others == 0 && !t.unselected:
		s.notice("%s is loaded as text, since its numbers have a currency's sign. To load numbers, save the file without it.", t.Name)
	case strings.HasPrefix(t.other.text, "0") && countDigits([]byte(t.other.text)) == len(t.other.text):
		// Ids with leading zeros are meant to be text.
	case !t.typeFixed && t.others > 0 && t.others <= fewOthers && t.point.count+t.dates[0] >= t.others && !t.unselected:
		s.notice("%s is loaded as text, since %s, line %s holds something other than a number or a date.", t.Name, t.other.file.name, t.other.line)
	}
	return nil
}

func (s *Source) decideDates(t *columnStats, h conventions) error {
	dayFirst, monthFirst := t.proofs[0].exists(), t.proofs[1].exists()
	if !dayFirst && !monthFirst {
		dayFirst, monthFirst = h.dayFirst, h.monthFirst
	}
	if doubt := t.shortYear; doubt.exists() {
		return s.errAmbiguous("date_format", doubt, "%s, line %s: the year of %s has only two digits. Give the date format, such as dd/MM/yy or MM/dd/yy.")
	}
	if doubt := t.twoDates; doubt.exists() && !dayFirst && !monthFirst {
		dayFirst, monthFirst = s.recall(t, doubt, plan.DatePatterns(doubt.text))
	}
	if doubt := t.twoDates; doubt.exists() && (dayFirst == monthFirst || s.haveMixedSeparators()) {
		return s.errAmbiguous("date_format", doubt, "%s, line %s: in %s, the day or the month may come first. Give the date format, such as dd/MM/yyyy or MM/dd/yyyy.")
	}
	if t.layout == "" {
		onlyMonthFirstIsProved, moreFitMonthFirst := monthFirst && !dayFirst, monthFirst == dayFirst && t.dates[1] > t.dates[0]
		t.monthFirst = onlyMonthFirstIsProved || moreFitMonthFirst
	}
	t.Scale = t.digits
	switch {
	case t.typeFixed && !t.anyTime:
	case t.hasZone:
		t.Kind = plan.Instant
	case t.hasTime:
		t.Kind = plan.WallClock
	default:
		t.Kind = plan.Date
	}
	return nil
}

func (s *Source) decideNumbers(t *columnStats, h conventions) (err error) {
	t.mark, err = s.decideMark(t, h)
	if err != nil || t.typeFixed {
		return err
	}
	seen := t.point
	if t.mark == ',' {
		seen = t.comma
	}
	// The widest DECIMAL costs nothing in MaxCompute, and leaves room for the next file.
	scale := min(value.MaxScale, value.MaxPrecision-seen.whole)
	switch {
	case !t.fits(seen.count) || (seen.huge && !seen.fractional) || seen.scale > scale:
	case seen.fractional:
		t.Kind, t.Precision, t.Scale = plan.Decimal, value.MaxPrecision, scale
	default:
		t.Kind = plan.Integer
	}
	return nil
}

// decideMark chooses the decimal mark from the job's setting, else the column's values, else the other columns' values. If none
// of them decides it, the error asks the user to choose.
func (s *Source) decideMark(t *columnStats, h conventions) (byte, error) {
	if mark := s.selection.Format.DecimalMark; mark != "" && s.files[0].isDelimited() {
		return mark[0], nil
	}
	point, comma := t.point.proof.exists(), t.comma.proof.exists()
	if !point && !comma {
		point, comma = h.point, h.comma
	}
	doubt := cmp.Or(t.comma.proof, t.twoNumbers)
	byCommas := doubt.exists() && string(doubt.file.separator) == ","
	switch {
	case t.twoNumbers.exists() && s.haveMixedSeparators():
		doubt = t.twoNumbers
	// In a file divided by commas, 1,5 is as likely a list as a number.
	case comma && !point && !byCommas:
		return ',', nil
	case !doubt.exists() || (point && (!comma || !t.twoNumbers.exists())):
		return '.', nil
	case !comma && ((byCommas && !strings.Contains(doubt.text, ".")) || !t.fits(t.point.count)):
		return '.', nil
	case !comma && byCommas && t.typeFixed && t.Kind != plan.Integer:
		return '.', nil
	// Countries that write 1.234 for 1234 use semicolons in CSV, and would write a small number with no point.
	case !comma && byCommas && !t.typeFixed && !t.bare:
		s.notice("In %s the point is read as a decimal mark. If it groups thousands, load the file again with a comma as the decimal mark (%s).", t.Name, i18n.Setting("decimal_mark"))
		return '.', nil
	case !point && !comma:
		point, comma = s.recall(t, doubt, plan.NumberPatterns)
		if point != comma {
			return decimalMarks[slices.Index([]bool{point, comma}, true)], nil
		}
	}
	return 0, s.errAmbiguous("decimal_mark", doubt, "%s, line %s: %s can be read in two ways. Say whether the decimal mark is a point or a comma.")
}

// haveMixedSeparators reports whether the files use different separators. Such files come from different programs or countries,
// so one file's date order and decimal mark say nothing about another's.
func (s *Source) haveMixedSeparators() bool {
	separators := map[string]bool{}
	for _, f := range s.files {
		if f.isDelimited() && f.kind != spec.XLSX && len(f.names) > 1 {
			separators[string(f.separator)] = true
		}
	}
	return len(separators) > 1
}

// errAmbiguous asks the user to set a format option, and quotes the ambiguous value. Its kind is fault.Data, so only users who
// may see rows see the message.
func (s *Source) errAmbiguous(option string, doubt example, format i18n.Format) error {
	problem := i18n.New(format, doubt.file.name, doubt.line, doubt.text)
	return &fault.Error{Kind: fault.Data, Message: problem, Fields: []fault.Field{{Path: "source.format." + option, Message: problem}}}
}
