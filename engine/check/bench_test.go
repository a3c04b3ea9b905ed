package check

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/engine/value"
)

func BenchmarkARowThroughEachKindOfCheck(b *testing.B) {
	p := &plan.Plan{Zone: time.UTC}
	for _, c := range [][2]string{{"no", "STRING"}, {"status", "BIGINT"}, {"amount", "DECIMAL(12,2)"}, {"made", "BIGINT"}} {
		target := plan.TargetColumn{Name: c[0], Type: value.ParseType(c[1])}
		p.Target.Columns = append(p.Target.Columns, target)
		p.Fields = append(p.Fields, plan.Field{Target: target, Source: plan.SourceColumn{Name: c[0]}})
	}
	job := spec.Job{Checks: []spec.Check{
		{NotNull: spec.Names{"no", "amount"}}, {Unique: spec.Names{"no"}}, {Column: "status", Values: []spec.Literal{"0", "1"}},
		{Column: "amount", Min: "0"}, {Column: "made", Unit: spec.Seconds, FreshWithin: spec.Duration(time.Hour)},
	}}
	now := time.Now()
	suite, err := New(Subject{Job: job, Table: p.Target, Plan: p, ScheduledAt: now, Now: now, WorkDir: b.TempDir()}, &Memory{})
	require.NoError(b, err)
	discard := transfer.Sink{Take: func() error { return nil }}
	pass := &transfer.Pass{Fields: p.Fields, Open: func(*transfer.Row) transfer.Sink { return discard }}
	suite.Watch(pass)
	no := fmt.Appendf(nil, "%020d", 0)
	row := &transfer.Row{Values: []value.Value{{Bytes: no}, {Int: 1}, {Bytes: []byte("1234.50")}, {Int: now.Unix()}}}
	sink := pass.Open(row)
	b.ResetTimer()
	for n := range b.N {
		no[0], no[1], no[2], no[3] = byte(n), byte(n>>8), byte(n>>16), byte(n>>24)
		_ = sink.Take()
	}
	require.NoError(b, sink.Close())
	suite.Keep()
	require.NoError(b, suite.Gate(b.Context(), Write{}))
}
