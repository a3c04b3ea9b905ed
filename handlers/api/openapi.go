package api

import (
	"net/http"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/maxsync/maxsync/engine/spec"
)

type object = map[string]any

func init() {
	handle("GET /openapi.json", "describeAPI", "This description", func(call, none) (object, error) { return description(), nil })
}

var pathParameter = regexp.MustCompile(`:(\w+)`)

// description returns the OpenAPI document. It is generated from the routes and their Go types, so it always matches the API.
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
		types := object{"application/x-ndjson": object{}, "application/json": object{}, "text/plain": object{}}
		operation["requestBody"] = object{"content": types}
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
		// The request body is the job file itself, so confirmations of data loss go in the query string.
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
