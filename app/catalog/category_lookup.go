package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Typed returns the path that a person means by what they typed, and whether that category exists. They may divide the
// names as pages do, and may begin at any category whose name only it has. A slash in front begins at the top.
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
	// A page writes a slash inside a name as it is.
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
