package maxcompute

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

const (
	// backlogStep is the size of queued rows at which another block is opened. A smaller upload is sent as one block, at its end.
	backlogStep = 4 << 20
	// queueBudget is the memory that all uploads' queues share. Each upload may always queue one backlogStep, so that a stalled
	// upload cannot block the others.
	queueBudget = 20 << 20
	// maxOpenBlocks bounds the blocks that are open in the whole process, apart from each upload's first. Each holds one of the
	// project's Tunnel slots, of which the smallest regions have 50.
	maxOpenBlocks   = 32
	blocksPerWriter = 16
)

// queuedBytes and openBlocks are totals over all uploads in the process.
var queuedBytes, openBlocks atomic.Int64

// queue holds the batches that wait to be sent, and counts the blocks that send them. Upload.mu guards it.
type queue struct {
	arrived, taken *sync.Cond
	waiting        []*batch
	backlog, step  int
	// bytes and rows count all that was ever queued.
	bytes, rows int64
	finishing   bool
	// opened counts all blocks so far. open counts the blocks not yet stored, and filling the blocks that still accept batches.
	opened, open, filling int
	// window is how many blocks may be open at the same time. Throttling halves it, and each stored block raises it by one, up to
	// maxWindow.
	window, maxWindow int
	lastWait          time.Time
	// spare holds the spool files of finished blocks, for reuse.
	spare []*os.File
}

func newQueue(lock sync.Locker, blockBytes int, options UploadOptions) queue {
	window := maxOpenBlocks
	if options.Writers > 0 {
		window = min(window, options.Writers*blocksPerWriter)
	}
	if options.Compression == spec.Zstd || options.Compression == spec.Deflate {
		// These compressors use much memory, and are too slow to fill more blocks.
		window = min(window, maxOpenBlocks/2)
	}
	return queue{
		arrived: sync.NewCond(lock), taken: sync.NewCond(lock),
		step: min(backlogStep, blockBytes), window: window, maxWindow: window,
	}
}

func (q *queue) pop() *batch {
	b := q.waiting[0]
	q.waiting[0], q.waiting = nil, q.waiting[1:]
	q.backlog -= b.size()
	queuedBytes.Add(-int64(b.size()))
	return b
}

// enqueue adds a writer's batch to the queue, and blocks while the queue is full.
func (u *Upload) enqueue(b *batch) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.err != nil || len(b.records) == 0 {
		b.release()
		return u.err
	}
	u.waiting = append(u.waiting, b)
	u.backlog, u.bytes, u.rows = u.backlog+b.size(), u.bytes+int64(b.size()), u.rows+int64(len(b.sums)/4)
	queuedBytes.Add(int64(b.size()))
	u.arrived.Signal()
	u.openBlocks()
	for u.err == nil && u.backlog >= u.step && queuedBytes.Load() >= queueBudget {
		u.lastWait = time.Now()
		start := u.lastWait
		u.taken.Wait()
		u.waited.Add(int64(time.Since(start)))
	}
	return u.err
}

// openBlocks opens more blocks if the backlog needs them. At most one is opened for each step of rows, so that blocks are not
// tiny.
func (u *Upload) openBlocks() {
	for u.err == nil && u.backlog > 0 {
		needed := u.filling == 0 && (u.finishing || u.backlog >= u.step)
		useful := u.backlog >= u.step+u.filling*min(batchBytes, u.step) && u.bytes >= int64(u.opened+1)*int64(u.step)
		allowed := u.open == 0 || (u.open < u.window && openBlocks.Load() < maxOpenBlocks)
		if !allowed || (!needed && !useful) {
			return
		}
		copied := spool{dir: u.tunnel.api.options.TempDir, inMemory: u.finishing && u.backlog < backlogStep}
		b := &block{upload: u, id: u.opened, spool: copied}
		if last := len(u.spare) - 1; last >= 0 {
			b.spool.file, u.spare = u.spare[last], u.spare[:last]
		}
		u.opened, u.open, u.filling = u.opened+1, u.open+1, u.filling+1
		openBlocks.Add(1)
		// Give the block its first batch now, so that no block is empty.
		first := u.pop()
		u.taken.Broadcast()
		u.senders.Go(func() { u.blockEnded(b, b.send(first)) })
	}
}

// take returns a block's next batch, or nil if there are no more or ctx has ended. behind is set if a writer has recently had to
// wait for the network.
func (u *Upload) take(ctx context.Context) (b *batch, behind bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.waiting) == 0 {
		ctx, cancel := context.WithTimeout(ctx, blockIdleTime)
		defer cancel()
		defer context.AfterFunc(ctx, u.wakeBlocks)()
		for len(u.waiting) == 0 {
			if u.finishing || u.err != nil || ctx.Err() != nil {
				return nil, false
			}
			u.arrived.Wait()
		}
	}
	u.taken.Broadcast()
	return u.pop(), time.Since(u.lastWait) < 10*time.Second
}

func (u *Upload) wakeBlocks() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.arrived.Broadcast()
}

// blockFull notes that a block takes no more batches.
func (u *Upload) blockFull() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.filling--
	u.openBlocks()
}

func (u *Upload) blockThrottled() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.window = max(min(u.window, u.open)/2, 1)
}

func (u *Upload) blockEnded(b *block, err error) {
	if err != nil {
		u.fail(err)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.stored[b.id] = b.totals.records
	u.open, u.window = u.open-1, min(u.window+1, u.maxWindow)
	openBlocks.Add(-1)
	if b.spool.file != nil {
		u.spare = append(u.spare, b.spool.file)
	}
	u.openBlocks()
	u.taken.Broadcast()
}

// drain waits until every queued row is in a stored block.
func (u *Upload) drain() (rows int64, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.finishing = true
	u.arrived.Broadcast()
	u.openBlocks()
	for u.err == nil && u.open > 0 {
		u.taken.Wait()
	}
	return u.rows, u.err
}
