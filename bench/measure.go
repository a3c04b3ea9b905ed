package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// roleVariable is the environment variable that makes this program run one named helper function, such as a baseline, instead of
// the suites.
const roleVariable = "MAXSYNC_BENCH_ROLE"

var roles = map[string]func(input string) error{}

// role registers a function to run in a child process of this program. It returns a function that builds the child's command line
// from its input.
func role[Input any](name string, play func(Input) error) func(Input) []string {
	roles[name] = func(text string) error {
		var input Input
		if err := json.Unmarshal([]byte(text), &input); err != nil {
			return err
		}
		return play(input)
	}
	return func(input Input) []string {
		self, pathErr := os.Executable()
		text, err := json.Marshal(input)
		if err := errors.Join(pathErr, err); err != nil {
			panic(err)
		}
		return []string{"env", roleVariable + "=" + name, self, string(text)}
	}
}

// usage is the wall time, CPU time and peak memory of a process and its children.
type usage struct{ Seconds, CPUSeconds, PeakMiB float64 }

// timed runs a command and prints its usage. A child's peak memory starts at its parent's, so the parent must be this fresh, small
// process.
var timed = role("timer", func(command []string) error {
	process := exec.Command(command[0], command[1:]...)
	process.Stdout, process.Stderr = os.Stderr, os.Stderr
	start := time.Now()
	if err := process.Run(); err != nil {
		return err
	}
	took, state := time.Since(start), process.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return json.NewEncoder(os.Stdout).Encode(usage{took.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak / mib})
})

// measure runs a command from start to exit, and also returns what it wrote.
func measure(ctx context.Context, command []string) (usage, string, error) {
	command = timed(command)
	timer := exec.CommandContext(ctx, command[0], command[1:]...)
	timer.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	timer.Cancel = func() error { return syscall.Kill(-timer.Process.Pid, syscall.SIGKILL) }
	var said bytes.Buffer
	timer.Stderr = &said
	output, err := timer.Output()
	if err != nil {
		return usage{}, "", fmt.Errorf("%w\n%s", err, said.Bytes()[max(0, said.Len()-4000):])
	}
	var used usage
	err = json.Unmarshal(output, &used)
	return used, said.String(), err
}

// running is the id of a long-lived process, such as a server, whose usage is measured during some work. That needs Linux's /proc.
type running int

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// during returns the CPU time and the peak memory of the process while some work is done.
func (p running) during(work func() error) (usage, error) {
	const resetPeak = "5"
	// This is the process's CPU clock id, as clock_getcpuclockid computes it. It is more precise than the 10 ms ticks in /proc.
	clock := int32(^p<<3 | 2)
	var before, after unix.Timespec
	err := errors.Join(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", p), []byte(resetPeak), 0), unix.ClockGettime(clock, &before))
	if err = errors.Join(err, work(), unix.ClockGettime(clock, &after)); err != nil {
		return usage{}, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p))
	peak := peakLine.FindSubmatch(status)
	if peak == nil {
		return usage{}, errors.Join(err, errors.New("the server has ended"))
	}
	kib, err := strconv.ParseFloat(string(peak[1]), 64)
	return usage{CPUSeconds: time.Duration(after.Nano() - before.Nano()).Seconds(), PeakMiB: kib / 1024}, err
}

// contender is one of the commands that a benchmark compares, such as MaxSync or DataX copying the same table.
type contender struct {
	name    string
	command []string
	// check, if set, verifies the result after each run. It is not timed.
	check func(context.Context) error
}

func (c contender) run(ctx context.Context) (usage, error) {
	used, _, err := measure(ctx, c.command)
	if err == nil && c.check != nil {
		err = c.check(ctx)
	}
	if err != nil {
		return usage{}, fmt.Errorf("%s: %w", c.name, err)
	}
	log.Printf("%s: %.2f s", c.name, used.Seconds)
	return used, nil
}

// result is a contender's median usage over all rounds, with its fastest and slowest time.
type result struct {
	name string
	usage
	fastest, slowest float64
}

// race runs each contender once in every round, and returns their medians. They alternate, so that background load affects all
// alike.
func race(ctx context.Context, rounds int, contenders ...contender) ([]result, error) {
	runs := make([][]usage, len(contenders))
	for range rounds {
		for i, c := range contenders {
			used, err := c.run(ctx)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], used)
		}
	}
	results := make([]result, len(contenders))
	for i, r := range runs {
		slices.SortFunc(r, func(a, b usage) int { return cmp.Compare(a.Seconds, b.Seconds) })
		results[i] = result{contenders[i].name, medians(r), r[0].Seconds, r[len(r)-1].Seconds}
	}
	return results, nil
}

func medians(runs []usage) usage {
	var seconds, cpu, peak []float64
	for _, used := range runs {
		seconds, cpu, peak = append(seconds, used.Seconds), append(cpu, used.CPUSeconds), append(peak, used.PeakMiB)
	}
	return usage{median(seconds), median(cpu), median(peak)}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
