package file

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/htmlindex"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func folderWith(t testing.TB, files map[string][]byte) *Source {
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	s, err := Open(spec.Connection{Name: "logs", Type: spec.Folder, Path: dir}.WithDefaults())
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// loaded is the result of reading a selection, as text. A rejected row is shown as its line number and its problem.
type loaded struct {
	columns       string
	rows, notices []string
}

func load(t testing.TB, from *Source, selection spec.Source) (got loaded, err error) {
	tell := func(_ bool, text i18n.Text) { got.notices = append(got.notices, text.String()) }
	selected, table, err := from.Select(t.Context(), source.Selection{Source: selection, Tell: tell})
	if err != nil {
		return got, err
	}
	query := source.Query{Table: table}
	var columns []string
	for _, c := range table.Columns {
		if !plan.IsHidden(selection, c) {
			query.Columns, columns = append(query.Columns, c.Name), append(columns, plan.ColumnName(c.Name)+" "+c.Type)
		}
	}
	got.columns = strings.Join(columns, ", ")
	ranges, err := selected.Split(t.Context(), query, 4)
	for _, part := range ranges {
		err = cmp.Or(err, selected.Read(t.Context(), query, part, func(row []any) error {
			line := sourcetest.Line(row)
			if origin := row[len(row)-1].(*source.Origin); !origin.Problem.IsZero() {
				line = fmt.Sprintf("line %d: %s", origin.Line, origin.Problem)
			}
			got.rows = append(got.rows, strings.ReplaceAll(line, "<null>", "~"))
			return nil
		}))
	}
	return got, err
}

func packed(t testing.TB, content []byte) []byte {
	var out bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, err := writer.Write(content)
	require.NoError(t, cmp.Or(err, writer.Close()))
	return out.Bytes()
}

func TestSuite(t *testing.T) {
	sourcetest.RunUnindexed(t, func(t *testing.T, items []sourcetest.Item) (source.Source, spec.TableName) {
		text := "id,name,made\n"
		for _, item := range items {
			made := ""
			if item.Made != nil {
				made = strconv.FormatInt(*item.Made, 10)
			}
			text += fmt.Sprintf("%d,%s,%s\n", item.ID, item.Name, made)
		}
		from := folderWith(t, map[string][]byte{"items.csv": []byte(text)})
		from.chunkBytes = 2000
		selected, _, err := from.Select(t.Context(), source.Selection{Source: spec.Source{Table: "items.csv"}})
		require.NoError(t, err)
		return selected, spec.TableName{Table: "items.csv"}
	})
}

// sample is a case in testdata. Each of its texts must give the same result.
type sample struct {
	Name    string
	Source  spec.Source `yaml:",inline"`
	SavedAs string      `yaml:"saved_as"`
	Texts   []string
	Columns string `yaml:"types"`
	Rows    []string
	Says    string
	Fails   string
}

func readSamples(t testing.TB) (samples map[string]sample) {
	data, err := os.ReadFile("testdata/samples.yaml")
	require.NoError(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(&samples))
	return samples
}

func TestSamples(t *testing.T) {
	for title, c := range readSamples(t) {
		t.Run(title, func(t *testing.T) {
			require.NoError(t, c.Source.Format.Validate())
			c.Source.Table = cmp.Or(c.Name, "a.csv")
			charset, err := htmlindex.Get(cmp.Or(c.SavedAs, "utf-8"))
			require.NoError(t, err)
			for _, text := range c.Texts {
				content, err := charset.NewEncoder().Bytes([]byte(text))
				require.NoError(t, err)
				for _, content := range [][]byte{content, packed(t, content)} {
					from := folderWith(t, map[string][]byte{c.Source.Table: content})
					from.chunkBytes = 1
					got, err := load(t, from, c.Source)
					if c.Fails != "" {
						require.ErrorContains(t, err, c.Fails, "%q", text)
						continue
					}
					require.NoError(t, err, "%q", text)
					require.Equal(t, c.Columns, got.columns, "%q", text)
					require.Equal(t, c.Rows, got.rows, "%q", text)
					require.Contains(t, strings.Join(got.notices, "\n"), c.Says)
				}
			}
		})
	}
}

func TestWhatACSVWriterWritesIsReadBack(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		cell := rapid.StringOfN(rapid.RuneFrom([]rune("ab名,;\t\"\n '")), 0, 6, -1)
		var text bytes.Buffer
		writer := csv.NewWriter(&text)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(r, "separator")
		rows := [][]string{{"first", "second"}}
		var want []string
		for range rapid.IntRange(1, 6).Draw(r, "rows") {
			row := []string{"x" + cell.Draw(r, "first"), cell.Draw(r, "second")}
			rows, want = append(rows, row), append(want, row[0]+"|"+cmp.Or(row[1], "~"))
		}
		require.NoError(r, writer.WriteAll(rows))
		from := folderWith(t, map[string][]byte{"a.csv": text.Bytes()})
		from.chunkBytes = 8
		got, err := load(t, from, spec.Source{Table: "a.csv", Format: spec.Format{KeepSpaces: true}})
		require.NoError(r, err)
		require.Equal(r, want, got.rows)
	})
}

