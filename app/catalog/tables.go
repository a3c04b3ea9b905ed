// Package catalog lists the tables of each MaxCompute project, files them in categories, and lets editors preview, query and
// download their rows.
package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Tables is the catalog's list of the tables and views of every MaxCompute connection. Its methods take a table's name as
// CONNECTION.TABLE. They also accept PROJECT.TABLE or TABLE if only one connection has such a table.
type Tables struct{ app *app.App }

// NewTables returns the catalog's tables, and registers the hooks and background tasks that keep them up to date.
func NewTables(a *app.App) Tables {
	s := Tables{a}
	a.Store.OnJobSaved(refileTarget)
	a.Runner.OnFinished(s.onRunFinished)
	a.Runner.Handle(refreshTask, s.onConnection(s.runRefresh))
	a.Runner.Handle(describeTask, s.onConnection(s.describeStale))
	a.Runner.Every("catalog.schedule", time.Minute, s.askDueRefreshes)
	return s
}

// Table is an entry of the catalog.
type Table struct {
	Name        string   `json:"name"`
	Connection  string   `json:"connection"`
	Project     string   `json:"project"`
	View        bool     `json:"view,omitempty"`
	Comment     string   `json:"comment,omitempty"`
	Description string   `json:"description,omitempty"`
	Owner       string   `json:"owner,omitempty"`
	Tags        []string `json:"tags"`
	Bytes       int64    `json:"bytes"`
	Favourite   bool     `json:"favourite,omitempty"`
	// ModifiedAt is when the table last got data. CheckedAt is when a run last found it to agree with its source.
	ModifiedAt *time.Time `json:"modified_at,omitempty"`
	CheckedAt  *time.Time `json:"checked_at,omitempty"`
	// Health combines the Health of all jobs that fill the table.
	Health models.Health `json:"health,omitzero"`
	// GoneAt is when a refresh found that MaxCompute no longer has the table.
	GoneAt *time.Time `json:"gone_at,omitempty"`
	// Categories lists the categories in which the table is filed.
	Categories []Category `json:"categories"`
	// Matches lists the columns in which a search found its words.
	Matches []ColumnMatch `json:"matches,omitempty"`
}

// FullName is CONNECTION.TABLE.
func (t Table) FullName() string { return t.Connection + "." + t.Name }

func fullName(t models.CatalogTable) string { return t.Connection.Name + "." + t.Name }

func tablesNamed(tx *gorm.DB, names ...string) ([]models.CatalogTable, error) {
	if len(names) == 0 || len(names) > app.MaxPageSize {
		return nil, fault.New(fault.Invalid, "Choose from 1 to %d tables.", app.MaxPageSize)
	}
	bare := make([]string, len(names))
	for i, name := range names {
		bare[i] = models.Storable(strings.ToLower(name[strings.LastIndex(name, ".")+1:]))
	}
	var candidates, found []models.CatalogTable
	if err := tx.Preload("Connection").Where("name IN ?", bare).Find(&candidates).Error; err != nil {
		return nil, err
	}
	fitting := map[string][]models.CatalogTable{}
	for _, table := range candidates {
		fitting[table.Name] = append(fitting[table.Name], table)
		for _, qualifier := range qualifiersOf(*table.Connection) {
			fitting[qualifier+"."+table.Name] = append(fitting[qualifier+"."+table.Name], table)
		}
	}
	// Pages use CONNECTION.TABLE. That form wins, even if another connection's project has the same name as this connection.
	for _, table := range candidates {
		fitting[strings.ToLower(fullName(table))] = []models.CatalogTable{table}
	}
	for _, name := range names {
		switch fits := fitting[strings.ToLower(name)]; len(fits) {
		case 0:
			return nil, fault.New(fault.NotFound, "The catalog has no table %s.", name).WithFix("If it is new, refresh the catalog.")
		case 1:
			found = append(found, fits[0])
		default:
			return nil, fault.New(fault.Invalid, "Several connections have a table %s.", name).
				WithFix("Name the connection too, as in %s.", fullName(fits[0]))
		}
	}
	return found, nil
}

// qualifiersOf returns the lower-case prefixes that can qualify the name of a connection's table: the connection, the project,
// and project.schema.
func qualifiersOf(connection models.Connection) []string {
	project := strings.ToLower(connection.Spec.Project)
	qualifiers := []string{strings.ToLower(connection.Name), project}
	if schema := connection.Spec.Schema; schema != "" {
		qualifiers = append(qualifiers, project+"."+strings.ToLower(schema))
	}
	return slices.Compact(qualifiers)
}

