package datax

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// step is a reader or a writer.
type step struct {
	// name is the key that names its plugin.
	name      *node
	parameter *node
}

// findSteps detects the file's format (DataX, DataWorks 1.0 or DataWorks 2.0), returns its reader and writer, and imports the
// settings around them.
func (c *converter) findSteps() (reader, writer step, found bool) {
	switch root := c.root; {
	case root.at("job").kind == object:
		c.Dialect = "DataX"
		reader, writer = c.stepsOfDataX(root.at("job"))
	case root.at("configuration").kind == object:
		c.Dialect = "DataWorks 1.0"
		configuration := root.at("configuration")
		reader, writer = c.step(configuration.at("reader"), "plugin"), c.step(configuration.at("writer"), "plugin")
		c.refuseUnless(configuration.at("transformer"), "MaxSync runs no transformers. Put the work into the reader's columns, as SQL expressions.")
		c.readSettings(configuration.at("setting"))
	case root.at("steps").kind == list:
		c.Dialect = "DataWorks 2.0"
		reader, writer = c.stepsByCategory(root.at("steps"))
		c.readSettings(root.at("setting"))
	default:
		c.refuse(root, "This is not a job for DataX or DataWorks: it has no job, configuration or steps.")
		return reader, writer, false
	}
	c.ignoreAll(c.root,
		ignoredKeys{"type version transform", "It only says what kind of file this is."},
		ignoredKeys{"extend entry core", "It sets up DataX or DataWorks itself."})
	return reader, writer, true
}

func (c *converter) step(n *node, nameKey string) step {
	c.steps = append(c.steps, n)
	return step{name: n.at(nameKey), parameter: n.at("parameter")}
}

func (c *converter) stepsOfDataX(job *node) (reader, writer step) {
	content := job.at("content")
	for i, pair := range content.all() {
		if i == 0 {
			content = pair
		} else {
			c.refuse(pair, "DataX runs only the first reader and writer of a file. Give each pair a file of its own.")
		}
	}
	c.refuseUnless(content.at("transformer"), "MaxSync runs no transformers. Put the work into the reader's columns, as SQL expressions.")
	for _, key := range []string{"preHandler", "postHandler"} {
		c.refuseUnless(job.at(key), "MaxSync runs no plugins before or after a job. Use the writer's preSql or postSql.")
	}
	c.readSettings(job.at("setting"))
	return c.step(content.at("reader"), "name"), c.step(content.at("writer"), "name")
}

var stepLabels = ignoredKeys{"name category gui copies", "It only labels the step."}

func (c *converter) stepsByCategory(steps *node) (reader, writer step) {
	found := map[string]*node{}
	for _, n := range steps.items {
		switch category := strings.ToLower(c.text(n.at("category"))); {
		case (category == "reader" || category == "writer") && found[category] == nil:
			found[category] = n
			c.ignoreAll(n, stepLabels)
		case category != "reader" && category != "writer" && n.at("stepType").isEmpty() && n.at("parameter", "nodes").isEmpty():
			// DataWorks' wizard puts a processor with no nodes in every job.
			c.steps = append(c.steps, n)
			c.ignoreAll(n, stepLabels)
			c.ignore(n.at("parameter", "version"), stepLabels.reason)
		default:
			c.refuse(n, "A job has one reader and one writer, and no step between them.")
		}
	}
	c.ignore(c.root.at("order"), "A job has one reader and one writer, and no step between them.")
	of := func(category string) step {
		if found[category] == nil {
			return c.step(steps.at(category), "stepType")
		}
		return c.step(found[category], "stepType")
	}
	return of("reader"), of("writer")
}

// plugin returns a step's plugin name without its suffix, such as "mysql" for mysqlreader. It refuses an unknown plugin, and
// returns "".
func (c *converter) plugin(s step, role string, known ...string) string {
	name := strings.TrimSuffix(strings.ToLower(c.text(c.required(s.name))), role)
	if !slices.Contains(known, name) {
		c.refuse(s.name, "MaxSync has no such plugin. It has: %s.", strings.Join(known, role+", ")+role)
		s.parameter.reported = true
		return ""
	}
	c.honour(s.name, "It chooses the kind of connection.")
	c.ignoreAll(s.parameter, ignoredKeys{"envType guid tableComment tableGuid name comment", "It only labels the step."})
	return name
}

// read fills in the job's source from the reader, and returns the reader's column list. The list is empty if the reader selects all
// columns.
func (c *converter) read(reader step) []spec.Column {
	var databases []string
	for _, d := range dialects {
		databases = append(databases, string(d.kind))
	}
	name := c.plugin(reader, "reader", slices.Concat(databases, []string{"mongodb", "txtfile"})...)
	if at := slices.Index(databases, name); at >= 0 {
		c.dialect = dialects[at]
		return c.readSQL(reader.parameter)
	}
	switch name {
	case "mongodb":
		return c.readMongo(reader.parameter)
	case "txtfile":
		return c.readFiles(reader.parameter)
	}
	return nil
}
