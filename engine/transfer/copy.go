package transfer

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

// Upload is a Tunnel session that opens at its first row, so that a pass with nothing to send costs nothing.
type Upload struct {
	// Open makes the destination and starts the session.
	Open func() (maxcompute.Session, error)

	// OpensLate buffers the rows in SpoolDir until the read ends, or until they exceed maxSpoolBytes.
	OpensLate bool
	SpoolDir  string

	spool   spool
	once    sync.Once
	session maxcompute.Session
	err     error
}

// NewWriter returns a writer for the session. The first call opens the session.
func (u *Upload) NewWriter() (maxcompute.RowWriter, error) {
	u.once.Do(func() {
		var session maxcompute.Session
		if session, u.err = u.Open(); u.err == nil {
			u.session = session
		}
	})
	if u.err != nil {
		return nil, u.err
	}
	return u.session.NewWriter(), nil
}

// Session returns the Tunnel session, or nil if it was never opened.
func (u *Upload) Session() maxcompute.Session { return u.session }

// Finish sends any remaining rows, and checks that the service holds exactly the given number. It does not commit.
func (u *Upload) Finish(ctx context.Context, rows int64) error {
	if err := u.sendSpooled(); err != nil || u.session == nil {
		return err
	}
	sent, err := u.session.Finish(ctx)
	if err == nil && sent != rows {
		err = fault.New(fault.Data, "%d rows should have been uploaded, but %d were. Nothing was committed.", rows, sent)
	}
	return err
}

func (u *Upload) sendSpooled() error {
	if u.spool.rows == 0 {
		return nil
	}
	defer u.spool.close()
	writer, err := u.NewWriter()
	if err != nil {
		return err
	}
	return cmp.Or(u.spool.each(writer.Write), writer.Close())
}

// Close abandons whatever is not committed.
func (u *Upload) Close() {
	u.spool.close()
	if u.session != nil {
		u.session.Close()
	}
}

// Copy reads and uploads rows, and fails if more are rejected than the job tolerates. After a transient failure it starts again,
// with a new pass from newPass. It does not commit. If there is no error, the caller must close the upload.
func (r *Reader) Copy(ctx context.Context, newPass func() *Pass) (found Findings, upload *Upload, err error) {
	var pass *Pass
	err = retry.Step(ctx, r.RetryDelay, r.Log.Warn, func() error {
		pass = newPass()
		pass.rejects = &rejects{job: r.Plan.Job, count: pass.Before.Rejected}
		if r.Inspector != nil {
			r.Inspector.Watch(pass)
		}
		if found, err = r.read(ctx, pass); err == nil {
			began, waited := time.Now(), r.Usage.Waiting.Total()
			err = pass.Upload.Finish(ctx, found.Written)
			r.Usage.Uploading.Add(time.Since(began) - (r.Usage.Waiting.Total() - waited))
		}
		if session := pass.Upload.session; session != nil {
			found.BytesUploaded = session.Stats().Bytes
		}
		if err != nil {
			pass.Upload.Close()
		}
		return err
	})
	if err == nil && r.Inspector != nil {
		r.Inspector.Keep()
	}
	r.report(pass.rejects)
	return found, pass.Upload, err
}

// Scan converts every row without uploading, and counts all the rows that would be rejected instead of stopping at the first.
func (r *Reader) Scan(ctx context.Context, tasks []Task) (report.Counts, error) {
	all := &rejects{job: r.Plan.Job, countsAll: true}
	found, err := r.read(ctx, &Pass{Plan: r.Plan, Fields: r.Plan.Fields, Tasks: tasks, rejects: all, Open: func(*Row) Sink {
		return Sink{Take: func() error { return nil }}
	}})
	r.report(all)
	if err == nil && !all.tolerated() {
		first := all.first[0]
		err = first.advise(fault.New(fault.Data, "%d {row|rows} would be rejected, such as %s: %s", all.count, first.Place(), first.Reason))
	}
	return report.Counts{Read: found.Read, Rejected: found.Rejected}, cmp.Or(err, r.CheckRejectShare(found.Counts))
}
