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

// The default and the longest lifetime of an API token.
const (
	DefaultTokenDays = 90
	MaxTokenDays     = 3650
)

const (
	tokenPrefix = "mxs_"
	// useResolution is how often a token's last use is stored, so that most API requests need no database write.
	useResolution = 10 * time.Minute
)

// Tokens manages API tokens.
type Tokens struct{ app *app.App }

// NewTokens returns the Tokens service of an install.
func NewTokens(a *app.App) Tokens { return Tokens{a} }

// TokenRequest asks for a token.
type TokenRequest struct {
	Name string `json:"name"`
	// Role defaults to the caller's role, and cannot be higher than that role.
	Role models.Role `json:"role,omitempty"`
	// Days is the token's lifetime, and defaults to 90. A token that is created with another token cannot outlast that token.
	Days *int `json:"days,omitempty"`
}

// NewToken is a token that has just been created. Only a hash of Secret is stored, so it cannot be shown again.
type NewToken struct {
	models.Token
	Secret string `json:"secret"`
}

// Create makes a token for the caller.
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

// List returns the tokens of the caller, or for an admin everyone's, each with its Person.
func (s Tokens) List(ctx context.Context) (tokens []models.Token, err error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	err = visibleTokens(ctx, s.app.DB.Read(ctx)).Order("id DESC").Find(&tokens).Error
	return tokens, err
}

// Own returns the tokens of the caller, even if that is an admin.
func (s Tokens) Own(ctx context.Context) (tokens []models.Token, err error) {
	if err = app.Require(ctx, models.Viewer); err == nil {
		err = visibleTokens(ctx, s.app.DB.Read(ctx)).Where("person_id = ?", app.Actor(ctx).ID).Order("id DESC").Find(&tokens).Error
	}
	return tokens, err
}

// Revoke ends one of the tokens that List shows.
func (s Tokens) Revoke(ctx context.Context, id int64) error {
	return s.app.Change(ctx, models.Viewer, func(tx *gorm.DB) error {
		query := visibleTokens(ctx, tx).Where("id = ?", id)
		token, err := models.Take[models.Token](query, "This token does not exist, or has been revoked.")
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

// mayRevoke reports whether a caller may revoke a token. A caller who uses a token cannot revoke one with a higher role or a
// later expiry. An admin always can, because an admin could remove the whole account.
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

// Authenticate returns the person who owns a token, with the lower of the owner's role and the token's role. It needs no sign-in.
func (s Tokens) Authenticate(ctx context.Context, secret string) (models.Person, error) {
	var token models.Token
	now := s.app.Now()
	query := s.app.DB.Read(ctx).Preload("Person").Where("hash = ? AND expires_at > ?", app.HashOf(secret), now)
	if err := query.Find(&token).Error; err != nil {
		return models.Person{}, err
	}
	if token.Person == nil {
		return models.Person{}, app.ErrNotSignedIn()
	}
	if token.UsedAt == nil || now.Sub(*token.UsedAt) > useResolution {
		// The error is ignored, so that the API can still be read when the disk is full.
		s.app.DB.Write(ctx).Model(&models.Token{}).Where("id = ?", token.ID).Update("used_at", now)
	}
	person := *token.Person
	person.Role, person.TokenExpiresAt = roleOf(token), token.ExpiresAt
	return person, nil
}
