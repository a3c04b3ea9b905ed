// Package session keeps a browser signed in. The cookie holds only a random key, whose hash is in this install's database.
package session

import (
	"errors"
	"net/http"
	"time"

	"github.com/alexedwards/scs/v2"
	"github.com/gin-gonic/gin"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// LangCookie holds the language that a reader chose, as an i18n.Lang. It wins over Accept-Language.
const LangCookie = "maxsync_lang"

const (
	lifetime  = 14 * 24 * time.Hour
	personKey = "person"
	epochKey  = "epoch"
)

// Manager reads and writes sessions. Each change is saved immediately, so call its methods before writing the response.
type Manager struct {
	people   access.People
	store    models.Sessions
	sessions *scs.SessionManager
}

// New makes a Manager. With secure set, browsers send the cookie over HTTPS only.
func New(a *services.Set, store models.Sessions, secure bool) *Manager {
	sessions := scs.New()
	sessions.Store = store
	sessions.HashTokenInStore = true
	sessions.Lifetime = lifetime
	sessions.Cookie.Name = "maxsync_session"
	sessions.Cookie.Secure = secure
	return &Manager{people: a.People(), store: store, sessions: sessions}
}

// Load is middleware that puts the signed-in person, if there is one, into the request's context: see app.PersonOf.
func (m *Manager) Load(c *gin.Context) {
	key, _ := c.Cookie(m.sessions.Cookie.Name)
	ctx, err := m.sessions.Load(c.Request.Context(), key)
	if err != nil {
		_ = c.AbortWithError(http.StatusInternalServerError, err)
		return
	}
	if id := m.sessions.GetInt64(ctx, personKey); id != 0 {
		person, err := m.people.Resume(ctx, id, m.sessions.GetInt64(ctx, epochKey))
		if err == nil {
			ctx = app.WithPerson(ctx, person)
		} else if !fault.Is(err, fault.Unauthorized) {
			_ = c.AbortWithError(http.StatusInternalServerError, err)
			return
		}
	}
	c.Request = c.Request.WithContext(ctx)
}

// SignIn starts a session for a person whom access.People has just returned, under a new key.
func (m *Manager) SignIn(c *gin.Context, person models.Person) error {
	ctx := c.Request.Context()
	if err := m.sessions.RenewToken(ctx); err != nil {
		return err
	}
	m.sessions.Put(ctx, personKey, person.ID)
	m.sessions.Put(ctx, epochKey, person.SessionEpoch)
	return m.save(c)
}

// SignOut ends this browser's session.
func (m *Manager) SignOut(c *gin.Context) error {
	m.sessions.WriteSessionCookie(c.Request.Context(), c.Writer, "", time.Time{})
	return m.sessions.Destroy(c.Request.Context())
}

// Put stores an encrypted value in the session for the next page, such as a message to show after a redirect.
func (m *Manager) Put(c *gin.Context, key, value string) error {
	m.sessions.Put(c.Request.Context(), key, m.store.Seal(value))
	return m.save(c)
}

// Pop returns and deletes the value that Put stored, or returns "" if there is none.
func (m *Manager) Pop(c *gin.Context, key string) (string, error) {
	sealed := m.sessions.PopBytes(c.Request.Context(), key)
	if sealed == nil {
		return "", nil
	}
	value, err := m.store.Unseal(sealed)
	return value, errors.Join(err, m.save(c))
}

func (m *Manager) save(c *gin.Context) error {
	key, expiry, err := m.sessions.Commit(c.Request.Context())
	if err == nil {
		m.sessions.WriteSessionCookie(c.Request.Context(), c.Writer, key, expiry)
	}
	return err
}
