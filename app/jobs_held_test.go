package app

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

func TestAMaskFollowsARenamedColumnToACopyAndAReplica(t *testing.T) {
	c := newConnected(t)
	c.shop.Exec(t, "CREATE TABLE people (id INT, phone TEXT, mail TEXT); INSERT INTO people VALUES (1, '13800001111', 'a@b')")
	_, err := c.apply("jobs: [{name: people, mode: replace, source: {connection: shop, table: people, mask: {phone: hash}}, target: {connection: warehouse, table: people}}]")
	require.NoError(t, err)
	c.shop.Exec(t, "ALTER TABLE people CHANGE phone mobile TEXT, CHANGE mail address TEXT")
	c.ends("people", engine.Result{ChangesKnown: true, Changes: []plan.ColumnChange{{Column: "phone", Kind: plan.Gone}, {Column: "mail", Kind: plan.Gone}}}, nil)
	c.run("people", "")
	for old, renamed := range map[string]string{"phone": "mobile", "mail": "address"} {
		require.NoError(t, c.Jobs().Decide(c.ctx, "people", plan.Decision{Column: old, Action: plan.FollowRename, NewName: renamed}))
	}
	job, err := c.Jobs().Get(c.ctx, "people")
	require.NoError(t, err)
	job.Spec.Source.Exclude = spec.ColumnPatterns{"mail"}
	_, err = c.Files().Apply(c.ctx, spec.File{Jobs: []spec.Job{job.Spec}})
	require.NoError(t, err)

	_, err = c.Jobs().Copy(c.ctx, "people", JobCopy{})
	require.NoError(t, err)
	replica := c.shop.Connection("UTC")
	replica.Name, job.Spec.Source.Connection = "replica", "replica"
	_, err = c.Files().Apply(c.ctx, spec.File{Connections: []spec.Connection{replica}, Jobs: []spec.Job{job.Spec}})
	require.NoError(t, err)

	for name, target := range map[string]string{"people": "phone", "people_copy": "mobile"} {
		t.Run(name, func(t *testing.T) {
			review, err := c.Jobs().Plan(c.ctx, name, "")
			require.NoError(t, err)
			require.Equal(t, []engine.ReviewColumn{{Source: "mobile", SourceType: "text", Target: target, TargetType: "STRING", Mask: spec.Hash}}, review.Columns[1:])
		})
	}
}
