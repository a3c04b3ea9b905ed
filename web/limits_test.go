package web

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/handlers/api"
)

func TestABodyPastItsLimitIsRefusedBeforeItIsSent(t *testing.T) {
	s := startServer(t, Config{})
	for path, limit := range map[string]int64{"/apply": maxBody, api.UploadsPath + "?name=a.csv": maxUploadBody} {
		unsent, writer := io.Pipe()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+s.Addr.String()+api.Prefix+path, unsent)
		require.NoError(t, err)
		request.ContentLength = limit + 1
		request.Header.Set("Authorization", "Bearer "+s.tokens["editor"])
		request.Header.Set("Expect", "100-continue")
		response, err := http.DefaultTransport.RoundTrip(request)
		require.NoError(t, err)
		require.NoError(t, writer.Close())
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode, path)
	}
}

func TestOneMoreThanALimitIsRefused(t *testing.T) {
	s := newScenario(t, "")
	s.play("query", step{
		Call: "POST /queries", Body: catalog.QueryRequest{SQL: strings.Repeat("x", 100_001)},
		Status: http.StatusUnprocessableEntity, Has: []string{"at most 100,000 bytes"},
	})
	s.play("import", step{
		Call: "POST /import", Body: jobfile.ImportRequest{Files: make([]datax.File, 501)},
		Status: http.StatusUnprocessableEntity, Has: []string{"at most 500"},
	})

	upload := step{Call: "POST /uploads?name=a.csv", Body: "id"}
	for range 20 {
		s.play("upload", upload)
	}
	upload.Status, upload.Has = http.StatusTooManyRequests, []string{"20 files waiting"}
	s.play("one upload more", upload)

	channel := func(number int) alerts.ChannelEdit {
		return alerts.ChannelEdit{
			Name: fmt.Sprint("hook ", number), Kind: alert.Webhook, Address: alert.Address{URL: "http://" + s.Addr.String()},
		}
	}
	for number := range 100 {
		s.play("channel", step{Call: "POST /alerts", Body: channel(number)})
	}
	s.play("one channel more", step{
		Call: "POST /alerts", Body: channel(100), Status: http.StatusTooManyRequests, Has: []string{"at most 100"},
	})
}

func TestASmallBodyCannotTakeMuchMemory(t *testing.T) {
	s := startServer(t, Config{})
	job := `{name: a, mode: sql, target: {connection: w}, params: {p: %s}, sql: "%s"}`
	for name, c := range map[string]struct{ route, body string }{
		"empty jobs":     {"/apply", "jobs: [" + strings.Repeat("{},", 700_000) + "]"},
		"fewer of those": {"/apply", "jobs: [" + strings.Repeat("{},", 30_000) + "]"},
		"aliases":        {"/apply", "jobs: [&a {name: x}, " + strings.Repeat("*a,", 400_000) + "]"},
		"long aliases":   {"/apply", "jobs: [{after: [&a " + strings.Repeat("x", 1<<20) + strings.Repeat(", *a", 4000) + "]}]"},
		"a parameter":    {"/apply", "jobs: [" + fmt.Sprintf(job, strings.Repeat("x", 30_000), strings.Repeat("${p}", 10_000)) + "]"},
		"columns":        {"/jobs", `{"source": {"columns": [` + strings.Repeat("{},", 5_000_000) + "{}]}}"},
		"an import":      {"/import/check", `{"files": [` + strings.Repeat("{},", 5_000_000) + "{}]}"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		response, answer := s.call("admin", "POST "+api.Prefix+c.route, c.body)
		runtime.ReadMemStats(&after)
		assert.Contains(t, []int{http.StatusUnprocessableEntity, http.StatusTooManyRequests}, response.StatusCode, name)
		assert.Less(t, len(answer), 1<<20, name)
		// TotalAlloc counts every allocation, so it is an upper bound on the memory held at any one time.
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(256<<20), name)
	}
}

func TestAnImportIsBoundedOverAllItsFiles(t *testing.T) {
	s := newScenario(t, "")
	file := func(parameter string) datax.File {
		return datax.File{Name: "a.json", Text: `{"job": {"content": [{"reader": {"name": "mysqlreader", "parameter": {` + parameter + `}},
			"writer": {"name": "odpswriter", "parameter": {}}}]}}`}
	}
	s.play("a long parameter", step{Call: "POST /import/check", Has: []string{"Parameters can add at most"}, Body: jobfile.ImportRequest{
		Files: []datax.File{file(`"username": "` + strings.Repeat("${p}", 100) + `"`)}, Params: "-Dp=" + strings.Repeat("x", 30_000),
	}})
	keys := `"k": 1`
	for i := range 5000 {
		keys += fmt.Sprintf(`, "k%d": 1`, i)
	}
	s.play("many keys", step{
		Call: "POST /import/check", Body: jobfile.ImportRequest{Files: slices.Repeat([]datax.File{file(keys)}, 30)},
		Status: http.StatusTooManyRequests, Has: []string{"Import fewer at a time"},
	})
}
