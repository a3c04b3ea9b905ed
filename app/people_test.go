package app

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

func TestMain(m *testing.M) {
	defer mysqltest.Stop()
	pgtest.Main(m)
}

const password = "correct horse"

// install has one admin, who joined by the setup link, and a clock that the test moves.
type install struct {
	*App
	admin context.Context
	time  time.Time
}

func eachInstall(t *testing.T, test func(*testing.T, *install)) {
	pgtest.Each(t, func(t *testing.T, url string) {
		db, err := models.Open(t.Context(), models.Options{Dir: t.TempDir(), URL: url})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		runs, err := runner.New(t.Context(), db)
		require.NoError(t, err)
		i := &install{App: New(db, runs), time: time.Date(2024, 3, 11, 2, 0, 0, 0, time.UTC)}
		runs.Now = func() time.Time { return i.time }
		link, err := i.Links().Setup(AsOperator(t.Context()))
		require.NoError(t, err)
		admin, err := i.use(t, link, Account{Login: " Root ", Password: password})
		require.NoError(t, err)
		i.admin = WithPerson(t.Context(), admin)
		test(t, i)
	})
}

func (i *install) use(t *testing.T, link NewLink, account Account) (models.Person, error) {
	return i.Links().Use(t.Context(), strings.TrimPrefix(link.Path, LinkPath), account)
}

func (i *install) invite(t *testing.T, role models.Role) NewLink {
	link, err := i.Links().Invite(i.admin, role, "")
	require.NoError(t, err)
	return link
}

func requireKind(t *testing.T, kind fault.Kind, err error) {
	t.Helper()
	require.True(t, fault.Is(err, kind), "want %s, got %v", kind, err)
}

func TestALinkWorksOnceAndNotForLong(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		second, err := i.Links().Setup(AsOperator(t.Context()))
		require.NoError(t, err)
		_, err = i.use(t, second, Account{Login: "late", Password: password})
		requireKind(t, fault.NotFound, err)

		link := i.invite(t, models.Editor)
		for _, refused := range []Account{{Login: "ROOT", Password: password}, {Login: "a b", Password: password}, {Login: "a", Password: "short"}} {
			_, err = i.use(t, link, refused)
			requireKind(t, fault.Invalid, err)
		}
		person, err := i.use(t, link, Account{Login: "editor", Name: "<b>hi</b>", Password: password})
		require.NoError(t, err)
		require.Equal(t, models.Editor, person.Role)
		_, err = i.use(t, link, Account{Login: "another", Password: password})
		requireKind(t, fault.NotFound, err)

		link = i.invite(t, models.Editor)
		i.time = i.time.Add(invitationLifetime)
		_, err = i.use(t, link, Account{Login: "another", Password: password})
		requireKind(t, fault.NotFound, err)
	})
}

func TestAnAdminsLinksEndWithTheirRole(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		backDoor := i.invite(t, models.Admin)
		_, err := i.People().Ensure(i.admin, "successor", "", models.Admin)
		require.NoError(t, err)
		require.NoError(t, i.People().SetRole(i.admin, "root", models.Viewer))
		_, err = i.use(t, backDoor, Account{Login: "again", Password: password})
		requireKind(t, fault.NotFound, err)
	})
}

func TestWrongPasswordsAreLimited(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		var compared atomic.Int32
		var guesses sync.WaitGroup
		for n := range 20 {
			guesses.Go(func() {
				_, err := i.People().SignIn(WithAddress(t.Context(), fmt.Sprint("2001:db8::", n)), "root", "a guess")
				if fault.Is(err, fault.Unauthorized) {
					compared.Add(1)
				}
			})
		}
		guesses.Wait()
		require.EqualValues(t, attemptsPerPair, compared.Load())
		refusals, err := i.Audit().List(i.admin, AuditQuery{Subject: "root", Query: Query{Search: "refused"}})
		require.NoError(t, err)
		require.Len(t, refusals.Items, attemptsPerPair)

		guesser := WithAddress(t.Context(), "2001:db8::ffff")
		_, err = i.People().SignIn(guesser, "root", password)
		requireKind(t, fault.TooMany, err)
		_, err = i.People().SignIn(WithAddress(t.Context(), "192.0.2.1"), "Root", password)
		require.NoError(t, err, "a stranger must not lock someone out")
		i.time = i.time.Add(attemptWindow + time.Second)
		_, err = i.People().SignIn(guesser, "root", password)
		require.NoError(t, err)
	})
}

func TestANewPasswordEndsSessions(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		resume := func(person models.Person) error {
			_, err := i.People().Resume(t.Context(), person.ID, person.SessionEpoch)
			return err
		}
		_, err := i.People().ChangePassword(i.admin, "a guess", "second password")
		requireKind(t, fault.Invalid, err)
		changed, err := i.People().ChangePassword(i.admin, password, "second password")
		require.NoError(t, err)
		requireKind(t, fault.Unauthorized, resume(actor(i.admin)))
		require.NoError(t, resume(changed))

		link, err := i.Links().Reset(i.admin, "root")
		require.NoError(t, err)
		reset, err := i.use(t, link, Account{Password: "third password"})
		require.NoError(t, err)
		requireKind(t, fault.Unauthorized, resume(changed))
		require.NoError(t, resume(reset))
		_, err = i.People().SignIn(t.Context(), "root", "third password")
		require.NoError(t, err)

		require.NoError(t, i.People().SignOutEverywhere(i.admin, "root"))
		requireKind(t, fault.Unauthorized, resume(reset))
	})
}

