package spec

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/fault"
)

func TestJobProblemsNameTheirField(t *testing.T) {
	const base = "{name: j, source: {connection: s, table: t}, target: {connection: w, table: t}, mode: replace}"
	for change, field := range map[string]string{
		"{}":                                                   "",
		"{name: 订单.v2}":                                        "",
		"{name: a/b}":                                          "name",
		"{mode: mirror}":                                       "mode",
		"{target: {table: 1st}}":                               "target.table",
		"{target: {lifecycle: 100000}}":                        "target.lifecycle",
		"{source: {where: 'd = ${bizdat}'}}":                   "source.where",
		"{source: {mask: {email: md5}}}":                       "source.mask.email",
		"{source: {exclude: ['phone ']}}":                      "source.exclude[0]",
		"{source: {columns: [{name: a, type: blob}]}}":         "source.columns[0].type",
		"{target: {partition: 'pt=$[yyyymmdd-1/24]/h=1'}}":     "",
		"{target: {partition: 'pt=中文'}}":                       "target.partition",
		"{target: {partition: 'a=1,b=1,c=1,d=1,e=1,f=1,g=1'}}": "target.partition",
		"{created: made}":                                      "created",
		"{mode: window}":                                       "created.column",
		"{mode: merge, deletes: keep}":                         "",
		"{mode: merge, updated: at}":                           "deletes",
		"{mode: merge, updated: {column: at, unit: ddmmyyyy}, deletes: keep}":            "updated.unit",
		"{mode: merge, updated: at, deletes: remove, source: {where: 'd = ${bizdate}'}}": "source.where",
		"{schedule: '0 2 30 2 *'}": "schedule",
		"{schedule: '@every 1s'}":  "schedule",
		"{after: J}":               "after",
		"{parallelism: 65}":        "parallelism",
	} {
		var job Job
		require.NoError(t, yaml.Unmarshal([]byte(base), &job))
		require.NoError(t, yaml.Unmarshal([]byte(change), &job))
		if err := job.Validate(); field == "" {
			require.NoError(t, err, change)
		} else {
			require.Error(t, err, change)
			require.Len(t, fault.From(err).Fields, 1, change)
			require.Equal(t, field, fault.From(err).Fields[0].Path, change)
		}
	}
}

func TestZonesAreNeverGuessed(t *testing.T) {
	for name, valid := range map[string]bool{
		"Asia/Shanghai": true, "UTC": true, "+08:00": true, "CST": false, "EST": false, "Local": false, "": false,
	} {
		_, err := LoadZone(name)
		require.Equal(t, valid, err == nil, name)
	}
}

func TestMatchIsAGlobThatIgnoresCase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, name := rapid.StringMatching(`[aAb号*?]{0,6}`).Draw(t, "pattern"), rapid.StringMatching(`[aBb号]{0,8}`).Draw(t, "name")
		oracle := regexp.MustCompile("(?i)^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$")
		require.Equal(t, oracle.MatchString(name), Match(pattern, name))
	})
}
