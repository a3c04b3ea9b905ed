package policy

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/spec"
)

// newFilter returns a Filter that excludes the key phone, and masks the keys email and kin. Its fake masker turns text into <text>.
func newFilter() *Filter {
	rules := For(spec.Source{Exclude: []string{"phone"}, Mask: map[string]spec.Mask{"email": spec.Hash, "kin": "keep:1,1"}})
	return &Filter{
		Path: "doc", Decide: func(path string) Verdict { return rules.Inside(Column{Name: "doc"}, path) },
		NewMasker: func(spec.Mask) func([]byte) []byte {
			return func(text []byte) []byte { return []byte("<" + string(text) + ">") }
		},
	}
}

func TestOnlyRuledKeysChange(t *testing.T) {
	deep := func(inner string) string { return strings.Repeat(`{"a":`, 500) + inner + strings.Repeat("}", 500) }
	filter := newFilter()
	for text, want := range map[string]string{
		`{"phone": 1}`:                       `{}`,
		`{"phone": 1, "PHONE": [2], "a": 3}`: `{"a": 3}`,
		`{"a": 1, "phone": 2, "phone": 3}`:   `{"a": 1}`,
		`{"ph\u006fne":1,"a":"\u00e9\/"}`:    `{"a":"\u00e9\/"}`,
		` [1.10, 1e400, -0, {"phone":{}}] `:  ` [1.10, 1e400, -0, {}] `,
		`{"email": "\u00e9", "a": 1}`:        `{"email": "<é>", "a": 1}`,
		`{"email":12.50,"b":{"email":null}}`: `{"email":"<12.50>","b":{"email":null}}`,
		`{"kin":{"phone":1,"email":2}}`:      `{"kin":"<{\"email\":\"<2>\"}>"}`,
		`{"email":{"phone":1,"kin":2}}`:      `{"email":"<{\"kin\":2}>"}`,
		`{"raw":"{\"phone\":1,\"a\":2}"}`:    `{"raw":"{\"a\":2}"}`,
		`"{\"phone\":1}"`:                    `"{}"`,
		"{\"phone\":1}\n{\"phone\":2}":       "{}\n{}",
		`{"a":1,"phone":"138`:                `{"a":1`,
		`{"email":"ann@`:                     `{"email"`,
		`{"phone":1,"a":"cut`:                `{"a":"cut`,
		"{\"phone\":1,\"a\":\"\xff\"}":       "{\"a\":\"\xff\"}",
		`[INFO] phone: 1`:                    `[INFO] phone: 1`,
		`{name} has {"phone": 1}`:            `{name} has {`,
		`{name} has a phone: 1`:              `{name} has a phone: 1`,
		`{"a":NaN,"b":"phone"}`:              `{"a":NaN,"b":"phone"}`,
		`{"a":NaN,"phone":1,"b":2}`:          `{"a":NaN,`,
		`{"phone":1,"a":NaN,"email":2}`:      `{"a":NaN,`,
		`{'a': 1, 'b': {'phone': 2}}`:        `{'a': 1, 'b': {`,
		`{a: 1, phone: 2}`:                   `{a: 1, `,
		`{"a":NaN,"raw":"{\"phone\":1}"}`:    `{"a":NaN,"raw":"{`,
		`[INFO] started`:                     `[INFO] started`,
		`{"a":"5" nail","phone":1}`:          `{"a":"5" nail",`,
		`{'a': 'say "hi"', 'phone': 1}`:      `{'a': 'say "hi"', `,
		`{'a': 'O'Brien', 'phone': 1}`:       `{'a': 'O'Brien', `,
		`{\"a\":1,\"ph\u006fne\":2}`:         `{\"a\":1,`,
		`{"a":NaN,"b":"}","phone":1}`:        `{"a":NaN,"b":"}",`,
		`{"a":1},"phone":2}`:                 `{"a":1},`,
		`{"raw":"{\"phone\":\"138`:           `{"raw":"{`,
		`{"a":1,"phone":138-1234-5678}`:      `{"a":1`,
		`{"phone":0571 8888}`:                `{`,
		`{"email":"ann"@example.com"}`:       `{"email":"<ann>"`,
		deep(`{"phone":1,"b":"phone"}`):      deep(`{"b":"phone"}`),
	} {
		input := []byte(text)
		got, changed := filter.Apply(input)
		require.Equal(t, want, string(got))
		require.Equal(t, want != text, changed, text)
		require.Equal(t, text, string(input))
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{rapid.StringMatching(`[a"\\名\n]{0,3}`).AsAny(), rapid.Int64().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		inner := anyJSON(depth - 1)
		keys := rapid.SampledFrom([]string{"phone", "Phone", "a", "q", "z", ""})
		choices = append(choices, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(keys, inner, 0, 5).AsAny())
	}
	return rapid.OneOf(choices...)
}

func dropPhones(value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			dropPhones(element)
		}
	case map[string]any:
		delete(value, "phone")
		delete(value, "Phone")
		for _, member := range value {
			dropPhones(member)
		}
	}
}

func TestFilteringEqualsWritingTheDocumentWithoutTheKey(t *testing.T) {
	filter := newFilter()
	rapid.Check(t, func(t *rapid.T) {
		document := anyJSON(3).Draw(t, "document")
		text, err := json.Marshal(document)
		require.NoError(t, err)
		dropPhones(document)
		want, err := json.Marshal(document)
		require.NoError(t, err)
		got, _ := filter.Apply(text)
		require.Equal(t, string(want), string(got))
	})
}

func BenchmarkFilter(b *testing.B) {
	item := `{"sku": "A-100234", "title": "青色连衣裙 2024 新款", "price": 199.90, "count": 2}`
	text := []byte(`{"items": [` + item + ", " + item + `], "receiver": {"city": "杭州", "phone": "13812345678"}, "paid": true}`)
	filter := newFilter()
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		filter.Apply(text)
	}
}
