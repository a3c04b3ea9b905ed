package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/tinylib/msgp/msgp"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/intake"
)

func init() { register(suite{name: "intake", title: "pushed logs", run: runIntake}) }

const (
	pushedEvents = 2_000_000
	batchEvents  = 1000
	senders      = 8
	intakeSecret = "the-benchmarks-own-secret"
)

// discard is an intake store that keeps nothing, so that only receiving and parsing are measured.
type discard struct{}

func (discard) Append(context.Context, int64, ...*eventlog.Batch) error { return nil }

// clicks returns one batch of generated events in two encodings: JSON Lines, and the entries of a Fluentd Forward message.
func clicks() (lines, entries []byte) {
	for i := range batchEvents {
		event := map[string]any{
			"user_id": 1_000_000 + i*7919, "page": fmt.Sprintf("/products/%d?from=search", i*31), "took_ms": float64(i%900) + 0.5,
			"request_id": rand.Text(), "status": 200,
			"ip": fmt.Sprintf("203.0.113.%d", i%256), "agent": "Mozilla/5.0 (Linux; Android 14) Chrome/126.0 Mobile", "city": "杭州",
		}
		line, _ := json.Marshal(event)
		lines = append(append(lines, line...), '\n')
		entries, _ = msgp.AppendIntf(entries, []any{1_710_000_000 + i, event})
	}
	return lines, entries
}

// sender pushes a number of event batches, each after the previous batch has been acknowledged.
type sender func(ctx context.Context, batches int) error

func postTo(address string, lines []byte) sender {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: senders}}
	return func(ctx context.Context, batches int) error {
		for range batches {
			request, _ := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(lines))
			request.Header = http.Header{"Authorization": {"Bearer " + intakeSecret}, "Idempotency-Key": {rand.Text()}}
			response, err := client.Do(request)
			if err != nil {
				return err
			}
			answer, _ := io.ReadAll(response.Body)
			if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
				return fmt.Errorf("%s: %s", response.Status, answer)
			}
		}
		return nil
	}
}

func forwardTo(address string, entries []byte) sender {
	head := msgp.AppendBytes(msgp.AppendString(msgp.AppendArrayHeader(nil, 3), intakeSecret+".clicks"), entries)
	return func(_ context.Context, batches int) error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		defer conn.Close()
		answers := msgp.NewReader(conn)
		for ; batches > 0 && err == nil; batches-- {
			message := net.Buffers{head, msgp.AppendMapStrStr(nil, map[string]string{"chunk": rand.Text()})}
			if _, err = message.WriteTo(conn); err == nil {
				// If this sender was slow to start, the server has sent its HELO handshake first. Skip that message.
				if kind, _ := answers.NextType(); kind == msgp.ArrayType {
					_ = answers.Skip()
				}
				err = answers.ReadMapStrIntf(map[string]any{})
			}
		}
		return err
	}
}

// pushAll returns how many events a second were acknowledged.
func pushAll(ctx context.Context, send sender, batchesEach int) (float64, error) {
	group, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	for range senders {
		group.Go(func() error { return send(ctx, batchesEach) })
	}
	err := group.Wait()
	return float64(senders*batchesEach*batchEvents) / time.Since(began).Seconds(), err
}

// raceStore returns the events per second that package intake accepts into a store: first over Forward, then over HTTP.
func raceStore(ctx context.Context, store intake.Store, protect []string, batchesEach int) (rates [2]float64, err error) {
	connection := spec.Connection{Type: spec.Intake, Password: intakeSecret, Protect: protect}
	inlet := intake.Inlet{Connection: connection.WithDefaults(), Store: store}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		post := intake.Post{Tag: "clicks", IdempotencyKey: r.Header.Get("Idempotency-Key"), Length: r.ContentLength, Body: r.Body}
		if _, err := inlet.Receive(r.Context(), post); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	}))
	defer site.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return rates, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	inlets := func(context.Context) ([]intake.Inlet, error) { return []intake.Inlet{inlet}, nil }
	go intake.Forward{Inlets: inlets, Logger: slog.Default()}.Serve(ctx, listener)
	lines, entries := clicks()
	if rates[0], err = pushAll(ctx, forwardTo(listener.Addr().String(), entries), batchesEach); err == nil {
		rates[1], err = pushAll(ctx, postTo(site.URL, lines), batchesEach)
	}
	return rates, err
}

