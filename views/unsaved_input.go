package views

import (
	"context"
	"fmt"

	"github.com/a-h/templ"

	"github.com/maxsync/maxsync/app"
)

// kept returns the attributes that make the browser keep a form's input until the server accepts it; see static/js/kept.js. key
// must be unique among all forms of the console. Autocomplete is off, because the Back button would show autocompleted values to
// the next person who uses the browser.
func kept(key string) templ.Attributes {
	return templ.Attributes{"data-keep": key, "autocomplete": "off"}
}

// keyOfForm returns the key for kept. For a saved item it uses the id, which survives a rename. For a new item, whose id is 0, it
// uses the form's address.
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
	// unkept marks a field whose value the browser must not restore, such as a consent checkbox.
	unkept = templ.Attributes{"data-unkept": true}
	// holdsSecrets marks a field that may contain secrets, so the browser treats it like a password field and does not keep its
	// value.
	holdsSecrets = templ.Attributes{"data-secret": true}
)

// bodyAttributes returns the attributes that tell static/js/kept.js who is signed in, and whether the last POST was accepted.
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
