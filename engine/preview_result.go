package engine

import (
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// Review shows what a run would do, before anything is made.
type Review struct {
	// Job has its defaults, key and auto mode filled in.
	Job          spec.Job `json:"job"`
	BusinessDate string   `json:"business_date"`
	// Reason says why auto chose as it did.
	Reason  i18n.Text      `json:"reason,omitzero"`
	Columns []ReviewColumn `json:"columns"`
	// Readable names the source's columns that are neither excluded nor masked. It is set even if no plan could be made.
	Readable []string `json:"-"`
	// Excluded lists the source columns that are never read.
	Excluded []string            `json:"excluded,omitempty"`
	Changes  []plan.ColumnChange `json:"changes,omitempty"`
	// Findings are the columns, and the keys inside them, that look sensitive and would be copied as they are.
	Findings []sensitive.Finding `json:"findings,omitempty"`
	// Edit says what the job, as it is now, does to the rows that its target holds.
	Edit Edit `json:"edit"`
	// Placeholders names the columns of files that have n/a or its like among their numbers or dates.
	Placeholders []string `json:"placeholders,omitempty"`
	// Format is what a source's files show of theirs. It is saved with the job.
	Format plan.FileFormat `json:"format,omitzero"`
	// Overlap is set if the files have been compared with the rows that the target holds.
	Overlap *Overlap `json:"overlap,omitempty"`
	// Select is the source's statement, or for a SQL job its own with the parameters filled in.
	Select        string `json:"select"`
	EstimatedRows int64  `json:"estimated_rows"`
	// Index names the source index that serves the filter and time window. If there is none, IndexAdvice is a CREATE INDEX
	// statement to suggest.
	Index        string `json:"index,omitempty"`
	IndexAdvice  string `json:"index_advice,omitempty"`
	TargetExists bool   `json:"target_exists"`
	// DDL creates the target, or adds the columns that it lacks. It is empty if there is nothing to do.
	DDL       string `json:"ddl,omitempty"`
	Partition string `json:"partition,omitempty"`
	// FirstLoad is set if the next run of a window or merge job reads the whole table. Window then shows what the run after it
	// reads.
	FirstLoad bool          `json:"first_load,omitempty"`
	Window    []WindowBound `json:"window,omitempty"`
	MergeSQL  string        `json:"merge_sql,omitempty"`
	// Sample holds converted rows, with a cell for each of Columns; nil is NULL.
	Sample [][]*string `json:"sample"`
	// SamplePartitions holds each sample row's partition, for a target laid out by creation time.
	SamplePartitions []string    `json:"sample_partitions,omitempty"`
	SampleRejects    []Reject    `json:"sample_rejects,omitempty"`
	Notices          []i18n.Text `json:"notices,omitempty"`
}

// ReviewColumn is one column of the target. Source is empty for one that gets NULL.
type ReviewColumn struct {
	Source     string    `json:"source,omitempty"`
	SourceType string    `json:"source_type,omitempty"`
	Target     string    `json:"target"`
	TargetType string    `json:"target_type"`
	Mask       spec.Mask `json:"mask,omitempty"`
	Key        bool      `json:"key,omitempty"`
	Comment    string    `json:"comment,omitempty"`
}

// WindowBound is a time window on one column, as dates in the job's zone and as the column's own values.
// An empty end is open.
type WindowBound struct {
	Column  string `json:"column"`
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	RawFrom string `json:"raw_from,omitempty"`
	RawTo   string `json:"raw_to,omitempty"`
}
