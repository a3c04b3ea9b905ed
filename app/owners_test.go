package app

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func TestChannelsAndTheOverviewKeepToAnOwnersJobs(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		for name, settings := range map[string]string{"a": "owner: Li, category: Sales/Orders", "b": "owner: wu, category: Sales", "c": "owner: li"} {
			w.add(name, nightly+", "+settings)
			w.ends(name, engine.Result{}, refused("t"))
		}
		require.NoError(t, w.db.Tx(w.ctx, func(tx *gorm.DB) error {
			_, err := models.EnsureCategory(tx, spec.CategoryPath{"Sales"})
			return err
		}))
		narrowed := func(name string, owners, categories []string) *hook {
			h := w.hook(name, i18n.English)
			edit := h.channel().Edit()
			edit.Migrations = []string{"none"}
			_, err := w.Alerts().Save(w.ctx, h.id, edit)
			require.ErrorContains(t, err, "There is no migration named none")
			edit.Owners, edit.Categories, edit.Migrations = owners, categories, nil
			_, err = w.Alerts().Save(w.ctx, h.id, edit)
			require.NoError(t, err)
			return h
		}
		li, sales := narrowed("li", []string{"LI"}, nil), narrowed("sales", nil, []string{"sales"})
		both := narrowed("both", []string{"li"}, []string{"Sales"})
		w.pass(2 * time.Hour)
		w.settle(0)
		require.Contains(t, li.next(), "(20240310): a, c\nNo job writes the table t.\nOwner: li")
		require.Contains(t, sales.next(), "(20240310): a, b\n")
		require.Contains(t, both.next(), "(20240310): a\n")

		mine, err := w.Days().OwnedBy("li").Overview(w.ctx, "")
		require.NoError(t, err)
		require.Equal(t, 2, mine.Counts[Failed])
		started, err := w.Days().RunGroup(w.ctx, GroupOfDate{Owner: "li", Key: mine.Groups[0].Key})
		require.NoError(t, err)
		require.Equal(t, 2, started)
	})
}
