package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Categories manages the catalog's tree of categories. Its methods name a category by a spec.CategoryPath, such as Sales/Orders.
// The empty path is the root.
type Categories struct{ app *app.App }

// NewCategories returns the Categories service of an install.
func NewCategories(a *app.App) Categories { return Categories{a} }

// Category is a node of the tree.
type Category struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
	// Tables counts the distinct tables in the category and its descendants.
	Tables int64 `json:"table_count"`
	// Trail is the path for display, such as "Sales › Orders", with no escaping of slashes.
	Trail string `json:"-"`
}

// trailMark separates the names in a Category's Trail.
const trailMark = " › "

func categoryOf(branch models.Branch) Category {
	last, path := branch.Last(), branch.Path()
	return Category{ID: last.ID, Name: last.Name, Path: path.String(), Tables: last.TableCount, Trail: strings.Join(path, trailMark)}
}

func below(branch models.Branch, child models.Category) models.Branch {
	return append(slices.Clip(branch), child)
}

// CategoryDetail is a category with its ancestors, children and filing rules.
type CategoryDetail struct {
	Category
	// Above lists the category's ancestors, from the first level down to its parent.
	Above    []Category `json:"-"`
	Children []Category `json:"categories"`
	Rules    []string   `json:"rules"`
}

// Parent is the path of the new parent. The empty path is the root.
func (d CategoryDetail) Parent() Category {
	if len(d.Above) == 0 {
		return Category{ID: models.TopCategory}
	}
	return d.Above[len(d.Above)-1]
}

func branchAt(tx *gorm.DB, path string) (models.Branch, error) {
	parsed, err := spec.ParseCategoryPath(path)
	if err != nil {
		return nil, err
	}
	return models.BranchAt(tx, parsed)
}

// Get finds a category by its path.
func (s Categories) Get(ctx context.Context, path string) (CategoryDetail, error) {
	return s.detail(ctx, func(tx *gorm.DB) (models.Branch, error) { return branchAt(tx, path) })
}

// ByID finds a category by its id, which does not change when the category is renamed or moved.
func (s Categories) ByID(ctx context.Context, id int64) (CategoryDetail, error) {
	return s.detail(ctx, func(tx *gorm.DB) (models.Branch, error) {
		if id == models.UnfiledCategory {
			id = 0
		}
		return models.BranchByID(tx, id)
	})
}

func (s Categories) detail(ctx context.Context, find func(*gorm.DB) (models.Branch, error)) (CategoryDetail, error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return CategoryDetail{}, err
	}
	tx := s.app.DB.Read(ctx)
	branch, err := find(tx)
	if err != nil {
		return CategoryDetail{}, err
	}
	detail := CategoryDetail{Category: categoryOf(branch)}
	for length := 2; length < len(branch); length++ {
		detail.Above = append(detail.Above, categoryOf(branch[:length]))
	}
	children, err := models.ChildCategories(tx, detail.ID)
	for _, child := range children {
		detail.Children = append(detail.Children, categoryOf(below(branch, child)))
	}
	rules := tx.Model(&models.CategoryRule{}).Where("category_id = ?", detail.ID).Order("id")
	return detail, errors.Join(err, rules.Pluck("pattern", &detail.Rules).Error)
}

// Tree is the visible part of the category tree, with the number of tables in each built-in list.
type Tree struct {
	All, Unfiled, Favourites int64
	// Nodes are in the order in which they are drawn.
	Nodes []TreeNode
}

// TreeNode is a category in a Tree.
type TreeNode struct {
	Category
	ParentID int64
	// Level is the node's depth, and Place its position among its siblings. Both count from 1.
	Level, Place, Siblings int
	HasChildren, Open      bool
}

// Tree returns the first-level categories, and the children of each category in open whose ancestors are also open.
func (s Categories) Tree(ctx context.Context, open []int64) (tree Tree, err error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return Tree{}, err
	}
	tx := s.app.DB.Read(ctx)
	unfiled, err := models.BranchByID(tx, models.UnfiledCategory)
	if err != nil {
		return Tree{}, err
	}
	categories, err := models.ChildCategories(tx, append(slices.Clip(open), models.TopCategory)...)
	tree = Tree{All: unfiled[0].TableCount, Unfiled: unfiled[1].TableCount, Nodes: treeNodes(categories)}
	return tree, errors.Join(err, favouritesOf(tx).Count(&tree.Favourites).Error)
}

func treeNodes(categories []models.Category) (nodes []TreeNode) {
	families := map[int64][]models.Category{}
	for _, category := range categories {
		families[*category.ParentID] = append(families[*category.ParentID], category)
	}
	var walk func(parent models.Branch)
	walk = func(parent models.Branch) {
		family := families[parent.Last().ID]
		for i, child := range family {
			branch := below(parent, child)
			nodes = append(nodes, TreeNode{
				Category: categoryOf(branch), ParentID: *child.ParentID, Level: len(parent), Place: i + 1, Siblings: len(family),
				HasChildren: child.HasChildren, Open: families[child.ID] != nil,
			})
			walk(branch)
		}
	}
	walk(models.Branch{{ID: models.TopCategory}})
	return nodes
}

