package manual

// Topic is a place in the manual that the console, the command line or the API refers to. The zero Topic is no place.
// Only this file can make a Topic, so a test can check that every topic exists.
type Topic struct {
	// Page is the name of a page. Anchor is that of an English heading on the page, or empty for the page's top.
	page, anchor string
}

// Topics lists every topic.
var Topics []Topic

func topic(page, anchor string) Topic {
	Topics = append(Topics, Topic{page, anchor})
	return Topic{page, anchor}
}

// The topics.
var (
	GettingStarted = topic("getting-started", "")
)

// Page returns the name of the topic's page, as `maxsync manual` takes it.
func (t Topic) Page() string { return t.page }

// URL returns the address at which the console serves the topic, in either language.
func (t Topic) URL() string { return address(t.page, t.anchor) }
