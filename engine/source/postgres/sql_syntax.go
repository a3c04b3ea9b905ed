package postgres

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
)

// language is a relational.Language.
type language struct{}

func (language) Syntax() sqlsource.Syntax {
	return sqlsource.Syntax{RowComparison: true, MaxKeyValues: 5000}
}

func (language) Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (language) Value(c plan.SourceColumn, named string) string {
	// Read a composite or hstore value as JSON, so that exclude and mask rules can find its fields by name.
	if c.Nested && c.Type != "json" && c.Type != "jsonb" {
		return "to_json(" + named + ")"
	}
	return named
}

// Literal writes a value as SQL. Most values are untyped literals, so that the server applies the column's type and collation.
func (language) Literal(c plan.SourceColumn, text string) (string, error) {
	switch {
	// Leave the number unquoted. In quotes, a number too large for the column would be an error.
	case c.Kind == plan.Integer:
		if _, err := strconv.ParseInt(text, 10, 64); err != nil {
			return "", relational.NotNumber(c.Name, text)
		}
		return text, nil
	case c.Kind == plan.Binary:
		return `'\x` + hex.EncodeToString([]byte(text)) + "'", nil
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0): // no row has such text
		return "NULL", nil
	case c.Type == money:
		return quoteText(text) + "::numeric::money", nil
	}
	return quoteText(text), nil
}

// Mark returns the column's own value as its resume mark. PostgreSQL parses back exactly what it prints, and compares it in index
// order.
func (l language) Mark(c plan.SourceColumn, named string) (relational.Field, bool) {
	return relational.Field{SQL: l.Value(c, named), SourceColumn: c}, !c.Nested
}

func (l language) MarkLiteral(c plan.SourceColumn, text string) (string, error) {
	return l.Literal(c, text)
}

func (language) Limit(sql string, limit, offset int64) string {
	return fmt.Sprintf("%s\nLIMIT %d OFFSET %d", sql, limit, offset)
}
