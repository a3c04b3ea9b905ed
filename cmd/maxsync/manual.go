package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/manual"
)

func init() { commands = append(commands, manualCommand) }

// manualPage is a page of the manual as --json writes it. An entry of the contents has a Chapter, and a printed page has Markdown.
type manualPage struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Chapter  string `json:"chapter,omitempty"`
	Markdown string `json:"markdown,omitempty"`
}

func manualCommand(c *cli) *cobra.Command {
	summary := i18n.New("Print a page of the manual, or list its pages")
	return c.command("manual [PAGE]", summary, func(_ context.Context, args []string) error {
		pages := manual.Embedded()
		if len(args) == 0 {
			return c.printContents(pages.Contents(c.lang))
		}
		// A link copied from a printed page, such as api.md#errors, names a page too.
		file, _, _ := strings.Cut(args[0], "#")
		page, err := pages.Page(c.lang, manual.PageName(file))
		if err != nil {
			return fault.From(err).WithFix("maxsync manual lists the pages.")
		}
		printed := manualPage{Name: page.Name, Title: page.Title, Markdown: string(page.Markdown)}
		return c.answer(printed, func() { c.line(strings.TrimSpace(printed.Markdown)) })
	})
}

func (c *cli) printContents(chapters []manual.Chapter) error {
	var entries []manualPage
	var rows [][]string
	for _, chapter := range chapters {
		rows = append(rows, []string{chapter.Title})
		for _, page := range chapter.Pages {
			entries = append(entries, manualPage{Name: page.Name, Title: page.Title, Chapter: chapter.Title})
			rows = append(rows, []string{"  " + page.Name, page.Title})
		}
		rows = append(rows, nil)
	}
	return c.answer(entries, func() {
		c.align(rows)
		c.say("To read a page: maxsync manual %s", manual.GettingStarted.Page())
	})
}

// inputTopics has, for a command, the topic that explains the file or the flags that the command takes.
var inputTopics = map[string]manual.Topic{"apply": manual.JobFiles, "exec": manual.JobFiles, "import": manual.DataX, "upload": manual.Files}

// resultTopics has, for a command, the topic that helps when the command's result is a failure, such as a failed run.
var resultTopics = map[string]manual.Topic{
	"run": manual.RunFailed, "backfill": manual.RunFailed, "rebuild": manual.RunFailed, "exec": manual.RunFailed,
	"verify": manual.RunFailed, "upload": manual.Files, "import": manual.DataX, "doctor": manual.MaxCompute,
}

// topicOf returns the topic of the manual that helps with the failure of this invocation, or the zero Topic.
func (c *cli) topicOf(problem *fault.Error) manual.Topic {
	switch {
	case manual.ForError(problem) != manual.Topic{}:
		return manual.ForError(problem)
	case problem.Kind == fault.Unauthorized:
		return manual.Tokens
	case c.commandName == "verify" && problem.Kind == fault.Data:
		return manual.WrongNumber
	case c.concluded:
		return resultTopics[c.commandName]
	case len(problem.Fields) > 0:
		return inputTopics[c.commandName]
	}
	return manual.Topic{}
}
