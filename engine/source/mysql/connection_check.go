package mysql

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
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
	s.connection.Database, s.ReadTimeout = database, connectTimeout

	return probe.Continue(ctx, s.signIn(ctx), s.failed, s.checkDatabase, s.checkReading, s.checkZone, s.checkClock, s.checkLog)
}

func (s *Source) failed(ctx context.Context, name i18n.Text, err error) probe.Step {
	step := probe.Step{Name: name, Fault: fault.From(s.explain(ctx, err, spec.TableName{}))}
	if step.Fault.Kind == fault.Permission {
		step.Statement = s.grant(spec.TableName{})
		step.Fault.Fix = i18n.New("Check the name, then ask the database's administrator for this grant.")
	}
	return step
}

// signIn tests the network, TLS and login with a single connection. MySQL blocks a host that keeps connecting without signing in.
func (s *Source) signIn(ctx context.Context) []probe.Step {
	network := probe.Step{Name: i18n.New("Network"), Result: i18n.New("%s answers.", s.connector.config.Addr)}
	encryption, login := probe.Step{Name: i18n.New("Encryption")}, probe.Step{Name: i18n.New("Login")}
	version, err := s.askOne(ctx, "SELECT VERSION()")
	switch problem := s.explain(ctx, err, spec.TableName{}); {
	case fault.Is(problem, fault.Network), fault.Is(problem, fault.Internal):
		return []probe.Step{s.failed(ctx, network.Name, err)}
	case serverCode(err) == codeTLSRequired, serverCode(err) == 0 && fault.Is(problem, fault.Invalid):
		return []probe.Step{network, s.failed(ctx, encryption.Name, err)}
	case err != nil:
		return []probe.Step{network, s.failed(ctx, login.Name, err)}
	}
	login.Result = i18n.New("Signed in as %s. The server's version is %s.", s.connection.User, version)
	encryption.Result = i18n.New("The connection is not encrypted.")
	if status, _ := s.ask(ctx, statement{sql: "SHOW SESSION STATUS LIKE 'Ssl_version'"}); len(status) > 0 && status[0].get("Value") != "" {
		encryption.Result = i18n.New("The connection is encrypted with %s.", status[0].get("Value"))
	}
	return []probe.Step{network, encryption, login}
}

func (s *Source) tableNames(ctx context.Context) ([]record, error) {
	return s.ask(ctx, statement{sql: "SHOW TABLES FROM " + quoteName(s.connection.Database)})
}

func (s *Source) checkDatabase(ctx context.Context) (probe.Step, error) {
	tables, err := s.tableNames(ctx)
	return probe.Step{
		Name: i18n.New("Database"), Warning: len(tables) == 0,
		Result: i18n.New("The user sees %d {table|tables} in %s.", len(tables), s.connection.Database),
	}, err
}

// checkReading checks that the user can read some table. Listing is not enough: any grant, such as INSERT, makes a table visible.
func (s *Source) checkReading(ctx context.Context) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Permission"), Result: i18n.New("There is no table to try reading.")}
	tables, err := s.tableNames(ctx)
	for _, row := range tables[:min(len(tables), tablesTried)] {
		name := spec.TableName{Table: row.cells[0]}
		_, err = s.askOne(ctx, "SELECT 1 FROM "+s.qualified(name)+" LIMIT 0")
		step.Result = i18n.New("The user can read %s.", name)
		if serverCode(err) == 0 {
			break
		}
	}
	return step, err
}

func (s *Source) checkZone(ctx context.Context) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Time zone")}
	rows, err := s.ask(ctx, statement{sql: "SELECT @@global.time_zone, @@global.system_time_zone, TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW())"})
	if err != nil || len(rows) == 0 {
		return step, err
	}
	setting, name := rows[0].cells[0], rows[0].cells[0]
	if setting == "SYSTEM" {
		offset := time.FixedZone("", 60*int(parseCount(rows[0].cells[2])))
		name = rows[0].cells[1] + time.Now().In(offset).Format(" (-07:00)")
	}
	agrees, err := s.zoneAgrees(ctx, setting, weeks(time.Now().Year()))
	step.Result = i18n.New("The server's zone is %s, which agrees with %s.", name, s.clock.zone)
	if step.Warning = !agrees; step.Warning {
		step.Result = i18n.New("The server's zone is %s, but this connection's is %s. That is right only if the application writes its times in %s.",
			name, s.clock.zone, s.clock.zone)
	}
	return step, err
}

func (s *Source) checkClock(ctx context.Context) (probe.Step, error) {
	return source.CheckClock(ctx, s)
}
