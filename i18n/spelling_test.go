package i18n

import (
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/maxsync/maxsync/"

// neverOnAPage matches the source files whose sentences are never shown in the console, and so may spell keys and flags.
var neverOnAPage = regexp.MustCompile(`^(cmd|demo|bench|web|handlers/api)/|^app/migration/job_files\.go$|^engine/spec/job_file(_types)?\.go$`)

// jobFileKeys returns the path of each key that a job file's connections, jobs and migrations have.
func jobFileKeys(t *testing.T) []string {
	at := slices.IndexFunc(source(t), func(pkg *packages.Package) bool { return pkg.PkgPath == module+"engine/spec" })
	require.GreaterOrEqual(t, at, 0)
	var keys []string
	var add func(parent string, of types.Type)
	add = func(parent string, of types.Type) {
		fields, isStruct := of.Underlying().(*types.Struct)
		for i := 0; isStruct && i < fields.NumFields(); i++ {
			key, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("yaml"), ",")
			if key != "" && key != "-" {
				keys = append(keys, parent+key)
				add(parent+key+".", fields.Field(i).Type())
			}
		}
	}
	for _, name := range []string{"Connection", "Job", "Migration", "Override"} {
		add("", source(t)[at].Types.Scope().Lookup(name).Type())
	}
	return keys
}

func TestEveryKeyOfAJobFileHasItsOwnLabel(t *testing.T) {
	for _, key := range jobFileKeys(t) {
		require.NotZero(t, fieldAt(key), "add %s to labels.go", key)
	}
}

func TestEverySettingThatASentenceNamesHasALabel(t *testing.T) {
	for _, pkg := range source(t) {
		for expression := range pkg.TypesInfo.Types {
			setting := Setting(constantOf(pkg, expression, "i18n.Setting"))
			if _, known := setting.Field(); setting != "" && !known && pkg.PkgPath != module+"i18n" {
				t.Errorf("%s: add %s to labels.go", pkg.Fset.Position(expression.Pos()), setting)
			}
		}
	}
}

// speller finds the keys, flags and values that a sentence spells out, where it should take them as Setting arguments.
type speller struct{ names map[string]bool }

func newSpeller(keys []string) speller {
	s := speller{names: map[string]bool{}}
	for _, key := range slices.AppendSeq(keys, maps.Keys(fields)) {
		s.names[key], s.names[key[strings.LastIndex(key, ".")+1:]] = true, true
	}
	for choice := range choices {
		if key, _, _ := strings.Cut(string(choice), "="); key == "mode" || key == "tls" || key == "deletes" {
			s.names[choice.Key()] = true
		}
	}
	return s
}

var (
	aFlag = regexp.MustCompile(`(?:^|[^\w-])(--[a-z][a-z-]*|-[fp]\b|maxsync (?:rebuild|plan|decide|run|verify)\b)`)
	aWord = regexp.MustCompile(`[\w$%{*/<=-]+(?:[.:@][\w/]+)*=?`)
	// Most keys are also English words, so a word counts as a key only in a pattern such as "(key)", "key: true" or "set key to".
	asAKey = regexp.MustCompile(`\((\w+)\)|\b(\w+): (?:true|false|\d)|\b[Ss]et (\w+) to\b|\b[Mm]ode (append|auto|merge|replace|window)\b`)
)

func (s speller) inEnglish(sentence string) (spelled []string) {
	for _, word := range aWord.FindAllString(sentence, -1) {
		if s.names[word] && strings.ContainsAny(word, "._") {
			spelled = append(spelled, word)
		}
	}
	for _, match := range asAKey.FindAllStringSubmatch(sentence, -1) {
		if word := strings.Join(match[1:], ""); s.names[word] {
			spelled = append(spelled, word)
		}
	}
	for _, match := range aFlag.FindAllStringSubmatch(sentence, -1) {
		spelled = append(spelled, match[1])
	}
	return slices.Compact(spelled)
}

// inChinese finds the keys in a Chinese sentence. Any such English word counts there, since nothing else would be left
// untranslated.
func (s speller) inChinese(sentence string) []string {
	spelled := slices.DeleteFunc(aWord.FindAllString(sentence, -1), func(word string) bool { return !s.names[word] })
	return append(spelled, s.inEnglish(sentence)...)
}

func TestTheSpellerKnowsAKeyFromAWord(t *testing.T) {
	s := newSpeller(nil)
	for sentence, want := range map[string]string{
		"Let the job tolerate bad rows (max_rejects).": "max_rejects",
		"source.table: There is no such table.":        "source.table",
		"Choose another by its name (sheet).":          "sheet",
		"Say so with growing: false.":                  "growing",
		"Set header to true.":                          "header",
		"Use mode append.":                             "append",
		"Repeat it with --overwrite.":                  "--overwrite",
		"Give it with -p.":                             "-p",
	} {
		require.Equal(t, []string{want}, s.inEnglish(sentence))
	}
	require.Empty(t, s.inEnglish("The source table has a key: merge it by a one-time sheet, such as ${yyyymmdd-1}."))
	require.Equal(t, []string{"timeout"}, s.inChinese("请调大 timeout。"))
}

// dataXKeys are the keys that DataX files share with job files. A sentence about a DataX file may spell them.
var dataXKeys = []string{"column", "connection", "format", "table", "type", "where"}

func TestNoSentenceOfAPageSpellsAKeyOrAFlag(t *testing.T) {
	s := newSpeller(jobFileKeys(t))
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	for _, pkg := range source(t) {
		for expression := range pkg.TypesInfo.Types {
			position := pkg.Fset.Position(expression.Pos())
			file := strings.TrimPrefix(position.Filename, root+"/")
			if neverOnAPage.MatchString(file) {
				continue
			}
			sentence := constantOf(pkg, expression, "i18n.Format")
			spelled := append(s.inEnglish(sentence), s.inChinese(chinese()[Format(sentence)])...)
			spelled = append(spelled, s.inArguments(pkg, expression)...)
			if strings.HasPrefix(file, "engine/datax/") {
				spelled = slices.DeleteFunc(spelled, func(word string) bool { return slices.Contains(dataXKeys, word) })
			}
			if len(spelled) > 0 {
				t.Errorf("%s:%d: %q spells %v: pass an i18n.Setting for %%s instead", file, position.Line, sentence, spelled)
			}
		}
	}
}

// inArguments finds keys that a call passes, after its Format, as plain strings.
func (s speller) inArguments(pkg *packages.Package, expression ast.Expr) (spelled []string) {
	call, isCall := expression.(*ast.CallExpr)
	if !isCall {
		return nil
	}
	format := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return constantOf(pkg, arg, "i18n.Format") != "" })
	for i := format + 1; format >= 0 && i < len(call.Args); i++ {
		if value := constantOf(pkg, call.Args[i], "string"); s.names[value] {
			spelled = append(spelled, value)
		} else {
			spelled = append(spelled, s.inEnglish(value)...)
		}
	}
	return spelled
}
