package app

import (
	"cmp"
	"context"
	"errors"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// MaxTargetTables is the most tables that TargetTables returns. A caller finds the others by giving a longer prefix.
const MaxTargetTables = 1000

// DecryptConnection returns a saved connection with its secrets decrypted, so that its server can be called. The caller must be an
// editor.
func (a *App) DecryptConnection(ctx context.Context, name string) (spec.Connection, error) {
	if err := Require(ctx, models.Editor); err != nil {
		return spec.Connection{}, err
	}
	saved, err := models.ConnectionByName(a.DB.Read(ctx), name)
	if err != nil {
		return spec.Connection{}, err
	}
	return a.DB.Decrypt(saved)
}

// Test tests a saved connection, and stores whether the test failed. A failed test is described in the report, and is not an
// error.
func (s Connections) Test(ctx context.Context, name string) (probe.Report, error) {
	saved, err := s.Get(ctx, name)
	if err := cmp.Or(Require(ctx, models.Editor), err); err != nil {
		return probe.Report{}, err
	}
	connection, err := s.app.DB.Decrypt(saved)
	if err != nil {
		return probe.Report{}, err
	}
	report, err := s.app.TestConnection(ctx, connection)
	failed := 0
	if report.Err() != nil {
		failed = saved.Version
	}
	if err == nil && failed != saved.FailedVersion {
		err = s.app.DB.Write(ctx).Model(&saved).UpdateColumn("failed_version", failed).Error
	}
	return report, err
}

// TestDraft is Test for the values in a connection's form, which need not be saved.
func (s Connections) TestDraft(ctx context.Context, edit ConnectionEdit) (probe.Report, error) {
	change, err := s.prepare(ctx, edit, spec.Connection.ValidateDraft)
	if err != nil {
		return probe.Report{}, err
	}
	// Use the saved name, so that the test counts against the saved connection's max_connections.
	change.Definition.Name = cmp.Or(change.Saved.Name, change.Definition.Name)
	return s.app.TestConnection(ctx, change.Definition.WithDefaults())
}

func (a *App) TestConnection(ctx context.Context, connection spec.Connection) (report probe.Report, err error) {
	err = a.Ask(ctx, connection, func(ctx context.Context, connection spec.Connection) error {
		report = engine.TestConnection(ctx, connection)
		return nil
	})
	return report, err
}

func (a *App) withSource(ctx context.Context, name string, use func(context.Context, source.Source, spec.Connection) error) error {
	return a.withSelection(ctx, spec.Source{Connection: name}, use)
}

func (a *App) withTarget(ctx context.Context, name string, use func(context.Context, *maxcompute.Client) error) error {
	connection, err := a.DecryptConnection(ctx, name)
	if err != nil {
		return err
	}
	if !connection.Type.Driver().Target {
		return fault.New(fault.Invalid, "%s is not a MaxCompute connection.", connection.Name)
	}
	return a.AskTarget(ctx, connection, use)
}

// SourceTables lists a source's tables and views, with their columns. An empty database means the connection's default database.
func (s Connections) SourceTables(ctx context.Context, name, database string) (tables []plan.SourceTable, err error) {
	err = s.app.withSource(ctx, name, func(ctx context.Context, from source.Source, _ spec.Connection) error {
		tables, err = from.Tables(ctx, database)
		return err
	})
	return tables, err
}

// SourceTable describes one table of a source.
func (s Connections) SourceTable(ctx context.Context, name string, table spec.TableName) (shape plan.SourceTable, err error) {
	err = s.app.withSource(ctx, name, func(ctx context.Context, from source.Source, _ spec.Connection) error {
		shape, err = from.Describe(ctx, table)
		return err
	})
	return shape, err
}

var errEnough = errors.New("enough tables")

// TargetTables lists, without their columns, a MaxCompute project's tables whose names start with prefix.
func (s Connections) TargetTables(ctx context.Context, name, prefix string) (tables []plan.TargetTable, err error) {
	err = s.app.withTarget(ctx, name, func(ctx context.Context, client *maxcompute.Client) error {
		return client.Metadata.Tables(ctx, prefix, func(table plan.TargetTable) error {
			tables = append(tables, table)
			if len(tables) == MaxTargetTables {
				return errEnough
			}
			return nil
		})
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return tables, err
}

// TargetTable describes one table of a MaxCompute project.
func (s Connections) TargetTable(ctx context.Context, name, table string) (shape plan.TargetTable, err error) {
	err = s.app.withTarget(ctx, name, func(ctx context.Context, client *maxcompute.Client) error {
		shape, err = client.Metadata.Table(ctx, table)
		return err
	})
	return shape, err
}
