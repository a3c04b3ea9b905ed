package file

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

func selectSaved(t *testing.T, saved plan.FileFormat, name, text string) (plan.SourceTable, error) {
	from := folderWith(t, map[string][]byte{name: []byte(text)})
	_, table, err := from.Select(t.Context(), source.Selection{Source: spec.Source{Table: name}, Saved: saved})
	return table, err
}

func TestALaterFileIsHeldToTheSavedFormat(t *testing.T) {
	const table, pairs, objects = "id,v\n1,a\n", "id:1|v:a\n", `{"id": 1, "v": "a"}` + "\n"
	for _, c := range []struct{ first, name, later, suggests string }{
		{table, "b.tsv", "ID\tV\n1\ta\n", ""},
		{table, "b.txt", "Report\n\nid;v\n;\n1;a\n", ""},
		{table, "b.jsonl", objects, "jsonl"},
		{table, "b.csv", objects, "jsonl"},
		{table, "b.txt", pairs, "kv"},
		{pairs, "b.log", "id=1 v=a\n", ""},
		{pairs, "b.log", objects, "jsonl"},
		{pairs, "b.txt", table, "csv"},
		{objects, "b.log", objects, ""},
		{objects, "b.csv", table, "csv"},
		{objects, "b.log", pairs, "kv"},
	} {
		first, err := selectSaved(t, plan.FileFormat{}, "a.txt", c.first)
		require.NoError(t, err)
		later, err := selectSaved(t, first.Format, c.name, c.later)
		if c.suggests != "" {
			require.ErrorContains(t, err, "set type to "+c.suggests, c)
			continue
		}
		require.NoError(t, err, c)
		require.Len(t, later.Columns, 2, c)
		require.EqualValues(t, 1, later.Rows, c)
	}
}

func TestALogTooShortToGuessFromHasTheSavedFormat(t *testing.T) {
	for _, text := range []string{"id:1", "id:1\n"} {
		table, err := selectSaved(t, plan.FileFormat{Type: spec.KeyValue, Separator: "|", KeySeparator: ":"}, "a.log", text)
		require.NoError(t, err, text)
		require.Equal(t, "id", table.Columns[0].Name)
	}
}

func TestFilesThatLookLikeLogsAreProposedAsGrowing(t *testing.T) {
	for _, c := range []struct {
		name, text string
		age        time.Duration
		grows      bool
	}{
		{"orders.csv", "id,v\n1,a", 0, false},
		{"audit_log.csv", "id,v\n1,a\n", 0, true},
		{"catalog.jsonl", `{"id": 1}` + "\n", 0, false},
		{"app.log.1", `{"id": 1}` + "\n", 0, true},
		{"clicks", "id:1|v:a\nid:2|v:", 0, true},
		{"clicks", "id:1|v:a\nid:2|v:b", 48 * time.Hour, false},
	} {
		from := folderWith(t, map[string][]byte{c.name: []byte(c.text)})
		require.NoError(t, from.folder.root.Chtimes(c.name, time.Time{}, time.Now().Add(-c.age)))
		table, err := from.Describe(t.Context(), spec.TableName{Table: c.name})
		require.NoError(t, err)
		require.Equal(t, c.grows, table.Format.Grows, c)
	}
}

func TestALogThatOnlyBeginsLikeALoadedOneIsSurveyedWhole(t *testing.T) {
	l := appender{source.Selection{Source: spec.Source{Table: "*"}}}
	first := lines("n:%d|v:a", 1, 20)
	_, _, err := l.add(t, "a.log", first)
	require.NoError(t, err)
	l.Appending = true
	edited := strings.Replace(first, "n:15|v:a", "n:15|other:b", 1)
	_, table, err := folderWith(t, map[string][]byte{"a.log": []byte(edited)}).Select(t.Context(), l.Selection)
	require.NoError(t, err)
	require.Len(t, table.Columns, 3)
}
