package mysql

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/relational"
)

var (
	typePattern   = regexp.MustCompile(`^([a-z0-9]+)(?:\((\d+)(?:, ?(\d+))?\))?`)
	numberPattern = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	textEscaper   = strings.NewReplacer(`\`, `\\`, `'`, `''`, "\x00", `\0`)

	integerTypes = []string{"tinyint", "smallint", "mediumint", "int", "integer", "bigint"}
	binaryTypes  = []string{
		"binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector", "geometry", "point", "linestring",
		"polygon", "multipoint", "multilinestring", "multipolygon", "geometrycollection", "geomcollection",
	}
	// orderedTypes can be split into key ranges, like the integers: comparing them with a literal follows the order of their
	// index.
	orderedTypes = []string{
		"decimal", "bit", "year", "date", "datetime", "timestamp", "time", "char", "varchar", "binary", "varbinary",
		"enum", "uuid", "inet4", "inet6",
	}
)

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func quoteText(text string) string { return "'" + textEscaper.Replace(text) + "'" }

func quoteBytes(raw string) string { return "X'" + hex.EncodeToString([]byte(raw)) + "'" }

func quoteNames(names []string) string {
	return plan.JoinEach(names, ", ", quoteName)
}

// parseType reads a type such as "decimal(12,2) unsigned" into a column that has no name yet.
func parseType(declared string) plan.SourceColumn {
	parsed := plan.SourceColumn{Type: declared, Kind: plan.Text}
	parts := typePattern.FindStringSubmatch(strings.ToLower(declared))
	if parts == nil {
		return parsed
	}
	base, size := parts[1], int(parseCount(parts[2]))
	switch {
	case base == "bigint" && strings.Contains(declared, "unsigned"), base == "bit" && size == 64:
		parsed.Kind = plan.Unsigned
	case slices.Contains(integerTypes, base), base == "bit", base == "year":
		parsed.Kind = plan.Integer
	case base == "decimal":
		parsed.Kind, parsed.Precision, parsed.Scale = plan.Decimal, size, int(parseCount(parts[3]))
	case base == "json":
		parsed.Nested = true
	case base == "float":
		parsed.Kind = plan.Float
	case base == "double":
		parsed.Kind = plan.Double
	case base == "date":
		parsed.Kind = plan.Date
	case base == "datetime":
		parsed.Kind, parsed.Scale = plan.WallClock, size
	case base == "timestamp":
		parsed.Kind, parsed.Scale = plan.Instant, size
	case slices.Contains(binaryTypes, base):
		parsed.Kind = plan.Binary
	}
	return parsed
}

// column is a column that has passed the exclude and protect checks, and so may appear in a statement.
type column struct {
	plan.SourceColumn
	// base is the type without its size or attributes.
	base  string
	clock *clock
	// formula is set for a computed column.
	formula condition
	// textCopy names another column to read instead. It is set where UNION ALL would pad this column's values, as 1 to 1.000.
	textCopy string
}

func newColumn(shape plan.SourceColumn, clock *clock) column {
	made := column{SourceColumn: shape, clock: clock}
	if parts := typePattern.FindStringSubmatch(strings.ToLower(shape.Type)); parts != nil {
		made.base = parts[1]
	}
	return made
}

func (c column) quoted() string { return cmp.Or(c.formula.sql, quoteName(c.Name)) }

// shown returns the column as it appears in a statement that is shown to the user.
func (c column) shown() string {
	if c.formula.sql != "" {
		return c.formula.shown + " AS " + quoteName(c.Name)
	}
	return c.quoted()
}

func (c column) isInteger() bool { return slices.Contains(integerTypes, c.base) }

func (c column) isOrdered() bool { return c.isInteger() || slices.Contains(orderedTypes, c.base) }

// selected is the expression that reads the column.
func (c column) selected() string {
	if c.textCopy != "" {
		return quoteName(c.textCopy)
	}
	if c.base == "bit" {
		return "CAST(" + c.quoted() + " AS UNSIGNED)"
	}
	return c.quoted()
}

// literal writes a value as an SQL literal of the column's type, so that the server compares it exactly. text is in the form that
// source.AppendText gives.
func (c column) literal(text string) (string, error) {
	switch c.Kind {
	case plan.Integer, plan.Unsigned, plan.Decimal:
		if _, err := strconv.ParseUint(text, 10, 64); err == nil || numberPattern.MatchString(text) {
			return text, nil
		}
	case plan.Float, plan.Double:
		bits := 64
		if c.Kind == plan.Float {
			bits = 32
		}
		if number, err := strconv.ParseFloat(text, bits); err == nil && number-number == 0 {
			return strconv.FormatFloat(number, 'e', -1, 64), nil
		}
	case plan.Instant:
		return c.instantLiteral(text), nil
	case plan.Binary:
		return quoteBytes(text), nil
	default:
		if !utf8.ValidString(text) {
			return quoteBytes(text), nil
		}
		return quoteText(text), nil
	}
	return "", relational.NotNumber(c.Name, text)
}

// instantLiteral writes a TIMESTAMP literal. text is RFC 3339, a local time in the connection's zone, or a zero date.
func (c column) instantLiteral(text string) string {
	if at, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return c.clock.literal(at)
	}
	if wall, ok := parseWall(text); ok {
		return c.clock.literal(c.clock.instant(wall))
	}
	return quoteText(text)
}
