package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
)

const (
	maxQueryBytes = 100_000
	keepQueries   = 30 * 24 * time.Hour
)

// Queries is the SELECTs that editors run. Each person sees only their own queries. MaxCompute runs a query and holds its
// result, so a query survives a restart of MaxSync, and any server can show it.
type Queries struct {
	app     *app.App
	results *openResults
}

// NewQueries returns the query service, and registers the daily deletion of old queries.
func NewQueries(a *app.App) Queries {
	s := Queries{app: a, results: &openResults{}}
	a.Runner.Every("queries.prune", 24*time.Hour, s.prune)
	return s
}

// QueryRequest is one read-only SELECT.
type QueryRequest struct {
	// Connection may be left out if there is only one MaxCompute connection.
	Connection string `json:"connection,omitempty"`
	SQL        string `json:"sql"`
	// FullScan allows reading a partitioned table with no partition filter, which is billed for all of it.
	FullScan bool `json:"full_scan,omitempty"`
}

// QueryRun is a query that has been started.
type QueryRun struct {
	ID int64 `json:"id"`
	QueryRequest
	Status    models.Status `json:"status"`
	Error     *fault.Error  `json:"error,omitempty"`
	TimeZone  string        `json:"timezone"`
	CreatedAt time.Time     `json:"created_at"`
}

func queryRunOf(q models.Query) QueryRun {
	return QueryRun{
		ID: q.ID, QueryRequest: QueryRequest{Connection: q.Connection.Name, SQL: q.SQL, FullScan: q.FullScan},
		Status: q.Status, Error: q.Error, TimeZone: q.Connection.Spec.Zone().String(), CreatedAt: q.CreatedAt,
	}
}

func (s Queries) connection(ctx context.Context, name string) (models.Connection, error) {
	connections, err := projects(app.WhereSet(s.app.DB.Read(ctx), "lower(name) = lower(?)", name))
	switch {
	case err != nil:
		return models.Connection{}, err
	case len(connections) == 1:
		return connections[0], nil
	case name != "":
		return models.Connection{}, fault.At("connection", "%s is not a MaxCompute connection.", name)
	}
	return models.Connection{}, fault.At("connection", "Choose a MaxCompute connection.")
}

// Start submits a query to MaxCompute. It refuses anything but a single SELECT, and a SELECT that may read a lingering column.
func (s Queries) Start(ctx context.Context, request QueryRequest) (QueryRun, error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return QueryRun{}, err
	}
	if len(request.SQL) > maxQueryBytes {
		return QueryRun{}, fault.At("sql", "This can be at most %d bytes long.", maxQueryBytes)
	}
	query := models.Query{
		Login: app.Actor(ctx).Login, SQL: models.Storable(strings.TrimSpace(request.SQL)),
		FullScan: request.FullScan, Status: models.Running,
	}
	var problems fault.Fields
	hints, sql := plan.EditionSettings(query.SQL)
	sql, err := plan.ReadOnlyQuery(sql)
	problems.Include("sql", err)
	connection, err := s.connection(ctx, request.Connection)
	if err := errors.Join(err, problems.Err()); err != nil {
		return QueryRun{}, err
	}
	if err := checkNoLingering(s.app.DB.Read(ctx), connection.Spec, sql); err != nil {
		return QueryRun{}, err
	}
	if err := s.app.Record(s.app.DB.Write(ctx), app.AreaQuery, connection.Name, "Ran the query %s", query.SQL); err != nil {
		return QueryRun{}, err
	}
	query.ConnectionID, query.Connection, query.CreatedAt = connection.ID, &connection, s.app.Now()
	err = s.app.AskProject(ctx, connection, func(ctx context.Context, client *maxcompute.Client) error {
		query.InstanceID, err = client.SQL.Submit(ctx, maxcompute.Statement{
			SQL: sql, Zone: connection.Spec.Zone().String(), FullScan: query.FullScan, ProjectTypes: true, Hints: hints,
		})
		return err
	})
	if err == nil {
		err = s.app.DB.Write(context.WithoutCancel(ctx)).Create(&query).Error
	}
	return queryRunOf(query), err
}

func (s Queries) prune(ctx context.Context) error {
	return s.app.DB.Write(ctx).Where("created_at < ?", s.app.Now().Add(-keepQueries)).Delete(&models.Query{}).Error
}

func ownQueries(tx *gorm.DB) *gorm.DB {
	return tx.Preload("Connection").Where("login = ?", app.Actor(tx.Statement.Context).Login)
}

func (s Queries) own(ctx context.Context, id int64) (models.Query, error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return models.Query{}, err
	}
	return models.Take[models.Query](ownQueries(s.app.DB.Read(ctx)).Where("id = ?", id), "You have no query %s.", id)
}

// Recent returns the caller's last twenty queries.
func (s Queries) Recent(ctx context.Context) (recent []QueryRun, err error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return nil, err
	}
	var queries []models.Query
	err = ownQueries(s.app.DB.Read(ctx)).Order("id DESC").Limit(20).Find(&queries).Error
	for _, query := range queries {
		recent = append(recent, queryRunOf(query))
	}
	return recent, err
}

