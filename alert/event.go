// Package alert writes alerts, and sends them to chat robots, mail servers and webhooks. It stores nothing.
package alert

import "github.com/maxsync/maxsync/i18n"

// Topic is a kind of event that a channel can subscribe to.
type Topic string

// What an alert can be about. A channel subscribes to some of these topics.
const (
	Failure      Topic = "failure"
	Lateness     Topic = "lateness"
	Shrinkage    Topic = "shrinkage"
	CheckWarning Topic = "check_warning"
	SchemaChange Topic = "schema_change"
	Recovery     Topic = "recovery"
	// Test is the topic of the message that a user sends to try a channel.
	Test Topic = "test"
)

// Topics lists the topics that a channel can subscribe to, in the order in which a message reports them.
var Topics = []Topic{Failure, Lateness, Shrinkage, CheckWarning, SchemaChange, Recovery}

// Event is one thing that happened to one job. It never holds a value of a row.
type Event struct {
	// ID stays the same when a delivery is retried, so that a receiver can detect a duplicate.
	ID           int64     `json:"id"`
	Topic        Topic     `json:"topic"`
	Job          string    `json:"job,omitempty"`
	Owner        string    `json:"owner,omitempty"`
	BusinessDate string    `json:"business_date,omitempty"`
	RunID        int64     `json:"run_id,omitempty"`
	Cause        i18n.Text `json:"cause,omitzero"`
}
