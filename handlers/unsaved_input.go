package handlers

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"

	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/views"
)

// The browser keeps a copy of what is typed into a form until it learns that the server accepted the form; see static/js/kept.js.
// A POST counts as accepted if its handler calls goTo or acceptInPlace.

const (
	// keptField is the form field that holds a token which identifies the browser's copy of the input.
	keptField   = "kept"
	acceptedKey = "accepted"
	// maxKeptToken limits the token's length, so that a forged token cannot fill the session.
	maxKeptToken = 32
)

func (r request) keptToken() string {
	token := r.Request.PostForm.Get(keptField)
	return token[:min(len(token), maxKeptToken)]
}

// accept stores the posted token in the session, so that the next page tells the browser to discard its copy of the input.
func (r request) accept() error {
	if r.keptToken() == "" {
		return nil
	}
	return r.sessions.Put(r.Context, acceptedKey, r.keptToken())
}

// acceptInPlace is accept for an htmx request, after which no new page loads. It tells the browser through a response header.
func (r request) acceptInPlace() { r.Header("Maxsync-Accepted", "true") }

// errOutdatedForm is returned for a posted form if someone has changed the edited item since the form was rendered.
var errOutdatedForm = errors.New("the form is outdated")

// reopenAt handles errOutdatedForm. It redirects to the form with the latest saved values, and the browser then reapplies the
// person's changes.
func (r request) reopenAt(address string) error {
	r.Request.PostForm.Del(keptField)
	message := i18n.New("Someone changed this while you had it open, so nothing has been saved yet. The form now has their changes and yours. Check it, and go on.")
	return r.flash(address, views.Flash{Tone: views.Warning, Message: message})
}

// checkVersion returns errOutdatedForm unless the posted form was rendered from this version of the edited item.
func (r request) checkVersion(version string) error {
	if r.Request.PostForm.Has("version") && r.PostForm("version") != version {
		return errOutdatedForm
	}
	return nil
}

// versioned adds a "version" field, a hash of the saved values, to the form of an item that has no version number of its own.
func versioned(saved url.Values) url.Values {
	return overlay(saved, url.Values{"version": {versionOf(saved)}})
}

func versionOf(saved url.Values) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(saved.Encode())))
}
