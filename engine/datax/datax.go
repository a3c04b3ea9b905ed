// Package datax turns jobs written for DataX, or in DataWorks' script mode, into MaxSync's. It asks no server.
//
// Each key of a file is honoured, listed as having no effect, or refused: what no part of the converter has accounted
// for is reported as unknown.
package datax

import (
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// File is one job as DataX or DataWorks has it.
type File struct {
	// Name, less its folder and .json, names the job.
	Name string `json:"name"`
	Text string `json:"text"`
	// script is the code of a node whose file does not hold it. Pair sets it.
	script string
}

// Options is what a file is read against.
type Options struct {
	Params map[string]string
	// Connections are the saved ones. Their secrets are not needed.
	Connections []spec.Connection
	// Datasources gives the connection of each DataWorks datasource that has none of its own name.
	Datasources map[string]string
	// MayAdd lets a file's own credentials make a connection.
	MayAdd bool
	// IsFolder tells a reader's path that names a folder from one that names a file. It may be nil.
	IsFolder func(path string) bool
	// Upstream returns the job that a DataWorks node's output stands for, or "". It may be nil.
	Upstream func(output string) string
	// Once is set if the job is to be run now, and not saved.
	Once bool
}

// Conversion is what a file becomes. If its Report refuses anything, it has no jobs and no connections.
type Conversion struct {
	// Dialect is DataX, DataWorks 1.0, DataWorks 2.0 or DataWorks node.
	Dialect string `json:"dialect,omitempty"`
	// Jobs are in the order to run them: the copy, with any preSql before it and postSql after it.
	Jobs []spec.Job `json:"jobs,omitempty"`
	// Added are the connections that the file's credentials make, with their secrets.
	Added []spec.Connection `json:"-"`
	// Matched are the saved connections that the file's credentials name, each with the file's secrets.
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
	// steps are the reader and the writer.
	steps   []*node
	refused map[string]bool
	// filled counts the bytes that parameters have added.
	filled, maxFilled int
	// zone is the one that the file states, if it does, and zoneKey is where.
	zone    string
	zoneKey *node
	// dialect is the reader's, if it reads SQL. schema is the one that its URL makes the default, and schemaKey is where.
	dialect   dialect
	schema    string
	schemaKey *node
}

var (
	signature  = regexp.MustCompile(`["'](?:job|steps|configuration|nodes)["']\s*:\s*[\[{]`)
	notInNames = regexp.MustCompile(`^[^\pL\pN_]+|[^\pL\pN_.-]+`)
)

// Recognise tells a file for DataX or DataWorks, even a broken one, from one of MaxSync's own.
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

// PostJob returns the name of the job that a job's postSql becomes.
func PostJob(job string) string { return job + postSuffix }

// Convert never fails: what is wrong with a file is in the report.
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

// load parses a file, or refuses it.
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
		c.accountForRest(c.root, false)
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
