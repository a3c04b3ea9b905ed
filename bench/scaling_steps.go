package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"strings"
)

// Limits on how many times longer a step may take when the install has ten times the data.
const (
	// paged is the limit for one page of a list, and for other work that should not depend on the amount of data.
	paged = 2
	// whole is the limit for work that must process all of the data.
	whole = 12
)

// step is one timed user action: an HTTP request or a maxsync command.
type step struct {
	growth float64
	// line is a path to get, a path to post after "POST ", or the arguments of a command.
	line string
	// shows is text that the response must contain, so that an error page is not timed by mistake.
	shows string
}

// stage is a list of steps that run in order, and are reported in one table.
type stage struct {
	title string
	// repeats is how often each step runs in a round. It is 0 for steps that change data, which run only once.
	repeats int
	// before is optional setup that runs ahead of the steps, and is not timed.
	before func(context.Context, *install) error
	steps  []step
}

// install is a server with data of one size.
type install struct {
	*server
	dir string
	// names holds the value of each {name} placeholder in the steps.
	names map[string]any
}

// grow measures how time grows with data. It fills one install of the usual size and one ten times as large, and runs the stages on
// both.
func (b *bench) grow(ctx context.Context, fill func(ctx context.Context, in *install, times int) error, stages []stage) error {
	var installs [2]*install
	for i, times := range []int{1, 10} {
		dir, err := os.MkdirTemp(b.dir, "install-")
		if err != nil {
			return err
		}
		installs[i] = &install{dir: dir, names: map[string]any{"dir": dir}}
		if err := fill(ctx, installs[i], times); err != nil {
			return err
		}
	}
	b.say("Each pair is at the usual size and at ten times that. CPU is that of the server and the command, without the source and the sandbox. " +
		"Memory is the higher of their peaks, and the server's includes what it has kept from earlier steps.")
	var failures []error
	for _, s := range stages {
		failures = append(failures, b.growStage(ctx, installs, s))
	}
	return errors.Join(failures...)
}

// growStage runs and reports one stage on both installs. A step that fails gets no figure, and the remaining steps still run.
func (b *bench) growStage(ctx context.Context, installs [2]*install, s stage) (err error) {
	log.Print(s.title)
	if s.before != nil {
		if err := errors.Join(s.before(ctx, installs[0]), s.before(ctx, installs[1])); err != nil {
			return err
		}
	}
	var rows [][]string
	for _, step := range s.steps {
		usual, large, failure := step.inTurns(ctx, installs, max(1, s.repeats*b.rounds))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", step.line, failure))
			continue
		}
		growth := atMost(step.line, "%.1fx", large.Seconds/usual.Seconds, step.growth)
		rows = append(rows, []string{
			"`" + step.line + "`", format("%.1f → %.1f", 1000*usual.Seconds, 1000*large.Seconds),
			format("%.1f → %.1f", 1000*usual.CPUSeconds, 1000*large.CPUSeconds), format("%.0f → %.0f", usual.PeakMiB, large.PeakMiB),
			growth.wanted, growth.measured, b.verdict(growth),
		})
	}
	b.table([]string{s.title, "Time, ms", "CPU, ms", "Memory, MiB", "Wanted", "Growth in time", "Verdict"}, rows)
	return err
}

// inTurns returns a step's median usage on the usual and the large install. The two alternate, so that background load affects both
// alike.
func (s step) inTurns(ctx context.Context, installs [2]*install, times int) (usual, large usage, err error) {
	var runs [2][]usage
	for range times {
		for i, in := range installs {
			used, err := in.take(ctx, s)
			if err != nil {
				return usual, large, err
			}
			runs[i] = append(runs[i], used)
		}
	}
	return medians(runs[0]), medians(runs[1]), nil
}

func (in *install) take(ctx context.Context, s step) (usage, error) {
	var used usage
	var answer string
	served, err := in.process.during(func() (err error) {
		used, answer, err = in.ask(ctx, in.expand(s.line))
		return err
	})
	if shows := in.expand(s.shows); err == nil && !strings.Contains(answer, shows) {
		err = fmt.Errorf("%q is not in the answer, which ends %q", shows, answer[max(0, len(answer)-300):])
	}
	return usage{used.Seconds, used.CPUSeconds + served.CPUSeconds, max(used.PeakMiB, served.PeakMiB)}, err
}

func (in *install) expand(text string) string {
	for name, value := range in.names {
		text = strings.ReplaceAll(text, "{"+name+"}", fmt.Sprint(value))
	}
	return text
}

func (in *install) ask(ctx context.Context, line string) (usage, string, error) {
	var form url.Values
	if path, posts := strings.CutPrefix(line, "POST "); posts {
		line, form = path, url.Values{}
	}
	if strings.HasPrefix(line, "/") {
		page, took, err := in.send(line, form)
		return usage{Seconds: took.Seconds()}, page, err
	}
	words := csv.NewReader(strings.NewReader(line))
	words.Comma = ' '
	args, err := words.Read()
	if err != nil {
		return usage{}, "", err
	}
	return measure(ctx, in.command(args...))
}
