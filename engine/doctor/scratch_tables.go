package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

const dropTimeout = 5 * time.Minute

// trial holds the client and the scratch tables of one running check.
type trial struct {
	connection spec.Connection
	client     *maxcompute.Client
	retryDelay time.Duration
	// oldDecimal is set if the check's latest table has the 1.0 edition's DECIMAL.
	oldDecimal bool
	// scratch lists every table that may have been made.
	scratch []string
}

func newTrial(connection spec.Connection, retryDelay time.Duration) (*trial, error) {
	client, err := maxcompute.Open(connection, maxcompute.Options{RetryDelay: retryDelay})
	return &trial{connection: connection, client: client, retryDelay: retryDelay}, err
}

func (t *trial) dropTables(ctx context.Context) (left []string, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dropTimeout)
	defer cancel()
	for _, table := range t.scratch {
		if dropErr := t.execute(ctx, plan.DropTable(table)); dropErr != nil {
			left, err = append(left, table), dropErr
		}
	}
	return left, err
}

func (t *trial) scratchName() string {
	name := plan.StageName("doctor", strings.ToLower(rand.Text()[:10]))
	t.scratch = append(t.scratch, name)
	return name
}

// create makes a scratch table with the given definition, and returns the definition with the table's name filled in.
func (t *trial) create(ctx context.Context, table plan.TargetTable) (plan.TargetTable, error) {
	table.Name, table.Lifecycle = t.scratchName(), cmp.Or(table.Lifecycle, plan.StageDays)
	t.oldDecimal = plan.HasOldDecimal(table.Columns)
	return table, t.execute(ctx, plan.CreateTable(table))
}

// createWith creates a scratch table, and uploads rows to it. If it has partitions, the rows go to pt=a.
func (t *trial) createWith(ctx context.Context, table plan.TargetTable, rows ...[]value.Value) (plan.TargetTable, error) {
	table, err := t.create(ctx, table)
	if err != nil {
		return table, err
	}
	return table, t.load(ctx, firstPlace(table), "", rows...)
}

// tableExperiment is an experiment on a scratch table that has been made for it.
type tableExperiment func(context.Context, *trial, plan.TargetTable) error

func onEmptyTable(shape plan.TargetTable, try tableExperiment) experiment {
	return func(ctx context.Context, t *trial) error {
		table, err := t.create(ctx, shape)
		if err != nil {
			return err
		}
		return try(ctx, t, table)
	}
}

// onOldRow runs an experiment on a table that holds one row, whose note is "old".
func onOldRow(shape plan.TargetTable, try tableExperiment) experiment {
	return onEmptyTable(shape, func(ctx context.Context, t *trial, table plan.TargetTable) error {
		if err := t.load(ctx, firstPlace(table), "", note("old")); err != nil {
			return err
		}
		return try(ctx, t, table)
	})
}

// firstPlace returns the table as an upload's destination, or its partition pt=a if it has partitions.
func firstPlace(table plan.TargetTable) maxcompute.Destination {
	if len(table.PartitionColumns) > 0 {
		return maxcompute.Destination{Table: table.Name, Partition: pt("a")}
	}
	return maxcompute.Destination{Table: table.Name}
}

// run executes a statement. It retries transient errors, which say nothing about the behaviour being checked.
func (t *trial) run(ctx context.Context, statement maxcompute.Statement) (instanceID string, err error) {
	statement.OldDecimal = t.oldDecimal
	err = retry.Step(ctx, t.retryDelay, func(i18n.Format, ...any) {}, func() error {
		instanceID, err = t.client.SQL.Exec(ctx, statement)
		return err
	})
	return instanceID, err
}

func (t *trial) execute(ctx context.Context, statements ...string) error {
	for _, sql := range statements {
		if _, err := t.run(ctx, maxcompute.Statement{SQL: sql, FullScan: true}); err != nil {
			return err
		}
	}
	return nil
}

