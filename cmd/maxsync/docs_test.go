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
	link         = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	shellCommand = regexp.MustCompile(`(?m)^ *(?:\S*/)?maxsync ([^#\n]*)`)
	commandTable = regexp.MustCompile(`(?m)^\| Command \|.*\n(?:\|.*\n)+`)
	firstCell    = regexp.MustCompile(`(?m)^\| (.*?) \| `)
	flagName     = regexp.MustCompile(`[ \[]--?([a-z][a-z-]*)`)
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			pages[path] = string(text)
		}
	}
	return pages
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

func TestTheManualsLinksResolve(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, address := range captures(link, prose(page)) {
			file, anchor, _ := strings.Cut(address, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, path) && anchor != "" {
				assert.Contains(t, anchors(pages[target]), anchor, "%s links to %s", path, address)
			}
		}
	}
}

func anchors(page string) (found []string) {
	for _, title := range captures(heading, prose(page)) {
		found = append(found, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-"))
	}
	return found
}

// YAML that is not ours, such as that of Prometheus, is marked yml.
func TestTheManualsYAMLIsValid(t *testing.T) {
	for path, page := range manual(t) {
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

func TestTheManualNamesEveryKey(t *testing.T) {
	var code []string
	for _, page := range manual(t) {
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
				if key == "-" { // in no file, and a connection's peers would lead back to itself
					continue
				}
				assert.True(t, regexp.MustCompile(`\b`+strings.TrimSuffix(key, "_env")+`\b`).MatchString(named), "no page names %s", key)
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

func TestTheManualHasEveryCommandAndNoOther(t *testing.T) {
	root := (&cli{stdout: io.Discard, stderr: io.Discard}).rootCommand()
	shown := map[*cobra.Command]bool{}
	for path, page := range manual(t) {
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
