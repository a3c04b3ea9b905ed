// Package doctor tries, on scratch tables in a MaxCompute project, each behaviour of the service that MaxSync relies on.
package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const cleanUpTimeout = 5 * time.Minute

// visit is one examination of a project.
type visit struct {
	client  *maxcompute.Client
	edition spec.Edition
	// scratch lists every table that may have been made.
	scratch []string
}

// Examine runs every check, whatever the others found, and drops its tables even if ctx ends.
func Examine(ctx context.Context, connection spec.Connection) probe.Report {
	connection = connection.WithDefaults()
	report := maxcompute.Test(ctx, connection)
	if report.Err() != nil {
		return report
	}
	client, err := maxcompute.Open(connection, maxcompute.Options{})
	if err != nil {
		report.Steps[len(report.Steps)-1].Fault = fault.From(err)
		return report
	}
	v := &visit{client: client, edition: connection.Types}
	for _, check := range []struct {
		name i18n.Text
		try  func(context.Context) error
	}{
		{i18n.New("Comments and lifecycle are kept"), v.keepsDefinitions},
		{i18n.New("Every type goes there and back"), v.returnsEveryType},
		{i18n.New("Every codec is accepted"), v.takesEveryCodec},
		{i18n.New("An overwrite shows only at its commit"), v.overwritesAtCommit},
		{i18n.New("A repeated commit adds nothing"), v.commitsOnce},
		{i18n.New("The merge statement updates, moves and deletes"), v.merges},
		{i18n.New("Tables can be widened, renamed and emptied"), v.altersTables},
	} {
		if ctx.Err() == nil {
			report.Steps = append(report.Steps, probe.Step{Name: check.name, Fault: fault.From(check.try(ctx))})
		}
	}
	report.Steps = append(report.Steps, probe.Step{Name: i18n.New("Scratch tables are dropped"), Fault: fault.From(v.cleanUp(ctx))})
	return report
}

func (v *visit) cleanUp(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	for _, table := range v.scratch {
		if dropErr := v.execute(ctx, plan.DropTable(table)); dropErr != nil {
			err = dropErr
		}
	}
	return err
}

func (v *visit) scratchName() string {
	v.scratch = append(v.scratch, plan.StageName("doctor", strings.ToLower(rand.Text()[:10])))
	return v.scratch[len(v.scratch)-1]
}

// create makes a scratch table of a shape, and returns the shape with its name.
func (v *visit) create(ctx context.Context, table plan.TargetTable) (plan.TargetTable, error) {
	table.Name, table.Lifecycle = v.scratchName(), plan.StageDays
	return table, v.execute(ctx, plan.CreateTable(table))
}

func (v *visit) execute(ctx context.Context, statements ...string) error {
	for _, sql := range statements {
		if _, err := v.client.Exec(ctx, maxcompute.Statement{SQL: sql, OldDecimal: v.edition == spec.Types1}); err != nil {
			return err
		}
	}
	return nil
}

// send uploads rows without committing them. The caller closes the upload.
func (v *visit) send(ctx context.Context, to maxcompute.Destination, codec spec.Compression, rows ...[]value.Value) (*maxcompute.Upload, error) {
	upload, err := v.client.StartUpload(ctx, to, maxcompute.UploadOptions{Compression: codec})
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

func (v *visit) load(ctx context.Context, to maxcompute.Destination, codec spec.Compression, rows ...[]value.Value) error {
	upload, err := v.send(ctx, to, codec, rows...)
	if err != nil {
		return err
	}
	defer upload.Close()
	return upload.Commit(ctx)
}

// expect holds a query's rows, in any order, to lines as show writes them.
func (v *visit) expect(ctx context.Context, sql string, want ...string) error {
	id, err := v.client.Exec(ctx, maxcompute.Statement{SQL: sql, FullScan: true})
	if err != nil {
		return err
	}
	result, err := v.client.OpenResult(ctx, id)
	if err != nil {
		return err
	}
	var got []string
	err = result.Read(ctx, 0, result.Rows, func(row []value.Value) error {
		got = append(got, show(result.Columns, row))
		return nil
	})
	if err != nil {
		return err
	}
	return same(strings.Join(slices.Sorted(slices.Values(got)), "; "), strings.Join(slices.Sorted(slices.Values(want)), "; "))
}

func (v *visit) expectRows(ctx context.Context, table string, want ...string) error {
	return v.expect(ctx, "SELECT * FROM "+plan.Name(table)+";", want...)
}

func show(columns []plan.TargetColumn, row []value.Value) string {
	cells := make([]string, len(row))
	for i, column := range columns {
		cells[i] = *cmp.Or(column.Type.Text(row[i], time.UTC), new("NULL"))
	}
	return strings.Join(cells, "|")
}

func same(got, want string) error {
	if got == want {
		return nil
	}
	return fault.New(fault.Data, "MaxCompute gave %s in place of %s.", strconv.Quote(got), strconv.Quote(want)).
		WithFix("Do not rely on this part of MaxSync with this project, and report this line to its maintainers.")
}
