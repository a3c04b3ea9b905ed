package transfer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/fault/retry"
)

// sessionsAtOnce limits the sessions that a Scatter keeps open, and so its buffers and connections.
const sessionsAtOnce = 16

// Sent describes one partition's upload session, which is finished but not yet committed.
type Sent struct {
	Partition string
	UploadID  string
	Rows      int64
}

// Scatter uploads each row straight to its own partition, with a session for each, and commits none of them.
type Scatter struct {
	Tasks []Task
	// Open starts the session of a partition, whose name is empty unless the target is partitioned by time.
	Open func(partition string) (*maxcompute.Upload, error)
	// Skip names the partitions whose rows are already in the target.
	Skip []string

	mu      sync.Mutex
	uploads map[string]*Upload
	rows    map[string]int64
	// waiting maps each partition that got no session in the first read to the ranges that hold its rows.
	waiting map[string]map[string]bool
}

// Scatter uploads rows to their partitions. One read serves up to sessionsAtOnce partitions. For any others, it reads again only
// the ranges that hold their rows. After a transient failure it starts over.
func (r *Reader) Scatter(ctx context.Context, s *Scatter) (found Findings, sent []Sent, err error) {
	var rejected *rejects
	err = retry.Step(ctx, r.RetryDelay, r.Log.Warn, func() error {
		rejected, s.waiting = &rejects{job: r.Plan.Job}, map[string]map[string]bool{}
		found, sent, err = r.scatterOnce(ctx, s, &Pass{Tasks: s.Tasks, rejects: rejected})
		for names := range slices.Chunk(slices.Sorted(maps.Keys(s.waiting)), sessionsAtOnce) {
			if err != nil {
				break
			}
			var more Findings
			var moreSent []Sent
			more, moreSent, err = r.scatterOnce(ctx, s, s.passFor(names))
			found.Written, found.StrayTimes = found.Written+more.Written, found.StrayTimes+more.StrayTimes
			found.BytesUploaded, sent = found.BytesUploaded+more.BytesUploaded, append(sent, moreSent...)
		}
		return err
	})
	r.report(rejected)
	found.Added = found.Written
	slices.SortFunc(sent, func(a, b Sent) int { return cmp.Compare(a.Partition, b.Partition) })
	return found, sent, err
}

func (s *Scatter) passFor(names []string) *Pass {
	pass, ranges := &Pass{Partitions: map[string]bool{}}, map[string]bool{}
	for _, name := range names {
		pass.Partitions[name] = true
		maps.Copy(ranges, s.waiting[name])
	}
	pass.Tasks = slices.DeleteFunc(slices.Clone(s.Tasks), func(task Task) bool { return !ranges[task.Range.Bounds] })
	return pass
}

func (r *Reader) scatterOnce(ctx context.Context, s *Scatter, pass *Pass) (found Findings, sent []Sent, err error) {
	s.uploads, s.rows = map[string]*Upload{}, map[string]int64{}
	pass.Plan, pass.Fields, pass.Open = r.Plan, r.Plan.Fields, s.sink
	found, err = r.read(ctx, pass)
	for name, upload := range s.uploads {
		if err == nil {
			err = upload.Finish(ctx, s.rows[name])
		}
		if err == nil {
			found.BytesUploaded += upload.session.Stats().Bytes
			sent = append(sent, Sent{name, upload.session.(*maxcompute.Upload).ID(), s.rows[name]})
		}
		upload.Close()
	}
	return found, sent, err
}

// partitionWriter is one reader's state for one partition. writer is nil if this read skips or postpones the partition.
type partitionWriter struct {
	writer    maxcompute.RowWriter
	rows      int64
	isSkipped bool
	// waiting holds the ranges in which this reader found rows of a postponed partition.
	waiting map[string]bool
}

func (s *Scatter) sink(row *Row) Sink {
	writers := map[string]*partitionWriter{}
	take := func() (err error) {
		if row.Rejected != nil {
			if origin := row.origin(); origin != nil && origin.Keep != nil && row.pass.rejects != nil {
				origin.Keep(row.pass.Plan.Job.Name, row.Rejected.Column, row.Rejected.Reason)
			}
			return nil
		}
		l := writers[string(row.Partition)]
		if l == nil {
			if l, err = s.newPartitionWriter(string(row.Partition)); err != nil {
				return err
			}
			writers[string(row.Partition)] = l
		}
		if l.isSkipped {
			row.Counts.Unchanged++
			return nil
		} else if l.writer == nil {
			l.waiting[row.task.Range.Bounds] = true
			return nil
		}
		l.rows++
		row.countWritten()
		return l.writer.Write(row.Values)
	}
	return Sink{Take: take, Close: func() (err error) {
		for name, l := range writers {
			switch {
			case l.writer != nil:
				s.rows[name], err = s.rows[name]+l.rows, errors.Join(err, l.writer.Close())
			case l.isSkipped:
			case s.waiting[name] == nil:
				s.waiting[name] = l.waiting
			default:
				maps.Copy(s.waiting[name], l.waiting)
			}
		}
		return err
	}}
}

func (s *Scatter) newPartitionWriter(partition string) (*partitionWriter, error) {
	if slices.Contains(s.Skip, partition) {
		return &partitionWriter{isSkipped: true}, nil
	}
	s.mu.Lock()
	upload := s.uploads[partition]
	if upload == nil && len(s.uploads) < sessionsAtOnce {
		upload = &Upload{Open: func() (maxcompute.Session, error) { return s.Open(partition) }}
		s.uploads[partition] = upload
	}
	s.mu.Unlock()
	if upload == nil {
		return &partitionWriter{waiting: map[string]bool{}}, nil
	}
	writer, err := upload.NewWriter()
	return &partitionWriter{writer: writer}, err
}
