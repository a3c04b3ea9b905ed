package access_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/apptest"
	"github.com/maxsync/maxsync/models"
)

func TestALinkWorksOnceAndNotForLong(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		second, err := i.Links().Setup(app.AsOperator(t.Context()))
		require.NoError(t, err)
		_, err = i.UseLink(t, second, access.Account{Login: "late", Password: apptest.Password})
		apptest.RequireKind(t, fault.NotFound, err)

		link := i.Invite(t, models.Editor)
		for _, refused := range []access.Account{
			{Login: "ROOT", Password: apptest.Password},
			{Login: "a b", Password: apptest.Password},
			{Login: "a", Password: "short"},
		} {
			_, err = i.UseLink(t, link, refused)
			apptest.RequireKind(t, fault.Invalid, err)
		}
		person, err := i.UseLink(t, link, access.Account{Login: "editor", Name: "<b>hi</b>", Password: apptest.Password})
		require.NoError(t, err)
		require.Equal(t, models.Editor, person.Role)
		_, err = i.UseLink(t, link, access.Account{Login: "another", Password: apptest.Password})
		apptest.RequireKind(t, fault.NotFound, err)

		link = i.Invite(t, models.Editor)
		i.Clock = i.Clock.Add(access.InvitationLifetime)
		_, err = i.UseLink(t, link, access.Account{Login: "another", Password: apptest.Password})
		apptest.RequireKind(t, fault.NotFound, err)
	})
}

func TestAnAdminsLinksEndWithTheirRole(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		backDoor := i.Invite(t, models.Admin)
		_, err := i.People().Ensure(i.Admin, "successor", "", models.Admin)
		require.NoError(t, err)
		require.NoError(t, i.People().SetRole(i.Admin, "root", models.Viewer))
		_, err = i.UseLink(t, backDoor, access.Account{Login: "again", Password: apptest.Password})
		apptest.RequireKind(t, fault.NotFound, err)
	})
}

func TestWrongPasswordsAreLimited(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		var compared atomic.Int32
		var guesses sync.WaitGroup
		for n := range 20 {
			guesses.Go(func() {
				_, err := i.People().SignIn(app.WithAddress(t.Context(), fmt.Sprint("2001:db8::", n)), "root", "a guess")
				if fault.Is(err, fault.Unauthorized) {
					compared.Add(1)
				}
			})
		}
		guesses.Wait()
		require.EqualValues(t, access.AttemptsPerPair, compared.Load())
		refusals, err := i.Audit().List(i.Admin, app.AuditQuery{Subject: "root", Query: app.Query{Search: "refused"}})
		require.NoError(t, err)
		require.Len(t, refusals.Items, access.AttemptsPerPair)

		guesser := app.WithAddress(t.Context(), "2001:db8::ffff")
		_, err = i.People().SignIn(guesser, "root", apptest.Password)
		apptest.RequireKind(t, fault.TooMany, err)
		_, err = i.People().SignIn(app.WithAddress(t.Context(), "192.0.2.1"), "Root", apptest.Password)
		require.NoError(t, err, "a stranger must not lock someone out")
		i.Clock = i.Clock.Add(access.AttemptWindow + time.Second)
		_, err = i.People().SignIn(guesser, "root", apptest.Password)
		require.NoError(t, err)
	})
}

func TestANewPasswordEndsSessions(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		resume := func(person models.Person) error {
			_, err := i.People().Resume(t.Context(), person.ID, person.SessionEpoch)
			return err
		}
		_, err := i.People().ChangePassword(i.Admin, "a guess", "second password")
		apptest.RequireKind(t, fault.Invalid, err)
		changed, err := i.People().ChangePassword(i.Admin, apptest.Password, "second password")
		require.NoError(t, err)
		apptest.RequireKind(t, fault.Unauthorized, resume(app.Actor(i.Admin)))
		require.NoError(t, resume(changed))

		link, err := i.Links().Reset(i.Admin, "root")
		require.NoError(t, err)
		reset, err := i.UseLink(t, link, access.Account{Password: "third password"})
		require.NoError(t, err)
		apptest.RequireKind(t, fault.Unauthorized, resume(changed))
		require.NoError(t, resume(reset))
		_, err = i.People().SignIn(t.Context(), "root", "third password")
		require.NoError(t, err)

		require.NoError(t, i.People().SignOutEverywhere(i.Admin, "root"))
		apptest.RequireKind(t, fault.Unauthorized, resume(reset))
	})
}

