// Package handlers answers the console's requests. A handler makes a call of app, and renders a view or redirects.
package handlers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/handlers/session"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// request is one request for a page. Every handler is a method of request, and routes.go lists them all.
type request struct {
	*gin.Context
	app      *services.Set
	sessions *session.Manager
	// changed reports whether the request has changed anything so far.
	changed func() bool
}

const flashKey = "flash"

func (r request) ctx() context.Context { return r.Request.Context() }

// serve runs a handler if the person has at least the role, and shows any error as a page. Package app checks the role again for
// each action. This earlier check keeps a person from filling in a form that would then be refused.
func (r request) serve(role models.Role, handle func(request) error) {
	_, signedIn := app.PersonOf(r.ctx())
	if role != anyone && !signedIn {
		r.redirect(views.WithQuery("/sign-in", "next", r.back()))
		return
	}
	watching, changed := app.WatchChanges(r.ctx())
	r.Request, r.changed = r.Request.WithContext(watching), changed
	err := r.admit(role)
	if err == nil {
		err = handle(r)
	}
	if errors.Is(err, errOutdatedForm) {
		err = r.reopenAt(r.back())
	}
	if err != nil {
		r.fail(err)
	}
}

// about returns a handler that calls find, and passes what it finds, such as the job in the URL, to handle.
func about[T any](find func(request) (T, error), handle func(request, T) error) func(request) error {
	return func(r request) error {
		found, err := find(r)
		if err != nil {
			return err
		}
		return handle(r, found)
	}
}

func (r request) admit(role models.Role) error {
	if role != anyone {
		if err := app.Require(r.ctx(), role); err != nil {
			return err
		}
	}
	if err := r.Request.ParseForm(); err != nil {
		return fault.New(fault.Invalid, "The form could not be read.").WithCause(err)
	}
	return nil
}

func (r request) fail(err error) {
	problem := r.shown(err)
	page := views.ErrorPage(problem, r.previous())
	if r.partial() {
		// Show the error at the top of the current page, so that what the person has typed is not lost.
		r.Header("HX-Retarget", "#problem")
		r.Header("HX-Reselect", "[role=alert]")
		r.Header("HX-Reswap", "innerHTML show:top")
		page = views.Fault(problem)
	}
	if err := r.renderAfter(err, page); err != nil {
		_ = r.AbortWithError(http.StatusInternalServerError, err)
	}
}

// partial reports whether the request comes from htmx, to redraw part of a page.
func (r request) partial() bool { return r.GetHeader("HX-Request") != "" }

// shown returns what a person may see of an error, or nil.
func (r request) shown(err error) *fault.Error { return app.Shown(r.ctx(), err) }

// form returns the posted values as a form, with each problem of err shown at its field.
func (r request) form(err error) *views.Form { return r.formOf(r.Request.PostForm, err) }

func (r request) formOf(values url.Values, err error) *views.Form {
	if err == nil {
		return views.NewForm(values, nil)
	}
	return views.NewForm(values, r.shown(err))
}

func (r request) render(page templ.Component) error { return r.renderAfter(nil, page) }

// renderAfter renders a page that shows err, with the HTTP status of err. An htmx request always gets 200, because htmx discards
// other answers.
//
// A POST that has changed something is never answered with a page, because reloading that page would repeat the POST. Its handler
// should redirect. If the handler does not, renderAfter does.
func (r request) renderAfter(err error, page templ.Component) error {
	if r.Request.Method == post && !r.partial() && r.changed() {
		return r.doneUnless(err, r.back())
	}
	status, frame := http.StatusOK, views.Frame{URL: r.Request.URL, Back: r.back(), Posted: r.Request.Method == post, Echoed: r.keptToken()}
	if !r.partial() {
		frame.Flash = r.popFlash()
		frame.Accepted, _ = r.sessions.Pop(r.Context, acceptedKey) // at worst, the input is offered again
		if err != nil {
			status = api.Status(err)
		}
	}
	var html bytes.Buffer
	if err := page.Render(views.WithFrame(r.ctx(), frame), &html); err != nil {
		return err
	}
	r.Data(status, "text/html; charset=utf-8", html.Bytes())
	return nil
}

