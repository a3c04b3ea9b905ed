package sqlserver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
)

// lineageCases is testdata/lineage.yaml.
type lineageCases struct {
	Catalog []struct {
		Name, Type, Definition string
		// Columns are rows of the catalog, and Flows are the expected lineage of each column.
		Columns []record
		Flows   []string
	}
	Filters, Queries map[string]string
	// Text has queries, with the columns that each reads as text.
	Text map[string]string
}

func shown(f flow) string {
	var parts []string
	for _, origin := range f.Origins {
		parts = append(parts, strings.TrimPrefix(origin.Table, "dbo.")+"."+origin.Column)
	}
	slices.Sort(parts)
	if f.Opaque || f.Unkeyed {
		parts = append(parts, "?")
	}
	return strings.Join(parts, " ")
}

func TestLineage(t *testing.T) {
	var cases lineageCases
	readCases(t, "lineage.yaml", &cases)
	known := database{}.newCatalog()
	for i, c := range cases.Catalog {
		r := known.add(record{"object_id": fmt.Sprint(i), "schema_name": "dbo", "name": c.Name, "type": c.Type, "definition": c.Definition})
		for _, row := range c.Columns {
			row["source_schema"], row["granted"] = "dbo", "1"
			r.addColumn(row)
			r.addResult(row)
		}
	}
	tracer := known.newTracer(policy.Rules{})
	for i, c := range cases.Catalog {
		var flows []string
		for _, f := range tracer.columnsOf(known.byID[i]) {
			flows = append(flows, shown(f))
		}
		require.Equal(t, c.Flows, flows, c.Name)
	}

	users := relational.Fragment{Table: known.byID[0].described(tracer.columnsOf(known.byID[0])).SourceTable}
	users.Table.Name = spec.TableName{Table: "users"}
	for sql, want := range cases.Filters {
		tokens, err := validated(sql, relational.Filter)
		var uses flow
		if err == nil {
			uses, err = onOwnTable(tokens, users)
		}
		requireFlow(t, sql, want, uses, err)
	}
	for sql, want := range cases.Queries {
		tokens, err := validated(sql, relational.Query)
		requireFlow(t, sql, want, tracer.query(tokens, nil, nil, "crm").Uses, err)
	}

	for sql, want := range cases.Text {
		tokens, err := validated(sql, relational.Query)
		require.NoError(t, err, sql)
		inputs := tracer.query(tokens, nil, nil, "crm").Uses.Text.Inputs(plan.Text, spec.TableName{})
		require.Equal(t, want, plan.JoinEach(inputs, " ", func(input plan.TextInput) string { return input.Column }), sql)
	}

	// Under a collation that ignores accents, only the plan shows that this reads the phone.
	tokens, err := validated("SELECT phóne + '' AS p FROM users", relational.Query)
	require.NoError(t, err)
	traced := tracer.query(tokens, []record{{"name": "p"}}, []planColumn{{"crm", "dbo", "users", "phone"}}, "CRM")
	require.Equal(t, []string{"users.phone", "users.phone"}, []string{shown(traced.Uses), shown(traced.Flows[0])})
}

func requireFlow(t *testing.T, sql, want string, got flow, err error) {
	t.Helper()
	if message, refused := strings.CutPrefix(want, "refused: "); refused {
		require.ErrorContains(t, err, message, sql)
		return
	}
	require.NoError(t, err, sql)
	require.Equal(t, want, shown(got), sql)
}

func TestTheKeyIsTheFirstUniqueIndexWithoutNulls(t *testing.T) {
	r := &relation{}
	for _, name := range []string{"a", "b", "maybe", "denied"} {
		nullable, granted := fmt.Sprint(name == "maybe"), fmt.Sprint(name != "denied")
		r.addColumn(record{"name": name, "type": "int", "is_nullable": nullable, "granted": granted})
	}
	for _, part := range []string{"u1 denied", "u2 maybe", "plain a", "u3 b", "u3 a", "u4 a"} {
		index, column, _ := strings.Cut(part, " ")
		r.addIndexColumn(record{"name": index, "column_name": column, "is_unique": fmt.Sprint(index != "plain")})
	}
	described := r.described(make([]flow, 4))
	require.Equal(t, []string{"b", "a"}, described.Key)
	require.Equal(t, "a b maybe", plan.JoinEach(described.Columns, " ", func(c plan.SourceColumn) string { return c.Name }))
}