// Get returns a query. If the query is running, Get waits up to the timeout for it to finish.
func (s Queries) Get(ctx context.Context, id int64, timeout time.Duration) (QueryRun, error) {
	query, err := s.own(ctx, id)
	if err != nil {
		return QueryRun{}, err
	}
	if query.Status == models.Running {
		deadline := time.Now().Add(timeout)
		err = retry.Poll(ctx, retry.Between(50*time.Millisecond, time.Second), func() (bool, error) {
			err := s.poll(ctx, &query)
			return query.Status != models.Running || !time.Now().Before(deadline), err
		})
	}
	return queryRunOf(query), err
}

// poll asks MaxCompute whether a running query has finished, and if so stores the outcome.
func (s Queries) poll(ctx context.Context, query *models.Query) error {
	return s.app.AskProject(ctx, *query.Connection, func(ctx context.Context, client *maxcompute.Client) error {
		ended, err := client.SQL.Ended(ctx, query.InstanceID)
		if ended {
			err = client.SQL.Wait(ctx, query.InstanceID)
		} else if !fault.Is(err, fault.NotFound) {
			return err
		}
		if fault.Retryable(err) || ctx.Err() != nil {
			return err
		}
		query.Status, query.Error = models.Succeeded, app.Shown(ctx, err)
		if err != nil {
			query.Status = models.Failed
		}
		return s.storeOutcome(ctx, query)
	})
}

func (s Queries) storeOutcome(ctx context.Context, query *models.Query) error {
	row := s.app.DB.Write(ctx).Model(&models.Query{ID: query.ID})
	if query.Status != models.Cancelled {
		row = row.Where("status = ?", models.Running)
	}
	return row.Select("status", "error").UpdateColumns(query).Error
}

// Cancel stops a query in MaxCompute.
func (s Queries) Cancel(ctx context.Context, id int64) (QueryRun, error) {
	query, err := s.own(ctx, id)
	if err != nil {
		return QueryRun{}, err
	}
	if query.Status == models.Running {
		query.Status = models.Cancelled
		err = s.app.AskProject(ctx, *query.Connection, func(ctx context.Context, client *maxcompute.Client) error {
			if err := client.SQL.Stop(ctx, query.InstanceID); err != nil {
				return err
			}
			return s.storeOutcome(ctx, &query)
		})
	}
	return queryRunOf(query), err
}

// openResults caches the download sessions of recent query results. A project may open only 200 sessions in 5 minutes, and runs
// need them too.
type openResults struct {
	mu    sync.Mutex
	slots [32]openResult
}

type openResult struct {
	instanceID string
	openedAt   time.Time
	download   *maxcompute.Download
}

func (o *openResults) slot(query models.Query, replacement *openResult) openResult {
	o.mu.Lock()
	defer o.mu.Unlock()
	slot := &o.slots[query.ID%int64(len(o.slots))]
	if replacement != nil {
		*slot = *replacement
	}
	return *slot
}

func (s Queries) result(ctx context.Context, id int64) (query models.Query, download *maxcompute.Download, err error) {
	if query, err = s.own(ctx, id); err == nil && query.Status == models.Running {
		err = s.poll(ctx, &query)
	}
	if err != nil {
		return query, nil, err
	}
	if query.Status != models.Succeeded {
		return query, nil, fault.New(fault.Conflict, "Query %s has no result, because it has not succeeded.", id)
	}
	// A rule may have been added since the query ran.
	if err := checkNoLingering(s.app.DB.Read(ctx), query.Connection.Spec, query.SQL); err != nil {
		return query, nil, err
	}
	open := s.results.slot(query, nil)
	if open.instanceID == query.InstanceID && s.app.Now().Sub(open.openedAt) < 10*time.Minute {
		return query, open.download, nil
	}
	err = s.app.AskProject(ctx, *query.Connection, func(ctx context.Context, client *maxcompute.Client) error {
		download, err = client.Results.Open(ctx, query.InstanceID)
		return err
	})
	if fault.Is(err, fault.NotFound) {
		err = fault.New(fault.NotFound, "MaxCompute no longer has this result.").WithFix("Run the query again.")
	} else if err == nil {
		s.results.slot(query, &openResult{instanceID: query.InstanceID, openedAt: s.app.Now(), download: download})
	}
	return query, download, err
}

// Rows returns a page of a query's result.
func (s Queries) Rows(ctx context.Context, id int64, q app.Query) (rows Rows, err error) {
	query, download, err := s.result(ctx, id)
	if err != nil {
		return rows, err
	}
	err = s.app.Ask(ctx, query.Connection.Spec, func(ctx context.Context, _ spec.Connection) error {
		rows, err = readRows(ctx, download, query.Connection.Spec.Zone(), q)
		return err
	})
	return rows, err
}

// Download prepares a file of a query's whole result.
func (s Queries) Download(ctx context.Context, id int64, format sheet.Format) (*Export, error) {
	query, download, err := s.result(ctx, id)
	if err != nil {
		return nil, err
	}
	export, err := newExport(fmt.Sprint("query_", id), format, download.Columns, *query.Connection)
	if err := cmp.Or(err, export.fromResult(ctx, download)); err != nil {
		return nil, err
	}
	return export, s.app.Record(s.app.DB.Write(ctx), app.AreaQuery, query.Connection.Name, "Downloaded the result of %s", query.SQL)
}
