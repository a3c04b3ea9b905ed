package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func (c *cli) text(format i18n.Format, args ...any) string {
	return i18n.New(format, args...).In(c.lang)
}

// human returns the writer for human-readable output. With --json it is stderr, so that stdout holds only the JSON document.
func (c *cli) human() io.Writer {
	if c.json {
		return c.stderr
	}
	return c.stdout
}

func (c *cli) line(text string) { fmt.Fprintln(c.human(), app.Printable(text)) }

func (c *cli) say(format i18n.Format, args ...any) { c.line(c.text(format, args...)) }

// table writes rows in aligned columns.
func (c *cli) table(header []i18n.Format, rows [][]string) {
	names := make([]string, len(header))
	for i, name := range header {
		names[i] = c.text(name)
	}
	c.align(append([][]string{names}, rows...))
}

var oneLine = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// align prints rows in columns, padded by display width. text/tabwriter would not do, because a Chinese character is two columns
// wide.
func (c *cli) align(rows [][]string) {
	widest := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = oneLine.Replace(app.Printable(cell))
			widest[i] = max(widest[i], widthOf(row[i]))
		}
	}
	out := bufio.NewWriter(c.human())
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widest[i]-widthOf(cell)+2))
		}
		fmt.Fprintln(out, strings.TrimRight(line.String(), " "))
	}
	_ = out.Flush()
}

func widthOf(text string) (columns int) {
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

func localTime(at *time.Time) string {
	if at == nil || at.IsZero() {
		return ""
	}
	return at.Local().Format("2006-01-02 15:04")
}

// answer writes a command's result: as JSON with --json, and otherwise through describe.
func (c *cli) answer(result any, describe func()) error {
	if !c.json {
		describe()
		return nil
	}
	c.answered = true
	document, err := api.Marshal(result, c.lang)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.stdout, app.Printable(string(document)))
	return err
}

// outcome is the JSON output of a command that can fail after it has a result: the result's fields, plus "error".
type outcome[T any] struct {
	Result T            `json:",inline"`
	Error  *fault.Error `json:"error,omitempty"`
}

// conclude ends a command that has already printed its result as text, and returns failure if there is one. With --json it writes
// the result even on failure.
func conclude[T any](c *cli, result T, failure *fault.Error) error {
	c.concluded = true
	if err := c.answer(outcome[T]{result, failure}, func() {}); err != nil || failure == nil {
		return err
	}
	return failure
}

func (c *cli) fail(err error) {
	problem := asFault(err)
	if c.json && !c.answered {
		_ = c.answer(api.Failure{Error: problem}, nil)
	}
	fmt.Fprintln(c.stderr, app.Printable(c.text("Error: %s", problem.In(c.lang))))
	if hint := consentHint(problem); !hint.IsZero() {
		fmt.Fprintln(c.stderr, app.Printable(hint.In(c.lang)))
	}
	if page := c.topicOf(problem).Page(); page != "" {
		fmt.Fprintln(c.stderr, c.text("To read more: maxsync manual %s", page))
	}
}

func asFault(err error) *fault.Error {
	if errors.Is(err, context.Canceled) && fault.Is(err, fault.Internal) {
		return fault.New(fault.Transient, "The command was interrupted.")
	}
	return fault.From(err)
}
