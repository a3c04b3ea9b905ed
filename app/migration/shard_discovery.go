package migration

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobstore"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// joinShards runs before each attempt of a sharded job that belongs to a migration. It adds to the job any new tables that match
// its group of shards, because otherwise the run would succeed with their rows missing. It uses the database connections that the
// run already holds.
func (s Service) joinShards(ctx context.Context, run models.Run, request *engine.Request) error {
	if len(request.Job.Source.Shards) == 0 || run.Task == engine.CleanUp {
		return nil
	}
	tx := s.app.DB.Read(ctx)
	job, err := models.JobByID(tx, run.JobID)
	if err != nil || job.MigrationID == nil {
		return err
	}
	owner, member, err := membership(tx, job)
	if err != nil {
		return err
	}
	connection, err := s.shardConnections(tx, owner, request.Source)
	if err != nil {
		return err
	}
	from, err := engine.OpenSource(ctx, connection)
	if err != nil {
		return err
	}
	defer from.Close()
	// Search only this group's databases, so that an unreachable server of another group cannot fail the run.
	ofGroup := owner.Spec
	isOther := func(group spec.ShardGroup) bool { return group.Name != member.Name }
	ofGroup.Source.Shards = slices.DeleteFunc(slices.Clone(ofGroup.Source.Shards), isOther)
	places := connection.Places(ofGroup)
	named, err := namedTables(ctx, from, places)
	if err != nil {
		return err
	}
	if len(newShards(owner.Spec, connection, member.Name, job, named)) == 0 {
		return nil
	}
	var shapes []plan.SourceTable
	for _, place := range places {
		tables, err := tablesIn(ctx, from, place)
		shapes = append(shapes, tables...)
		if err != nil {
			return err
		}
	}
	return s.addShards(app.AsOperator(ctx), run, owner, connection, member.Name, shapes, request)
}

// shardConnections returns own, with every other connection on which a migration looks for shards as a peer. Listing tables needs
// only one database connection to each peer.
func (s Service) shardConnections(tx *gorm.DB, owner models.Migration, own spec.Connection) (spec.Connection, error) {
	peers, err := s.app.DB.DecryptPeers(tx, owner.Spec.Connections())
	if err != nil {
		return own, err
	}
	for i := range peers {
		peers[i].MaxConnections = 1
	}
	return own.Migrating(owner.Spec, peers)
}

// namedTables lists the tables in the given databases. Where the source can list names alone, which is cheaper, the tables have
// no columns.
func namedTables(ctx context.Context, from source.Source, places []spec.TableName) (tables []plan.SourceTable, err error) {
	for _, place := range places {
		var shapes []plan.SourceTable
		var names []spec.TableName
		if lister, lists := shards.On(from, place).(source.Lister); lists {
			names, err = lister.Names(ctx, place.Database)
		} else {
			shapes, err = tablesIn(ctx, from, place)
		}
		tables = append(tables, shapes...)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			name.Connection = place.Connection
			tables = append(tables, plan.SourceTable{Name: name})
		}
	}
	return tables, nil
}

// newShards returns the tables that match a group of shards, and that the group's job does not read yet.
func newShards(definition spec.Migration, from spec.Connection, group string, job models.Job, tables []plan.SourceTable) []spec.TableName {
	for _, candidate := range planner.Candidates(definition, from, tables) {
		if candidate.Name == group && candidate.Shards != nil {
			return slices.DeleteFunc(candidate.Shards, func(name spec.TableName) bool {
				return slices.Contains(job.Spec.Source.Shards, name)
			})
		}
	}
	return nil
}

func errEditedAtStart(job string) error {
	return fault.New(fault.Transient, "%s was edited just as this run began.", job)
}

func (s Service) addShards(
	ctx context.Context, run models.Run, owner models.Migration, connection spec.Connection,
	group string, shapes []plan.SourceTable, request *engine.Request,
) error {
	e := endpoints{connection, owner.Target.Spec}
	change, err := planMigration(s.app.DB.Read(ctx), owner, owner.Spec, e, &models.Survey{Shapes: shapes}, nil)
	if err != nil {
		return err
	}
	table, job := change.plan.Table(group), change.jobs[group]
	if table == nil || job == nil || job.Version != run.JobVersion {
		return errEditedAtStart(request.Job.Name)
	}
	added := newShards(owner.Spec, connection, group, *job, shapes)
	if len(added) == 0 {
		return nil
	}
	names := plan.JoinEach(added, ", ", spec.TableName.String)
	member, misfit := table.WithShards(added)
	if misfit != nil {
		return fault.New(fault.Invalid, "The source has new tables that match the group of shards %s: %s. %s", group, names, fault.From(misfit).Message).
			WithFix("Give all the shards one shape, or have the migration %s skip the tables that do not belong.", owner.Name)
	}
	err = s.app.DB.Tx(ctx, func(tx *gorm.DB) error {
		saved, err := s.amendMember(tx, change, table, member)
		if fault.Is(err, fault.Conflict) {
			return errEditedAtStart(job.Name)
		} else if err != nil {
			return err
		}
		request.Job, request.Approvals = saved.Spec, saved.Approvals
		return errors.Join(markSeen(tx, owner.ID, added), s.app.Runner.UseVersion(tx, run.ID, saved.Version),
			s.app.Record(tx, app.AreaMigration, owner.Name, "New shards have joined %s: %s.", job.Name, names))
	})
	if err == nil {
		request.Observer.Log(engine.Info, i18n.New("New shards have joined %s: %s.", job.Name, names))
	}
	if err == nil && len(request.Job.Source.Connections()) > len(request.Source.Servers()) {
		// The new shards are on a server for which this run has reserved no connections. Fail with a transient error, so that the
		// retry reserves them.
		return errEditedAtStart(job.Name)
	}
	return err
}

// markSeen moves tables from a migration's Unseen to its Known, so that they are no longer offered as new.
func markSeen(tx *gorm.DB, migrationID int64, names []spec.TableName) error {
	saved, err := models.MigrationByID(tx, migrationID)
	if err != nil {
		return err
	}
	isSeen := func(name spec.TableName) bool { return slices.Contains(names, name) }
	saved.Known, saved.Unseen = append(slices.DeleteFunc(saved.Known, isSeen), names...), slices.DeleteFunc(saved.Unseen, isSeen)
	return tx.Model(&saved).Select("known", "unseen").UpdateColumns(&saved).Error
}

// amendMember saves a new definition of one of a migration's jobs, without changing the migration's rules, and returns the job.
func (s Service) amendMember(tx *gorm.DB, change *pendingSave, table *planner.Table, member *planner.Member) (models.Job, error) {
	owner, ownerErr := models.MigrationByID(withoutKnown(tx), change.saved.ID)
	job, jobErr := app.CurrentJob(tx, *change.jobs[table.Name])
	if err := errors.Join(ownerErr, jobErr); err != nil {
		return job, err
	}
	if owner.Version != change.saved.Version {
		return job, jobstore.ErrEditedMeanwhile(owner.Name)
	}
	job.Spec = member.Job
	if err := s.app.Store.SaveJob(tx, &job, app.Actor(tx.Statement.Context).Login); err != nil {
		return job, err
	}
	row := models.MigrationTable{MigrationID: owner.ID, Name: table.Name, Base: member.Base}
	return job, tx.Model(&row).Select("base").UpdateColumns(&row).Error
}
