package runner

import (
	"slices"

	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// largeTable is the number of rows from which a run is worth waiting for several connections.
const largeTable = 500_000

// holder is what a queued or running run keeps from others.
type holder struct {
	TargetKey         string
	SourceID          *int64
	PeerIDs           models.PeerIDs `gorm:"column:peer_ids"`
	Connections       int
	WantedConnections int
}

var holding = []models.Status{models.Queued, models.Running}

func (d *dispatch) checkTarget(job *models.Job, _ *models.Run) (*obstacle, error) {
	if d.holders == nil {
		d.holders = []holder{}
		if err := d.runs().Where("status IN ?", holding).Select("target_key, source_id, peer_ids, connections, CASE WHEN status = ? THEN wanted_connections ELSE 0 END AS wanted_connections", models.Running).Find(&d.holders).Error; err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(d.holders, func(h holder) bool { return h.TargetKey == job.TargetKey }) {
		return nil, nil
	}
	return &obstacle{line: line{models.ForTarget, job.TargetKey}, reason: i18n.New("Waiting for another run that uses the same target table.")}, nil
}

// checkBackfill counts the runs in line for a source as going too. Otherwise a whole backfill would move between the two
// lines each time that one run ended.
func (d *dispatch) checkBackfill(_ *models.Job, run *models.Run) (*obstacle, error) {
	if run.BackfillID == nil || run.WaitsFor == models.ForSource {
		return nil, nil
	}
	var room struct{ Concurrency, Going int }
	err := d.tx.Raw(`SELECT concurrency,
		(SELECT count(*) FROM runs WHERE backfill_id = b.id AND status IN ?) +
		(SELECT count(*) FROM runs WHERE backfill_id = b.id AND status = ? AND waits_for = ?) AS going
		FROM backfills b WHERE id = ?`, holding, models.Waiting, models.ForSource, *run.BackfillID).Scan(&room).Error
	if err != nil || room.Going < room.Concurrency {
		return nil, err
	}
	return &obstacle{
		line:   lineFor(models.ForBackfill, *run.BackfillID),
		reason: i18n.New("Waiting for its turn: this backfill does %d {run|runs} at a time.", room.Concurrency),
	}, nil
}

// sourcesOf lists the connections that a job or a run reads, its own first.
func sourcesOf(own *int64, peers models.PeerIDs) []int64 {
	if own == nil {
		return nil
	}
	return append([]int64{*own}, peers...)
}

func (d *dispatch) stirSources(run *models.Run) {
	for _, id := range sourcesOf(run.SourceID, run.PeerIDs) {
		d.stir(lineFor(models.ForSource, id))
	}
}

// checkSource grants a run its share of its source's connections. With shards on several servers, that is the least of
// its shares, and it takes none until each has room. checkTarget has loaded the holders.
func (d *dispatch) checkSource(job *models.Job, run *models.Run) (*obstacle, error) {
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

func (d *dispatch) shareOf(source models.Connection, job *models.Job, run *models.Run) (int, *obstacle, error) {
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
	busy := &obstacle{
		line:   lineFor(models.ForSource, source.ID),
		reason: i18n.New("Waiting for a connection to %s, which allows %d at a time over all runs.", source.Name, limit),
	}
	if free <= 0 {
		return 0, busy, nil
	}
	rivals, ahead, err := d.rivals(run, busy.line, limit)
	least, most := share(source, job, run, limit, sharing+rivals)
	if ahead || free < least || err != nil {
		return 0, busy, err
	}
	return min(most, free), nil, nil
}

// rivals counts, up to about limit, the other jobs that want a source now, and tells whether one is ahead in its line.
func (d *dispatch) rivals(run *models.Run, source line, limit int) (count int, ahead bool, err error) {
	jobs := map[int64]bool{run.JobID: true}
	for _, l := range []line{source, {models.ForDispatch, source.WaitKey}} {
		var others []struct {
			ID, JobID int64
			Priority  int
		}
		if err := d.standingIn(l).Limit(limit).Find(&others).Error; err != nil {
			return 0, false, err
		}
		for _, other := range others {
			jobs[other.JobID] = true
			ahead = ahead || l == source && (other.Priority < run.Priority || other.Priority == run.Priority && other.ID < run.ID)
		}
	}
	return len(jobs) - 1, ahead, nil
}

// share divides a source's connections evenly, so that many small tables go at once. A table known to be large waits for
// more, since it keeps its share to the end. A backfill's run leaves half for others.
func share(source models.Connection, job *models.Job, run *models.Run, limit, sharing int) (least, most int) {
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
