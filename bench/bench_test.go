package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestPeakMemoryIsTheContendersOwn(t *testing.T) {
	ballast := bytes.Repeat([]byte{1}, 300*mib)
	results, err := race(t.Context(), 1,
		contender{name: "small", command: []string{"true"}},
		contender{name: "large", command: forEach([]string{"bs=200M"}, 1, "dd", "if=/dev/zero", "of=/dev/null", "count=1")})
	require.NoError(t, err)
	require.Less(t, results[0].PeakMiB, 150.0)
	require.InDelta(t, 200, results[1].PeakMiB, 20)
	runtime.KeepAlive(ballast)
}

func TestAFailedRunOrCheckGivesNoFigure(t *testing.T) {
	_, err := race(t.Context(), 1, contender{name: "broken", command: forEach([]string{"/no/such/file"}, 1, "cat")})
	require.ErrorContains(t, err, "/no/such/file")
	short := errors.New("too few rows")
	_, err = race(t.Context(), 1, contender{name: "idle", command: []string{"true"}, check: func(context.Context) error { return short }})
	require.ErrorIs(t, err, short)
}

func TestEachTargetGetsAVerdict(t *testing.T) {
	var out strings.Builder
	r := report{out: &out}
	r.targets(atLeast("Speed", "%.1fx", median([]float64{9, 2, 1}), 3), atMost("Memory", "%.0f MiB", median([]float64{1000, 1400}), 1200))
	require.Equal(t, `| Target | Wanted | Measured | Verdict |
| --- | --: | --: | --: |
| Speed | ≥ 3.0x | 2.0x | MISSED |
| Memory | ≤ 1,200 MiB | 1,200 MiB | met |

`, out.String())
}

func TestAStepWithTheWrongAnswerGivesNoFigure(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Method, " ", r.URL.Path) }))
	defer site.Close()
	in := &install{server: &server{browser{site: site.URL}, "echo", running(os.Getpid())}, names: map[string]any{"job": "orders"}}
	var out strings.Builder
	b := bench{report: &report{out: &out}, rounds: 1}
	err := b.growStage(t.Context(), [2]*install{in, in}, stage{steps: []step{
		{paged, "/jobs/{job}", "GET /jobs/orders"},
		{paged, "/empty", "{job}"},
		{paged, "POST /jobs", "POST /jobs"},
		{whole, `query "a  b"`, "query a  b"},
	}})
	require.EqualError(t, err, `/empty: "orders" is not in the answer, which ends "GET /empty"`)
	require.Equal(t, 3, b.met+b.missed)
	require.NotContains(t, out.String(), "/empty")
}

// The uploads and SQL that a merge causes do not depend on the machine's speed, so those benchmark targets are also checked as a
// test.
func TestAMergeTouchesOnlyWhatChanged(t *testing.T) {
	program := filepath.Join(t.TempDir(), "maxsync")
	build := exec.CommandContext(t.Context(), "go", "build", "-tags=gms_pure_go", "-ldflags=-s -w", "-o", program, "../cmd/maxsync")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	b := &bench{rounds: 1, cache: t.TempDir(), dir: t.TempDir(), maxsync: program}
	defer b.finish()
	sink, err := b.meteredSandbox()
	require.NoError(t, err)
	defer sink.server.Close()
	m, err := b.measureMerge(t.Context(), sink, textKeys, 20)
	require.NoError(t, err)
	for _, target := range m.costTargets("") {
		require.True(t, target.met, "%+v", target)
	}
}
