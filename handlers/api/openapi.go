package api

import (
	"encoding"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

type object = map[string]any

func init() {
	handle("GET /openapi.json", "describeAPI", "This description", func(call, none) (object, error) { return description(), nil })
}

var pathParameter = regexp.MustCompile(`:(\w+)`)

// description is made from the routes and their Go types, so it cannot differ from what is served.
var description = sync.OnceValue(func() object {
	schemas, paths := schemaSet{}, map[string]object{}
	for _, route := range routes {
		template := Prefix + pathParameter.ReplaceAllString(route.path, "{$1}")
		if paths[template] == nil {
			paths[template] = object{}
		}
		paths[template][strings.ToLower(route.method)] = schemas.operation(route)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "MaxSync", "version": "1"},
		"paths":    paths,
		"security": []object{{"token": []string{}}},
		"components": object{
			"schemas":         schemas,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}
})

// schemaSet holds the schemas of named structs.
type schemaSet object

func (s schemaSet) operation(r route) object {
	content := object{"text/plain": object{"schema": object{"type": "string"}}}
	if r.output != reflect.TypeFor[download]() {
		content = s.content(r.output)
	}
	operation := object{
		"operationId": r.id,
		"summary":     r.summary,
		"parameters":  s.parameters(r),
		"responses": object{
			"200":     object{"description": http.StatusText(http.StatusOK), "content": content},
			"default": object{"description": "What went wrong", "content": s.content(reflect.TypeFor[Failure]())},
		},
	}
	if r.input == reflect.TypeFor[rawEvents]() {
		operation["requestBody"] = object{"content": object{"application/x-ndjson": object{}, "application/json": object{}, "text/plain": object{}}}
	} else if r.takesBody() && !r.takesJSON() {
		operation["requestBody"] = object{"content": object{"application/octet-stream": object{}}}
	} else if r.takesBody() && r.input != reflect.TypeFor[none]() {
		body := s.content(r.input)
		if r.input == reflect.TypeFor[spec.File]() {
			body["application/yaml"] = body["application/json"]
		}
		operation["requestBody"] = object{"content": body}
	}
	return operation
}

func (s schemaSet) content(t reflect.Type) object {
	return object{"application/json": object{"schema": s.of(t)}}
}

func (s schemaSet) parameters(r route) []object {
	var parameters []object
	for _, match := range pathParameter.FindAllStringSubmatch(r.path, -1) {
		schema := object{"type": "string"}
		if match[1] == "id" {
			schema = object{"type": "integer"}
		}
		parameters = append(parameters, object{"name": match[1], "in": "path", "required": true, "schema": schema})
	}
	if r.id == "apply" {
		// The body is the file itself, so it has no place for consents.
		parameters = append(parameters, object{"name": "agreed", "in": "query", "schema": s.of(reflect.TypeFor[[]string]())})
	}
	if r.path == IntakePath {
		parameters = append(parameters, object{"name": idempotencyKey, "in": "header", "schema": object{"type": "string"}})
	}
	if r.takesJSON() {
		return parameters
	}
	for _, field := range reflect.VisibleFields(r.input) {
		if name := field.Tag.Get("form"); name != "" && name != "-" {
			parameters = append(parameters, object{"name": name, "in": "query", "schema": s.of(field.Type)})
		}
	}
	return parameters
}

func (s schemaSet) of(t reflect.Type) object {
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.Pointer:
		return object{"anyOf": []object{s.of(t.Elem()), {"type": "null"}}}
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[time.Duration]():
		return object{"type": "integer", "description": "Nanoseconds"}
	case t == reflect.TypeFor[i18n.Text](), t.Kind() == reflect.String, t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{"type": "string"}
	case zero.CanInt(), zero.CanUint():
		return object{"type": "integer"}
	case zero.CanFloat():
		return object{"type": "number"}
	case t.Kind() == reflect.Bool:
		return object{"type": "boolean"}
	case t.Kind() == reflect.Slice:
		return object{"type": "array", "items": s.of(t.Elem())}
	case t.Kind() == reflect.Map:
		return object{"type": "object", "additionalProperties": s.of(t.Elem())}
	case t.Kind() == reflect.Struct:
		return s.reference(t)
	}
	return object{}
}

// importPath matches what a generic type's name holds of its argument's package, as in Page[example.com/app.Job].
var importPath = regexp.MustCompile(`\[.*/|\[`)

func (s schemaSet) reference(t reflect.Type) object {
	name := path.Base(t.PkgPath()) + "." + strings.TrimSuffix(importPath.ReplaceAllString(t.Name(), "-"), "]")
	if s[name] == nil {
		properties := object{}
		s[name] = object{"type": "object", "properties": properties}
		s.addFields(properties, t)
	}
	return object{"$ref": "#/components/schemas/" + name}
}

func (s schemaSet) addFields(properties object, t reflect.Type) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" || !field.IsExported():
		case name != "":
			properties[name] = s.of(field.Type)
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			s.addFields(properties, field.Type)
		default:
			properties[field.Name] = s.of(field.Type)
		}
	}
}
