package handlers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

func (r request) uploadsPage() error { return r.drawUploads(nil) }

func (r request) drawUploads(problem error) error {
	waiting, err := r.app.Uploads().List(r.ctx())
	if err != nil {
		return err
	}
	// A run's page links here with ?run=ID. Redirect to that run's file if the file is still waiting.
	for _, upload := range waiting {
		if upload.RunID != nil && fmt.Sprint(*upload.RunID) == r.Query("run") {
			return r.goTo(views.UploadURL(upload.ID))
		}
	}
	setup, err := r.setup()
	if err != nil {
		return err
	}
	return r.renderAfter(problem, views.UploadsPage(r.formOf(nil, problem), waiting, setup.HasTarget))
}

// receiveUpload reads the form as it arrives, so that the file is never held in memory or written twice.
func (r request) receiveUpload() error {
	parts, err := r.Request.MultipartReader()
	if err != nil {
		return r.drawUploads(fault.At("file", "This is required."))
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return r.drawUploads(fault.At("file", "This is required."))
	}
	upload, err := r.app.Uploads().Receive(r.ctx(), part.FileName(), part)
	if err != nil {
		return r.drawUploads(err)
	}
	return r.goTo(views.UploadURL(upload.ID))
}

func (r request) deleteUpload() error {
	if err := r.app.Uploads().Delete(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.done("/uploads", "The file has been deleted.")
}

// uploadForm shows an uploaded file with its preview. With the parameter do=load or do=scan, it starts the file's run instead.
func (r request) uploadForm() error {
	upload, err := r.app.Uploads().Get(r.ctx(), r.id())
	if fault.Is(err, fault.NotFound) && r.Request.Method == get {
		// A file is deleted once it is loaded, and the browser's Back button leads here from the page of its run.
		return r.flash("/uploads", views.Flash{Tone: views.Info, Message: r.shown(err).Message})
	}
	if err != nil {
		return err
	}
	connections, err := r.app.Connections().All(r.ctx())
	if err != nil {
		return err
	}
	form := views.UploadForm{Upload: upload}
	_, form.Targets = connectionOptions(connections)
	order, err := r.uploadOrder(upload, form.Targets)
	do := r.Query("do")
	startsRun := do == "load" || do == "scan"
	if err == nil && r.Request.Method == post && startsRun {
		var runs []models.Run
		order.Scan = do == "scan"
		if runs, err = r.app.Uploads().Load(r.ctx(), upload.ID, order); err == nil {
			return r.goTo(views.RunURL(runs[0].ID))
		}
	} else if err == nil {
		form.Review, err = r.app.Uploads().Preview(r.ctx(), upload.ID, order)
	}
	form.Job = order.Definition
	form.Form = r.formOf(overlay(encodeForm(order.Definition), r.Request.PostForm), err)
	if r.Request.Method == get {
		return r.render(views.UploadPage(form))
	}
	return r.renderAfter(err, views.UploadPage(form))
}

// uploadOrder applies the posted form to the settings of the file's last run. For a file with no run, it starts from a suggested
// table.
func (r request) uploadOrder(upload models.Upload, targets []views.Option) (uploads.Order, error) {
	job, posted := upload.Spec, r.Request.PostForm
	last, err := r.app.Uploads().LastOfName(r.ctx(), upload.Name)
	if err != nil {
		return uploads.Order{}, err
	}
	job.Mode, job.Target.Table = cmp.Or(job.Mode, spec.Append), cmp.Or(job.Target.Table, last.Table, tableForFile(upload.Name))
	if len(targets) > 0 {
		job.Target.Connection = cmp.Or(job.Target.Connection, last.Connection, targets[0].Value)
	}
	err = decodeForm(posted, &job)
	reopened := r.Request.Method == get && upload.RunID != nil
	isDrawn := r.PostForm("drawn.target") == views.OverwriteOf(job.Target) || reopened
	if !isDrawn && err == nil {
		job, err = r.app.Uploads().WithLastSettings(r.ctx(), job)
		// Drop the empty posted fields, so that the form shows the values just copied from the table's last upload.
		maps.DeleteFunc(posted, func(path string, values []string) bool {
			return slices.Equal(values, []string{""}) || slices.Equal(values, []string{"false"}) || path == "drawn.target"
		})
	}
	if job.Mode == spec.Replace {
		job.Created = spec.TimeColumn{}
	}
	if job.Created.Column != "" {
		job.Target.Partition = ""
	}
	if job.Source.Format.Type != spec.Pattern && posted.Has("source.format.type") {
		job.Source.Format.Pattern = ""
	}
	decodeUploadColumns(posted, &job.Source)
	order := uploads.Order{Definition: job}
	// The choice about rows that the table already holds applies only to a load, and only to the table for which it was shown.
	held := r.PostForm("held")
	isChosen := held == engine.OnlyNewRows || held == engine.AddChanged
	if r.Query("do") == "load" && isDrawn && isChosen {
		order.Agreed = []string{held}
	}
	// The checkbox's value is the table's name, so that consent for one table cannot apply to another.
	if r.PostForm("overwrite") == views.OverwriteOf(job.Target) {
		order.Agreed = append(order.Agreed, engine.OverwriteExisting)
	}
	return order, err
}

// tableForFile suggests a table name for a file. A table name cannot contain Chinese letters, so they are replaced with a hash of
// the name's letters. Thus 1月销售 and 2月销售 get the same table, and 1月退款 gets another.
func tableForFile(name string) string {
	stem, _, _ := strings.Cut(name, ".")
	spelt := func(text string) string {
		const room = spec.MaxIdentifierBytes - len("ods_") - len("_abcdef")
		text = cmp.Or(suggestedName(text), "upload")
		return text[:min(len(text), room)]
	}
	words := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, stem)
	if len(words) == utf8.RuneCountInString(words) {
		return "ods_" + spelt(stem)
	}
	return fmt.Sprintf("ods_%s_%.3x", spelt(words), sha256.Sum256([]byte(words)))
}

