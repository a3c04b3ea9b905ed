package file

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// appender is a job that appends from a folder, and what it has loaded.
type appender struct{ source.Selection }

// add returns how many rows of a file would be appended, and whether it replaces a loaded file.
func (l *appender) add(t *testing.T, name, text string) (rows int64, replaces bool, err error) {
	selection := l.Selection
	selection.Appending, selection.Account = true, func(receipts []source.Receipt, _ bool) { l.Earlier = receipts }
	selection.Adding = func(rows source.NewRows) { replaces = rows.Replaces }
	selection.Expand = func(text string) (string, error) {
		return strings.ReplaceAll(text, "${bizdate}", name[:min(8, len(name))]), nil
	}
	_, table, err := folderWith(t, map[string][]byte{name: []byte(text)}).Select(t.Context(), selection)
	return table.Rows, replaces, err
}

func lines(format string, from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, format+"\n", n)
	}
	return text.String()
}

func TestWhatBecomesOfASecondFile(t *testing.T) {
	table := func(from, to int) string { return "id,v\n" + lines("%d,a", from, to) }
	log := func(from, to int) string { return lines("n:%d|v:a", from, to) }
	for title, c := range map[string]struct {
		path, first, firstText, second, secondText string
		growing                                    *bool
		rows                                       int64
		replaces                                   bool
	}{
		"a renamed table":            {"*", "a.csv", table(1, 9), "b.csv", table(1, 9), nil, 0, false},
		"a grown table":              {"*", "a.csv", table(1, 9), "a.csv", table(1, 12), nil, 3, false},
		"another under its name":     {"*", "a.csv", table(1, 9), "a.csv", table(5, 20), nil, 16, true},
		"a copy that was cut short":  {"*", "a.csv", table(1, 9), "b.csv", table(1, 5), nil, 5, false},
		"the next delivery":          {"*", "a.csv", table(1, 9), "b.csv", table(9, 20), nil, 12, false},
		"a log that is begun anew":   {"*", "a.log", log(1, 20), "a.log", log(1, 2) + log(30, 40), nil, 13, false},
		"a copy of a log's head":     {"*", "a.log", log(1, 20), "a.log.bak", log(1, 15), nil, 15, false},
		"half a line of a log":       {"*", "a.log", log(1, 2) + "n:3|v:", "a.log.1", log(1, 4), nil, 2, false},
		"half a row of a paused CSV": {"*", "a.csv", "id,v\n1,2\n12,34", "a.csv", "id,v\n1,2\n12,3456\n", new(true), 1, false},
		"a log that arrives whole":   {"*", "a.log", log(1, 2), "b.log", "n:3|v:a", new(false), 1, false},
		"JSON that is made again":    {"*", "a.jsonl", lines(`{"n": %d}`, 1, 3), "a.jsonl", lines(`{"n": %d}`, 2, 4), nil, 3, true},
		"JSON with no last line end": {"*", "a.jsonl", `{"n": 1}`, "b.jsonl", `{"n": 2}`, nil, 1, false},
		"the same on another date":   {"${bizdate}.csv", "20240310.csv", table(1, 9), "20240311.csv", table(1, 9), nil, 9, false},
		"more on another date":       {"${bizdate}.csv", "20240310.csv", table(1, 9), "20240311.csv", table(1, 10), nil, 10, false},
		"rotated within its date":    {"${bizdate}.log*", "20240310.log", log(1, 9), "20240310.log.1", log(1, 10), nil, 1, false},
	} {
		l := appender{source.Selection{Source: spec.Source{Table: c.path, Format: spec.Format{Growing: c.growing}}}}
		_, _, err := l.add(t, c.first, c.firstText)
		require.NoError(t, err, title)
		rows, replaces, err := l.add(t, c.second, c.secondText)
		require.NoError(t, err, title)
		require.Equal(t, []any{c.rows, c.replaces}, []any{rows, replaces}, title)
	}
}

func TestAnEmptiedFolderSaysThatRunsGoOn(t *testing.T) {
	l := appender{source.Selection{Source: spec.Source{Table: "*.csv"}}}
	for _, name := range []string{"a.csv", "other.txt"} {
		_, _, err := l.add(t, name, "id\n1\n")
		require.NoError(t, err)
	}
	l.Reviewing = true
	_, _, err := l.add(t, "other.txt", "")
	require.ErrorContains(t, err, "no columns to show")
}

func TestAReleasedReceiptStillCounts(t *testing.T) {
	const stored = `[{"name":"a.csv","stamp":"17@1798898613112560048","rows":3,"sum":"9303864023884367929","marks":[345743967,801645173,1925838295]}]`
	for text, isEdited := range map[string]bool{"id,v\n1,a\n2,B\n3,c\n": true, "id,v\n1,a\n2,b\n3,c\n": false} {
		l := appender{source.Selection{Source: spec.Source{Table: "*"}}}
		require.NoError(t, json.Unmarshal([]byte(stored), &l.Earlier))
		rows, replaces, err := l.add(t, "a.csv", text)
		require.NoError(t, err)
		require.Equal(t, []bool{isEdited, isEdited}, []bool{rows > 0, replaces})
	}
}

func TestALastRowIsLeftForLaterIfItsFileGoesOn(t *testing.T) {
	for _, appending := range []bool{true, false} {
		for later, want := range map[string]int64{"": 2, "56\n": 1} {
			const text = "id,n\n1,2\n12,34"
			s := folderWith(t, map[string][]byte{"a.csv": []byte(text)})
			s = s.under(source.Selection{Appending: appending})
			found, err := s.folder.match("a.csv")
			require.NoError(t, err)
			if later != "" {
				require.NoError(t, s.folder.root.WriteFile("a.csv", []byte(text+later), 0o600))
			}
			_, err = s.selectNewRows(t.Context(), found)
			require.NoError(t, err)
			require.Equal(t, want, found[0].end().Rows)
		}
	}
}