// All returns every category, each after its parent.
func (s Categories) All(ctx context.Context) (all []Category, err error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	var categories []models.Category
	err = s.app.DB.Read(ctx).Where("id > ?", models.UnfiledCategory).Order("position").Find(&categories).Error
	for _, node := range treeNodes(categories) {
		all = append(all, node.Category)
	}
	return all, err
}

// atField turns an error about a category path into a validation error at the named form field.
func atField(field string, err error) error {
	if !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.NotFound) {
		return err
	}
	return fault.At(field, "%s", fault.From(err).Message)
}

func errNoCategory(field string) error { return fault.At(field, "Name a category.") }

// Create creates a category, and any of its ancestors that do not exist.
func (s Categories) Create(ctx context.Context, path string) (made Category, err error) {
	err = s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		parsed, err := spec.ParseCategoryPath(path)
		if err != nil {
			return atField("name", err)
		}
		if len(parsed) == 0 {
			return errNoCategory("name")
		}
		if existing, err := models.BranchAt(tx, parsed); err == nil {
			return models.ErrCategoryExists(existing.Path())
		}
		if made, err = ensureCategory(tx, parsed); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaCategory, made.Path, "Created the category.")
	})
	return made, err
}

func ensureCategory(tx *gorm.DB, path spec.CategoryPath) (Category, error) {
	id, err := models.EnsureCategory(tx, path)
	if err != nil {
		return Category{}, err
	}
	return categoryByID(tx, id)
}

func categoryByID(tx *gorm.DB, id int64) (Category, error) {
	branch, err := models.BranchByID(tx, id)
	if err != nil {
		return Category{}, err
	}
	return categoryOf(branch), nil
}

// changeCategory checks that the caller is an editor, and calls work in a transaction with the category at path.
func (s Categories) changeCategory(ctx context.Context, path string, work func(*gorm.DB, models.Branch) error) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		branch, err := branchAt(tx, path)
		if err != nil {
			return err
		}
		if len(branch) == 1 {
			return errNoCategory("path")
		}
		return work(tx, branch)
	})
}

// CategoryEdit renames, moves or reorders the category at Path. A nil field keeps its current value.
type CategoryEdit struct {
	Path string `json:"path"`
	// Name is the new name. It is a single name and not a path, so a slash in it needs no backslash.
	Name *string `json:"name,omitempty"`
	// Parent is a path. The empty one is the top.
	Parent *string `json:"parent,omitempty"`
	// Before names the sibling that the category is placed before. An empty name places the category last.
	Before *string `json:"before,omitempty"`
}

func (e CategoryEdit) placement(tx *gorm.DB, branch models.Branch) (to models.Placement, err error) {
	to = models.Placement{Name: branch.Last().Name, Parent: branch[:len(branch)-1], Last: e.Before != nil}
	if e.Name != nil {
		to.Name = strings.TrimSpace(*e.Name)
		if err := (spec.CategoryPath{to.Name}).Validate(); err != nil {
			return to, atField("name", err)
		}
	}
	if e.Parent != nil {
		if to.Parent, err = branchAt(tx, *e.Parent); err != nil {
			return to, atField("parent", err)
		}
	}
	if e.Before != nil && *e.Before != "" {
		sibling, err := branchAt(tx, append(to.Parent.Path(), *e.Before).String())
		if err != nil {
			return to, atField("before", err)
		}
		to.Before = new(sibling.Last())
	}
	return to, nil
}

// Edit renames, moves or reorders a category, together with its descendants.
func (s Categories) Edit(ctx context.Context, edit CategoryEdit) (edited Category, err error) {
	err = s.changeCategory(ctx, edit.Path, func(tx *gorm.DB, branch models.Branch) error {
		to, err := edit.placement(tx, branch)
		if err != nil {
			return err
		}
		if err := models.PlaceCategory(tx, branch.Last(), to); err != nil {
			return err
		}
		if edited, err = categoryByID(tx, branch.Last().ID); err != nil || edited.Path == branch.Path().String() {
			return err
		}
		return s.app.Record(tx, app.AreaCategory, branch.Path().String(), "The category is now %s.", edited.Path)
	})
	return edited, err
}

// Delete removes a category. Its children, tables and filing rules go to its parent.
func (s Categories) Delete(ctx context.Context, path string) error {
	return s.changeCategory(ctx, path, func(tx *gorm.DB, branch models.Branch) error {
		if err := models.DeleteCategory(tx, branch); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaCategory, branch.Path().String(), "Deleted the category.")
	})
}
