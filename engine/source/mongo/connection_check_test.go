package mongo_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source/mongo"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mongotest"
)

func requireFailsAt(t *testing.T, connection spec.Connection, name string, kind fault.Kind, words string) probe.Step {
	t.Helper()
	report := mongo.Test(t.Context(), connection)
	requireFault(t, report.Err(), kind, words)
	last := report.Steps[len(report.Steps)-1]
	require.Equal(t, name, last.Name.String())
	return last
}

func TestTestTellsFaultsApart(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "t", `{"_id": 1}`)
	good := db.Connection(shanghai)
	require.NoError(t, mongo.Test(t.Context(), good).Err())
	with := func(change func(*spec.Connection)) spec.Connection {
		changed := good
		change(&changed)
		return changed
	}
	proxy, closed := throughProxy(t, db)
	proxy.Close()
	requireFailsAt(t, closed, "Network", fault.Network, "Nothing answers")
	requireFailsAt(t, with(func(c *spec.Connection) { c.TLS = spec.TLSRequired }), "Encryption", fault.Invalid, "could not agree on TLS")
	requireFailsAt(t, with(func(c *spec.Connection) { c.Password += "x" }), "Login", fault.Login, "refused the user")
	requireFailsAt(t, with(func(c *spec.Connection) { c.AuthDatabase = "admin" }), "Login", fault.Login, "auth database admin")
	requireFailsAt(t, with(func(c *spec.Connection) { c.User, c.Password = "", "" }), "Login", fault.Login, "asks for a user")

	other := with(func(c *spec.Connection) { c.AuthDatabase, c.Database = c.Database, "other" })
	step := requireFailsAt(t, other, "Permission", fault.Permission, "may not read other")
	require.Contains(t, step.Statement, `[{role: "read", db: "other"}]`)
	_, err := open(t, other).Describe(t.Context(), spec.TableName{Table: "t"})
	requireFault(t, err, fault.Permission, "may not read other.t")
}

// selfSigned returns a certificate for loopback, and a file that holds it with its key.
func selfSigned(t *testing.T) (certificate []byte, file string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	certificate, file = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), filepath.Join(t.TempDir(), "server.pem")
	keyBlock := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})
	require.NoError(t, os.WriteFile(file, append(keyBlock, certificate...), 0o600))
	return certificate, file
}

func TestAReplicaSetOverTLS(t *testing.T) {
	authority, file := selfSigned(t)
	server, err := mongotest.Start(mongotest.Options{ReplicaSet: "set", Flags: []string{
		"--tlsMode", "allowTLS", "--tlsCertificateKeyFile", file, "--tlsCAFile", file, "--tlsAllowConnectionsWithoutCertificates",
	}})
	require.NoError(t, err)
	defer server.Close()
	db, err := server.NewDatabase(t.Context())
	require.NoError(t, err)
	db.Insert(t, "t", `{"_id": 1}`)

	connection := db.Connection(shanghai)
	connection.ReplicaSet, connection.ReadPreference = "set", "secondaryPreferred"
	report := mongo.Test(t.Context(), connection)
	require.NoError(t, report.Err())
	require.Contains(t, report.Steps[1].Result.String(), "encrypted with TLS")
	connection.TLS = spec.TLSVerifyIdentity
	requireFailsAt(t, connection, "Encryption", fault.Invalid, "not trusted")
	connection.TLSCA = string(authority)
	require.NoError(t, mongo.Test(t.Context(), connection).Err())

	describe := func(connection spec.Connection) error {
		s := open(t, connection)
		s.MemberWait = 2 * time.Second
		_, err := s.Describe(t.Context(), spec.TableName{Table: "t"})
		return err
	}
	connection.ReplicaSet = "another"
	requireFault(t, describe(connection), fault.Invalid, "not members of one replica set")

	// With one host given, only that host is used. The replica set's own address would bypass the proxy.
	proxy, lone := throughProxy(t, db)
	s := open(t, lone)
	s.MemberWait = 2 * time.Second
	require.Eventually(t, func() bool { _, err := s.Now(t.Context()); return err == nil }, time.Minute, time.Millisecond)
	proxy.Close()
	_, err = s.Now(t.Context())
	require.True(t, fault.Retryable(err), err)
}
