package datax

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Outcome says how the import treated one key of a DataX file.
type Outcome string

// The outcomes, from the most to the least important.
const (
	// Refused stops the file from becoming a job.
	Refused Outcome = "refused"
	// Differs means that the key is accepted, but MaxSync behaves somewhat differently from DataX.
	Differs  Outcome = "differs"
	NoEffect Outcome = "no_effect"
	Honoured Outcome = "honoured"
)

var outcomes = []Outcome{Refused, Differs, NoEffect, Honoured}

// Entry is one line of the import report, about a key that the file has or lacks. It never contains a secret.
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
	// A validation error in a generated job or connection has a MaxSync field path, which is shown by its label.
	if strings.HasPrefix(e.Key, "jobs[") || strings.HasPrefix(e.Key, "connections[") {
		return i18n.New("%s", i18n.Setting(e.Key))
	}
	return i18n.Raw(e.Key)
}

// Report says what the import did with each key of a file. It is sorted by outcome, with refusals first.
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

// Refuse adds each problem in err to the report as a refusal under key. A nil err adds nothing.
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

// remark adds a report entry for a key, without marking the keys inside it as reported. A key that has been refused gets no more
// entries.
func (c *converter) remark(n *node, outcome Outcome, format i18n.Format, args ...any) {
	if !c.refused[n.path] {
		c.Report = append(c.Report, Entry{Key: n.path, Outcome: outcome, Message: i18n.New(format, args...)})
	}
	if outcome == Refused {
		c.refused[n.path] = true
	}
}

// report adds a report entry that covers a key and everything inside it.
func (c *converter) report(n *node, outcome Outcome, format i18n.Format, args ...any) {
	n.reported = true
	c.remark(n, outcome, format, args...)
}

func (c *converter) refuse(n *node, format i18n.Format, args ...any) {
	c.report(n, Refused, format, args...)
}

// refuseFor refuses a key with err's message, unless err is nil.
func (c *converter) refuseFor(n *node, err error) {
	if problem := fault.From(err); problem != nil {
		c.refuse(n, "%s", problem.Message)
	}
}

func (c *converter) differs(n *node, format i18n.Format, args ...any) {
	c.report(n, Differs, format, args...)
}

// honour reports that a key takes effect as it does in DataX. It does nothing if the file lacks the key.
func (c *converter) honour(n *node, format i18n.Format, args ...any) {
	if n.kind != absent {
		c.report(n, Honoured, format, args...)
	}
}

func (c *converter) ignore(n *node, format i18n.Format, args ...any) {
	if n.kind != absent && !n.reported {
		c.report(n, NoEffect, format, args...)
	}
}

// becomes reports that a key is imported into the named field of the job.
func (c *converter) becomes(n *node, field i18n.Setting) {
	c.honour(n, "It becomes the job's %s.", field)
}

// sets reports that a key is imported into the named field of the job, and shows the resulting value.
func (c *converter) sets(n *node, field i18n.Setting, value any) {
	c.honour(n, "It becomes the job's %s.", i18n.New("%s: %s", field, value))
}

// ignoredKeys is a space-separated list of DataX keys that do not affect the rows, with the reason to show in the report.
type ignoredKeys struct {
	keys   string
	reason i18n.Format
}

func (c *converter) ignoreAll(parent *node, groups ...ignoredKeys) {
	for _, group := range groups {
		for key := range strings.FieldsSeq(group.keys) {
			c.ignore(parent.at(key), group.reason)
		}
	}
}

// refuseUnless refuses a key unless it is empty or has one of the accepted values, which describe what MaxSync does anyway.
func (c *converter) refuseUnless(n *node, reason i18n.Format, accepted ...string) {
	if !c.accept(n, accepted) {
		c.refuse(n, reason)
	}
}

// warnUnless reports a difference from DataX unless a key is empty or has one of the accepted values. The import still succeeds.
func (c *converter) warnUnless(n *node, reason i18n.Format, accepted ...string) {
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

// reportUnknown reports every key that the converter has not looked at. Inside a reader or writer, an unknown key is refused,
// because it may change the rows.
func (c *converter) reportUnknown(n *node, inStep bool) {
	inStep = inStep || slices.Contains(c.steps, n)
	switch {
	case n.reported:
	case n.overridden:
		c.differs(n, "This key is written twice. As in DataX, only the last counts.")
	case len(n.items) > 0:
		for _, item := range n.items {
			c.reportUnknown(item, inStep)
		}
	case n.text == "": // not isEmpty: a space or a tab is a real value if the key is a misspelled fieldDelimiter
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
