package drivers

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"strings"
	"testing"
)

// A type with many methods does several jobs, and each method can reach the state of all the others.
func TestNoTypeOfTheEngineHasOverFortyMethods(t *testing.T) {
	const maxMethods = 40
	methods := map[string]int{}
	eachNode(t, "engine", func(file string, node ast.Node, _ token.Position) {
		if function, ok := node.(*ast.FuncDecl); ok && function.Recv != nil {
			receiver, _, _ := strings.Cut(types.ExprString(function.Recv.List[0].Type), "[")
			methods[path.Dir(file)+"."+strings.TrimPrefix(receiver, "*")]++
		}
	})
	if methods["engine/spec.Job"] == 0 {
		t.Fatal("found no method of spec.Job")
	}
	for name, count := range methods {
		if count > maxMethods {
			t.Errorf("%s has %d methods. Split it by its jobs, into types of at most %d", name, count, maxMethods)
		}
	}
}
