package handlers

import (
	"net/url"
	"strings"

	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

// ofCategory returns a handler that passes the category with the route's :id to handle. For the root category it redirects to the
// catalog's page.
func ofCategory(handle func(request, catalog.CategoryDetail) error) func(request) error {
	return func(r request) error {
		if r.id() == models.TopCategory {
			return r.goTo(views.CatalogURL)
		}
		category, err := r.app.Categories().ByID(r.ctx(), r.id())
		if err != nil {
			return err
		}
		return handle(r, category)
	}
}

// parentCategory returns the category whose id is in the parameter "inside", or the root if there is no such parameter.
func (r request) parentCategory() (catalog.CategoryDetail, error) {
	return r.app.Categories().ByID(r.ctx(), max(int64(r.number("inside")), models.TopCategory))
}

func (r request) newCategoryPage() error { return r.drawNewCategory(nil) }

func (r request) drawNewCategory(problem error) error {
	parent, err := r.parentCategory()
	if err != nil {
		return err
	}
	tree, err := r.tree(append(parent.Above, parent.Category)...)
	if err != nil {
		return err
	}
	return r.renderAfter(problem, views.NewCategoryPage(tree, parent, r.form(problem)))
}

func (r request) createCategory() error {
	parent, err := r.parentCategory()
	if err != nil {
		return err
	}
	path := ""
	if name := strings.TrimSpace(r.PostForm("name")); name != "" {
		path = parent.Path + "/" + spec.CategoryPath{name}.String()
	}
	made, err := r.app.Categories().Create(r.ctx(), path)
	if err != nil {
		return r.drawNewCategory(err)
	}
	return r.done(views.CategoryURL(made.ID), "%s has been saved.", made.Name)
}

func (r request) editCategoryPage(category catalog.CategoryDetail) error {
	return r.drawCategory(category, nil)
}

func categoryValues(category catalog.CategoryDetail) url.Values {
	return url.Values{"name": {category.Name}, "parent": {category.Parent().Path}}
}

// drawCategory renders a category's edit page. The page has a form for the category and a form for a new rule. The posted values
// go to the form that was posted.
func (r request) drawCategory(category catalog.CategoryDetail, problem error) error {
	tree, err := r.tree(category.Above...)
	if err != nil {
		return err
	}
	edit, rule := r.formOf(versioned(categoryValues(category)), nil), r.form(problem)
	if r.Request.PostForm.Has("name") {
		edit, rule = rule, r.formOf(nil, nil)
	}
	return r.renderAfter(problem, views.EditCategoryPage(tree, category, edit, rule))
}

func (r request) editCategory(category catalog.CategoryDetail) error {
	if err := r.checkVersion(versionOf(categoryValues(category))); err != nil {
		return err
	}
	parent, _, err := r.app.Categories().Typed(r.ctx(), r.PostForm("parent"))
	if err != nil {
		return r.drawCategory(category, err)
	}
	edit := catalog.CategoryEdit{Path: category.Path, Name: new(r.PostForm("name")), Parent: &parent}
	saved, err := r.app.Categories().Edit(r.ctx(), edit)
	if err != nil {
		return r.drawCategory(category, err)
	}
	return r.done(views.CategoryURL(saved.ID), "%s has been saved.", saved.Name)
}

func (r request) moveCategory(category catalog.CategoryDetail) error {
	parent, err := r.parentCategory()
	if err != nil {
		return err
	}
	moved, err := r.app.Categories().Edit(r.ctx(), catalog.CategoryEdit{
		Path: category.Path, Parent: &parent.Path, Before: new(r.PostForm("before")),
	})
	if err != nil {
		return err
	}
	return r.done(r.back(), "Moved to %s.", moved.Trail)
}

func (r request) deleteCategory(category catalog.CategoryDetail) error {
	if err := r.app.Categories().Delete(r.ctx(), category.Path); err != nil {
		return err
	}
	return r.done(views.CategoryURL(category.Parent().ID), "%s has been deleted.", category.Name)
}

func (r request) addRule(category catalog.CategoryDetail) error {
	matched, err := r.app.Categories().AddRule(r.ctx(), catalog.FilingRule{Path: category.Path, Pattern: r.PostForm("pattern")})
	if err != nil {
		return r.drawCategory(category, err)
	}
	return r.done(views.CategoryURL(category.ID, "edit"), "The rule has filed %d {table|tables}, and will file new ones that fit.", matched)
}

func (r request) deleteRule(category catalog.CategoryDetail) error {
	if err := r.app.Categories().DeleteRule(r.ctx(), catalog.FilingRule{Path: category.Path, Pattern: r.PostForm("pattern")}); err != nil {
		return err
	}
	return r.done(views.CategoryURL(category.ID, "edit"), "%s has been deleted.", r.PostForm("pattern"))
}

// readCategory replaces a newly typed category in the posted form of a job or migration with its full path. For example, "Orders"
// may become "Sales/Orders".
func (r request) readCategory(saved string) error {
	typed := strings.TrimSpace(r.Request.PostForm.Get("category"))
	// Leave a leading slash in place, because the form may be posted again and must still mean a path from the root.
	if typed == saved || typed == "" || strings.HasPrefix(typed, "/") {
		return nil
	}
	path, _, err := r.app.Categories().Typed(r.ctx(), typed)
	if problem := fault.From(err); fault.Is(err, fault.Invalid) {
		return fault.At("category", "%s %s", problem.Message, problem.Fix)
	} else if err == nil {
		r.Request.PostForm.Set("category", path)
	}
	return err
}
