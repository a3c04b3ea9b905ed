package i18n

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Setting is an argument that names something which a person sets. The command line, the API and files know it by its
// key, and pages by its label, so no sentence spells either. It is written as the command line shows it:
//
//	max_rejects        a key, or a path such as source.columns[2].as
//	date_format        the end of a path below source or source.format
//	--add-columns      a flag
//	mode=append        one of a key's values, which the command line shows as "append"
type Setting string

// Choice is a type whose values are the options of a setting, such as a job's mode. New treats such an argument as its Setting.
type Choice interface{ Setting() Setting }

// ChoiceOf returns the Setting for one value of a key, such as mode=append.
func ChoiceOf[T ~string](key Setting, value T) Setting { return key + "=" + Setting(value) }

// Settings returns a comma-separated list of settings, given their keys.
func Settings[Key ~string](keys []Key) Text {
	switch len(keys) {
	case 0:
		return Text{}
	case 1:
		return textOf(Setting(keys[0]))
	}
	return New("%s, %s", Setting(keys[0]), Settings(keys[1:]))
}

// IsChoice reports whether the setting is a value that a form offers under a label.
func (s Setting) IsChoice() bool { return choices[s] != "" }

// Key is what the command line calls the setting.
func (s Setting) Key() string {
	if key, value, found := strings.Cut(string(s), "="); found && fieldAt(key) != (Field{}) {
		return value
	}
	return string(s)
}

// Form is the form in the console on which a setting is edited.
type Form string

// The console's forms, in which a setting can have a labelled field.
const (
	JobForm    Form = "job"    // of a job or an upload
	SourceForm Form = "source" // of a job's source connection
	TargetForm Form = "target" // of a job's MaxCompute connection
	UploadForm Form = "upload" // for what only an upload has
	// OtherForm is a form that a job's page cannot link to, such as the import form or a step of the migration wizard.
	OtherForm Form = "other"
	// NoField is for a setting that pages show as an option or a button, not as an input.
	NoField Form = "none"
	// JobFile and CommandLine are for settings that cannot be set on any page.
	JobFile     Form = "file"
	CommandLine Form = "command"
)

// HasInputs reports whether the form's settings have inputs that a message can link to.
func (f Form) HasInputs() bool { return f != NoField && f != JobFile && f != CommandLine }

// Field is how pages show a setting.
type Field struct {
	Form Form
	// Path is the name of the form's input.
	Path  string
	Label Format
}

// FieldsOf lists the settings of a form, in no order.
func FieldsOf(form Form) []Field {
	return slices.DeleteFunc(slices.Collect(maps.Values(fields)), func(field Field) bool { return field.Form != form })
}

// filePlace matches the prefix of a path that names a definition in a job file, such as "jobs[orders]." in
// jobs[orders].source.table.
var filePlace = regexp.MustCompile(`^(connections|jobs|migrations)\[[^]]*]\.`)

// Field finds how pages show a setting. A path below a field, such as source.columns[2].as, belongs to that field.
func (s Setting) Field() (Field, bool) {
	if s.Key() != string(s) {
		label, ok := choices[s]
		return Field{Form: NoField, Label: label}, ok
	}
	for path := filePlace.ReplaceAllString(string(s), ""); path != ""; path = path[:max(0, strings.LastIndexAny(path, ".["))] {
		if field := fieldAt(path); field != (Field{}) {
			return field, true
		}
	}
	return Field{}, false
}

func fieldAt(key string) Field {
	for _, parent := range []string{"", "source.", "source.format."} {
		if field, ok := fields[parent+key]; ok {
			return field
		}
	}
	return Field{}
}

// Label returns a setting's label in forms. An entry of a map adds its name, as in "Parameters: region". A setting with no label,
// such as the unit yyyymmdd, is shown by its key.
func (s Setting) Label() Text {
	field, ok := s.Field()
	if !ok {
		return Raw(s.Key())
	}
	if entry, isEntry := strings.CutPrefix(string(s), field.Path+"."); isEntry {
		return New("%s: %s", New(field.Label), entry)
	}
	return New(field.Label)
}

// mention returns a setting's quoted label, for a sentence on a page. If no page can edit the setting, it adds the key or flag
// that can.
func (s Setting) mention(lang Lang) string {
	field, ok := s.Field()
	switch {
	case !ok:
		return s.Key()
	case field.Form == JobFile:
		return New("“%s” (%s in a job file)", s.Label(), s.Key()).In(lang)
	case field.Form == CommandLine:
		return New("“%s” (%s on the command line)", s.Label(), s.Key()).In(lang)
	}
	return "“" + s.Label().In(lang) + "”"
}
