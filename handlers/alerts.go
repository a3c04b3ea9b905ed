package handlers

import (
	"slices"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/views"
)

const alertsURL = "/admin/alerts"

func (r request) alertsPage() error {
	channels, err := r.app.Alerts().List(r.ctx())
	if err != nil {
		return err
	}
	return r.render(views.AlertsPage(channels))
}

// openedChannel returns the channel that the route names, or a new one of the kind that the URL asks for.
func (r request) openedChannel() (alerts.ChannelEdit, error) {
	if r.Param("id") != "" {
		saved, err := r.app.Alerts().Get(r.ctx(), r.id())
		return saved.Edit(), err
	}
	kind := alert.Kinds[max(0, slices.Index(alert.Kinds, alert.Kind(r.Query("kind"))))]
	return alerts.ChannelEdit{Kind: kind, Lang: i18n.LangOf(r.ctx()), Topics: alert.Topics}, nil
}

func (r request) channelForm() error {
	channel, err := r.openedChannel()
	if err != nil {
		return err
	}
	return r.render(views.ChannelPage(r.id(), r.formOf(versioned(encodeForm(channel)), nil)))
}

func (r request) submitChannel() error {
	channel, err := r.openedChannel()
	if err != nil {
		return err
	}
	if err := r.checkVersion(versionOf(encodeForm(channel))); err != nil && r.id() != 0 {
		return err
	}
	if err = decodeForm(r.Request.PostForm, &channel); err == nil {
		// With no box ticked, pass an empty list. Nil would mean all topics.
		channel.Topics = append([]alert.Topic{}, channel.Topics...)
		_, err = r.app.Alerts().Save(r.ctx(), r.id(), channel)
	}
	if err != nil {
		return r.renderAfter(err, views.ChannelPage(r.id(), r.form(err)))
	}
	return r.done(alertsURL, "%s has been saved. Send a test to see that it arrives.", channel.Name)
}

func (r request) testChannel() error {
	if err := r.app.Alerts().Test(r.ctx(), r.id()); err != nil {
		return r.doneUnless(err, alertsURL)
	}
	return r.done(alertsURL, "The test message was accepted. See that it has arrived.")
}

func (r request) deleteChannel() error {
	if err := r.app.Alerts().Delete(r.ctx(), r.id()); err != nil {
		return err
	}
	return r.done(alertsURL, "The channel has been deleted.")
}
