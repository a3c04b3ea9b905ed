package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// OpenSource opens a source of any type. The caller closes it.
func OpenSource(ctx context.Context, connection spec.Connection) (source.Source, error) {
	return drivers.Open(ctx, connection)
}

// TestConnection tries a connection of any type.
func TestConnection(ctx context.Context, connection spec.Connection) probe.Report {
	if connection.Driver().Target {
		return maxcompute.Test(ctx, connection.WithDefaults())
	}
	return drivers.Test(ctx, connection)
}

func (r *run) openTarget() error {
	if !r.Target.Driver().Target {
		return fault.At("target.connection", "%s is not a MaxCompute connection.", r.Target.Name)
	}
	client, err := maxcompute.Open(r.Target, maxcompute.Options{
		Log: func(text i18n.Text) { r.log.Log(Warn, text) }, RetryDelay: r.Tuning.RetryDelay, TempDir: r.WorkDir,
		Scanned: func(bytes int64) { r.slot.usage.BytesScanned.Add(bytes) },
	})
	r.target = &publish.Target{
		Client: client, Name: strings.ToLower(r.Job.Target.Table), Pending: &r.state.Pending, Save: r.save,
		Unclaim: r.state.Target.unclaim, Log: r.log, Slot: r.slot,
		RetryDelay: r.Tuning.RetryDelay, PartitionsPerStatement: cmp.Or(r.Tuning.PartitionsPerStatement, partitionsPerStatement),
		Uploads: maxcompute.UploadOptions{Compression: r.Job.Compression, BlockBytes: r.Tuning.BlockBytes, Writers: readers(r.Request)},
	}
	for _, answer := range []string{SkipUnconfirmed, AddUnconfirmed} {
		if r.agreed(answer) {
			r.target.Unconfirmed = answer
		}
	}
	return err
}

func readers(r Request) int { return min(r.Job.Parallelism, r.Source.MaxConnections) }
