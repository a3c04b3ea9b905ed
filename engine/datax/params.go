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

// fill substitutes the given parameter values for the references, such as ${day}, that pattern finds in text. It adds at most
// c.maxFilled bytes in total.
func (c *converter) fill(pattern *regexp.Regexp, text string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		value, given := c.Params[nameOf(match)]
		if !given || match[0] != '$' {
			return match
		}
		if c.filled += len(value); c.filled > c.maxFilled {
			return ""
		}
		return value
	})
}

// maxFilled returns how many bytes parameter substitution may add to a file. The limit grows with the file's size, so that
// importing many small files cannot use much memory.
func maxFilled(file File) int { return 2*len(file.Text) + 64<<10 }

func (c *converter) errOverfilled() *fault.Error {
	return fault.New(fault.TooMany, "Parameters can add at most %d bytes to this file.", c.maxFilled)
}

// text returns a key's value with its parameters substituted. It refuses a value that depends on the date, such as ${bizdate}.
func (c *converter) text(n *node) string {
	text := strings.TrimSpace(c.fill(reference, c.raw(n)))
	if _, err := params.Expand(text, nil, time.Time{}); err != nil {
		c.refuse(n, "%s Give it with %s, as -Dname=value.", fault.From(err).Message, i18n.Setting("-p"))
		return ""
	}
	if params.Varies(text, nil) {
		c.refuse(n, "This cannot change with the date. Give its parameter a fixed value with %s.", i18n.Setting("-p"))
		return ""
	}
	return text
}

// secret returns a key's value, such as a password, with its parameters substituted. No message quotes it, and an unknown $name is
// kept as plain text.
func (c *converter) secret(n *node) string {
	text := c.raw(n)
	for _, match := range reference.FindAllString(text, -1) {
		if _, given := c.Params[nameOf(match)]; !given && strings.HasPrefix(match, "${") {
			c.refuse(n, "It names a parameter that is not given. Give it with %s, as -Dname=value.", i18n.Setting("-p"))
		}
	}
	return c.fill(reference, text)
}

// template returns a key's value with its parameter references kept, for each run to fill in. The given values become the job's
// params.
func (c *converter) template(n *node) string {
	text := reference.ReplaceAllStringFunc(strings.TrimSpace(c.raw(n)), func(match string) string {
		value, given := c.Params[nameOf(match)]
		if !given || len(value) > maxKeptBytes {
			return c.fill(reference, match)
		}
		if _, kept := c.job.Params[nameOf(match)]; !kept && !c.Once && dateValue.MatchString(value) {
			c.remark(n, Differs, "The parameter %s is fixed at %s for every run. To follow the business date, give it as ${bizdate} or $[yyyy-mm-dd-1].", nameOf(match), value)
		}
		c.job.Params[nameOf(match)] = value
		return match
	})
	if _, err := params.Expand(text, c.job.Params, time.Time{}); err != nil {
		c.refuse(n, "%s Give it with %s, as -Dname=value.", fault.From(err).Message, i18n.Setting("-p"))
		return ""
	}
	return text
}

// example expands a template for an arbitrary date, so that its syntax can be checked.
func (c *converter) example(template string) string {
	text, _ := params.Expand(template, c.job.Params, time.Date(2024, time.March, 11, 2, 0, 0, 0, time.UTC))
	return text
}