func runIntake(ctx context.Context, b *bench) error {
	batchesEach := max(b.scaled(pushedEvents)/batchEvents/senders, 1)
	var lines [][]string
	var targets []target
	for _, protect := range [][]string{nil, {"*password*"}} {
		// rates[protocol][store] has one figure for each round. Protocol 0 is Forward and 1 is HTTP; store 0 discards events and 1
		// writes them to disk.
		var rates [2][2][]float64
		for range b.rounds {
			dir, err := os.MkdirTemp(b.dir, "spool-")
			if err != nil {
				return err
			}
			for i, store := range []intake.Store{discard{}, eventlog.Open(dir)} {
				measured, err := raceStore(ctx, store, protect, batchesEach)
				if err != nil {
					return err
				}
				rates[0][i], rates[1][i] = append(rates[0][i], measured[0]), append(rates[1][i], measured[1])
			}
			_ = os.RemoveAll(dir)
		}
		for i, name := range []string{"Forward", "HTTP"} {
			if protect != nil {
				name += ", with a protect rule"
			}
			discarded, stored := median(rates[i][0]), median(rates[i][1])
			lines = append(lines, []string{name, format("%.0f", discarded/1000), format("%.0f", stored/1000)})
			targets = append(targets, atLeast(name+": acknowledged against discarded", "%.2fx", stored/discarded, 0.5))
		}
	}
	b.say("%d senders, each with %d batches of %d events.", senders, batchesEach, batchEvents)
	b.table([]string{"Thousand events/s", "Parsed and discarded", "Synced and acknowledged"}, lines)
	b.targets(targets...)
	return b.pushAndLoad(ctx, batchesEach)
}

// pushAndLoad measures the whole program, from its HTTP port to the sandbox.
func (b *bench) pushAndLoad(ctx context.Context, batchesEach int) error {
	sink, err := b.sandbox(storing)
	if err != nil {
		return err
	}
	s, err := b.serveAnew(b.maxsync)
	if err != nil {
		return err
	}
	job := spec.Job{
		Name: "clicks", Mode: spec.Append, Paused: true, Created: spec.TimeColumn{Column: spec.EventTime},
		Source: spec.Source{Connection: "events", Table: "clicks"}, Target: spec.Target{Connection: sink.Name, Table: "clicks"},
	}
	events := spec.Connection{Name: "events", Type: spec.Intake, Password: intakeSecret}
	if err := b.apply(ctx, s, spec.File{Connections: []spec.Connection{sink.Connection, events}, Jobs: []spec.Job{job}}); err != nil {
		return err
	}
	total := senders * batchesEach * batchEvents
	lines, _ := clicks()
	var rate float64
	pushed, err := s.process.during(func() (err error) {
		rate, err = pushAll(ctx, postTo(s.site+"/api/v1/intake/events/clicks", lines), batchesEach)
		return err
	})
	if err != nil {
		return err
	}
	var client usage
	loaded, err := s.process.during(func() (err error) {
		client, _, err = measure(ctx, s.command("run", "clicks", "--wait"))
		return err
	})
	if err != nil {
		return err
	}
	pushed.Seconds, loaded.Seconds = float64(total)/rate, client.Seconds
	var steps [][]string
	for i, used := range []usage{pushed, loaded} {
		steps = append(steps, []string{
			[]string{"Push over HTTP", "Load into the sandbox"}[i], format("%.0f", float64(total)/used.Seconds/1000),
			format("%.2f", used.CPUSeconds/float64(total)*1e6), format("%.0f", used.PeakMiB),
		})
	}
	b.table([]string{"`maxsync serve`", "Thousand events/s", "CPU s per million events", "Peak RSS, MiB"}, steps)
	return sink.expectRows(ctx, "clicks", total)
}
