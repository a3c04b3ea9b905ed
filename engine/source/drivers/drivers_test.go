package drivers

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestEachSourceIsRegisteredWhole(t *testing.T) {
	var keys []string
	for field := range reflect.TypeFor[spec.Connection]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	for _, described := range spec.Drivers {
		if found := registry[described.Type]; !described.Target && (found.open == nil || found.test == nil) {
			t.Errorf("%s is in spec.Drivers, and cannot be opened or tested", described.Type)
		}
		if described.Database && (described.Port == 0 || described.Title == "" || !described.Has("ssh")) {
			t.Errorf("%s is a database, so it needs a Port, a Title and the field ssh", described.Type)
		}
		for _, field := range described.Fields {
			if !slices.Contains(keys, field) {
				t.Errorf("%s has the field %s, which is no key of a connection", described.Type, field)
			}
		}
	}
	for kind := range registry {
		if kind.Driver().Type != kind {
			t.Errorf("%s is not in spec.Drivers", kind)
		}
	}
}

const root = "../../.."

// typeConstants returns the names of spec's constants of type ConnectionType.
func typeConstants(t *testing.T) (names []string) {
	eachNode(t, "engine/spec", func(_ string, node ast.Node, _ token.Position) {
		if declared, ok := node.(*ast.ValueSpec); ok && len(declared.Values) > 0 {
			if kind, ok := declared.Type.(*ast.Ident); ok && kind.Name == "ConnectionType" {
				names = append(names, declared.Names[0].Name)
			}
		}
	})
	if len(names) != len(spec.Drivers) {
		t.Fatalf("found the types %v, for %d drivers", names, len(spec.Drivers))
	}
	return names
}

func TestOnlySourcesCompareTypes(t *testing.T) {
	constants := typeConstants(t)
	for _, dir := range strings.Fields("alert app cmd/maxsync engine handlers models runner views web") {
		eachNode(t, dir, func(path string, node ast.Node, at token.Position) {
			var compared []ast.Expr
			switch node := node.(type) {
			case *ast.BinaryExpr:
				compared = []ast.Expr{node.X, node.Y}
			case *ast.CaseClause:
				compared = node.List
			}
			for _, operand := range compared {
				if slices.Contains(constants, nameInSpec(path, operand)) && !strings.HasPrefix(path, "engine/source/") {
					t.Errorf("%s:%d compares a connection's type. Ask its Driver() for a property", path, at.Line)
				}
			}
		})
	}
}

func nameInSpec(path string, operand ast.Expr) string {
	if name, ok := operand.(*ast.Ident); ok && strings.HasPrefix(path, "engine/spec/") {
		return name.Name
	}
	if selector, ok := operand.(*ast.SelectorExpr); ok {
		if from, ok := selector.X.(*ast.Ident); ok && from.Name == "spec" {
			return selector.Sel.Name
		}
	}
	return ""
}

// eachNode visits the product's code below a directory, and none of its tests.
func eachNode(t *testing.T, dir string, visit func(path string, node ast.Node, at token.Position)) {
	t.Helper()
	files := token.NewFileSet()
	err := filepath.WalkDir(filepath.Join(root, dir), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(parsed) {
			visit(strings.TrimPrefix(filepath.ToSlash(path), root+"/"), node, files.Position(node.Pos()))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
