package convert

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

func toBytes() cellFunc {
	var texts texts
	return func(cell any, out *value.Value) misfit {
		out.Bytes = texts.of(cell)
		return fits
	}
}

func emptyAsNull(convert cellFunc) cellFunc {
	return func(cell any, out *value.Value) misfit {
		if text, isText := cell.([]byte); isText && len(text) == 0 {
			out.Null = true
			return fits
		}
		return convert(cell, out)
	}
}

func (c *Converter) toText(field plan.Field) cellFunc {
	var texts texts
	switch kind := field.Source.Kind; {
	case kind == plan.Binary && c.plan.Edition == spec.Types1:
		return func(cell any, out *value.Value) misfit {
			texts.scratch = hex.AppendEncode(texts.scratch[:0], texts.of(cell))
			out.Bytes = texts.scratch
			return fits
		}
	case kind == plan.Binary:
		return func(cell any, out *value.Value) misfit {
			out.Bytes = texts.of(cell)
			if !utf8.Valid(out.Bytes) {
				return notUTF8
			}
			return fits
		}
	case kind.IsTime() || field.Unit != "":
		return c.timeToText(field)
	}
	return toBytes()
}

// timeToText writes an instant as local time in the job's zone. It keeps the source's own text for a date or a local time.
func (c *Converter) timeToText(field plan.Field) cellFunc {
	times := plan.NewTimeField(field.Source, field.Unit, c.plan.Zone)
	layout := time.DateTime + ".999999999"
	if field.Source.Kind == plan.Instant {
		layout = time.DateTime + ".000000000"[:min(field.Source.Scale, 1)+field.Source.Scale]
	}
	var texts texts
	return func(cell any, out *value.Value) misfit {
		seconds, nanos, ok := times.Parse(cell)
		switch {
		case !ok && c.plan.Job.Source.ZeroDates != spec.ZeroDatesText:
			return c.noTime(field, cell, out)
		case !ok || field.Source.Kind == plan.Date || field.Source.Kind == plan.WallClock:
			out.Bytes = texts.of(cell)
		default:
			texts.scratch = time.Unix(times.Wall(seconds), int64(nanos)).UTC().AppendFormat(texts.scratch[:0], layout)
			out.Bytes = texts.scratch
		}
		return fits
	}
}

// limitText adds the checks of VARCHAR, CHAR and JSON. Text is never cut to fit.
func limitText(target value.Type, convert cellFunc) cellFunc {
	if target.Kind == value.String {
		return convert
	}
	return func(cell any, out *value.Value) misfit {
		switch problem := convert(cell, out); {
		case problem != fits || out.Null:
			return problem
		case target.Kind == value.JSON && !json.Valid(out.Bytes):
			return wrongForm
		case target.Size > 0 && len(out.Bytes) > target.Size && utf8.RuneCount(out.Bytes) > target.Size:
			return tooLong
		}
		return fits
	}
}

// masked applies a mask to a value's text, so that a phone number has the same hash as BIGINT in one table and VARCHAR in
// another.
func masked(mask spec.Mask, key []byte) cellFunc {
	var texts texts
	apply := NewMasker(mask, key)
	return func(cell any, out *value.Value) misfit {
		out.Bytes = apply(texts.of(cell))
		return fits
	}
}

// NewMasker returns the function that applies a mask. It is not safe for concurrent use, and its result is valid until the next
// call.
func NewMasker(mask spec.Mask, key []byte) func(text []byte) []byte {
	var scratch []byte
	if first, last, keeps := mask.Keep(); keeps {
		return func(text []byte) []byte {
			scratch = appendKept(scratch[:0], text, first, last)
			return scratch
		}
	}
	hash, sum := hmac.New(sha256.New, key), make([]byte, 0, sha256.Size)
	return func(text []byte) []byte {
		hash.Reset()
		hash.Write(text)
		scratch = hex.AppendEncode(scratch[:0], hash.Sum(sum))
		return scratch
	}
}

// appendKept keeps the first and last characters of text, and replaces the rest with *. Text too short for that is hidden
// entirely.
func appendKept(dst, text []byte, first, last int) []byte {
	length, at := utf8.RuneCount(text), 0
	for _, r := range string(text) {
		isTooShort, isInMiddle := length <= first+last, at >= first && at < length-last
		if isTooShort || isInMiddle {
			r = '*'
		}
		dst = utf8.AppendRune(dst, r)
		at++
	}
	return dst
}