func TestATokenExpiresAndGainsNothing(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		passwordless, err := i.People().Ensure(i.admin, "demo", "", models.Admin)
		require.NoError(t, err)
		token, err := i.Tokens().Create(WithPerson(t.Context(), passwordless), TokenRequest{Name: "reports", Role: models.Viewer, Days: new(1)})
		require.NoError(t, err)
		bearer, err := i.Tokens().Authenticate(t.Context(), token.Secret)
		require.NoError(t, err)
		_, err = i.People().ChangePassword(WithPerson(t.Context(), bearer), "", password)
		requireKind(t, fault.Invalid, err)
		_, err = i.Tokens().Create(WithPerson(t.Context(), bearer), TokenRequest{Name: "more", Role: models.Admin})
		requireKind(t, fault.Forbidden, err)

		i.time = i.time.AddDate(0, 0, 1)
		_, err = i.Tokens().Authenticate(t.Context(), token.Secret)
		requireKind(t, fault.Unauthorized, err)
	})
}

func TestAnAdminsOwnTokensLeaveOutThoseOfOthers(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		for _, login := range []string{"ann", "bo"} {
			person, err := i.People().Ensure(i.admin, login, "", models.Admin)
			require.NoError(t, err)
			ctx := WithPerson(t.Context(), person)
			_, err = i.Tokens().Create(ctx, TokenRequest{Name: login})
			require.NoError(t, err)
			own, err := i.Tokens().Own(ctx)
			require.NoError(t, err)
			require.Len(t, own, 1)
			require.Equal(t, login, own[0].Name)
		}
	})
}

func TestWrongPasswordsAreLimitedByAddressAndByAccountToo(t *testing.T) {
	eachTeam(t, func(t *testing.T, w *team) {
		for limit, nth := range map[int]func(int) models.PasswordAttempt{
			attemptsPerAddress: func(n int) models.PasswordAttempt {
				return models.PasswordAttempt{Login: fmt.Sprint(n), Address: "192.0.2.1"}
			},
			attemptsPerLogin: func(n int) models.PasswordAttempt {
				return models.PasswordAttempt{Login: "root", Address: fmt.Sprint("198.51.100.", n)}
			},
		} {
			try := func(n int) error {
				attempt := nth(n)
				attempt.At = time.Now()
				return w.db.Write(w.ctx).Transaction(func(tx *gorm.DB) error { return countAttempt(tx, attempt) })
			}
			for n := range limit {
				require.NoError(t, try(n))
			}
			requireKind(t, fault.TooMany, try(limit))
		}
	})
}

func TestANameIsFoundAsItIsWritten(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		require.NoError(t, i.People().Rename(i.admin, "Élan Ω"))
		for _, search := range []string{"Élan Ω", "ÉLAN"} {
			page, err := i.People().List(i.admin, Query{Search: search})
			require.NoError(t, err)
			require.Len(t, page.Items, 1, search)
		}
	})
}

func TestATokenCannotOutliveOrRevokeMoreThanItself(t *testing.T) {
	eachInstall(t, func(t *testing.T, i *install) {
		person, err := i.People().Ensure(i.admin, "li", "", models.Admin)
		require.NoError(t, err)
		create := func(as models.Person, role models.Role, days int) (NewToken, error) {
			return i.Tokens().Create(WithPerson(t.Context(), as), TokenRequest{Name: "token", Role: role, Days: &days})
		}
		stronger, _ := create(person, models.Admin, 1)
		longer, _ := create(person, models.Viewer, 2)
		weak, _ := create(person, models.Viewer, 1)
		bearer, err := i.Tokens().Authenticate(t.Context(), weak.Secret)
		require.NoError(t, err)

		_, err = create(bearer, "", MaxTokenDays)
		require.ErrorContains(t, err, "cannot make one that outlasts it")
		child, err := i.Tokens().Create(WithPerson(t.Context(), bearer), TokenRequest{Name: "child"})
		require.NoError(t, err)
		require.WithinDuration(t, weak.ExpiresAt, child.ExpiresAt, time.Millisecond)

		ctx := WithPerson(t.Context(), bearer)
		requireKind(t, fault.Forbidden, i.Tokens().Revoke(ctx, stronger.ID))
		requireKind(t, fault.Forbidden, i.Tokens().Revoke(ctx, longer.ID))
		require.NoError(t, i.Tokens().Revoke(ctx, child.ID))
		require.NoError(t, i.Tokens().Revoke(ctx, weak.ID))
	})
}
