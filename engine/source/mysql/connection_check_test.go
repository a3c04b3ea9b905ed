package mysql_test

import (
	"encoding/json"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

func steps(t *testing.T, connection spec.Connection) map[string]probe.Step {
	t.Helper()
	report := mysql.Test(t.Context(), connection)
	require.NoError(t, report.Err())
	byName := map[string]probe.Step{}
	for _, step := range report.Steps {
		byName[step.Name.String()] = step
	}
	return byName
}

func TestAGoodConnectionIsReported(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (k INT)")
	found := steps(t, db.Connection("UTC"))
	for name, words := range map[string]string{
		"Network": "answers", "Encryption": "with TLSv1", "Login": "version is", "Database": "1 table in",
		"Permission": "can read t", "Time zone": "agrees", "Clock": "agrees",
	} {
		require.Contains(t, found[name].Result.String(), words)
		require.False(t, found[name].Warning, name)
	}
	require.True(t, steps(t, db.Connection(shanghai))["Time zone"].Warning)
	require.True(t, steps(t, db.Connection("Europe/London"))["Time zone"].Warning, "the zones differ in summer")

	setGlobal(t, db, "init_connect", "'SET timestamp = UNIX_TIMESTAMP() - 7200'")
	clock := steps(t, db.Connection("UTC"))["Clock"]
	require.True(t, clock.Warning)
	require.Regexp(t, "is (2h|1h59m).* behind", clock.Result.String())
}

// hasOnlyOldTLS is true of the builds of 5.7 with yaSSL, which stops at TLS 1.1.
func hasOnlyOldTLS(db *mysqltest.Database) bool { return db.Server.Flavor == mysqltest.MySQL57 }

func TestTLSModes(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	for mode, words := range map[spec.TLSMode]string{
		spec.TLSDisabled: "not encrypted", spec.TLSRequired: "with TLS", spec.TLSVerifyCA: "with TLS", spec.TLSVerifyIdentity: "with TLS",
		spec.TLSPreferred: "with TLS",
	} {
		connection := db.Connection("UTC")
		connection.TLS, connection.TLSCA = mode, db.Server.CA
		if mode == spec.TLSVerifyCA {
			connection.Host = "localhost" // which the certificate does not list
		}
		if hasOnlyOldTLS(db) && mode != spec.TLSDisabled && mode != spec.TLSPreferred {
			requireFault(t, mysql.Test(t.Context(), connection).Err(), fault.Invalid, "allow TLS 1.2")
			continue
		}
		require.Contains(t, steps(t, connection)["Encryption"].Result.String(), words, mode)
	}
}

func TestFaultsAreToldApart(t *testing.T) {
	db, other := mysqltest.NewDatabase(t), mysqltest.NewDatabase(t)
	other.Exec(t, "CREATE TABLE t (k INT)")
	other.Exec(t, "REVOKE SELECT ON "+other.Name+".* FROM "+other.Name+"; GRANT INSERT ON "+other.Name+".* TO "+other.Name)
	db.Exec(t, "GRANT SELECT ON absent.* TO "+db.Name)
	closed, closing := httptest.NewServer(nil), httptest.NewUnstartedServer(nil)
	closing.Config.ReadHeaderTimeout = 1
	closing.Start()
	defer closing.Close()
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
		"another service":   {func(c *spec.Connection) { c.Port = port(closing) }, "Network", "as MySQL does", fault.Network},
		"unreadable CA":     {func(c *spec.Connection) { c.TLSCA = "x" }, "Settings", "PEM", fault.Invalid},
		"unknown authority": {func(c *spec.Connection) { c.TLS = spec.TLSVerifyCA }, "Encryption", "not trusted", fault.Invalid},
		"another name": {func(c *spec.Connection) {
			c.TLS, c.TLSCA, c.Host = spec.TLSVerifyIdentity, db.Server.CA, "localhost"
		}, "Encryption", "not trusted", fault.Invalid},
		"wrong password":   {func(c *spec.Connection) { c.Password += "x" }, "Login", "refused the user", fault.Login},
		"missing database": {func(c *spec.Connection) { c.Database = "absent" }, "Database", "no database named absent", fault.NotFound},
		"no grant":         {func(c *spec.Connection) { c.Database = other.Name }, "Database", "may not use", fault.Permission},
		"no SELECT":        {func(c *spec.Connection) { *c = other.Connection("UTC") }, "Permission", "may not read", fault.Permission},
	} {
		t.Run(name, func(t *testing.T) {
			connection := db.Connection("UTC")
			c.change(&connection)
			if c.step == "Encryption" && hasOnlyOldTLS(db) {
				c.words = "could not agree on TLS"
			}
			report := mysql.Test(t.Context(), connection)
			requireFault(t, report.Err(), c.kind, c.words)
			last := report.Steps[len(report.Steps)-1]
			require.Equal(t, c.step, last.Name.String())
			stored, err := json.Marshal(report)
			require.NoError(t, err)
			require.NotContains(t, string(stored), mysqltest.Password)
			if c.kind == fault.Permission {
				db.Exec(t, last.Statement)
				require.NoError(t, mysql.Test(t.Context(), connection).Err(), "the GRANT is enough")
			}
		})
	}
}
