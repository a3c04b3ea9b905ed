package sqlserver

import (
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
)

// typeFields selects a column's type. c is a row of sys.columns, or of sys.dm_exec_describe_first_result_set. Every CLR type has the
// system type id 240, so its name comes from the user type id.
const typeFields = `TYPE_NAME(CASE c.system_type_id WHEN 240 THEN c.user_type_id ELSE c.system_type_id END) AS type,
  c.max_length, c.[precision], c.scale, CASE WHEN COLLATIONPROPERTY(c.collation_name, 'CodePage') <>
    COLLATIONPROPERTY(CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)), 'CodePage')
    THEN c.collation_name END AS foreign_collation`

// collated is appended, with the collation's name, to the type of a column whose code page differs from its database's.
const collated = " COLLATE "

var (
	numberPattern = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	// T-SQL removes a backslash and a line break that follows it from a literal. So the literal is split between the two.
	textEscaper = strings.NewReplacer(`'`, `''`, "\\\n", "\\' + N'\n", "\\\r", "\\' + N'\r")

	// shapes gives the kind of each type that is neither plain text nor binary. timestamp is not listed: in SQL Server it is a row
	// version, and not a time.
	shapes = map[string]plan.SourceColumn{
		"bit": {Kind: plan.Boolean}, "real": {Kind: plan.Float}, "float": {Kind: plan.Double},
		"tinyint": {Kind: plan.Integer}, "smallint": {Kind: plan.Integer}, "int": {Kind: plan.Integer}, "bigint": {Kind: plan.Integer},
		"decimal": {Kind: plan.Decimal}, "numeric": {Kind: plan.Decimal},
		"money": {Kind: plan.Decimal, Precision: 19, Scale: 4}, "smallmoney": {Kind: plan.Decimal, Precision: 10, Scale: 4},
		"date": {Kind: plan.Date}, "smalldatetime": {Kind: plan.WallClock}, "datetime": {Kind: plan.WallClock, Scale: 3},
		"datetime2": {Kind: plan.WallClock}, "datetimeoffset": {Kind: plan.Instant},
		"json": {Kind: plan.Text, Nested: true},
	}
	textTypes = strings.Fields(`char varchar text nchar nvarchar ntext xml time uniqueidentifier sql_variant hierarchyid
		geometry geography vector`)
)

// shapeOf describes a column of a SQL Server type, without a name. length is in bytes, and is -1 for (max).
func shapeOf(base string, length, precision, scale int) plan.SourceColumn {
	shape, known := shapes[base]
	if slices.Contains(textTypes, base) {
		shape.Kind = plan.Text
	} else if !known {
		shape.Kind = plan.Binary
	}
	size := ""
	switch base {
	case "timestamp":
		base = "rowversion"
	case "decimal", "numeric":
		shape.Precision, shape.Scale, size = precision, scale, fmt.Sprintf("(%d,%d)", precision, scale)
	case "datetime2", "datetimeoffset":
		shape.Scale, size = scale, fmt.Sprintf("(%d)", scale)
	case "time":
		size = fmt.Sprintf("(%d)", scale)
	case "nchar", "nvarchar":
		size = sizeOf(length, 2)
	case "char", "varchar", "binary", "varbinary":
		size = sizeOf(length, 1)
	}
	shape.Type = base + size
	return shape
}

func sizeOf(length, bytesEach int) string {
	if length < 0 {
		return "(max)"
	}
	return fmt.Sprintf("(%d)", length/bytesEach)
}

// columnOf describes a column from a catalog row that was selected with typeFields.
func columnOf(row record) plan.SourceColumn {
	c := shapeOf(row["type"], row.number("max_length"), row.number("precision"), row.number("scale"))
	if isNarrow(c) && row["foreign_collation"] != "" {
		c.Type += collated + row["foreign_collation"]
	}
	c.Name, c.Nullable, c.Serial = row["name"], row.flag("is_nullable"), row.flag("is_identity")
	return c
}

func baseOf(c plan.SourceColumn) string {
	base, _, _ := strings.Cut(c.Type, "(")
	return base
}

func isNarrow(c plan.SourceColumn) bool { return baseOf(c) == "char" || baseOf(c) == "varchar" }

func isWide(c plan.SourceColumn) bool { return baseOf(c) == "nchar" || baseOf(c) == "nvarchar" }

// language is a relational.Language.
type language struct{}

// Syntax allows only 1,000 key values in a statement, because SQL Server is slow to compile longer lists.
func (language) Syntax() sqlsource.Syntax { return sqlsource.Syntax{MaxKeyValues: 1000} }

func (language) Quote(name string) string { return "[" + strings.ReplaceAll(name, "]", "]]") + "]" }

func quoteText(text string) string { return "N'" + textEscaper.Replace(text) + "'" }

func quoteBytes(raw string) string { return "0x" + hex.EncodeToString([]byte(raw)) }

func cast(sql, to string) string { return "CAST(" + sql + " AS " + to + ")" }

