package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/demo"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

// asProgram is an environment variable that makes the test binary run as the demo, in a process that a test can kill.
const asProgram = "MAXSYNC_TEST_AS_DEMO"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

type process struct {
	*exec.Cmd
	t      *testing.T
	env    map[string]string
	output string
}

func program(t *testing.T, dir string, flags ...string) *exec.Cmd {
	args := append([]string{"--data", dir, "--listen", "127.0.0.1:0", "--history-days", "0"}, flags...)
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "MAXSYNC_LANG=en")
	return cmd
}

func start(t *testing.T, dir string, flags ...string) *process {
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	defer output.Close()
	p := &process{Cmd: program(t, dir, flags...), t: t}
	p.Stdout, p.Stderr = output, t.Output()
	require.NoError(t, p.Start())
	t.Cleanup(func() { _ = p.Wait() })
	require.Eventually(t, func() bool {
		said, _ := os.ReadFile(output.Name())
		p.output = string(said)
		p.env, err = readEnv(dir)
		return bytes.Contains(said, []byte("Ctrl-C")) && err == nil
	}, 2*time.Minute, 20*time.Millisecond)
	return p
}

func (p *process) kill() {
	require.NoError(p.t, p.Process.Kill())
	require.Error(p.t, p.Wait())
}

func call[Reply any](p *process, method, path string, request any) (reply Reply) {
	p.t.Helper()
	var body bytes.Buffer
	if request != nil {
		require.NoError(p.t, json.NewEncoder(&body).Encode(request))
	}
	ask, err := http.NewRequest(method, p.env["MAXSYNC_URL"]+"/api/v1"+path, &body)
	require.NoError(p.t, err)
	ask.Header.Set("Authorization", "Bearer "+p.env["MAXSYNC_TOKEN"])
	ask.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(ask)
	require.NoError(p.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(p.t, err)
	require.Less(p.t, response.StatusCode, 300, "%s", answer)
	require.NoError(p.t, json.Unmarshal(answer, &reply))
	return reply
}

func (p *process) runs() []api.Run {
	return call[app.Page[api.Run]](p, "GET", "/runs?task=sync", nil).Items
}

func (p *process) wait(run api.Run) api.Run {
	p.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !run.Status.Finished() && time.Now().Before(deadline); {
		run = call[api.Run](p, "GET", fmt.Sprintf("/runs/%d?wait=10", run.ID), nil)
	}
	return run
}

// succeeds waits for a run to end, and requires that the run succeeded with no note or notice.
func (p *process) succeeds(run api.Run) api.Run {
	p.t.Helper()
	run = p.wait(run)
	require.Equal(p.t, models.Succeeded, run.Status, "%s: %v %v", run.Job, run.Error, run.Reason)
	require.Empty(p.t, append(run.Notes, run.Result.Notices...), run.Job)
	return run
}

func (p *process) run(job string, request app.RunRequest) api.Run {
	p.t.Helper()
	return p.succeeds(call[api.Started](p, "POST", "/jobs/"+job+"/runs", request).Run)
}

func (p *process) ask(query string) string {
	p.t.Helper()
	client, err := maxcompute.Open(spec.Connection{
		Endpoint: p.env["ODPS_ENDPOINT"], Project: p.env["ODPS_PROJECT"],
		AccessKeyID: p.env["ALIBABA_CLOUD_ACCESS_KEY_ID"], AccessKeySecret: p.env["ALIBABA_CLOUD_ACCESS_KEY_SECRET"],
	}, maxcompute.Options{})
	require.NoError(p.t, err)
	return (&odpstest.Project{Client: client, Zone: time.UTC}).Query(p.t, query)[0][0]
}

func TestEveryExampleRunsAndOutlivesKillsAndTakenPorts(t *testing.T) {
	dir := t.TempDir()
	p := start(t, dir, "--rate-limits")
	info, err := os.Stat(envPath(dir))
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
	require.Len(t, p.env, 6)
	require.Regexp(t, regexp.QuoteMeta(p.env["MAXSYNC_URL"]+access.LinkPath)+`\w+`, p.output)

	examples, err := demo.Examples()
	require.NoError(t, err)
	runs := p.runs()
	require.Len(t, runs, len(examples.Jobs), "one run for each job except the real-time job, and one for the upload")
	for _, run := range runs {
		p.succeeds(run)
	}
	checkExampleRows(t, p)
	require.Eventually(t, func() bool {
		return call[app.Stream](p, "GET", "/jobs/sample-clicks/stream", nil).LoadedThrough != nil
	}, 2*time.Minute, 100*time.Millisecond)
	require.NotEqual(t, "0", p.ask("SELECT COUNT(*) FROM sample_clicks WHERE page LIKE '/%'"))
	for _, job := range []string{"sample-products", "sample-payments", "sample-users", "sample-orders"} {
		p.run(job, app.RunRequest{Task: "verify"})
	}

	refusal, err := program(t, dir).CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(refusal), "Another demo is running")
	require.FileExists(t, envPath(dir))

	first, runCount := p.env, len(p.runs())
	p.kill()
	p = start(t, dir)
	require.Equal(t, first, p.env)
	require.Less(t, p.run("sample-orders", app.RunRequest{}).Result.Written, int64(100), "the job forgot its first load")

	p.kill()
	takePorts(t, dir)
	p = start(t, dir)
	require.NotEqual(t, first["ODPS_ENDPOINT"], p.env["ODPS_ENDPOINT"])
	require.Len(t, p.runs(), runCount+1, "the examples ran again")
	require.EqualValues(t, 913, p.run("sample-orders", app.RunRequest{}).Result.Read, "a source at a new address is read anew")
	checkExampleRows(t, p)

	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	require.NoError(t, p.Wait())
}