// send uploads rows without committing them. The caller closes the upload.
func (t *trial) send(
	ctx context.Context, to maxcompute.Destination, codec spec.Compression, rows ...[]value.Value,
) (*maxcompute.Upload, error) {
	upload, err := t.client.Tunnel.StartUpload(ctx, to, maxcompute.UploadOptions{Compression: codec})
	if err != nil {
		return nil, err
	}
	if err := write(ctx, upload, rows); err != nil {
		upload.Close()
		return nil, err
	}
	return upload, nil
}

func write(ctx context.Context, upload *maxcompute.Upload, rows [][]value.Value) (err error) {
	writer := upload.NewWriter()
	for i := 0; i < len(rows) && err == nil; i++ {
		err = writer.Write(rows[i])
	}
	if err = cmp.Or(err, writer.Close()); err == nil {
		_, err = upload.Finish(ctx)
	}
	return err
}

func (t *trial) load(ctx context.Context, to maxcompute.Destination, codec spec.Compression, rows ...[]value.Value) error {
	upload, err := t.send(ctx, to, codec, rows...)
	if err != nil {
		return err
	}
	defer upload.Close()
	return upload.Commit(ctx)
}

// expectRows checks that a table holds exactly the wanted rows, in any order. Each is written as its values joined by |.
func (t *trial) expectRows(ctx context.Context, name string, want ...string) error {
	table, err := t.client.Metadata.Table(ctx, name)
	if err != nil {
		return err
	}
	id, err := t.run(ctx, maxcompute.Statement{SQL: "SELECT * FROM " + plan.Name(name) + ";", FullScan: true})
	if err != nil {
		return err
	}
	result, err := t.client.Results.Open(ctx, id)
	if err != nil {
		return err
	}
	// If downloads are forbidden, the result comes as CSV. Report that, and not a wrong value.
	if err := result.CheckExact("<table>", table.Columns); err != nil {
		return err
	}
	return expectDownload(ctx, result, want...)
}

func expectDownload(ctx context.Context, download *maxcompute.Download, want ...string) error {
	var got []string
	err := download.Read(ctx, 0, download.Rows, func(row []value.Value) error {
		got = append(got, show(download.Columns, row))
		return nil
	})
	return cmp.Or(err, same(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))))
}

// expectText checks a statement's one-row result, written as its values joined by |. It needs no Tunnel download.
func (t *trial) expectText(ctx context.Context, statement maxcompute.Statement, want string) error {
	id, err := t.run(ctx, statement)
	if err != nil {
		return err
	}
	rows, err := t.client.Results.ReadSummary(ctx, id)
	return cmp.Or(err, same(strings.Join(slices.Concat(rows...), "|"), want))
}

func show(columns []plan.TargetColumn, row []value.Value) string {
	cells := make([]string, len(row))
	for i, column := range columns {
		cells[i] = *cmp.Or(column.Type.Text(row[i], time.UTC), new("NULL"))
	}
	return strings.Join(cells, "|")
}

func same[T any](got, want T) error {
	gotText, wantText := fmt.Sprint(got), fmt.Sprint(want)
	if gotText == wantText {
		return nil
	}
	return fault.New(fault.Data, "MaxCompute gave %s in place of %s.", strconv.Quote(gotText), strconv.Quote(wantText)).
		WithFix("Do not rely on this part of MaxSync with this project, and report this line to its maintainers.")
}

func column(name, columnType string) plan.TargetColumn {
	return plan.TargetColumn{Name: name, Type: value.ParseType(columnType)}
}

func number(n int64) value.Value  { return value.Value{Int: n} }
func text(s string) value.Value   { return value.Value{Bytes: []byte(s)} }
func note(s string) []value.Value { return []value.Value{text(s)} }

func pt(name string) spec.Partition { return spec.Partition{{Column: "pt", Value: name}} }

func tableOf(columns ...plan.TargetColumn) plan.TargetTable {
	return plan.TargetTable{Columns: columns}
}

func notes() plan.TargetTable { return tableOf(column("note", "STRING")) }

func partitioned(table plan.TargetTable) plan.TargetTable {
	table.PartitionColumns = []plan.TargetColumn{column("pt", "STRING")}
	return table
}