// variantText converts a sql_variant to text. A plain cast would round or garble some types, so each of those types gets an exact CONVERT
// style.
const variantText = `CASE WHEN %[2]s IN ('float', 'real') THEN CONVERT(nvarchar(max), CAST(%[1]s AS float), 3)` +
	` WHEN %[2]s IN ('money', 'smallmoney') THEN CONVERT(nvarchar(max), CAST(%[1]s AS money), 2)` +
	` WHEN %[2]s IN ('datetime', 'smalldatetime') THEN CONVERT(nvarchar(max), CAST(%[1]s AS datetime), 121)` +
	` WHEN %[2]s = 'datetime2' THEN CONVERT(nvarchar(max), CAST(%[1]s AS datetime2), 121)` +
	` WHEN %[2]s = 'datetimeoffset' THEN CONVERT(nvarchar(max), CAST(%[1]s AS datetimeoffset), 121)` +
	` WHEN %[2]s = 'time' THEN CONVERT(nvarchar(max), CAST(%[1]s AS time), 121)` +
	` WHEN %[2]s = 'date' THEN CONVERT(nvarchar(max), CAST(%[1]s AS date), 23)` +
	` WHEN %[2]s IN ('binary', 'varbinary') THEN CONVERT(nvarchar(max), CAST(%[1]s AS varbinary(8000)), 1)` +
	` ELSE CAST(%[1]s AS nvarchar(max)) END`

// Value returns the expression that reads a column. Text is selected as UTF-16 bytes, for two reasons: the server can convert from every
// code page, and the driver would silently replace half of a surrogate pair.
func (language) Value(c plan.SourceColumn, named string) string {
	switch base := baseOf(c); {
	case c.Kind == plan.Binary && !slices.Contains([]string{"binary", "varbinary", "image", "rowversion"}, base):
		return cast(named, "varbinary(max)")
	case c.Kind != plan.Text:
		return named
	case base == "sql_variant":
		named = fmt.Sprintf(variantText, named, cast("SQL_VARIANT_PROPERTY("+named+", 'BaseType')", "sysname"))
	case base == "geometry" || base == "geography":
		named = "N'SRID=' + " + cast(named+".STSrid", "nvarchar(12)") + " + N';' + " + named + ".AsTextZM()"
	case !isWide(c):
		named = cast(named, "nvarchar(max)")
	}
	return cast(named, "varbinary(max)")
}

// Literal casts each value to the column's own type. Compared with a more precise type, a datetime that shows .187 counts as .18666…, and
// would not match. Compared with an nvarchar, a varchar column would not use its index, and would sort in another order.
func (language) Literal(c plan.SourceColumn, text string) (string, error) {
	switch base := baseOf(c); {
	case c.Kind == plan.Integer || c.Kind == plan.Decimal:
		if !numberPattern.MatchString(text) {
			return "", relational.NotNumber(c.Name, text)
		}
		return text, nil
	case c.Kind == plan.Float || c.Kind == plan.Double:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return "", relational.NotNumber(c.Name, text)
		}
		return cast(strconv.FormatFloat(number, 'e', -1, 64), base), nil
	case c.Kind == plan.Binary:
		return quoteBytes(text), nil
	case c.Kind.IsTime():
		return timeLiteral(base, text), nil
	case base == "uniqueidentifier" || base == "hierarchyid" || base == "time" || base == "bit":
		return cast(quoteText(text), base), nil
	case isNarrow(c) && !strings.Contains(c.Type, collated):
		return cast(quoteText(text), "varchar(8000)"), nil
	}
	return quoteText(text), nil
}

// timeLiteral writes a time in ISO 8601 with the T. Under some language settings, SQL Server reads other forms as year, day, month.
func timeLiteral(base, text string) string {
	// smalldatetime ends in the year 2079, which is earlier than some range bounds.
	if base == "smalldatetime" {
		base = "datetime"
	}
	if len(text) == len("2006-01-02") && base != "date" {
		text += " 00:00:00"
	}
	return cast(quoteText(strings.Replace(text, " ", "T", 1)), base)
}

// Mark selects a text key as its stored bytes, because not every value survives conversion to UTF-8 and back. The server reads such bytes
// back in the database's code page. So a column with another code page cannot be read in key ranges.
func (l language) Mark(c plan.SourceColumn, named string) (relational.Field, bool) {
	if isNarrow(c) || isWide(c) {
		bytes := plan.SourceColumn{Name: c.Name, Kind: plan.Binary}
		return relational.Field{SQL: cast(named, "varbinary(8000)"), SourceColumn: bytes}, !strings.Contains(c.Type, collated)
	}
	return relational.Field{SQL: l.Value(c, named), SourceColumn: c}, baseOf(c) != "sql_variant"
}

func (l language) MarkLiteral(c plan.SourceColumn, text string) (string, error) {
	switch {
	case isNarrow(c):
		return cast(quoteBytes(text), "varchar(8000)"), nil
	case isWide(c):
		return cast(quoteBytes(text), "nvarchar(4000)"), nil
	}
	return l.Literal(c, text)
}

func (language) Limit(sql string, limit, offset int64) string {
	if offset == 0 {
		return fmt.Sprintf("SELECT TOP (%d)%s", limit, strings.TrimPrefix(sql, "SELECT"))
	}
	return fmt.Sprintf("%s\nOFFSET %d ROWS FETCH NEXT %d ROWS ONLY", sql, offset, limit)
}
