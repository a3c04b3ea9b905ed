package web

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/handlers/session"
)

func TestTheAPIDescribesEverySchemaThatItNames(t *testing.T) {
	_, document := startServer(t, Config{}).call("viewer", "GET /api/v1/openapi.json", "")
	require.True(t, json.Valid([]byte(document)))
	references := regexp.MustCompile(`#/components/schemas/([^"]*)`).FindAllStringSubmatch(document, -1)
	require.NotEmpty(t, references)
	for _, reference := range references {
		require.Regexp(t, `^[\w.-]+$`, reference[1])
		require.Contains(t, document, `"`+reference[1]+`":{`)
	}
}

func TestAStrangerLearnsNothingOfTheAPI(t *testing.T) {
	s, other := startServer(t, Config{}), startServer(t, Config{})
	s.tokens["foreign"] = other.tokens["admin"]
	for _, request := range []string{
		"GET /api", "GET /api/v1", "GET /api/v1/nothing", "GET /api/v1/jobs/",
		"PATCH /api/v1/jobs", "OPTIONS /api/v1/jobs", "GET /api/v2/jobs",
	} {
		for as, want := range map[string]int{
			"nobody": http.StatusUnauthorized, "foreign": http.StatusUnauthorized, "viewer": http.StatusNotFound,
		} {
			response, answer := s.call(as, request, "")
			require.Equal(t, want, response.StatusCode, request)
			require.Contains(t, answer, `{"error":{"kind":`)
		}
	}
}

// browse passes one request through a server's sessions.
func (s *testServer) browse(cookie string, handle func(*gin.Context, *session.Manager)) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	c, _ := gin.CreateTestContext(recorder)
	c.Request = httptest.NewRequest(http.MethodGet, "/", nil)
	c.Request.Header.Set("Cookie", cookie)
	sessions := session.New(s.App, s.db.Sessions(), false)
	sessions.Load(c)
	handle(c, sessions)
	return recorder
}

func (s *testServer) loginOf(cookie string) (login string) {
	s.browse(cookie, func(c *gin.Context, _ *session.Manager) {
		person, _ := app.PersonOf(c.Request.Context())
		login = person.Login
	})
	return login
}

func TestASessionBelongsToOneInstall(t *testing.T) {
	s, other := startServer(t, Config{}), startServer(t, Config{})
	header := s.browse("", func(c *gin.Context, sessions *session.Manager) {
		require.NoError(t, sessions.SignIn(c, s.people["editor"]))
	}).Header().Get("Set-Cookie")
	require.Contains(t, header, "HttpOnly; SameSite=Lax")
	cookie, _, _ := strings.Cut(header, ";")
	require.Equal(t, "editor", s.loginOf(cookie))
	require.Empty(t, other.loginOf(cookie))
	s.requireNotStored(strings.SplitN(cookie, "=", 2)[1])

	response, _ := s.call("nobody", "GET /api/v1/me", "", "Cookie", cookie)
	require.Equal(t, http.StatusUnauthorized, response.StatusCode)
	s.browse(cookie, func(c *gin.Context, sessions *session.Manager) { require.NoError(t, sessions.SignOut(c)) })
	require.Empty(t, s.loginOf(cookie))
}

func TestRequestsAreGuarded(t *testing.T) {
	s := startServer(t, Config{PublicURL: "https://maxsync.example.com/"})
	response, answer := s.call("nobody", "GET /healthz", "")
	require.Equal(t, "ok\n", answer)
	require.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'")
	require.NotContains(t, response.Header.Get("Content-Security-Policy"), "unsafe")
	require.NotEmpty(t, response.Header.Get("Strict-Transport-Security"))

	for origin, want := range map[string]int{
		"https://elsewhere.example.com": http.StatusForbidden, "https://maxsync.example.com": http.StatusOK,
	} {
		response, _ = s.call("admin", "PUT "+api.Prefix+"/me/name", `{"name": "x"}`, "Origin", origin)
		require.Equal(t, want, response.StatusCode)
	}
	_, answer = s.call("nobody", "POST /sign-in", strings.Repeat("x", maxAnonymousBody+1),
		"Cookie", session.LangCookie+"=zh-CN", "Accept-Language", "en")
	require.Contains(t, answer, "长度不能超过")

	link, err := s.SignInLink(t.Context(), s.people["admin"])
	require.NoError(t, err)
	path := strings.TrimPrefix(link, "https://maxsync.example.com")
	s.call("nobody", "GET "+path, "")
	s.call("nobody", "GET "+path+"/mistyped?token=marker-query", "", "X-Forwarded-For", "192.0.2.77")
	s.requireNotStored(strings.TrimPrefix(path, access.LinkPath), "marker-query", "192.0.2.77")
}

func TestServingTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	require.NoError(t, os.WriteFile(file, both, 0o600))

	response, err := donor.Client().Get(startServer(t, Config{TLSCert: file, TLSKey: file}).URL + "/healthz")
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.EqualValues(t, tls.VersionTLS13, response.TLS.Version)
}
