package handlers

import (
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/maxsync/maxsync/docs"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/manual"
	"github.com/maxsync/maxsync/views"
)

// manualContents shows the manual's contents, or the results of a search.
func (r request) manualContents() error {
	if query := strings.TrimSpace(r.Query("search")); query != "" {
		return r.render(views.ManualSearchPage(query, manual.Embedded().Search(i18n.LangOf(r.ctx()), query)))
	}
	return r.showManualPage(manual.ContentsPage)
}

func (r request) manualPage() error { return r.showManualPage(r.Param("page")) }

func (r request) showManualPage(name string) error {
	page, err := manual.Embedded().Page(i18n.LangOf(r.ctx()), name)
	if err != nil {
		return r.renderAfter(err, views.MissingManualPage(r.shown(err)))
	}
	return r.render(views.ManualPage(page))
}

func (r request) manualImage() error {
	// The name is not cleaned, so a name such as ../api.md is an invalid path, and is not found.
	name := "images/" + r.Param("file")
	image, err := fs.ReadFile(docs.Files, name)
	if err != nil {
		return r.notFound()
	}
	r.Header("Cache-Control", "public, max-age=3600")
	r.Data(http.StatusOK, mime.TypeByExtension(path.Ext(name)), image)
	return nil
}
