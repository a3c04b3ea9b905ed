package catalog_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

// seeded is an install whose catalog the test fills directly. Its runner never starts, so its MaxCompute connection is never
// called.
type seeded struct {
	*apptest.Idle
	connection models.Connection
}

func eachCatalog(t *testing.T, test func(*testing.T, seeded)) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		connection, err := i.Connections().Save(i.Admin, app.ConnectionEdit{Definition: spec.Connection{
			Name: "w", Type: spec.MaxCompute, Endpoint: "http://127.0.0.1:1/api",
			Project: "ods", AccessKeyID: "id", AccessKeySecret: "secret",
		}})
		require.NoError(t, err)
		test(t, seeded{i, connection})
	})
}

// shape builds a table from text of the form "name|comment|column:comment|...".
func shape(text string) plan.TargetTable {
	parts := append(strings.Split(text, "|"), "")
	table := plan.TargetTable{Name: parts[0], Comment: parts[1], Owner: "service"}
	for _, column := range parts[2:max(2, len(parts)-1)] {
		name, comment, _ := strings.Cut(column, ":")
		table.Columns = append(table.Columns, plan.TargetColumn{Name: name, Comment: comment})
	}
	return table
}

func (s seeded) store(t require.TestingT, texts ...string) {
	var names []string
	var shapes []plan.TargetTable
	for _, text := range texts {
		names, shapes = append(names, shape(text).Name), append(shapes, shape(text))
	}
	require.NoError(t, s.DB.Tx(s.Admin, func(tx *gorm.DB) error {
		tables, err := models.EnsureTables(tx, s.connection.ID, names...)
		require.NoError(t, err)
		return models.StoreShapes(tx, tables, shapes, s.Now())
	}))
}

func (s seeded) reset(t require.TestingT) {
	require.NoError(t, s.DB.Tx(s.Admin, func(tx *gorm.DB) error {
		require.NoError(t, models.ForgetTables(tx, "id > 0"))
		return tx.Exec("DELETE FROM categories WHERE id > ?", models.UnfiledCategory).Error
	}))
}

func tableNames(ctx context.Context, t require.TestingT, a *services.Set, q catalog.TableQuery) []string {
	page, err := a.Catalog().List(ctx, q)
	require.NoError(t, err)
	names := []string{}
	for _, table := range page.Items {
		names = append(names, table.Name)
	}
	return names
}

func searching(text string) catalog.TableQuery {
	return catalog.TableQuery{Query: app.Query{Search: text}}
}

