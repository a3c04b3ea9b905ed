package sqlserver

import (
	"bytes"
	"context"
	"database/sql/driver"
	"encoding/json"
	"net/http/httptest"
	"net/netip"
	"os"
	"testing"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// These tests need no server. They check the SQL that is sent, and how the driver's values are converted. The tests in server_test.go
// need a server.

func readCases(t *testing.T, file string, into any) {
	data, err := os.ReadFile("testdata/" + file)
	require.NoError(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(into))
}

// typeCase is a case of testdata/types.yaml.
type typeCase struct {
	Type                     string
	Catalog                  record
	Arrives                  string
	Values, Read             []string
	Selected, Literal, Marks string
	NoKey                    bool `yaml:"no_key"`
}

func TestTypes(t *testing.T) {
	var cases []typeCase
	readCases(t, "types.yaml", &cases)
	for _, c := range cases {
		t.Run(c.Type, func(t *testing.T) {
			column := columnOf(c.Catalog)
			require.Equal(t, c.Type, column.Type)
			require.Equal(t, c.Arrives, plan.LosslessType(column, spec.Types2, spec.ZeroDatesNull).String())
			require.Contains(t, language{}.Value(column, "v"), c.Selected)
			if c.NoKey {
				return
			}
			literal, err := language{}.Literal(column, c.Read[0])
			require.NoError(t, err)
			require.Equal(t, c.Literal, literal)
			mark, ordered := language{}.Mark(column, "v")
			if !ordered {
				mark.SQL = "none"
			}
			require.Contains(t, mark.SQL, c.Marks)
		})
	}
	_, err := language{}.Literal(shapeOf("int", 4, 10, 0), "1 OR 1 = 1")
	require.ErrorContains(t, err, "holds numbers")
	require.Equal(t, "N'it''s \\' + N'\n'", quoteText("it's \\\n"))
}

func TestTheDriversValuesBecomeCells(t *testing.T) {
	at := func(nanos int) time.Time { return time.Date(2024, 3, 10, 2, 30, 0, nanos, time.UTC) }
	for want, c := range map[string]struct {
		column plan.SourceColumn
		value  driver.Value
	}{
		"2024-03-10 02:30:00.003":         {shapeOf("datetime", 8, 23, 3), at(3e6)},
		"2024-03-10 02:30:00.000":         {shapeOf("datetime", 8, 23, 3), at(0)},
		"2024-03-10 02:30:00.5000001":     {shapeOf("datetime2", 8, 27, 7), at(500_000_100)},
		"2024-03-10 02:30:00":             {shapeOf("smalldatetime", 4, 16, 0), at(0)},
		"0001-01-01":                      {shapeOf("date", 3, 10, 0), time.Time{}},
		"0001-03-04T22:00:00Z":            {shapeOf("datetimeoffset", 10, 34, 7), time.Date(1, 3, 5, 0, 0, 0, 0, time.FixedZone("", 7200))},
		"123456789012345678.000000000001": {shapeOf("decimal", 17, 30, 12), []byte("123456789012345678.000000000001")},
		"0.1":                             {shapeOf("real", 4, 24, 0), float64(float32(0.1))},
		"\x00\x00\x00\x00\x00\x00\x07A":   {shapeOf("timestamp", 8, 0, 0), []byte("\x00\x00\x00\x00\x00\x00\x07A")},
		"名🦊\uFFFD":                        {shapeOf("nvarchar", 20, 0, 0), []byte("\x0d\x54\x3e\xd8\x8a\xdd\xfd\xff")},
		"":                                {shapeOf("varchar", 20, 0, 0), []byte{}},
		"<null>":                          {shapeOf("varchar", 20, 0, 0), nil},
	} {
		cells := newDecoder([]relational.Field{{SourceColumn: c.column}}).decode([]driver.Value{c.value})
		require.Len(t, cells, 1, want)
		require.Equal(t, want, sourcetest.Line(cells))
	}

	note := shapeOf("nvarchar", 20, 0, 0)
	note.Name = "note"
	for _, half := range []string{"a\x00\x3e\xd8", "\x8a\xdda\x00", "\x3e\xd8a\x00"} {
		cells := newDecoder([]relational.Field{{SourceColumn: note}}).decode([]driver.Value{[]byte(half)})
		require.Equal(t, "note", cells[1].(*source.Origin).Column, "half of a surrogate pair rejects its row")
	}
	require.False(t, isSentAs(shapeOf("decimal", 9, 10, 2), shapeOf("decimal", 0, 12, 4)))
	require.True(t, isSentAs(shapeOf("numeric", 9, 10, 2), shapeOf("decimal", 0, 10, 2)))
}

// unsent is a server that records the statements that would read rows, and does not send them.
type unsent struct {
	*server
	statements []string
}

func (u *unsent) Rows(_ context.Context, st relational.Statement, _ func([]any) error) error {
	u.statements = append(u.statements, st.SQL)
	return nil
}

func TestStatements(t *testing.T) {
	table := plan.SourceTable{Name: spec.TableName{Table: "sales.or]ders"}, Rows: 1e6, Key: []string{"code", "made"}}
	table.Indexes = []plan.Index{{Name: "pk", Columns: table.Key, Unique: true}}
	table.Columns = []plan.SourceColumn{
		columnOf(record{"name": "code", "type": "varchar", "max_length": "9"}), columnOf(record{"name": "made", "type": "datetime"}),
	}
	kept := &unsent{server: &server{}}
	s, query := relational.New(kept, spec.Connection{Database: "crm"}), source.Query{Table: table, Columns: []string{"made"}}
	after := [][]byte{{0xff}, []byte("2024-03-10 02:30:00.187")}
	bounds, err := json.Marshal(map[string]any{"columns": table.Key, "unique": true, "after": after})
	require.NoError(t, err)

	_, err = s.Split(t.Context(), query, 4)
	require.NoError(t, err)
	_, err = s.Sample(t.Context(), query, 2)
	require.NoError(t, err)
	require.NoError(t, s.Read(t.Context(), query, source.Range{Bounds: string(bounds)}, nil))
	query.Hidden, query.Spans = []string{"code"}, []plan.Span{{Column: "made", From: "2024-03-10"}, {Column: "made", Null: true}}
	query.KeyColumns, query.Keys = []string{"made"}, [][]string{{"2024-03-10 02:30:00.003"}}
	require.NoError(t, s.Read(t.Context(), query, source.Range{}, nil))

	var want []string
	readCases(t, "statements.yaml", &want)
	require.Equal(t, want, kept.statements)
}

func TestErrorsAreToldApart(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	connection := spec.Connection{Type: spec.SQLServer, Host: "127.0.0.1", User: "o'neil", Database: "crm", Timezone: "UTC"}
	connection.Port = int(netip.MustParseAddrPort(closed.Listener.Addr().String()).Port())
	require.ErrorContains(t, Test(t.Context(), connection).Err(), "Nothing answers")

	s, err := newServer(connection.WithDefaults())
	require.NoError(t, err)
	defer func() { _ = s.Close() }()
	explain := func(numbers ...int32) error {
		var all []mssql.Error
		for _, number := range numbers {
			all = append(all, mssql.Error{Number: number})
		}
		return s.explain(t.Context(), mssql.Error{Number: numbers[len(numbers)-1], All: all}, spec.TableName{Database: "crm", Table: "t"})
	}
	for number, kind := range map[int32]fault.Kind{
		18456: fault.Login, 911: fault.Permission, 208: fault.NotFound, 262: fault.Permission, 1205: fault.Transient, 245: fault.Invalid,
	} {
		require.Equal(t, kind, fault.From(explain(number)).Kind, number)
	}
	require.ErrorContains(t, explain(4060, 18456),
		"USE [crm];\nIF USER_ID(N'o''neil') IS NULL CREATE USER [o'neil];\nGRANT SELECT, SHOWPLAN, VIEW DEFINITION TO [o'neil];")
	masked := record{"table_name": "[dbo].[t]", "column_name": "phone", "object_id": "7"}
	require.ErrorContains(t, s.errMasked("crm", masked),
		"Exclude the column phone, or ask the database's administrator to run: USE [crm]; GRANT UNMASK")
}

// withoutShowplan is a server whose user may read a table, but lacks SHOWPLAN.
type withoutShowplan struct{ *server }

func (withoutShowplan) Inspect(context.Context) (relational.Inspection, error) {
	return relational.Inspection{MissingPrivilege: "SHOWPLAN"}, nil
}

func (withoutShowplan) Names(context.Context, string) ([]string, error) {
	return []string{"orders"}, nil
}

func TestTheConnectionTestNamesAMissingShowplanPrivilege(t *testing.T) {
	connection := spec.Connection{Type: spec.SQLServer, Host: "127.0.0.1", User: "reader", Database: "crm", Timezone: "UTC"}.WithDefaults()
	s, err := newServer(connection)
	require.NoError(t, err)
	report := relational.Test(t.Context(), connection, withoutShowplan{s})
	require.ErrorContains(t, report.Err(), "lacks the privilege SHOWPLAN")
	require.Contains(t, report.Steps[len(report.Steps)-1].Statement, "GRANT SELECT, SHOWPLAN")
}

func TestAPlanShowsWhatIsReadAndWhetherRowsAreHidden(t *testing.T) {
	const text = `<?xml version="1.0" encoding="utf-16"?><ShowPlanXML xmlns="http://schemas.microsoft.com/sqlserver/2004/07/showplan">
		<StmtSimple StatementEstRows="1.5e+003" SecurityPolicyApplied="false">
		<RelOp PhysicalOp="Index Seek"><OutputList><ColumnReference Column="Expr1002"/>
		  <ColumnReference Database="[crm]" Schema="[dbo]" Table="[a]]b]" Alias="[x]" Column="made"/></OutputList>
		  <IndexScan><Object Database="[crm]" Schema="[dbo]" Table="[a]]b]" Index="[by_made]"/></IndexScan></RelOp>
		<RelOp PhysicalOp="Clustered Index Seek"><IndexScan Lookup="true"><Object Index="[pk]"/></IndexScan></RelOp>
		<RelOp PhysicalOp="Index Scan"><IndexScan><Object Index="[whole]"/></IndexScan></RelOp>
		<UDF><Statements><StmtSimple StatementEstRows="1" SecurityPolicyApplied="true"/></Statements></UDF>
		</StmtSimple></ShowPlanXML>`
	found, err := parsePlan(text)
	require.NoError(t, err)
	read := []planColumn{{"crm", "dbo", "a]b", "made"}}
	require.Equal(t, showplan{rows: 1500, seeks: []string{"by_made"}, columns: read, filtered: true}, found)
	require.Contains(t, language{}.masksAmong(found.columns), "(VALUES (N'[dbo].[a]]b]', N'made'))")
	for _, broken := range []string{"", "<ShowPlanXML/>", text[:400]} {
		_, err = parsePlan(broken)
		require.ErrorIs(t, err, errPlan)
	}
}