func tableNamed(tx *gorm.DB, name string) (models.CatalogTable, error) {
	tables, err := tablesNamed(tx, name)
	if err != nil {
		return models.CatalogTable{}, err
	}
	return tables[0], nil
}

// table checks the caller's role, and returns the named table.
func (s Tables) table(ctx context.Context, role models.Role, name string) (models.CatalogTable, error) {
	if err := app.Require(ctx, role); err != nil {
		return models.CatalogTable{}, err
	}
	return tableNamed(s.app.DB.Read(ctx), name)
}

func favouritesOf(tx *gorm.DB) *gorm.DB {
	return tx.Model(&models.Favourite{}).Where("person_id = ?", app.Actor(tx.Statement.Context).ID)
}

// entries converts catalog rows to Tables, adding their categories, favourite marks and health. It makes four queries, however
// many rows there are. Each row must have its Connection loaded.
func entries(tx *gorm.DB, rows []models.CatalogTable) ([]Table, error) {
	ids := models.TableIDs(rows)
	var starred []int64
	var filings []models.Filing
	branches, err := models.Branches(tx, tx.Model(&models.Filing{}).Select("category_id").Where("table_id IN ?", ids))
	err = errors.Join(err, favouritesOf(tx).Where("table_id IN ?", ids).Pluck("table_id", &starred).Error,
		tx.Where("table_id IN ?", ids).Order("table_id, category_id").Find(&filings).Error)
	categories := map[int64][]Category{}
	for _, filing := range filings {
		if branch := branches[filing.CategoryID]; branch != nil {
			categories[filing.TableID] = append(categories[filing.TableID], categoryOf(branch))
		}
	}
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = models.TargetKey(row.Connection.Spec, row.Name)
	}
	healths, healthErr := targetHealths(tx, keys)
	tables := make([]Table, len(rows))
	for i, row := range rows {
		tables[i] = Table{
			Name: row.Name, Connection: row.Connection.Name, Project: row.Connection.Spec.Project, View: row.IsView, Comment: row.Comment,
			Description: row.Description, Owner: row.Owner(), Tags: row.Tags, Bytes: row.Bytes, Favourite: slices.Contains(starred, row.ID),
			ModifiedAt: row.ModifiedAt, CheckedAt: row.CheckedAt, GoneAt: row.GoneAt,
			Categories: categories[row.ID], Health: healths[keys[i]],
		}
	}
	return tables, errors.Join(err, healthErr)
}

// TableDetail is all that the catalog has stored of a table.
type TableDetail struct {
	Table
	// AssignedOwner is the owner that a person entered in the catalog, if any. It takes precedence over MaxCompute's owner.
	AssignedOwner string `json:"assigned_owner,omitempty"`
	// Shape is the table's columns and properties. It has no columns until DescribedAt is set.
	Shape       plan.TargetTable `json:"shape"`
	DescribedAt *time.Time       `json:"described_at,omitempty"`
	// Pending is true while the table's details are waiting to be fetched again.
	Pending      bool  `json:"pending,omitempty"`
	CheckedRunID int64 `json:"checked_run,omitempty"`
	// TimeZone is the zone in which the table's date and time values are shown.
	TimeZone string    `json:"timezone"`
	Lineage  []Lineage `json:"lineage"`
	// ReadBy names the jobs whose SQL reads the table.
	ReadBy []string `json:"read_by,omitempty"`
}

// Lineage describes a job that fills a table.
type Lineage struct {
	Job          string   `json:"job"`
	Connection   string   `json:"source_connection,omitempty"`
	SourceTables []string `json:"source_tables"`
	// Columns maps each column of the table to the source column that fills it.
	Columns map[string]string `json:"columns"`
	// Lingering lists the columns that still hold old values which the column rules now exclude or mask.
	Lingering []string `json:"lingering,omitempty"`
	// Outdated says why the job's last result is out of date, if it is.
	Outdated i18n.Text `json:"outdated,omitzero"`
	// OtherConnections names the connections of the job's shards on other servers.
	OtherConnections []string `json:"other_connections,omitempty"`
	// After names the job's upstream jobs, and Before names its downstream jobs.
	After  []string `json:"after"`
	Before []string `json:"before"`
}

