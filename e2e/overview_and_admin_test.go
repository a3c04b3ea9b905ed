package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

func TestAMorningsFailuresAreMendedFromTheOverview(t *testing.T) {
	s := newSite(t)
	s.shop.Exec(t, usersTable)
	s.connect()
	jobs := "jobs:\n"
	for n := range 6 {
		jobs += fmt.Sprintf("- {name: t%d, mode: replace, source: {connection: shop, table: users}, target: {connection: warehouse, table: t%[1]d}}\n", n)
	}
	s.apply(jobs)
	s.run("t0", app.RunRequest{})
	s.shop.Exec(t, "RENAME TABLE users TO away")
	for n := 1; n < 6; n++ {
		s.run(fmt.Sprint("t", n), app.RunRequest{})
	}
	b := s.signIn(models.Editor)
	b.sees("Yesterday's data is not complete", "1 of 6 jobs loaded.")
	b.inspect("overview-failed")
	b.follow("See all 5")
	b.sees("Failed: 5 jobs", "t5")
	b.inspect("overview-group")

	b.open("/grid")
	b.followAt(".days a.failed")
	b.sees("t1, run 2")

	s.shop.Exec(t, "RENAME TABLE away TO users")
	b.open("/")
	b.follow("Run all 5")
	b.sees("Started 5 runs.", "Yesterday's data is complete")
}

func TestAnAdminSetsUpAlertsAndPeople(t *testing.T) {
	received := make(chan string, 2)
	robot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- r.URL.RawQuery + string(body)
		fmt.Fprint(w, `{"errcode": 0}`)
	}))
	defer robot.Close()
	s := newSite(t)
	b := s.signIn(models.Admin)
	b.open("/admin/alerts")
	b.follow("New channel")
	b.fill("name", markup, "url", "not an address")
	b.follow("Save")
	b.sees("Give the whole address")
	b.fill("url", robot.URL+"/send?access_token=token-marker", "secret", "secret-marker", "language", "zh-CN")
	b.follow("Save")
	b.follow("Edit")
	require.NotContains(t, eval[string](b, "document.body.innerHTML"), "marker")
	b.follow("Save")
	b.follow("Send a test")
	b.sees("The test message was accepted.", markup)
	b.inspect("alerts-tested")
	require.Regexp(t, "token-marker&sign=.*这是一条测试消息", <-received)
	robot.Close()
	b.follow("Send a test")
	b.sees("The alert could not be sent")

	b.open("/admin/people")
	b.fill("note", markup)
	b.press("Editor")
	b.follow("Make the link")
	link := strings.TrimSpace(b.text(".code pre"))
	b.inspect("people-invited")
	guest := newBrowser(t, s.URL)
	guest.open(strings.TrimPrefix(link, s.URL))
	guest.fill("login", "mei", "password", "first password")
	guest.follow("Join MaxSync")

	b.open("/admin/people")
	b.follow("mei")
	b.press("Viewer")
	b.follow("Save")
	guest.open("/new/job")
	guest.sees("A viewer cannot do this.")
	b.follow("mei")
	b.follow("Remove the account")
	guest.open("/jobs")
	require.Contains(t, guest.path(), "/sign-in")
	b.open("/admin/audit")
	b.sees("Removed the account.", "Changed the role to viewer.", "Saved the alert channel.")
}