func TestTabsInsideQuotesAreNotTakenForTheSeparator(t *testing.T) {
	from := folderWith(t, map[string][]byte{"a.csv": []byte("first,second\nx,\"\t\n\ta\"\n")})
	got, err := load(t, from, spec.Source{Table: "a.csv", Format: spec.Format{KeepSpaces: true}})
	require.NoError(t, err)
	require.Equal(t, []string{"x|\t\n\ta"}, got.rows)
}

func TestTheLastRowDecidesATypeToo(t *testing.T) {
	text := "a,b,c\n" + strings.Repeat("1,2,2024-03-10\n", 40_000) + "007,2.5,2024-03-10 08:00:00\n"
	from := folderWith(t, map[string][]byte{"a.csv": []byte(text)})
	from.chunkBytes = 100_000
	got, err := load(t, from, spec.Source{Table: "a.csv"})
	require.NoError(t, err)
	require.Equal(t, "a STRING, b DECIMAL(38,18), c TIMESTAMP_NTZ", got.columns)
	require.Len(t, got.rows, 40_001)
}

func TestLimits(t *testing.T) {
	var keys strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&keys, "{\"k%d\":1}\n", i)
	}
	bomb := packed(t, bytes.Repeat([]byte("\n"), 1<<20))
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"bomb.csv.gz": {
			slices.Concat(packed(t, []byte("a\n1\n")), bytes.Repeat(packed(t, []byte(strings.Repeat(" ", 1<<20)+"\n")), 10_000)),
			"unpacks to more than",
		},
		"cut.csv.gz": {bomb[:len(bomb)/2], "damaged or cut short"},
		"long.csv":   {[]byte("a\n1\n" + strings.Repeat("x", maxRecordBytes+1)), "line 3: the row is longer than 16 MiB"},
		"wide.csv":   {[]byte(strings.Repeat("a,", 1300) + "a\n"), "more than the 1,200 columns"},
		"wider.csv":  {[]byte(strings.Repeat("a,", 100_000) + "a\n"), "more than the 1,200 columns"},
		"keys.jsonl": {[]byte(keys.String()), "more than the 1,200 columns"},
		"old.xls":    {[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "Excel's old format"},
		"text.xlsx":  {[]byte("a,b\n1,2\n"), "is not an Excel workbook"},
	} {
		_, err := load(t, folderWith(t, map[string][]byte{name: c.content}), spec.Source{Table: name})
		require.ErrorContains(t, err, c.want, name)
	}
}

func TestNoPathLeavesTheFolder(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret.csv")
	require.NoError(t, os.WriteFile(outside, []byte("a\nsecret\n"), 0o600))
	from := folderWith(t, map[string][]byte{"in/a.csv": []byte("a\nfine\n"), "in/.a.csv.swp": []byte("a\nclutter\n")})
	dir := from.folder.connection.Path
	relative, err := filepath.Rel(dir, outside)
	require.NoError(t, err)
	links := map[string]string{"abs.csv": outside, "rel.csv": relative, "up": filepath.Dir(relative), "near.csv": "in/a.csv"}
	for link, target := range links {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	escaping := []string{outside, relative, "in/../" + relative, "abs.csv", "rel.csv", "up/secret.csv", "up/*.csv", "up", "r*.csv"}
	for _, pattern := range escaping {
		got, err := load(t, from, spec.Source{Table: pattern})
		require.Error(t, err, pattern)
		require.Empty(t, got.rows, pattern)
	}
	for _, pattern := range []string{"near.csv", "in", "in/*", "*/a.csv"} {
		got, err := load(t, from, spec.Source{Table: pattern})
		require.NoError(t, err, pattern)
		require.Equal(t, []string{"fine"}, got.rows, pattern)
	}
}

func TestAFolderIsReadWhateverItIsCalled(t *testing.T) {
	from := folderWith(t, map[string][]byte{"in[1]/a.csv": []byte("a\nmeant\n"), "in1/a.csv": []byte("a\nother\n")})
	got, err := load(t, from, spec.Source{Table: "in[1]"})
	require.NoError(t, err)
	require.Equal(t, []string{"meant"}, got.rows)
}

func TestAFileThatChangesDuringARunFailsIt(t *testing.T) {
	head := "a\n" + strings.Repeat("same\n", headBytes/4)
	from := folderWith(t, map[string][]byte{"a.csv": []byte(head + "old\n")})
	selected, table, err := from.Select(t.Context(), source.Selection{Source: spec.Source{Table: "a.csv"}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(from.folder.connection.Path, "a.csv"), []byte(head+"new\n"), 0o600))
	err = selected.Read(t.Context(), source.Query{Table: table, Columns: []string{"a"}}, source.Range{}, func([]any) error { return nil })
	require.True(t, fault.Retryable(err), err)
}

func TestATotalIsLeftOutOnlyIfItIsExact(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		amounts := rapid.SliceOfN(rapid.IntRange(1, 1e10), 2, 30).Draw(r, "cents")
		text, total := "name,amount\n", rapid.IntRange(0, 1).Draw(r, "cents too many")
		want := len(amounts) + total
		for _, cents := range amounts {
			text, total = text+fmt.Sprintf("a,%d.%02d\n", cents/100, cents%100), total+cents
		}
		from := folderWith(t, map[string][]byte{"a.csv": fmt.Appendf(nil, "%sTotal,%d.%02d\n", text, total/100, total%100)})
		from.chunkBytes = 100
		got, err := load(t, from, spec.Source{Table: "a.csv"})
		require.NoError(r, err)
		require.Len(r, got.rows, want)
	})
}

