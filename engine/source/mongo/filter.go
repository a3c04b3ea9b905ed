package mongo

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

const (
	filterField = "source.where"
	quoted      = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
)

var (
	// shellToken finds strings, calls such as ISODate("..."), and keys that lack quotes.
	shellToken = regexp.MustCompile(quoted + `|(?:new\s+)?(\w+)\(\s*(` + quoted + `|[-\d.]+)\s*\)|([\pL_$][\pL\pN_$.]*)\s*:`)
	shellCalls = map[string]string{
		"ISODate": "$date", "Date": "$date", "ObjectId": "$oid", "NumberLong": "$numberLong", "NumberInt": "$numberInt",
		"NumberDecimal": "$numberDecimal", "UUID": "$uuid",
	}
	// timeValue matches a time such as {"$date": "2024-03-10"}. It cannot match inside a string, where quotes are escaped.
	timeValue   = regexp.MustCompile(`\{\s*"\$(date|unixSeconds|unixMillis|objectIdAt)"\s*:\s*"([^"\\]*)"\s*\}`)
	wallLayouts = []string{time.DateTime, "2006-01-02T15:04:05", time.DateOnly, "20060102150405", "20060102"}
)

// parseFilter parses a filter written in extended JSON or in the mongo shell's syntax. It returns nil for an empty filter.
func parseFilter(text string, zone *time.Location) (bson.Raw, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	var failure error
	text = timeValue.ReplaceAllStringFunc(fromShell(text), func(match string) string {
		parts := timeValue.FindStringSubmatch(match)
		at, ok := parseTime(parts[2], zone)
		if !ok {
			failure = fault.New(fault.Invalid, "%s is not a time. Write it as 20240310, 2024-03-10 or 2024-03-10 08:00:00, or with its zone as 2024-03-10T08:00:00+08:00.", parts[2])
		}
		return writeTime(parts[1], at)
	})
	if failure != nil {
		return nil, failure
	}
	var filter bson.Raw
	// Check with encoding/json first, because the driver silently ignores any text after the first document.
	err := json.Unmarshal([]byte(text), new(map[string]json.RawMessage))
	if err == nil {
		err = bson.UnmarshalExtJSON([]byte(text), false, &filter)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "Write the filter as one JSON document, such as %s. %s", `{"status": {"$ne": 9}}`, err)
	}
	if len(filter) <= len("\x05\x00\x00\x00\x00") {
		return nil, nil
	}
	return filter, nil
}

func fromShell(text string) string {
	return shellToken.ReplaceAllStringFunc(text, func(match string) string {
		parts := shellToken.FindStringSubmatch(match)
		call, argument, key := shellCalls[parts[1]], parts[2], parts[3]
		switch {
		case key != "":
			return `"` + key + `":`
		case call == "$date" && !strings.ContainsAny(argument, `"'`):
			return `{"$date":{"$numberLong":"` + argument + `"}}`
		case call != "":
			return `{"` + call + `":"` + strings.Trim(argument, `"'`) + `"}`
		case match[0] == '\'':
			return `"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(match[1:len(match)-1]) + `"`
		}
		return match
	})
}

// parseTime parses a time in a filter. A time with no zone is read in the given zone.
func parseTime(text string, zone *time.Location) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	clock := value.Clock{Zone: zone}
	for _, layout := range wallLayouts {
		if wall, err := time.Parse(layout, text); err == nil {
			unix, _ := clock.Instant(wall.Unix())
			return time.Unix(unix, int64(wall.Nanosecond())), true
		}
	}
	return time.Time{}, false
}

func writeTime(form string, at time.Time) string {
	switch form {
	case "unixSeconds":
		return fmt.Sprint(at.Unix())
	case "unixMillis":
		return fmt.Sprint(at.UnixMilli())
	case "objectIdAt":
		return fmt.Sprintf(`{"$oid":"%s"}`, firstIDAt(at).Hex())
	}
	return fmt.Sprintf(`{"$date":{"$numberLong":"%d"}}`, at.UnixMilli())
}
