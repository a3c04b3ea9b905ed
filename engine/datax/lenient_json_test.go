package datax

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzParse checks that the lenient parser reads any strictly valid JSON exactly as encoding/json does.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e+3, true, null], "a": {"": "\u4e2d\ud83d\ude00\/\n//"}}`, `{a: 'b', /* c */ d: [${e},],}`, `"\u12`, `[/*`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parse(text, nil)
		if !json.Valid([]byte(text)) {
			return
		}
		if err != nil {
			require.Regexp(t, `at most|UTF-8|no such escape`, err.Error())
			return
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&want))
		requireSame(t, want, root)
	})
}

func requireSame(t *testing.T, want any, got *node) {
	switch want := want.(type) {
	case nil:
		require.Equal(t, null, got.kind)
	case []any:
		require.Len(t, got.items, len(want))
		for i, item := range want {
			requireSame(t, item, got.items[i])
		}
	case map[string]any:
		require.Len(t, got.byKey, len(want))
		for key, member := range want {
			requireSame(t, member, got.at(key))
		}
	default:
		require.Equal(t, fmt.Sprint(want), got.literal)
	}
}
