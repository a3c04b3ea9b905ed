package intakes

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// LatestEvent is an event that is still in the spool.
type LatestEvent struct {
	Tag  string    `json:"tag"`
	Time time.Time `json:"time"`
	// Text is the event, cut at latestTextBytes. Fields that the connection protects, or that any job of the tag excludes or
	// masks, are removed.
	Text string `json:"text"`
}

const (
	latestEvents    = 20
	latestSegments  = 4
	latestTextBytes = 2000
)

// Latest returns the most recent events in an intake's spool, the newest first.
func (s Service) Latest(ctx context.Context, name string) ([]LatestEvent, error) {
	saved, spool, err := s.open(ctx, models.Editor, name)
	if err != nil {
		return nil, err
	}
	jobs, jobsErr := jobsOn(s.app.DB.Read(ctx), saved)
	tags, err := spool.Tags()
	if err = cmp.Or(jobsErr, err); err != nil {
		return nil, err
	}
	var segments []eventlog.Segment
	for _, tag := range tags {
		sealed, err := spool.Seal(ctx, tag)
		if err != nil {
			return nil, err
		}
		segments = append(segments, sealed...)
	}
	slices.SortFunc(segments, func(a, b eventlog.Segment) int { return b.Began.Compare(a.Began) })
	latest := []LatestEvent{}
	for i, segment := range segments {
		if len(latest) >= latestEvents && i >= latestSegments {
			break
		}
		events, err := lastOf(ctx, spool, segment, redactorFor(saved, jobs, segment.Tag))
		// The segment may have been loaded and deleted meanwhile.
		if err != nil && !fault.IsTransient(err) {
			return nil, err
		}
		latest = append(latest, events...)
	}
	slices.SortStableFunc(latest, func(a, b LatestEvent) int { return b.Time.Compare(a.Time) })
	latest = latest[:min(len(latest), latestEvents)]
	if len(latest) == 0 {
		return latest, nil
	}
	return latest, s.app.Record(s.app.DB.Write(ctx), app.AreaConnection, saved.Name, "Looked at the latest events.")
}

func lastOf(ctx context.Context, spool *eventlog.Spool, segment eventlog.Segment, show func([]byte) string) ([]LatestEvent, error) {
	var last []LatestEvent
	left := segment.Events
	err := spool.Read(ctx, segment, func(event eventlog.Event) error {
		left--
		if left < latestEvents {
			text := show(event.Text)
			last = append(last, LatestEvent{segment.Tag, event.Time, strings.ToValidUTF8(text[:min(len(text), latestTextBytes)], "\uFFFD")})
		}
		return nil
	})
	slices.Reverse(last)
	return last, err
}

// redactorFor returns a function that removes hidden fields from a tag's events. It applies the current exclude, mask and protect
// rules, which may be stricter than when the events were stored. If a job hides a field that only the job's own log format can locate,
// the function returns no text at all.
func redactorFor(connection models.Connection, jobs []models.Job, tag string) func([]byte) string {
	scrubbers, isCovered := []*drivers.Scrubber{drivers.NewScrubber(connection.Spec, spec.Source{Table: tag})}, true
	for _, job := range jobs {
		if source := job.Spec.Source; source.WantsTag(tag) {
			scrubber := drivers.NewScrubber(connection.Spec, source)
			scrubbers, isCovered = append(scrubbers, scrubber), isCovered && scrubber.Covers(source.Format)
		}
	}
	return func(text []byte) string {
		if !isCovered {
			return ""
		}
		for _, scrubber := range scrubbers {
			text, _ = scrubber.Scrub(text)
		}
		return string(text)
	}
}

// RejectedEvent is an event that a job could not load.
type RejectedEvent struct {
	Tag    string    `json:"tag"`
	Time   time.Time `json:"time"`
	Column string    `json:"column,omitempty"`
	Reason string    `json:"reason"`
	// Text is the event without the fields that the job excludes or masks. An event that is not valid UTF-8 is in Base64 instead.
	Text   string `json:"text,omitempty"`
	Base64 []byte `json:"base64,omitempty"`
}

// Rejected returns a function that writes the events which a job has rejected as JSON Lines, the oldest first.
func (s Service) Rejected(ctx context.Context, jobName string) (write func(io.Writer) error, err error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return nil, err
	}
	job, err := models.JobByName(s.app.DB.Read(ctx), jobName)
	if err != nil {
		return nil, err
	} else if !job.LoadsEvents() {
		return nil, fault.New(fault.NotFound, "%s does not load events.", job.Name)
	}
	saved, spool, err := s.open(ctx, models.Editor, job.Source.Name)
	if err != nil {
		return nil, err
	}
	shown := map[string]func([]byte) string{}
	write = func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		return spool.Rejects().Each(ctx, job.Name, func(kept eventlog.Rejected) error {
			if shown[kept.Tag] == nil {
				shown[kept.Tag] = redactorFor(saved, []models.Job{job}, kept.Tag)
			}
			event := RejectedEvent{Tag: kept.Tag, Time: kept.Time, Column: kept.Column, Reason: kept.Reason.In(i18n.LangOf(ctx))}
			event.Text = shown[kept.Tag](kept.Text)
			if !utf8.ValidString(event.Text) {
				event.Text, event.Base64 = "", []byte(event.Text)
			}
			return encoder.Encode(event)
		})
	}
	return write, s.app.Record(s.app.DB.Write(ctx), app.AreaJob, job.Name, "Downloaded the rejected events.")
}
