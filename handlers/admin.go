package handlers

import (
	"cmp"
	"net/url"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

const peopleURL = "/admin/people"

func (r request) peoplePage() error { return r.showPeople(nil) }

func (r request) showPeople(problem error) error {
	people, peopleErr := r.app.People().List(r.ctx(), r.listQuery())
	invitations, invitationsErr := r.app.Links().Invitations(r.ctx())
	if err := cmp.Or(peopleErr, invitationsErr); err != nil {
		return err
	}
	form := r.formOf(url.Values{"role": {string(models.Viewer)}}, nil)
	if problem != nil {
		form = r.form(problem)
	}
	return r.renderAfter(problem, views.PeoplePage(views.Team{People: people, Invitations: invitations, Form: form}))
}

// linkMade redirects to address, and shows a new one-time link there once. The link uses the origin of the admin's request, which
// is known to work even without --public-url. The middleware has already checked that origin, as it does for every POST.
func (r request) linkMade(address string, made access.NewLink) error {
	console, err := r.app.ConsoleURL(r.ctx())
	if err != nil {
		return err
	}
	if origin, err := url.Parse(r.GetHeader("Origin")); err == nil && origin.Host != "" {
		console = origin.Scheme + "://" + origin.Host
	}
	return r.flash(address, views.Flash{
		Tone: views.Good, Message: i18n.New("Copy the link now, and send it to that person alone. It works once, and will not be shown again."),
		Secret: console + made.Path, SecretName: views.T(r.ctx(), "Link"),
	})
}

func (r request) invite() error {
	made, err := r.app.Links().Invite(r.ctx(), models.Role(r.PostForm("role")), r.PostForm("note"))
	if err != nil {
		return r.showPeople(err)
	}
	return r.linkMade(peopleURL, made)
}

func (r request) withdrawInvitation() error {
	if err := r.app.Links().Withdraw(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.done(peopleURL, "The invitation has been withdrawn.")
}

func (r request) personPage() error {
	person, err := r.app.People().Get(r.ctx(), r.Param("name"))
	if err != nil {
		return err
	}
	return r.render(views.PersonPage(person, r.formOf(versioned(roleValues(person)), nil)))
}

func roleValues(person models.Person) url.Values { return url.Values{"role": {string(person.Role)}} }

func (r request) resetPassword() error {
	made, err := r.app.Links().Reset(r.ctx(), r.Param("name"))
	if err != nil {
		return err
	}
	return r.linkMade(r.Request.URL.RequestURI(), made)
}

func (r request) setRole() error {
	person, err := r.app.People().Get(r.ctx(), r.Param("name"))
	if err != nil {
		return err
	}
	if err := r.checkVersion(versionOf(roleValues(person))); err != nil {
		return err
	}
	role := models.Role(r.PostForm("role"))
	if err := r.app.People().SetRole(r.ctx(), r.Param("name"), role); err != nil {
		return err
	}
	next := peopleURL
	if self, _ := app.PersonOf(r.ctx()); self.Login == r.Param("name") && role != models.Admin {
		next = "/"
	}
	return r.done(next, "The role of %s has been saved.", r.Param("name"))
}

func (r request) signOutPerson() error {
	if err := r.app.People().SignOutEverywhere(r.ctx(), r.Param("name")); err != nil {
		return err
	}
	return r.done(peopleURL, "%s has been signed out everywhere.", r.Param("name"))
}

func (r request) removePerson() error {
	if err := r.app.People().Remove(r.ctx(), r.Param("name")); err != nil {
		return err
	}
	return r.done(peopleURL, "%s has been deleted.", r.Param("name"))
}

func (r request) allTokensPage() error {
	tokens, err := r.app.Tokens().List(r.ctx())
	if err != nil {
		return err
	}
	return r.render(views.AllTokensPage(tokens))
}

func (r request) workersPage() error {
	workers, err := r.app.Workers(r.ctx())
	if err != nil {
		return err
	}
	return r.render(views.WorkersPage(workers))
}

func (r request) auditPage() error {
	entries, err := r.app.Audit().List(r.ctx(), app.AuditQuery{Query: r.listQuery(), Actor: r.Query("actor")})
	if err != nil {
		return err
	}
	return r.render(views.AuditPage(entries))
}
