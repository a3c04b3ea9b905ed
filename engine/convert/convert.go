// Package convert turns a source's rows into values of the target's types, exactly or not at all.
package convert

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// DefaultMaxBytes is MaxCompute's limit on a cell, unless a project has raised it.
const DefaultMaxBytes = 8 << 20

// Tally counts the values that a documented rule has changed: zero dates that became NULL, and times that daylight saving skips.
type Tally struct {
	ZeroDates    int64
	SkippedHours int64
}

// Reject says why a row cannot be written.
type Reject struct {
	Column string
	Reason i18n.Text
	// TooBig is set if a larger MaxBytes might let the row pass.
	TooBig bool
}

// misfit is the reason why a value does not fit its column. It is an integer and not an error, so that conversion allocates
// nothing.
type misfit uint8

const (
	fits misfit = iota
	outOfRange
	losesDigits
	wrongForm
	zeroDate
	tooLong
	notUTF8
	tooBig
	isNull
	noBucket
)

// cellFunc converts a cell that is not nil. out is zero when it is called.
type cellFunc func(cell any, out *value.Value) misfit

type column struct {
	convert  cellFunc
	read     int
	required bool
	// takesInt64 and takesBytes are set if a cell of that Go type needs no conversion. Skipping the call saves measurable time.
	takesInt64, takesBytes bool
}

// Converter converts source rows to the target's types. It is not safe for concurrent use.
type Converter struct {
	Tally
	// MaxBytes is the largest cell that the target takes.
	MaxBytes int

	plan    *plan.Plan
	fields  []plan.Field
	columns []column
	clock   value.Clock
}

// New makes a converter for some fields of a plan. maskKey is the key of the hash mask, and keyed is set if rows
// are matched by the plan's key.
func New(p *plan.Plan, fields []plan.Field, maskKey []byte, keyed bool) *Converter {
	c := &Converter{MaxBytes: DefaultMaxBytes, plan: p, fields: fields, clock: value.Clock{Zone: p.Zone}}
	for _, field := range fields {
		if !field.HasSource() {
			c.columns = append(c.columns, column{read: -1})
			continue
		}
		required := field.Target.NotNull
		for _, key := range p.Key {
			// A NULL key matches nothing, so its row would be added again in every run.
			isKey := keyed && key.Target.Name == field.Target.Name
			required = required || isKey
		}
		convert := c.cellFunc(field, maskKey)
		if p.Job.Target.EmptyAsNull && field.Source.Kind == plan.Text {
			convert = emptyAsNull(convert)
		}
		plain := field.Mask == "" && field.Unit == "" && !p.Job.Target.EmptyAsNull
		if keyed && !field.Target.Type.IsInteger() && slices.ContainsFunc(p.Target.PrimaryKey, isNamed(field.Target.Name)) {
			convert, plain = withOneBucket(field.Target.Type, convert), false
		}
		c.columns = append(c.columns, column{
			convert: convert, read: field.Read, required: required,
			takesInt64: plain && field.Target.Type.Kind == value.BigInt,
			takesBytes: plain && field.Target.Type.Kind == value.String && field.Source.Kind == plan.Text,
		})
	}
	return c
}

func isNamed(name string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(name, other) }
}

// withOneBucket wraps the converter of a Delta table's key column, to reject a value whose bucket is uncertain.
func withOneBucket(t value.Type, convert cellFunc) cellFunc {
	return func(cell any, out *value.Value) misfit {
		problem := convert(cell, out)
		if problem == fits && !out.Null && !t.HasOneBucket(out) {
			return noBucket
		}
		return problem
	}
}

