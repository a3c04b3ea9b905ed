package maxcompute

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

const (
	routedServer = "odps-tunnel-routed-server"
	// A session asks for a slot for each slotBytes that it has to send, since the service limits each slot's speed.
	slotBytes = 32 << 20
	maxSlots  = 8
	// bucketBufferBytes is shared by a session's buckets.
	bucketBufferBytes = 8 << 20
	requestsAtOnce    = 4
)

type upsertReply struct {
	ID, Status, Hasher string
	Schema             tableSchema
	HashKey            []string `json:"hash_key"`
	Slots              []struct {
		// ID is raw JSON, because the vendor's SDKs accept a slot's id as either text or a number.
		ID      json.RawMessage `json:"slot_id"`
		Worker  string          `json:"worker_addr"`
		Buckets []int
	}
}

func (r *upsertReply) is(statuses ...string) bool {
	return slices.Contains(statuses, strings.ToLower(r.Status))
}

type bucketRoute struct{ slot, worker string }

// routes returns the slot and worker of each bucket.
func (r *upsertReply) routes() ([]bucketRoute, error) {
	byBucket := map[int]bucketRoute{}
	for _, slot := range r.Slots {
		for _, bucket := range slot.Buckets {
			byBucket[bucket] = bucketRoute{strings.Trim(string(slot.ID), `"`), slot.Worker}
		}
	}
	routes := make([]bucketRoute, max(len(byBucket), 1))
	for bucket := range routes {
		routes[bucket] = byBucket[bucket]
		if routes[bucket].worker == "" {
			return nil, oddReply(errors.New("bucket " + strconv.Itoa(bucket) + " has no worker"))
		}
	}
	return routes, nil
}

func (t Tunnel) upsertRequest(method string, to Destination, pairs ...string) request {
	r := t.request(method, to.Table, to.Partition, pairs...)
	r.path += "/upserts"
	r.header = http.Header{}
	return r
}

// upsertSession fetches an upsert session's status, without retrying.
func (t Tunnel) upsertSession(ctx context.Context, to Destination, id string) (session upsertReply, err error) {
	err = t.api.callOnce(ctx, t.upsertRequest(http.MethodGet, to, "upsertid", id), json.Unmarshal, &session)
	if err == nil && session.Status == "" {
		err = oddReply(errors.New("the session has no status"))
	}
	return session, err
}

// Upsert is a Tunnel session that changes one partition of a Delta table. Nothing is visible until CommitUpsert.
type Upsert struct {
	ID string
	// Records and Bytes count what was sent.
	Records int64
	Bytes   atomic.Int64

	tunnel Tunnel
	to     Destination
	codec  *codec
	routes atomic.Pointer[[]bucketRoute]
}

// SendUpsert opens an upsert session on a table or an existing partition, and sends that partition's records from all the
// Changes. A session that is never committed just expires.
func (t Tunnel) SendUpsert(
	ctx context.Context, partition spec.Partition, compression spec.Compression, all ...*Changes,
) (*Upsert, error) {
	var extents []extent
	var size int64
	for _, changes := range all {
		for _, e := range changes.partitions[plan.JoinEach(partition, "/", func(level spec.Level) string { return level.Value })] {
			extents, size = append(extents, e), size+e.size
		}
	}
	table := all[0].table
	u := &Upsert{tunnel: t, to: Destination{Table: table.Name, Partition: partition}, codec: codecs[cmp.Or(compression, spec.Snappy)]}
	var session upsertReply
	open := t.upsertRequest(http.MethodPost, u.to, "slotnum", strconv.FormatInt(min(1+size/slotBytes, maxSlots), 10))
	if err := t.api.call(ctx, open, json.Unmarshal, &session); err != nil {
		return nil, err
	}
	routes, err := session.routes()
	if err != nil {
		return nil, err
	}
	if err := session.checkShape(table); err != nil {
		return nil, err
	}
	u.ID = session.ID
	u.routes.Store(&routes)
	return u, u.send(ctx, extents, len(routes))
}

// checkShape checks that a session's columns, key and hasher are those for which the records were encoded.
func (r *upsertReply) checkShape(table plan.TargetTable) error {
	switch {
	case r.ID == "":
		return oddReply(errors.New("the session has no id"))
	case !plan.SameColumns(targetColumns(r.Schema.Columns), table.Columns):
		return ErrTableChanged(table.Name)
	case cmp.Or(r.Hasher, "default") != "default" || !plan.SameNames(r.HashKey, table.PrimaryKey):
		return fault.New(fault.Invalid, "%s finds a row's bucket in a way that MaxSync does not know: by the hasher %s, over %s.",
			table.Name, r.Hasher, strings.Join(r.HashKey, ", ")).WithFix("Choose an ordinary table as the target.")
	}
	return nil
}

