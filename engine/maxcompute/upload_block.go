package maxcompute

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// A block is ended early when its rows come slowly: the service drops a request that is idle for 120 seconds, and an
// open block holds a slot that other jobs may need.
const (
	blockIdleTime = 20 * time.Second
	blockLifetime = 5 * time.Minute
)

// pieceBytes bounds one write, since a write that outlasts the stall timeout on a slow network would fail the block.
const pieceBytes = 128 << 10

var outputs = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// block is one block of a Tunnel upload. It is streamed to the service while it is being filled, and a copy is kept in a spool.
//
// If that first request fails, the block is closed with the rows that it has so far, and resent from the spool. The service
// stores nothing until it gets the footer, so it never holds two versions of a block.
type block struct {
	upload *Upload
	id     int
	spool  spool

	// mu is held while the block is filled. It is needed because the HTTP transport may still read the body after the request has
	// failed.
	mu      sync.Mutex
	filling context.Context
	// compressor writes to output. It is nil if there is no compression.
	compressor compressor
	output     *bytes.Buffer
	// unsent holds the bytes that are spooled but not yet sent. It points into output, or into the batch last.
	unsent []byte
	last   *batch
	totals streamTotals
	room   int
	sealed bool
	// detached is set once the first request has ended, so that its transport can read no more.
	detached bool
}

// send fills the block, starting with one batch, and returns when the service has stored it.
func (b *block) send(first *batch) error {
	u := b.upload
	recent, err := u.tunnel.awaitBlockLimit(u.ctx, u.destination.Table)
	if err != nil {
		return err
	}
	// Use larger blocks in a long load, to stay within the service's limit on blocks for a table.
	b.room = u.blockBytes
	if u.blockBytes == defaultBlockBytes && recent > blockAllowance/4 {
		b.room *= 4
	}
	if err = b.stream(first); err == nil {
		return nil
	}
	for pauses := (backoff{api: u.tunnel.api}); err != nil; err = b.resend(err) {
		if isThrottled(err) {
			u.blockThrottled()
		}
		if sessionIsOver(err) {
			return err
		}
		if err := pauses.pause(u.ctx, err); err != nil {
			return err
		}
	}
	return nil
}

func sessionIsOver(err error) bool {
	return refusalOf(err).is("StatusConflict", "NoSuchUpload", "UpsertSessionNotFound", "NoSuchDownload",
		"SessionExpired", "TableModified", "SchemaModified")
}

// stream makes the first request, filling the block as it is sent. Afterwards the spool holds a complete block, even if the
// request failed.
func (b *block) stream(first *batch) error {
	u := b.upload
	b.compressor, _ = u.codec.compressors.Get().(compressor)
	if b.compressor != nil {
		b.output = outputs.Get().(*bytes.Buffer)
		b.compressor.Reset(b.output)
	}
	filling, stopFilling := context.WithTimeout(u.ctx, blockLifetime)
	b.filling = filling
	b.add(first, false)

	err := b.put(b, 0)

	stopFilling()
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil && (!b.sealed || len(b.unsent) > 0) {
		err = oddReply(io.ErrShortWrite) // the service replied before the whole block was sent
	}
	if !b.sealed {
		b.seal()
	}
	b.detached = true
	if b.compressor != nil {
		u.codec.compressors.Put(b.compressor)
		if b.output.Cap() <= 4*batchCapacity {
			outputs.Put(b.output)
		}
	}
	return err
}

// Read supplies the body of the first request.
func (b *block) Read(p []byte) (int, error) {
	return b.handOver(func(unsent []byte) (int, error) { return copy(p, unsent), nil })
}

// WriteTo is used by the HTTP transport instead of Read. It saves two copies of every byte, and most system calls.
func (b *block) WriteTo(w io.Writer) (total int64, err error) {
	for n := 0; err == nil; total += int64(n) {
		n, err = b.handOver(w.Write)
	}
	if errors.Is(err, io.EOF) {
		return total, nil
	}
	return total, err
}

func (b *block) handOver(take func([]byte) (int, error)) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.detached {
		return 0, io.ErrClosedPipe
	}
	for len(b.unsent) == 0 {
		if b.sealed {
			return 0, io.EOF
		}
		b.fill()
	}
	n, err := take(b.unsent[:min(len(b.unsent), pieceBytes)])
	b.unsent = b.unsent[n:]
	return n, err
}

func (b *block) fill() {
	if b.room > 0 && b.filling.Err() == nil {
		if next, behind := b.upload.take(b.filling); next != nil {
			b.add(next, behind)
			return
		}
	}
	b.seal()
}

func (b *block) add(next *batch, behind bool) {
	if snappy, ok := b.compressor.(*snappyWriter); ok {
		snappy.alwaysCompress = behind
	}
	b.totals.add(next.sums)
	b.room -= len(next.records)
	b.emit(next.records)
	if b.compressor != nil {
		next.release()
	} else {
		b.last = next
	}
}

func (b *block) seal() {
	b.sealed = true
	b.upload.blockFull()
	b.emit(b.totals.footer())
}

// emit compresses the next bytes, spools them, and makes them the unsent bytes. Compressing into memory cannot fail.
func (b *block) emit(raw []byte) {
	if b.last != nil {
		b.last.release()
	}
	b.unsent, b.last = raw, nil
	if b.compressor != nil {
		b.output.Reset()
		_, _ = b.compressor.Write(raw)
		if b.sealed {
			_ = b.compressor.Close()
		}
		b.unsent = b.output.Bytes()
	}
	b.spool.write(b.unsent)
	b.upload.sent.Add(int64(len(b.unsent)))
}

func (b *block) resend(after error) error {
	u := b.upload
	if b.spool.err != nil {
		u.fail(fault.New(fault.Transient, "A block had to be sent again, but its temporary copy could not be written.").WithCause(b.spool.err).
			WithFix("Whoever runs MaxSync must make room in its temporary directory, or set TMPDIR."))
		return u.ctx.Err()
	}
	if !isThrottled(after) { // a throttled request does not count against the block limit
		if _, err := u.tunnel.awaitBlockLimit(u.ctx, u.destination.Table); err != nil {
			return err
		}
	}
	u.tunnel.api.options.Log(i18n.New("Sending block %s again.", b.id))
	return b.put(b.spool.reader(), b.spool.size)
}

func (b *block) put(body io.Reader, length int64) error {
	u := b.upload
	r := u.tunnel.request(http.MethodPut, u.destination.Table, u.destination.Partition, "uploadid", u.id, "blockid", strconv.Itoa(b.id))
	r.body, r.length, r.header = body, length, http.Header{"Content-Type": {"application/octet-stream"}}
	if u.codec.encoding != "" {
		r.header.Set("Content-Encoding", u.codec.encoding)
	}
	return u.tunnel.api.callOnce(u.ctx, r, nil, nil)
}
