package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Freshness is a filter on how recently a table got data.
type Freshness string

// The values of Freshness.
const (
	WithinDay  Freshness = "day"
	WithinWeek Freshness = "week"
	OverWeek   Freshness = "older"
	Gone       Freshness = "gone"
)

// TableQuery filters and sorts tables. The sort keys are "name", "modified" and "size". The results of a search are always sorted
// by relevance.
type TableQuery struct {
	app.Query
	// CategoryID keeps the tables in or below a category, which may be models.UnfiledCategory. Zero keeps all tables.
	CategoryID int64     `form:"-"`
	Favourites bool      `form:"favourites"`
	Connection string    `form:"connection"`
	Owner      string    `form:"owner"`
	Tag        string    `form:"tag"`
	Freshness  Freshness `form:"freshness"`
	// projects holds the ids of the connections that the search text names, as in project.table.
	projects []int64
}

// withProjects turns a search word such as ods.orders into the word "orders" and a filter on the project or connection "ods".
func (q TableQuery) withProjects(tx *gorm.DB) (TableQuery, error) {
	if !strings.Contains(q.Search, ".") {
		return q, nil
	}
	connections, err := app.AllConnections(tx.Where("type = ?", spec.MaxCompute))
	words := q.Words()
	for i, word := range words {
		for _, connection := range connections {
			for _, qualifier := range qualifiersOf(connection) {
				if name, named := strings.CutPrefix(strings.ReplaceAll(word, "`", ""), qualifier+"."); named {
					words[i], q.projects = name, append(q.projects, connection.ID)
				}
			}
		}
	}
	q.Search = strings.Join(words, " ")
	return q, err
}

// Words is the words that were searched for, so that a page can highlight them.
func (q TableQuery) Words() []string {
	return strings.Fields(strings.ToLower(models.Storable(q.Search)))
}

// TablePage is one page of a list of tables. A search stops counting after its page, so if More is true, Total is only a lower
// bound.
type TablePage struct {
	app.Page[Table]
	More bool `json:"more"`
	// Words are those that were searched for.
	Words []string `json:"-"`
}

// ColumnMatch is a column in which a search found a word.
type ColumnMatch struct {
	Name    string `json:"name"`
	Comment string `json:"comment,omitempty"`
}

const (
	maxTableSearchBytes = 300
	maxMatchesShown     = 3
)

func (q TableQuery) validate() error {
	var problems fault.Fields
	if len(q.Search) > maxTableSearchBytes {
		problems.Add("search", "This can be at most %d bytes long.", maxTableSearchBytes)
	}
	if !slices.Contains([]Freshness{"", WithinDay, WithinWeek, OverWeek, Gone}, q.Freshness) {
		problems.Add("freshness", "Choose one of: %s.", "day, week, older, gone")
	}
	if q.Sort != "" && tableSorts[strings.TrimPrefix(q.Sort, "-")] == "" {
		problems.Add("sort", "Choose one of: %s.", "modified, name, size")
	}
	return problems.Err()
}

var tableSorts = map[string]string{"name": "table_name", "modified": "modified_at", "size": "bytes"}

func (q TableQuery) filtered() bool {
	return q.Favourites || q.projects != nil || q.Connection != "" || q.Owner != "" || q.Tag != "" || q.Freshness != ""
}

// narrow adds the query's filters to a query of catalog_tables, except for the category and the search text.
func (q TableQuery) narrow(query *gorm.DB, now time.Time) *gorm.DB {
	const day = 24 * time.Hour
	query = app.WhereSet(query, "connection_id = (SELECT id FROM connections WHERE lower(connections.name) = lower(?))", q.Connection)
	query = app.WhereSet(query, "coalesce(nullif(assigned_owner, ''), service_owner) = ?", q.Owner)
	if q.projects != nil {
		query = query.Where("connection_id IN ?", q.projects)
	}
	if q.Tag != "" {
		quoted, _ := json.Marshal(strings.ToLower(q.Tag))
		query = query.Where(`tags LIKE ? ESCAPE '\'`, models.Containing(string(quoted)))
	}
	if q.Favourites {
		query = query.Where("id IN (SELECT table_id FROM favourites WHERE person_id = ?)", app.Actor(query.Statement.Context).ID)
	}
	switch q.Freshness {
	case WithinDay:
		return query.Where("gone_at IS NULL AND modified_at >= ?", now.Add(-day))
	case WithinWeek:
		return query.Where("gone_at IS NULL AND modified_at >= ?", now.Add(-7*day))
	case OverWeek:
		return query.Where("gone_at IS NULL AND modified_at < ?", now.Add(-7*day))
	case Gone:
		return query.Where("gone_at IS NOT NULL")
	}
	return query
}

