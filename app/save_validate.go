package app

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app/jobstore"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// batchResult is all jobs, migrations and connections as they would be once a batch is saved.
type batchResult struct {
	connections []spec.Connection
	jobs        []spec.Job
	// byName counts the jobs with each name, and changes holds the batch's own jobs. Both are keyed by lower-case name.
	byName  map[string]int
	changes map[string]*JobChange
	// migrations represents each migration as a job that runs after the migration's jobs, so that cycles through a migration can
	// be found.
	migrations []spec.Job
}

// validateAndOrder validates a batch's jobs against all other jobs: their names, connections, dependencies and targets. It
// returns the batch's jobs with upstream jobs first, which is the order in which they can be stored.
func (a *App) validateAndOrder(tx *gorm.DB, b *Batch) ([]*JobChange, error) {
	after, err := b.result(tx)
	if err != nil {
		return nil, err
	}
	var problems fault.Fields
	for _, change := range b.Migrations {
		outline := change.Outline()
		problems.Include(outline.Place, after.checkUpstreams(outline.After))
	}
	// Stop here, because each of the migration's jobs would report the same problem again.
	if err := problems.Err(); err != nil {
		return nil, err
	}
	for _, change := range b.Jobs {
		problems.Include(change.Place, after.checkNames(change.Definition))
		problems.Include(change.Place, a.checkAgainstMigrations(tx, b, change))
	}
	after.checkTargets(&problems, b)
	jobs, cycle := spec.InOrder(slices.Concat(after.jobs, after.migrations))
	for _, name := range cycle {
		if change := after.changes[strings.ToLower(name)]; change != nil {
			problems.Include(JoinPath(change.Place, "after"), spec.ErrCycle(cycle))
			break
		}
	}
	var ordered []*JobChange
	for _, job := range jobs {
		if change := after.changes[strings.ToLower(job.Name)]; change != nil {
			ordered = append(ordered, change)
		}
	}
	return ordered, problems.Err()
}

func JoinPath(place, path string) string { return strings.TrimPrefix(place+"."+path, ".") }

func (b *Batch) overlay(saved []models.Connection) []spec.Connection {
	var connections []spec.Connection
	for _, change := range b.Connections {
		connections = append(connections, change.Definition.WithDefaults())
	}
	for _, connection := range saved {
		if !slices.ContainsFunc(b.Connections, func(c *ConnectionChange) bool { return c.Saved.ID == connection.ID }) {
			connections = append(connections, connection.Spec)
		}
	}
	return connections
}

func (b *Batch) result(tx *gorm.DB) (batchResult, error) {
	connections, err := AllConnections(tx)
	if err != nil {
		return batchResult{}, err
	}
	var saved []models.Job
	var migrations []models.Migration
	err = errors.Join(
		tx.Select("id", "spec", "migration_id").Order("id").Find(&saved).Error, tx.Select("id", "name").Order("id").Find(&migrations).Error)
	if err != nil {
		return batchResult{}, err
	}
	after := batchResult{connections: b.overlay(connections), byName: map[string]int{}, changes: map[string]*JobChange{}}
	newNames := map[string]string{}
	for _, change := range b.Jobs {
		newNames[strings.ToLower(change.Saved.Name)] = change.Definition.Name
		after.changes[strings.ToLower(change.Definition.Name)] = change
	}
	after.migrations = b.migrationsAsJobs(migrations, saved, newNames)
	for _, job := range saved {
		if newNames[strings.ToLower(job.Spec.Name)] != "" {
			continue
		}
		// If the batch renames an upstream job, the jobs that run after it follow the new name.
		for i, name := range job.Spec.After {
			if renamed := newNames[strings.ToLower(name)]; renamed != "" {
				job.Spec.After[i] = renamed
			}
		}
		after.jobs = append(after.jobs, job.Spec)
	}
	for _, change := range b.Jobs {
		after.jobs = append(after.jobs, change.Definition)
	}
	for _, job := range after.jobs {
		after.byName[strings.ToLower(job.Name)]++
	}
	return after, nil
}

// migrationsAsJobs returns one job for each saved migration and each migration of the batch, which runs after that migration's
// jobs. newNames maps the old lower-case name of each job in the batch to its new name.
func (b *Batch) migrationsAsJobs(migrations []models.Migration, saved []models.Job, newNames map[string]string) (jobs []spec.Job) {
	members, planned := map[int64]spec.Names{}, map[int64]bool{}
	for _, job := range saved {
		if job.MigrationID != nil {
			members[*job.MigrationID] = append(members[*job.MigrationID], cmp.Or(newNames[strings.ToLower(job.Spec.Name)], job.Spec.Name))
		}
	}
	for _, change := range b.Migrations {
		outline := change.Outline()
		jobs = append(jobs, spec.Job{Name: outline.Name, After: outline.Jobs})
		planned[outline.ID] = true
	}
	for _, migration := range migrations {
		if !planned[migration.ID] {
			jobs = append(jobs, spec.Job{Name: migration.Name, After: members[migration.ID]})
		}
	}
	return jobs
}

