package udf

import (
	"encoding/json"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

var (
	jsonStep = regexp.MustCompile(`^(?:\.([^.\[]+)|\['([^']*)'\]|\[(\d+)\])`)

	errTooLong = refusal.SQL(refusal.Argument, "the result exceeds the maximum field size")
)

func checksum(a arguments) (any, error) { return int64(crc32.ChecksumIEEE(a[0].([]byte))), nil }

func character(a arguments) (any, error) {
	if code := a.integer(0); code >= 0 && code < 128 {
		return string(rune(code)), nil
	}
	return nil, refusal.SQL(refusal.Argument, "CHR takes an ASCII code, not %d", a.integer(0))
}

// substr is SUBSTR. Positions count from 1, or from the end if the start is negative.
func substr(a arguments) (any, error) {
	runes, start := []rune(a.text(0)), a.integer(1)
	size := int64(len(runes))
	if start < 0 {
		start += size
	} else if start > 0 {
		start--
	}
	if start < 0 || start >= size {
		return "", nil
	}
	if len(a) > 2 {
		size = start + max(0, min(a.integer(2), size-start))
	}
	return string(runes[start:size]), nil
}

func repeat(a arguments) (any, error) {
	times := max(0, a.integer(1))
	if times > int64(records.MaxFieldSize/max(1, len(a.text(0)))) {
		return nil, errTooLong
	}
	return strings.Repeat(a.text(0), int(times)), nil
}

// pad is LPAD and RPAD. Its arguments are a text, a length, the filler, and whether the filler goes on the left.
func pad(a arguments) (any, error) {
	runes, size, filler := []rune(a.text(0)), int(max(0, a.integer(1))), []rune(a.text(2))
	switch {
	case size > records.MaxFieldSize:
		return nil, errTooLong
	case size <= len(runes) || len(filler) == 0:
		return string(runes[:min(size, len(runes))]), nil
	}
	fill := make([]rune, size-len(runes))
	for i := range fill {
		fill[i] = filler[i%len(filler)]
	}
	if a[3].(bool) {
		return string(fill) + a.text(0), nil
	}
	return a.text(0) + string(fill), nil
}

func regexpExtract(a arguments) (any, error) {
	group := 1
	if len(a) > 2 {
		group = int(a.integer(2))
	}
	pattern, err := regexp.Compile(a.text(1))
	if err != nil || group < 0 || group > pattern.NumSubexp() {
		return nil, refusal.SQL(refusal.Argument, "%.80q is not a pattern with a group %d", a.text(1), group)
	}
	if match := pattern.FindStringSubmatch(a.text(0)); match != nil {
		return match[group], nil
	}
	return "", nil
}

func checkJSON(a arguments) (any, error) {
	if !json.Valid([]byte(a.text(0))) {
		return nil, refusal.SQL(refusal.Cast, "%.80q is not JSON", a.text(0))
	}
	return a[0], nil
}

// jsonPath is GET_JSON_OBJECT: a string comes without its quotes, and anything missing or invalid is NULL.
func jsonPath(a arguments) (any, error) {
	node := json.RawMessage(a.text(0))
	path, found := strings.CutPrefix(a.text(1), "$")
	for found && path != "" {
		step := jsonStep.FindStringSubmatch(path)
		if found = step != nil; found {
			node, path = jsonChild(node, step[1]+step[2], step[3]), path[len(step[0]):]
		}
	}
	var text *string
	switch {
	case !found || !json.Valid(node):
	case json.Unmarshal(node, &text) != nil:
		return string(node), nil
	case text != nil:
		return *text, nil
	}
	return nil, nil //nolint:nilnil // This is SQL's NULL.
}

func jsonChild(node json.RawMessage, key, index string) json.RawMessage {
	var object map[string]json.RawMessage
	if index == "" && json.Unmarshal(node, &object) == nil {
		return object[key]
	}
	var array []json.RawMessage
	if i, err := strconv.Atoi(index); err == nil && json.Unmarshal(node, &array) == nil && i < len(array) {
		return array[i]
	}
	return nil
}
