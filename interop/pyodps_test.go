//go:build interop

package interop_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
)

func TestPyODPSWorksAgainstTheSandbox(t *testing.T) {
	config := sandbox.Config{Project: "demo", AccessKeyID: "id", AccessKeySecret: "secret", RateLimits: true}
	server, err := sandbox.Start(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })

	python := exec.CommandContext(t.Context(), "./python", "-m", "unittest", "-v", "test_pyodps", "test_upsert")
	python.Env = append(os.Environ(), "ODPS_ENDPOINT="+server.Endpoint(), "ODPS_PROJECT="+config.Project,
		"ALIBABA_CLOUD_ACCESS_KEY_ID="+config.AccessKeyID, "ALIBABA_CLOUD_ACCESS_KEY_SECRET="+config.AccessKeySecret)
	output, err := python.CombinedOutput()
	require.NoError(t, err, "%s", output)
	t.Logf("%s", output)
}
