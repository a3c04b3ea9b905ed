package mongo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mongotest"
)

func TestFilters(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "t",
		`{"_id": {"$oid": "65ec877fffffffffffffffff"}, "n": 1, "at": {"$date": "2024-03-09T15:59:59Z"}, "ms": 1709999999000, "s": "it's a: \"b\""}`,
		`{"_id": {"$oid": "65ec87800000000000000000"}, "n": 2, "at": {"$date": "2024-03-09T16:00:00Z"}, "ms": 1710000000000, "big": 9007199254740993}`,
		`{"_id": "x", "n": 3, "big": 9007199254740992, "user": {"phone": "138", "name": "a"}, "items": [{"sku": "a", "cost": 5}]}`)
	connection := db.Connection(shanghai)
	connection.Protect = spec.ColumnPatterns{"t.phone"}
	job := choose(t, open(t, connection), source.Selection{Source: spec.Source{Exclude: spec.ColumnPatterns{"items.cost"}}})
	job.query.Columns = []string{"n"}

	for where, want := range map[string]string{
		`{}`: "1 2 3",
		`{"at": {"$gte": {"$date": "2024-03-10"}}}`:                              "2",
		`{"at": {"$lt": {"$date": "2024-03-09T16:00:00Z"}}}`:                     "1",
		`{"ms": {"$gte": {"$unixMillis": "2024-03-10 00:00:00"}}}`:               "2",
		`{"_id": {"$lt": {"$objectIdAt": "20240310"}}}`:                          "1",
		`{"big": 9007199254740993}`:                                              "2",
		`{at: {'$gte': ISODate('2024-03-10T00:00:00.000+0800')}}`:                "2",
		`{$or: [{s: 'it\'s a: "b"'}, {big: NumberLong(9007199254740992)}]}`:      "1 3",
		`{"items": {"$elemMatch": {"sku": {"$regex": "^a"}}}, "user.name": "a"}`: "3",
		`{"$expr": {"$gt": [{"$multiply": ["$n", 2]}, 5]}}`:                      "3",
	} {
		job.query.Where = where
		require.Equal(t, want, strings.Join(sorted(job.lines(t)), " "), where)
	}

	for where, words := range map[string]string{
		`n > 1`:                                              "one JSON document",
		`{"n": 1} {"n": 2}`:                                  "one JSON document",
		`{"at": {"$date": "10/03/2024"}}`:                    "is not a time",
		`{"n": {"$in": 1}}`:                                  "MongoDB refused the filter",
		`{"_id.time": 1}`:                                    "$objectIdAt",
		`{"$where": "true"}`:                                 "cannot use $where",
		`{"$or": [{"$text": {"$search": "a"}}]}`:             "cannot use $text",
		`{"$jsonSchema": {}}`:                                "cannot use $jsonSchema",
		`{"$expr": {"$function": {}}}`:                       "cannot use $function",
		`{"$expr": {"$eq": ["$$ROOT", 1]}}`:                  "cannot use $$ROOT",
		`{"$expr": {"$gt": ["$user", {"phone": "1"}]}}`:      "cannot use phone",
		`{"$expr": {"$eq": ["$user.phone", "138"]}}`:         "protected",
		`{"user.PHONE": {"$exists": true}}`:                  "protected",
		`{"user": {"$in": [{"phone": "138", "name": "a"}]}}`: "protected",
		`{"items.0.cost": 5}`:                                "excluded",
		`{"items": {"$not": {"$elemMatch": {"cost": 5}}}}`:   "excluded",
	} {
		job.query.Where = where
		_, err := job.Explain(t.Context(), job.query)
		requireFault(t, err, fault.Invalid, words)
		require.Equal(t, "source.where", fault.From(err).Fields[0].Path, where)
	}
}

func TestHiddenValuesStayOnTheServer(t *testing.T) {
	db := mongotest.NewDatabase(t)
	secret := strings.Repeat("s", 50_000)
	db.Insert(t, "t", fmt.Sprintf(`{"_id": 1, "Password": %[1]q, "user": {"name": "a", "phone": %[1]q}, "log": [{"ok": 1, "old_password": %[1]q}]}`, secret))
	connection := db.Connection(shanghai)
	connection.Protect = spec.ColumnPatterns{"*password*"}
	s := open(t, connection)
	for _, operation := range db.Profile(t, func() {
		job := choose(t, s, source.Selection{Source: spec.Source{Exclude: spec.ColumnPatterns{"phone"}, RemainingColumn: "rest"}})
		require.Equal(t, []string{`1|a|[{"ok":1}]|<null>`}, job.lines(t))
		job.query.Columns = []string{"rest"}
		require.Equal(t, []string{`{"_id":1,"user":{"name":"a"},"log":[{"ok":1}]}`}, job.lines(t))
		job.query.Columns = []string{"log"}
		require.Equal(t, []string{`[{"ok":1}]`}, job.lines(t))
		selection := spec.Source{Exclude: spec.ColumnPatterns{"phone", "_id"}, Columns: []spec.Column{{Name: "user"}}}
		job = choose(t, s, source.Selection{Source: selection})
		require.Equal(t, []string{`{"name":"a"}|[{"ok":1}]`}, job.lines(t))
	}) {
		require.Less(t, operation.ResponseLength, len(secret), operation.Command)
	}
}

func TestAHiddenFieldThatNoSampleShowedIsDroppedAndReported(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "t", `{"_id": 1, "log": []}`)
	job := choose(t, open(t, db.Connection(shanghai)), source.Selection{Source: spec.Source{Exclude: spec.ColumnPatterns{"*_token"}}})
	db.Insert(t, "t", `{"_id": 2, "log": [[{"a": 1, "api_token": "x"}]]}`)
	var found []plan.SourceColumn
	job.query.Found = func(column plan.SourceColumn) { found = append(found, column) }
	require.Equal(t, []string{"1|[]", `2|[[{"a":1}]]`}, job.lines(t))
	require.Equal(t, []plan.SourceColumn{{Name: "log.api_token", Kind: plan.Text, Protected: true}}, found)
}

func TestAViewOverProtectedFieldsNeedsTrust(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "users", `{"_id": 1, "name": "a", "password": "x"}`)
	db.Exec(t, `{"create": "t", "viewOn": "users", "pipeline": [{"$project": {"name": 1, "p": "$password"}}]}`)
	connection := db.Connection(shanghai)
	connection.Protect, connection.Trust = spec.ColumnPatterns{"password"}, spec.ColumnPatterns{"t.name"}
	job := choose(t, open(t, connection), source.Selection{Source: spec.Source{RemainingColumn: "rest"}})
	require.Equal(t, []string{"a|<null>"}, job.lines(t))
	job.query.Where = `{"p": "x"}`
	requireFault(t, job.Read(t.Context(), job.query, source.Range{}, discard), fault.Invalid, "cannot tell")
}
