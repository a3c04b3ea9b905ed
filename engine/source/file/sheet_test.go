package file

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

func sampleWorkbook(t testing.TB, from1904 bool) []byte {
	book := excelize.NewFile()
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Exported for the audit"))
	made := time.Date(2024, 3, 10, 23, 59, 59, 0, time.UTC)
	_, err := book.NewSheet("订单")
	require.NoError(t, err)
	for cell, row := range map[string][]any{
		"A1": {"Orders in March"},
		"A3": {"id", "zip", "price", "day", "made", "paid", "note"},
		"A4": {int64(9007199254740993), 501, 0.30000000000000004, made.Truncate(24 * time.Hour), made, true, "a,\"b\"\nc"},
		"A6": {int64(2), 12345, 1.234, nil, nil, false},
		"A7": {int64(3), nil, "1.234,5"},
		"A8": {"Total", nil, 1236.034},
	} {
		require.NoError(t, book.SetSheetRow("订单", cell, &row))
	}
	for cell, format := range map[string]string{"B4": "00000", "C4": `0.0" days"`, "D4": `yyyy"年"m"月"d"日"`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("订单", cell, cell, style))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.Bytes()
}

// withRows puts rows of XML in place of those of every sheet.
func withRows(t *testing.T, saved []byte, rows string) []byte {
	book, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	require.NoError(t, err)
	var content bytes.Buffer
	writer := zip.NewWriter(&content)
	for _, part := range book.File {
		if !strings.HasPrefix(part.Name, "xl/worksheets/") {
			require.NoError(t, writer.Copy(part))
		} else if into, err := writer.Create(part.Name); err == nil {
			_, _ = io.WriteString(into, "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
		}
	}
	require.NoError(t, writer.Close())
	return content.Bytes()
}

func TestACellIsReadHoweverItsXMLIsWritten(t *testing.T) {
	const damaged = ""
	inline := func(text string) string { return `<c t="inlineStr"><is>` + text + `</is></c>` }
	saved := sampleWorkbook(t, false)
	for cell, want := range map[string]string{
		inline(`<t>&lt;甲&gt; &amp;&#10;&#x4E59;</t>`):                                   "<甲> &\n乙",
		inline(`<t>a<!-- b --><![CDATA[<&amp;>]]></t>`):                                 "a<&amp;>",
		inline(`<r><rPr><b/></rPr><t>東</t></r> <r><t>京</t></r><rPh><t>トウ</t></rPh>`):    "東京",
		"<x:c xmlns:x='a>b'\n t = 'b' >\n <x:f>1&gt;0</x:f>\n <x:v>1</x:v>\n</x:c >":    "true",
		`<c><f t="shared" si="0"/><v>1.1000000000000001</v></c>`:                        "1.1",
		`<c><v>7</v></c>` + strings.Repeat(`<c s="1"/>`+strings.Repeat(" ", 1<<20), 17): "7",
		inline(`<t>a&#31;b</t>`):  damaged,
		inline("<t>a\x1eb</t>"):   damaged,
		inline("<t>\xb6\xa9</t>"): damaged,
		inline(`<t>a & b</t>`):    damaged,
		inline(`<t>a <b> c</t>`):  damaged,
		inline(`<t>` + strings.Repeat("x", 2*maxPartBytes) + `</t>`):                       damaged,
		inline(strings.Repeat("<r>", maxPathBytes) + strings.Repeat("</r>", maxPathBytes)): damaged,
		`<c><v>1</v></c><!--`: damaged,
	} {
		content := withRows(t, saved, "<row>"+inline("<t>name</t>")+"</row><row>"+cell+"</row>")
		from := folderWith(t, map[string][]byte{"a.xlsx": content})
		got, err := load(t, from, spec.Source{Table: "a.xlsx", Format: spec.Format{Sheet: "Sheet1"}})
		if want == damaged {
			require.ErrorContains(t, err, "a.xlsx is damaged", "%.80s", cell)
			continue
		}
		require.NoError(t, err, "%.80s", cell)
		require.Equal(t, []string{want}, got.rows, "%.80s", cell)
	}
}

func TestASheetGivesItsValuesExactly(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		from := folderWith(t, map[string][]byte{"a.xlsx": sampleWorkbook(t, from1904)})
		for _, sheet := range []string{"", "订单"} {
			got, err := load(t, from, spec.Source{Table: "a.xlsx", Format: spec.Format{Sheet: sheet}})
			require.NoError(t, err)
			require.Equal(t, "id BIGINT, zip STRING, price DECIMAL(38,18), day DATE, made TIMESTAMP_NTZ, paid BOOLEAN, note STRING", got.columns)
			require.Equal(t, []string{"9007199254740993|00501|0.3|2024-03-10|2024-03-10 23:59:59|true|a,\"b\"\nc", "2|12345|1.234|~|~|false|~", "3|~|1234.5|~|~|~|~"}, got.rows)
			require.Contains(t, got.notices, "a.xlsx, line 8 was taken for a total, and left out.")
		}
		_, err := load(t, from, spec.Source{Table: "a.xlsx", Format: spec.Format{Sheet: "Orders"}})
		require.ErrorContains(t, err, "Its sheets are: Sheet1, 订单.")
	}
}

