package handlers

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/views"
)

func (r request) accountPage() error {
	return r.render(views.AccountPage(r.nameForm(), r.formOf(nil, nil)))
}

func (r request) nameForm() *views.Form {
	person, _ := app.PersonOf(r.ctx())
	return r.formOf(url.Values{"name": {person.Name}}, nil)
}

func (r request) rename() error {
	if err := r.app.People().Rename(r.ctx(), r.PostForm("name")); err != nil {
		return r.renderAfter(err, views.AccountPage(r.form(err), r.formOf(nil, nil)))
	}
	return r.done("/account", "Your name has been changed.")
}

func (r request) changePassword() error {
	person, err := r.app.People().ChangePassword(r.ctx(), r.PostForm("current"), r.PostForm("password"))
	if err != nil {
		return r.renderAfter(err, views.AccountPage(r.nameForm(), r.form(err)))
	}
	if err := r.sessions.SignIn(r.Context, person); err != nil {
		return err
	}
	return r.done("/account", "Your password has been changed.")
}

func (r request) signOutEverywhere() error {
	person, _ := app.PersonOf(r.ctx())
	if err := r.app.People().SignOutEverywhere(r.ctx(), person.Login); err != nil {
		return err
	}
	return r.signOut()
}

func (r request) tokensPage() error { return r.showTokens(nil, nil) }

func (r request) showTokens(values url.Values, problem error) error {
	tokens, err := r.app.Tokens().Own(r.ctx())
	if err != nil {
		return err
	}
	if values == nil {
		person, _ := app.PersonOf(r.ctx())
		values = encodeForm(access.TokenRequest{Role: person.Role})
	}
	return r.renderAfter(problem, views.TokensPage(tokens, r.formOf(values, problem)))
}

func (r request) createToken() error {
	var wanted access.TokenRequest
	if err := decodeForm(r.Request.PostForm, &wanted); err != nil {
		return r.showTokens(r.Request.PostForm, err)
	}
	token, err := r.app.Tokens().Create(r.ctx(), wanted)
	if err != nil {
		return r.showTokens(r.Request.PostForm, err)
	}
	return r.flash("/account/tokens", views.Flash{
		Tone: views.Good, Message: i18n.New("Copy the token now. It will not be shown again."),
		Secret: token.Secret, SecretName: "MAXSYNC_TOKEN",
	})
}

func (r request) revokeToken() error {
	if err := r.app.Tokens().Revoke(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.done(cmp.Or(strings.TrimSuffix(r.back(), "/"), "/account/tokens"), "The token has been revoked.")
}