func (r request) redirect(address string) {
	if r.partial() {
		r.Header("HX-Redirect", address)
		r.Status(http.StatusNoContent)
		return
	}
	r.Redirect(http.StatusSeeOther, address)
}

// goTo ends a handler with a redirect. It also tells the browser that the posted input was accepted, so the browser can discard
// its copy.
func (r request) goTo(address string) error {
	if err := r.accept(); err != nil {
		return err
	}
	r.redirect(address)
	return nil
}

// done is goTo with a success message on the next page.
func (r request) done(address string, format i18n.Format, args ...any) error {
	return r.flash(address, views.Flash{Tone: views.Good, Message: i18n.New(format, args...)})
}

// doneUnless is goTo for use after a change has been saved. If a later step failed, the next page shows err.
func (r request) doneUnless(err error, address string) error {
	if err == nil {
		return r.goTo(address)
	}
	return r.flash(address, views.Flash{Tone: views.Bad, Message: r.shown(err).Text()})
}

func (r request) flash(address string, flash views.Flash) error {
	message, err := json.Marshal(flash)
	if err != nil {
		return err
	}
	if err := r.sessions.Put(r.Context, flashKey, string(message)); err != nil {
		return err
	}
	return r.goTo(address)
}

// popFlash returns the message that the previous request left for this page. It ignores errors, because a lost message should not
// fail the page.
func (r request) popFlash() (message views.Flash) {
	if stored, _ := r.sessions.Pop(r.Context, flashKey); stored != "" {
		_ = json.Unmarshal([]byte(stored), &message)
	}
	return message
}

// back returns the address of the page that the person is looking at.
func (r request) back() string {
	if r.Request.Method == http.MethodGet && !r.partial() {
		return r.Request.URL.RequestURI()
	}
	referrer, err := url.Parse(r.Request.Referer())
	if err != nil {
		return "/"
	}
	return local(referrer.RequestURI())
}

// previous returns the address that an error page links back to. That is the page that the person came from, unless that page
// would lead to the same error. Then it is the console's section for the current address.
func (r request) previous() string {
	section := views.SectionOf(r.ctx(), r.Request.URL.Path)
	from, err := url.Parse(r.Request.Referer())
	if err != nil || from.Path == "" || from.Path == "/sign-in" || strings.HasPrefix(from.Path, access.LinkPath) {
		return section
	}
	if r.Request.Method == get && strings.HasPrefix(from.Path+"/", r.Request.URL.Path+"/") {
		return section
	}
	return local(from.RequestURI())
}

// local returns address if it is a path on this site, and otherwise "/". It prevents redirects to other sites.
func local(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, "/") {
		return "/"
	}
	// A browser reads both //host and /\host as another site.
	if parsed.Host != "" || strings.HasPrefix(parsed.Path, "//") || strings.Contains(parsed.Path, `\`) {
		return "/"
	}
	return address
}

// number returns an integer parameter of the URL or the form, or 0.
func (r request) number(name string) int {
	number, _ := strconv.Atoi(r.Request.Form.Get(name))
	return number
}

// ticked reports whether the posted views.Checkbox with this name is ticked.
func (r request) ticked(name string) bool { return r.form(nil).Get(name) == "true" }

// id returns the route's :id parameter. If that is not a number it returns 0, which matches no row.
func (r request) id() int64 {
	id, _ := strconv.ParseInt(r.Param("id"), 10, 64)
	return id
}

// date returns a date of the URL's query or the form as YYYYMMDD. Browsers send it with dashes.
func (r request) date(name string) string {
	return strings.ReplaceAll(strings.TrimSpace(r.Request.Form.Get(name)), "-", "")
}

// listQuery returns the search text, sort key and page number that views.Filters, views.Table and views.Pager put in the URL.
func (r request) listQuery() app.Query {
	return app.Query{Search: r.Query("search"), Sort: r.Query("sort"), Page: r.number("page")}
}
