package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
)

// step is an item of testdata/*.yaml: SQL for the source, or a call to the API. In a call, <<name>> is a saved value.
type step struct {
	SQL    string
	As     string
	Call   string
	Lang   string
	Body   any
	Status int
	// Has and Lacks are looked for in the answer.
	Has, Lacks []string
	// Save names fields of the answer, or with "." all of it, for later steps.
	Save map[string]string
	// Ends is the status with which the run in the answer must end. Has and Lacks are then about the finished run.
	Ends models.Status
}

// scenario starts with the connections shop and warehouse saved.
type scenario struct {
	*testServer
	source  *mysqltest.Database
	project *odpstest.Project
	values  map[string]string
	secrets []string
}

func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.Open(file)
			require.NoError(t, err)
			defer data.Close()
			var steps []step
			decoder := yaml.NewDecoder(data)
			decoder.KnownFields(true)
			require.NoError(t, decoder.Decode(&steps))
			pgtest.Each(t, func(t *testing.T, url string) {
				s := newScenario(t, url)
				for i, step := range steps {
					s.play(fmt.Sprintf("step %d, %s", i+1, step.Call), step)
				}
				s.requireNotStored(append(s.secrets, slices.Collect(maps.Values(s.tokens))...)...)
			})
		})
	}
}

func newScenario(t *testing.T, url string) *scenario {
	s := &scenario{source: mysqltest.NewDatabase(t), project: odpstest.New(t)}
	shop, warehouse := s.source.Connection("Asia/Shanghai"), s.project.Connection()
	shop.Name, shop.Protect = "shop", spec.ColumnPatterns{"*password*"}
	s.testServer = startServer(t, Config{Store: models.Options{URL: url}})
	_, err := s.App.Files().Apply(app.WithPerson(t.Context(), s.people["admin"]),
		spec.File{Connections: []spec.Connection{shop, warehouse}})
	require.NoError(t, err)
	s.secrets = []string{shop.Password, warehouse.AccessKeySecret, "marker-hidden"}
	s.values = map[string]string{"port": fmt.Sprint(shop.Port), "database": shop.Database, "password": shop.Password}
	return s
}

var placeholder = regexp.MustCompile(`"<<(port|export)>>"|<<(\w+)>>`)

func (s *scenario) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, `"<>`)
		require.Contains(s.t, s.values, name)
		return s.values[name]
	})
}

func (s *scenario) play(place string, step step) {
	if step.SQL != "" {
		s.source.Exec(s.t, step.SQL)
		return
	}
	var body strings.Builder
	if step.Body != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		require.NoError(s.t, encoder.Encode(step.Body), place)
	}
	request := s.fill(strings.Replace(step.Call, " ", " "+api.Prefix, 1))
	response, answer := s.call(cmp.Or(step.As, "admin"), request, s.fill(body.String()), "Accept-Language", step.Lang)
	require.Equal(s.t, cmp.Or(step.Status, http.StatusOK), response.StatusCode, "%s: %s", place, answer)
	s.save(step.Save, answer)
	if step.Ends != "" {
		answer = s.finish(place, answer, step.Ends)
	}
	for _, text := range step.Has {
		require.Contains(s.t, answer, s.fill(text), place)
	}
	for _, text := range append(step.Lacks, s.secrets...) {
		require.NotContains(s.t, answer, text, place)
	}
}

func (s *scenario) save(names map[string]string, answer string) {
	for name, field := range names {
		fields := map[string]any{".": answer}
		require.NoError(s.t, json.Unmarshal([]byte(answer), &fields))
		s.values[name] = fmt.Sprint(fields[field])
		if field == "secret" {
			s.tokens[name] = s.values[name]
		}
	}
}

func (s *scenario) finish(place, answer string, want models.Status) string {
	for {
		var run api.Run
		require.NoError(s.t, json.Unmarshal([]byte(answer), &run), place)
		if run.Status.Finished() {
			require.Equal(s.t, want, run.Status, "%s: %s", place, answer)
			return answer
		}
		_, answer = s.call("admin", fmt.Sprintf("GET %s/runs/%d?wait=25", api.Prefix, run.ID), "")
	}
}
