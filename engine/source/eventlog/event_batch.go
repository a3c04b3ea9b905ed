// Package eventlog stores pushed events on disk until they are loaded. Each tag has a log of segment files, which any number of
// processes can share.
//
// A tag has at most one open segment. Writers append batches to it under a file lock, and sync to disk before they acknowledge.
// Sealing a segment renames it, and it never changes after that. Only sealed segments are read, so a job needs to remember only
// the names of the segments that it has loaded.
package eventlog

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"
)

// ID is the hash of a sender's idempotency key for a batch. The zero ID means that the batch has no key.
type ID [16]byte

// NewID hashes a sender's idempotency key.
func NewID(name []byte) ID {
	sum := sha256.Sum256(name)
	return ID(sum[:len(ID{})])
}

// Flaw is the reason why no job can load an event. Such an event is still stored, perhaps without its text, so that it is counted
// as a rejected row.
type Flaw uint8

// The kinds of Flaw. Their numbers are stored on disk, and must not change.
const (
	Sound Flaw = iota
	TooLong
	TooDeep
	// Unreadable means that the text is malformed, so protected fields could not be removed from it.
	Unreadable
	// Malformed is an entry of the Forward protocol with no usable time, or with a value that JSON has no form for.
	Malformed
)

// The limits on one event.
const (
	MaxEventBytes = 1 << 20
	MaxDepth      = 100
)

// Event is one JSON value or one line of text.
type Event struct {
	// Time is the sender's timestamp. If it is zero, the event is read back with its time of arrival.
	Time time.Time
	Text []byte
	Flaw Flaw
}

// Batch is a group of events with one tag, which are stored atomically.
type Batch struct {
	Tag string
	ID  ID
	// Outcome is set by Append.
	Outcome Outcome

	count  int
	events []byte
}

// Outcome says whether Append stored a batch.
type Outcome uint8

// The kinds of Outcome.
const (
	Stored Outcome = iota
	// Repeated and Differs mean that a batch with the same ID was stored before, so nothing was added. With Differs, that batch
	// had different events.
	Repeated
	Differs
)

// A batch is stored as a frame: a header, and then the events compressed with S2, which is faster than writing them uncompressed.
// The header holds, in order: the compressed size, the number of events, the time of arrival, the ID, the checksum of the
// uncompressed events, and its own checksum. Each event's header holds its time, flaw and size.
const (
	headerBytes      = 4 + 4 + 8 + len(ID{}) + 4 + 4
	eventHeaderBytes = 8 + 1 + 4
)

var (
	order      = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errTorn    = errors.New("a batch is cut short, or does not match its checksum")
)

// Grow makes room for about size bytes of events.
func (b *Batch) Grow(size int) {
	if b.events == nil {
		b.events = make([]byte, 0, size)
	}
}

// Add copies an event into the batch.
func (b *Batch) Add(event Event) {
	var nanos int64
	if !event.Time.IsZero() {
		nanos = event.Time.UnixNano()
	}
	b.Grow(eventHeaderBytes + len(event.Text))
	b.events = append(order.AppendUint64(b.events, uint64(nanos)), byte(event.Flaw))
	b.events = append(order.AppendUint32(b.events, uint32(len(event.Text))), event.Text...)
	b.count++
}

// Len counts the batch's events.
func (b *Batch) Len() int { return b.count }

// Size is the bytes that the batch takes in memory.
func (b *Batch) Size() int { return len(b.events) }

// header describes a frame.
type header struct {
	size, count uint32
	arrived     int64
	id          ID
	sum         uint32
	// unpacked is the size of the uncompressed events. It is not stored in the header.
	unpacked int
}

// frame encodes the batch for storage. It reuses buffer if that is large enough.
func (b *Batch) frame(buffer []byte, arrived time.Time) (header, []byte) {
	buffer = slices.Grow(buffer[:0], headerBytes+s2.MaxEncodedLen(len(b.events)))
	packed := s2.Encode(buffer[headerBytes:cap(buffer)], b.events)
	h := header{uint32(len(packed)), uint32(b.count), arrived.UnixMilli(), b.ID, crc32.Checksum(b.events, castagnoli), len(b.events)}
	out := order.AppendUint32(order.AppendUint32(buffer, h.size), h.count)
	out = append(order.AppendUint64(out, uint64(h.arrived)), h.id[:]...)
	out = order.AppendUint32(out, h.sum)
	order.AppendUint32(out, crc32.Checksum(out, castagnoli))
	return h, buffer[:headerBytes+len(packed)]
}

// eachFrame visits the frames of a segment. It returns errTorn at the first frame that is incomplete or fails its checksum.
func eachFrame(from io.Reader, visit func(h header, events []byte) error) error {
	var raw [headerBytes]byte
	var packed, events []byte
	for {
		if _, err := io.ReadFull(from, raw[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return tornIfShort(err)
		}
		if crc32.Checksum(raw[:36], castagnoli) != order.Uint32(raw[36:]) {
			return errTorn
		}
		h := header{order.Uint32(raw[0:]), order.Uint32(raw[4:]), int64(order.Uint64(raw[8:])), ID(raw[16:32]), order.Uint32(raw[32:]), 0}
		packed = slices.Grow(packed[:0], int(h.size))[:h.size]
		_, err := io.ReadFull(from, packed)
		if err != nil {
			return tornIfShort(err)
		}
		h.unpacked, err = s2.DecodedLen(packed)
		if err != nil || h.unpacked > maxQueuedBytes {
			return errTorn
		}
		events, err = s2.Decode(events[:cap(events)], packed)
		if err != nil || crc32.Checksum(events, castagnoli) != h.sum {
			return errTorn
		}
		if err := visit(h, events); err != nil {
			return err
		}
	}
}

func tornIfShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTorn
	}
	return err
}

// eachEvent visits the events of a frame that has passed its checksum.
func eachEvent(h header, events []byte, visit func(Event) error) error {
	for len(events) > 0 {
		nanos, end := int64(order.Uint64(events)), eventHeaderBytes+int(order.Uint32(events[9:]))
		event := Event{Time: time.Unix(0, nanos), Flaw: Flaw(events[8]), Text: events[eventHeaderBytes:end]}
		if nanos == 0 {
			event.Time = time.UnixMilli(h.arrived)
		}
		if err := visit(event); err != nil {
			return err
		}
		events = events[end:]
	}
	return nil
}
