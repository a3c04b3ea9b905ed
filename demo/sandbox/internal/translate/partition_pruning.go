package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
)

// Scan is one read of a table by a query.
type Scan struct {
	Table *catalog.Table
	// Used holds the indexes of the columns that the query depends on.
	Used map[int]bool
	// filters are DuckDB conditions on the partition key pt. Only the partitions that pass all the conditions are read.
	filters []string
}

// use identifies a column that a query reads from a scan: either a data column or a partition column.
type use struct {
	scan  *Scan
	index int
}

// Pruning returns a DuckDB query for the keys of the partitions that the scan reads, or "" if it has no filter.
func (s *Scan) Pruning() string {
	if len(s.filters) == 0 {
		return ""
	}
	return fmt.Sprintf("SELECT pt FROM (SELECT unnest(string_split(nullif(%s, ''), '/')) AS pt) WHERE %s",
		Quote(strings.Join(s.Table.Keys(), "/")), strings.Join(s.filters, " AND "))
}

func (t *translator) use(uses []use) { *t.uses = append(*t.uses, uses...) }

func (t *translator) scan(table *catalog.Table) relation {
	scan := &Scan{Table: table, Used: map[int]bool{}}
	t.scans = append(t.scans, scan)
	var columns []column
	for i, c := range table.Columns {
		e := null(c.Type)
		if table.Stored {
			e.sql = fmt.Sprintf("c%d", i)
		}
		columns = append(columns, column{expr: e, name: c.Name, uses: []use{{scan, i}}})
	}
	for level, key := range table.PartitionKeys {
		columns = append(columns, column{expr: levelOf(table, level), name: key.Name, levels: []use{{scan, level}}})
	}
	return relation{sql: "SELECT " + selectList(columns) + " FROM " + t.rowsOf(table), columns: columns}
}

func (t *translator) rowsOf(table *catalog.Table) string {
	if table.Stored {
		return table.Storage()
	}
	if !t.Discard {
		return "(SELECT '' AS pt LIMIT 0)"
	}
	counts := []string{"('', 0)"}
	for key, partition := range table.Partitions {
		counts = append(counts, fmt.Sprintf("(%s, %d)", Quote(key), partition.Rows))
	}
	// In Discard mode, make up n rows for each partition. DuckDB is slow at range(n) when n depends on the row, so most rows come from a
	// cross join with range(1024).
	return `(WITH counts(pt, n) AS (VALUES ` + strings.Join(counts, ", ") + `)
		SELECT pt FROM (SELECT pt, unnest(range(n // 1024)) FROM counts), range(1024)
		UNION ALL SELECT pt FROM (SELECT pt, unnest(range(n % 1024)) FROM counts))`
}

func levelOf(table *catalog.Table, level int) expr {
	text, typ := "pt", table.PartitionKeys[level].Type
	if len(table.PartitionKeys) > 1 {
		text = fmt.Sprintf("split_part(pt, ',', %d)", level+1)
	}
	return expr{"CAST(" + text + " AS " + typ.Storage() + ")", typ}
}

// prune does partition pruning. For each scan behind the columns, it finds the part of the condition that reads only that scan's
// partition columns, and adds the part to the scan's filters.
func (t *translator) prune(condition *syntax.Expr, in *scope, columns []column) {
	var done []*Scan
	for _, c := range columns {
		for _, level := range c.levels {
			if slices.Contains(done, level.scan) {
				continue
			}
			done = append(done, level.scan)
			if filter := t.partitionFilter(condition, in, level.scan); filter != "" {
				level.scan.filters = append(level.scan.filters, filter)
			}
		}
	}
}

func (t *translator) partitionFilter(condition *syntax.Expr, in *scope, scan *Scan) string {
	if condition.Op != "AND" && condition.Op != "OR" {
		// An error here only means that the condition reads other columns, so it cannot prune partitions.
		filter, _ := t.tryAsFilter(condition, in, scan)
		return filter
	}
	var parts []string
	for _, arg := range condition.Args {
		if part := t.partitionFilter(arg, in, scan); part != "" {
			parts = append(parts, part)
		} else if condition.Op == "OR" {
			return ""
		}
	}
	if parts == nil {
		return ""
	}
	return "(" + strings.Join(parts, " "+condition.Op+" ") + ")"
}

func (t *translator) tryAsFilter(condition *syntax.Expr, in *scope, scan *Scan) (filter string, err error) {
	defer refusal.Catch(&err)
	trial := *t
	defer func() { t.steps = trial.steps }()
	trial.pruning, trial.uses, trial.scans = scan, new([]use), nil
	e := trial.expr(condition, &scope{columns: in.columns})
	if slices.ContainsFunc(*trial.uses, func(u use) bool { return u.scan == scan }) {
		filter = e.sql
	}
	return filter, nil
}

// partitionColumn translates a column while a condition is being tried as a partition filter. It fails for a data column.
func (t *translator) partitionColumn(c column) expr {
	i := slices.IndexFunc(c.levels, func(level use) bool { return level.scan == t.pruning })
	if i < 0 {
		fail("%s is not a partition column", c.name)
	}
	t.use(c.levels[i : i+1])
	return t.cast(levelOf(t.pruning.Table, c.levels[i].index), c.typ)
}

// maxPartition is MAX_PT: the greatest value of the first partition column, among the partitions that hold rows.
func (t *translator) maxPartition(e *syntax.Expr) expr {
	if len(e.Args) != 1 || e.Args[0].Op != syntax.Literal {
		fail("MAX_PT takes a table's name as a constant")
	}
	table := t.table(strings.Split(strings.ToLower(e.Args[0].Text), "."))
	last := ""
	for key, partition := range table.Partitions {
		if partition.Rows > 0 && key != "" {
			last = max(last, catalog.Values(key)[0])
		}
	}
	if last == "" {
		fail("table %s has no partitions or none of the partitions have any data", table.Name)
	}
	return expr{Quote(last), stringType}
}
