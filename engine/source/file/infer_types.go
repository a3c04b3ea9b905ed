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

// inference chooses the type of each column of some files, and how its dates and numbers are written.
type inference struct {
	format spec.Format
	files  []*file
	// proved are the spellings of the job's earlier files, and spellings those that these files prove.
	proved, spellings []plan.Spelling
	isUpload          bool
	to                messages
	// These record which decimal mark, and which order of day and month, the files' unambiguous columns use.
	point, comma, dayFirst, monthFirst bool
}

func newInference(d declared, files []*file, stats []*columnStats) *inference {
	n := &inference{format: d.Format, files: files, proved: d.Saved.Spellings, isUpload: d.rules.connection.Type == spec.Upload, to: d.Tell}
	for _, t := range stats {
		n.point = n.point || (t.point.proof.exists() && t.fits(t.point.count))
		n.comma = n.comma || (t.comma.proof.exists() && t.fits(t.comma.count))
		n.dayFirst = n.dayFirst || (t.proofs[0].exists() && t.fits(t.dates[0]))
		n.monthFirst = n.monthFirst || (t.proofs[1].exists() && t.fits(t.dates[1]))
	}
	return n
}

// fits reports whether a column can take a type that count of its values match. An inferred type must match all values. A fixed
// type need match only one, since the other values are rejected.
func (t *columnStats) fits(count int64) bool { return count > 0 && (t.typeFixed || count == t.values) }

// inferType gives a column the narrowest kind that holds all its values, and chooses its date order or decimal mark.
func (n *inference) inferType(t *columnStats) error {
	isDates := t.fits(t.dates[0]) || t.fits(t.dates[1])
	isNumbers := t.fits(t.point.count) || t.fits(t.comma.count)
	if !t.typeFixed && isNumbers && t.phonesOrIDs*2 > t.values {
		if !t.unselected {
			n.to.remark("%s is loaded as text, since its values look like mobile or identity-card numbers. To load numbers, give it the type BIGINT.", t.Name)
		}
		return nil
	}
	wouldBeTyped := t.Kind != plan.Text || (!t.typeFixed && (isDates || isNumbers))
	t.Placeholders = t.placeholders > 0 && !n.format.NullPlaceholders && !t.unselected && wouldBeTyped
	switch at := t.placeholder; {
	case t.Placeholders && !t.typeFixed:
		n.to.notice("%s is loaded as text, since %d of its values {is a placeholder|are placeholders}, such as %s on line %s of %s. They can be taken for NULL (%s).", t.Name, t.placeholders, at.text, at.line, at.file.name, i18n.Setting("null_placeholders"))
	case !t.typeFixed && t.percentages > t.others && t.others <= fewOthers && !t.unselected:
		n.to.notice("%s is loaded as text, since its numbers have a percent sign. To load numbers, save the file without it.", t.Name)
	case !t.typeFixed && t.placeholders > 0 && !n.format.NullPlaceholders:
	case (t.typeFixed && t.Kind.IsTime()) || (!t.typeFixed && isDates):
		return n.decideDates(t)
	case t.isNumeric() || (!t.typeFixed && isNumbers):
		return n.decideNumbers(t)
	case !t.typeFixed && t.fits(t.booleans):
		t.Kind = plan.Boolean
	case !t.typeFixed && t.priced > 0 && t.others == 0 && !t.unselected:
		n.to.notice("%s is loaded as text, since its numbers have a currency's sign. To load numbers, save the file without it.", t.Name)
	case strings.HasPrefix(t.other.text, "0") && countDigits([]byte(t.other.text)) == len(t.other.text):
		// Ids with leading zeros are meant to be text.
	case !t.typeFixed && t.others > 0 && t.others <= fewOthers && t.point.count+t.dates[0] >= t.others && !t.unselected:
		n.to.notice("%s is loaded as text, since %s, line %s holds something other than a number or a date.", t.Name, t.other.file.name, t.other.line)
	}
	return nil
}

func (n *inference) decideDates(t *columnStats) error {
	dayFirst, monthFirst := t.proofs[0].exists(), t.proofs[1].exists()
	if !dayFirst && !monthFirst {
		dayFirst, monthFirst = n.dayFirst, n.monthFirst
	}
	if doubt := t.shortYear; doubt.exists() {
		return errAmbiguous("date_format", doubt, "%s, line %s: the year of %s has only two digits. Give the date format, such as dd/MM/yy or MM/dd/yy.")
	}
	if doubt := t.twoDates; doubt.exists() && !dayFirst && !monthFirst {
		dayFirst, monthFirst = n.recall(t, doubt, plan.DatePatterns(doubt.text))
	}
	if doubt := t.twoDates; doubt.exists() && (dayFirst == monthFirst || n.haveMixedSeparators()) {
		return errAmbiguous("date_format", doubt, "%s, line %s: in %s, the day or the month may come first. Give the date format, such as dd/MM/yyyy or MM/dd/yyyy.")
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

func (n *inference) decideNumbers(t *columnStats) (err error) {
	t.mark, err = n.decideMark(t)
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
func (n *inference) decideMark(t *columnStats) (byte, error) {
	if mark := n.format.DecimalMark; mark != "" && n.files[0].isDelimited() {
		return mark[0], nil
	}
	point, comma := t.point.proof.exists(), t.comma.proof.exists()
	if !point && !comma {
		point, comma = n.point, n.comma
	}
	doubt := cmp.Or(t.comma.proof, t.twoNumbers)
	byCommas := doubt.exists() && string(doubt.file.separator) == ","
	switch {
	case t.twoNumbers.exists() && n.haveMixedSeparators():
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
		n.to.notice("In %s the point is read as a decimal mark. If it groups thousands, load the file again with a comma as the decimal mark (%s).", t.Name, i18n.Setting("decimal_mark"))
		return '.', nil
	case !point && !comma:
		point, comma = n.recall(t, doubt, plan.NumberPatterns)
		if point != comma {
			return decimalMarks[slices.Index([]bool{point, comma}, true)], nil
		}
	}
	return 0, errAmbiguous("decimal_mark", doubt, "%s, line %s: %s can be read in two ways. Say whether the decimal mark is a point or a comma.")
}

// haveMixedSeparators reports whether the files use different separators. Such files come from different programs or countries,
// so one file's date order and decimal mark say nothing about another's.
func (n *inference) haveMixedSeparators() bool {
	separators := map[string]bool{}
	for _, f := range n.files {
		if f.isDelimited() && f.kind != spec.XLSX && len(f.names) > 1 {
			separators[string(f.separator)] = true
		}
	}
	return len(separators) > 1
}

// errAmbiguous asks the user to set a format option, and quotes the ambiguous value. Its kind is fault.Data, so only users who
// may see rows see the message.
func errAmbiguous(option string, doubt example, format i18n.Format) error {
	problem := i18n.New(format, doubt.file.name, doubt.line, doubt.text)
	return &fault.Error{Kind: fault.Data, Message: problem, Fields: []fault.Field{{Path: "source.format." + option, Message: problem}}}
}
