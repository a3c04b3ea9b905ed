// Package api serves the JSON API. Each file adds its routes with handle, and openapi.json is made from them.
package api

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/binding"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Prefix is the start of every route.
const Prefix = "/api/v1"

type route struct {
	method, path, id, summary string
	input, output             reflect.Type
	serve                     func(*gin.Context, *services.Set)
}

var routes []route

// call is one API request. It gives access to the services, and is also the context to pass to them.
type call struct {
	context.Context
	*services.Set
	// name and id are the path's :name and :id.
	name string
	id   int64
	gin  *gin.Context
}

// none is the input type of a route that takes no input, and the output type of a route that returns nothing.
type none struct{}

// download is the output of a route that streams a file instead of returning JSON.
type download struct {
	filename string
	// contentType defaults to plain text.
	contentType string
	write       func(io.Writer) error
}

// handle adds a route, written as "GET /jobs/:name". In is filled from the body of a POST or PUT, and otherwise from
// the query string, by its form tags.
func handle[In, Out any](pattern, id, summary string, serve func(call, In) (Out, error)) {
	added := route{id: id, summary: summary, input: reflect.TypeFor[In](), output: reflect.TypeFor[Out]()}
	added.method, added.path, _ = strings.Cut(pattern, " ")
	added.serve = func(c *gin.Context, a *services.Set) {
		var in In
		request, err := added.read(c, a, &in)
		if err != nil {
			Fail(c, err)
			return
		}
		out, err := serve(request, in)
		if err != nil {
			Fail(c, err)
		} else if file, ok := any(out).(download); ok {
			file.send(c)
		} else {
			respond(c, http.StatusOK, out)
		}
	}
	routes = append(routes, added)
}

func (r route) takesBody() bool { return r.method == http.MethodPost || r.method == http.MethodPut }

func (r route) takesJSON() bool {
	return r.takesBody() && r.input != reflect.TypeFor[rawFile]() && r.input != reflect.TypeFor[rawEvents]()
}

func (r route) read(c *gin.Context, a *services.Set, in any) (request call, err error) {
	request = call{Context: c.Request.Context(), Set: a, name: c.Param("name"), gin: c}
	// The intake route has no signed-in person. AuthenticateSender has already checked its sender.
	if err := app.Require(request, r.leastRole()); err != nil && r.path != IntakePath {
		return request, err
	}
	if id := c.Param("id"); id != "" {
		if request.id, err = strconv.ParseInt(id, 10, 64); err != nil {
			return request, fault.New(fault.NotFound, "%s is not a number.", id)
		}
	}
	if file, ok := in.(*spec.File); ok {
		*file, err = spec.ReadFile(c.Request.Body)
		return request, err
	}
	if r.takesJSON() {
		return request, readJSON(c.Request.Body, in)
	}
	if err := binding.MapFormWithTag(in, c.Request.URL.Query(), "form"); err != nil {
		return request, fault.New(fault.Invalid, "The query string is not what this route takes.").WithCause(err)
	}
	return request, nil
}

func (d download) send(c *gin.Context) {
	c.Header("Content-Type", cmp.Or(d.contentType, "text/plain; charset=utf-8"))
	c.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.filename}))
	if err := d.write(c.Writer); err != nil {
		if log, ok := app.LoggerOf(c.Request.Context()); ok {
			log.Warn("a download failed part-way", "route", c.FullPath(), "error", err)
		}
		c.Writer.Flush()
		// The status has already been sent, so aborting the connection is the only way to tell the client that the file is
		// incomplete.
		panic(http.ErrAbortHandler)
	}
}

// Mount adds the routes. Authenticate must come before them, and before the answer to an unknown path.
func Mount(router gin.IRouter, a *services.Set) {
	for _, route := range routes {
		router.Handle(route.method, Prefix+route.path, func(c *gin.Context) { route.serve(c, a) })
	}
}

// Authenticate puts the person of a request's bearer token into its context, or answers 401.
func Authenticate(c *gin.Context, a *services.Set) {
	scheme, secret, _ := strings.Cut(c.GetHeader("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		Fail(c, app.ErrNotSignedIn())
		return
	}
	person, err := a.Tokens().Authenticate(c.Request.Context(), strings.TrimSpace(secret))
	if err != nil {
		Fail(c, err)
		return
	}
	c.Request = c.Request.WithContext(app.WithPerson(c.Request.Context(), person))
}

// List is a list that is not paged.
type List[T any] struct {
	Items []T `json:"items"`
}

func listOf[T any](items []T, err error) (List[T], error) { return List[T]{items}, err }

func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}

func convertPage[From, To any](page app.Page[From], each func(From) To) app.Page[To] {
	return app.Page[To]{Items: convert(page.Items, each), Total: page.Total, Page: page.Page, Size: page.Size, More: page.More}
}
