package mongo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
)

func TestAMigrationsScreenHoldsInsideJSON(t *testing.T) {
	db := mongotest.NewDatabase(t)
	db.Insert(t, "t", `{"_id": -1, "user": {"phone": "LEAK"}, "items": [[{"k": 1, "mobile": 7777777, "token": 5, "tel": true}]], "a": {"b": {"c": {"pwd": "LEAK"}}}}`)
	for i := range 60 {
		db.Insert(t, "t", fmt.Sprintf(`{"_id": %d, "by": {"u%d": {"email": "LEAK"}}}`, i, i))
	}
	db.Insert(t, "odd", `{"_id": 1, "x.y": 3, "fine": {"x.y": 4}}`)
	s := open(t, db.Connection(shanghai))
	tables, err := s.Tables(t.Context(), "")
	require.NoError(t, err)
	input := migration.Input{Shapes: tables, Definition: spec.Migration{Name: "all", Mode: spec.Replace}}
	input.Definition.Source.Tables, input.Definition.Target.Table = spec.Names{"*"}, "ods_{table}"
	p := migration.New(input)
	require.ElementsMatch(t, []string{"user.phone", "items.mobile", "a.b.c.pwd", "by.*.email"}, p.Table("t").Screening.Sensitive())
	require.False(t, p.Table("t").Failing())
	require.Contains(t, p.Table("odd").Problem.String(), `"x.y"`)

	migration.Exclude(&input.Definition.Source, p.Screen(nil)...)
	db.Insert(t, "t", `{"_id": 99, "by": {"later": {"email": "LEAK"}}}`)
	rows := strings.Join(choose(t, s, source.Selection{Source: migration.New(input).Table("t").Job.Source}).lines(t), "\n")
	require.NotRegexp(t, "LEAK|7777777", rows)
	require.Contains(t, rows, `[[{"k":1,"token":5,"tel":true}]]`)
	require.Contains(t, rows, `{"later":{}}`)
}
