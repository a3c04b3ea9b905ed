package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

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

func (b *browser) loadAs(column, choice string) {
	eval[bool](b, `(choice => { choice.value = "`+choice+`"; return choice.dispatchEvent(new Event("change", {bubbles: true})) })(`+element(`[name=becomes][aria-label*="`+column+`"]`)+`)`)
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
	b.sees("The load will ask")
	b.loadAs("phone", "none")
	b.sees("13700000003")
	load(models.Failed)
	b.sees("Add the edited files whole")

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
	require.Equal(t, [][]string{{"1", "00501", "19.9", "2024-03-01", markup, "20240301"}}, s.project.Query(t, "SELECT * FROM ods_march_orders WHERE pt = '20240301'"))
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
	b.press("Add these rows")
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
	require.Equal(t, [][]string{{"1710000000", "WARN", "disk is full", "20240310"}}, s.project.Query(t, "SELECT * FROM ods_log WHERE pt = '20240310'"))

	saved := s.job("log").Spec
	b.open("/jobs/log/edit")
	b.follow("Save")
	require.Equal(t, saved, s.job("log").Spec)

	// A folder that is emptied after loading does not lock the job, but a slip in its path is still refused.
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
	b.sees("saved without being checked")
	saved.Description = "Emptied each night"
	require.Equal(t, saved, s.job("log").Spec)
	saved.Source.Table = "*.lgo"
	_, err := s.App.Files().Apply(s.operator, spec.File{Jobs: []spec.Job{saved}})
	require.ErrorContains(t, err, "No file matches *.lgo")
}

func TestAnUploadSavedAgainUnderANewNameAsks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	b := s.signIn(models.Editor)
	b.upload("orders.csv", "id,price,day\n1,1.50,2024-03-13\n2,2.00,2024-03-14\n")
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Succeeded)

	b.upload("orders.v2.csv", "id,price,day\r\n1,1.5,3/13/2024\r\n2,2,3/14/2024\r\n")
	b.sees("orders.v2.csv has many of the rows of orders.csv. The load will ask")
	b.followAt(`[formaction$="do=load"]`)
	b.runEnds(models.Failed)
	b.sees("Add the edited files whole")
	require.Len(t, s.project.Query(t, "SELECT id FROM ods_orders"), 2)

	b.follow("Back to the file")
	b.fill("mode", "replace")
	b.followAt(`[formaction$="do=scan"]`)
	b.runEnds(models.Succeeded)
	b.follow("Back to the file")
	require.Equal(t, "replace", b.value("mode"))
}
