package mongo_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
)

// fillWith replaces the collection t with one document for each value. The field is named v, and ids count from 0.
func fillWith(t *testing.T, db *mongotest.Database, values ...string) {
	db.Exec(t, `{"delete": "t", "deletes": [{"q": {}, "limit": 0}]}`)
	var documents []string
	for i, value := range values {
		documents = append(documents, fmt.Sprintf(`{"_id": %d, "v": %s}`, i, value))
	}
	db.Insert(t, "t", documents...)
}

func decimal(text string) string { return `{"$numberDecimal": "` + text + `"}` }

func TestProposedKindsHoldEverySampledValue(t *testing.T) {
	db := mongotest.NewDatabase(t)
	s := open(t, db.Connection(shanghai))
	for _, c := range []struct {
		values        []string
		columns, rows string
	}{
		{[]string{`1`, `-9223372036854775808`, `null`}, "v integer", "1 -9223372036854775808 <null>"},
		{[]string{`1`, `0.5`}, "v double", "1 0.5"},
		{[]string{`9007199254740993`, `0.5`}, "v text", "9007199254740993 0.5"},
		{[]string{`1`, decimal("-0.0500"), decimal("12E+3")}, "v decimal", "1 -0.05 12000"},
		{[]string{decimal("1E+30"), decimal("NaN")}, "v text", "1E+30 NaN"},
		{[]string{`{"$date": "1969-12-31T23:59:59.999Z"}`}, "v instant", "1969-12-31T23:59:59.999Z"},
		{[]string{`{"$binary": {"base64": "YWI=", "subType": "00"}}`}, "v binary", "ab"},
		{[]string{`{"$uuid": "00112233-4455-6677-8899-aabbccddeeff"}`}, "v text", "00112233-4455-6677-8899-aabbccddeeff"},
		{
			[]string{`"a"`, `true`, `{"k": [1.0]}`, `{"$timestamp": {"t": 1, "i": 2}}`},
			"v text", `a true {"k":[1.0]} {"$timestamp":{"t":1,"i":2}}`,
		},
		{[]string{`{"a": {"b": {"c": 1}}}`, `{}`}, "v.a.b text", `{"c":1} <null>`},
		{[]string{`{"a.b": 1}`}, "v text", `{"a.b":1}`},
	} {
		fillWith(t, db, c.values...)
		job := choose(t, s, source.Selection{})
		require.Equal(t, "_id integer, "+c.columns, job.shape(), c.values)
		job.query.Columns = job.query.Columns[1:]
		require.Equal(t, c.rows, strings.Join(job.lines(t), " "))
	}
}

func TestAValueOfAnotherTypeConvertsExactlyOrIsRejected(t *testing.T) {
	db := mongotest.NewDatabase(t)
	s := open(t, db.Connection(shanghai))
	const no = "rejected for v"
	for kind, cases := range map[plan.SourceKind][][2]string{
		plan.Integer: {
			{`2.0`, "2"}, {`"-12"`, "-12"}, {decimal("3.00"), "3"}, {`4611686018427387904.0`, "4611686018427387904"},
			{`2.5`, no}, {`"007"`, no}, {`""`, no}, {`true`, no}, {`1e19`, no}, {`[1]`, no}, {`{"$numberDouble": "NaN"}`, no},
		},
		plan.Double: {
			{`2`, "2"}, {`"1.50"`, "1.5"}, {decimal("0.1"), "0.1"},
			{`9007199254740993`, no}, {decimal("0.10000000000000000001"), no},
		},
		plan.Decimal: {{`0.1`, "0.1"}, {`"1.5"`, "1.5"}, {decimal("1E-19"), no}, {decimal("1E+20"), no}, {decimal("Infinity"), no}},
		plan.Boolean: {{`1`, "true"}, {`"false"`, "false"}, {`2`, no}, {`"yes"`, no}},
		plan.Instant: {{`"2024-03-10T08:00:00+08:00"`, "2024-03-10T00:00:00Z"}, {`"2024-03-10 08:00:00"`, no}, {`1710000000`, no}},
	} {
		var values, want []string
		for _, c := range cases {
			values, want = append(values, c[0]), append(want, c[1])
		}
		fillWith(t, db, values...)
		job := choose(t, s, source.Selection{Loaded: []plan.LoadedColumn{{Source: "v", Kind: kind}}})
		job.query.Columns = []string{"v"}
		require.Equal(t, want, job.lines(t), kind)
	}
}

func TestValuesThatNoColumnCanHoldRejectTheirRows(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "t", `{"_id": 1, "a": {"b": "x"}}`)
	job := whole(t, db)
	job.query.Found = func(column plan.SourceColumn) { t.Errorf("found %s", column.Name) }
	db.Insert(t, "t", `{"_id": 2, "a": [{"b": "y"}]}`, `{"_id": 3, "a.b": "z"}`, `{"_id": "1"}`)
	_, err := db.Collection("t").InsertOne(t.Context(), bson.M{"_id": 4, "a": bson.M{"b": "\xff"}})
	require.NoError(t, err)
	require.Equal(t, []string{"1|x", "rejected for a", "rejected for a.b", "rejected for a.b", "rejected for _id"}, job.lines(t))
}

func TestTheSampleReachesBothEndsAndASearchTheRest(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Fill(t, "t", 20_000, func(i int) any {
		document := bson.D{{Key: "_id", Value: i}, {Key: "ends", Value: nil}}
		switch i {
		case 0:
			return append(document, bson.E{Key: "legacy", Value: true})
		case 9_000:
			document[1].Value = time.Now()
		case 19_999:
			return append(document, bson.E{Key: "coupon", Value: "x"})
		}
		return document
	})
	require.Equal(t, "_id integer, ends instant, legacy boolean, coupon text", whole(t, db).shape())
}

func TestATimeSeriesIsReadAsAView(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Exec(t, `{"create": "t", "timeseries": {"timeField": "at"}}`)
	db.Insert(t, "t", `{"at": {"$date": "2024-03-10T00:00:00Z"}, "v": 1}`, `{"at": {"$date": "2024-03-11T00:00:00Z"}, "v": 2}`)
	job := whole(t, db)
	require.Empty(t, job.query.Table.Key)
	job.query.Columns, job.query.Spans = []string{"v"}, []plan.Span{{Column: "at", From: time.Date(2024, 3, 11, 0, 0, 0, 0, time.UTC)}}
	require.Equal(t, [][]string{{"2"}}, sourcetest.SplitLines(t, job, job.query, 4))
}

func TestTablesTakesBoundedTime(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "a", `{"_id": 1, "x": 1}`)
	db.Exec(t, `{"create": "b", "viewOn": "a", "pipeline": [{"$project": {"_id": 0, "y": "$x"}}]}`)
	s := open(t, db.Connection(shanghai))
	tables, err := s.Tables(t.Context(), "")
	require.NoError(t, err)
	require.Len(t, tables, 2)
	require.Equal(t, []string{"_id"}, tables[0].Key)
	require.EqualValues(t, 1, tables[0].Rows)
	require.Equal(t, "y integer", selected{query: source.Query{Table: tables[1]}}.shape())
	require.Empty(t, tables[1].Key)
	require.Equal(t, []string{"1"}, choose(t, s, source.Selection{Source: spec.Source{Table: "b"}}).lines(t))

	s.ListingTime = 0
	tables, err = s.Tables(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, []plan.SourceTable{
		{Name: spec.TableName{Table: "a"}, Inferred: true},
		{Name: spec.TableName{Table: "b"}, View: true, Inferred: true},
	}, tables)
}
