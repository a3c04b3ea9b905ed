package handlers

import (
	"net/http"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/session"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

func (r request) signInPage() error {
	if _, signedIn := app.PersonOf(r.ctx()); signedIn {
		return r.goTo(local(r.Query("next")))
	}
	peopleExist, err := r.app.People().Exist(r.ctx())
	if err != nil {
		return err
	}
	return r.render(views.SignInPage(r.formOf(r.Request.Form, nil), peopleExist))
}

func (r request) signIn() error {
	person, err := r.app.People().SignIn(r.ctx(), r.PostForm("login"), r.PostForm("password"))
	if err != nil {
		return r.renderAfter(err, views.SignInPage(r.form(err), true))
	}
	return r.enter(person, local(r.PostForm("next")))
}

func (r request) enter(person models.Person, address string) error {
	if err := r.sessions.SignIn(r.Context, person); err != nil {
		return err
	}
	return r.goTo(address)
}

func (r request) signOut() error {
	if err := r.sessions.SignOut(r.Context); err != nil {
		return err
	}
	return r.goTo("/sign-in")
}

func (r request) linkPage() error { return r.showLink(nil) }

func (r request) showLink(problem error) error {
	link, err := r.app.Links().Find(r.ctx(), r.Param("secret"))
	if err != nil {
		return err
	}
	return r.renderAfter(problem, views.LinkPage(link, r.form(problem)))
}

func (r request) useLink() error {
	account := access.Account{Login: r.PostForm("login"), Name: r.PostForm("name"), Password: r.PostForm("password")}
	person, err := r.app.Links().Use(r.ctx(), r.Param("secret"), account)
	if err != nil {
		return r.showLink(err)
	}
	return r.enter(person, "/")
}

func (r request) chooseLanguage() error {
	const year = 365 * 24 * 60 * 60
	http.SetCookie(r.Writer, &http.Cookie{
		Name: session.LangCookie, Value: string(i18n.Match(r.PostForm("lang"))),
		Path: "/", MaxAge: year, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
	return r.goTo(local(r.PostForm("next")))
}

func (r request) notFound() error {
	return fault.New(fault.NotFound, "There is no page at this address.")
}
