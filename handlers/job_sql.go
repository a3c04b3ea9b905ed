package handlers

import (
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/views"
)

// postedSQLJob returns as much of a SQL job's form as can be decoded. It ignores errors, which the review step reports.
func (r request) postedSQLJob() spec.Job {
	job := spec.Job{Mode: spec.SQL}
	_ = decodeForm(r.Request.PostForm, &job)
	return job
}

func (r request) sqlTables() error {
	name, err := r.app.Jobs().NameOf(r.ctx(), int64(r.number("opened")))
	var lineage app.SQLLineage
	if job := r.postedSQLJob(); err == nil && job.Target.Connection != "" {
		lineage, err = r.app.Jobs().SQLLineage(r.ctx(), app.JobEdit{Name: name, Definition: job})
	}
	return r.render(views.SQLTables(lineage, r.shown(err)))
}

func (r request) checkSQL() error {
	checks, err := r.app.Jobs().CheckSQL(r.ctx(), r.postedSQLJob(), "")
	return r.render(views.SQLChecks(checks, r.formOf(nil, err)))
}
