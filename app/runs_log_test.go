package app_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestALogIsFilteredToItsEndWithoutTellingAViewerOfRows(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		w.AddJob("job", "")
		w.Outcomes.Store("job", func(_ context.Context, request engine.Request) (engine.Result, error) {
			request.Observer.Log(engine.Error, i18n.Raw("needle row"))
			request.Observer.Log(engine.Info, i18n.Raw("needle one"))
			request.Observer.Log(engine.Warn, i18n.Raw("needle two"))
			return engine.Result{}, nil
		})
		w.Run("job", "")

		for name, c := range map[string]struct {
			role  models.Role
			query app.LogQuery
			want  string
		}{
			"an editor's search":      {models.Editor, app.LogQuery{Search: "needle"}, "needle row|needle one|needle two|"},
			"a viewer's search":       {models.Viewer, app.LogQuery{Search: "needle"}, "needle one|needle two|"},
			"a viewer's guess":        {models.Viewer, app.LogQuery{Search: "needle row"}, ""},
			"warnings":                {models.Editor, app.LogQuery{Level: engine.Warn}, "needle row|needle two|"},
			"errors":                  {models.Editor, app.LogQuery{Level: engine.Error}, "needle row|"},
			"errors, as for a viewer": {models.Viewer, app.LogQuery{Level: engine.Error}, "This line may quote values of rows, so only editors see it.|"},
		} {
			// Read one line for each page, and write "|" after each page whose More is true.
			var got strings.Builder
			for c.query.Limit = 1; ; got.WriteString("|") {
				log, err := w.Runs().Log(app.WithPerson(t.Context(), models.Person{Role: c.role}), 1, c.query)
				require.NoError(t, err)
				for _, line := range log.Lines {
					got.WriteString(line.Message.String())
					c.query.After = line.Line
				}
				if !log.More {
					break
				}
			}
			require.Equal(t, c.want, got.String(), name)
		}
	})
}
