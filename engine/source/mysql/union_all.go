package mysql

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

var smallNumber = regexp.MustCompile(`^-?\d{1,4}$`)

// joinedQueries returns the parts of (SELECT …) UNION ALL (SELECT …), or nil for any other query. Each part must give the same
// values as it would alone, although the server converts each column to one common type.
func joinedQueries(parsed ast.Node) []ast.Node {
	union, ok := parsed.(*ast.SetOprStmt)
	if !ok || union.With != nil || union.OrderBy != nil || union.Limit != nil || len(union.SelectList.Selects) < 2 {
		return nil
	}
	for i, node := range union.SelectList.Selects {
		part, ok := node.(*ast.SetOprSelectList)
		if !ok {
			return nil
		}
		isUnionAll := part.AfterSetOperator != nil && *part.AfterSetOperator == ast.UnionAll
		if i > 0 && !isUnionAll {
			return nil
		}
	}
	return union.SelectList.Selects
}

// part is one SELECT of a UNION ALL, with the column types that it has when run alone.
type part struct {
	sql     string
	columns []plan.SourceColumn
}

// keepValues refuses a UNION ALL whose common column type would change a value. If the type would only pad a value, as 1 to
// 1.000, it adds a text copy of the column to each part, and that copy is read instead.
func (s selected) keepValues(ctx context.Context, queries []ast.Node, columns []plan.SourceColumn) error {
	parts, err := s.describeParts(ctx, queries)
	if err != nil || len(parts) == 0 {
		return err
	}
	taken, textCopies, casts := map[string]bool{}, map[string]string{}, map[int]string{}
	for _, c := range parts[0].columns {
		takeName(taken, c.Name)
	}
	for i, common := range columns {
		if plan.IsHidden(s.job.Source, common) {
			continue
		}
		needed, err := needsTextCopy(common, parts, i)
		if err != nil {
			return err
		}
		if wider, cast := widenedInteger(common, parts, i); cast != "" {
			columns[i].Type, columns[i].Kind, columns[i].Precision, casts[i] = wider.Type, wider.Kind, wider.Precision, cast
		}
		if needed {
			textCopies[common.Name] = takeName(taken, fmt.Sprint("text_", i+1))
		}
		if !slices.ContainsFunc(parts, func(p part) bool { return !isNullType(p.columns[i]) }) {
			columns[i].Kind, columns[i].Type = plan.Text, "varchar" // as nullText is
		}
	}
	s.job.textCopies = textCopies
	if len(textCopies)+len(casts) > 0 {
		s.job.query.sql = plan.JoinEach(parts, " UNION ALL ", func(p part) string { return p.rewritten(columns, textCopies, casts) })
	}
	return nil
}

func (s selected) describeParts(ctx context.Context, queries []ast.Node) (parts []part, err error) {
	parts = make([]part, len(queries))
	for i, query := range queries {
		p := &parts[i]
		if p.sql, err = restore(query); err != nil {
			return nil, err
		}
		if p.columns, err = s.describeResult(ctx, queryName, "*", p.sql); err != nil {
			return nil, err
		}
		if selects := query.(*ast.SetOprSelectList).Selects; len(selects) == 1 {
			p.narrowConstants(selects[0])
		}
	}
	return parts, nil
}

// narrowConstants corrects the types of NULL and small number constants, which a server may report as binary and BIGINT.
func (p part) narrowConstants(query ast.Node) {
	plain, ok := query.(*ast.SelectStmt)
	if !ok {
		return
	}
	for i, field := range plain.Fields.Fields {
		if isNull(field.Expr) {
			p.columns[i].Type = "null"
		} else if text, _ := restore(field.Expr); smallNumber.MatchString(text) {
			p.columns[i].Type = "smallint"
		}
	}
}

func isNullType(c plan.SourceColumn) bool { return c.Type == "null" }

// widenedInteger returns a type that holds a mix of signed and unsigned integers, and the CAST to it. MySQL 5.7 does not widen
// them, so 4294967295 would become -1, or -5 become 0. The CAST is empty if the common type is wide enough.
func widenedInteger(common plan.SourceColumn, parts []part, at int) (wider plan.SourceColumn, cast string) {
	size, unsigned := strings.CutSuffix(common.Type, " unsigned")
	overflows := slices.ContainsFunc(parts, func(p part) bool {
		if unsigned {
			return slices.Contains(integerTypes, p.columns[at].Type)
		}
		return p.columns[at].Type == size+" unsigned"
	})
	switch {
	case !overflows:
		return common, ""
	case size == "bigint":
		return parseType("decimal(20,0)"), "DECIMAL(20,0)"
	}
	return parseType("bigint"), "SIGNED"
}

func needsTextCopy(common plan.SourceColumn, parts []part, at int) (needed bool, err error) {
	for i, p := range parts {
		own := p.columns[at]
		if isNullType(own) {
			continue
		}
		if !holdsExactly(common, own) {
			return false, queryFault("The column %s is %s in query %d, and UNION ALL would make it %s, which can change its values. CAST it to one type in all the queries.",
				common.Name, strings.ToUpper(own.Type), i+1, strings.ToUpper(common.Type))
		}
		// Always copy these, because the driver does not report the width of a BINARY or TIME, nor whether a DECIMAL is unsigned.
		needed = needed || own.Type != common.Type || own.Type == "binary" || own.Type == "time" || own.Kind == plan.Decimal
		// MySQL 5.7 converts a literal to the charset of another part's column, and replaces missing characters with ?.
		needed = needed || (common.Kind == plan.Text && strings.ContainsFunc(p.sql, func(r rune) bool { return r > unicode.MaxASCII }))
	}
	return needed && slices.Contains([]plan.SourceKind{plan.Decimal, plan.Text, plan.WallClock, plan.Binary}, common.Kind), nil
}

// holdsExactly reports whether the common type of a union's column can hold every value of one part's type.
func holdsExactly(common, own plan.SourceColumn) bool {
	base := newColumn(own, nil).base
	if base == "bit" {
		return common.Type == own.Type
	}
	isWhole := own.Kind == plan.Integer || own.Kind == plan.Unsigned
	switch common.Kind {
	case own.Kind:
		return true
	case plan.Integer, plan.Unsigned, plan.Decimal:
		return isWhole
	case plan.Float, plan.Double:
		return isWhole && base != "bigint" && (common.Kind == plan.Double || base == "tinyint" || base == "smallint")
	case plan.WallClock:
		return own.Kind == plan.Date
	case plan.Text:
		return isWhole || own.Kind == plan.Decimal || own.Kind == plan.Date || own.Kind == plan.WallClock
	}
	return false
}

func (p part) rewritten(columns []plan.SourceColumn, textCopies map[string]string, casts map[int]string) string {
	var fields, added []string
	for i, own := range p.columns {
		value := quoteName(own.Name)
		if isNullType(own) {
			value = "NULL"
		}
		if casts[i] != "" {
			value = "CAST(" + value + " AS " + casts[i] + ")"
		}
		fields = append(fields, value+" AS "+quoteName(own.Name))
		if textCopy := textCopies[columns[i].Name]; textCopy != "" {
			as := "CHAR"
			if own.Kind == plan.Integer || own.Kind == plan.Unsigned || own.Kind == plan.Decimal {
				value += " + 0" // without ZEROFILL
			}
			if columns[i].Kind == plan.Binary {
				as = "BINARY"
			}
			added = append(added, "CAST("+value+" AS "+as+") AS "+quoteName(textCopy))
		}
	}
	return "SELECT " + strings.Join(append(fields, added...), ", ") + " FROM (" + p.sql + ") AS " + quoteName(spec.QueryTable)
}
