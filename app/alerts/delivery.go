package alerts

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/models"
)

const (
	// deliverTask names a background task. The name is stored in the database, so it must not change.
	deliverTask = "alerts.deliver"
	// Events are batched into one message. The message is sent once the channel has had no new event for QuietPeriod, and at the
	// latest maxGatherTime after its first event.
	QuietPeriod   = 30 * time.Second
	maxGatherTime = 5 * time.Minute
	// A failed delivery is retried with a backoff from QuietPeriod up to maxAlertDelay. Events older than alertLifetime are then
	// dropped.
	maxAlertDelay    = 30 * time.Minute
	alertLifetime    = 3 * 24 * time.Hour
	eventsPerMessage = 10_000
)

// raise queues an event for each channel whose topics and filters match it.
func (s Service) raise(tx *gorm.DB, channels []models.AlertChannel, jobID int64, event alert.Event) error {
	var job models.Job
	err := tx.Select("id", "spec", "owner", "migration_id", "target_id").Find(&job, jobID).Error
	if err == nil {
		channels, err = channelsOf(tx, job, channels)
	}
	if err != nil {
		return err
	}
	event.Owner = job.Owner
	var recovered *int64
	if event.Topic == alert.Recovery {
		recovered = &jobID
	}
	for _, channel := range channels {
		if !slices.Contains(channel.Topics, event.Topic) {
			continue
		}
		pending := models.PendingAlert{ChannelID: channel.ID, Event: event, At: s.app.Now(), RecoveredJobID: recovered}
		if err := tx.Create(&pending).Error; err != nil {
			return err
		}
		if err := s.deliverIn(tx, channel.ID, QuietPeriod); err != nil {
			return err
		}
	}
	return nil
}

func (s Service) deliverIn(tx *gorm.DB, channelID int64, delay time.Duration) error {
	return s.app.Runner.Later(tx, deliverTask, strconv.FormatInt(channelID, 10), delay)
}

// deliver is the background task that sends a channel's waiting events as one message. The events are deleted only after the
// receiver has accepted the message.
func (s Service) deliver(ctx context.Context, channelID string) error {
	id, _ := strconv.ParseInt(channelID, 10, 64)
	channel, err := channelByID(s.app.DB.Read(ctx), id)
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	var pending []models.PendingAlert
	oldest := s.app.DB.Read(ctx).Where("channel_id = ?", id).Order("id").Limit(eventsPerMessage)
	if err := cmp.Or(err, oldest.Find(&pending).Error); err != nil || len(pending) == 0 {
		return err
	}
	first, last := pending[0], pending[len(pending)-1]
	now := s.app.Now()
	wait := min(last.At.Add(QuietPeriod).Sub(now), first.At.Add(maxGatherTime).Sub(now))
	if channel.RetryAt != nil {
		wait = max(wait, channel.RetryAt.Sub(now))
	}
	if wait > 0 {
		return s.deliverIn(s.app.DB.Write(ctx), id, wait)
	}
	events := make([]alert.Event, len(pending))
	for i, row := range pending {
		events[i] = row.Event
		events[i].ID = row.ID
	}
	failure := s.send(ctx, channel, events)
	if failure != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return s.app.DB.Tx(context.WithoutCancel(ctx), func(tx *gorm.DB) error { return s.recordDelivery(tx, channel, last.ID, failure) })
}

func (s Service) send(ctx context.Context, channel models.AlertChannel, events []alert.Event) error {
	address, err := s.addressOf(channel)
	if err != nil {
		return err
	}
	console, err := s.app.ConsoleURL(ctx)
	if err != nil {
		return err
	}
	message := alert.Message{Events: events, Lang: channel.Lang, Console: console, Mentions: channel.Mentions}
	return alert.Sender{}.Send(ctx, channel.Kind, address, message)
}

func (s Service) recordDelivery(tx *gorm.DB, channel models.AlertChannel, lastID int64, failure error) error {
	now, delay := s.app.Now(), time.Duration(0)
	outcome := models.AlertChannel{SentAt: &now}
	finished := tx.Where("channel_id = ? AND id <= ?", channel.ID, lastID)
	if failure != nil {
		s.app.Runner.Logger.Warn("an alert could not be sent, and will be tried again", "channel", channel.Name, "error", failure)
		delay = retry.Backoff{First: QuietPeriod, Max: maxAlertDelay}.Delay(channel.Failures + 1)
		outcome = models.AlertChannel{
			SentAt: channel.SentAt, Error: fault.From(failure), Failures: channel.Failures + 1, RetryAt: new(now.Add(delay)),
		}
		finished = finished.Where("at < ?", now.Add(-alertLifetime))
	}
	return cmp.Or(
		finished.Delete(&models.PendingAlert{}).Error,
		tx.Model(&channel).Select("sent_at", "error", "failures", "retry_at").UpdateColumns(&outcome).Error,
		s.deliverIn(tx, channel.ID, delay),
	)
}
