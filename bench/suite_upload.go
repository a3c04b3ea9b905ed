package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

func init() { register(suite{name: "upload", title: "a CSV upload", run: runUpload}) }

const uploadRows = 500_000

// uploadSteps upload two CSV files to one table. The second file has different rows, and must be checked for overlap with the rows
// already loaded.
var uploadSteps = []struct {
	name    string
	file    int
	preview bool
}{{"First preview", 0, true}, {"First load", 0, false}, {"Second preview", 1, true}, {"Second load", 1, false}}

func runUpload(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(storing)
	if err != nil {
		return err
	}
	rows, files := b.scaled(uploadRows), []string{filepath.Join(b.dir, "january.csv"), filepath.Join(b.dir, "february.csv")}
	for i, path := range files {
		if err := writeOrders(path, i*rows, rows); err != nil {
			return err
		}
	}
	heading, servers := []string{"Step"}, []*server{}
	for _, program := range []string{b.before, b.maxsync} {
		if program == "" {
			continue
		}
		s, err := b.serveAnew(program)
		if err == nil {
			err = b.apply(ctx, s, spec.File{Connections: []spec.Connection{sink.Connection}})
		}
		if err != nil {
			return err
		}
		heading, servers = append(heading, program+": seconds", "Server's CPU seconds"), append(servers, s)
	}
	used := map[[2]int][]usage{}
	for round := range b.rounds {
		for i, s := range servers {
			table := fmt.Sprintf("orders_%d_%d", round, i)
			for n, step := range uploadSteps {
				preview := fmt.Sprint("--preview=", step.preview)
				took, err := s.upload(ctx, files[step.file], "--connection", sink.Name, "--table", table, preview)
				used[[2]int{n, i}] = append(used[[2]int{n, i}], took)
				if err != nil {
					return err
				}
			}
			if err := errors.Join(sink.expectRows(ctx, table, 2*rows), sink.sql(ctx, "DROP TABLE "+table, nil)); err != nil {
				return err
			}
		}
	}
	var lines [][]string
	for n, step := range uploadSteps {
		line := []string{step.name}
		for i := range servers {
			middle := medians(used[[2]int{n, i}])
			line = append(line, format("%.2f", middle.Seconds), format("%.2f", middle.CPUSeconds))
		}
		lines = append(lines, line)
	}
	b.say("Two files of %d rows.", rows)
	b.table(heading, lines)
	return nil
}

// upload runs `maxsync upload`, and returns the client's wall time together with the server's CPU time.
func (s *server) upload(ctx context.Context, args ...string) (usage, error) {
	var client usage
	used, err := s.process.during(func() (err error) {
		client, _, err = measure(ctx, s.command(append([]string{"upload"}, args...)...))
		return err
	})
	used.Seconds = client.Seconds
	return used, err
}

func writeOrders(path string, first, rows int) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered, r := bufio.NewWriterSize(out, mib), rand.New(rand.NewPCG(1, uint64(first)))
	fmt.Fprintln(buffered, "order_id,user_id,sku,city,quantity,amount,paid,created_at,note")
	cities, start := []string{"杭州", "上海", "北京", "Shenzhen"}, time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for id := first; id < first+rows; id++ {
		fmt.Fprintf(buffered, "%d,%d,SKU-%06d,%s,%d,%d.%02d,%t,%s,\"Leave at gate %d, please\"\n", id, r.IntN(1e7), r.IntN(1e6), cities[r.IntN(len(cities))],
			1+r.IntN(9), r.IntN(5000), r.IntN(100), r.IntN(9) > 0,
			start.Add(time.Duration(id)*5*time.Second).Format(time.DateTime), r.IntN(100))
	}
	return errors.Join(buffered.Flush(), out.Close())
}
