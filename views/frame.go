package views

import (
	"context"
	"net/url"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Frame is what every page knows of its request.
type Frame struct {
	URL *url.URL
	// Back is the address that a GET returns to this page by.
	Back  string
	Flash Flash
	// Posted is set if the page answers a post. Echoed is then the token of the kept input that was posted.
	Posted bool
	Echoed string
	// Accepted is the token of the kept input that the request before this one used up.
	Accepted string
}

// Flash tells what the request before this one did.
type Flash struct {
	Tone    Tone
	Message i18n.Text
	// Secret is a token or link that has just been made, and that no page can show again.
	Secret, SecretName string
}

type frameKey struct{}

// WithFrame readies a context for drawing a page.
func WithFrame(ctx context.Context, frame Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, frame)
}

// FrameOf returns what WithFrame was given.
func FrameOf(ctx context.Context) Frame {
	if frame, ok := ctx.Value(frameKey{}).(Frame); ok {
		return frame
	}
	return Frame{URL: &url.URL{Path: "/"}}
}

// Header names a page.
type Header struct {
	Title, Subtitle string
	// Section is the URL of the sidebar's entry that the page belongs to.
	Section string
	Crumbs  []Link
}

type section struct {
	name      i18n.Format
	url, icon string
	role      models.Role
}

// sections is the sidebar.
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

// SectionOf returns the sidebar's entry that a path lies below, if the reader may open it, and else the home page.
func SectionOf(ctx context.Context, path string) string {
	for _, section := range sections {
		if strings.HasPrefix(path, section.url+"/") && app.Can(ctx, section.role) {
			return section.url
		}
	}
	return "/"
}

// RoleNames names the roles.
var RoleNames = map[models.Role]i18n.Format{models.Viewer: "Viewer", models.Editor: "Editor", models.Admin: "Admin"}

func canEdit(ctx context.Context) bool { return app.Can(ctx, models.Editor) }

func isAdmin(ctx context.Context) bool { return app.Can(ctx, models.Admin) }

// filtered reports whether the page's URL narrows its list, so that an empty list does not mean that there is nothing.
func filtered(ctx context.Context) bool {
	for name, values := range FrameOf(ctx).URL.Query() {
		if name != "sort" && values[0] != "" {
			return true
		}
	}
	return false
}

// filterForm lets the fields inside Filters show what the URL asks for.
func filterForm(ctx context.Context) *Form { return NewForm(FrameOf(ctx).URL.Query(), nil) }
