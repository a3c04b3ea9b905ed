package web

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func TestTheFormOfASavedJobSamplesNoColumnThatIsHeldBack(t *testing.T) {
	w := walker{newScenario(t, "")}
	w.source.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, c7 BIGINT); INSERT INTO t VALUES (1, 13812345678)")
	job := spec.Job{
		Name: "t", Mode: spec.Replace, Source: spec.Source{Connection: "shop", Table: "t"},
		Target: spec.Target{Connection: "warehouse", Table: "t"},
	}
	w.play("apply", step{Call: "POST /apply", Body: spec.File{Jobs: []spec.Job{job}}})
	w.play("run", step{Call: "POST /jobs/t/runs", Ends: models.Succeeded})
	w.source.Exec(t, "ALTER TABLE t ADD held TEXT, ADD mobile TEXT")

	queries, err := w.source.Server.LogQueries()
	require.NoError(t, err)
	status, page := w.ask("admin", "GET /jobs/t/edit", "")
	sent, err := queries()
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, status)
	require.NotContains(t, sent, "`held`")
	require.Contains(t, page, "Phone number, in 1 of 1 sampled values")
	require.Contains(t, page, "Phone number, by its name")
}
