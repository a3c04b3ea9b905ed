package models

import (
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// The two built-in categories, which have no name. TopCategory is the root of the tree, so it contains every table.
const (
	TopCategory     int64 = 1
	UnfiledCategory int64 = 2
)

// Category is a node of the catalog's tree. Write it only through this package's functions, inside DB.Tx.
type Category struct {
	ID         int64
	ParentID   *int64
	Name       string
	FoldedName string
	Position   int
	// TableCount is the number of distinct tables in this category and its descendants.
	TableCount int64
	// HasChildren is loaded by ChildCategories.
	HasChildren bool `gorm:"->"`
}

// Branch is the path from the root of the tree to one category, both included.
type Branch []Category

// Last returns the category that the branch leads to.
func (b Branch) Last() Category { return b[len(b)-1] }

// Path returns the names along the branch, without the root.
func (b Branch) Path() (path spec.CategoryPath) {
	for _, category := range b[1:] {
		path = append(path, category.Name)
	}
	return path
}

// Branches returns the branch of each category that exists, by id. ids is a slice or a query.
func Branches(tx *gorm.DB, ids any) (map[int64]Branch, error) {
	var rows []Category
	err := tx.Raw(`WITH RECURSIVE above (id, parent_id) AS (
			SELECT id, parent_id FROM categories WHERE id IN (?)
			UNION SELECT c.id, c.parent_id FROM above JOIN categories c ON c.id = above.parent_id)
		SELECT * FROM categories WHERE id IN (SELECT id FROM above)`, ids).Scan(&rows).Error
	byID, branches := map[int64]Category{}, map[int64]Branch{}
	for _, row := range rows {
		byID[row.ID] = row
	}
	for _, row := range rows {
		branch := Branch{row}
		for branch.Last().ParentID != nil {
			branch = append(branch, byID[*branch.Last().ParentID])
		}
		slices.Reverse(branch)
		branches[row.ID] = branch
	}
	return branches, err
}

// BranchByID finds a category.
func BranchByID(tx *gorm.DB, id int64) (Branch, error) {
	branches, err := Branches(tx, []int64{id})
	if err == nil && branches[id] == nil {
		err = fault.New(fault.NotFound, "This category does not exist, or has been deleted.")
	}
	return branches[id], err
}

// BranchAt finds a category by its path, ignoring case.
func BranchAt(tx *gorm.DB, path spec.CategoryPath) (Branch, error) {
	branch, err := BranchByID(tx, TopCategory)
	for i := 0; i < len(path) && err == nil; i++ {
		var child Category
		child, err = Take[Category](named(tx, branch.Last().ID, path[i]), "There is no category %s.", path[:i+1])
		branch = append(branch, child)
	}
	return branch, err
}

func named(tx *gorm.DB, parentID int64, name string) *gorm.DB {
	return tx.Where("parent_id = ? AND folded_name = ?", parentID, strings.ToLower(name))
}

// EnsureCategory returns the id of the category at a path, making whatever is missing of it.
func EnsureCategory(tx *gorm.DB, path spec.CategoryPath) (id int64, err error) {
	id = TopCategory
	for _, name := range path {
		var child Category
		if err := named(tx, id, name).Limit(1).Find(&child).Error; err != nil {
			return 0, err
		}
		if child.ID == 0 {
			child = Category{ParentID: new(id), Name: name, FoldedName: strings.ToLower(name)}
			if child.Position, err = nextPosition(tx, id); err != nil {
				return 0, err
			}
			if err := tx.Create(&child).Error; err != nil {
				return 0, err
			}
		}
		id = child.ID
	}
	return id, nil
}

func nextPosition(tx *gorm.DB, parentID int64) (position int, err error) {
	err = tx.Raw("SELECT coalesce(max(position), 0) + 1 FROM categories WHERE parent_id = ?", parentID).Scan(&position).Error
	return position, err
}

// ChildCategories returns the children of the given categories, with siblings in display order. It leaves out UnfiledCategory.
func ChildCategories(tx *gorm.DB, parentIDs ...int64) (children []Category, err error) {
	err = tx.Select("*, EXISTS (SELECT 1 FROM categories c WHERE c.parent_id = categories.id) AS has_children").
		Where("parent_id IN ? AND id <> ?", parentIDs, UnfiledCategory).Order("position").Find(&children).Error
	return children, err
}

// Placement is a category's new name and position in the tree.
type Placement struct {
	Name   string
	Parent Branch
	// Before is the sibling that the category is to precede. If it is nil, a category that changes its parent goes last.
	Before *Category
	// Last puts the category after all its siblings.
	Last bool
}

// PlaceCategory renames, moves or reorders a category.
func PlaceCategory(tx *gorm.DB, category Category, to Placement) error {
	parentID := to.Parent.Last().ID
	moved := parentID != *category.ParentID
	if moved {
		if err := checkMove(tx, category, to.Parent); err != nil {
			return err
		}
	}
	position, err := category.Position, error(nil)
	if to.Before != nil {
		position = to.Before.Position
		err = tx.Exec("UPDATE categories SET position = position + 1 WHERE parent_id = ? AND position >= ?", parentID, position).Error
	} else if moved || to.Last {
		position, err = nextPosition(tx, parentID)
	}
	if err != nil {
		return err
	}
	err = tx.Model(&category).UpdateColumns(map[string]any{
		"parent_id": parentID, "name": to.Name, "folded_name": strings.ToLower(to.Name), "position": position,
	}).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return ErrCategoryExists(append(to.Parent.Path(), to.Name))
	}
	if err != nil || !moved {
		return err
	}
	tableIDs, err := pluckTableIDs(tx.Table("category_members").Where("category_id = ?", category.ID))
	return errors.Join(err, recount(tx, tableIDs))
}

