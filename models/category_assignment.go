package models

import (
	"errors"
	"slices"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine/spec"
)

// idsAtOnce keeps a statement well within SQLite's and PostgreSQL's limits on the number of parameters.
const idsAtOnce = 1000

// Filing puts a table in a category.
type Filing struct {
	CategoryID int64 `gorm:"primaryKey"`
	TableID    int64 `gorm:"primaryKey"`
	// RuleID is nil if a person or a job filed the table.
	RuleID *int64
}

// CategoryRule files every existing and future table whose name matches Pattern (see spec.Match) in a category.
type CategoryRule struct {
	ID         int64
	CategoryID int64
	Pattern    string
}

func pluckTableIDs(query *gorm.DB) (ids []int64, err error) {
	err = query.Pluck("table_id", &ids).Error
	return ids, err
}

// FileTables puts tables in a category. They stay there even if a rule that had also filed them is deleted.
func FileTables(tx *gorm.DB, categoryID int64, tableIDs ...int64) error {
	var filings []Filing
	for _, id := range slices.Compact(slices.Sorted(slices.Values(tableIDs))) {
		filings = append(filings, Filing{CategoryID: categoryID, TableID: id})
	}
	return errors.Join(createAll(tx.Clauses(clause.OnConflict{UpdateAll: true}), filings), recount(tx, tableIDs))
}

func createAll[T any](tx *gorm.DB, rows []T) error {
	if len(rows) == 0 {
		return nil
	}
	return tx.Create(&rows).Error
}

// UnfileTables takes tables out of a category and of all those below it.
func UnfileTables(tx *gorm.DB, categoryID int64, tableIDs ...int64) error {
	err := tx.Exec(`WITH RECURSIVE below (id) AS (
			SELECT id FROM categories WHERE id = ? UNION ALL SELECT c.id FROM below JOIN categories c ON c.parent_id = below.id)
		DELETE FROM filings WHERE table_id IN ? AND category_id IN (SELECT id FROM below)`, categoryID, tableIDs).Error
	return errors.Join(err, recount(tx, tableIDs))
}

// AddRule saves a rule, files the tables that match it, and returns how many matched.
func AddRule(tx *gorm.DB, rule *CategoryRule) (int, error) {
	var tables []CatalogTable
	if err := errors.Join(tx.Create(rule).Error, tx.Select("id", "name").Find(&tables).Error); err != nil {
		return 0, err
	}
	tableIDs, err := fileByRules(tx, []CategoryRule{*rule}, tables)
	return len(tableIDs), errors.Join(err, recount(tx, tableIDs))
}

// DeleteRule deletes a rule, and takes out the tables that were in the category only because of that rule.
func DeleteRule(tx *gorm.DB, rule CategoryRule) error {
	var tables []CatalogTable
	var others []CategoryRule
	err := errors.Join(
		tx.Select("id", "name").Where("id IN (SELECT table_id FROM filings WHERE rule_id = ?)", rule.ID).Find(&tables).Error,
		tx.Where("rule_id = ?", rule.ID).Delete(&Filing{}).Error,
		tx.Delete(&rule).Error,
		tx.Where("category_id = ?", rule.CategoryID).Find(&others).Error)
	if err != nil {
		return err
	}
	_, err = fileByRules(tx, others, tables)
	return errors.Join(err, recount(tx, TableIDs(tables)))
}

// fileByRules files tables in the categories whose table-name rules they match. The caller must then call recount.
func fileByRules(tx *gorm.DB, rules []CategoryRule, tables []CatalogTable) (tableIDs []int64, err error) {
	var filings []Filing
	for _, table := range tables {
		for _, rule := range rules {
			if spec.Match(rule.Pattern, table.Name) {
				filings = append(filings, Filing{CategoryID: rule.CategoryID, TableID: table.ID, RuleID: &rule.ID})
				tableIDs = append(tableIDs, table.ID)
			}
		}
	}
	return tableIDs, createAll(tx.Clauses(clause.OnConflict{DoNothing: true}), filings)
}

