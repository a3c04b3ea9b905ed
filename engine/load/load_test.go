package load

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

var shanghai = time.FixedZone("+08", 8*3600)

func at(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, shanghai) }

func TestWhichRunsRepeatAnAppend(t *testing.T) {
	const daily, hourly = "d = '${bizdate}'", "h = '$[yyyymmddhh24]'"
	ledger := Ledger{Added: []Entry{{ScheduledAt: at(9, 2).Unix()}, {ScheduledAt: at(10, 2).Unix()}}}
	for name, c := range map[string]struct {
		where, partition string
		at               time.Time
		scheduled, added bool
	}{
		"the same time of a schedule":             {where: daily, at: at(10, 2), scheduled: true, added: true},
		"a later time of a schedule":              {at: at(10, 3), scheduled: true},
		"the same date by hand":                   {where: daily, at: at(10, 23), added: true},
		"the same date by hand, with no filter":   {at: at(9, 0), added: true},
		"the next date by hand, with no filter":   {at: at(11, 0)},
		"the same hour by hand":                   {where: hourly, at: at(10, 2).Add(time.Minute), added: true},
		"another hour by hand":                    {where: hourly, at: at(10, 3)},
		"another hour's partition by hand":        {partition: "pt=$[yyyymmddhh24]", at: at(10, 3)},
		"the same date by hand, on UTC's day two": {where: daily, at: at(10, 9), added: true},
	} {
		job := spec.Job{Source: spec.Source{Where: c.where}, Target: spec.Target{Partition: c.partition}}
		require.Equal(t, c.added, ledger.HasAdded(job, c.at, c.scheduled), name)
	}
}

func land(j *Journal, input Input, adds bool) *Load {
	j.Current = New(input, input.ScheduledAt)
	done := j.Current
	done.Adds, done.Commit = adds, &publish.Commit{}
	j.Complete()
	return done
}

func TestAnAppendEntersTheLedgerOnceWithItsOwnRun(t *testing.T) {
	var j Journal
	first := land(&j, Input{ScheduledAt: at(9, 2), ID: "ninth"}, true)
	land(&j, Input{ScheduledAt: at(10, 2), ID: "tenth"}, true)
	land(&j, Input{ScheduledAt: at(10, 2)}, false)
	require.Nil(t, j.Current)
	require.Empty(t, j.Ledger.Added)

	for range 2 {
		j.Report(at(10, 2).UTC())
		require.Equal(t, []Entry{{ScheduledAt: at(10, 2).Unix(), Input: "tenth", Offset: new(8 * 3600)}}, j.Ledger.Added)
		require.Equal(t, []*Load{first}, j.Unreported, "another run's load waits for that run")
	}
	require.True(t, Acknowledge(j.Forget(first, errors.New("failed"))))
	j.Report(at(9, 2))
	require.False(t, j.Ledger.HasAdded(spec.Job{}, at(9, 2), true))
}

func TestFilesEnterTheLedgerAsTheyLand(t *testing.T) {
	var j Journal
	a, b := []source.Receipt{{Name: "a.csv"}}, []source.Receipt{{Name: "b.csv"}}
	land(&j, Input{ScheduledAt: at(9, 2), Files: &Files{Scope: "pt=1", Receipts: a}}, true)
	land(&j, Input{ScheduledAt: at(10, 2), Files: &Files{Scope: "pt=2", Receipts: b}}, true)
	require.Equal(t, map[string][]source.Receipt{"pt=1": a, "pt=2": b}, j.Ledger.Receipts)

	j.Report(at(10, 2))
	require.Empty(t, j.Unreported)
	require.Empty(t, j.Ledger.Added, "more files may come for the same date")
}

func TestOnlyAStagedLoadWithACheckpointOutlivesItsRun(t *testing.T) {
	for name, c := range map[string]struct {
		made       bool
		checkpoint *Checkpoint
		stays      bool
		leftovers  []string
	}{
		"no table yet":    {},
		"no checkpoint":   {made: true, leftovers: []string{"stage"}},
		"no slice staged": {made: true, checkpoint: &Checkpoint{}, leftovers: []string{"stage"}},
		"a slice staged":  {made: true, checkpoint: &Checkpoint{Staged: 1}, stays: true},
	} {
		j, target := Journal{Current: New(Input{}, at(9, 2))}, &publish.Target{Pending: &publish.Pending{}}
		j.Current.Merge, j.Current.Checkpoint = &publish.Merge{Stage: &publish.Stage{Name: "stage", Made: c.made}}, c.checkpoint
		require.NoError(t, j.Recover(t.Context(), target, plan.TargetTable{}), name)
		require.Equal(t, c.stays, j.Current != nil, name)
		require.Equal(t, c.leftovers, target.Pending.Leftovers, name)
	}
}
