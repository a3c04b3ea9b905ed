package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

func TestAConnectionCanUseTheMachinesCredentials(t *testing.T) {
	t.Parallel()
	keys := odpstest.StartKeyServer(time.Hour)
	t.Cleanup(keys.Close)
	w := newWorld(t, job("copy", "mode: replace"))
	for name, value := range keys.Environment() {
		w.env = append(w.env, name+"="+value)
	}
	saved := w.project.Connection()
	w.write("role.yaml", fmt.Sprintf("connections: [{name: warehouse, type: maxcompute, endpoint: %q, project: ods, credentials: environment}]\n"+
		"jobs: [{name: one, mode: sql, retries: 0, target: {connection: warehouse}, sql: SELECT 1}]", w.proxy.Endpoint()))

	w.expect(1, "exec role.yaml", "are not sent to")
	server := w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(1, "apply -f role.yaml", "endpoint: The machine's credentials go only to")
	require.Zero(t, keys.Issued.Load())
	require.NoError(t, server.Process.Kill())
	_ = server.Wait()

	w.expect(0, "exec role.yaml --credentials-hosts 127.0.0.1")
	w.env = append(w.env, "MAXSYNC_CREDENTIALS_HOSTS=127.0.0.1")
	w.serve(models.Options{})
	w.expect(0, "apply -f role.yaml")
	w.expect(0, "test warehouse", "credential_uri")
	w.expect(0, "run copy --wait")
	w.requireIDs("copy", "1 2 3")
	exported := w.expect(0, "export", "credentials: environment").stdout.String()
	require.False(t, strings.Contains(exported, "access_key") || strings.Contains(exported, saved.AccessKeyID), exported)
}
