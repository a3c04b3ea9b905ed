package mode

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestClockInFilter(t *testing.T) {
	for _, c := range []struct {
		source spec.Source
		want   string
	}{
		{spec.Source{Where: "made >= curdate () - INTERVAL 1 DAY"}, "CURDATE"},
		{spec.Source{Where: "made > DATEADD(day, -1, SYSUTCDATETIME())"}, "SYSUTCDATETIME"},
		{spec.Source{Where: "made >= 'yesterday'"}, "'yesterday'"},
		{spec.Source{Where: "due = 'today'"}, ""},
		{spec.Source{Where: "made < CURRENT_DATE"}, "CURRENT_DATE"},
		{spec.Source{Where: "stamp > UNIX_TIMESTAMP( ) - 60"}, "UNIX_TIMESTAMP"},
		{spec.Source{Where: `{"$expr": {"$lt": ["$made", "$$NOW"]}}`}, "$$NOW"},
		{spec.Source{Query: "SELECT id FROM t\nwhere made < NOW()"}, "NOW"},
		{spec.Source{Query: "SELECT id, NOW() AS loaded FROM t WHERE id > 0"}, ""},
		{spec.Source{Where: "UNIX_TIMESTAMP(made) > 0 AND note <> 'it\\'s now()' AND `current_date` > now AND snow(1)"}, ""},
		{spec.Source{Where: "made < UNIX_TIMESTAMP('2024-03-10')"}, ""},
		{spec.Source{Where: "day = '${bizdate}' AND expires > NOW()"}, ""},
	} {
		assert.Equal(t, c.want, ClockInFilter(spec.Job{Mode: spec.Append, Source: c.source}), c.source)
		job := spec.Job{Mode: spec.Replace, Source: c.source, Target: spec.Target{Partition: "pt=${bizdate}"}}
		assert.Equal(t, c.want, ClockInFilter(job), c.source)
		assert.Empty(t, ClockInFilter(spec.Job{Mode: spec.Replace, Source: c.source}), "one copy for all dates is always today's")
	}
}
