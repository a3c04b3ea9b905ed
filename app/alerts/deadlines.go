package alerts

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// watchDeadlines is the background task that raises one alert for each job and business date that is not loaded by its deadline.
// The date's run may have failed, may still be running, or may never have started.
func (s Service) watchDeadlines(ctx context.Context) error {
	tx := s.app.DB.Read(ctx)
	var channels, ids []int64
	err := cmp.Or(
		tx.Model(&models.AlertChannel{}).Pluck("id", &channels).Error,
		tx.Model(&models.Job{}).Where("NOT paused AND spec LIKE ?", `%"deadline":%`).Pluck("id", &ids).Error,
	)
	if err != nil || len(channels) == 0 || len(ids) == 0 {
		return err
	}
	late, err := overview.New(s.app).Overdue(ctx, ids)
	if err != nil {
		return err
	}
	return s.announceLate(ctx, late)
}

func (s Service) announceLate(ctx context.Context, late []overview.JobDate) error {
	for _, status := range late {
		var told int64
		err := s.app.DB.Read(ctx).Model(&models.AlertMark{}).
			Where("job_id = ? AND late_date >= ?", status.JobID, status.Date).Count(&told).Error
		if err == nil && told == 0 {
			err = s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return s.announce(tx, status.JobID, lateEvents(status)) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func lateEvents(d overview.JobDate) func(*models.AlertMark) []alert.Event {
	return func(mark *models.AlertMark) []alert.Event {
		mark.LateDate = d.Date
		recordTrouble(mark, d.Date, mark.Troubles[d.Date])
		event := alert.Event{Topic: alert.Lateness, Job: d.Job, BusinessDate: d.Date, RunID: d.RunID, Cause: d.Cause}
		switch d.Status {
		case overview.Failed:
			event.Cause = i18n.New("Its deadline was %s, and its run did not succeed.", app.FormatMinute(d.Overdue))
		case overview.Missing:
			event.Cause = i18n.New("Its deadline was %s, and it did not run.", app.FormatMinute(d.Overdue))
		}
		return []alert.Event{event}
	}
}