// ErrCategoryExists returns the fault for a category name that a sibling already has.
func ErrCategoryExists(path spec.CategoryPath) error {
	return fault.At("name", "There is already a category %s.", path)
}

func checkMove(tx *gorm.DB, category Category, parent Branch) error {
	if slices.ContainsFunc(parent, func(above Category) bool { return above.ID == category.ID }) {
		return fault.At("parent", "A category cannot move into itself.")
	}
	var height int
	err := tx.Raw(`WITH RECURSIVE below (id, depth) AS (
			SELECT id, 1 FROM categories WHERE id = ?
			UNION ALL SELECT c.id, depth + 1 FROM below JOIN categories c ON c.parent_id = below.id)
		SELECT max(depth) FROM below`, category.ID).Scan(&height).Error
	if err == nil && len(parent.Path())+height > spec.MaxCategoryDepth {
		return spec.ErrCategoryDepth()
	}
	return err
}

// DeleteCategory deletes one category, and moves its children, tables and filing rules to its parent. If the parent is the root, the
// rules are deleted instead, and tables that are in no other category become unfiled.
func DeleteCategory(tx *gorm.DB, branch Branch) error {
	category, parent := branch.Last(), branch[:len(branch)-1]
	// Free the category's name first, because a child that moves up may have the same name.
	if err := tx.Exec("UPDATE categories SET folded_name = ? WHERE id = ?", "\n", category.ID).Error; err != nil {
		return err
	}
	if err := liftChildren(tx, category, parent); err != nil {
		return err
	}
	tableIDs, err := pluckTableIDs(tx.Table("filings").Where("category_id = ?", category.ID))
	if err != nil {
		return err
	}
	if parentID := parent.Last().ID; parentID != TopCategory {
		// If a table is filed both by hand and by a rule, keep the filing by hand, which outlives the rule.
		err = errors.Join(
			tx.Exec(`INSERT INTO filings (category_id, table_id, rule_id) SELECT ?, table_id, rule_id FROM filings WHERE category_id = ?
				ON CONFLICT (category_id, table_id) DO UPDATE SET rule_id = NULL WHERE excluded.rule_id IS NULL`,
				parentID, category.ID).Error,
			tx.Exec("UPDATE category_rules SET category_id = ? WHERE category_id = ?", parentID, category.ID).Error,
			tx.Exec("UPDATE job_targets SET category_id = ? WHERE category_id = ?", parentID, category.ID).Error)
	}
	indexed := tx.Where("field = ? AND gram = ?", categoryField, categoryGram(category.ID))
	return errors.Join(err, indexed.Delete(&catalogGram{}).Error, tx.Delete(&category).Error, recount(tx, tableIDs))
}

// liftChildren moves a category's children up to its parent, at the category's position. No ancestor's table count changes.
func liftChildren(tx *gorm.DB, category Category, parent Branch) error {
	var clash Category
	siblings := tx.Model(&Category{}).Select("folded_name").Where("parent_id = ?", category.ParentID)
	if err := tx.Where("parent_id = ? AND folded_name IN (?)", category.ID, siblings).Limit(1).Find(&clash).Error; err != nil {
		return err
	}
	if clash.ID != 0 {
		return fault.New(fault.Conflict, "There is already a category %s.", append(parent.Path(), clash.Name)).
			WithFix("The categories inside %s would move up beside it. Rename one of the two first.", category.Name)
	}
	room, err := nextPosition(tx, category.ID)
	return errors.Join(err,
		tx.Exec("UPDATE categories SET position = position + ? WHERE parent_id = ? AND position > ?", room, category.ParentID, category.Position).Error,
		tx.Exec("UPDATE categories SET parent_id = ?, position = position + ? WHERE parent_id = ?", category.ParentID, category.Position, category.ID).Error)
}
