package catalog_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

// treeModel is a simple in-memory category tree, which the real tree is compared with.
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
	seeded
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
	_, err := m.Categories().Create(m.Admin, parent.path()+"/"+spec.CategoryPath{name}.String())
	if require.Equal(t, parent.hasOther(name, nil), err != nil, err); err == nil {
		parent.adopt(len(parent.children), &treeModel{name: name, tables: map[string]bool{}})
	}
}

func (m *treeMachine) move(t *rapid.T) {
	node, parent, name := m.anyNode(t), m.anyNode(t), modelNames.Draw(t, "name")
	others := slices.DeleteFunc(slices.Clone(parent.children), func(c *treeModel) bool { return c == node })
	at := rapid.IntRange(0, len(others)).Draw(t, "at")
	_, err := m.Categories().Edit(m.Admin, catalog.CategoryEdit{
		Path: node.path(), Name: &name, Parent: new(parent.path()), Before: &append(others, &treeModel{})[at].name,
	})
	if require.Equal(t, slices.Contains(node.all(), parent) || parent.hasOther(name, node), err != nil, err); err == nil {
		node.leave()
		node.name = name
		parent.adopt(at, node)
	}
}

func (m *treeMachine) remove(t *rapid.T) {
	node := m.anyNode(t)
	refused := node == m.top || slices.ContainsFunc(node.children, func(c *treeModel) bool { return node.parent.hasOther(c.name, node) })
	err := m.Categories().Delete(m.Admin, node.path())
	if require.Equal(t, refused, err != nil, err); err == nil {
		node.parent.adopt(node.leave(), node.children...)
		if node.parent != m.top {
			maps.Copy(node.parent.tables, node.tables)
		}
	}
}

func (m *treeMachine) file(t *rapid.T) {
	node, tables := m.anyNode(t), rapid.SliceOfN(rapid.SampledFrom(m.tables), 1, 3).Draw(t, "tables")
	_, err := m.Categories().File(m.Admin, catalog.Filing{Path: node.path(), Tables: tables})
	require.Equal(t, node == m.top, err != nil, err)
	if err == nil {
		for _, table := range tables {
			node.tables[table] = true
		}
	}
}

func (m *treeMachine) unfile(t *rapid.T) {
	node, table := m.anyNode(t), rapid.SampledFrom(m.tables).Draw(t, "table")
	err := m.Categories().Unfile(m.Admin, catalog.Filing{Path: node.path(), Tables: []string{table}})
	require.Equal(t, node == m.top, err != nil, err)
	if err == nil {
		for _, below := range node.all() {
			delete(below.tables, table)
		}
	}
}

// check compares the model with the categories that are reachable from the root, and with the number that are stored. A cycle or
// an orphan would be stored but not reachable.
func (m *treeMachine) check(t *rapid.T) {
	reached, err := m.Categories().All(m.Admin)
	require.NoError(t, err)
	var stored int64
	require.NoError(t, m.DB.Read(m.Admin).Model(&models.Category{}).Where("id > ?", models.UnfiledCategory).Count(&stored).Error)
	nodes := m.top.all()[1:]
	require.Equal(t, []int{len(nodes), len(nodes)}, []int{len(reached), int(stored)})
	for i, node := range nodes {
		require.Equal(t, []any{node.path(), int64(len(node.held()))}, []any{reached[i].Path, reached[i].Tables})
	}
	if len(nodes) > 0 {
		i := rapid.IntRange(0, len(nodes)-1).Draw(t, "listed")
		search := app.Query{Search: rapid.SampledFrom([]string{"", "t"}).Draw(t, "search")}
		require.Equal(t, nodes[i].held(), tableNames(m.Admin, t, m.Set, catalog.TableQuery{Query: search, CategoryID: reached[i].ID}))
	}
	tree, err := m.Categories().Tree(m.Admin, nil)
	require.NoError(t, err)
	require.Equal(t, []int{len(m.tables), len(m.tables) - len(m.top.held())}, []int{int(tree.All), int(tree.Unfiled)})
}

func TestRandomTreeOperationsKeepTheTreeWhole(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s seeded) {
		quickProperties(t, 12)
		rapid.Check(t, func(t *rapid.T) {
			s.reset(t)
			m := &treeMachine{seeded: s, top: &treeModel{}, tables: []string{"t1", "t2", "t3", "t4", "t5"}}
			s.store(t, m.tables...)
			for range 5 {
				m.create(t)
			}
			t.Repeat(map[string]func(*rapid.T){
				"create": m.create, "move": m.move, "delete": m.remove, "file": m.file, "unfile": m.unfile, "": m.check,
			})
		})
	})
}

func TestDepthLimitAndRules(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s seeded) {
		categories := s.Categories()
		deep := strings.Repeat("d/", 31)
		for _, path := range []string{deep + "last", "x/y"} {
			_, err := categories.Create(s.Admin, path)
			require.NoError(t, err)
		}
		_, err := categories.Create(s.Admin, deep+"last/more")
		require.ErrorContains(t, err, "32 levels")
		_, err = categories.Edit(s.Admin, catalog.CategoryEdit{Path: "x", Parent: &deep})
		require.ErrorContains(t, err, "32 levels")
		_, err = categories.Get(s.Admin, "x/none")
		apptest.RequireKind(t, fault.NotFound, err)

		s.store(t, "ods_shop_a", "ods_shop_b", "ods_crm_a")
		for pattern, want := range map[string]int{"ODS_SHOP_*": 2, "*_shop_a": 1} {
			matched, err := categories.AddRule(s.Admin, catalog.FilingRule{Path: "x/y", Pattern: pattern})
			require.NoError(t, err)
			require.Equal(t, want, matched)
		}
		s.store(t, "ods_shop_c", "ods_crm_c")
		_, err = categories.File(s.Admin, catalog.Filing{Path: "x/y", Tables: []string{"ods_shop_b"}})
		require.NoError(t, err)
		require.NoError(t, categories.Delete(s.Admin, "x/y"))
		s.store(t, "ods_shop_d")
		x, err := categories.Get(s.Admin, "X")
		require.NoError(t, err)
		require.Equal(t, []string{"ods_shop_a", "ods_shop_b", "ods_shop_c", "ods_shop_d"},
			tableNames(s.Admin, t, s.Set, catalog.TableQuery{CategoryID: x.ID}))
		require.NoError(t, categories.DeleteRule(s.Admin, catalog.FilingRule{Path: "x", Pattern: "ods_shop_*"}))
		require.Equal(t, []string{"ods_shop_a", "ods_shop_b"}, tableNames(s.Admin, t, s.Set, catalog.TableQuery{CategoryID: x.ID}))
	})
}

func TestAFilingByHandOutlastsItsCategoryAndTheParentsRule(t *testing.T) {
	eachCatalog(t, func(t *testing.T, s seeded) {
		s.store(t, "ods_a", "ods_b")
		_, err := s.Categories().File(s.Admin, catalog.Filing{Path: "x/y", Tables: []string{"ods_a"}})
		require.NoError(t, err)
		rule := catalog.FilingRule{Path: "x", Pattern: "ods_*"}
		_, err = s.Categories().AddRule(s.Admin, rule)
		require.NoError(t, err)
		require.NoError(t, s.Categories().Delete(s.Admin, "x/y"))
		require.NoError(t, s.Categories().DeleteRule(s.Admin, rule))
		require.Equal(t, []string{"ods_b"}, tableNames(s.Admin, t, s.Set, catalog.TableQuery{CategoryID: models.UnfiledCategory}))
	})
}
