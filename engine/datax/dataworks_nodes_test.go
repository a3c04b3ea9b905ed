package datax

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestSixFieldsBecomeFive(t *testing.T) {
	for six, five := range map[string]string{
		"00 26 00 * * ?": "26 0 * * *", "00 */30 00-23 * * ?": "*/30 0-23 * * *", "0 0 3 * * ? *": "0 3 * * *",
		"00 10 08 1,15 * ?": "10 8 1,15 * *", "00 00 07 * * 1,7": "0 7 * * 1,0", "00 00 07 ? * 5-7": "0 7 * * 5-6,0",
		"0 2 * * *": "", "30 0 2 * * ?": "", "0 0 2 L * ?": "", "0 0 2 * * ? 2025": "", "": "",
	} {
		got, err := fiveFields(six)
		require.Equal(t, five, got, six)
		require.Equal(t, five == "", err != nil, six)
	}
}

func TestAWorkflowsNodesTakeItsScheduleAndWaitForEachOther(t *testing.T) {
	sql := func(name, more string) string {
		return `{id: ` + name + `1, name: ` + name + `, datasource: {name: w}, ` + more +
			`script: {runtime: {command: ODPS_SQL}, content: "SELECT 1;"}}`
	}
	workflow := func(nodes string) File {
		return File{Text: `{kind: CycleWorkflow, spec: {workflows: [{trigger: {cron: "00 00 01 * * ?", timezone: UTC}, "nodes": [` + nodes + `],
			dependencies: [{nodeId: b1, depends: [{output: a1}, {type: CrossCycleDependsOnOtherNode, output: a1}]}]}]}}`}
	}
	options := Options{Connections: []spec.Connection{{Name: "w", Type: spec.MaxCompute, Timezone: "Asia/Shanghai"}}}
	file := workflow(sql("a", "recurrence: Pause, ") + "," + sql("b", "") + `, {name: start, script: {runtime: {command: VIRTUAL}}}`)
	require.True(t, Recognise(file.Text))
	got := Convert(file, options)
	require.NoError(t, got.Report.Err())
	require.Len(t, got.Jobs, 2)
	a, b := got.Jobs[0], got.Jobs[1]
	require.Equal(t, []any{"0 1 * * *", true, "0 1 * * *", spec.Names{"a"}}, []any{a.Schedule, a.Paused, b.Schedule, b.After})
	var differences string
	for _, entry := range got.Report {
		if entry.Outcome == Differs {
			differences += entry.Message.String()
		}
	}
	for _, want := range []string{"zone of the connection w", "not for another job's", "A virtual node", "is paused"} {
		require.Contains(t, differences, want)
	}
	got = Convert(workflow(sql("a", "")+`, {name: s, script: {runtime: {command: DIDE_SHELL}}}`), options)
	require.ErrorContains(t, got.Report.Err(), "DI and ODPS_SQL")
	require.Empty(t, got.Jobs)
}