func TestATokenExpiresAndGainsNothing(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		passwordless, err := i.People().Ensure(i.Admin, "demo", "", models.Admin)
		require.NoError(t, err)
		token, err := i.Tokens().Create(app.WithPerson(t.Context(), passwordless),
			access.TokenRequest{Name: "reports", Role: models.Viewer, Days: new(1)})
		require.NoError(t, err)
		bearer, err := i.Tokens().Authenticate(t.Context(), token.Secret)
		require.NoError(t, err)
		_, err = i.People().ChangePassword(app.WithPerson(t.Context(), bearer), "", apptest.Password)
		apptest.RequireKind(t, fault.Invalid, err)
		_, err = i.Tokens().Create(app.WithPerson(t.Context(), bearer), access.TokenRequest{Name: "more", Role: models.Admin})
		apptest.RequireKind(t, fault.Forbidden, err)

		i.Clock = i.Clock.AddDate(0, 0, 1)
		_, err = i.Tokens().Authenticate(t.Context(), token.Secret)
		apptest.RequireKind(t, fault.Unauthorized, err)
	})
}

func TestAnAdminsOwnTokensLeaveOutThoseOfOthers(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		for _, login := range []string{"ann", "bo"} {
			person, err := i.People().Ensure(i.Admin, login, "", models.Admin)
			require.NoError(t, err)
			ctx := app.WithPerson(t.Context(), person)
			_, err = i.Tokens().Create(ctx, access.TokenRequest{Name: login})
			require.NoError(t, err)
			own, err := i.Tokens().Own(ctx)
			require.NoError(t, err)
			require.Len(t, own, 1)
			require.Equal(t, login, own[0].Name)
		}
	})
}

func TestWrongPasswordsAreLimitedByAddressAndByAccountToo(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, w *apptest.Install) {
		for limit, nth := range map[int]func(int) models.PasswordAttempt{
			access.AttemptsPerAddress: func(n int) models.PasswordAttempt {
				return models.PasswordAttempt{Login: fmt.Sprint(n), Address: "192.0.2.1"}
			},
			access.AttemptsPerLogin: func(n int) models.PasswordAttempt {
				return models.PasswordAttempt{Login: "root", Address: fmt.Sprint("198.51.100.", n)}
			},
		} {
			try := func(n int) error {
				attempt := nth(n)
				attempt.At = time.Now()
				return w.DB.Write(w.Ctx).Transaction(func(tx *gorm.DB) error { return access.CountAttempt(tx, attempt) })
			}
			for n := range limit {
				require.NoError(t, try(n))
			}
			apptest.RequireKind(t, fault.TooMany, try(limit))
		}
	})
}

func TestANameIsFoundAsItIsWritten(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		require.NoError(t, i.People().Rename(i.Admin, "Élan Ω"))
		for _, search := range []string{"Élan Ω", "ÉLAN"} {
			page, err := i.People().List(i.Admin, app.Query{Search: search})
			require.NoError(t, err)
			require.Len(t, page.Items, 1, search)
		}
	})
}

func TestATokenCannotOutliveOrRevokeMoreThanItself(t *testing.T) {
	apptest.IdleOnEachDatabase(t, func(t *testing.T, i *apptest.Idle) {
		person, err := i.People().Ensure(i.Admin, "li", "", models.Admin)
		require.NoError(t, err)
		create := func(as models.Person, role models.Role, days int) (access.NewToken, error) {
			return i.Tokens().Create(app.WithPerson(t.Context(), as), access.TokenRequest{Name: "token", Role: role, Days: &days})
		}
		stronger, _ := create(person, models.Admin, 1)
		longer, _ := create(person, models.Viewer, 2)
		weak, _ := create(person, models.Viewer, 1)
		bearer, err := i.Tokens().Authenticate(t.Context(), weak.Secret)
		require.NoError(t, err)

		_, err = create(bearer, "", access.MaxTokenDays)
		require.ErrorContains(t, err, "cannot make one that outlasts it")
		child, err := i.Tokens().Create(app.WithPerson(t.Context(), bearer), access.TokenRequest{Name: "child"})
		require.NoError(t, err)
		require.WithinDuration(t, weak.ExpiresAt, child.ExpiresAt, time.Millisecond)

		ctx := app.WithPerson(t.Context(), bearer)
		apptest.RequireKind(t, fault.Forbidden, i.Tokens().Revoke(ctx, stronger.ID))
		apptest.RequireKind(t, fault.Forbidden, i.Tokens().Revoke(ctx, longer.ID))
		require.NoError(t, i.Tokens().Revoke(ctx, child.ID))
		require.NoError(t, i.Tokens().Revoke(ctx, weak.ID))
	})
}
