package jobfile

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// secretChecker tests the passwords and access keys of one import. It tests each secret once, however many files contain it.
type secretChecker struct {
	app      *app.App
	refusals map[login]bool
}

type login struct{ connection, secret string }

func secretOf(connection spec.Connection) string {
	return connection.Password + connection.AccessKeySecret
}

// correct replaces a connection's saved secret with the one in a file, if the server refuses the saved secret and accepts the
// file's. A working secret is never replaced, because the file may be older. Only an admin's import does this, so that nobody
// else can use it to test a guessed password.
func (l secretChecker) correct(ctx context.Context, file *ImportedFile, changed []spec.Connection) error {
	matched := file.Matched
	file.Matched = nil
	if !app.Can(ctx, models.Admin) {
		return nil
	}
	for _, offered := range matched {
		isSame := func(other spec.Connection) bool { return other.Name == offered.Name }
		if secretOf(offered) == "" || slices.ContainsFunc(slices.Concat(changed, file.Added), isSame) {
			continue
		}
		saved, err := l.app.DecryptConnection(ctx, offered.Name)
		if fault.Is(err, fault.Invalid) {
			continue // a job that uses it says what is wrong
		} else if err != nil {
			return err
		}
		if secretOf(saved) == secretOf(offered) || !l.isRefused(ctx, saved) {
			continue
		}
		saved.Password, saved.AccessKeySecret = offered.Password, offered.AccessKeySecret
		if !l.isRefused(ctx, saved) {
			file.Added = append(file.Added, offered)
			continue
		}
		note := i18n.New("The connection %s cannot sign in, with its saved secret or with this file's. Correct it under Connections.", saved.Name)
		file.Report = slices.Insert(file.Report, 0, datax.Entry{Outcome: datax.Differs, Message: note})
	}
	return nil
}

func (l secretChecker) isRefused(ctx context.Context, connection spec.Connection) bool {
	key := login{connection.Name, secretOf(connection)}
	if _, tried := l.refusals[key]; !tried {
		report, err := l.app.TestConnection(ctx, connection)
		l.refusals[key] = err == nil && fault.Is(report.Err(), fault.Login)
	}
	return l.refusals[key]
}
