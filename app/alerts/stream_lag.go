package alerts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// watchLag is the background task that raises one alert when a real-time job falls behind, and one more when the job has caught
// up.
func (s Service) watchLag(ctx context.Context) error {
	tx := s.app.DB.Read(ctx)
	var channels, told []int64
	err := cmp.Or(
		tx.Model(&models.AlertChannel{}).Pluck("id", &channels).Error,
		tx.Model(&models.AlertMark{}).Where("lagging").Pluck("job_id", &told).Error,
	)
	if err != nil || len(channels) == 0 {
		return err
	}
	streams, err := s.app.Streams().Load(tx, 0)
	if err != nil {
		return err
	}
	for _, stream := range streams {
		if wasTold := slices.Contains(told, stream.Saved().ID); needsLagAlert(stream, wasTold, s.app.Now()) {
			news := lagEvents(stream, wasTold, s.app.Now())
			if err := s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return s.announce(tx, stream.Saved().ID, news) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func needsLagAlert(s app.Stream, wasTold bool, now time.Time) bool {
	switch {
	case s.State == app.StreamPaused || s.State == app.StreamStarting:
		return false
	case wasTold:
		// Wait until the lag is well under the limit, so that a lag near the limit does not raise alert after alert.
		return s.State != app.StreamFailing && !s.LagsBy(app.LagAllowance/2)
	}
	// A job that has just been resumed or edited is given time to catch up.
	return s.LagsBy(app.LagAllowance) && now.Sub(s.Saved().UpdatedAt) > app.LagAllowance
}

func lagEvents(s app.Stream, wasTold bool, now time.Time) func(*models.AlertMark) []alert.Event {
	return func(mark *models.AlertMark) []alert.Event {
		if mark.Lagging != wasTold {
			return nil
		}
		mark.Lagging = !wasTold
		// The alert's business date is the day up to which changes have reached the target.
		reached := now.Add(-s.Lag()).In(s.Zone())
		event := alert.Event{Topic: alert.Recovery, Job: s.Job, BusinessDate: reached.Format(params.DateLayout)}
		event.Cause = i18n.New("Its real-time sync has caught up.")
		if wasTold {
			return []alert.Event{event}
		}
		event.Topic, event.RunID = alert.Lateness, s.RunID
		event.Cause = i18n.New("Its real-time sync is %d {minute|minutes} behind, with %d {change|changes} waiting.", s.LagSeconds/60, s.Waiting)
		if !s.Cause.IsZero() {
			event.Cause = i18n.New("%s %s", event.Cause, s.Cause)
		}
		return []alert.Event{event}
	}
}
