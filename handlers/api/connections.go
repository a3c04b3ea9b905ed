package api

import (
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// Connection is a saved connection, without its secrets.
type Connection struct {
	Name       string          `json:"name"`
	Version    int             `json:"version"`
	Definition spec.Connection `json:"definition"`
	HasSecret  bool            `json:"has_secret"`
	UpdatedAt  time.Time       `json:"updated_at"`
}

func connectionOf(c models.Connection) Connection {
	return Connection{Name: c.Name, Version: c.Version, Definition: c.Spec, HasSecret: len(c.Secrets) > 0, UpdatedAt: c.UpdatedAt}
}

// ConnectionTest is the report of testing a connection.
type ConnectionTest struct {
	OK bool `json:"ok"`
	probe.Report
}

func testOf(report probe.Report, err error) (ConnectionTest, error) {
	return ConnectionTest{OK: report.Err() == nil, Report: report}, err
}

type connectionDraft struct {
	// Saved names a saved connection, whose secrets are used for any that the definition leaves empty.
	Saved      string          `json:"saved,omitempty"`
	Definition spec.Connection `json:"definition"`
}

type inDatabase struct {
	Database string `form:"database"`
}

type sourceTable struct {
	Database string `form:"database"`
	Table    string `form:"table"`
}

type withPrefix struct {
	Prefix string `form:"prefix"`
}

func init() {
	save := func(c call, in app.ConnectionEdit) (Connection, error) {
		in.Name = c.name
		saved, err := c.Connections().Save(c, in)
		return connectionOf(saved), err
	}
	handle("GET /connections", "listConnections", "List connections", func(c call, in app.Query) (app.Page[Connection], error) {
		page, err := c.Connections().List(c, in)
		return convertPage(page, connectionOf), err
	})
	handle("POST /connections", "createConnection", "Make a connection", save)
	handle("GET /connections/:name", "getConnection", "Get a connection", func(c call, _ none) (Connection, error) {
		saved, err := c.Connections().Get(c, c.name)
		return connectionOf(saved), err
	})
	handle("PUT /connections/:name", "updateConnection", "Change the version that you read; secrets left out are kept", save)
	handle("DELETE /connections/:name", "deleteConnection", "Delete a connection that no job uses", func(c call, _ none) (none, error) {
		return none{}, c.Connections().Delete(c, c.name)
	})
	handle("POST /connections/:name/test", "testConnection", "Try a connection", func(c call, _ none) (ConnectionTest, error) {
		return testOf(c.Connections().Test(c, c.name))
	})
	handle("POST /drafts/connection/test", "testDraft", "Try a connection without saving it",
		func(c call, in connectionDraft) (ConnectionTest, error) {
			return testOf(c.Connections().TestDraft(c, app.ConnectionEdit{Name: in.Saved, Definition: in.Definition}))
		})
	handle("GET /connections/:name/source-tables", "listSourceTables", "List a source's tables, with their columns",
		func(c call, in inDatabase) (List[plan.SourceTable], error) {
			return listOf(c.Connections().SourceTables(c, c.name, in.Database))
		})
	handle("GET /connections/:name/source-table", "getSourceTable", "Describe a table of a source",
		func(c call, in sourceTable) (plan.SourceTable, error) {
			return c.Connections().SourceTable(c, c.name, spec.TableName{Database: in.Database, Table: in.Table})
		})
	handle("GET /connections/:name/target-tables", "listTargetTables", "List a MaxCompute project's tables",
		func(c call, in withPrefix) (List[plan.TargetTable], error) {
			return listOf(c.Connections().TargetTables(c, c.name, in.Prefix))
		})
	handle("GET /connections/:name/target-tables/:table", "getTargetTable", "Describe a table of a MaxCompute project",
		func(c call, _ none) (plan.TargetTable, error) {
			return c.Connections().TargetTable(c, c.name, c.gin.Param("table"))
		})
}

// ExaminationRequest says whether to wait for the result of `maxsync doctor`.
type ExaminationRequest struct {
	// Background makes the route return immediately. Otherwise it returns when the examination ends, after some minutes.
	Background bool `json:"background,omitempty"`
}

type examinationWait struct {
	// Wait is the most seconds to wait for the end.
	Wait uint16 `form:"wait"`
}

func init() {
	handle("POST /connections/:name/doctor", "examineConnection", "Try, on scratch tables, all that MaxSync relies on in MaxCompute", func(c call, in ExaminationRequest) (app.Examination, error) {
		if !in.Background {
			return c.Connections().Examine(c, c.name)
		}
		if err := c.Connections().StartExamination(c, c.name); err != nil {
			return app.Examination{}, err
		}
		return c.Connections().Examination(c, c.name, 0)
	})
	handle("GET /connections/:name/doctor", "getExamination", "Get the report of a project's latest examination",
		func(c call, in examinationWait) (app.Examination, error) {
			return c.Connections().Examination(c, c.name, time.Duration(in.Wait)*time.Second)
		})
}
