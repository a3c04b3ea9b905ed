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
	if c.Nested && c.Type != "json" && c.Type != "jsonb" { // rules find a field by its name only in JSON
		return "to_json(" + named + ")"
	}
	return named
}

// Literal leaves most values without a type, so that the server gives each that of the column, and its collation.
func (language) Literal(c plan.SourceColumn, text string) (string, error) {
	switch {
	case c.Kind == plan.Integer: // in quotes, a number that is too large for the column would be an error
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

// Mark is the value itself: the server reads back what it prints, and compares it as its index sorts.
func (l language) Mark(c plan.SourceColumn, named string) (relational.Field, bool) {
	return relational.Field{SQL: l.Value(c, named), SourceColumn: c}, !c.Nested
}

func (l language) MarkLiteral(c plan.SourceColumn, text string) (string, error) {
	return l.Literal(c, text)
}

func (language) Limit(sql string, limit, offset int64) string {
	return fmt.Sprintf("%s\nLIMIT %d OFFSET %d", sql, limit, offset)
}
