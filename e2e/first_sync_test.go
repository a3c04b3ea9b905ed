package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/models"
)

func TestFirstSync(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, `
		CREATE TABLE customers (id INT PRIMARY KEY);
		CREATE TABLE orders (
			id BIGINT UNSIGNED PRIMARY KEY, amount DECIMAL(20,4), note VARCHAR(50) COMMENT '备注', phone VARCHAR(20),
			password_hash CHAR(8), paid_on DATE, status TINYINT) COMMENT '订单';
		INSERT INTO orders VALUES
			(18446744073709551615, 1234567890123456.7891, '你好 😀', '13800000001', 'secret01', '2024-02-29', 1),
			(2, -0.0001, '', '13800000002', 'secret02', NULL, 1),
			(3, NULL, NULL, NULL, NULL, '9999-12-31', 2),
			(4, 1, 'cancelled', NULL, NULL, NULL, 9)`)
	b := newBrowser(t, s.URL)
	createFirstAccount(s, b)
	addMySQL(s, b)
	addMaxCompute(s, b)

	b.follow("New job")
	b.click(field("source.table"))
	b.keys("订单")
	b.until(`document.querySelectorAll("[role=option]").length === 1`)
	b.keys(kb.ArrowDown + kb.Enter)
	b.ready(`//label[strong="phone"]/input[@type="checkbox"]`)
	require.False(t, eval[bool](b, element(`//label[strong="phone"]/input[@type="checkbox"]`)+".checked"),
		"a phone number starts out excluded")
	require.True(t, eval[bool](b, element(`//label[strong="password_hash"]/input[@type="checkbox"]`)+".disabled"))
	b.click(`[aria-label="Move note up"]`)
	b.fill("rows[note].as", "my note", "source.where", "status <> 9", "when.every", "day", "when.time", "03:30")
	b.sees("03:30", "The next runs, in Asia/Shanghai")
	b.follow("Review")
	require.Contains(t, b.text("#field-rows-note-as-notes"), "does not accept the name my note")
	require.Equal(t, "status <> 9", b.value("source.where"))
	b.shot("job-form-problem")

	b.fill("rows[note].as", "remark")
	b.follow("Review")
	b.sees("CREATE TABLE", "备注", "1234567890123456.7891", "Never read: phone")
	require.NotContains(t, b.text("main"), "13800000001")
	b.shot("job-review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.NotEmpty(t, b.text(".log"))
	require.Equal(t, "3", b.text(`//dt[.="Rows written"]/../dd`))

	saved := s.job("orders").Spec
	require.Equal(t, "30 3 * * *", saved.Schedule)
	require.Equal(t, spec.ColumnPatterns{"phone"}, saved.Source.Exclude)
	require.Equal(t, spec.Column{Name: "note", As: "remark"}, saved.Source.Columns[1])
	require.ElementsMatch(t, []map[string]any{
		{"id": "18446744073709551615", "amount": "1234567890123456.7891", "remark": "你好 😀", "paid_on": "2024-02-29", "status": "1"},
		{"id": "2", "amount": "-0.0001", "remark": "", "paid_on": nil, "status": "1"},
		{"id": "3", "amount": nil, "remark": nil, "paid_on": "9999-12-31", "status": "2"},
	}, s.readWithPyODPS("ods_orders"))
}

func createFirstAccount(s *site, b *browser) {
	b.open("/jobs")
	b.sees("There is no account yet")
	link, err := s.SetupLink(s.operator)
	require.NoError(s.t, err)
	b.open(strings.TrimPrefix(link, s.URL))
	b.fill("login", "analyst", "password", "short")
	b.follow("Create the first account")
	require.Contains(s.t, b.text("#field-password-notes .invalid-feedback"), "at least 8")
	require.Equal(s.t, "analyst", b.value("login"))
	b.shot("first-account")
	b.fill("password", "a longer password")
	b.follow("Create the first account")
	b.sees("Welcome to MaxSync")
	b.shot("home-new")
}

func addMySQL(s *site, b *browser) {
	shop := s.shop.Connection(zone)
	b.follow("Add MySQL")
	b.fill("name", "shop", "host", shop.Host, "port", strconv.Itoa(shop.Port), "user", shop.User, "database", shop.Database,
		"timezone", zone, "protect", "*password*", "password", "wrong")
	b.press("Test")
	b.ready("#test-report [role=alert]")
	b.shot("connection-test-failed")
	b.fill("password", mysqltest.Password)
	b.press("Test")
	b.sees("The connection works.")
	require.NotContains(s.t, eval[string](b, "document.documentElement.outerHTML"), mysqltest.Password)
	b.shot("connection-test")
	b.follow("Save")
}

func addMaxCompute(s *site, b *browser) {
	warehouse := s.project.Connection()
	b.follow("Add MaxCompute")
	b.fill("name", "warehouse", "endpoint", warehouse.Endpoint, "project", warehouse.Project,
		"access_key_id", warehouse.AccessKeyID, "access_key_secret", warehouse.AccessKeySecret)
	b.press("Advanced settings")
	b.fill("quota", "compute", "tunnel_quota", "transfer")
	b.follow("Save")
	saved, err := s.App.Connections().Get(s.operator, "warehouse")
	require.NoError(s.t, err)
	require.Equal(s.t, []string{"compute", "transfer"}, []string{saved.Spec.Quota, saved.Spec.TunnelQuota})
}

// readWithPyODPS returns a table's rows as the vendor's own client reads them.
func (s *site) readWithPyODPS(table string) (rows []map[string]any) {
	warehouse := s.project.Connection()
	command := exec.CommandContext(s.t.Context(), "../interop/python", "../interop/read_table.py", table)
	command.Env = append(os.Environ(), "ODPS_ENDPOINT="+warehouse.Endpoint, "ODPS_PROJECT="+warehouse.Project,
		"ALIBABA_CLOUD_ACCESS_KEY_ID="+warehouse.AccessKeyID, "ALIBABA_CLOUD_ACCESS_KEY_SECRET="+warehouse.AccessKeySecret)
	command.Stderr = s.t.Output()
	output, err := command.Output()
	require.NoError(s.t, err)
	require.NoError(s.t, json.Unmarshal(output, &rows))
	return rows
}
