package app

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// shelved is an install whose catalog the test fills itself. Its runner never starts, so nothing calls its connection.
type shelved struct {
	*install
	connection models.Connection
}

func eachCatalog(t *testing.T, test func(*testing.T, shelved)) {
	eachInstall(t, func(t *testing.T, i *install) {
		connection, err := i.Connections().Save(i.admin, ConnectionEdit{Definition: spec.Connection{
			Name: "w", Type: spec.MaxCompute, Endpoint: "http://127.0.0.1:1/api", Project: "ods", AccessKeyID: "id", AccessKeySecret: "secret",
		}})
		require.NoError(t, err)
		test(t, shelved{i, connection})
	})
}

// shape is written as "name|comment|column:comment|...".
func shape(text string) plan.TargetTable {
	parts := append(strings.Split(text, "|"), "")
	table := plan.TargetTable{Name: parts[0], Comment: parts[1], Owner: "service"}
	for _, column := range parts[2:max(2, len(parts)-1)] {
		name, comment, _ := strings.Cut(column, ":")
		table.Columns = append(table.Columns, plan.TargetColumn{Name: name, Comment: comment})
	}
	return table
}

func (s shelved) store(t require.TestingT, texts ...string) {
	var names []string
	var shapes []plan.TargetTable
	for _, text := range texts {
		names, shapes = append(names, shape(text).Name), append(shapes, shape(text))
	}
	require.NoError(t, s.db.Tx(s.admin, func(tx *gorm.DB) error {
		tables, err := models.EnsureTables(tx, s.connection.ID, names...)
		require.NoError(t, err)
		return models.StoreShapes(tx, tables, shapes, s.now())
	}))
}

func (s shelved) reset(t require.TestingT) {
	require.NoError(t, s.db.Tx(s.admin, func(tx *gorm.DB) error {
		require.NoError(t, models.ForgetTables(tx, "id > 0"))
		return tx.Exec("DELETE FROM categories WHERE id > ?", models.UnfiledCategory).Error
	}))
}

func (a *App) tableNames(ctx context.Context, t require.TestingT, q TableQuery) []string {
	page, err := a.Catalog().List(ctx, q)
	require.NoError(t, err)
	names := []string{}
	for _, table := range page.Items {
		names = append(names, table.Name)
	}
	return names
}

func searching(text string) TableQuery { return TableQuery{Query: Query{Search: text}} }

