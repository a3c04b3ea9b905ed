package sqlsource

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// placeholders numbers the values of a statement, as PostgreSQL does.
type placeholders struct{ values []string }

func (p *placeholders) Mark(c Column, text []byte) (string, error) { return p.Value(c, string(text)) }

func (p *placeholders) Value(_ Column, text string) (string, error) {
	p.values = append(p.values, text)
	return fmt.Sprintf("$%d", len(p.values)), nil
}

func TestConditions(t *testing.T) {
	columns := []Column{{SQL: "a"}, {SQL: "b"}}
	bounded := Select{along: columns, after: position{[]byte("1"), []byte("2")}, upTo: position{[]byte("3"), []byte("4")}}
	keyed := Select{lookup: lookup{columns: columns, keys: [][]string{{"1", "2"}, {"1", "3"}, {"4", "5"}}}}
	for _, c := range []struct {
		st            Select
		rowComparison bool
		sql, values   string
	}{
		{bounded, true, "(a, b) > ($1, $2) AND (a, b) <= ($3, $4)", "1 2 3 4"},
		{bounded, false, "(a > $1 OR a = $2 AND b > $3) AND (a < $4 OR a = $5 AND b <= $6)", "1 1 2 3 3 4"},
		{Select{along: columns, upTo: position{[]byte("3")}}, true, "a <= $1", "3"},
		{keyed, true, "(a, b) IN (($1, $2), ($3, $4), ($5, $6))", "1 2 1 3 4 5"},
		{keyed, false, "(a = $1 AND b IN ($2, $3) OR a = $4 AND b IN ($5))", "1 2 3 4 5"},
		{Select{lookup: lookup{columns: columns[:1], keys: [][]string{{"1"}, {"9"}}, between: true}}, false, "a BETWEEN $1 AND $2", "1 9"},
	} {
		var binder placeholders
		c.st.rowComparison = c.rowComparison
		conditions, err := c.st.Conditions(&binder)
		require.NoError(t, err)
		require.Equal(t, c.sql, strings.Join(conditions, " AND "))
		require.Equal(t, c.values, strings.Join(binder.values, " "))
	}
}

func TestRunsHoldEachKeyOnceAndFewOtherRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := []int64{math.MinInt64}
		next := int64(-5000)
		for range rapid.IntRange(0, 6).Draw(t, "stretches") {
			step := rapid.SampledFrom([]int64{1, 3, 7, 1000}).Draw(t, "step")
			for range rapid.IntRange(1, 900).Draw(t, "keys") {
				next += step
				keys = append(keys, next)
			}
		}
		keys = append(keys, math.MaxInt64)
		runs, scattered := findRuns(keys, 1000)
		require.Equal(t, keys, slices.Sorted(slices.Values(append(slices.Concat(runs...), scattered...))))
		for _, run := range runs {
			require.LessOrEqual(t, run[len(run)-1]-run[0], int64(len(run)*runSpread))
			wanted := among(run)
			for _, key := range rapid.SliceOf(rapid.Int64Range(run[0], run[0]+20)).Draw(t, "rows") {
				require.Equal(t, slices.Contains(run, key), wanted([]any{key}))
			}
		}
	})
}
