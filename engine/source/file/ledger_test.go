package file

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// ledger is a job that appends, and what it has loaded.
type ledger struct {
	source.Selection
	kind spec.ConnectionType
}

func (l *ledger) add(t *testing.T, name, text string) error {
	from := folderWith(t, map[string][]byte{name: []byte(text)})
	selection := l.Selection
	if selection.Table == "" {
		selection.Table = name
	}
	if from.connection.Type = l.kind; l.kind == spec.Upload {
		from.connection.Path = filepath.Join(from.connection.Path, name)
	}
	selection.Appending, selection.Account = true, func(receipts []source.Receipt, _ bool) { l.Earlier = receipts }
	selection.Expand = func(text string) (string, error) { return strings.ReplaceAll(text, "${bizdate}", "*"), nil }
	_, _, err := from.Select(t.Context(), selection)
	return err
}

func lines(format string, from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, format+"\n", n)
	}
	return text.String()
}

const (
	orderNames = "id,zip,price,made,paid,note\n"
	orderLine  = `%d,00501,1234.50,2024-03-10 08:15:30,true,"a b"`
)

func ordersAsWorkbook(t *testing.T) string {
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", new(strings.Split(strings.TrimSpace(orderNames), ","))))
	for n := 1; n <= 100; n++ {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", n+1), &[]any{n, 501, 1234.5, time.Date(2024, 3, 10, 8, 15, 30, 0, time.UTC), true, "a b"}))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

func TestAnEditedFileIsKnownUnderAnyName(t *testing.T) {
	orders := orderNames + lines(orderLine, 1, 100)
	for title, edited := range map[string]string{
		"corrected":         strings.Replace(orders, "1234.50", "9", 5),
		"with rows before":  orderNames + lines(orderLine, 101, 1000) + lines(orderLine, 1, 100),
		"without some rows": orderNames + lines(orderLine, 40, 80),
		"American Excel":    orderNames + lines("%d,501,1234.5,3/10/2024 8:15,TRUE,a b\r", 1, 100),
		"British Excel":     orderNames + lines(`%d,501,"1,234.50",10/03/2024 08:15,TRUE,a b`, 1, 100),
		"Chinese Excel":     "\ufeff" + orderNames + lines("%d,501,1234.5,2024/3/10 8:15,TRUE,a b,,", 1, 100),
		"German Excel":      strings.ReplaceAll(orderNames, ",", ";") + lines("%d;501;1.234,5;10.03.2024 08:15;TRUE;a b", 1, 100),
		"columns moved":     "Note,Zip,Price,Made,Paid,ID\n" + lines("a b,00501,1234.50,2024-03-10 08:15:30,true,%d", 1, 100),
		"a workbook":        ordersAsWorkbook(t),
	} {
		for _, kind := range []spec.ConnectionType{spec.Upload, spec.Folder} {
			for _, name := range []string{"orders.csv", "orders (1).csv"} {
				l := ledger{kind: kind}
				require.NoError(t, l.add(t, "orders.csv", orders))
				require.NoError(t, l.add(t, "later.csv", orderNames+lines(orderLine, 2000, 2100)))
				require.ErrorContains(t, l.add(t, name, edited), "would double the rows", "%s: %s %s", title, kind, name)
			}
		}
	}
}

func TestANewFileIsAddedUnasked(t *testing.T) {
	for title, texts := range map[string][2]string{
		"the next ids":          {"id\n" + lines("%d", 1, 100), "id\n" + lines("%d", 101, 10_000)},
		"the next long ids":     {"id\n" + lines("17668201234567890%d", 10, 20), "id\n" + lines("17668201234567890%d", 21, 40)},
		"a row in common":       {"id\n" + lines("%d", 1, 5), "id\n" + lines("%d", 5, 9)},
		"values in other cells": {"a,b\n" + lines("%d,", 1, 9), "a,b\n" + lines(",%d", 1, 9)},
		"day and month swapped": {"id,day\n1,3/13/2024\n" + lines("%d,3/4/2024", 2, 9), "id,day\n1,4/13/2024\n" + lines("%d,4/3/2024", 2, 9)},
		"repeats of a header":   {"a,b\n1,2\na,b\n", "a,b\n3,4\na,b\n"},
	} {
		l := ledger{kind: spec.Upload}
		require.NoError(t, l.add(t, "a.csv", texts[0]), title)
		require.NoError(t, l.add(t, "b.csv", texts[1]), title)
	}
}

func TestAnUploadAsksByTheShareOfRowsAndNotByLuck(t *testing.T) {
	for first := 1; first < 30_000; first += 1000 {
		rows := func(from, to int) string { return orderNames + lines(orderLine, first+from, first+to) }
		for _, next := range []struct {
			title, name, text string
			asks              bool
		}{
			{"a short month with a day in common", "april.csv", rows(490, 589), false},
			{"the next export under the same name", "march.csv", rows(490, 989), false},
			{"three rows with one in common", "april.csv", rows(499, 501), false},
			{"a fifth of the rows, filtered", "east.csv", rows(100, 199), true},
			{"a third of the rows under the same name", "march.csv", rows(330, 829), true},
		} {
			l := ledger{kind: spec.Upload}
			require.NoError(t, l.add(t, "march.csv", rows(0, 499)))
			require.Equal(t, next.asks, l.add(t, next.name, next.text) != nil, "%s, from row %d", next.title, first)
		}
	}
}

func TestAnEmptiedFolderSaysThatRunsGoOn(t *testing.T) {
	l := ledger{source.Selection{Source: spec.Source{Table: "*.csv"}}, spec.Folder}
	require.NoError(t, l.add(t, "a.csv", "id\n1\n"))
	require.NoError(t, l.add(t, "other.txt", ""))
	l.Reviewing = true
	require.ErrorContains(t, l.add(t, "other.txt", ""), "no columns to show")
}

func TestAJobThatTellsItsFilesApartTakesTheSameRowsFromEach(t *testing.T) {
	for title, selection := range map[string]source.Selection{
		"by its path":      {Source: spec.Source{Table: "${bizdate}.csv"}},
		"by name":          {Source: spec.Source{ShardColumn: "file"}},
		"by a constant":    {Source: spec.Source{Computed: map[string]string{"day": "'${bizdate}'"}}},
		"by its partition": {Target: &plan.TargetTable{PartitionColumns: []plan.TargetColumn{{Name: "pt"}}}},
	} {
		l := ledger{selection, spec.Folder}
		require.NoError(t, l.add(t, "20240310.csv", "sku\n"+lines("%d", 1, 100)), title)
		require.NoError(t, l.add(t, "20240311.csv", "sku\n"+lines("%d", 1, 101)), title)
	}
}

func TestAnEditedCopyIsNoticedBesideItsOriginal(t *testing.T) {
	from := folderWith(t, map[string][]byte{"a.csv": []byte("id\n" + lines("%d", 1, 100)), "b.csv": []byte("id\n" + lines("%d", 2, 101))})
	_, _, err := from.Select(t.Context(), source.Selection{Source: spec.Source{Table: "*.csv"}, Appending: true})
	require.ErrorContains(t, err, "b.csv has many of the rows of a.csv")
}

func TestAMarkMetByChanceDoesNotStopALongLog(t *testing.T) {
	// These two lines have one mark.
	const old, twin = "n:23801|v:a", "n:38127|v:a"
	l := ledger{kind: spec.Folder}
	require.NoError(t, l.add(t, "app.log", old+"\n"+lines("n:%d|v:old", 1, 7)))
	require.NoError(t, l.add(t, "app.log", twin+"\n"+lines("n:%d|v:new", 1, 100_000)))
}

func TestAReceiptThatSampledWholeLinesStillCounts(t *testing.T) {
	const stored = `[{"name":"a.csv","stamp":"17@1798898613112560048","rows":3,"sum":"9303864023884367929","marks":[345743967,801645173,1925838295]}]`
	for _, name := range []string{"a.csv", "b.csv"} {
		l := ledger{kind: spec.Upload}
		require.NoError(t, json.Unmarshal([]byte(stored), &l.Earlier))
		require.ErrorContains(t, l.add(t, name, "id,v\n1,a\n2,B\n3,c\n"), "would double the rows")
		require.NoError(t, l.add(t, name, "id,v\n1,a\n2,b\n3,c\n"))
		require.Len(t, l.Earlier, 1)
	}
}

func TestALogIsNotDoubledByItsCopy(t *testing.T) {
	l := ledger{kind: spec.Folder}
	require.NoError(t, l.add(t, "app.log", lines("n:%d|v:a", 1, 100)))
	require.ErrorContains(t, l.add(t, "app.log.bak", lines("n:%d|v:a", 1, 80)), "has many of the rows of app.log")
	require.NoError(t, l.add(t, "beats.log", lines("n:%d|v:a", 1, 2)))
}

func TestALogWhoseLastLineWasEndedBeforeItWasRotatedAddsOnlyTheRest(t *testing.T) {
	from := folderWith(t, map[string][]byte{"app.log": []byte("n:1|v:a\nn:2|v:")})
	require.NoError(t, from.root.Chtimes("app.log", time.Time{}, time.Now().Add(-time.Hour)))
	selection := source.Selection{Source: spec.Source{Table: "app.log*"}, Appending: true}
	selection.Account = func(receipts []source.Receipt, _ bool) { selection.Earlier = receipts }
	_, _, err := from.Select(t.Context(), selection)
	require.NoError(t, err)
	_, table, err := folderWith(t, map[string][]byte{"app.log.1": []byte("n:1|v:a\nn:2|v:b\nn:3|v:c\n")}).Select(t.Context(), selection)
	require.NoError(t, err)
	require.EqualValues(t, 2, table.Rows)
}

func TestALastRowThatEndsWithAWritersBufferIsLeftForLater(t *testing.T) {
	for size, want := range map[int]int64{4095: 2, 4096: 1} {
		text := "name,n\na,1\n" + strings.Repeat("b", size-len("name,n\na,1\n,2")) + ",2"
		_, table, err := folderWith(t, map[string][]byte{"a.csv": []byte(text)}).Select(t.Context(), source.Selection{Source: spec.Source{Table: "a.csv"}, Appending: true})
		require.NoError(t, err)
		require.Equal(t, want, table.Rows)
	}
}

func TestALastRowIsLeftForLaterIfItsFileGoesOn(t *testing.T) {
	for _, appending := range []bool{true, false} {
		for later, want := range map[string]int64{"": 2, "56\n": 1} {
			const text = "id,n\n1,2\n12,34"
			s := folderWith(t, map[string][]byte{"a.csv": []byte(text)})
			s.selection = source.Selection{Appending: appending}
			found, err := s.match("a.csv")
			require.NoError(t, err)
			if later != "" {
				require.NoError(t, s.root.WriteFile("a.csv", []byte(text+later), 0o600))
			}
			require.NoError(t, s.takeStock(t.Context(), found))
			require.Equal(t, want, found[0].end().Rows)
		}
	}
}
