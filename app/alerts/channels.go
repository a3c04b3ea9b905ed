// Package alerts manages alert channels, decides which run results and delays need an alert, and queues those alerts for
// delivery. Package alert formats and sends the messages.
package alerts

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const (
	alertPurpose = "alert channel"
	maxChannels  = 100
)

// Service manages alert channels and raises alerts. Only admins may call its methods.
type Service struct{ app *app.App }

// New returns the alert service, and registers its hooks and background tasks with the runner.
func New(a *app.App) Service {
	s := Service{a}
	a.Runner.OnFinished(s.onRunFinished)
	a.Runner.Handle(deliverTask, s.deliver)
	a.Runner.Every("alerts.deadlines", time.Minute, s.watchDeadlines)
	a.Runner.Every("alerts.lag", time.Minute, s.watchLag)
	return s
}

// ChannelEdit is a request to create or change a channel. A URL or Secret that is left empty keeps its saved value.
type ChannelEdit struct {
	Name string     `json:"name"`
	Kind alert.Kind `json:"kind"`
	// Lang is the language of the channel's messages. It defaults to the caller's language.
	Lang i18n.Lang `json:"language,omitempty"`
	// Topics lists the kinds of alert to send. Nil means all kinds.
	Topics []alert.Topic `json:"topics,omitempty"`
	// Owners, Migrations and Categories limit the channel to some jobs. A job must match every list that is not empty.
	Owners     []string       `json:"owners,omitempty"`
	Migrations []string       `json:"migrations,omitempty"`
	Categories []string       `json:"categories,omitempty"`
	Mentions   alert.Mentions `json:"mentions,omitempty"`
	alert.Address
	// RemoveSecret deletes the saved Secret, for a robot or webhook that no longer checks signatures.
	RemoveSecret bool `json:"remove_secret,omitempty"`
}

// Channel is a saved channel. The URL and Secret of its Address are always blank.
type Channel struct {
	models.AlertChannel
	alert.Address
	Host       string   `json:"host"`
	Migrations []string `json:"migrations,omitempty"`
	Categories []string `json:"categories,omitempty"`
	// Pending counts the events that wait to be sent.
	Pending int64 `json:"pending"`
}

// Edit returns a ChannelEdit with the channel's current settings.
func (c Channel) Edit() ChannelEdit {
	return ChannelEdit{
		Name: c.Name, Kind: c.Kind, Lang: c.Lang, Topics: c.Topics, Address: c.Address,
		Owners: c.Owners, Migrations: c.Migrations, Categories: c.Categories, Mentions: c.Mentions,
	}
}

// List returns every channel.
func (s Service) List(ctx context.Context) ([]Channel, error) {
	if err := app.Require(ctx, models.Admin); err != nil {
		return nil, err
	}
	var rows []models.AlertChannel
	err := s.app.DB.Read(ctx).Order("lower(name)").Find(&rows).Error
	channels := make([]Channel, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		channels[i], err = s.describe(ctx, rows[i])
	}
	return channels, err
}

// Get returns one channel.
func (s Service) Get(ctx context.Context, id int64) (Channel, error) {
	if err := app.Require(ctx, models.Admin); err != nil {
		return Channel{}, err
	}
	row, err := channelByID(s.app.DB.Read(ctx), id)
	if err != nil {
		return Channel{}, err
	}
	return s.describe(ctx, row)
}

func channelByID(tx *gorm.DB, id int64) (models.AlertChannel, error) {
	return models.Take[models.AlertChannel](tx.Where("id = ?", id), "This alert channel does not exist, or has been deleted.")
}

func (s Service) describe(ctx context.Context, row models.AlertChannel) (Channel, error) {
	address, err := s.addressOf(row)
	if err != nil {
		return Channel{}, err
	}
	channel := Channel{AlertChannel: row, Address: address, Host: address.Host()}
	channel.URL, channel.Secret = "", ""
	err = s.app.DB.Read(ctx).Model(&models.PendingAlert{}).Where("channel_id = ?", row.ID).Count(&channel.Pending).Error
	return channel, cmp.Or(err, channel.nameFilters(s.app.DB.Read(ctx)))
}

func (s Service) addressOf(row models.AlertChannel) (address alert.Address, err error) {
	plain, err := s.app.DB.Unseal(row.Sealed, alertPurpose)
	if err == nil {
		err = json.Unmarshal(plain, &address)
	}
	return address, err
}

