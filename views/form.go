package views

import (
	"bytes"
	"context"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Form is what a form's fields show: their values and their problems, both by path, as in "source.table".
type Form struct {
	Values url.Values
	Fault  *fault.Error
	// drawn maps the path of each problem to the field that displayed the problem.
	drawn map[string]Field
}

// NewForm makes a form. err may be nil.
func NewForm(values url.Values, err error) *Form {
	return &Form{Values: values, Fault: fault.From(err), drawn: map[string]Field{}}
}

// Get returns a field's last value. A checkbox is posted after a hidden field that means "off", so the last value is the real
// one.
func (f *Form) Get(path string) string {
	if values := f.Values[path]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Has reports whether value is among those of a field.
func (f *Form) Has(path, value string) bool { return slices.Contains(f.Values[path], value) }

// problems returns the problems at a field's path or below it, and records that this field displays them.
func (f *Form) problems(field Field) []i18n.Text {
	if f.Fault == nil {
		return nil
	}
	var found []i18n.Text
	for _, problem := range f.Fault.Fields {
		rest, hasPrefix := strings.CutPrefix(problem.Path, field.Path)
		endsAtStep := rest == "" || rest[0] == '.' || rest[0] == '['
		if hasPrefix && endsAtStep {
			found = append(found, problem.Message)
			f.drawn[problem.Path] = field
		}
	}
	return found
}

// Fields draws its children below a summary of the form's problems. The children are drawn first, so that the summary
// can link to each field by its label, and still show a problem that no field claimed.
func Fields(f *Form) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		ctx = context.WithValue(templ.ClearChildren(ctx), subjectKey{}, subject{inForm: true})
		var fields, form bytes.Buffer
		if err := children.Render(ctx, &fields); err != nil {
			return err
		}
		if err := problemSummary(f).Render(ctx, &form); err != nil {
			return err
		}
		_, err := w.Write(withoutDeadLinks(append(form.Bytes(), fields.Bytes()...)))
		return err
	})
}

// Field describes one input.
type Field struct {
	Path, Label, Hint, Placeholder string
	// Type is that of an <input>, and defaults to text.
	Type     string
	Optional bool
	// Wide makes the field take a whole row of its <div class="fields">.
	Wide bool
	// Mono sets a monospace font, for SQL and patterns.
	Mono bool
	// OptionsURL is the address from which a Combobox loads its options when it first gets focus.
	OptionsURL string
	Attrs      templ.Attributes
}

// redraws marks a field that makes the server render the form again when the field changes; see static/js/redraw.js.
var redraws = templ.Attributes{"data-redraw": true}

// swapsItself makes htmx put an element's response inside that element, ignoring the htmx attributes of the form around it.
var swapsItself = templ.Attributes{
	"hx-target": "this", "hx-swap": "innerHTML", "hx-select": "unset",
	"hx-select-oob": "unset", "hx-sync": "unset", "hx-indicator": "unset",
}

// Option is one choice of a Select, Combobox, Radios or Checkboxes.
type Option struct {
	Value, Label, Hint string
}

// Options offers values that are their own labels.
func Options(values ...string) []Option {
	options := make([]Option, len(values))
	for i, value := range values {
		options[i] = Option{Value: value, Label: value}
	}
	return options
}

// including adds any of values that options lacks, so that showing and saving a form never changes a value that is not among the
// usual choices.
func including(options []Option, values ...string) []Option {
	for _, value := range values {
		if value != "" && !slices.ContainsFunc(options, func(o Option) bool { return o.Value == value }) {
			options = append(slices.Clip(options), Option{Value: value, Label: value})
		}
	}
	return options
}

var idMarks = strings.NewReplacer(".", "-", "[", "-", "]", "")

func (field Field) id() string { return "field-" + idMarks.Replace(field.Path) }

func (f *Form) attributes(field Field) templ.Attributes {
	attributes := templ.Attributes{"id": field.id(), "name": field.Path, "aria-describedby": field.id() + "-notes"}
	if len(f.problems(field)) > 0 {
		attributes["aria-invalid"] = "true"
	}
	if field.Placeholder != "" {
		attributes["placeholder"] = field.Placeholder
	}
	for name, value := range field.Attrs {
		attributes[name] = value
	}
	return attributes
}

// pickedFirst moves the picked options to the front, in the order in which they were picked. That order matters for the columns
// of a key.
func pickedFirst(options []Option, picked []string) []Option {
	rank := func(option Option) int {
		if i := slices.Index(picked, option.Value); i >= 0 {
			return i
		}
		return len(picked)
	}
	return slices.SortedStableFunc(slices.Values(including(options, picked...)), func(a, b Option) int { return rank(a) - rank(b) })
}

// choose puts an empty "Choose…" option before the options of a Select.
func choose(ctx context.Context, options []Option) []Option {
	return append([]Option{{Label: T(ctx, "Choose…")}}, options...)
}

// defaultFirst gives the first option the empty value, meaning "not set", so that saving a form does not write the default into
// the job. It keeps the value if the job sets it explicitly.
func defaultFirst(current string, options ...Option) []Option {
	if current != options[0].Value {
		options[0].Value = ""
	}
	return options
}
