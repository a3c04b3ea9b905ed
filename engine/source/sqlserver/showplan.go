package sqlserver

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// isMaskedForUser is a SQL condition that is true if the user would read masked values. c is a row of sys.masked_columns, and o is its
// table. Since SQL Server 2022, UNMASK can also be granted on a single column.
const isMaskedForUser = `c.is_masked = 1 AND HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK') = 0
  AND ISNULL(HAS_PERMS_BY_NAME(` + quotedName + `, 'OBJECT', 'UNMASK', c.name, 'COLUMN'), 0) = 0`

// masksSQL returns the listed columns that are masked for the user. It also returns a column whose table the user cannot see, because the
// column might be masked.
const masksSQL = `IF OBJECT_ID('sys.masked_columns') IS NOT NULL
SELECT wanted.table_name, wanted.column_name, o.object_id FROM (VALUES %s) AS wanted(table_name, column_name)
  LEFT JOIN sys.all_objects o ON o.object_id = OBJECT_ID(wanted.table_name)
WHERE o.object_id IS NULL OR EXISTS (SELECT 1 FROM sys.masked_columns c
  WHERE c.object_id = o.object_id AND c.name = wanted.column_name AND ` + isMaskedForUser + `)`

// showplan is what the server's estimated execution plan says about a statement. The plan sees through views, synonyms and functions.
type showplan struct {
	rows float64
	// seeks names the indexes that are searched.
	seeks   []string
	columns []planColumn
	// filtered is set if row-level security applies.
	filtered bool
}

// planColumn is a stored column that a plan reads.
type planColumn struct{ database, schema, table, name string }

func (c planColumn) isSystem() bool { return c.schema == "sys" || c.database == "mssqlsystemresource" }

var errPlan = errors.New("the server's plan has an unknown form")

func parsePlan(text string) (found showplan, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, converted io.Reader) (io.Reader, error) { return converted, nil }
	statements, seeking := 0, false
	for {
		node, err := decoder.Token()
		if errors.Is(err, io.EOF) && statements > 0 {
			return found, nil
		}
		if err != nil {
			return found, errors.Join(errPlan, err)
		}
		element, _ := node.(xml.StartElement)
		attribute := func(name string) string { return attributeOf(element, name) }
		switch element.Name.Local {
		case "StmtSimple":
			// Any later statements in the plan belong to functions that the first statement calls.
			if statements++; statements == 1 {
				found.rows, _ = strconv.ParseFloat(attribute("StatementEstRows"), 64)
			}
			found.filtered = found.filtered || slices.Contains([]string{"true", "True", "1"}, attribute("SecurityPolicyApplied"))
		case "RelOp":
			seeking = strings.HasSuffix(attribute("PhysicalOp"), "Index Seek")
		case "IndexScan":
			seeking = seeking && !slices.Contains([]string{"true", "1"}, attribute("Lookup"))
		case "Object":
			if index := unbracket(attribute("Index")); seeking && !slices.Contains(found.seeks, index) {
				found.seeks = append(found.seeks, index)
			}
		case "ColumnReference":
			found.addColumn(element)
		}
	}
}

func attributeOf(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// addColumn records a stored column that the plan reads. It ignores the plan's own expressions, such as Expr1002, which have no table.
func (p *showplan) addColumn(reference xml.StartElement) {
	part := func(name string) string { return unbracket(attributeOf(reference, name)) }
	c := planColumn{part("Database"), part("Schema"), part("Table"), part("Column")}
	if c.database != "" && c.table != "" && !slices.Contains(p.columns, c) {
		p.columns = append(p.columns, c)
	}
}

func unbracket(name string) string {
	if !strings.HasPrefix(name, "[") || !strings.HasSuffix(name, "]") {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], "]]", "]")
}

// showplan returns a statement's estimated execution plan. The server compiles the statement, but does not run it.
func (d database) showplan(ctx context.Context, sql string) (showplan, error) {
	var text strings.Builder
	err := d.use(ctx, func(session *session) error {
		text.Reset()
		if _, err := session.ask("SET SHOWPLAN_XML ON"); err != nil {
			return err
		}
		rows, err := session.ask(sql)
		if err != nil {
			return err
		}
		for _, row := range rows {
			for _, part := range row {
				text.WriteString(part)
			}
		}
		_, err = session.ask("SET SHOWPLAN_XML OFF")
		return err
	})
	if err != nil {
		return showplan{}, err
	}
	found, err := parsePlan(text.String())
	if err != nil {
		return found, fault.From(err)
	}
	return found, nil
}

// Plan implements relational.Server. It refuses a statement to which row-level security or data masking applies, because the server would
// hide rows or change values without any error.
func (s *server) Plan(ctx context.Context, st relational.Statement) (sqlsource.Route, error) {
	found, err := database{server: s, name: st.Table.Database, table: st.Table.Table}.showplan(ctx, st.SQL)
	if err != nil {
		return sqlsource.Route{}, err
	}
	if found.filtered {
		return sqlsource.Route{}, s.RowsHidden().WithFix("Read a copy or a replica that has no security policy on the table.")
	}
	byDatabase := map[string][]planColumn{}
	for _, c := range found.columns {
		if !c.isSystem() {
			byDatabase[c.database] = append(byDatabase[c.database], c)
		}
	}
	for name, columns := range byDatabase {
		rows, err := s.in(name).ask(ctx, s.masksAmong(columns))
		if err != nil {
			return sqlsource.Route{}, err
		}
		if len(rows) > 0 {
			return sqlsource.Route{}, s.errMasked(name, rows[0])
		}
	}
	return sqlsource.Route{Indexes: found.seeks, Matched: int64(min(found.rows, 1e15))}, nil
}

func (l language) masksAmong(columns []planColumn) string {
	return fmt.Sprintf(masksSQL, plan.JoinEach(columns, ", ", func(c planColumn) string {
		return "(" + quoteText(l.Quote(c.schema)+"."+l.Quote(c.table)) + ", " + quoteText(c.name) + ")"
	}))
}

func (s *server) errMasked(database string, row record) error {
	if row["object_id"] == "" {
		return s.Denied(spec.TableName{Database: database, Table: row["table_name"]}, s.grant(database))
	}
	grant := fmt.Sprintf("USE %s; GRANT UNMASK TO %s;", s.Quote(database), s.Quote(s.Connection.User))
	return s.Masked(grant).WithFix("Exclude the column %s, or ask the database's administrator to run: %s", row["column_name"], grant)
}
