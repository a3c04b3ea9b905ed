package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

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
