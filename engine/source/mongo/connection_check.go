package mongo

import (
	"cmp"
	"context"
	"crypto/tls"
	"time"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// collectionsTried is how many collections the connection test tries, to find one that the user may read.
	collectionsTried = 20
	testMemberWait   = 5 * time.Second
)

// Test tries a connection step by step, so that the report says which step fails.
func Test(ctx context.Context, connection spec.Connection) probe.Report {
	s, err := Open(ctx, connection)
	if err != nil {
		return probe.Report{Steps: []probe.Step{{Name: i18n.New("Settings"), Fault: fault.From(err)}}}
	}
	defer func() { _ = s.Close() }()
	s.ReplyTimeout, s.MemberWait = 2*connectTimeout, testMemberWait

	checkClock := func(ctx context.Context) (probe.Step, error) { return source.CheckClock(ctx, s) }
	return probe.Continue(ctx, s.reach(ctx), s.failed, s.checkLogin, s.checkReading, checkClock)
}

func (s *Source) failed(ctx context.Context, name i18n.Text, err error) probe.Step {
	step := probe.Step{Name: name, Fault: fault.From(s.explain(ctx, err, spec.TableName{}))}
	switch step.Fault.Kind {
	case fault.Permission:
		step.Statement = s.grant(s.connection.Database)
		step.Fault.Fix = i18n.New("Check the name, then ask the database's administrator for this grant.")
	case fault.Login:
		step.Name = i18n.New("Login")
	case fault.Network:
		step.Name = i18n.New("Network")
	}
	return step
}

// reach tests the network and TLS with its own socket, because the driver would retry a closed port until it timed out.
func (s *Source) reach(ctx context.Context) []probe.Step {
	network, encryption := probe.Step{Name: i18n.New("Network")}, probe.Step{Name: i18n.New("Encryption")}
	var first *fault.Error
	for _, address := range s.connection.Addresses() {
		dialing, cancel := context.WithTimeout(ctx, connectTimeout)
		socket, err := s.dialer.DialContext(dialing, "tcp", address)
		cancel()
		network.Result = i18n.New("%s answers.", address)
		if err != nil {
			encryption.Fault = unreachable(address, err)
			if encryption.Fault.Kind != fault.Network {
				return []probe.Step{network, encryption}
			}
			first, encryption.Fault = cmp.Or(first, encryption.Fault), nil
			continue
		}
		if network.Warning = first != nil; network.Warning {
			network.Result = i18n.New("%s %s", network.Result, first.Message)
		}
		encryption.Result = i18n.New("The connection is not encrypted.")
		if secured, ok := socket.(*tls.Conn); ok {
			encryption.Result = i18n.New("The connection is encrypted with %s.", tls.VersionName(secured.ConnectionState().Version))
		}
		_ = socket.Close()
		return []probe.Step{network, encryption}
	}
	return []probe.Step{{Name: network.Name, Fault: first}}
}

func (s *Source) checkLogin(ctx context.Context) (probe.Step, error) {
	reply, err := s.command(ctx, "", doc("buildInfo", 1))
	version, _ := reply.Lookup("version").StringValueOK()
	step := probe.Step{Name: i18n.New("Login")}
	step.Result = i18n.New("Signed in as %s. The server's version is %s.", s.connection.User, version)
	if s.connection.User == "" {
		step.Result = i18n.New("No user is given. The server's version is %s.", version)
	}
	return step, err
}

// checkReading checks that the user can read some collection. Listing is not enough: it succeeds for a user with no role.
func (s *Source) checkReading(ctx context.Context) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Permission")}
	listed, err := s.list(ctx, spec.TableName{})
	if err != nil {
		return step, err
	}
	step.Result = i18n.New("The user sees %d {collection|collections} in %s.", len(listed), s.connection.Database)
	if step.Warning = len(listed) == 0; step.Warning {
		listed = []listing{{Name: "any"}}
	}
	for _, one := range listed[:min(len(listed), collectionsTried)] {
		err = s.tryReading(ctx, spec.TableName{Table: one.Name})
		if serverCode(err) != codeUnauthorized {
			break
		}
	}
	return step, err
}
