package app

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestPartitionsOverlapIfTheyEverCould(t *testing.T) {
	for _, c := range []struct {
		a, b    string
		overlap bool
	}{
		{"", "", true},
		{"", "pt=1", true},
		{"pt=${bizdate}", "PT=${bizdate}", true},
		{"pt=${bizdate}", "pt=${yyyymmdd-1}", true},
		{"pt=${bizdate}", "pt=20240310", true},
		{"pt=${bizdate},region=east", "region=east/pt=${bizdate}", true},
		{"pt=${bizdate}", "pt=history", false},
		{"pt=20240309", "pt=20240310", false},
		{"pt=s1_${bizdate}", "pt=s2_${bizdate}", false},
		{"pt=${bizdate},region=east", "pt=${bizdate},region=west", false},
	} {
		a, b := patternOf(spec.Job{Target: spec.Target{Partition: c.a}}), patternOf(spec.Job{Target: spec.Target{Partition: c.b}})
		require.Equal(t, c.overlap, a.overlaps(b), c)
		require.Equal(t, c.overlap, b.overlaps(a), c)
	}
}
