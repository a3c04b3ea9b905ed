package mysql

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// tablesTried is how many tables the connection test tries, to find one that the user may read.
const tablesTried = 20

// Test tries a connection step by step, so that the report says which step fails.
func Test(ctx context.Context, connection spec.Connection) probe.Report {
	// Connect with no database, so that a wrong database name is not mistaken for a refused login.
	database := connection.Database
	connection.Database = ""
	s, err := Open(ctx, connection)
	if err != nil {
		return probe.Report{Steps: []probe.Step{{Name: i18n.New("Settings"), Fault: fault.From(err)}}}
	}
	defer func() { _ = s.Close() }()
	s.client.connection.Database, s.ReadTimeout = database, relational.ConnectTimeout

	t, log := tester{s.client, s.zones}, Log{s.client}
	checkClock := func(ctx context.Context) (probe.Step, error) { return source.CheckClock(ctx, s) }
	return probe.Continue(ctx, t.signIn(ctx), t.failed, t.checkDatabase, t.checkReading, t.checkZone, checkClock, log.check)
}

// tester has the steps of a connection's test.
type tester struct {
	client *client
	zones  zones
}

func (t tester) failed(ctx context.Context, name i18n.Text, err error) probe.Step {
	grant := func() string { return t.client.faults().grant(spec.TableName{}) }
	return relational.FailedStep(name, t.client.explain(ctx, err, spec.TableName{}), grant)
}

// signIn tests the network, TLS and login with a single connection. MySQL blocks a host that keeps connecting without signing in.
func (t tester) signIn(ctx context.Context) []probe.Step {
	var status map[string]string
	version, err := t.client.askOne(ctx, "SELECT VERSION()")
	if err == nil {
		status, _ = t.client.named(ctx, "SHOW SESSION STATUS", "Ssl_version")
	}
	network, encryption, login := relational.SignInSteps(t.client.connection, version, status["ssl_version"])
	switch problem := t.client.explain(ctx, err, spec.TableName{}); {
	case fault.Is(problem, fault.Network), fault.Is(problem, fault.Internal):
		return []probe.Step{t.failed(ctx, network.Name, err)}
	case serverCode(err) == codeTLSRequired, serverCode(err) == 0 && fault.Is(problem, fault.Invalid):
		return []probe.Step{network, t.failed(ctx, encryption.Name, err)}
	case err != nil:
		return []probe.Step{network, t.failed(ctx, login.Name, err)}
	}
	return []probe.Step{network, encryption, login}
}

func (t tester) tableNames(ctx context.Context) ([]record, error) {
	return t.client.ask(ctx, statement{sql: "SHOW TABLES FROM " + quoteName(t.client.connection.Database)})
}

func (t tester) checkDatabase(ctx context.Context) (probe.Step, error) {
	tables, err := t.tableNames(ctx)
	return probe.Step{
		Name: i18n.New("Database"), Warning: len(tables) == 0,
		Result: i18n.New("The user sees %d {table|tables} in %s.", len(tables), t.client.connection.Database),
	}, err
}

// checkReading checks that the user can read some table. Listing is not enough: any grant, such as INSERT, makes a table visible.
func (t tester) checkReading(ctx context.Context) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Permission"), Result: i18n.New("There is no table to try reading.")}
	tables, err := t.tableNames(ctx)
	for _, row := range tables[:min(len(tables), tablesTried)] {
		name := spec.TableName{Table: row.cells[0]}
		_, err = t.client.askOne(ctx, "SELECT 1 FROM "+t.client.qualified(name)+" LIMIT 0")
		step.Result = i18n.New("The user can read %s.", name)
		if serverCode(err) == 0 {
			break
		}
	}
	return step, err
}

func (t tester) checkZone(ctx context.Context) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Time zone")}
	rows, err := t.client.ask(ctx, statement{sql: "SELECT @@global.time_zone, @@global.system_time_zone, TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW())"})
	if err != nil || len(rows) == 0 {
		return step, err
	}
	setting, name := rows[0].cells[0], rows[0].cells[0]
	if setting == "SYSTEM" {
		offset := time.FixedZone("", 60*int(parseCount(rows[0].cells[2])))
		name = rows[0].cells[1] + time.Now().In(offset).Format(" (-07:00)")
	}
	agrees, err := t.zones.zoneAgrees(ctx, setting, weeks(time.Now().Year()))
	step.Result = i18n.New("The server's zone is %s, which agrees with %s.", name, t.zones.clock.zone)
	if step.Warning = !agrees; step.Warning {
		step.Result = i18n.New("The server's zone is %s, but this connection's is %s. That is right only if the application writes its times in %s.",
			name, t.zones.clock.zone, t.zones.clock.zone)
	}
	return step, err
}
