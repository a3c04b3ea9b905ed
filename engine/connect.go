package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/file"
	"github.com/maxsync/maxsync/engine/source/mongo"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// OpenSource opens a source of any type. The caller closes it.
func OpenSource(ctx context.Context, connection spec.Connection) (source.Source, error) {
	if connection.Type == spec.MongoDB {
		opened, err := mongo.Open(ctx, connection)
		if err != nil {
			return nil, err
		}
		return opened, nil
	}
	if connection.Type.HoldsFiles() {
		opened, err := file.Open(connection.WithDefaults())
		if err != nil {
			return nil, err
		}
		return opened, nil
	}
	if connection.Type != spec.MySQL {
		return nil, fault.At("source.connection", "%s is not a source. Choose a connection that rows can be read from.", connection.Name)
	}
	opened, err := mysql.Open(ctx, connection.WithDefaults())
	if err != nil {
		return nil, err
	}
	return opened, nil
}

// TestConnection tries a connection of any type.
func TestConnection(ctx context.Context, connection spec.Connection) probe.Report {
	if connection.Type == spec.MaxCompute {
		return maxcompute.Test(ctx, connection.WithDefaults())
	}
	if connection.Type == spec.MongoDB {
		return mongo.Test(ctx, connection)
	}
	if connection.Type.HoldsFiles() {
		return file.Test(ctx, connection.WithDefaults())
	}
	return mysql.Test(ctx, connection.WithDefaults())
}

func (r *run) openTarget() error {
	if r.Target.Type != spec.MaxCompute {
		return fault.At("target.connection", "%s is not a MaxCompute connection.", r.Target.Name)
	}
	client, err := maxcompute.Open(r.Target, maxcompute.Options{
		Log: func(text i18n.Text) { r.log.Log(Warn, text) }, RetryDelay: r.Tuning.RetryDelay, TempDir: r.WorkDir,
		Scanned: func(bytes int64) { r.seat.usage.BytesScanned.Add(bytes) },
	})
	r.target = &publish.Target{
		Client: client, Name: strings.ToLower(r.Job.Target.Table), Pending: &r.state.Pending, Save: r.save, Log: r.log, Seat: r.seat,
		RetryDelay: r.Tuning.RetryDelay, PartitionsPerStatement: cmp.Or(r.Tuning.PartitionsPerStatement, partitionsPerStatement),
		Uploads: maxcompute.UploadOptions{Compression: r.Job.Compression, BlockBytes: r.Tuning.BlockBytes, Writers: readers(r.Request)},
	}
	return err
}

func readers(r Request) int { return min(r.Job.Parallelism, r.Source.MaxConnections) }
