// Bench measures MaxSync against its targets, and prints the results as Markdown. Run it with `make bench`.
//
// A suite is one file that calls register from init.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/maxsync/maxsync/internal/mysqltest"
)

type suite struct {
	name, title string
	// onRequest keeps a suite out of "-suite all", so that it runs only when it is named.
	onRequest bool
	run       func(context.Context, *bench) error
}

var suites []suite

func register(s suite) { suites = append(suites, s) }

// bench holds the settings and resources of one benchmark suite while it runs.
type bench struct {
	*report
	scale  float64
	rounds int
	// only lists, with commas, the parts of the suite to run. If it is empty, all parts run.
	only string
	// maxsync is the path of the program that is measured.
	maxsync string
	// before is the path of an earlier maxsync build, which the suites "rules" and "upload" compare with. It may be empty.
	before string
	// cache is the directory that keeps the generated MySQL tables from one benchmark to the next.
	cache string
	// dir is for the suite's files, and is removed after it.
	dir      string
	database *mysqltest.Database
	cleanups []func()
}

func main() {
	log.SetFlags(log.Ltime)
	if name := os.Getenv(roleVariable); name != "" {
		if err := roles[name](os.Args[1]); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		return
	}
	settings := bench{report: &report{out: os.Stdout}}
	wanted := flag.String("suite", "all", "all, or some of these, with commas: "+strings.Join(suiteNames(), ", "))
	flag.Float64Var(&settings.scale, "scale", 1, "multiplies every size; the targets are meant for 1")
	flag.IntVar(&settings.rounds, "rounds", 3, "runs of each contender, of which the median counts")
	flag.StringVar(&settings.only, "only", "", "some parts of copy, datax and postgres, with commas: narrow, wide, orders, columns200, text_key, small; of binlog: backlog, steady; of large: copy, integer_key, text_key; of files: nginx, pairs; of migration: tables, wizard; or of night: rival, many")
	flag.StringVar(&settings.maxsync, "maxsync", "bin/maxsync", "the program to measure")
	flag.StringVar(&settings.before, "before", "", "an earlier build of the program, for the suites rules and upload to compare with")
	flag.StringVar(&settings.cache, "cache", mysqltest.CacheDir(), "a directory that keeps the generated tables")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := runSuites(ctx, settings, strings.Split(*wanted, ","))
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func suiteNames() (names []string) {
	for _, s := range suites {
		names = append(names, s.name)
	}
	return names
}

func runSuites(ctx context.Context, settings bench, wanted []string) error {
	for _, name := range wanted {
		if name != "all" && !slices.Contains(suiteNames(), name) {
			return fmt.Errorf("there is no suite %q; choose from %s", name, strings.Join(suiteNames(), ", "))
		}
	}
	if !(settings.scale > 0) || settings.rounds < 1 {
		return errors.New("-scale and -rounds must be above zero")
	}
	settings.say("# MaxSync benchmarks")
	settings.say("%d cores, %s/%s, %s. Scale %g, medians of %d runs in turns. All programs share the cores, over loopback without TLS.",
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version(), settings.scale, settings.rounds)
	var failures []error
	for _, s := range suites {
		isAmongAll := slices.Contains(wanted, "all") && !s.onRequest
		if slices.Contains(wanted, s.name) || isAmongAll {
			failures = append(failures, runSuite(ctx, settings, s))
		}
	}
	settings.say("%d targets met, %d missed.", settings.met, settings.missed)
	return errors.Join(failures...)
}

func runSuite(ctx context.Context, b bench, s suite) (err error) {
	if b.dir, err = os.MkdirTemp("", "maxsync-bench-"); err != nil {
		return err
	}
	b.cleanup(func() { _ = os.RemoveAll(b.dir) })
	// `maxsync exec` must not leave its jobs' state among the user's own.
	if err := os.Setenv("MAXSYNC_STATE", b.dir); err != nil {
		return err
	}
	defer b.finish()
	b.say("## %s: %s", s.name, s.title)
	if err := s.run(ctx, &b); err != nil {
		b.say("This suite FAILED before its end.")
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

// cleanup registers a function to call when the suite ends.
func (b *bench) cleanup(undo func()) { b.cleanups = append(b.cleanups, undo) }

// wants reports whether the flag -only selects a part of a suite.
func (b *bench) wants(part string) bool {
	return b.only == "" || slices.Contains(strings.Split(b.only, ","), part)
}

func (b *bench) finish() {
	for _, cleanup := range slices.Backward(b.cleanups) {
		cleanup()
	}
}

// scaled applies -scale to a size.
func (b *bench) scaled(size int) int { return max(1, int(float64(size)*b.scale)) }
