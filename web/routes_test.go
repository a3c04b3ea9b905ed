package web

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/handlers/session"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/models"
)

const anyone = "anyone"

// knownRoutes reads the weakest role that may use each route.
func knownRoutes(t *testing.T) map[string]string {
	table, err := os.ReadFile("testdata/routes.txt")
	require.NoError(t, err)
	known := map[string]string{}
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" {
			require.Contains(t, []string{anyone, "viewer", "editor", "admin"}, fields[0], line)
			known[strings.Join(fields[1:], " ")] = fields[0]
		}
	}
	return known
}

// walker has a connection and a job named shop, with one good run and one that failed.
type walker struct{ *scenario }

func newWalker(t *testing.T) walker {
	w := walker{newScenario(t, "")}
	w.source.Exec(t, "CREATE TABLE orders (id INT PRIMARY KEY); INSERT INTO orders VALUES (1)")
	status, answer := w.ask("admin", "POST /api/v1/apply", "jobs: [{name: shop, mode: replace, source: {connection: shop, table: orders}, target: {connection: warehouse, table: orders}}]")
	require.Equal(t, http.StatusOK, status, answer)
	w.play("a good run", step{Call: "POST /jobs/shop/runs", Ends: models.Succeeded})
	w.source.Exec(t, "DROP TABLE orders")
	w.play("a failed run", step{As: "editor", Call: "POST /jobs/shop/runs", Ends: models.Failed})
	return w
}

// ask sends a request with a token, or to a page with a new session. Being sent to sign in counts as 401.
func (w walker) ask(as, request, body string) (int, string) {
	headers := []string{"Content-Type", "application/x-www-form-urlencoded"}
	if as != "nobody" && !strings.Contains(request, " /api/") {
		person, err := w.App.People().Get(app.AsOperator(w.t.Context()), as)
		require.NoError(w.t, err)
		signedIn := w.browse("", func(c *gin.Context, sessions *session.Manager) { require.NoError(w.t, sessions.SignIn(c, person)) })
		cookie, _, _ := strings.Cut(signedIn.Header().Get("Set-Cookie"), ";")
		headers = append(headers, "Cookie", cookie)
	}
	response, answer := w.call(as, request, body, headers...)
	for _, secret := range w.secrets {
		assert.NotContains(w.t, answer, secret, request)
	}
	if strings.HasPrefix(response.Header.Get("Location"), "/sign-in?next=") {
		return http.StatusUnauthorized, answer
	}
	return response.StatusCode, answer
}

func (w walker) changes() (count int64) {
	require.NoError(w.t, w.db.Read(w.t.Context()).Model(&models.AuditEntry{}).Count(&count).Error)
	return count
}

var (
	idParameter  = regexp.MustCompile(`:id\b`)
	anyParameter = regexp.MustCompile(`[:*]\w+`)
)

// walk tests one route with each role. A request that must be refused, or that only reads, names an existing item. A request that
// may change something names an item that does not exist.
func (w walker) walk(route, least string) {
	real := anyParameter.ReplaceAllString(idParameter.ReplaceAllString(route, "2"), "shop")
	body := ""
	if strings.Contains(route, "/apply") {
		body = "jobs: [{name: a}]"
	}
	for _, as := range []string{"nobody", "viewer", "editor", "admin"} {
		allowed := least == anyone || as != "nobody" && models.Role(as).Allows(models.Role(least))
		request, before := real, w.changes()
		if allowed && !strings.HasPrefix(route, "GET ") {
			request = anyParameter.ReplaceAllString(route, "999")
		}
		sent := body
		if !allowed {
			sent = "[not read" // the role comes first, so nobody may make the server parse what they cannot use
		}
		status, answer := w.ask(as, request, sent)
		place := fmt.Sprintf("%s as %s: %d %.300s", request, as, status, answer)
		switch {
		case allowed:
			// The sign-in form answers 401 to a wrong password.
			signedOut := status == http.StatusUnauthorized && route != "POST /sign-in"
			assert.False(w.t, status == http.StatusForbidden || signedOut || status == http.StatusInternalServerError, place)
		case as == "nobody":
			assert.Equal(w.t, http.StatusUnauthorized, status, place)
		default:
			assert.Equal(w.t, http.StatusForbidden, status, place)
		}
		assert.True(w.t, allowed || before == w.changes(), "this changed something: %s", place)
	}
}

// Auto-refreshing page sections and followed logs call these same routes, so this test covers them too.
func TestEveryRouteNeedsItsRole(t *testing.T) {
	w, known := newWalker(t), knownRoutes(t)
	router, err := w.routes(Config{})
	require.NoError(t, err)
	for _, route := range router.(*gin.Engine).Routes() {
		name := route.Method + " " + route.Path
		if least, ok := known[name]; ok {
			w.walk(name, least)
		} else {
			t.Errorf("testdata/routes.txt lacks: ROLE %s", name)
		}
		delete(known, name)
	}
	require.Empty(t, known, "testdata/routes.txt has routes that do not exist")
	_, err = w.App.Jobs().Get(app.AsOperator(t.Context()), "shop")
	require.NoError(t, err)

	form := url.Values{
		"type": {"mysql"}, "name": {"other"}, "host": {"127.0.0.1"}, "port": {w.values["port"]},
		"user": {w.source.Name}, "database": {w.source.Name}, "timezone": {"UTC"}, "password": {mysqltest.Password},
	}
	_, answer := w.ask("admin", "POST /new/connection?do=test", form.Encode())
	require.Contains(t, answer, "Signed in as")
	w.requireNotStored(w.secrets...)
}

func TestMetricsTellHowYesterdayStands(t *testing.T) {
	_, metrics := newWalker(t).call("viewer", "GET /metrics", "")
	for _, line := range []string{
		`maxsync_jobs{standing="failed"} 1`, `maxsync_runs{status="running"} 0`,
		"maxsync_yesterday_rows 1", "maxsync_workers 1", `maxsync_streams{state="behind"} 0`,
	} {
		require.Contains(t, metrics, "\n"+line+"\n")
	}
}

func TestOnlyATrustedProxyNamesTheCaller(t *testing.T) {
	for want, proxies := range map[string][]string{"192.0.2.7": {"127.0.0.0/8"}, "127.0.0.1": nil} {
		s := startServer(t, Config{TrustedProxies: proxies})
		s.call("admin", "PUT /api/v1/me/name", `{"name": "x"}`, "X-Forwarded-For", "198.51.100.1, 192.0.2.7")
		_, audit := s.call("admin", "GET /api/v1/audit?size=1", "")
		require.Contains(t, audit, `"address":"`+want+`"`)
	}
}
