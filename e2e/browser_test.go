package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// waitTimeout is how long a test waits for the browser or the server. It is generous, because only a failing test waits that long.
const waitTimeout = 90 * time.Second

var stopBrowser = func() {}

var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.Flag("accept-lang", "en-US"), chromedp.WSURLReadTimeout(waitTimeout))
	// The headless shell draws no window around a page, and so takes far less CPU than the whole browser.
	if shell, err := exec.LookPath("chromium-headless-shell"); err == nil {
		options = append(options, chromedp.ExecPath(shell))
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	stopBrowser = func() { stop(); stopAllocator() }
	return ctx, chromedp.Do(ctx)
})

// browser is a window with cookies of its own. Its test fails on any error in the page's console, which includes each
// breach of the content security policy. A selector that starts with / is an XPath, and any other is CSS.
type browser struct {
	t    *testing.T
	ctx  context.Context
	site string
}

func newBrowser(t *testing.T, site string) *browser {
	shared, err := sharedBrowser()
	require.NoError(t, err, "scripts/install chromium installs the browser")
	ctx, closeWindow := chromedp.NewContext(shared, chromedp.WithNewBrowserContext())
	b := &browser{t: t, ctx: ctx, site: site}
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 900)))
	messages, watched := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range messages {
			// Ignore Chromium's console error for a 4xx response: a form with validation errors is expected to have that status.
			refused := strings.Contains(message.Text, "status of 4") && !strings.Contains(message.URL, "/static/")
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException()) && !refused {
				t.Errorf("the browser's console: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			b.shot("failed-" + strings.ReplaceAll(t.Name(), "/", "-"))
		}
		closeWindow()
		<-watched
	})
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, waitTimeout)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

// eval returns the value of a JavaScript expression, or of the promise that it gives.
func eval[T any](b *browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err, expression)
	return value
}

// until waits for a JavaScript expression to be true, across page loads.
func (b *browser) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(waitTimeout); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); holds {
			return
		}
	}
	b.t.Fatalf("never true: %s\nthe page says:\n%s", expression, b.text("body"))
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// element returns a JavaScript expression for the first element that matches a CSS selector or XPath.
func element(selector string) string {
	if strings.HasPrefix(selector, "/") {
		return fmt.Sprintf("document.evaluate(%s, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue", quoted(selector))
	}
	return "document.querySelector(" + quoted(selector) + ")"
}

const idle = `document.readyState === "complete" && !document.querySelector("form[aria-busy], .htmx-request:not([data-live]), .htmx-settling, .htmx-added")`

// ready waits until the page is idle and shows an element.
func (b *browser) ready(selector string) {
	b.t.Helper()
	b.until(idle + " && " + element(selector) + "?.checkVisibility()")
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.site + path))
	b.ready("main")
}

// click clicks at an element's position with the mouse, so it misses an element that something else covers, as a user would.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.ready(selector)
	at := eval[[2]float64](b, `(e => {
		e.scrollIntoView({block: "center", behavior: "instant"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element(selector)+`)`)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// named returns a selector for the button, link, option or collapsed section with exactly this text.
func named(text string) string {
	return fmt.Sprintf(`//main//*[self::button or self::a or self::summary or self::strong[ancestor::label]][normalize-space(.)=%[1]q or normalize-space(text())=%[1]q]`, text)
}

// press clicks the control with this text, and expects to stay on the same page.
func (b *browser) press(text string) {
	b.t.Helper()
	b.click(named(text))
}

// follow clicks the control with this text, accepts any confirmation, and waits for the next page.
func (b *browser) follow(text string) {
	b.t.Helper()
	b.followAt(named(text))
}

func (b *browser) followAt(selector string) {
	b.t.Helper()
	b.ready(selector)
	asks := eval[bool](b, "window.left = true, Boolean("+element(selector)+`.closest("[data-confirm]"))`)
	b.click(selector)
	if asks {
		b.click("#confirm [value=yes]")
	}
	b.until("!window.left && " + idle)
}

func field(name string) string { return fmt.Sprintf(`[name=%q]:not([type=hidden])`, name) }

// fill sets form fields, given as name, value, name, value and so on. It waits for any redraw that a change triggers.
func (b *browser) fill(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.ready(field(pairs[i]))
		taken := eval[string](b, fmt.Sprintf(`(e => {
			e.value = %s;
			for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
			return e.value;
		})(%s)`, quoted(pairs[i+1]), element(field(pairs[i]))))
		require.Equal(b.t, pairs[i+1], taken, "the field %s does not take this value", pairs[i])
	}
}

// keys types on the keyboard, into whatever has the focus.
func (b *browser) keys(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b *browser) value(name string) string {
	b.t.Helper()
	b.ready(field(name))
	return eval[string](b, element(field(name))+".value")
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	return eval[string](b, element(selector)+`?.innerText ?? ""`)
}

// sees waits until the page shows each text.
func (b *browser) sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until("document.body.innerText.includes(" + quoted(text) + ")")
	}
}

func (b *browser) path() string { return eval[string](b, "location.pathname + location.search") }

// shot saves a picture of the whole page in $MAXSYNC_TEST_SHOTS, if that is set.
func (b *browser) shot(name string) {
	b.t.Helper()
	dir := os.Getenv("MAXSYNC_TEST_SHOTS")
	if dir == "" {
		return
	}
	// Resize the window to the whole page, so that sticky headers and footers appear in their normal places in the screenshot.
	size := eval[[3]int64](b, "[innerWidth, innerHeight, document.documentElement.scrollHeight]")
	b.do(chromedp.EmulateViewport(size[0], size[2]))
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	require.NoError(b.t, err)
	b.do(chromedp.EmulateViewport(size[0], size[1]))
	require.NoError(b.t, os.MkdirAll(dir, 0o750))
	require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
}

// part runs a subtest in the same browser window, which is much faster than starting a new site and window for each.
func (b *browser) part(name string, test func(*testing.T, *browser)) {
	b.t.Run(name, func(t *testing.T) { test(t, &browser{t: t, ctx: b.ctx, site: b.site}) })
}

// size returns an element's width and height.
func (b *browser) size(selector string) (width, height float64) {
	b.t.Helper()
	b.ready(selector)
	box := eval[[2]float64](b, "(box => [box.width, box.height])("+element(selector)+".getBoundingClientRect())")
	return box[0], box[1]
}