func TestSearchRanksAndShowsMatches(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s seeded) {
		s.store(t, "users|用户|uid:编号|last_orders:最近订单", "my_orders_old", "orders_bak",
			"ods_orders|订单表", "orders", "refunds|退单|rate:100% of orders", "a1b", "a_b")
		require.NoError(t, s.Catalog().SaveNotes(s.Admin, "w.A1B", catalog.Notes{
			Owner: new("Finance"), Description: new("Élan of ORDERS"), Tags: &[]string{"Core，财务"},
		}))
		for text, want := range map[string]string{
			"ORDERS": "orders ods_orders orders_bak my_orders_old a1b users refunds", "rders_b": "orders_bak", "ods orders": "ods_orders",
			"订单": "ods_orders users", "单": "refunds ods_orders users", "最近订单": "users", "订单 uid": "users", "单订": "",
			"%": "refunds", "a_b": "a_b", "0%": "refunds", "1%0": "", "élan": "a1b", "财务": "a1b", "\x00": "", `\`: "",
		} {
			require.Equal(t, want, strings.Join(tableNames(s.Admin, t, s.Set, searching(text)), " "), text)
		}
		page, err := s.Catalog().List(s.Admin, searching("最近"))
		require.NoError(t, err)
		require.Equal(t, []catalog.ColumnMatch{{"last_orders", "最近订单"}}, page.Items[0].Matches)

		require.NoError(t, s.Catalog().SetFavourite(s.Admin, "users", true))
		category, err := s.Categories().File(s.Admin, catalog.Filing{Path: "a/b", Tables: []string{"refunds", "a_b"}})
		require.NoError(t, err)
		for want, q := range map[string]catalog.TableQuery{
			"a1b":   {Tag: "CORE", Owner: "Finance", Connection: "W"},
			"users": {Favourites: true}, "refunds": {CategoryID: category.ID}, "": {Tag: "cor"},
		} {
			q.Search = "orders"
			require.Equal(t, want, strings.Join(tableNames(s.Admin, t, s.Set, q), " "))
		}
		require.NoError(t, s.Catalog().SaveNotes(s.Admin, "a1b", catalog.Notes{Tags: &[]string{"core"}}))
		facets, err := s.Catalog().Facets(s.Admin)
		require.NoError(t, err)
		require.Equal(t, catalog.Facets{Owners: []string{"Finance", "service"}, Tags: []string{"core"}}, facets)

		require.NoError(t, s.Connections().Delete(s.Admin, "w"))
		tree, err := s.Categories().Tree(s.Admin, nil)
		require.NoError(t, err)
		require.Equal(t, []int64{0, 0, 0, 0}, []int64{tree.All, tree.Unfiled, tree.Favourites, tree.Nodes[0].Tables})
	})
}

func TestSearchFindsWhatReadingEverythingWould(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s seeded) {
		quickProperties(t, 60)
		word, texts := rapid.StringMatching(`[ab_订单%]{1,7}`), map[string]string{}
		// Use table ids on both sides of the boundary between the search index's first and second blocks.
		s.store(t, "first")
		if s.DB.IsPostgres() {
			require.NoError(t, s.DB.Write(s.Admin).Exec("SELECT setval('catalog_tables_id_seq', 8185)").Error)
		} else {
			require.NoError(t, s.DB.Write(s.Admin).Exec("UPDATE sqlite_sequence SET seq = 8185 WHERE name = 'catalog_tables'").Error)
		}
		rapid.Check(t, func(t *rapid.T) {
			name := fmt.Sprint("t", rapid.IntRange(0, 15).Draw(t, "table"))
			texts[name] = fmt.Sprintf("%s|%s|%s:%s", name, word.Draw(t, "comment"), word.Draw(t, "column"), word.Draw(t, "note"))
			s.store(t, texts[name])
			words := rapid.SliceOfN(word, 1, 2).Draw(t, "words")
			var want, got []string
			for name, text := range texts {
				if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
					want = append(want, name)
				}
			}
			for page := 1; len(got) == 4*(page-1); page++ {
				got = append(got, tableNames(s.Admin, t, s.Set, catalog.TableQuery{
					Query: app.Query{Search: strings.Join(words, " "), Page: page, Size: 4},
				})...)
			}
			require.ElementsMatch(t, want, got)
		})
	})
}

// quickProperties makes a test's property checks few and the same each time, unless the command line says otherwise.
func quickProperties(t *testing.T, checks int) {
	for name, value := range map[string]string{"rapid.checks": fmt.Sprint(checks), "rapid.seed": "5"} {
		if setting := flag.Lookup(name); setting.Value.String() == setting.DefValue {
			require.NoError(t, setting.Value.Set(value))
			t.Cleanup(func() { _ = setting.Value.Set(setting.DefValue) })
		}
	}
}

func TestAListTakesAFixedNumberOfQueries(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s seeded) {
		queries := 0
		count := func(*gorm.DB) { queries++ }
		require.NoError(t, s.DB.Read(s.Admin).Callback().Query().After("*").Register("count", count))
		require.NoError(t, s.DB.Read(s.Admin).Callback().Row().After("*").Register("count", count))
		var counts []int
		for _, size := range []int{2, 70} {
			for n := range size {
				s.store(t, fmt.Sprintf("t%d|订单", n))
				_, err := s.Categories().File(s.Admin, catalog.Filing{
					Path: fmt.Sprintf("c%d/d/e", n), Tables: []string{fmt.Sprint("t", n)},
				})
				require.NoError(t, err)
			}
			queries = 0
			require.Len(t, tableNames(s.Admin, t, s.Set, catalog.TableQuery{}), min(size, app.DefaultPageSize))
			require.Len(t, tableNames(s.Admin, t, s.Set, searching("订单")), min(size, app.DefaultPageSize))
			counts = append(counts, queries)
		}
		require.Equal(t, counts[0], counts[1])
	})
}
