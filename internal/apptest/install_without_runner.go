package apptest

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

const Password = "correct horse"

// Idle is an install whose runner is never started. It has one admin, who joined by the setup link, and a Clock that the test
// sets.
type Idle struct {
	*app.App
	*services.Set
	Admin context.Context
	Clock time.Time
}

func IdleOnEachDatabase(t *testing.T, test func(*testing.T, *Idle)) {
	pgtest.Each(t, func(t *testing.T, url string) {
		db, err := models.Open(t.Context(), models.Options{Dir: t.TempDir(), URL: url})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		runs, err := runner.New(t.Context(), db)
		require.NoError(t, err)
		i := &Idle{App: app.New(db, runs), Clock: time.Date(2024, 3, 11, 2, 0, 0, 0, time.UTC)}
		i.Set = services.New(i.App)
		runs.Now = func() time.Time { return i.Clock }
		link, err := i.Links().Setup(app.AsOperator(t.Context()))
		require.NoError(t, err)
		admin, err := i.UseLink(t, link, access.Account{Login: " Root ", Password: Password})
		require.NoError(t, err)
		i.Admin = app.WithPerson(t.Context(), admin)
		test(t, i)
	})
}

func (i *Idle) UseLink(t *testing.T, link access.NewLink, account access.Account) (models.Person, error) {
	return i.Links().Use(t.Context(), strings.TrimPrefix(link.Path, access.LinkPath), account)
}

func (i *Idle) Invite(t *testing.T, role models.Role) access.NewLink {
	link, err := i.Links().Invite(i.Admin, role, "")
	require.NoError(t, err)
	return link
}
