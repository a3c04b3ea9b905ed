package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
)

func (b *browser) ticked(name string) []string {
	return eval[[]string](b, "[...document.querySelectorAll("+quoted(field(name)+":checked")+")].map(box => box.value)")
}

func TestTheDefaultKeyShowsTickedAndStaysTheDefault(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: auto, deletes: keep")
	b.open("/jobs/users/edit")
	require.Equal(t, []string{"uid"}, b.ticked("key"))
	b.follow("Save")
	require.Empty(t, s.job("users").Spec.Key)

	b.open("/jobs/users/edit")
	b.click("[name=key][value=name]")
	b.follow("Save")
	require.Equal(t, spec.Names{"uid", "name"}, s.job("users").Spec.Key)
}

func TestAFollowedColumnStaysTickedOnceNewOnesAreHeld(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := s.withUsersJob("mode: replace, new_columns: follow")
	s.shop.Exec(t, "ALTER TABLE users ADD weight INT FIRST")
	s.run("users", app.RunRequest{})
	s.apply("jobs: [{name: users, source: {connection: shop, table: users}, target: {connection: warehouse, table: ods_users}, mode: replace}]")
	s.shop.Exec(t, "ALTER TABLE users ADD height INT AFTER weight")
	b.open("/jobs/users/edit")
	require.NotEmpty(t, b.ticked("rows[weight].copy"))
	require.Empty(t, b.ticked("rows[height].copy"))
}

func TestTheTargetPickerFindsTablesBeyondThoseFirstListed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for i := range app.MaxTargetTables {
		s.project.Exec(t, fmt.Sprintf("CREATE TABLE a%d (id BIGINT)", i))
	}
	s.project.Exec(t, "CREATE TABLE zebra (id BIGINT)")
	b := s.withUsersJob("mode: replace")
	b.open("/new/job")
	b.click(field("target.table"))
	b.keys("Ze")
	b.click("[role=option][data-value=zebra]")
	require.Equal(t, "zebra", b.value("target.table"))
}
