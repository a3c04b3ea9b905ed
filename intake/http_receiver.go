package intake

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Post is an HTTP request with events.
type Post struct {
	Tag string
	// IdempotencyKey, ContentType and ContentEncoding are the values of the request's headers.
	IdempotencyKey, ContentType, ContentEncoding string
	// Length is -1 if it is unknown.
	Length int64
	Body   io.Reader
}

// Receipt is the response to a Post whose events are stored.
type Receipt struct {
	// Events is the number of events in the request.
	Events int `json:"events"`
	// Repeated is set if an earlier request with the same Idempotency-Key has already stored these events.
	Repeated bool `json:"repeated"`
}

// Receive stores all the events of a request, or none.
func (in Inlet) Receive(ctx context.Context, post Post) (Receipt, error) {
	if err := spec.CheckTag(post.Tag); err != nil {
		return Receipt{}, err
	} else if post.Length > MaxBatchBytes {
		return Receipt{}, errTooLarge()
	}
	release, err := acquireBatchSlot(ctx, batchSlotTimeout)
	if err != nil {
		return Receipt{}, err
	}
	defer release()
	body, err := unpack(&bodyReader{from: post.Body}, strings.ToLower(strings.TrimSpace(post.ContentEncoding)), post.Length)
	if err != nil {
		return Receipt{}, err
	}
	batch, scrubber := &eventlog.Batch{Tag: post.Tag}, in.scrubber(post.Tag)
	if post.IdempotencyKey != "" {
		batch.ID = eventlog.NewID([]byte("key " + post.IdempotencyKey))
	}
	batch.Grow(len(body) + len(body)/4)
	err = split(body, post.ContentType, func(text []byte) error { return add(batch, scrubber, eventlog.Event{Text: text}) })
	if err == nil {
		err = in.store(ctx, batch)
	}
	if err != nil {
		return Receipt{}, err
	} else if batch.Outcome == eventlog.Differs {
		return Receipt{}, fault.New(fault.Conflict, "Other events were stored under this Idempotency-Key, so these were not.").
			WithFix("Give each batch a key of its own.")
	}
	return Receipt{Events: batch.Len(), Repeated: batch.Outcome == eventlog.Repeated}, nil
}

// bodyReader reports a failed connection as a transient fault, to tell it from a malformed body. Senders retry after a transient
// fault, but drop a batch that is called malformed.
type bodyReader struct {
	from io.Reader
	read int64
}

func (r *bodyReader) Read(into []byte) (int, error) {
	n, err := r.from.Read(into)
	if r.read += int64(n); r.read > MaxBatchBytes {
		return 0, errTooLarge()
	} else if err != nil && !errors.Is(err, io.EOF) {
		return n, fault.New(fault.Transient, "The request was cut short.").WithCause(err)
	}
	return n, err
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// split divides a body into events: the elements of a JSON array, one JSON object, or else each line. It decides by the content,
// because few senders set the right Content-Type.
func split(body []byte, contentType string, visit func([]byte) error) error {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	trimmed := bytes.TrimSpace(body)
	isWhole := len(trimmed) > 0 && (trimmed[0] == '[' || trimmed[0] == '{') && jsontext.Value(trimmed).IsValid(lenient...)
	firstLine, _, _ := bytes.Cut(trimmed, []byte("\n"))
	claimsArray := bytes.HasPrefix(trimmed, []byte("[")) && strings.HasPrefix(contentType, "application/json")
	switch {
	case isWhole && trimmed[0] == '[':
		return splitArray(trimmed, visit)
	case isWhole:
		return visit(trimmed)
	// Refuse a malformed array. Split into lines, it would be acknowledged, and all its events would be rejected later.
	case claimsArray && !jsontext.Value(firstLine).IsValid():
		return fault.New(fault.Invalid, "The body begins as a JSON array, but is not one. Nothing was stored.")
	}
	for line := range bytes.Lines(body) {
		if line = bytes.TrimRight(line, "\r\n"); len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if err := visit(line); err != nil {
			return err
		}
	}
	return nil
}

func splitArray(array []byte, visit func([]byte) error) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(array), lenient...)
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		var element []byte
		if element, err = decoder.ReadValue(); err != nil {
			break
		}
		// A string in the array is a line of text, so store it without its quotes.
		if element[0] == '"' {
			if line, err := jsontext.AppendUnquote(nil, element); err == nil {
				element = line
			}
		}
		err = visit(element)
	}
	return err
}
