package handlers

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/handlers/session"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
	"github.com/maxsync/maxsync/views"
)

// posting returns a function that answers an admin's post with a handler, and the directory of the install's data.
func posting(t *testing.T) (answer func(func(request) error) *http.Response, dir string) {
	dir = t.TempDir()
	db, err := models.Open(t.Context(), models.Options{Dir: dir})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	runs, err := runner.New(t.Context(), db)
	require.NoError(t, err)
	service := services.New(app.New(db, runs))
	sessions := session.New(service, db.Sessions(), false)
	return func(handle func(request) error) *http.Response {
		recorder := httptest.NewRecorder()
		c, _ := gin.CreateTestContext(recorder)
		c.Request = httptest.NewRequestWithContext(app.AsOperator(t.Context()), post, "/new/thing", nil)
		c.Request.Header.Set("Referer", "/things")
		sessions.Load(c)
		request{Context: c, app: service, sessions: sessions}.serve(admin, handle)
		c.Writer.WriteHeaderNow()
		return recorder.Result()
	}, dir
}

func TestAPostThatHasChangedSomethingIsNeverAnsweredWithAPage(t *testing.T) {
	answer, _ := posting(t)
	// The second request fails before it has changed anything. The third request fails after it has created a category.
	for _, c := range []struct {
		categories []string
		want       int
	}{{[]string{"a"}, http.StatusSeeOther}, {[]string{"a"}, http.StatusUnprocessableEntity}, {[]string{"b", "b"}, http.StatusSeeOther}} {
		response := answer(func(r request) error {
			for _, path := range c.categories {
				if _, err := r.app.Categories().Create(r.ctx(), path); err != nil {
					return err
				}
			}
			return r.render(views.ImportPage())
		})
		require.NoError(t, response.Body.Close())
		require.Equal(t, c.want, response.StatusCode, c.categories)
	}
}

func TestASecretOnItsWayToTheNextPageIsStoredEncrypted(t *testing.T) {
	answer, dir := posting(t)
	response := answer(func(r request) error {
		return r.flash("/", views.Flash{Message: i18n.Raw("made"), Secret: "secret-marker"})
	})
	require.NoError(t, response.Body.Close())
	require.NotEmpty(t, response.Cookies(), "no session was stored")
	files, err := filepath.Glob(filepath.Join(dir, "*.db*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NotContains(t, string(data), "secret-marker")
	}
}
