package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

const checkedOrders = `
	CREATE TABLE orders (id INT PRIMARY KEY, order_no VARCHAR(9), user_id INT, amount INT);
	INSERT INTO orders VALUES (1, 'A1', 7, 10), (2, 'A2', 7, 20), (3, 'A3', 8, 5)`

const reportSQL = `CREATE TABLE IF NOT EXISTS spending (user_id BIGINT, total BIGINT) PARTITIONED BY (pt STRING);
INSERT OVERWRITE TABLE spending PARTITION (pt='${bizdate}')
SELECT user_id, SUM(amount) FROM order_history WHERE start_date <= '${bizdate}' AND end_date >= '${bizdate}' GROUP BY user_id;
SELECT SUM(total) AS takings FROM spending WHERE pt = '${bizdate}';`

// buildCheckedReport makes three jobs in the form, each of which runs after the one before.
func (b *browser) buildCheckedReport() {
	runsAfter := func(job string) {
		b.press("Dependencies")
		b.click("[name=after][value=" + job + "]")
	}
	b.open("/new/job?source.table=orders")
	b.press("Quality checks")
	b.fill("checks[0].kind", "not_null", "checks[0].columns", "usr_id")
	b.fill("checks[1].kind", "unique", "checks[1].columns", "order_no", "owner", "li")
	b.follow("Review")
	require.Contains(b.t, b.text("#field-checks-0"), "ods_orders has no column usr_id to check.")
	b.fill("checks[0].columns", "user_id")
	b.inspect("checks-form")
	b.follow("Review")
	b.sees("user_id is never NULL", "order_no is unique")
	b.follow("Save")

	b.open("/new/job?source.table=orders")
	b.press("History table")
	b.fill("name", "order-history", "target.table", "order_history")
	runsAfter("orders")
	b.follow("Review")
	b.follow("Save")

	b.open("/new/job?mode=sql")
	b.fill("sql", reportSQL, "name", "spending", "target.table", "spending", "owner", "wu")
	runsAfter("order-history")
	b.press("Quality checks")
	b.fill("target.partition", "pt=${bizdate}", "checks[0].kind", "range", "checks[0].columns", "total", "checks[0].min", "0")
	b.fill("checks[1].kind", "max_shrink_percent", "checks[1].max_shrink_percent", "10", "checks[1].warn", "true")
	b.follow("Review")
	b.follow("Save")
}

// waitForRun waits until a job's last run for a date ends with a status, and returns the path of the run's page.
func (s *site) waitForRun(job, date string, want models.Status) (page string) {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		runs, err := s.App.Runs().List(s.operator, app.RunQuery{Job: job})
		if err != nil || len(runs.Items) == 0 {
			return false
		}
		page = fmt.Sprint("/runs/", runs.Items[0].ID)
		return runs.Items[0].BusinessDate == date && runs.Items[0].Status == want
	}, waitTimeout, 30*time.Millisecond, "%s should have %s for %s", job, want, date)
	return page
}

