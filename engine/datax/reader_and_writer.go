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

// layout is where a file keeps the parts of its copy, which depends on its dialect.
type layout struct {
	dialect        string
	reader, writer step
	setting        *node
}

// layoutOf detects a file's dialect. It returns false, with a refusal, for a file of no known dialect.
func layoutOf(root *node) (layout, bool) {
	switch {
	case root.at("job").kind == object:
		reader, writer := stepsOfDataX(root.at("job"))
		return layout{"DataX", reader, writer, root.at("job", "setting")}, true
	case root.at("configuration").kind == object:
		configuration := root.at("configuration")
		reader, writer := stepOf(configuration.at("reader"), "plugin"), stepOf(configuration.at("writer"), "plugin")
		configuration.at("transformer").refuseUnless("MaxSync runs no transformers. Put the work into the reader's columns, as SQL expressions.")
		return layout{"DataWorks 1.0", reader, writer, configuration.at("setting")}, true
	case root.at("steps").kind == list:
		reader, writer := stepsByCategory(root)
		return layout{"DataWorks 2.0", reader, writer, root.at("setting")}, true
	}
	root.refuse("This is not a job for DataX or DataWorks: it has no job, configuration or steps.")
	return layout{}, false
}

func stepOf(n *node, nameKey string) step {
	n.isStep = true
	return step{name: n.at(nameKey), parameter: n.at("parameter")}
}

func stepsOfDataX(job *node) (reader, writer step) {
	content := job.at("content")
	for i, pair := range content.all() {
		if i == 0 {
			content = pair
		} else {
			pair.refuse("DataX runs only the first reader and writer of a file. Give each pair a file of its own.")
		}
	}
	content.at("transformer").refuseUnless("MaxSync runs no transformers. Put the work into the reader's columns, as SQL expressions.")
	for _, key := range []string{"preHandler", "postHandler"} {
		job.at(key).refuseUnless("MaxSync runs no plugins before or after a job. Use the writer's preSql or postSql.")
	}
	return stepOf(content.at("reader"), "name"), stepOf(content.at("writer"), "name")
}

const stepLabelKeys = "name category gui copies"

func stepsByCategory(root *node) (reader, writer step) {
	steps, found := root.at("steps"), map[string]*node{}
	for _, n := range steps.items {
		switch category := strings.ToLower(n.at("category").text()); {
		case (category == "reader" || category == "writer") && found[category] == nil:
			found[category] = n
			n.ignoreKeys(stepLabelKeys, stepLabel)
		case category != "reader" && category != "writer" && n.at("stepType").isEmpty() && n.at("parameter", "nodes").isEmpty():
			// DataWorks' wizard puts a processor with no nodes in every job.
			n.isStep = true
			n.ignoreKeys(stepLabelKeys, stepLabel)
			n.at("parameter", "version").ignore(stepLabel)
		default:
			n.refuse("A job has one reader and one writer, and no step between them.")
		}
	}
	root.at("order").ignore("A job has one reader and one writer, and no step between them.")
	of := func(category string) step {
		if found[category] == nil {
			return stepOf(steps.at(category), "stepType")
		}
		return stepOf(found[category], "stepType")
	}
	return of("reader"), of("writer")
}

// plugin returns a step's plugin name without its suffix, such as "mysql" for mysqlreader. It refuses an unknown plugin, and
// returns "".
func (s step) plugin(role string, known ...string) string {
	name := strings.TrimSuffix(strings.ToLower(s.name.required().text()), role)
	if !slices.Contains(known, name) {
		s.name.refuse("MaxSync has no such plugin. It has: %s.", strings.Join(known, role+", ")+role)
		s.parameter.reported = true
		return ""
	}
	s.name.honour("It chooses the kind of connection.")
	s.parameter.ignoreKeys("envType guid tableComment tableGuid name comment", stepLabel)
	return name
}

// readSource fills in a source from the reader, and returns the reader's column list. The list is empty if the reader selects all
// columns.
func readSource(reader step, source *spec.Source, known *connections) []spec.Column {
	var databases []string
	for _, d := range dialects {
		databases = append(databases, string(d.kind))
	}
	name := reader.plugin("reader", slices.Concat(databases, []string{"mongodb", "txtfile"})...)
	if at := slices.Index(databases, name); at >= 0 {
		sql := sqlReader{dialect: dialects[at], source: source, params: reader.parameter.file.params, connections: known}
		return sql.read(reader.parameter)
	}
	switch name {
	case "mongodb":
		return readMongo(reader.parameter, source, known)
	case "txtfile":
		return textReader{source, known}.read(reader.parameter)
	}
	return nil
}
