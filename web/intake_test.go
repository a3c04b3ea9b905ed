package web

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fluent/fluent-logger-golang/fluent"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/intakes"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

const (
	intakeFile = `
connections: [{name: events, type: intake, timezone: Asia/Shanghai, protect: [password], max_spool_mb: 1}]
jobs: [{name: clicks, source: {connection: events, table: "web.*"}, target: {connection: warehouse, table: ods}, mode: append, paused: %t}]`
	pushClick = "POST /api/v1/intake/events/web.click"
)

// newIntake starts a server with the intake events, whose secret is the token of "sender", and the job clicks.
func newIntake(t *testing.T, config Config, paused bool) *scenario {
	s := &scenario{project: odpstest.New(t), testServer: startServer(t, config), values: map[string]string{}}
	_, err := s.App.Files().Apply(app.WithPerson(t.Context(), s.people["admin"]),
		spec.File{Connections: []spec.Connection{s.project.Connection()}})
	require.NoError(t, err)
	s.expect(http.StatusOK, "admin", "POST /api/v1/apply", fmt.Sprintf(intakeFile, paused))
	s.play("the secret", step{Call: "POST /connections/events/intake/secret", Save: map[string]string{"sender": "secret"}})
	return s
}

func (s *testServer) expect(status int, as, request, body string, headers ...string) string {
	s.t.Helper()
	response, answer := s.call(as, request, body, headers...)
	require.Equal(s.t, status, response.StatusCode, "%s as %s: %s", request, as, answer)
	return answer
}

func (s *testServer) awaitEmptySpool() {
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		status, err := s.App.Intakes().Status(app.AsOperator(s.t.Context()), "events")
		require.NoError(t, err)
		require.Zero(t, status.SpoolBytes)
	}, time.Minute, 20*time.Millisecond)
}

func soon(r *runner.Runner) { r.Latency = 100 * time.Millisecond }

func TestPushedEventsArriveByThemselves(t *testing.T) {
	s := newIntake(t, Config{ForwardListen: "127.0.0.1:0", Tune: soon}, false)
	first := "{\"n\":1,\"password\":\"marker-hidden\"}\nnonsense"
	require.JSONEq(t, `{"events":2,"repeated":false}`, s.expect(http.StatusOK, "sender", pushClick, first, "Idempotency-Key", "k"))
	s.expect(http.StatusOK, "editor", pushClick, `[{"n":2}]`)
	// This client library has no handshake, so the secret is sent as a prefix of the tag.
	for prefix, isTaken := range map[string]bool{s.tokens["sender"]: true, s.tokens["admin"]: false} {
		logger, err := fluent.New(fluent.Config{
			FluentHost: "127.0.0.1", FluentPort: s.ForwardAddr.(*net.TCPAddr).Port, TagPrefix: prefix,
			RequestAck: true, SubSecondPrecision: true, MaxRetry: 3, RetryWait: 1,
		})
		require.NoError(t, err)
		err = logger.PostWithTime("web/x.view", time.Now(), map[string]any{"n": 0})
		require.Equal(t, isTaken, err == nil, err)
		_ = logger.PostWithTime("web.view", time.Unix(1710000000, 123456789), map[string]any{"n": 3, "password": "marker-hidden"})
		require.NoError(t, logger.Close())
	}
	require.NoError(t, filepath.WalkDir(filepath.Join(s.dir, "intake"), func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		require.NotRegexp(t, "marker-hidden|"+s.tokens["sender"], path+string(data))
		return nil
	}))
	s.play("an event with no job", step{As: "editor", Call: "GET /connections/events/intake/events", Has: []string{`"tag":"web_x.view"`}})
	s.expect(http.StatusOK, "admin", "POST /api/v1/apply",
		`jobs: [{name: rest, source: {connection: events, table: "web*"}, target: {connection: warehouse, table: rest}, mode: append}]`)
	s.awaitEmptySpool()

	require.JSONEq(t, `{"events":2,"repeated":true}`, s.expect(http.StatusOK, "sender", pushClick, first, "Idempotency-Key", "k"))
	s.expect(http.StatusConflict, "sender", pushClick, `{"n":9}`, "Idempotency-Key", "k")
	s.expect(http.StatusOK, "sender", pushClick, `{"n":4,"later":true}`)
	s.awaitEmptySpool()
	require.Equal(t, [][]string{{"1"}, {"2"}, {"3"}, {"4"}}, s.project.Query(t, "SELECT n FROM ods ORDER BY n LIMIT 9;"))
	require.Contains(t, s.project.Query(t, "SELECT `_event_time_` FROM ods WHERE n = 3;")[0][0], ":00.123456789")
	s.play("the new field", step{Call: "GET /jobs/clicks", Has: []string{`"column":"later"`}})
	var rejected intakes.RejectedEvent
	require.NoError(t, json.Unmarshal([]byte(s.expect(http.StatusOK, "editor", "GET /api/v1/jobs/clicks/rejected-events", "")), &rejected))
	require.Equal(t, "nonsense: The line is not one whole JSON object.", rejected.Text+": "+rejected.Reason)
	s.requireNotStored("marker-hidden", s.tokens["sender"])
}

