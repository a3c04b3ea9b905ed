package runner

import (
	"cmp"
	"slices"

	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// largeTable is the number of rows from which a run waits for several source connections instead of starting with one.
const largeTable = 500_000

// holder is what a queued or running run holds: its target table, and some of its sources' connections.
type holder struct {
	TargetKey         string
	SourceID          *int64
	PeerIDs           models.PeerIDs `gorm:"column:peer_ids"`
	Connections       int
	WantedConnections int
}

var activeStatuses = []models.Status{models.Queued, models.Running}

func (d *dispatch) checkTarget(job *models.Job, _ *models.Run) (*blocker, error) {
	if d.holders == nil {
		d.holders = []holder{}
		const columns = `target_key, source_id, peer_ids, connections,
			CASE WHEN status = ? THEN wanted_connections ELSE 0 END AS wanted_connections`
		if err := d.runs().Where("status IN ?", activeStatuses).Select(columns, models.Running).Find(&d.holders).Error; err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(d.holders, func(h holder) bool { return h.TargetKey == job.TargetKey }) {
		return nil, nil
	}
	return &blocker{
		waitList: waitList{models.ForTarget, job.TargetKey},
		reason:   i18n.New("Waiting for another run that uses the same target table."),
	}, nil
}

// checkBackfill holds a run while its backfill is at its concurrency limit. A run that waits for a source connection counts
// against the limit too. Otherwise all of a backfill's runs would move between the two wait lists each time that one run ended.
func (d *dispatch) checkBackfill(_ *models.Job, run *models.Run) (*blocker, error) {
	if run.BackfillID == nil || run.WaitsFor == models.ForSource {
		return nil, nil
	}
	var room struct{ Concurrency, Going int }
	err := d.tx.Raw(`SELECT concurrency,
		(SELECT count(*) FROM runs WHERE backfill_id = b.id AND status IN ?) +
		(SELECT count(*) FROM runs WHERE backfill_id = b.id AND status = ? AND waits_for = ?) AS going
		FROM backfills b WHERE id = ?`, activeStatuses, models.Waiting, models.ForSource, *run.BackfillID).Scan(&room).Error
	if err != nil || room.Going < room.Concurrency {
		return nil, err
	}
	return &blocker{
		waitList: waitListFor(models.ForBackfill, *run.BackfillID),
		reason:   i18n.New("Waiting for its turn: this backfill does %d {run|runs} at a time.", room.Concurrency),
	}, nil
}

// sourcesOf lists the ids of the connections that a job or run reads: its main source, and then the servers of its other shards.
func sourcesOf(own *int64, peers models.PeerIDs) []int64 {
	if own == nil {
		return nil
	}
	return append([]int64{*own}, peers...)
}

func (d *dispatch) wakeSources(run *models.Run) {
	for _, id := range sourcesOf(run.SourceID, run.PeerIDs) {
		d.wake(waitListFor(models.ForSource, id))
	}
}

// checkSource grants a run its share of its source's connections. A run with shards on several servers gets the smallest of its
// shares, and takes none until every server has room. checkTarget must have loaded d.holders.
func (d *dispatch) checkSource(job *models.Job, run *models.Run) (*blocker, error) {
	var shares []int
	for _, id := range sourcesOf(job.SourceID, job.PeerIDs) {
		source, err := d.connection(id)
		if err != nil {
			return nil, err
		}
		granted, busy, err := d.shareOf(*source, job, run)
		if busy != nil || err != nil {
			return busy, err
		}
		shares = append(shares, granted)
	}
	if len(shares) > 0 {
		run.Connections = slices.Min(shares)
	}
	return nil, nil
}

func (d *dispatch) shareOf(source models.Connection, job *models.Job, run *models.Run) (int, *blocker, error) {
	always, kept, err := d.keptFromRuns(source)
	if err != nil {
		return 0, nil, err
	}
	limit, free, sharing := capOf(source)-always, capOf(source)-kept, 1
	for _, h := range d.holders {
		if slices.Contains(sourcesOf(h.SourceID, h.PeerIDs), source.ID) && h.Connections+h.WantedConnections > 0 {
			free, sharing = free-h.Connections-h.WantedConnections, sharing+1
		}
	}
	busy := &blocker{
		waitList: waitListFor(models.ForSource, source.ID),
		reason:   i18n.New("Waiting for a connection to %s, which allows %d at a time over all runs.", source.Name, limit),
	}
	if free <= 0 {
		return 0, busy, nil
	}
	competitors, ahead, err := d.competitors(run, busy.waitList, limit)
	least, most := connectionShare(source, job, run, limit, sharing+competitors)
	if ahead || free < least || err != nil {
		return 0, busy, err
	}
	return min(most, free), nil, nil
}

// competitors counts the other jobs that want a source's connections now, up to about limit, and reports whether one of their runs
// is ahead of this run in the source's wait list.
func (d *dispatch) competitors(run *models.Run, source waitList, limit int) (count int, ahead bool, err error) {
	jobs := map[int64]bool{run.JobID: true}
	for _, l := range []waitList{source, {models.ForDispatch, source.WaitKey}} {
		var others []struct {
			ID, JobID int64
			Priority  int
		}
		if err := d.waitingIn(l).Limit(limit).Find(&others).Error; err != nil {
			return 0, false, err
		}
		for _, other := range others {
			jobs[other.JobID] = true
			goesFirst := cmp.Or(cmp.Compare(other.Priority, run.Priority), cmp.Compare(other.ID, run.ID)) < 0
			if l == source && goesFirst {
				ahead = true
			}
		}
	}
	return len(jobs) - 1, ahead, nil
}

// connectionShare divides a source's connections evenly among the runs that want them, so that many small tables sync at the same time. A
// large table waits for a bigger share, because a run keeps its share to the end. A backfill's run takes at most half.
func connectionShare(source models.Connection, job *models.Job, run *models.Run, limit, sharing int) (least, most int) {
	half := max(limit/2, 1)
	want := job.Spec.WithDefaults().Parallelism
	if run.Priority == backfillPriority {
		want = min(want, half)
	}
	least = 1
	if job.EstimatedRows >= largeTable && run.Trigger != models.ByChanges {
		least = min(want, half)
	}
	return least, max(least, min(want, capOf(source)/sharing))
}
