package app

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const defaultLogPage = 500

// LogQuery picks a page of a run's log.
type LogQuery struct {
	// Attempt defaults to the latest.
	Attempt int `form:"attempt"`
	// After and Before are line numbers. Only the lines between them are returned.
	After  int64 `form:"after"`
	Before int64 `form:"before"`
	// Last returns the last matching lines instead of the first.
	Last bool `form:"last"`
	// Level is the least severe level to include.
	Level  engine.Level `form:"level"`
	Search string       `form:"search"`
	Limit  int          `form:"limit"`
}

// Log is a page of one attempt's log.
type Log struct {
	// Run is read before the lines. So if Run has finished, no more lines will be written.
	Run     models.Run
	Attempt int
	Lines   []models.LogLine
	// More is true if the page is full, so that further lines may also match.
	More bool
	// Length is the number of the attempt's last line.
	Length int64
}

// Log returns a page of a run's log.
func (s Runs) Log(ctx context.Context, id int64, q LogQuery) (log Log, err error) {
	if log.Run, err = s.Get(ctx, id); err != nil {
		return log, err
	}
	switch {
	case q.Level != "" && !slices.Contains(models.LogLevels, q.Level):
		return log, fault.At("level", "Choose one of: %s.", "debug, info, warn, error")
	case len(q.Search) > maxSearchBytes:
		return log, fault.At("search", "This can be at most %d bytes long.", maxSearchBytes)
	case q.Attempt < 0 || q.Attempt > log.Run.Attempt:
		return log, fault.New(fault.NotFound, "Run %s has no attempt %s.", id, q.Attempt)
	}
	log.Attempt = cmp.Or(q.Attempt, log.Run.Attempt)
	limit := min(cmp.Or(max(q.Limit, 0), defaultLogPage), models.MaxLogPage)
	hidden, err := s.hidesErrors(ctx, id)
	if err != nil {
		return log, err
	}
	log.Lines, err = models.LogLines(s.app.DB.Read(ctx), models.LogQuery{
		RunID: id, Attempt: log.Attempt, After: q.After, Before: q.Before, Last: q.Last, Level: q.Level, Search: q.Search, Limit: limit,
		// Leave hidden lines out of a search. Otherwise a viewer could learn their content from whether the search finds them.
		NoErrors: hidden && q.Search != "",
	})
	if err != nil {
		return log, err
	}
	for i, line := range log.Lines {
		if hidden && line.Level == engine.Error {
			log.Lines[i].Message = i18n.New("This line may quote values of rows, so only editors see it.")
		}
	}
	log.More = len(log.Lines) == limit
	log.Length, err = models.LogLength(s.app.DB.Read(ctx), id, log.Attempt)
	return log, err
}

// hidesErrors reports whether a run's error lines must be hidden from the caller. An error line may quote a row, which a viewer
// may not see. The lines are known to be safe only when the run failed in its first attempt, with an error that cannot quote a
// row.
func (s Runs) hidesErrors(ctx context.Context, id int64) (bool, error) {
	if Can(ctx, models.Editor) {
		return false, nil
	}
	run, err := runByID(s.app.DB.Read(ctx), id)
	failedOnce := run.Status == models.Failed && run.Attempt == 1 && run.Error != nil
	return !failedOnce || mayQuoteRows(run.Error), err
}

func mayQuoteRows(problem *fault.Error) bool {
	beforeAnyRow := problem.Kind == fault.Network || problem.Kind == fault.Login
	serverMayQuote := problem.Detail != "" && !beforeAnyRow
	return problem.Kind == fault.Data || serverMayQuote
}

// WriteLog writes the whole log of an attempt as text, in the caller's language. Attempt 0 means the latest.
func (s Runs) WriteLog(ctx context.Context, id int64, attempt int, w io.Writer) error {
	out := bufio.NewWriter(w)
	q := LogQuery{Attempt: attempt, Limit: models.MaxLogPage}
	for {
		log, err := s.Log(ctx, id, q)
		if err != nil {
			return err
		}
		for _, line := range log.Lines {
			fmt.Fprintln(out, Printable(LogText(line.At.UTC().Format(time.RFC3339), line.Level, line.Message.In(i18n.LangOf(ctx)))))
			q.Attempt, q.After = log.Attempt, line.Line
		}
		if !log.More {
			return out.Flush()
		}
	}
}

// LogText formats one line of a log. It indents the later lines of a multi-line message, so that they cannot be mistaken for log
// lines of their own.
func LogText(at string, level engine.Level, message string) string {
	return fmt.Sprintf("%s %-5s %s", at, strings.ToUpper(string(level)), strings.ReplaceAll(message, "\n", "\n    "))
}

// Statements returns the SQL that an attempt sent. Attempt 0 means the latest. SQL may quote keys, so the caller must be an
// editor.
func (s Runs) Statements(ctx context.Context, id int64, attempt int, q Query) (Page[models.Statement], error) {
	return attemptList[models.Statement](ctx, s, id, attempt, q, "sql")
}

// Rejects returns the rows that an attempt could not write. Attempt 0 means the latest. The caller must be an editor.
func (s Runs) Rejects(ctx context.Context, id int64, attempt int, q Query) (Page[models.Reject], error) {
	return attemptList[models.Reject](ctx, s, id, attempt, q, "row_key", "column_name")
}

func attemptList[T any](ctx context.Context, s Runs, id int64, attempt int, q Query, search ...string) (Page[T], error) {
	if err := Require(ctx, models.Editor); err != nil {
		return Page[T]{}, err
	}
	run, err := runByID(s.app.DB.Read(ctx), id)
	if err != nil {
		return Page[T]{}, err
	}
	query := s.app.DB.Read(ctx).Where("run_id = ? AND attempt = ?", id, cmp.Or(attempt, run.Attempt))
	return FindPage[T](query, Listing{Search: search, Sorts: map[string]string{"id": "id"}, Order: "id"}, q)
}
