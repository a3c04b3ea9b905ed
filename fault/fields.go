package fault

import "github.com/maxsync/maxsync/i18n"

// Field is a problem with one input. Path is as in a job file, such as "source.columns[2].as".
type Field struct {
	Path    string    `json:"path"`
	Message i18n.Text `json:"message"`
}

// Text returns the message with the name of its setting in front. If the path is not a setting, such as a request's parameter, it
// would mean nothing on a page and is left out.
func (f Field) Text() i18n.Text {
	setting := i18n.Setting(f.Path)
	if _, known := setting.Field(); !known {
		return f.Message
	}
	return i18n.New("%s: %s", setting, f.Message)
}

// Fields collects the problems that validation finds, so that a form can show all of them together.
type Fields []Field

// maxFields limits the problems that are collected. It is more than anyone would correct at a time, and keeps the response small.
const maxFields = 500

// Full reports whether further problems would be dropped.
func (f Fields) Full() bool { return len(f) >= maxFields }

// Add records a problem.
func (f *Fields) Add(path string, format i18n.Format, args ...any) {
	f.add(Field{Path: path, Message: i18n.New(format, args...)})
}

func (f *Fields) add(field Field) {
	if !f.Full() {
		*f = append(*f, field)
	}
}

// Include records err, if it is not nil, as a problem at path. If err has Fields of its own, their paths are prefixed with path.
func (f *Fields) Include(path string, err error) {
	found := From(err)
	if found == nil {
		return
	}
	if len(found.Fields) == 0 {
		message := found.Message
		if !found.Fix.IsZero() {
			message = i18n.New("%s %s", message, found.Fix)
		}
		f.add(Field{Path: path, Message: message})
	}
	for _, field := range found.Fields {
		if path != "" {
			field.Path = path + "." + field.Path
		}
		f.add(field)
	}
}

// Err returns an Invalid fault that holds the problems, or nil if there are none.
func (f Fields) Err() error {
	if len(f) == 0 {
		return nil
	}
	return &Error{Kind: Invalid, Message: f[0].Message, Fields: f}
}

// At returns an Invalid fault for a single input.
func At(path string, format i18n.Format, args ...any) error {
	var fields Fields
	fields.Add(path, format, args...)
	return fields.Err()
}