func TestASheetSaysWhichCellsHoldLessThanTheyShow(t *testing.T) {
	book := excelize.NewFile()
	for cell, row := range map[string][]any{"A1": {"Zips"}, "A3": {"region", "zip"}, "A4": {"east", "00501"}, "A5": {nil, "10001"}} {
		require.NoError(t, book.SetSheetRow("Sheet1", cell, &row))
	}
	notices := func() (string, error) {
		saved, err := book.WriteToBuffer()
		require.NoError(t, err)
		got, err := load(t, folderWith(t, map[string][]byte{"a.xlsx": saved.Bytes()}), spec.Source{Table: "a.xlsx"})
		return strings.Join(got.notices, "\n"), err
	}
	require.NoError(t, book.MergeCell("Sheet1", "A1", "B2"))
	said, err := notices()
	require.NoError(t, err)
	require.NotRegexp(t, "merged|as text|rounded", said)

	require.NoError(t, book.MergeCell("Sheet1", "A4", "A5"))
	said, err = notices()
	require.NoError(t, err)
	require.Contains(t, said, "a.xlsx has merged cells, such as A4:A5.")

	require.NoError(t, book.SetCellDefault("Sheet1", "B5", "1.10101199003077E+17"))
	said, err = notices()
	require.NoError(t, err)
	require.Contains(t, said, "a.xlsx, line 5: zip holds a long number")

	require.NoError(t, book.SetCellFormula("Sheet1", "B6", "B5+1"))
	_, err = notices()
	require.ErrorContains(t, err, "a.xlsx, cell B6: the formula was saved without its result.")
}

func bookWith(t *testing.T, rows ...[]any) *excelize.File {
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	return book
}

func loadBook(t *testing.T, book *excelize.File, format spec.Format) (loaded, error) {
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return load(t, folderWith(t, map[string][]byte{"a.xlsx": saved.Bytes()}), spec.Source{Table: "a.xlsx", Format: format})
}

func TestANumberIsReadByItsFormat(t *testing.T) {
	for format, want := range map[string]string{
		`000000;@`: "000400", `0000_ `: "0400", `000\-0000`: "0000400", `0\.0000"万"`: "400",
		`[h]:mm:ss`: "9600:00:00", `[mm]`: "9600:00:00", `[Magenta]0`: "400", `yyyy/m/d`: "1901-02-03",
	} {
		book := bookWith(t, []any{"n"}, []any{400})
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, errors.Join(err, book.SetCellStyle("Sheet1", "A2", "A2", style)))
		got, err := loadBook(t, book, spec.Format{})
		require.NoError(t, err, format)
		require.Equal(t, []string{want}, got.rows, format)
	}
}

func TestASheetThatIsPassedOverIsNamed(t *testing.T) {
	for _, rows := range [][][]any{{{"id"}, {1}}, {{"id", "name"}}} {
		book := bookWith(t, rows...)
		_, err := book.NewSheet("Codes")
		require.NoError(t, err)
		require.NoError(t, book.SetSheetRow("Codes", "A1", &[]any{"code", "n"}))
		require.NoError(t, book.SetSheetRow("Codes", "A2", &[]any{"a", 1}))
		got, err := loadBook(t, book, spec.Format{})
		require.NoError(t, err)
		require.Equal(t, []string{"a.xlsx has several sheets (Sheet1, Codes), and only Codes is loaded. Choose another by its name (sheet)."}, got.notices)
	}
}

func TestTheLowerRowOfAHeaderIsNoData(t *testing.T) {
	book := bookWith(t, []any{"id", "Sales", nil, "note"}, []any{nil, "Q1", "Q2"}, []any{1, 2, 3, "a"})
	require.NoError(t, book.MergeCell("Sheet1", "A1", "A2"))
	_, err := loadBook(t, book, spec.Format{})
	require.ErrorContains(t, err, "header of a.xlsx takes several rows")
	got, err := loadBook(t, book, spec.Format{SkipLines: 2, Header: new(false)})
	require.NoError(t, err)
	require.Equal(t, []string{"1|2|3|a"}, got.rows)

	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{nil, nil, nil}))
	got, err = loadBook(t, book, spec.Format{})
	require.NoError(t, err)
	require.Equal(t, []string{"1|2|3|a"}, got.rows)
}

func TestTheZeroThatXlsxWriterGivesEveryFormulaIsNoResult(t *testing.T) {
	for _, byXlsxWriter := range []bool{false, true} {
		book := bookWith(t)
		require.NoError(t, book.SetCalcProps(&excelize.CalcPropsOptions{CalcID: new(uint(124519)), FullCalcOnLoad: &byXlsxWriter}))
		saved, err := book.WriteToBuffer()
		require.NoError(t, err)
		content := withRows(t, saved.Bytes(), `<row><c t="str"><v>n</v></c></row><row><c r="A2"><f>1+1</f><v>0</v></c></row>`)
		_, err = load(t, folderWith(t, map[string][]byte{"a.xlsx": content}), spec.Source{Table: "a.xlsx"})
		require.Equal(t, byXlsxWriter, strings.Contains(fmt.Sprint(err), "cell A2: the formula was saved without its result"), err)
	}
}

func TestASheetIsUnpackedOnce(t *testing.T) {
	from := folderWith(t, map[string][]byte{"a.xlsx": sampleWorkbook(t, false)})
	selected, table, err := from.Select(t.Context(), source.Selection{Source: spec.Source{Table: "a.xlsx"}})
	require.NoError(t, errors.Join(err, from.folder.root.Remove("a.xlsx")))
	rows, err := selected.Sample(t.Context(), source.Query{Table: table, Columns: []string{"id"}}, 10)
	require.NoError(t, err)
	require.Len(t, rows, 3)
}

func TestASheetLoadsWithNoRoomForItsCopy(t *testing.T) {
	from := folderWith(t, map[string][]byte{"a.xlsx": sampleWorkbook(t, false)})
	t.Setenv("TMPDIR", t.TempDir()+"/absent")
	selected, table, err := from.Select(t.Context(), source.Selection{Source: spec.Source{Table: "a.xlsx"}})
	require.NoError(t, err)
	rows, err := selected.Sample(t.Context(), source.Query{Table: table, Columns: []string{"id"}}, 10)
	require.NoError(t, err)
	require.Len(t, rows, 3)
}
