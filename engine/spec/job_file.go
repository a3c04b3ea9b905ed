package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/fault"
)

// MaxFileBytes is the size limit of a job file.
const MaxFileBytes = 16 << 20

// File is a job file. Every field is a list, so that several documents add up to one file.
type File struct {
	Connections []Connection `json:"connections,omitempty" yaml:"connections,omitempty"`
	Jobs        []Job        `json:"jobs,omitempty" yaml:"jobs,omitempty"`
	Migrations  []Migration  `json:"migrations,omitempty" yaml:"migrations,omitempty"`
}

// ReadFile parses a job file in YAML or JSON. The error reports every unknown key and wrongly typed value, with its path and line.
func ReadFile(r io.Reader) (File, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	if err != nil {
		return File{}, fault.New(fault.Invalid, "The file could not be read.").WithCause(err)
	}
	if len(data) > MaxFileBytes {
		return File{}, fault.New(fault.TooMany, "A job file can be at most %d MiB. Split it into several.", MaxFileBytes>>20)
	}
	if countMarks(data) > maxFileMarks {
		return File{}, errTooManyValues()
	}
	var file File
	shape := newShapeCheck()
	decoder := yaml.NewDecoder(bytes.NewReader(requote(data)))
	for {
		var document yaml.Node
		if err = decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = file.add(document.Content[0], shape)
		}
		if err != nil {
			return File{}, syntaxError(err)
		}
	}
	if len(shape.problems) == 0 && reflect.ValueOf(file).IsZero() {
		return File{}, fault.New(fault.Invalid, "The file defines nothing. List connections and jobs in it.")
	}
	return file, shape.problems.Err()
}

// countMarks returns an upper bound on the number of values in YAML or JSON, so that a huge file is rejected before the parser
// allocates a node for each value. It counts the punctuation that can start a value, even inside strings. A colon or a question
// mark counts twice, because it can start both a key and a value.
func countMarks(data []byte) (count int) {
	for i, c := range data {
		isEntry := c == '-' && (i+1 == len(data) || data[i+1] <= ' ' || data[i+1] >= utf8.RuneSelf)
		switch {
		case c == ':' || c == '?':
			count += 2
		case c == ',' || c == '[' || c == '{' || isEntry:
			count++
		}
	}
	return count
}

func errTooManyValues() *fault.Error {
	return fault.New(fault.TooMany, "The file has too many keys and values. Split it into several.")
}

func (f *File) add(document *yaml.Node, shape *shapeCheck) error {
	if shape.check(document, reflect.TypeFor[File](), ""); len(shape.problems) > 0 {
		return nil
	}
	var more File
	if err := document.Decode(&more); err != nil {
		return err
	}
	for field, list := range reflect.ValueOf(f).Elem().Fields() {
		list.Set(reflect.AppendSlice(list, reflect.ValueOf(more).FieldByIndex(field.Index)))
	}
	return nil
}

// syntaxError wraps a YAML parser error. It hides the name of an unknown alias, because that "alias" may be an unquoted password
// that starts with *.
func syntaxError(err error) error {
	problem := fault.New(fault.Invalid, "The file is not valid YAML or JSON.")
	if strings.Contains(err.Error(), "unknown anchor") {
		return problem.WithFix("Put quotes around each value that begins with *.")
	}
	return problem.WithCause(err)
}

// requote rewrites the strings of a JSON file with YAML's escapes, because the YAML parser rejects some of JSON's, such as the
// surrogate pair of an emoji. Line numbers do not change. Anything but one valid JSON value is returned as it is.
func requote(data []byte) []byte {
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	if !jsontext.Value(text).IsValid(lenient...) || !utf8.Valid(text) {
		return data
	}
	var out []byte
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient...)
	for {
		start := decoder.InputOffset()
		token, err := decoder.ReadToken()
		if err != nil {
			return append(out, text[start:]...)
		}
		// raw is the token, with the white space and the comma or colon before it.
		raw := text[start:decoder.InputOffset()]
		if token.Kind() == '"' {
			out = strconv.AppendQuote(append(out, raw[:bytes.IndexByte(raw, '"')]...), token.String())
		} else {
			out = append(out, raw...)
		}
	}
}

// YAML encodes a job, connection, migration or whole File in the style of a job file.
func YAML(definition any) (string, error) {
	// In block style, the YAML encoder writes text that starts with white space in a form that cannot be read back. So encode in
	// flow style, which quotes such text, and let layOut choose the final style of each value.
	var wrapped yaml.Node
	if err := wrapped.Encode(struct {
		Definition any `yaml:",flow"`
	}{definition}); err != nil {
		return "", err
	}
	root := wrapped.Content[1]
	layOut(root)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return out.String(), err
}

var plainLines = regexp.MustCompile(`^[!-~][\t\PC]*(\n[\t\PC]*)+$`)

// layOut sets the YAML style of each node: a list of scalars stays on one line, and mappings and multi-line text become blocks.
func layOut(node *yaml.Node) {
	for _, child := range node.Content {
		layOut(child)
		if node.Kind == yaml.MappingNode || child.Kind != yaml.ScalarNode {
			node.Style = 0
		}
	}
	if plainLines.MatchString(node.Value) {
		node.Style = yaml.LiteralStyle
	}
}

// Place returns the path of a list item for validation errors: "jobs[orders]", or "jobs[0]" if the item has no valid name.
func Place(list string, index int, name string) string {
	if !isName(name) {
		return fmt.Sprintf("%s[%d]", list, index)
	}
	return fmt.Sprintf("%s[%s]", list, name)
}

// Validate checks every connection, job and migration, and that no name is used twice. The error lists each problem with its path.
func (f File) Validate() error {
	var problems fault.Fields
	seen := map[string]bool{}
	check := func(place, name string, err error) {
		problems.Include(place, err)
		if seen[strings.ToLower(place)] {
			problems.Add(place+".name", "%s is listed twice.", name)
		}
		seen[strings.ToLower(place)] = true
	}
	for i, connection := range f.Connections {
		check(Place("connections", i, connection.Name), connection.Name, connection.Validate())
	}
	for i, job := range f.Jobs {
		if problems.Full() {
			break
		}
		check(Place("jobs", i, job.Name), job.Name, job.Validate())
	}
	for i, migration := range f.Migrations {
		check(Place("migrations", i, migration.Name), migration.Name, migration.Validate())
	}
	return problems.Err()
}
