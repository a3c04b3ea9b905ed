package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// How long a token lasts.
const (
	DefaultTokenDays = 90
	MaxTokenDays     = 3650
)

const (
	tokenPrefix = "mxs_"
	// useResolution spares most requests a write.
	useResolution = 10 * time.Minute
)

// Tokens is the API's tokens.
type Tokens struct{ app *app.App }

// NewTokens returns the Tokens service of an install.
func NewTokens(a *app.App) Tokens { return Tokens{a} }

// TokenRequest asks for a token.
type TokenRequest struct {
	Name string `json:"name"`
	// Role defaults to the person's own, and cannot exceed it.
	Role models.Role `json:"role,omitempty"`
	// Days defaults to 90. A token that is made with another ends no later than that one.
	Days *int `json:"days,omitempty"`
}

// NewToken is a token that has just been made. Its Secret cannot be had again.
type NewToken struct {
	models.Token
	Secret string `json:"secret"`
}

// Create makes a token for whoever is asking.
func (s Tokens) Create(ctx context.Context, request TokenRequest) (NewToken, error) {
	person, days := app.Actor(ctx), *cmp.Or(request.Days, new(DefaultTokenDays))
	made := NewToken{Secret: tokenPrefix + rand.Text()}
	made.Token = models.Token{
		Hash: app.HashOf(made.Secret), Name: strings.TrimSpace(request.Name), Role: cmp.Or(request.Role, person.Role),
		PersonID: person.ID, ExpiresAt: s.app.Now().AddDate(0, 0, days),
	}
	outlasts := !person.TokenExpiresAt.IsZero() && made.ExpiresAt.After(person.TokenExpiresAt)
	if outlasts && request.Days == nil {
		made.ExpiresAt, outlasts = person.TokenExpiresAt, false
	}
	err := s.app.Change(ctx, made.Role, func(tx *gorm.DB) error {
		var problems fault.Fields
		app.ValidateLabel(&problems, "name", made.Name)
		problems.Include("", checkRole(made.Role))
		if days < 1 || days > MaxTokenDays {
			problems.Add("days", "Give a number from %d to %d.", 1, MaxTokenDays)
		} else if outlasts {
			problems.Add("days", "This token ends on %s, and cannot make one that outlasts it. Ask for fewer days, or use your account page.",
				person.TokenExpiresAt.Format(time.DateOnly))
		}
		if err := problems.Err(); err != nil {
			return err
		}
		if err := tx.Create(&made.Token).Error; err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaToken, made.Name, "Made a token with the role %s.", roleWord(made.Role))
	})
	return made, err
}

// List returns the tokens of whoever is asking, or for an admin everyone's, each with its Person.
func (s Tokens) List(ctx context.Context) (tokens []models.Token, err error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	err = visibleTokens(ctx, s.app.DB.Read(ctx)).Order("id DESC").Find(&tokens).Error
	return tokens, err
}

// Own returns the tokens of whoever is asking, even if that is an admin.
func (s Tokens) Own(ctx context.Context) (tokens []models.Token, err error) {
	if err = app.Require(ctx, models.Viewer); err == nil {
		err = visibleTokens(ctx, s.app.DB.Read(ctx)).Where("person_id = ?", app.Actor(ctx).ID).Order("id DESC").Find(&tokens).Error
	}
	return tokens, err
}

// Revoke ends one of the tokens that List shows.
func (s Tokens) Revoke(ctx context.Context, id int64) error {
	return s.app.Change(ctx, models.Viewer, func(tx *gorm.DB) error {
		token, err := models.Take[models.Token](visibleTokens(ctx, tx).Where("id = ?", id), "This token does not exist, or has been revoked.")
		if err != nil {
			return err
		}
		if !mayRevoke(app.Actor(ctx), token) {
			return fault.New(fault.Forbidden, "A token cannot revoke one that has a higher role or lasts longer.").WithFix("Revoke it on your account page.")
		}
		if err := tx.Delete(&token).Error; err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaToken, token.Name, "Revoked a token of %s.", token.Person.Login)
	})
}

// mayRevoke keeps a lesser token from ending a greater one. An admin's could remove the whole person anyway.
func mayRevoke(person models.Person, token models.Token) bool {
	if person.TokenExpiresAt.IsZero() || person.Role == models.Admin {
		return true
	}
	return person.Role.Allows(roleOf(token)) && !token.ExpiresAt.After(person.TokenExpiresAt)
}

// roleOf returns the lesser of a token's role and its person's.
func roleOf(token models.Token) models.Role {
	if token.Person.Role.Allows(token.Role) {
		return token.Role
	}
	return token.Person.Role
}

func visibleTokens(ctx context.Context, tx *gorm.DB) *gorm.DB {
	if app.Can(ctx, models.Admin) {
		return tx.Preload("Person")
	}
	person := app.Actor(ctx)
	return tx.Preload("Person").Where("person_id = ?", person.ID)
}

// Authenticate returns a token's person, with no more of a role than the token has. A stranger may ask.
func (s Tokens) Authenticate(ctx context.Context, secret string) (models.Person, error) {
	var token models.Token
	now := s.app.Now()
	if err := s.app.DB.Read(ctx).Preload("Person").Where("hash = ? AND expires_at > ?", app.HashOf(secret), now).Find(&token).Error; err != nil {
		return models.Person{}, err
	}
	if token.Person == nil {
		return models.Person{}, app.ErrStranger()
	}
	if token.UsedAt == nil || now.Sub(*token.UsedAt) > useResolution {
		// Reading must go on working when the disk is full, so a failure here is no reason to refuse.
		s.app.DB.Write(ctx).Model(&models.Token{}).Where("id = ?", token.ID).Update("used_at", now)
	}
	person := *token.Person
	person.Role, person.TokenExpiresAt = roleOf(token), token.ExpiresAt
	return person, nil
}
