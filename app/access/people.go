// Package access manages who may use an install: accounts, roles, passwords, one-time links and API tokens.
package access

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// People manages accounts, roles and passwords.
type People struct{ app *app.App }

// NewPeople returns the People service of an install.
func NewPeople(a *app.App) People { return People{a} }

// Account is what a person enters to create an account.
type Account struct {
	Login string `json:"login"`
	// Name defaults to Login.
	Name     string `json:"name"`
	Password string `json:"password"`
}

var peopleListing = app.Listing{
	Search: []string{"login", "name"},
	Sorts:  map[string]string{"login": "login", "name": "lower(name)", "role": "role", "signed_in": "signed_in_at"},
	Order:  "login",
}

// List returns people. They sort by "login", "name", "role" or "signed_in".
func (s People) List(ctx context.Context, q app.Query) (app.Page[models.Person], error) {
	if err := app.Require(ctx, models.Admin); err != nil {
		return app.Page[models.Person]{}, err
	}
	return app.FindPage[models.Person](s.app.DB.Read(ctx), peopleListing, q)
}

// Get returns one person.
func (s People) Get(ctx context.Context, login string) (models.Person, error) {
	if err := app.Require(ctx, models.Admin); err != nil {
		return models.Person{}, err
	}
	return personByLogin(s.app.DB.Read(ctx), login)
}

// Exist reports whether any account exists yet. It needs no sign-in.
func (s People) Exist(ctx context.Context) (bool, error) { return anyPeople(s.app.DB.Read(ctx)) }

func anyPeople(tx *gorm.DB) (bool, error) {
	var count int64
	err := tx.Model(&models.Person{}).Count(&count).Error
	return count > 0, err
}

// Ensure returns the person with a login. If there is none, it creates an account with the role and no password.
func (s People) Ensure(ctx context.Context, login, name string, role models.Role) (person models.Person, err error) {
	err = s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		if person, err = personByLogin(tx, login); !fault.Is(err, fault.NotFound) {
			return err
		}
		person = models.Person{Login: login, Name: name, Role: role}
		if err := addPerson(tx, &person); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, person.Login, "Created the account, with the role %s.", roleWord(role))
	})
	return person, err
}

func addPerson(tx *gorm.DB, person *models.Person) error {
	person.Login = app.NormalLogin(person.Login)
	person.Name = cmp.Or(strings.TrimSpace(person.Name), person.Login)
	var problems fault.Fields
	if err := spec.CheckLogin(person.Login); err != nil {
		problems.Include("login", err)
	} else if _, err := personByLogin(tx, person.Login); err == nil {
		problems.Add("login", "Someone already has this user name.")
	}
	app.ValidateLabel(&problems, "name", person.Name)
	problems.Include("", checkRole(person.Role))
	if err := problems.Err(); err != nil {
		return err
	}
	return tx.Create(person).Error
}

// Rename changes the caller's display name.
func (s People) Rename(ctx context.Context, name string) error {
	return s.app.Change(ctx, models.Viewer, func(tx *gorm.DB) error {
		var problems fault.Fields
		name = strings.TrimSpace(name)
		app.ValidateLabel(&problems, "name", name)
		if len(problems) > 0 {
			return problems.Err()
		}
		if err := tx.Model(&models.Person{}).Where("id = ?", app.Actor(ctx).ID).Update("name", name).Error; err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, app.Actor(ctx).Login, "Changed the name to %s.", name)
	})
}

// SetRole changes a person's role. It takes effect on their next request, and on their tokens too.
func (s People) SetRole(ctx context.Context, login string, role models.Role) error {
	return s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		if err := checkRole(role); err != nil {
			return err
		}
		person, err := personByLogin(tx, login)
		if err != nil || person.Role == role {
			return err
		}
		if err := revokeAdmin(tx, person); err != nil {
			return err
		}
		if err := tx.Model(&person).Update("role", role).Error; err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, person.Login, "Changed the role to %s.", roleWord(role))
	})
}

// Remove deletes a person, with their sessions, tokens, links and queries. Their jobs stay.
func (s People) Remove(ctx context.Context, login string) error {
	return s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		person, err := personByLogin(tx, login)
		if err != nil {
			return err
		}
		if err := revokeAdmin(tx, person); err != nil {
			return err
		}
		// Queries and waiting uploads are linked to a login, which another person may take later.
		err = errors.Join(
			tx.Delete(&models.Query{}, "login = ?", person.Login).Error,
			tx.Model(&models.Upload{}).Where("person = ?", person.Login).UpdateColumn("person", "").Error,
			tx.Delete(&person).Error)
		if err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, person.Login, "Removed the account.")
	})
}

// revokeAdmin prepares for an admin to lose that role. It refuses for the last admin. It deletes the one-time links that the admin
// made, because those could be used to regain the role.
func revokeAdmin(tx *gorm.DB, person models.Person) error {
	if person.Role != models.Admin {
		return nil
	}
	var admins int64
	if err := tx.Model(&models.Person{}).Where("role = ?", models.Admin).Count(&admins).Error; err != nil {
		return err
	}
	if admins == 1 {
		return fault.New(fault.Conflict, "%s is the last admin.", person.Login).WithFix("Make someone else an admin first.")
	}
	return tx.Delete(&models.Link{}, "maker_id = ?", person.ID).Error
}

func personByLogin(tx *gorm.DB, login string) (models.Person, error) {
	return models.Take[models.Person](tx.Where("login = ?", app.NormalLogin(login)), "Nobody has the user name %s.", login)
}

func checkRole(role models.Role) error {
	if !slices.Contains(models.Roles, role) {
		return fault.At("role", "Choose one of: %s.", "viewer, editor, admin")
	}
	return nil
}

var roleWords = map[models.Role]i18n.Format{models.Viewer: "viewer", models.Editor: "editor", models.Admin: "admin"}

// roleWord returns a role's name for an audit entry, in a form that is translated for each reader.
func roleWord(role models.Role) i18n.Text { return i18n.New(roleWords[role]) }
