package datax

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// This file imports DataWorks FlowSpec files, which describe one node or a workflow of nodes. A node has a schedule, dependencies
// and code. The code is either a script-mode sync job or SQL.

const nodeFileSuffix = ".spec.json"

func isNodeFile(root *node) bool { return root.at("spec").kind == object }

// flowsOf returns the parts of a node file that can hold nodes and their dependencies.
func flowsOf(root *node) []*node {
	return append([]*node{root.at("spec")}, root.at("spec", "workflows").all()...)
}

func nodeName(n *node) string { return asName(cmp.Or(n.at("name").text, n.at("id").text)) }

func commandOf(n *node) string { return strings.ToUpper(n.at("script", "runtime", "command").text) }

// Pair attaches to each DataWorks NAME.spec.json the code in the NAME.sql or NAME.json beside it, and removes those code files from
// the list.
func Pair(files []File) (paired []File) {
	scripts := map[string]string{}
	for _, file := range files {
		if !strings.HasSuffix(file.Name, nodeFileSuffix) {
			scripts[strings.TrimSuffix(file.Name, path.Ext(file.Name))+nodeFileSuffix] = file.Text
		}
	}
	for _, file := range files {
		own := strings.TrimSuffix(file.Name, path.Ext(file.Name)) + nodeFileSuffix
		if !slices.ContainsFunc(files, func(other File) bool { return other.Name == own }) {
			file.script = scripts[file.Name]
			paired = append(paired, file)
		}
	}
	return paired
}

// Outputs maps each id, name and output name of the DataWorks nodes in some files, in lower case, to the job that the node becomes.
// Other nodes use these names in their dependencies.
func Outputs(files ...File) map[string]string {
	outputs := map[string]string{}
	for _, file := range files {
		if root, err := parse(file.Text); err == nil && isNodeFile(root) {
			maps.Copy(outputs, outputsOf(root))
		}
	}
	return outputs
}

func outputsOf(root *node) map[string]string {
	outputs := map[string]string{}
	for _, flow := range flowsOf(root) {
		for _, n := range flow.at("nodes").all() {
			names := []string{n.at("id").text, n.at("name").text}
			for _, output := range n.at("outputs", "nodeOutputs").all() {
				names = append(names, output.at("data").text, output.at("output").text)
			}
			for _, name := range names {
				if name != "" && commandOf(n) != "VIRTUAL" {
					outputs[strings.ToLower(name)] = nodeName(n)
				}
			}
		}
	}
	return outputs
}

func (c *converter) readNodes(file File) {
	c.Dialect = "DataWorks node"
	var edges []*node
	for _, flow := range flowsOf(c.root) {
		edges = slices.Concat(edges, flow.at("flow").all(), flow.at("dependencies").all())
	}
	for _, flow := range flowsOf(c.root) {
		for _, n := range flow.at("nodes").all() {
			if jobs := c.readCode(n, file); len(jobs) > 0 {
				c.readTiming(n, flow, jobs)
				c.readDependencies(n, edges, &jobs[0])
				c.Jobs = append(c.Jobs, jobs...)
			}
		}
		c.ignoreAll(flow, ignoredKeys{"id name type owner description metadata script inputs outputs citable", "It sets up DataX or DataWorks itself."})
	}
	c.ignoreAll(c.root, ignoredKeys{"version kind metadata", "It only says what kind of file this is."})
	if len(c.Jobs) == 0 && c.Report.Err() == nil {
		c.refuse(c.root.at("spec", "nodes"), "The file has no node that copies a table or runs MaxCompute SQL.")
	}
	c.conclude()
	if c.Report.Err() == nil {
		c.reportUnknown(c.root, false)
	}
	for _, job := range c.Jobs {
		c.Refuse("", job.Validate())
	}
	c.conclude()
}