func (c *Converter) cellFunc(field plan.Field, maskKey []byte) cellFunc {
	target := field.Target.Type
	switch {
	case field.Mask != "":
		return limitText(target, masked(field.Mask, maskKey))
	case target.IsText():
		return limitText(target, c.toText(field))
	case target.IsInteger():
		return toInteger(target)
	case target.Kind == value.Boolean:
		return toBoolean()
	case target.Kind == value.Float || target.Kind == value.Double:
		return toFloat(target)
	case target.Kind == value.Decimal:
		return toDecimal(field.Source, target)
	case target.Kind == value.Binary:
		return toBytes()
	}
	return c.toTime(field)
}

// Convert converts a row into out, which has one value for each field. It returns nil, or the reason to reject the row. The
// values may point into row or the converter, and are valid until the next call.
func (c *Converter) Convert(row []any, out []value.Value) *Reject {
	for i := range c.columns {
		column, target := &c.columns[i], &out[i]
		var cell any
		if column.read >= 0 {
			cell = row[column.read]
		}
		if number, ok := cell.(int64); ok && column.takesInt64 {
			target.Int, target.Null = number, false
			continue
		}
		if text, ok := cell.([]byte); ok && column.takesBytes && len(text) <= c.MaxBytes {
			target.Bytes, target.Null = text, false
			continue
		}
		if cell == nil {
			*target = value.Null
		} else {
			*target = value.Value{}
			if problem := column.convert(cell, target); problem != fits {
				return c.reject(i, row, problem)
			}
			if len(target.Bytes) > c.MaxBytes {
				return c.reject(i, row, tooBig)
			}
		}
		if target.Null && column.required {
			return c.reject(i, row, isNull)
		}
	}
	return nil
}

func (c *Converter) reject(at int, row []any, problem misfit) *Reject {
	field := c.fields[at]
	shown, target := Show(field, row), field.Target.Type
	reject := &Reject{Column: field.Source.Name, TooBig: problem == tooBig}
	switch problem {
	case outOfRange:
		reject.Reason = i18n.New("%s is outside the range of %s.", shown, target)
	case losesDigits:
		reject.Reason = i18n.New("%s would lose digits as %s.", shown, target)
	case zeroDate:
		reject.Reason = i18n.New("%s is not a date of the calendar.", shown)
	case tooLong:
		reject.Reason = i18n.New("The text is longer than %s allows.", target)
	case notUTF8:
		reject.Reason = i18n.New("The bytes are not UTF-8 text, which %s needs.", target)
	case tooBig:
		reject.Reason = i18n.New("The value is larger than the %d bytes that MaxCompute takes in a cell.", c.MaxBytes)
	case isNull:
		reject.Reason = i18n.New("The column cannot be NULL: it is part of the key, or NOT NULL in the target.")
	case noBucket:
		reject.Reason = i18n.New("%s cannot be a key in a Delta table: Alibaba Cloud's SDKs do not agree on the bucket of text beyond ASCII, or of a time before 1970. Choose a new target table that is an ordinary one, since this table stays a Delta table.", shown)
	default:
		reject.Reason = i18n.New("%s is not a value of type %s.", shown, target)
	}
	return reject
}

// Show returns a field's source value for a message. It shortens a long value, and shows a masked value as ***.
func Show(field plan.Field, row []any) string {
	const longest = 80
	switch cell := row[field.Read]; {
	case cell == nil:
		return "NULL"
	case field.Mask != "":
		return "***"
	}
	text := source.AppendText(nil, row[field.Read])
	if !utf8.Valid(text) {
		text = value.Type{Kind: value.Binary}.Append(nil, value.Value{Bytes: text[:min(len(text), longest)]}, nil)
	}
	if len(text) > longest {
		return strings.ToValidUTF8(string(text[:longest]), "") + "…"
	}
	return string(text)
}

// texts converts any cell to text. It returns a []byte cell as it is, and reuses one buffer for other types.
type texts struct{ scratch []byte }

func (t *texts) of(cell any) []byte {
	if text, ok := cell.([]byte); ok {
		return text
	}
	t.scratch = source.AppendText(t.scratch[:0], cell)
	return t.scratch
}
