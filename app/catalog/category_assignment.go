package catalog

import (
	"context"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Filing names a category and some tables, with each table named as for Tables.Get.
type Filing struct {
	Path   string   `json:"path"`
	Tables []string `json:"tables"`
}

// File puts tables in a category, and creates the category if needed. The tables also stay in their other categories.
func (s Categories) File(ctx context.Context, filing Filing) (category Category, err error) {
	err = s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		path, err := spec.ParseCategoryPath(filing.Path)
		if err != nil {
			return err
		}
		if len(path) == 0 {
			return errNoCategory("path")
		}
		tables, err := tablesNamed(tx, filing.Tables...)
		if err != nil {
			return err
		}
		id, err := models.EnsureCategory(tx, path)
		if err != nil {
			return err
		}
		if err := models.FileTables(tx, id, models.TableIDs(tables)...); err != nil {
			return err
		}
		if category, err = categoryByID(tx, id); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaCategory, category.Path, "Filed %d {table|tables}.", len(tables))
	})
	return category, err
}

// Unfile removes tables from a category and from its descendants.
func (s Categories) Unfile(ctx context.Context, filing Filing) error {
	return s.changeCategory(ctx, filing.Path, func(tx *gorm.DB, branch models.Branch) error {
		tables, err := tablesNamed(tx, filing.Tables...)
		if err != nil {
			return err
		}
		if err := models.UnfileTables(tx, branch.Last().ID, models.TableIDs(tables)...); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaCategory, branch.Path().String(), "Took out %d {table|tables}.", len(tables))
	})
}

// FilingRule files every table whose name matches Pattern in the category at Path, including tables that appear later.
type FilingRule struct {
	Path    string `json:"path" form:"path"`
	Pattern string `json:"pattern" form:"pattern"`
}

var rulePattern = regexp.MustCompile(`^[\w*?]{1,128}$`)

func (r FilingRule) pattern() string {
	return models.Storable(strings.ToLower(strings.TrimSpace(r.Pattern)))
}

func (r FilingRule) stored(tx *gorm.DB, branch models.Branch) (rules []models.CategoryRule, err error) {
	err = tx.Where("category_id = ? AND pattern = ?", branch.Last().ID, r.pattern()).Find(&rules).Error
	return rules, err
}

// AddRule saves a filing rule, and returns how many existing tables match it.
func (s Categories) AddRule(ctx context.Context, rule FilingRule) (matched int, err error) {
	err = s.changeCategory(ctx, rule.Path, func(tx *gorm.DB, branch models.Branch) error {
		if !rulePattern.MatchString(rule.pattern()) {
			return fault.At("pattern", "Write a table's name with * for any text and ? for one character, as in ods_shop_*.")
		}
		same, err := rule.stored(tx, branch)
		if err != nil {
			return err
		}
		if len(same) > 0 {
			return fault.At("pattern", "The category has this rule already.")
		}
		matched, err = models.AddRule(tx, &models.CategoryRule{CategoryID: branch.Last().ID, Pattern: rule.pattern()})
		if err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaCategory, branch.Path().String(), "Added the rule %s.", rule.pattern())
	})
	return matched, err
}

// DeleteRule deletes a filing rule, and unfiles the tables that were in the category only because of that rule.
func (s Categories) DeleteRule(ctx context.Context, rule FilingRule) error {
	return s.changeCategory(ctx, rule.Path, func(tx *gorm.DB, branch models.Branch) error {
		stored, err := rule.stored(tx, branch)
		if err == nil && len(stored) == 0 {
			err = fault.New(fault.NotFound, "The category has no rule %s.", rule.pattern())
		}
		// There can be duplicates, because a deleted category's filing rules move to its parent, which may already have had the same
		// rule.
		for i := 0; i < len(stored) && err == nil; i++ {
			err = models.DeleteRule(tx, stored[i])
		}
		if err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaCategory, branch.Path().String(), "Removed the rule %s.", rule.pattern())
	})
}
