package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

const (
	// These name background tasks. The names are stored in the database, so they must not change.
	refreshTask  = "catalog.refresh"
	describeTask = "catalog.describe"

	refreshInterval = 15 * time.Minute
	// describeDelay is the wait between a run and fetching its table's details, so that the tables of many small runs share one
	// request.
	describeDelay = time.Second
	// redescribeAfter is how often an unchanged table's details are fetched anyway, to catch changes that MaxCompute's list does
	// not show.
	redescribeAfter = 7 * 24 * time.Hour
	// minStampAge is how old a modification time must be to be trusted. MaxCompute gives whole seconds, so a second change in the
	// same second would be missed.
	minStampAge = 5 * time.Second
	// RefreshBatch is how many tables a refresh stores in one transaction.
	RefreshBatch = 500
)

// RefreshCancelled is the code of a Refresh's Error when a person cancelled the refresh.
const RefreshCancelled = "cancelled"

// Refresh is the state of the background task that lists one MaxCompute connection's tables.
type Refresh struct {
	Connection string `json:"connection"`
	Project    string `json:"project"`
	Pending    bool   `json:"pending"`
	// Waiting counts the tables whose details a pending refresh has yet to fetch.
	Waiting     int64        `json:"waiting,omitempty"`
	SucceededAt *time.Time   `json:"succeeded_at,omitempty"`
	Error       *fault.Error `json:"error,omitempty"`
}

// Refreshes returns the refresh state of each MaxCompute connection. It also starts a refresh for each connection that is new,
// edited or due.
func (s Tables) Refreshes(ctx context.Context) (all []Refresh, err error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	tx := s.app.DB.Read(ctx)
	connections, err := projects(tx)
	var states []models.CatalogRefresh
	if err := cmp.Or(err, tx.Find(&states).Error); err != nil {
		return nil, err
	}
	for _, connection := range connections {
		var state models.CatalogRefresh
		isOwn := func(s models.CatalogRefresh) bool { return s.ConnectionID == connection.ID }
		if i := slices.IndexFunc(states, isOwn); i >= 0 {
			state = states[i]
		}
		if state.ConnectionVersion != connection.Version || s.app.Now().Sub(state.AskedAt) >= refreshInterval {
			state.Pending = true
			err = errors.Join(err, s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return s.askRefresh(tx, connection) }))
		}
		refresh := Refresh{
			Connection: connection.Name, Project: connection.Spec.Project,
			Pending: state.Pending, SucceededAt: state.SucceededAt, Error: state.Error,
		}
		if state.Pending {
			err = errors.Join(err, staleTables(tx, connection.ID).Count(&refresh.Waiting).Error)
		}
		all = append(all, refresh)
	}
	return all, err
}

func (s Tables) askDueRefreshes(ctx context.Context) error {
	_, err := s.Refreshes(app.AsOperator(ctx))
	return err
}

func projects(tx *gorm.DB) ([]models.Connection, error) {
	return app.AllConnections(tx.Where("type = ?", spec.MaxCompute))
}

func (s Tables) askRefresh(tx *gorm.DB, connection models.Connection) error {
	asked := models.CatalogRefresh{ConnectionID: connection.ID, ConnectionVersion: connection.Version, Pending: true, AskedAt: s.app.Now()}
	upsert := clause.OnConflict{
		Columns:   []clause.Column{{Name: "connection_id"}},
		DoUpdates: clause.AssignmentColumns([]string{"connection_version", "pending", "asked_at"}),
	}
	return errors.Join(tx.Clauses(upsert).Create(&asked).Error, s.app.Runner.Later(tx, refreshTask, fmt.Sprint(connection.ID), 0))
}

// Refresh starts listing one connection's tables in the background. With an empty name, it refreshes every connection.
func (s Tables) Refresh(ctx context.Context, connectionName string) error {
	return s.changeProjects(ctx, connectionName, s.askRefresh)
}

// CancelRefresh stops one connection's refresh, or every refresh if the name is empty. What has been fetched is kept, and the
// next refresh fetches the rest after the usual interval.
func (s Tables) CancelRefresh(ctx context.Context, connectionName string) error {
	return s.changeProjects(ctx, connectionName, func(tx *gorm.DB, connection models.Connection) error {
		reason := fault.New(fault.Transient, "Cancelled by %s.", app.Actor(ctx).Login).WithCode(RefreshCancelled)
		cancelled := models.CatalogRefresh{AskedAt: s.app.Now(), Error: reason}
		update := tx.Model(&cancelled).Where("connection_id = ? AND pending", connection.ID).
			Select("pending", "asked_at", "error").UpdateColumns(&cancelled)
		if update.RowsAffected == 0 {
			return update.Error
		}
		// Clear the stamp of the tables not yet fetched, so that the next refresh fetches them. If they stayed stale, the next
		// run of any job would restart the cancelled work.
		unfetched := staleTables(tx, connection.ID).Where("loaded_at IS NULL OR loaded_at < described_at")
		return errors.Join(
			unfetched.UpdateColumns(map[string]any{"stale": 0, "stamp": ""}).Error,
			s.app.Runner.Withdraw(tx, refreshTask, fmt.Sprint(connection.ID)),
			s.app.Record(tx, app.AreaConnection, connection.Name, "Cancelled the refresh of the catalog."))
	})
}

func (s Tables) changeProjects(ctx context.Context, name string, work func(*gorm.DB, models.Connection) error) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		connections, err := projects(app.WhereSet(tx, "lower(name) = lower(?)", name))
		if err != nil {
			return err
		}
		if len(connections) == 0 && name != "" {
			return fault.New(fault.NotFound, "%s is not a MaxCompute connection.", name)
		}
		return app.ForEach(tx, connections, work)
	})
}

// RefreshTable fetches one table's details now.
func (s Tables) RefreshTable(ctx context.Context, name string) error {
	table, err := s.table(ctx, models.Editor, name)
	if err != nil {
		return err
	}
	began := s.app.Now()
	shape, err := s.liveShape(ctx, table)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	return s.app.DB.Tx(ctx, func(tx *gorm.DB) error {
		if err != nil {
			return s.markGone(tx, []int64{table.ID}, began)
		}
		return models.StoreShapes(tx, []models.CatalogTable{table}, []plan.TargetTable{shape}, s.app.Now())
	})
}
