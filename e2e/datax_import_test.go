package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

const (
	salesTable = `CREATE TABLE sales (id INT PRIMARY KEY, phone TEXT, price DECIMAL(6,2), n INT); INSERT INTO sales VALUES (1, '138', 1.25, 3)`
	scriptJob  = `{"type": "job", "version": "2.0", "steps": [
		{"category": "reader", "stepType": "mysql",
			"parameter": {"column": ["*"], "connection": [{"datasource": "rds", "table": ["sales"]}]}},
		{"category": "writer", "stepType": "odps",
			"parameter": {"datasource": "warehouse", "table": "copy", "column": ["a", "b", "c", "d"], "truncate": true}}]}`
)

// dataxJob returns a DataX job file with the inline credentials of the site's MySQL user. more is extra JSON keys for the reader.
func (s *site) dataxJob(table, more string) string {
	shop := s.shop.Connection(zone)
	return fmt.Sprintf(`{"job": {"setting": {"speed": {"channel": 2}}, "content": [{
		"reader": {"name": "mysqlreader", "parameter": {"username": %q, "password": %q, "column": ["id", "price * n"], "splitPk": "id", %s
			"connection": [{"jdbcUrl": ["jdbc:mysql://%s/%s"], "table": ["sales"]}]}},
		"writer": {"name": "odpswriter",
			"parameter": {"datasource": "warehouse", "table": %q, "column": ["id", "total"], "truncate": true}}}]}}`,
		shop.User, shop.Password, more, s.shop.Server.Addr(), shop.Database, table)
}

func TestImportingSeveralFiles(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, salesTable)
	s.connect()
	var paths []string
	for _, file := range []datax.File{
		{Name: "totals.json", Text: s.dataxJob("totals", "")}, {Name: "copy.json", Text: scriptJob},
		{Name: "typo.json", Text: s.dataxJob("typo", `"<b>hi</b>": "n > 1",`)},
	} {
		paths = append(paths, filepath.Join(t.TempDir(), file.Name))
		require.NoError(t, os.WriteFile(paths[len(paths)-1], []byte(file.Text), 0o600))
	}
	b := s.signIn(models.Editor)
	b.upload("a.csv", "id\n1\n")
	b.followAt(`[formaction$="do=load"]`)
	b.open("/jobs")
	b.follow("Import jobs")
	b.press("Preview")
	b.sees("Choose at least one file")
	b.fill("text", s.dataxJob("pasted", `"where": "n > ${least}",`), "name", "pasted", "params", "-Dleast=1")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), paths))
	b.sees("2 files are ready to import", "no mysql connection named rds", "<b>hi</b>", "does not know this key")
	require.NotContains(t, b.text(`[name="datasource.rds"]`), "upload")
	b.fill("datasource.rds", "shop")
	b.sees("3 files are ready to import", "1 file is refused")
	b.click(".imported summary")
	b.inspect("import-preview")
	require.NotContains(t, eval[string](b, "document.documentElement.outerHTML"), mysqltest.Password)
	_, err := s.App.Jobs().Get(s.operator, "totals")
	require.Error(t, err)

	b.press("Import 3 files")
	b.sees("3 files have been imported", "Has been created")
	for table, want := range map[string][]string{"totals": {"1", "3.75"}, "pasted": {"1", "3.75"}, "copy": {"1", "138", "1.25", "3"}} {
		s.run(table, app.RunRequest{})
		require.Equal(t, [][]string{want}, s.project.Query(t, "SELECT * FROM "+table+";"))
	}

	b.followAt(`form[action="/language"] button`)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), paths))
	b.sees("无需变更", "已拒绝")
	b.inspect("import-zh")
	b.do(chromedp.EmulateViewport(390, 800))
	b.inspect("import-zh-phone")
}

func TestImportedNodesAreResumedFromThePage(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	var paths []string
	for _, name := range []string{"totals", "report"} {
		path := filepath.Join(t.TempDir(), name+".json")
		require.NoError(t, os.WriteFile(path, []byte(apptest.NodeFile(name, "ODPS_SQL", "SELECT 1;", apptest.NodeTrigger)), 0o600))
		paths = append(paths, path)
	}
	b := s.signIn(models.Editor)
	b.open("/import")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), paths))
	b.sees("2 files are ready to import", "leaves 2 jobs paused")
	b.press("Import 2 files")
	b.sees("2 files have been imported", "do not both write")
	b.inspect("import-nodes")

	b.followAt(`form[action="/language"] button`)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), paths))
	b.sees("无需变更")
	b.click(`[hx-post="/import?do=import"]`)
	b.sees("恢复 2 个任务")
	b.inspect("import-nodes-zh")
	b.follow("恢复 2 个任务")
	b.followAt(`form[action="/bulk"][method=post] button`)
	for _, name := range []string{"totals", "report"} {
		job, err := s.App.Jobs().Get(s.operator, name)
		require.NoError(t, err)
		require.False(t, job.Paused, name)
	}
}

