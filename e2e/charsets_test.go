package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

func TestReviewPointsOutGarbledTextAndTheFormMendsIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, "CREATE TABLE goods (id INT PRIMARY KEY, colour VARCHAR(20)) CHARSET latin1; INSERT INTO goods VALUES (1, BINARY '青色')")
	s.connect()
	s.apply(`jobs: [{name: goods, mode: replace, source: {connection: shop, table: goods}, target: {connection: warehouse, table: ods_goods}}]`)
	b := s.signIn(models.Editor)
	b.open("/jobs/goods/edit")
	b.follow("Review")
	b.sees("The text of colour looks garbled")
	b.shot("job-review-garbled")
	b.follow("Back to the form")
	b.press("Advanced settings")
	b.fill("source.charsets", "colour=utf-8")
	b.shot("job-form-charsets")
	b.follow("Review")
	b.sees("青色")
	require.NotContains(t, b.text("main"), "looks garbled")
	b.follow("Save")
	s.run("goods", app.RunRequest{})
	require.Equal(t, [][]string{{"青色"}}, s.project.Query(t, "SELECT colour FROM ods_goods"))
}
