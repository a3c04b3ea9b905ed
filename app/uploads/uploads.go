// Package uploads receives files from people, keeps them until they are loaded, and starts the runs that load them.
package uploads

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// Limits on uploads.
const (
	MaxUploadBytes = 10 << 30
	// MaxWaitingUploads is how many files one person may have waiting to be loaded.
	MaxWaitingUploads = 20
	// KeepUploads is how long a file that has not been loaded is kept.
	KeepUploads = 24 * time.Hour
)

const (
	sweepUploads = "uploads.sweep"
	// arriving is the suffix of a file that is still being received.
	arriving = ".part"
	// abandonedAfter is how long a file that is still being received may go without growing before it is deleted. The process
	// that receives it may be on another machine, so its modification time is the only sign of life.
	abandonedAfter = 5 * time.Minute
)

// Service manages the uploaded files that are not loaded yet. Only a file's uploader and admins can see the file.
type Service struct{ app *app.App }

// New returns the upload service, and registers its hooks and background tasks with the runner.
func New(a *app.App) Service {
	s := Service{a}
	a.Runner.OnAttempt(s.attachFile)
	a.Runner.OnFinished(s.onRunFinished)
	a.Runner.Every(sweepUploads, time.Hour, s.sweep)
	return s
}

// Receive streams an uploaded file to the data directory, and records it as waiting.
func (s Service) Receive(ctx context.Context, name string, content io.Reader) (models.Upload, error) {
	upload := models.Upload{
		Name: path.Base(strings.ReplaceAll(name, `\`, "/")), Stored: strings.ToLower(rand.Text()),
		Person: app.Actor(ctx).Login, CreatedAt: s.app.Now(),
	}
	if err := s.admit(ctx, upload); err != nil {
		return upload, err
	}
	if err := s.sweepLater(ctx); err != nil {
		return upload, err
	}
	upload.Host, _ = os.Hostname()
	stored := s.path(upload)
	defer os.Remove(stored + arriving)
	var err error
	if upload.Bytes, err = store(stored+arriving, content); err != nil {
		return upload, err
	}
	// Create the row before the rename, because sweep deletes any complete file that has no row.
	if err := s.app.DB.Write(ctx).Create(&upload).Error; err != nil {
		return upload, err
	}
	return upload, os.Rename(stored+arriving, stored)
}

func (s Service) admit(ctx context.Context, upload models.Upload) error {
	if err := app.Require(ctx, models.Editor); err != nil {
		return err
	}
	if name := upload.Name; name == "." || name == "/" || len(name) > 255 || name != app.Printable(models.Storable(name)) {
		return fault.At("file", "Choose a file, with a name of at most 255 bytes.")
	}
	if err := s.sweep(ctx); err != nil {
		return err
	}
	var waiting int64
	own := s.app.DB.Read(ctx).Model(&models.Upload{}).Where("person = ?", upload.Person)
	if err := own.Count(&waiting).Error; err != nil || waiting < MaxWaitingUploads {
		return err
	}
	return fault.New(fault.TooMany, "You have %d files waiting to be loaded.", waiting).
		WithFix("Load or delete some of them on the Upload page.")
}

func store(name string, content io.Reader) (int64, error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, io.LimitReader(content, MaxUploadBytes+1))
	err = errors.Join(err, file.Sync(), file.Close())
	// If the sender stalled for long, sweep may have deleted the partial file.
	if _, gone := os.Stat(name); size > MaxUploadBytes {
		return 0, ErrUploadTooLarge()
	} else if err = errors.Join(err, gone); err != nil {
		return 0, fault.New(fault.Invalid, "The file did not arrive whole.").WithFix("Send it again. If the server's disk is full, an admin must make room.").WithCause(err)
	}
	return size, nil
}

// ErrUploadTooLarge is the error for a file larger than MaxUploadBytes.
func ErrUploadTooLarge() *fault.Error {
	return fault.New(fault.TooMany, "An upload can be at most %d GiB.", MaxUploadBytes>>30).WithFix("Pack the file with gzip, or load it from a folder connection.")
}

func (s Service) path(upload models.Upload) string {
	return filepath.Join(s.app.DB.UploadDir(), upload.Stored)
}

func ownUploads(tx *gorm.DB) *gorm.DB {
	if ctx := tx.Statement.Context; !app.Can(ctx, models.Admin) {
		tx = tx.Where("person = ?", app.Actor(ctx).Login)
	}
	return tx.Preload("Run")
}

func uploadByID(tx *gorm.DB, id int64) (models.Upload, error) {
	return models.Take[models.Upload](ownUploads(tx).Where("id = ?", id), "This file has been loaded or deleted, or is someone else's.")
}

// List returns the waiting files, the newest first.
func (s Service) List(ctx context.Context) (uploads []models.Upload, err error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return nil, err
	}
	err = ownUploads(s.app.DB.Read(ctx)).Order("id DESC").Find(&uploads).Error
	return uploads, err
}

// Get returns one waiting file.
func (s Service) Get(ctx context.Context, id int64) (models.Upload, error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return models.Upload{}, err
	}
	return uploadByID(s.app.DB.Read(ctx), id)
}

// idleUpload returns a waiting file, or an error if an unfinished run is using the file.
func idleUpload(tx *gorm.DB, id int64) (models.Upload, error) {
	upload, err := uploadByID(tx, id)
	if err == nil && upload.Run != nil && !upload.Run.Status.Finished() {
		err = fault.New(fault.Conflict, "Run %s is using %s.", upload.Run.ID, upload.Name).WithFix("Wait for it, or cancel it.")
	}
	return upload, err
}

// Delete deletes a waiting file without loading it.
func (s Service) Delete(ctx context.Context, id int64) error {
	err := s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		upload, err := idleUpload(tx, id)
		if err != nil {
			return err
		}
		return tx.Delete(&upload).Error
	})
	if err != nil {
		return err
	}
	return s.sweep(ctx)
}

// sweep deletes the files in this machine's upload directory that have been loaded, were deleted, or have waited longer than
// KeepUploads.
func (s Service) sweep(ctx context.Context) error {
	entries, err := os.ReadDir(s.app.DB.UploadDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	busy := s.app.DB.Read(ctx).Model(&models.Run{}).Select("id").Where("status IN ?", models.Unfinished)
	stale := s.app.DB.Write(ctx).Where("created_at < ? AND (run_id IS NULL OR run_id NOT IN (?))", s.app.Now().Add(-KeepUploads), busy)
	var wanted []string
	err = errors.Join(err, stale.Delete(&models.Upload{}).Error, s.app.DB.Read(ctx).Model(&models.Upload{}).Pluck("stored", &wanted).Error)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		info, infoErr := entry.Info()
		if infoErr != nil || slices.Contains(wanted, entry.Name()) {
			continue
		}
		if strings.HasSuffix(entry.Name(), arriving) && time.Since(info.ModTime()) < abandonedAfter {
			err = s.sweepLater(ctx)
		} else {
			err = os.Remove(filepath.Join(s.app.DB.UploadDir(), entry.Name()))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// sweepLater schedules a sweep, so that a partial file is deleted even if the process that is receiving it dies.
func (s Service) sweepLater(ctx context.Context) error {
	return s.app.DB.Tx(ctx, func(tx *gorm.DB) error { return s.app.Runner.Later(tx, sweepUploads, "", time.Minute) })
}
