package postgres

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
)

// The ids of the built-in types that are not read as plain text.
const (
	oidBool        = 16
	oidBytea       = 17
	oidInt8        = 20
	oidInt2        = 21
	oidInt4        = 23
	oidText        = 25
	oidJSON        = 114
	oidFloat4      = 700
	oidFloat8      = 701
	oidMoney       = 790
	oidTextArray   = 1009
	oidVarchar     = 1043
	oidDate        = 1082
	oidTimestamp   = 1114
	oidTimestampTZ = 1184
	oidNumeric     = 1700
	oidJSONB       = 3802
)

// PostgreSQL's money type is a 64-bit count of cents. It is read in binary, because its text looks like $1,234.50.
const (
	money       = "money"
	moneyDigits = 19
)

var kinds = map[int]plan.SourceKind{
	oidBool: plan.Boolean, oidBytea: plan.Binary, oidInt2: plan.Integer, oidInt4: plan.Integer, oidInt8: plan.Integer,
	oidFloat4: plan.Float, oidFloat8: plan.Double, oidNumeric: plan.Decimal,
	oidDate: plan.Date, oidTimestamp: plan.WallClock, oidTimestampTZ: plan.Instant,
}

func isJSON(id int) bool { return id == oidJSON || id == oidJSONB }

// sqlType is a type with its size, as a column or a result has it. The modifier is -1 where no size is declared.
type sqlType struct{ id, modifier int }

// shape returns the kind, precision and scale of a base type. Resolve a domain first.
func (t sqlType) shape() plan.SourceColumn {
	shape := plan.SourceColumn{Kind: kinds[t.id]}
	switch {
	case shape.Kind == "":
		shape.Kind = plan.Text
	case t.id == oidNumeric && t.modifier >= 0:
		// The scale is a signed number of 11 bits. numeric(2,-3) has five whole digits, and numeric(2,5) five after the point.
		packed := t.modifier - 4
		precision, scale := packed>>16, (packed&0x7ff^0x400)-0x400
		shape.Precision, shape.Scale = max(precision-min(scale, 0), scale), max(scale, 0)
	case t.id == oidTimestamp || t.id == oidTimestampTZ:
		shape.Scale = t.modifier
		if t.modifier < 0 {
			shape.Scale = 6
		}
	}
	return shape
}

// typesSQL resolves each type through domains and arrays to its base type. A domain is shown by the name of its base type.
const typesSQL = `WITH RECURSIVE step(id, modifier, shown, base, base_modifier, listed) AS (
  SELECT id::oid, modifier, format_type(id::oid, nullif(modifier, -1)), id::oid, modifier, false FROM (VALUES %s) AS wanted(id, modifier)
  UNION ALL
  SELECT id, modifier, CASE WHEN typtype = 'd' AND NOT listed THEN format_type(typbasetype, nullif(typtypmod, -1)) ELSE shown END,
    CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, typtypmod, listed OR typtype <> 'd'
  FROM step JOIN pg_type t ON t.oid = base WHERE typtype = 'd' OR typcategory = 'A' AND typelem <> 0)
SELECT id, modifier, shown, base, base_modifier, listed, typtype = 'c' OR typname IN ('hstore', 'record') AS has_fields,
  length(split_part(0::money::numeric::text, '.', 2)) AS money_scale
FROM step JOIN pg_type t ON t.oid = base WHERE NOT (typtype = 'd' OR typcategory = 'A' AND typelem <> 0)`

// describeTypes maps each wanted type to an unnamed column of that type.
func (d database) describeTypes(ctx context.Context, wanted map[sqlType]bool) (map[sqlType]plan.SourceColumn, error) {
	shapes := map[sqlType]plan.SourceColumn{}
	if len(wanted) == 0 {
		return shapes, nil
	}
	values := plan.JoinEach(slices.Collect(maps.Keys(wanted)), ", ", func(t sqlType) string {
		return fmt.Sprintf("(%d, %d)", t.id, t.modifier)
	})
	rows, err := d.ask(ctx, fmt.Sprintf(typesSQL, values))
	for _, row := range rows {
		base := sqlType{row.number("base"), row.number("base_modifier")}
		shape := base.shape()
		switch {
		case row.flag("listed"):
			shape = plan.SourceColumn{Kind: plan.Text}
		case base.id == oidMoney:
			shape = plan.SourceColumn{Kind: plan.Decimal, Precision: moneyDigits, Scale: row.number("money_scale")}
		}
		shape.Type, shape.Nested = row["shown"], isJSON(base.id) || row.flag("has_fields")
		shapes[sqlType{row.number("id"), row.number("modifier")}] = shape
	}
	return shapes, err
}
