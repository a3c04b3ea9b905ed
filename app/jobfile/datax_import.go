package jobfile

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// MaxImportFiles is the most files that one import takes.
const MaxImportFiles = 500

// Imports turns jobs written for DataX or DataWorks into saved MaxSync jobs.
type Imports struct {
	app   *app.App
	files Files
}

// NewImports returns the service that imports jobs.
func NewImports(a *app.App, files Files) Imports { return Imports{a, files} }

// ImportRequest is the DataX or DataWorks files to import, with the settings for reading them.
type ImportRequest struct {
	Files []datax.File `json:"files"`
	// Params has the values of the files' variables, in the form of DataX's -p option.
	Params string `json:"params,omitempty"`
	// Datasources maps the name of a DataWorks datasource to a connection. It is needed only if no connection has the
	// datasource's name.
	Datasources map[string]string `json:"datasources,omitempty"`
}

// ImportedFile is the result of importing one file. A refused file has no Items.
type ImportedFile struct {
	File string `json:"file"`
	datax.Conversion
	Items []app.AppliedItem `json:"items,omitempty"`
	// ToResume names the paused jobs whose nodes still run in DataWorks, as far as the file says.
	ToResume []string `json:"to_resume,omitempty"`
}

// Imported is the result of an import, with the files in the order in which they were given.
type Imported struct {
	Files []ImportedFile `json:"files"`
	// Refused counts the files that produced no job.
	Refused int `json:"refused"`
}

// ToResume names the paused jobs of all the files, which are to be resumed once their nodes are stopped in DataWorks.
func (i Imported) ToResume() (jobs []string) {
	for _, file := range i.Files {
		jobs = append(jobs, file.ToResume...)
	}
	return jobs
}

// HasSchedule reports whether any imported job has a schedule.
func (i Imported) HasSchedule() bool {
	scheduled := func(job spec.Job) bool { return job.Schedule != "" }
	return slices.ContainsFunc(i.Files, func(file ImportedFile) bool { return slices.ContainsFunc(file.Jobs, scheduled) })
}

// Import saves the jobs of every file that is not refused. A refused file does not stop the others.
func (s Imports) Import(ctx context.Context, request ImportRequest) (Imported, error) {
	b, imported, err := s.prepare(ctx, request)
	if err == nil {
		err = s.app.CommitBatch(ctx, b)
	}
	if err != nil {
		return Imported{}, err
	}
	return imported, nil
}

// Check says what Import would do, and changes nothing.
func (s Imports) Check(ctx context.Context, request ImportRequest) (Imported, error) {
	_, imported, err := s.prepare(ctx, request)
	return imported, err
}

func (s Imports) prepare(ctx context.Context, request ImportRequest) (*app.Batch, Imported, error) {
	options, err := s.options(ctx, request)
	if err != nil {
		return nil, Imported{}, err
	}
	request.Files = datax.Pair(request.Files)
	if options.Upstream, err = upstreamFinder(s.app.DB.Read(ctx), request.Files); err != nil {
		return nil, Imported{}, err
	}
	// Validate all the files as one job file. Drop each file that has a problem, and convert the rest again, because a connection
	// that a dropped file would have created must now come from another file.
	files, dropped := make([]ImportedFile, len(request.Files)), map[int]bool{}
	logins := secretChecker{app: s.app, refusals: map[login]bool{}}
	for {
		whole, err := s.convert(ctx, request.Files, options, logins, files, dropped)
		if err != nil {
			return nil, Imported{}, err
		}
		b, applied, err := s.files.prepare(ctx, whole)
		if err == nil {
			for _, change := range b.Connections {
				change.Saved.Imported = change.Saved.Imported || change.Saved.ID == 0
			}
			return b, withItems(files, applied), nil
		}
		if !dropInvalid(files, dropped, fault.From(err).Fields) {
			return nil, Imported{}, err
		}
	}
}

func (s Imports) options(ctx context.Context, request ImportRequest) (options datax.Options, err error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return options, err
	}
	switch {
	case len(request.Files) == 0:
		return options, fault.At("files", "Choose at least one file, or paste a job.")
	case len(request.Files) > MaxImportFiles:
		return options, fault.At("files", "There can be at most %d of these.", MaxImportFiles)
	}
	options = datax.Options{Datasources: request.Datasources, MayAdd: app.Can(ctx, models.Admin), IsFolder: datax.OnDisk}
	if options.Params, err = datax.ParseParams(request.Params); err != nil {
		return options, err
	}
	saved, err := app.AllConnections(s.app.DB.Read(ctx))
	for _, connection := range saved {
		options.Connections = append(options.Connections, connection.Spec)
	}
	return options, err
}

