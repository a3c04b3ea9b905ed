package manual

import (
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Topic is a place in the manual that the console, the command line or the API refers to. The zero Topic refers to nothing.
// Only this file can make a Topic, so a test can check that every topic exists.
type Topic struct {
	// page is the name of a page. anchor belongs to an English heading on the page, and is empty for the top of the page.
	page, anchor string
}

// Topics lists every topic.
var Topics []Topic

func topic(page, anchor string) Topic {
	Topics = append(Topics, Topic{page, anchor})
	return Topic{page, anchor}
}

// The topics, in the order of the contents.
var (
	GettingStarted = topic("getting-started", "")
	UnixTimestamps = topic("unix-timestamps", "")
	WholeDatabase  = topic("whole-database", "")
	FollowChanges  = topic("follow-changes", "")
	CollectLogs    = topic("collect-logs", "")
	RunFailed      = topic("run-failed", "")
	WrongNumber    = topic("wrong-number", "")

	SyncModes     = topic("sync-modes", "")
	Scheduling    = topic("scheduling", "")
	Checks        = topic("checks", "")
	Migration     = topic("migration", "")
	SensitiveData = topic("sensitive-data", "")
	RealTime      = topic("real-time", "")
	PushedLogs    = topic("logs", "")
	MySQL         = topic("mysql", "")
	PostgreSQL    = topic("postgresql", "")
	SQLServer     = topic("sqlserver", "")
	MongoDB       = topic("mongodb", "")
	Files         = topic("files", "")
	Bastion       = topic("bastion", "")
	MaxCompute    = topic("maxcompute", "")
	DataX         = topic("datax", "")
	Queries       = topic("catalog", "queries")
	ManyJobs      = topic("many-jobs", "")
	Alerts        = topic("alerts", "")
	People        = topic("operations", "people")
	Limits        = topic("operations", "limits")
	JobFiles      = topic("job-files", "")
	JobKeys       = topic("job-files", "jobs")
	Repointing    = topic("job-files", "point-a-connection-somewhere-else")
	Tokens        = topic("api", "tokens")
)

// repointCode is the code of the question that is asked when a connection's address changes. Package app calls it Repoint.
const repointCode = "repoint"

// ForError returns the topic that helps with an error wherever the error appears, or the zero Topic.
func ForError(problem *fault.Error) Topic {
	switch {
	case problem == nil:
		return Topic{}
	case problem.Kind == fault.Consent && problem.Code == repointCode:
		return Repointing
	case problem.Kind == fault.Consent:
		return RunFailed
	case problem.Kind == fault.TooMany:
		return Limits
	}
	return Topic{}
}

// Page returns the name of the topic's page, as `maxsync manual` takes it.
func (t Topic) Page() string { return t.page }

// URL returns the address at which the console serves the topic in either language. The zero Topic has an empty address.
func (t Topic) URL() string {
	if t == (Topic{}) {
		return ""
	}
	return address(t.page, t.anchor)
}

// Title returns the topic's heading in the embedded manual.
func (t Topic) Title(lang i18n.Lang) string {
	page, err := Embedded().Page(lang, t.page)
	if err != nil {
		return t.page
	}
	for _, section := range page.Sections {
		if t.anchor != "" && (section.Anchor == t.anchor || section.translatedAnchor == t.anchor) {
			return section.Title
		}
	}
	return page.Title
}
