package spec

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// EventTime is the column that holds each event's own time or, if it came with none, the time at which it arrived.
const EventTime = "_event_time_"

// Defaults and limits of an intake.
const (
	DefaultMaxSpoolMB = 10 << 10
	MaxMaxSpoolMB     = 10 << 20
	MaxTagBytes       = 200
	minSecretBytes    = 16
)

var (
	tagName      = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:@=+-]*$`)
	unfitForTag  = regexp.MustCompile(`^$|^[^\pL\pN_]|[^\pL\pN_.:@=+-]`)
	tagPattern   = regexp.MustCompile(`^[\pL\pN_.:@=+*?-]+$`)
	intakeSecret = regexp.MustCompile(`^[\w+/=-]*$`)
)

// CheckTag validates the tag of pushed events. A tag is used as a directory name, so only safe characters are allowed.
func CheckTag(tag string) error {
	if len(tag) > MaxTagBytes || !tagName.MatchString(tag) {
		return fault.New(fault.Invalid, "A tag has up to %d bytes of letters, digits and _ . : @ = + -, and begins with a letter, a digit or _.", MaxTagBytes)
	}
	return nil
}

// NearestTag turns any text into a valid event tag, by replacing each forbidden character with _ and truncating the result.
func NearestTag(tag string) string {
	tag = unfitForTag.ReplaceAllString(tag, "_")
	return strings.ToValidUTF8(tag[:min(len(tag), MaxTagBytes)], "")
}

// WantsTag reports whether a job on an intake reads the events of a tag.
func (s Source) WantsTag(tag string) bool {
	return slices.ContainsFunc(s.Tables(), func(name TableName) bool {
		matches, _ := path.Match(name.Table, tag)
		return matches
	})
}

func (c Connection) validateIntake(problems *fault.Fields) {
	// The secret cannot contain a dot: a Forward sender that does not support shared keys sends its tag as SECRET.TAG.
	if c.Password != "" && (len(c.Password) < minSecretBytes || len(c.Password) > MaxTagBytes || !intakeSecret.MatchString(c.Password)) {
		problems.Add("password", "Give %d to %d letters, digits and _ + / = -, or leave this out to have a secret made.", minSecretBytes, MaxTagBytes)
	}
	if c.Path != "" {
		problems.Add("path", "Events are kept in MaxSync's data directory. Leave this out.")
	}
	checkRange(problems, "max_spool_mb", c.MaxSpoolMB, 1, MaxMaxSpoolMB)
	checkRange(problems, "max_connections", c.MaxConnections, 1, MaxMaxConnections)
	checkPatterns(problems, "protect", c.Protect)
}

// validateIntake checks a job whose source is an intake.
func (j Job) validateIntake(problems *fault.Fields) {
	if j.Mode != Append {
		problems.Add("mode", "Events are deleted once they are loaded, so a job can only add them. Choose mode %s.", Append)
	}
	for i, name := range j.Source.Tables() {
		field := "source.table"
		if len(j.Source.Shards) > 0 {
			field = fmt.Sprintf("source.shards[%d]", i)
		}
		if name.Table != "" && !tagPattern.MatchString(name.Table) {
			problems.Add(field, "Give a tag, or a pattern of tags such as web.*.")
		}
	}
	if j.Source.Where != "" {
		problems.Add("source.where", "Events cannot be filtered. Choose them by their tag.")
	}
	format := j.Source.Format
	if format.Type.IsTable() {
		problems.Add("source.format.type", "Choose one of: %s.", "jsonl, kv, nginx, pattern")
	}
	forFiles := map[string]bool{
		"charset": format.Charset != "", "line_separator": format.LineSeparator != "", "skip_lines": format.SkipLines != 0,
		"header": format.Header != nil, "sheet": format.Sheet != "", "growing": format.Growing != nil,
		"decimal_mark": format.DecimalMark != "",
	}
	for _, option := range slices.Sorted(maps.Keys(forFiles)) {
		if forFiles[option] {
			problems.Add("source.format."+option, "Only files have this option. Leave it out.")
		}
	}
}

// ValidateOn checks the settings of a job that depend on the type of its source.
func (j Job) ValidateOn(source Connection) error {
	var problems fault.Fields
	if source.Driver().Events {
		j.validateIntake(&problems)
	} else if j.PartitionBy.Period == Minute {
		problems.Add("partition_by.period", "Only pushed events can be partitioned by the minute.")
	}
	if j.EqualRows != "" && (j.Mode != Append || !source.Driver().Folder) {
		problems.Add("equal_rows", "Only a job that appends the files of a folder has this option. Leave it out.")
	} else if j.EqualRows != "" {
		checkChoice(&problems, "equal_rows", j.EqualRows, AskEqualRows, AddEqualRows, SkipEqualRows)
	}
	return problems.Err()
}
