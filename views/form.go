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
	// drawn maps a problem's path to the field that showed it.
	drawn map[string]Field
}

// NewForm makes a form. err may be nil.
func NewForm(values url.Values, err error) *Form {
	return &Form{Values: values, Fault: fault.From(err), drawn: map[string]Field{}}
}

// Get returns a field's value. The last counts, since a checkbox follows the hidden field that stands for "off".
func (f *Form) Get(path string) string {
	if values := f.Values[path]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Has reports whether value is among those of a field.
func (f *Form) Has(path, value string) bool { return slices.Contains(f.Values[path], value) }

// problems returns those at a field's path or below it.
func (f *Form) problems(field Field) []i18n.Text {
	if f.Fault == nil {
		return nil
	}
	var found []i18n.Text
	for _, problem := range f.Fault.Fields {
		if rest, ok := strings.CutPrefix(problem.Path, field.Path); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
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
	// Wide takes the whole row of a <div class="fields">.
	Wide bool
	// Mono is for SQL, patterns and the like.
	Mono bool
	// OptionsURL loads a Combobox's options when it is first entered.
	OptionsURL string
	Attrs      templ.Attributes
}

// redraws marks a field whose change draws its form again; see static/js/redraw.js.
var redraws = templ.Attributes{"data-redraw": true}

// standsAlone has htmx put an element's answer inside it, whatever the form around it does with its own answers.
var standsAlone = templ.Attributes{
	"hx-target": "this", "hx-swap": "innerHTML", "hx-select": "unset", "hx-select-oob": "unset", "hx-sync": "unset", "hx-indicator": "unset",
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

// including adds the values that the options lack, so that a form never changes a value by merely showing it.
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

// pickedFirst keeps the order of what is picked, which matters for a key.
func pickedFirst(options []Option, picked []string) []Option {
	rank := func(option Option) int {
		if i := slices.Index(picked, option.Value); i >= 0 {
			return i
		}
		return len(picked)
	}
	return slices.SortedStableFunc(slices.Values(including(options, picked...)), func(a, b Option) int { return rank(a) - rank(b) })
}

// choose starts a Select with an empty choice.
func choose(ctx context.Context, options []Option) []Option {
	return append([]Option{{Label: T(ctx, "Choose…")}}, options...)
}

// defaultFirst lets the first option stand for "not set", so that saving a form does not write every default down.
func defaultFirst(current string, options ...Option) []Option {
	if current != options[0].Value {
		options[0].Value = ""
	}
	return options
}