// List returns a page of tables. The number of database queries does not grow with the number of tables.
func (s Tables) List(ctx context.Context, q TableQuery) (TablePage, error) {
	if err := cmp.Or(app.Require(ctx, models.Viewer), q.validate()); err != nil {
		return TablePage{}, err
	}
	tx := s.app.DB.Read(ctx)
	categoryID := cmp.Or(q.CategoryID, models.TopCategory)
	category, err := models.Take[models.Category](tx.Where("id = ?", categoryID), "This category does not exist, or has been deleted.")
	if err != nil {
		return TablePage{}, err
	}
	if q, err = q.withProjects(tx); err != nil {
		return TablePage{}, err
	}
	page := TablePage{Page: app.EmptyPage[Table](q.Query), Words: q.Words()}
	if len(page.Words) > 0 {
		err = s.search(tx, q, category, &page)
	} else {
		err = s.browse(tx, q, category, &page)
	}
	return page, err
}

func (s Tables) browse(tx *gorm.DB, q TableQuery, category models.Category, page *TablePage) (err error) {
	query := q.narrow(tx.Model(&models.CatalogTable{}), s.app.Now()).
		Joins("JOIN category_members ON table_id = id AND category_id = ?", category.ID).Session(&gorm.Session{})
	page.Total = category.TableCount
	if q.filtered() {
		err = query.Count(&page.Total).Error
	}
	key, descending := strings.CutPrefix(cmp.Or(q.Sort, "name"), "-")
	order := tableSorts[key] + ", table_id"
	if descending {
		order = tableSorts[key] + " DESC, table_id DESC"
	}
	if key == "modified" {
		order = "modified_at IS NULL, " + order
	}
	var rows []models.CatalogTable
	skip := (page.Page.Page - 1) * page.Size
	onePage := query.Preload("Connection").Order(order).Offset(skip).Limit(page.Size)
	if err := errors.Join(err, onePage.Find(&rows).Error); err != nil {
		return err
	}
	page.More = int64(skip+len(rows)) < page.Total
	page.Items, err = entries(tx, rows)
	return err
}

func (s Tables) search(tx *gorm.DB, q TableQuery, category models.Category, page *TablePage) (err error) {
	search := models.TableSearch{
		Words: q.Words(), CategoryID: category.ID, Owner: models.Storable(q.Owner), Tag: models.Storable(strings.ToLower(q.Tag)),
		Filter: func(query *gorm.DB) *gorm.DB { return q.narrow(query, s.app.Now()) },
		Skip:   (page.Page.Page - 1) * page.Size, Limit: page.Size,
	}
	if q.Favourites {
		search.Among = []int64{}
		if err := favouritesOf(tx).Pluck("table_id", &search.Among).Error; err != nil {
			return err
		}
	}
	hits, found, err := search.Run(tx)
	if err != nil {
		return err
	}
	page.Total, page.More = int64(found), found > search.Skip+search.Limit
	page.Items, err = hitEntries(tx, hits, search.Words)
	return err
}

func hitEntries(tx *gorm.DB, hits []models.Hit, words []string) ([]Table, error) {
	ids := make([]int64, len(hits))
	for i, hit := range hits {
		ids[i] = hit.TableID
	}
	var rows []models.CatalogTable
	if err := tx.Preload("Connection").Where("id IN ?", ids).Find(&rows).Error; err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b models.CatalogTable) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	tables, err := entries(tx, rows)
	for i, row := range rows {
		tables[i].Matches = matchingColumns(hits[slices.Index(ids, row.ID)].CatalogText, words)
	}
	return tables, err
}

// matchingColumns returns up to maxMatchesShown columns that contain a search word which the table's name and notes do not
// contain.
func matchingColumns(text models.CatalogText, words []string) (matches []ColumnMatch) {
	own := strings.ToLower(text.Name + text.Notes)
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(own, word) })
	for line := range strings.Lines(text.Columns) {
		if len(words) == 0 || len(matches) == maxMatchesShown {
			break
		}
		lower := strings.ToLower(line)
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) }) {
			name, comment, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			matches = append(matches, ColumnMatch{Name: name, Comment: comment})
		}
	}
	return matches
}

// Facets are the values by which tables can be filtered.
type Facets struct {
	Owners []string `json:"owners"`
	Tags   []string `json:"tags"`
}

// Facets returns the table owners and tags that are in use.
func (s Tables) Facets(ctx context.Context) (Facets, error) {
	if err := app.Require(ctx, models.Viewer); err != nil {
		return Facets{}, err
	}
	owners, ownersErr := models.IndexedValues(s.app.DB.Read(ctx), models.OwnerField)
	tags, err := models.IndexedValues(s.app.DB.Read(ctx), models.TagsField)
	return Facets{Owners: owners, Tags: tags}, errors.Join(ownersErr, err)
}
