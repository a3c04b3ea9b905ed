package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func (s *site) push(t *testing.T, connection, tag, secret, lines string) int {
	address := s.URL + "/api/v1/intake/" + connection + "/" + tag
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(lines))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func TestPushedLogs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.connect()
	b := s.signIn(models.Admin)
	b.open("/connections")
	b.follow("Add a log intake")
	b.fill("name", "events", "protect", "*password*")
	b.shot("intake-form")
	b.follow("Save")
	b.sees("No event has arrived yet.", "shared_key SECRET")
	b.follow("Fill in the secret")
	secret := regexp.MustCompile(`shared_key (\w{20,})`).FindStringSubmatch(b.text("#senders"))[1]

	// A job can be made before its first event.
	b.open("/connections/events")
	b.follow("New job")
	b.fill("source.table", "web.click")
	b.sees("The first run that finds some")
	require.Equal(t, spec.EventTime, b.value("created.column"))
	b.fill("partition_by.period", "minute", "latency", "12h")
	b.shot("intake-job-form")
	b.follow("Review")
	b.sees("by the minute is 41 days")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)

	clicks := "{\"user\":7,\"page\":\"/购物车\",\"password\":\"t0ps3cret\"}\nnonsense"
	require.Equal(t, http.StatusOK, s.push(t, "events", "web.click", secret, clicks))
	require.Equal(t, http.StatusOK, s.push(t, "events", "app.start", secret, `{"device":"phone","password":"t0ps3cret"}`))
	s.run("web_click", app.RunRequest{})
	require.Equal(t, [][]string{{"7", "/购物车"}}, s.project.Query(t, "SELECT `user`, page FROM ods_web_click WHERE pt > '0';"))
	b.open("/connections/events")
	b.sees("Rejected events", "No job", `{"device":"phone"}`)
	require.NotRegexp(t, "t0ps3cret|"+secret, b.text("main"))
	b.shot("intake-page")

	saved := s.job("web_click").Spec
	b.open("/jobs/web_click")
	b.shot("intake-job")
	b.open("/jobs/web_click/edit")
	b.ready(`//label[strong="page"]/input[@type="checkbox"]`)
	b.follow("Save")
	require.Equal(t, saved, s.job("web_click").Spec)

	b.followAt(`form[action="/language"] button`)
	b.open("/connections/events")
	b.sees("最新日志")
	b.shot("intake-page-zh")
	b.open("/jobs/web_click/edit")
	b.shot("intake-job-form-zh")
}
