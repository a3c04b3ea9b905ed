package web

import (
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/handlers/session"
)

func init() { gin.SetMode(gin.ReleaseMode) }

func (s *Server) routes(config Config) (http.Handler, error) {
	router := gin.New()
	// gin would send this redirect before the middleware has authenticated the request.
	router.RedirectTrailingSlash = false
	router.UseRawPath = true
	if err := router.SetTrustedProxies(config.TrustedProxies); err != nil {
		return nil, fault.New(fault.Invalid, "Give --trusted-proxies addresses or networks, such as 10.0.0.0/8.").WithCause(err)
	}
	router.RemoteIPHeaders = []string{"X-Forwarded-For"}
	origins := http.NewCrossOriginProtection()
	if err := origins.AddTrustedOrigin(s.URL); err != nil {
		return nil, err
	}
	secure := config.TLSCert != "" || strings.HasPrefix(s.URL, "https:")
	sessions := session.New(s.App, s.db.Sessions(), secure)
	router.Use(logAccess(s.log), describeCaller(s.log), recoverPanics, setHeaders(secure),
		identify(s.App, sessions), refuseUnknownAPI, refuseCrossOrigin(origins), limitBody)

	router.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", s.health)
	router.GET(metricsPath, s.metrics)
	api.Mount(router, s.App)
	handlers.Mount(router, s.App, sessions)
	return router, nil
}

func (s *Server) health(c *gin.Context) {
	if _, err := s.App.People().Exist(c.Request.Context()); err != nil {
		_ = c.AbortWithError(http.StatusServiceUnavailable, err)
		return
	}
	c.String(http.StatusOK, "ok\n")
}
