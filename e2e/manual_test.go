package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// hasHelp waits for a link to a page of the manual, inside an element, that opens a new tab.
func (b *browser) hasHelp(inside, page string) {
	b.t.Helper()
	b.ready(fmt.Sprintf(`%s a[href="/manual/%s"][target=_blank]`, inside, page))
}

func (b *browser) statusOf(path string) int {
	b.t.Helper()
	return eval[int](b, "fetch("+quoted(path)+").then(answer => answer.status)")
}

func TestAStrangerReadsAndSearchesTheManual(t *testing.T) {
	t.Parallel()
	b := newBrowser(t, newSite(t).URL)
	b.open("/sign-in")
	b.follow("Manual")
	b.inspect("manual-contents")
	b.followAt(`.manual-side a[href="/manual/getting-started"]`)
	b.until(`[...document.images].every(image => image.naturalWidth > 0)`)
	b.inspect("manual-task")
	require.Equal(t, http.StatusOK, b.statusOf("/manual/images/overview.zh-CN.png"))
	for _, missing := range []string{"/manual/nonsense", "/manual/images/nonsense.png", "/manual/images/..%2Fapi.md"} {
		require.Equal(t, http.StatusNotFound, b.statusOf(missing), missing)
	}

	b.followAt(`form[action="/language"] button`)
	b.click("[data-toggle-theme]")
	b.open("/manual/operations#limits")
	require.Equal(t, "使用限制", b.text(":target + h2"), "an English anchor leads to the Chinese heading")
	b.inspect("manual-reference")

	b.click(field("search"))
	b.keys("备份 密钥" + kb.Enter)
	b.sees("搜索结果", "运维 › 备份")
	b.inspect("manual-search")
	b.open("/manual/architecture")
	b.sees("本页只有英文版")
}

func TestFormsAndErrorsLeadToTheManual(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.withUsersJob("mode: merge, deletes: remove")
	b := s.signIn(models.Admin)
	for _, driver := range spec.Drivers {
		if !driver.Uploads {
			b.open("/new/connection?type=" + string(driver.Type))
			b.ready(".page-head a.help")
		}
	}
	for path, page := range map[string]string{
		"/new/migration": "whole-database", "/uploads": "files", "/import": "datax",
		"/new/alert": "alerts", "/jobs/users/backfill": "scheduling",
	} {
		b.open(path)
		b.hasHelp(".page-head", page)
	}
	b.open("/jobs/users/edit")
	b.press("Quality checks")
	for _, page := range []string{"sync-modes", "mysql", "sensitive-data", "unix-timestamps", "follow-changes", "checks", "scheduling"} {
		b.hasHelp("#job-form", page)
	}
	b.shot("manual-links-job")

	s.run("users", app.RunRequest{})
	s.shop.Exec(t, "DELETE FROM users WHERE uid = 2")
	b.open(s.run("users", app.RunRequest{Task: engine.Verify}))
	b.hasHelp("[role=alert]", "wrong-number")
	s.shop.Exec(t, "DELETE FROM users")
	b.open(s.run("users", app.RunRequest{}))
	b.sees("Needs a decision")
	b.hasHelp("[role=alert]", "run-failed")
	b.shot("manual-links-question")
	s.shop.Exec(t, "DROP TABLE users")
	b.open(s.run("users", app.RunRequest{}))
	b.hasHelp("[role=alert]", "run-failed")
}
