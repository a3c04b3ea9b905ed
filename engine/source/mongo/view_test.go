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

func usersAndView(t *testing.T, pipeline string) *mongotest.Database {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "users", `{"_id": 1, "name": "kept", "phone": "SECRET", "home": {"city": "x", "door": "SECRET"}, "kin": [{"age": 3, "card": "SECRET", "pets": [{"chip": "SECRET"}]}]}`)
	db.Insert(t, "cards", `{"_id": 1, "pin": "SECRET", "bank": "b"}`)
	db.Exec(t, `{"create": "renamed", "viewOn": "users", "pipeline": [{"$project": {"tel": "$phone"}}]}`)
	db.Exec(t, fmt.Sprintf(`{"create": "t", "viewOn": "users", "pipeline": [%s]}`, pipeline))
	return db
}

func TestRulesFollowAViewsPipeline(t *testing.T) {
	const join = `"localField": "_id", "foreignField": "_id", "as": "j"`
	for name, pipeline := range map[string]string{
		"renamed":            `{"$project": {"name": 1, "tel": "$phone"}}`,
		"twice":              `{"$set": {"a": "$phone"}}, {"$set": {"b": {"c": "$a"}}}`,
		"computed":           `{"$addFields": {"label": {"$concat": ["$name", "$$ROOT.phone"]}}}`,
		"a document renamed": `{"$set": {"place": "$home"}}`,
		"a document wrapped": `{"$group": {"_id": "$name", "all": {"$push": {"place": "$home"}}}}`,
		"a new root":         `{"$replaceRoot": {"newRoot": {"name": "$name", "root": "$$ROOT", "d": "$home.door"}}}`,
		"by a variable":      `{"$set": {"k": {"$map": {"input": "$kin", "in": "$$this.card"}}}}`,
		"unwound":            `{"$unwind": "$kin"}, {"$set": {"k": "$kin"}}, {"$set": {"c": "$k.card"}}`,
		"joined":             `{"$lookup": {"from": "cards", ` + join + `}}, {"$set": {"p": "$j.pin"}}`,
		"a view joined":      `{"$lookup": {"from": "renamed", ` + join + `}}`,
		"passed to a join":   `{"$lookup": {"from": "cards", "let": {"v": "$phone"}, "pipeline": [{"$project": {"w": "$$v"}}], "as": "j"}}`,
		"by two variables":   `{"$set": {"k": {"$map": {"input": "$kin", "in": {"$map": {"input": "$$this.pets", "as": "p", "in": "$$p.chip"}}}}}}`,
		"a part passed":      `{"$lookup": {"from": "cards", "let": {"v": "$home"}, "pipeline": [{"$project": {"w": "$$v.door"}}], "as": "j"}}`,
		"a window":           `{"$setWindowFields": {"output": {"all": {"$push": "$home.door"}}}}`,
		"passed and renamed": `{"$lookup": {"from": "cards", "let": {"v": "$home"}, "pipeline": [{"$set": {"h": "$$v"}}, {"$set": {"w": "$h.door"}}], "as": "j"}}`,
		"a variable wrapped": `{"$set": {"k": {"$let": {"in": "$$a.b.door", "vars": {"a": {"b": "$home"}}}}}}`,
		"an id as text":      `{"$set": {"id": {"$toString": "$_id"}, "tel": "$phone"}}`,
		"a union":            `{"$unionWith": "renamed"}, {"$unionWith": {"coll": "cards", "pipeline": [{"$project": {"n": "$pin"}}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			db := usersAndView(t, pipeline)
			s := open(t, db.Connection(shanghai))
			rules := spec.ColumnPatterns{"phone", "home.door", "kin.card", "kin.pets.chip", "cards.pin"}
			masks := map[string]spec.Mask{}
			for _, rule := range rules {
				masks[rule] = spec.Hash
			}
			require.Contains(t, strings.Join(whole(t, db).lines(t), " "), "SECRET")
			excluding := choose(t, s, source.Selection{Source: spec.Source{Exclude: rules, RemainingColumn: "rest"}})
			lines := strings.Join(excluding.lines(t), " ")
			require.NotContains(t, lines, "SECRET")
			require.Contains(t, lines, "kept")

			masking := spec.Source{Table: "t", Mask: masks, RemainingColumn: "rest"}
			job := choose(t, s, source.Selection{Source: masking})
			for _, column := range job.query.Columns {
				// Skip a column that has its own mask, since the engine applies that mask and not the source.
				if one := job; plan.MaskOf(masking, column) == "" {
					one.query.Columns = []string{column}
					require.NotContains(t, strings.Join(one.lines(t), " "), "SECRET", column)
				}
			}
		})
	}
}

func TestAListedViewShowsItsFieldsOrigins(t *testing.T) {
	tables, err := open(t, usersAndView(t, "").Connection(shanghai)).Tables(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, "renamed", tables[1].Name.Table)
	selection := spec.Source{Table: "renamed", Exclude: spec.ColumnPatterns{"users.phone"}}
	require.Equal(t, []string{"tel"}, plan.HiddenColumns(selection, tables[1]))
}

func TestAViewThatHidesTheNamesOfFieldsCannotBeTraced(t *testing.T) {
	for _, expression := range []string{
		`{"$toString": "$home"}`,
		`{"$convert": {"input": "$home", "to": "string", "onError": ""}}`,
		`{"$arrayToObject": [[["a", "$name"]]]}`,
		`{"$objectToArray": "$home"}`,
	} {
		db := usersAndView(t, `{"$set": {"o": `+expression+`}}`)
		selection := spec.Source{Table: "t", Exclude: spec.ColumnPatterns{"home.door"}}
		_, _, err := open(t, db.Connection(shanghai)).Select(t.Context(), source.Selection{Source: selection})
		requireFault(t, err, fault.Invalid, "could miss a column")
	}
}

func TestAViewThatCannotBeTracedTakesOnlyItsOwnRules(t *testing.T) {
	blind := usersAndView(t, `{"$project": {"name": 1, "phone": {"$trim": {"input": "$phone"}}, "tel": {"$getField": "phone"}}}`)
	unlisted := usersAndView(t, `{"$project": {"name": 1, "phone": 1, "tel": "$phone"}}`)
	unlisted.Exec(t, fmt.Sprintf(`{"createRole": "viewer", "roles": [], "privileges": [{"resource": {"db": %q, "collection": "t"}, "actions": ["find"]}]}`, unlisted.Name()))
	unlisted.Exec(t, fmt.Sprintf(`{"updateUser": %q, "roles": ["viewer"]}`, unlisted.Name()))
	for _, db := range []*mongotest.Database{blind, unlisted} {
		s := open(t, db.Connection(shanghai))
		for _, rule := range []string{"phone", "users.phone", "*e*"} {
			_, _, err := s.Select(t.Context(), source.Selection{Source: spec.Source{Table: "t", Exclude: spec.ColumnPatterns{rule}}})
			requireFault(t, err, fault.Invalid, "could miss a column")
		}
		for _, rule := range []string{"t.tel", "t.te*"} {
			selection := spec.Source{Exclude: spec.ColumnPatterns{"t.phone", rule}}
			require.Equal(t, []string{"1|kept"}, choose(t, s, source.Selection{Source: selection}).lines(t))
		}
	}
}