// upstreamFinder returns a function that finds the job for a DataWorks output name. It looks first among the imported files, and
// then among the saved jobs' names and target tables. DataWorks names an output project.node or project.table, so saved jobs are
// matched by the last part.
func upstreamFinder(tx *gorm.DB, files []datax.File) (func(output string) string, error) {
	var saved []models.Job
	err := tx.Select("name", "target_key").Where("id NOT IN (?)", app.UploadJobs(tx).Select("id")).Order("id").Find(&saved).Error
	outputs, byName, byTarget := datax.Outputs(files...), map[string]string{}, map[string]string{}
	for _, job := range saved {
		byName[strings.ToLower(job.Name)], byTarget[path.Base(job.TargetKey)] = job.Name, job.Name
	}
	return func(output string) string {
		output = strings.ToLower(output)
		last := output[strings.LastIndex(output, ".")+1:]
		return cmp.Or(outputs[output], outputs[last], byName[last], byTarget[last])
	}, err
}

// maxReportedKeys limits the size of an import's report, which has one line for each key of each file.
const maxReportedKeys = 100_000

// convert converts each file that has not been dropped into files, and returns all their connections and jobs as one job file.
func (s Imports) convert(
	ctx context.Context, given []datax.File, options datax.Options,
	logins secretChecker, files []ImportedFile, dropped map[int]bool,
) (whole spec.File, err error) {
	saved, reported := options.Connections, 0
	for i, file := range given {
		if dropped[i] {
			continue
		}
		options.Connections = slices.Concat(saved, whole.Connections)
		files[i] = ImportedFile{File: file.Name, Conversion: datax.Convert(file, options)}
		reported += len(files[i].Report)
		if reported > maxReportedKeys {
			return whole, fault.New(fault.TooMany, "These files have more than %d keys. Import fewer at a time.", maxReportedKeys)
		}
		if err := s.mergeFile(ctx, &files[i], whole.Jobs); fault.Is(err, fault.Invalid) {
			files[i].Refuse("", err)
		} else if err != nil {
			return whole, err
		}
		if err := cmp.Or(s.noteLeftovers(ctx, &files[i]), logins.correct(ctx, &files[i], whole.Connections)); err != nil {
			return whole, err
		}
		whole.Connections, whole.Jobs = append(whole.Connections, files[i].Added...), append(whole.Jobs, files[i].Jobs...)
	}
	return whole, nil
}

// mergeFile merges a file's jobs into the saved ones, and pauses those that would begin to run.
func (s Imports) mergeFile(ctx context.Context, file *ImportedFile, others []spec.Job) error {
	for i := range file.Jobs {
		job := &file.Jobs[i]
		runsInDataWorks := startsItself(*job)
		if err := s.mergeWithSaved(ctx, job, others); err != nil {
			return err
		}
		if err := pauseUnlessRunning(s.app.DB.Read(ctx), job); err != nil {
			return err
		}
		if runsInDataWorks && job.Paused {
			file.ToResume = append(file.ToResume, job.Name)
		}
	}
	return nil
}

