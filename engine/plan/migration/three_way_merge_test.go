package migration

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestMerge(t *testing.T) {
	type edit struct{ source, more string }
	of := func(e edit) spec.Migration {
		return newWorld(t, shop...).plan(all+", "+e.source, e.more).Definition
	}
	for name, c := range map[string]struct {
		base, mine, theirs, want edit
		collisions               []Collision
	}{
		"other settings": {
			base: edit{"", "retries: 1"}, mine: edit{"", "retries: 0"}, theirs: edit{"", "retries: 1, paused: true"},
			want: edit{"", "retries: 0, paused: true"},
		},
		"one list": {
			base: edit{"exclude: [a, b, c]", ""}, mine: edit{"exclude: [b, c, d]", ""}, theirs: edit{"exclude: [a, c, e]", ""},
			want: edit{"exclude: [c, d, e]", ""},
		},
		"maps that both begin": {
			mine: edit{"mask: {a: hash}", ""}, theirs: edit{"mask: {users.b: hash}", ""}, want: edit{"mask: {a: hash, users.b: hash}", ""},
		},
		"an override that I remove and they add to": {
			base: edit{"", "overrides: {users: {retries: 1}}"}, theirs: edit{"", "overrides: {users: {retries: 1, timeout: 1h}}"},
			want: edit{"", "overrides: {users: {timeout: 1h}}"},
		},
		"one setting": {
			base: edit{"", "timeout: 1h"}, theirs: edit{"", "timeout: 2h"}, collisions: []Collision{{Key: "timeout", Theirs: "2h"}},
		},
		"a key, whose order counts": {
			mine: edit{"", "overrides: {users: {key: [a, b]}}"}, theirs: edit{"", "overrides: {users: {key: [c]}}"},
			want:       edit{"", "overrides: {users: {key: [a, b]}}"},
			collisions: []Collision{{Table: "users", Key: "key", Mine: `["a","b"]`, Theirs: `["c"]`}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			merged, collisions, err := Merge(new(of(c.base)), of(c.mine), of(c.theirs))
			require.NoError(t, err)
			require.Equal(t, of(c.want), merged)
			require.Equal(t, c.collisions, collisions)
		})
	}

	_, collisions, err := Merge(nil, of(edit{}), of(edit{"exclude: [a]", ""}))
	require.NoError(t, err)
	require.Equal(t, []Collision{{Key: "source.exclude", Theirs: `["a"]`}}, collisions)
}