func TestAnIntakesSecretOpensItAndNothingElse(t *testing.T) {
	s := newIntake(t, Config{}, true)
	require.Nil(t, s.ForwardAddr)
	s.expect(http.StatusOK, "admin", "POST /api/v1/apply", "connections: [{name: other, type: intake}]\n"+
		"jobs: [{name: j, source: {connection: other, table: t}, target: {connection: warehouse, table: t}, mode: append, created: ts}]")
	s.expect(http.StatusOK, "admin", "POST /api/v1/apply", fmt.Sprintf(intakeFile, true))
	s.expect(http.StatusOK, "sender", pushClick, "{}")
	for _, request := range []string{
		"POST /api/v1/intake/other/t", "POST /api/v1/intake/none/t", "GET /api/v1/connections/events/intake", "GET /metrics",
	} {
		s.expect(http.StatusUnauthorized, "sender", request, "{}")
	}
	s.expect(http.StatusUnauthorized, "nobody", pushClick, "{}")
	s.expect(http.StatusForbidden, "viewer", pushClick, "{}")
	s.expect(http.StatusNotFound, "editor", "POST /api/v1/intake/warehouse/t", "{}")
	s.expect(http.StatusUnprocessableEntity, "sender", "POST /api/v1/intake/events/..%2Fup", "{}")
	for _, request := range []string{"GET /api/v1/export", "GET /api/v1/connections/events", "GET /api/v1/audit"} {
		require.NotContains(t, s.expect(http.StatusOK, "admin", request, ""), s.tokens["sender"])
	}
	s.play("a new secret", step{
		Call: "POST /connections/events/intake/secret",
		Body: map[string]bool{"renew": true},
		Save: map[string]string{"new": "secret"},
	})
	s.expect(http.StatusUnauthorized, "sender", pushClick, "{}")
	s.expect(http.StatusOK, "new", pushClick, "{}")
}

func TestAFullSpoolAnswers503UntilARunHasLoadedIt(t *testing.T) {
	s := newIntake(t, Config{Tune: soon}, true)
	var noise strings.Builder
	for range 60_000 {
		fmt.Fprintf(&noise, "{\"id\":%q}\n", rand.Text())
	}
	s.expect(http.StatusOK, "sender", pushClick, noise.String())
	require.Contains(t, s.expect(http.StatusServiceUnavailable, "sender", pushClick, `{"n":2}`), "The spool is full")
	s.play("a run by hand", step{Call: "POST /jobs/clicks/runs", Ends: models.Succeeded, Has: []string{`"written":60000`}})
	s.awaitEmptySpool()
	// A server measures the spool only now and then, and a sender tries again.
	require.Eventually(t, func() bool {
		response, _ := s.call("sender", pushClick, `{"n":2}`)
		return response.StatusCode == http.StatusOK
	}, time.Minute, 50*time.Millisecond)
}

func TestSeveralServersShareOneSpoolOrTurnSendersAway(t *testing.T) {
	store := models.Options{URL: pgtest.URL(t), SecretKey: strings.Repeat("ab", 32)}
	one := newIntake(t, Config{Store: store, Tune: soon}, true)
	other := startServer(t, Config{Store: store, Tune: soon})
	other.tokens["sender"] = one.tokens["sender"]
	other.expect(http.StatusServiceUnavailable, "sender", pushClick, `{"n":1}`)

	require.NoError(t, os.Symlink(filepath.Join(one.dir, "intake"), filepath.Join(other.dir, "intake")))
	one.expect(http.StatusOK, "admin", "POST /api/v1/jobs/clicks/resume", "")
	for n := range 20 {
		for i, server := range []*testServer{one.testServer, other} {
			answer := server.expect(http.StatusOK, "sender", pushClick, fmt.Sprintf(`{"n":%d}`, n), "Idempotency-Key", fmt.Sprint(n))
			require.Contains(t, answer, fmt.Sprintf(`"repeated":%t`, i > 0))
		}
	}
	other.awaitEmptySpool()
	require.Equal(t, [][]string{{"20", "190"}}, one.project.Query(t, "SELECT COUNT(*), SUM(n) FROM ods;"))
}