type member struct{ TableID, CategoryID int64 }

// recount recomputes which categories contain the given tables, directly or through a descendant, and updates the categories'
// counts.
func recount(tx *gorm.DB, tableIDs []int64) error {
	for ids := range slices.Chunk(tableIDs, idsAtOnce) {
		var joined []member
		left, err := removeMembers(tx, ids)
		err = errors.Join(err, tx.Raw(`WITH RECURSIVE above (table_id, category_id, table_name) AS (
				SELECT t.id, coalesce(f.category_id, ?), t.name
					FROM catalog_tables t LEFT JOIN filings f ON f.table_id = t.id WHERE t.id IN ?
				UNION SELECT table_id, c.parent_id, table_name
					FROM above JOIN categories c ON c.id = category_id WHERE c.parent_id IS NOT NULL)
			INSERT INTO category_members (table_id, category_id, table_name) SELECT * FROM above RETURNING table_id, category_id`,
			UnfiledCategory, ids).Scan(&joined).Error)
		if err := errors.Join(err, followMembers(tx, left, joined)); err != nil {
			return err
		}
	}
	return nil
}

func removeMembers(tx *gorm.DB, tableIDs []int64) (left []member, err error) {
	err = tx.Raw("DELETE FROM category_members WHERE table_id IN ? RETURNING table_id, category_id", tableIDs).Scan(&left).Error
	return left, err
}

// followMembers updates the categories' table counts and the search index, after tables have left and joined categories.
func followMembers(tx *gorm.DB, left, joined []member) (err error) {
	edits, growth := indexEdits{}, map[int64]int{}
	for value, members := range [][]member{left, joined} {
		for _, m := range members {
			edits.setter(categoryField, m.TableID, value)(categoryGram(m.CategoryID))
			growth[m.CategoryID] += 2*value - 1
		}
	}
	for id, tables := range growth {
		if tables != 0 {
			err = errors.Join(err, tx.Exec("UPDATE categories SET table_count = table_count + ? WHERE id = ?", tables, id).Error)
		}
	}
	return errors.Join(err, edits.apply(tx))
}

func categoryGram(id int64) string { return strconv.FormatInt(id, 10) }

// JobTarget links a job that has succeeded to its target table in the catalog.
type JobTarget struct {
	JobID   int64 `gorm:"primaryKey;autoIncrement:false"`
	TableID int64
	// Path is the job's category setting when the table was last filed. Until the setting changes, runs leave the table where
	// users have moved it.
	Path       string
	CategoryID *int64
}

// FileJobTarget links a job to its target table. If the job's category setting is new or has changed, it moves the table to that
// category.
func FileJobTarget(tx *gorm.DB, job Job, tableID int64) error {
	var old JobTarget
	if err := tx.Where("job_id = ?", job.ID).Limit(1).Find(&old).Error; err != nil {
		return err
	}
	path, err := spec.ParseCategoryPath(job.Spec.Category)
	unchanged := old.TableID == tableID && old.Path == path.String()
	if err != nil || unchanged {
		return err
	}
	target := JobTarget{JobID: job.ID, TableID: tableID, Path: path.String()}
	if len(path) > 0 {
		categoryID, err := EnsureCategory(tx, path)
		if err != nil {
			return err
		}
		target.CategoryID = &categoryID
	}
	err = tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&target).Error
	if err == nil && old.TableID == tableID {
		err = tx.Where("table_id = @table AND category_id = @category AND rule_id IS NULL AND NOT EXISTS "+
			"(SELECT 1 FROM job_targets WHERE table_id = @table AND category_id = @category)",
			map[string]any{"table": tableID, "category": old.CategoryID}).Delete(&Filing{}).Error
	}
	if err == nil && target.CategoryID != nil {
		return FileTables(tx, *target.CategoryID, tableID)
	}
	return errors.Join(err, recount(tx, []int64{tableID}))
}
