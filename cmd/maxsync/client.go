package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/web"
)

const cleanUpTimeout = 15 * time.Second

// client calls a server's API.
type client struct {
	url, token string
}

// httpClient follows no redirect, so that the API token and a job file's secrets are sent only to the server that the user named.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// clientAction is the body of a command that talks to a server.
type clientAction func(ctx context.Context, server *client, args []string) error

// clientCommand makes a command that talks to a server.
func (c *cli) clientCommand(usage string, summary i18n.Text, run clientAction) *cobra.Command {
	var server client
	cmd := c.command(usage, summary, func(ctx context.Context, args []string) error {
		if server.token = strings.TrimSpace(server.token); server.token == "" {
			return fault.New(fault.Unauthorized, "No API token was given.").
				WithFix("Create one on your account page in the console, and put it in MAXSYNC_TOKEN.")
		}
		return run(ctx, &server, args)
	})
	cmd.Flags().StringVar(&server.url, "url", "http://"+web.DefaultListen, c.text("the server's address"))
	cmd.Flags().StringVar(&server.token, "token", "", c.text("an API token; MAXSYNC_TOKEN keeps it out of the process list"))
	return cmd
}

// route builds an API path from its segments, and escapes each one.
func route(parts ...string) string {
	var path strings.Builder
	for _, part := range parts {
		path.WriteString("/" + url.PathEscape(part))
	}
	return path.String()
}

func get[Out any](ctx context.Context, server *client, path string, query url.Values) (Out, error) {
	return send[Out](ctx, server, http.MethodGet, path+"?"+query.Encode(), nil)
}

func post[Out any](ctx context.Context, server *client, path string, body any) (Out, error) {
	return send[Out](ctx, server, http.MethodPost, path, body)
}

func send[Out any](ctx context.Context, server *client, method, path string, body any) (out Out, err error) {
	var encoded bytes.Buffer
	if body != nil {
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(body); err != nil {
			return out, err
		}
	}
	return exchange[Out](ctx, server, method, path, &encoded)
}

func exchange[Out any](ctx context.Context, server *client, method, path string, body io.Reader) (out Out, err error) {
	answer, err := server.open(ctx, method, path, body)
	if err != nil {
		return out, err
	}
	defer answer.Close()
	if err := json.NewDecoder(answer).Decode(&out); err != nil {
		return out, errNotMaxSync().WithCause(err)
	}
	return out, nil
}

// cleanUp sends a request that must go out even after Ctrl-C, such as one that cancels a query.
func (s *client) cleanUp(ctx context.Context, method, path string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	_, err := send[struct{}](ctx, s, method, path, nil)
	return err
}

// open returns the body of a successful answer, which the caller closes.
func (s *client) open(ctx context.Context, method, path string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(s.url, "/")+api.Prefix+path, body)
	if err != nil || request.URL.Host == "" {
		return nil, fault.New(fault.Invalid, "Set MAXSYNC_URL to the server's address, such as %s.", "http://"+web.DefaultListen)
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Accept-Language", string(i18n.LangOf(ctx)))
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fault.New(fault.Network, "The MaxSync server at %s could not be reached.", request.URL.Host).
			WithFix("Check that it is running, and that MAXSYNC_URL is its address.").WithCause(err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	var failure api.Failure
	if json.NewDecoder(response.Body).Decode(&failure) != nil || failure.Error == nil {
		return nil, errNotMaxSync().WithCode(response.Status)
	}
	return nil, failure.Error
}

func errNotMaxSync() *fault.Error {
	return fault.New(fault.Network, "The answer did not come from a MaxSync server.").
		WithFix("Check that it is running, and that MAXSYNC_URL is its address.")
}

// getAll reads every page of a list.
func getAll[Item any](ctx context.Context, server *client, path string, query url.Values) (items []Item, err error) {
	query.Set("size", strconv.Itoa(app.MaxPageSize))
	for number := 1; ; number++ {
		query.Set("page", strconv.Itoa(number))
		page, err := get[app.Page[Item]](ctx, server, path, query)
		if items = append(items, page.Items...); err != nil || len(page.Items) < app.MaxPageSize {
			return items, err
		}
	}
}

// show fetches a resource from the API, and prints it: as JSON with --json, and otherwise through describe.
func show[Out any](ctx context.Context, c *cli, server *client, path string, query url.Values, describe func(Out)) error {
	out, err := get[Out](ctx, server, path, query)
	if err != nil {
		return err
	}
	return c.answer(out, func() { describe(out) })
}

// change sends a request whose response has no content, and then prints the message done.
func (c *cli) change(ctx context.Context, server *client, method, path string, body any, done i18n.Text) error {
	answer, err := send[struct{}](ctx, server, method, path, body)
	if err != nil {
		return err
	}
	return c.answer(answer, func() { c.line(done.In(c.lang)) })
}
