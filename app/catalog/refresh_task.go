package catalog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/models"
)

// onConnection returns a background task whose argument is a connection's id, and that calls do with that connection. The task
// does nothing if the connection has been deleted.
func (s Tables) onConnection(do func(context.Context, models.Connection) error) func(context.Context, string) error {
	return func(ctx context.Context, arg string) error {
		id, _ := strconv.ParseInt(arg, 10, 64)
		var connection models.Connection
		if err := s.app.DB.Read(ctx).Where("id = ?", id).Limit(1).Find(&connection).Error; connection.ID == 0 {
			return err
		}
		return do(ctx, connection)
	}
}

// runRefresh lists a project's tables and fetches the details of those that changed. It stores an error instead of returning it,
// so the catalog's page shows the error, and the next refresh tries again.
func (s Tables) runRefresh(ctx context.Context, connection models.Connection) error {
	began := s.app.Now()
	err := s.list(ctx, connection, began)
	if err == nil {
		err = s.describeStale(ctx, connection)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	end, columns := models.CatalogRefresh{Error: app.Shown(app.WithLogger(ctx, s.app.Runner.Logger), err)}, []string{"error"}
	if err == nil {
		end.SucceededAt, columns = new(s.app.Now()), append(columns, "succeeded_at")
	}
	return s.app.DB.Tx(ctx, func(tx *gorm.DB) error {
		state := tx.Model(&models.CatalogRefresh{ConnectionID: connection.ID}).Session(&gorm.Session{})
		// Stay pending if someone asked for another refresh while this one was running.
		stillPending := gorm.Expr("pending AND asked_at > ?", began)
		return errors.Join(state.Select(columns).UpdateColumns(&end).Error, state.UpdateColumn("pending", stillPending).Error)
	})
}

// list reads a project's list of tables, adds the new tables to the catalog, and marks changed tables as stale. It marks tables
// as gone only after the whole list has been read.
func (s Tables) list(ctx context.Context, connection models.Connection, began time.Time) error {
	client, err := s.app.OpenProject(connection)
	if err != nil {
		return err
	}
	var known []models.CatalogTable
	query := s.app.DB.Read(ctx).Select("id", "name", "stamp", "described_at")
	if err := query.Where("connection_id = ? AND gone_at IS NULL", connection.ID).Find(&known).Error; err != nil {
		return err
	}
	stamps := map[string]string{}
	err = client.Metadata.Tables(ctx, "", func(listed plan.TargetTable) error {
		if name := strings.ToLower(listed.Name); !plan.IsInternal(name) {
			stamps[name] = stampOf(listed, began)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.storeList(ctx, connection, known, stamps, began)
}

// stampOf returns a fingerprint of a listed table, which changes when the table does. It returns "" if the modification time is
// missing, or too recent to tell one change from the next.
func stampOf(listed plan.TargetTable, now time.Time) string {
	if listed.Modified.IsZero() || now.Sub(listed.Modified) < minStampAge {
		return ""
	}
	return fmt.Sprintf("%s %d %q %q", listed.ID, listed.Modified.Unix(), listed.Owner, listed.Comment)
}

func (s Tables) storeList(
	ctx context.Context, connection models.Connection, known []models.CatalogTable, stamps map[string]string, began time.Time,
) (err error) {
	var missing []int64
	for _, table := range known {
		if stamp, listed := stamps[table.Name]; !listed {
			missing = append(missing, table.ID)
		} else if stamp != "" && stamp == table.Stamp && table.DescribedAt != nil && began.Sub(*table.DescribedAt) < redescribeAfter {
			delete(stamps, table.Name)
		}
	}
	for names := range slices.Chunk(slices.Sorted(maps.Keys(stamps)), RefreshBatch) {
		markStale := func(tx *gorm.DB) error { return models.MarkStale(tx, connection.ID, names, stamps) }
		if err := s.app.DB.Tx(ctx, markStale); err != nil {
			return err
		}
	}
	for ids := range slices.Chunk(missing, RefreshBatch) {
		err = errors.Join(err, s.markGone(s.app.DB.Write(ctx), ids, began))
	}
	return err
}

// markGone marks tables as no longer in MaxCompute. It skips a table that a run has written since the list was requested.
func (s Tables) markGone(tx *gorm.DB, ids []int64, asked time.Time) error {
	return tx.Model(&models.CatalogTable{}).Where("id IN ? AND gone_at IS NULL AND (loaded_at IS NULL OR loaded_at < ?)", ids, asked).
		UpdateColumns(map[string]any{"gone_at": s.app.Now(), "stale": 0}).Error
}

func staleTables(tx *gorm.DB, connectionID int64) *gorm.DB {
	return tx.Model(&models.CatalogTable{}).Where("connection_id = ? AND stale > 0", connectionID)
}

// describeStale fetches the details of a project's stale tables. It sends one request at a time, to use little of the project's
// rate limit.
func (s Tables) describeStale(ctx context.Context, connection models.Connection) error {
	client, err := s.app.OpenProject(connection)
	if err != nil {
		return err
	}
	var tables []models.CatalogTable
	return staleTables(s.app.DB.Read(ctx), connection.ID).FindInBatches(&tables, RefreshBatch, func(*gorm.DB, int) error {
		names := make([]string, len(tables))
		for i, table := range tables {
			names[i] = table.Name
		}
		shapes, err := client.Metadata.DescribeTables(ctx, names)
		if err != nil {
			return err
		}
		return s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return models.StoreShapes(tx, tables, shapes, s.app.Now()) })
	}).Error
}
