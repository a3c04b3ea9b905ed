package datax

import (
	"cmp"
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

// document is a file that is being imported. Its nodes share it.
type document struct {
	params *parameters
	report Report
	// refused is the set of the paths of the refused keys.
	refused map[string]bool
}

func newDocument(text string, options Options) *document {
	params := &parameters{given: options.Params, kept: map[string]string{}, once: options.Once, maxFilled: maxFilled(text)}
	return &document{params: params, refused: map[string]bool{}}
}

// load parses a file's JSON.
func load(text string, options Options) (*node, error) {
	file := newDocument(text, options)
	root, err := parse(file.params.fill(outsideText, text), file)
	return root, cmp.Or(file.params.overfilled(), err)
}

func (d *document) hasRefusals() bool { return len(d.refused) > 0 }

// Reasons why a key has no effect.
const (
	toolSetting  i18n.Format = "It sets up DataX or DataWorks itself."
	stepLabel    i18n.Format = "It only labels the step."
	neutralValue i18n.Format = "With this value it changes nothing."
)

// remark adds a report entry for a key, without marking the keys inside it as reported. A key that has been refused gets no more
// entries.
func (n *node) remark(outcome Outcome, format i18n.Format, args ...any) {
	if !n.file.refused[n.path] {
		n.file.report = append(n.file.report, Entry{Key: n.path, Outcome: outcome, Message: i18n.New(format, args...)})
	}
	if outcome == Refused {
		n.file.refused[n.path] = true
	}
}

// report adds a report entry that covers a key and everything inside it.
func (n *node) report(outcome Outcome, format i18n.Format, args ...any) {
	n.reported = true
	n.remark(outcome, format, args...)
}

func (n *node) refuse(format i18n.Format, args ...any) {
	n.report(Refused, format, args...)
}

// refuseFor refuses a key with err's message, unless err is nil.
func (n *node) refuseFor(err error) {
	if problem := fault.From(err); problem != nil {
		n.refuse("%s", problem.Message)
	}
}

func (n *node) differs(format i18n.Format, args ...any) {
	n.report(Differs, format, args...)
}

// honour reports that a key takes effect as it does in DataX. It does nothing if the file lacks the key.
func (n *node) honour(format i18n.Format, args ...any) {
	if n.kind != absent {
		n.report(Honoured, format, args...)
	}
}

func (n *node) ignore(format i18n.Format, args ...any) {
	if n.kind != absent && !n.reported {
		n.report(NoEffect, format, args...)
	}
}

// yieldsTo reports that a key has no effect, because another key takes its place.
func (n *node) yieldsTo(other *node) { n.ignore("%s says this instead.", other.path) }

// becomes reports that a key is imported into the named field of the job.
func (n *node) becomes(field i18n.Setting) {
	n.honour("It becomes the job's %s.", field)
}

// sets reports that a key is imported into the named field of the job, and shows the resulting value.
func (n *node) sets(field i18n.Setting, value any) {
	n.honour("It becomes the job's %s.", i18n.New("%s: %s", field, value))
}

// ignoreKeys reports that some of an object's keys, separated by spaces, do not affect the rows.
func (n *node) ignoreKeys(keys string, reason i18n.Format) {
	for key := range strings.FieldsSeq(keys) {
		n.at(key).ignore(reason)
	}
}

// refuseUnless refuses a key unless it is empty or has one of the accepted values, which describe what MaxSync does anyway.
func (n *node) refuseUnless(reason i18n.Format, accepted ...string) {
	if !n.accept(accepted...) {
		n.refuse(reason)
	}
}

// warnUnless reports a difference from DataX unless a key is empty or has one of the accepted values. The import still succeeds.
func (n *node) warnUnless(reason i18n.Format, accepted ...string) {
	if !n.accept(accepted...) {
		n.differs(reason)
	}
}

func (n *node) accept(accepted ...string) bool {
	isSame := func(value string) bool { return n.kind == scalar && strings.EqualFold(value, n.text()) }
	if !n.isEmpty() && !slices.ContainsFunc(accepted, isSame) {
		return false
	}
	n.ignore(neutralValue)
	return true
}

// reportUnknown reports every key that the import has not looked at. Inside a reader or writer, an unknown key is refused,
// because it may change the rows.
func (n *node) reportUnknown(inStep bool) {
	inStep = inStep || n.isStep
	switch {
	case n.reported:
	case n.overridden:
		n.differs("This key is written twice. As in DataX, only the last counts.")
	case len(n.items) > 0:
		for _, item := range n.items {
			item.reportUnknown(inStep)
		}
	case n.literal == "": // not isEmpty: a space or a tab is a real value if the key is a misspelled fieldDelimiter
		n.ignore("It is empty.")
	case inStep:
		n.refuse("MaxSync does not know this key, and so cannot tell whether it changes the rows. Correct it, or take it out.")
	default:
		n.differs("MaxSync does not know this key, and leaves it out.")
	}
}
