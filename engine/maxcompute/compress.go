package maxcompute

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/maxsync/maxsync/engine/spec"
)

const snappyEncoding = "x-snappy-framed"

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

// codec is one way to compress a block. Its compressors are pooled, since each holds tables of up to a megabyte.
// The zero codec has none.
type codec struct {
	encoding    string
	compressors sync.Pool
}

var codecs = map[spec.Compression]*codec{
	spec.NoCompression: {},
	spec.Snappy:        newCodec(snappyEncoding, func() compressor { return &snappyWriter{} }),
	spec.Deflate: newCodec("deflate", func() compressor {
		writer, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only for a bad level
		return writer
	}),
	spec.Zstd: newCodec("zstd", func() compressor {
		writer, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(256<<10), zstd.WithLowerEncoderMem(true)) // fails only for a bad option
		return writer
	}),
}

func newCodec(encoding string, create func() compressor) *codec {
	return &codec{encoding: encoding, compressors: sync.Pool{New: func() any { return create() }}}
}

// compress returns raw as a compressed request body, in new memory. Compressing into memory cannot fail.
func (c *codec) compress(raw []byte) []byte {
	writer, _ := c.compressors.Get().(compressor)
	if writer == nil {
		return slices.Clone(raw)
	}
	defer c.compressors.Put(writer)
	body := bytes.NewBuffer(make([]byte, 0, len(raw)+len(raw)/1024+64))
	writer.Reset(body)
	_, _ = writer.Write(raw)
	_ = writer.Close()
	return body.Bytes()
}

// Snappy's framing format lets each chunk be compressed or not.
const (
	snappyHeader       = "\xff\x06\x00\x00sNaPpY"
	snappyChunkBytes   = 64 << 10
	snappyCompressed   = 0
	snappyUncompressed = 1
	// snappySkip is how many chunks are sent uncompressed after a chunk that compressed poorly.
	snappySkip = 31
)

// snappyWriter compresses only while the data compresses well. Rows of ids and hashes shrink by only a tenth, for as much CPU as
// reading them took. That is worthwhile only if the network is the bottleneck.
type snappyWriter struct {
	to      io.Writer
	started bool
	skip    int
	// alwaysCompress is set while the network is the bottleneck, so that even a small saving is worth the CPU.
	alwaysCompress bool
	buffer         []byte
}

func (w *snappyWriter) Reset(to io.Writer) { *w = snappyWriter{to: to, buffer: w.buffer} }
func (w *snappyWriter) Close() error       { return nil }

func (w *snappyWriter) Write(p []byte) (int, error) {
	for chunk := range slices.Chunk(p, snappyChunkBytes) {
		kind, body := w.compress(chunk)
		var head []byte
		if !w.started {
			head, w.started = []byte(snappyHeader), true
		}
		head = binary.LittleEndian.AppendUint32(head, kind|uint32(len(body)+4)<<8)
		head = binary.LittleEndian.AppendUint32(head, bits.RotateLeft32(crc32.Checksum(chunk, castagnoli), -15)+0xa282ead8)
		if _, err := w.to.Write(head); err != nil {
			return 0, err
		}
		if _, err := w.to.Write(body); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (w *snappyWriter) compress(chunk []byte) (kind uint32, body []byte) {
	if w.skip > 0 && !w.alwaysCompress {
		w.skip--
		return snappyUncompressed, chunk
	}
	w.buffer = s2.EncodeSnappy(w.buffer[:cap(w.buffer)], chunk)
	if len(chunk) == snappyChunkBytes && len(w.buffer) > len(chunk)*3/4 {
		w.skip = snappySkip
	}
	if len(w.buffer) >= len(chunk) {
		return snappyUncompressed, chunk
	}
	return snappyCompressed, w.buffer
}

// decompress wraps a download's body in a decompressor. Downloads request only snappy.
func decompress(body io.Reader, encoding string) (io.Reader, error) {
	switch encoding {
	case "":
		return body, nil
	case snappyEncoding:
		return s2.NewReader(body, s2.ReaderAllocBlock(snappyChunkBytes)), nil
	}
	return nil, oddReply(fmt.Errorf("unexpected Content-Encoding %q", encoding))
}
