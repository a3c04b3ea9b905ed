package eventlog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/i18n"
)

// A job's rejected events are kept for Keep, and up to maxRejectedBytes. Keep also holds for events that no job wants.
const (
	Keep             = 7 * 24 * time.Hour
	maxRejectedBytes = 1 << 30
)

// Rejected is an event that a job could not load.
type Rejected struct {
	Tag    string    `json:"tag"`
	Time   time.Time `json:"time"`
	Column string    `json:"column,omitempty"`
	Reason i18n.Text `json:"reason"`
	// Text is the event without what the job excludes or masks. It is empty where that could not be taken out.
	Text []byte `json:"text,omitempty"`
}

// Rejects is where the events that jobs have rejected outlast their segments. It is a spool with a tag for each job.
type Rejects struct{ spool *Spool }

// Rejects returns the rejected events of a spool's jobs.
func (s *Spool) Rejects() Rejects { return Rejects{Open(filepath.Join(s.dir, ".rejected"))} }

func tagOfJob(job string) string { return fmt.Sprintf("%x", NewID([]byte(strings.ToLower(job)))) }

// RejectedBatch makes a batch of one rejected event. Its place in its segment names it, so a run that is repeated keeps it once.
func RejectedBatch(job string, from Segment, number int64, event Rejected) *Batch {
	batch := &Batch{Tag: tagOfJob(job), ID: NewID(fmt.Append(nil, from.Path(), ":", number))}
	text, _ := json.Marshal(event)
	batch.Add(Event{Text: text})
	return batch
}

// Add stores what RejectedBatch has made.
func (r Rejects) Add(ctx context.Context, batches []*Batch) error {
	return r.spool.Append(ctx, 0, batches...)
}

// Each visits a job's rejected events, the oldest first.
func (r Rejects) Each(ctx context.Context, job string, visit func(Rejected) error) error {
	segments, err := r.spool.Seal(ctx, tagOfJob(job))
	for _, segment := range segments {
		err = r.spool.Read(ctx, segment, func(event Event) error {
			var rejected Rejected
			if err := json.Unmarshal(event.Text, &rejected); err != nil {
				return err
			}
			return visit(rejected)
		})
		if err != nil {
			break
		}
	}
	return err
}

// Count counts a job's rejected events.
func (r Rejects) Count(ctx context.Context, job string) (events int64, err error) {
	segments, err := r.spool.Segments(ctx, tagOfJob(job))
	for _, segment := range segments {
		events += segment.Events
	}
	return events, err
}

// Expire deletes the events that are past their time, or that newer ones leave no room for.
func (r Rejects) Expire(ctx context.Context, now time.Time) error {
	tags, err := r.spool.Tags()
	for _, tag := range tags {
		// Sealing at each call keeps a segment's events close to its own age.
		segments, sealErr := r.spool.Seal(ctx, tag)
		var kept int64
		for _, segment := range slices.Backward(segments) {
			if kept += segment.Bytes; kept > maxRejectedBytes || now.Sub(segment.Began) > Keep {
				err = errors.Join(err, r.spool.Delete(segment))
			}
		}
		err = errors.Join(err, sealErr, r.spool.Tidy(ctx, tag, now))
	}
	return err
}
