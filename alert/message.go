package alert

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/maxsync/maxsync/i18n"
)

// Message is a batch of events that are sent to a channel together.
type Message struct {
	Events []Event
	Lang   i18n.Lang
	// Console is the console's base URL, for links. If it is empty, the message has no link.
	Console string
	// Mentions has the channel's id for each job owner.
	Mentions Mentions
}

const (
	namesPerCause = 8
	maxCauseRunes = 240
)

var headings = map[Topic]i18n.Format{
	Failure:      "%d {job|jobs} failed",
	Lateness:     "%d {job is|jobs are} late",
	Shrinkage:    "%d {table|tables} lost most rows",
	CheckWarning: "%d {job has|jobs have} quality warnings",
	SchemaChange: "%d {job has|jobs have} column changes to decide",
	Recovery:     "%d {job|jobs} recovered",
}

func (m Message) say(format i18n.Format, args ...any) string {
	return i18n.New(format, args...).Labelled(m.Lang)
}

// subject returns the message's first line, which has only counts and no user's text. It starts with [MaxSync], so that a robot
// can be set to require that keyword.
func (m Message) subject() string {
	var parts []string
	for _, topic := range Topics {
		if jobs := jobsOf(m.about(topic)); len(jobs) > 0 {
			parts = append(parts, m.say(headings[topic], len(jobs)))
		}
	}
	return "[MaxSync] " + cmp.Or(strings.Join(parts, " · "), m.say("This is a test. Alerts will arrive here."))
}

func (m Message) about(topic Topic) []Event {
	return slices.DeleteFunc(slices.Clone(m.Events), func(event Event) bool { return event.Topic != topic })
}

func jobsOf(events []Event) []string {
	var jobs []string
	for _, event := range events {
		jobs = append(jobs, event.Job)
	}
	slices.Sort(jobs)
	return slices.Compact(jobs)
}

// text returns the message in at most limit bytes. The subject and the link are always included; paragraphs that do not fit are
// left out.
func (m Message) text(limit int) string {
	head, foot, cut := m.subject(), "", "\n\n"+m.say("The console shows the rest.")
	if m.Console != "" {
		foot = "\n\n" + m.link()
	}
	body := ""
	for _, topic := range Topics {
		for _, group := range byCause(m.about(topic)) {
			paragraph := "\n\n" + m.paragraph(group)
			if len(head+body+paragraph+cut+foot) > limit {
				return head + body + cut + foot
			}
			body += paragraph
		}
	}
	return head + body + foot
}

// byCause groups the events whose causes are the same sentence, ignoring names and numbers. The largest group comes first.
func byCause(events []Event) [][]Event {
	var groups [][]Event
	index := map[string]int{}
	for _, event := range events {
		pattern := event.Cause.Pattern()
		if _, known := index[pattern]; !known {
			index[pattern], groups = len(groups), append(groups, nil)
		}
		groups[index[pattern]] = append(groups[index[pattern]], event)
	}
	slices.SortStableFunc(groups, func(a, b []Event) int { return len(b) - len(a) })
	return groups
}

var labels = map[Topic]i18n.Format{
	Failure: "Failed (%s): %s", Lateness: "Late (%s): %s", SchemaChange: "Column changes (%s): %s", Recovery: "Recovered (%s): %s",
	Shrinkage: "Lost most rows (%s): %s", CheckWarning: "Quality warnings (%s): %s",
}

func (m Message) paragraph(group []Event) string {
	first, names := group[0], m.some(jobsOf(group))
	paragraph := plain(m.say(labels[first.Topic], datesOf(group), names))
	cause := first.Cause.Labelled(m.Lang)
	if slices.ContainsFunc(group, func(event Event) bool { return event.Cause.Labelled(m.Lang) != cause }) {
		cause = m.say("For example, %s: %s", first.Job, cause)
	}
	if runes := []rune(cause); len(runes) > maxCauseRunes {
		cause = string(runes[:maxCauseRunes]) + "…"
	}
	paragraph = strings.TrimSpace(paragraph + "\n" + plain(cause))
	if owners := ownersOf(group); len(owners) > 0 {
		paragraph += "\n" + plain(m.say("Owner: %s", m.some(owners)))
	}
	return paragraph
}

func (m Message) some(names []string) string {
	listed := strings.Join(names[:min(len(names), namesPerCause)], ", ")
	if len(names) > namesPerCause {
		return m.say("%s and %d more", listed, len(names)-namesPerCause)
	}
	return listed
}

func datesOf(events []Event) string {
	first, last := events[0].BusinessDate, events[0].BusinessDate
	for _, event := range events {
		first, last = min(first, event.BusinessDate), max(last, event.BusinessDate)
	}
	return strings.Join(slices.Compact([]string{first, last}), "–")
}

func (m Message) link() string {
	switch {
	case len(m.Events) != 1 || m.Events[0].Job == "":
		return m.Console + "/"
	case m.Events[0].RunID != 0:
		return fmt.Sprint(m.Console, "/runs/", m.Events[0].RunID)
	}
	return m.Console + "/jobs/" + url.PathEscape(m.Events[0].Job)
}

// markupEscaper replaces markup with full-width characters that look the same. Even in a text message, the robots act on <at> and
// <a> tags, @names and [label](address).
var markupEscaper = strings.NewReplacer("<", "＜", ">", "＞", "@", "＠", "](", "]（", "&#", "＆#", "&lt", "＆lt", "://", "：//")

// plain makes text that may come from a user safe for a message: one line, with no markup, mentions or links.
func plain(text string) string {
	return markupEscaper.Replace(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text))
}
