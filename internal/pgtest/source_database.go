package pgtest

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

// Password is the password of every test database's read-only user. It is distinctive, so that tests can check that it never leaks.
const Password = "reader-Marker-4k9w" //nolint:gosec // of a server that lives for one test run

const logFile = "server.log"

// Database is a source database with a user of the same name, who may read its tables and nothing else.
type Database struct {
	Name string
	// CA is the PEM of the certificate authority for the server's TLS certificate.
	CA string
}

// NewDatabase makes an empty database on the test binary's server, which starts on first use.
func NewDatabase(t testing.TB) *Database {
	t.Helper()
	d, err := Create()
	require.NoError(t, err)
	return d
}

// Create makes an empty source database like NewDatabase, for callers such as benchmarks that have no testing.TB.
func Create() (*Database, error) {
	if err := start(); err != nil {
		return nil, err
	}
	d := &Database{Name: fmt.Sprint("db", databases.Add(1)), CA: server.authority}
	if err := server.exec("CREATE DATABASE " + d.Name); err != nil {
		return nil, err
	}
	_, err := d.Run(context.Background(), fmt.Sprintf(`CREATE USER %[1]s PASSWORD '%[2]s';
		ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO %[1]s; ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO %[1]s`,
		d.Name, Password))
	return d, err
}

// Run runs statements as the administrator, in UTC. It returns the first column of the last one's rows.
func (d *Database) Run(ctx context.Context, statements string) (values []string, err error) {
	conn, err := pgconn.Connect(ctx, server.url(d.Name)+"&timezone=UTC")
	if err != nil {
		return nil, err
	}
	results, err := conn.Exec(ctx, statements).ReadAll()
	if err == nil && len(results) > 0 {
		for _, row := range results[len(results)-1].Rows {
			values = append(values, string(row[0]))
		}
	}
	return values, errors.Join(err, conn.Close(ctx))
}

// Copy runs statements of which the last is a COPY FROM STDIN.
func (d *Database) Copy(ctx context.Context, statements string, rows io.Reader) error {
	conn, err := pgconn.Connect(ctx, server.url(d.Name))
	if err != nil {
		return err
	}
	_, err = conn.CopyFrom(ctx, rows, statements)
	return errors.Join(err, conn.Close(ctx))
}

// Exec runs SQL as the administrator, like Run, and fails the test on an error.
func (d *Database) Exec(t testing.TB, statements string) []string {
	t.Helper()
	values, err := d.Run(context.Background(), statements)
	require.NoError(t, err, "%.500s", statements)
	return values
}

// Connection returns a connection for the database's read-only user. It has the database's name.
func (d *Database) Connection(zone string) spec.Connection {
	port, _ := strconv.Atoi(server.port)
	return spec.Connection{
		Name: d.Name, Type: spec.PostgreSQL, Timezone: zone, Host: "127.0.0.1", Port: port,
		User: d.Name, Password: Password, Database: d.Name,
	}
}

// LogQueries makes PostgreSQL log every statement of the read-only user's new sessions. It returns a function that reads what has
// been logged since.
func (d *Database) LogQueries(t testing.TB) func() (string, error) {
	t.Helper()
	d.Exec(t, "ALTER ROLE "+d.Name+" SET log_statement = 'all'")
	path := filepath.Join(server.dir, logFile)
	before, err := os.Stat(path)
	require.NoError(t, err)
	return func() (string, error) {
		log, err := os.ReadFile(path)
		return string(log[min(before.Size(), int64(len(log))):]), err
	}
}

// secure gives the server a certificate, and has every user but the administrator give a password.
func (c *cluster) secure() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(1, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = "MaxSync test server"
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	c.authority = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	return errors.Join(certificateErr, keyErr,
		c.write("server.crt", c.authority),
		c.write("server.key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))),
		c.write("pg_hba.conf", "host all test 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 md5\n"))
}

func (c *cluster) write(name, text string) error {
	path := filepath.Join(c.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil || c.owner == nil {
		return err
	}
	return os.Chown(path, int(c.owner.Uid), int(c.owner.Gid))
}
