// Package datax turns jobs written for DataX, or in DataWorks' script mode, into MaxSync's. It asks no server.
//
// No key is dropped silently. The report lists each key as honoured, as behaving differently, as having no effect, or as refused.
// A key that the converter never looked at is reported as unknown.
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

type converter struct {
	Options
	Conversion
	root *node
	job  spec.Job
	// before and after are the writer's preSql and postSql.
	before, after string
	// steps are the JSON nodes of the reader and the writer. An unknown key inside them is refused, because it could change the
	// rows.
	steps   []*node
	refused map[string]bool
	// filled counts the bytes that parameter substitution has added to the file. maxFilled is the limit on that.
	filled, maxFilled int
	// zone is the time zone that the file states, if any. zoneKey is the key that states it.
	zone    string
	zoneKey *node
	// dialect is the SQL dialect of a database reader. schema is the default schema that the file sets, and schemaKey is the key
	// that sets it.
	dialect   dialect
	schema    string
	schemaKey *node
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
	c := newConverter(JobName(file.Name), file, options)
	if !c.load(file.Text) {
		return c.Conversion
	}
	if isNodeFile(c.root) {
		c.readNodes(file)
		return c.Conversion
	}
	return c.convertCopy()
}

func newConverter(name string, file File, options Options) *converter {
	return &converter{
		Options: options, refused: map[string]bool{}, job: spec.Job{Name: name, Params: map[string]string{}}, maxFilled: maxFilled(file),
	}
}

// load parses the file's JSON into c.root. On an error it adds a refusal to the report and returns false.
func (c *converter) load(text string) bool {
	var err error
	if c.root, err = parse(c.fill(outsideText, text)); c.filled > c.maxFilled {
		err = c.errOverfilled()
	}
	c.Refuse("", err)
	return err == nil
}

func (c *converter) convertCopy() Conversion {
	if reader, writer, found := c.findSteps(); found {
		c.readCommon(c.root.at("common", "column"))
		c.write(writer, c.read(reader))
		c.reportUnknown(c.root, false)
	}
	if c.filled > c.maxFilled {
		c.refuse(c.root, "%s", c.errOverfilled().Message)
	}
	if len(c.refused) == 0 {
		c.assemble()
	}
	c.conclude()
	return c.Conversion
}

func (c *converter) assemble() {
	if len(c.job.Params) == 0 {
		c.job.Params = nil
	}
	script := func(suffix, sql string, after ...string) spec.Job {
		return spec.Job{
			Name: c.job.Name + suffix, Mode: spec.SQL, SQL: sql, After: after,
			Target: spec.Target{Connection: c.job.Target.Connection}, Params: maps.Clone(c.job.Params),
		}
	}
	if c.before != "" {
		c.Jobs, c.job.After = []spec.Job{script(preSuffix, c.before)}, spec.Names{PreJob(c.job.Name)}
	}
	c.Jobs = append(c.Jobs, c.job)
	if c.after != "" {
		c.Jobs = append(c.Jobs, script(postSuffix, c.after, c.job.Name))
	}
	for _, job := range c.Jobs {
		c.Refuse("", job.Validate())
	}
}
