package sheet

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

func write(t require.TestingT, format Format, columns []Column, rows ...[]*string) *bytes.Buffer {
	var out bytes.Buffer
	file, err := New(&out, format, columns)
	require.NoError(t, err)
	for _, row := range rows {
		require.NoError(t, file.Write(row))
	}
	require.NoError(t, file.Close())
	return &out
}

func open(t require.TestingT, content *bytes.Buffer) *excelize.File {
	book, err := excelize.OpenReader(content)
	require.NoError(t, err)
	return book
}

func rowsOf(t require.TestingT, book *excelize.File, sheet string) [][]string {
	rows, err := book.GetRows(sheet)
	require.NoError(t, err)
	return rows
}

func TestCells(t *testing.T) {
	for _, c := range []struct {
		kind              Kind
		value, csv, excel string
		isNumber          bool
	}{
		{Text, "订单🦊", "订单🦊", "订单🦊", false},
		{Text, "a,\"b\"\n<c>&", "\"a,\"\"b\"\"\n<c>&\"", "\"a,\"\"b\"\"\n<c>&\"", false},
		{Text, "00123", "00123", "\"00123\t\"", false},
		{Text, "=1+1", "'=1+1", "'=1+1", false},
		{Text, " @SUM(A1)", "' @SUM(A1)", "' @SUM(A1)", false},
		{Text, "-2+3", "'-2+3", "'-2+3", false},
		{Text, "'=kept", "''=kept", "''=kept", false},
		{Text, "_x0041_\x01", "_x0041_\x01", "\"_x0041_\x01\t\"", false},
		{Number, "-7", "-7", "-7", true},
		{Number, "-0.125", "-0.125", "-0.125", true},
		{Number, "123456789012345", "123456789012345", "\"123456789012345\t\"", true},
		{Number, "9007199254740993", "9007199254740993", "\"9007199254740993\t\"", false},
		{Number, "-812345678901234567.89", "-812345678901234567.89", "\"-812345678901234567.89\t\"", false},
		{Number, "-5e-324", "-5e-324", "\"-5e-324\t\"", false},
		{Number, "NaN", "NaN", "\"NaN\t\"", false},
		{Time, "2024-03-10", "2024-03-10", "2024-03-10", true},
		{Time, "2024-03-10 23:59:59", "2024-03-10 23:59:59", "\"2024-03-10 23:59:59\t\"", true},
		{Time, "2024-02-03 04:05:06.000789", "2024-02-03 04:05:06.000789", "\"2024-02-03 04:05:06.000789\t\"", false},
		{Time, "1899-12-31", "1899-12-31", "1899-12-31", false},
	} {
		columns, row := []Column{{"v", c.kind}}, []*string{&c.value}
		require.Equal(t, "\uFEFFv\r\n"+c.csv+"\r\n", write(t, CSV, columns, row).String())
		require.Equal(t, "\uFEFFv\r\n"+c.excel+"\r\n", write(t, ExcelCSV, columns, row).String())
		book := open(t, write(t, XLSX, columns, row))
		require.Equal(t, [][]string{{"v"}, {c.value}}, rowsOf(t, book, "Sheet1"))
		kind, err := book.GetCellType("Sheet1", "A2")
		require.NoError(t, err)
		require.Equal(t, c.isNumber, kind != excelize.CellTypeInlineString, c.value)
	}
}

func TestAnExactCSVChangesNothing(t *testing.T) {
	columns := []Column{{Name: "=a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}
	row := []*string{new("+8613800000000"), new("'=1,2"), new(""), nil}
	require.Equal(t, "=a,b,c,d\r\n+8613800000000,\"'=1,2\",\"\",\r\n", write(t, ExactCSV, columns, row).String())
}

func TestNullIsNotEmptyText(t *testing.T) {
	columns, row := []Column{{Name: "=a"}, {Name: "b"}, {Name: "c"}}, []*string{nil, new(""), new("NULL")}
	require.Equal(t, "\uFEFF'=a,b,c\r\n,\"\",NULL\r\n", write(t, CSV, columns, row).String())
	book := open(t, write(t, XLSX, columns, row))
	for cell, want := range map[string]excelize.CellType{"A2": excelize.CellTypeUnset, "B2": excelize.CellTypeInlineString} {
		kind, err := book.GetCellType("Sheet1", cell)
		require.NoError(t, err)
		require.Equal(t, want, kind, cell)
	}
}

func TestRowsGoOnInTheNextSheet(t *testing.T) {
	var out bytes.Buffer
	file, err := newWorkbook(&out, []Column{{"n", Number}}, 3)
	require.NoError(t, err)
	for _, n := range []string{"1", "2", "3", "4"} {
		require.NoError(t, file.Write([]*string{&n}))
	}
	require.NoError(t, file.Close())
	book := open(t, &out)
	require.Equal(t, []string{"Sheet1", "Sheet2"}, book.GetSheetList())
	require.Equal(t, [][]string{{"n"}, {"3"}, {"4"}}, rowsOf(t, book, "Sheet2"))
}

func TestLongTextGoesOnAfterTheLastColumn(t *testing.T) {
	long := strings.Repeat("🦊", 40000)
	row := rowsOf(t, open(t, write(t, XLSX, []Column{{Name: "body"}, {Name: "next"}}, []*string{&long, nil})), "Sheet1")[1]
	require.Equal(t, []string{"", "body (2)", "body (3)"}, []string{row[1], row[2], row[4]})
	require.Equal(t, long, row[0]+row[3]+row[5])
}

func TestAnyTextComesBack(t *testing.T) {
	letters := rapid.SampledFrom([]string{"=", "-", "+", "@", "'", `"`, ",", "\n", "\t", " ", "1", "_x000A_", "_", "<", "&", "订", "\x02"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(letters, 1, 6).Draw(t, "text"), "")
		columns := []Column{{Name: "v"}}
		require.Equal(t, text, rowsOf(t, open(t, write(t, XLSX, columns, []*string{&text})), "Sheet1")[1][0])
		records, err := csv.NewReader(write(t, CSV, columns, []*string{&text})).ReadAll()
		require.NoError(t, err)
		cell := records[1][0]
		require.NotRegexp(t, `^\s*([=+@]|-.*\D)`, cell)
		if looksLikeFormula(cell) {
			cell = cell[1:]
		}
		require.Equal(t, text, cell)
	})
}
