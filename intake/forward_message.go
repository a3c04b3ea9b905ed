package intake

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/tinylib/msgp/msgp"

	"github.com/maxsync/maxsync/engine/source/eventlog"
)

// message is one message of the Forward protocol, without its tag.
type message struct {
	// entries are the MessagePack entries, one after another. Each is an array of a time and a record.
	entries []byte
	// chunk is the id to acknowledge, as raw MessagePack. It is sent back unchanged, because Fluentd's ids end in a newline.
	chunk      []byte
	compressed string
	// isSignal is set for Fluent Bit's metrics and traces, which are not log events.
	isSignal bool
}

var errNotAMessage = errors.New("this is not a message of the Forward protocol")

// parseMessage parses the count elements that follow a message's tag. The first element's type shows the protocol's mode:
// PackedForward, Forward or Message.
func parseMessage(data []byte, count uint32) (m message, err error) {
	var rest []byte
	switch kind := msgp.NextType(data); {
	case kind == msgp.StrType || kind == msgp.BinType:
		m.entries, rest, err = readText(data)
	case kind == msgp.ArrayType && !isMessageMode(data, count):
		if rest, err = msgp.Skip(data); err == nil {
			_, m.entries, err = msgp.ReadArrayHeaderBytes(data[:len(data)-len(rest)])
		}
	default:
		if rest, err = msgp.Skip(data); err == nil {
			rest, err = msgp.Skip(rest)
		}
		m.entries = append(msgp.AppendArrayHeader(nil, 2), data[:len(data)-len(rest)]...)
	}
	if err == nil && len(rest) > 0 && !msgp.IsNil(rest) {
		err = m.readOptions(rest)
	}
	if err != nil {
		return m, errNotAMessage
	}
	if m.compressed != "" && m.compressed != "text" && len(m.entries) > 0 {
		m.entries, err = unpack(bytes.NewReader(m.entries), m.compressed, 4*int64(len(m.entries)))
	}
	return m, err
}

// isMessageMode reports whether an array is Fluent Bit's [time, metadata] pair in Message mode, and not a list of entries in
// Forward mode.
func isMessageMode(data []byte, count uint32) bool {
	size, first, _ := msgp.ReadArrayHeaderBytes(data)
	_, err := readTime(data)
	return count >= 2 && size == 2 && msgp.NextType(first) != msgp.ArrayType && err == nil
}

func (m *message) readOptions(data []byte) error {
	size, rest, err := msgp.ReadMapHeaderBytes(data)
	for ; size > 0 && err == nil; size-- {
		var key, value []byte
		if key, value, err = readText(rest); err == nil {
			rest, err = msgp.Skip(value)
		}
		if err != nil || msgp.IsNil(value) {
			continue
		}
		switch value = value[:len(value)-len(rest)]; string(key) {
		case "chunk":
			if text, _, err := readText(value); err != nil || len(text) > 0 {
				m.chunk = bytes.Clone(value)
			}
		case "compressed":
			value, _, err = readText(value)
			m.compressed = string(value)
		case "fluent_signal":
			signal, _, _ := msgp.ReadInt64Bytes(value)
			m.isSignal = signal != 0
		}
	}
	return err
}

// eachEvent converts each of a message's entries to JSON, and passes it to visit. An entry that is valid MessagePack but not a
// valid event is passed with its Flaw set.
func (m message) eachEvent(scratch *[]byte, visit func(eventlog.Event) error) error {
	for rest := m.entries; len(rest) > 0; {
		event, after, err := readEntry((*scratch)[:0], rest)
		*scratch = event.Text
		if err != nil {
			event.Text, event.Flaw = nil, eventlog.Malformed
			if errors.Is(err, errTooDeep) {
				event.Flaw = eventlog.TooDeep
			}
			if after, err = msgp.Skip(rest); err != nil {
				return errNotAMessage
			}
		}
		if err := visit(event); err != nil {
			return err
		}
		rest = after
	}
	return nil
}

func readEntry(text, data []byte) (event eventlog.Event, rest []byte, err error) {
	event.Text = text
	size, rest, err := msgp.ReadArrayHeaderBytes(data)
	if err != nil || size != 2 {
		return event, nil, cmp.Or(err, errNotAMessage)
	}
	if event.Time, err = readTime(rest); err != nil {
		event.Flaw = eventlog.Malformed
	}
	if rest, err = msgp.Skip(rest); err != nil {
		return event, nil, err
	}
	event.Text, rest, err = appendJSON(text, rest, 0)
	return event, rest, err
}
