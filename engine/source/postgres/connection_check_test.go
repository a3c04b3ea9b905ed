package postgres_test

import (
	"encoding/json"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source/postgres"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/pgtest"
)

func steps(t *testing.T, connection spec.Connection) map[string]probe.Step {
	t.Helper()
	report := postgres.Test(t.Context(), connection)
	require.NoError(t, report.Err())
	byName := map[string]probe.Step{}
	for _, step := range report.Steps {
		byName[step.Name.String()] = step
	}
	return byName
}

func TestAGoodConnectionIsReported(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k int); ALTER DATABASE "+db.Name+" SET TimeZone = 'PRC'")
	found := steps(t, db.Connection(shanghai))
	for name, words := range map[string]string{
		"Network": "answers", "Encryption": "with TLS 1", "Login": "version is", "Database": "1 table in",
		"Permission": "can read t", "Time zone": "PRC, which agrees", "Clock": "agrees",
	} {
		require.Contains(t, found[name].Result.String(), words)
		require.False(t, found[name].Warning, name)
	}
	require.True(t, steps(t, db.Connection("UTC"))["Time zone"].Warning)

	for mode, words := range map[spec.TLSMode]string{
		spec.TLSDisabled: "not encrypted", spec.TLSRequired: "with TLS", spec.TLSVerifyCA: "with TLS", spec.TLSVerifyIdentity: "with TLS",
	} {
		connection := db.Connection("UTC")
		connection.TLS, connection.TLSCA = mode, db.CA
		if mode == spec.TLSVerifyCA {
			connection.Host = "localhost" // which the certificate does not list
		}
		require.Contains(t, steps(t, connection)["Encryption"].Result.String(), words, mode)
	}

	db.Exec(t, "CREATE SCHEMA sales; CREATE TABLE sales.t (k int); REVOKE USAGE ON SCHEMA sales FROM "+db.Name)
	partly := steps(t, db.Connection(shanghai))["Permission"]
	require.Contains(t, partly.Result.String(), "may not read 1 more table")
	db.Exec(t, partly.Statement)
	require.False(t, steps(t, db.Connection(shanghai))["Permission"].Warning)
}

func TestFaultsAreToldApart(t *testing.T) {
	t.Setenv("PGPASSWORD", pgtest.Password)
	db, other := pgtest.NewDatabase(t), pgtest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k int); REVOKE SELECT ON t FROM "+db.Name+"; REVOKE CONNECT ON DATABASE "+other.Name+" FROM PUBLIC")
	closed, web := httptest.NewServer(nil), httptest.NewUnstartedServer(nil)
	web.Config.ReadHeaderTimeout = 1
	web.Start()
	defer web.Close()
	closed.Close()
	port := func(server *httptest.Server) int {
		return int(netip.MustParseAddrPort(server.Listener.Addr().String()).Port())
	}

	for name, c := range map[string]struct {
		change      func(*spec.Connection)
		step, words string
		kind        fault.Kind
	}{
		"closed port":       {func(c *spec.Connection) { c.Port = port(closed) }, "Network", "Nothing answers", fault.Network},
		"another service":   {func(c *spec.Connection) { c.Port = port(web) }, "Network", "as PostgreSQL does", fault.Network},
		"unreadable CA":     {func(c *spec.Connection) { c.TLSCA = "x" }, "Settings", "PEM", fault.Invalid},
		"unknown authority": {func(c *spec.Connection) { c.TLS = spec.TLSVerifyCA }, "Encryption", "not trusted", fault.Invalid},
		"another name": {func(c *spec.Connection) {
			c.TLS, c.TLSCA, c.Host = spec.TLSVerifyIdentity, db.CA, "localhost"
		}, "Encryption", "not trusted", fault.Invalid},
		"wrong password":    {func(c *spec.Connection) { c.Password += "x" }, "Login", "refused the user", fault.Login},
		"PGPASSWORD unsent": {func(c *spec.Connection) { c.Password = "" }, "Login", "refused the user", fault.Login},
		"missing database":  {func(c *spec.Connection) { c.Database = "absent" }, "Database", "no database named", fault.NotFound},
		"no CONNECT":        {func(c *spec.Connection) { c.Database = other.Name }, "Database", "may not read", fault.Permission},
		"no SELECT":         {func(*spec.Connection) {}, "Permission", "may read no table", fault.Permission},
	} {
		t.Run(name, func(t *testing.T) {
			connection := db.Connection("UTC")
			c.change(&connection)
			report := postgres.Test(t.Context(), connection)
			requireFault(t, report.Err(), c.kind, c.words)
			last := report.Steps[len(report.Steps)-1]
			require.Equal(t, c.step, last.Name.String())
			stored, err := json.Marshal(report)
			require.NoError(t, err)
			require.NotContains(t, string(stored), pgtest.Password)
			if c.kind == fault.Permission {
				db.Exec(t, last.Statement)
				require.NoError(t, postgres.Test(t.Context(), connection).Err(), "the GRANT is enough")
			}
		})
	}
}
