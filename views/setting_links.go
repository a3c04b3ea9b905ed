package views

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// subject is the job, run or connection that the messages in a part of a page are about. It decides which form a setting in a
// message links to.
type subject struct {
	// forms has the address of each form that the reader may open.
	forms map[i18n.Form]string
	// inForm is true while a form's own fields are rendered. A setting then links to its field on the same page.
	inForm bool
	// postedBy is the id of a form that posts unsaved values back to the job form. If it is set, a setting is a submit button,
	// because a link would lose those values.
	postedBy   string
	sourceType spec.ConnectionType
}

type subjectKey struct{}

func subjectOf(ctx context.Context) subject {
	found, _ := ctx.Value(subjectKey{}).(subject)
	return found
}

// about renders its children with the subject that the function of returns.
func about(of func(context.Context) subject) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		return children.Render(context.WithValue(templ.ClearChildren(ctx), subjectKey{}, of(ctx)), w)
	})
}

// aboutJob makes the settings in its children's messages link to the forms of a job and of its connections.
func aboutJob(job models.Job) templ.Component { return aboutRun(&models.Run{Job: &job}) }

// aboutRun is aboutJob for a run's job. For an upload, settings link to the file's page if the file is still waiting. With a nil
// run, settings have no links.
func aboutRun(run *models.Run) templ.Component {
	return about(func(ctx context.Context) subject {
		if run == nil || !canEdit(ctx) {
			return subject{}
		}
		job, forms := run.Job, map[i18n.Form]string{}
		if !job.LoadsUploads() {
			forms[i18n.JobForm] = JobURL(job.Name, "edit")
		} else if run.ReadsUpload(*job) && !run.LacksFile && run.Status != models.Succeeded {
			forms[i18n.JobForm] = WithQuery("/uploads", "run", strconv.FormatInt(run.ID, 10))
			forms[i18n.UploadForm] = forms[i18n.JobForm]
		}
		if isAdmin(ctx) {
			forms[i18n.SourceForm] = ConnectionURL(connectionsOf(*job)[0], "edit")
			forms[i18n.TargetForm] = ConnectionURL(job.Spec.Target.Connection, "edit")
		}
		return subject{forms: forms, sourceType: orZero(job.Source).Type}
	})
}

// aboutDraft makes the settings on the review page of an unsaved job lead back to the job's form. The page must have a form with
// the id formID.
func aboutDraft(f JobForm, formID string) templ.Component {
	return about(func(context.Context) subject {
		return subject{forms: map[i18n.Form]string{i18n.JobForm: f.to("draw")}, postedBy: formID, sourceType: f.SourceType}
	})
}

// aboutConnectionNamed makes the settings in its children's messages link to a connection's form.
func aboutConnectionNamed(connection string) templ.Component {
	return about(func(ctx context.Context) subject {
		if !isAdmin(ctx) {
			return subject{}
		}
		form := ConnectionURL(connection, "edit")
		return subject{forms: map[i18n.Form]string{i18n.SourceForm: form, i18n.TargetForm: form}}
	})
}

// aboutThisPage makes settings link to fields on the same page. It is for messages that are rendered outside those forms' Fields.
func aboutThisPage(forms ...i18n.Form) templ.Component {
	here := subject{forms: map[i18n.Form]string{}}
	for _, form := range forms {
		here.forms[form] = ""
	}
	return about(func(context.Context) subject { return here })
}

// Message shows a sentence in which each setting links to its form field, if the page has a subject that says where the form is.
func Message(text i18n.Text) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		var html strings.Builder
		for _, part := range text.LabelledParts(i18n.LangOf(ctx)) {
			html.WriteString(subjectOf(ctx).markup(ctx, part))
		}
		_, err := io.WriteString(w, html.String())
		return err
	})
}

func (s subject) markup(ctx context.Context, part i18n.Part) string {
	field, known := part.Setting.Field()
	if field.Path == "source.table" {
		part.Words = strings.Replace(part.Words, T(ctx, field.Label), tableLabel(ctx, s.sourceType), 1)
	}
	words, id := templ.EscapeString(part.Words), Field{Path: field.Path}.id()
	form, hasForm := s.forms[field.Form]
	formUnknown := !hasForm && !s.inForm
	switch {
	case !known || !field.Form.HasInputs() || formUnknown:
		return words
	case s.postedBy != "":
		return fmt.Sprintf(`<button class="setting" form="%s" formaction="%s#%s">%s</button>`, s.postedBy, templ.EscapeString(form), id, words)
	}
	return fmt.Sprintf(`<a class="setting" href="%s#%s">%s</a>`, templ.EscapeString(form), id, words)
}

var linkInForm = regexp.MustCompile(`<a class="setting" href="#([^"]+)">([^<]*)</a>`)

// withoutDeadLinks replaces each link to a field that the rendered form does not have with the link's plain text.
func withoutDeadLinks(form []byte) []byte {
	if !bytes.Contains(form, []byte(`class="setting"`)) {
		return form
	}
	return linkInForm.ReplaceAllFunc(form, func(link []byte) []byte {
		parts := linkInForm.FindSubmatch(link)
		if id, words := parts[1], parts[2]; !bytes.Contains(form, fmt.Appendf(nil, ` id="%s"`, id)) {
			return words
		}
		return link
	})
}

// tableLabel returns the job form's label for source.table, which depends on the type of the source.
func tableLabel(ctx context.Context, source spec.ConnectionType) string {
	switch {
	case source.Driver().Documents:
		return T(ctx, "Collection")
	case source.Driver().Events:
		return T(ctx, "Tag")
	case source.HoldsFiles():
		return T(ctx, "Files")
	}
	return T(ctx, "Table or view")
}

// optionOf returns the option for one value of a setting, with the same label that messages use for that value.
func optionOf(ctx context.Context, choice i18n.Setting) Option {
	return Option{Value: choice.Key(), Label: Say(ctx, choice.Label())}
}

func explained(ctx context.Context, choice i18n.Choice, hint i18n.Format) Option {
	option := optionOf(ctx, choice.Setting())
	option.Hint = T(ctx, hint)
	return option
}

func optionsOf[T i18n.Choice](ctx context.Context, choices ...T) []Option {
	options := make([]Option, len(choices))
	for i, choice := range choices {
		options[i] = optionOf(ctx, choice.Setting())
	}
	return options
}
