package mongo

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
)

const (
	idField = "_id"
	idIndex = "_id_"
	// idTimeColumn is the time inside an ObjectId, named as if the id were a document.
	idTimeColumn = "_id.time"
	// idWrapper starts an id of another type among ids that are strings.
	idWrapper = `{"_id":`
)

var (
	hexID  = regexp.MustCompile(`^[0-9a-f]{24}$`)
	uuidID = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// idOf is several times as fast as the driver's Lookup.
func idOf(document []byte) bsoncore.Value {
	for key, v := range elements(document) {
		if string(key) == idField {
			return v
		}
	}
	return bsoncore.Value{}
}

// appendID writes an id so that no two give the same text, though 7 and "7" are different ids.
//
// Where the column was typed for strings, they are bare and any other id is wrapped: {"_id":7}. Elsewhere ObjectIds and
// UUIDs are bare, other types are JSON, and a string is in quotes if it would otherwise read as one of those.
func (c *cell) appendID(dst []byte, v bsoncore.Value) []byte {
	isString, amongStrings := v.Type == bsoncore.TypeString, c.Type == typeString
	switch {
	case amongStrings && isString && !bytes.HasPrefix(stringOf(v), []byte(idWrapper)):
	case amongStrings:
		return append(c.appendFiltered(append(dst, idWrapper...), v, appendJSON), '}')
	case isString && !json.Valid(stringOf(v)) && !hexID.Match(stringOf(v)) && !uuidID.Match(stringOf(v)):
	case v.Type != bsoncore.TypeObjectID && v.Type != bsoncore.TypeDouble && !isUUID(v):
		return c.appendFiltered(dst, v, appendJSON)
	}
	return c.appendFiltered(dst, v, appendText)
}

// valuesWritten returns the values that a column may have written as a key's text. Some may write another, so the
// documents that they find are checked.
func valuesWritten(column plan.SourceColumn, text string) bson.A {
	values := bson.A{text}
	if id, err := bson.ObjectIDFromHex(text); err == nil {
		values = append(values, id)
	}
	if uuidID.MatchString(text) {
		data, _ := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
		values = append(values, bson.Binary{Subtype: bson.TypeBinaryUUID, Data: data})
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		values = append(values, at)
	}
	if _, err := strconv.ParseInt(text, 10, 64); err != nil {
		if number, err := bson.ParseDecimal128(text); err == nil {
			values = append(values, number)
		}
	}
	if column.Kind == plan.Binary {
		for _, subtype := range []byte{0, 1, 2, 3, 4, 5, bson.TypeBinaryUserDefined} {
			values = append(values, bson.Binary{Subtype: subtype, Data: []byte(text)})
		}
	}
	for _, wrapped := range []string{text, idWrapper + text + "}"} {
		if v, ok := unwrapID(wrapped); ok {
			values = append(values, v)
		}
	}
	return values
}

// unwrapID leaves out what $in would take for an operator or a pattern.
func unwrapID(wrapped string) (bson.RawValue, bool) {
	var parsed bson.Raw
	if !strings.HasPrefix(wrapped, idWrapper) || !json.Valid([]byte(wrapped)) || bson.UnmarshalExtJSON([]byte(wrapped), false, &parsed) != nil {
		return bson.RawValue{}, false
	}
	v := parsed.Lookup(idField)
	return v, v.Type != bson.TypeRegex && v.Type != bson.TypeUndefined && (v.Type != bson.TypeEmbeddedDocument || !hasOperator(v.Value))
}
