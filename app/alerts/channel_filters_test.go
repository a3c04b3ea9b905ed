package alerts_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestChannelsAndTheOverviewKeepToAnOwnersJobs(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		for name, settings := range map[string]string{
			"a": "owner: Li, category: Sales/Orders", "b": "owner: wu, category: Sales", "c": "owner: li",
		} {
			w.AddJob(name, apptest.Nightly+", "+settings)
			w.Ends(name, engine.Result{}, apptest.Refused("t"))
		}
		require.NoError(t, w.DB.Tx(w.Ctx, func(tx *gorm.DB) error {
			_, err := models.EnsureCategory(tx, spec.CategoryPath{"Sales"})
			return err
		}))
		narrowed := func(name string, owners, categories []string) *apptest.Webhook {
			h := w.AddWebhook(name, i18n.English)
			edit := h.Channel().Edit()
			edit.Migrations = []string{"none"}
			_, err := w.Alerts().Save(w.Ctx, h.ID, edit)
			require.ErrorContains(t, err, "There is no migration named none")
			edit.Owners, edit.Categories, edit.Migrations = owners, categories, nil
			_, err = w.Alerts().Save(w.Ctx, h.ID, edit)
			require.NoError(t, err)
			return h
		}
		li, sales := narrowed("li", []string{"LI"}, nil), narrowed("sales", nil, []string{"sales"})
		both := narrowed("both", []string{"li"}, []string{"Sales"})
		w.Advance(2 * time.Hour)
		w.WaitIdle(0)
		require.Contains(t, li.Next(), "(20240310): a, c\nNo job writes the table t.\nOwner: li")
		require.Contains(t, sales.Next(), "(20240310): a, b\n")
		require.Contains(t, both.Next(), "(20240310): a\n")

		mine, err := w.Days().OwnedBy("li").Overview(w.Ctx, "")
		require.NoError(t, err)
		require.Equal(t, 2, mine.Counts[overview.Failed])
		started, err := w.Days().RunGroup(w.Ctx, overview.GroupOfDate{Owner: "li", Key: mine.Groups[0].Key})
		require.NoError(t, err)
		require.Equal(t, 2, started)
	})
}
