package api

import (
	"cmp"

	"github.com/maxsync/maxsync/models"
)

// bodyRoles has, by operation, the routes whose body may be sent with another role than an editor's. Package app decides
// who may do what. This only keeps the server from parsing a body for someone who would be refused anyway.
var bodyRoles = map[string]models.Role{
	"rename": models.Viewer, "changePassword": models.Viewer, "createToken": models.Viewer,
	"addFavourite": models.Viewer,

	"createConnection": models.Admin, "updateConnection": models.Admin, "examineConnection": models.Admin, "testDraft": models.Admin,
	"getIntakeSecret": models.Admin,
	"createChannel":   models.Admin, "updateChannel": models.Admin, "testChannel": models.Admin,
	"invite": models.Admin, "setRole": models.Admin, "resetPassword": models.Admin, "signOutEverywhere": models.Admin,
}

// leastRole returns the weakest role for which a route's input is read.
func (r route) leastRole() models.Role {
	if !r.takesBody() {
		return models.Viewer
	}
	return cmp.Or(bodyRoles[r.id], models.Editor)
}
