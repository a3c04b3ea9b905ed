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

// onConnection makes a chore whose argument is a connection's id. A connection that has been deleted needs nothing.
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

// runRefresh stores how it ended, so a failure is shown on the catalog's page and tried again at the next interval.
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
		// One that was asked for meanwhile is still to come.
		return errors.Join(state.Select(columns).UpdateColumns(&end).Error, state.UpdateColumn("pending", gorm.Expr("pending AND asked_at > ?", began)).Error)
	})
}

// list adds new tables and marks changed ones as stale. Only after the list's last page does it mark any as gone.
func (s Tables) list(ctx context.Context, connection models.Connection, began time.Time) error {
	client, err := s.app.OpenProject(connection)
	if err != nil {
		return err
	}
	var known []models.CatalogTable
	if err := s.app.DB.Read(ctx).Select("id", "name", "stamp", "described_at").Where("connection_id = ? AND gone_at IS NULL", connection.ID).Find(&known).Error; err != nil {
		return err
	}
	stamps := map[string]string{}
	err = client.Tables(ctx, "", func(listed plan.TargetTable) error {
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

// stampOf is empty where the list cannot vouch that a table is unchanged.
func stampOf(listed plan.TargetTable, now time.Time) string {
	if listed.Modified.IsZero() || now.Sub(listed.Modified) < minStampAge {
		return ""
	}
	return fmt.Sprintf("%s %d %q %q", listed.ID, listed.Modified.Unix(), listed.Owner, listed.Comment)
}

func (s Tables) storeList(ctx context.Context, connection models.Connection, known []models.CatalogTable, stamps map[string]string, began time.Time) (err error) {
	var missing []int64
	for _, table := range known {
		if stamp, listed := stamps[table.Name]; !listed {
			missing = append(missing, table.ID)
		} else if stamp != "" && stamp == table.Stamp && table.DescribedAt != nil && began.Sub(*table.DescribedAt) < redescribeAfter {
			delete(stamps, table.Name)
		}
	}
	for names := range slices.Chunk(slices.Sorted(maps.Keys(stamps)), RefreshBatch) {
		if err := s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return models.MarkStale(tx, connection.ID, names, stamps) }); err != nil {
			return err
		}
	}
	for ids := range slices.Chunk(missing, RefreshBatch) {
		err = errors.Join(err, s.markGone(s.app.DB.Write(ctx), ids, began))
	}
	return err
}

// markGone spares a table that a run has written since the service was asked.
func (s Tables) markGone(tx *gorm.DB, ids []int64, asked time.Time) error {
	return tx.Model(&models.CatalogTable{}).Where("id IN ? AND gone_at IS NULL AND (loaded_at IS NULL OR loaded_at < ?)", ids, asked).
		UpdateColumns(map[string]any{"gone_at": s.app.Now(), "stale": 0}).Error
}

func staleTables(tx *gorm.DB, connectionID int64) *gorm.DB {
	return tx.Model(&models.CatalogTable{}).Where("connection_id = ? AND stale > 0", connectionID)
}

// describeStale fetches details with one request at a time, so it takes little of the project's allowance.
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
		shapes, err := client.DescribeTables(ctx, names)
		if err != nil {
			return err
		}
		return s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return models.StoreShapes(tx, tables, shapes, s.app.Now()) })
	}).Error
}
