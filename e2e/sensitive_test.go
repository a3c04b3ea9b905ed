package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/models"
)

func TestTheWizardFindsSensitiveValuesAndHashesAKind(t *testing.T) {
	s := newSite(t)
	s.connect()
	s.shop.Exec(t, `CREATE TABLE buyers (id INT PRIMARY KEY, c7 BIGINT, consignee VARCHAR(20), born DATE COMMENT '出生日期', extra TEXT);
		INSERT INTO buyers VALUES (1, 13812345678, 'Ann', '1990-01-02', '{"idCard":"11010519491231002X","level":3}')`)
	b, phone := s.signIn(models.Editor), s.signIn(models.Editor)
	phone.followAt(`form[action="/language"] button`)
	phone.click("[data-toggle-theme]")
	phone.do(chromedp.EmulateViewport(390, 800))
	b.open("/new/migration")
	b.follow("List the tables")
	b.follow("Next: Columns")
	b.sees("Person's name", "buyers.consignee", "Date of birth")
	b.followAt("[data-kind=name] button")
	b.follow("Next: Strategy")
	b.sees("Excluded for what their values showed: buyers.c7, buyers.extra.idCard")
	b.follow("See the rules")
	b.sees("Phone number, in 1 of 1 sampled values")
	require.NotContains(t, b.text("main"), "13812345678")
	b.inspectTwice(phone, "sensitive")
	b.follow("Review")
	b.follow("Save and run")
	b.migrationEnds()
	require.Regexp(t, `^1\|[0-9a-f]{64}\|1990-01-02\|\{"level":3\}$`, s.download("ods_buyers", false)[0])
}

func TestAJobKeepsSensitiveColumnsBackFromItsFormToItsRebuild(t *testing.T) {
	s := newSite(t)
	s.connect()
	s.shop.Exec(t, `CREATE TABLE buyers (id INT PRIMARY KEY, c7 BIGINT, consignee VARCHAR(20), note VARCHAR(20), extra TEXT);
		INSERT INTO buyers VALUES (1, 13812345678, 'Ann', 'abcdefghi', '{"idCard":"11010519491231002X","level":3}')`)
	b, phone := s.signIn(models.Admin), s.signIn(models.Admin)
	phone.followAt(`form[action="/language"] button`)
	phone.click("[data-toggle-theme]")
	phone.do(chromedp.EmulateViewport(390, 800))
	b.open("/new/job?source.table=buyers&target.partition=pt=1")
	b.sees("Phone number, in 1 of 1 sampled values", "The key extra.idCard looks sensitive", "cuts it out", "Person's name, by its name")
	b.inspectTwice(phone, "sensitive-form")
	b.follow("Review")
	b.sees("1 column would leave as it is")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.ElementsMatch(t, []string{"c7", "extra.idCard"}, []string(s.job("buyers").Spec.Source.Exclude))

	s.shop.Exec(t, "ALTER TABLE buyers CHANGE note mobile VARCHAR(20), ADD id_card VARCHAR(20) DEFAULT 'x'")
	b.open("/jobs/buyers")
	b.follow("Run")
	b.runEnds(models.Failed)
	b.open("/jobs/buyers")
	require.NotContains(t, b.text("main"), "Approve")
	b.inspectTwice(phone, "sensitive-renamed")
	b.followAt(`.masked-decision:has([value=mobile]) button`)
	b.sees("Identity document, by its name", "The target still holds old values of: extra · note")
	b.inspectTwice(phone, "sensitive-added")
	b.follow("Approve masked")
	b.open("/catalog/tables/warehouse.ods_buyers")
	b.sees("This table still holds old values of: extra · note")
	b.inspectTwice(phone, "sensitive-catalog")
	b.open("/admin/sensitive")
	b.sees("consignee", "In the clear")

	s.run("buyers", app.RunRequest{Task: engine.Rebuild})
	s.run("buyers", app.RunRequest{})
	require.Regexp(t, `^1\|Ann\|[0-9a-f]{64}\|\{"level":3\}\|[0-9a-f]{64}\|1$`,
		strings.Join(s.project.Query(t, "SELECT * FROM ods_buyers")[0], "|"))
	b.open("/admin/sensitive")
	b.sees("ods_buyers.id_card")
	b.inspectTwice(phone, "sensitive-columns")
	require.Equal(t, "PK", string(b.fetch("/admin/sensitive/download")[:2]), "a workbook is a zip file")
	b.open("/catalog/tables/warehouse.ods_buyers")
	require.NotContains(t, b.text("main"), "old values")
}

func TestATickInTheWizardIsAnExceptionToItsRule(t *testing.T) {
	s := newSite(t)
	s.connect()
	s.shop.Exec(t, "CREATE TABLE shops (id INT PRIMARY KEY, phone TEXT); CREATE TABLE buyers (id INT PRIMARY KEY, phone TEXT)")
	b, phone := s.signIn(models.Editor), s.signIn(models.Editor)
	phone.followAt(`form[action="/language"] button`)
	phone.do(chromedp.EmulateViewport(390, 800))
	b.open("/new/migration")
	b.follow("List the tables")
	b.follow("Next: Columns")
	rules := b.path()
	b.follow("Table by table")
	b.followAt(`a.table-link[href*=shops]`)
	b.click(`[name=copied][value=phone]`)
	b.follow("Save")
	b.open(rules)
	require.Regexp(t, `(?s)buyers\.phone.*Except: shops\.phone`, b.text("[data-rule=phone]"))
	b.inspectTwice(phone, "sensitive-exception")
}

func TestANewJobKeepsOnlyThePersonsExclusionsOfAnEarlierTable(t *testing.T) {
	s := newSite(t)
	s.connect()
	s.shop.Exec(t, `CREATE TABLE buyers (id INT PRIMARY KEY, c7 BIGINT, mobile TEXT, note TEXT);
		INSERT INTO buyers VALUES (1, 13812345678, '', '');
		CREATE TABLE stock (id INT PRIMARY KEY, c7 BIGINT, email TEXT, note TEXT); INSERT INTO stock VALUES (1, 5, '', '')`)
	b := s.signIn(models.Editor)
	b.open("/new/job?source.table=buyers&target.partition=pt=1")
	b.click(`//label[strong="note"]/input[@type="checkbox"]`)
	b.fill("source.table", "stock")
	b.ready(`//label[strong="email"]`)
	b.follow("Review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	require.ElementsMatch(t, []string{"note", "email"}, []string(s.job("stock").Spec.Source.Exclude))
}
