package models

import (
	"errors"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/mattn/go-sqlite3"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Explain turns a disk-full error into a fault that says what to do, and returns any other error unchanged. DB.Tx calls it itself.
func Explain(err error) error {
	const postgresDiskFull = "53100"
	lite, _ := errors.AsType[sqlite3.Error](err)
	postgres, _ := errors.AsType[*pgconn.PgError](err)
	postgresFull := postgres != nil && postgres.Code == postgresDiskFull
	full := lite.Code == sqlite3.ErrFull || postgresFull
	for _, noRoom := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		full = full || lite.SystemErrno == noRoom || errors.Is(err, noRoom)
	}
	if _, explained := errors.AsType[*fault.Error](err); explained || !full {
		return err
	}
	return fault.New(fault.Transient, "The disk that holds MaxSync's own data is full.").
		WithFix("An admin must free some space. Nothing that was saved is lost.").WithCause(err)
}

// Take returns the row that query finds, or a fault of kind NotFound with the message.
func Take[T any](query *gorm.DB, missing i18n.Format, args ...any) (T, error) {
	var row T
	err := query.Take(&row).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return row, fault.New(fault.NotFound, missing, args...)
	}
	return row, err
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// Containing returns the argument for `LIKE ? ESCAPE '\'` that finds text anywhere.
func Containing(text string) string {
	return "%" + likeEscaper.Replace(Storable(text)) + "%"
}

// Storable replaces what PostgreSQL refuses in text: NUL, and bytes that are not UTF-8.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
