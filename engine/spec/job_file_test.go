package spec

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/fault"
)

func TestReadFileKeepsTextAsWritten(t *testing.T) {
	for file, want := range map[string]string{
		"connections: [{password: 0123}]":                                           "0123",
		"connections: [{password: 1e3}]":                                            "1e3",
		"connections: [{password: no}]":                                             "no",
		"connections: [{password: 2024-03-10}]":                                     "2024-03-10",
		"\uFEFFconnections:\r\n  - password: abc\r\n":                               "abc",
		"---\n# nothing\n---\njobs: [{name: a}]\n---\nconnections: [{password: x}]": "x",
		"jobs: [{name: &p abc}]\nconnections: [{<<: {password: *p}}]":               "abc",
		"{\n\t\"connections\": [{\"password\": \"\\ud83e\\udd8a\\\\ud83e\"}]\n}":    `🦊\ud83e`,
		"\uFEFF" + `{"connections": [{"password": "\ud83d!"}]}`:                     "\uFFFD!",
		`{"connections": [{"password": "a\/b"}]}`:                                   "a/b",
	} {
		read, err := ReadFile(strings.NewReader(file))
		require.NoError(t, err, file)
		require.Equal(t, want, read.Connections[0].Password, file)
	}
}

func TestReadFileNamesEachProblemByPlaceAndLine(t *testing.T) {
	for file, want := range map[string]string{
		"jobs:\n  - name: orders\n    source:\n      tabel: x": "jobs[orders].source.tabel: Line 4: There is no key tabel here.",
		"jobs: [{name: a}]\n---\njob: []":                      "job: Line 3: There is no key job here.",
		"jobs: [{source: {columns: [a, {name: b, az: c}]}}]":   "jobs[0].source.columns[1].az: Line 1",
		"connections: [{name: a, port: s3cret}]":               "connections[a].port: Line 1: Give a whole number",
		"connections: [{port: 3306.5}]":                        "Give a whole number",
		"connections:\n- password: !s3cret":                    "Put this value in quotes.",
		"connections:\n- password: &s3cret":                    "Put this value in quotes.",
		"connections:\n- password: *s3cret":                    "not valid YAML",
		"jobs: [{source: {exclude: phone}}]":                   "Give a list here",
		"jobs: [{source: {exclude: [phone, null]}}]":           "exclude[1]: Line 1: This item is empty.",
		"jobs: [{source: {exclude: [a], exclude: [b]}}]":       "exclude is listed twice.",
		"{\"jobs\": [],\n\"jobs\": []}":                        "jobs: Line 2: jobs is listed twice.",
		"jobs: [{overlap: 60}]":                                "jobs[0].overlap: Line 1: 60 is not a length of time.",
		"jobs: [{paused: maybe}]":                              "Write true or false.",
		"jobs: [&a {<<: *a}]":                                  "There can be at most",
		"- name: orders":                                       "file: Line 1: Give keys and values here",
		"jobs: [":                                              "not valid YAML",
		"":                                                     "defines nothing",
		"# " + strings.Repeat("x", MaxFileBytes):               "at most 16 MiB",
	} {
		_, err := ReadFile(strings.NewReader(file))
		require.ErrorContains(t, err, want, "%.80s", file)
		require.NotContains(t, err.Error(), "s3cret")
	}
}

func TestReadFileRefusesAliasesThatMultiply(t *testing.T) {
	file := "jobs:\n- &j0 {name: a}\n"
	for i := 1; i < 12; i++ {
		file += fmt.Sprintf("- &j%d {<<: [%s]}\n", i, strings.Repeat(fmt.Sprintf("*j%d,", i-1), 20))
	}
	_, err := ReadFile(strings.NewReader(file))
	require.ErrorContains(t, err, "There can be at most")
}

func TestAnyTextSurvivesAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		awkward := rapid.StringOf(rapid.RuneFrom([]rune(" \n\t\r:#-'\"\\|>~null\x7f\x1b\u0085\u2028\uFEFF🦊")))
		special := rapid.SampledFrom([]string{"\t\n", "\n a", " a\nb", "null", "<<", "0123"})
		isValid := func(s string) bool { return s != "" && utf8.ValidString(s) }
		text := rapid.OneOf(rapid.String(), awkward, special).Filter(isValid).Draw(t, "text")
		source := Source{Columns: []Column{{Name: text}}}
		file := File{
			Connections: []Connection{{Password: text}},
			Jobs:        []Job{{SQL: text, Key: Names{text}, Params: map[string]string{"a": text}, Source: source}},
		}
		asYAML, err := YAML(file)
		require.NoError(t, err)
		asJSON, err := json.Marshal(file)
		require.NoError(t, err)
		for _, written := range []string{asYAML, string(asJSON)} {
			read, err := ReadFile(strings.NewReader(written))
			require.NoError(t, err, written)
			require.Equal(t, file, read, written)
		}
	})
}

func TestYAMLIsForPeopleToRead(t *testing.T) {
	job := Job{Name: "report", Mode: SQL, SQL: "SELECT 1\n\tFROM t", Target: Target{Connection: "warehouse"}, After: Names{"a", "b"}}
	written, err := YAML(job)
	require.NoError(t, err)
	require.Equal(t, "name: report\ntarget:\n  connection: warehouse\nmode: sql\nsql: |-\n  SELECT 1\n  \tFROM t\nafter: [a, b]\n", written)
}

func TestReadEnvLeavesUnsetVariablesNamed(t *testing.T) {
	lookup := func(name string) (string, bool) { return "from " + name, name == "SET" }
	file := File{Connections: []Connection{{PasswordEnv: "SET"}, {PasswordEnv: "UNSET"}}}
	require.NoError(t, file.ReadEnv(lookup))
	require.Equal(t, []Connection{{Password: "from SET"}, {PasswordEnv: "UNSET"}}, file.Connections)

	file = File{Connections: []Connection{{Name: "shop", Password: "x", PasswordEnv: "SET"}}}
	require.Equal(t, "connections[shop].password", fault.From(file.ReadEnv(lookup)).Fields[0].Path)
}

func TestInOrder(t *testing.T) {
	jobs := []Job{{Name: "report", After: Names{"Orders", "elsewhere"}}, {Name: "orders", After: Names{"users"}}, {Name: "users"}}
	ordered, cycle := InOrder(jobs)
	require.Empty(t, cycle)
	require.Equal(t, []Job{jobs[2], jobs[1], jobs[0]}, ordered)

	jobs[2].After = Names{"orders"}
	_, cycle = InOrder(jobs)
	require.Equal(t, []string{"orders", "users", "orders"}, cycle)
}
