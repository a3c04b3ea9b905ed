package modeltest

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// A column's other names are its id with one of these.
const (
	renamedSuffix = "_new"
	aliasSuffix   = "_as"
)

// target is what the model knows of one MaxCompute table.
type target struct {
	// shape is zero while there is no table.
	shape plan.TargetTable
	// rows are those last read, with their origins.
	rows rows
	// unfinished lists what the table may become when a later run finishes the load of one that crashed.
	unfinished []rows
	// reached is the latest creation time that any run may have loaded.
	reached time.Time
	// leftOut has the ids of the columns that the table had when a run did not copy them.
	leftOut map[string]bool
	// lossNamed counts the rows of the last question about a loss.
	lossNamed int64
	// counted has the number of the source's rows for each partition, as the last successful window met them.
	counted map[string]int
	appends
}

// starts lists the tables that the next run may find, once it has finished what earlier runs began.
func (t *target) starts() []rows { return append([]rows{t.rows}, t.unfinished...) }

func (t *target) changeOrigins(change func(*origin)) {
	t.changeRows(func(r *row) { change(&r.origin) })
}

func (t *target) changeRows(change func(*row)) {
	t.rows = t.rows.changed(change)
	for i, outcome := range t.unfinished {
		t.unfinished[i] = outcome.changed(change)
	}
}

func (h *history) target() *target {
	name := h.job.Target.Table
	if h.targets[name] == nil {
		h.targets[name] = &target{
			leftOut: map[string]bool{},
			appends: appends{interrupted: map[string]bool{}, addedRows: map[string]bool{}, addedFiles: map[string]string{}},
		}
	}
	return h.targets[name]
}

func columnID(name string) string {
	return strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(name, aliasSuffix), renamedSuffix), "_")
}

func columnOf(shape plan.TargetTable, id string) (plan.TargetColumn, bool) {
	at := slices.IndexFunc(shape.Columns, func(c plan.TargetColumn) bool { return columnID(c.Name) == id })
	if at < 0 {
		return plan.TargetColumn{}, false
	}
	return shape.Columns[at], true
}

func (h *history) sql(statement string) (instance string) {
	instance, err := h.lane.client.SQL.Exec(context.Background(), maxcompute.Statement{SQL: statement + ";", FullScan: true})
	require.NoError(h.t, err, statement)
	return instance
}

// readTarget returns the job's target as it is now.
func (h *history) readTarget() (shape plan.TargetTable, found rows) {
	shape, err := h.lane.client.Metadata.Table(h.t.Context(), h.job.Target.Table)
	if fault.Is(err, fault.NotFound) {
		return plan.TargetTable{}, nil
	}
	require.NoError(h.t, err)
	result, err := h.lane.client.Results.Open(h.t.Context(), h.sql("SELECT * FROM "+shape.Name))
	require.NoError(h.t, err)
	filled := map[string][]string{}
	require.NoError(h.t, result.Read(h.t.Context(), 0, result.Rows, func(values []value.Value) error {
		r := row{cells: map[string][]string{}}
		var levels []string
		for i, cell := range values {
			if text := cellText(result.Columns[i].Type, cell); i < len(shape.Columns) {
				name := shape.Columns[i].Name
				if id := columnID(name); id == plan.DeletedAt {
					r.isMarked = text != null
				} else if text != null {
					r.cells[id], filled[id] = []string{text}, union(filled[id], []string{name})
				} else {
					r.cells[id] = r.cell(id)
				}
			} else {
				levels = append(levels, text)
			}
		}
		r.partitions = []string{strings.Join(levels, "/")}
		found = append(found, r)
		return nil
	}))
	for id, names := range filled {
		// A column that was left out keeps its old values, also once the job copies its source again under another name.
		if len(names) > 1 && !h.target().leftOut[id] {
			h.fail("one source column fills two of the target's: %v", names)
		}
	}
	slices.SortFunc(found, func(a, b row) int { return strings.Compare(a.String(), b.String()) })
	return shape, found
}

// cellText spells a value as the model does: an instant in unix seconds, and a number without trailing zeros.
func cellText(columnType value.Type, cell value.Value) string {
	text := *cmp.Or(columnType.Text(cell, time.UTC), new(null))
	if at, err := time.Parse(time.DateTime, text); err == nil && columnType.Kind == value.Timestamp {
		return strconv.FormatInt(at.Unix(), 10)
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}

// dropTables keeps the lane's sandbox small for the next history.
func (h *history) dropTables() {
	var names []string
	require.NoError(h.t, h.lane.client.Metadata.Tables(context.Background(), "", func(table plan.TargetTable) error {
		names = append(names, table.Name)
		return nil
	}))
	for _, name := range names {
		h.sql("DROP TABLE " + name)
	}
}
