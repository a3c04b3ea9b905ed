package handlers

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/views"
)

func problemPaths(err error) (paths []string) {
	for _, field := range fault.From(err).Fields {
		paths = append(paths, field.Path)
	}
	return paths
}

func TestDecodeChangesOnlyWhatTheFormHolds(t *testing.T) {
	job := spec.Job{Name: "kept", SQL: "SELECT 1;\n", Retries: new(5), Parallelism: 9, AllowEmpty: true}
	require.NoError(t, decodeForm(url.Values{
		"sql": {"SELECT 1;\r\n"}, "retries": {""}, "reread_days": {"0"}, "allow_empty": {"false"}, "paused": {"false", "true"},
		"source.table": {" orders "}, "after": {"", "a", "b"},
		"source.exclude": {"x\r\n\r\n y "}, "params": {"day = a=b"}, "timeout": {"90m"},
	}, &job))
	require.Equal(t, spec.Job{
		Name: "kept", SQL: "SELECT 1;\n", Parallelism: 9, RereadDays: new(0), Paused: true, After: spec.Names{"a", "b"},
		Source: spec.Source{Table: "orders", Exclude: spec.ColumnPatterns{"x", "y"}},
		Params: map[string]string{"day": "a=b"}, Timeout: spec.Duration(90 * time.Minute),
	}, job)
}

func TestDecodeNamesEachBadField(t *testing.T) {
	err := decodeForm(url.Values{
		"retries": {"1.5"}, "timeout": {"soon"}, "params": {"a=1\na=2"}, "max_reject_percent": {"half"},
	}, &spec.Job{})
	require.ElementsMatch(t, []string{"retries", "timeout", "params", "max_reject_percent"}, problemPaths(err))
}

func TestSchedulesSurviveThePickers(t *testing.T) {
	for schedule, picker := range map[string]string{
		"": "never", "7 * * * *": "hour", "0 2 * * *": "day", "30 23 * * 0": "week",
		"05 2 * * *": "cron", "0 * * * 1": "cron", "@daily": "cron", "0 2 1 * *": "cron",
	} {
		values := views.ScheduleValues(schedule)
		require.Equal(t, picker, values.Get("when.every"), schedule)
		decoded, err := decodeSchedule(values)
		require.NoError(t, err)
		require.Equal(t, schedule, decoded)
	}
}

var people = plan.SourceTable{
	Columns: []plan.SourceColumn{{Name: "id"}, {Name: "name"}, {Name: "phone"}, {Name: "api_token"}, {Name: "password", Protected: true}},
}

// submitted opens the form of a job, changes some fields and sends it.
func submitted(saved spec.Job, changes url.Values) *jobDraft {
	return submittedFor(models.Job{Spec: saved}, changes)
}

func submittedFor(saved models.Job, changes url.Values) *jobDraft {
	opened := openDraft(saved)
	opened.show(people)
	return readDraft(saved, overlay(opened.values, changes), spec.MySQL.Driver())
}

func TestTheFormKeepsToWhatWasDecidedAboutNewColumns(t *testing.T) {
	rename := url.Values{"rows[id].as": {"uid"}}
	first := spec.Column{Name: "id", As: "uid"}
	for name, c := range map[string]struct {
		saved, want spec.Source
		decisions   []plan.Decision
		changes     url.Values
	}{
		"one that is held back stays out of a new list": {
			changes: rename, want: spec.Source{Columns: []spec.Column{first, {Name: "name"}}},
		},
		"ticking it lets it in": {
			changes: url.Values{"rows[phone].copy": {"true"}},
			want:    spec.Source{Columns: []spec.Column{{Name: "id"}, {Name: "name"}, {Name: "phone"}}},
		},
		"one that was approved can be unticked": {
			saved: spec.Source{Columns: []spec.Column{first}}, decisions: []plan.Decision{{Column: "phone", Action: plan.Approve}},
			changes: url.Values{"rows[phone].copy": nil},
			want:    spec.Source{Columns: []spec.Column{first}, Exclude: spec.ColumnPatterns{"phone"}},
		},
		"one that was renamed keeps its mask": {
			saved:     spec.Source{Mask: map[string]spec.Mask{"mobile": spec.Hash}},
			decisions: []plan.Decision{{Column: "mobile", Action: plan.FollowRename, NewName: "phone"}}, changes: rename,
			want: spec.Source{
				Columns: []spec.Column{first, {Name: "name"}, {Name: "mobile"}},
				Mask:    map[string]spec.Mask{"mobile": spec.Hash},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			approvals := plan.Approvals{Baseline: []string{"id", "name", "mobile"}, Decisions: c.decisions}
			draft := submittedFor(models.Job{ID: 1, Spec: spec.Job{Source: c.saved}, Approvals: approvals}, c.changes)
			require.NoError(t, draft.err)
			require.Equal(t, c.want, draft.job.Source)
		})
	}
}

