package main

import (
	"context"
	"fmt"

	"github.com/maxsync/maxsync/engine/spec"
)

func init() {
	register(suite{name: "rules", title: "what exclusions and masks cost a copy, with and without JSON", run: runRules})
}

// documents is a table with a JSON column, which holds an order of 14 keys in each row.
var documents = shape{name: "documents", rows: 1_000_000, columns: []column{
	{"id", bigint, rowNumber}, {"created_at", integer, unixTime}, {"doc", kind{"JSON", "STRING"}, orderJSON},
}}

func orderJSON(out []byte, g *generator) []byte {
	item := func() string {
		return fmt.Sprintf(`{"sku": %d, "title": "%s", "price": %s}`, g.IntN(1e6), prose(30)(nil, g), amount(nil, g))
	}
	return fmt.Appendf(out, `{"receiver": {"name": "%s", "phone": "138%08d", "email": "%s@example.com"}, "items": [%s, %s], "note": "%s", "paid": true, "total": %s}`,
		personName(nil, g), g.IntN(1e8), word(g), item(), item(), prose(40)(nil, g), amount(nil, g))
}

// ruleSet is a job's exclusions and masks. They match only JSON keys and no column, so every contender copies the same columns.
type ruleSet struct {
	name    string
	exclude spec.ColumnPatterns
	mask    map[string]spec.Mask
}

var (
	noRules = ruleSet{name: "no rules"}
	cutting = ruleSet{name: "phone excluded", exclude: spec.ColumnPatterns{"phone", "*_token"}}
	hashing = ruleSet{name: "phone excluded, email hashed", exclude: cutting.exclude, mask: map[string]spec.Mask{"email": spec.Hash}}
)

// runRules measures the cost of exclusions and masks. Its targets use MaxSync's CPU time, because wall time also depends on MySQL.
func runRules(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	const asFast = 1.1
	plain, err := raceRules(ctx, b, wide, sink, noRules, hashing)
	if err != nil {
		return err
	}
	targets := []target{atMost("without JSON: CPU with rules, against none", "%.2fx", plain[1].CPUSeconds/plain[0].CPUSeconds, asFast)}
	if b.before != "" {
		ratio := plain[1].CPUSeconds / plain[2].CPUSeconds
		targets = append(targets, atMost("without JSON: CPU with rules, against the earlier build", "%.2fx", ratio, asFast))
	}
	nested, err := raceRules(ctx, b, documents, sink, noRules, cutting, hashing)
	if err != nil {
		return err
	}
	for _, ruled := range nested[1:3] {
		b.say("With JSON, %s: %.2fx the time and %.2fx the CPU of no rules.", ruled.name, ruled.Seconds/nested[0].Seconds, ruled.CPUSeconds/nested[0].CPUSeconds)
	}
	b.targets(targets...)
	return nil
}

// raceRules returns one result for each set of exclude and mask rules. With -before, a last result is for the earlier build with the
// last set.
func raceRules(ctx context.Context, b *bench, s shape, sink project, sets ...ruleSet) ([]result, error) {
	t, err := b.generated(ctx, s, b.scaled(s.rows))
	if err != nil {
		return nil, err
	}
	var contenders []contender
	var path string
	// Each run gets an empty state directory: an earlier build could not read newer state, and a change of exclude and mask rules would
	// cause extra work.
	exec := func(name, program string) contender {
		script := `state=$(mktemp -d "$2/state.XXXXXX") && MAXSYNC_STATE=$state exec "$0" exec "$1"`
		return sink.filling(contender{name: name, command: []string{"sh", "-c", script, program, path, b.dir}}, t)
	}
	for _, set := range sets {
		job := t.job(sink)
		job.Source.Exclude, job.Source.Mask = set.exclude, set.mask
		path, err = b.writeJSON(spec.File{Connections: []spec.Connection{t.source, sink.Connection}, Jobs: []spec.Job{job}})
		if err != nil {
			return nil, err
		}
		contenders = append(contenders, exec(set.name, b.maxsync))
	}
	if b.before != "" {
		contenders = append(contenders, exec("the earlier build, with the last rules", b.before))
	}
	results, err := race(ctx, b.rounds, contenders...)
	if err == nil {
		b.speeds(format("%s, %d rows", s.name, t.rows), t.rows, results)
	}
	return results, err
}
