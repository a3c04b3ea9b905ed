package runner

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func afterPrevious(j *spec.Job) { j.AfterPrevious = true }

func (w *world) backfill(order BackfillRequest) []string {
	w.do(func(tx *gorm.DB) error {
		_, err := w.r.Backfill(tx, order)
		return err
	})
	return w.drain()
}

func (w *world) outdatedBy(job models.Job, date string) string {
	var day models.JobDay
	require.NoError(w, w.read().Take(&day, "job_id = ? AND business_date = ?", job.ID, date).Error)
	return day.OutdatedBy
}

func TestADateWaitsForThePreviousOne(t *testing.T) {
	onBoth(t, func(w *world) {
		totals := w.job("totals", scheduled("0 2 * * *"), afterPrevious)
		w.start()
		require.Equal(w, []string{"totals 20240309"}, w.at("03-10 02:00:00"), "the first date has nothing to wait for")
		w.failing("totals")
		w.at("03-11 02:00:00")
		w.failing("")
		require.Empty(w, w.at("03-13 02:00:00"))
		require.Contains(w, w.await(w.run(totals, "20240311"), models.Skipped).Reason.String(), "previous business date, 20240310")
		w.run(totals, "20240310")
		require.Equal(w, []string{"totals 20240310", "totals 20240311", "totals 20240312"}, w.drain(), "each date runs once")

		w.setClock("03-13 03:00:00")
		w.run(totals, "20240310")
		w.drain()
		require.Equal(w, []string{"", models.EarlierDate}, []string{w.outdatedBy(totals, "20240310"), w.outdatedBy(totals, "20240312")})

		w.await(w.run(totals, "20240320"), models.Skipped)
		w.edit(totals, func(j *spec.Job) { j.AfterPrevious = false })
		require.Equal(w, []string{"totals 20240320"}, w.drain())
	})
}

func TestThePreviousDateIsOneThatWasDue(t *testing.T) {
	onBoth(t, func(w *world) {
		w.job("weekly", scheduled("0 2 * * 0"), afterPrevious)
		w.job("follower", after("weekly"), afterPrevious)
		w.start()
		w.at("03-10 02:00:00")
		require.Equal(w, []string{"weekly 20240316", "follower 20240316"}, w.at("03-17 02:00:00"))
	})
}

func TestABackfillTreatsItsFollowersAlike(t *testing.T) {
	onBoth(t, func(w *world) {
		source, other := w.job("source"), w.job("other")
		plain := w.job("plain", after("source"))
		w.job("timed", after("plain"), scheduled("0 5 * * *"))
		w.job("joined", after("source", "other"))
		w.job("weekly", after("source"), scheduled("0 5 * * 0"))
		w.job("paused", after("source"), func(j *spec.Job) { j.Paused = true })
		w.start()
		w.await(w.run(other, "20240301"), models.Succeeded)
		w.await(w.run(w.job("history", after("source"), mode(spec.History)), "20240308"), models.Succeeded)
		w.drain()

		order := BackfillRequest{JobIDs: []int64{source.ID}, From: "20240301", To: "20240302", Dates: models.AllDates}
		planned, err := w.r.PreviewBackfill(w.read(), order)
		require.NoError(w, err)
		var promised []string
		for _, run := range planned {
			promised = append(promised, run.Job+" "+run.BusinessDate)
		}
		require.ElementsMatch(w, []string{
			"source 20240301", "plain 20240301", "timed 20240301", "joined 20240301",
			"source 20240302", "plain 20240302", "timed 20240302", "weekly 20240302",
		}, promised)
		require.ElementsMatch(w, promised, w.backfill(order))

		w.setClock("03-09 13:00:00")
		order.Alone = true
		require.Equal(w, []string{"source 20240301", "source 20240302"}, w.backfill(order))
		require.Equal(w, "source", w.outdatedBy(plain, "20240302"))

		w.setClock("03-09 14:00:00")
		w.failing("source")
		order.Alone = false
		require.Equal(w, []string{"source 20240301", "source 20240302"}, w.backfill(order), "no follower runs without its upstream job")
	})
}
