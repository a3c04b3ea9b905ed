package mode

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestAJobTakesSnapshotsUnlessADatePicksItsRows(t *testing.T) {
	takes := func(source spec.Source) bool {
		return TakesSnapshots(spec.Job{Source: source, Target: spec.Target{Partition: "pt=${bizdate}"}})
	}
	for where, want := range map[string]bool{
		"":                     true,
		"made <= '${bizdate}'": true,
		"made < UNIX_TIMESTAMP('$[yyyy-mm-dd]') AND id > 0": true,
		"day BETWEEN 20200101 AND ${bizdate}":               true,
		"day BETWEEN ${bizdate} AND ${bizdate}":             false,
		"made < $[yyyymmdd] AND made >= ${bizdate}":         false,
		"'${bizdate}' >= made":                              true,
		"doc->>'$.day' > '${bizdate}'":                      false,
		"IF(status < 2, made, paid) = '${bizdate}'":         false,
		"day = ${bizdate} && status > 0":                    false,
		"(a < 1) = 1 XOR day = ${bizdate}":                  false,
		"day <> ${bizdate}":                                 false,
		"note = '<' and day = ${bizdate}":                   false,
		"id < 9 OR day = ${bizdate}":                        false,
	} {
		assert.Equal(t, want, takes(spec.Source{Where: where}), where)
	}
	for query, want := range map[string]bool{
		"SELECT * FROM (SELECT v, '${bizdate}' AS day FROM t) s":                       true,
		"SELECT * FROM t_${bizdate}":                                                   false,
		"SELECT * FROM (SELECT * FROM t WHERE id < 9) a JOIN u ON u.day = ${bizdate}":  false,
		"SELECT 1 FROM t UNION ALL (SELECT EXTRACT(DAY FROM '${bizdate}') FROM u)":     true,
		"SELECT id FROM t WHERE id IN (SELECT order_id FROM u WHERE day = ${bizdate})": false,
	} {
		assert.Equal(t, want, takes(spec.Source{Query: query}), query)
	}
}
