package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func (b *browser) upload(name, content string) {
	path := filepath.Join(b.t.TempDir(), name)
	require.NoError(b.t, os.WriteFile(path, []byte(content), 0o600))
	b.open("/uploads")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{path}))
	b.followAt("main form[enctype] button")
}

func (b *browser) loadAs(column, choice string) { eval[bool](b, choosing(column, choice)) }

// choosing returns the script that picks what a column of a file is loaded as.
func choosing(column, choice string) string {
	return `(menu => {
		menu.value = "` + choice + `";
		return menu.dispatchEvent(new Event("change", {bubbles: true}));
	})(` + element(`[name=becomes][aria-label*="`+column+`"]`) + `)`
}

func TestALaterUploadKeepsTheMask(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	b := s.signIn(models.Editor)
	load := func(ends models.Status) {
		b.followAt(`[formaction$="do=load"]`)
		b.runEnds(ends)
	}
	b.upload("people.csv", "id,phone\n1,13800000001\n")
	b.sees("Looks sensitive: Phone number, by its name", "1 column would leave as it is")
	b.inspect("upload-sensitive")
	b.loadAs("phone", "keep:3,4")
	b.sees("138****0001")
	load(models.Succeeded)

	b.upload("people.csv", "id,phone\n1,13800000001\n2,13900000002\n")
	b.sees("As before: Keep first 3, last 4", "139****0002")
	b.inspect("upload-earlier-mask")
	load(models.Succeeded)
	require.Equal(t, [][]string{{"138****0001"}, {"139****0002"}}, s.project.Query(t, "SELECT phone FROM ods_people ORDER BY id LIMIT 9"))

	b.upload("people.csv", "id,phone\n2,13900000002\n3,13700000003\n")
	b.loadAs("phone", "none")
	b.sees("13700000003", "holds 1 of the 2 rows")

	b.followAt(`form[action="/language"] button`)
	b.upload("people.csv", "id,phone\n2,13900000002\n3,13700000003\n")
	b.sees("沿用：", "137****0003")
	b.inspect("upload-earlier-mask-zh")
	b.loadAs("phone", "none")
	b.sees("疑似敏感：电话号码")
	b.inspect("upload-sensitive-zh")
}

func TestUploadingAFile(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	b := s.signIn(models.Editor)
	const orders = "Orders in March\nOrder ID;Zip;Price;Day;Note;Phone\n1;00501;19,90;01.03.2024;" + markup + ";13800000001\n2;10115;1.250,00;02.03.2024;;13800000002\n"
	b.upload("March orders.csv", orders)
	b.sees("line 3: in 01.03.2024, the day or the month may come first")
	b.inspect("upload-ambiguous")
	b.fill("source.format.date_format", "dd.MM.yyyy")
	b.sees("00501", "2024-03-02", "DECIMAL(38,18)", markup)
	require.Equal(t, "ods_march_orders", b.value("target.table"))
	b.loadAs("Phone", "exclude")
	b.until(`!document.querySelector("main").textContent.includes("13800000001")`)
	b.fill("created.column", "Day")
	b.sees("20240301")
	b.press("How to read the file")
	b.inspect("upload-preview")
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Succeeded)
	b.shot("upload-run")
	require.Equal(t, [][]string{{"1", "00501", "19.9", "2024-03-01", markup, "20240301"}},
		s.project.Query(t, "SELECT * FROM ods_march_orders WHERE pt = '20240301'"))
	b.open("/jobs/upload.ods_march_orders")
	b.inspect("upload-job")

	b.followAt(`form[action="/language"] button`)
	b.upload("三月.csv", "编号,姓名,金额\n007,王芳,12.5\n")
	b.sees("王芳", "按建议")
	b.inspect("upload-preview-zh")
	b.do(chromedp.EmulateViewport(390, 800))
	b.inspect("upload-preview-zh-phone")
	b.open("/uploads")
	b.sees("三月.csv")
	b.inspect("uploads-zh-phone")
}

