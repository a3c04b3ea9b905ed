package web

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/handlers/session"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/intake"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Limits on a request's body.
const (
	anonymousReadTime = time.Minute
	maxAnonymousBody  = 64 << 10
	maxBody           = spec.MaxFileBytes
	// maxUploadBody leaves room for the form around a file.
	maxUploadBody = uploads.MaxUploadBytes + maxAnonymousBody
)

// logAccess logs each request. It logs the route's pattern and never the URL, because a URL may hold a one-time link or a search
// text.
func logAccess(log *slog.Logger) gin.HandlerFunc {
	return func(c *gin.Context) {
		began := time.Now()
		c.Next()
		level := slog.LevelInfo
		isRoutine := c.Request.Method == http.MethodGet || c.FullPath() == api.Prefix+api.IntakePath
		if isRoutine && c.Writer.Status() < http.StatusBadRequest {
			level = slog.LevelDebug
		}
		person, _ := app.PersonOf(c.Request.Context())
		attributes := []any{
			"method", c.Request.Method, "route", c.FullPath(), "item", c.Param("name") + c.Param("id"),
			"status", c.Writer.Status(), "took", time.Since(began).Round(time.Microsecond), "from", c.ClientIP(), "person", person.Login,
		}
		// A request that the browser has cancelled fails too, but that is not a server error.
		if err := c.Errors.Last(); err != nil && c.Request.Context().Err() == nil {
			level, attributes = slog.LevelError, append(attributes, "error", err.Err)
		}
		log.Log(c.Request.Context(), level, "request", attributes...)
	}
}

// recoverPanics replaces gin's own recovery middleware, which would log the request's URL and cookies.
func recoverPanics(c *gin.Context) {
	defer func() {
		cause := recover()
		if err, ok := cause.(error); ok && errors.Is(err, http.ErrAbortHandler) {
			panic(cause)
		} else if cause != nil {
			refuse(c, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	c.Next()
}

func setHeaders(secure bool) gin.HandlerFunc {
	return func(c *gin.Context) {
		c.Header("Content-Security-Policy", contentSecurityPolicy)
		c.Header("X-Content-Type-Options", "nosniff")
		c.Header("X-Frame-Options", "DENY")
		c.Header("Referrer-Policy", "same-origin")
		c.Header("Cross-Origin-Opener-Policy", "same-origin")
		c.Header("Cross-Origin-Resource-Policy", "same-origin")
		c.Header("Cache-Control", "no-store")
		if secure {
			c.Header("Strict-Transport-Security", "max-age=31536000")
		}
	}
}

func describeCaller(log *slog.Logger) gin.HandlerFunc {
	return func(c *gin.Context) {
		chosen, _ := c.Cookie(session.LangCookie)
		ctx := i18n.WithLang(c.Request.Context(), i18n.Match(chosen, c.GetHeader("Accept-Language")))
		c.Request = c.Request.WithContext(app.WithLogger(app.WithAddress(ctx, c.ClientIP()), log))
	}
}

// identify authenticates each request: an API request only by its token, and a page request only by its session cookie.
func identify(a *services.Set, sessions *session.Manager) gin.HandlerFunc {
	return func(c *gin.Context) {
		if c.FullPath() == api.Prefix+api.IntakePath {
			api.AuthenticateSender(c, a)
		} else if isAPI(c) {
			api.Authenticate(c, a)
		} else {
			sessions.Load(c)
		}
	}
}

func isAPI(c *gin.Context) bool {
	return strings.HasPrefix(c.Request.URL.Path+"/", "/api/") || c.Request.URL.Path == metricsPath
}

func refuseUnknownAPI(c *gin.Context) {
	if isAPI(c) && c.FullPath() == "" {
		refuse(c, fault.New(fault.NotFound, "The API has no such route.").WithFix("%s describes them all.", api.Prefix+"/openapi.json"))
	}
}

func refuseCrossOrigin(protection *http.CrossOriginProtection) gin.HandlerFunc {
	return func(c *gin.Context) {
		if protection.Check(c.Request) != nil {
			refuse(c, fault.New(fault.Forbidden, "This request came from another site, so it was refused.").
				WithFix("If MaxSync is behind a proxy, start it with --public-url."))
		}
	}
}

func limitBody(c *gin.Context) {
	// The intake enforces its own size limit, with an answer that log shippers understand.
	if c.FullPath() == api.Prefix+api.IntakePath {
		_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(intake.ReadTimeout))
		return
	}
	limit := int64(maxAnonymousBody)
	_, signedIn := app.PersonOf(c.Request.Context())
	if signedIn && strings.TrimPrefix(c.FullPath(), api.Prefix) == api.UploadsPath {
		limit = maxUploadBody
	} else if signedIn {
		limit = maxBody
	} else {
		// A client that is not signed in must not be able to hold a connection open by sending slowly.
		_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(anonymousReadTime))
	}
	// A large form whose session has expired is not refused here. Its route redirects to the sign-in page without reading the
	// body.
	bodyIsRead := signedIn || !handlers.NeedsSignIn(c.Request.Method, c.FullPath())
	if c.Request.ContentLength > limit && bodyIsRead {
		refuse(c, fault.New(fault.TooMany, "This can be at most %d bytes long.", limit).WithCause(&http.MaxBytesError{Limit: limit}))
		return
	}
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, limit)
}

func refuse(c *gin.Context, err error) {
	if isAPI(c) {
		api.Fail(c, err)
		return
	}
	problem := app.Shown(c.Request.Context(), err)
	c.String(api.Status(problem), "%s\n", problem.In(i18n.LangOf(c.Request.Context())))
	c.Abort()
}
