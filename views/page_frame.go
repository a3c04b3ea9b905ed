package views

import (
	"context"
	"net/url"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/manual"
	"github.com/maxsync/maxsync/models"
)

// Frame is the information about the current request that every page uses.
type Frame struct {
	URL *url.URL
	// Back is the address that reopens this page with a GET.
	Back  string
	Flash Flash
	// Posted is true if the page answers a POST. Echoed is then the posted token of the browser's copy of the input; see
	// static/js/kept.js.
	Posted bool
	Echoed string
	// Accepted is the token of the input that the previous request saved. The browser discards its copy of that input.
	Accepted string
}

// Flash is a message about what the previous request did, shown once.
type Flash struct {
	Tone    Tone
	Message i18n.Text
	// Secret is a token or link that has just been made, and that no page can show again.
	Secret, SecretName string
}

type frameKey struct{}

// WithFrame returns a context that holds the Frame, for rendering a page.
func WithFrame(ctx context.Context, frame Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, frame)
}

// FrameOf returns the Frame that WithFrame put in the context.
func FrameOf(ctx context.Context) Frame {
	if frame, ok := ctx.Value(frameKey{}).(Frame); ok {
		return frame
	}
	return Frame{URL: &url.URL{Path: "/"}}
}

// Header is a page's title and its place in the navigation.
type Header struct {
	Title, Subtitle string
	// Section is the URL of the sidebar's entry that the page belongs to.
	Section string
	Crumbs  []Link
	// Help is the topic of the manual that explains the page. The zero Topic shows no link.
	Help manual.Topic
}

type section struct {
	name      i18n.Format
	url, icon string
	role      models.Role
}

// sections lists the entries of the sidebar.
var sections = []section{
	{"Overview", "/", "ti-layout-dashboard", models.Viewer},

	{"Catalog", CatalogURL, "ti-folders", models.Viewer},
	{"Query", "/new/query", "ti-terminal-2", models.Editor},

	{"Jobs", "/jobs", "ti-arrows-right-left", models.Viewer},
	{"Migrations", "/migrations", "ti-database", models.Viewer},

	{"Upload", "/uploads", "ti-upload", models.Editor},

	{"Streams", StreamsURL, "ti-activity", models.Viewer},
	{"Runs", "/runs", "ti-history", models.Viewer},
	{"Jobs by date", "/grid", "ti-calendar", models.Viewer},

	{"Connections", "/connections", "ti-plug", models.Viewer},
	{"Administration", "/admin/people", "ti-settings", models.Admin},
}

// SectionOf returns the URL of the sidebar entry that contains a path. It returns "/" if there is none, or if the person's role
// may not open it.
func SectionOf(ctx context.Context, path string) string {
	for _, section := range sections {
		if strings.HasPrefix(path, section.url+"/") && app.Can(ctx, section.role) {
			return section.url
		}
	}
	return "/"
}

// RoleNames has the label of each role.
var RoleNames = map[models.Role]i18n.Format{models.Viewer: "Viewer", models.Editor: "Editor", models.Admin: "Admin"}

func canEdit(ctx context.Context) bool { return app.Can(ctx, models.Editor) }

func isAdmin(ctx context.Context) bool { return app.Can(ctx, models.Admin) }

// filtered reports whether the page's URL filters its list. An empty list then says that nothing matches, instead of that nothing
// exists.
func filtered(ctx context.Context) bool {
	for name, values := range FrameOf(ctx).URL.Query() {
		if name != "sort" && values[0] != "" {
			return true
		}
	}
	return false
}

// filterForm returns a Form with the URL's parameters as its values, for the fields inside Filters.
func filterForm(ctx context.Context) *Form { return NewForm(FrameOf(ctx).URL.Query(), nil) }
