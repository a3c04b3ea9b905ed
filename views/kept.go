package views

import (
	"context"
	"fmt"

	"github.com/a-h/templ"

	"github.com/maxsync/maxsync/app"
)

// kept has the browser keep what is typed into a form until the server accepts it; see static/js/kept.js. The key tells
// the form from every other, on any page. The browser's own memory of fields is off, since Back would show it to anyone.
func kept(key string) templ.Attributes {
	return templ.Attributes{"data-keep": key, "autocomplete": "off"}
}

// keyOfForm is the key of a form that edits something, which stays when that is renamed. Something new, whose id is 0,
// goes by the address that its form was opened at.
func keyOfForm(ctx context.Context, kind string, id int64) string {
	if id == 0 {
		return FrameOf(ctx).Back
	}
	return fmt.Sprint(kind, " ", id)
}

// autosaved is kept for a form that posts itself to url whenever it changes; see static/js/autosave.js.
func autosaved(ctx context.Context, key, url string) templ.Attributes {
	attributes := kept(key)
	attributes["data-autosave"] = T(ctx, "Not saved")
	attributes["hx-post"], attributes["hx-swap"], attributes["hx-disinherit"] = url, "none", "*"
	return attributes
}

var (
	// unkept marks a field that is to be filled in afresh, such as a consent.
	unkept = templ.Attributes{"data-unkept": true}
	// holdsSecrets marks a field that is as little kept as a password.
	holdsSecrets = templ.Attributes{"data-secret": true}
)

// bodyAttributes tells static/js/kept.js whose page this is, and what became of the last post.
func bodyAttributes(ctx context.Context) templ.Attributes {
	frame := FrameOf(ctx)
	attributes := templ.Attributes{"data-accepted": frame.Accepted, "data-echoed": frame.Echoed}
	if frame.Posted {
		attributes["data-posted-from"] = frame.Back
	}
	if person, ok := app.PersonOf(ctx); ok {
		attributes["data-person"] = fmt.Sprint(person.ID, " ", person.Login)
	}
	return attributes
}
