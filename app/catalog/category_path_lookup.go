package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Typed resolves text that a person typed to a category path, and reports whether that category exists. Names may be separated by
// "/" or "›". The text may start at any category whose name is unique, so "Orders" can mean Sales/Orders. A leading slash starts
// at the root.
func (s Categories) Typed(ctx context.Context, text string) (path string, exists bool, err error) {
	all, err := s.All(ctx)
	if err != nil {
		return "", false, err
	}
	at := func(path spec.CategoryPath) int {
		return slices.IndexFunc(all, func(category Category) bool { return strings.EqualFold(category.Path, path.String()) })
	}
	text = strings.TrimSpace(text)
	typed, err := spec.ParseCategoryPath(text)
	if err == nil && at(typed) >= 0 {
		return typed.String(), true, nil
	}
	// The text may be copied from a page, where a slash inside a name is not escaped.
	if i := slices.IndexFunc(all, func(category Category) bool { return strings.EqualFold(category.Trail, text) }); i >= 0 {
		return all[i].Path, true, nil
	}
	typed, err = spec.ParseCategoryPath(strings.ReplaceAll(text, strings.TrimSpace(trailMark), "/"))
	if err != nil || len(typed) == 0 || at(typed[:1]) >= 0 || strings.HasPrefix(text, "/") {
		return typed.String(), at(typed) >= 0, err
	}
	var trails []string
	meant := typed
	for _, category := range all {
		if strings.EqualFold(category.Name, typed[0]) {
			start, _ := spec.ParseCategoryPath(category.Path)
			meant, trails = append(start, typed[1:]...), append(trails, category.Trail)
		}
	}
	if len(trails) > 1 {
		return "", false, fault.New(fault.Invalid, "Several categories are called %s: %s.", typed[0], app.Listed(trails)).
			WithFix("Choose one from the list. For a new one at the top level, begin with a slash.")
	}
	return meant.String(), at(meant) >= 0, nil
}
