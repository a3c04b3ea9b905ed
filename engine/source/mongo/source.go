// Package mongo reads MongoDB 4.2 and later: single servers, replica sets and sharded clusters.
//
// A collection has no schema. Its columns are inferred from a sample, and the job remembers them so that they stay the same
// between runs. Every value is checked against its column as it is read.
package mongo

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"sync"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	driver "go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

const (
	connectTimeout = 10 * time.Second
	closeTimeout   = 3 * time.Second
)

// Source reads one MongoDB connection. Its exported fields may be changed before its first use.
type Source struct {
	// Backoff is the pause before a cut read is tried again. It doubles with each try that brings no document.
	Backoff time.Duration
	// ReplyTimeout is how long to wait for one reply from the server.
	ReplyTimeout time.Duration
	// MemberWait is how long to wait for a member that suits the read preference.
	MemberWait time.Duration
	// ListingTime is how long Tables goes on sampling collections.
	ListingTime time.Duration
	// RangeRows is the most documents that Split aims to put in a range.
	RangeRows int64

	connection spec.Connection
	dialer     dialer
	preference *readpref.ReadPref
	client     *client
	// job is zero until Select has bound the source to one.
	job   source.Selection
	views views
}

// client is the driver's client, connected on first use. A Source shares it with the copies that Select returns.
type client struct {
	once sync.Once
	*driver.Client
	err error
}

var (
	_ source.Source   = (*Source)(nil)
	_ source.Selector = (*Source)(nil)
)

// idleTime is how long an unused connection stays open. It is short so that a waiting run frees its connections, since the driver
// has no call to close idle ones.
const idleTime = time.Second

// Open validates the settings. It does not connect until the first request.
func Open(_ context.Context, connection spec.Connection) (*Source, error) {
	connection = connection.WithDefaults()
	if _, err := spec.LoadZone(connection.Timezone); err != nil {
		return nil, err
	}
	config, err := source.TLSConfig(connection)
	if err != nil {
		return nil, err
	}
	mode, err := readpref.ModeFromString(connection.ReadPreference)
	if err != nil {
		return nil, err
	}
	preference, err := readpref.New(mode)
	return &Source{
		Backoff:      250 * time.Millisecond,
		ReplyTimeout: 5 * time.Minute,
		MemberWait:   15 * time.Second,
		ListingTime:  20 * time.Second,
		RangeRows:    25_000,
		connection:   connection,
		dialer:       dialer{connection: connection, tls: config, optional: connection.TLS == spec.TLSPreferred},
		preference:   preference,
		client:       &client{},
	}, err
}

func (s *Source) connect() (*driver.Client, error) {
	c := s.connection
	if !c.SSH.IsZero() {
		// Check the bastion once first. The driver would retry a refused SSH login twice a second, and could get this machine
		// banned.
		if step := source.CheckBastion(context.Background(), c.SSH); step.Fault != nil {
			return nil, step.Fault
		}
	}
	// Use options and not a URI, so that no setting can inject another host. With a single host, connect to it directly.
	settings := options.Client().SetHosts(c.Addresses()).SetDirect(len(c.Hosts) == 0 && c.ReplicaSet == "").SetDialer(s.dialer).
		SetReadPreference(s.preference).SetMaxPoolSize(uint64(c.MaxConnections)).SetMaxConnIdleTime(idleTime).SetAppName("MaxSync").
		SetConnectTimeout(connectTimeout).SetServerSelectionTimeout(s.MemberWait).SetServerMonitoringMode(options.ServerMonitoringModePoll)
	if c.ReplicaSet != "" {
		settings.SetReplicaSet(c.ReplicaSet)
	}
	if c.User != "" {
		settings.SetAuth(options.Credential{Username: c.User, Password: c.Password, PasswordSet: true, AuthSource: s.authDatabase()})
	}
	return driver.Connect(settings)
}

func (s *Source) authDatabase() string {
	return cmp.Or(s.connection.AuthDatabase, s.connection.Database)
}

// database connects if needed, and returns a database. An empty name means the connection's own database.
func (s *Source) database(name string) (*driver.Database, error) {
	s.client.once.Do(func() { s.client.Client, s.client.err = s.connect() })
	if s.client.err != nil {
		return nil, s.client.err
	}
	return s.client.Database(cmp.Or(name, s.connection.Database)), nil
}

func (s *Source) collection(name spec.TableName) (*driver.Collection, error) {
	database, err := s.database(name.Database)
	if err != nil {
		return nil, err
	}
	return database.Collection(name.Table), nil
}

// command runs a command on a member that matches the connection's read preference.
func (s *Source) command(ctx context.Context, databaseName string, command bson.D) (bson.Raw, error) {
	database, err := s.database(databaseName)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.ReplyTimeout)
	defer cancel()
	return database.RunCommand(ctx, command, options.RunCmd().SetReadPreference(s.preference)).Raw()
}

// Close implements source.Source.
func (s *Source) Close() error {
	s.client.once.Do(func() { s.client.err = driver.ErrClientDisconnected })
	if s.client.err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	return s.client.Disconnect(ctx)
}

// Now implements source.Source.
func (s *Source) Now(ctx context.Context) (time.Time, error) {
	reply, err := s.command(ctx, "", doc("isMaster", 1))
	if err != nil {
		return time.Time{}, s.explain(ctx, err, spec.TableName{})
	}
	now, _ := reply.Lookup("localTime").TimeOK()
	return now.UTC(), nil
}

// dialer opens sockets and sets up TLS itself, because the driver cannot fall back to plain TCP as the mode "preferred" does.
type dialer struct {
	connection spec.Connection
	tls        *tls.Config
	optional   bool
}

// handshakeError means that the server was reached, but the TLS handshake failed.
type handshakeError struct{ error }

func (e handshakeError) Unwrap() error { return e.error }

// DialContext implements options.ContextDialer.
func (d dialer) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	socket, err := source.Dial(ctx, d.connection, address)
	if err != nil || d.tls == nil {
		return socket, err
	}
	config := d.tls.Clone()
	config.ServerName, _, _ = net.SplitHostPort(address)
	secured := tls.Client(socket, config)
	if err = secured.HandshakeContext(ctx); err == nil {
		return secured, nil
	}
	_ = socket.Close()
	if d.optional {
		return source.Dial(ctx, d.connection, address)
	}
	return nil, handshakeError{err}
}

// doc builds a BSON document from alternating keys and values.
func doc(pairs ...any) bson.D {
	made := make(bson.D, 0, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		made = append(made, bson.E{Key: pairs[i].(string), Value: pairs[i+1]})
	}
	return made
}
