package handlers

import (
	"io"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/views"
)

func (r request) importPage() error { return r.render(views.ImportPage()) }

// submitImport previews or saves an import, and answers with only the result section of the page. The files hold passwords, so
// the server does not store them. The browser sends them again for each preview and for the import.
func (r request) submitImport() error {
	connections, err := r.app.Connections().All(r.ctx())
	if err != nil {
		return err
	}
	outcome := views.ImportOutcome{Saved: r.Query("do") == "import", Connections: connections}
	wanted, err := r.importRequest()
	outcome.Datasources = wanted.Datasources
	switch {
	case err != nil:
	case outcome.Saved:
		outcome.Imported, err = r.app.Imports().Import(r.ctx(), wanted)
	default:
		outcome.Imported, err = r.app.Imports().Check(r.ctx(), wanted)
	}
	if outcome.Saved && err == nil {
		r.acceptInPlace()
	}
	outcome.Form = r.formOf(url.Values{}, err)
	return r.renderAfter(err, views.ImportResult(outcome))
}

func (r request) importRequest() (wanted jobfile.ImportRequest, err error) {
	// The memory limit equals the largest allowed body, so no file is written to a temporary directory.
	if err := r.Request.ParseMultipartForm(spec.MaxFileBytes); err != nil {
		return wanted, fault.New(fault.Invalid, "The form could not be read.").WithCause(err)
	}
	form := r.Request.PostForm
	wanted = jobfile.ImportRequest{Params: form.Get("params"), Datasources: map[string]string{}}
	for field := range form {
		if name, ok := strings.CutPrefix(field, views.DatasourceField); ok {
			wanted.Datasources[name] = form.Get(field)
		}
	}
	for _, upload := range r.Request.MultipartForm.File["files"] {
		text, err := uploadedText(upload)
		if err != nil {
			return wanted, err
		}
		wanted.Files = append(wanted.Files, datax.File{Name: upload.Filename, Text: text})
	}
	if pasted := strings.ReplaceAll(form.Get("text"), "\r\n", "\n"); strings.TrimSpace(pasted) != "" {
		name := strings.TrimSpace(form.Get("name"))
		if name == "" {
			return wanted, fault.New(fault.Invalid, "Give the pasted job a name.")
		}
		wanted.Files = append(wanted.Files, datax.File{Name: name, Text: pasted})
	}
	return wanted, nil
}

func uploadedText(upload *multipart.FileHeader) (string, error) {
	file, err := upload.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return string(data), err
}
