package records

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// The values of Content-Encoding.
const (
	Deflate = "deflate"
	Snappy  = "x-snappy-framed"
	Zstd    = "zstd"
)

const (
	// footerRoom is a number of bytes that is larger than the longest footer of a record stream.
	footerRoom = 32
	// readSize is small enough to stay in the processor's cache.
	readSize = 64 << 10
)

// Decompress undoes a Content-Encoding.
func Decompress(in io.Reader, encoding string) (io.ReadCloser, error) {
	switch encoding {
	case "", "identity":
		return io.NopCloser(in), nil
	case Deflate:
		return zlib.NewReader(bufio.NewReaderSize(in, readSize))
	case Snappy:
		return io.NopCloser(snappy.NewReader(in)), nil
	case Zstd:
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fmt.Errorf("unsupported Content-Encoding %q", encoding)
}

// Compress applies a Content-Encoding. It returns nil for one that it does not know.
func Compress(out io.Writer, encoding string) io.WriteCloser {
	switch encoding {
	case Deflate:
		return zlib.NewWriter(out)
	case Snappy:
		return snappy.NewBufferedWriter(out)
	case Zstd:
		encoder, _ := zstd.NewWriter(out, zstd.WithEncoderConcurrency(1)) // Only a bad option fails.
		return encoder
	}
	return nil
}

// Count takes a stream's row count from its footer, without decoding any row.
func Count(in io.Reader, encoding string) (int64, error) {
	if encoding == Snappy {
		var err error
		if in, err = lastSnappyChunks(in); err != nil {
			return 0, err
		}
	}
	plain, err := Decompress(in, encoding)
	if err != nil {
		return 0, err
	}
	defer plain.Close()
	var end tail
	if _, err := io.CopyBuffer(&end, plain, make([]byte, readSize)); err != nil {
		return 0, err
	}
	return footerCount(end)
}

func footerCount(end []byte) (int64, error) {
	for start := range end {
		rest, ok := bytes.CutPrefix(end[start:], binary.AppendUvarint(nil, recordCount<<3))
		count, size := binary.Varint(rest)
		if !ok || size <= 0 || count < 0 {
			continue
		}
		rest, ok = bytes.CutPrefix(rest[size:], binary.AppendUvarint(nil, streamChecksum<<3))
		if _, size = binary.Uvarint(rest); ok && size > 0 && size == len(rest) {
			return count, nil
		}
	}
	return 0, errCut
}

// tail keeps the last bytes written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data[max(0, len(data)-footerRoom):]...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-footerRoom))
	return len(data), nil
}

// lastSnappyChunks skips to the last chunks of a Snappy stream, which can be decoded without the earlier chunks. The footer of the
// records may span two chunks.
func lastSnappyChunks(in io.Reader) (io.Reader, error) {
	const streamHeader = "\xff\x06\x00\x00sNaPpY"
	var previous, last []byte
	for header := make([]byte, 4); ; {
		if _, err := io.ReadFull(in, header); errors.Is(err, io.EOF) {
			return bytes.NewReader(slices.Concat([]byte(streamHeader), previous, last)), nil
		} else if err != nil {
			return nil, err
		}
		size := len(header) + int(little.Uint32(header)>>8)
		previous, last = last, slices.Grow(previous[:0], size)[:size]
		if _, err := io.ReadFull(in, last[copy(last, header):]); err != nil {
			return nil, err
		}
	}
}
