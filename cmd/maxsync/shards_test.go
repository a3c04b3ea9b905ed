package main

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/sshtest"
	"github.com/maxsync/maxsync/models"
)

func TestShardsBehindABastionFromFilesAndDataX(t *testing.T) {
	w := newWorld(t, `- {name: both, mode: replace, target: {connection: warehouse, table: ods_both},
   source: {connection: shop, shards: [orders, {connection: far, table: orders}]}}
`)
	far := mysqltest.NewDatabase(t)
	far.Exec(t, "CREATE TABLE orders LIKE "+w.source.Name+".orders; INSERT INTO orders (id) VALUES (4)")
	// The proxy gives the server a second address.
	proxy := faultproxy.NewTCP(far.Server.Addr())
	defer proxy.Close()
	bastion := sshtest.New(t, proxy.Addr()).Settings
	file, err := os.ReadFile(filepath.Join(w.dir, "jobs.yaml"))
	require.NoError(t, err)
	w.write("jobs.yaml", string(file)+fmt.Sprintf(`---
connections:
- {name: far, type: mysql, host: 127.0.0.1, port: %d, user: %[2]s, database: %[2]s, password_env: SHOP_PASSWORD, timezone: Asia/Shanghai,
   ssh: {host: 127.0.0.1, port: %d, user: %q, private_key_env: KEY, host_key: %q}}
`, netip.MustParseAddrPort(proxy.Addr()).Port(), far.Name, bastion.Port, bastion.User, bastion.HostKey))

	w.expect(1, "exec jobs.yaml", "ssh.private_key_env", "KEY is not set")
	w.env = append(w.env, "KEY="+bastion.PrivateKey)
	w.expect(0, "exec jobs.yaml")
	w.requireIDs("ods_both", "1 2 3 4")

	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "test far", "Its host key is the pinned one")
	exported := w.expect(0, "export both", "private_key_env: FAR_SSH_PRIVATE_KEY", "connection: far").stdout.String()
	require.NotContains(t, exported, "PRIVATE KEY")

	w.project.Exec(t, "CREATE TABLE ods_imported (id BIGINT)")
	w.write("imported.json", `{"job": {"content": [{
		"reader": {"name": "mysqlreader", "parameter": {"column": ["id"], "connection": [
			{"datasource": "shop", "table": ["orders"]}, {"datasource": "far", "table": ["orders"]}]}},
		"writer": {"name": "odpswriter",
			"parameter": {"datasource": "warehouse", "table": "ods_imported", "column": ["id"], "truncate": true}}}]}}`)
	w.expect(0, "import imported.json")
	w.expect(0, "run imported --wait")
	w.requireIDs("ods_imported", "1 2 3 4")
}