func (o batchResult) checkNames(job spec.Job) error {
	var problems fault.Fields
	if o.byName[strings.ToLower(job.Name)] > 1 {
		problems.Add("name", "There is already a job named %s.", job.Name)
	}
	_, _, err := job.Connections(o.connections)
	problems.Include("", err)
	problems.Include("", o.checkUpstreams(job.After))
	return problems.Err()
}

func (o batchResult) checkUpstreams(names []string) error {
	var problems fault.Fields
	for _, name := range names {
		isNamed := func(migration spec.Job) bool { return strings.EqualFold(migration.Name, name) }
		if o.byName[strings.ToLower(name)] == 0 && !slices.ContainsFunc(o.migrations, isNamed) {
			problems.Include("", jobstore.ErrNoUpstream(name))
		}
	}
	return problems.Err()
}

// checkTargets refuses two jobs that would write the same partition of the same table. The clash can come from an edit of a job,
// or from pointing a connection at another project.
func (o batchResult) checkTargets(problems *fault.Fields, b *Batch) {
	type writer struct {
		name, connection string
		partition        partitionPattern
	}
	writers := map[string][]writer{}
	for _, job := range o.jobs {
		_, target, _ := job.Connections(o.connections)
		if !target.Type.Driver().Target || job.Target.Table == "" {
			continue
		}
		key, mine := models.TargetKey(target, job.Target.Table), patternOf(job)
		i := slices.IndexFunc(writers[key], func(other writer) bool { return mine.overlaps(other.partition) })
		writers[key] = append(writers[key], writer{job.Name, target.Name, mine})
		if i < 0 {
			continue
		}
		other := writers[key][i]
		clash := fault.New(fault.Invalid, "%s and %s would both write %s.", other.name, job.Name, job.Target.Table).
			WithFix("Give each its own table, or with %s or %s its own partition.", spec.Replace, spec.Append)
		if change := o.changes[strings.ToLower(job.Name)]; change != nil {
			problems.Include(JoinPath(change.Place, "target.table"), clash)
			continue
		}
		for _, change := range b.Connections {
			if change.Definition.Name == target.Name || change.Definition.Name == other.connection {
				problems.Include(JoinPath(change.Place, "project"), clash)
			}
		}
	}
}

// partitionPattern describes every partition that a job can write. Each digit that comes from a date parameter is anyDigit, so
// pt=${bizdate} becomes pt=????????. It is empty for a job that may write its whole table.
type partitionPattern spec.Partition

const anyDigit = '?'

// sampleTimes are chosen so that every digit of a date and time differs between at least two of them.
var sampleTimes = []time.Time{
	time.Date(1988, 8, 8, 8, 8, 8, 0, time.UTC),
	time.Date(2021, 11, 25, 21, 31, 41, 0, time.UTC),
	time.Date(2154, 3, 16, 15, 57, 23, 0, time.UTC),
}

func patternOf(job spec.Job) partitionPattern {
	if job.Target.Partition == "" {
		return nil
	}
	pattern, _ := job.PartitionAt(sampleTimes[0])
	for _, at := range sampleTimes[1:] {
		other, _ := job.PartitionAt(at)
		for level := range min(len(pattern), len(other)) {
			value := []byte(pattern[level].Value)
			for i := range min(len(value), len(other[level].Value)) {
				if value[i] != other[level].Value[i] {
					value[i] = anyDigit
				}
			}
			pattern[level].Value = string(value)
		}
	}
	return partitionPattern(pattern)
}

// overlaps reports whether two jobs could write one partition, on the same day or on different ones.
func (p partitionPattern) overlaps(other partitionPattern) bool {
	fits := func(a, b byte) bool {
		wildcard := a == anyDigit && b >= '0' && b <= '9'
		return a == b || wildcard
	}
	for _, mine := range p {
		for _, theirs := range other {
			same := slices.EqualFunc([]byte(mine.Value), []byte(theirs.Value), func(a, b byte) bool { return fits(a, b) || fits(b, a) })
			if mine.Column == theirs.Column && !same {
				return false
			}
		}
	}
	return true
}

// checkAgainstMigrations refuses a job that has a migration's name, and then lets the job's own migration validate the edit.
func (a *App) checkAgainstMigrations(tx *gorm.DB, b *Batch, change *JobChange) error {
	if change.StoreInMigration != nil {
		return nil
	}
	name := change.Definition.Name
	hasName := func(m BatchMigration) bool { return strings.EqualFold(m.Outline().Name, name) }
	if _, err := models.MigrationByName(tx, name); err == nil || slices.ContainsFunc(b.Migrations, hasName) {
		return fault.At("name", "There is already a migration named %s.", name)
	}
	return a.Hooks.ValidateJob.call(tx, change)
}
