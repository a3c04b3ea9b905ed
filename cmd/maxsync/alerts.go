package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/alert"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, alertsCommand) }

func alertsCommand(c *cli) *cobra.Command {
	summary := i18n.New("List the channels that alerts go to")
	cmd := c.clientCommand("alerts", summary, func(ctx context.Context, server *client, _ []string) error {
		return show(ctx, c, server, route("alerts"), nil, c.describeChannels)
	})
	cmd.AddCommand(c.alertAdd(), c.alertEdit(), c.alertTest(), c.alertDelete())
	return cmd
}

func (c *cli) describeChannels(channels api.List[alerts.Channel]) {
	var rows [][]string
	for _, channel := range channels.Items {
		failure := ""
		if channel.Error != nil {
			failure = channel.Error.Message.In(c.lang)
		}
		topics := strings.Trim(fmt.Sprint(channel.Topics), "[]")
		rows = append(rows, []string{
			channel.Name, string(channel.Kind), channel.Host, topics, localTime(channel.SentAt), i18n.Count(channel.Pending),
			failure,
		})
	}
	c.table([]i18n.Format{"CHANNEL", "KIND", "HOST", "TOPICS", "LAST SENT", "WAITING", "CAUSE"}, rows)
}

func (c *cli) alertAdd() *cobra.Command {
	var flags noEnvFlags
	summary := i18n.New("Add an alert channel")
	flags.Command = c.clientCommand("add NAME", summary, func(ctx context.Context, server *client, args []string) error {
		return c.saveChannel(ctx, server, http.MethodPost, route("alerts"), withChannelFlags(alerts.ChannelEdit{Name: args[0]}, flags))
	})
	flags.text("kind", c.text("dingtalk, wecom, feishu, email or webhook"))
	c.channelFlags(flags)
	return flags.Command
}

func (c *cli) alertEdit() *cobra.Command {
	var flags noEnvFlags
	summary := i18n.New("Change an alert channel; what is not given is kept")
	flags.Command = c.channelCommand("edit NAME", summary,
		func(ctx context.Context, server *client, path string, saved alerts.Channel) error {
			return c.saveChannel(ctx, server, http.MethodPut, path, withChannelFlags(saved.Edit(), flags))
		})
	flags.text("name", c.text("its new name"))
	c.channelFlags(flags)
	return flags.Command
}

func (c *cli) alertTest() *cobra.Command {
	summary := i18n.New("Send a test message")
	return c.channelCommand("test NAME", summary, func(ctx context.Context, server *client, path string, saved alerts.Channel) error {
		return c.change(ctx, server, http.MethodPost, path+route("test"), nil, i18n.New("A test message has been sent to %s.", saved.Name))
	})
}

func (c *cli) alertDelete() *cobra.Command {
	summary := i18n.New("Delete an alert channel")
	return c.channelCommand("rm NAME", summary, func(ctx context.Context, server *client, path string, saved alerts.Channel) error {
		return c.change(ctx, server, http.MethodDelete, path, nil, i18n.New("%s has been deleted.", saved.Name))
	})
}

// channelAction is the body of a command about one alert channel. path is the channel's path in the API.
type channelAction func(ctx context.Context, server *client, path string, saved alerts.Channel) error

// channelCommand makes a command whose argument is an alert channel's name. It looks up the channel's id, which the API needs.
func (c *cli) channelCommand(usage string, summary i18n.Text, run channelAction) *cobra.Command {
	return c.clientCommand(usage, summary, func(ctx context.Context, server *client, args []string) error {
		all, err := get[api.List[alerts.Channel]](ctx, server, route("alerts"), nil)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(all.Items, func(channel alerts.Channel) bool { return strings.EqualFold(channel.Name, args[0]) })
		if i < 0 {
			return fault.New(fault.NotFound, "There is no alert channel named %s.", args[0])
		}
		return run(ctx, server, route("alerts", fmt.Sprint(all.Items[i].ID)), all.Items[i])
	})
}

func (c *cli) channelFlags(flags noEnvFlags) {
	flags.Flags().String("alert-url", "", c.text("a robot's or webhook's address; MAXSYNC_ALERT_URL keeps it out of the process list"))
	flags.Flags().String("alert-secret", "", c.text("its signing secret, or the mail password; MAXSYNC_ALERT_SECRET keeps it out of the process list"))
	flags.text("topics", c.text("some of failure, lateness, shrinkage, check_warning, schema_change and recovery, with commas; by default all"))
	flags.text("owners", c.text("tell only of these owners' jobs, with commas"))
	flags.text("migrations", c.text("tell only of these migrations' jobs, with commas"))
	flags.text("categories", c.text("tell only of the jobs in or below these categories, with commas"))
	flags.text("mentions", c.text("how the channel knows each owner, as li=13800000000, with commas"))
	flags.text("language", c.text("the language of its messages: en or zh-CN"))
	flags.text("server", c.text("the mail server, as host:port"))
	flags.text("security", c.text("starttls (the default), tls or none"))
	flags.text("user", c.text("the user of the mail server"))
	flags.text("from", c.text("the sender's e-mail address"))
	flags.text("to", c.text("the recipients' e-mail addresses, with commas"))
}

// withChannelFlags returns a channel's settings with those replaced that were given as flags.
func withChannelFlags(edit alerts.ChannelEdit, flags noEnvFlags) alerts.ChannelEdit {
	for name, field := range map[string]*string{
		"name": &edit.Name, "kind": (*string)(&edit.Kind), "language": (*string)(&edit.Lang),
		"alert-url": &edit.URL, "alert-secret": &edit.Secret,
		"server": &edit.Server, "security": (*string)(&edit.Security), "user": &edit.User, "from": &edit.From,
	} {
		if given := flags.given(name); given != nil {
			*field = *given
		}
	}
	if given := flags.given("topics"); given != nil {
		edit.Topics = splitList[alert.Topic](*given)
	}
	lists := map[string]*[]string{"to": &edit.To, "owners": &edit.Owners, "migrations": &edit.Migrations, "categories": &edit.Categories}
	for name, field := range lists {
		if given := flags.given(name); given != nil {
			*field = splitList[string](*given)
		}
	}
	if given := flags.given("mentions"); given != nil {
		edit.Mentions = alert.Mentions{}
		for _, pair := range splitList[string](*given) {
			owner, id, _ := strings.Cut(pair, "=")
			edit.Mentions[owner] = id
		}
	}
	return edit
}

func splitList[T ~string](text string) []T {
	items := []T{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, T(item))
		}
	}
	return items
}

var channelFlagNames = strings.NewReplacer(
	"url", "--alert-url", "secret", "--alert-secret", "kind", "--kind", "topics", "--topics", "language", "--language",
	"server", "--server", "security", "--security", "user", "--user", "from", "--from", "to", "--to",
	"owners", "--owners", "migrations", "--migrations", "categories", "--categories", "mentions", "--mentions")

func (c *cli) saveChannel(ctx context.Context, server *client, method, path string, edit alerts.ChannelEdit) error {
	saved, err := send[alerts.Channel](ctx, server, method, path, edit)
	if err != nil {
		return withFlagNames(err, channelFlagNames)
	}
	return c.answer(saved, func() { c.say("%s has been saved.", saved.Name) })
}