func checkExampleRows(t *testing.T, p *process) {
	paid := p.ask("SELECT SUM(amount) FROM sample_orders WHERE status IN (2, 3)")
	for query, want := range map[string]string{
		"SELECT COUNT(*) FROM sample_products WHERE name LIKE '%牌%'":                "36",
		"SELECT COUNT(*) FROM sample_addresses WHERE contact_phone LIKE '100****%'": "448",
		"SELECT COUNT(*) FROM sample_access_log WHERE remote_addr NOT LIKE '203.%'": strconv.Itoa(demo.AccessLogLines),
		"SELECT COUNT(*) FROM sample_stock":                                         "10",
		"SELECT COUNT(*) FROM sample_users WHERE email NOT LIKE '%@%'":              "448",
		"SELECT COUNT(*) FROM sample_orders":                                        "913",
		"SELECT COUNT(DISTINCT pt) FROM sample_orders":                              "60",
		"SELECT SUM(amount) FROM sample_payments":                                   paid,
		"SELECT SUM(amount) FROM sample_daily_sales": p.ask(
			"SELECT SUM(amount) FROM sample_orders WHERE status <> 9 AND pt = MAX_PT('sample_orders')"),
	} {
		require.Equal(t, want, p.ask(query), query)
	}
}

func takePorts(t *testing.T, dir string) {
	state, err := demo.OpenState(dir)
	require.NoError(t, err)
	defer state.Close()
	for _, port := range []int{state.ConsolePort, state.SamplePort, state.SandboxPort} {
		listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
		require.NoError(t, err)
		t.Cleanup(func() { _ = listener.Close() })
	}
}

func TestDiscardingStartsNoRunAndStillCounts(t *testing.T) {
	p := start(t, t.TempDir(), "--discard")
	require.Empty(t, p.runs())
	p.run("sample-products", app.RunRequest{})
	require.Equal(t, "36", p.ask("SELECT COUNT(*) FROM sample_products"))
}

func TestTheHistoryIsMadeByScheduledRunsOnTheirOwnDays(t *testing.T) {
	p := start(t, t.TempDir(), "--history-days", "2")
	// The example log is uploaded when the history is complete.
	require.Eventually(t, func() bool {
		return call[app.Page[api.Run]](p, "GET", "/runs?search=access", nil).Total > 0
	}, 3*time.Minute, 200*time.Millisecond)

	var statuses []models.Status
	for _, run := range call[app.Page[api.Run]](p, "GET", "/runs?job=sample-orders&sort=id", nil).Items {
		statuses = append(statuses, run.Status)
		require.WithinRange(t, *run.FinishedAt, run.ScheduledAt, run.ScheduledAt.Add(8*time.Hour))
	}
	// The failed run is of the day on which the shop has an order with a negative amount. The run after it is the rerun.
	require.Len(t, statuses, 4)
	require.Contains(t, statuses[:2], models.Failed)
	for _, run := range p.runs() {
		if run.Job != "sample-orders" {
			require.Equal(t, models.Succeeded, p.wait(run).Status, run.Job)
		}
	}
	require.Equal(t, "3", p.ask("SELECT COUNT(DISTINCT pt) FROM sample_daily_sales WHERE pt > '0'"))
	require.NotEqual(t, "0", p.ask("SELECT COUNT(*) FROM sample_user_history WHERE end_date < '99991231'"))
	require.Equal(t, "0", p.ask("SELECT COUNT(*) FROM sample_orders WHERE amount < 0 AND pt > '0'"))
}
