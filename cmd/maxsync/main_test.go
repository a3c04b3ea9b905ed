package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/internal/capture"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

const patience = 2 * time.Minute

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "maxsync")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "maxsync")
	if out, err := exec.Command("go", "build", "-tags=gms_pure_go", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	defer pgtest.Stop()
	defer mysqltest.Stop()
	defer mongotest.Stop()
	m.Run()
}

// shell is a directory and an environment in which the real program runs.
type shell struct {
	t   *testing.T
	dir string
	env []string
	// patience is the timeout of each command.
	patience time.Duration
}

func newShell(t *testing.T) *shell {
	dir := t.TempDir()
	return &shell{t: t, dir: dir, env: []string{"HOME=" + dir}, patience: patience}
}

type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr capture.Output
}

func (s *shell) start(line string) *process { return s.startFor(s.patience, line) }

func (s *shell) startFor(limit time.Duration, line string) *process {
	ctx, cancel := context.WithTimeout(s.t.Context(), limit)
	p := &process{Cmd: exec.CommandContext(ctx, binary, strings.Fields(line)...), t: s.t}
	p.Dir, p.Env, p.Stdout, p.Stderr = s.dir, s.env, &p.stdout, &p.stderr
	require.NoError(s.t, p.Start())
	s.t.Cleanup(func() { cancel(); _ = p.Wait() })
	return p
}

// exits waits for an exit code, and returns all that the process wrote. With --json, stdout must be one document.
func (p *process) exits(code int) string {
	p.t.Helper()
	_ = p.Wait()
	all := p.stdout.String() + p.stderr.String()
	require.Equal(p.t, code, p.ProcessState.ExitCode(), "%s: %s", p.Args, all)
	if p.Args[len(p.Args)-1] == "--json" {
		var document api.Failure
		require.NoError(p.t, json.Unmarshal([]byte(p.stdout.String()), &document), all)
		require.Equal(p.t, code != 0, document.Error != nil, all)
	}
	require.NotContains(p.t, all, mysqltest.Password)
	require.NotContains(p.t, all, "\x1b")
	return all
}

func (p *process) says(text string) {
	p.t.Helper()
	said := func() bool { return strings.Contains(p.stdout.String(), text) }
	require.Eventually(p.t, said, patience, 5*time.Millisecond, "%s %s", &p.stdout, &p.stderr)
}

// expect runs a command to its end, which must have an exit code and have written each of the texts.
func (s *shell) expect(code int, line string, texts ...string) *process {
	s.t.Helper()
	p := s.start(line)
	all := p.exits(code)
	for _, text := range texts {
		require.Contains(s.t, all, text, line)
	}
	return p
}

func (s *shell) write(name, content string) {
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600))
}

// world is a MySQL source with three orders, and a sandbox project behind a fault proxy. Its jobs.yaml has both connections and
// some jobs.
type world struct {
	*shell
	source  *mysqltest.Database
	project *odpstest.Project
	proxy   *faultproxy.HTTP
	url     string
}

func newWorld(t *testing.T, jobs string) *world {
	w := &world{shell: newShell(t), source: mysqltest.NewDatabase(t), project: odpstest.New(t)}
	w.source.Exec(t, "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT COMMENT '\x1b[2J', created_at INT, updated_at INT);"+
		"INSERT INTO orders SELECT n, '\x1b[31m', 1710000000, 1710000000 FROM "+mysqltest.Numbers(3))
	shop := w.source.Connection("Asia/Shanghai")
	shop.Name, shop.Password, shop.PasswordEnv = "shop", "", "SHOP_PASSWORD"
	var warehouse spec.Connection
	w.proxy, warehouse = w.project.Proxy(t)
	connections, err := spec.YAML(spec.File{Connections: []spec.Connection{shop, warehouse}})
	require.NoError(t, err)
	w.write("jobs.yaml", connections+"jobs:\n"+jobs)
	w.env = append(w.env, "SHOP_PASSWORD="+mysqltest.Password)
	return w
}

// job returns the YAML of a job that syncs the orders table into a target table with the job's name.
func job(name, settings string) string {
	return fmt.Sprintf("- {name: %s, source: {connection: shop, table: orders}, target: {connection: warehouse, table: %[1]s}, %s}\n", name, settings)
}

func (w *world) requireIDs(table, want string) {
	w.t.Helper()
	var ids []string
	for _, row := range w.project.Query(w.t, "SELECT id FROM "+table+" ORDER BY id LIMIT 100") {
		ids = append(ids, row[0])
	}
	require.Equal(w.t, want, strings.Join(ids, " "))
}

// serve starts a server, at the same address as before if there has been one, and gives the shell an admin's token.
func (w *world) serve(store models.Options) *process {
	address := cmp.Or(strings.TrimPrefix(w.url, "http://"), "127.0.0.1:0")
	server := w.start("serve --listen " + address + " --database=" + store.URL + " --json")
	server.says("\n")
	if w.url == "" {
		var started struct{ URL string }
		require.NoError(w.t, json.Unmarshal([]byte(server.stdout.String()), &started))
		w.url = started.URL
		w.env = append(w.env, "MAXSYNC_URL="+w.url, "MAXSYNC_TOKEN="+w.token(store))
	}
	return server
}

func (w *world) token(store models.Options) string {
	store.Dir, store.Unlocked = filepath.Join(w.dir, "data"), true
	install, err := web.Open(w.t.Context(), web.Config{Store: store})
	require.NoError(w.t, err)
	defer install.Close()
	admin, err := install.App.People().Ensure(app.AsOperator(w.t.Context()), "admin", "", models.Admin)
	require.NoError(w.t, err)
	token, err := install.App.Tokens().Create(app.WithPerson(w.t.Context(), admin), access.TokenRequest{Name: "tests"})
	require.NoError(w.t, err)
	return token.Secret
}

// hold blocks the next MaxCompute request of a kind, before or after the service has seen it, until release is called.
func (w *world) hold(kind faultproxy.Kind, when func(func(*http.Request)) faultproxy.Fault) (reached <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	release = sync.OnceFunc(func() { close(released) })
	w.t.Cleanup(release)
	w.proxy.Add(faultproxy.Rule{Kind: kind, Times: 1, Fault: when(func(*http.Request) {
		close(arrived)
		<-released
	})})
	return arrived, release
}

func (w *world) await(reached <-chan struct{}) {
	w.t.Helper()
	select {
	case <-reached:
	case <-time.After(patience):
		require.FailNow(w.t, "the request never came")
	}
}
