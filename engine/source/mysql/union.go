package mysql

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

var smallNumber = regexp.MustCompile(`^-?\d{1,4}$`)

// joinedQueries returns the parts of (SELECT …) UNION ALL (SELECT …), which is how several queries become one source.
// Each must give the values that it would alone, though the server makes one type of each column.
func joinedQueries(parsed ast.Node) []ast.Node {
	union, ok := parsed.(*ast.SetOprStmt)
	if !ok || union.With != nil || union.OrderBy != nil || union.Limit != nil || len(union.SelectList.Selects) < 2 {
		return nil
	}
	for i, node := range union.SelectList.Selects {
		if part, ok := node.(*ast.SetOprSelectList); !ok || i > 0 && (part.AfterSetOperator == nil || *part.AfterSetOperator != ast.UnionAll) {
			return nil
		}
	}
	return union.SelectList.Selects
}

// part is one of some joined queries, with the shape that it has alone.
type part struct {
	sql     string
	columns []plan.SourceColumn
}

// keepValues refuses a column of joined queries whose common type would change a value. One whose type would only pad
// a value, as 1 to 1.000, gets a twin in the query that holds what each part gives.
func (s selected) keepValues(ctx context.Context, q *selection, queries []ast.Node, columns []plan.SourceColumn) error {
	parts, err := q.describeParts(ctx, queries)
	if err != nil || len(parts) == 0 {
		return err
	}
	taken, twins := map[string]bool{}, map[string]string{}
	for _, c := range parts[0].columns {
		takeName(taken, c.Name)
	}
	for i, common := range columns {
		if plan.IsHidden(s.job.Source, common) {
			continue
		}
		needed, err := needsTwin(common, parts, i)
		if err != nil {
			return err
		}
		if needed {
			twins[common.Name] = takeName(taken, fmt.Sprint("text_", i+1))
		}
		if !slices.ContainsFunc(parts, func(p part) bool { return !isNullType(p.columns[i]) }) {
			columns[i].Kind, columns[i].Type = plan.Text, "varchar" // as nullText is
		}
	}
	if s.twins = twins; len(twins) > 0 {
		s.query.sql = plan.JoinEach(parts, " UNION ALL ", func(p part) string { return p.withTwins(columns, twins) })
	}
	return nil
}

func (q *selection) describeParts(ctx context.Context, queries []ast.Node) (parts []part, err error) {
	parts = make([]part, len(queries))
	for i, query := range queries {
		p := &parts[i]
		if p.sql, err = restore(query); err != nil {
			return nil, err
		}
		if p.columns, err = q.describe(ctx, "*", p.sql); err != nil {
			return nil, err
		}
		if selects := query.(*ast.SetOprSelectList).Selects; len(selects) == 1 {
			p.narrowConstants(selects[0])
		}
	}
	return parts, nil
}

// narrowConstants types NULL and small numbers by their values, where a server may call them binary and BIGINT.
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

func needsTwin(common plan.SourceColumn, parts []part, at int) (needed bool, err error) {
	for i, p := range parts {
		own := p.columns[at]
		if isNullType(own) {
			continue
		}
		if !holdsExactly(common, own) {
			return false, queryFault("The column %s is %s in query %d, and UNION ALL would make it %s, which can change its values. CAST it to one type in all the queries.",
				common.Name, strings.ToUpper(own.Type), i+1, strings.ToUpper(common.Type))
		}
		// The driver does not tell the widths of the last two.
		needed = needed || own.Type != common.Type || own.Type == "binary" || own.Type == "time"
	}
	return needed && slices.Contains([]plan.SourceKind{plan.Decimal, plan.Text, plan.WallClock, plan.Binary}, common.Kind), nil
}

// holdsExactly reports whether a union's column has room for each value of one part's.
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

func (p part) withTwins(columns []plan.SourceColumn, twins map[string]string) string {
	var fields, added []string
	for i, own := range p.columns {
		value := quoteName(own.Name)
		if isNullType(own) {
			value = "NULL"
		}
		fields = append(fields, value+" AS "+quoteName(own.Name))
		if twin := twins[columns[i].Name]; twin != "" {
			as := "CHAR"
			if own.Kind == plan.Integer || own.Kind == plan.Unsigned || own.Kind == plan.Decimal {
				value += " + 0" // without ZEROFILL
			}
			if columns[i].Kind == plan.Binary {
				as = "BINARY"
			}
			added = append(added, "CAST("+value+" AS "+as+") AS "+quoteName(twin))
		}
	}
	return "SELECT " + strings.Join(append(fields, added...), ", ") + " FROM (" + p.sql + ") AS " + quoteName(spec.QueryTable)
}
