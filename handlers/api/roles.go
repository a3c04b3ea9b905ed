package api

import (
	"cmp"

	"github.com/maxsync/maxsync/models"
)

// bodyRoles has the lowest role, by operation id, of each route with a body for which that role is not editor. Package app
// decides who may do what. This table only keeps the server from parsing the body of a request that would be refused anyway.
var bodyRoles = map[string]models.Role{
	"rename": models.Viewer, "changePassword": models.Viewer, "createToken": models.Viewer,
	"addFavourite": models.Viewer,

	"createConnection": models.Admin, "updateConnection": models.Admin, "examineConnection": models.Admin, "testDraft": models.Admin,
	"getIntakeSecret": models.Admin,
	"createChannel":   models.Admin, "updateChannel": models.Admin, "testChannel": models.Admin,
	"invite": models.Admin, "setRole": models.Admin, "resetPassword": models.Admin, "signOutEverywhere": models.Admin,
}

// leastRole returns the lowest role whose request is parsed for a route.
func (r route) leastRole() models.Role {
	if !r.takesBody() {
		return models.Viewer
	}
	return cmp.Or(bodyRoles[r.id], models.Editor)
}
