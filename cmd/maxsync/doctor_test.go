package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
)

func TestTheDoctorSavesItsReport(t *testing.T) {
	t.Parallel()
	w := newWorld(t, job("orders", "mode: replace"))
	w.serve(models.Options{URL: pgtest.URL(t)})
	w.expect(0, "apply -f jobs.yaml")
	const doctor = "doctor --connection warehouse"
	w.expect(1, doctor+" --last", "has not been examined yet")
	w.proxy.Add(faultproxy.Rule{
		Kind: faultproxy.Block, Times: 1, Match: func(r *http.Request) bool { return r.Header.Get("Content-Encoding") == "zstd" },
		Fault: faultproxy.Refuse(http.StatusBadRequest, "InvalidArgument", "no zstd for "+w.project.Connection().AccessKeySecret),
	})
	w.expect(1, doctor, "✗ Tunnel accepts the compression zstd", "✓ Scratch tables are dropped", "0 to note, 1 failed.")
	w.expect(1, doctor+" --last --output report.txt --json")
	report, err := os.ReadFile(filepath.Join(w.dir, "report.txt"))
	require.NoError(t, err)
	require.Contains(t, string(report), "no zstd for ***")
	require.NotContains(t, string(report), w.project.Connection().AccessKeyID)
	w.expect(0, doctor, "0 failed.")
}
