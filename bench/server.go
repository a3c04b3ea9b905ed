package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

// browser is an HTTP client that acts as an admin: it uses a cookie for console pages, and a token for the API.
type browser struct {
	http.Client
	site, token string
}

func (v *browser) signIn(link string) error {
	v.Jar, _ = cookiejar.New(nil)
	_, _, err := v.send(link, url.Values{})
	return err
}

// send posts a form to a path or, if form is nil, gets the path. It returns the response body, and how long the whole response
// took.
func (v *browser) send(path string, form url.Values) (page string, took time.Duration, err error) {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, v.site+path, strings.NewReader(form.Encode()))
	if err != nil {
		return "", 0, err
	}
	request.Header.Set("Authorization", "Bearer "+v.token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	began := time.Now()
	response, err := v.Do(request)
	if err != nil {
		return "", 0, err
	}
	defer response.Body.Close()
	var body strings.Builder
	_, err = io.Copy(&body, response.Body)
	if response.StatusCode != http.StatusOK || response.Request.URL.Path == "/sign-in" {
		err = fmt.Errorf("%s answered %s at %s", path, response.Status, response.Request.URL.Path)
	}
	took = time.Since(began)
	// Pages put <wbr> inside long names. Remove it, so that callers can search the page for those names.
	return strings.ReplaceAll(body.String(), "<wbr>", ""), took, err
}

// server is a running `maxsync serve` process, with a client that is signed in to it.
type server struct {
	browser
	program string
	process running
}

// serve starts the measured program on a data directory, which may be empty, and signs in.
func (b *bench) serve(ctx context.Context, dir string) (*server, error) {
	token, link, err := admit(app.AsOperator(ctx), dir)
	if err != nil {
		return nil, err
	}
	s, _, err := b.start(b.maxsync, dir)
	if err != nil {
		return nil, err
	}
	s.token = token
	return s, s.signIn(link)
}

// serveAnew starts a given maxsync build on an empty data directory. It gets a token through the console, because an older build
// could not open a database that this program created.
func (b *bench) serveAnew(program string) (*server, error) {
	dir, err := os.MkdirTemp(b.dir, "data-")
	if err != nil {
		return nil, err
	}
	s, setupURL, err := b.start(program, dir)
	if err != nil {
		return nil, err
	}
	s.Jar, _ = cookiejar.New(nil)
	if _, _, err := s.send(strings.TrimPrefix(setupURL, s.site), url.Values{"login": {"bench"}, "password": {rand.Text()}}); err != nil {
		return nil, err
	}
	page, _, err := s.send("/account/tokens", url.Values{"name": {"bench"}})
	s.token = regexp.MustCompile(`mxs_\w+`).FindString(page)
	return s, err
}

func (b *bench) start(program, dir string) (s *server, setupURL string, err error) {
	serving := exec.Command(program, "serve", "--data", dir, "--listen", "127.0.0.1:0", "--log-level", "error", "--json")
	serving.Stderr = os.Stderr
	output, err := serving.StdoutPipe()
	if err = errors.Join(err, serving.Start()); err != nil {
		return nil, "", err
	}
	b.cleanup(func() {
		_ = serving.Process.Signal(syscall.SIGTERM)
		_ = serving.Wait()
	})
	var started struct {
		URL      string
		SetupURL string `json:"setup_link"`
	}
	if err := json.NewDecoder(output).Decode(&started); err != nil {
		return nil, "", fmt.Errorf("start the server: %w", err)
	}
	return &server{browser{site: started.URL}, program, running(serving.Process.Pid)}, started.SetupURL, nil
}

// admit creates an admin in a data directory, and returns an API token and the path of a sign-in link for that admin.
func admit(ctx context.Context, dir string) (token, link string, err error) {
	install, err := web.Open(ctx, web.Config{Store: models.Options{Dir: dir}})
	if err != nil {
		return "", "", err
	}
	defer install.Close()
	admin, err := install.App.People().Ensure(ctx, "bench", "", models.Admin)
	if err != nil {
		return "", "", err
	}
	newToken, tokenErr := install.App.Tokens().Create(app.WithPerson(ctx, admin), access.TokenRequest{Name: "bench"})
	newLink, linkErr := install.App.Links().SignIn(ctx, admin.Login)
	return newToken.Secret, newLink.Path, errors.Join(tokenErr, linkErr)
}

// command returns the command line for a maxsync client command, with this server's URL and token.
func (s *server) command(args ...string) []string {
	return append([]string{"env", "MAXSYNC_URL=" + s.site, "MAXSYNC_TOKEN=" + s.token, "MAXSYNC_LANG=en", s.program}, args...)
}

// apply saves a job file's connections, jobs and migrations on a server, with `maxsync apply`.
func (b *bench) apply(ctx context.Context, to *server, file spec.File) error {
	path, err := b.writeJSON(file)
	if err == nil {
		_, _, err = measure(ctx, to.command("apply", "-f", path))
	}
	return err
}
