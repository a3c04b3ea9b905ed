// Package datax turns jobs written for DataX, or in DataWorks' script mode, into MaxSync's. It asks no server.
//
// No key is dropped silently. The report lists each key as honoured, as behaving differently, as having no effect, or as refused.
// A key that the import never looked at is reported as unknown.
package datax

import (
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// File is a DataX or DataWorks job file to import.
type File struct {
	// Name is the file's path. The job is named after it, without the directory and the .json extension.
	Name string `json:"name"`
	Text string `json:"text"`
	// script is the code of a DataWorks node, if that is stored in a separate file. Pair sets it.
	script string
}

// Options is the context of an import: parameter values, saved connections, and what the importer is allowed to do.
type Options struct {
	Params map[string]string
	// Connections are the saved connections that the file can use. Their secrets are not needed.
	Connections []spec.Connection
	// Datasources maps DataWorks datasource names to connection names. An unlisted datasource uses the connection with its own
	// name.
	Datasources map[string]string
	// MayAdd allows new connections to be created from the credentials in the file.
	MayAdd bool
	// IsFolder reports whether a txtfilereader path is a directory. It may be nil.
	IsFolder func(path string) bool
	// Upstream returns the job that a DataWorks node's output stands for, or "". It may be nil.
	Upstream func(output string) string
	// Once is set if the job is to be run now, and not saved.
	Once bool
}

// Conversion is the result of importing a file. If its Report refuses any key, it has no jobs and no connections.
type Conversion struct {
	// Dialect is DataX, DataWorks 1.0, DataWorks 2.0 or DataWorks node.
	Dialect string `json:"dialect,omitempty"`
	// Jobs are in the order to run them: the copy, with any preSql before it and postSql after it.
	Jobs []spec.Job `json:"jobs,omitempty"`
	// Added are the new connections that are created from the file's credentials, including their secrets.
	Added []spec.Connection `json:"-"`
	// Matched are the saved connections with the same server and user as the file, each filled in with the file's secrets.
	Matched []spec.Connection `json:"-"`
	// Unmapped lists the datasources for which there is no connection.
	Unmapped []string `json:"unmapped,omitempty"`
	Report   Report   `json:"report"`
}

var (
	signature  = regexp.MustCompile(`["'](?:job|steps|configuration|nodes)["']\s*:\s*[\[{]`)
	notInNames = regexp.MustCompile(`^[^\pL\pN_]+|[^\pL\pN_.-]+`)
)

// Recognise reports whether text is a DataX or DataWorks file rather than a MaxSync job file. It works even if the JSON is invalid.
func Recognise(text string) bool {
	return strings.HasPrefix(text[len(space.FindString(text)):], "{") && signature.MatchString(text)
}

// JobName returns the name of the job that a file becomes.
func JobName(file string) string {
	name := path.Base(strings.ReplaceAll(file, `\`, "/"))
	if strings.EqualFold(path.Ext(name), ".json") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return asName(name)
}

func asName(text string) string { return strings.Trim(notInNames.ReplaceAllString(text, "_"), "_") }

// PreJob returns the name of the job that a job's preSql becomes.
func PreJob(job string) string { return job + preSuffix }

// MainJob undoes PreJob. It returns the name of any other job as it is.
func MainJob(job string) string { return strings.TrimSuffix(job, preSuffix) }

// PostJob returns the name of the job that a job's postSql becomes.
func PostJob(job string) string { return job + postSuffix }

// Convert turns a DataX or DataWorks file into jobs and connections. It returns no error: problems are refusals in
// Conversion.Report.
func Convert(file File, options Options) Conversion {
	root, err := load(file.Text, options)
	switch {
	case err != nil:
		return refusal(err)
	case isNodeFile(root):
		return convertNodes(root, file.script, options)
	}
	return convertCopy(JobName(file.Name), root, options)
}

func refusal(err error) (c Conversion) {
	c.Refuse("", err)
	return c
}

// convertCopy converts a file that has a reader and a writer.
func convertCopy(name string, root *node, options Options) Conversion {
	params, known := root.file.params, &connections{options: options}
	job := spec.Job{Name: name}
	var before, after string
	parts, found := layoutOf(root)
	if found {
		readSettings(parts.setting, &job, &known.zone)
		root.ignoreKeys("type version transform", "It only says what kind of file this is.")
		root.ignoreKeys("extend entry core", toolSetting)
		readCommon(root.at("common", "column"), &known.zone)
		columns := readSource(parts.reader, &job.Source, known)
		if parts.writer.plugin("writer", "odps") != "" {
			before, after = odpsWriter{&job, params, known}.read(parts.writer.parameter, columns)
		}
		root.reportUnknown(false)
	}
	root.refuseFor(params.overfilled())
	if len(params.kept) > 0 {
		job.Params = params.kept
	}
	return conversionOf(parts.dialect, root.file.report, known, withScripts(job, before, after))
}

// withScripts returns a copy's jobs in the order to run them, with a SQL job for its preSql and one for its postSql, if it has them.
func withScripts(job spec.Job, before, after string) (jobs []spec.Job) {
	script := func(name, sql string, after ...string) spec.Job {
		return spec.Job{
			Name: name, Mode: spec.SQL, SQL: sql, After: after,
			Target: spec.Target{Connection: job.Target.Connection}, Params: maps.Clone(job.Params),
		}
	}
	if before != "" {
		jobs, job.After = []spec.Job{script(PreJob(job.Name), before)}, spec.Names{PreJob(job.Name)}
	}
	jobs = append(jobs, job)
	if after != "" {
		jobs = append(jobs, script(PostJob(job.Name), after, job.Name))
	}
	return jobs
}

// conversionOf gathers the results of reading a file. It validates the jobs, unless a refusal already explains what they lack.
func conversionOf(dialect string, report Report, known *connections, jobs []spec.Job) Conversion {
	c := Conversion{Dialect: dialect, Jobs: jobs, Added: known.added, Matched: known.matched, Unmapped: known.unmapped, Report: report}
	c.conclude()
	for _, job := range c.Jobs {
		c.Refuse("", job.Validate())
	}
	return c
}