func TestBrokenDataHoldsBackAReportUntilItIsMended(t *testing.T) {
	t.Parallel()
	messages := make(chan string, 10)
	robot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		messages <- string(body)
		fmt.Fprint(w, `{"errcode": 0}`)
	}))
	defer robot.Close()
	var ahead atomic.Int64
	s := newTunedSite(t, func(r *runner.Runner) {
		r.Now = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
	alerted := func() string {
		// Alerts are batched for half a minute before they are sent, so move the clock past that.
		ahead.Add(int64(time.Minute))
		select {
		case message := <-messages:
			return message
		case <-time.After(waitTimeout):
			return "no alert came"
		}
	}
	s.shop.Exec(t, checkedOrders)
	s.connect()
	b, viewer := s.signInAs("li", models.Editor), s.signInAs("wu", models.Viewer)
	_, err := s.App.Alerts().Save(s.operator, 0, alerts.ChannelEdit{
		Name: "team", Kind: alert.DingTalk, Address: alert.Address{URL: robot.URL}, Topics: []alert.Topic{alert.Failure},
		Mentions: alert.Mentions{"li": "13800000001", "wu": "13800000002"},
	})
	require.NoError(t, err)
	ready := func(table, date string) app.Readiness {
		answer, err := s.App.Runs().Ready(s.operator, app.TableDate{Connection: "warehouse", Table: table, Date: date})
		require.NoError(t, err)
		return answer
	}
	runAll := func(date string, want models.Status) {
		b.open("/jobs/orders/run")
		b.fill("date", date)
		b.click(field("downstream"))
		b.follow("Run")
		b.runEnds(want)
	}
	b.buildCheckedReport()

	runAll("2024-03-01", models.Succeeded)
	b.open(s.waitForRun("spending", "20240301", models.Succeeded))
	b.sees("Result of statement 3", "takings", "35", "total is at least 0")
	b.inspect("checks-sql-run")
	require.True(t, ready("spending", "20240301").Ready)

	// A large refund is loaded, and makes the report's quality check fail. The data is correct, so a person overrides the check.
	s.shop.Exec(t, "INSERT INTO orders VALUES (4, 'A4', 8, -50)")
	runAll("2024-03-02", models.Succeeded)
	b.open(s.waitForRun("spending", "20240302", models.Failed))
	require.Contains(t, b.text("[data-verdict=failed]"), "-45")
	require.False(t, ready("spending", "20240302").Ready)
	require.Regexp(t, `(?s)total is at least 0.*13800000002`, alerted())
	b.open("/catalog/tables/warehouse.spending")
	require.Regexp(t, `(?s)Not passed.*It has 2 rows, against 2 before`, b.text("#check-charts"))
	b.inspect("checks-charts")
	b.open(s.waitForRun("spending", "20240302", models.Failed))
	b.follow("Run despite the checks")
	b.runEnds(models.Succeeded)
	require.True(t, ready("spending", "20240302").Ready)

	// A row with no user stops the source job before it writes.
	s.shop.Exec(t, "INSERT INTO orders VALUES (4041, 'A5', NULL, 15)")
	runAll("2024-03-03", models.Failed)
	require.Contains(t, b.text("[data-verdict=failed]"), "4041")
	b.sees("1 row is wrong.", "Nothing was written.")
	b.inspect("checks-failed")
	viewer.open(b.path())
	viewer.sees("user_id is never NULL", "1 row is wrong.")
	require.NotContains(t, eval[string](viewer, `document.querySelector("main").innerHTML`), "4041")
	require.Len(t, s.project.Query(t, "SELECT id FROM ods_orders"), 4)
	b.open(s.waitForRun("spending", "20240303", models.Skipped))
	b.sees("did not succeed for business date")
	require.False(t, ready("spending", "20240303").Ready)
	require.Contains(t, ready("ods_orders", "20240303").Jobs[0].Reason.String(), "user_id is never NULL")
	require.True(t, ready("ods_orders", "20240301").Ready)
	message := alerted()
	require.Regexp(t, `(?s)user_id is never NULL.*13800000001`, message)
	require.NotContains(t, message, "4041")

	s.shop.Exec(t, "UPDATE orders SET user_id = 8, amount = 100 WHERE id = 4041")
	b.open("/jobs/orders/backfill")
	b.fill("from", "2024-03-01", "to", "2024-03-04")
	b.follow("Show the dates")
	b.sees("6 runs will be made")
	b.follow("Start the backfill")
	for _, date := range []string{"20240303", "20240304"} {
		require.Eventually(t, func() bool { return ready("spending", date).Ready }, waitTimeout, 30*time.Millisecond, date)
	}
	require.ElementsMatch(t, [][]string{{"20240301", "35"}, {"20240302", "-15"}, {"20240303", "85"}, {"20240304", "85"}},
		s.project.Query(t, "SELECT pt, SUM(total) FROM spending WHERE pt > '' GROUP BY pt"))

	b.followAt(`form[action="/language"] button`)
	b.do(chromedp.EmulateViewport(390, 800))
	pages := map[string]string{"form": "/jobs/spending/edit", "charts": "/catalog/tables/warehouse.spending", "run": viewer.path()}
	for name, page := range pages {
		b.open(page)
		b.inspect("checks-zh-phone-" + name)
	}
}

func TestAMigrationsChecksGoToTheTablesThatHaveTheirColumns(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, checkedOrders+"; CREATE TABLE cities (id INT PRIMARY KEY); INSERT INTO cities VALUES (1)")
	s.connect()
	b := s.signIn(models.Editor)
	b.open(s.beginDraft("all") + "/target")
	b.press("Quality checks")
	b.fill("checks[0].kind", "not_null", "checks[0].columns", "id, user_id", "checks[1].kind", "unique", "checks[1].columns", "order_nr")
	b.ready("main")
	b.inspect("checks-wizard")
	b.follow("Next: Review")
	b.sees("No table copies order_nr")
	b.followAt("[role=alert] li a")
	b.fill("checks[1].columns", "order_no")
	b.follow("Next: Review")
	b.follow("Save and run")
	b.migrationEnds()
	b.sees("2 succeeded")
	checks := []spec.Check{{NotNull: spec.Names{"id", "user_id"}}, {Unique: spec.Names{"order_no"}}}
	require.Equal(t, checks, s.job("all.orders").Spec.Checks)
	require.Equal(t, []spec.Check{{NotNull: spec.Names{"id"}}}, s.job("all.cities").Spec.Checks)
}
