package i18n

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"sync"
)

// storedText is a sentence written out in both languages, so that a stored sentence still reads the same after its format is
// reworded.
type storedText struct {
	English parts  `json:"text"`
	Chinese parts  `json:"zh"`
	Pattern string `json:"pattern"`
}

// MarshalJSON writes a raw value as a string, and anything else as a storedText.
func (t Text) MarshalJSON() ([]byte, error) {
	if !t.isSentence() && t.value.Setting == "" {
		return json.Marshal(t.value.Words)
	}
	return json.Marshal(storedText{English: t.parts(English), Chinese: t.parts(Chinese), Pattern: t.Pattern()})
}

// UnmarshalJSON reads what MarshalJSON writes, and what it wrote in the first releases.
func (t *Text) UnmarshalJSON(data []byte) error {
	*t = Text{}
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, &t.value.Words)
	}
	var read struct {
		storedText
		Format Format `json:"format"`
		Args   []Text `json:"args"`
	}
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	t.stored = &read.storedText
	if read.Pattern == "" {
		// The first releases stored only the English text, its format and its values, so translate the sentence now.
		early := Text{format: cmp.Or(read.Format, Format(t.String())), args: read.Args}
		translated := cmp.Or(earlyChinese()[early.format], Chinese.translate(early.format))
		t.stored.Chinese, t.stored.Pattern = fill(translated, early.args, Chinese), early.Pattern()
	}
	return nil
}

//go:embed early.yaml
var earlyFile []byte

var earlyChinese = sync.OnceValue(func() map[Format]string { return parseCatalog("early.yaml", earlyFile) })

type storedSetting struct {
	Setting Setting `json:"setting"`
}

// MarshalJSON writes a string if there are only words, and else a list such as ["Raise ", {"setting": "timeout"}, "."].
func (p parts) MarshalJSON() ([]byte, error) {
	if len(p) == 1 && p[0].Setting == "" {
		return json.Marshal(p[0].Words)
	}
	list := make([]any, len(p))
	for i, part := range p {
		list[i] = part.Words
		if part.Setting != "" {
			list[i] = storedSetting{part.Setting}
		}
	}
	return json.Marshal(list)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (p *parts) UnmarshalJSON(data []byte) error {
	list := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) {
		list = nil
		if err := json.Unmarshal(data, &list); err != nil {
			return err
		}
	}
	*p = make(parts, len(list))
	for i, item := range list {
		var into any = &(*p)[i].Words
		if bytes.HasPrefix(item, []byte("{")) {
			into = &struct{ Setting *Setting }{&(*p)[i].Setting}
		}
		if err := json.Unmarshal(item, into); err != nil {
			return err
		}
	}
	return nil
}