func TestSearchRanksAndShowsMatches(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s shelved) {
		s.store(t, "users|用户|uid:编号|last_orders:最近订单", "my_orders_old", "orders_bak", "ods_orders|订单表", "orders", "refunds|退单|rate:100% of orders", "a1b", "a_b")
		require.NoError(t, s.Catalog().SaveNotes(s.admin, "w.A1B", Notes{Owner: new("Finance"), Description: new("Élan of ORDERS"), Tags: &[]string{"Core，财务"}}))
		for text, want := range map[string]string{
			"ORDERS": "orders ods_orders orders_bak my_orders_old a1b users refunds", "rders_b": "orders_bak", "ods orders": "ods_orders",
			"订单": "ods_orders users", "单": "refunds ods_orders users", "最近订单": "users", "订单 uid": "users", "单订": "",
			"%": "refunds", "a_b": "a_b", "0%": "refunds", "1%0": "", "élan": "a1b", "财务": "a1b", "\x00": "", `\`: "",
		} {
			require.Equal(t, want, strings.Join(s.tableNames(s.admin, t, searching(text)), " "), text)
		}
		page, err := s.Catalog().List(s.admin, searching("最近"))
		require.NoError(t, err)
		require.Equal(t, []ColumnMatch{{"last_orders", "最近订单"}}, page.Items[0].Matches)

		require.NoError(t, s.Catalog().SetFavourite(s.admin, "users", true))
		category, err := s.Categories().File(s.admin, Filing{Path: "a/b", Tables: []string{"refunds", "a_b"}})
		require.NoError(t, err)
		for want, q := range map[string]TableQuery{"a1b": {Tag: "CORE", Owner: "Finance", Connection: "W"}, "users": {Favourites: true}, "refunds": {CategoryID: category.ID}, "": {Tag: "cor"}} {
			q.Search = "orders"
			require.Equal(t, want, strings.Join(s.tableNames(s.admin, t, q), " "))
		}
		require.NoError(t, s.Catalog().SaveNotes(s.admin, "a1b", Notes{Tags: &[]string{"core"}}))
		facets, err := s.Catalog().Facets(s.admin)
		require.NoError(t, err)
		require.Equal(t, Facets{Owners: []string{"Finance", "service"}, Tags: []string{"core"}}, facets)

		require.NoError(t, s.Connections().Delete(s.admin, "w"))
		tree, err := s.Categories().Tree(s.admin, nil)
		require.NoError(t, err)
		require.Equal(t, []int64{0, 0, 0, 0}, []int64{tree.All, tree.Unfiled, tree.Favourites, tree.Nodes[0].Tables})
	})
}

func TestSearchFindsWhatReadingEverythingWould(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s shelved) {
		quickProperties(t, 60)
		word, texts := rapid.StringMatching(`[ab_订单%]{1,7}`), map[string]string{}
		// Ids on both sides of the end of the index's first block.
		s.store(t, "first")
		if s.db.IsPostgres() {
			require.NoError(t, s.db.Write(s.admin).Exec("SELECT setval('catalog_tables_id_seq', 8185)").Error)
		} else {
			require.NoError(t, s.db.Write(s.admin).Exec("UPDATE sqlite_sequence SET seq = 8185 WHERE name = 'catalog_tables'").Error)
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
				got = append(got, s.tableNames(s.admin, t, TableQuery{Query: Query{Search: strings.Join(words, " "), Page: page, Size: 4}})...)
			}
			require.ElementsMatch(t, want, got)
		})
	})
}

// treeModel is the tree as plainly as it can be kept.
type treeModel struct {
	name     string
	parent   *treeModel
	children []*treeModel
	tables   map[string]bool
}

func (m *treeModel) path() string {
	if m.parent == nil {
		return ""
	}
	return strings.TrimPrefix(m.parent.path()+"/"+spec.CategoryPath{m.name}.String(), "/")
}

func (m *treeModel) all() []*treeModel {
	all := []*treeModel{m}
	for _, child := range m.children {
		all = append(all, child.all()...)
	}
	return all
}

func (m *treeModel) held() []string {
	held := map[string]bool{}
	for _, node := range m.all() {
		maps.Copy(held, node.tables)
	}
	return append([]string{}, slices.Sorted(maps.Keys(held))...)
}

func (m *treeModel) hasOther(name string, except *treeModel) bool {
	return slices.ContainsFunc(m.children, func(c *treeModel) bool { return c != except && strings.EqualFold(c.name, name) })
}

func (m *treeModel) adopt(at int, children ...*treeModel) {
	m.children = slices.Insert(m.children, at, children...)
	for _, child := range children {
		child.parent = m
	}
}

func (m *treeModel) leave() (at int) {
	at = slices.Index(m.parent.children, m)
	m.parent.children = slices.Delete(m.parent.children, at, at+1)
	return at
}

type treeMachine struct {
	shelved
	top    *treeModel
	tables []string
}

var modelNames = rapid.SampledFrom([]string{"a", "A", "b", "a/b", "订单", "<b>x</b>"})

func (m *treeMachine) anyNode(t *rapid.T) *treeModel {
	all := m.top.all()
	return all[rapid.IntRange(0, len(all)-1).Draw(t, "node")]
}

func (m *treeMachine) create(t *rapid.T) {
	parent, name := m.anyNode(t), modelNames.Draw(t, "name")
	_, err := m.Categories().Create(m.admin, parent.path()+"/"+spec.CategoryPath{name}.String())
	if require.Equal(t, parent.hasOther(name, nil), err != nil, err); err == nil {
		parent.adopt(len(parent.children), &treeModel{name: name, tables: map[string]bool{}})
	}
}

func (m *treeMachine) move(t *rapid.T) {
	node, parent, name := m.anyNode(t), m.anyNode(t), modelNames.Draw(t, "name")
	others := slices.DeleteFunc(slices.Clone(parent.children), func(c *treeModel) bool { return c == node })
	at := rapid.IntRange(0, len(others)).Draw(t, "at")
	_, err := m.Categories().Edit(m.admin, CategoryEdit{Path: node.path(), Name: &name, Parent: new(parent.path()), Before: &append(others, &treeModel{})[at].name})
	if require.Equal(t, slices.Contains(node.all(), parent) || parent.hasOther(name, node), err != nil, err); err == nil {
		node.leave()
		node.name = name
		parent.adopt(at, node)
	}
}

func (m *treeMachine) remove(t *rapid.T) {
	node := m.anyNode(t)
	refused := node == m.top || slices.ContainsFunc(node.children, func(c *treeModel) bool { return node.parent.hasOther(c.name, node) })
	err := m.Categories().Delete(m.admin, node.path())
	if require.Equal(t, refused, err != nil, err); err == nil {
		if node.parent.adopt(node.leave(), node.children...); node.parent != m.top {
			maps.Copy(node.parent.tables, node.tables)
		}
	}
}

func (m *treeMachine) file(t *rapid.T) {
	node, tables := m.anyNode(t), rapid.SliceOfN(rapid.SampledFrom(m.tables), 1, 3).Draw(t, "tables")
	_, err := m.Categories().File(m.admin, Filing{Path: node.path(), Tables: tables})
	if require.Equal(t, node == m.top, err != nil, err); err == nil {
		for _, table := range tables {
			node.tables[table] = true
		}
	}
}

func (m *treeMachine) unfile(t *rapid.T) {
	node, table := m.anyNode(t), rapid.SampledFrom(m.tables).Draw(t, "table")
	err := m.Categories().Unfile(m.admin, Filing{Path: node.path(), Tables: []string{table}})
	if require.Equal(t, node == m.top, err != nil, err); err == nil {
		for _, below := range node.all() {
			delete(below.tables, table)
		}
	}
}

// check compares all that can be reached from the top, and all that is stored, with the model: a cycle or an orphan
// would be stored and not be reached.
func (m *treeMachine) check(t *rapid.T) {
	reached, err := m.Categories().All(m.admin)
	require.NoError(t, err)
	var stored int64
	require.NoError(t, m.db.Read(m.admin).Model(&models.Category{}).Where("id > ?", models.UnfiledCategory).Count(&stored).Error)
	nodes := m.top.all()[1:]
	require.Equal(t, []int{len(nodes), len(nodes)}, []int{len(reached), int(stored)})
	for i, node := range nodes {
		require.Equal(t, []any{node.path(), int64(len(node.held()))}, []any{reached[i].Path, reached[i].Tables})
	}
	if len(nodes) > 0 {
		i := rapid.IntRange(0, len(nodes)-1).Draw(t, "listed")
		search := Query{Search: rapid.SampledFrom([]string{"", "t"}).Draw(t, "search")}
		require.Equal(t, nodes[i].held(), m.tableNames(m.admin, t, TableQuery{Query: search, CategoryID: reached[i].ID}))
	}
	tree, err := m.Categories().Tree(m.admin, nil)
	require.NoError(t, err)
	require.Equal(t, []int{len(m.tables), len(m.tables) - len(m.top.held())}, []int{int(tree.All), int(tree.Unfiled)})
}

func TestRandomTreeOperationsKeepTheTreeWhole(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s shelved) {
		quickProperties(t, 12)
		rapid.Check(t, func(t *rapid.T) {
			s.reset(t)
			m := &treeMachine{shelved: s, top: &treeModel{}, tables: []string{"t1", "t2", "t3", "t4", "t5"}}
			s.store(t, m.tables...)
			for range 5 {
				m.create(t)
			}
			t.Repeat(map[string]func(*rapid.T){"create": m.create, "move": m.move, "delete": m.remove, "file": m.file, "unfile": m.unfile, "": m.check})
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

func TestDepthLimitAndRules(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s shelved) {
		categories := s.Categories()
		deep := strings.Repeat("d/", 31)
		for _, path := range []string{deep + "last", "x/y"} {
			_, err := categories.Create(s.admin, path)
			require.NoError(t, err)
		}
		_, err := categories.Create(s.admin, deep+"last/more")
		require.ErrorContains(t, err, "32 levels")
		_, err = categories.Edit(s.admin, CategoryEdit{Path: "x", Parent: &deep})
		require.ErrorContains(t, err, "32 levels")
		_, err = categories.Get(s.admin, "x/none")
		requireKind(t, fault.NotFound, err)

		s.store(t, "ods_shop_a", "ods_shop_b", "ods_crm_a")
		for pattern, want := range map[string]int{"ODS_SHOP_*": 2, "*_shop_a": 1} {
			matched, err := categories.AddRule(s.admin, FilingRule{Path: "x/y", Pattern: pattern})
			require.NoError(t, err)
			require.Equal(t, want, matched)
		}
		s.store(t, "ods_shop_c", "ods_crm_c")
		_, err = categories.File(s.admin, Filing{Path: "x/y", Tables: []string{"ods_shop_b"}})
		require.NoError(t, err)
		require.NoError(t, categories.Delete(s.admin, "x/y"))
		s.store(t, "ods_shop_d")
		x, err := categories.Get(s.admin, "X")
		require.NoError(t, err)
		require.Equal(t, []string{"ods_shop_a", "ods_shop_b", "ods_shop_c", "ods_shop_d"}, s.tableNames(s.admin, t, TableQuery{CategoryID: x.ID}))
		require.NoError(t, categories.DeleteRule(s.admin, FilingRule{Path: "x", Pattern: "ods_shop_*"}))
		require.Equal(t, []string{"ods_shop_a", "ods_shop_b"}, s.tableNames(s.admin, t, TableQuery{CategoryID: x.ID}))
	})
}

func TestAFilingByHandOutlastsItsCategoryAndTheParentsRule(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s shelved) {
		s.store(t, "ods_a", "ods_b")
		_, err := s.Categories().File(s.admin, Filing{Path: "x/y", Tables: []string{"ods_a"}})
		require.NoError(t, err)
		rule := FilingRule{Path: "x", Pattern: "ods_*"}
		_, err = s.Categories().AddRule(s.admin, rule)
		require.NoError(t, err)
		require.NoError(t, s.Categories().Delete(s.admin, "x/y"))
		require.NoError(t, s.Categories().DeleteRule(s.admin, rule))
		require.Equal(t, []string{"ods_b"}, s.tableNames(s.admin, t, TableQuery{CategoryID: models.UnfiledCategory}))
	})
}

func TestAListTakesAFixedNumberOfQueries(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s shelved) {
		queries := 0
		count := func(*gorm.DB) { queries++ }
		require.NoError(t, s.db.Read(s.admin).Callback().Query().After("*").Register("count", count))
		require.NoError(t, s.db.Read(s.admin).Callback().Row().After("*").Register("count", count))
		var counts []int
		for _, size := range []int{2, 70} {
			for n := range size {
				s.store(t, fmt.Sprintf("t%d|订单", n))
				_, err := s.Categories().File(s.admin, Filing{Path: fmt.Sprintf("c%d/d/e", n), Tables: []string{fmt.Sprint("t", n)}})
				require.NoError(t, err)
			}
			queries = 0
			require.Len(t, s.tableNames(s.admin, t, TableQuery{}), min(size, DefaultPageSize))
			require.Len(t, s.tableNames(s.admin, t, searching("订单")), min(size, DefaultPageSize))
			counts = append(counts, queries)
		}
		require.Equal(t, counts[0], counts[1])
	})
}
