package report

import (
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// Verdict is how a check came out.
type Verdict string

// How a quality check can come out.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// Warned means that the check failed, but is set to warn only, so the run succeeds.
	Warned Verdict = "warned"
	// Skipped was not judged in this run.
	Skipped Verdict = "skipped"
)

// CheckResult is what a run found of one check.
type CheckResult struct {
	// ID is the same from run to run, for as long as the check judges the same thing.
	ID      string         `json:"id"`
	Kind    spec.CheckKind `json:"kind"`
	Title   i18n.Text      `json:"title"`
	Verdict Verdict        `json:"verdict"`
	// Count is the wrong rows. For a check of the row count it is that count, and for freshness the newest time's age in seconds.
	Count int64 `json:"count"`
	// Finding says what the check found. It quotes no row, so viewers may read it too.
	Finding i18n.Text `json:"finding,omitzero"`
	// Written is set if the check failed with the rows already in the target.
	Written bool `json:"written,omitempty"`
	// Sample has a few of the wrong rows.
	Sample *Rows `json:"sample,omitempty"`
}

// Rows is the first rows of a result, as text. A nil cell is NULL.
type Rows struct {
	Columns []string    `json:"columns"`
	Rows    [][]*string `json:"rows"`
	// Total counts all the rows of the result. AtLeast is set if the project cut the result off, so that there may be more.
	Total   int64 `json:"total"`
	AtLeast bool  `json:"at_least,omitempty"`
}

// Output is the result of one of a SQL job's SELECTs.
type Output struct {
	// Statement counts from 1.
	Statement int `json:"statement"`
	Rows
}

// cellBytes keeps a run's record small whatever the cells hold.
const cellBytes = 200

// Cell formats a value as text for Rows, cut to cellBytes. It returns nil for NULL.
func Cell(t value.Type, v value.Value, zone *time.Location) *string {
	text := t.Text(v, zone)
	if text != nil && len(*text) > cellBytes {
		*text = strings.ToValidUTF8((*text)[:cellBytes], "") + "…"
	}
	return text
}