func TestAJobOverAFolder(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "app.log"), []byte("1710000000 WARN disk is full\n"), 0o600))
	b := s.signIn(models.Admin)
	b.open("/connections")
	b.follow("Add a folder")
	b.fill("name", "logs", "path", folder)
	b.press("Test")
	b.sees("It holds 1 file.")
	b.inspect("folder-form")
	b.follow("Save")

	b.open("/new/job?source.connection=logs")
	b.press("Append each run")
	b.fill("source.table", "*.log")
	b.sees("is not one that MaxSync recognises")
	b.fill("source.format.type", "pattern", "source.format.pattern", `(?P<time>\d+) (?P<rest>.*)`)
	b.fill("source.format.pattern", `(?P<time>\d+) (?P<level>\w+) (?P<message>.*)`, "created.column", "time")
	b.inspect("folder-job-form")
	b.follow("Review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	b.open("/jobs/log")
	b.follow("Run")
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"1710000000", "WARN", "disk is full", "20240310"}},
		s.project.Query(t, "SELECT * FROM ods_log WHERE pt = '20240310'"))

	saved := s.job("log").Spec
	b.open("/jobs/log/edit")
	b.follow("Save")
	require.Equal(t, saved, s.job("log").Spec)

	// The job can still be edited after its folder has been emptied, but a typo in its path is still rejected.
	b.open("/jobs/log/edit")
	b.click(`//label[strong="message"]/input[@type="checkbox"]`)
	b.follow("Save")
	saved = s.job("log").Spec
	require.NoError(t, os.Remove(filepath.Join(folder, "app.log")))
	b.open("/jobs/log/edit")
	require.NotContains(t, b.text("main"), "Correct 1 thing")
	b.inspect("folder-job-form-emptied")
	b.fill("description", "Emptied each night")
	b.follow("Save")
	b.sees("has been saved. The job could not be checked")
	saved.Description = "Emptied each night"
	require.Equal(t, saved, s.job("log").Spec)
	saved.Source.Table = "*.lgo"
	_, err := s.App.Files().Apply(s.operator, spec.File{Jobs: []spec.Job{saved}})
	require.ErrorContains(t, err, "No file matches *.lgo")
}

func TestAnUploadStartsFromWhatItsTableAndItsNameHadBefore(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	b := s.signIn(models.Editor)
	typeTable := func() {
		b.fill("target.table", "ods_stock")
		b.until(`document.querySelector('[name="drawn.target"]').value.includes("ods_stock")`)
	}
	b.upload("库存.csv", "id,stock\n1,5\n2,n/a\n")
	typeTable()
	b.sees("stock is loaded as text")
	b.click(`//label[.="Take the placeholders for NULL"]`)
	b.until(`!document.body.innerText.includes("is loaded as text")`)
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Succeeded)

	b.upload("补录.csv", "id,stock\n3,n/a\n")
	typeTable()
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Succeeded)

	b.upload("库存.csv", "id,stock\n4,7\n")
	require.Equal(t, "ods_stock", b.value("target.table"))

	b.upload("city.csv", "id,city\n1,\xba\xbc\xd6\xdd\n")
	b.fill("source.format.charset", "GB18030")
	b.sees("杭州")
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Succeeded)
	b.upload("city.csv", "id,city\n3,北京\n4,深圳\n")
	b.sees("北京")
}

func TestALaterUploadAddsOnlyItsNewRows(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	b := s.signIn(models.Editor)
	b.upload("1月销售.csv", "id,Name*,Name of company,price,day\n1,a,x,1.50,2024-03-13\n2,b,y,n/a,2024-03-14\n")
	table := b.value("target.table")
	b.sees("price is loaded as text")
	b.inspect("upload-placeholders")
	// A choice must take effect even if it is made just as the form has been drawn again.
	eval[bool](b, `!document.addEventListener("htmx:afterSwap", () => setTimeout(() => `+choosing("Name*", "exclude")+`), {once: true})`)
	b.click(`//label[.="Take the placeholders for NULL"]`)
	b.until(`!document.querySelector('[name=in_file][value="Name*"]')`)
	b.sees("price DECIMAL")
	b.fill("created.column", "day")
	b.sees("20240313")
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Succeeded)

	b.upload("1月退款.csv", "id\n1\n")
	require.NotEqual(t, table, b.value("target.table"))

	b.upload("2月销售.csv", "id,Name*,Name of company,price,day\r\n1,a,x,1.5,3/13/2024\r\n2,b,y,n/a,3/14/2024\r\n3,c,z,3,3/15/2024\r\n")
	require.Equal(t, []string{table, "day"}, []string{b.value("target.table"), b.value("created.column")})
	b.sees("holds 2 of the 3 rows of 2月销售.csv already", "Leave them out, and add the other 1")
	b.inspect("upload-held")
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"1", "x"}, {"2", "y"}, {"3", "z"}},
		s.project.Query(t, "SELECT id, name_of_company FROM "+table+" WHERE pt > '0' ORDER BY id LIMIT 9"))

	b.followAt(`form[action="/language"] button`)
	b.upload("3月销售.csv", "id,Name*,Name of company,price,day\n3,c,z,3,2024-03-15\n")
	b.inspect("upload-held-zh")
	b.followAt(`form[action="/language"] button`)
	// An upload into an existing partitioned table has no preview until a time column is chosen.
	s.project.Exec(t, "CREATE TABLE theirs (id BIGINT) PARTITIONED BY (pt STRING);")
	b.upload("theirs.csv", "id,day\n1,2024-03-15\n")
	b.fill("target.table", "theirs")
	b.sees("is partitioned")
	b.fill("created.column", "day")
	require.Equal(t, "day", b.value("created.column"))
	b.fill("mode", "replace", "target.table", "other")
	b.followAt(`[formaction$="do=scan"]`)
	b.runEnds(models.Succeeded)
	b.follow("Back to the file")
	require.Equal(t, "replace", b.value("mode"))
}