func TestAPreviewListsWhatItsRulesFindInsideJSON(t *testing.T) {
	content := `{"id":1}` + "\n" + `{"card":{"phone":1},"u":[{"phone":1,"email":"a","k":1}]}`
	from := folderWith(t, map[string][]byte{"a.jsonl": []byte(content)})
	var notices []string
	_, _, err := from.Select(t.Context(), source.Selection{
		Source:    spec.Source{Table: "a.jsonl", Exclude: []string{"phone", "card"}, Mask: map[string]spec.Mask{"email": spec.Hash}},
		Reviewing: true, Tell: func(_ bool, text i18n.Text) { notices = append(notices, text.String()) },
	})
	require.NoError(t, err)
	require.Equal(t, []string{"Masked or left out inside JSON: u.email, u.phone."}, notices)
}

func TestAHeaderInDoubtStillProtectsItsColumns(t *testing.T) {
	for _, text := range []string{"password,2024\nhunter2,1\n", "name,password,\nann,hunter2,x\nbob,hunter3,y\n"} {
		from := folderWith(t, map[string][]byte{"a.csv": []byte(text)})
		from.folder.connection.Protect = spec.ColumnPatterns{"password"}
		_, err := load(t, from, spec.Source{Table: "a.csv", Format: spec.Format{Header: new(false)}})
		require.ErrorContains(t, err, "has protected columns", text)
		got, err := load(t, from, spec.Source{Table: "a.csv", Format: spec.Format{Header: new(true)}})
		require.NoError(t, err, text)
		require.NotContains(t, fmt.Sprint(got.rows), "hunter")
	}
}

func TestTheHoleInATruncatedLogIsNoText(t *testing.T) {
	for size, kind := range map[int]spec.FormatType{100: "", maxRecordBytes + 1: spec.KeyValue} {
		from := folderWith(t, map[string][]byte{"a.log": append(make([]byte, size), "n:1|v:a\nn:2|v:b"...)})
		got, err := load(t, from, spec.Source{Table: "a.log", Format: spec.Format{Type: kind}})
		require.NoError(t, err)
		require.Equal(t, []string{"1|a", "2|b"}, got.rows)
	}
}

func TestOneCountrysFileDoesNotDecideAnothersFormat(t *testing.T) {
	for want, texts := range map[string][2]string{
		"the day or the month may come first": {"k,v\na,3/13/2024\n", "k;v\nb;01.04.2024\n"},
		"can be read in two ways":             {"k,v\na,1.5\n", "k;v\nb;1.234\n"},
	} {
		from := folderWith(t, map[string][]byte{"a.csv": []byte(texts[0]), "b.csv": []byte(texts[1])})
		_, err := load(t, from, spec.Source{Table: "*.csv"})
		require.ErrorContains(t, err, want)
	}
}

func TestANarrowFileWithNoHeaderIsNotFilledUpInSilence(t *testing.T) {
	from := folderWith(t, map[string][]byte{"a.csv": []byte("1,2\n"), "b.csv": []byte("3\n")})
	selection := spec.Source{Table: "*.csv", Format: spec.Format{Header: new(false)}}
	got, err := load(t, from, selection)
	require.NoError(t, err)
	require.Contains(t, fmt.Sprint(got.notices), "b.csv has other columns than a.csv")

	selection.Format.Fields = []spec.FileField{{Name: "c2", Type: "BIGINT"}}
	got, err = load(t, from, selection)
	require.NoError(t, err)
	require.Contains(t, got.rows[1], "has only 1 field, but should have 2")
}

func TestUTF8IsNoticedFarBelowTheHeadOfAFileInAnotherCharset(t *testing.T) {
	from := folderWith(t, map[string][]byte{"a.csv": []byte("id,name\n" + lines("%d,Ann", 1, headBytes/4) + "0,王芳\n")})
	_, err := load(t, from, spec.Source{Table: "a.csv", Format: spec.Format{Charset: "GB18030"}})
	require.ErrorContains(t, err, "a.csv is valid UTF-8")
}
