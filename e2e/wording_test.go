package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

func TestPagesSpeakOnlyOfWhatApplies(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, usersTable)
	s.connect()
	s.apply(`jobs: [{name: users, mode: merge, deletes: remove, source: {connection: shop, table: users},
		target: {connection: warehouse, table: ods_users, delta: true}}]`)
	b := s.signIn(models.Editor)

	b.part("an upsert neither stages nor counts", func(t *testing.T, b *browser) {
		b.open(s.run("users", app.RunRequest{}))
		b.runEnds(models.Succeeded)
		require.NotRegexp(t, "staging|Counted in", b.text("main"))
	})

	b.part("a binlog that cannot be read gets no tick", func(t *testing.T, b *browser) {
		b.open("/connections/shop")
		b.sees("Not available", "The connection works.")
		b.shot("connection-without-binlog")
		mark := element(`//li[.//strong[.="Binlog, for real-time sync"]]/span`)
		require.Equal(t, "step-mark tone-neutral", eval[string](b, mark+".className"))
	})

	b.part("a history job has no real-time switch", func(t *testing.T, b *browser) {
		b.open("/new/job")
		b.fill("source.table", "users")
		b.ready(field("changes"))
		b.click("[name=mode][value=history]")
		b.sees("Each version gets")
		require.NotContains(t, b.text("main"), "Sync in real time")
	})
}
