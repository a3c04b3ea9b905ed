package engine_test

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
)

func (s step) checkVerdicts(b *bed, result engine.Result) {
	var verdicts, sample []string
	for _, found := range result.Checks {
		if found.Kind == spec.FreshCheck {
			verdicts = append(verdicts, fmt.Sprintf("%s %dh", found.Verdict, found.Count/3600))
		} else {
			verdicts = append(verdicts, fmt.Sprint(found.Verdict, " ", found.Count))
		}
	}
	if s.Checks != nil {
		require.Equal(b.t, s.Checks, verdicts, b.seen.String())
	}
	if s.Sample == nil {
		return
	}
	first := slices.IndexFunc(result.Checks, func(found engine.CheckResult) bool { return found.Verdict != report.Passed })
	for _, row := range cmp.Or(result.Checks[first].Sample, &report.Rows{}).Rows {
		sample = append(sample, plan.JoinEach(row, "|", func(cell *string) string { return *cmp.Or(cell, new("NULL")) }))
	}
	require.ElementsMatch(b.t, s.Sample, sample, b.seen.String())
}
