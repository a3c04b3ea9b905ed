package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

func TestMain(m *testing.M) {
	code := m.Run()
	mysqltest.Stop()
	pgtest.Stop()
	os.Exit(code)
}

// testServer is a whole install with a person of each role, whose login is that role.
type testServer struct {
	*Server
	t      *testing.T
	dir    string
	people map[string]models.Person
	tokens map[string]string
}

func startServer(t *testing.T, config Config) *testServer {
	s := &testServer{t: t, dir: cmp.Or(config.Store.Dir, t.TempDir()), people: map[string]models.Person{}, tokens: map[string]string{}}
	log, err := os.Create(filepath.Join(s.dir, "server.log"))
	require.NoError(t, err)
	config.Store.Dir, config.Listen = s.dir, "127.0.0.1:0"
	config.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	tune := config.Tune
	config.Tune = func(r *runner.Runner) {
		r.RetryDelay, r.Tick = time.Millisecond, 50*time.Millisecond
		if tune != nil {
			tune(r)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	ready, ended := make(chan *Server, 1), make(chan error, 1)
	go func() { ended <- Run(ctx, config, func(server *Server) error { ready <- server; return nil }) }()
	select {
	case s.Server = <-ready:
	case err := <-ended:
		stop()
		require.FailNow(t, "the server did not start", err)
	}
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
		require.NoError(t, <-ended)
		require.NoError(t, log.Close())
	})
	for _, role := range models.Roles {
		login := string(role)
		s.people[login], err = s.App.People().Ensure(app.AsOperator(ctx), login, "", role)
		require.NoError(t, err)
		s.tokens[login], err = s.Token(ctx, s.people[login], "tests")
		require.NoError(t, err)
	}
	return s
}

// call sends a request such as "GET /healthz", with headers as pairs of name and value.
func (s *testServer) call(as, request, body string, headers ...string) (*http.Response, string) {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.Addr.String()+path, strings.NewReader(body))
	require.NoError(s.t, err)
	if as != "nobody" {
		r.Header.Set("Authorization", "Bearer "+s.tokens[as])
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	require.NoError(s.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return response, string(answer)
}

// requireNotStored looks in the server's log and all of its data directory.
func (s *testServer) requireNotStored(secrets ...string) {
	files, err := filepath.Glob(filepath.Join(s.dir, "*.*"))
	require.NoError(s.t, err)
	require.NotEmpty(s.t, files)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(s.t, err)
		for _, secret := range secrets {
			require.False(s.t, bytes.Contains(data, []byte(secret)), "%s holds %s", file, secret)
		}
	}
}