// readCode converts the code of a DataWorks node to jobs, in the order in which they must run.
func (c *converter) readCode(n *node, file File) []spec.Job {
	script := n.at("script")
	content, command := script.at("content"), script.at("runtime", "command")
	code := cmp.Or(c.raw(content), file.script)
	switch kind := commandOf(n); {
	case kind == "VIRTUAL":
		c.differs(n, "A virtual node becomes no job, and a node that depends on it does not wait for what lies above it.")
		return nil
	case kind != "DI" && kind != "ODPS_SQL":
		c.refuse(command, "Only nodes of the kinds DI and ODPS_SQL can become jobs.")
		return nil
	case strings.TrimSpace(code) == "":
		c.refuse(content, "The node's code is not in this file. Import it together with the file of the same name that holds the code.")
		return nil
	}
	options := c.Options
	options.Connections, options.Params = c.known(), c.nodeParams(script.at("parameters"))
	inner := newConverter(nodeName(n), File{Text: code}, options)
	if commandOf(n) == "ODPS_SQL" {
		inner.job.Target.Connection = c.datasource(c.required(n.at("datasource", "name")), spec.MaxCompute).Name
		inner.job.Mode, inner.job.SQL = spec.SQL, inner.template(&node{kind: scalar, text: code})
		inner.Jobs = []spec.Job{inner.job}
	} else if inner.load(code) {
		inner.convertCopy()
	}
	for _, entry := range inner.Report {
		entry.Key = strings.TrimSuffix(content.pathOf(entry.Key), ".")
		c.Report = append(c.Report, entry)
	}
	c.Added = append(c.Added, inner.Added...)
	c.Matched = append(c.Matched, inner.Matched...)
	c.Unmapped = append(c.Unmapped, inner.Unmapped...)
	content.reported = true
	c.becomes(n.at("name"), "name")
	c.ignoreAll(script, ignoredKeys{"id path language runtime extension", "It sets up DataX or DataWorks itself."})
	c.ignoreAll(n, ignoredKeys{
		"id metadata datasource runtimeResource instanceMode autoParse maxInternalConcurrency ignoreBranchConditionSkip outputs",
		"It sets up DataX or DataWorks itself.",
	})
	return inner.Jobs
}

// nodeParams returns a DataWorks node's parameters. Values that the importer gave override the node's own values.
func (c *converter) nodeParams(list *node) map[string]string {
	values := map[string]string{}
	for _, parameter := range list.all() {
		values[parameter.at("name").text] = parameter.at("value").text
		c.becomes(parameter, "params")
	}
	maps.Copy(values, c.Params)
	return values
}

// readDependencies fills in a job's upstream jobs from the workflow edges that lead to its node, and from the node's inputs, which
// usually repeat the edges.
func (c *converter) readDependencies(n *node, edges []*node, job *spec.Job) {
	for _, edge := range edges {
		if id := edge.at("nodeId").text; id != "" && (id == n.at("id").text || id == n.at("name").text) {
			edge.at("nodeId").reported = true
			for _, dependency := range edge.at("depends").all() {
				c.readDependency(dependency, job)
			}
		}
	}
	for _, input := range n.at("inputs", "nodeOutputs").all() {
		c.readDependency(input, job)
	}
	c.ignore(n.at("inputs", "tables"), "It sets up DataX or DataWorks itself.")
}

func (c *converter) readDependency(dependency *node, job *spec.Job) {
	output := cmp.Or(dependency.at("output").text, dependency.at("data").text, dependency.at("nodeId").text)
	upstream := outputsOf(c.root)[strings.ToLower(output)]
	if upstream == "" && c.Upstream != nil {
		upstream = c.Upstream(output)
	}
	switch kind := cmp.Or(dependency.at("type").text, "Normal"); {
	case kind == "CrossCycleDependsOnSelf":
		job.AfterPrevious = true
		c.becomes(dependency, "after_previous")
	case kind != "Normal":
		c.differs(dependency, "A job can wait for its own previous date, but not for another job's.")
	case strings.HasSuffix(strings.ToLower(output), "_root"):
		c.ignore(dependency, "It is the project's root, which stands for no data.")
	case upstream == "":
		c.differs(dependency, "No job stands for the output %s, so nothing waits for it. Import that node too, and then this one again.", output)
	case upstream == job.Name:
		c.ignore(dependency, "With this value it changes nothing.")
	default:
		c.sets(dependency, "after", upstream)
		if !slices.Contains(job.After, upstream) {
			job.After = append(job.After, upstream)
		}
	}
}
