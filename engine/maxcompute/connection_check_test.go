package maxcompute_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
)

func failedStep(t *testing.T, report probe.Report) probe.Step {
	for _, step := range report.Steps {
		if step.Fault != nil {
			return step
		}
	}
	require.Fail(t, "no step failed")
	return probe.Step{}
}

func TestAGoodConnectionPassesEveryStep(t *testing.T) {
	connection := project.Connection()
	connection.Endpoint += "/"
	report := maxcompute.Test(t.Context(), connection)
	require.NoError(t, report.Err())
	require.Len(t, report.Steps, 10)
	require.Equal(t, "Asia/Shanghai", report.Steps[3].Result.String())
}

func TestWrongSettingsAreToldApart(t *testing.T) {
	gone := faultproxy.New(project.Endpoint())
	gone.Close()
	notMaxCompute := httptest.NewServer(http.NotFoundHandler())
	defer notMaxCompute.Close()
	for _, test := range []struct {
		change      func(*spec.Connection)
		kind        fault.Kind
		step, words string
	}{
		{func(c *spec.Connection) { c.Endpoint = gone.Endpoint() }, fault.Network, "Reach MaxCompute", "cannot reach"},
		{func(c *spec.Connection) { c.Endpoint = notMaxCompute.URL }, fault.Invalid, "Reach MaxCompute", "ends in /api"},
		{func(c *spec.Connection) { c.AccessKeyID = "other" }, fault.Login, "Check the keys", "does not know this AccessKey ID"},
		{func(c *spec.Connection) { c.AccessKeySecret = "other" }, fault.Login, "Check the keys", "secret does not match"},
		{func(c *spec.Connection) { c.STSToken = "stale" }, fault.Login, "Check the keys", "STS token"},
		{func(c *spec.Connection) { c.Project = "other" }, fault.Invalid, "Open the project", "no project other"},
		{func(c *spec.Connection) { c.TunnelEndpoint = gone.Endpoint() }, fault.Network, "Reach Tunnel", "cannot reach"},
	} {
		connection := project.Connection()
		test.change(&connection)
		step := failedStep(t, maxcompute.Test(t.Context(), connection))
		requireFault(t, step.Fault, test.kind, test.words)
		require.Equal(t, test.step, step.Name.String())
	}
}

func TestOddRepliesAreExplainedAndLeakNothing(t *testing.T) {
	echo := func(e faultproxy.Exchange) {
		faultproxy.Refuse(http.StatusForbidden, "SignatureNotMatch", e.Request.Header.Get("Authorization"))(e)
	}
	redirect := func(e faultproxy.Exchange) {
		http.Redirect(e.Writer, e.Request, project.Endpoint(), http.StatusTemporaryRedirect)
	}
	for words, rule := range map[string]faultproxy.Rule{
		"clock is wrong":       {Fault: faultproxy.Refuse(http.StatusForbidden, "RequestTimeTooSkewed", "skewed")},
		"ODPS test-key-id:***": {Fault: echo},
		"redirects elsewhere":  {Fault: redirect},
		// This is the same proxy, under a host name that differs from the endpoint's.
		"outside its own domain": {Kind: faultproxy.Route, Fault: func(e faultproxy.Exchange) {
			faultproxy.Answer(http.StatusOK, "localhost"+e.Request.Host[len("127.0.0.1"):])(e)
		}},
	} {
		proxy, connection := project.Proxy(t)
		proxy.Add(rule)
		require.ErrorContains(t, maxcompute.Test(t.Context(), connection).Err(), words)
		require.Zero(t, proxy.Seen(faultproxy.Status))
	}
}

func TestAMissingGrantIsSpelledOut(t *testing.T) {
	defer project.Deny("CreateInstance", "")()
	step := failedStep(t, maxcompute.Test(t.Context(), project.Connection()))
	require.Equal(t, fault.Permission, step.Fault.Kind)
	require.Contains(t, step.Statement, "CreateInstance ON PROJECT ods TO USER")
}
