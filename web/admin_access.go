package web

import (
	"context"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/models"
)

// SetupLink returns the one-time link that creates the first account, or "" if an account already exists.
func (s *Server) SetupLink(ctx context.Context) (string, error) {
	if exist, err := s.App.People().Exist(ctx); exist || err != nil {
		return "", err
	}
	link, err := s.App.Links().Setup(app.AsOperator(ctx))
	return s.URL + link.Path, err
}

// EnsureAdmin returns the person with a login, first making an admin with no password if there is none.
func (s *Server) EnsureAdmin(ctx context.Context, login, name string) (models.Person, error) {
	return s.App.People().Ensure(app.AsOperator(ctx), login, name, models.Admin)
}

// Token creates an API token with the same role as its person.
func (s *Server) Token(ctx context.Context, person models.Person, name string) (string, error) {
	token, err := s.App.Tokens().Create(app.WithPerson(ctx, person), access.TokenRequest{Name: name})
	return token.Secret, err
}

// SignInLink makes a one-time link that signs a person in.
func (s *Server) SignInLink(ctx context.Context, person models.Person) (string, error) {
	link, err := s.App.Links().SignIn(app.AsOperator(ctx), person.Login)
	return s.URL + link.Path, err
}
