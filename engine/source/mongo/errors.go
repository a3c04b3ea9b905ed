package mongo

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	driver "go.mongodb.org/mongo-driver/v2/mongo"
	wire "go.mongodb.org/mongo-driver/v2/x/mongo/driver"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/topology"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const codeUnauthorized = 13

// serverCode returns the number of an error that the server sent, or 0.
func serverCode(err error) int32 {
	if refusal, ok := errors.AsType[driver.CommandError](err); ok && refusal.Code != 0 {
		return refusal.Code
	}
	refusal, _ := errors.AsType[wire.Error](err)
	return refusal.Code
}

// timedOut reports whether a query hit its own short time limit, while the caller's context is still live.
func timedOut(ctx context.Context, err error) bool {
	_, noMember := errors.AsType[topology.ServerSelectionError](err)
	return driver.IsTimeout(err) && !noMember && ctx.Err() == nil
}

// explain converts a driver error to a fault. name.Table is empty if the command was not about one collection.
func (s *Source) explain(ctx context.Context, err error, name spec.TableName) error {
	return source.Fault(ctx, err, func() *fault.Error { return s.translate(err, name) })
}

func (s *Source) translate(err error, name spec.TableName) *fault.Error {
	name.Database = cmp.Or(name.Database, s.connection.Database)
	selection, noMember := errors.AsType[topology.ServerSelectionError](err)
	_, onSocket := errors.AsType[topology.ConnectionError](err)
	switch code := serverCode(err); {
	case noMember:
		return s.noMember(selection)
	case code != 0:
		refused := s.refusal(code, name).WithCode(strconv.Itoa(int(code))).WithCause(err)
		return source.Withheld(refused, policy.For(s.job.Source).With(s.connection))
	case driver.IsTimeout(err):
		return fault.New(fault.Transient, "MongoDB sent nothing for too long.").
			WithFix("Check the network and the server's load. An index for the filter makes the query answer sooner.")
	case onSocket || driver.IsNetworkError(err) || isRetryable(err):
		return fault.New(fault.Transient, "The connection to MongoDB was cut.").
			WithFix("Try again. If it keeps happening, ask the database's administrator what closes connections.").WithCause(err)
	}
	return fault.From(err)
}

func isRetryable(err error) bool {
	var pool wire.RetryablePoolError
	return errors.As(err, &pool)
}

func (s *Source) noMember(selection topology.ServerSelectionError) *fault.Error {
	for _, server := range selection.Desc.Servers {
		if server.LastError != nil {
			return unreachable(server.Addr.String(), server.LastError)
		}
	}
	if len(selection.Desc.Servers) == 0 {
		return fault.New(fault.Invalid, "The hosts are not members of one replica set, or not of the one that the connection names.").
			WithFix("Correct %s. To read from a single server, leave that and %s empty.", i18n.Setting("replica_set"), i18n.Setting("hosts"))
	}
	return fault.New(fault.Network, "No member of the replica set suits the read preference %s.", s.connection.ReadPreference).
		WithFix("Try again once the set has a primary, or change %s.", i18n.Setting("read_preference"))
}

func unreachable(address string, err error) *fault.Error {
	if atBastion, ok := errors.AsType[*fault.Error](err); ok {
		return atBastion
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, atHandshake := errors.AsType[handshakeError](err)
	unresolved, isUnresolved := errors.AsType[*net.DNSError](err)
	socket, onSocket := errors.AsType[*net.OpError](err)
	problem := fault.New(fault.Network, "%s did not answer as a MongoDB server does.", address).
		WithFix("Check the port, whether the server asks for TLS, and any proxy or firewall on the way.")
	switch {
	case isUnresolved:
		problem = fault.New(fault.Network, "The host name %s was not found.", unresolved.Name).
			WithFix("Check its spelling, and that it is known on the network where MaxSync runs.")
	case onSocket && socket.Op == "dial":
		problem = fault.New(fault.Network, "Nothing answers at %s.", address).
			WithFix("Check the host and port, that MongoDB is running, and that its firewall or allow list admits the machine where MaxSync runs.")
	case untrusted:
		problem = fault.New(fault.Invalid, "The TLS certificate of %s is not trusted.", address).
			WithFix("Give the connection the authority that signed it (%s), and use a host name that it lists.", i18n.Setting("tls_ca"))
	case atHandshake:
		problem = fault.New(fault.Invalid, "MaxSync and %s could not agree on TLS.", address).
			WithFix("Ask the database's administrator to turn TLS on, or set the connection's %s to %s.", i18n.Setting("tls"), spec.TLSPreferred)
	}
	return problem.WithCause(err)
}

func (s *Source) refusal(code int32, name spec.TableName) *fault.Error {
	switch code {
	case 18, 11, 334:
		return fault.New(fault.Login, "MongoDB refused the user %s with this password.", s.connection.User).
			WithFix("Check both, and that the user is defined in the auth database %s (%s). Many are defined in admin.", s.authDatabase(), i18n.Setting("auth_database"))
	case codeUnauthorized:
		if s.connection.User == "" {
			return fault.New(fault.Login, "MongoDB asks for a user and password.").WithFix("Add them to the connection.")
		}
		what := strings.TrimSuffix(name.String(), ".")
		return fault.New(fault.Permission, "The MongoDB user %s may not read %s.", s.connection.User, what).
			WithFix("Check the name, then ask the database's administrator to run: %s", s.grant(name.Database))
	case 26, 73:
		return errNoCollection(name)
	// A lost cursor, a step-down, a shutdown, a killed operation, or a router that lost its shard.
	case 6, 7, 43, 50, 89, 91, 133, 134, 136, 175, 189, 202, 237, 262, 462, 9001, 10107, 11600, 11601, 11602, 13388, 13435, 13436:
		return fault.New(fault.Transient, "MongoDB stopped the query: it is busy or restarting, or someone ended it.").WithFix("Try again.")
	}
	return fault.New(fault.Invalid, "MongoDB refused the query.").
		WithFix("Check the filter (%s), if there is one, or show the server's words to the database's administrator.", i18n.Setting("source.where"))
}

func errNoCollection(name spec.TableName) *fault.Error {
	return fault.New(fault.NotFound, "MongoDB has no collection named %s.", name).WithFix("Check the name and its letter case.")
}

// grant returns the shell command that lets the user read a database.
func (s *Source) grant(database string) string {
	return fmt.Sprintf(`db.getSiblingDB(%s).grantRolesToUser(%s, [{role: "read", db: %s}])`, quote(s.authDatabase()), quote(s.connection.User), quote(database))
}
