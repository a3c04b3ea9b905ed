package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

const (
	steadyTables, steadyRows = 300, 1000
	// beat is the interval between transactions. Each has 50 changes to one table, which gives 5,000 changes a second.
	beat = 10 * time.Millisecond
	// The target of every 20th table is polled for its MAX(seq), every two seconds.
	watchedEvery, watchPause = 20, 2 * time.Second
	steadyTime               = 2 * time.Minute
)

// steadyWriter writes one transaction to each table in turn, at a constant rate. Transaction n writes n+1 to the column seq.
type steadyWriter struct {
	*loggedShop
	tables []string
	// committed holds the commit time of each transaction.
	committed []time.Time
}

func (w *steadyWriter) write(ctx context.Context, beats int) error {
	began := time.Now()
	for i := range beats {
		time.Sleep(time.Until(began.Add(time.Duration(i) * beat)))
		n := len(w.committed)
		table, turn := w.tables[n%len(w.tables)], n/len(w.tables)
		var added []string
		for id := steadyRows + 30*turn + 1; len(added) < 30; id++ {
			added = append(added, "("+fmt.Sprintf(loggedValues, fmt.Sprint(id), n+1)+")")
		}
		_, err := w.database.DB.ExecContext(ctx, fmt.Sprintf(`BEGIN; INSERT INTO %[1]s VALUES %[2]s;
			UPDATE %[1]s SET seq = %[3]d WHERE id > %[4]d LIMIT 15; DELETE FROM %[1]s ORDER BY id LIMIT 5; COMMIT`,
			table, strings.Join(added, ", "), n+1, 20*turn+500))
		if err != nil {
			return err
		}
		w.committed = append(w.committed, time.Now())
	}
	return nil
}

// sighting is the highest seq that a target showed at a time.
type sighting struct {
	at  time.Time
	seq int64
}

// watch polls a sample of the target tables for their MAX(seq), until each has received its last transaction.
func (w *steadyWriter) watch(ctx context.Context, beats int) (map[int][]sighting, error) {
	seen := map[int][]sighting{}
	for isBehind := true; isBehind; time.Sleep(watchPause) {
		isBehind = false
		for at := 0; at < len(w.tables); at += watchedEvery {
			err := w.sink.sql(ctx, "SELECT MAX(seq) FROM ods_"+w.tables[at], func(row []value.Value) error {
				seen[at] = append(seen[at], sighting{time.Now(), row[0].Int})
				isBehind = isBehind || int(row[0].Int) <= beats-len(w.tables)
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return seen, nil
}

// delays returns the sorted delays between a transaction's commit and its first sighting in the target. It skips the first from
// transactions.
func (w *steadyWriter) delays(seen map[int][]sighting, from int) (seconds []float64) {
	for n := from; n < len(w.committed); n++ {
		sightings := seen[n%len(w.tables)]
		if at := slices.IndexFunc(sightings, func(one sighting) bool { return one.seq > int64(n) }); at >= 0 {
			seconds = append(seconds, sightings[at].at.Sub(w.committed[n]).Seconds())
		}
	}
	slices.Sort(seconds)
	return seconds
}

// steady keeps many tables changing, first with no reader and then with MaxSync following them.
func (s *loggedShop) steady(ctx context.Context) error {
	w := &steadyWriter{loggedShop: s}
	for i := range s.scaled(steadyTables) {
		w.tables = append(w.tables, nightTable(i))
	}
	if err := s.create(ctx, w.tables, steadyRows); err != nil {
		return err
	}
	beats := max(s.scaled(int(steadyTime/beat)), 10*len(w.tables))
	aloneBeats := beats / 10
	alone, err := s.mysqld.during(func() error { return w.write(ctx, aloneBeats) })
	if err != nil {
		return err
	}
	log.Print("first loads")
	serving, err := s.follow(ctx)
	if err != nil {
		return err
	}
	log.Print("steady changes")
	var seen map[int][]sighting
	var ours, source usage
	began := time.Now()
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		seen, err = w.watch(groupCtx, aloneBeats+beats)
		return err
	})
	group.Go(func() (err error) {
		ours, err = serving.process.during(func() (err error) {
			source, err = s.mysqld.during(func() error { return w.write(groupCtx, beats) })
			return err
		})
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	last := w.committed[len(w.committed)-1]
	err = serving.awaitStreams(ctx, last, time.Second)
	for _, table := range w.tables {
		err = errors.Join(err, s.expectEqual(ctx, table))
	}
	if err != nil {
		return err
	}
	took, delays := last.Sub(began).Seconds(), w.delays(seen, aloneBeats)
	rate := 50 * float64(beats) / took
	s.say("%.0f changes a second over %d tables, for %.0f s, with a latency of %s. Every %dth table was watched, to within %s.",
		rate, len(w.tables), took, spec.MinLatency, watchedEvery, watchPause)
	s.table([]string{"Work", "Share of a core", "Peak RSS, MiB"}, [][]string{
		{"MySQL, with the writer alone", format("%.0f%%", 100*alone.CPUSeconds/(float64(aloneBeats)*beat.Seconds())), ""},
		{"MySQL, with the writer and MaxSync", format("%.0f%%", 100*source.CPUSeconds/took), ""},
		{"MaxSync", format("%.0f%%", 100*ours.CPUSeconds/took), format("%.0f", ours.PeakMiB)},
	})
	limit := time.Duration(spec.MinLatency).Seconds() + 30
	s.targets(atMost("Until 99% of changes are visible", "%.0f s", delays[len(delays)*99/100], limit))
	return nil
}