// Get returns one table.
func (s Tables) Get(ctx context.Context, name string) (TableDetail, error) {
	row, err := s.table(ctx, models.Viewer, name)
	if err != nil {
		return TableDetail{}, err
	}
	tx := s.app.DB.Read(ctx)
	tables, err := entries(tx, []models.CatalogTable{row})
	lineage, lineageErr := lineageOf(tx, row)
	var stored models.CatalogShape
	readers, readersErr := readersOf(tx, models.TargetKey(row.Connection.Spec, row.Name))
	err = errors.Join(err, lineageErr, readersErr, tx.Where("table_id = ?", row.ID).Limit(1).Find(&stored).Error)
	return TableDetail{
		Table: tables[0], AssignedOwner: row.AssignedOwner, Shape: stored.Shape, DescribedAt: row.DescribedAt, Pending: row.Stale > 0,
		CheckedRunID: row.CheckedRunID, TimeZone: row.Connection.Spec.Zone().String(), Lineage: lineage, ReadBy: readers,
	}, err
}

func lineageOf(tx *gorm.DB, table models.CatalogTable) (all []Lineage, err error) {
	var jobs []models.Job
	key := models.TargetKey(table.Connection.Spec, table.Name)
	if err := tx.Scopes(models.Filling(key)).Order("id").Find(&jobs).Error; err != nil {
		return nil, err
	}
	for _, job := range jobs {
		lineage := Lineage{
			Job: job.Name, Connection: job.Spec.Source.Connection,
			Columns: map[string]string{}, Lingering: job.Lingering, After: job.Spec.After,
		}
		if names := job.Spec.Source.Connections(); len(names) > 1 {
			lineage.OtherConnections = names[1:]
		}
		for _, source := range job.Spec.Source.Tables() {
			if source.Table != "" {
				lineage.SourceTables = append(lineage.SourceTables, source.String())
			}
		}
		for _, column := range job.State.Loaded() {
			if !slices.Contains(job.Lingering, column.Target) || isStillFilled(job, column) {
				lineage.Columns[column.Target] = column.Source
			}
		}
		lineage.SourceTables = append(lineage.SourceTables, plan.TablesOfJob(job.Spec).Reads...)
		var outdatedErr error
		lineage.Outdated, outdatedErr = app.LastOutdated(tx, job)
		waiting := tx.Model(&models.Job{}).Where("id IN (SELECT job_id FROM dependencies WHERE upstream_id = ?)", job.ID)
		err = errors.Join(err, outdatedErr, waiting.Order("name").Pluck("name", &lineage.Before).Error)
		all = append(all, lineage)
	}
	return all, err
}

// targetHealths returns the Health of each table, by target key. If several jobs fill a table, the worst value of each field
// counts.
func targetHealths(tx *gorm.DB, keys []string) (map[string]models.Health, error) {
	var jobs []models.Job
	err := tx.Select(append([]string{"target_key"}, models.HealthColumns...)).Where("target_key IN ?", keys).Find(&jobs).Error
	healths := map[string]models.Health{}
	for _, job := range jobs {
		own := job.Health
		if other, shared := healths[job.TargetKey]; shared {
			if own.Difference == nil {
				own.Difference, own.DifferenceRunID = other.Difference, other.DifferenceRunID
			}
			otherIsOlder := other.ComparedAt != nil && own.ComparedAt != nil && other.ComparedAt.Before(*own.ComparedAt)
			if other.ComparedAt == nil || otherIsOlder {
				own.ComparedAt = other.ComparedAt
			}
			own.Partial, own.QuietChanges = own.Partial || other.Partial, own.QuietChanges+other.QuietChanges
			own.Lost = append(own.Lost, other.Lost...)
		}
		healths[job.TargetKey] = own
	}
	return healths, err
}

func readersOf(tx *gorm.DB, tableKey string) (names []string, err error) {
	err = tx.Model(&models.Job{}).Where("id IN (SELECT job_id FROM sql_tables WHERE table_key = ? AND NOT written)", tableKey).
		Order("lower(name)").Pluck("name", &names).Error
	return names, err
}

// isStillFilled reports whether a job still writes a lingering column. That is so if the column is now masked, or is JSON with
// some keys removed, and not if it is excluded.
func isStillFilled(job models.Job, column plan.LoadedColumn) bool {
	verdict := policy.For(job.Spec.Source).Of(column.Source)
	isNested := func(held plan.Holding) bool { return held.Target == column.Target && held.Nested }
	isRedacted := verdict.Mask != "" || slices.ContainsFunc(job.State.Holdings().Columns, isNested)
	return !verdict.Excluded && isRedacted
}
