package soak

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/internal/capture"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

// server is the real program. It keeps its address when it is started again.
type server struct {
	t                       *testing.T
	binary, dir, url, token string
	// forward is the address of the Forward protocol.
	forward string
	// ownDisk is set if dir is a small file system of its own.
	ownDisk bool
	process *exec.Cmd
	started time.Time
	log     capture.Output
}

func newServer(t *testing.T) *server {
	s := &server{t: t, binary: filepath.Join(t.TempDir(), "maxsync"), dir: t.TempDir()}
	out, err := exec.Command("go", "build", "-tags=gms_pure_go", "-ldflags=-s -w", "-o", s.binary, "../cmd/maxsync").CombinedOutput()
	require.NoError(t, err, "%s", out)
	if s.ownDisk = exec.Command("mount", "-t", "tmpfs", "-o", "size=96m,mode=700", "tmpfs", s.dir).Run() == nil; s.ownDisk {
		t.Cleanup(func() { require.NoError(t, exec.Command("umount", s.dir).Run()) })
	}
	s.makeToken()
	s.url, err = s.start("127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(s.kill)
	return s
}

func (s *server) makeToken() {
	ctx := s.t.Context()
	install, err := web.Open(ctx, web.Config{Store: models.Options{Dir: s.dir}})
	require.NoError(s.t, err)
	defer install.Close()
	admin, err := install.App.People().Ensure(app.AsOperator(ctx), "admin", "", models.Admin)
	require.NoError(s.t, err)
	token, err := install.App.Tokens().Create(app.WithPerson(ctx, admin), access.TokenRequest{Name: "soak"})
	require.NoError(s.t, err)
	s.token = token.Secret
}

func (s *server) start(address string) (url string, err error) {
	s.process = exec.Command(s.binary, "serve", "--data", s.dir, "--listen", address, "--json",
		"--forward-listen", cmp.Or(s.forward, "127.0.0.1:0"))
	s.process.Stderr, s.started = &s.log, time.Now()
	stdout, err := s.process.StdoutPipe()
	if err = cmp.Or(err, s.process.Start()); err != nil {
		return "", err
	}
	var started struct {
		URL     string
		Forward string `json:"forward_address"`
	}
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	if err := json.Unmarshal(line, &started); err != nil || started.URL == "" {
		return "", fmt.Errorf("the server did not start: %s%s", line, s.log.String())
	}
	if s.forward == "" {
		s.forward = started.Forward
	}
	return started.URL, nil
}

func (s *server) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s *server) crash() error {
	s.kill()
	_, err := s.start(strings.TrimPrefix(s.url, "http://"))
	return err
}

// goroutines ends the server, and returns its stacks.
func (s *server) goroutines() string {
	before := len(s.log.String())
	_ = s.process.Process.Signal(syscall.SIGQUIT)
	_ = s.process.Wait()
	return s.log.String()[before:]
}

func (s *server) workFiles() []os.DirEntry {
	files, err := os.ReadDir(filepath.Join(s.dir, "work"))
	require.NoError(s.t, err)
	return files
}

func (s *server) call(method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", path, response.Status, answer)
	}
	return answer, err
}

func (s *server) post(path string, in any) error {
	body, err := json.Marshal(in)
	if err == nil {
		_, err = s.call(http.MethodPost, api.Prefix+path, body)
	}
	return err
}

// get outlasts a restart.
func (s *server) get(path string) []byte {
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		answer, err := s.call(http.MethodGet, path, nil)
		if err == nil || time.Since(began) > patience || s.t.Failed() {
			require.NoError(s.t, err, s.log.String())
			return answer
		}
	}
}

func (s *server) startRun(job, date string) {
	_ = s.post("/jobs/"+job+"/runs", app.RunRequest{Date: date})
}

// runs returns those of a date, or with "" of all dates, the newest first.
func (s *server) runs(date string) (runs []api.Run) {
	for number := 1; ; number++ {
		var page app.Page[api.Run]
		path := fmt.Sprintf("%s/runs?from=%s&to=%[2]s&size=%d&page=%d", api.Prefix, date, app.MaxPageSize, number)
		require.NoError(s.t, json.Unmarshal(s.get(path), &page))
		if runs = append(runs, page.Items...); len(page.Items) < app.MaxPageSize {
			return runs
		}
	}
}
