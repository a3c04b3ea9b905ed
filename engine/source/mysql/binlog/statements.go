package binlog

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// Logged statements are not parsed. To be safe, a statement that mentions a table's name is assumed to have changed that table.
var (
	// firstWords matches a statement's first two words. It skips comments, except those that the server executes.
	firstWords    = regexp.MustCompile(`(?s)^(?:\s+|/\*m?!\d*|/\*.*?\*/|(?:--|#)[^\n]*\n)*([a-z]+)\s*([a-z]*)`)
	dropsDatabase = regexp.MustCompile(`\b(drop|replace)\s+(database|schema)\b`)
	xaID          = regexp.MustCompile(`x'[0-9a-f]*',x'[0-9a-f]*',\d+`)
)

func wroteByStatement() i18n.Text {
	return i18n.New("A write was logged as a statement and not as rows, so it compares every row. Check that binlog_format is ROW.")
}

func altered(table spec.TableName) i18n.Text {
	return i18n.New("%s was altered, emptied or replaced, so it compares every row.", table)
}

// collectStatement handles an SQL statement in the binlog. database is the statement's default database, and may be empty.
func (c *collector) collectStatement(ctx context.Context, database, text string) error {
	if text == "BEGIN" {
		return nil
	}
	s := newStatement(database, text)
	var verb, object string
	if words := firstWords.FindStringSubmatch(s.text); words != nil {
		verb, object = words[1], words[2]
	}
	switch verb {
	case "begin", "commit", "rollback", "savepoint", "release", "grant", "revoke", "flush", "optimize":
	case "xa":
		c.collectXA(object, xaID.FindString(s.text))
	case "create", "alter", "drop", "rename", "truncate", "repair", "analyze":
		if object != "user" {
			return c.collectDDL(ctx, s)
		}
	default:
		// Through a view, trigger or function, a write can change any table, so mark them all. The exceptions are the constant
		// heartbeat writes of Alibaba's RDS and of pt-heartbeat.
		isHeartbeat := s.mentions("ha_health_check") || s.mentions("heartbeat")
		for _, t := range c.all() {
			if !isHeartbeat || (s.concerns(t.name.Database) && s.mentions(t.name.Table)) {
				c.markAllRows(t, wroteByStatement())
			}
		}
	}
	return nil
}

func (c *collector) collectXA(step, id string) {
	switch step {
	case "end":
		c.prepare(id)
	case "commit":
		c.commitPrepared(id)
	case "rollback":
		delete(c.prepared, id)
	}
}

func (c *collector) collectDDL(ctx context.Context, s statement) error {
	dropsAll := dropsDatabase.MatchString(s.text)
	var changed []*table
	for _, t := range c.all() {
		if s.concerns(t.name.Database) && (dropsAll || s.mentions(t.name.Table)) {
			c.markAllRows(t, altered(t.name))
			changed = append(changed, t.withDescendants()...)
		}
	}
	return c.forget(ctx, changed...)
}

// statement is an SQL statement from the binlog, with its text in lower case.
type statement struct {
	database, text string
	isUTF8         bool
}

func newStatement(database, text string) statement {
	return statement{database: database, text: strings.ToLower(text), isUTF8: utf8.ValidString(text)}
}

func (s statement) concerns(database string) bool {
	return strings.EqualFold(s.database, database) || s.mentions(database)
}

// mentions reports whether a name stands in the text as a whole word.
func (s statement) mentions(name string) bool {
	// Assume a match if the name could be spelled differently: it has a quotation mark, or is not ASCII in a statement that is
	// not UTF-8.
	if strings.ContainsAny(name, "`\"") || (!s.isUTF8 && !isASCII([]byte(name))) {
		return true
	}
	name = strings.ToLower(name)
	for from := 0; ; from++ {
		at := strings.Index(s.text[from:], name)
		if at < 0 {
			return false
		}
		from += at
		if !s.hasWordByte(from-1) && !s.hasWordByte(from+len(name)) {
			return true
		}
	}
}

func (s statement) hasWordByte(at int) bool {
	if at < 0 || at >= len(s.text) {
		return false
	}
	b := s.text[at]
	return b == '_' || (b >= 'a' && b <= 'z') || (b >= '0' && b <= '9')
}
