package datax

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Outcome is what became of a key.
type Outcome string

// The outcomes, from the one that most needs a look to the one that least does.
const (
	// Refused stops the file from becoming a job.
	Refused Outcome = "refused"
	// Differs is where MaxSync does not quite do as DataX would.
	Differs  Outcome = "differs"
	NoEffect Outcome = "no_effect"
	Honoured Outcome = "honoured"
)

var outcomes = []Outcome{Refused, Differs, NoEffect, Honoured}

// Entry accounts for one key of a file, or for one that it lacks. It never holds a secret.
type Entry struct {
	// Key is a path such as job.content[0].reader.parameter.where, or a field of the job. It is empty for the whole file.
	Key     string    `json:"key"`
	Outcome Outcome   `json:"outcome"`
	Message i18n.Text `json:"message"`
}

// Place names the entry's key for a person.
func (e Entry) Place() i18n.Text {
	if e.Key == "" {
		return i18n.New("The whole file")
	}
	// What is wrong with a definition that was made of the file is at a job file's key, not at one of DataX's.
	if strings.HasPrefix(e.Key, "jobs[") || strings.HasPrefix(e.Key, "connections[") {
		return i18n.New("%s", i18n.Setting(e.Key))
	}
	return i18n.Raw(e.Key)
}

// Report has its refusals first.
type Report []Entry

// Err returns the refusals as a fault, or nil if there are none.
func (r Report) Err() error {
	var problems fault.Fields
	for _, entry := range r {
		if entry.Outcome == Refused {
			problems = append(problems, fault.Field{Path: entry.Key, Message: entry.Message})
		}
	}
	return problems.Err()
}

// Refuse adds the problems of err, if any, at a key.
func (c *Conversion) Refuse(key string, err error) {
	var problems fault.Fields
	problems.Include(key, err)
	for _, problem := range problems {
		c.Report = append(c.Report, Entry{Key: problem.Path, Outcome: Refused, Message: problem.Message})
	}
	c.conclude()
}

func (c *Conversion) conclude() {
	slices.SortStableFunc(c.Report, func(a, b Entry) int { return slices.Index(outcomes, a.Outcome) - slices.Index(outcomes, b.Outcome) })
	if c.Report.Err() != nil {
		c.Jobs, c.Added, c.Matched = nil, nil, nil
	}
}

// remark adds an entry, and leaves the keys inside the node to be accounted for. A refusal is a key's last word.
func (c *converter) remark(n *node, outcome Outcome, format i18n.Format, args ...any) {
	if !c.refused[n.path] {
		c.Report = append(c.Report, Entry{Key: n.path, Outcome: outcome, Message: i18n.New(format, args...)})
	}
	if outcome == Refused {
		c.refused[n.path] = true
	}
}

func (c *converter) settle(n *node, outcome Outcome, format i18n.Format, args ...any) {
	n.settled = true
	c.remark(n, outcome, format, args...)
}

func (c *converter) refuse(n *node, format i18n.Format, args ...any) {
	c.settle(n, Refused, format, args...)
}

// refuseFor refuses a key for another package's reason, if there is one.
func (c *converter) refuseFor(n *node, err error) {
	if problem := fault.From(err); problem != nil {
		c.refuse(n, "%s", problem.Message)
	}
}

func (c *converter) differs(n *node, format i18n.Format, args ...any) {
	c.settle(n, Differs, format, args...)
}

// honour and ignore say nothing of a key that the file lacks.
func (c *converter) honour(n *node, format i18n.Format, args ...any) {
	if n.kind != absent {
		c.settle(n, Honoured, format, args...)
	}
}

func (c *converter) ignore(n *node, format i18n.Format, args ...any) {
	if n.kind != absent && !n.settled {
		c.settle(n, NoEffect, format, args...)
	}
}

// becomes honours a key by naming the job's field that it fills.
func (c *converter) becomes(n *node, field i18n.Setting) {
	c.honour(n, "It becomes the job's %s.", field)
}

// sets is becomes for a key whose value is worth repeating.
func (c *converter) sets(n *node, field i18n.Setting, value any) {
	c.honour(n, "It becomes the job's %s.", i18n.New("%s: %s", field, value))
}

// inert lists keys that change no row, divided by spaces, with the reason.
type inert struct {
	keys   string
	reason i18n.Format
}

func (c *converter) ignoreAll(parent *node, groups ...inert) {
	for _, group := range groups {
		for key := range strings.FieldsSeq(group.keys) {
			c.ignore(parent.at(key), group.reason)
		}
	}
}

// only accepts a key just with one of the values that mean what MaxSync does anyway.
func (c *converter) only(n *node, reason i18n.Format, accepted ...string) {
	if !c.accept(n, accepted) {
		c.refuse(n, reason)
	}
}

// unlike is as only, for a key whose other values are a difference to know of, and no reason to refuse the file.
func (c *converter) unlike(n *node, reason i18n.Format, accepted ...string) {
	if !c.accept(n, accepted) {
		c.differs(n, reason)
	}
}

func (c *converter) accept(n *node, accepted []string) bool {
	isSame := func(value string) bool { return n.kind == scalar && strings.EqualFold(value, c.text(n)) }
	if !n.isEmpty() && !slices.ContainsFunc(accepted, isSame) {
		return false
	}
	c.ignore(n, "With this value it changes nothing.")
	return true
}

// accountForRest reports every key that nothing has looked at. Among a step's keys, an unknown one may change rows.
func (c *converter) accountForRest(n *node, inStep bool) {
	inStep = inStep || slices.Contains(c.steps, n)
	switch {
	case n.settled:
	case n.overridden:
		c.differs(n, "This key is written twice. As in DataX, only the last counts.")
	case len(n.items) > 0:
		for _, item := range n.items {
			c.accountForRest(item, inStep)
		}
	case n.text == "": // a space or a tab may be the value of a misspelt separator
		c.ignore(n, "It is empty.")
	case inStep:
		c.refuse(n, "MaxSync does not know this key, and so cannot tell whether it changes the rows. Correct it, or take it out.")
	default:
		c.differs(n, "MaxSync does not know this key, and leaves it out.")
	}
}

func firstProblem(err error) i18n.Text {
	return fault.From(err).Fields[0].Text()
}
