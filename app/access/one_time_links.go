package access

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// LinkPath is the URL path of a one-time link, without the secret that follows it.
const LinkPath = "/link/"

const (
	invitationLifetime = 7 * 24 * time.Hour
	linkLifetime       = 24 * time.Hour
)

// Links manages the one-time links with which people create an account, reset a password or sign in.
type Links struct{ app *app.App }

// NewLinks returns the Links service of an install.
func NewLinks(a *app.App) Links { return Links{a} }

// NewLink is a link that has just been created. Only a hash of its secret is stored, so Path cannot be shown again.
type NewLink struct {
	models.Link
	Path string `json:"path"`
}

// Setup makes the link for the first account.
func (s Links) Setup(ctx context.Context) (made NewLink, err error) {
	err = s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		made, err = s.add(tx, models.Link{Kind: models.SetupLink, Role: models.Admin}, linkLifetime)
		return err
	})
	return made, err
}

// Invite makes a link with which one person can join. The note says whom it is for.
func (s Links) Invite(ctx context.Context, role models.Role, note string) (made NewLink, err error) {
	err = s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		var problems fault.Fields
		problems.Include("", checkRole(role))
		note = strings.TrimSpace(note)
		if note != "" {
			app.ValidateLabel(&problems, "note", note)
		}
		if err := problems.Err(); err != nil {
			return err
		}
		made, err = s.add(tx, models.Link{Kind: models.InvitationLink, Role: role, Note: note}, invitationLifetime)
		if err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, note, "Made an invitation with the role %s.", roleWord(role))
	})
	return made, err
}

// Reset makes a link with which a person sets a new password.
func (s Links) Reset(ctx context.Context, login string) (NewLink, error) {
	return s.forPerson(ctx, models.ResetLink, login)
}

// SignIn makes a link that signs a person in.
func (s Links) SignIn(ctx context.Context, login string) (NewLink, error) {
	return s.forPerson(ctx, models.SignInLink, login)
}

func (s Links) forPerson(ctx context.Context, kind models.LinkKind, login string) (made NewLink, err error) {
	err = s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		person, err := personByLogin(tx, login)
		if err != nil {
			return err
		}
		if made, err = s.add(tx, models.Link{Kind: kind, PersonID: &person.ID}, linkLifetime); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, person.Login, "Made a one-time link into the account.")
	})
	return made, err
}

func (s Links) add(tx *gorm.DB, link models.Link, lifetime time.Duration) (NewLink, error) {
	if err := tx.Delete(&models.Link{}, "expires_at < ?", s.app.Now()).Error; err != nil {
		return NewLink{}, err
	}
	secret := rand.Text()
	link.Hash, link.ExpiresAt = app.HashOf(secret), s.app.Now().Add(lifetime)
	if maker := app.Actor(tx.Statement.Context); maker.ID != 0 {
		link.MakerID = &maker.ID
	}
	err := tx.Create(&link).Error
	return NewLink{Link: link, Path: LinkPath + secret}, err
}

// Invitations lists the invitations that have not been used, withdrawn or expired.
func (s Links) Invitations(ctx context.Context) (links []models.Link, err error) {
	if err := app.Require(ctx, models.Admin); err != nil {
		return nil, err
	}
	err = s.app.DB.Read(ctx).Where("kind = ? AND expires_at > ?", models.InvitationLink, s.app.Now()).Order("id DESC").Find(&links).Error
	return links, err
}

// Withdraw deletes an invitation, so that its link no longer works.
func (s Links) Withdraw(ctx context.Context, id int64) error {
	return s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		query := tx.Where("id = ? AND kind = ?", id, models.InvitationLink)
		link, err := models.Take[models.Link](query, "This invitation has been used or withdrawn.")
		if err != nil {
			return err
		}
		if err := tx.Delete(&link).Error; err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, link.Note, "Withdrew an invitation.")
	})
}

// Find returns the link with a secret, with its Person loaded, and leaves the link usable. It needs no sign-in.
func (s Links) Find(ctx context.Context, secret string) (models.Link, error) {
	return s.find(s.app.DB.Read(ctx), secret)
}

func (s Links) find(tx *gorm.DB, secret string) (models.Link, error) {
	query := tx.Preload("Person").Where("hash = ? AND expires_at > ?", app.HashOf(secret), s.app.Now()).
		Where("kind <> ? OR NOT EXISTS (SELECT 1 FROM people)", models.SetupLink)
	return models.Take[models.Link](query, "This link has been used, or has expired. Ask an admin for a new one.")
}

// Use consumes a link, and returns the person to sign in. A setup link or invitation needs all of account, a reset link needs
// only the password, and a sign-in link needs nothing. It needs no session.
func (s Links) Use(ctx context.Context, secret string, account Account) (person models.Person, err error) {
	link, err := s.Find(ctx, secret)
	if err != nil {
		return person, err
	}
	var hash []byte
	if link.Kind != models.SignInLink {
		if hash, err = hashPassword(account.Password); err != nil {
			return person, err
		}
	}
	err = s.app.DB.Tx(ctx, func(tx *gorm.DB) error {
		if link, err = s.find(tx, secret); err != nil {
			return err
		}
		if person, err = s.admit(tx, link, account, hash); err != nil {
			return err
		}
		if err := tx.Delete(&link).Error; err != nil {
			return err
		}
		return NewPeople(s.app).noteSignIn(as(tx, person), person)
	})
	return person, err
}

func (s Links) admit(tx *gorm.DB, link models.Link, account Account, hash []byte) (models.Person, error) {
	switch link.Kind {
	case models.SignInLink:
		return *link.Person, nil
	case models.ResetLink:
		err := NewPeople(s.app).setPassword(as(tx, *link.Person), link.Person, hash)
		return *link.Person, err
	}
	person := models.Person{Login: account.Login, Name: account.Name, Role: link.Role, PasswordHash: hash}
	if err := addPerson(tx, &person); err != nil {
		return person, err
	}
	return person, s.app.Record(as(tx, person), app.AreaPerson, person.Login,
		"Created the account, with the role %s.", roleWord(person.Role))
}

// as returns tx with person as the caller, so that audit entries name a person who was identified only during this request.
func as(tx *gorm.DB, person models.Person) *gorm.DB {
	return tx.WithContext(app.WithPerson(tx.Statement.Context, person))
}
