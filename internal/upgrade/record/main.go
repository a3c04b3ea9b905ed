// Command record fills an install through a release's maxsync-demo, as its users would, and writes it as an SQL dump.
//
//	go run ./internal/upgrade/record bin/maxsync-demo internal/upgrade/testdata/RELEASE.sql
//
// It needs sqlite3 and MongoDB.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/upgrade"
	"github.com/maxsync/maxsync/models"
)

// recording is a running maxsync-demo whose data is being recorded. Its methods panic on errors, so that deferred calls still stop
// the servers.
type recording struct {
	dir     string
	browser http.Client
	// vars holds the values for $NAME in request bodies: the variables in demo.env, and the addresses of the other sources.
	vars map[string]string
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: record PATH/TO/maxsync-demo DUMP.sql")
	}
	r := &recording{dir: must(os.MkdirTemp("", "record")), vars: map[string]string{}}
	defer os.RemoveAll(r.dir)
	r.browser.Jar = must(cookiejar.New(nil))
	mongo := must(mongotest.Start(mongotest.Options{}))
	defer mongo.Close()
	r.fillMongo(must(mongo.NewDatabase(context.Background())))

	r.withDemo(os.Args[1], r.use)
	dump := string(must(exec.Command("sqlite3", r.path("data", models.DatabaseFile), ".dump").Output()))
	host := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(must(os.Hostname())) + `(\b|_)`)
	check(os.WriteFile(os.Args[2], []byte(host.ReplaceAllString(strings.ReplaceAll(dump, r.dir, "/srv"), "host1$1")), 0o600))
}

// withDemo starts the demo, calls use, and then kills the demo, so that the recorded install also has the state that a crash
// leaves.
func (r *recording) withDemo(program string, use func()) {
	r.write("data/"+models.KeyFile, upgrade.Key)
	r.write("data/demo.json", fmt.Sprintf(`{"seed": "made up", "opened": %q}`, upgrade.ShopOpened(time.Now()).Format(time.RFC3339)))
	demo := exec.Command(program, "--data", r.path("data"), "--listen", "127.0.0.1:0")
	demo.Stderr = os.Stderr
	check(demo.Start())
	defer func() { _, _ = demo.Process.Kill(), demo.Wait() }()
	until(func() bool {
		env, err := os.ReadFile(r.path("data", "demo.env"))
		for line := range strings.FieldsSeq(string(env)) {
			name, value, _ := strings.Cut(line, "=")
			r.vars[name] = value
		}
		return err == nil
	})
	var state struct {
		SamplePort json.Number `json:"sample_port"`
	}
	check(json.Unmarshal(must(os.ReadFile(r.path("data", "demo.json"))), &state))
	r.vars["SAMPLE_PORT"], r.vars["FOLDER"] = state.SamplePort.String(), r.path("exports")
	r.vars["CONSOLE_HOST"] = strings.TrimPrefix(r.vars["MAXSYNC_URL"], "http://")
	use()
}

func (r *recording) path(parts ...string) string {
	return filepath.Join(r.dir, filepath.Join(parts...))
}

func (r *recording) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
	check(os.WriteFile(r.path(name), []byte(content), 0o600))
}

// call makes a request of the API, such as "POST /apply", and returns the fields of its answer.
func (r *recording) call(route, body string) (answer map[string]any) {
	method, path, _ := strings.Cut(route, " ")
	for name, value := range r.vars {
		body = strings.ReplaceAll(body, "$"+name, value)
	}
	request := must(http.NewRequest(method, r.vars["MAXSYNC_URL"]+"/api/v1"+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+r.vars["MAXSYNC_TOKEN"])
	if content := read(must(http.DefaultClient.Do(request))); len(content) > 0 {
		check(json.Unmarshal(content, &answer))
	}
	return answer
}

// submit sends a form of the console.
func (r *recording) submit(path string, form url.Values) {
	read(must(r.browser.PostForm(r.vars["MAXSYNC_URL"]+path, form)))
}

func read(response *http.Response) []byte {
	defer response.Body.Close()
	content := must(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusBadRequest {
		log.Panicf("%s: %s: %.2000s", response.Request.URL.Path, response.Status, content)
	}
	return content
}

// waitForRuns waits until every run has finished.
func (r *recording) waitForRuns() {
	until(func() bool {
		for _, status := range models.Unfinished {
			if r.call("GET /runs?status="+string(status), "")["total"] != 0.0 {
				return false
			}
		}
		return true
	})
}

func until(done func() bool) {
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			log.Panic("gave up waiting")
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
