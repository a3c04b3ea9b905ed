package models

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
)

// CatalogTable is a table or view in a MaxCompute project. Write its searchable fields only through this package's functions,
// inside DB.Tx, because they also update the search index and the categories' counts.
type CatalogTable struct {
	ID           int64
	ConnectionID int64
	// Connection is loaded by Preload.
	Connection *Connection `gorm:"->"`
	// Name is in lower case.
	Name         string
	Comment      string
	ServiceOwner string
	IsView       bool
	Bytes        int64

	// AssignedOwner, Description and Tags are entered by users. A refresh of the catalog never changes them.
	AssignedOwner string
	Description   string
	Tags          []string `gorm:"serializer:json"`

	// ModifiedAt is when anyone last wrote data to the table. LoadedAt is when a MaxSync job last did.
	ModifiedAt *time.Time
	LoadedAt   *time.Time
	// CheckedAt is when the run CheckedRunID found that the table agrees with its source.
	CheckedAt    *time.Time
	CheckedRunID int64
	// DescribedAt is when the table's details were last fetched. GoneAt is when a refresh found that the table no longer exists.
	DescribedAt *time.Time
	GoneAt      *time.Time
	// Stamp is a fingerprint of the table's entry in MaxCompute's list of tables. Its details are fetched again only when this
	// changes.
	Stamp string
	// Stale counts the changes to the table since its details were fetched. It is 0 if they are up to date.
	Stale int64
}

// Owner returns the owner that users have assigned, or else the account that owns the table in MaxCompute.
func (t CatalogTable) Owner() string { return cmp.Or(t.AssignedOwner, t.ServiceOwner) }

// CatalogShape is a table's columns and properties, as they were last fetched from MaxCompute.
type CatalogShape struct {
	TableID int64            `gorm:"primaryKey;autoIncrement:false"`
	Shape   plan.TargetTable `gorm:"serializer:json"`
}

// Favourite is a table that a person has starred.
type Favourite struct {
	PersonID int64 `gorm:"primaryKey"`
	TableID  int64 `gorm:"primaryKey"`
}

// CatalogRefresh is the status of the latest refresh of one connection's tables in the catalog.
type CatalogRefresh struct {
	ConnectionID      int64 `gorm:"primaryKey;autoIncrement:false"`
	ConnectionVersion int
	Pending           bool
	AskedAt           time.Time
	SucceededAt       *time.Time
	Error             *fault.Error `gorm:"serializer:json"`
}

// Query is a SELECT that a person ran from the catalog.
type Query struct {
	ID           int64
	ConnectionID int64
	Connection   *Connection `gorm:"->"`
	Login        string
	SQL          string
	FullScan     bool
	InstanceID   string
	// Status is updated only when someone asks for the query, so it may be out of date.
	Status    Status
	Error     *fault.Error `gorm:"serializer:json"`
	CreatedAt time.Time
}

// TableIDs returns the ids of tables.
func TableIDs(tables []CatalogTable) []int64 {
	ids := make([]int64, len(tables))
	for i, table := range tables {
		ids[i] = table.ID
	}
	return ids
}

// EnsureTables returns a connection's tables with the given names. It adds the missing ones as stale, and files them by the
// category rules.
func EnsureTables(tx *gorm.DB, connectionID int64, names ...string) ([]CatalogTable, error) {
	var known, added []CatalogTable
	if err := tx.Where("name IN ? AND connection_id = ?", names, connectionID).Find(&known).Error; err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, table := range known {
		seen[table.Name] = true
	}
	for _, name := range names {
		if !seen[name] {
			seen[name], added = true, append(added, CatalogTable{ConnectionID: connectionID, Name: name, Stale: 1})
		}
	}
	if len(added) == 0 {
		return known, nil
	}
	var rules []CategoryRule
	if err := errors.Join(tx.Create(&added).Error, tx.Find(&rules).Error); err != nil {
		return nil, err
	}
	_, err := fileByRules(tx, rules, added)
	return append(known, added...), errors.Join(err, recount(tx, TableIDs(added)), indexTables(tx, added, nil))
}

// MarkStale stores the new stamps of the named tables, and marks the tables so that their details are fetched again.
func MarkStale(tx *gorm.DB, connectionID int64, names []string, stamps map[string]string) error {
	tables, err := EnsureTables(tx, connectionID, names...)
	for i, table := range tables {
		tables[i].Stamp, tables[i].Stale, tables[i].GoneAt = stamps[table.Name], table.Stale+1, nil
	}
	return errors.Join(err, createAll(tx.Clauses(clause.OnConflict{UpdateAll: true}), tables))
}

// StoreShapes stores the details that MaxCompute returned. asked is the tables as they were read before the request, so that a
// table which has changed since stays stale. A table with no shape, because the account may not describe it, keeps its old
// details.
func StoreShapes(tx *gorm.DB, asked []CatalogTable, shapes []plan.TargetTable, now time.Time) error {
	byName, staleThen := map[string]plan.TargetTable{}, map[int64]int64{}
	for _, shape := range shapes {
		byName[strings.ToLower(shape.Name)] = shape
	}
	for _, table := range asked {
		staleThen[table.ID] = table.Stale
	}
	var tables []CatalogTable
	if err := tx.Where("id IN ?", TableIDs(asked)).Find(&tables).Error; err != nil {
		return err
	}
	var described []CatalogShape
	for i := range tables {
		table := &tables[i]
		if table.Stale == staleThen[table.ID] {
			table.Stale = 0
		}
		if shape, ok := byName[table.Name]; ok {
			table.describe(shape, now)
			described = append(described, CatalogShape{TableID: table.ID, Shape: shape})
		}
	}
	upsert := tx.Clauses(clause.OnConflict{UpdateAll: true}).Session(&gorm.Session{})
	return errors.Join(createAll(upsert, tables), createAll(upsert, described), indexTables(tx, tables, described))
}

func (t *CatalogTable) describe(shape plan.TargetTable, now time.Time) {
	t.Comment, t.ServiceOwner, t.IsView, t.Bytes = Storable(shape.Comment), Storable(shape.Owner), shape.View, shape.Bytes
	t.DescribedAt, t.GoneAt = &now, nil
	if !shape.Modified.IsZero() {
		t.ModifiedAt = &shape.Modified
	}
}

// SaveNotes stores a table's owner, description and tags.
func SaveNotes(tx *gorm.DB, table CatalogTable) error {
	err := tx.Model(&CatalogTable{ID: table.ID}).Select("assigned_owner", "description", "tags").UpdateColumns(&table).Error
	return errors.Join(err, indexTables(tx, []CatalogTable{table}, nil))
}

// ForgetTables removes the tables that match a SQL condition from the catalog, with their owners, descriptions and tags.
func ForgetTables(tx *gorm.DB, condition string, args ...any) error {
	var all []int64
	if err := tx.Model(&CatalogTable{}).Where(condition, args...).Order("id").Pluck("id", &all).Error; err != nil {
		return err
	}
	for ids := range slices.Chunk(all, idsAtOnce) {
		left, err := removeMembers(tx, ids)
		err = errors.Join(err, followMembers(tx, left, nil), unindexTables(tx, ids), tx.Delete(&CatalogTable{}, ids).Error)
		if err != nil {
			return err
		}
	}
	return nil
}
