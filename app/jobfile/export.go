package jobfile

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// Export returns the named jobs and migrations, with the connections that they use, as a file that Apply accepts. With no names
// it exports everything. Each secret is replaced with the name of an environment variable.
func (s Files) Export(ctx context.Context, names ...string) (file spec.File, err error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return file, err
	}
	jobNames, err := migration.Export(s.app.DB.Read(ctx), &file, names)
	if err != nil {
		return file, err
	}
	jobs, err := s.jobsNamed(ctx, jobNames, len(names) == 0)
	if err != nil {
		return file, err
	}
	connections, err := app.AllConnections(s.app.DB.Read(ctx))
	if err != nil {
		return file, err
	}
	taken := map[string]bool{}
	for _, saved := range connections {
		// Skip the connection for uploads and its jobs, which MaxSync creates by itself.
		if saved.Type.Driver().Uploads {
			jobs = slices.DeleteFunc(jobs, func(job models.Job) bool { return job.Spec.Source.Connection == saved.Name })
			continue
		}
		definition, err := s.exported(saved, taken)
		if err != nil {
			return file, err
		}
		usedByJob := func(job models.Job) bool {
			return job.Target.ID == saved.ID || app.ContainsFold(job.Spec.Source.Connections(), saved.Name)
		}
		usedByMigration := func(m spec.Migration) bool {
			return app.ContainsFold(m.Connections(), saved.Name) || m.Target.Connection == saved.Name
		}
		if len(names) == 0 || slices.ContainsFunc(jobs, usedByJob) || slices.ContainsFunc(file.Migrations, usedByMigration) {
			file.Connections = append(file.Connections, definition)
		}
	}
	for _, job := range jobs {
		file.Jobs = append(file.Jobs, app.PortableDefinition(job))
	}
	return file, nil
}

// jobsNamed returns the named jobs. With all, it returns every job that belongs to no migration, because a migration is exported
// as its rules.
func (s Files) jobsNamed(ctx context.Context, names []string, all bool) (jobs []models.Job, err error) {
	if all {
		err = s.app.DB.Read(ctx).Preload("Source").Select("spec", "approvals", "state", "source_id").
			Where("migration_id IS NULL").Order("lower(name)").Find(&jobs).Error
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		job, err := models.JobByName(s.app.DB.Read(ctx), name)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
	}
	return jobs, err
}

var notInVariable = regexp.MustCompile(`^[^A-Z]+|[^A-Z0-9]+`)

// exported returns a connection's definition with a variable name in place of each secret, such as SHOP_PASSWORD. Each connection
// gets its own variables, so that one connection's secret is never sent to another's host.
func (s Files) exported(saved models.Connection, taken map[string]bool) (spec.Connection, error) {
	prefix := strings.Trim(notInVariable.ReplaceAllString(strings.ToUpper(saved.Name), "_"), "_")
	if prefix == "" || taken[prefix] {
		prefix = strings.TrimPrefix(prefix+"__C"+strings.ToUpper(app.HashOf(saved.Name)[:6]), "__")
	}
	taken[prefix] = true
	decrypted, err := s.app.DB.Decrypt(saved)
	definition := saved.Spec
	for i, credential := range definition.Credentials() {
		if credential.Secret && *decrypted.Credentials()[i].Value != "" {
			*credential.Env = prefix + "_" + strings.ToUpper(strings.ReplaceAll(credential.Key, ".", "_"))
		}
	}
	return definition, err
}
