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

// A job's rejected events are kept for the time Keep, up to maxRejectedBytes. Events that no job reads are also kept for Keep.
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
	// Text is the event without the fields that the job excludes or masks. It is empty if those fields could not be removed.
	Text []byte `json:"text,omitempty"`
}

// Rejects stores the events that jobs have rejected, after their segments are deleted. It is a spool with one tag for each job.
type Rejects struct{ spool *Spool }

// Rejects returns the rejected events of a spool's jobs.
func (s *Spool) Rejects() Rejects { return Rejects{Open(filepath.Join(s.dir, ".rejected"))} }

func tagOfJob(job string) string { return fmt.Sprintf("%x", NewID([]byte(strings.ToLower(job)))) }

// RejectedBatch makes a batch of one rejected event. Its ID comes from the event's position, so a repeated run stores it only
// once.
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

// Expire deletes rejected events that are older than Keep, or beyond a job's size limit.
func (r Rejects) Expire(ctx context.Context, now time.Time) error {
	tags, err := r.spool.Tags()
	for _, tag := range tags {
		// Seal on every call, so that no event in a segment is much newer than the segment, whose age decides its expiry.
		segments, sealErr := r.spool.Seal(ctx, tag)
		var kept int64
		for _, segment := range slices.Backward(segments) {
			kept += segment.Bytes
			if kept > maxRejectedBytes || now.Sub(segment.Began) > Keep {
				err = errors.Join(err, r.spool.Delete(segment))
			}
		}
		err = errors.Join(err, sealErr, r.spool.Tidy(ctx, tag, now))
	}
	return err
}
