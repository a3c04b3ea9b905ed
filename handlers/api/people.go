package api

import (
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/models"
)

type nameChange struct {
	Name string `json:"name"`
}

type passwordChange struct {
	Current  string `json:"current"`
	Password string `json:"password"`
}

type roleChange struct {
	Role models.Role `json:"role"`
}

type invitation struct {
	Role models.Role `json:"role"`
	Note string      `json:"note,omitempty"`
}

func init() {
	handle("GET /me", "getMe", "The token's person, with the token's role", func(c call, _ none) (models.Person, error) {
		person, _ := app.PersonOf(c)
		return person, nil
	})
	handle("PUT /me/name", "rename", "Change your name", func(c call, in nameChange) (none, error) {
		return none{}, c.People().Rename(c, in.Name)
	})
	handle("PUT /me/password", "changePassword", "Change your password, and end your sessions",
		func(c call, in passwordChange) (none, error) {
			_, err := c.People().ChangePassword(c, in.Current, in.Password)
			return none{}, err
		})
	handle("GET /people", "listPeople", "List people", func(c call, in app.Query) (app.Page[models.Person], error) {
		return c.People().List(c, in)
	})
	handle("PUT /people/:name/role", "setRole", "Change a person's role", func(c call, in roleChange) (none, error) {
		return none{}, c.People().SetRole(c, c.name, in.Role)
	})
	handle("POST /people/:name/sign-out", "signOutEverywhere", "End all of a person's sessions", func(c call, _ none) (none, error) {
		return none{}, c.People().SignOutEverywhere(c, c.name)
	})
	handle("POST /people/:name/reset", "resetPassword", "Make a one-time link that sets a person's password",
		func(c call, _ none) (access.NewLink, error) {
			return c.Links().Reset(c, c.name)
		})
	handle("DELETE /people/:name", "removePerson", "Remove a person, with their tokens", func(c call, _ none) (none, error) {
		return none{}, c.People().Remove(c, c.name)
	})

	handle("GET /invitations", "listInvitations", "List open invitations", func(c call, _ none) (List[models.Link], error) {
		return listOf(c.Links().Invitations(c))
	})
	handle("POST /invitations", "invite", "Make a one-time link with which someone joins",
		func(c call, in invitation) (access.NewLink, error) {
			return c.Links().Invite(c, in.Role, in.Note)
		})
	handle("DELETE /invitations/:id", "withdrawInvitation", "Withdraw an invitation", func(c call, _ none) (none, error) {
		return none{}, c.Links().Withdraw(c, c.id)
	})

	handle("GET /tokens", "listTokens", "List your tokens, or as an admin everyone's", func(c call, _ none) (List[models.Token], error) {
		return listOf(c.Tokens().List(c))
	})
	handle("POST /tokens", "createToken", "Make a token, whose secret is shown only now",
		func(c call, in access.TokenRequest) (access.NewToken, error) {
			return c.Tokens().Create(c, in)
		})
	handle("DELETE /tokens/:id", "revokeToken", "Revoke a token", func(c call, _ none) (none, error) {
		return none{}, c.Tokens().Revoke(c, c.id)
	})

	handle("GET /audit", "listAudit", "Read the audit log", func(c call, in app.AuditQuery) (app.Page[models.AuditEntry], error) {
		return c.Audit().List(c, in)
	})
}
