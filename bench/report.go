package main

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const mib = 1 << 20

var english = message.NewPrinter(language.English)

// format is Sprintf with commas between thousands.
func format(layout string, args ...any) string { return english.Sprintf(layout, args...) }

// report writes the benchmark's results as Markdown, and counts the targets that were met and missed.
type report struct {
	out         io.Writer
	met, missed int
}

// say writes a paragraph or a heading.
func (r *report) say(layout string, args ...any) { fmt.Fprint(r.out, format(layout, args...), "\n\n") }

// table writes a table whose first column names the rows.
func (r *report) table(heading []string, rows [][]string) {
	lines := []string{strings.Join(heading, " | "), "---" + strings.Repeat(" | --:", len(heading)-1)}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, " | "))
	}
	r.say("| %s |", strings.Join(lines, " |\n| "))
}

// target is a performance goal with the measured figure, both formatted for the report.
type target struct {
	what, wanted, measured string
	met                    bool
}

// atLeast returns a target that is met if measured >= bound. layout, such as "%.2fx", formats both numbers.
func atLeast(what, layout string, measured, bound float64) target {
	return target{what, "≥ " + format(layout, bound), format(layout, measured), measured >= bound}
}

func atMost(what, layout string, measured, bound float64) target {
	return target{what, "≤ " + format(layout, bound), format(layout, measured), measured <= bound}
}

// verdict returns "met" or "MISSED" for a target, and adds it to the report's totals.
func (r *report) verdict(t target) string {
	if t.met {
		r.met++
		return "met"
	}
	r.missed++
	return "MISSED"
}

func (r *report) targets(targets ...target) {
	var rows [][]string
	for _, t := range targets {
		rows = append(rows, []string{t.what, t.wanted, t.measured, r.verdict(t)})
	}
	r.table([]string{"Target", "Wanted", "Measured", "Verdict"}, rows)
}

// speeds writes a table of each contender's time, rows per second, CPU and memory for copying this many rows.
func (r *report) speeds(title string, rows int, results []result) {
	var lines [][]string
	for _, result := range results {
		rate := func(seconds float64) float64 { return float64(rows) / seconds / 1000 }
		lines = append(lines, []string{
			result.name,
			format("%.2f", result.Seconds),
			format("%.1f (%.1f–%.1f)", rate(result.Seconds), rate(result.slowest), rate(result.fastest)),
			format("%.2f", result.CPUSeconds/float64(rows)*1e6),
			format("%.0f", result.PeakMiB),
		})
	}
	r.table([]string{title, "Seconds", "Thousand rows/s (range)", "CPU s per million rows", "Peak RSS, MiB"}, lines)
}
