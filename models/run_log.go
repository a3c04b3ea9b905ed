package models

import (
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
)

// LogLine is a line of one attempt's log. Lines count from 1, with no gaps.
type LogLine struct {
	RunID   int64 `gorm:"primaryKey"`
	Attempt int   `gorm:"primaryKey"`
	Line    int64 `gorm:"primaryKey"`
	At      time.Time
	Level   engine.Level
	Message i18n.Text `gorm:"serializer:json"`
	// Search is the message in both languages and in lower case, for searching the log.
	Search string `json:"-"`
}

// BeforeCreate fills Search.
func (l *LogLine) BeforeCreate(*gorm.DB) error {
	l.Search = strings.ToLower(Storable(l.Message.Searchable()))
	return nil
}

// Statement is SQL that an attempt sent.
type Statement struct {
	ID         int64
	RunID      int64
	Attempt    int
	At         time.Time
	OnSource   bool
	SQL        string
	InstanceID string
}

// Reject is a row that an attempt could not write.
type Reject struct {
	ID      int64
	RunID   int64
	Attempt int
	Key     string    `gorm:"column:row_key"`
	Column  string    `gorm:"column:column_name"`
	Reason  i18n.Text `gorm:"serializer:json"`
}

// MaxLogPage is the most lines that one query returns.
const MaxLogPage = 5000

// LogQuery picks a page of a log.
type LogQuery struct {
	RunID   int64
	Attempt int
	// After and Before are exclusive bounds on the line number. Zero means no bound.
	After, Before int64
	// Last takes the last lines that match, not the first.
	Last bool
	// Level is the least severe level to return.
	Level engine.Level
	// NoErrors leaves out the lines of the level error, which may quote rows.
	NoErrors bool
	// Search is text that a line must contain, in either language and ignoring case.
	Search string
	// Limit defaults to MaxLogPage.
	Limit int
}

// LogLevels lists the log levels, the least severe first.
var LogLevels = []engine.Level{engine.Debug, engine.Info, engine.Warn, engine.Error}

// LogLines returns a page of a log, in order.
func LogLines(tx *gorm.DB, q LogQuery) ([]LogLine, error) {
	query := tx.Omit("search").Where("run_id = ? AND attempt = ? AND line > ?", q.RunID, q.Attempt, q.After)
	if q.Before > 0 {
		query = query.Where("line < ?", q.Before)
	}
	if lightest := slices.Index(LogLevels, q.Level); lightest > 0 {
		query = query.Where("level IN ?", LogLevels[lightest:])
	}
	if q.Level == engine.Warn || q.Level == engine.Error {
		// Repeat the condition with literals, so that SQLite and PostgreSQL can use the partial index log_lines_troubled.
		query = query.Where("level IN ('warn', 'error')")
	}
	if q.NoErrors {
		query = query.Where("level <> ?", engine.Error)
	}
	if q.Search != "" {
		query = query.Where(`search LIKE ? ESCAPE '\'`, Containing(strings.ToLower(q.Search)))
	}
	if q.Limit <= 0 || q.Limit > MaxLogPage {
		q.Limit = MaxLogPage
	}
	var lines []LogLine
	if !q.Last {
		err := query.Order("line").Limit(q.Limit).Find(&lines).Error
		return lines, err
	}
	err := query.Order("line DESC").Limit(q.Limit).Find(&lines).Error
	slices.Reverse(lines)
	return lines, err
}

// LogLength returns the number of an attempt's last line.
func LogLength(tx *gorm.DB, runID int64, attempt int) (int64, error) {
	var last int64
	err := tx.Model(&LogLine{}).Where("run_id = ? AND attempt = ?", runID, attempt).Select("coalesce(max(line), 0)").Scan(&last).Error
	return last, err
}
