package sandbox_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/aliyun/aliyun-odps-go-sdk/odps"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/account"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/tunnel"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
)

const serveVariable = "SANDBOX_TEST_SERVE"

// TestMain lets the test binary run as a sandbox in a child process, which a test can kill.
func TestMain(m *testing.M) {
	dir := os.Getenv(serveVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	server, err := sandbox.Start(withKeys(sandbox.Config{Dir: dir}))
	if err != nil {
		panic(err)
	}
	fmt.Println(server.Endpoint())
	// The child process ends when its parent closes standard input.
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func startProcess(t *testing.T, dir string) (c client, kill func()) {
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env, process.Stderr = append(os.Environ(), serveVariable+"="+dir), os.Stderr
	_, err := process.StdinPipe()
	require.NoError(t, err)
	output, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	endpoint, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return connect(t, strings.TrimSpace(endpoint), account.NewAliyunAccount(keyID, secret)), func() {
		require.NoError(t, process.Process.Kill())
		require.Error(t, process.Wait())
	}
}

func TestEverythingAcknowledgedSurvivesAKill(t *testing.T) {
	dir := t.TempDir()
	c, kill := startProcess(t, dir)
	c.run(`CREATE SCHEMA ods; CREATE TABLE t (n BIGINT); CREATE TABLE gone AS SELECT 1 AS n;
		CREATE TABLE p (n BIGINT) PARTITIONED BY (pt STRING); INSERT INTO p PARTITION (pt) VALUES (1, 'a'), (2, 'b');`)
	c.run("DROP TABLE gone; ALTER TABLE p DROP PARTITION (pt = 'a'); ALTER TABLE p ADD COLUMNS (s STRING); ALTER TABLE p RENAME TO q;")
	committed, open := c.begin("t"), c.begin("t")
	require.NoError(t, put(committed, 0, numbered(1, 3000)...))
	require.NoError(t, committed.Commit([]int{0}))
	require.NoError(t, put(open, 0, numbered(1, 5)...))
	finished := c.submit("SELECT 42;")
	require.NoError(t, finished.WaitForSuccess())
	unfinished := c.submit(`SET odps.sql.allow.cartesian=true; TRUNCATE TABLE q PARTITION (pt = 'b');
		INSERT INTO t SELECT MAX(a.n + b.n + c.n + d.n) FROM t a, t b, t c, t d;`)
	kill()
	// The second restart reads the data that the first restart has cleaned up.
	_, kill = startProcess(t, dir)
	kill()

	c = start(t, sandbox.Config{Dir: dir})
	require.Equal(t, `2,"\N","b",3000`, c.run("SELECT *, (SELECT COUNT(*) FROM t) FROM q WHERE pt > '';"))
	c.run("SET odps.namespace.schema=true; CREATE TABLE gone (n BIGINT); CREATE TABLE p (n BIGINT); CREATE TABLE ods.t (n BIGINT);")
	require.NoError(t, odps.NewInstance(c.odps, project, finished.Id()).WaitForSuccess())
	require.ErrorContains(t, odps.NewInstance(c.odps, project, unfinished.Id()).WaitForSuccess(), "restarted")

	committed, err := c.tunnel.AttachToExistedUploadSession(project, "t", committed.Id)
	require.NoError(t, err)
	require.Equal(t, tunnel.UploadStatusClosed, committed.Status())
	open, err = c.tunnel.AttachToExistedUploadSession(project, "t", open.Id)
	require.NoError(t, err)
	require.NoError(t, open.Commit([]int{0}))
	require.Equal(t, "3005", c.run("SELECT COUNT(*) FROM t;"))
}
