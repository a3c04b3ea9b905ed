package web

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func TestAWorkerThatLacksAnUploadSaysSo(t *testing.T) {
	s := newScenario(t, "")
	response, answer := s.call("editor", "POST /api/v1/uploads?name=a.csv", "id\n"+strings.Repeat("1\n", maxBody))
	require.Equal(t, http.StatusOK, response.StatusCode, answer)
	require.NoError(t, os.RemoveAll(s.db.UploadDir()))
	order := map[string]any{"definition": spec.Job{Target: spec.Target{Connection: "warehouse", Table: "t"}}}
	s.play("load", step{
		Call: "POST /uploads/1/load", Body: order, Ends: models.Failed,
		Has: []string{"a.csv was uploaded to the machine", "one shared folder"},
	})
}

func TestAFolderCannotReachTheDataDirectory(t *testing.T) {
	s := startServer(t, Config{})
	ctx, link := app.AsOperator(t.Context()), filepath.Join(t.TempDir(), "link")
	save := func(path string) error {
		_, err := s.App.Connections().Save(ctx, app.ConnectionEdit{
			Definition: spec.Connection{Name: "logs", Type: spec.Folder, Path: path},
		})
		return err
	}
	require.NoError(t, save(link))
	require.NoError(t, os.Symlink(s.dir, link))
	_, err := s.App.Connections().SourceTables(ctx, "logs", "")
	require.ErrorContains(t, err, "own data directory")
	for _, path := range []string{s.dir, filepath.Dir(s.dir), s.db.WorkDir(), s.db.UploadDir(), link} {
		require.ErrorContains(t, save(path), "own data directory", path)
	}
}

func TestAFileThatStoppedArrivingIsRemoved(t *testing.T) {
	s := startServer(t, Config{})
	require.NoError(t, os.MkdirAll(s.db.UploadDir(), 0o700))
	dead, alive := filepath.Join(s.db.UploadDir(), "dead.part"), filepath.Join(s.db.UploadDir(), "alive.part")
	require.NoError(t, os.WriteFile(alive, nil, 0o600))
	require.NoError(t, os.WriteFile(dead, nil, 0o600))
	require.NoError(t, os.Chtimes(dead, time.Time{}, time.Now().Add(-6*time.Minute)))
	_, err := s.App.Uploads().Receive(app.AsOperator(t.Context()), "a.csv", strings.NewReader("id\n1\n"))
	require.NoError(t, err)
	require.NoFileExists(t, dead)
	require.FileExists(t, alive)
}

func TestGoingBackToALoadedFileLeadsToTheUploadPage(t *testing.T) {
	w := walker{newScenario(t, "")}
	response, answer := w.call("editor", "POST /api/v1/uploads?name=a.csv", "id\n1\n")
	require.Equal(t, http.StatusOK, response.StatusCode, answer)
	order := map[string]any{"definition": spec.Job{Target: spec.Target{Connection: "warehouse", Table: "t"}}}
	w.play("load", step{Call: "POST /uploads/1/load", Body: order, Ends: models.Succeeded})

	status, answer := w.ask("editor", "GET /uploads/1", "")
	require.Equal(t, http.StatusSeeOther, status)
	require.Contains(t, answer, `href="/uploads"`)
	status, _ = w.ask("editor", "POST /uploads/1?do=load", "")
	require.Equal(t, http.StatusNotFound, status, "a second load must not seem to have worked")
}
