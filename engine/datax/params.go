package datax

import (
	"regexp"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// maxKeptBytes is the longest value that a job parameter can hold. A longer value is substituted into the job's text instead.
const maxKeptBytes = 1024

var (
	argument   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\$\[[^\]]*\]|\S)+`)
	assignment = regexp.MustCompile(`(?s)^(?:-D)?([A-Za-z_][\w.]*)=(.*)$`)
	reference  = regexp.MustCompile(`\$\{[\w.]+\}|\$\w+`)
	// outsideText finds parameter references outside JSON strings and comments. It matches strings and comments whole, so that fill
	// skips them.
	outsideText = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//[^\n]*|/\*.*?\*/|` + reference.String())
	dateValue   = regexp.MustCompile(`^'?(?:19|20)\d\d-?[01]\d-?[0-3]\d`)
)

// ParseParams parses parameters as DataX takes them after -p, such as -Dday=20240310 -Dat='2024-03-10 02:00', or as DataWorks
// writes them, such as day=$[yyyymmdd-1]. Its error quotes no value, because a value may be a password.
func ParseParams(lines ...string) (map[string]string, error) {
	values := map[string]string{}
	for i, word := range argument.FindAllString(strings.Join(lines, " "), -1) {
		parts := assignment.FindStringSubmatch(unquote(word))
		if parts == nil {
			return nil, fault.At("params", "Parameter %d is not written as -Dname=value. Put a value with spaces in quotes.", i+1)
		}
		values[parts[1]] = unquote(parts[2])
	}
	return values, nil
}

// unquote removes one pair of enclosing quotes. It leaves a quoted list such as "a","b" unchanged.
func unquote(text string) string {
	for _, quote := range []string{`"`, `'`} {
		if strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) && strings.Count(text, quote) == 2 {
			return text[1 : len(text)-1]
		}
	}
	return text
}

func nameOf(reference string) string { return strings.Trim(reference, "${}") }

// parameters fills in the references of one file, such as ${day}.
type parameters struct {
	// given are the importer's values. kept are those that become the job's params, because each run fills them in.
	given, kept map[string]string
	// once is Options.Once.
	once bool
	// filled counts the bytes that substitution has added to the file. maxFilled is the limit on that.
	filled, maxFilled int
}

// fill substitutes the given parameter values for the references, such as ${day}, that pattern finds in text. It adds at most
// p.maxFilled bytes in total.
func (p *parameters) fill(pattern *regexp.Regexp, text string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		value, given := p.given[nameOf(match)]
		if !given || match[0] != '$' {
			return match
		}
		if p.filled += len(value); p.filled > p.maxFilled {
			return ""
		}
		return value
	})
}

// maxFilled returns how many bytes parameter substitution may add to a file. The limit grows with the file's size, so that
// importing many small files cannot use much memory.
func maxFilled(text string) int { return 2*len(text) + 64<<10 }

// overfilled returns an error if substitution has reached its limit.
func (p *parameters) overfilled() error {
	if p.filled <= p.maxFilled {
		return nil
	}
	return fault.New(fault.TooMany, "Parameters can add at most %d bytes to this file.", p.maxFilled)
}

// filled returns a scalar's text with the given parameters substituted, and with its spaces.
func (n *node) filled() string { return n.file.params.fill(reference, n.raw()) }

// text returns a key's value with its parameters substituted. It refuses a value that depends on the date, such as ${bizdate}.
func (n *node) text() string {
	text := strings.TrimSpace(n.filled())
	if _, err := params.Expand(text, nil, time.Time{}); err != nil {
		n.refuse("%s Give it with %s, as -Dname=value.", fault.From(err).Message, i18n.Setting("-p"))
		return ""
	}
	if params.Varies(text, nil) {
		n.refuse("This cannot change with the date. Give its parameter a fixed value with %s.", i18n.Setting("-p"))
		return ""
	}
	return text
}

// secret returns a key's value, such as a password, with its parameters substituted. No message quotes it, and an unknown $name is
// kept as plain text.
func (n *node) secret() string {
	for _, match := range reference.FindAllString(n.raw(), -1) {
		if _, given := n.file.params.given[nameOf(match)]; !given && strings.HasPrefix(match, "${") {
			n.refuse("It names a parameter that is not given. Give it with %s, as -Dname=value.", i18n.Setting("-p"))
		}
	}
	return n.filled()
}

// credential returns the value of a key such as username or password, which is used only if a new connection is added.
func (n *node) credential() string {
	value := n.secret()
	n.honour("It goes into the connection, unless a saved one is used.")
	return value
}

// template returns a key's value with its parameter references kept, for each run to fill in. The given values become the job's
// params.
func (n *node) template() string {
	p := n.file.params
	text := reference.ReplaceAllStringFunc(strings.TrimSpace(n.raw()), func(match string) string {
		value, given := p.given[nameOf(match)]
		if !given || len(value) > maxKeptBytes {
			return p.fill(reference, match)
		}
		if _, kept := p.kept[nameOf(match)]; !kept && !p.once && dateValue.MatchString(value) {
			n.remark(Differs, "The parameter %s is fixed at %s for every run. To follow the business date, give it as ${bizdate} or $[yyyy-mm-dd-1].", nameOf(match), value)
		}
		p.kept[nameOf(match)] = value
		return match
	})
	if _, err := params.Expand(text, p.kept, time.Time{}); err != nil {
		n.refuse("%s Give it with %s, as -Dname=value.", fault.From(err).Message, i18n.Setting("-p"))
		return ""
	}
	return text
}

// statement is like template, for SQL. It removes the final semicolon.
func (n *node) statement() string {
	return strings.TrimRight(n.template(), ";； \t\r\n")
}

// isStar reports whether a list of columns is just *.
func (n *node) isStar() bool {
	items := n.all()
	return len(items) == 1 && strings.TrimSpace(n.file.params.fill(reference, items[0].literal)) == "*"
}

// example expands a template for an arbitrary date, so that its syntax can be checked.
func (p *parameters) example(template string) string {
	text, _ := params.Expand(template, p.kept, time.Date(2024, time.March, 11, 2, 0, 0, 0, time.UTC))
	return text
}
