package app

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Limits of a list's page, and of the query that asks for it.
const (
	DefaultPageSize = 50
	MaxPageSize     = 1000
	maxSearchBytes  = 1000
	maxPageNumber   = 1 << 20
)

// Query selects a page of a list. The zero value selects the first page in the list's default order.
type Query struct {
	Search string `form:"search"`
	// Sort is one of the list's keys, with "-" before it to reverse the order.
	Sort string `form:"sort"`
	// Page counts from 1.
	Page int `form:"page"`
	Size int `form:"size"`
}

// Page is part of a list.
type Page[T any] struct {
	Items []T   `json:"items"`
	Total int64 `json:"total"`
	Page  int   `json:"page"`
	Size  int   `json:"size"`
	// More is true if counting stopped early, so that there are more than Total items.
	More bool `json:"more,omitempty"`
}

func EmptyPage[T any](q Query) Page[T] {
	return Page[T]{Page: min(max(q.Page, 1), maxPageNumber), Size: min(cmp.Or(max(q.Size, 0), DefaultPageSize), MaxPageSize)}
}

// PageOf returns a page of a list that is already searched and sorted.
func PageOf[T any](all []T, q Query) Page[T] {
	page := EmptyPage[T](q)
	page.Items, page.Total = all[min((page.Page-1)*page.Size, len(all)):min(page.Page*page.Size, len(all))], int64(len(all))
	return page
}

// Listing says how the rows of a database table are searched and sorted.
type Listing struct {
	// Search lists the columns in which the search text is looked for.
	Search []string
	// Sorts maps each key to an SQL expression.
	Sorts map[string]string
	// Order is the default sort key, in the form of Query.Sort.
	Order string
	// countAhead, if set, stops counting this many rows after the page. It is for a table that grows without limit.
	countAhead int
}

// FindPage returns one page of the rows that query finds. The load scopes, such as a Preload, apply only to the rows of that
// page.
func FindPage[T any](query *gorm.DB, how Listing, q Query, load ...func(*gorm.DB) *gorm.DB) (Page[T], error) {
	page := EmptyPage[T](q)
	order, err := how.orderOf(q)
	if err != nil {
		return page, err
	}
	query = how.matching(query.Model(new(T)), strings.TrimSpace(q.Search)).Session(&gorm.Session{})
	if page.Total, page.More, err = how.count(query, page.Page*page.Size); err != nil {
		return page, err
	}
	err = query.Scopes(load...).Order(order).Offset((page.Page - 1) * page.Size).Limit(page.Size).Find(&page.Items).Error
	return page, err
}

// orderOf validates a query's sort key and search text, and returns the ORDER BY clause.
func (how Listing) orderOf(q Query) (string, error) {
	key, descending := strings.CutPrefix(cmp.Or(q.Sort, how.Order), "-")
	switch {
	case how.Sorts[key] == "":
		return "", fault.At("sort", "Choose one of: %s.", strings.Join(slices.Sorted(maps.Keys(how.Sorts)), ", "))
	case len(q.Search) > maxSearchBytes:
		return "", fault.At("search", "This can be at most %d bytes long.", maxSearchBytes)
	case descending:
		return how.Sorts[key] + " DESC, id DESC", nil
	}
	return how.Sorts[key] + ", id", nil
}

func (how Listing) count(query *gorm.DB, pageEnd int) (total int64, more bool, err error) {
	if how.countAhead == 0 {
		err = query.Count(&total).Error
		return total, false, err
	}
	most := int64(pageEnd + how.countAhead)
	err = query.Session(&gorm.Session{NewDB: true}).Table("(?) AS counted", query.Select("1").Limit(int(most)+1)).Count(&total).Error
	return min(total, most), total > most, err
}

func (how Listing) matching(query *gorm.DB, text string) *gorm.DB {
	if text == "" || len(how.Search) == 0 {
		return query
	}
	conditions := make([]string, len(how.Search))
	for i, column := range how.Search {
		// Both sides are lowered in SQL. SQLite lowers only ASCII, so text lowered in Go might not match.
		conditions[i] = "lower(" + column + `) LIKE lower(?) ESCAPE '\'`
	}
	return query.Where(strings.Join(conditions, " OR "), slices.Repeat([]any{models.Containing(text)}, len(conditions))...)
}

// WhereSet adds a condition with one argument to a query, unless that argument is empty.
func WhereSet[T ~string](query *gorm.DB, condition string, value T) *gorm.DB {
	if value == "" {
		return query
	}
	return query.Where(condition, models.Storable(string(value)))
}

// idsPerQuery stays well within the number of values that either database takes in one statement.
const idsPerQuery = 5000

// FindByIDs runs a query whose condition takes a list of ids, such as "job_id IN ?". It splits a long list over several
// statements.
func FindByIDs[T any](query *gorm.DB, condition string, ids []int64) (all []T, err error) {
	query = query.Session(&gorm.Session{})
	for some := range slices.Chunk(ids, idsPerQuery) {
		var rows []T
		if err := query.Where(condition, some).Find(&rows).Error; err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}
