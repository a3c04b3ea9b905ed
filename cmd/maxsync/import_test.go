package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/mongotest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

// dataxWorld has the files of testdata/datax, and the tables that they describe. Its connection shop protects a column.
type dataxWorld struct {
	*world
	MySQL, Lines    string
	Documents, ODPS []string
	Files           []dataxCase
	// flags hold the parameters of all the files.
	flags string
}

type dataxCase struct {
	Name, Query string
	Jobs, Rows  []string
}

func newDataXWorld(t *testing.T) *dataxWorld {
	w := &dataxWorld{world: newWorld(t, "")}
	require.NoError(t, os.CopyFS(w.dir, os.DirFS("testdata/datax")))
	cases, err := os.ReadFile("testdata/datax/cases.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(cases, w))
	w.source.Exec(t, w.MySQL)
	w.project.Exec(t, w.ODPS...)
	mongo := mongotest.NewDatabase(t)
	mongo.Insert(t, "events", w.Documents...)
	require.NoError(t, os.Mkdir(filepath.Join(w.dir, "in"), 0o700))
	w.write("in/20240310.txt", w.Lines)

	shop, warehouse := w.source.Connection("Asia/Shanghai"), w.project.Connection()
	shop.Name, shop.Protect = "shop", spec.ColumnPatterns{"card"}
	w.project.Zone = shop.Zone()
	connections, err := spec.YAML(spec.File{Connections: []spec.Connection{shop, warehouse}})
	require.NoError(t, err)
	w.write("connections.yaml", connections)
	for name, value := range map[string]any{
		"db": shop.Database, "port": shop.Port, "password": mysqltest.Password,
		"region": "east", "name": "李", "overwrite": true, "dir": w.dir,
		"endpoint": warehouse.Endpoint, "project": warehouse.Project, "id": warehouse.AccessKeyID, "key": warehouse.AccessKeySecret,
		"mongo_db": mongo.Name(), "mongo_port": mongo.Server.Port, "mongo_password": mongotest.Password,
	} {
		w.flags += fmt.Sprintf(" -p -D%s=%v", name, value)
	}
	w.flags += " --datasource rds_shop=shop"
	return w
}

func (w *dataxWorld) requireRows(c dataxCase) {
	w.t.Helper()
	var rows []string
	for _, row := range w.project.Query(w.t, c.Query) {
		rows = append(rows, strings.ReplaceAll(strings.Join(row, "|"), odpstest.Null, "~"))
	}
	assert.ElementsMatch(w.t, c.Rows, rows, c.Name)
}

func TestExecRunsDataXFilesAsTheyAre(t *testing.T) {
	t.Parallel()
	w := newDataXWorld(t)
	for _, c := range w.Files {
		line := "exec " + c.Name + ".json --date 20240310" + w.flags
		if strings.HasPrefix(c.Name, "script") {
			w.expect(1, line, "no mysql connection named shop", "--connections")
			line += " --connections connections.yaml"
		}
		w.expect(0, line+" --json", `"report"`)
		w.requireRows(c)
	}
	w.expect(1, "exec columns.json", "password: It names a parameter that is not given")
	w.expect(1, "exec jobs.yaml -p -Da=1", "this is not one")

	w.expect(0, "exec lines.json -p -Dbizdate=20240310"+w.flags, "for business date 20240310")
	w.expect(0, "exec script1.json --connections connections.yaml -p bdp.system.bizdate=2024-03-09"+w.flags+" --json", `"business_date":"20240309"`)
	w.expect(1, "exec lines.json --date 20240311 -p -Dbizdate=20240310"+w.flags, "both as 20240311")

	// Every exec appends, as DataX does. Only an exec with the same parameters as an earlier one is told that it repeats it.
	appends := "exec script2.json --date 20240310 --connections connections.yaml" + w.flags + " -p -Doverwrite=false"
	w.expect(0, appends, "no effect: steps[1].parameter.encoding")
	w.expect(0, appends+" --json", "has run before with the same parameters")
	require.NotContains(t, w.expect(0, appends+" -p -Dname=Wu --json").stdout.String(), "has run before")
	w.requireRows(dataxCase{Query: "SELECT COUNT(*) FROM small WHERE pt = '2024-03-10';", Rows: []string{"3"}})
}

func TestImportedFilesRunAndImportingAgainChangesNothing(t *testing.T) {
	t.Parallel()
	w := newDataXWorld(t)
	w.serve(models.Options{})
	w.expect(0, "apply -f connections.yaml")
	line := "import" + w.flags
	for _, c := range w.Files {
		line += " " + c.Name + ".json"
	}
	summary := w.expect(0, line+" --dry-run", "job columns: created", "differs: ", "files became jobs", "nothing was changed")
	require.NotContains(t, summary.stdout.String(), "honoured")
	w.expect(0, line+" --verbose", "job query-pre: created", "The job uses the saved connection shop.",
		"no effect: job.content[0].reader.parameter.splitPk")
	for _, c := range w.Files {
		w.expect(0, "run "+c.Jobs[0]+" --date 20240310 --wait")
		for _, follower := range c.Jobs[1:] {
			succeeded := func() bool {
				return strings.Contains(w.expect(0, "runs "+follower+" --json").stdout.String(), `"succeeded"`)
			}
			require.Eventually(t, succeeded, patience, 100*time.Millisecond)
		}
		w.requireRows(c)
	}
	exported := w.expect(0, "export").stdout.String()
	again := w.expect(0, line+" --json", `"unchanged"`).stdout.String()
	require.NotRegexp(t, `"effect": ?"(created|updated)"`, again)
	require.NotContains(t, again+exported, mongotest.Password)
	require.NotContains(t, again+exported, w.project.Connection().AccessKeySecret)
	require.Equal(t, exported, w.expect(0, "export").stdout.String())

	query, err := os.ReadFile("testdata/datax/query.json")
	require.NoError(t, err)
	w.write("query.json", regexp.MustCompile(`"postSql".*\]`).ReplaceAllString(string(query), ""))
	w.expect(0, "import query.json"+w.flags, "no statements for the job query-post")
	w.write("cards.json", strings.NewReplacer("select u.name", "select u.card", "totals", "cards").Replace(string(query)))
	w.write("more.json", strings.ReplaceAll(string(query), "totals", "more"))
	w.expect(1, "import cards.json more.json"+w.flags, "jobs[cards].source.query: The column card is protected", "job more: created",
		"refused: cards.json")
	require.NotContains(t, w.expect(0, "export").stdout.String(), "cards")
}

func TestImportPrintsTheCommandThatResumesItsJobs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.serve(models.Options{})
	connections, err := spec.YAML(spec.File{Connections: []spec.Connection{w.project.Connection()}})
	require.NoError(t, err)
	w.write("connections.yaml", connections)
	w.expect(0, "apply -f connections.yaml")
	for _, name := range []string{"a", "b"} {
		w.write(name+".json", apptest.NodeFile(name, "ODPS_SQL", "SELECT 1;", apptest.NodeTrigger))
	}
	w.expect(0, "import a.json b.json", "do not both write", "leaves 2 jobs paused", "maxsync bulk resume --yes a b")
	w.expect(0, "bulk resume --yes a b", "Done for 2 jobs.")
	require.NotContains(t, w.expect(0, "import a.json b.json", "job a: unchanged").stdout.String(), "resume")
}