// decodeUploadColumns reads the upload form's table of columns. The fields "column" and "becomes" are parallel lists.
func decodeUploadColumns(posted url.Values, source *spec.Source) {
	names, choices := posted["column"], posted["becomes"]
	if len(names) == 0 || len(names) != len(choices) {
		return
	}
	source.Exclude, source.Mask, source.Format.Fields = nil, map[string]spec.Mask{}, nil
	for i, name := range names {
		mask := spec.Mask(choices[i])
		// Used as a rule, a header such as Name* would be a pattern that matches other columns, so use the normalised name.
		rule := name
		if spec.IsPattern(name) && slices.Contains(posted["in_file"], name) {
			rule = plan.ColumnName(name)
		}
		switch _, _, keeps := mask.Keep(); {
		case choices[i] == views.LeaveOut:
			source.Exclude = append(source.Exclude, rule)
		case keeps || mask == spec.Hash || mask == engine.InTheClear:
			source.Mask[rule] = mask
		case choices[i] != "":
			source.Format.Fields = append(source.Format.Fields, spec.FileField{Name: name, Type: choices[i]})
		}
	}
}

// offerFiles is offerColumns for a connection that holds files, whose columns depend on the job's format.
func (r request) offerFiles(form *views.JobForm, draft *jobDraft) (err error) {
	if form.Table, form.Proposal, err = r.app.Jobs().DescribeFiles(r.ctx(), draft.job, draft.opened); err != nil {
		return err
	}
	var names []string
	for _, column := range form.Table.Columns {
		names = append(names, column.Name)
	}
	isEvents, isNewTable := form.SourceType.Driver().Events, draft.tableChanged()
	// Another format gives other columns, which the person must see before anything is saved.
	if drawn := draft.posted["drawn.columns"]; draft.posted.Has("row") && !slices.Equal(drawn, names) && len(drawn) > 0 {
		delete(draft.posted, "row")
		// Events can gain a field at any time, so for an intake keep the chosen columns unless one has disappeared.
		if !isEvents || slices.ContainsFunc(drawn, func(name string) bool { return !slices.Contains(names, name) }) {
			draft.job.Source.Columns = nil
		}
	}
	draft.values["drawn.columns"] = names
	if form.Saved == "" && !isEvents {
		proposeGrowing(draft, form.Table.Format.Grows)
	}
	r.showColumns(form, draft)
	if form.Saved == "" && isEvents && isNewTable {
		draft.proposeEventTime()
	}
	draft.propose(form.Proposal)
	return nil
}

// proposeGrowing sets source.format.growing to what the matched files suggest, unless the person has chosen a value.
func proposeGrowing(draft *jobDraft, grows bool) {
	const path = "source.format.growing"
	if chosen := draft.values.Get(path); chosen == "" || chosen == draft.posted.Get("drawn.growing") {
		draft.job.Source.Format.Growing = &grows
		draft.values.Set(path, strconv.FormatBool(grows))
		draft.values.Set("drawn.growing", strconv.FormatBool(grows))
	} else {
		draft.values.Del("drawn.growing")
	}
}
