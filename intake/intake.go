// Package intake receives pushed events, over HTTP and Fluentd's Forward protocol, and answers once they are on disk.
package intake

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

const (
	// MaxBatchBytes limits an HTTP request or a Forward message, both before and after it is decompressed.
	MaxBatchBytes = 64 << 20
	// ReadTimeout is how long a batch may take to arrive, and then to be stored.
	ReadTimeout = time.Minute

	maxConcurrentBatches = 64
	batchSlotTimeout     = 5 * time.Second
)

// Store stores batches of events durably. Outside tests it is an eventlog.Spool.
type Store interface {
	Append(ctx context.Context, maxBytes int64, batches ...*eventlog.Batch) error
}

// Inlet is an intake connection, including its secret, together with the spool that stores its events.
type Inlet struct {
	Connection spec.Connection
	Store      Store
}

// Accepts reports whether a secret is the connection's secret. It compares them in constant time.
func (in Inlet) Accepts(secret string) bool {
	own, given := sha256.Sum256([]byte(in.Connection.Password)), sha256.Sum256([]byte(secret))
	return in.Connection.Password != "" && subtle.ConstantTimeCompare(own[:], given[:]) == 1
}

func (in Inlet) store(ctx context.Context, batches ...*eventlog.Batch) error {
	ctx, cancel := context.WithTimeout(ctx, ReadTimeout)
	defer cancel()
	return in.Store.Append(ctx, int64(in.Connection.MaxSpoolMB)<<20, batches...)
}

func (in Inlet) scrubber(tag string) *drivers.Scrubber {
	return drivers.NewScrubber(in.Connection, spec.Source{Table: tag})
}

// batchSlots is a semaphore that limits how many batches this process holds in memory.
var batchSlots = make(chan struct{}, maxConcurrentBatches)

func acquireBatchSlot(ctx context.Context, timeout time.Duration) (release func(), err error) {
	select {
	case batchSlots <- struct{}{}:
		return func() { <-batchSlots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(timeout):
		return nil, fault.New(fault.Transient, "Events arrive faster than the disk takes them.").WithFix("Send them again later.")
	}
}

// TooLarge is the fault code for a batch that exceeds MaxBatchBytes.
const TooLarge = "too_large"

func errTooLarge() error {
	return fault.New(fault.TooMany, "A batch of events can be at most %d MiB, packed or unpacked.", MaxBatchBytes>>20).
		WithFix("Send smaller batches.").WithCode(TooLarge)
}

// add removes an event's protected fields, and adds the event to a batch. Every event must go through add, so that no protected
// field is stored.
func add(batch *eventlog.Batch, scrubber *drivers.Scrubber, event eventlog.Event) error {
	var isClean bool
	switch {
	case len(event.Text) > eventlog.MaxEventBytes:
		event.Text, event.Flaw = nil, eventlog.TooLong
	case isTooDeep(event.Text):
		event.Text, event.Flaw = nil, eventlog.TooDeep
	default:
		if event.Text, isClean = scrubber.Scrub(event.Text); !isClean {
			event.Flaw = eventlog.Unreadable
		}
	}
	if batch.Add(event); batch.Size() > 2*MaxBatchBytes {
		return errTooLarge()
	}
	return nil
}

// isTooDeep reports whether an event is JSON that nests more than eventlog.MaxDepth levels. Most events have too few brackets
// for that, and are not parsed here.
func isTooDeep(text []byte) bool {
	if len(text) <= eventlog.MaxDepth || bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) <= eventlog.MaxDepth {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient...)
	for decoder.StackDepth() <= eventlog.MaxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// unpack reads and decompresses a whole body. encoding is an HTTP Content-Encoding, or Forward's "compressed" option. A gzip body
// may have several members.
func unpack(from io.Reader, encoding string, sizeHint int64) ([]byte, error) {
	var err error
	switch encoding {
	case "", "identity", "text":
	case "gzip", "x-gzip":
		from, err = gzip.NewReader(from)
	case "zstd":
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(from, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxBatchBytes)); err == nil {
			defer decoder.Close()
			from = decoder
		}
	default:
		return nil, fault.New(fault.Invalid, "Events can be packed with gzip or zstd, and in no other way.")
	}
	var text bytes.Buffer
	if err == nil {
		text.Grow(int(min(max(sizeHint, 0), MaxBatchBytes)) + bytes.MinRead)
		_, err = text.ReadFrom(io.LimitReader(from, MaxBatchBytes+1))
	}
	known, isKnown := errors.AsType[*fault.Error](err)
	switch {
	case isKnown:
		return nil, known
	case text.Len() > MaxBatchBytes:
		return nil, errTooLarge()
	case err != nil:
		return nil, fault.New(fault.Invalid, "The events are cut short, or are not packed as the sender says.").WithCause(err)
	}
	return text.Bytes(), nil
}
