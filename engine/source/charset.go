package source

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/maxsync/maxsync/engine/spec"
)

// Recoder repairs text that an application stored in a latin1 column in another charset, so that MySQL prints 青色 as é’è‰². It is
// not safe for concurrent use.
type Recoder struct {
	// decoder is nil for UTF-8.
	decoder *encoding.Decoder
	raw     []byte
}

// NewRecoder returns a Recoder for bytes that are really in the given charset, or nil if that charset needs no repair.
func NewRecoder(charset spec.Charset) *Recoder {
	switch charset {
	case spec.UTF8:
		return &Recoder{}
	case spec.GBK:
		return &Recoder{decoder: simplifiedchinese.GB18030.NewDecoder()}
	case spec.Big5:
		return &Recoder{decoder: traditionalchinese.Big5.NewDecoder()}
	}
	return nil
}

// Recode returns the repaired text, which is valid until the next call, and whether the bytes are valid in the charset. Text with
// a character outside latin1 cannot be garbled in this way, and is returned unchanged.
func (r *Recoder) Recode(printed []byte) ([]byte, bool) {
	var isLatin1 bool
	r.raw, isLatin1 = appendLatin1(r.raw[:0], printed)
	if !isLatin1 || len(r.raw) == len(printed) {
		return printed, true
	}
	if r.decoder == nil {
		return r.raw, utf8.Valid(r.raw)
	}
	text, err := r.decoder.Bytes(r.raw)
	return text, err == nil && !bytes.ContainsRune(text, utf8.RuneError)
}

// appendLatin1 encodes text back to the bytes of MySQL's latin1: Windows-1252, with its five unused bytes as control characters.
// It returns false if text has a character outside that charset.
func appendLatin1(dst, text []byte) ([]byte, bool) {
	for _, r := range string(text) {
		stored, ok := byte(r), true
		if r > 0xff {
			stored, ok = charmap.Windows1252.EncodeRune(r)
		}
		if !ok {
			return dst, false
		}
		dst = append(dst, stored)
	}
	return dst, true
}

// GuessCharset returns the charset that garbled text seems to be really in, or "" for text that looks right.
func GuessCharset(printed []byte) spec.Charset {
	raw, isLatin1 := appendLatin1(nil, printed)
	switch {
	case !isLatin1 || len(raw) == len(printed):
		return ""
	case utf8.Valid(raw):
		return spec.UTF8
	case isCommonChinese(raw):
		return spec.GBK
	}
	return ""
}

// isCommonChinese reports whether all non-ASCII bytes form GB2312 pairs, with at least two pairs in a row. A single pair is not
// enough, because European words such as "ação" have one.
func isCommonChinese(raw []byte) bool {
	run, longest := 0, 0
	for i := 0; i < len(raw); i++ {
		if raw[i] < utf8.RuneSelf {
			run = 0
			continue
		}
		if i+1 == len(raw) || raw[i] < 0xa1 || raw[i] > 0xf7 || raw[i+1] < 0xa1 {
			return false
		}
		i++
		run++
		longest = max(longest, run)
	}
	return longest >= 2
}
