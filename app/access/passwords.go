package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/netip"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Limits of a password. bcrypt reads no more than 72 bytes.
const (
	MinPasswordLength = 8
	maxPasswordBytes  = 72
)

// Limits on wrong passwords within attemptWindow. The lowest limit is for one address and one account together, so that someone
// at another address cannot easily lock a person out.
const (
	attemptWindow      = 15 * time.Minute
	attemptsPerPair    = 5
	attemptsPerAddress = 50
	attemptsPerLogin   = 100
)

// decoyHash is checked when the login is unknown, so that refusing an unknown login takes as long as refusing a wrong password.
var decoyHash = sync.OnceValue(func() []byte {
	hash, _ := hashPassword(rand.Text())
	return hash
})

func hashPassword(password string) ([]byte, error) {
	if utf8.RuneCountInString(password) < MinPasswordLength {
		return nil, fault.At("password", "Use at least %d characters.", MinPasswordLength)
	}
	if len(password) > maxPasswordBytes {
		return nil, fault.At("password", "This can be at most %d bytes long.", maxPasswordBytes)
	}
	return bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
}

// SignIn checks a login and password, and returns the person. It needs no session.
func (s People) SignIn(ctx context.Context, login, password string) (models.Person, error) {
	person, right, err := s.tryPassword(ctx, login, password)
	if err != nil {
		return models.Person{}, err
	}
	if !right {
		// An unknown login is not written to the audit log, because it may be a password that was typed in the wrong field.
		err := s.app.Record(s.app.DB.Write(ctx), app.AreaPerson, person.Login, "A sign-in was refused.")
		return models.Person{}, cmp.Or[error](err, fault.New(fault.Unauthorized, "The user name or password is wrong."))
	}
	return person, s.app.DB.Tx(app.WithPerson(ctx, person), func(tx *gorm.DB) error { return s.noteSignIn(tx, person) })
}

func (s People) noteSignIn(tx *gorm.DB, person models.Person) error {
	if err := tx.Model(&person).Update("signed_in_at", s.app.Now()).Error; err != nil {
		return err
	}
	return s.app.Record(tx, app.AreaPerson, person.Login, "Signed in.")
}

// tryPassword checks a password. It counts the attempt before comparing, so that the limits also hold for many guesses sent at
// the same time.
func (s People) tryPassword(ctx context.Context, login, password string) (person models.Person, right bool, err error) {
	attempt := models.PasswordAttempt{Login: app.HashOf(app.NormalLogin(login)), Address: network(app.AddressOf(ctx)), At: s.app.Now()}
	if err := s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return countAttempt(tx, attempt) }); err != nil {
		return person, false, err
	}
	person, err = personByLogin(s.app.DB.Read(ctx), login)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return person, false, err
	}
	hash := person.PasswordHash
	if len(hash) == 0 {
		hash = decoyHash()
	}
	if bcrypt.CompareHashAndPassword(hash, []byte(password)) != nil || len(password) > maxPasswordBytes {
		return person, false, nil
	}
	err = s.app.DB.Write(ctx).Delete(&models.PasswordAttempt{}, "login = ? AND address = ?", attempt.Login, attempt.Address).Error
	return person, true, err
}

func countAttempt(tx *gorm.DB, attempt models.PasswordAttempt) error {
	if err := tx.Delete(&models.PasswordAttempt{}, "at < ?", attempt.At.Add(-attemptWindow)).Error; err != nil {
		return err
	}
	limits := map[int64]*gorm.DB{
		attemptsPerPair:    tx.Where("login = ? AND address = ?", attempt.Login, attempt.Address),
		attemptsPerAddress: tx.Where("address = ?", attempt.Address),
		attemptsPerLogin:   tx.Where("login = ?", attempt.Login),
	}
	for limit, query := range limits {
		var count int64
		if err := query.Model(&models.PasswordAttempt{}).Count(&count).Error; err != nil {
			return err
		}
		if count >= limit {
			return fault.New(fault.TooMany, "There have been too many wrong passwords.").
				WithFix("Try again in %d minutes, or ask an admin for a link to set a new password.", int(attemptWindow.Minutes()))
		}
	}
	return tx.Create(&attempt).Error
}

// network returns the key by which an address's attempts are counted. A whole IPv6 /64 counts as one address, because one machine
// can use all of it.
func network(address string) string {
	if parsed, err := netip.ParseAddr(address); err == nil && parsed.Unmap().Is6() {
		return netip.PrefixFrom(parsed, 64).Masked().String()
	}
	return address
}

// Resume returns the person of a browser session. It fails if the person has been removed, or signed out everywhere, since the
// session began.
func (s People) Resume(ctx context.Context, id, epoch int64) (models.Person, error) {
	var person models.Person
	err := s.app.DB.Read(ctx).Where("id = ? AND session_epoch = ?", id, epoch).Find(&person).Error
	if err == nil && person.ID == 0 {
		err = app.ErrNotSignedIn()
	}
	return person, err
}

// ChangePassword sets the caller's password, and ends all of their sessions. To keep this browser signed in, start a new session
// for the returned person. A person who has no password yet need not give a current one.
func (s People) ChangePassword(ctx context.Context, current, password string) (models.Person, error) {
	person := app.Actor(ctx)
	if err := app.Require(ctx, models.Viewer); err != nil {
		return person, err
	}
	hash, err := hashPassword(password)
	if err != nil {
		return person, err
	}
	// A token whose role is lower than its owner's must always give the current password. Otherwise it could take over the
	// account.
	if saved, err := personByLogin(s.app.DB.Read(ctx), person.Login); err != nil {
		return person, err
	} else if len(saved.PasswordHash) > 0 || saved.Role != person.Role {
		if _, right, err := s.tryPassword(ctx, person.Login, current); err != nil {
			return person, err
		} else if !right {
			return person, fault.At("current", "This is not your current password.")
		}
	}
	err = s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return s.setPassword(tx, &person, hash) })
	return person, err
}

func (s People) setPassword(tx *gorm.DB, person *models.Person, hash []byte) error {
	if err := tx.Model(person).Update("password_hash", hash).Error; err != nil {
		return err
	}
	if err := endSessions(tx, person); err != nil {
		return err
	}
	if err := tx.Delete(&models.PasswordAttempt{}, "login = ?", app.HashOf(person.Login)).Error; err != nil {
		return err
	}
	return s.app.Record(tx, app.AreaPerson, person.Login, "Set a new password.")
}

// SignOutEverywhere ends all of a person's sessions. Only an admin can do so for someone else. Tokens are not affected.
func (s People) SignOutEverywhere(ctx context.Context, login string) error {
	needed := models.Admin
	if app.NormalLogin(login) == app.Actor(ctx).Login {
		needed = models.Viewer
	}
	return s.app.Change(ctx, needed, func(tx *gorm.DB) error {
		person, err := personByLogin(tx, login)
		if err != nil {
			return err
		}
		if err := endSessions(tx, &person); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaPerson, person.Login, "Signed out everywhere.")
	})
}

// endSessions ends all of a person's sessions, and deletes the one-time links that could start a new session.
func endSessions(tx *gorm.DB, person *models.Person) error {
	if err := tx.Delete(&models.Link{}, "person_id = ?", person.ID).Error; err != nil {
		return err
	}
	if err := tx.Model(person).Update("session_epoch", gorm.Expr("session_epoch + 1")).Error; err != nil {
		return err
	}
	return tx.Select("session_epoch").Take(person).Error
}
