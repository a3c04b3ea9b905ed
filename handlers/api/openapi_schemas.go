package api

import (
	"bytes"
	"encoding"
	"encoding/json"
	"path"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/maxsync/maxsync/i18n"
)

// schemaSet is the components.schemas of the OpenAPI document: the JSON Schema of each named Go type, such as "spec.Job".
type schemaSet map[string]json.RawMessage

var reflector = jsonschema.Reflector{
	Anonymous: true,
	// No property is marked as required or forbidden, because the same types describe both requests and responses.
	RequiredFromJSONSchemaTags: true,
	AllowAdditionalProperties:  true,
	Namer:                      schemaName,
	Mapper:                     customSchema,
	AdditionalFields:           nullableFields,
	LookupComment:              describeField,
}

// of returns the JSON Schema of a Go type, and adds the named types that it refers to to the set.
func (s schemaSet) of(t reflect.Type) json.RawMessage {
	schema := reflector.ReflectFromType(t)
	for name, definition := range schema.Definitions {
		if s[name] == nil {
			s[name] = encodeSchema(definition)
		}
	}
	schema.Version, schema.Definitions = "", nil
	return encodeSchema(schema)
}

// encodeSchema writes a schema as JSON, with its references pointing to where OpenAPI keeps named schemas.
func encodeSchema(schema *jsonschema.Schema) json.RawMessage {
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err) // the schemas come from Go types alone, so the test of openapi.json would find this
	}
	return bytes.ReplaceAll(encoded, []byte(`"#/$defs/`), []byte(`"#/components/schemas/`))
}

// typeArgumentStart matches the bracket and any import path in a generic type's name, such as Page[example.com/app.Job].
var typeArgumentStart = regexp.MustCompile(`\[.*/|\[`)

// schemaName names a type's schema after its package and the type, such as spec.Job or app.Page-api.Job.
func schemaName(t reflect.Type) string {
	if t.PkgPath() == "" {
		return ""
	}
	return path.Base(t.PkgPath()) + "." + strings.TrimSuffix(typeArgumentStart.ReplaceAllString(t.Name(), "-"), "]")
}

// customSchema describes the types whose JSON the library cannot infer from their Go definition. For other types it returns nil.
func customSchema(t reflect.Type) *jsonschema.Schema {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return nil // the library adds the format date-time
	case t == reflect.TypeFor[i18n.Text](), t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return &jsonschema.Schema{Type: "string"}
	case t == reflect.TypeFor[[]*string](): // a table row, in which null is NULL
		return &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{OneOf: []*jsonschema.Schema{{Type: "string"}, {Type: "null"}}}}
	}
	return nil
}

// nullableFields returns a struct's pointer fields with the tag that makes the library allow null for them.
func nullableFields(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		if field.Type.Kind() == reflect.Pointer && !field.Anonymous {
			field.Tag += ` jsonschema:"nullable"`
			fields = append(fields, field)
		}
	}
	return fields
}

// describeField gives the unit of each time.Duration field, which JSON has as a plain integer.
func describeField(t reflect.Type, name string) string {
	if name == "" {
		return ""
	}
	if field, _ := t.FieldByName(name); field.Type == reflect.TypeFor[time.Duration]() {
		return "Nanoseconds"
	}
	return ""
}