func (u *Upsert) send(ctx context.Context, extents []extent, count int) error {
	sending, ctx := errgroup.WithContext(ctx)
	sending.SetLimit(requestsAtOnce)
	// Send one request at a time for each bucket, as the vendor's SDKs do.
	buckets, bucketLocks := make([]*batch, count), make([]sync.Mutex, count)
	flush := func(bucket int) error {
		full := buckets[bucket]
		buckets[bucket] = nil
		sending.Go(func() error {
			bucketLocks[bucket].Lock()
			defer bucketLocks[bucket].Unlock()
			return u.put(ctx, bucket, full)
		})
		return ctx.Err()
	}
	flushAt := min(max(bucketBufferBytes/count, 32<<10), 1<<20)
	err := eachRecord(extents, func(hash uint32, sum, record []byte) error {
		bucket := int(hash % uint32(count))
		if buckets[bucket] == nil {
			buckets[bucket] = bucketBatches.Get().(*batch)
		}
		b := buckets[bucket]
		b.records, b.sums = append(b.records, record...), append(b.sums, sum...)
		u.Records++
		if len(b.records) < flushAt {
			return nil
		}
		return flush(bucket)
	})
	for bucket := 0; bucket < count && err == nil; bucket++ {
		if buckets[bucket] != nil {
			err = flush(bucket)
		}
	}
	return cmp.Or(sending.Wait(), err)
}

var bucketBatches = sync.Pool{New: func() any { return new(batch) }}

// put sends one batch of a bucket's records. Retrying is safe, since upserting a record twice gives the same row.
func (u *Upsert) put(ctx context.Context, bucket int, b *batch) error {
	var sent streamTotals
	sent.add(b.sums)
	body := u.codec.compress(append(b.records, sent.footer()...))
	b.records, b.sums = b.records[:0], b.sums[:0]
	bucketBatches.Put(b)
	u.Bytes.Add(int64(len(body)))
	for pauses := (backoff{api: u.tunnel.api}); ; {
		route := (*u.routes.Load())[bucket]
		r := u.tunnel.upsertRequest(http.MethodPut, u.to, "upsertid", u.ID, "bucketid", strconv.Itoa(bucket), "slotid", route.slot,
			"record_count", strconv.FormatInt(sent.records, 10))
		r.body, r.length = bytes.NewReader(body), int64(len(body))
		r.header.Set("Content-Type", "application/octet-stream")
		r.header.Set(routedServer, route.worker)
		if u.codec.encoding != "" {
			r.header.Set("Content-Encoding", u.codec.encoding)
		}
		err := u.tunnel.api.callOnce(ctx, r, nil, nil)
		if err == nil || sessionIsOver(err) {
			return err
		}
		if err := pauses.pause(ctx, asMoved(err)); err != nil {
			return err
		}
		u.reroute(ctx)
	}
}

// asMoved converts HTTP 308 to a transient fault. For an upsert, 308 means that the bucket has moved to another worker.
func asMoved(err error) error {
	if refusalOf(err).status == http.StatusPermanentRedirect {
		return fault.New(fault.Transient, "MaxCompute has moved a bucket to another worker.").WithCause(refusalOf(err))
	}
	return err
}

// reroute fetches the buckets' current workers. It ignores errors, which the next request will report.
func (u *Upsert) reroute(ctx context.Context) {
	session, _ := u.tunnel.upsertSession(ctx, u.to, u.ID)
	if routes, err := session.routes(); err == nil && len(routes) == len(*u.routes.Load()) {
		u.routes.Store(&routes)
	}
}

// CommitUpsert commits an upsert session, even one that another process made, and waits for the result. It is safe to call for a
// session that is already committed. If it returns no error, the session can no longer change the table. The outcome is then
// Committed, or Unknown if the session has expired or is gone.
func (t Tunnel) CommitUpsert(ctx context.Context, to Destination, id string) (outcome Outcome, err error) {
	// The service forgets a session soon after its commit. So a session that disappears after accepting the commit was committed.
	ifGone, pauses := Unknown, backoff{api: t.api}
	err = retry.Poll(ctx, usualPause, func() (done bool, err error) {
		session, err := t.upsertSession(ctx, to, id)
		if err == nil && session.is("normal", "committing") {
			if session, err = t.askToCommit(ctx, to, id, session); err == nil {
				ifGone = Committed
			}
		}
		switch {
		case refusalOf(err).is("UpsertSessionNotFound"):
			outcome = ifGone
		case fault.Is(err, fault.NotFound):
			outcome = Unknown
		case err != nil:
			return false, pauses.pause(ctx, asMoved(err))
		case session.is("committed"):
			outcome = Committed
		case session.is("expired", "critical", "aborted"):
			outcome = Unknown
		}
		return outcome != "", nil
	})
	return outcome, err
}

func (t Tunnel) askToCommit(ctx context.Context, to Destination, id string, before upsertReply) (session upsertReply, err error) {
	routes, err := before.routes()
	if err != nil {
		return session, err
	}
	r := t.upsertRequest(http.MethodPost, to, "upsertid", id)
	r.header.Set(routedServer, routes[0].worker)
	err = t.api.callOnce(ctx, r, json.Unmarshal, &session)
	return session, err
}