// Save creates a channel, or changes the channel with a non-zero id. Events that the channel has failed to send are retried
// immediately.
func (s Service) Save(ctx context.Context, id int64, edit ChannelEdit) (Channel, error) {
	err := s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		row, address, err := s.edited(tx, id, edit)
		if err != nil {
			return err
		}
		plain, err := json.Marshal(address)
		if err != nil {
			return err
		}
		if !s.hasDelivered(row, address) {
			row.SentAt = nil
		}
		row.Sealed, row.Error, row.Failures, row.RetryAt = s.app.DB.Seal(plain, alertPurpose), nil, 0, nil
		if err := tx.Save(&row).Error; err != nil {
			return err
		}
		id = row.ID
		return cmp.Or(s.deliverIn(tx, id, 0), s.app.Record(tx, app.AreaAlert, row.Name, "Saved the alert channel."))
	})
	if err != nil {
		return Channel{}, err
	}
	return s.Get(ctx, id)
}

// hasDelivered reports whether a saved channel's last delivery succeeded, and went to the same address as the new one.
func (s Service) hasDelivered(row models.AlertChannel, address alert.Address) bool {
	saved, err := s.addressOf(row)
	return err == nil && row.Error == nil && reflect.DeepEqual(saved, address)
}

// edited validates an edit, and returns the channel and address that result from it. id is 0 for a new channel.
func (s Service) edited(tx *gorm.DB, id int64, edit ChannelEdit) (row models.AlertChannel, saved alert.Address, err error) {
	if id != 0 {
		if row, err = channelByID(tx, id); err == nil && row.Kind == edit.Kind {
			saved, err = s.addressOf(row)
		}
		if err != nil {
			return row, saved, err
		}
	}
	row.Name, row.Kind, row.Topics = strings.TrimSpace(edit.Name), edit.Kind, edit.Topics
	row.Lang = cmp.Or(edit.Lang, i18n.LangOf(tx.Statement.Context))
	if row.Topics == nil {
		row.Topics = alert.Topics
	}
	var problems fault.Fields
	if err := checkChannel(tx, &problems, row); err != nil {
		return row, saved, err
	}
	problems.Include("", setFilters(tx, &row, edit))
	if edit.RemoveSecret {
		saved.Secret = ""
	}
	address, err := edit.Keeping(saved)
	problems.Include("", cmp.Or(err, address.Validate(row.Kind)))
	return row, address, problems.Err()
}

func checkChannel(tx *gorm.DB, problems *fault.Fields, row models.AlertChannel) error {
	var others []string
	if err := tx.Model(&models.AlertChannel{}).Where("id <> ?", row.ID).Pluck("name", &others).Error; err != nil {
		return err
	}
	if len(others) >= maxChannels {
		return fault.New(fault.TooMany, "There can be at most %d alert channels.", maxChannels)
	}
	app.ValidateLabel(problems, "name", row.Name)
	if slices.ContainsFunc(others, func(name string) bool { return strings.EqualFold(name, row.Name) }) {
		problems.Add("name", "Another channel has this name.")
	}
	if row.Lang != i18n.English && row.Lang != i18n.Chinese {
		problems.Add("language", "Choose one of: %s.", "en, zh-CN")
	}
	isUnknown := func(topic alert.Topic) bool { return !slices.Contains(alert.Topics, topic) }
	if len(row.Topics) == 0 || slices.ContainsFunc(row.Topics, isUnknown) {
		problems.Add("topics", "Choose one or more of: %s.", "failure, lateness, shrinkage, check_warning, schema_change, recovery")
	}
	return nil
}

// Test sends a test message through a saved channel, and stores the outcome as it would for a real alert.
func (s Service) Test(ctx context.Context, id int64) error {
	channel, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	failure := s.send(ctx, channel.AlertChannel, []alert.Event{{Topic: alert.Test}})
	if failure != nil {
		// Store only the error. A failed test does not delay the retry of waiting events.
		outcome := models.AlertChannel{Error: fault.From(failure)}
		return cmp.Or(s.app.DB.Write(ctx).Model(&channel.AlertChannel).Select("error").UpdateColumns(&outcome).Error, failure)
	}
	return s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return s.recordDelivery(tx, channel.AlertChannel, 0, nil) })
}

// Delete deletes a channel, with the events that it has not yet sent.
func (s Service) Delete(ctx context.Context, id int64) error {
	return s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		row, err := channelByID(tx, id)
		if err != nil {
			return err
		}
		return cmp.Or(tx.Delete(&row).Error, s.app.Record(tx, app.AreaAlert, row.Name, "Deleted the alert channel."))
	})
}