func TestTheFormProposesHowAFoldersFilesArrive(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	write := s.addFolder("drop")
	write("app.log", "n:1|v:a\nn:2|v:hal")
	write("orders.csv", "id;day\n1;13.03.2024")
	b := s.signIn(models.Editor)
	const growing = "source.format.growing"
	b.open("/new/job?source.connection=drop")
	b.press("Append each run")
	b.fill("source.table", "*.csv")
	b.sees(`CSV”, divided by ";", with values written as dd.MM.yyyy.`, "Proposed from the files that are there.")
	require.Equal(t, "false", b.value(growing))
	b.fill("source.table", "*.log")
	b.sees("Found: “Log of keys and values”")
	require.Equal(t, "true", b.value(growing))
	b.fill("equal_rows", "skip")
	b.inspect("folder-job-proposed")
	b.follow("Review")
	b.sees("Format found", "line 2 has no end yet")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.Equal(t, new(true), s.job("log").Spec.Source.Format.Growing)
	require.Equal(t, spec.SkipEqualRows, s.job("log").Spec.EqualRows)
	require.Equal(t, [][]string{{"1", "a"}}, s.project.Query(t, "SELECT * FROM ods_log"))

	// An option that a person has chosen is kept when the file path changes.
	b.open("/new/job?source.connection=drop")
	b.press("Append each run")
	b.fill("source.table", "*.log", growing, "false", "source.table", "*.csv", "source.table", "app.*")
	require.Equal(t, "false", b.value(growing))
	b.follow("Review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"1", "a"}, {"2", "hal"}}, s.project.Query(t, "SELECT * FROM ods_app ORDER BY n LIMIT 9"))

	b.followAt(`form[action="/language"] button`)
	b.open("/new/job?source.connection=drop&source.table=*.csv&mode=append")
	b.sees("已根据现有文件给出建议", "与其他文件相同的行", "识别结果")
	b.inspect("folder-job-proposed-zh")
}

// addFolder saves a connection to a new folder, and returns the function that writes a file in it.
func (s *site) addFolder(name string) func(name, text string) {
	folder := s.t.TempDir()
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{{Name: name, Type: spec.Folder, Path: folder}}})
	require.NoError(s.t, err)
	return func(name, text string) {
		require.NoError(s.t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
}

func TestAJobKeepsTheFormatThatItWasSavedWith(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	write := s.addFolder("drop")
	write("today", "id;day\n1;13.03.2024\n")
	const job = "jobs: [{name: daily, mode: replace, source: {connection: drop, table: today}, target: {connection: warehouse, table: daily}%s}]"
	s.apply(fmt.Sprintf(job, ""))
	s.apply(fmt.Sprintf(job, ""))
	require.Equal(t, 1, s.job("daily").Version)
	b := s.signIn(models.Editor)
	b.open("/jobs/daily")
	b.sees(`CSV”, divided by ";", with values written as dd.MM.yyyy`)

	for _, variant := range []string{
		"id;day\n2;01.04.2024\n", "Daily report\r\n\r\nDAY,ID\r\n,\r\n2024/4/1,2\r\n", "id\tday\n2\t1-Apr-2024\n",
	} {
		write("today", variant)
		b.open(s.run("daily", app.RunRequest{}))
		b.runEnds(models.Succeeded)
		require.Equal(t, [][]string{{"2", "2024-04-01"}}, s.project.Query(t, "SELECT * FROM daily"), variant)
	}

	s.apply(fmt.Sprintf(job, ", retries: 0"))
	write("today", `{"id": 3, "day": "2024-04-02"}`+"\n")
	b.open(s.run("daily", app.RunRequest{}))
	b.runEnds(models.Failed)
	b.sees("today looks like", "JSON Lines", "If its files have changed")
	b.inspect("run-other-format")
	b.open("/jobs/daily/edit")
	b.press("How to read the file")
	b.fill("source.format.type", "jsonl")
	b.follow("Review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.Equal(t, [][]string{{"3", "2024-04-02"}}, s.project.Query(t, "SELECT * FROM daily"))
	require.Equal(t, spec.JSONLines, s.job("daily").Approvals.Format.Type)
}
