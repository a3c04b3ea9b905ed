package relational

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Inspector is a Server whose connection can be tested.
type Inspector interface {
	Server
	// Inspect signs in to the connection's database, and reports the server's settings and the user's privileges.
	Inspect(ctx context.Context) (Inspection, error)
	// Grant returns the statements that let the user read all of the connection's database.
	Grant(ctx context.Context) string
}

// Inspection is what a connection test finds out about a server and the user's privileges.
type Inspection struct {
	Version string
	// TLS is the protocol's version, or "" for none.
	TLS string
	// Zone is the name of the server's time zone, and Offset is that zone's current offset from UTC.
	Zone   string
	Offset time.Duration
	// Denied counts the tables that the user is known to have no grant for.
	Denied int
	// MissingPrivilege names a privilege that every read needs and that the user lacks, such as SQL Server's SHOWPLAN.
	MissingPrivilege string
	// Secured lists the tables with row-level security or data masking that applies to the user.
	Secured []string
}

type tester struct {
	*Source
	inspector Inspector
	found     Inspection
	names     []spec.TableName
}

// Test tries a connection step by step, so that the report says which step fails. It closes the server.
func Test(ctx context.Context, connection spec.Connection, server Inspector) probe.Report {
	defer func() { _ = server.Close() }()
	t := &tester{Source: New(server, connection), inspector: server}
	checkClock := func(ctx context.Context) (probe.Step, error) { return source.CheckClock(ctx, t) }
	return probe.Continue(ctx, t.signIn(ctx), t.failed, t.checkDatabase, t.checkReading, t.checkZone, checkClock)
}

func (t *tester) failed(ctx context.Context, name i18n.Text, err error) probe.Step {
	return FailedStep(name, err, func() string { return t.inspector.Grant(ctx) })
}

// FailedStep is a step of a connection's test that has failed. If a privilege is missing, it shows the GRANT to ask for.
func FailedStep(name i18n.Text, err error, grant func() string) probe.Step {
	step := probe.Step{Name: name, Fault: fault.From(err)}
	if step.Fault.Kind == fault.Permission {
		step.Statement = grant()
		step.Fault.Fix = i18n.New("Check the name, then ask the database's administrator for this grant.")
	}
	return step
}

// SignInSteps are the network, encryption and login steps of a connection's test, as they read if all have passed.
func SignInSteps(connection spec.Connection, version, tls string) (network, encryption, login probe.Step) {
	network = probe.Step{Name: i18n.New("Network"), Result: i18n.New("%s answers.", Faults{Connection: connection}.Address())}
	encryption = probe.Step{Name: i18n.New("Encryption"), Result: i18n.New("The connection is not encrypted.")}
	if tls != "" {
		encryption.Result = i18n.New("The connection is encrypted with %s.", tls)
	}
	login = probe.Step{Name: i18n.New("Login"), Result: i18n.New("Signed in as %s. The server's version is %s.", connection.User, version)}
	return network, encryption, login
}

// signIn reports the network, encryption and login steps from a single attempt, because a server may lock a user out after a few failed
// logins.
func (t *tester) signIn(ctx context.Context) []probe.Step {
	var err error
	t.found, err = t.inspector.Inspect(ctx)
	network, encryption, login := SignInSteps(t.connection, t.found.Version, t.found.TLS)
	switch {
	case fault.Is(err, fault.Network), fault.Is(err, fault.Internal):
		return []probe.Step{t.failed(ctx, network.Name, err)}
	case fault.Is(err, fault.Invalid) && fault.From(err).Code == "":
		return []probe.Step{network, t.failed(ctx, encryption.Name, err)}
	case fault.Is(err, fault.NotFound), fault.Is(err, fault.Permission) && fault.From(err).Code != "":
		return []probe.Step{network, t.failed(ctx, i18n.New("Database"), err)}
	case err != nil:
		return []probe.Step{network, {Name: login.Name, Fault: fault.From(err)}}
	}
	return []probe.Step{network, encryption, login}
}

func (t *tester) checkDatabase(ctx context.Context) (step probe.Step, err error) {
	t.names, err = t.Names(ctx, "")
	return probe.Step{
		Name: i18n.New("Database"), Warning: len(t.names) == 0,
		Result: i18n.New("The user sees %d {table|tables} in %s.", len(t.names), t.connection.Database),
	}, err
}

func (t *tester) checkReading(ctx context.Context) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Permission"), Warning: true}
	switch {
	case t.found.MissingPrivilege != "":
		return step, fault.New(fault.Permission, "The user %s lacks the privilege %s, which MaxSync needs for every read.",
			t.connection.User, t.found.MissingPrivilege)
	case len(t.names) == 0 && t.found.Denied > 0:
		return step, fault.New(fault.Permission, "The user %s may read no table of %s.", t.connection.User, t.connection.Database)
	case len(t.found.Secured) > 0:
		step.Result = i18n.New("Row-level security or masking would falsify a copy of %s, so a job that reads it stops.",
			plan.ListNames(t.found.Secured))
	case t.found.Denied > 0:
		step.Result = i18n.New("The user may not read %d more {table|tables}. This grant adds them.", t.found.Denied)
		step.Statement = t.inspector.Grant(ctx)
	case len(t.names) == 0:
		step.Result, step.Statement = i18n.New("There is no table to try reading."), t.inspector.Grant(ctx)
	default:
		step.Result, step.Warning = i18n.New("The user can read %s.", t.names[0]), false
	}
	return step, nil
}

func (t *tester) checkZone(context.Context) (probe.Step, error) {
	zone := t.connection.Zone()
	_, offset := time.Now().In(zone).Zone()
	step := probe.Step{Name: i18n.New("Time zone"), Result: i18n.New("The server's zone is %s, which agrees with %s.", t.found.Zone, zone)}
	step.Warning = time.Duration(offset)*time.Second != t.found.Offset
	if step.Warning {
		step.Result = i18n.New(
			"The server's zone is %s, but this connection's is %s. That is right only if the application writes its times in %s.",
			t.found.Zone, zone, zone)
	}
	return step, nil
}
