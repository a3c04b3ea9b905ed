package handlers

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"

	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/views"
)

// The browser keeps what is typed into a form until it learns that a post of it was accepted; see static/js/kept.js.
// A post that is answered by goTo has been, and so has one whose handler calls acceptInPlace.

const (
	// keptField is posted with a token that names the input.
	keptField   = "kept"
	acceptedKey = "accepted"
	// maxKeptToken keeps a made-up token from filling the session.
	maxKeptToken = 32
)

func (r request) keptToken() string {
	token := r.Request.PostForm.Get(keptField)
	return token[:min(len(token), maxKeptToken)]
}

// accept has the next page say that the posted input was accepted.
func (r request) accept() error {
	if r.keptToken() == "" {
		return nil
	}
	return r.sessions.Put(r.Context, acceptedKey, r.keptToken())
}

// acceptInPlace is accept for a post by htmx, after which the page stays.
func (r request) acceptInPlace() { r.Header("Maxsync-Accepted", "true") }

// errOutdatedForm ends a post from a form whose subject has been changed since the form was drawn.
var errOutdatedForm = errors.New("the form is outdated")

// reopenAt answers errOutdatedForm. The form is drawn afresh, and the browser lays the person's changes over it.
func (r request) reopenAt(address string) error {
	r.Request.PostForm.Del(keptField)
	message := i18n.New("Someone changed this while you had it open, so nothing has been saved yet. The form now has their changes and yours. Check it, and go on.")
	return r.flash(address, views.Flash{Tone: views.Warning, Message: message})
}

// checkVersion returns errOutdatedForm unless the posted form was drawn from this version.
func (r request) checkVersion(version string) error {
	if r.Request.PostForm.Has("version") && r.PostForm("version") != version {
		return errOutdatedForm
	}
	return nil
}

// versioned adds a version to the values of something that does not count its own.
func versioned(saved url.Values) url.Values {
	return overlay(saved, url.Values{"version": {versionOf(saved)}})
}

func versionOf(saved url.Values) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(saved.Encode())))
}