func TestImportKeepsWhatAFileCannotSay(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, salesTable)
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{s.project.Connection()}})
	require.NoError(t, err)
	importAs := func(role models.Role, files ...datax.File) (jobfile.Imported, error) {
		ctx := app.WithPerson(t.Context(), models.Person{Login: "someone", Role: role})
		return s.App.Imports().Import(ctx, jobfile.ImportRequest{Files: files})
	}
	good := datax.File{Name: "totals.json", Text: s.dataxJob("totals", "")}
	_, err = importAs(models.Viewer, good)
	require.ErrorContains(t, err, "A viewer cannot")
	imported, err := importAs(models.Editor, good)
	require.NoError(t, err)
	require.ErrorContains(t, imported.Files[0].Report.Err(), "only an admin")

	// The first file is refused, so the connection that both files describe is created by the second.
	imported, err = importAs(models.Admin, datax.File{Name: "bad.json", Text: s.dataxJob("bad", `"where": "nope = 1",`)}, good, good)
	require.NoError(t, err)
	require.ErrorContains(t, imported.Files[0].Report.Err(), "no column named nope")
	require.Equal(t, app.AppliedItem{Kind: app.AreaConnection, Name: s.shop.Name, Effect: app.Created}, imported.Files[1].Items[0])
	require.ErrorContains(t, imported.Files[2].Report.Err(), "also becomes the job totals")

	edited := s.job("totals").Spec
	edited.Schedule = "0 2 1 1 *"
	edited.Source.Exclude, edited.Source.Mask = spec.ColumnPatterns{"phone"}, map[string]spec.Mask{"id": spec.Hash}
	_, err = s.App.Files().Apply(s.operator, spec.File{Jobs: []spec.Job{edited}})
	require.NoError(t, err)
	wrongPassword := strings.Replace(s.dataxJob("totals", `"where": "n > 1",`), mysqltest.Password, "wrong", 1)
	imported, err = importAs(models.Admin, datax.File{Name: "totals.json", Text: wrongPassword})
	require.NoError(t, err)
	require.Equal(t, []app.AppliedItem{{
		Kind: app.AreaJob, Name: "totals", Effect: app.Updated,
		Changes: []app.Change{{Key: "source.where", To: "n > 1"}}, Edit: engine.Edit{Effect: engine.Same},
	}}, imported.Files[0].Items)
	edited.Source.Where = "n > 1"
	require.Equal(t, edited, s.job("totals").Spec)

	imported, err = importAs(models.Admin, datax.File{Name: "totals.json", Text: s.dataxJob("other", "")})
	require.NoError(t, err)
	require.ErrorContains(t, imported.Files[0].Report.Err(), "another target or mode")
}

func TestImportingACorrectedPassword(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, salesTable)
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{s.project.Connection()}})
	require.NoError(t, err)
	withPassword := func(password string) jobfile.ImportRequest {
		text := strings.Replace(s.dataxJob("totals", ""), mysqltest.Password, password, 1)
		return jobfile.ImportRequest{Files: []datax.File{{Name: "totals.json", Text: text}}}
	}
	preview, err := s.App.Imports().Check(s.operator, withPassword("wrong"))
	require.NoError(t, err)
	assert.Contains(t, preview.Files[0].Items[1].Notice.String(), "The job could not be checked against its source.")
	_, err = s.App.Imports().Import(s.operator, withPassword("wrong"))
	require.NoError(t, err)

	imported, err := s.App.Imports().Import(s.operator, withPassword("wrong too"))
	require.NoError(t, err)
	assert.Contains(t, imported.Files[0].Report[0].Message.String(), "cannot sign in")
	editor := app.WithPerson(t.Context(), models.Person{Login: "someone", Role: models.Editor})
	imported, err = s.App.Imports().Import(editor, withPassword(mysqltest.Password))
	require.NoError(t, err)
	require.Len(t, imported.Files[0].Items, 1, "only an admin changes a connection")

	imported, err = s.App.Imports().Import(s.operator, withPassword(mysqltest.Password))
	require.NoError(t, err)
	require.Equal(t, app.Updated, imported.Files[0].Items[0].Effect)
	s.run("totals", app.RunRequest{})
	require.Equal(t, [][]string{{"1", "3.75"}}, s.project.Query(t, "SELECT * FROM totals;"))
}

func TestAQueryAndComputedColumnsInTheForm(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, salesTable)
	s.connect()
	s.project.Exec(t, "CREATE TABLE placed (a BIGINT, b STRING, c STRING, d STRING);")
	s.apply(`jobs: [{name: placed, mode: replace, source: {connection: shop, table: sales, columns: [id, phone, "n"]}, target: {connection: warehouse, table: placed, columns: "*"}}]`)
	b := s.signIn(models.Editor)
	b.open("/jobs/placed/edit")
	b.click(`//label[strong="phone"]/input[@type="checkbox"]`)
	b.follow("Save")
	s.run("placed", app.RunRequest{})
	require.Equal(t, [][]string{{"1", odpstest.Null, "3", odpstest.Null}}, s.project.Query(t, "SELECT * FROM placed;"))

	b.open("/new/job")
	b.click("#derived summary")
	b.fill("source.query", "SELECT id, nope FROM sales")
	b.sees("No table of the query has a column nope")
	b.fill("source.query", "SELECT id,\n  price * n AS total\nFROM sales WHERE '${bizdate}' > '2020'", "source.computed", "twice=total * 2\ngone=1")
	b.sees("twice", "gone")
	b.fill("source.computed", "twice=total * 2", "rows[id].as", "sale", "target.table", "doubled", "name", "doubled")
	b.inspect("job-form-query")
	b.follow("Review")
	b.sees("7.5", "AS `twice`")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"1", "3.75", "7.5"}}, s.project.Query(t, "SELECT * FROM doubled;"))
}
