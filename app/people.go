package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// People is accounts, roles and the ways to sign in.
type People struct{ app *App }

// People returns the people of the install.
func (a *App) People() People { return People{a} }

// Account is what a new person says of themselves.
type Account struct {
	Login string `json:"login"`
	// Name defaults to Login.
	Name     string `json:"name"`
	Password string `json:"password"`
}

const maxLabelLength = 100

var peopleListing = listing{
	search: []string{"login", "name"},
	sorts:  map[string]string{"login": "login", "name": "lower(name)", "role": "role", "signed_in": "signed_in_at"},
	order:  "login",
}

// List returns people. They sort by "login", "name", "role" or "signed_in".
func (s People) List(ctx context.Context, q Query) (Page[models.Person], error) {
	if err := allow(ctx, models.Admin); err != nil {
		return Page[models.Person]{}, err
	}
	return list[models.Person](s.app.db.Read(ctx), peopleListing, q)
}

// Get returns one person.
func (s People) Get(ctx context.Context, login string) (models.Person, error) {
	if err := allow(ctx, models.Admin); err != nil {
		return models.Person{}, err
	}
	return personByLogin(s.app.db.Read(ctx), login)
}

// Exist reports whether the first account has been made. A stranger may ask.
func (s People) Exist(ctx context.Context) (bool, error) { return anyPeople(s.app.db.Read(ctx)) }

func anyPeople(tx *gorm.DB) (bool, error) {
	var count int64
	err := tx.Model(&models.Person{}).Count(&count).Error
	return count > 0, err
}

// Ensure returns the person with a login, first making one with the role and no password if there is none.
func (s People) Ensure(ctx context.Context, login, name string, role models.Role) (person models.Person, err error) {
	err = s.app.change(ctx, models.Admin, func(tx *gorm.DB) error {
		if person, err = personByLogin(tx, login); !fault.Is(err, fault.NotFound) {
			return err
		}
		person = models.Person{Login: login, Name: name, Role: role}
		if err := addPerson(tx, &person); err != nil {
			return err
		}
		return s.app.record(tx, AreaPerson, person.Login, "Created the account, with the role %s.", roleWord(role))
	})
	return person, err
}

func addPerson(tx *gorm.DB, person *models.Person) error {
	person.Login = normalLogin(person.Login)
	person.Name = cmp.Or(strings.TrimSpace(person.Name), person.Login)
	var problems fault.Fields
	if err := spec.CheckLogin(person.Login); err != nil {
		problems.Include("login", err)
	} else if _, err := personByLogin(tx, person.Login); err == nil {
		problems.Add("login", "Someone already has this user name.")
	}
	checkLabel(&problems, "name", person.Name)
	problems.Include("", checkRole(person.Role))
	if err := problems.Err(); err != nil {
		return err
	}
	return tx.Create(person).Error
}

// Rename changes the name by which whoever is asking is shown.
func (s People) Rename(ctx context.Context, name string) error {
	return s.app.change(ctx, models.Viewer, func(tx *gorm.DB) error {
		var problems fault.Fields
		name = strings.TrimSpace(name)
		if checkLabel(&problems, "name", name); len(problems) > 0 {
			return problems.Err()
		}
		if err := tx.Model(&models.Person{}).Where("id = ?", actor(ctx).ID).Update("name", name).Error; err != nil {
			return err
		}
		return s.app.record(tx, AreaPerson, actor(ctx).Login, "Changed the name to %s.", name)
	})
}

// SetRole changes a person's role. It takes effect on their next request, and on their tokens too.
func (s People) SetRole(ctx context.Context, login string, role models.Role) error {
	return s.app.change(ctx, models.Admin, func(tx *gorm.DB) error {
		if err := checkRole(role); err != nil {
			return err
		}
		person, err := personByLogin(tx, login)
		if err != nil || person.Role == role {
			return err
		}
		if err := stepDown(tx, person); err != nil {
			return err
		}
		if err := tx.Model(&person).Update("role", role).Error; err != nil {
			return err
		}
		return s.app.record(tx, AreaPerson, person.Login, "Changed the role to %s.", roleWord(role))
	})
}

// Remove deletes a person, with their sessions, tokens, links and queries. Their jobs stay.
func (s People) Remove(ctx context.Context, login string) error {
	return s.app.change(ctx, models.Admin, func(tx *gorm.DB) error {
		person, err := personByLogin(tx, login)
		if err != nil {
			return err
		}
		if err := stepDown(tx, person); err != nil {
			return err
		}
		// Queries and waiting files go by login, which someone else may take next.
		err = errors.Join(
			tx.Delete(&models.Query{}, "login = ?", person.Login).Error,
			tx.Model(&models.Upload{}).Where("person = ?", person.Login).UpdateColumn("person", "").Error,
			tx.Delete(&person).Error)
		if err != nil {
			return err
		}
		return s.app.record(tx, AreaPerson, person.Login, "Removed the account.")
	})
}

// stepDown readies a person to stop being an admin. The links that they made would let them back in, so those go.
func stepDown(tx *gorm.DB, person models.Person) error {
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

func normalLogin(login string) string {
	return strings.ToLower(strings.TrimSpace(models.Storable(login)))
}

func personByLogin(tx *gorm.DB, login string) (models.Person, error) {
	return models.Take[models.Person](tx.Where("login = ?", normalLogin(login)), "Nobody has the user name %s.", login)
}

func checkRole(role models.Role) error {
	if !slices.Contains(models.Roles, role) {
		return fault.At("role", "Choose one of: %s.", "viewer, editor, admin")
	}
	return nil
}

func checkLabel(problems *fault.Fields, path, label string) {
	switch {
	case label == "":
		problems.Add(path, "This is required.")
	case utf8.RuneCountInString(label) > maxLabelLength || label != models.Storable(label):
		problems.Add(path, "Use up to %d characters of plain text.", maxLabelLength)
	}
}
