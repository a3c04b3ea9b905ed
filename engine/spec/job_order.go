package spec

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Connections looks up a job's source and target connections, and checks that each has a suitable type. The source is returned with
// its Peers. For a SQL job, the source is the zero Connection.
func (j Job) Connections(known []Connection) (source, target Connection, err error) {
	var problems fault.Fields
	find := func(path, name string, wantMaxCompute bool) Connection {
		i := slices.IndexFunc(known, func(c Connection) bool { return strings.EqualFold(c.Name, name) })
		switch {
		case name == "":
			return Connection{}
		case i < 0:
			problems.Add(path, "There is no connection named %s.", name)
			return Connection{}
		case wantMaxCompute && !known[i].Driver().Target:
			problems.Add(path, "%s is not a MaxCompute connection.", name)
		case !wantMaxCompute && known[i].Driver().Target:
			problems.Add(path, "%s is a MaxCompute connection, so it cannot be a source.", name)
		}
		return known[i]
	}
	source = find("source.connection", j.Source.Connection, false)
	if len(problems) == 0 {
		source, err = source.Reading(j.Source, known)
		problems.Include("", err)
	}
	target = find("target.connection", j.Target.Connection, true)
	if len(problems) == 0 && source.Name != "" {
		problems.Include("", j.ValidateOn(source))
	}
	return source, target, problems.Err()
}

// InOrder sorts jobs topologically, so that each comes after its upstream jobs, and otherwise keeps their order. It ignores
// upstream names that are not in the list. If the jobs have a cycle, it returns the cycle's names instead, such as [a b a].
func InOrder(jobs []Job) (ordered []Job, cycle []string) {
	index := make(map[string]int, len(jobs))
	for i, job := range jobs {
		index[strings.ToLower(job.Name)] = i
	}
	entered, done := make([]bool, len(jobs)), make([]bool, len(jobs))
	var trail []string
	var visit func(i int) bool
	visit = func(i int) bool {
		if done[i] {
			return true
		}
		if trail = append(trail, jobs[i].Name); entered[i] {
			return false
		}
		entered[i] = true
		for _, name := range jobs[i].After {
			if before, known := index[strings.ToLower(name)]; known && !visit(before) {
				return false
			}
		}
		trail, done[i], ordered = trail[:len(trail)-1], true, append(ordered, jobs[i])
		return true
	}
	for i := range jobs {
		if !visit(i) {
			return nil, trail[slices.Index(trail, trail[len(trail)-1]):]
		}
	}
	return ordered, nil
}

// ErrCycle returns the error for a cycle of job dependencies, such as InOrder finds.
func ErrCycle(cycle []string) error {
	return fault.New(fault.Invalid, "These jobs would wait for each other: %s.", strings.Join(cycle, " → "))
}
