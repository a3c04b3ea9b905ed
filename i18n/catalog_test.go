package i18n

import (
	"flag"
	"go/ast"
	"go/constant"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

var only = flag.String("only", "", "check only these packages, such as ./engine/...,./app")

var loadSource = sync.OnceValues(func() ([]*packages.Package, error) {
	patterns := []string{"./..."}
	if *only != "" {
		patterns = append(strings.Split(*only, ","), "./engine/spec") // for the keys of a job file
	}
	return packages.Load(&packages.Config{
		Dir:        "..",
		Mode:       packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo,
		BuildFlags: []string{"-tags=gms_pure_go"},
	}, patterns...)
})

func source(t *testing.T) []*packages.Package {
	loaded, err := loadSource()
	require.NoError(t, err)
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
	}
	return loaded
}

// constantOf returns the value of an expression that is a constant of the named type, such as "i18n.Format".
func constantOf(pkg *packages.Package, expression ast.Expr, typeName string) string {
	typed := pkg.TypesInfo.Types[expression]
	if typed.Value == nil || path.Base(typed.Type.String()) != typeName {
		return ""
	}
	return constant.StringVal(typed.Value)
}

// sentences finds every constant of type Format in the source, with the package that holds it.
func sentences(t *testing.T) map[Format]string {
	found := map[Format]string{}
	for _, pkg := range source(t) {
		for expression := range pkg.TypesInfo.Types {
			found[Format(constantOf(pkg, expression, "i18n.Format"))] = pkg.PkgPath
		}
	}
	delete(found, "")
	require.NotEmpty(t, found)
	return found
}

func TestCatalogMatchesTheSource(t *testing.T) {
	found := sentences(t)
	for _, format := range slices.Sorted(maps.Keys(found)) {
		if _, ok := chinese()[format]; !ok {
			t.Errorf("%s lacks %q", found[format], format)
		}
	}
	for file, catalog := range chineseCatalogs() {
		for format := range catalog {
			if _, ok := found[format]; !ok && *only == "" {
				t.Errorf("%s has unused %q", file, format)
			}
		}
	}
}

func TestTranslationsShowEveryValue(t *testing.T) {
	for file, catalog := range chineseCatalogs() {
		for format, translated := range catalog {
			if chinese()[format] != translated {
				t.Errorf("%s translates %q differently from another file", file, format)
			}
			var args []any
			for i := range 9 {
				args = append(args, "<"+strconv.Itoa(i)+">")
			}
			english, local := New(format, args...).String(), New(Format(translated), args...).String()
			for _, arg := range args {
				if strings.Contains(english, arg.(string)) != strings.Contains(local, arg.(string)) {
					t.Errorf("%s: %q and %q show different values", file, format, translated)
				}
			}
		}
	}
}
