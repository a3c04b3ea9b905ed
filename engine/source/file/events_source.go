package file

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// reviewEvents is about how many of the latest events a review looks at.
const reviewEvents = 100_000

// Events is the source for pushed logs. It reads the segments of the intake's spool with the same parsers as files. An error that
// would fail a file's load only rejects the one event.
type Events struct {
	connection spec.Connection
	spool      *eventlog.Spool
	schema     *schema
	// segments are the spool's segments to load. files has a matching entry for each, so that messages can name it.
	segments []eventlog.Segment
	files    []*file
	layout   layout
}

var _ source.Selector = (*Events)(nil)

// OpenEvents opens an intake's spool. A connection that has not been saved has no spool, and so no events.
func OpenEvents(_ context.Context, connection spec.Connection) (*Events, error) {
	return &Events{connection: connection, spool: eventlog.Open(connection.Spool), schema: newSchema(connection, source.Selection{})}, nil
}

// TestEvents tests an intake connection: it opens the spool, and reports the number of tags and the space used.
func TestEvents(_ context.Context, connection spec.Connection) probe.Report {
	step := probe.Step{Name: i18n.New("Open the spool"), Result: i18n.New("No event has arrived yet.")}
	spool := eventlog.Open(connection.Spool)
	tags, err := spool.Tags()
	step.Fault = fault.From(err)
	if len(tags) > 0 {
		used := spool.Used() >> 20
		step.Result = i18n.New("It has %d {tag|tags}, and uses %d of its %d MiB.", len(tags), used, connection.MaxSpoolMB)
		step.Warning = used*10 >= int64(connection.MaxSpoolMB)*9
	}
	return probe.Report{Steps: []probe.Step{step}}
}

// Close implements source.Source.
func (e *Events) Close() error { return nil }

// Now implements source.Source.
func (e *Events) Now(context.Context) (time.Time, error) { return time.Now(), nil }

// DecideKey implements source.KeyDecider.
func (e *Events) DecideKey(column, path string) policy.Verdict {
	return e.schema.declared.rules.decideKey(column, path)
}

// Tables lists the tags, without their columns.
func (e *Events) Tables(context.Context, string) ([]plan.SourceTable, error) {
	tags, err := e.spool.Tags()
	tables := make([]plan.SourceTable, len(tags))
	for i, tag := range tags {
		tables[i] = plan.SourceTable{Name: spec.TableName{Table: tag}, Inferred: true}
	}
	return tables, err
}

// Describe infers the columns of a tag from its latest events, and guesses their format.
func (e *Events) Describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	_, table, err := e.Select(ctx, source.Selection{Source: spec.Source{Table: name.Table}, Reviewing: true})
	return table, err
}

// Select implements source.Selector. It selects every acknowledged event that the receipts in selection.Earlier do not cover.
func (e *Events) Select(ctx context.Context, selection source.Selection) (source.Source, plan.SourceTable, error) {
	selected := &Events{connection: e.connection, spool: e.spool, schema: newSchema(e.connection, selection)}
	table := plan.SourceTable{Name: selection.Tables()[0], Inferred: true}
	err := selected.admit()
	if err == nil {
		err = selected.pickSegments(ctx)
	}
	if err == nil {
		err = selected.detectLayout(ctx)
	}
	var readable int64
	if err == nil {
		readable, err = selected.inferColumns(ctx)
	}
	if err != nil {
		return nil, table, err
	}
	for _, segment := range selected.segments {
		table.Rows, table.Bytes = table.Rows+segment.Events, table.Bytes+segment.Bytes
	}
	table.Columns = selected.schema.sourceColumns()
	table.Unseen = readable == 0 && len(selection.Loaded)+len(selection.Known) == 0
	if readable > 0 {
		l := selected.layout
		table.Format = plan.FileFormat{Type: l.kind, Separator: string(l.separator), KeySeparator: string(l.keySeparator)}
		table.Format.Spellings = selected.schema.spellings
	} else if table.Unseen && table.Rows == 0 {
		messages(selection.Tell).remark("No event has arrived yet. The first run that finds some takes its columns from them.")
	}
	return selected, table, nil
}

func (e *Events) admit() error {
	d := e.schema.declared
	if e.connection.Spool == "" && !d.Reviewing {
		return fault.At("source.connection", "Only a server receives events, so a job on an intake runs only there. Apply it to a server.")
	}
	if NewScrubber(e.connection, spec.Source{Table: d.Table}).Covers(d.Format) {
		return nil
	}
	problem := i18n.New("The connection protects fields that only this format can find, so they cannot be kept out of its spool. Have the sender parse the lines, and send JSON.")
	if d.Reviewing {
		return fault.At("source.format", "%s", problem)
	}
	// The protect rule was added after the job was saved. Failing the run would only keep the events on disk for longer.
	messages(d.Tell).notice("%s", problem)
	return nil
}

func (e *Events) pickSegments(ctx context.Context) error {
	tags, err := e.spool.Tags()
	if err != nil {
		return err
	}
	d := e.schema.declared
	loaded, only := receiptNames(d.Earlier), receiptNames(d.Only)
	var receipts []source.Receipt
	for _, tag := range tags {
		if !d.WantsTag(tag) {
			continue
		}
		segments, err := e.spool.Seal(ctx, tag)
		if err != nil {
			return err
		}
		for _, segment := range segments {
			isNew := !loaded[segment.Path()] && (len(only) == 0 || only[segment.Path()])
			if isNew || loaded[segment.Path()] {
				receipts = append(receipts, source.Receipt{Name: segment.Path(), Rows: segment.Events})
			}
			// A preview also includes segments that are already loaded, so that it has rows to show.
			if isNew || d.Reviewing {
				e.segments = append(e.segments, segment)
			}
		}
	}
	// Keep the receipts of tags that the job no longer reads. If the job is changed back, their segments must not load twice.
	for _, earlier := range d.Earlier {
		if tag, _, _ := strings.Cut(earlier.Name, "/"); slices.Contains(tags, tag) && !d.WantsTag(tag) {
			receipts = append(receipts, earlier)
		}
	}
	slices.SortFunc(e.segments, func(a, b eventlog.Segment) int {
		return cmp.Or(a.Began.Compare(b.Began), strings.Compare(a.Tag, b.Tag))
	})
	if d.Reviewing {
		e.segments = latest(e.segments, reviewEvents)
	}
	if d.Account != nil {
		d.Account(receipts, len(e.segments) > 0)
	}
	return nil
}

func receiptNames(receipts []source.Receipt) map[string]bool {
	names := make(map[string]bool, len(receipts))
	for _, receipt := range receipts {
		names[receipt.Name] = true
	}
	return names
}

func latest(segments []eventlog.Segment, events int64) []eventlog.Segment {
	from := len(segments)
	for ; from > 0 && events > 0; from-- {
		events -= segments[from-1].Events
	}
	return segments[from:]
}

// Explain implements source.Source.
func (e *Events) Explain(_ context.Context, query source.Query) (source.Explanation, error) {
	var tags []string
	events := map[string]int64{}
	for _, segment := range e.segments {
		if events[segment.Tag] == 0 {
			tags = append(tags, segment.Tag)
		}
		events[segment.Tag] += segment.Events
	}
	var lines []string
	for _, tag := range tags {
		lines = append(lines, fmt.Sprintf("%s: %d (%s)", tag, events[tag], e.layout.kind))
	}
	return e.schema.explain(query, lines)
}
