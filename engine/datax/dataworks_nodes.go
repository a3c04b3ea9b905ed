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

func nodeName(n *node) string { return asName(cmp.Or(n.at("name").literal, n.at("id").literal)) }

func commandOf(n *node) string { return strings.ToUpper(n.at("script", "runtime", "command").literal) }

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
		if root, err := parse(file.Text, nil); err == nil && isNodeFile(root) {
			maps.Copy(outputs, outputsOf(root))
		}
	}
	return outputs
}

func outputsOf(root *node) map[string]string {
	outputs := map[string]string{}
	for _, flow := range flowsOf(root) {
		for _, n := range flow.at("nodes").all() {
			names := []string{n.at("id").literal, n.at("name").literal}
			for _, output := range n.at("outputs", "nodeOutputs").all() {
				names = append(names, output.at("data").literal, output.at("output").literal)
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

// workflow imports the nodes of one file.
type workflow struct {
	options     Options
	connections *connections
	// outputs is the result of outputsOf for the file.
	outputs map[string]string
	// script is File.script.
	script string
}

func convertNodes(root *node, script string, options Options) Conversion {
	w := workflow{options: options, connections: &connections{options: options}, outputs: outputsOf(root), script: script}
	var all []spec.Job
	var edges []*node
	for _, flow := range flowsOf(root) {
		edges = slices.Concat(edges, flow.at("flow").all(), flow.at("dependencies").all())
	}
	for _, flow := range flowsOf(root) {
		for _, n := range flow.at("nodes").all() {
			if jobs := w.readCode(n); len(jobs) > 0 {
				w.readTiming(n, flow, jobs)
				w.readDependencies(n, edges, &jobs[0])
				all = append(all, jobs...)
			}
		}
		flow.ignoreKeys("id name type owner description metadata script inputs outputs citable", toolSetting)
	}
	root.ignoreKeys("version kind metadata", "It only says what kind of file this is.")
	if accepted := root.file.report.Err() == nil; accepted && len(all) == 0 {
		root.at("spec", "nodes").refuse("The file has no node that copies a table or runs MaxCompute SQL.")
	} else if accepted {
		root.reportUnknown(false)
	}
	return conversionOf("DataWorks node", root.file.report, w.connections, all)
}

// readCode converts the code of a DataWorks node to jobs, in the order in which they must run.
func (w workflow) readCode(n *node) []spec.Job {
	script := n.at("script")
	content, command := script.at("content"), script.at("runtime", "command")
	code := cmp.Or(content.raw(), w.script)
	switch kind := commandOf(n); {
	case kind == "VIRTUAL":
		n.differs("A virtual node becomes no job, and a node that depends on it does not wait for what lies above it.")
		return nil
	case kind != "DI" && kind != "ODPS_SQL":
		command.refuse("Only nodes of the kinds DI and ODPS_SQL can become jobs.")
		return nil
	case strings.TrimSpace(code) == "":
		content.refuse("The node's code is not in this file. Import it together with the file of the same name that holds the code.")
		return nil
	}
	inner := w.convertCode(n, code)
	for _, entry := range inner.Report {
		entry.Key = strings.TrimSuffix(content.pathOf(entry.Key), ".")
		n.file.report = append(n.file.report, entry)
	}
	w.connections.added = append(w.connections.added, inner.Added...)
	w.connections.matched = append(w.connections.matched, inner.Matched...)
	w.connections.unmapped = append(w.connections.unmapped, inner.Unmapped...)
	content.reported = true
	n.at("name").becomes("name")
	script.ignoreKeys("id path language runtime extension", toolSetting)
	n.ignoreKeys("id metadata datasource runtimeResource instanceMode autoParse maxInternalConcurrency ignoreBranchConditionSkip outputs", toolSetting)
	return inner.Jobs
}

// convertCode converts a node's code as a file of its own. The node's parameters apply, unless the importer has given other values.
func (w workflow) convertCode(n *node, code string) Conversion {
	options := w.options
	options.Connections, options.Params = w.connections.known(), map[string]string{}
	for _, parameter := range n.at("script", "parameters").all() {
		options.Params[parameter.at("name").literal] = parameter.at("value").literal
		parameter.becomes("params")
	}
	maps.Copy(options.Params, w.options.Params)
	if commandOf(n) == "ODPS_SQL" {
		file := newDocument(code, options)
		job := spec.Job{Name: nodeName(n), Mode: spec.SQL, Params: file.params.kept}
		job.Target.Connection = w.connections.datasource(n.at("datasource", "name").required(), spec.MaxCompute).Name
		job.SQL = (&node{file: file, kind: scalar, literal: code}).template()
		return Conversion{Jobs: []spec.Job{job}, Report: file.report}
	}
	root, err := load(code, options)
	if err != nil {
		return refusal(err)
	}
	return convertCopy(nodeName(n), root, options)
}

// readDependencies fills in a job's upstream jobs from the workflow edges that lead to its node, and from the node's inputs, which
// usually repeat the edges.
func (w workflow) readDependencies(n *node, edges []*node, job *spec.Job) {
	for _, edge := range edges {
		if id := edge.at("nodeId").literal; id != "" && (id == n.at("id").literal || id == n.at("name").literal) {
			edge.at("nodeId").reported = true
			for _, dependency := range edge.at("depends").all() {
				w.readDependency(dependency, job)
			}
		}
	}
	for _, input := range n.at("inputs", "nodeOutputs").all() {
		w.readDependency(input, job)
	}
	n.at("inputs", "tables").ignore(toolSetting)
}

func (w workflow) readDependency(dependency *node, job *spec.Job) {
	output := cmp.Or(dependency.at("output").literal, dependency.at("data").literal, dependency.at("nodeId").literal)
	upstream := w.outputs[strings.ToLower(output)]
	if upstream == "" && w.options.Upstream != nil {
		upstream = w.options.Upstream(output)
	}
	switch kind := cmp.Or(dependency.at("type").literal, "Normal"); {
	case kind == "CrossCycleDependsOnSelf":
		job.AfterPrevious = true
		dependency.becomes("after_previous")
	case kind != "Normal":
		dependency.differs("A job can wait for its own previous date, but not for another job's.")
	case strings.HasSuffix(strings.ToLower(output), "_root"):
		dependency.ignore("It is the project's root, which stands for no data.")
	case upstream == "":
		dependency.differs("No job stands for the output %s, so nothing waits for it. Import that node too, and then this one again.", output)
	case upstream == job.Name:
		dependency.ignore(neutralValue)
	default:
		dependency.sets("after", upstream)
		if !slices.Contains(job.After, upstream) {
			job.After = append(job.After, upstream)
		}
	}
}
