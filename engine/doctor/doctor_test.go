package doctor

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
)

var quickly = Options{RetryDelay: time.Millisecond}

// findings holds the steps that did not pass, by name.
type findings struct{ faults, warnings map[string]string }

func examine(t *testing.T, project *odpstest.Project, connection spec.Connection) findings {
	report := Examine(t.Context(), connection, quickly)
	requireTidy(t, project)
	require.Equal(t, "Scratch tables are dropped", report.Steps[len(report.Steps)-1].Name.String())
	encoded, err := json.Marshal(report)
	require.NoError(t, err)
	require.NotContains(t, string(encoded), "marker")
	found := findings{map[string]string{}, map[string]string{}}
	for _, step := range report.Steps {
		if step.Fault != nil {
			found.faults[step.Name.String()] = step.Fault.Error()
		} else if step.Warning {
			found.warnings[step.Name.String()] = step.Result.String()
		}
	}
	return found
}

func requireTidy(t *testing.T, project *odpstest.Project) {
	require.NoError(t, project.Client.Metadata.Tables(t.Context(), plan.StagePrefix, func(table plan.TargetTable) error {
		t.Errorf("%s was left behind", table.Name)
		return nil
	}))
}

// rewriting returns a proxy rule that edits each submitted SQL job, to imitate a project that behaves differently.
func rewriting(old, with string) faultproxy.Rule {
	return faultproxy.Rule{Kind: faultproxy.Submit, Fault: faultproxy.Before(func(r *http.Request) {
		job, _ := io.ReadAll(r.Body)
		job = bytes.ReplaceAll(job, []byte(old), []byte(with))
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(job)), int64(len(job))
	})}
}

// withoutNTZ makes every CREATE TABLE with TIMESTAMP_NTZ fail. The edited SQL is still valid grammar, which `make interop`
// checks.
func withoutNTZ() faultproxy.Rule {
	return rewriting("TIMESTAMP_NTZ", "BIGINT, twice BIGINT, twice BIGINT")
}

func TestASoundProjectPassesAndItsTablesAreNotRead(t *testing.T) {
	project := odpstest.NewOf(t, sandbox.Profile{Edition: sandbox.EditionHive, FailEvery: 50})
	project.Exec(t, "CREATE TABLE orders AS SELECT 'row-marker' AS note")
	found := examine(t, project, project.Connection())
	require.Empty(t, found.faults)
	require.Empty(t, found.warnings)
}

func TestEachFailureIsReportedByItself(t *testing.T) {
	project := odpstest.New(t)
	proxy, connection := project.Proxy(t)
	proxy.Add(faultproxy.Rule{
		Kind: faultproxy.Block, Match: func(r *http.Request) bool { return r.Header.Get("Content-Encoding") == "zstd" },
		Fault: faultproxy.Refuse(http.StatusBadRequest, "InvalidArgument", "unknown encoding for "+connection.AccessKeySecret),
	}, faultproxy.Rule{
		Kind: faultproxy.Metadata, Match: func(r *http.Request) bool { return r.URL.Query().Get("maxitems") == "1" },
		Fault: faultproxy.Refuse(http.StatusForbidden, "NoPermission", "may not list"),
	}, faultproxy.Rule{
		Match: func(r *http.Request) bool { return r.URL.Query().Has("instancesummary") },
		Fault: faultproxy.Answer(http.StatusOK, "{}"),
	}, withoutNTZ())
	found := examine(t, project, connection)
	require.Equal(t, []string{
		"A merge matches keys of TIMESTAMP_NTZ", "List tables", "TIMESTAMP_NTZ goes there and back", "Tunnel accepts the compression zstd",
	},
		slices.Sorted(maps.Keys(found.faults)))
	require.Len(t, found.warnings, 1)
	require.Contains(t, found.warnings["An instance's summary tells the bytes that it scanned"], "will show no bytes scanned")
}

func TestATypeThatTheConnectionDoesNotMakeOnlyWarns(t *testing.T) {
	project := odpstest.New(t)
	proxy, connection := project.Proxy(t)
	proxy.Add(withoutNTZ())
	connection.Types = spec.Types2DateTime
	found := examine(t, project, connection)
	require.Empty(t, found.faults)
	require.Contains(t, found.warnings, "TIMESTAMP_NTZ goes there and back")
}

func TestAWrongValueIsFoundThoughNothingFails(t *testing.T) {
	project := odpstest.NewOf(t, sandbox.Profile{Settings: map[string]string{"odps.sql.decimal.tostring.trimzero": "false"}})
	proxy, connection := project.Proxy(t)
	proxy.Add(rewriting("trimzero", "unheeded"))
	found := examine(t, project, connection)
	require.Len(t, found.faults, 1)
	require.Contains(t, found.faults["DECIMAL becomes text without trailing zeros"], "2.50")
}

func TestUnderDownloadControlEveryFaultNamesTheGrant(t *testing.T) {
	project := odpstest.NewOf(t, sandbox.Profile{DownloadControl: true})
	found := examine(t, project, project.Connection())
	require.Contains(t, found.faults, "DATE goes there and back")
	require.NotContains(t, found.faults, "A merge matches keys of DATE")
	for name, problem := range found.faults {
		require.Contains(t, problem, "GRANT Download ON TABLE", name)
	}
}

func TestAnExaminationThatIsCutShortLeavesNoTable(t *testing.T) {
	project := odpstest.New(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := quickly
	options.Progress = func(soFar probe.Report, steps int) {
		if len(soFar.Steps) > steps/4 {
			cancel()
		}
	}
	Examine(ctx, project.Connection(), options)
	require.Error(t, ctx.Err())
	requireTidy(t, project)
}
