package demo

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/maxsync/maxsync/fault/retry"
)

// clicksPath is where events are pushed for the example job sample-clicks: the intake sample-site, with the tag web.click.
const clicksPath = "/api/v1/intake/sample-site/web.click"

// SendClicks pushes the shop's page views to a console every few seconds, as its web site would. It returns when the
// context ends, or when the console has no intake for them.
func SendClicks(ctx context.Context, consoleURL, token string) {
	pages := []string{"/", "/search", "/products/7", "/products/21", "/cart", "/coupons"}
	for {
		var events bytes.Buffer
		for range 5 + rand.IntN(20) { //nolint:gosec // made-up visits
			page, user := pages[rand.IntN(len(pages))], 1+rand.IntN(360) //nolint:gosec // made-up visits
			fmt.Fprintf(&events, `{"uid": %d, "page": %q, "session_token": "s%x"}`+"\n", user, page, user*7919)
		}
		if !post(ctx, consoleURL+clicksPath, token, &events) || retry.Sleep(ctx, 3*time.Second) != nil {
			return
		}
	}
}

// post sends one batch of events. It returns false if the console refuses the batch for a reason that a retry would not cure.
func post(ctx context.Context, url, token string, body *bytes.Buffer) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, body)
	if err != nil {
		return false
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return true
	}
	_ = response.Body.Close()
	return response.StatusCode == http.StatusOK || response.StatusCode == http.StatusServiceUnavailable
}
