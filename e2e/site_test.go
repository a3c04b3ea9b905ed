// Package e2e drives the console in Chromium, against real MySQL and the sandbox.
//
// A test begins with newSite, and then works a browser from signIn. The browser and the MySQL server are shared; the
// console's data, the database and the MaxCompute project are the test's own. Set MAXSYNC_TEST_SHOTS to a directory to
// get pictures of the pages.
package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
	"github.com/maxsync/maxsync/web"
)

func TestMain(m *testing.M) {
	mysqltest.SharedFlags = mysqltest.BinlogFlags
	code := m.Run()
	stopBrowser()
	mysqltest.Stop()
	mongotest.Stop()
	pgtest.Stop()
	os.Exit(code)
}

const zone = "Asia/Shanghai"

// site is a running console with no account and no connection, beside an empty database and an empty project.
type site struct {
	*web.Server
	t       *testing.T
	shop    *mysqltest.Database
	project *odpstest.Project
	// operator is a context with the permissions to call any method of App.
	operator context.Context
}

func newSite(t *testing.T) *site { return newTunedSite(t, nil) }

func newTunedSite(t *testing.T, tune func(*runner.Runner)) *site {
	s := &site{t: t, shop: mysqltest.NewDatabase(t), project: odpstest.New(t), operator: app.AsOperator(t.Context())}
	config := web.Config{
		Store: models.Options{Dir: t.TempDir(), CredentialsHosts: []string{"127.0.0.1"}}, Listen: "127.0.0.1:0", Tune: tune,
		Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	ready, stopped := make(chan *web.Server), make(chan error, 1)
	go func() {
		stopped <- web.Run(t.Context(), config, func(server *web.Server) error { ready <- server; return nil })
	}()
	select {
	case s.Server = <-ready:
		t.Cleanup(func() { require.NoError(t, <-stopped) })
	case err := <-stopped:
		t.Fatal(err)
	}
	return s
}

// connect saves the connections "shop" and "warehouse".
func (s *site) connect(protect ...string) {
	shop := s.shop.Connection(zone)
	shop.Name, shop.Protect = "shop", protect
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{shop, s.project.Connection()}})
	require.NoError(s.t, err)
}

// apply saves a job file.
func (s *site) apply(yaml string) {
	s.t.Helper()
	file, err := spec.ReadFile(strings.NewReader(yaml))
	require.NoError(s.t, err)
	_, err = s.App.Files().Apply(s.operator, file)
	require.NoError(s.t, err)
}

func (s *site) job(name string) models.Job {
	s.t.Helper()
	job, err := s.App.Jobs().Get(s.operator, name)
	require.NoError(s.t, err)
	return job
}

// run runs a job until it ends, whether it succeeds or fails, and returns the path of the run's page.
func (s *site) run(name string, wanted app.RunRequest) string {
	s.t.Helper()
	runs, err := s.App.Runs().Start(s.operator, name, wanted)
	require.NoError(s.t, err)
	run, err := s.App.Runs().Wait(s.operator, runs[0].ID, waitTimeout)
	require.NoError(s.t, err)
	require.True(s.t, run.Status.Finished())
	return fmt.Sprint("/runs/", run.ID)
}

// signIn returns a browser on the home page, signed in as a user with the given role. The user's login is the role's name.
func (s *site) signIn(role models.Role) *browser { return s.signInAs(string(role), role) }

func (s *site) signInAs(login string, role models.Role) *browser {
	person, err := s.App.People().Ensure(s.operator, login, "", role)
	require.NoError(s.t, err)
	link, err := s.SignInLink(s.operator, person)
	require.NoError(s.t, err)
	b := newBrowser(s.t, s.URL)
	b.open(strings.TrimPrefix(link, s.URL))
	b.follow("Sign in")
	return b
}

// runEnds waits, without reloading the page, until the run that it shows has finished, and checks the run's status.
func (b *browser) runEnds(want models.Status) {
	b.t.Helper()
	b.until(`document.querySelector("#run-status") && !document.querySelector("[data-live]")`)
	require.EqualValues(b.t, want, eval[string](b, element("#run-status")+".dataset.status"), b.text("main"))
}
