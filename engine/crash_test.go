package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
)

// Each store of the state is a point between two steps, so failing each in turn crashes the run at every step.
func TestACrashAtAnyStepIsMendedByTheNextRun(t *testing.T) {
	t.Parallel()
	const schema = "CREATE TABLE t (id INT PRIMARY KEY, secret INT, made INT, changed INT); INSERT INTO t VALUES (1, 0, 20240301, 1710000000), (2, 0, 20240302, 1710000000), (3, 0, 20240303, 1700000000)"
	const change = "UPDATE t SET made = 20240311, changed = 1710000001 WHERE id = 1; DELETE FROM t WHERE id = 3; INSERT INTO t VALUES (4, 0, 20240311, 1600000000)"
	for name, c := range map[string]struct {
		job  string
		task engine.Task
		want []string
	}{
		"replace": {"{target: {partition: 'pt=${bizdate}'}}", "", []string{
			"1|0|20240310", "1|0|20240311", "2|0|20240310", "2|0|20240311", "3|0|20240310", "4|0|20240311",
		}},
		"append": {"{mode: append}", "", []string{"1|0", "1|0", "2|0", "2|0", "3|0", "4|0"}},
		"spread": {"{mode: append, created: made}", "", []string{
			"1|0|20240301", "1|0|20240311", "2|0|20240302", "2|0|20240302", "3|0|20240303", "4|0|20240311",
		}},
		"window": {"{mode: window, created: made}", "", []string{
			"1|0|20240301", "1|0|20240311", "2|0|20240302", "3|0|20240303", "4|0|20240311",
		}},
		"mirror":  {"{mode: merge, created: made, updated: changed, deletes: remove}", "", []string{"1|0|20240311", "2|0|20240302", "4|0|20240311"}},
		"archive": {"{mode: merge, created: made, updated: changed, deletes: keep}", "", []string{"1|0|20240311", "2|0|20240302", "3|0|20240303", "4|0|20240311"}},
		"delta":   {"{mode: merge, created: made, updated: changed, deletes: remove, target: {delta: true}}", "", []string{"1|0|20240311", "2|0|20240302", "4|0|20240311"}},
		"rebuild": {"{mode: window, created: made}", engine.Rebuild, []string{"1|20240301", "2|20240302", "3|20240303"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "", c.job)
			b.request.Tuning.PartitionsPerStatement = 2
			b.request.Job.Source.Columns = []spec.Column{{Name: "id"}, {Name: "secret"}}
			for step := int64(1); ; step++ {
				b.db.Exec(t, "DROP TABLE IF EXISTS t; "+schema)
				b.box.Exec(t, "DROP TABLE IF EXISTS ods;")
				b.request.Task, b.request.Job.Source.Exclude = "", nil
				b.on("20240310").mustRun()
				b.db.Exec(t, change)
				if b.request.Task = c.task; c.task == engine.Rebuild {
					b.request.Job.Source.Exclude = spec.ColumnPatterns{"secret"}
				}
				b.savesLeft.Store(step)
				_, err := b.on("20240311").attempt(t.Context())
				if err != nil {
					require.ErrorIs(t, err, errCrash)
					b.mustRun()
				}
				require.Equal(t, c.want, b.rows(), "crash at step %d", step)
				if err == nil {
					require.Greater(t, step, int64(2))
					return
				}
			}
		})
	}
}
