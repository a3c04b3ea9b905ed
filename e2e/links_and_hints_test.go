package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/models"
)

func TestLongNamesLeaveRoomForTheOtherColumns(t *testing.T) {
	t.Parallel()
	const table = "marketing_campaign_channel_attribution_detail_snapshot"
	s := newSite(t)
	s.shop.Exec(t, "CREATE TABLE "+table+" (id INT PRIMARY KEY); INSERT INTO "+table+" VALUES (1)")
	s.connect()
	s.apply(`migrations: [{name: shop-all, mode: replace, source: {connection: shop, tables: ["*"]}, target: {connection: warehouse, table: "ods_{table}"}}]`)
	s.run("shop-all."+table, app.RunRequest{})
	s.shop.Exec(t, "DROP TABLE "+table)
	s.run("shop-all."+table, app.RunRequest{})
	b := s.signIn(models.Editor)
	for _, path := range []string{"/jobs?search=marketing", "/migrations/shop-all", "/runs"} {
		b.open(path)
		b.sees(table)
		require.True(t, eval[bool](b, `(list => list.scrollWidth <= list.clientWidth)(document.querySelector(".table-responsive"))`), "%s scrolls sideways", path)
		require.Less(t, eval[int](b, `document.querySelector("tbody tr").offsetHeight`), 140, path)
	}
}

func TestPreviewingTheWindowOfAnotherDate(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: window, created: {column: created_at, unit: seconds}")
	b.open("/jobs/users/preview")
	b.sees("Kept for good", "Day · pt", "With no schedule of its own")
	b.fill("date", "2024-03-10")
	b.sees("1710000000", "1710086400")
	require.Equal(t, "/jobs/users/preview?date=2024-03-10", b.path())
}

func TestARunLeadsToWhatItNeeds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: replace, retries: 0")
	s.run("users", app.RunRequest{})
	s.shop.Exec(t, "ALTER TABLE users ADD coupon TEXT")
	b.open(s.run("users", app.RunRequest{}))
	b.follow("Decide about the column")
	b.follow("Approve")

	s.shop.Exec(t, fmt.Sprintf("ALTER USER '%s' IDENTIFIED BY 'rotated'", s.shop.Connection(zone).User))
	b.open(s.run("users", app.RunRequest{}))
	require.NotContains(t, b.text("main"), "Rows read")
	b.follow("Test shop")
	require.Equal(t, "/connections/shop", b.path())
}

func TestABackfillLinkThatNamesOnlyItsRange(t *testing.T) {
	t.Parallel()
	b := newSite(t).withUsersJob("mode: window, created: {column: created_at, unit: seconds}")
	b.open("/jobs/users/backfill?from=2024-03-01&to=2024-03-03")
	b.sees("3 runs will be made")
	require.Equal(t, string(models.MissingDates), eval[string](b, `document.querySelector("[name=dates]:checked")?.value ?? ""`))
}

func TestCancellingARefreshOfTheCatalog(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	proxy, warehouse := s.project.Proxy(t)
	proxy.Add(faultproxy.Rule{Fault: faultproxy.Stall()})
	_, err := s.App.Files().Apply(s.operator, spec.File{Connections: []spec.Connection{warehouse}})
	require.NoError(t, err)
	require.NoError(t, s.App.Catalog().Refresh(s.operator, ""))
	b := s.signIn(models.Editor)
	b.open("/catalog")
	// Click by script: the list redraws every second, so a real mouse click could miss the button.
	eval[bool](b, element(named("Cancel"))+".click(), true")
	b.sees("The last refresh of warehouse was cancelled")
}

func TestALongAuditLogSaysThatItIsNotAllCounted(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.withUsersJob("mode: replace")
	for i := range 600 {
		require.NoError(t, s.App.Jobs().SetPaused(s.operator, "users", i%2 == 0))
	}
	b := s.signIn(models.Admin)
	b.open("/admin/audit")
	b.sees("1 to 50 of more than 500")
	b.shot("audit-long")
	b.followAt(`form[action="/language"] button`)
	b.shot("audit-long-zh")
}
