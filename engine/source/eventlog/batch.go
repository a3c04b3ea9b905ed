// Package eventlog is the spool of pushed events: for each tag, a log of segment files that any number of processes share.
//
// A tag has at most one open segment. Writers append batches to it under a file lock, and sync before they answer.
// Sealing renames it, after which it never changes. Only sealed segments are read, so a name stands for the same events
// for ever, and a job needs to remember nothing but the names that it has loaded.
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

// ID is a hash of the name that a sender gave a batch. The zero ID is no name.
type ID [16]byte

// NewID hashes a sender's name for a batch.
func NewID(name []byte) ID {
	sum := sha256.Sum256(name)
	return ID(sum[:len(ID{})])
}

// Flaw says why no job can load an event. It is stored all the same, perhaps without its text, to count as a rejected row.
type Flaw uint8

// The flaws. They are stored, so their numbers cannot change.
const (
	Sound Flaw = iota
	TooLong
	TooDeep
	// Unreadable text is not well formed, so protected fields could not be taken out of it.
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
	// Time is the sender's. One that is stored as zero is read back as the time of arrival.
	Time time.Time
	Text []byte
	Flaw Flaw
}

// Batch is events of one tag that are stored all or not at all.
type Batch struct {
	Tag string
	ID  ID
	// Outcome is set by Append.
	Outcome Outcome

	count  int
	events []byte
}

// Outcome is what became of a batch.
type Outcome uint8

// The outcomes.
const (
	Stored Outcome = iota
	// Repeated and Differs add nothing, since a batch with the same ID was stored before. With Differs it had other events.
	Repeated
	Differs
)

// A batch is stored as a frame: a header, and its events packed with S2, since a synced disk is slower than that is.
// The header holds, in this order: the packed size, the number of events, the time of arrival, the ID, the checksum of
// the unpacked events, and its own checksum. An event's header holds its time, its flaw and its size.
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
	// unpacked is not stored.
	unpacked int
}

// frame returns the batch as it is stored, in a buffer if that has room.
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

// eachFrame visits the frames of a segment. It returns errTorn at the first that is not whole.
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
		if h.unpacked, err = s2.DecodedLen(packed); err != nil || h.unpacked > maxQueuedBytes {
			return errTorn
		}
		if events, err = s2.Decode(events[:cap(events)], packed); err != nil || crc32.Checksum(events, castagnoli) != h.sum {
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
