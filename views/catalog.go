package views

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/a-h/templ"

	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/models"
)

// The addresses of the catalog's built-in lists, and of the paths that a Combobox offers.
const (
	CatalogURL       = "/catalog"
	UnfiledURL       = "/catalog/unfiled"
	FavouritesURL    = "/catalog/favourites"
	categoryPathsURL = "/catalog/paths"
)

// CategoryURL returns the address of a category's page, or of one below it.
func CategoryURL(id int64, below ...string) string {
	if id <= models.TopCategory {
		return CatalogURL
	}
	return under("/catalog/categories", fmt.Sprint(id), below)
}

// TableURL returns the address of a table's page, or of one below it.
func TableURL(table catalog.Table, below ...string) string {
	return under("/catalog/tables", url.PathEscape(table.FullName()), below)
}

// QueryURL returns the address of a query's page, or of one below it.
func QueryURL(id int64, below ...string) string { return under("/queries", fmt.Sprint(id), below) }

// TableScope is one list of tables in the catalog: a category, or a built-in list such as Unfiled. Category is zero for a built-in
// list.
type TableScope struct {
	URL      string
	Category catalog.CategoryDetail
}

func (s TableScope) title(ctx context.Context) string {
	switch s.URL {
	case CatalogURL:
		return T(ctx, "Catalog")
	case UnfiledURL:
		return T(ctx, "Unfiled")
	case FavouritesURL:
		return T(ctx, "Favourites")
	}
	return s.Category.Name
}

func (s TableScope) header(ctx context.Context) Header {
	if s.URL == CatalogURL {
		return Header{Title: s.title(ctx), Subtitle: T(ctx, "Every table and view of your MaxCompute projects."), Section: CatalogURL}
	}
	return Header{Title: s.title(ctx), Section: CatalogURL, Crumbs: categoryCrumbs(ctx, s.Category.Above...)}
}

func categoryCrumbs(ctx context.Context, categories ...catalog.Category) []Link {
	crumbs := []Link{{T(ctx, "Catalog"), CatalogURL}}
	for _, category := range categories {
		if category.ID != models.TopCategory {
			crumbs = append(crumbs, Link{category.Name, CategoryURL(category.ID)})
		}
	}
	return crumbs
}

// TableList is everything that the page of a TableScope shows.
type TableList struct {
	TableScope
	Tree      catalog.Tree
	Tables    catalog.TablePage
	Facets    catalog.Facets
	Refreshes []catalog.Refresh
	// Words is the search words, which the page highlights.
	Words []string
}

func (l TableList) refreshing() bool {
	return slices.ContainsFunc(l.Refreshes, func(r catalog.Refresh) bool { return r.Pending })
}

func (l TableList) projectOptions(ctx context.Context) []Option {
	options := []Option{{Label: T(ctx, "Any")}}
	for _, refresh := range l.Refreshes {
		options = append(options, Option{Value: refresh.Connection, Label: joined(refresh.Project, refresh.Connection)})
	}
	return options
}

func anyOf(ctx context.Context, values []string) []Option {
	return append([]Option{{Label: T(ctx, "Any")}}, Options(values...)...)
}

func freshnessOptions(ctx context.Context) []Option {
	return []Option{
		{Label: T(ctx, "Any")},
		{Value: string(catalog.WithinDay), Label: T(ctx, "Within 24 hours")},
		{Value: string(catalog.WithinWeek), Label: T(ctx, "Within 7 days")},
		{Value: string(catalog.OverWeek), Label: T(ctx, "Over 7 days ago")},
		{Value: string(catalog.Gone), Label: T(ctx, "Vanished")},
	}
}

// CategoryOptions offers categories by their paths.
func CategoryOptions(categories []catalog.Category) []Option {
	options := make([]Option, len(categories))
	for i, category := range categories {
		options[i] = Option{Value: category.Path}
	}
	return options
}

// textPart is a piece of text that either matches a search word or lies between matches.
type textPart struct {
	text  string
	found bool
}

// foundParts splits text into the parts that match any of the lower-case words and the parts between. It counts runes instead of
// bytes, because a letter's lower case may have another length in bytes.
func foundParts(text string, words []string) (parts []textPart) {
	runes, lower := []rune(text), strings.ToLower(text)
	start, foundUntil, wasFound, i := 0, 0, false, 0
	for offset := range lower {
		for _, word := range words {
			if strings.HasPrefix(lower[offset:], word) {
				foundUntil = max(foundUntil, i+utf8.RuneCountInString(word))
			}
		}
		if found := i < foundUntil; found != wasFound {
			parts, start, wasFound = append(parts, textPart{string(runes[start:i]), wasFound}), i, found
		}
		i++
	}
	return append(parts, textPart{string(runes[start:]), wasFound})
}

// aroundMatch returns about one line of a long text, starting a little before the first search word. It returns "" if no word is
// found.
func aroundMatch(text string, words []string) string {
	const before, length = 30, 140
	parts := foundParts(text, words)
	if len(parts) == 1 {
		return ""
	}
	runes, skipped := []rune(text), max(utf8.RuneCountInString(parts[0].text)-before, 0)
	line := string(runes[skipped:min(skipped+length, len(runes))])
	if skipped > 0 {
		line = "…" + line
	}
	if skipped+length < len(runes) {
		line += "…"
	}
	return line
}

// neighbours returns a category and its siblings from an expanded tree, and the category's index among them.
func neighbours(tree catalog.Tree, category catalog.CategoryDetail) (family []catalog.TreeNode, at int) {
	family = slices.DeleteFunc(slices.Clone(tree.Nodes), func(node catalog.TreeNode) bool { return node.ParentID != category.Parent().ID })
	return family, slices.IndexFunc(family, func(node catalog.TreeNode) bool { return node.ID == category.ID })
}

// marked shows text with the search words highlighted. It is not a templ template, because templ would put spaces between the
// parts.
func marked(text string, words []string) templ.Component {
	var html strings.Builder
	for _, part := range foundParts(text, words) {
		if escaped := breakable(part.text); part.found {
			html.WriteString("<mark>" + escaped + "</mark>")
		} else {
			html.WriteString(escaped)
		}
	}
	return templ.Raw(html.String())
}

func (l TableList) waiting() (tables int64) {
	for _, refresh := range l.Refreshes {
		tables += refresh.Waiting
	}
	return tables
}

// refreshedAt returns the oldest of the projects' last successful refreshes.
func (l TableList) refreshedAt() time.Time {
	oldest := slices.MinFunc(l.Refreshes, func(a, b catalog.Refresh) int { return orZero(a.SucceededAt).Compare(orZero(b.SucceededAt)) })
	return orZero(oldest.SucceededAt)
}
