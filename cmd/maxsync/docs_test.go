package main

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine/spec"
)

const (
	repository = "../.."
	// baseJob is what an example that shows only some of a job's keys is laid over.
	baseJob = "{name: j, mode: replace, source: {connection: s, table: t}, target: {connection: w, table: t}}"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")
	codeSpan     = regexp.MustCompile("`([^`]+)`")
	shellCommand = regexp.MustCompile(`(?m)^ *(?:\S*/)?maxsync ([^#\n]*)`)
	commandTable = regexp.MustCompile(`(?m)^\| (?:Command|命令) \|.*\n(?:\|.*\n)+`)
	firstCell    = regexp.MustCompile(`(?m)^\| (.*?) \| `)
	flagName     = regexp.MustCompile(`[ \[]--?([a-z][a-z-]*)`)
)

// inEachLanguage runs a test on the English pages, and again on the Chinese pages. It passes the text of each page, by its path.
// Package docs tests the pages' links, and that the two languages agree.
func inEachLanguage(t *testing.T, test func(t *testing.T, pages map[string]string)) {
	for language, patterns := range map[string][]string{"English": {"*.md", "docs/*.md"}, "Chinese": {"*.zh-CN.md", "docs/zh/*.md"}} {
		pages := map[string]string{}
		for _, pattern := range patterns {
			paths, err := filepath.Glob(filepath.Join(repository, pattern))
			require.NoError(t, err)
			require.NotEmpty(t, paths)
			for _, path := range paths {
				text, err := os.ReadFile(path)
				require.NoError(t, err)
				pages[path] = string(text)
			}
		}
		t.Run(language, func(t *testing.T) { test(t, pages) })
	}
}

func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func examples(page, language string) (found []string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == language {
			found = append(found, block[2])
		}
	}
	return found
}

func prose(page string) string { return codeBlock.ReplaceAllString(page, "") }

// YAML that is not ours, such as that of Prometheus, is marked yml.
func TestTheManualsYAMLIsValid(t *testing.T) { inEachLanguage(t, checkYAML) }

func checkYAML(t *testing.T, pages map[string]string) {
	for path, page := range pages {
		for _, example := range examples(page, "yaml") {
			file, err := spec.ReadFile(strings.NewReader(asJobFile(t, example)))
			if assert.NoError(t, err, "%s:\n%s", path, example) {
				assert.NoError(t, file.Validate(), "%s:\n%s", path, example)
			}
		}
	}
}

// asJobFile completes an example that is a list of jobs, or a part of one.
func asJobFile(t *testing.T, example string) string {
	if strings.HasPrefix(example, "- ") {
		return "jobs:\n" + example
	}
	var keys, job map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(example), &keys), example)
	if keys["connections"] != nil || keys["jobs"] != nil || keys["migrations"] != nil {
		return example
	}
	require.NoError(t, yaml.Unmarshal([]byte(baseJob), &job))
	maps.Copy(job, keys)
	file, err := yaml.Marshal(map[string]any{"jobs": []any{job}})
	require.NoError(t, err)
	return string(file)
}

func TestTheManualNamesEveryKey(t *testing.T) { inEachLanguage(t, checkKeys) }

func checkKeys(t *testing.T, pages map[string]string) {
	var code []string
	for _, page := range pages {
		code = append(append(code, captures(codeSpan, prose(page))...), examples(page, "yaml")...)
	}
	named := strings.Join(code, " ")
	var check func(reflect.Type)
	check = func(shape reflect.Type) {
		switch shape.Kind() {
		case reflect.Slice, reflect.Map, reflect.Pointer:
			check(shape.Elem())
		case reflect.Struct:
			for field := range shape.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
				if key == "-" { // No file has this field, and following Connection.Peers would never end.
					continue
				}
				word := regexp.MustCompile(`\b` + strings.TrimSuffix(key, "_env") + `\b`)
				assert.True(t, word.MatchString(named), "no page names %s", key)
				check(field.Type)
			}
		default:
		}
	}
	check(reflect.TypeFor[spec.File]())
}

// commandLines returns what follows "maxsync" in a page's examples and sentences, and the entries of its tables of commands.
func commandLines(page string) (lines []string) {
	for _, code := range append(examples(page, "sh"), captures(codeSpan, prose(page))...) {
		lines = append(lines, captures(shellCommand, code)...)
	}
	for _, table := range commandTable.FindAllString(page, -1) {
		for _, cell := range captures(firstCell, table) {
			lines = append(lines, captures(codeSpan, cell)...)
		}
	}
	return lines
}

func TestTheManualHasEveryCommandAndNoOther(t *testing.T) { inEachLanguage(t, checkCommands) }

func checkCommands(t *testing.T, pages map[string]string) {
	root := (&cli{stdout: io.Discard, stderr: io.Discard}).rootCommand()
	shown := map[*cobra.Command]bool{}
	for path, page := range pages {
		for _, line := range commandLines(page) {
			command, rest, err := root.Find(strings.Fields(strings.TrimPrefix(line, "COMMAND")))
			require.NoError(t, err)
			shown[command] = true
			if command.HasSubCommands() && len(rest) > 0 {
				assert.True(t, strings.HasPrefix(rest[0], "-"), "%s: %s is no command", path, line)
			}
			command.InitDefaultHelpFlag()
			command.InitDefaultVersionFlag()
			for _, name := range captures(flagName, " "+line) {
				known := command.Flag(name) != nil || len(name) == 1 && command.Flags().ShorthandLookup(name) != nil
				assert.True(t, known, "%s: %s has no flag %s", path, line, name)
			}
		}
	}
	for _, command := range root.Commands() {
		for _, each := range append([]*cobra.Command{command}, command.Commands()...) {
			assert.True(t, shown[each], "no page shows %s", each.CommandPath())
		}
	}
}
