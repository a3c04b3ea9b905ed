package handlers

import (
	"net/http"
	"slices"

	"github.com/gin-gonic/gin"

	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/handlers/session"
	"github.com/maxsync/maxsync/manual"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/static"
)

type route struct {
	method, path string
	// role is the lowest role that may use the route.
	role   models.Role
	handle func(request) error
}

const (
	get, post = http.MethodGet, http.MethodPost

	anyone models.Role = ""
	viewer             = models.Viewer
	editor             = models.Editor
	admin              = models.Admin
)

// routes lists every page and action of the console.
var routes = []route{
	{get, "/sign-in", anyone, request.signInPage},
	{post, "/sign-in", anyone, request.signIn},
	{post, "/sign-out", anyone, request.signOut},
	{post, "/language", anyone, request.chooseLanguage},
	{get, access.LinkPath + ":secret", anyone, request.linkPage},
	{post, access.LinkPath + ":secret", anyone, request.useLink},
	{get, manual.Path, anyone, request.manualContents},
	{get, manual.Path + "/:page", anyone, request.manualPage},
	{get, manual.Path + "/images/:file", anyone, request.manualImage},

	{get, "/", viewer, request.homePage},
	{get, "/overview/:key", viewer, request.groupPage},
	{post, "/overview/:key/run", editor, request.runGroup},
	{get, "/grid", viewer, request.gridPage},

	{get, "/admin/people", admin, request.peoplePage},
	{post, "/admin/people", admin, request.invite},
	{post, "/admin/invitations/:id/withdraw", admin, request.withdrawInvitation},
	{get, "/admin/people/:name", admin, request.personPage},
	{post, "/admin/people/:name", admin, request.resetPassword},
	{post, "/admin/people/:name/role", admin, request.setRole},
	{post, "/admin/people/:name/sign-out", admin, request.signOutPerson},
	{post, "/admin/people/:name/remove", admin, request.removePerson},
	{get, "/admin/tokens", admin, request.allTokensPage},
	{get, "/admin/workers", admin, request.workersPage},
	{get, "/admin/sensitive", admin, request.sensitivePage},
	{get, "/admin/sensitive/download", admin, request.sendSensitive},
	{get, "/admin/audit", admin, request.auditPage},
	{get, "/admin/alerts", admin, request.alertsPage},
	{get, "/new/alert", admin, request.channelForm},
	{post, "/new/alert", admin, request.submitChannel},
	{get, "/admin/alerts/:id", admin, request.channelForm},
	{post, "/admin/alerts/:id", admin, request.submitChannel},
	{post, "/admin/alerts/:id/test", admin, request.testChannel},
	{post, "/admin/alerts/:id/delete", admin, request.deleteChannel},

	{get, "/account", viewer, request.accountPage},
	{post, "/account/name", viewer, request.rename},
	{post, "/account/password", viewer, request.changePassword},
	{post, "/account/sign-out", viewer, request.signOutEverywhere},
	{get, "/account/tokens", viewer, request.tokensPage},
	{post, "/account/tokens", viewer, request.createToken},
	{post, "/account/tokens/:id/revoke", viewer, request.revokeToken},

	{get, "/connections", viewer, request.connectionsPage},
	{get, "/new/connection", admin, request.connectionForm},
	{post, "/new/connection", admin, request.submitConnection},
	{get, "/connections/:name", viewer, request.connectionPage},
	{get, "/connections/:name/edit", admin, request.connectionForm},
	{post, "/connections/:name/edit", admin, request.submitConnection},
	{post, "/connections/:name/test", editor, request.testConnection},
	{get, "/connections/:name/doctor", editor, request.examinationPage},
	{post, "/connections/:name/doctor", admin, request.startExamination},
	{get, "/connections/:name/doctor.txt", editor, request.downloadExamination},
	{get, "/connections/:name/tables", editor, request.suggestTables},
	{post, "/connections/:name/secret", admin, request.renewSecret},
	{post, "/connections/:name/delete", admin, request.deleteConnection},

	{get, "/jobs", viewer, request.jobsPage},
	{get, "/graph", viewer, request.graphPage},
	{get, "/bulk", editor, request.bulk},
	{post, "/bulk", editor, request.bulk},
	{post, "/sql/tables", editor, request.sqlTables},
	{post, "/sql/check", editor, request.checkSQL},
	{get, "/owners", editor, request.suggestOwners},
	{get, "/schedule", editor, request.nextTimes},
	{get, "/import", editor, request.importPage},
	{post, "/import", editor, request.submitImport},
	{get, "/new/job", editor, request.jobForm},
	{post, "/new/job", editor, request.submitJob},
	{get, "/jobs/:name/edit", editor, request.jobForm},
	{post, "/jobs/:name/edit", editor, request.submitJob},
	{get, "/jobs/:name", viewer, request.jobOrMigration},
	{get, "/jobs/:name/runs", viewer, ofJob(request.jobRunsPage)},
	{get, "/jobs/:name/definition", viewer, ofJob(request.jobDefinitionPage)},
	{get, "/jobs/:name/versions", viewer, ofJob(request.jobVersionsPage)},
	{get, "/jobs/:name/graph", viewer, ofJob(request.jobGraphPage)},
	{get, "/jobs/:name/preview", editor, ofJob(request.jobPreviewPage)},
	{get, "/jobs/:name/rejected-events", editor, ofJob(request.sendRejectedEvents)},
	{post, "/jobs/:name/restore", editor, ofJob(request.restoreJob)},
	{post, "/jobs/:name/pause", editor, ofJob(request.pauseJob)},
	{post, "/jobs/:name/resume", editor, ofJob(request.resumeJob)},
	{post, "/jobs/:name/delete", editor, ofJob(request.deleteJob)},
	{post, "/jobs/:name/decide", editor, ofJob(request.decideColumn)},
	{get, "/jobs/:name/run", editor, ofJob(request.runForm)},
	{post, "/jobs/:name/run", editor, ofJob(request.runJob)},
	{get, "/jobs/:name/verify", editor, ofJob(request.verifyForm)},
	{post, "/jobs/:name/verify", editor, ofJob(request.verifyJob)},
	{post, "/jobs/:name/repair", editor, ofJob(request.repairJob)},
	{post, "/jobs/:name/rebuild", editor, ofJob(request.rebuildJob)},
	{get, "/jobs/:name/backfill", editor, ofJob(request.backfillJob)},
	{post, "/jobs/:name/backfill", editor, ofJob(request.backfillJob)},
	{post, "/backfills/:id/cancel", editor, request.cancelBackfill},

	{get, "/catalog", viewer, request.allTablesPage},
	{get, "/catalog/unfiled", viewer, request.unfiledPage},
	{get, "/catalog/favourites", viewer, request.favouritesPage},
	{get, "/catalog/tree", viewer, request.treeFragment},
	{get, "/catalog/paths", viewer, request.suggestCategories},
	{post, "/catalog/refresh", editor, request.refreshCatalog},
	{post, "/catalog/refresh/cancel", editor, request.cancelRefresh},
	{post, "/catalog/file", editor, request.fileTables},
	{get, "/new/category", editor, request.newCategoryPage},
	{post, "/new/category", editor, request.createCategory},
	{get, "/catalog/categories/:id", viewer, ofCategory(request.categoryPage)},
	{get, "/catalog/categories/:id/edit", editor, ofCategory(request.editCategoryPage)},
	{post, "/catalog/categories/:id/edit", editor, ofCategory(request.editCategory)},
	{post, "/catalog/categories/:id/move", editor, ofCategory(request.moveCategory)},
	{post, "/catalog/categories/:id/delete", editor, ofCategory(request.deleteCategory)},
	{post, "/catalog/categories/:id/file", editor, ofCategory(request.dropTables)},
	{post, "/catalog/categories/:id/unfile", editor, ofCategory(request.unfileTables)},
	{post, "/catalog/categories/:id/rules", editor, ofCategory(request.addRule)},
	{post, "/catalog/categories/:id/rules/delete", editor, ofCategory(request.deleteRule)},
	{get, "/catalog/tables/:name", viewer, ofTable(request.tablePage)},
	{get, "/catalog/tables/:name/partitions", viewer, ofTable(request.tablePartitionsPage)},
	{get, "/catalog/tables/:name/lineage", viewer, ofTable(request.tableLineagePage)},
	{get, "/catalog/tables/:name/ddl", viewer, ofTable(request.tableDefinitionPage)},
	{post, "/catalog/tables/:name/favourite", viewer, ofTable(request.starTable)},
	{get, "/catalog/tables/:name/preview", editor, ofTable(request.tablePreviewPage)},
	{get, "/catalog/tables/:name/download", editor, ofTable(request.tableDownloadPage)},
	{get, "/catalog/tables/:name/file", editor, ofTable(request.downloadTable)},
	{get, "/catalog/tables/:name/notes", editor, ofTable(request.tableNotesPage)},
	{post, "/catalog/tables/:name/notes", editor, ofTable(request.saveTableNotes)},
	{post, "/catalog/tables/:name/refresh", editor, ofTable(request.refreshTable)},
	{post, "/catalog/tables/:name/forget", editor, ofTable(request.forgetTable)},
	{get, "/new/query", editor, request.newQueryPage},
	{post, "/new/query", editor, request.startQuery},
	{get, "/queries/:id", editor, request.queryPage},
	{post, "/queries/:id/cancel", editor, request.cancelQuery},
	{get, "/queries/:id/file", editor, request.downloadQuery},

	{get, "/uploads", editor, request.uploadsPage},
	{post, "/uploads", editor, request.receiveUpload},
	{get, "/uploads/:id", editor, request.uploadForm},
	{post, "/uploads/:id", editor, request.uploadForm},
	{post, "/uploads/:id/delete", editor, request.deleteUpload},

	{get, "/migrations", viewer, request.migrationsPage},
	{get, "/migrations/:name", viewer, ofMigration(request.migrationPage)},
	{get, "/migrations/:name/runs", viewer, ofMigration(request.migrationRunsPage)},
	{get, "/migrations/:name/definition", viewer, ofMigration(request.migrationDefinitionPage)},
	{get, "/migrations/:name/columns.xlsx", editor, ofMigration(request.migrationColumns)},
	{post, "/migrations/:name/run", editor, ofMigration(request.runMigration)},
	{post, "/migrations/:name/cancel", editor, ofMigration(request.cancelMigration)},
	{get, "/migrations/:name/backfill", editor, ofMigration(request.backfillMigration)},
	{post, "/migrations/:name/backfill", editor, ofMigration(request.backfillMigration)},
	{post, "/migrations/:name/pause", editor, ofMigration(request.pauseMigration)},
	{post, "/migrations/:name/resume", editor, ofMigration(request.resumeMigration)},
	{post, "/migrations/:name/look", editor, ofMigration(request.lookForTables)},
	{post, "/migrations/:name/ignore", editor, ofMigration(request.ignoreNewTables)},
	{post, "/migrations/:name/edit", editor, ofMigration(request.editMigration)},
	{post, "/migrations/:name/delete", editor, ofMigration(request.deleteMigration)},
	{get, "/new/migration", editor, request.migrationForm},
	{post, "/new/migration", editor, request.beginMigration},
	{get, "/migration-drafts/:id/tables", editor, tablesStep.get},
	{post, "/migration-drafts/:id/tables", editor, tablesStep.post},
	{get, "/migration-drafts/:id/columns", editor, rulesStep.get},
	{post, "/migration-drafts/:id/columns", editor, rulesStep.post},
	{get, "/migration-drafts/:id/columns/tables", editor, columnsByTable.get},
	{get, "/migration-drafts/:id/columns/table", editor, tableColumnsStep.get},
	{post, "/migration-drafts/:id/columns/table", editor, tableColumnsStep.post},
	{get, "/migration-drafts/:id/strategy", editor, strategyStep.get},
	{post, "/migration-drafts/:id/strategy", editor, strategyStep.post},
	{get, "/migration-drafts/:id/strategy/table", editor, tableStrategyStep.get},
	{post, "/migration-drafts/:id/strategy/table", editor, tableStrategyStep.post},
	{get, "/migration-drafts/:id/target", editor, targetStep.get},
	{post, "/migration-drafts/:id/target", editor, targetStep.post},
	{get, "/migration-drafts/:id/review", editor, reviewStep.get},
	{post, "/migration-drafts/:id/review", editor, reviewStep.post},
	{get, "/migration-drafts/:id/columns.xlsx", editor, draftColumns.get},
	{get, "/migration-drafts/:id/tables.sql", editor, draftDDL.get},
	{post, "/migration-drafts/:id/refresh", editor, request.refreshDraft},
	{post, "/migration-drafts/:id/discard", editor, request.discardDraft},

	{get, "/streams", viewer, request.streamsPage},
	{post, "/streams/pause", editor, request.pauseStreams},
	{post, "/streams/resume", editor, request.resumeStreams},

	{get, "/runs", viewer, request.runsPage},
	{get, "/runs/:id", viewer, request.runLogPage},
	{get, "/runs/:id/log.txt", viewer, ofRun(request.downloadLog)},
	{get, "/runs/:id/sql", editor, ofRun(request.runStatementsPage)},
	{get, "/runs/:id/rejects", editor, ofRun(request.runRejectsPage)},
	{post, "/runs/:id/cancel", editor, ofRun(request.cancelRun)},
	{post, "/runs/:id/again", editor, ofRun(request.runAgain)},
}

// NeedsSignIn reports whether a route redirects a person who is not signed in to the sign-in page, without reading the request's
// body.
func NeedsSignIn(method, path string) bool {
	return slices.ContainsFunc(routes, func(r route) bool { return r.method == method && r.path == path && r.role != anyone })
}

// Mount adds the console's pages and static files to a router.
func Mount(router *gin.Engine, a *services.Set, sessions *session.Manager) {
	handler := func(role models.Role, handle func(request) error) gin.HandlerFunc {
		return func(c *gin.Context) { request{Context: c, app: a, sessions: sessions}.serve(role, handle) }
	}
	for _, route := range routes {
		router.Handle(route.method, route.path, handler(route.role, route.handle))
	}
	router.GET(static.Prefix+"*file", gin.WrapF(static.Serve))
	router.NoRoute(handler(anyone, request.notFound))
}
