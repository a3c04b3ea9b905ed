package file

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"io"
	"math/big"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// FuzzAnyFile checks that any file, in any format, is either refused with an explanation or gives the same rows however it is
// split into ranges.
func FuzzAnyFile(f *testing.F) {
	for _, c := range readSamples(f) {
		for i := range 1 + len(spec.FormatTypes) {
			f.Add([]byte(c.Texts[0]), uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, content []byte, kind uint8) {
		selection := spec.Source{Table: "a.txt", Exclude: spec.ColumnPatterns{"a.b"}}
		types := append([]spec.FormatType{""}, spec.FormatTypes...)
		selection.Format.Type = types[int(kind)%len(types)]
		if selection.Format.Type == spec.Pattern {
			selection.Format.Pattern = `(?P<a>\S+)( (?P<b>.*))?`
		}
		requireSteady(t, content, selection)
	})
}

func requireSteady(t *testing.T, content []byte, selection spec.Source) {
	from := folderWith(t, map[string][]byte{selection.Table: content})
	whole, err := load(t, from, selection)
	require.False(t, fault.Is(err, fault.Internal) || fault.Retryable(err), err)
	from.chunkBytes = 1
	split, splitErr := load(t, from, selection)
	require.Equal(t, err == nil, splitErr == nil)
	require.Equal(t, whole.rows, split.rows)
	require.True(t, utf8.ValidString(strings.Join(whole.rows, "")))
}

func FuzzSheet(f *testing.F) {
	saved := sampleWorkbook(f, false)
	f.Add(`<row r="2"><c r="B2" t="inlineStr"><is><t>a_x001E_</t></is></c><c t="s"><v>1</v></c></row><row><c s="3"><v>45361.5</v></c><c t="e"><v>#N/A</v></c></row>`)
	f.Add(`<row r="9999999"><c r="ZZZ1" t="s"><v>-1</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		requireSteady(t, withRows(t, saved, rows), spec.Source{Table: "a.xlsx"})
	})
}

func FuzzXMLAgreesWithTheStandardLibrary(f *testing.F) {
	f.Add("<t a='>'> 名 &lt;&#13;&#x1F600;\r\n<!-- - --><![CDATA[&amp;\r]]></t><x:r><t/><t>b</t></x:r><rPh><t>c</t></rPh>")
	f.Add("<t>&#30;</t>")
	f.Fuzz(func(t *testing.T, inner string) {
		text := "<si>" + inner + "</si>"
		p := newPart(&io.LimitedReader{R: strings.NewReader(text)})
		_, _, err := p.nextTag()
		require.NoError(t, err)
		var got string
		err = p.eachInside(func(_, text []byte) { got += string(text) })
		require.NotContains(t, got, string(rowEnd))
		want, standard := "", xml.NewDecoder(strings.NewReader(text))
		for depth := -1; depth != 0; {
			token, err := standard.Token()
			switch token := token.(type) {
			case xml.StartElement:
				depth = max(depth, 0) + 1
			case xml.EndElement:
				depth--
			case xml.CharData:
				want += string(token)
			case xml.Directive, nil:
				t.Log("Not XML that an element can hold:", err)
				return
			}
		}
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func FuzzCSVAgreesWithTheStandardLibrary(f *testing.F) {
	f.Add("a,\"b,\"\"c\"\"\n\",\n\"\",x y,z")
	f.Fuzz(func(t *testing.T, text string) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		want, err := reader.ReadAll()
		if err != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") {
			return
		}
		l := layout{kind: spec.CSV, lineEnd: []byte("\n"), separator: []byte(","), quote: '"'}
		r, p := newRecords(strings.NewReader(text), "", l, position{}), newParser(l, spec.Format{KeepSpaces: true})
		for _, row := range want {
			require.True(t, r.scanner.Scan())
			for len(r.scanner.Bytes()) == 0 {
				require.True(t, r.scanner.Scan())
			}
			require.True(t, p.parse(r.scanner.Bytes()).IsZero())
			var got []string
			for _, cell := range p.fields {
				got = append(got, string(cell.text))
			}
			require.Equal(t, row, got)
		}
	})
}

func FuzzJSONAgreesWithTheStandardLibrary(f *testing.F) {
	f.Add([]byte(` { "a" : 1.50e3 , "b\n":"\u540d\"" ,"c":[{"}":null}],"d":null,"e":true}`))
	for _, line := range []string{
		`{}`, `{"a":1,}`, `{"a":1} x`, `{"a":1}{"b":2}`, `{"a":1]`, `{1:2}`, `{"a"}`, `{"a":`, `[1]`, `null`, ``,
		`{"a":"\ud800","a\u0000":1}`, `{"a":[ 1.0E+2 , -0, "\u0041\/<" , {"k" : 1, "k" : 2} ],"b":{ }}`,
	} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var want map[string]json.RawMessage
		err := json.Unmarshal(line, &want)
		p := newParser(layout{kind: spec.JSONLines}, spec.Format{})
		if !p.parse(line).IsZero() {
			require.True(t, err != nil || want == nil || !utf8.Valid(line))
			return
		}
		got := map[string]string{}
		for _, cell := range p.fields {
			got[string(cell.key)] = string(cell.text)
		}
		require.Len(t, got, len(want))
		for key, raw := range want {
			var text string
			if json.Unmarshal(raw, &text) != nil {
				var compact bytes.Buffer
				require.NoError(t, json.Compact(&compact, raw))
				text = compact.String()
			}
			require.Equal(t, text, got[key])
		}
	})
}

func FuzzNumbersAndDates(f *testing.F) {
	seeds := []string{"-1.5e-7", "12E+3", ".5", "1,234,567.80", "(12)", "2024-03-10T08:00:00.25+05:30", "Mar 10, 2024 1:02 PM"}
	for _, text := range seeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if n := parseNumber(nil, []byte(text), '.'); n.ok {
			got, ok := new(big.Rat).SetString(string(n.plain))
			require.True(t, ok, "%s", n.plain)
			if want, ok := new(big.Rat).SetString(text); ok {
				require.Zero(t, want.Cmp(got), "%s", n.plain)
			}
		}
		d, ok := parseDate([]byte(text))
		if want, err := time.Parse(time.RFC3339Nano, text); err == nil && ok && d.isValid() {
			require.True(t, want.Equal(d.instant()))
		}
	})
}