// mergeWithSaved merges an imported job into the saved job with the same name, if there is one. It keeps the settings that a DataX file
// cannot express, such as exclusions and masks.
func (s Imports) mergeWithSaved(ctx context.Context, job *spec.Job, others []spec.Job) error {
	if slices.ContainsFunc(others, func(other spec.Job) bool { return strings.EqualFold(other.Name, job.Name) }) {
		return fault.At("name", "Another of these files also becomes the job %s. Rename one of them.", job.Name)
	}
	found, err := models.JobByName(s.app.DB.Read(ctx), job.Name)
	if fault.Is(err, fault.NotFound) {
		return nil
	} else if err != nil {
		return err
	}
	saved := found.Spec
	if !strings.EqualFold(saved.Target.Table, job.Target.Table) || saved.Mode != job.Mode {
		return fault.At("name", "There is already a job named %s, with another target or mode. Rename the file, or that job.", saved.Name)
	}
	job.Source.Exclude, job.Source.Mask, job.Source.ZeroDates = saved.Source.Exclude, saved.Source.Mask, saved.Source.ZeroDates
	job.Source.Except, job.Source.Charsets = saved.Source.Except, saved.Source.Charsets
	job.Target.Lifecycle = saved.Target.Lifecycle
	saved.Source, saved.Target, saved.SQL, saved.Params = job.Source, job.Target, job.SQL, job.Params
	saved.OverwriteExisting, saved.MaxRejects, saved.MaxRejectPercent = job.OverwriteExisting, job.MaxRejects, job.MaxRejectPercent
	saved.Parallelism, saved.RateLimit = cmp.Or(job.Parallelism, saved.Parallelism), cmp.Or(job.RateLimit, saved.RateLimit)
	saved.Schedule, saved.Retries = cmp.Or(job.Schedule, saved.Schedule), cmp.Or(job.Retries, saved.Retries)
	saved.Timeout, saved.AfterPrevious = cmp.Or(job.Timeout, saved.Timeout), job.AfterPrevious || saved.AfterPrevious
	// The file's owner is a DataWorks account id. Keep the saved owner, which a person may have changed to a login.
	saved.Owner = cmp.Or(saved.Owner, job.Owner)
	own := datax.PreJob(job.Name)
	if !slices.Contains(job.After, own) {
		saved.After = slices.DeleteFunc(saved.After, func(name string) bool { return name == own })
	}
	for _, name := range job.After {
		if !slices.Contains(saved.After, name) {
			saved.After = append(saved.After, name)
		}
	}
	*job = saved
	return nil
}

// noteLeftovers adds a note for each preSql or postSql job that an earlier import of the file created, and that the file no
// longer defines. An import never deletes a job.
func (s Imports) noteLeftovers(ctx context.Context, file *ImportedFile) error {
	own := datax.JobName(file.File)
	for _, name := range []string{datax.PreJob(own), datax.PostJob(own)} {
		if len(file.Jobs) == 0 || slices.ContainsFunc(file.Jobs, func(job spec.Job) bool { return job.Name == name }) {
			continue
		}
		if _, err := models.JobByName(s.app.DB.Read(ctx), name); err == nil {
			note := i18n.New("The file has no statements for the job %s, which stays as it is. Delete it if it should no longer run.", name)
			file.Report = slices.Insert(file.Report, 0, datax.Entry{Outcome: datax.Differs, Message: note})
		} else if !fault.Is(err, fault.NotFound) {
			return err
		}
	}
	return nil
}

// dropInvalid marks as refused each file that defines a job or connection with one of the problems. It reports whether it found
// such a file.
func dropInvalid(files []ImportedFile, dropped map[int]bool, problems []fault.Field) (found bool) {
	for i := range files {
		var own fault.Fields
		for _, place := range files[i].places() {
			for _, problem := range problems {
				if problem.Path == place || strings.HasPrefix(problem.Path, place+".") {
					own = append(own, problem)
				}
			}
		}
		if len(own) > 0 {
			files[i].Refuse("", own.Err())
			dropped[i], found = true, true
		}
	}
	return found
}

func (f ImportedFile) places() (places []string) {
	for _, connection := range f.Added {
		places = append(places, spec.Place("connections", 0, connection.Name))
	}
	for _, job := range f.Jobs {
		places = append(places, spec.Place("jobs", 0, job.Name))
	}
	return places
}

// withItems assigns the applied items to the files that defined them. applied lists all connections and then all jobs, each in
// the order of the files.
func withItems(files []ImportedFile, applied Applied) Imported {
	imported, items := Imported{Files: files}, applied.Items
	take := func(file *ImportedFile, count int) {
		file.Items, items = append(file.Items, items[:count]...), items[count:]
	}
	for i := range files {
		take(&files[i], len(files[i].Added))
		files[i].Added = nil
	}
	for i := range files {
		take(&files[i], len(files[i].Jobs))
		if len(files[i].Jobs) == 0 {
			imported.Refused++
			files[i].ToResume = nil
		} else if len(files[i].ToResume) > 0 {
			note := i18n.New("Jobs that would start by themselves are paused, so that they and DataWorks do not both write. Stop the nodes, and then resume the jobs.")
			files[i].Report = slices.Insert(files[i].Report, 0, datax.Entry{Outcome: datax.Differs, Message: note})
		}
	}
	return imported
}