func TestColumnChoices(t *testing.T) {
	for name, c := range map[string]struct {
		saved, want spec.Source
		changes     url.Values
	}{
		"unticking excludes": {
			changes: url.Values{"rows[phone].copy": {"false"}}, want: spec.Source{Exclude: spec.ColumnPatterns{"phone"}},
		},
		"ticking ends an exclusion": {
			saved:   spec.Source{Exclude: spec.ColumnPatterns{"phone", "*_token"}},
			changes: url.Values{"rows[phone].copy": {"false", "true"}},
			want:    spec.Source{Exclude: spec.ColumnPatterns{"*_token"}},
		},
		"a list leaves out what is protected or ruled out": {
			saved:   spec.Source{Exclude: spec.ColumnPatterns{"*_token"}},
			changes: url.Values{"row": {"name", "id", "phone", "api_token", "password"}},
			want: spec.Source{
				Exclude: spec.ColumnPatterns{"*_token"}, Columns: []spec.Column{{Name: "name"}, {Name: "id"}, {Name: "phone"}},
			},
		},
		"a mask": {changes: url.Values{"rows[phone].mask": {"hash"}}, want: spec.Source{Mask: map[string]spec.Mask{"phone": spec.Hash}}},
	} {
		t.Run(name, func(t *testing.T) {
			draft := submitted(spec.Job{Source: c.saved}, c.changes)
			require.NoError(t, draft.err)
			require.Equal(t, c.want, draft.job.Source)
		})
	}
}

func TestUntickingTheLastListedColumnDoesNotCopyThemAll(t *testing.T) {
	draft := submitted(spec.Job{Source: spec.Source{Columns: []spec.Column{{Name: "id"}}}}, url.Values{"rows[id].copy": {"false"}})
	require.Equal(t, []string{"source.columns"}, problemPaths(draft.err))
}

func TestAnUntouchedFormChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := func(label string, names ...string) []string {
			return rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID).Draw(t, label)
		}
		job := spec.Job{Mode: spec.Replace, Source: spec.Source{Table: "people"}}
		job.Source.Exclude = append(job.Source.Exclude, some("exclude", "phone", "*_token", "PHONE", "password", "other")...)
		for i, name := range some("columns", "id", "NAME", "gone") {
			job.Source.Columns = append(job.Source.Columns, spec.Column{Name: name, As: fmt.Sprint("c", i), Type: "STRING"})
		}
		for _, pattern := range some("mask", "name", "n*", "people.id") {
			if job.Source.Mask == nil {
				job.Source.Mask = map[string]spec.Mask{}
			}
			job.Source.Mask[pattern] = "keep:1,1"
		}
		draft := submitted(job, nil)
		require.NoError(t, draft.err)
		require.Equal(t, job, draft.job)
	})
}

func TestOnlyLocalAddressesAreReturnedTo(t *testing.T) {
	require.Equal(t, "/jobs?search=a", local("/jobs?search=a"))
	for _, address := range []string{
		"", "https://example.com", "//example.com", "///example.com", `/\example.com`, "/\t/example.com", "javascript:x",
	} {
		require.Equal(t, "/", local(address), address)
	}
}

func TestASuggestedNameHasNoDateParameter(t *testing.T) {
	for path, want := range map[string]string{
		"clicks/${bizdate}*.log": "clicks_log", "Orders-$[yyyy-mm-dd-1].csv": "orders_csv", "order items": "order_items",
	} {
		require.Equal(t, want, suggestedName(path))
	}
}

func TestAJobThatTurnsToARenamedTableKeepsItsChoices(t *testing.T) {
	saved := models.Job{ID: 1, Spec: spec.Job{
		Mode: spec.Merge, Key: spec.Names{"id"}, Updated: spec.TimeColumn{Column: "phone", Unit: "seconds"},
		Source: spec.Source{
			Connection: "shop",
			Table:      "people",
			Columns:    []spec.Column{{Name: "id"}, {Name: "name", As: "remark"}, {Name: "phone"}},
		},
	}}
	turned := func(table plan.SourceTable) spec.Job {
		draft := submittedFor(saved, url.Values{"source.table": {"people_v2"}})
		draft.show(table)
		return readDraft(saved, draft.values, spec.MySQL.Driver()).job
	}
	want := saved.Spec
	want.Source.Table = "people_v2"
	require.Equal(t, want, turned(people))

	saved.Approvals.Decisions = []plan.Decision{{Column: "name", Action: plan.FollowRename, NewName: "memo"}}
	require.Equal(t, want, turned(plan.SourceTable{Columns: []plan.SourceColumn{{Name: "id"}, {Name: "memo"}, {Name: "phone"}}}))

	other := turned(plan.SourceTable{Columns: []plan.SourceColumn{{Name: "sku"}, {Name: "name"}}})
	require.Equal(t, []spec.Column{{Name: "name", As: "remark"}, {Name: "sku"}}, other.Source.Columns)
	require.Empty(t, other.Key)
	require.Zero(t, other.Updated)
}
