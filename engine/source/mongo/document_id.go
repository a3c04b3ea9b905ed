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
	// idWrapper begins the text of a non-string id in a column of string ids, as in {"_id":7}.
	idWrapper = `{"_id":`
)

var (
	hexID  = regexp.MustCompile(`^[0-9a-f]{24}$`)
	uuidID = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// idOf returns a document's _id. It is several times as fast as the driver's Lookup.
func idOf(document []byte) bsoncore.Value {
	for key, v := range elements(document) {
		if string(key) == idField {
			return v
		}
	}
	return bsoncore.Value{}
}

// appendID writes an _id as text, so that different ids, such as 7 and "7", never give the same text.
//
// In a column of string ids, strings are bare and any other id is wrapped: {"_id":7}. In other columns, ObjectIds and UUIDs are
// bare, other types are JSON, and a string is quoted if it would otherwise look like one of those.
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

// valuesWritten returns the BSON values that could have been loaded as a key's text, such as 7 and "7" for 7. It may return too
// many, so hasKey checks the documents that they match.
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

// unwrapID parses {"_id":VALUE}. It returns false for a value that $in would treat as an operator or a regular expression.
func unwrapID(wrapped string) (bson.RawValue, bool) {
	var parsed bson.Raw
	text := []byte(wrapped)
	if !strings.HasPrefix(wrapped, idWrapper) || !json.Valid(text) || bson.UnmarshalExtJSON(text, false, &parsed) != nil {
		return bson.RawValue{}, false
	}
	v := parsed.Lookup(idField)
	isOperator := v.Type == bson.TypeEmbeddedDocument && hasOperator(v.Value)
	return v, v.Type != bson.TypeRegex && v.Type != bson.TypeUndefined && !isOperator
}
